//! Bounds the addresses that move with a nested loop, so that run-time checks can cover them.
//!
//! Needs the places of the sites. Leaves none that is written, or may be, with a start that changes in a nested loop.

use super::count::iterations_while;
use crate::analysis::Reading;
use crate::ir::{IntPredicate, Op, Type};
use crate::plan::{Carried, Emit, Kind, Shape, VPValue};
use crate::vectorize::draft::Draft;
use crate::vectorize::evolution::Evolution;
use crate::vectorize::site::{Place, Site, Sites};
use crate::vectorize::sums::Sum;

/// The most rounds of a nested loop, and the most bytes in each, so that their product cannot overflow.
const MAX_FACTOR: i64 = 1 << 30;

pub(super) fn bound(draft: &mut Draft<'_>, evolution: &mut Evolution, sites: &mut Sites<'_>) {
    if !draft.is_nest() {
        return;
    }
    for index in 0..sites.len() {
        let site = &sites[index];
        if let Place::Strided { start, stride } = site.place.clone()
            && (site.writes || sites.may_be_written(site))
            && draft.shape_of(&start) == Shape::Uniform
        {
            let place = swept(draft, evolution, site, &start, stride);
            evolution.follow(None);
            sites[index].place = place.unwrap_or(Place::Unknown);
        }
    }
}

fn swept(draft: &mut Draft<'_>, evolution: &mut Evolution, site: &Site, moving: &Sum, stride: i64) -> Option<Place> {
    let plan = &draft.plan;
    let block = draft.plan[site.recipe].block();
    let is_counter = |phi: &VPValue| !plan.varies(*phi);
    let phis = plan.phis(block).iter().filter(|&&id| plan[id].kind == Kind::Phi(Carried::Nested));
    let counter = phis.map(|&id| plan[id].result()).find(is_counter)?;
    let repeat = plan.recipes_of(block).iter().find(|&&id| plan[id].kind == Kind::Emit(Emit::Repeat))?;
    let mut goes_on = plan[*repeat].operands()[0];
    if plan.is_invariant(goes_on) {
        return None;
    }
    let mut wanted = true;
    if let Some([inner, _]) = plan.made_by(goes_on, Op::Xor).filter(|xor| plan.as_constant(xor[1]) == Some(1)) {
        goes_on = inner;
        wanted = false;
    }

    evolution.follow(Some(counter));
    let mut start = Sum::constant(moving.constant);
    let mut sweep = Sum::constant(0);
    for &(term, factor) in &moving.terms {
        let affine =
            evolution.affine(draft, term, Reading::Wrapping).filter(|it| draft.is_known_before(it, Shape::Segment))?;
        start.add(&affine.start, factor);
        sweep.add(&affine.step, factor);
    }
    let rounds = iterations_while(draft, evolution, (goes_on, wanted), true)?;
    let step = draft.integer(&sweep);
    let step = draft.unary(Op::Freeze, step);
    let size = draft.unary(Op::Abs, step);
    let larger = draft.binary(Op::UMax, rounds, size);
    let is_long = draft.compare_constant(IntPredicate::Ugt, larger, MAX_FACTOR);
    draft.bail_if(is_long, "the ranges are not too long to compare");
    if let (true, Some(bytes)) = (site.writes, sweep.as_constant()) {
        let lanes = bytes.unsigned_abs().checked_div(stride.unsigned_abs()).filter(|&lanes| lanes > 1)?;
        let own = (lanes.min(u32::MAX.into()) as u32, Some(site.source));
        draft.guards.span = draft.guards.span.into_iter().chain([own]).min();
    } else if site.writes {
        let span = draft.emit(Emit::Span, Type::I64, &[]);
        let lanes = draft.with_constant(Op::Mul, span, stride.abs());
        let crosses = draft.compare(IntPredicate::Ult, size, lanes);
        draft.bail_if(crosses, "a nested loop steps over all the lanes");
    }
    let reach = draft.binary(Op::Mul, step, rounds);
    Some(Place::Swept { start, stride, sweep, reach })
}
