//! Which accesses must keep their order, and which pairs only a run-time check can tell apart.

use smallvec::SmallVec;

use crate::plan::{RecipeId, Shape};
use crate::vectorize::draft::Draft;
use crate::vectorize::site::{Place, Site};
use crate::vectorize::{Outcome, Refusal};

/// The most accesses in a loop that writes memory.
const MAX_SITES: usize = 1024;
/// A dependence this long does not matter at any VF and UF.
const FAR: i64 = 1024;
/// How many rows apart two accesses to a column are looked for.
const NEAR_ROWS: i64 = 4;

/// `from` must run for all lanes before `to` runs for any.
#[derive(Clone, Copy)]
pub(super) struct Dependence {
    pub from: RecipeId,
    pub to: RecipeId,
    /// The least number of iterations between the two, if `from` comes later in the loop's body.
    pub distance: Option<u32>,
}

#[derive(Default)]
pub(super) struct Dependences {
    pub known: Vec<Dependence>,
    /// Pairs of sites, the earlier first.
    pub doubtful: Vec<(usize, usize)>,
}

pub(super) fn find(draft: &mut Draft<'_>) -> Outcome<Dependences> {
    let mut found = Dependences::default();
    let writers: SmallVec<[usize; 8]> = (0..draft.sites.len()).filter(|&site| draft.sites[site].writes).collect();
    if draft.sites.len() > MAX_SITES && !writers.is_empty() {
        return Err(Refusal::new("it has more than 1024 memory accesses"));
    }
    for writer in writers {
        if draft.is_nest() && !keeps_lanes_apart(draft, &draft.sites[writer]) {
            return Err(Refusal::new("different iterations may write one place in its inner loop")
                .at(draft.sites[writer].source));
        }
        for other in 0..draft.sites.len() {
            let is_new = other < writer || !draft.sites[other].writes;
            let pair = (other.min(writer), other.max(writer));
            let a = &draft.sites[pair.0];
            let b = &draft.sites[pair.1];
            if is_new && a.recipe != b.recipe && draft.may_alias(a, b) {
                relate(draft, pair, &mut found)?;
            }
        }
    }
    Ok(found)
}

pub(super) fn is_in_loop(draft: &Draft<'_>, site: &Site) -> bool {
    ![draft.plan.entry, draft.plan.middle].contains(&draft.plan[site.recipe].block())
}

/// Whether no two lanes of a store or call can write one place, unless it lies outside the nested loops.
fn keeps_lanes_apart(draft: &Draft<'_>, site: &Site) -> bool {
    let is_nested = !draft.plan.children(draft.plan.body).contains(&draft.plan[site.recipe].block());
    let moves_on =
        matches!(site.place, Place::Strided { stride, .. } | Place::Swept { stride, .. } if stride.abs() >= site.bytes);
    !is_nested || moves_on && is_ranged(draft, site)
}

/// Whether the bytes that a site touches in a segment are known before it.
fn is_ranged(draft: &Draft<'_>, site: &Site) -> bool {
    match &site.place {
        Place::Unknown => false,
        Place::Strided { start, .. } | Place::Packed { start, .. } | Place::Within { start, .. } => {
            draft.shape_of(start) <= Shape::Segment
        }
        Place::Swept { .. } | Place::Bit { .. } => true,
    }
}

fn relate(draft: &mut Draft<'_>, pair: (usize, usize), found: &mut Dependences) -> Outcome<()> {
    let a = &draft.sites[pair.0];
    let b = &draft.sites[pair.1];
    let in_loop = is_in_loop(draft, a) && is_in_loop(draft, b);
    let ranged = is_ranged(draft, a) && is_ranged(draft, b);
    let forward = Dependence { from: a.recipe, to: b.recipe, distance: None };
    let backward = |distance: i64| Dependence { from: b.recipe, to: a.recipe, distance: Some(distance as u32) };
    let is_independent = are_declared_independent(draft, a, b);
    // Within one object, these would fail any check.
    let stays_put = |site: &Site| {
        matches!(site.place, Place::Within { .. } | Place::Swept { .. } | Place::Strided { stride: 0, .. })
    };
    match distances(a, b).filter(|_| ranged) {
        Some((least, most)) if least > most => return Ok(()),
        _ if in_loop && is_independent => found.known.push(forward),
        Some((least, most)) if in_loop && (!draft.is_nest() || (least, most) == (0, 0)) => {
            found.known.extend((least <= 0 && most > -FAR).then_some(forward));
            found.known.extend((most > 0 && least < FAR).then(|| backward(least.max(1))));
            let stored_first =
                if a.writes { -most.min(-1) * i64::from(least < 0) } else { least.max(1) * i64::from(most > 0) };
            if a.writes != b.writes && (1..FAR).contains(&stored_first) {
                draft.traits.forwarded.push(stored_first as u32);
            }
        }
        None if ranged && !(in_loop && (stays_put(a) || stays_put(b)) && base(draft, a) == base(draft, b)) => {
            found.doubtful.push(pair);
        }
        _ if in_loop && !draft.is_nest() => found.known.extend([forward, backward(1)]),
        _ => {
            let refusal = Refusal::new("a store may change what another access touches").at(b.source);
            return Err(refusal
                .advise("mark the pointers `noalias`, or the loop's iterations independent")
                .unless_cautious());
        }
    }
    draft.traits.accesses_overlap = true;
    draft.sites[pair.0].is_entangled = true;
    draft.sites[pair.1].is_entangled = true;
    Ok(())
}

/// Whether the loop's hint speaks for two accesses. It cannot for stack memory: a front end gives all
/// iterations one slot for the variables that each has for itself.
fn are_declared_independent(draft: &Draft<'_>, a: &Site, b: &Site) -> bool {
    let (Some(a), Some(b)) = (&a.location, &b.location) else { return false };
    let may_be_on_stack = |location| draft.context.aliases.may_be_on_stack(draft.context.function, location);
    draft.context.hints(draft.id).independent && !(may_be_on_stack(a) && may_be_on_stack(b))
}

fn base(draft: &Draft<'_>, site: &Site) -> Option<crate::plan::VPValue> {
    match &site.place {
        Place::Strided { start, .. } | Place::Packed { start, .. } | Place::Within { start, .. } => {
            draft.base_of(start)
        }
        Place::Swept { start, .. } => draft.base_of(start),
        _ => None,
    }
}

/// The least and the most iterations by which `a` runs later than a `b` that it overlaps, if they are constants.
fn distances(a: &Site, b: &Site) -> Option<(i64, i64)> {
    if share_columns(a, b) || share_columns(b, a) {
        return Some((0, 0));
    }
    let (Place::Strided { start, stride }, Place::Strided { start: other, stride: other_stride }) =
        (&a.place, &b.place)
    else {
        return (matches!(a.place, Place::Bit { .. }) && a.place == b.place).then_some((0, 0));
    };
    let gap = start.distance_to(other).filter(|gap| stride == other_stride && gap.unsigned_abs() < 1 << 60)?;
    // They overlap where `stride * iterations` lies strictly between these.
    let low = gap - a.bytes;
    let high = gap + b.bytes;
    let (low, high) = if *stride < 0 { (-high, -low) } else { (low, high) };
    Some(match stride.abs() {
        0 if low < 0 && high > 0 => (-FAR, FAR),
        0 => (1, 0),
        step => (low.div_euclid(step) + 1, (high - 1).div_euclid(step)),
    })
}

/// Whether both walk the rows of a matrix in which each lane has its own column. The store's check
/// makes sure that a row is longer than the lanes.
fn share_columns(store: &Site, other: &Site) -> bool {
    let Place::Swept { start, stride, sweep, .. } = &store.place else { return false };
    let (other_start, other_stride) = match &other.place {
        Place::Swept { start, stride, sweep: own, .. } if own == sweep => (start, stride),
        Place::Strided { start, stride } => (start, stride),
        _ => return false,
    };
    let is_rows_away = |rows: i64| {
        let mut moved = start.clone();
        moved.add(sweep, rows);
        moved == *other_start
    };
    store.writes && stride == other_stride && other.bytes <= stride.abs() && (-NEAR_ROWS..=NEAR_ROWS).any(is_rows_away)
}
