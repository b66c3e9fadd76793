//! Reads functions, data and aliases: first all their heads, so that every name is known, and then
//! their contents.

use super::attributes::Attributes;
use super::constants::Constant;
use super::types::Layout;
use super::{Kind, MAX_DATA_BYTES, MAX_NESTING, MAX_VALUES, Position, Reader, Result};
use crate::ir::{Data, Definition, Item, Linkage, Signature, Symbol, Type};

/// What a function's head says about one parameter beyond its signature.
pub(super) struct Parameter<'s> {
    pub name: Option<Position>,
    pub attributes: Attributes<'s>,
}

/// What is left to read of an item.
enum Contents<'s> {
    Body(Symbol, Signature, Vec<Parameter<'s>>),
    Initializer(Symbol, Layout),
    Alias { name: Position, linkage: Linkage },
}

impl<'s> Reader<'s> {
    pub(super) fn items(&mut self, starts: &[Position]) -> Result<()> {
        let mut pending = Vec::new();
        for &start in starts {
            self.tokens.position = start;
            let contents = if self.tokens.kind() == Kind::Global { self.data_head()? } else { self.function_head()? };
            pending.extend(contents.map(|contents| (self.tokens.position, contents)));
        }
        self.resolve_aliases(&pending)?;
        pending.sort_by_key(|(_, contents)| matches!(contents, Contents::Body(..)));
        for (start, contents) in &pending {
            self.tokens.position = *start;
            match contents {
                Contents::Body(symbol, signature, parameters) => self.body(*symbol, signature, parameters)?,
                Contents::Initializer(symbol, layout) => self.initializer(*symbol, layout)?,
                Contents::Alias { .. } => continue,
            }
            self.expect_top_level()?;
        }
        for (_, contents) in pending {
            if let Contents::Alias { name, linkage: linkage @ (Linkage::Global | Linkage::Weak) } = contents {
                self.export_alias(name, linkage)?;
            }
        }
        Ok(())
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
        let result = prefix.param(self.value_type()?);
        let name = self.tokens.take(Kind::Global, "the function's name")?;
        let mut signature = Signature { params: Vec::new(), result, variadic: false, register_bits: None };
        let parameters = self.parameters(&mut signature)?;
        signature.result.noalias = false;
        if has_body && signature.variadic {
            return self.tokens.unsupported(name, "defining a variadic function");
        }
        let mut attributes = self.attributes()?;
        if has_body {
            attributes.no_builtin = true;
            signature.register_bits = attributes.processor.register_bits();
        }
        let definition =
            Definition::Function { signature: signature.clone(), effects: attributes.effects(), body: None };
        let symbol = self.add_item(name, prefix.linkage, definition)?;
        self.declared.insert(symbol, attributes);
        self.variant_lists.extend(attributes.variants.map(|list| (symbol, list)));
        if !has_body {
            return self.expect_top_level().map(|()| None);
        }
        if self.tokens.eat("personality") {
            self.tokens.expect("ptr")?;
            self.tokens.skip()?;
        }
        self.skip_attachments()?;
        Ok(Some(Contents::Body(symbol, signature, parameters)))
    }

    fn parameters(&mut self, signature: &mut Signature) -> Result<Vec<Parameter<'s>>> {
        self.tokens.expect("(")?;
        let mut parameters = Vec::new();
        while self.tokens.next_item(")", parameters.is_empty())? {
            if self.tokens.eat("...") {
                signature.variadic = true;
                return self.tokens.expect(")").map(|()| parameters);
            }
            let (ty, attributes) = (self.operand_type()?, self.attributes()?);
            let name = (self.tokens.kind() == Kind::Local).then_some(self.tokens.position);
            self.tokens.position += usize::from(name.is_some());
            signature.params.push(attributes.param(ty));
            // The calling convention returns the address of a struct that is returned in memory.
            if attributes.returns_struct && signature.result.ty == Type::VOID {
                signature.result = Type::PTR.into();
            }
            parameters.push(Parameter { name, attributes });
        }
        Ok(parameters)
    }

    /// Passes the likes of `!dbg !7`.
    fn skip_attachments(&mut self) -> Result<()> {
        while self.tokens.kind() == Kind::Metadata && !self.at_top_level() {
            self.tokens.advance();
            self.node()?;
        }
        Ok(())
    }

    fn data_head(&mut self) -> Result<Option<Contents<'s>>> {
        let name = self.tokens.position;
        match &*self.tokens.name_at(name) {
            "llvm.used" | "llvm.compiler.used" => return Ok(None),
            special if special.starts_with("llvm.") => {
                return self.tokens.unsupported(name, format_args!("`@{special}`"));
            }
            _ => self.tokens.position += 2,
        }
        let prefix = self.attributes()?;
        if self.tokens.eat("alias") {
            while !self.tokens.eat(",") {
                self.tokens.skip()?;
            }
            self.tokens.eat("ptr");
            return Ok(Some(Contents::Alias { name, linkage: prefix.linkage.unwrap_or(Linkage::Global) }));
        }
        let constant = self.tokens.eat("constant");
        if !constant {
            self.tokens.expect("global")?;
        }
        let layout = self.layout()?;
        let align_log2 = layout.align.ilog2() as u8;
        let data = Data { size: layout.size, bytes: None, pointers: Vec::new(), align_log2, constant };
        let symbol = self.add_item(name, prefix.linkage, Definition::Data(data))?;
        if prefix.external {
            return self.data_tail(symbol).map(|()| None);
        }
        self.data_bytes += layout.size;
        if self.data_bytes > MAX_DATA_BYTES {
            return self.tokens.fail_at(name, format_args!("the data pass the limit of {} MiB", MAX_DATA_BYTES >> 20));
        }
        Ok(Some(Contents::Initializer(symbol, layout)))
    }

    fn initializer(&mut self, symbol: Symbol, layout: &Layout) -> Result<()> {
        let (at, constant) = (self.tokens.position, self.constant(layout)?);
        // A table of distances from its own start becomes one of pointers, twice as large.
        let (constant, layout) = match constant.relative_targets(symbol).filter(|it| layout.size == 4 * it.len() as u64)
        {
            Some(targets) => {
                self.relative_tables.insert(symbol);
                let layout = Layout::array(targets.len() as u64, Layout::plain(Type::PTR));
                (Constant::Members(targets), layout)
            }
            None => (constant, layout.clone()),
        };
        if let Definition::Data(data) = &mut self.module.items[symbol.0 as usize].definition {
            (data.bytes, data.size) = (Some(Vec::new()), layout.size);
            if constant.write(&layout, 0, data).is_none() {
                return self.tokens.unsupported(at, "an initializer with arithmetic on addresses or a vector of `i1`");
            }
        }
        self.data_tail(symbol)
    }

    /// Reads the likes of `, section "s", align 8`.
    fn data_tail(&mut self, symbol: Symbol) -> Result<()> {
        while self.tokens.eat(",") {
            self.skip_attachments()?;
            let align = self.attributes()?.align_log2;
            if let (Some(log2), Definition::Data(data)) = (align, &mut self.module.items[symbol.0 as usize].definition)
            {
                data.align_log2 = log2;
            }
        }
        self.attributes().map(drop)
    }

    fn add_item(&mut self, at: Position, linkage: Option<Linkage>, definition: Definition) -> Result<Symbol> {
        let name = self.tokens.name_at(at);
        // A leading byte 1 asks that the name not be mangled, and we mangle none.
        let plain = name.strip_prefix('\x01').unwrap_or(&name);
        if plain.is_empty() || plain.contains('\0') {
            return self.tokens.fail_at(at, "a name may not be empty or hold a zero byte");
        }
        let item = Item { linkage: linkage.unwrap_or(Linkage::Global), definition };
        let (index, None) = self.module.items.insert_full(plain.into(), item) else {
            return self.tokens.fail_at(at, format_args!("`@{plain}` is defined twice"));
        };
        self.addresses.insert(name, (Symbol(index as u32), 0));
        Ok(Symbol(index as u32))
    }

    /// Makes each alias stand for the address of its target, which may be another alias.
    fn resolve_aliases(&mut self, pending: &[(Position, Contents)]) -> Result<()> {
        let alias = |(target, contents): &(Position, Contents)| match *contents {
            Contents::Alias { name, .. } => Some((name, *target)),
            _ => None,
        };
        let mut left: Vec<(Position, Position)> = pending.iter().filter_map(alias).collect();
        for _ in 0..MAX_NESTING {
            let is_ready = |&(_, target): &(Position, Position)| {
                self.tokens.kind_at(target) != Kind::Global || self.addresses.contains_key(&self.tokens.name_at(target))
            };
            let (ready, waiting) = left.into_iter().partition::<Vec<_>, _>(is_ready);
            ready.into_iter().try_for_each(|(name, target)| self.resolve_alias(name, target))?;
            left = waiting;
        }
        left.into_iter().try_for_each(|(name, target)| self.resolve_alias(name, target))
    }

    fn resolve_alias(&mut self, name: Position, target: Position) -> Result<()> {
        self.tokens.position = target;
        let Constant::Address(symbol, offset) = self.constant(&Layout::plain(Type::PTR))? else {
            return self.tokens.fail_at(target, "an alias must stand for the address of a function or a datum");
        };
        match self.addresses.insert(self.tokens.name_at(name), (symbol, offset)) {
            Some(_) => self.tokens.fail_at(name, format_args!("`{}` is defined twice", self.tokens.text_at(name))),
            None => Ok(()),
        }
    }

    /// Copies a function under the name of its alias, so that it can be asked for by that name.
    fn export_alias(&mut self, name: Position, linkage: Linkage) -> Result<()> {
        let (symbol, offset) = self.addresses[&self.tokens.name_at(name)];
        if let (definition @ Definition::Function { body: Some(body), .. }, 0) =
            (&self.module.item(symbol).definition, offset)
        {
            let (count, definition) = (body.value_count(), definition.clone());
            self.count_values(name, count)?;
            self.add_item(name, Some(linkage), definition)?;
        }
        Ok(())
    }

    pub(super) fn count_values(&mut self, at: Position, count: usize) -> Result<()> {
        self.values += count;
        let message = format_args!("the module has more than {MAX_VALUES} values");
        if self.values > MAX_VALUES { self.tokens.fail_at(at, message) } else { Ok(()) }
    }
}
