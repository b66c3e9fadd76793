//! Values, conditions and addresses. None is poison, and none shows the bits of a NaN.

use vplan::ir::Type;

use super::input::{Contents, Parameter, Quantity};
use super::writer::{Name, Value, Writer, constant};
use crate::values::{Random, suffix};

pub const INTEGERS: [Type; 4] = [Type::I32, Type::I64, Type::I8, Type::I16];
pub const FLOATS: [Type; 2] = [Type::F32, Type::F64];
pub const TYPES: [Type; 6] = [Type::I32, Type::F32, Type::I64, Type::I8, Type::F64, Type::I16];

impl Writer {
    /// Mostly the home type, if that is among `types`.
    pub fn type_among(&self, types: &[Type]) -> Type {
        let other = self.below(3 * types.len()).checked_sub(2 * types.len());
        if other.is_none() && types.contains(&self.home) { self.home } else { types[other.unwrap_or(0)] }
    }

    pub fn value(&self, ty: Type) -> Value {
        let value = self.tree(ty, self.pick(&[0, 0, 1, 1, 2]));
        self.pool.borrow_mut().push(value);
        value
    }

    pub fn tree(&self, ty: Type, depth: u32) -> Value {
        match depth {
            0 => self.leaf(ty),
            _ if self.one_in(8) => self.convert(self.tree(self.pick(&TYPES), depth - 1), ty),
            _ if self.one_in(8) => self.select(self.condition(), self.tree(ty, depth - 1), self.operand(ty, 0)),
            _ if ty.is_float() => self.float_operation(self.tree(ty, depth - 1), depth - 1),
            _ => self.integer_operation(self.tree(ty, depth - 1), depth - 1),
        }
    }

    fn leaf(&self, ty: Type) -> Value {
        let pool = self.pool.borrow().clone();
        match self.below(8) {
            0..5 => self.read(ty),
            5 => self.convert(pool[pool.len() - 1], ty),
            _ => self.convert(self.pick(&pool), ty),
        }
    }

    /// A second operand, which is often invariant.
    pub fn operand(&self, ty: Type, depth: u32) -> Value {
        match self.below(9) {
            0..4 => self.invariant(ty),
            4..8 => self.tree(ty, depth),
            _ => self.load(ty, self.array(ty, Quantity::Once.plus(0), false)),
        }
    }

    pub fn invariant(&self, ty: Type) -> Value {
        match self.below(4) {
            0 | 1 => constant(ty, self.pick(&[1, 0, 2, 3, 7, -1, 10, 100, -5])),
            2 => self.parameter(ty, Parameter::Scalar(ty)),
            _ => Value { ty, name: Name::Constant(ty, Random::new(self.below(256) as u64).edge(ty)) },
        }
    }

    pub fn read(&self, ty: Type) -> Value {
        self.load(ty, self.address(ty, false))
    }

    pub fn write(&self, value: Value) {
        self.store(value, self.address(value.ty, true));
    }

    /// An address that moves one element with each index or each trip.
    pub fn address(&self, ty: Type, written: bool) -> Value {
        let form = self.below(16);
        let offset = self.pick(&[0, 0, 0, 0, 1, 2]);
        if form >= 14 && self.depth.get() == 0 {
            let (slot, pointer) = self.carry(self.array(ty, Quantity::Trips.plus(0), written), form == 15);
            self.set(slot, self.element(ty, pointer, constant(Type::I64, 1)));
            return pointer;
        }
        let index = if offset == 0 { self.index.get() } else { self.with("add nuw nsw", self.index.get(), offset) };
        let array = self.array(ty, Quantity::Indices.plus(offset as usize), written);
        match form {
            // As C's `int` and `unsigned` arithmetic gives it.
            10 => {
                let (add, extend) =
                    self.pick(&[("add nsw", "sext"), ("add", "zext"), ("add", "sext"), ("add nuw", "zext")]);
                let narrow = self.with(add, self.cast("trunc", self.index.get(), Type::I32), offset);
                self.element(ty, array, self.cast(extend, narrow, Type::I64))
            }
            11 => self.emit(Type::PTR, format_args!("getelementptr {ty}, {array}, {index}")),
            12 => self.element(Type::I8, array, self.with("shl", index, ty.bits().div_ceil(8).ilog2().into())),
            13 if self.one_in(2) => self.element(ty, self.through_context(array), index),
            _ => self.element(ty, array, index),
        }
    }

    /// Reloads a pointer in each iteration from memory that a call has seen, as a query engine does.
    fn through_context(&self, pointer: Value) -> Value {
        let context = self.private_array(Type::I64, Contents::Data, Quantity::Always.plus(0), true);
        self.prologue.borrow_mut().push_str(&format!("  store {pointer}, {context}\n  call void @record(i64 0)\n"));
        self.load(Type::PTR, context)
    }

    pub fn condition(&self) -> Value {
        match self.below(16) {
            0..11 => self.comparison(self.leaf(self.type_among(&TYPES))),
            11 => self.comparison(self.tree(self.type_among(&TYPES), 1)),
            12 => self.binary(self.pick(&["and", "or", "xor"]), self.condition(), self.condition()),
            13 => self.select(self.condition(), self.condition(), constant(Type::I1, 0)),
            14 => self.with("icmp eq", self.with("and", self.index.get(), self.pick(&[1, 3, 8])), 0),
            _ => self.parameter(Type::I1, Parameter::Scalar(Type::I1)),
        }
    }

    pub fn comparison(&self, left: Value) -> Value {
        let predicate = match left.ty.is_float() {
            true => format!("fcmp {}", self.pick(&["ogt", "olt", "oge", "ule", "une", "oeq", "ugt", "one", "uno"])),
            false => format!("icmp {}", self.pick(&["sgt", "slt", "ne", "eq", "ult", "ugt", "sge", "ule"])),
        };
        self.binary(&predicate, left, self.operand(left.ty, 0))
    }

    pub fn convert(&self, value: Value, to: Type) -> Value {
        let from = value.ty;
        let signed = self.one_in(2);
        match (from.is_float(), to.is_float()) {
            (false, false) => self.resize(if signed { "sext" } else { "zext" }, value, to),
            (false, true) => self.cast(if signed { "uitofp" } else { "sitofp" }, value, to),
            (true, true) => self.cast(if to == Type::F64 { "fpext" } else { "fptrunc" }, value, to),
            (true, false) => {
                let name =
                    format!("@llvm.{}.sat.{}.{}", if signed { "fptosi" } else { "fptoui" }, suffix(to), suffix(from));
                self.emit(to, format_args!("call {to} {name}({value})"))
            }
        }
    }

    fn integer_operation(&self, left: Value, depth: u32) -> Value {
        let ty = left.ty;
        let bits = left.ty.bits() as usize;
        let right = || self.operand(ty, depth);
        match self.below(16) {
            0..6 => self.commuted(self.pick(&["add", "sub", "mul", "and", "or", "xor"]), left, right()),
            6 | 7 => self.with(self.pick(&["lshr", "shl", "ashr"]), left, self.below(bits) as i64),
            8 => self.binary(self.pick(&["lshr", "shl", "ashr"]), left, self.with("and", right(), bits as i64 - 1)),
            9 | 10 => self.binary(self.pick(&["llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax"]), left, right()),
            11 => self.binary(
                self.pick(&["llvm.uadd.sat", "llvm.sadd.sat", "llvm.usub.sat", "llvm.ssub.sat"]),
                left,
                right(),
            ),
            12 => {
                self.with(self.pick(&["udiv", "sdiv", "urem", "srem"]), left, self.pick(&[3, 7, 10, 16, 100, -3, -128]))
            }
            13 => {
                let op = self.pick(&["udiv", "sdiv", "urem", "srem"]);
                self.binary(op, left, self.parameter(ty, Parameter::Divisor(ty)))
            }
            14 => self.intrinsic(self.pick(&["llvm.abs", "llvm.ctlz", "llvm.cttz"]), &[left, constant(Type::I1, 0)]),
            _ if self.one_in(2) => self.intrinsic(self.pick(&["llvm.fshl", "llvm.fshr"]), &[left, left, right()]),
            _ => self.intrinsic(self.pick(&["llvm.ctpop", "llvm.bitreverse"]), &[left]),
        }
    }

    fn float_operation(&self, left: Value, depth: u32) -> Value {
        let right = || self.operand(left.ty, depth);
        match self.below(16) {
            0..9 => self.commuted(self.pick(&["fadd", "fmul", "fsub", "fdiv"]), left, right()),
            9 => self.intrinsic("llvm.fmuladd", &[self.invariant(left.ty), right(), right()]),
            10 => self.emit(left.ty, format_args!("fneg {left}")),
            11 | 12 => {
                self.intrinsic(self.pick(&["llvm.fabs", "llvm.sqrt", "llvm.floor", "llvm.round", "llvm.sin"]), &[left])
            }
            13 => {
                let mut operands = [left, right(), right()];
                operands.rotate_right(self.below(3));
                self.intrinsic(self.pick(&["llvm.fmuladd", "llvm.fma"]), &operands)
            }
            14 => self.binary(self.pick(&["llvm.minimum", "llvm.maximum"]), left, right()),
            // Adding zero hides which zero was picked.
            _ => self.with("fadd", self.binary(self.pick(&["llvm.minnum", "llvm.maxnum"]), left, right()), 0),
        }
    }
}
