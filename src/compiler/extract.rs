//! Parts of a module: its data, and one function with what it needs.

use crate::ir::{Data, Definition, Linkage, Module, Op, Symbol};

impl Module {
    /// A module that defines the function of this name, as a global, and what that refers to. All
    /// else is only declared. `None` if no such function has a body.
    pub fn extract(&self, function: &str) -> Option<Module> {
        self.body(function)?;
        let root = self.lookup(function)?;
        let mut needed = vec![false; self.items.len()];
        let mut pending = vec![root];
        while let Some(symbol) = pending.pop() {
            if !std::mem::replace(&mut needed[symbol.0 as usize], true) {
                pending.extend(references(&self.item(symbol).definition));
                pending.push(self.unaliased(symbol));
                pending.extend(self.variants_of(symbol).map(|variant| variant.symbol));
            }
        }
        let mut module = self.clone();
        module.items[root.0 as usize].linkage = Linkage::Global;
        for (item, _) in module.items.values_mut().zip(needed).filter(|(_, needed)| !needed) {
            item.linkage = Linkage::Global;
            item.aliasee = None;
            item.is_used = false;
            match &mut item.definition {
                Definition::Function { body, .. } => *body = None,
                Definition::Data(data) => {
                    data.bytes = None;
                    data.pointers.clear();
                }
            }
        }
        Some(module)
    }

    /// The names of the variables that the module defines, in order.
    pub fn variable_names(&self) -> impl Iterator<Item = &str> {
        self.data().filter(|(_, data, _)| !data.constant).map(|(symbol, ..)| self.name(symbol))
    }

    /// The data that the module defines, each with its first bytes.
    pub(crate) fn data(&self) -> impl Iterator<Item = (Symbol, &Data, &[u8])> {
        self.symbols().filter_map(|(symbol, item)| match &item.definition {
            Definition::Data(data) => Some((symbol, data, data.bytes.as_deref()?)),
            Definition::Function { .. } => None,
        })
    }
}

fn references(definition: &Definition) -> Vec<Symbol> {
    match definition {
        Definition::Data(data) => data.pointers.iter().map(|pointer| pointer.target).collect(),
        Definition::Function { body: None, .. } => Vec::new(),
        Definition::Function { body: Some(body), .. } => {
            let operands = body.blocks().flat_map(|block| &body[block].insts).flat_map(|&value| body.args(value));
            operands
                .filter_map(|&arg| if let Op::Address(symbol) = body[arg].op { Some(symbol) } else { None })
                .collect()
        }
    }
}
