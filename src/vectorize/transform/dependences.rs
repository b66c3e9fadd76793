//! Which accesses must keep their order, and which pairs only a run-time check can tell apart.

use smallvec::SmallVec;

use crate::analysis::{self, Distance, dependence};
use crate::ir::Value;
use crate::plan::{Addressing, Kind, RecipeId, Shape, VPValue};
use crate::vectorize::draft::Draft;
use crate::vectorize::liberties::Liberties;
use crate::vectorize::report::{NOALIAS, Outcome, Refusal};
use crate::vectorize::site::{Place, Site, Sites};

/// The most accesses in a loop that writes memory.
const MAX_SITES: usize = 1024;
/// A dependence this long does not matter at any VF and UF.
const FAR: i64 = 1024;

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
    pub overlaps: Overlaps,
}

/// How the accesses of a loop meet, as far as that bears on VF, UF and the tail.
#[derive(Default)]
pub(in crate::vectorize) struct Overlaps {
    /// Whether some store may touch what another access does.
    pub any: bool,
    /// The shortest dependence that bounds how many iterations may be reordered, and the access that it ends at.
    pub distance: Option<(u32, Option<Value>)>,
    /// The numbers of iterations after which a stored value is loaded again.
    pub forwarded: SmallVec<[u32; 2]>,
}

pub(super) fn find(draft: &Draft<'_>, sites: &mut Sites<'_>, last_iteration: Option<VPValue>) -> Outcome<Dependences> {
    let mut found = Dependences::default();
    let known_last = last_iteration.and_then(|last| draft.plan.as_constant(last));
    let far = known_last.filter(|&last| last < FAR as u64).map_or(FAR, |last| last as i64 + 1);
    let writers: SmallVec<[usize; 8]> = (0..sites.len()).filter(|&site| sites[site].writes).collect();
    if sites.len() > MAX_SITES && !writers.is_empty() {
        return Err(Refusal::new("it has more than 1024 memory accesses"));
    }
    for writer in writers {
        if draft.is_nest() && !keeps_lanes_apart(draft, &sites[writer]) {
            return Err(
                Refusal::new("different iterations may write one place in its inner loop").at(sites[writer].source)
            );
        }
        for other in 0..sites.len() {
            let is_new = other < writer || !sites[other].writes;
            let pair = (other.min(writer), other.max(writer));
            let a = &sites[pair.0];
            let b = &sites[pair.1];
            if is_new && a.recipe != b.recipe && sites.may_alias(a, b) {
                relate(draft, sites, pair, far, &mut found)?;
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

/// Iterations that are `far` apart are never reordered.
fn relate(
    draft: &Draft<'_>,
    sites: &mut Sites<'_>,
    pair: (usize, usize),
    far: i64,
    found: &mut Dependences,
) -> Outcome<()> {
    let a = &sites[pair.0];
    let b = &sites[pair.1];
    let in_loop = is_in_loop(draft, a) && is_in_loop(draft, b);
    let ranged = is_ranged(draft, a) && is_ranged(draft, b);
    let forward = Dependence { from: a.recipe, to: b.recipe, distance: None };
    let backward = |distance: i64| Dependence { from: b.recipe, to: a.recipe, distance: Some(distance as u32) };
    let is_independent = are_declared_independent(draft, a, b);
    // Within one object, these would fail any check.
    let stays_put = |site: &Site| {
        matches!(site.place, Place::Within { .. } | Place::Swept { .. } | Place::Strided { stride: 0, .. })
    };
    let is_shared = |site: &Site| matches!(draft.plan[site.recipe].kind, Kind::Load(_, Addressing::Shared { .. }));
    if (is_shared(a) || is_shared(b)) && base(draft, a) == base(draft, b) {
        return Err(Refusal::new("it writes what its lanes would share").blaming(Liberties::SHARE_LOADS));
    }
    let meeting = if ranged { distance(a, b) } else { analysis::Dependence::Unknown };
    let outer = match meeting {
        analysis::Dependence::None => return Ok(()),
        analysis::Dependence::At(distances) => Some(distances[0]),
        analysis::Dependence::Unknown => None,
    };
    match outer {
        _ if in_loop && is_independent => found.known.push(forward),
        Some(Distance { least, most }) if in_loop && (!draft.is_nest() || (least, most) == (0, 0)) => {
            if least <= 0 && most > -far {
                found.known.push(forward);
            }
            if most > 0 && least.max(1) < far {
                found.known.push(backward(least.max(1)));
            }
            let stored_first = match (a.writes, b.writes) {
                (true, false) if least < 0 => -most.min(-1),
                (false, true) if most > 0 => least.max(1),
                _ => FAR,
            };
            if stored_first < far {
                found.overlaps.forwarded.push(stored_first as u32);
            }
        }
        None if ranged && !(in_loop && (stays_put(a) || stays_put(b)) && base(draft, a) == base(draft, b)) => {
            found.doubtful.push(pair);
            note_ring(draft, a, b, &mut found.overlaps);
        }
        _ if in_loop && !draft.is_nest() => found.known.extend([forward, backward(1)]),
        _ => {
            let refusal = Refusal::new("a store may change what another access touches").at(b.source);
            return Err(refusal.advise(NOALIAS).blaming(Liberties::MOVE_ACCESSES));
        }
    }
    found.overlaps.any = true;
    sites[pair.0].is_entangled = true;
    sites[pair.1].is_entangled = true;
    Ok(())
}

/// Two places on one ring keep their distance, but for a wrap. Their check stays; this tells what it will find.
fn note_ring(draft: &Draft<'_>, a: &Site, b: &Site, overlaps: &mut Overlaps) -> Option<()> {
    let unwrap = |site: &Site| {
        let Place::Strided { start, stride } = &site.place else { return None };
        let ring = draft.guards.rings.iter().find(|ring| start.factor_of(ring.place) != 0)?;
        let mut unwrapped = start.clone();
        unwrapped.add_term(ring.place, -start.factor_of(ring.place));
        unwrapped.add(&ring.unwrapped, start.factor_of(ring.place));
        Some((unwrapped, *stride, ring.mask))
    };
    let (store, load) = if a.writes { (a, b) } else { (b, a) };
    let (stored, stride, mask) = unwrap(store)?;
    let (loaded, ..) = unwrap(load).filter(|other| (other.1, other.2) == (stride, mask) && !load.writes)?;
    let lag = loaded.distance_to(&stored)?.checked_div(stride)?;
    let lag = draft.plan.as_int(mask).and_then(|mask| lag.checked_rem_euclid(mask.checked_add(1)?)).unwrap_or(lag);
    if (1..FAR).contains(&lag) {
        overlaps.forwarded.push(lag as u32);
        if b.writes {
            overlaps.distance = overlaps.distance.into_iter().chain([(lag as u32, Some(load.source))]).min();
        }
    }
    Some(())
}

/// Whether the loop's hint speaks for two accesses. It cannot for stack memory: a front end gives all
/// iterations one slot for the variables that each has for itself.
fn are_declared_independent(draft: &Draft<'_>, a: &Site, b: &Site) -> bool {
    let (Some(a), Some(b)) = (&a.location, &b.location) else { return false };
    let may_be_on_stack = |location| draft.context.aliases.may_be_on_stack(draft.context.function, location);
    draft.context.hints(draft.id).independent && !(may_be_on_stack(a) && may_be_on_stack(b))
}

fn base(draft: &Draft<'_>, site: &Site) -> Option<VPValue> {
    match &site.place {
        Place::Strided { start, .. } | Place::Packed { start, .. } | Place::Within { start, .. } => {
            draft.base_of(start)
        }
        Place::Swept { start, .. } => draft.base_of(start),
        _ => None,
    }
}

/// How many iterations of each loop of the nest `a` runs later than a `b` that it overlaps.
fn distance(a: &Site, b: &Site) -> analysis::Dependence {
    let (Some(own), Some(other)) = (a.place.address(), b.place.address()) else {
        let is_same_bit = matches!(a.place, Place::Bit { count: None, .. }) && a.place == b.place;
        let same_iteration = analysis::Dependence::At(SmallVec::from_elem(Distance::exactly(0), 1));
        return if is_same_bit { same_iteration } else { analysis::Dependence::Unknown };
    };
    // Only a store that moves with a nested loop has a check that its rows are longer than the lanes.
    let rows_are_checked = [a, b].iter().any(|site| site.writes && matches!(site.place, Place::Swept { .. }));
    let is_near = |rows: &Distance| *rows == Distance::ANY || rows.least.unsigned_abs() < FAR as u64;
    match dependence((&own, a.bytes), (&other, b.bytes)) {
        analysis::Dependence::At(distances) if !distances[1..].iter().all(|rows| rows_are_checked && is_near(rows)) => {
            analysis::Dependence::Unknown
        }
        found => found,
    }
}
