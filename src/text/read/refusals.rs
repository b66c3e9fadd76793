//! Sets aside each item that has something unsupported, so that it is an error only where it is needed.

use super::{Kind, ParseError, Position, Reader, Result};
use crate::ir::{Data, Definition, Effects, Item, Linkage, Signature, Skipped, Symbol, Type, Visibility};

impl Reader<'_> {
    /// Gives a stand-in to the item whose head starts at `start`. Whatever names it is refused for the same cause.
    pub(super) fn refuse_head(&mut self, start: Position, error: ParseError) -> Result<()> {
        let error = error.unless_fatal()?;
        let is_name = |&at: &Position| matches!(self.tokens.kind_at(at), Kind::Global | Kind::End);
        let at = (start..).find(is_name).unwrap_or(start);
        let is_function = at != start;
        let first_word = self.tokens.text_at(start + if is_function { 1 } else { 2 });
        let name = self.tokens.name_at(at);
        let symbol = match self.addresses.get(&name) {
            Some(&(symbol, _)) => symbol,
            None if is_function => {
                let signature = Signature::new::<Type>([], Type::VOID);
                let definition = Definition::Function { signature, effects: Effects::UNKNOWN, body: None };
                self.add_item(at, &Default::default(), definition)?
            }
            None => self.add_item(at, &Default::default(), Definition::Data(Data::default()))?,
        };
        self.unusable.insert(symbol, error.clone());
        match first_word {
            _ if self.tokens.text_at(start) == "declare" => return Ok(()),
            "external" | "extern_weak" | "available_externally" => return Ok(()),
            "private" | "internal" => self.module.item_mut(symbol).linkage = Linkage::Local,
            _ => {}
        }
        self.refuse(symbol, start, error)
    }

    /// Leaves out a definition that starts at `start`.
    pub(super) fn refuse(&mut self, symbol: Symbol, start: Position, error: ParseError) -> Result<()> {
        self.refused.push((Some(symbol), start, error.unless_fatal()?));
        Ok(())
    }

    /// Drops what nothing needs, and lists the rest as skipped. The locals that it shares with the module become hidden globals.
    pub(super) fn settle_refusals(&mut self) -> Result<()> {
        if self.refused.is_empty() {
            return Ok(());
        }
        self.refused.sort_by_key(|refused| refused.1);
        for (symbol, start, ParseError { line, column, message, .. }) in std::mem::take(&mut self.refused) {
            if let Some(item) = symbol.map(|symbol| self.module.item_mut(symbol))
                && item.linkage == Linkage::AvailableExternally
            {
                item.forget_contents();
                continue;
            }
            let name = symbol.map_or("module asm", |symbol| self.module.name(symbol)).into();
            let references = self.named_in(start)?;
            self.module.skipped.entry(symbol).or_insert(Skipped { name, line, column, message, references });
        }
        self.skip_aliases();
        let roots = self.module.symbols().filter(|(_, item)| item.is_root()).map(|(symbol, _)| symbol);
        let needed = self.module.reached_from(roots);
        self.module.keep_only(&needed);
        for (symbol, skipped) in self.module.skipped.clone() {
            for shared in skipped.references.into_iter().chain(symbol) {
                share(self.module.item_mut(shared));
            }
            if let Some(symbol) = symbol {
                self.module.item_mut(symbol).forget_contents();
            }
        }
        Ok(())
    }

    /// An alias can only be defined where its target is.
    fn skip_aliases(&mut self) {
        let module = &mut self.module;
        for (alias, item) in Vec::from_iter(module.symbols().map(|(symbol, _)| (symbol, module.unaliased(symbol)))) {
            if let Some(target) = module.skipped.get(&Some(item)).filter(|_| alias != item) {
                let skipped = Skipped { name: module.name(alias).into(), references: vec![item], ..target.clone() };
                module.skipped.insert(Some(alias), skipped);
            }
        }
    }

    /// The items that the definition at `start` names.
    fn named_in(&mut self, start: Position) -> Result<Vec<Symbol>> {
        self.tokens.position = start + 1;
        while !self.at_top_level() {
            self.tokens.skip()?;
        }
        let names = (start..self.tokens.position).filter(|&at| self.tokens.kind_at(at) == Kind::Global);
        Ok(names.filter_map(|at| Some(self.addresses.get(&self.tokens.name_at(at))?.0)).collect())
    }
}

fn share(item: &mut Item) {
    if item.linkage == Linkage::Local {
        item.linkage = Linkage::Global;
        item.visibility = Visibility::Hidden;
    }
}
