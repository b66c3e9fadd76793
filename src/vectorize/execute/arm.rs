//! Generates an arm: masked work behind a test of its mask, and perhaps a second copy for where the mask is full.

use super::generator::Generator;
use crate::ir::{IntPredicate, Value};
use crate::plan::{Recipe, RecipeId, Unmasked};

impl Generator<'_> {
    /// Runs one part of the recipes that `test` guards. Nothing later uses their values.
    pub fn run_arm(&mut self, test: &Recipe, arm: &[RecipeId], part: u32) {
        let mask = self.mask(test, part).expect("an arm has a mask");
        let end = self.add_block("arm.end");
        self.branches += 1;
        if test.unmasked == Unmasked::IfAll && self.vf() > 1 && self.copy.active.is_none() {
            let bits = self.mask_bits(mask);
            let none = self.cursor.compare_constant(IntPredicate::Eq, bits, 0);
            self.leave_if(none, true, end, "arm");
            let all = self.cursor.compare_constant(IntPredicate::Eq, bits, self.cursor.ty(bits).ones());
            let [full, mixed] = ["arm.full", "arm.mixed"].map(|label| self.add_block(label));
            self.cursor.branch(all, full, mixed);
            self.cursor.block = full;
            self.full_mask = test.mask();
            self.run_recipes(arm, part);
            self.full_mask = None;
            self.cursor.jump(end);
            for &value in arm.iter().flat_map(|&id| self.plan[id].results()) {
                self.state.forget_vector(value, part);
            }
            self.cursor.block = mixed;
        } else {
            let any = self.any(mask);
            self.leave_if(any, false, end, "arm");
        }
        self.run_recipes(arm, part);
        self.branches -= 1;
        self.continue_in(end);
    }

    fn run_recipes(&mut self, recipes: &[RecipeId], part: u32) {
        for &id in recipes {
            self.run_audited(id, part);
        }
    }

    /// Makes a load without its mask if a condition holds, and else with it.
    pub fn whole_if(&mut self, is_safe: Value, mask: Value, read: impl Fn(&mut Self, Option<Value>) -> Value) -> Value {
        let [full, mixed, after] = ["masked.full", "masked.mixed", "masked.join"].map(|label| self.add_block(label));
        self.cursor.branch(is_safe, full, mixed);
        let ways = [(full, None), (mixed, Some(mask))].map(|(block, mask)| {
            self.cursor.block = block;
            (read(self, mask), self.continue_in(after))
        });
        self.merge(&ways)
    }
}
