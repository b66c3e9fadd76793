//! Generates the calls of a vector variant, whose lanes may be more or fewer than VF.

use smallvec::SmallVec;

use super::generator::Generator;
use crate::ir::{CallSite, Effects, Op, Type, Value, Variant};
use crate::plan::Recipe;

impl Generator<'_> {
    pub fn call_variant(&mut self, recipe: &Recipe, variant: Variant, speculatable: bool, part: u32) -> Value {
        let vf = self.vf();
        let lanes = u32::from(variant.lanes);
        let ty = self.plan.ty(recipe.result());
        let is_uniform = |at: usize| at < recipe.operands().len() && variant.uniform >> at & 1 == 1;
        let mask = if speculatable { None } else { self.mask(recipe, part) };
        let mut arguments: SmallVec<[Value; 4]> = SmallVec::new();
        for (at, &operand) in recipe.operands().iter().enumerate() {
            let argument = if is_uniform(at) { self.uniform(operand) } else { self.vector(operand, part) };
            arguments.push(self.cursor.unary(Op::Freeze, argument));
        }
        if let Some(bits) = variant.mask_bits {
            let enabled = mask.unwrap_or_else(|| self.cursor.constant(Type::I1.widened(vf), 1));
            arguments.push(self.cursor.resize(Op::SExt, enabled, bits.into()));
        }
        let effects = if speculatable { Effects::SPECULATABLE } else { Effects::PURE };
        let call = self.cursor.function.add_call_site(CallSite { no_builtin: true, ..CallSite::new(effects) });
        let callee = self.cursor.function.leaf(Op::Address(variant.symbol), Type::PTR);
        self.if_any(mask, |this| {
            let piece = |first: u32| {
                let lanes_of = |(at, &argument): (usize, &Value)| {
                    if is_uniform(at) { argument } else { this.piece(argument, first, lanes) }
                };
                let operands: SmallVec<[Value; 5]> =
                    [callee].into_iter().chain(arguments.iter().enumerate().map(lanes_of)).collect();
                this.cursor.emit(call, ty.widened(lanes), &operands)
            };
            let pieces: SmallVec<[Value; 4]> = (0..vf).step_by(lanes as usize).map(piece).collect();
            match vf {
                1 => this.cursor.extract_lane(pieces[0], 0),
                _ if vf == lanes => pieces[0],
                _ => this.cursor.shuffle(&pieces, 0..vf.into()),
            }
        })
    }

    /// So many lanes from `first` on, starting over if there are too few.
    fn piece(&mut self, vector: Value, first: u32, lanes: u32) -> Value {
        match self.vf() {
            1 => self.cursor.splat(vector, Type::I1.widened(lanes)),
            vf if vf == lanes => vector,
            vf => self.cursor.shuffle(&[vector], (first..first + lanes).map(|lane| (lane % vf).into())),
        }
    }
}
