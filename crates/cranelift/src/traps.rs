//! Traps, and the operations that have them. Each is a branch to a cold block, so a loop has it as an early exit.

use cranelift_codegen::ir::{Opcode, TrapCode};
use vplan::ir::{Block, Effects, Extension, FloatPredicate, IntPredicate, Param, Signature, Type, Value};

use crate::Error;
use crate::values::Translation;

impl Translation<'_> {
    pub fn trap(&mut self, code: TrapCode) {
        let block = self.trap_block(code);
        self.b.jump(block);
    }

    pub fn trap_if(&mut self, condition: Value, code: TrapCode) {
        let block = self.trap_block(code);
        let next = self.b.new_block("checked");
        self.b.branch(condition, block, next);
        self.b.switch_to(next);
    }

    fn trap_block(&mut self, code: TrapCode) -> Block {
        if let Some(&(_, block)) = self.traps.iter().find(|trap| trap.0 == code) {
            return block;
        }
        let block = self.b.new_block(&code.to_string());
        self.traps.push((code, block));
        block
    }

    /// Fills the blocks of the traps.
    pub fn raise_traps(&mut self) -> Result<(), Error> {
        for (code, block) in std::mem::take(&mut self.traps) {
            self.b.switch_to(block);
            if let Some(name) = &self.choices.trap_handler {
                let signature = Signature::new([Param::extended(Type::I8, Extension::Zero)], Type::VOID);
                let handler = self.b.module().declare_function(name, signature, Effects::UNKNOWN)?;
                self.b.call(handler, &[self.b.num(code.as_raw().get())]);
            }
            self.b.trap();
        }
        Ok(())
    }

    pub fn divide(&mut self, opcode: Opcode, x: Value, y: Value) -> Value {
        let is_zero = self.compare(IntPredicate::Eq, y, 0);
        self.trap_if(is_zero, TrapCode::INTEGER_DIVISION_BY_ZERO);
        match opcode {
            Opcode::Udiv => self.b.udiv(x, y),
            Opcode::Urem => self.b.urem(x, y),
            Opcode::Sdiv => {
                let is_minimum = self.compare(IntPredicate::Eq, x, i128::MIN >> (128 - self.b.type_of(x).bits()));
                let is_minus_one = self.compare(IntPredicate::Eq, y, -1);
                let overflows = self.b.and(is_minimum, is_minus_one);
                self.trap_if(overflows, TrapCode::INTEGER_OVERFLOW);
                self.b.sdiv(x, y)
            }
            _ => {
                // The remainder by 1 is the same, and is defined for the minimum too.
                let is_minus_one = self.compare(IntPredicate::Eq, y, -1);
                let divisor = self.b.select(is_minus_one, self.b.num(1), y);
                self.b.srem(x, divisor)
            }
        }
    }

    pub fn convert_or_trap(&mut self, x: Value, to: Type, is_signed: bool) -> Value {
        let is_nan = self.b.fcmp(FloatPredicate::Uno, x, x);
        self.trap_if(is_nan, TrapCode::BAD_CONVERSION_TO_INTEGER);
        let end = 2_f64.powi(to.bits() as i32 - i32::from(is_signed));
        let [least, end] = [if is_signed { -end } else { 0.0 }, end].map(|it| self.b.float(self.b.type_of(x), it));
        let whole = self.b.ftrunc(x);
        let is_below = self.b.fcmp(FloatPredicate::Olt, whole, least);
        let is_above = self.b.fcmp(FloatPredicate::Oge, whole, end);
        let overflows = self.b.or(is_below, is_above);
        self.trap_if(overflows, TrapCode::INTEGER_OVERFLOW);
        if is_signed { self.b.fptosi(x, to) } else { self.b.fptoui(x, to) }
    }
}
