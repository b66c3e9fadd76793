//! Spares accesses their masks: stores to one place become one, and a place that every iteration
//! touches needs no mask at all.
//!
//! Needs the places of the sites. Leaves fewer stores, and fewer masks.

use smallvec::SmallVec;

use crate::ir::Op;
use crate::plan::{Addressing, Kind, Plan, RecipeId, VPValue};
use crate::vectorize::draft::Draft;
use crate::vectorize::site::{Place, Site, Sites};

/// The truth tables of six independent conditions.
const CONDITIONS: [u64; 6] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];
/// The most masks that are looked at for one truth table, and the most accesses that are compared.
const BUDGET: usize = 64;

pub(super) fn relax(draft: &mut Draft<'_>, sites: &mut Sites<'_>) {
    let is_masked = |site: &Site| draft.plan[site.recipe].mask().is_some();
    if draft.is_nest() || sites.len() > BUDGET || !sites.iter().any(is_masked) {
        return;
    }
    merge_stores(draft, sites);
    let has_exit = draft.plan.has_early_exit();
    let sites: SmallVec<[&Site; 8]> = sites.iter().filter(|site| is_strided(&draft.plan, site)).collect();
    for &site in &sites {
        // A store must keep out of the lanes that only others touch, and a load ahead of an exit out of those that come after it.
        let covers =
            |other: &&Site| other.place == site.place && other.bytes >= site.bytes && !site.writes && !has_exit;
        let masks = sites.iter().copied().filter(covers).chain([site]).map(|it| draft.plan[it.recipe].mask());
        if draft.plan[site.recipe].mask().is_some() && is_always(&draft.plan, masks) {
            let operands: SmallVec<[VPValue; 2]> = draft.plan[site.recipe].operands().into();
            draft.plan.set_inputs(site.recipe, &operands, None);
        }
    }
}

fn is_strided(plan: &Plan, site: &Site) -> bool {
    matches!(site.place, Place::Strided { .. })
        && matches!(plan[site.recipe].kind, Kind::Load(_, how) | Kind::Store(_, how) if how != Addressing::Stepped)
}

/// Folds each store into the next one to the same place, if nothing between them looks.
fn merge_stores(draft: &mut Draft<'_>, sites: &mut Sites<'_>) {
    let mut merged: SmallVec<[RecipeId; 4]> = SmallVec::new();
    draft.rewrite(|draft, id| {
        let at = sites.iter().position(|site| site.recipe == id && site.writes && is_strided(&draft.plan, site))?;
        let site = &sites[at];
        let before = sites[..at].iter().rposition(|other| sites.may_alias(other, site))?;
        let earlier = &sites[before];
        if !earlier.writes || earlier.place != site.place || !is_strided(&draft.plan, earlier) {
            return None;
        }
        let first = &draft.plan[earlier.recipe];
        let second = &draft.plan[id];
        let is_guarded = earlier.is_guarded && site.is_guarded;
        let mut operands: SmallVec<[VPValue; 2]> = second.operands().into();
        let old = first.operands()[0];
        let masks = (first.mask(), second.mask());
        let has_same_facts =
            earlier.location.as_ref().map(|it| it.access.tag) == site.location.as_ref().map(|it| it.access.tag);
        if draft.ty(old) != draft.ty(operands[0])
            || !has_same_facts
            || sites[before + 1..at].iter().any(|it| sites.may_alias(it, earlier))
        {
            return None;
        }
        merged.push(earlier.recipe);
        operands[0] = masks.1.map_or(operands[0], |mask| draft.select(mask, operands[0], old));
        let mask = masks.0.zip(masks.1).map(|(first, second)| draft.or(first, second));
        draft.plan.set_inputs(id, &operands, mask);
        sites[at].is_guarded = is_guarded;
        sites.remove(before);
        None
    });
    draft.plan.erase_all(&merged);
}

/// Whether one of the masks holds in every lane, whatever their conditions are.
fn is_always(plan: &Plan, masks: impl Iterator<Item = Option<VPValue>>) -> bool {
    let mut conditions = SmallVec::new();
    let tables = masks
        .filter_map(|mask| mask.map_or(Some(u64::MAX), |mask| truth(plan, mask, &mut conditions, &mut { BUDGET })));
    tables.fold(0, |all, table| all | table) == u64::MAX
}

fn truth(plan: &Plan, mask: VPValue, conditions: &mut SmallVec<[VPValue; 6]>, budget: &mut usize) -> Option<u64> {
    *budget = budget.checked_sub(1)?;
    if let Some(constant) = plan.as_constant(mask) {
        return Some(constant.wrapping_neg());
    }
    let mut table = |mask: VPValue| truth(plan, mask, conditions, budget);
    Some(match plan.operation(mask) {
        Some((Op::Xor, &[a, b])) => table(a)? ^ table(b)?,
        Some((Op::And, &[a, b])) => table(a)? & table(b)?,
        Some((Op::Or, &[a, b])) => table(a)? | table(b)?,
        Some((Op::Select, &[test, a, b])) => {
            let test = table(test)?;
            test & table(a)? | !test & table(b)?
        }
        _ => {
            let at = conditions.iter().position(|&it| it == mask).unwrap_or(conditions.len());
            let table = *CONDITIONS.get(at)?;
            if at == conditions.len() {
                conditions.push(mask);
            }
            table
        }
    })
}
