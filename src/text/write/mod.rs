//! Prints a module: its items in order, then the intrinsics and the metadata that they used.

mod body;
mod calls;
mod metadata;

use std::fmt::{self, Display, Formatter};

use indexmap::IndexSet;

use crate::ir::{
    Data, Definition, Effects, Escaped, Extension, Item, Linkage, Module, Signature, Symbol, Variant, Visibility,
};

pub(super) struct ModuleText<'m>(pub &'m Module);

struct Writer<'m, 'o, 'f> {
    module: &'m Module,
    out: &'o mut Formatter<'f>,
    /// The declaration of each intrinsic that was called.
    intrinsics: IndexSet<String>,
    metadata: metadata::Nodes,
}

impl Display for ModuleText<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let module = self.0;
        let mut writer = Writer { module, out, intrinsics: IndexSet::new(), metadata: metadata::Nodes::new(module) };
        if let Some(triple) = module.abi.triple() {
            writeln!(writer.out, "target triple = \"{triple}\"\n")?;
        }
        for (symbol, item) in module.symbols() {
            if symbol != Symbol(0) {
                writeln!(writer.out)?;
            }
            writer.item(symbol, item)?;
        }
        writer.used()?;
        for declaration in &writer.intrinsics {
            writeln!(writer.out, "\n{declaration}")?;
        }
        writer.metadata.fmt(writer.out)
    }
}

impl Writer<'_, '_, '_> {
    fn item(&mut self, symbol: Symbol, item: &Item) -> fmt::Result {
        let name = self.module.symbol_text(symbol);
        let linkage = match (item.linkage, item.is_defined()) {
            (Linkage::Local, true) => "internal ",
            (Linkage::Weak, true) if item.is_one_definition => "weak_odr ",
            (Linkage::Weak, true) => "weak ",
            (Linkage::Weak, false) => "extern_weak ",
            (Linkage::Common, true) => "common ",
            (Linkage::AvailableExternally, true) => "available_externally ",
            (_, false) if matches!(item.definition, Definition::Data(_)) => "external ",
            _ => "",
        };
        let linkage = match item.visibility {
            Visibility::Hidden if item.linkage != Linkage::Local => format!("{linkage}hidden "),
            Visibility::Protected if item.linkage != Linkage::Local => format!("{linkage}protected "),
            Visibility::Imported if !item.is_defined() => format!("{linkage}dllimport "),
            Visibility::Exported if item.linkage != Linkage::Local => format!("{linkage}dllexport "),
            _ => linkage.into(),
        };
        if let Some((target, offset)) = item.aliasee {
            let ty = if item.data().is_some() { "i8" } else { "void ()" };
            return writeln!(self.out, "{name} = {linkage}alias {ty}, ptr {}", self.address(target, offset));
        }
        let section = item.section.as_ref().map(|name| format!(" section {}", Escaped(name.as_bytes())));
        match &item.definition {
            Definition::Data(data) => {
                let kind = if data.constant { "constant" } else { "global" };
                let contents = self.contents(symbol, data);
                let section = section.map(|section| format!(",{section}")).unwrap_or_default();
                writeln!(self.out, "{name} = {linkage}{kind} {contents}{section}, align {}", 1_u64 << data.align_log2)
            }
            Definition::Function { signature, effects, body } => {
                let Signature { params, result, variadic, spread, .. } = signature;
                let keyword = if body.is_some() { "define" } else { "declare" };
                let extension = extension_text(result.extension);
                let ty = spread.as_ref().map_or(result.ty.to_string(), calls::spread_text);
                write!(self.out, "{keyword} {linkage}{extension}{ty} {name}")?;
                let attributes = effects_text(*effects) + &self.variants_text(symbol, params.len());
                if let Some(body) = body {
                    return self.body(signature, &(attributes + &section.unwrap_or_default()), body);
                }
                let params =
                    (0..params.len()).skip(spread.is_some().into()).map(|index| body::param_text(signature, index));
                let params = joined(params.chain(variadic.then(|| "...".into())));
                writeln!(self.out, "({params}){attributes}")
            }
        }
    }

    fn used(&mut self) -> fmt::Result {
        let used = self.module.symbols().filter(|(_, item)| item.is_used);
        let used: Vec<String> = used.map(|(symbol, _)| format!("ptr {}", self.module.symbol_text(symbol))).collect();
        if used.is_empty() {
            return Ok(());
        }
        let list = format!("[{} x ptr] [{}]", used.len(), used.join(", "));
        writeln!(self.out, "\n@llvm.used = appending global {list}, section \"llvm.metadata\"")
    }

    fn address(&self, symbol: Symbol, offset: i64) -> String {
        let name = self.module.symbol_text(symbol);
        if offset == 0 { name } else { format!("getelementptr (i8, ptr {name}, i64 {offset})") }
    }

    /// The attribute that lists a function's vector variants with a space before it, or nothing.
    fn variants_text(&self, scalar: Symbol, params: usize) -> String {
        let mangle = |variant: Variant| {
            let architecture = variant.class.map_or("_LLVM_", |class| class.letter());
            let mask = if variant.mask_bits.is_some() { 'M' } else { 'N' };
            let lanes = variant.lanes;
            let shape: String = (0..params).map(|at| if variant.uniform >> at & 1 == 1 { 'u' } else { 'v' }).collect();
            let [scalar, vector] = [scalar, variant.symbol].map(|symbol| self.module.name(symbol));
            format!("_ZGV{architecture}{mask}{lanes}{shape}_{scalar}({vector})")
        };
        match Vec::from_iter(self.module.variants_of(scalar).map(mangle)).join(",") {
            list if list.is_empty() => list,
            list => format!(" \"vector-function-abi-variant\"={}", Escaped(list.as_bytes())),
        }
    }

    /// The type and the initializer of a datum: runs of bytes, with the pointers between them.
    fn contents(&self, symbol: Symbol, data: &Data) -> String {
        let Some(bytes) = &data.bytes else { return format!("[{} x i8]", data.size) };
        let mut pieces: Vec<(String, String)> = Vec::new();
        let run = |from: u64, to: u64| {
            let known = &bytes[bytes.len().min(from as usize)..bytes.len().min(to as usize)];
            let zeros = to - from - known.len() as u64;
            let known =
                (!known.is_empty()).then(|| (format!("[{} x i8]", known.len()), format!("c{}", Escaped(known))));
            known.into_iter().chain((zeros > 0).then(|| (format!("[{zeros} x i8]"), "zeroinitializer".into())))
        };
        let mut end = 0;
        for pointer in &data.pointers {
            pieces.extend(run(end, pointer.offset));
            let address = self.address(pointer.target, pointer.addend);
            pieces.push(if pointer.is_relative {
                let origin = self.address(symbol, pointer.offset as i64);
                let [to, from] = [address, origin].map(|it| format!("i64 ptrtoint (ptr {it} to i64)"));
                ("i32".into(), format!("trunc (i64 sub ({to}, {from}) to i32)"))
            } else {
                ("ptr".into(), address)
            });
            end = pointer.offset + pointer.bytes();
        }
        pieces.extend(run(end, data.size));
        let members = joined(pieces.iter().map(|(ty, value)| format!("{ty} {value}")));
        match pieces.len() {
            1 => members,
            _ => format!("<{{ {} }}> <{{ {members} }}>", joined(pieces.into_iter().map(|(ty, _)| ty))),
        }
    }
}

fn joined(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// The attribute with a space after it, or nothing.
fn extension_text(extension: Extension) -> &'static str {
    match extension {
        Extension::None => "",
        Extension::Sign => "signext ",
        Extension::Zero => "zeroext ",
    }
}

/// The attributes, each with a space before it.
fn effects_text(effects: Effects) -> String {
    let access = ["none", "read", "write", "readwrite"][usize::from(effects.reads) + 2 * usize::from(effects.writes)];
    let hidden = if effects.hidden_state { "readwrite" } else { "none" };
    let memory = match (effects.arguments_only, effects.hidden_state) {
        (true, false) => format!(" memory(argmem: {access})"),
        (true, true) => format!(" memory(argmem: {access}, inaccessiblemem: readwrite)"),
        (false, true) if access == "readwrite" => String::new(),
        (false, false) if !effects.writes => format!(" memory({access})"),
        _ => format!(" memory({access}, inaccessiblemem: {hidden})"),
    };
    let returns = if effects.returns { " nounwind willreturn" } else { "" };
    format!("{returns}{}{memory}", if effects.speculatable { " speculatable" } else { "" })
}
