//! What the items of a module refer to, and the part of it that some of them need.

use super::{Definition, Item, Linkage, Module, Op, Symbol};

/// A definition that was left out, since it has something that vplan does not support. See [`crate::text::parse_supported`].
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Skipped {
    pub(crate) name: String,
    pub(crate) line: u32,
    pub(crate) column: u32,
    pub(crate) message: String,
    /// The items that its text names.
    pub(crate) references: Vec<Symbol>,
}

impl Skipped {
    /// The name of the function or the datum, or `module asm`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The line of what is not supported, counted from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// Its column in characters, counted from 1.
    pub fn column(&self) -> u32 {
        self.column
    }

    /// What it is.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl Item {
    /// Whether it stays though nothing in the module refers to it.
    pub fn is_root(&self) -> bool {
        self.linkage != Linkage::Local || self.is_used || self.aliasee.is_some()
    }
}

impl Module {
    /// The definitions that were left out, in the order of the text. Each is now only declared.
    pub fn skipped(&self) -> impl Iterator<Item = &Skipped> {
        self.skipped.values()
    }

    /// For each item, whether one of the roots leads to it.
    pub(crate) fn reached_from(&self, roots: impl IntoIterator<Item = Symbol>) -> Vec<bool> {
        let mut reached = vec![false; self.items.len()];
        let mut pending = Vec::from_iter(roots);
        while let Some(symbol) = pending.pop() {
            if !std::mem::replace(&mut reached[symbol.0 as usize], true) {
                self.add_references(symbol, &mut pending);
            }
        }
        reached
    }

    fn add_references(&self, symbol: Symbol, references: &mut Vec<Symbol>) {
        references.push(self.unaliased(symbol));
        references.extend(self.variants_of(symbol).map(|variant| variant.symbol));
        references.extend(self.skipped.get(&Some(symbol)).iter().flat_map(|skipped| &skipped.references));
        match &self.item(symbol).definition {
            Definition::Data(data) => references.extend(data.pointers.iter().map(|pointer| pointer.target)),
            Definition::Function { body: None, .. } => {}
            Definition::Function { body: Some(body), .. } => {
                let operands = body.instructions().flat_map(|value| body.args(value));
                references.extend(operands.filter_map(|&arg| match body[arg].op {
                    Op::Address(symbol) => Some(symbol),
                    _ => None,
                }));
                references.extend(body.calls.iter().flat_map(|site| &site.handler).flat_map(|it| it.symbols()));
                references.extend(body.attributes.personality);
            }
        }
    }

    /// Turns all other items into declarations.
    pub(crate) fn keep_only(&mut self, needed: &[bool]) {
        self.skipped.retain(|symbol, _| symbol.is_none_or(|symbol| needed[symbol.0 as usize]));
        for (item, _) in self.items.values_mut().zip(needed).filter(|(_, needed)| !**needed) {
            item.forget_contents();
        }
    }
}
