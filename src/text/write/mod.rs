//! Prints a module: its items in order, then the intrinsics and the metadata that they used.

mod body;
mod metadata;

use std::fmt::{self, Display, Formatter};

use indexmap::IndexSet;

use crate::ir::{Data, Definition, Effects, Escaped, Extension, Item, Linkage, Module, Signature, Symbol, Variant};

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
        for (symbol, item) in module.symbols() {
            if symbol != Symbol(0) {
                writeln!(writer.out)?;
            }
            writer.item(symbol, item)?;
        }
        writer.intrinsics.iter().try_for_each(|declaration| writeln!(writer.out, "\n{declaration}"))?;
        writer.metadata.fmt(writer.out)
    }
}

impl Writer<'_, '_, '_> {
    fn item(&mut self, symbol: Symbol, item: &Item) -> fmt::Result {
        let name = self.module.symbol_text(symbol);
        let linkage = match (item.linkage, item.is_defined()) {
            (Linkage::Local, true) => "internal ",
            (Linkage::Weak, true) => "weak ",
            (Linkage::Weak, false) => "extern_weak ",
            (_, false) if matches!(item.definition, Definition::Data(_)) => "external ",
            _ => "",
        };
        match &item.definition {
            Definition::Data(data) => {
                let kind = if data.constant { "constant" } else { "global" };
                let (contents, align) = (self.contents(data), 1_u64 << data.align_log2);
                writeln!(self.out, "{name} = {linkage}{kind} {contents}, align {align}")
            }
            Definition::Function { signature, effects, body } => {
                let Signature { params, result, variadic, .. } = signature;
                let keyword = if body.is_some() { "define" } else { "declare" };
                let extension = extension_text(result.extension);
                write!(self.out, "{keyword} {linkage}{extension}{} {name}", result.ty)?;
                let attributes = effects_text(*effects) + &self.variants_text(symbol, params.len());
                if let Some(body) = body {
                    return self.body(signature, &attributes, body);
                }
                let params = params.iter().map(|&param| body::param_text(param));
                let params = joined(params.chain(variadic.then(|| "...".into())));
                writeln!(self.out, "({params}){attributes}")
            }
        }
    }

    /// The attribute that lists a function's vector variants with a space before it, or nothing.
    fn variants_text(&self, scalar: Symbol, params: usize) -> String {
        let mangle = |variant: Variant| {
            let architecture = match variant.register_bits {
                ..=128 => "_LLVM_",
                129..=256 => "d",
                _ => "e",
            };
            let (mask, lanes) = (if variant.mask_bits.is_some() { 'M' } else { 'N' }, variant.lanes);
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
    fn contents(&self, data: &Data) -> String {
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
        for &(offset, symbol, addend) in &data.pointers {
            pieces.extend(run(end, offset));
            let name = self.module.symbol_text(symbol);
            let address = if addend == 0 { name } else { format!("getelementptr (i8, ptr {name}, i64 {addend})") };
            pieces.push(("ptr".into(), address));
            end = offset + 8;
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
