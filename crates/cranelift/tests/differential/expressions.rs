//! Random values of each scalar type, from the operations that Cranelift's back ends have for it.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I8, I16, I32, I64, I128};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Opcode, Opcode::*, TrapCode, Type, Value};
use cranelift_frontend::FunctionBuilder;

pub const TYPES: [Type; 7] = [I8, I16, I32, I64, F32, F64, I128];
const FLOATS: [f64; 14] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -0.9,
    2.5,
    255.5,
    2147483648.0,
    -2147483648.5,
    4294967296.0,
    9.3e18,
    f64::INFINITY,
    f64::NAN,
];

pub struct Writer<'a, 'f> {
    pub b: &'a mut FunctionBuilder<'f>,
    pub random: &'a mut fastrand::Rng,
    /// The values that dominate the current block.
    pub known: Vec<Value>,
    pub may_trap: bool,
    pub has_wide_integers: bool,
}

impl Writer<'_, '_> {
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    pub fn any_type(&mut self) -> Type {
        self.pick(&TYPES[..6 + usize::from(self.has_wide_integers)])
    }

    fn narrow_integer(&mut self, depth: u32) -> Value {
        let ty = self.pick(&TYPES[..4]);
        self.value(ty, depth)
    }

    fn type_of(&self, value: Value) -> Type {
        self.b.func.dfg.value_type(value)
    }

    pub fn value(&mut self, ty: Type, depth: u32) -> Value {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        match self.random.u32(..10) {
            0 => {
                let condition = self.condition(depth);
                let [x, y] = [(); 2].map(|()| self.value(ty, depth));
                self.b.ins().select(condition, x, y)
            }
            1 => {
                let from = self.any_type();
                let x = self.value(from, depth);
                self.convert(x, ty)
            }
            _ if ty.is_float() => self.float(ty, depth),
            _ => self.integer(ty, depth),
        }
    }

    pub fn condition(&mut self, depth: u32) -> Value {
        let ty = self.any_type();
        let [x, y] = [(); 2].map(|()| self.value(ty, depth));
        if ty.is_float() {
            // AArch64's back end lacks the others.
            let lacking = if cfg!(target_arch = "aarch64") { &[4, 5, 10, 11, 12, 13][..] } else { &[] };
            let conditions = FloatCC::all().iter().enumerate().filter(|(at, _)| !lacking.contains(at));
            let condition = self.pick(&Vec::from_iter(conditions.map(|(_, &it)| it)));
            return self.b.ins().fcmp(condition, x, y);
        }
        let condition = self.pick(IntCC::all());
        if self.random.u32(..8) == 0 { x } else { self.b.ins().icmp(condition, x, y) }
    }

    fn leaf(&mut self, ty: Type) -> Value {
        if self.random.u32(..4) > 0 {
            let recent = &self.known[self.known.len().saturating_sub(8)..];
            let known = recent[self.random.usize(..recent.len())];
            return self.convert(known, ty);
        }
        let float = self.pick(&FLOATS);
        match ty {
            F32 => self.b.ins().f32const(float as f32),
            F64 => self.b.ins().f64const(float),
            I128 => {
                let [low, high] = [(); 2].map(|()| self.leaf(I64));
                self.b.ins().iconcat(low, high)
            }
            _ => {
                let minimum = i64::MIN >> (64 - ty.bits());
                let numbers =
                    [0, 1, -1, 2, 7, minimum, !minimum, ty.bits().into(), self.random.i64(..) >> (64 - ty.bits())];
                let number = self.pick(&numbers);
                self.b.ins().iconst(ty, number)
            }
        }
    }

    fn unary(&mut self, opcode: Opcode, ty: Type, x: Value) -> Value {
        let (inst, dfg) = self.b.ins().Unary(opcode, ty, x);
        dfg.first_result(inst)
    }

    fn binary(&mut self, opcode: Opcode, x: Value, y: Value) -> Vec<Value> {
        let ty = self.type_of(x);
        let (inst, dfg) = self.b.ins().Binary(opcode, ty, x, y);
        dfg.inst_results(inst).to_vec()
    }

    pub fn convert(&mut self, x: Value, to: Type) -> Value {
        let from = self.type_of(x);
        let is_word = |ty: Type| ty == I32 || ty == I64;
        let opcode = match (from.is_float(), to.is_float()) {
            _ if from == to => return x,
            _ if from.bits() == to.bits() && self.random.bool() => {
                return self.b.ins().bitcast(to, MemFlagsData::new(), x);
            }
            (true, true) => {
                let converted = self.unary(if to == F64 { Fpromote } else { Fdemote }, to, x);
                return self.canonical(converted);
            }
            (true, false) if is_word(to) && self.may_trap && self.random.u32(..8) == 0 => {
                self.pick(&[FcvtToSint, FcvtToUint])
            }
            (true, false) if is_word(to) => self.pick(&[FcvtToSintSat, FcvtToUintSat]),
            (false, true) if from != I128 => self.pick(&[FcvtFromSint, FcvtFromUint]),
            (false, false) if from == I128 && to == I64 => {
                let (low, high) = self.b.ins().isplit(x);
                return self.pick(&[low, high]);
            }
            (false, false) if from.bits() > to.bits() => Ireduce,
            (false, false) => self.pick(&[Uextend, Sextend]),
            _ => {
                let word = self.convert(x, I64);
                return self.convert(word, to);
            }
        };
        self.unary(opcode, to, x)
    }

    fn integer(&mut self, ty: Type, depth: u32) -> Value {
        let x = self.value(ty, depth);
        match self.random.u32(..12) {
            0 | 1 => {
                let opcode = self.pick(&[Ineg, Iabs, Bnot, Bitrev, Clz, Ctz, Popcnt, Bmask, Bswap, Cls]);
                if opcode == Bswap && ty == I8 { x } else { self.unary(opcode, ty, x) }
            }
            2 | 3 => {
                let count = self.narrow_integer(depth);
                let opcode = self.pick(&[Ishl, Ushr, Sshr, Rotl, Rotr]);
                self.binary(opcode, x, count)[0]
            }
            4 if ty != I128 => {
                let mut y = self.value(ty, depth);
                let opcode = self.pick(&[Udiv, Sdiv, Urem, Srem]);
                if !self.may_trap || self.random.u32(..4) > 0 {
                    let small = self.b.ins().band_imm_u(y, 0x3F);
                    y = self.b.ins().bor_imm_u(small, 2);
                }
                self.binary(opcode, x, y)[0]
            }
            5 if ty != I128 => {
                let y = self.value(ty, depth);
                let opcode = self.pick(&[
                    UaddOverflow,
                    SaddOverflow,
                    UsubOverflow,
                    SsubOverflow,
                    UmulOverflow,
                    SmulOverflow,
                    Umulhi,
                    Smulhi,
                ]);
                let results = self.binary(opcode, x, y);
                let result = self.pick(&results);
                self.convert(result, ty)
            }
            6 => {
                let [y, z] = [(); 2].map(|()| self.value(ty, depth));
                if self.may_trap && (ty == I32 || ty == I64) && self.random.u32(..4) == 0 {
                    return self.b.ins().uadd_overflow_trap(y, z, TrapCode::unwrap_user(1));
                }
                self.b.ins().bitselect(x, y, z)
            }
            _ => {
                let y = self.value(ty, depth);
                let opcodes = [Iadd, Iadd, Isub, Imul, Band, Bor, Bxor, Smin, Smax, Umin, Umax];
                let opcode = self.pick(if ty == I128 { &opcodes[..7] } else { &opcodes });
                self.binary(opcode, x, y)[0]
            }
        }
    }

    fn float(&mut self, ty: Type, depth: u32) -> Value {
        let x = self.value(ty, depth);
        let result = match self.random.u32(..8) {
            0 | 1 => {
                let opcode = self.pick(&[Sqrt, Fneg, Fabs, Ceil, Floor, Trunc, Nearest, Bnot]);
                self.unary(opcode, ty, x)
            }
            2 => {
                let [y, z] = [(); 2].map(|()| self.value(ty, depth));
                self.b.ins().fma(x, y, z)
            }
            _ => {
                let y = self.value(ty, depth);
                let opcode = self.pick(&[Fadd, Fsub, Fmul, Fdiv, Fmin, Fmax, Fcopysign, Band, Bor, Bxor]);
                self.binary(opcode, x, y)[0]
            }
        };
        self.canonical(result)
    }

    /// Which NaN an operation gives is not defined.
    fn canonical(&mut self, x: Value) -> Value {
        let is_nan = self.b.ins().fcmp(FloatCC::Unordered, x, x);
        let nan =
            if self.type_of(x) == F32 { self.b.ins().f32const(f32::NAN) } else { self.b.ins().f64const(f64::NAN) };
        self.b.ins().select(is_nan, nan, x)
    }
}
