//! Parts of a module: its data, and one function with what it needs.

use crate::ir::{Data, Definition, Linkage, Module, Symbol};
use crate::object::Section;

impl Module {
    /// A module that defines the function of this name, as a global, and what that refers to. So it does each constructor
    /// and destructor that shares a variable with those. All else is only declared. `None` if no such function has a body.
    pub fn extract(&self, function: &str) -> Option<Module> {
        self.body(function)?;
        let root = self.lookup(function)?;
        let mut needed = self.reached_from([root]);
        let is_run = |symbol: &Symbol| Section::for_item(self.item(*symbol)).is_some_and(|it| it.is_run_by_loader());
        let lists = self.symbols().map(|(symbol, _)| symbol).filter(is_run);
        let mut others: Vec<Vec<bool>> = lists.map(|list| self.reached_from([list])).collect();
        let variables = Vec::from_iter(self.data().filter(|it| !it.1.constant).map(|it| it.0.0 as usize));
        while let Some(at) = others.iter().position(|other| variables.iter().any(|&it| other[it] && needed[it])) {
            needed.iter_mut().zip(others.swap_remove(at)).for_each(|(needed, reached)| *needed |= reached);
        }
        let mut module = self.clone();
        module.items[root.0 as usize].linkage = Linkage::Global;
        module.keep_only(&needed);
        module.skipped.shift_remove(&None);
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
