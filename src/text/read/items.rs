//! Reads functions, data and aliases: first all their heads, so that every name is known, and then
//! their contents.

use super::aggregates::{Returned, Whole};
use super::aliases::Alias;
use super::attributes::Attributes;
use super::constants::Constant;
use super::metadata::Node;
use super::types::Layout;
use super::vocabulary::Treatment;
use super::{Kind, MAX_DATA_BYTES, MAX_VALUES, Position, Reader, Result};
use crate::ir::{Architecture, Data, Definition, Item, Linkage, Param, Pointer, Signature, Symbol, Type};

/// That of a constructor which asks for none.
const USUAL_PRIORITY: u128 = 65535;

/// What a function's head says about one parameter beyond its signature.
pub(super) struct Parameter<'s> {
    pub name: Option<Position>,
    pub attributes: Attributes<'s>,
    pub whole: Whole,
}

/// The head of a function that has a body.
pub(super) struct Head<'s> {
    pub symbol: Symbol,
    pub signature: Signature,
    pub parameters: Vec<Parameter<'s>>,
    pub result: Whole,
    pub returned: Returned,
}

/// What is left to read of an item.
enum Contents<'s> {
    Body(Box<Head<'s>>),
    /// With the position of the datum's name.
    Initializer(Symbol, Position, Layout),
    Alias(Box<Alias<'s>>),
    /// The list of `llvm.used`.
    Used(Layout),
    /// The list of constructors or of destructors, with the section that is for them.
    Run(Layout, &'static str),
}

impl Contents<'_> {
    fn symbol(&self) -> Option<Symbol> {
        match self {
            Contents::Body(head) => Some(head.symbol),
            Contents::Initializer(symbol, ..) => Some(*symbol),
            _ => None,
        }
    }
}

impl<'s> Reader<'s> {
    pub(super) fn items(&mut self, starts: &[Position]) -> Result<()> {
        let mut pending = Vec::new();
        for &start in starts {
            self.tokens.position = start;
            match if self.tokens.kind() == Kind::Global { self.data_head() } else { self.function_head() } {
                Ok(contents) => pending.extend(contents.map(|contents| (start, self.tokens.position, contents))),
                Err(error) => self.refuse_head(start, error)?,
            }
        }
        let mut aliases = Vec::new();
        for (.., contents) in &pending {
            match contents {
                Contents::Alias(alias) => aliases.push(**alias),
                _ => self.defined.extend(contents.symbol()),
            }
        }
        self.aliases(&aliases)?;
        pending.sort_by_key(|(.., contents)| matches!(contents, Contents::Body(..)));
        for (start, rest, contents) in &pending {
            self.tokens.position = *rest;
            let outcome = match contents {
                Contents::Body(head) => self.body(head),
                Contents::Initializer(symbol, name, layout) => self.initializer(*symbol, *name, layout),
                Contents::Used(layout) => self.used(layout),
                Contents::Run(layout, section) => self.run_by_loader(layout, section),
                Contents::Alias(_) => continue,
            };
            match (outcome, contents.symbol()) {
                (Ok(()), _) => self.expect_top_level()?,
                (Err(error), Some(symbol)) => self.refuse(symbol, *start, error)?,
                (Err(error), None) => self.refuse_head(*start, error)?,
            }
        }
        Ok(())
    }

    /// Makes an entry in a section for each function of `llvm.global_ctors` or `llvm.global_dtors`.
    fn run_by_loader(&mut self, layout: &Layout, section: &str) -> Result<()> {
        let at = self.tokens.position;
        let entries = if let Constant::Members(entries) = self.constant(layout)? { entries } else { Vec::new() };
        for entry in entries {
            let fields = if let Constant::Members(fields) = entry { fields } else { Vec::new() };
            let [Constant::Bits(priority), Constant::Address(target, addend), ..] = fields[..] else {
                return self.tokens.fail_at(at, "each entry needs a priority and a function");
            };
            let pointers = vec![Pointer { offset: 0, target, addend, is_relative: false }];
            let data = Data { size: 8, bytes: Some(vec![0; 8]), pointers, align_log2: 3, constant: true };
            let placed = if priority < USUAL_PRIORITY { format!("{section}.{priority:05}") } else { section.into() };
            let item = Item {
                section: Some(placed.into()),
                is_used: true,
                ..Item::new(Linkage::Local, Definition::Data(data))
            };
            let items = &mut self.module.items;
            let name =
                (items.len()..).map(|number| format!("{}.{number}", &section[1..])).find(|it| !items.contains_key(it));
            items.insert(name.expect("some number is free"), item);
        }
        self.trailing_attributes().map(drop)
    }

    /// Whether the text defines it, though perhaps further on.
    pub(super) fn is_defined(&self, symbol: Symbol) -> bool {
        self.defined.binary_search_by_key(&symbol.0, |it| it.0).is_ok()
    }

    fn used(&mut self, layout: &Layout) -> Result<()> {
        if let Constant::Members(members) = self.constant(layout)? {
            for member in members {
                if let Constant::Address(symbol, _) = member {
                    self.module.item_mut(symbol).is_used = true;
                }
            }
        }
        self.trailing_attributes().map(drop)
    }

    fn expect_top_level(&self) -> Result<()> {
        if self.at_top_level() { Ok(()) } else { self.tokens.expected("a definition or a declaration") }
    }

    fn function_head(&mut self) -> Result<Option<Contents<'s>>> {
        let has_body = self.tokens.advance() == "define";
        self.skip_attachments()?;
        let prefix = self.attributes()?;
        let result_at = self.tokens.position;
        while !matches!(self.tokens.kind(), Kind::Global | Kind::End) {
            self.tokens.skip()?;
        }
        if !has_body && self.tokens.name_at(self.tokens.position).starts_with("llvm.") {
            return Ok(None);
        }
        self.tokens.position = result_at;
        let result = self.whole()?;
        let returned = self.returned(&result, result_at)?;
        let name = self.tokens.take(Kind::Global, "the function's name")?;
        let room = (!matches!(returned, Returned::Direct(_))).then_some(Param::NOALIAS);
        let mut signature = Signature::new(room, Param::extended(returned.ty(), prefix.extension));
        signature.spread = returned.spread();
        signature.result_address = matches!(returned, Returned::InMemory).then_some(0);
        let parameters = self.parameters(&mut signature)?;
        let mut attributes = self.attributes()?;
        if has_body {
            self.module.is_optimized |= prefix.is_optimized || attributes.is_optimized;
            attributes.no_builtin = true;
            signature.register_bits = attributes.processor.register_bits();
        }
        let takes_copies = signature.params.iter().any(|param| param.copied.is_some());
        attributes.reach_arguments(takes_copies, room.is_some());
        let definition =
            Definition::Function { signature: signature.clone(), effects: attributes.effects(), body: None };
        let symbol = self.add_item(name, &prefix, definition)?;
        self.place(symbol, name, &attributes)?;
        attributes.is_bound_here = prefix.is_bound_here;
        self.declared.insert(symbol, attributes);
        if let Some(list) = attributes.variants {
            self.variant_lists.insert((symbol, list));
        }
        if !has_body {
            return self.expect_top_level().map(|()| None);
        }
        Ok(Some(Contents::Body(Box::new(Head { symbol, signature, parameters, result, returned }))))
    }

    fn parameters(&mut self, signature: &mut Signature) -> Result<Vec<Parameter<'s>>> {
        self.tokens.expect("(")?;
        let mut parameters = Vec::new();
        while self.tokens.next_item(")", parameters.is_empty())? {
            if self.tokens.eat("...") {
                signature.variadic = true;
                return self.tokens.expect(")").map(|()| parameters);
            }
            let at = self.tokens.position;
            let whole = self.operand_whole()?;
            let attributes = self.parameter_attributes()?;
            let is_passed = |&(index, _): &(usize, _)| {
                signature.result_address != Some(index) && (index > 0 || signature.spread.is_none())
            };
            self.check_passing(
                &whole,
                &attributes,
                signature.params.iter().map(Param::ty).enumerate().filter(is_passed).map(|it| it.1),
                at,
            )?;
            if attributes.returns_struct && whole.plain() == Some(Type::PTR) {
                signature.result_address = Some(signature.params.len());
            }
            let name = (self.tokens.kind() == Kind::Local).then_some(self.tokens.position);
            self.tokens.position += usize::from(name.is_some());
            self.count_values(self.tokens.position, whole.parts.len())?;
            signature.params.extend(whole.pieces().into_iter().map(|ty| attributes.param(ty)));
            // System V returns the address of a struct that is returned in memory.
            let is_x86 = self.module.abi.architecture() == Architecture::X86_64;
            if attributes.returns_struct && is_x86 && signature.result.ty == Type::VOID && signature.spread.is_none() {
                signature.result = Type::PTR.into();
            }
            parameters.push(Parameter { name, attributes, whole });
        }
        Ok(parameters)
    }

    /// Passes the likes of `!dbg !7`, and gives that node.
    pub(super) fn skip_attachments(&mut self) -> Result<Option<Node>> {
        let mut debug = None;
        while self.tokens.kind() == Kind::Metadata && !self.at_top_level() {
            let at = self.tokens.position;
            let name = self.tokens.advance();
            if name == "!exclude" {
                return self.tokens.unsupported(at, "`!exclude`");
            }
            self.treat(Treatment::of_metadata(name), at)?;
            debug = self.node()?.filter(|_| name == "!dbg").or(debug);
        }
        Ok(debug)
    }

    fn data_head(&mut self) -> Result<Option<Contents<'s>>> {
        let name = self.tokens.position;
        let list: Option<fn(Layout) -> Contents<'s>> = match &*self.tokens.name_at(name) {
            "llvm.used" | "llvm.compiler.used" => Some(Contents::Used),
            "llvm.global_ctors" => Some(|layout| Contents::Run(layout, ".init_array")),
            "llvm.global_dtors" => Some(|layout| Contents::Run(layout, ".fini_array")),
            "llvm.global.annotations" => return Ok(None),
            special if special.starts_with("llvm.") => {
                return self.tokens.unsupported(name, format_args!("`@{special}`"));
            }
            _ => None,
        };
        self.tokens.position += 2;
        if list.is_some() {
            self.tokens.eat("appending");
        }
        let prefix = self.attributes()?;
        if self.tokens.eat("alias") {
            while !self.tokens.eat(",") {
                self.tokens.skip()?;
            }
            self.tokens.eat("ptr");
            return Ok(Some(Contents::Alias(Box::new(Alias {
                name,
                target: self.tokens.position,
                attributes: prefix,
            }))));
        }
        let constant = self.tokens.eat("constant");
        if !constant {
            self.tokens.expect("global")?;
        }
        let layout = self.layout()?;
        if let Some(list) = list {
            return Ok(Some(list(layout)));
        }
        let align_log2 = layout.align.ilog2() as u8;
        let constant = constant && !prefix.starts_unknown;
        let data = Data { size: layout.size, bytes: None, pointers: Vec::new(), align_log2, constant };
        let symbol = self.add_item(name, &prefix, Definition::Data(data))?;
        if prefix.external {
            return self.data_tail(symbol, name).map(|()| None);
        }
        self.data_bytes += layout.size;
        if self.data_bytes > MAX_DATA_BYTES {
            return self.tokens.fail_at(name, format_args!("the data pass the limit of {} MiB", MAX_DATA_BYTES >> 20));
        }
        Ok(Some(Contents::Initializer(symbol, name, layout)))
    }

    fn initializer(&mut self, symbol: Symbol, name: Position, layout: &Layout) -> Result<()> {
        let at = self.tokens.position;
        let constant = self.constant(layout)?;
        let item = self.module.item_mut(symbol);
        if let Definition::Data(data) = &mut item.definition {
            data.bytes = Some(Vec::new());
            if constant.write(layout, (symbol, 0), data).is_none() {
                return self.tokens.unsupported(at, "an initializer with arithmetic on addresses or a vector of `i1`");
            }
            if item.linkage == Linkage::Common && !data.is_zero() {
                return self.tokens.fail_at(at, "a `common` datum must start as zeros");
            }
        }
        self.data_tail(symbol, name)
    }

    fn data_tail(&mut self, symbol: Symbol, name: Position) -> Result<()> {
        let mut attributes = self.trailing_attributes()?;
        if let Definition::Data(data) = &mut self.module.item_mut(symbol).definition {
            data.align_log2 = attributes.align_log2.unwrap_or(data.align_log2);
            let [zeros, variable, constant, with_pointers] = attributes.sections_by_kind;
            attributes.section = attributes.section.or(match data.constant {
                false if data.is_zero() => zeros,
                false => variable,
                true if data.pointers.is_empty() => constant,
                true => with_pointers,
            });
        }
        self.place(symbol, name, &attributes)
    }

    /// Reads the likes of `, section "s", align 8 #0`.
    fn trailing_attributes(&mut self) -> Result<Attributes<'s>> {
        let mut all = self.attributes()?;
        while self.tokens.eat(",") {
            self.skip_attachments()?;
            let next = self.attributes()?;
            all.include(next);
            all.comdat = all.comdat.or(next.comdat);
        }
        Ok(all)
    }

    /// Applies the section and the comdat of the item that is named at `name`.
    fn place(&mut self, symbol: Symbol, name: Position, attributes: &Attributes<'_>) -> Result<()> {
        let item = self.module.item_mut(symbol);
        if let Some(at) = attributes.section {
            let section = self.tokens.name_at(at);
            if section.contains('\0') {
                return self.tokens.fail_at(at, "a section's name may not hold a zero byte");
            }
            item.section = (!matches!(&*section, "" | "llvm.metadata")).then(|| section.into());
        }
        if let Some(comdat) = attributes.comdat {
            let group = comdat.map_or_else(|| self.tokens.name_at(name), |at| self.tokens.comdat_at(at));
            // The linker keeps one copy of a comdat, as it does of a weak symbol.
            if item.linkage == Linkage::Global && !self.unmerged_comdats.contains(&group) {
                item.linkage = Linkage::Weak;
            }
        }
        Ok(())
    }

    pub(super) fn add_item(&mut self, at: Position, prefix: &Attributes<'_>, definition: Definition) -> Result<Symbol> {
        let name = self.tokens.name_at(at);
        // A leading byte 1 asks that the name not be mangled, and we mangle none.
        let plain = name.strip_prefix('\x01').unwrap_or(&name);
        if plain.is_empty() || plain.contains('\0') {
            return self.tokens.fail_at(at, "a name may not be empty or hold a zero byte");
        }
        let Attributes { visibility, is_one_definition, .. } = *prefix;
        let item = Item { visibility, is_one_definition, ..Item::new(prefix.linkage.unwrap_or_default(), definition) };
        let (index, None) = self.module.items.insert_full(plain.into(), item) else {
            return self.tokens.fail_at(at, format_args!("`@{plain}` is defined twice"));
        };
        self.addresses.insert(name, (Symbol(index as u32), 0));
        Ok(Symbol(index as u32))
    }

    pub(super) fn count_values(&mut self, at: Position, count: usize) -> Result<()> {
        self.values += count;
        let message = format_args!("the module has more than {MAX_VALUES} values");
        if self.values > MAX_VALUES { self.tokens.fail_at(at, message) } else { Ok(()) }
    }
}
