//! The instructions that only compute. None of them gives poison.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{self as clif, InstructionData as Data, Opcode};
use vplan::ir::{Builder, FloatPredicate, IntPredicate, Type, Value};

use crate::Error;
use crate::values::Translation;

type Binary<'a> = fn(&mut Builder<'a>, Value, Value) -> Value;
type Checked<'a> = fn(&mut Builder<'a>, Value, Value) -> (Value, Value);

impl<'a> Translation<'a> {
    pub fn arithmetic(&mut self, inst: clif::Inst) -> Result<Vec<Value>, Error> {
        let data = self.function.dfg.insts[inst];
        let opcode = data.opcode();
        let ty = self.result_type(inst)?;
        let result = match (data, &self.operands(inst)[..]) {
            (Data::UnaryImm { imm, .. }, _) => Some(self.b.int(ty, imm.bits().into())),
            (Data::UnaryIeee32 { imm, .. }, _) => Some(self.float(ty, imm.bits().into())),
            (Data::UnaryIeee64 { imm, .. }, _) => Some(self.float(ty, imm.bits())),
            (Data::IntCompare { cond, .. }, &[x, y]) => {
                let holds = self.b.icmp(int_predicate(cond), x, y);
                Some(self.b.zext(holds, ty))
            }
            (Data::FloatCompare { cond, .. }, &[x, y]) => {
                let holds = self.b.fcmp(float_predicate(cond), x, y);
                Some(self.b.zext(holds, ty))
            }
            (Data::IntAddTrap { code, .. }, &[x, y]) => {
                let (sum, overflows) = self.b.checked_uadd(x, y);
                self.trap_if(overflows, code);
                Some(sum)
            }
            (_, &[x]) if opcode == Opcode::Isplit => {
                let high = self.b.lshr(x, self.b.num(ty.bits()));
                return Ok(vec![self.b.trunc(x, ty), self.b.trunc(high, ty)]);
            }
            (_, &[x]) => self.unary(opcode, x, ty),
            (_, &[x, y]) => match checked(opcode) {
                Some(operation) => {
                    let (result, overflows) = operation(&mut self.b, x, y);
                    return Ok(vec![result, self.b.zext(overflows, Type::I8)]);
                }
                None => self.binary(opcode, x, y, ty),
            },
            (_, &[x, y, z]) => self.ternary(opcode, [x, y, z], ty),
            _ => None,
        };
        result.map_or_else(|| self.refuse(inst), |result| Ok(vec![result]))
    }

    fn float(&mut self, ty: Type, bits: u64) -> Value {
        let bits = self.b.int(Type::int(ty.bits()), bits.into());
        self.b.bitcast(bits, ty)
    }

    fn unary(&mut self, opcode: Opcode, x: Value, ty: Type) -> Option<Value> {
        let b = &mut self.b;
        Some(match opcode {
            Opcode::Ineg => b.sub(b.num(0), x),
            Opcode::Iabs => b.abs(x),
            Opcode::Bitrev => b.bitreverse(x),
            Opcode::Bswap => b.bswap(x),
            Opcode::Clz => b.ctlz(x),
            Opcode::Ctz => b.cttz(x),
            Opcode::Popcnt => b.ctpop(x),
            Opcode::Cls => {
                let signs = b.ashr(x, b.num(ty.bits() - 1));
                let differences = b.xor(x, signs);
                let with_sign = b.ctlz(differences);
                b.sub(with_sign, b.num(1))
            }
            Opcode::Bnot => {
                let bits = self.bits(x);
                let flipped = self.b.not(bits);
                self.reinterpret(flipped, ty)
            }
            Opcode::Bmask => {
                let is_set = self.is_true(x);
                self.b.sext(is_set, ty)
            }
            Opcode::Sqrt => b.sqrt(x),
            Opcode::Fneg => b.fneg(x),
            Opcode::Fabs => b.fabs(x),
            Opcode::Ceil => b.ceil(x),
            Opcode::Floor => b.floor(x),
            Opcode::Trunc => b.ftrunc(x),
            Opcode::Nearest => b.roundeven(x),
            Opcode::Bitcast => self.reinterpret(x, ty),
            Opcode::Ireduce => b.trunc(x, ty),
            Opcode::Uextend => b.zext(x, ty),
            Opcode::Sextend => b.sext(x, ty),
            Opcode::Fpromote => b.fpext(x, ty),
            Opcode::Fdemote => b.fptrunc(x, ty),
            Opcode::FcvtToUint | Opcode::FcvtToSint => self.convert_or_trap(x, ty, opcode == Opcode::FcvtToSint),
            Opcode::FcvtToUintSat => b.fptoui_sat(x, ty),
            Opcode::FcvtToSintSat => b.fptosi_sat(x, ty),
            Opcode::FcvtFromUint => b.uitofp(x, ty),
            Opcode::FcvtFromSint => b.sitofp(x, ty),
            _ => return None,
        })
    }

    fn binary(&mut self, opcode: Opcode, x: Value, y: Value, ty: Type) -> Option<Value> {
        let b = &mut self.b;
        Some(match opcode {
            Opcode::Iadd => b.add(x, y),
            Opcode::Isub => b.sub(x, y),
            Opcode::Imul => b.mul(x, y),
            Opcode::Smin => b.smin(x, y),
            Opcode::Smax => b.smax(x, y),
            Opcode::Umin => b.umin(x, y),
            Opcode::Umax => b.umax(x, y),
            Opcode::Umulhi | Opcode::Smulhi if ty != Type::I128 => {
                let wide = Type::int(2 * ty.bits());
                let [x, y] =
                    [x, y].map(|it| if opcode == Opcode::Smulhi { b.sext(it, wide) } else { b.zext(it, wide) });
                let product = b.mul(x, y);
                let high = b.lshr(product, b.num(ty.bits()));
                b.trunc(high, ty)
            }
            Opcode::Udiv | Opcode::Sdiv | Opcode::Urem | Opcode::Srem => self.divide(opcode, x, y),
            Opcode::Band => self.bitwise(Builder::and, x, y),
            Opcode::Bor => self.bitwise(Builder::or, x, y),
            Opcode::Bxor => self.bitwise(Builder::xor, x, y),
            Opcode::Ishl => self.shift(Builder::shl, x, y),
            Opcode::Ushr => self.shift(Builder::lshr, x, y),
            Opcode::Sshr => self.shift(Builder::ashr, x, y),
            Opcode::Rotl => self.shift(|b, x, count| b.fshl(x, x, count), x, y),
            Opcode::Rotr => self.shift(|b, x, count| b.fshr(x, x, count), x, y),
            Opcode::Iconcat => {
                let [low, high] = [x, y].map(|half| b.zext(half, ty));
                let high = b.shl(high, b.num(ty.bits() / 2));
                b.or(high, low)
            }
            Opcode::Fadd => b.fadd(x, y),
            Opcode::Fsub => b.fsub(x, y),
            Opcode::Fmul => b.fmul(x, y),
            Opcode::Fdiv => b.fdiv(x, y),
            Opcode::Fcopysign => b.copysign(x, y),
            Opcode::Fmin => b.minimum(x, y),
            Opcode::Fmax => b.maximum(x, y),
            _ => return None,
        })
    }

    fn ternary(&mut self, opcode: Opcode, [x, y, z]: [Value; 3], ty: Type) -> Option<Value> {
        Some(match opcode {
            Opcode::Fma => self.b.fma(x, y, z),
            Opcode::Select => {
                let condition = self.is_true(x);
                self.b.select(condition, y, z)
            }
            Opcode::Bitselect => {
                let [mask, ones, zeros] = [x, y, z].map(|it| self.bits(it));
                let differences = self.b.xor(ones, zeros);
                let flipped = self.b.and(differences, mask);
                let bits = self.b.xor(zeros, flipped);
                self.reinterpret(bits, ty)
            }
            _ => return None,
        })
    }

    /// It takes floats too.
    fn bitwise(&mut self, operation: Binary<'a>, x: Value, y: Value) -> Value {
        let [left, right] = [x, y].map(|it| self.bits(it));
        let bits = operation(&mut self.b, left, right);
        self.reinterpret(bits, self.b.type_of(x))
    }

    /// The count has any type, and is taken modulo the width.
    fn shift(&mut self, operation: Binary<'a>, x: Value, count: Value) -> Value {
        let ty = self.b.type_of(x);
        let count = self.resize(count, ty);
        let count = self.b.and(count, self.b.num(ty.bits() - 1));
        operation(&mut self.b, x, count)
    }
}

fn checked<'a>(opcode: Opcode) -> Option<Checked<'a>> {
    Some(match opcode {
        Opcode::UaddOverflow => Builder::checked_uadd,
        Opcode::SaddOverflow => Builder::checked_sadd,
        Opcode::UsubOverflow => Builder::checked_usub,
        Opcode::SsubOverflow => Builder::checked_ssub,
        Opcode::UmulOverflow => Builder::checked_umul,
        Opcode::SmulOverflow => Builder::checked_smul,
        _ => return None,
    })
}

fn int_predicate(condition: IntCC) -> IntPredicate {
    match condition {
        IntCC::Equal => IntPredicate::Eq,
        IntCC::NotEqual => IntPredicate::Ne,
        IntCC::SignedLessThan => IntPredicate::Slt,
        IntCC::SignedLessThanOrEqual => IntPredicate::Sle,
        IntCC::SignedGreaterThan => IntPredicate::Sgt,
        IntCC::SignedGreaterThanOrEqual => IntPredicate::Sge,
        IntCC::UnsignedLessThan => IntPredicate::Ult,
        IntCC::UnsignedLessThanOrEqual => IntPredicate::Ule,
        IntCC::UnsignedGreaterThan => IntPredicate::Ugt,
        IntCC::UnsignedGreaterThanOrEqual => IntPredicate::Uge,
    }
}

fn float_predicate(condition: FloatCC) -> FloatPredicate {
    match condition {
        FloatCC::Ordered => FloatPredicate::Ord,
        FloatCC::Unordered => FloatPredicate::Uno,
        FloatCC::Equal => FloatPredicate::Oeq,
        FloatCC::NotEqual => FloatPredicate::Une,
        FloatCC::OrderedNotEqual => FloatPredicate::One,
        FloatCC::UnorderedOrEqual => FloatPredicate::Ueq,
        FloatCC::LessThan => FloatPredicate::Olt,
        FloatCC::LessThanOrEqual => FloatPredicate::Ole,
        FloatCC::GreaterThan => FloatPredicate::Ogt,
        FloatCC::GreaterThanOrEqual => FloatPredicate::Oge,
        FloatCC::UnorderedOrLessThan => FloatPredicate::Ult,
        FloatCC::UnorderedOrLessThanOrEqual => FloatPredicate::Ule,
        FloatCC::UnorderedOrGreaterThan => FloatPredicate::Ugt,
        FloatCC::UnorderedOrGreaterThanOrEqual => FloatPredicate::Uge,
    }
}
