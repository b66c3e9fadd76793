//! Conditions. A comparison is emitted anew right before each branch or `cmov` that tests it.

use super::layout::general_width;
use super::scalar::alu_opcodes;
use super::{Pieces, Selector, each};
use crate::codegen::select::condition_of;
use crate::ir::{FloatPredicate, IntPredicate, Op, Overflow, Value};
use crate::isa::x86::mir::Condition::{self, *};
use crate::isa::x86::mir::{Inst, Reg, Width};
use crate::isa::x86::table::Opcode::*;

/// How far back an instruction is sought that has set the wanted flags already.
const LOOK_BACK: usize = 6;

/// The width at which an instruction sees exactly these bits.
fn exact_width(bits: u32) -> Option<Width> {
    matches!(bits, 8 | 16 | 32 | 64).then(|| Width::holding(bits / 8))
}

impl Selector<'_> {
    /// Sets the flags, and returns the condition that they meet if the `i1` is true.
    pub(super) fn test(&mut self, value: Value) -> Condition {
        let (value, is_inverted) = self.complemented(value).map_or((value, false), |inner| (inner, true));
        let entry = self.entries[value.index()];
        let is_open = entry.home == self.block || !entry.is_computed() && self.is_in_reach(value);
        let condition = match (self.op(value), self.args(value)) {
            (Op::ICmp(_) | Op::FCmp(_) | Op::Overflows(_), _) if is_open => self.compare(value),
            (Op::ExtractLane, &[mask, lane]) if is_open => {
                let word = self.mask_word(mask);
                self.test_bit(word, self.lane_number(lane))
            }
            (Op::Trunc, &[source]) if is_open => self.test_low_bit(source),
            (Op::Call(_), _) if !entry.is_computed() => self.test_thrown(),
            _ => self.test_low_bit(value),
        };
        if is_inverted { condition.inverted() } else { condition }
    }

    fn test_low_bit(&mut self, value: Value) -> Condition {
        match self.absorb(value, Op::LShr) {
            Some([word, position]) if self.ty(word).bits() <= 64 && self.immediate(position).is_none() => {
                let width = general_width(self.ty(word).bits());
                let sources = [self.reg(word), self.shift_count(position, 8 * width.bytes())];
                self.inst(Bt, width, &sources);
                Below
            }
            _ => {
                let reg = self.reg(value);
                self.test_bit(reg, 0)
            }
        }
    }

    fn test_bit(&mut self, word: Reg, position: u32) -> Condition {
        if position >= 31 {
            self.inst_imm(BtImm, Width::B8, &[word], position.into());
            return Below;
        }
        self.inst_imm(TestImm, if position < 7 { Width::B1 } else { Width::B4 }, &[word], 1 << position);
        NotEqual
    }

    /// Emits a comparison or an overflow test.
    pub(super) fn compare(&mut self, value: Value) -> Condition {
        let left = self.arg(value, 0);
        let right = self.arg(value, 1);
        match self.op(value) {
            Op::FCmp(predicate) => self.compare_floats(predicate, left, right),
            Op::Overflows(kind) => self.test_overflow(kind, left, right),
            Op::ICmp(predicate) if self.ty(left).bits() > 64 => self.compare_wide(predicate, left, right),
            Op::ICmp(predicate) if self.immediate(left).is_some() => {
                self.compare_integers(predicate.swapped(), right, left)
            }
            Op::ICmp(predicate) => self.compare_integers(predicate, left, right),
            op => unreachable!("`{}` is no comparison", op.name()),
        }
    }

    fn compare_integers(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Condition {
        let bits = self.ty(left).bits();
        let signed = predicate.is_signed();
        let mut immediate = self.immediate(right);
        if predicate.is_equality()
            && let Some(equal) = immediate.and_then(|number| self.test_for_equality(left, number))
        {
            return if predicate == IntPredicate::Eq { equal } else { equal.inverted() };
        }
        let exact = exact_width(bits);
        if let Some(width) = exact
            && predicate.is_equality()
            && width >= Width::B4
            && let Some((next, step)) = self.stepped(left)
            && immediate.is_none()
            && self.is_invariant(right)
        {
            let bound = self.hoisted(|this| {
                let bound = this.reg(right);
                this.once(Inst::new(AddImm, width, &[bound]).imm(step))
            });
            self.inst(Cmp, width, &[next, bound]);
            return condition_of(predicate);
        }
        let width = exact.unwrap_or(general_width(bits));
        let operand =
            |this: &mut Self, value| if exact.is_some() { this.reg(value) } else { this.extended(value, signed) };
        if exact.is_none() && !signed {
            immediate = self.function.as_constant(right).and_then(|bits| i32::try_from(bits).ok()).map(i64::from);
        }
        let first = operand(self, left);
        let (inst, condition) = match (predicate, immediate) {
            (IntPredicate::Slt, Some(0)) => (Inst::new(Test, width, &[first, first]), Sign),
            (IntPredicate::Sgt, Some(-1)) => (Inst::new(Test, width, &[first, first]), NoSign),
            (IntPredicate::Slt, Some(1)) => (Inst::new(Test, width, &[first, first]), LessOrEqual),
            (_, Some(0)) => (Inst::new(Test, width, &[first, first]), condition_of(predicate)),
            (_, Some(number)) => (Inst::new(CmpImm, width, &[first]).imm(number), condition_of(predicate)),
            (_, None) => (Inst::new(Cmp, width, &[first, operand(self, right)]), condition_of(predicate)),
        };
        self.emit(inst);
        condition
    }

    /// A counter's next value and its step, if this block has computed it. Testing that instead
    /// lets the two share a register.
    fn stepped(&mut self, counter: Value) -> Option<(Reg, i64)> {
        if self.args(counter).len() != 2 {
            return None;
        }
        let next = self.function.incoming(counter, self.block)?;
        let [start, step] = self.function.made_by(next, Op::Add)?;
        if start != counter || !self.entries[next.index()].is_computed() {
            return None;
        }
        let step = self.immediate(step)?;
        Some((self.reg(next), step))
    }

    /// Tests whether a mask, or some bits, equal zero or all ones, without computing them.
    fn test_for_equality(&mut self, value: Value, number: i64) -> Option<Condition> {
        if let Some([mask]) = self.function.made_by(value, Op::Bitcast) {
            let is_all_or_none = self.is_mask(mask) && matches!(number, 0 | -1);
            return if is_all_or_none { self.test_mask(mask, number != 0) } else { None };
        }
        if number != 0 {
            return None;
        }
        let [left, right] = self.absorb(value, Op::And)?;
        let width = exact_width(self.ty(value).bits())?;
        let inst = match self.immediate(right) {
            Some(1) => return Some(self.test_low_bit(left).inverted()),
            Some(bits @ 0..128) => Inst::new(TestImm, Width::B1, &[self.reg(left)]).imm(bits),
            Some(bits) => Inst::new(TestImm, width, &[self.reg(left)]).imm(bits),
            None => Inst::new(Test, width, &[self.reg(left), self.reg(right)]),
        };
        self.emit(inst);
        Some(Equal)
    }

    fn compare_wide(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Condition {
        use IntPredicate::*;
        if matches!(predicate, Ugt | Ule | Sgt | Sle) {
            return self.compare_wide(predicate.swapped(), right, left);
        }
        let [a, b] = [left, right].map(|value| self.extended_halves(value, predicate.is_signed()));
        if predicate.is_equality() {
            let differences = [0, 1].map(|half| self.inst(Xor, Width::B8, &[a[half], b[half]]));
            self.inst(Or, Width::B8, &differences);
        } else {
            self.inst(Cmp, Width::B8, &[a[0], b[0]]);
            self.inst(Sbb, Width::B8, &[a[1], b[1]]);
        }
        condition_of(predicate)
    }

    fn compare_floats(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Condition {
        use FloatPredicate::*;
        let condition = match predicate {
            Olt | Ole | Ugt | Uge => return self.compare_floats(predicate.swapped(), right, left),
            False | True => {
                let zero = self.integer(0);
                self.inst(Test, Width::B4, &[zero, zero]);
                return if predicate == True { Equal } else { NotEqual };
            }
            Oeq => EqualAndNoParity,
            Une => NotEqualOrParity,
            Ogt => Above,
            Oge => AboveOrEqual,
            Ult => Below,
            Ule => BelowOrEqual,
            One => NotEqual,
            Ueq => Equal,
            Ord => NoParity,
            Uno => Parity,
        };
        let sources = [self.reg(left), self.reg(right)];
        self.inst(if self.ty(left).bits() == 32 { Ucomiss } else { Ucomisd }, Width::B16, &sources);
        condition
    }

    fn test_overflow(&mut self, kind: Overflow, left: Value, right: Value) -> Condition {
        let width = Width::holding(self.ty(left).bytes());
        let first = self.reg(left);
        let inst = match (kind, self.immediate(right)) {
            (Overflow::UMul, _) => Inst::new(MulWide, width, &[self.reg(right), first]),
            (Overflow::SMul, _) => Inst::new(Imul, width, &[first, self.reg(right)]),
            (_, Some(number)) => Inst::new(alu_opcodes(kind.op())[1], width, &[first]).imm(number),
            (_, None) => Inst::new(alu_opcodes(kind.op())[0], width, &[first, self.reg(right)]),
        };
        let machine = &self.out.function;
        let mut latest = machine[self.out.block].insts.iter().rev().take(LOOK_BACK).map(|&id| machine[id]);
        if latest.find(|it| it.row().writes_flags()).is_none_or(|it| it.defining(Reg::NONE) != inst) {
            self.emit(inst);
        }
        if matches!(kind, Overflow::UAdd | Overflow::USub) { Below } else { Condition::Overflow }
    }

    /// Whether the flags meet a condition, as 0 or 1.
    pub(super) fn set(&mut self, condition: Condition) -> Reg {
        let mut set = |condition| self.emit(Inst::new(Set, Width::B1, &[]).condition(condition));
        let (sources, op) = match condition {
            EqualAndNoParity => ([set(Equal), set(NoParity)], Some(And)),
            NotEqualOrParity => ([set(NotEqual), set(Parity)], Some(Or)),
            _ => ([set(condition); 2], None),
        };
        let byte = op.map_or(sources[0], |op| self.inst(op, Width::B4, &sources));
        let bit = self.inst(MovzxByte, Width::B4, &[byte]);
        self.note_zero(bit, 1)
    }

    /// Selects between two integers of any width.
    pub(super) fn choose(&mut self, condition: Value, width: Width, then: Value, otherwise: Value) -> Pieces {
        let mut then = self.pieces(then);
        let mut otherwise = self.pieces(otherwise);
        let conditions = match self.test(condition) {
            NotEqualOrParity => [Some(NotEqual), Some(Parity)],
            EqualAndNoParity => {
                std::mem::swap(&mut then, &mut otherwise);
                [Some(NotEqual), Some(Parity)]
            }
            condition => [Some(condition), None],
        };
        let choose = |index: usize| {
            let then = then[index];
            let mut chosen = otherwise[index];
            let zero = self.known(then).zero.max(self.known(chosen).zero);
            for condition in conditions.into_iter().flatten() {
                chosen = self.emit(Inst::new(Cmov, width, &[chosen, then]).condition(condition));
            }
            self.note_zero(chosen, zero.into())
        };
        each(then.len(), choose)
    }
}
