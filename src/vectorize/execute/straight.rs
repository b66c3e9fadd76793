//! Writes the plan of a stretch in the place of its instructions.

use super::Generator;
use crate::ir::{Cursor, Flags, Function, Op, Type};
use crate::plan::{Emit, Kind};
use crate::target::Machine;
use crate::vectorize::choose::Choice;
use crate::vectorize::straight::Stretch;

/// A value that is used elsewhere stays, as a cast of its new one to the same type. Later stretches of the block move.
pub(in crate::vectorize) fn replace(function: &mut Function, stretch: &Stretch, machine: &dyn Machine) {
    let &Stretch { block, ref range, ref plan } = stretch;
    let rest = function[block].insts[range.end..].to_vec();
    function[block].insts.truncate(range.start);
    let choice = Choice { vf: 1, uf: 1, ..Choice::default() };
    let zero = function.int(Type::I64, 0);
    let mut generator = Generator::new(function, plan, &choice, machine, block, zero);
    // Folding would reach into other stretches, which may be replaced too.
    generator.cursor = Cursor::new(generator.cursor.function, block);
    for recipe in plan.recipes_of(plan.entry).iter().copied().chain(plan.loop_recipes()).map(|id| &plan[id]) {
        match recipe.kind {
            Kind::Emit(Emit::LiveIn) => {
                let input = generator.uniform(recipe.operands()[0]);
                generator.state.set_vector(recipe.result(), 0, input);
            }
            Kind::Emit(Emit::LiveOut(old)) => {
                let new = generator.vector(recipe.operands()[0], 0);
                generator.cursor.function.redefine(old, Op::Bitcast, Flags::NONE, &[new]);
                generator.cursor.function.place(block, old);
            }
            _ => generator.run(recipe, 0),
        }
    }
    function[block].insts.extend(rest);
}
