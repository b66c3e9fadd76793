//! Joins the accesses to the fields of consecutive records into whole-vector accesses with shuffles.
//!
//! Needs the places of the sites. Leaves interleave groups, whose members' sites all name the group's recipe.

use smallvec::SmallVec;

use crate::ir::{Access, Op, Type};
use crate::plan::{Addressing, Group, Kind, Recipe, RecipeId, Shape, VPValue};
use crate::target::Operand;
use crate::vectorize::draft::Draft;
use crate::vectorize::liberties::Liberties;
use crate::vectorize::site::{Place, Site, Sites};
use crate::vectorize::sums::Sum;

const MAX_FACTOR: i64 = 8;

/// An access that could be a member of a group.
struct Field {
    site: usize,
    start: Sum,
    stride: i64,
    ty: Type,
    access: Access,
    writes: bool,
    mask: Option<VPValue>,
}

pub(super) fn group(draft: &mut Draft<'_>, sites: &mut Sites<'_>) {
    let mut fields: Vec<Field> = (0..sites.len()).filter_map(|site| field(draft, sites, site)).collect();
    if fields.is_empty() || !draft.take(Liberties::GROUP_ACCESSES) {
        return;
    }
    fields.sort_by_key(|field| field.start.constant);
    let mut groups: SmallVec<[(RecipeId, Vec<Field>); 4]> = SmallVec::new();
    while let Some(first) = fields.first() {
        let start = first.start.clone();
        let stride = first.stride;
        let ty = first.ty;
        let writes = first.writes;
        let mask = first.mask;
        let is_member = |field: &Field| {
            let within = start.distance_to(&field.start).filter(|offset| (0..stride.abs()).contains(offset));
            within.is_some_and(|offset| offset % i64::from(ty.bytes()) == 0)
                && (field.stride, field.ty, field.writes, field.mask) == (stride, ty, writes, mask)
        };
        let members: Vec<Field> = fields.extract_if(.., |field| is_member(field)).collect();
        // Loads move up to the first, and stores down to the last.
        let positions = members.iter().map(|member| member.site);
        if let Some(leader) = if writes { positions.max() } else { positions.min() }
            && is_sound(draft, &members)
        {
            groups.push((sites[leader].recipe, members));
        }
    }
    let mut stores: SmallVec<[RecipeId; 8]> = SmallVec::new();
    draft.rewrite(|draft, id| {
        let (_, members) = groups.iter().find(|group| group.0 == id)?;
        stores.extend(members.iter().filter(|it| it.writes).map(|member| sites[member.site].recipe));
        join(draft, sites, members)
    });
    draft.plan.erase_all(&stores);
}

fn field(draft: &Draft<'_>, sites: &Sites<'_>, index: usize) -> Option<Field> {
    let Site { recipe, place: Place::Strided { start, stride }, bytes, writes, .. } = &sites[index] else {
        return None;
    };
    let recipe = &draft.plan[*recipe];
    let (Kind::Load(access, Addressing::Scattered) | Kind::Store(access, Addressing::Scattered)) = recipe.kind else {
        return None;
    };
    let ty = draft.ty(if *writes { recipe.operands()[0] } else { recipe.result() });
    let fits =
        ty.fits_a_lane() && !ty.is_bool() && stride % bytes == 0 && (2..=MAX_FACTOR).contains(&(stride.abs() / bytes));
    let stays_in_place = draft.shape_of(start) <= Shape::Segment && !draft.is_nest();
    (fits && stays_in_place).then(|| Field {
        site: index,
        start: start.clone(),
        stride: *stride,
        ty,
        access,
        writes: *writes,
        mask: recipe.mask(),
    })
}

/// A group needs masked accesses if it is conditional or stores around gaps, and one stored value for each field.
/// A store around gaps must also beat one for each element, at a little over a cycle.
fn is_sound(draft: &Draft<'_>, members: &[Field]) -> bool {
    let Field { ty, stride, writes, access, mask, .. } = members[0];
    let has_gaps = members.len() as i64 * i64::from(ty.bytes()) != stride.abs();
    let can_mask = draft.context.machine.supports(Op::MaskedStore(access), draft.context.natural(ty));
    let cycles = |op: Op, ty: Type| draft.context.machine.cost(op, Type::VOID, ty, Operand::Varying).throughput();
    let stores_quickly = || {
        let vector = draft.context.natural(ty);
        let members_in_vector = (vector.bytes() as usize * members.len()) as f32 / stride.abs() as f32;
        cycles(Op::MaskedStore(access), vector) + 1.0 < 1.25 * members_in_vector
    };
    if writes && has_gaps && can_mask && !stores_quickly() {
        return false;
    }
    let is_distinct = members.windows(2).all(|pair| pair[0].start != pair[1].start);
    (can_mask || mask.is_none() && !(writes && has_gaps)) && (is_distinct || !writes)
}

fn join(draft: &mut Draft<'_>, sites: &mut Sites<'_>, members: &[Field]) -> Option<VPValue> {
    let first = &members[0];
    let bytes = i64::from(members[0].ty.bytes());
    let index = |member: &Field| (member.start.constant.wrapping_sub(first.start.constant) / bytes) as u32;
    let bits = members.iter().fold(0, |bits, member| bits | 1 << index(member));
    let group = Group {
        offset: first.start.constant,
        factor: (first.stride.abs() / bytes) as u8,
        members: bits,
        descends: first.stride < 0,
    };
    let access = Access { align_log2: first.access.align_log2.min(bytes.ilog2() as u8), ..Access::default() };
    let stores = members.iter().filter(|member| member.writes).map(|member| &draft.plan[sites[member.site].recipe]);
    let mut operands: SmallVec<[VPValue; 9]> = stores.map(|store| store.operands()[0]).collect();
    operands.push(draft.pointer(&first.start)?);
    let kind = if first.writes { Kind::InterleavedStore(access, group) } else { Kind::InterleavedLoad(access, group) };
    let source = Some(sites[first.site].source);
    let id = draft.plan.append(draft.block, Recipe::new(kind, &operands).masked(first.mask).standing_for(source));
    if !first.writes {
        for field in group.fields() {
            let value = draft.plan.add_result(id, first.ty, Shape::Varying);
            for member in members.iter().filter(|member| index(member) == field) {
                draft.plan.replace_uses(draft.plan[sites[member.site].recipe].result(), value);
            }
        }
    }
    for member in members {
        sites[member.site].recipe = id;
    }
    None
}
