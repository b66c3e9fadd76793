//! Masked, gathering, scattering, compressing and expanding accesses. What is left has a power of two of lanes.

use super::{Feature, Site, Target, Term};
use crate::codegen::legalize::memory::{Masked, Slot, WRITES_AHEAD};
use crate::ir::{Op, Type};
use crate::isa::x86::cost::masks_stores_slowly;

/// Whether a masked, gathering, scattering, compressing or expanding access works on whole vectors.
pub(crate) fn has_vector_form(target: Target, access: Op, data: Type) -> bool {
    let is_wide = data.bits() >= 32;
    match access {
        Op::Scatter(_) => is_wide && target.has(Feature::V4),
        Op::CompressStore(_) => target.has(Feature::V3),
        Op::Gather(_) => is_wide && target.has(Feature::V3),
        _ => target.has(Feature::V4) || is_wide && target.has(Feature::V3),
    }
}

pub(super) fn expand<'w>(site: &Site<'w>, slot: &mut Slot) -> Option<Term<'w>> {
    let it = Masked::new(site);
    let data = it.data;
    let target = site.writer.target();
    if let Some(simpler) = it.simplified(has_vector_form(target, site.op, data.ty), slot) {
        return Some(simpler);
    }
    if !matches!(site.op, Op::CompressStore(_) | Op::ExpandLoad(_)) || site.op == Op::CompressStore(WRITES_AHEAD) {
        return None;
    }
    let is_narrow = data.bits() < 32;
    let most = match (site.has(Feature::V4), is_narrow && !site.has(Feature::Vbmi2)) {
        (true, true) => 16,
        (false, true) => 64 / data.bits(),
        (_, false) => 8 * target.vector_bytes() / data.bits(),
    };
    if data.lanes() > most {
        return Some(it.packed_in_parts(most));
    }
    (it.is_store && !site.has(Feature::V4) && (is_narrow || masks_stores_slowly(target))).then(|| it.staged(slot))
}
