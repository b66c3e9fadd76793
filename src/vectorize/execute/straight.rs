//! Writes the plans of stretches in the place of their instructions.

use smallvec::SmallVec;

use super::Generator;
use crate::ir::{Cursor, Flags, Function, Label, Op, Type, Value};
use crate::plan::{Emit, Kind};
use crate::target::Machine;
use crate::vectorize::choose::Choice;
use crate::vectorize::reunite::reunite;
use crate::vectorize::straight::Stretch;

/// A value that is used elsewhere stays, as a cast of its new one to the same type.
pub(in crate::vectorize) fn replace(function: &mut Function, stretch: &Stretch, machine: &dyn Machine) {
    let &Stretch { block, first, length, ref plan } = stretch;
    let start = function[block].insts.iter().position(|&it| it == first).expect("a stretch stays in its block");
    // The new instructions gather in a block of their own, so that the function stays whole meanwhile.
    let scratch = function.add_block(Label::Unnamed);
    let phis = function.first_non_phi(block);
    let choice = Choice { vf: 1, uf: 1, ..Choice::default() };
    let zero = function.int(Type::I64, 0);
    let mut generator = Generator::new(function, plan, &choice, machine, scratch, zero);
    // Folding would reach into other stretches, which may be replaced too.
    generator.cursor = Cursor::new(generator.cursor.function, scratch);
    for recipe in plan.recipes_of(plan.entry).iter().copied().chain(plan.loop_recipes()).map(|id| &plan[id]) {
        match recipe.kind {
            Kind::Emit(Emit::LiveIn) => {
                let inputs: SmallVec<[Value; 8]> = recipe.operands().iter().map(|&it| generator.uniform(it)).collect();
                let input =
                    if inputs.len() == 1 { inputs[0] } else { reunite(generator.cursor.function, scratch, &inputs) };
                generator.state.set_vector(recipe.result(), 0, input);
            }
            Kind::Emit(Emit::LiveOut(old)) => {
                let new = generator.vector(recipe.operands()[0], 0);
                generator.cursor.function.redefine(old, Op::Bitcast, Flags::NONE, &[new]);
                generator.cursor.function.place(scratch, old);
            }
            _ => generator.run(recipe, 0),
        }
    }
    let written = std::mem::take(&mut function[scratch].insts);
    Cursor::new(function, scratch).terminate(Op::Unreachable, &[], &[]);
    for &value in &written {
        function[value].block = block;
    }
    let start = start + function.first_non_phi(block) - phis;
    function[block].insts.drain(start..start + length);
    function[block].insts.insert_from_slice(start, &written);
}
