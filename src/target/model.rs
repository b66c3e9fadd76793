//! How an embedder describes its own machine, and how the planner's questions reach that description.

use super::{Cost, Machine, Operand, Overheads, Permutation, Unit};
use crate::ir::{DotKind, Op, Span, Type};

/// A machine that [`Compiler::vectorize_for`](crate::Compiler::vectorize_for) plans for. It must be
/// little-endian, with 64-bit pointers and pages of at least 4096 bytes.
///
/// The answers steer choices only: whatever they are, the vector IR does what the input does.
pub trait MachineModel {
    /// The width of the widest vector register: a power of two from 64 to 2048.
    fn vector_bits(&self) -> u32;

    /// The number of vector registers, at least 4.
    fn vector_registers(&self) -> u32;

    /// Whether masks have registers of their own, so that a masked operation costs no more than a plain one.
    fn has_mask_registers(&self) -> bool {
        false
    }

    /// Whether a multiplication and an addition can be one instruction with one rounding.
    fn fuses_multiply_add(&self) -> bool {
        false
    }

    /// Whether an access has a vector form. It is one of `masked.load`, `masked.store`, `masked.gather`,
    /// `masked.scatter`, `masked.expandload` and `masked.compressstore`. Without one, plans work lane by lane.
    fn supports(&self, _access: &Operation) -> bool {
        false
    }

    /// Whether plans may use an operation that a back end need not know. Each release may ask about more of them. Today
    /// they are `countlanes`, `firstlane`, and `dot` of `signedbytes`, `unsignedbytes` and `unsignedwords`.
    fn offers(&self, _operation: &Operation) -> bool {
        false
    }

    /// The cost of a scalar or vector operation, whose vectors may be wider than a register.
    fn cost(&self, operation: &Operation) -> Cost {
        operation.typical_cost(self.vector_bits())
    }
}

/// What the planner asks a [`MachineModel`] about.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    op: Op,
    result: Type,
    operand: Type,
    second: Operand,
    permutation: Option<Permutation>,
}

impl Operation {
    fn new(op: Op, result: Type, operand: Type, second: Operand) -> Operation {
        Operation { op, result, operand, second, permutation: None }
    }

    /// As [`ValueRef::operation`](crate::ir::ValueRef::operation) spells it.
    pub fn name(&self) -> &'static str {
        self.op.public_name()
    }

    /// What [`ValueRef::variant`](crate::ir::ValueRef::variant) says of a comparison, a `reduce` or a `dot`. A `shufflevector`
    /// is a `reverse`, a `swap` within 16 bytes, a `splice` of two vectors, a `broadcast`, a `deinterleave` or an `interleave`.
    pub fn variant(&self) -> Option<&'static str> {
        Some(match self.permutation {
            None => return self.op.variant(),
            Some(Permutation::Reverse) => "reverse",
            Some(Permutation::Swap) => "swap",
            Some(Permutation::Splice) => "splice",
            Some(Permutation::Broadcast) => "broadcast",
            Some(Permutation::Deinterleave(_)) => "deinterleave",
            Some(Permutation::Interleave(_)) => "interleave",
        })
    }

    /// The fields of each record in a `deinterleave` or an `interleave`. Each of its vectors counts as one shuffle less than that.
    pub fn fields(&self) -> Option<u32> {
        if let Permutation::Deinterleave(fields) | Permutation::Interleave(fields) = self.permutation? {
            Some(fields)
        } else {
            None
        }
    }

    /// The type of the result.
    pub fn result(&self) -> Type {
        self.result
    }

    /// The type of the first operand; for a memory access or a select, that of the data.
    pub fn operand(&self) -> Type {
        self.operand
    }

    /// The bits of the second operand, such as a shift count or a divisor, if that is a constant.
    pub fn constant(&self) -> Option<u64> {
        if let Operand::Constant(bits) = self.second { Some(bits) } else { None }
    }

    /// The cost on a four-wide core with two vector pipes of this width, which divides integers and
    /// calls math functions lane by lane.
    pub fn typical_cost(&self, vector_bits: u32) -> Cost {
        use Op::*;
        let [result, operand] = [self.result, self.operand].map(|ty| ty.bits().max(8) * ty.lanes());
        let lanes = if self.op == Lookup { self.result.lanes() } else { self.result.lanes().max(self.operand.lanes()) };
        let registers = if lanes == 1 { 1.0 } else { result.max(operand).div_ceil(vector_bits.max(1)) as f32 };
        let (unit, cycles, latency, copies) = match self.op {
            Phi | Freeze | Fence | Jump | PtrToInt | IntToPtr => return Cost::FREE,
            Load(_) | MaskedLoad(_) | ExpandLoad(_) => (Unit::Load, 0.5, 5.0, registers),
            Store(_) | MaskedStore(_) | CompressStore(_) => (Unit::Store, 1.0, 1.0, registers),
            Gather(_) | Lookup => (Unit::Load, 1.0, 15.0, lanes as f32),
            Scatter(_) => (Unit::Store, 1.5, 1.0, lanes as f32),
            Call(_) | Math(_) | FRem => (Unit::Issue, 10.0, 20.0, lanes as f32),
            UDiv | SDiv | URem | SRem if self.constant().is_none() => (Unit::Divide, 8.0, 14.0, lanes as f32),
            FDiv | Sqrt => (Unit::Divide, 6.0, 12.0, registers),
            Mul | SMulHigh | UMulHigh | MulRounded | Dot(_) => (Unit::Multiply, 1.0, 4.0, registers),
            UDiv | SDiv | URem | SRem => (Unit::Multiply, 2.0, 8.0, registers),
            ExtractLane | InsertLane => (Unit::Transfer, 1.0, 3.0, 1.0),
            Reduce(_) => (Unit::Vector, 0.5, 3.0 * lanes.ilog2() as f32, registers + 2.0 * lanes.ilog2() as f32),
            Shuffle(_) | Splat => (Unit::Shuffle, 0.5, 2.0, registers),
            _ if self.result.is_float() => (Unit::Vector, 0.5, 3.0, registers),
            _ if lanes > 1 => (Unit::Vector, 0.5, 1.0, registers),
            _ => (Unit::Issue, 0.0, 1.0, 1.0),
        };
        Cost::FREE.on(Unit::Issue, 0.25).on(unit, cycles).with_latency(latency) * copies
    }
}

/// Those of the core that [`Operation::typical_cost`] describes.
const TYPICAL_OVERHEADS: Overheads = {
    const fn instructions(count: f32) -> Cost {
        Cost::FREE.on(Unit::Issue, count / 4.0)
    }
    Overheads {
        back_edge: 0.5,
        forwarding: 2.0,
        failed_forwarding: 15.0,
        misprediction: 14.0,
        lane_test: instructions(2.0).on(Unit::Vector, 0.5),
        spill: instructions(2.0).on(Unit::Load, 0.5).on(Unit::Store, 0.5),
        saving_vectors: instructions(16.0),
        mask_split: instructions(1.0).on(Unit::Shuffle, 0.5),
        mask_to_integer: instructions(1.0).on(Unit::Transfer, 1.0),
        bit_load: instructions(6.0),
        bit_store: instructions(8.0),
        shared_bit_store: instructions(32.0),
        bit_reversal: instructions(12.0),
    }
};

/// A model whose registers make sense.
pub(crate) struct Modelled<'a>(&'a dyn MachineModel);

impl Modelled<'_> {
    pub fn new(model: &dyn MachineModel) -> Result<Modelled<'_>, String> {
        match (model.vector_bits(), model.vector_registers()) {
            (bits @ 64..=2048, 4..) if bits.is_power_of_two() => Ok(Modelled(model)),
            (bits, count) => Err(format!(
                "a machine needs at least 4 vector registers of 64, 128 … 2048 bits, not {count} of {bits} bits"
            )),
        }
    }
}

impl Machine for Modelled<'_> {
    fn vector_bits(&self) -> u32 {
        self.0.vector_bits()
    }

    fn vector_registers(&self) -> u32 {
        self.0.vector_registers()
    }

    fn has_mask_registers(&self) -> bool {
        self.0.has_mask_registers()
    }

    fn fuses_multiply_add(&self) -> bool {
        self.0.fuses_multiply_add()
    }

    fn supports(&self, access: Op, data: Type) -> bool {
        self.0.supports(&Operation::new(access, data, data, Operand::Varying))
    }

    fn has_idiom(&self, op: Op, operand: Type) -> bool {
        let offers = |result| self.0.offers(&Operation::new(op, result, operand, Operand::Varying));
        match op {
            Op::Dot(DotKind::Words | DotKind::Bytes) => true,
            Op::Dot(_) => offers(operand),
            Op::CountLanes | Op::FirstLane => offers(Type::I64),
            _ => false,
        }
    }

    fn cost(&self, op: Op, result: Type, operand: Type, second: Operand) -> Cost {
        self.0.cost(&Operation::new(op, result, operand, second))
    }

    fn overheads(&self) -> &Overheads {
        &TYPICAL_OVERHEADS
    }

    /// A permutation of `n` sources takes `n - 1` shuffles of two.
    fn permutation_cost(&self, permutation: Permutation, ty: Type) -> Cost {
        let shuffle = Operation {
            permutation: Some(permutation),
            ..Operation::new(Op::Shuffle(Span::default()), ty, ty, Operand::Varying)
        };
        self.0.cost(&shuffle) * shuffle.fields().map_or(1, |fields| fields.max(2) - 1) as f32
    }
}
