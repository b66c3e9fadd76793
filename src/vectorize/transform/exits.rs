//! Makes the conditions of early exits safe to compute for iterations that the scalar loop never reaches.
//!
//! A segment ends where a load for such a condition would cross into another page. So if the scalar
//! loop makes the load for one lane, those for the later lanes cannot fault.
//!
//! Needs the places of the sites. Leaves nothing that can trap or give poison on the way to an exit.

use smallvec::{SmallVec, smallvec};

use crate::ir::{Flags, IntPredicate, Op};
use crate::plan::{Addressing, Carried, Group, Kind, Origin, RecipeId, VPValue};
use crate::target::PAGE;
use crate::vectorize::condition::Conjunction;
use crate::vectorize::draft::Draft;
use crate::vectorize::liberties::Liberties;
use crate::vectorize::report::{Outcome, Refusal};
use crate::vectorize::site::{Place, Sites};
use crate::vectorize::sums::Sum;

/// With more masked loads that end segments, those get too short.
const MAX_STREAMS: usize = 8;

type Exits = SmallVec<[RecipeId; 4]>;

pub(super) fn guard(draft: &mut Draft<'_>, sites: &Sites<'_>) -> Outcome<()> {
    if !draft.plan.has_early_exit() {
        return Ok(());
    }
    let exits: Exits = draft.plan.loop_recipes().filter(|&id| draft.plan[id].kind.is_exit()).collect();

    let mut needed = draft.plan.recipe_map();
    let mut pending: SmallVec<[RecipeId; 16]> = exits[..].into();
    while let Some(id) = pending.pop() {
        let is_closed = matches!(draft.plan[id].kind, Kind::Phi(carried) if carried != Carried::Unknown);
        if needed.insert(id, ()).is_none() && !is_closed {
            pending.extend(draft.plan[id].inputs().filter(|&it| draft.plan.varies(it)).map(|it| draft.recipe_id(it)));
        }
    }
    let conditions: SmallVec<[Conjunction; 4]> =
        exits.iter().map(|&exit| Conjunction::of(&draft.plan, draft.plan[exit].operands()[0], true)).collect();
    let mut passed = 0;
    let mut outcome = Ok(());
    // The last exit so far, unless a load since then relies on its having been tested.
    let mut open: Option<RecipeId> = None;
    let mut merged: Exits = smallvec![];
    draft.rewrite(|draft, id| {
        let recipe = &draft.plan[id];
        if recipe.kind.is_exit() {
            let mut condition = recipe.operands()[0];
            if let Some(earlier) = open.replace(id) {
                condition = draft.or(draft.plan[earlier].operands()[0], condition);
                merged.push(earlier);
            }
            draft.plan.set_inputs(id, &[condition], None);
            passed += 1;
        } else if needed.contains_key(id) && outcome.is_ok() {
            if recipe.kind.loads() {
                open = None;
            }
            outcome = speculate(draft, sites, id, &conditions[passed..]).map_err(|it| it.near(draft.plan[id].source));
        }
        None
    });
    draft.plan.erase_all(&merged);
    outcome.map_err(|refusal| refusal.blaming(Liberties::ADD_EXITS))
}

/// Keeps each consecutive load whose mask the machine lacks within a page too. If any lane is enabled, all can then be read.
pub(super) fn widen_masked_loads(draft: &mut Draft<'_>, sites: &Sites<'_>) {
    let context = draft.context;
    let lacks_mask = |id: &RecipeId| {
        let recipe = &draft.plan[*id];
        let Kind::Load(access, Addressing::Consecutive { .. }) = recipe.kind else { return false };
        let is_masked = recipe.mask().is_some_and(|mask| draft.plan.varies(mask));
        is_masked
            && !access.ahead
            && !context.machine.supports(Op::MaskedLoad(access), context.natural(draft.ty(recipe.result())))
    };
    let loads: SmallVec<[RecipeId; 8]> = sites.iter().map(|site| site.recipe).filter(lacks_mask).collect();
    if loads.len() > MAX_STREAMS || draft.is_nest() || !context.settings.read_ahead || !context.machine.emulates_masks()
    {
        return;
    }
    for id in loads {
        read_ahead(draft, sites, id).expect("a consecutive load can read ahead");
    }
}

/// Makes a recipe harmless in lanes after an exit. `later` has the conditions of the exits that follow it.
fn speculate(draft: &mut Draft<'_>, sites: &Sites<'_>, id: RecipeId, later: &[Conjunction]) -> Outcome<()> {
    let kind = draft.plan[id].kind;
    let mask = draft.plan[id].mask();
    draft.plan[id].flags = draft.plan[id].flags & Flags::FAST.without(Flags::NNAN | Flags::NINF);
    let call = Refusal::new("an exit depends on a call").advise("mark the callee `speculatable`");
    match kind.op() {
        Some(op) if op.is_division() => make_divisor_safe(draft, id, op),
        Some(op @ Op::Call(_)) if !draft.context.function.is_speculatable(op, &[]) => return Err(call),
        None if matches!(kind, Kind::CallVariant { speculatable: false, .. }) => return Err(call),
        _ if kind.loads() => {
            // The first enabled lane must be one that the scalar loop reaches.
            let own = Conjunction::of_mask(&draft.plan, mask);
            if !is_within_table(draft, sites, id) {
                if !later.iter().all(|exit| exit.implies(&own)) {
                    return Err(Refusal::new("an exit depends on a load that another exit does not wait for"));
                }
                read_ahead(draft, sites, id)?;
            }
            let operands: SmallVec<[VPValue; 2]> = draft.plan[id].operands().into();
            let mask = mask.map(|mask| draft.unary(Op::Freeze, mask));
            draft.plan.set_inputs(id, &operands, mask);
        }
        _ => {}
    }
    Ok(())
}

fn make_divisor_safe(draft: &mut Draft<'_>, id: RecipeId, op: Op) {
    let [dividend, divisor] = [0, 1].map(|i| draft.plan[id].operands()[i]);
    if draft.plan.as_int(divisor).is_some_and(|divisor| divisor != 0 && divisor != -1) {
        return;
    }
    let ty = draft.ty(divisor);
    let [dividend, divisor] = [dividend, divisor].map(|it| draft.unary(Op::Freeze, it));
    let mut traps = draft.compare_constant(IntPredicate::Eq, divisor, 0);
    let one = draft.constant(ty, 1);
    if matches!(op, Op::SDiv | Op::SRem) {
        let top = draft.constant(ty, u64::from(ty.bits()) - 1);
        let minus_one = draft.negate(one);
        let lowest = draft.binary(Op::Shl, one, top);
        let is_lowest = draft.compare(IntPredicate::Eq, dividend, lowest);
        let negates = draft.compare(IntPredicate::Eq, divisor, minus_one);
        let overflows = draft.binary(Op::And, is_lowest, negates);
        traps = draft.binary(Op::Or, traps, overflows);
    }
    let divisor = draft.select(traps, one, divisor);
    draft.plan.set_inputs(id, &[dividend, divisor], None);
}

/// Whether a load stays within an object whose size is known, whatever its index.
fn is_within_table(draft: &Draft<'_>, sites: &Sites<'_>, id: RecipeId) -> bool {
    sites.iter().any(|site| match &site.place {
        Place::Within { start, reach } if site.recipe == id => match start.terms[..] {
            [(base, 1)] => matches!(draft.plan[base].origin,
                Origin::LiveIn(base) if draft.context.is_readable(base, start.constant, (reach + site.bytes) as u64)),
            _ => false,
        },
        _ => false,
    })
}

fn read_ahead(draft: &mut Draft<'_>, sites: &Sites<'_>, id: RecipeId) -> Outcome<()> {
    let scattered = Refusal::new("an exit depends on a load that is not consecutive");
    match &mut draft.plan[id].kind {
        Kind::Load(_, Addressing::Uniform) => return Ok(()),
        Kind::Load(access, Addressing::Consecutive { .. })
        | Kind::InterleavedLoad(access, Group { descends: false, .. }) => access.ahead = true,
        Kind::LoadBit { ahead, .. } => *ahead = true,
        _ => return Err(scattered),
    }
    if !draft.context.settings.read_ahead {
        return Err(Refusal::new("an exit depends on a load, and reading ahead is turned off"));
    }
    let origin = draft.plan.bounds.origin;
    let places: SmallVec<[(Place, i64); 2]> =
        sites.iter().filter(|site| site.recipe == id).map(|site| (site.place.clone(), site.bytes)).collect();
    let room = |draft: &mut Draft<'_>, address: &Sum| {
        let address = draft.integer(address);
        let address = draft.unary(Op::Freeze, address);
        draft.with_constant(Op::And, address, PAGE - 1)
    };
    let limit = match places.iter().map(|place| &place.0).min_by_key(|place| lowest_offset(place)) {
        Some(Place::Strided { start, stride }) => {
            let mut address = start.clone();
            address.add_term(origin, *stride);
            if *stride > 0 {
                let before = room(draft, &address);
                let page = draft.int(PAGE);
                let after = draft.binary(Op::Sub, page, before);
                draft.with_constant(Op::UDiv, after, *stride)
            } else {
                address.constant = address.constant.wrapping_sub(stride + 1);
                let before = room(draft, &address);
                let before = draft.with_constant(Op::Add, before, 1);
                draft.with_constant(Op::UDiv, before, -stride)
            }
        }
        Some(&Place::Bit { base, first, .. }) => {
            let mut bit = Sum::term(base).scaled(8);
            bit.add_term(first, 1);
            bit.add_term(origin, 1);
            let bit = draft.integer(&bit);
            let page = draft.int(8 * PAGE);
            let bit = draft.unary(Op::Freeze, bit);
            let before = draft.with_constant(Op::And, bit, 8 * PAGE - 1);
            draft.binary(Op::Sub, page, before)
        }
        _ => return Err(scattered),
    };
    draft.guards.segment_limits.push(limit);
    Ok(())
}

fn lowest_offset(place: &Place) -> i64 {
    if let Place::Strided { start, .. } = place { start.constant } else { 0 }
}
