//! A plan under construction, and how its recipes are written.

use either::Either;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::context::Context;
use super::liberties::Liberties;
use super::math;
use crate::analysis::{Linear, LoopId, WithoutFlags, bounds, simplify};
use crate::ir::{Access, Flags, IntPredicate, Op, Type, Value};
use crate::plan::{BlockId, Carried, Emit, Kind, Origin, Plan, Recipe, RecipeId, Shape, VPValue};

/// Why the vector code may be passed over at run time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Check {
    pub failure: VPValue,
    pub purpose: &'static str,
    pub doubt: Doubt,
}

/// What it takes for a check to fail, from the least likely.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(super) enum Doubt {
    /// Numbers at the ends of their range.
    Remote,
    /// Arrays that share memory.
    Overlap,
    /// A ring that is small, or a start that is out of step. From here on a check needs [`Liberties::GUESS`].
    Size,
    /// A stride other than the one that was guessed.
    Stride,
}

/// A counter on a ring: `place` is where it stands at the segment's origin.
pub(super) struct Turnaround {
    pub place: VPValue,
    /// Where it would stand in the first iteration, if it did not wrap.
    pub unwrapped: Linear<VPValue>,
    /// Tells one ring from another.
    pub mask: VPValue,
}

/// The most instructions that peeling may add.
const MAX_PEELED: usize = 256;

/// When and how far the vector code may run. Scheduling turns these into the plan's bounds and its bail-out.
#[derive(Default)]
pub(super) struct Guards {
    pub checks: SmallVec<[Check; 4]>,
    /// Numbers of iterations that the vector code must not exceed.
    pub limits: SmallVec<[VPValue; 2]>,
    /// Numbers of iterations that a segment must not exceed.
    pub segment_limits: SmallVec<[VPValue; 2]>,
    /// The most iterations in a segment, if that is known and small.
    pub period: Option<u64>,
    pub rings: Vec<Turnaround>,
    /// The most iterations whose accesses may be reordered, as a nested loop has it.
    pub span: Option<(u32, Option<Value>)>,
}

impl Guards {
    pub fn is_empty(&self) -> bool {
        self.checks.is_empty() && self.limits.is_empty() && self.segment_limits.is_empty()
    }
}

/// An operation outside the loop, with its operands.
#[derive(PartialEq, Eq, Hash)]
struct Scalar(Op, Type, [VPValue; 3]);

pub(super) struct Draft<'a> {
    pub context: &'a Context<'a>,
    pub id: LoopId,
    pub plan: Plan,
    /// Where recipes that vary go.
    pub block: BlockId,
    pub guards: Guards,
    /// Whether the loop is worth planning again with packs.
    pub has_seeds: bool,
    allowed: Liberties,
    taken: Liberties,
    peeled: u32,
    leaves: FxHashMap<(Origin, Type), VPValue>,
    scalars: FxHashMap<Scalar, VPValue>,
}

impl<'a> Draft<'a> {
    pub fn new(context: &'a Context<'a>, id: LoopId, allowed: Liberties) -> Draft<'a> {
        Draft { id, allowed, ..Draft::outside_loops(context, context.size(id)) }
    }

    /// A draft for so many instructions of straight-line code.
    pub fn outside_loops(context: &'a Context<'a>, size: usize) -> Draft<'a> {
        let plan = Plan::new(2 * size + 16);
        Draft {
            block: plan.entry,
            context,
            id: LoopId::NONE,
            plan,
            guards: Guards::default(),
            has_seeds: false,
            allowed: Liberties::NONE,
            taken: Liberties::NONE,
            peeled: 0,
            leaves: FxHashMap::with_capacity_and_hasher(28, Default::default()),
            scalars: FxHashMap::with_capacity_and_hasher(14, Default::default()),
        }
    }

    /// Writes recipes at the start of the loop's body.
    pub fn at_top<T>(&mut self, write: impl FnOnce(&mut Draft<'a>) -> T) -> T {
        let header = self.plan.header();
        let rest = self.plan.take_recipes(header);
        let open = std::mem::replace(&mut self.block, header);
        let result = write(self);
        self.plan.place_all(header, &rest);
        self.block = open;
        result
    }

    /// Takes a liberty, if it is allowed.
    pub fn take(&mut self, liberty: Liberties) -> bool {
        self.taken = self.taken | liberty.among(self.allowed);
        self.allowed.contains(liberty)
    }

    pub fn taken(&self) -> Liberties {
        self.taken
    }

    /// Has at least so many iterations peeled before the loop is planned again, if that can be done.
    pub fn peel(&mut self, iterations: u32) -> bool {
        let context = self.context;
        // A copy of a scope's declaration would need scopes of its own.
        let declares = |value: Value| matches!(context.function[value].op, Op::DeclareScope(_));
        let is_small = context.size(self.id) * iterations as usize <= MAX_PEELED;
        if !is_small || self.is_nest() || context.instructions(self.id).any(declares) || !self.take(Liberties::PEEL) {
            return false;
        }
        self.peeled = self.peeled.max(iterations);
        true
    }

    pub fn peeled(&self) -> u32 {
        self.peeled
    }

    pub fn is_nest(&self) -> bool {
        !self.context.loops.is_innermost(self.id)
    }

    pub fn ty(&self, value: VPValue) -> Type {
        self.plan.ty(value)
    }

    /// The value that stands for one from before the loop.
    pub fn live_in(&mut self, value: Value) -> VPValue {
        let inst = &self.context.function[value];
        let origin = match inst.op {
            Op::Const(bits) => Origin::Constant(bits),
            Op::Poison => Origin::Poison,
            _ => Origin::LiveIn(value),
        };
        let live_in = self.leaf(origin, inst.ty);
        if inst.ty.is_int() && inst.op.is_pure() && !inst.op.is_leaf() {
            let function = WithoutFlags(self.context.function);
            self.plan.live_in_bounds.entry(live_in).or_insert_with(|| bounds(&function, value));
        }
        live_in
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> VPValue {
        self.leaf(Origin::Constant(bits & ty.ones() as u64), ty)
    }

    pub fn int(&mut self, number: i64) -> VPValue {
        self.constant(Type::I64, number as u64)
    }

    pub fn poison(&mut self, ty: Type) -> VPValue {
        self.leaf(Origin::Poison, ty)
    }

    fn leaf(&mut self, origin: Origin, ty: Type) -> VPValue {
        *self.leaves.entry((origin, ty)).or_insert_with(|| self.plan.add_value(origin, ty, Shape::Invariant))
    }

    /// Writes an operation that cannot trap, in the block where it runs least often.
    pub fn flagged(&mut self, op: Op, ty: Type, flags: Flags, operands: &[VPValue]) -> VPValue {
        let (recipe, shape) = match self.recipe_for(op, ty, operands) {
            Either::Left(new) => new,
            Either::Right(existing) => return existing,
        };
        let block = match shape {
            Shape::Invariant => self.plan.entry,
            Shape::Segment => self.plan.segment,
            Shape::After => self.plan.middle,
            Shape::Uniform | Shape::Varying => return self.plan.define(self.block, recipe.flagged(flags), ty, shape),
        };
        if flags != Flags::NONE || operands.len() > 3 {
            return self.plan.define(block, recipe.flagged(flags), ty, shape);
        }
        let key = Scalar(op, ty, std::array::from_fn(|i| operands.get(i).copied().unwrap_or_default()));
        *self.scalars.entry(key).or_insert_with(|| self.plan.define(block, recipe, ty, shape))
    }

    /// A new recipe for an operation, with its shape; or a value that makes it needless.
    fn recipe_for(&mut self, op: Op, ty: Type, operands: &[VPValue]) -> Either<(Recipe, Shape), VPValue> {
        if let Some(value) = self.fold(op, ty, operands) {
            return Either::Right(value);
        }
        let shape = operands.iter().map(|&operand| self.plan[operand].shape).max().unwrap_or(Shape::Invariant);
        let kind = if shape == Shape::Varying { self.lane_wise(op, ty, operands) } else { Kind::Clone(op) };
        Either::Left((Recipe::new(kind, operands), shape))
    }

    /// Whether an operation is widened or replicated.
    pub fn lane_wise(&self, op: Op, ty: Type, operands: &[VPValue]) -> Kind {
        let has_vector_form = match op {
            Op::Call(_) | Op::FRem => false,
            Op::Math(function) => math::is_supported(function),
            _ => true,
        };
        let fits = ty.fits_a_lane() && operands.iter().all(|&operand| self.ty(operand).fits_a_lane());
        if has_vector_form && fits { Kind::Widen(op) } else { Kind::replicate(op) }
    }

    /// A value that makes an operation needless.
    pub fn fold(&mut self, op: Op, ty: Type, operands: &[VPValue]) -> Option<VPValue> {
        match simplify(&self.plan, op, ty, operands)? {
            Either::Left(operand) => Some(operand),
            Either::Right(bits) => Some(self.constant(ty, bits.try_into().ok()?)),
        }
    }

    pub fn op(&mut self, op: Op, ty: Type, operands: &[VPValue]) -> VPValue {
        self.flagged(op, ty, Flags::NONE, operands)
    }

    pub fn unary(&mut self, op: Op, value: VPValue) -> VPValue {
        self.op(op, self.ty(value), &[value])
    }

    pub fn binary(&mut self, op: Op, left: VPValue, right: VPValue) -> VPValue {
        self.op(op, self.ty(left), &[left, right])
    }

    pub fn with_constant(&mut self, op: Op, left: VPValue, number: i64) -> VPValue {
        let right = self.constant(self.ty(left), number as u64);
        self.binary(op, left, right)
    }

    pub fn negate(&mut self, value: VPValue) -> VPValue {
        let zero = self.constant(self.ty(value), 0);
        self.binary(Op::Sub, zero, value)
    }

    pub fn compare(&mut self, predicate: IntPredicate, left: VPValue, right: VPValue) -> VPValue {
        self.op(Op::ICmp(predicate), Type::I1, &[left, right])
    }

    pub fn compare_constant(&mut self, predicate: IntPredicate, left: VPValue, number: i64) -> VPValue {
        let right = self.constant(self.ty(left), number as u64);
        self.compare(predicate, left, right)
    }

    pub fn select(&mut self, condition: VPValue, then: VPValue, otherwise: VPValue) -> VPValue {
        self.op(Op::Select, self.ty(then), &[condition, then, otherwise])
    }

    /// Truncates an integer, or extends it with `extend`.
    pub fn resize(&mut self, extend: Op, value: VPValue, bits: u32) -> VPValue {
        match self.ty(value).bits() {
            own if own == bits => value,
            own => self.op(if own > bits { Op::Trunc } else { extend }, Type::int(bits), &[value]),
        }
    }

    pub fn not(&mut self, mask: VPValue) -> VPValue {
        match self.plan.made_by(mask, Op::Xor) {
            Some([inner, ones]) if self.plan.as_constant(ones) == Some(1) => inner,
            _ => self.with_constant(Op::Xor, mask, 1),
        }
    }

    /// Both masks, where `inner` may be poison in the lanes that `outer` disables.
    pub fn and(&mut self, outer: Option<VPValue>, inner: VPValue) -> VPValue {
        let never = self.constant(Type::I1, 0);
        outer.map_or(inner, |outer| self.way_taken(outer, inner).unwrap_or_else(|| self.select(outer, inner, never)))
    }

    /// Which of two ways that have met a test picks again, if it is the one that parted them.
    fn way_taken(&self, either: VPValue, test: VPValue) -> Option<VPValue> {
        let is = |value: VPValue, bit: u64| self.plan.as_constant(value) == Some(bit);
        let [first, _, second] = self.plan.made_by(either, Op::Select).filter(|&[_, always, _]| is(always, 1))?;
        let is_opposite =
            |value| self.plan.made_by(value, Op::Xor).is_some_and(|[inner, ones]| inner == first && is(ones, 1));
        let lies_opposite =
            self.plan.made_by(second, Op::Select).is_some_and(|[when, _, never]| is_opposite(when) && is(never, 0));
        if test == first { Some(first) } else { (is_opposite(test) && lies_opposite).then_some(second) }
    }

    /// Either mask, where `second` may be poison in the lanes that `first` enables.
    pub fn or(&mut self, first: VPValue, second: VPValue) -> VPValue {
        let always = self.constant(Type::I1, 1);
        self.select(first, always, second)
    }

    /// `start + step * count`, for an integer, a pointer or a float. The count is an `i64`.
    pub fn advance(&mut self, start: VPValue, step: VPValue, count: VPValue) -> VPValue {
        let ty = self.ty(start);
        if ty.is_float() {
            let count = self.op(Op::SiToFp, ty, &[count]);
            let distance = self.binary(Op::FMul, count, step);
            return self.binary(Op::FAdd, start, distance);
        }
        let count = self.resize(Op::ZExt, count, ty.bits());
        let distance = self.binary(Op::Mul, count, step);
        self.binary(if ty.is_ptr() { Op::Gep(1) } else { Op::Add }, start, distance)
    }

    /// A value that only the execution of the plan knows.
    pub fn emit(&mut self, emit: Emit, ty: Type, operands: &[VPValue]) -> VPValue {
        let (block, shape) = match emit {
            Emit::Done | Emit::Final => (self.plan.middle, Shape::After),
            Emit::Clock | Emit::LastLane => (self.block, Shape::Varying),
            _ => (self.plan.entry, Shape::Invariant),
        };
        self.plan.define(block, Recipe::new(Kind::Emit(emit), operands), ty, shape)
    }

    /// The size of the stack slot or the global that starts at an address.
    pub fn object_size(&self, address: VPValue) -> Option<u64> {
        let Origin::LiveIn(address) = self.plan[address].origin else { return None };
        match self.context.function[address].op {
            Op::Alloca { bytes, .. } => Some(bytes.into()),
            Op::Address(symbol) => {
                let item = self.context.module.item(symbol);
                item.data().filter(|data| data.bytes.is_some() && !item.linkage.may_be_replaced()).map(|data| data.size)
            }
            _ => None,
        }
    }

    /// Loads a value before the loop.
    pub fn load_before(&mut self, access: Access, ty: Type, address: VPValue) -> VPValue {
        let recipe = Recipe::new(Kind::Clone(Op::Load(access)), &[address]);
        self.plan.define(self.plan.entry, recipe, ty, Shape::Invariant)
    }

    /// Adds a phi to the header. All but an induction's need [`Draft::close_phi`].
    pub fn phi(&mut self, carried: Carried, operands: &[VPValue]) -> VPValue {
        let recipe = Recipe::new(Kind::Phi(carried), operands);
        self.plan.define(self.plan.header(), recipe, self.ty(operands[0]), Shape::Varying)
    }

    /// Gives a phi its operands after the start.
    pub fn close_phi(&mut self, phi: VPValue, rest: &[VPValue]) {
        let id = self.recipe_id(phi);
        let operands: SmallVec<[VPValue; 3]> = self.plan[id].operands()[..1].iter().chain(rest).copied().collect();
        self.plan.set_inputs(id, &operands, None);
    }

    pub fn recipe_id(&self, value: VPValue) -> RecipeId {
        self.plan.definer(value).expect("a recipe defines the value")
    }

    /// The value of a phi after the loop.
    pub fn final_value(&mut self, phi: VPValue) -> VPValue {
        match self.plan[phi].users.iter().find(|&&user| self.plan[user].kind == Kind::Emit(Emit::Final)) {
            Some(&user) => self.plan[user].result(),
            None => self.emit(Emit::Final, self.ty(phi), &[phi]),
        }
    }

    /// Makes `value` take the place of the phi's value after the loop. The recipes after the loop
    /// are put in order later.
    pub fn replace_final_value(&mut self, phi: VPValue, value: VPValue) {
        let old = self.final_value(phi);
        self.plan.replace_uses(old, value);
    }

    /// Leaves the loop to the scalar code whenever `failure` holds, which it hardly ever does.
    pub fn bail_if(&mut self, failure: VPValue, purpose: &'static str) {
        self.check(failure, purpose, Doubt::Remote);
    }

    pub fn check(&mut self, failure: VPValue, purpose: &'static str, doubt: Doubt) {
        let is_new = self.guards.checks.iter().all(|other| other.failure != failure);
        if is_new && self.plan.as_constant(failure) != Some(0) {
            self.guards.checks.push(Check { failure, purpose, doubt });
        }
    }

    /// Offers each recipe of the loop after the phis to `visit`. What that writes comes just before
    /// the recipe, and a value that it returns takes the place of the recipe's.
    pub fn rewrite(&mut self, mut visit: impl FnMut(&mut Draft<'a>, RecipeId) -> Option<VPValue>) {
        self.visit_all(&mut visit);
    }

    /// The same for the recipes of some kinds. A loop without any is left as it is.
    pub fn rewrite_kinds(
        &mut self,
        is_wanted: impl Fn(Kind) -> bool,
        mut visit: impl FnMut(&mut Draft<'a>, RecipeId) -> Option<VPValue>,
    ) {
        if self.plan.has_kind(&is_wanted) {
            self.rewrite(|draft, id| if is_wanted(draft.plan[id].kind) { visit(draft, id) } else { None });
        }
    }

    fn visit_all(&mut self, visit: &mut dyn FnMut(&mut Draft<'a>, RecipeId) -> Option<VPValue>) {
        for (block, _) in self.plan.basic_blocks(self.plan.body) {
            self.block = block;
            for &id in self.plan.take_recipes(block).iter() {
                if let Some(value) = visit(self, id) {
                    self.plan.replace_uses(self.plan[id].result(), value);
                }
                if self.plan.has_recipe(id) {
                    self.plan.place(block, id);
                }
            }
        }
    }

    /// Removes what nothing needs. Scalars from before the loop stay, since addresses and checks may yet use them.
    pub fn remove_dead(&mut self) {
        let before = [self.plan.entry, self.plan.segment];
        self.plan.remove_dead(|recipe| before.contains(&recipe.block()) || self.context.has_effect(recipe));
        self.scalars.retain(|_, value| self.plan.has_value(*value));
    }
}
