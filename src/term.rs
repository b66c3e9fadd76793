//! Formulas that write themselves as IR: each operator on a [`Term`] adds at most one instruction.
//!
//! Identities and constant operands are folded on the way. A user names a context, the type `C`, for what its formulas
//! may rely on, and adds its own methods to `Term<C>`.

use std::cell::{Cell, RefCell};
use std::ops;

use smallvec::SmallVec;

use crate::analysis::simplify;
use crate::ir::{
    Access, Block, Cursor, Flags, FloatPredicate, Function, IntPredicate, Op, POISON_LANE, Type, Value, sign_extend,
};

/// The place where formulas are written.
pub(crate) struct Writer<'w, C> {
    function: RefCell<&'w mut Function>,
    block: Cell<Block>,
    pub context: C,
}

/// A value of any type, with the writer that its operators use.
pub(crate) struct Term<'w, C> {
    pub writer: &'w Writer<'w, C>,
    pub value: Value,
    pub ty: Type,
}

impl<C> Clone for Term<'_, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C> Copy for Term<'_, C> {}

/// A term, or a constant that takes its type from the other operand: a `u128` as bits, or an `f64` as a number.
pub(crate) trait Operand<'w, C> {
    fn beside(self, other: Term<'w, C>) -> Term<'w, C>;
}

impl<'w, C> Operand<'w, C> for Term<'w, C> {
    fn beside(self, _: Term<'w, C>) -> Term<'w, C> {
        self
    }
}

impl<'w, C> Operand<'w, C> for u128 {
    fn beside(self, other: Term<'w, C>) -> Term<'w, C> {
        other.writer.constant(other.ty, self)
    }
}

impl<'w, C> Operand<'w, C> for f64 {
    fn beside(self, other: Term<'w, C>) -> Term<'w, C> {
        other.writer.constant(other.ty, other.ty.float_bits(self))
    }
}

impl<'w, C> Writer<'w, C> {
    pub fn new(function: &'w mut Function, block: Block, context: C) -> Writer<'w, C> {
        Writer { function: RefCell::new(function), block: Cell::new(block), context }
    }

    pub fn block(&self) -> Block {
        self.block.get()
    }

    pub fn move_to(&self, block: Block) {
        self.block.set(block);
    }

    pub fn with_cursor<T>(&self, edit: impl FnOnce(&mut Cursor<'_>) -> T) -> T {
        edit(&mut Cursor::new(&mut self.function.borrow_mut(), self.block()))
    }

    pub fn read<T>(&self, read: impl FnOnce(&Function) -> T) -> T {
        read(&self.function.borrow())
    }

    pub fn write(&'w self, write: impl FnOnce(&mut Cursor<'_>) -> Value) -> Term<'w, C> {
        self.term(self.with_cursor(write))
    }

    pub fn term(&'w self, value: Value) -> Term<'w, C> {
        Term { writer: self, value, ty: self.read(|function| function.ty(value)) }
    }

    pub fn emit(&'w self, op: Op, ty: Type, args: &[Term<'w, C>]) -> Term<'w, C> {
        self.flagged(op, ty, Flags::NONE, args)
    }

    pub fn flagged(&'w self, op: Op, ty: Type, flags: Flags, args: &[Term<'w, C>]) -> Term<'w, C> {
        let args: SmallVec<[Value; 4]> = args.iter().map(|arg| arg.value).collect();
        self.write(|cursor| cursor.flagged(op, ty, flags, &args))
    }

    pub fn constant(&'w self, ty: Type, bits: u128) -> Term<'w, C> {
        self.write(|cursor| cursor.constant(ty, bits))
    }

    pub fn literal(&'w self, ty: Type, lanes: impl IntoIterator<Item = u64>) -> Term<'w, C> {
        self.write(|cursor| cursor.function.vector_constant(ty, lanes))
    }

    pub fn poison(&'w self, ty: Type) -> Term<'w, C> {
        self.write(|cursor| cursor.function.poison(ty))
    }

    /// A vector of these scalars.
    pub fn pack(&'w self, ty: Type, mut lane: impl FnMut(u32) -> Term<'w, C>) -> Term<'w, C> {
        let mut vector = self.poison(ty);
        for index in 0..ty.lanes() {
            vector = vector.with_lane(index, lane(index));
        }
        vector
    }
}

impl<'w, C> Term<'w, C> {
    pub fn bits(self) -> u32 {
        self.ty.bits()
    }

    pub fn lanes(self) -> u32 {
        self.ty.lanes()
    }

    pub fn made_by(self) -> Op {
        self.writer.read(|function| function[self.value].op)
    }

    pub fn arg(self, index: usize) -> Term<'w, C> {
        self.writer.term(self.writer.read(|function| function.args(self.value)[index]))
    }

    pub fn as_constant(self) -> Option<u128> {
        self.writer.read(|function| function.as_constant(self.value))
    }

    /// Whether all lanes are equal.
    pub fn is_uniform(self) -> bool {
        matches!(self.made_by(), Op::Const(_) | Op::Splat)
    }

    /// A constant of this term's type.
    pub fn constant(self, number: impl Operand<'w, C>) -> Term<'w, C> {
        number.beside(self)
    }

    pub fn unary(self, op: Op) -> Term<'w, C> {
        self.writer.emit(op, self.ty, &[self])
    }

    pub fn binary(self, op: Op, right: impl Operand<'w, C>) -> Term<'w, C> {
        let right = right.beside(self);
        match self.writer.read(|function| simplify(function, op, self.ty, &[self.value, right.value])) {
            Some(simpler) => simpler.either(|value| self.writer.term(value), |bits| self.constant(bits)),
            None => self.writer.emit(op, self.ty, &[self, right]),
        }
    }

    pub fn ashr(self, count: u32) -> Term<'w, C> {
        self.binary(Op::AShr, u128::from(count))
    }

    /// All ones where negative, else zero.
    pub fn sign(self) -> Term<'w, C> {
        self.ashr(self.bits() - 1)
    }

    pub fn compare(self, predicate: IntPredicate, right: impl Operand<'w, C>) -> Term<'w, C> {
        self.writer.emit(Op::ICmp(predicate), self.ty.as_bool(), &[self, right.beside(self)])
    }

    pub fn is_negative(self) -> Term<'w, C> {
        self.compare(IntPredicate::Slt, 0)
    }

    pub fn compare_floats(self, predicate: FloatPredicate, right: impl Operand<'w, C>) -> Term<'w, C> {
        self.writer.emit(Op::FCmp(predicate), self.ty.as_bool(), &[self, right.beside(self)])
    }

    pub fn select(self, then: Term<'w, C>, otherwise: impl Operand<'w, C>) -> Term<'w, C> {
        self.writer.emit(Op::Select, then.ty, &[self, then, otherwise.beside(then)])
    }

    /// This term, but `replacement` in the lanes where `condition` holds.
    pub fn except(self, condition: Term<'w, C>, replacement: impl Operand<'w, C>) -> Term<'w, C> {
        condition.select(replacement.beside(self), self)
    }

    /// Converts each lane to the element of `to`.
    pub fn cast(self, op: Op, to: Type) -> Term<'w, C> {
        let ty = self.ty.with_element(to);
        match (op, self.as_constant()) {
            _ if ty == self.ty => self,
            (Op::Trunc | Op::ZExt | Op::Bitcast, Some(bits)) => self.writer.constant(ty, bits),
            (Op::SExt, Some(bits)) => self.writer.constant(ty, sign_extend(bits, self.bits()) as u128),
            _ if self.ty.is_vector() && self.made_by() == Op::Splat && !self.ty.is_bool() => {
                self.arg(0).cast(op, ty.element()).splat(ty)
            }
            _ => self.writer.emit(op, ty, &[self]),
        }
    }

    /// Truncates each lane to `bits`, or extends it.
    pub fn resize(self, signed: bool, bits: u32) -> Term<'w, C> {
        let extend = if signed { Op::SExt } else { Op::ZExt };
        self.cast(if bits < self.bits() { Op::Trunc } else { extend }, Type::int(bits))
    }

    pub fn zext(self, bits: u32) -> Term<'w, C> {
        self.resize(false, bits)
    }

    pub fn sext(self, bits: u32) -> Term<'w, C> {
        self.resize(true, bits)
    }

    pub fn trunc(self, bits: u32) -> Term<'w, C> {
        self.resize(false, bits)
    }

    /// The bits of each lane as an integer.
    pub fn as_bits(self) -> Term<'w, C> {
        self.cast(if self.ty.is_ptr() { Op::PtrToInt } else { Op::Bitcast }, self.ty.as_int())
    }

    pub fn bitcast(self, ty: Type) -> Term<'w, C> {
        if ty == self.ty { self } else { self.writer.emit(Op::Bitcast, ty, &[self]) }
    }

    /// The same bytes as integer lanes of another width; the last of them may be partly junk.
    pub fn view(self, bits: u32) -> Term<'w, C> {
        let count = (self.lanes() * self.bits()).div_ceil(bits);
        let ty = Type::vector(Type::int(bits), count);
        match self.as_constant() {
            Some(lane) if bits >= self.bits() => self.writer.constant(ty, lane * (ty.ones() / self.ty.ones())),
            _ => self.take(0, count * bits / self.bits()).bitcast(ty),
        }
    }

    /// Undoes [`Term::view`].
    pub fn unview(self, ty: Type) -> Term<'w, C> {
        self.bitcast(Type::vector(ty.element(), self.lanes() * self.bits() / ty.bits())).take(0, ty.lanes())
    }

    pub fn splat(self, shape: Type) -> Term<'w, C> {
        match self.as_constant() {
            Some(bits) => self.writer.constant(shape.with_element(self.ty), bits),
            None => self.writer.write(|cursor| cursor.splat(self.value, shape)),
        }
    }

    pub fn lane(self, index: u32) -> Term<'w, C> {
        match self.made_by() {
            Op::Const(word) => self.writer.constant(self.ty.element(), word.into()),
            Op::Literal(span) => {
                let word = self.writer.read(|function| function.words(span)[index as usize]);
                self.writer.constant(self.ty.element(), word.into())
            }
            Op::Splat => self.arg(0),
            _ => self.writer.write(|cursor| cursor.extract_lane(self.value, index)),
        }
    }

    pub fn with_lane(self, index: u32, scalar: Term<'w, C>) -> Term<'w, C> {
        self.writer.write(|cursor| cursor.insert_lane(self.value, scalar.value, index))
    }

    /// Picks lanes from this vector and then from another.
    pub fn shuffle(self, second: Term<'w, C>, lanes: impl Iterator<Item = u32>) -> Term<'w, C> {
        self.writer.write(|cursor| cursor.shuffle(&[self.value, second.value], lanes.map(u64::from)))
    }

    /// `count` lanes from `start` on, with junk past the end.
    pub fn take(self, start: u32, count: u32) -> Term<'w, C> {
        let lanes = (start..start + count).map(|lane| if lane < self.lanes() { lane.into() } else { POISON_LANE });
        match self.as_constant() {
            Some(bits) => self.writer.constant(Type::vector(self.ty.element(), count), bits),
            None if start == 0 && count == self.lanes() => self,
            None => self.writer.write(|cursor| cursor.shuffle(&[self.value], lanes)),
        }
    }

    /// This vector, filled up to `count` lanes with a constant.
    pub fn pad(self, count: u32, bits: u128) -> Term<'w, C> {
        self.shuffle(self.constant(bits), (0..count).map(|lane| lane.min(self.lanes())))
    }

    /// This vector followed by one that is no longer.
    pub fn concat(self, rest: Term<'w, C>) -> Term<'w, C> {
        self.shuffle(rest.take(0, self.lanes()), 0..self.lanes() + rest.lanes())
    }

    /// An address some bytes further.
    pub fn offset(self, bytes: u32) -> Term<'w, C> {
        if bytes == 0 { self } else { self.writer.write(|cursor| cursor.offset(self.value, bytes.into())) }
    }

    /// An address some elements further.
    pub fn index(self, index: Term<'w, C>, element: Type) -> Term<'w, C> {
        self.writer.emit(Op::Gep(element.element().bytes().into()), Type::PTR, &[self, index])
    }

    /// Reads from this address, which need not be aligned.
    pub fn load(self, ty: Type) -> Term<'w, C> {
        self.writer.emit(Op::Load(Access::default()), ty, &[self])
    }

    /// Writes to this address, which need not be aligned.
    pub fn store(self, data: Term<'w, C>) -> Term<'w, C> {
        self.writer.emit(Op::Store(Access::default()), Type::VOID, &[self, data])
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $int:ident $float:ident,)*) => {$(
        impl<'w, C, Right: Operand<'w, C>> ops::$name<Right> for Term<'w, C> {
            type Output = Term<'w, C>;
            fn $method(self, right: Right) -> Term<'w, C> {
                self.binary(if self.ty.is_float() { Op::$float } else { Op::$int }, right)
            }
        }
    )*};
}

operators! {
    Add add Add FAdd,
    Sub sub Sub FSub,
    Mul mul Mul FMul,
    Div div UDiv FDiv,
    BitAnd bitand And And,
    BitOr bitor Or Or,
    BitXor bitxor Xor Xor,
}

impl<'w, C> ops::Shl<u32> for Term<'w, C> {
    type Output = Term<'w, C>;
    fn shl(self, count: u32) -> Term<'w, C> {
        self.binary(Op::Shl, u128::from(count))
    }
}

/// Shifts zeros in.
impl<'w, C> ops::Shr<u32> for Term<'w, C> {
    type Output = Term<'w, C>;
    fn shr(self, count: u32) -> Term<'w, C> {
        self.binary(Op::LShr, u128::from(count))
    }
}

impl<'w, C> ops::Not for Term<'w, C> {
    type Output = Term<'w, C>;
    fn not(self) -> Term<'w, C> {
        self ^ u128::MAX
    }
}

impl<'w, C> ops::Neg for Term<'w, C> {
    type Output = Term<'w, C>;
    fn neg(self) -> Term<'w, C> {
        self.constant(0) - self
    }
}
