//! Where the accesses of one iteration lie from each other, and which of them may change places.

use std::ops::{Deref, Range};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::{Affine, Reading, Scope, Terms};
use crate::ir::Type;
use crate::plan::{Addressing, Kind, Plan, RecipeId, Shape, VPValue};
use crate::vectorize::draft::Draft;
use crate::vectorize::site::{Place, Site, Sites};
use crate::vectorize::sums::Sum;

/// How far back an address is followed.
const MAX_DEPTH: u32 = 12;
/// Larger offsets are not compared, so that no sum of them overflows.
const MAX_OFFSET: u64 = 1 << 40;

/// How each narrow term has been extended. One value cannot be two terms.
type Readings = SmallVec<[(VPValue, Reading); 4]>;

/// One site, as one recipe makes it. A load is there again for each pack that repeats it.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub site: usize,
    pub recipe: RecipeId,
    pub writes: bool,
    pub bytes: i64,
    /// There is none unless it is a plain access to a number, which can be a member.
    pub field: Option<Field>,
}

/// A number at a constant offset from some base.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Field {
    /// Bases are numbered as they turn up.
    pub base: usize,
    pub offset: i64,
    pub ty: Type,
    pub mask: Option<VPValue>,
    /// What each iteration adds to the base, if that is a constant.
    pub stride: Option<i64>,
}

impl Field {
    pub fn bytes(&self) -> i64 {
        self.ty.bytes().into()
    }

    /// How many elements `other` lies above this, if they could be in one pack.
    pub fn distance_to(&self, other: &Field) -> Option<i64> {
        let distance = other.offset - self.offset;
        let is_alike = (self.base, self.ty, self.mask) == (other.base, other.ty, other.mask);
        (is_alike && distance % self.bytes() == 0).then(|| distance / self.bytes())
    }

    /// The elements from one iteration's to the next one's.
    pub fn record(&self) -> Option<i64> {
        self.stride.filter(|stride| stride % self.bytes() == 0).map(|stride| stride.abs() / self.bytes())
    }
}

pub(super) struct Accesses {
    list: Vec<Access>,
    /// Which of those each of the input's recipes makes.
    by_recipe: FxHashMap<RecipeId, usize>,
    /// The terms and the stride of each base.
    bases: Vec<(Terms<VPValue>, Option<i64>)>,
    readings: Readings,
}

impl Accesses {
    /// Those of some sites that lie in the loop.
    pub fn of(draft: &Draft<'_>, sites: &Sites<'_>, chosen: impl Iterator<Item = usize>) -> Accesses {
        let plan = &draft.plan;
        let mut bases: Vec<(Terms<VPValue>, Option<i64>)> = Vec::new();
        let mut offsets = Offsets { plan, readings: SmallVec::new(), depth: 0 };
        let mut field = |site: &Site| {
            let recipe = &plan[site.recipe];
            let (Kind::Load(access, addressing) | Kind::Store(access, addressing)) = recipe.kind else { return None };
            let ty = plan.data_type(recipe);
            let (address, stride) = match (&site.place, addressing) {
                (
                    Place::Strided { start, stride },
                    Addressing::Scattered | Addressing::Consecutive { .. } | Addressing::Stepped,
                ) if draft.shape_of(start) <= Shape::Segment => (start.clone(), Some(*stride)),
                (_, Addressing::Scattered) => {
                    (offsets.form(*recipe.operands().last()?, Reading::Wrapping)?.start, None)
                }
                _ => return None,
            };
            let is_plain = access.is_plain() && is_number(ty) && address.constant.unsigned_abs() < MAX_OFFSET;
            let key = (address.terms, stride);
            let base = bases.iter().position(|known| *known == key).unwrap_or(bases.len());
            bases.extend((base == bases.len()).then_some(key));
            is_plain.then_some(Field { base, offset: address.constant, ty, mask: recipe.mask(), stride })
        };
        let in_loop = chosen.filter(|&at| plan[sites[at].recipe].block() == plan.header());
        let access = |at: usize| {
            let site @ &Site { recipe, writes, bytes, .. } = &sites[at];
            Access { site: at, recipe, writes, bytes, field: field(site) }
        };
        let list: Vec<Access> = in_loop.map(access).collect();
        let by_recipe = list.iter().zip(0..).map(|(access, at)| (access.recipe, at)).collect();
        Accesses { list, by_recipe, bases, readings: offsets.readings }
    }

    /// Computes the address of a field, with each index extended before it is scaled.
    pub fn address(&self, draft: &mut Draft<'_>, field: &Field) -> Option<VPValue> {
        let mut sum = Sum::constant(field.offset);
        for &(term, factor) in &self.bases[field.base].0 {
            let reading = self.readings.iter().find(|known| known.0 == term);
            sum.add_term(reading.map_or(term, |(_, reading)| draft.resize(reading.extension(), term, 64)), factor);
        }
        draft.materialize(&sum, Type::PTR)
    }

    /// Whether two loads or two stores lie side by side.
    pub fn has_neighbours(&self) -> bool {
        let fields = || self.iter().filter_map(|access| Some((access.writes, access.field?)));
        fields().any(|(writes, own)| fields().any(|other| other.0 == writes && own.distance_to(&other.1) == Some(1)))
    }

    /// The position in the list of the input's load that gives a value, and its field.
    pub fn load_of(&self, plan: &Plan, value: VPValue) -> Option<(usize, Field)> {
        let at = *self.by_recipe.get(&plan.definer(value)?)?;
        Some((at, self[at].field?))
    }

    /// The bytes from the lowest to the highest that are surely touched at this base if a field is.
    pub fn extent(&self, field: &Field) -> Range<i64> {
        let is_sure = |other: &Field| other.base == field.base && (other.mask.is_none() || other.mask == field.mask);
        let others = self.iter().filter_map(|access| access.field).filter(is_sure);
        let ranges = others.map(|it| it.offset..it.offset + it.bytes());
        ranges.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
    }

    /// Notes that a pack makes a load too.
    pub fn repeat(&mut self, at: usize, recipe: RecipeId) {
        self.list.push(Access { recipe, ..self[at] });
    }

    /// Notes that a pack makes a store instead.
    pub fn transfer(&mut self, at: usize, recipe: RecipeId) {
        self.list[at].recipe = recipe;
    }

    pub fn truncate(&mut self, length: usize) {
        self.list.truncate(length);
    }

    /// The loads that packs repeat.
    pub fn repeats(&self) -> &[Access] {
        &self.list[self.by_recipe.len()..]
    }
}

impl Deref for Accesses {
    type Target = [Access];
    fn deref(&self) -> &[Access] {
        &self.list
    }
}

impl Access {
    /// Whether the two must keep their order within an iteration. They need not if a run-time check will tell them apart.
    pub fn is_bound_to(&self, other: &Access, sites: &Sites<'_>, can_check: bool) -> bool {
        let moves_on = |field: Field| field.stride.is_some_and(|stride| stride != 0);
        match (self.field, other.field) {
            _ if !self.writes && !other.writes || self.site == other.site => false,
            (Some(a), Some(b)) if a.base == b.base => {
                a.offset < b.offset + other.bytes && b.offset < a.offset + self.bytes
            }
            (Some(a), Some(b)) if can_check && moves_on(a) && moves_on(b) => false,
            _ => sites.may_alias(&sites[self.site], &sites[other.site]),
        }
    }
}

pub(super) fn is_number(ty: Type) -> bool {
    ty.fits_a_lane() && !ty.is_bool() && !ty.is_ptr() && !ty.is_vector()
}

/// Reads an address as a constant plus multiples of any values of the same iteration.
struct Offsets<'p> {
    plan: &'p Plan,
    readings: Readings,
    depth: u32,
}

impl Scope for Offsets<'_> {
    type Value = VPValue;
    type Graph = Plan;

    fn graph(&self) -> &Plan {
        self.plan
    }

    fn form(&mut self, value: VPValue, reading: Reading) -> Option<Affine<VPValue>> {
        let bits = self.plan.ty(value).bits();
        let reading = if bits == 64 { Reading::Wrapping } else { reading };
        if bits > 64 || bits < 64 && reading == Reading::Wrapping {
            return None;
        }
        if let Some(signed) = self.plan.as_int(value) {
            let unsigned = self.plan.as_constant(value)? as i64;
            return Some(Affine::fixed(Sum::constant(if reading == Reading::Unsigned { unsigned } else { signed })));
        }
        self.depth += 1;
        let form = if self.depth < MAX_DEPTH { self.operation_form(value, reading) } else { None };
        self.depth -= 1;
        form.or_else(|| {
            let known = self.readings.iter().find(|known| known.0 == value).map(|known| known.1);
            self.readings.extend((known.is_none() && bits < 64).then_some((value, reading)));
            known.is_none_or(|known| known == reading).then(|| Affine::fixed(Sum::term(value)))
        })
    }
}
