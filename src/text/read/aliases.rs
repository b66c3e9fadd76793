//! Reads aliases: other names for a place in a function or a datum.

use super::attributes::Attributes;
use super::constants::Constant;
use super::types::Layout;
use super::{Kind, MAX_NESTING, Position, Reader, Result};
use crate::ir::{Data, Definition, Effects, Linkage, Type};

/// An alias whose target has not been read yet.
#[derive(Clone, Copy)]
pub(super) struct Alias<'s> {
    pub name: Position,
    pub target: Position,
    pub attributes: Attributes<'s>,
}

impl Reader<'_> {
    /// Makes each alias stand for the address of its target, which may be another alias. Those that the
    /// linker must know get a symbol.
    pub(super) fn aliases(&mut self, aliases: &[Alias<'_>]) -> Result<()> {
        let mut left = aliases.to_vec();
        for _ in 0..MAX_NESTING {
            let is_ready = |alias: &Alias<'_>| {
                self.tokens.kind_at(alias.target) != Kind::Global
                    || self.addresses.contains_key(&self.tokens.name_at(alias.target))
            };
            let (ready, waiting): (Vec<_>, Vec<_>) = left.into_iter().partition(is_ready);
            for alias in &ready {
                self.resolve(alias)?;
            }
            left = waiting;
        }
        for alias in &left {
            self.resolve(alias)?;
        }
        for alias in aliases {
            self.give_symbol(alias)?;
        }
        Ok(())
    }

    fn resolve(&mut self, &Alias { name, target, .. }: &Alias<'_>) -> Result<()> {
        self.tokens.position = target;
        let (symbol, offset) = match self.constant(&Layout::plain(Type::PTR)) {
            Ok(Constant::Address(symbol, offset)) => (symbol, offset),
            Ok(Constant::Bits(address)) => {
                self.absolute_addresses.insert(self.tokens.name_at(name), address);
                return Ok(());
            }
            Ok(_) => {
                return self.tokens.fail_at(target, "an alias must stand for the address of a function or a datum");
            }
            Err(error) => return self.refuse_head(name, error),
        };
        match self.addresses.insert(self.tokens.name_at(name), (symbol, offset)) {
            Some(_) => self.tokens.fail_at(name, format_args!("`{}` is defined twice", self.tokens.text_at(name))),
            None => Ok(()),
        }
    }

    fn give_symbol(&mut self, alias: &Alias<'_>) -> Result<()> {
        let name = self.tokens.name_at(alias.name);
        let Some(&(target, offset)) = self.addresses.get(&name) else { return Ok(()) };
        let item = self.module.item(target);
        let linkage = alias.attributes.linkage.unwrap_or_default();
        // The linker may replace either one without the other.
        let may_differ = linkage.may_be_replaced() || item.linkage.may_be_replaced();
        let is_here =
            self.is_defined(target) && !matches!(item.linkage, Linkage::Common | Linkage::AvailableExternally);
        if !is_here || linkage == Linkage::Local && !may_differ {
            return Ok(());
        }
        let definition = match &item.definition {
            Definition::Function { signature, .. } if offset == 0 => {
                Definition::Function { signature: signature.clone(), effects: Effects::UNKNOWN, body: None }
            }
            _ => Definition::Data(Data::default()),
        };
        let symbol = self.add_item(alias.name, &alias.attributes, definition)?;
        self.module.item_mut(symbol).aliasee = Some((target, offset));
        if !may_differ {
            self.addresses.insert(name, (target, offset));
        }
        Ok(())
    }
}
