//! Carries a running minimum, maximum or bit pattern in the type of the values that go into it, with
//! an extension in the place of its phi for the folder to remove.

use smallvec::SmallVec;

use super::Context;
use super::combine::{extension, unextended};
use crate::ir::{Block, Cursor, Flags, Function, Op, Value};

const MAX_PHIS: usize = 16;

pub(super) fn run(function: &mut Function, Context { cfg, loops, .. }: &Context<'_>) -> bool {
    let mut changed = false;
    for id in loops.all() {
        let (Some(preheader), Some(latch)) = (loops.entry(cfg, id), loops.latch(cfg, id)) else { continue };
        for phi in function.phis(loops.header(id)).iter().copied().take(MAX_PHIS).collect::<SmallVec<[_; 8]>>() {
            changed |= narrow(function, phi, preheader, latch).is_some();
        }
    }
    changed
}

fn narrow(function: &mut Function, phi: Value, preheader: Block, latch: Block) -> Option<()> {
    use Op::*;
    let next = function.incoming(phi, latch)?;
    let (SMin | SMax | UMin | UMax | And | Or | Xor, &[a, b]) = (function[next].op, function.args(next)) else {
        return None;
    };
    let (extend, input) = extension(function, if a == phi { b } else { (b == phi).then_some(a)? })?;
    let ty = Some(function.ty(input)).filter(|ty| ty.is_scalar() && ty.fits_a_lane() && ty.bits() >= 8)?;
    let start = unextended(function, extend, ty, function.incoming(phi, preheader)?)?;
    let next = Cursor::new(function, latch).cast(Trunc, next, ty);
    let header = function[phi].block;
    let narrow = Cursor::new(function, header).phi(ty, &[(start, preheader), (next, latch)]);
    function.redefine_phi(phi, extend, Flags::NONE, &[narrow]);
    Some(())
}
