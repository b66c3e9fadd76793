//! What AArch64 does with an instruction of its own, and the formulas that suit it.

use super::AArch64;
use crate::codegen::legalize::integer::{overflow_at_top, overflow_by_formula};
use crate::codegen::legalize::lookup::{self, Permutes};
use crate::codegen::legalize::memory::{Masked, Slot, WRITES_AHEAD};
use crate::codegen::legalize::multiply::{by_shifts, factors};
use crate::codegen::legalize::{Legalize, Site, State, Term, common, container, convert, reduce};
use crate::ir::{DotKind, Flags, Op, ReduceOp, Type};
use crate::processor::Feature;

/// `tbl` takes up to four registers of bytes, and gives zero past them.
pub(super) const PERMUTES: Permutes =
    Permutes { table_bytes: [64, 0, 0, 0], byte_index_bits: 6, blends_by_sign: false };
/// The most lanes that are compressed on the stack before they are copied to their place.
const STAGED_LANES: u32 = 32;

impl Legalize for AArch64 {
    fn expand<'w>(site: &Site<'w>, state: &mut State) -> Option<Term<'w>> {
        use Op::*;
        let is_vector = site.ty.is_vector();
        let bits = site.ty.bits();
        match site.op {
            CompressStore(_) => compress(site, &mut state.slot),
            Reduce(kind) => reduction(site, kind),
            SiToFp | UiToFp if is_vector => convert::to_float(site).or_else(|| lanes_to_float(site)),
            FpToSi | FpToUi if is_vector => convert::to_integer(site).or_else(|| lanes_to_integer(site)),
            FpToSiSat | FpToUiSat if bits <= 64 => saturating(site),
            PackSigned | PackUnsigned | MulRounded if is_vector && bits > 1 => None,
            Dot(DotKind::Bytes) if !site.has(Feature::I8mm) => Some(site.definition()),
            FirstLane if site.args[0].lanes() > 16 => Some(site.definition()),
            Dot(_) | SumAbsDiff | CountLanes | FirstLane => None,
            Ctpop if !is_vector => match counted_mask(site.args[0]) {
                Some(mask) => Some(site.writer.emit(CountLanes, Type::I64, &[mask]).zext(bits)),
                None => on_scalars(site, state),
            },
            Lookup => lookup::expand(site, PERMUTES),
            _ if !site.is_on_integers() => common(site, state),
            _ if site.args[0].ty.is_vector() => in_lanes(site, state),
            _ => on_scalars(site, state),
        }
    }
}

fn on_scalars<'w>(site: &Site<'w>, state: &mut State) -> Option<Term<'w>> {
    let a = site.args[0];
    let is_whole = matches!(a.bits(), 32 | 64);
    match site.op {
        Op::Overflows(kind) if a.bits() < 32 => Some(overflow_at_top(kind, a, site.args[1], 32)),
        Op::Overflows(kind) if is_whole && kind.op() == Op::Mul => Some(overflow_by_formula(kind, a, site.args[1])),
        Op::Fshl | Op::Fshr if is_whole && (a.value == site.args[1].value || site.args[2].as_constant().is_some()) => {
            None
        }
        Op::BitReverse if is_whole => None,
        Op::Ctpop if is_whole && a.unsigned_bits() <= 8 => Some(count_few_ones(a)),
        _ => common(site, state),
    }
}

/// The mask whose lanes are the bits of a number.
fn counted_mask(mut number: Term<'_>) -> Option<Term<'_>> {
    if number.made_by() == Op::ZExt {
        number = number.arg(0);
    }
    let mask = (number.made_by() == Op::Bitcast && number.bits() <= 64).then(|| number.arg(0))?;
    (mask.ty.is_vector() && mask.ty.is_bool()).then_some(mask)
}

/// Only vectors have an instruction for it, and the way there and back is long.
fn count_few_ones(a: Term<'_>) -> Term<'_> {
    if a.unsigned_bits() <= 4 {
        let counts = (0..16_u32).rfold(0, |word, nibble| word << 4 | u128::from(nibble.count_ones()));
        return (a.zext(64).constant(counts).binary(Op::LShr, a.zext(64) << 2) & 7).zext(a.bits());
    }
    // Four copies leave each bit alone in a nibble, and a product adds those up in the top one.
    let apart = ((a.zext(32) * 0x0804_0201) >> 3) & 0x1111_1111;
    ((apart * 0x1111_1111) >> 28).zext(a.bits())
}

fn in_lanes<'w>(site: &Site<'w>, state: &mut State) -> Option<Term<'w>> {
    use Op::*;
    let is_narrow = site.args[0].bits() < 64;
    match site.op {
        SMin | SMax | UMin | UMax | Average | AbsDiff | Ctlz | UMulHigh | SMulHigh if is_narrow => None,
        Abs | SAddSat | UAddSat | SSubSat | USubSat | Ctpop | Bswap | BitReverse => None,
        Cttz if is_narrow => Some(site.args[0].unary(BitReverse).unary(Ctlz)),
        UMulHigh | SMulHigh => Some(site.lane_by_lane()),
        Mul => {
            let [a, b] = factors(site);
            let is_quick = is_narrow
                || a.unsigned_bits().max(b.unsigned_bits()) <= 32
                || a.signed_bits().max(b.signed_bits()) <= 32;
            by_shifts(a, b.as_constant()?, is_quick)
        }
        _ => common(site, state),
    }
}

/// Leaves conversions between lanes of one width.
fn lanes_to_float<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let a = site.args[0];
    let signed = site.op == Op::SiToFp;
    Some(match (a.bits(), site.ty.bits()) {
        (32, 64) => a.resize(signed, 64).cast(site.op, site.ty),
        (64, 32) if signed && a.signed_bits() <= 32 => a.trunc(32).cast(site.op, site.ty),
        (64, 32) => convert::rounded_to_odd(signed, a).cast(site.op, Type::F64).cast(Op::FpTrunc, site.ty),
        _ => return None,
    })
}

fn lanes_to_integer<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let a = site.args[0];
    Some(match (a.bits(), site.ty.bits()) {
        (32, 64) => a.cast(Op::FpExt, Type::F64).cast(site.op, site.ty),
        (64, 32) => a.cast(site.op, Type::I64).trunc(32),
        _ => return None,
    })
}

/// Every conversion saturates, so a narrower result only needs a second clamp.
fn saturating<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let a = site.args[0];
    let bits = site.ty.bits();
    let room = if site.ty.is_vector() { a.bits() } else { container(bits) };
    if bits >= room {
        return lanes_to_integer(site).filter(|_| site.ty.is_vector());
    }
    let whole = a.cast(site.op, Type::int(room));
    Some(if site.op == Op::FpToSiSat {
        whole.cast(Op::PackSigned, site.ty)
    } else {
        whole.binary(Op::UMin, site.ty.ones()).trunc(bits)
    })
}

/// Whether instructions combine all the lanes of such a vector.
fn reduces_at_once(kind: ReduceOp, vector: Type) -> bool {
    use ReduceOp::*;
    let exists = match kind {
        Add | FAdd | MinNum | MaxNum | Minimum | Maximum => true,
        SMin | SMax | UMin | UMax => vector.bits() < 64,
        _ => false,
    };
    exists && !vector.is_bool() && vector.bytes() == 16
}

fn reduction<'w>(site: &Site<'w>, kind: ReduceOp) -> Option<Term<'w>> {
    let identity = kind.identity(site.ty, site.flags);
    let is_in_any_order =
        !kind.rounds() || site.flags.contains(Flags::REASSOC) && site.args[0].as_constant() == Some(identity);
    if is_in_any_order && reduces_at_once(kind, site.args[site.args.len() - 1].ty) {
        return None;
    }
    let at_once = |vector: Term<'w>| {
        let args = [site.writer.constant(site.ty, identity), vector];
        reduces_at_once(kind, vector.ty).then(|| site.repeat(site.ty, &args[usize::from(!kind.rounds())..]))
    };
    Some(reduce(site, kind, at_once))
}

/// Leaves compressing stores of at most one register and eight lanes, which may write all their bytes.
fn compress<'w>(site: &Site<'w>, slot: &mut Slot) -> Option<Term<'w>> {
    let it = Masked::new(site);
    let lanes = it.data.lanes();
    let most = (128 / it.data.bits()).min(8);
    it.simplified(true, slot).or_else(|| match site.op {
        Op::CompressStore(WRITES_AHEAD) => (lanes > most).then(|| it.packed_in_parts(most)),
        _ if lanes > STAGED_LANES => Some(it.packed_in_parts(STAGED_LANES)),
        _ => Some(it.staged(slot)),
    })
}
