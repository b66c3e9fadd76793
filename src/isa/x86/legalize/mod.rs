//! What x86-64 does with an instruction of its own, and the formulas that suit it.
//!
//! They rely on x86 where the IR says poison: a conversion out of range gives the most negative number.

mod bits;
mod convert;
mod float;
mod integer;
mod lanes;
mod masked;
mod multiply;

pub(super) use self::masked::has_vector_form;
use super::cost::compresses_bits_slowly;
use super::{Feature, Target, X86};
use crate::codegen::legalize::lookup::{self, Permutes};
use crate::codegen::legalize::{Legalize, Site, State, Term, common, container, reduce};
use crate::ir::Op;

impl Legalize for X86 {
    #[inline]
    fn expand<'w>(site: &Site<'w>, state: &mut State) -> Option<Term<'w>> {
        use Op::*;
        let is_vector = site.ty.is_vector();
        let bits = site.ty.bits();
        match site.op {
            MaskedLoad(_) | MaskedStore(_) | Gather(_) | Scatter(_) | ExpandLoad(_) | CompressStore(_) => {
                masked::expand(site, &mut state.slot)
            }
            Reduce(kind) => Some(reduce(site, kind, |vector| lanes::sum_of_bytes(kind, vector))),
            ZExt => lanes::extended_shuffle(site),
            SiToFp | UiToFp => convert::to_float(site),
            FpToSi | FpToUi => convert::to_integer(site),
            FpToSiSat | FpToUiSat if is_vector && matches!(bits, 8 | 16) => Some(convert::packed(site)),
            FpToSiWrap if is_vector => Some(convert::wrapping(site)),
            RoughReciprocal | RoughReciprocalRoot | MulRounded | SumAbsDiff if is_vector => None,
            BitCompress if site.has(Feature::V3) && !compresses_bits_slowly(site.writer.target()) => {
                (bits != container(bits)).then(|| site.promoted(false, container(bits)))
            }
            Lookup => lookup::expand(site, permutes(site.writer.target())),
            MinNum | MaxNum | Minimum | Maximum => Some(float::extreme(site)),
            Round => Some(float::round(site.args[0])),
            Dot(kind) => multiply::dot(site, kind),
            _ if !site.is_on_integers() => common(site, state),
            Fshl | Fshr if bits::rotates(site) => None,
            _ if !site.args[0].ty.is_vector() => common(site, state),
            Mul | UMulHigh | SMulHigh => multiply::expand(site),
            Shl | LShr | AShr => bits::shift(site),
            Ctpop if !site.is_huge() => bits::count_ones(site.args[0]),
            Ctlz if bits >= 32 && site.has(Feature::V4) && !site.is_huge() => None,
            Ctlz if bits == 32 && !site.is_huge() => Some(bits::leading_zeros(site.args[0])),
            _ => integer::expand(site, state),
        }
    }
}

pub(super) fn permutes(target: Target) -> Permutes {
    let has = |feature| target.has(feature);
    let bytes = if has(Feature::Vbmi) { 128 } else { 16 };
    let wider = if has(Feature::V4) { [128; 3] } else { [0, if has(Feature::V3) { 32 } else { 0 }, 0] };
    // `pshufb` gives zero for a negative index, and a blend reads the sign of a lane.
    Permutes {
        table_bytes: [bytes, wider[0], wider[1], wider[2]],
        byte_index_bits: if has(Feature::Vbmi) { 8 } else { 7 },
        blends_by_sign: !has(Feature::V4),
    }
}
