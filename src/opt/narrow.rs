//! Carries a running minimum, maximum or bit pattern in the type of the values that go into it.
//!
//! Needs canonical loops and their analyses.
//! Leaves an extension in the place of the phi, for the folder to remove. The analyses stay true.

use smallvec::SmallVec;

use super::Context;
use super::combine::{extension, unextended};
use crate::ir::{Block, Cursor, Flags, Function, Op, Type, Value};

const MAX_PHIS: usize = 16;

pub(super) fn run(function: &mut Function, Context { cfg, loops, .. }: &Context<'_>) -> bool {
    let mut changed = false;
    for id in loops.all() {
        let Some(preheader) = loops.entry(cfg, id) else { continue };
        let Some(latch) = loops.latch(cfg, id) else { continue };
        for phi in function.phis(loops.header(id)).iter().copied().take(MAX_PHIS).collect::<SmallVec<[_; 8]>>() {
            if let Some(narrowing) = Narrowing::of(function, phi, preheader, latch) {
                narrowing.apply(function, phi, preheader, latch);
                changed = true;
            }
        }
    }
    changed
}

/// A phi whose start and inputs are all extensions of one kind, from the type `ty`.
struct Narrowing {
    extend: Op,
    ty: Type,
    narrow_start: Value,
    wide_next: Value,
}

impl Narrowing {
    fn of(function: &mut Function, phi: Value, preheader: Block, latch: Block) -> Option<Narrowing> {
        use Op::*;
        let wide_next = function.incoming(phi, latch)?;
        if !matches!(function[wide_next].op, SMin | SMax | UMin | UMax | And | Or | Xor) {
            return None;
        }
        let wide_input = match *function.args(wide_next) {
            [own, other] | [other, own] if own == phi => other,
            _ => return None,
        };
        let (extend, input) = extension(function, wide_input)?;
        let ty = function.ty(input);
        if !ty.is_scalar() || !ty.fits_a_lane() || ty.bits() < 8 {
            return None;
        }
        let narrow_start = unextended(function, extend, ty, function.incoming(phi, preheader)?)?;
        Some(Narrowing { extend, ty, narrow_start, wide_next })
    }

    fn apply(self, function: &mut Function, phi: Value, preheader: Block, latch: Block) {
        let next = Cursor::new(function, latch).cast(Op::Trunc, self.wide_next, self.ty);
        let header = function[phi].block;
        let narrow = Cursor::new(function, header).phi(self.ty, &[(self.narrow_start, preheader), (next, latch)]);
        function.redefine_phi(phi, self.extend, Flags::NONE, &[narrow]);
    }
}
