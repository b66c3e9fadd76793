//! Counts the operations that a price is made of, so that `--verify` can hold the generated code against it.
//!
//! A price is a sum of the machine's answers. On a machine that charges one cycle for each operation of a class,
//! each class on a unit of its own, it is a census.

use super::{Odds, Prices};
use crate::ir::{Op, Type};
use crate::plan::Recipe;
use crate::target::{Cost, Machine, Operand, Overheads, Permutation, Unit};

/// Operations that are too dear to go unpriced.
struct Class {
    name: &'static str,
    unit: Unit,
    has: fn(Op) -> bool,
    /// Whether folding may leave none of those that were priced.
    may_fold: bool,
}

const CLASSES: [Class; 7] = {
    use Op::*;
    const fn class(name: &'static str, unit: Unit, may_fold: bool, has: fn(Op) -> bool) -> Class {
        Class { name, unit, has, may_fold }
    }
    [
        class("loads", Unit::Load, false, |op| matches!(op, Load(_) | MaskedLoad(_) | Gather(_) | ExpandLoad(_))),
        class("stores", Unit::Store, false, |op| {
            matches!(op, Store(_) | MaskedStore(_) | Scatter(_) | CompressStore(_))
        }),
        class("calls", Unit::Issue, false, |op| matches!(op, Call(_))),
        class("masked accesses", Unit::Vector, true, |op| matches!(op, MaskedLoad(_) | MaskedStore(_))),
        class("gathers and scatters", Unit::Transfer, false, |op| matches!(op, Gather(_) | Scatter(_))),
        class("packed accesses", Unit::Shuffle, false, |op| matches!(op, ExpandLoad(_) | CompressStore(_))),
        class("divisions and roots", Unit::Divide, true, |op| op.is_division() || matches!(op, FDiv | Sqrt)),
    ]
};

fn count(op: Op) -> Cost {
    CLASSES.iter().filter(|class| (class.has)(op)).fold(Cost::FREE, |all, class| all.on(class.unit, 1.0))
}

/// A machine with the abilities of another, which counts.
struct Census<'a>(&'a dyn Machine);

impl Machine for Census<'_> {
    fn vector_bits(&self) -> u32 {
        self.0.vector_bits()
    }

    fn vector_registers(&self) -> u32 {
        self.0.vector_registers()
    }

    fn has_mask_registers(&self) -> bool {
        self.0.has_mask_registers()
    }

    fn fuses_multiply_add(&self) -> bool {
        self.0.fuses_multiply_add()
    }

    fn supports(&self, access: Op, data: Type) -> bool {
        self.0.supports(access, data)
    }

    fn cost(&self, op: Op, _: Type, _: Type, _: Operand) -> Cost {
        count(op)
    }

    fn permutation_cost(&self, _: Permutation, _: Type) -> Cost {
        Cost::FREE
    }

    fn overheads(&self) -> &Overheads {
        &Overheads::NONE
    }
}

impl Prices<'_> {
    /// Checks that what some recipes generated for one part is what they were priced as.
    pub fn audit<'r>(
        &self,
        recipes: impl Iterator<Item = &'r Recipe>,
        generated: impl Iterator<Item = Op>,
    ) -> Result<(), String> {
        let census = Prices { machine: &Census(self.machine), odds: Odds::CENSUS, ..*self };
        let priced: Cost = recipes.map(|recipe| census.recipe(recipe)).sum();
        let generated: Cost = generated.map(count).sum();
        for Class { name, unit, may_fold, .. } in CLASSES {
            let [priced, generated] = [priced, generated].map(|cost| cost.busy(unit));
            if generated > priced || generated == 0.0 && priced > 0.0 && !may_fold {
                return Err(format!("{priced} {name} were priced, and {generated} generated"));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Access;
    use crate::plan::{Addressing, Kind, Origin, Plan, PlanBlock, Shape};

    fn audit_a_load(generated: &[Op]) -> Result<(), String> {
        let mut plan = Plan::new(2);
        let block = plan.add_block(plan.body, PlanBlock::basic("vector.body"));
        let base = plan.add_value(Origin::Poison, Type::PTR, Shape::Invariant);
        let load = Kind::Load(Access::default(), Addressing::Consecutive { offset: 0, reversed: false });
        let value = plan.define(block, Recipe::new(load, &[base]), Type::I32, Shape::Varying);
        let machine = &*crate::isa::machine(crate::Target::X86_64_V3);
        let prices = Prices { machine, plan: &plan, vf: 8, is_masked: false, full_mask: None, odds: Odds::USUAL };
        prices.audit([&plan[plan.definer(value).unwrap()]].into_iter(), generated.iter().copied())
    }

    #[test]
    fn code_that_differs_from_its_price_fails_the_audit() {
        let access = Access::default();
        assert_eq!(audit_a_load(&[Op::Gep(4), Op::Load(access)]), Ok(()));
        assert_eq!(audit_a_load(&[Op::Load(access); 2]).unwrap_err(), "1 loads were priced, and 2 generated");
        assert_eq!(audit_a_load(&[]).unwrap_err(), "1 loads were priced, and 0 generated");
        assert!(audit_a_load(&[Op::Gather(access)]).unwrap_err().contains("gathers"));
        assert!(audit_a_load(&[Op::Load(access), Op::FDiv]).unwrap_err().contains("divisions"));
    }
}
