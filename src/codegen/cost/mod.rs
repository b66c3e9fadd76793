//! What operations cost, for the planner.
//!
//! An operation is priced by selecting it in a small loop and adding up its instructions, so a price
//! cannot drift from the code. Each thread remembers the prices that it has worked out.

mod probe;

use std::cell::RefCell;
use std::hash::Hash;
use std::marker::PhantomData;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::probe::Query;
use super::BackEnd;
use super::mir::{Class, Inst};
use crate::ir::{Access, Architecture, Op, Type};
use crate::processor::{Feature, Target};
use crate::target::{Cost, Machine, Operand, Overheads, Permutation, Unit};

/// What selection cannot tell about an instruction set.
pub(crate) trait Price: BackEnd {
    const OVERHEADS: Overheads;
    /// See [`Machine::adds_neighbours`].
    const ADDS_NEIGHBOURS: bool = false;

    fn instruction_cost(target: Target, inst: &Inst<Self>) -> Cost;

    /// See [`Machine::supports`].
    fn supports(target: Target, access: Op, data: Type) -> bool;

    /// See [`Machine::has_idiom`].
    fn has_idiom(target: Target, op: Op, operand: Type) -> bool;

    /// What one register of a permutation adds to a load or a store, if that can do it on the way.
    fn structured(_target: Target, _permutation: Permutation, _ty: Type) -> Option<Cost> {
        None
    }
}

/// The most prices that a thread remembers; constants make their number unbounded.
const REMEMBERED: usize = 4096;

/// A call, with its caller-saved registers and a small callee.
const CALL: Cost = Cost::FREE.on(Unit::Issue, 6.0).with_latency(20.0);
const ONE_INSTRUCTION: Cost = Cost::FREE.on(Unit::Issue, 0.2).with_latency(1.0);

type Prices<K> = RefCell<FxHashMap<(Target, K), Cost>>;

thread_local! {
    static OPERATIONS: Prices<Query> = RefCell::default();
    /// By the type of the sources, and the lanes that are picked from them.
    static SHUFFLES: Prices<(Type, SmallVec<[u64; 16]>)> = RefCell::default();
}

#[inline]
fn remembered<K: Eq + Hash>(prices: &Prices<K>, key: (Target, K), work_out: impl FnOnce() -> Cost) -> Cost {
    let mut prices = prices.borrow_mut();
    if let Some(&known) = prices.get(&key) {
        return known;
    }
    if prices.len() == REMEMBERED {
        prices.clear();
    }
    *prices.entry(key).or_insert(work_out())
}

/// The planner's view of a [`Target`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Costs<I> {
    target: Target,
    isa: PhantomData<I>,
}

impl<I: Price> Costs<I> {
    pub fn new(target: Target) -> Costs<I> {
        Costs { target, isa: PhantomData }
    }

    fn price(&self, query: Query) -> Cost {
        OPERATIONS.with(|prices| remembered(prices, (self.target, query), || probe::price::<I>(self.target, query)))
    }

    /// How many times the narrowest of these vectors fills a register, if it does so evenly.
    fn repeats(&self, types: [Type; 2]) -> u32 {
        if types[0].bytes().max(types[1].bytes()) <= self.target.vector_bytes() {
            return 1;
        }
        let data = types.into_iter().filter(|ty| ty.is_vector() && !ty.is_bool());
        let bytes = data.map(Type::bytes).min().filter(|bytes| bytes.is_power_of_two());
        bytes.map_or(1, |bytes| (bytes / self.target.vector_bytes()).max(1))
    }

    /// One lane's share of taking a vector apart, or of putting one together.
    fn lane_cost(&self, op: Op, vector: Type) -> Cost {
        if vector.is_bool() {
            return ONE_INSTRUCTION * if op == Op::ExtractLane { 1.0 } else { 4.0 };
        }
        let block = Type::vector(vector.element(), 128 / vector.bits());
        let result = if op == Op::ExtractLane { vector.element() } else { block };
        let within = self.price(Query::Operation(op, result, block, Operand::Constant(1)));
        let crosses = vector.bytes().min(self.target.vector_bytes()) > 16;
        within + Cost::FREE.on(Unit::Issue, 0.2).on(Unit::Shuffle, 1.0) * (f32::from(crosses) / block.lanes() as f32)
    }
}

impl<I: Price> Machine for Costs<I> {
    fn architecture(&self) -> Architecture {
        self.target.architecture()
    }

    fn vector_bits(&self) -> u32 {
        8 * self.target.vector_bytes()
    }

    fn vector_registers(&self) -> u32 {
        I::members(Class::Vector, self.target).count_ones()
    }

    fn has_jump_tables(&self) -> bool {
        true
    }

    fn displaces_indexed_addresses(&self) -> bool {
        I::ADD_NUMBER.is_some()
    }

    fn has_mask_registers(&self) -> bool {
        self.target.has(Feature::V4)
    }

    fn fuses_multiply_add(&self) -> bool {
        self.target.fuses_multiply_add()
    }

    fn supports(&self, access: Op, data: Type) -> bool {
        I::supports(self.target, access, data)
    }

    fn adds_neighbours(&self) -> bool {
        I::ADDS_NEIGHBOURS
    }

    fn emulates_masks(&self) -> bool {
        true
    }

    fn has_idiom(&self, op: Op, operand: Type) -> bool {
        I::has_idiom(self.target, op, operand)
    }

    fn cost(&self, op: Op, result: Type, operand: Type, second: Operand) -> Cost {
        use Op::*;
        let plain = Access::default();
        let op = match op {
            MaskedLoad(_) | Gather(_) | ExpandLoad(_) if !operand.is_vector() => Load(plain),
            MaskedStore(_) | Scatter(_) | CompressStore(_) if !operand.is_vector() => Store(plain),
            ExtractLane | InsertLane | Reduce(_) if !operand.is_vector() => return Cost::FREE,
            Splat | LaneMask if !result.is_vector() => return Cost::FREE,
            Load(_) => Load(plain),
            Store(_) => Store(plain),
            MaskedLoad(_) => MaskedLoad(plain),
            MaskedStore(_) => MaskedStore(plain),
            Gather(_) => Gather(plain),
            Scatter(_) => Scatter(plain),
            ExpandLoad(_) => ExpandLoad(plain),
            CompressStore(_) => CompressStore(plain),
            Gep(_) if result.is_vector() => return self.cost(Add, result.as_int(), result.as_int(), second),
            Gep(_) | Phi | Freeze | Fence | Jump | Unreachable | Alloca { .. } | DeclareScope(_) => return Cost::FREE,
            ExtractValue(_) | InsertValue(_) => return Cost::FREE,
            Branch | Switch | Return | Prefetch(_) => return ONE_INSTRUCTION,
            Lookup => {
                let repeats = self.repeats([result; 2]);
                let result = result.widened(result.lanes() / repeats);
                return self.price(Query::Operation(op, result, operand, Operand::Varying)) * repeats as f32;
            }
            Call(_) | MemSet | MemCpy | MemMove => return CALL,
            Shuffle(_) => return self.permutation_cost(Permutation::Reverse, result),
            ExtractLane | InsertLane => return self.lane_cost(op, operand),
            _ if op.is_leaf() => return Cost::FREE,
            _ => op,
        };
        // Only these are selected differently for different constants.
        let second = match second {
            _ if op.is_division() || matches!(op, Mul | Dot(_)) => second,
            Operand::Constant(_) => Operand::Constant(3),
            Operand::Invariant if matches!(op, Shl | LShr | AShr | Fshl | Fshr | ICmp(_)) => second,
            _ => Operand::Varying,
        };
        let repeats = if matches!(op, Reduce(_) | Splat) { 1 } else { self.repeats([result, operand]) };
        if repeats == 1 && result.lanes().min(operand.lanes()) > 1 || !result.has_vectors() && !operand.has_vectors() {
            return self.price(Query::Operation(op, result, operand, second));
        }
        let [result, operand] =
            [result, operand].map(|ty| if ty.lanes() > 1 { ty.widened(ty.lanes() / repeats) } else { ty });
        self.price(Query::Operation(op, result, operand, second)) * repeats as f32
    }

    fn shuffle_cost(&self, source: Type, picks: &[u64]) -> Cost {
        let work_out = || probe::price_shuffle::<I>(self.target, source, picks);
        SHUFFLES.with(|prices| remembered(prices, (self.target, (source, picks.into())), work_out))
    }

    fn overheads(&self) -> &Overheads {
        &I::OVERHEADS
    }

    fn permutation_cost(&self, permutation: Permutation, ty: Type) -> Cost {
        let repeats = self.repeats([ty; 2]);
        let ty = Type::vector(ty.element(), ty.lanes() / repeats);
        let one = I::structured(self.target, permutation, ty)
            .unwrap_or_else(|| self.price(Query::Permutation(permutation, ty)));
        if permutation == Permutation::Broadcast { one } else { one * repeats as f32 }
    }
}
