//! Conditions. A comparison is emitted right before each branch or select that tests it, unless the flags hold it still.

use smallvec::SmallVec;

use super::Selector;
use super::layout::general_width;
use crate::codegen::select::condition_of;
use crate::ir::{FloatPredicate, IntPredicate, Op, Overflow, Value};
use crate::isa::aarch64::mir::Condition::{self, *};
use crate::isa::aarch64::mir::{Inst, Reg, Width};
use crate::isa::aarch64::reg::ZERO;
use crate::isa::aarch64::table::Field;
use crate::isa::aarch64::table::Opcode::*;

/// How far back an instruction is sought that has set the wanted flags already.
const LOOK_BACK: usize = 8;
/// The most comparisons that are chained through the flags.
const LONGEST_CHAIN: usize = 4;

/// The immediate of a comparison that is made if `when` holds, and else leaves flags that meet `otherwise`.
fn conditionally(when: Condition, otherwise: Condition) -> i64 {
    let flags = match otherwise {
        Less | Sign => 8,
        Equal | LessOrEqual => 4,
        Above | AboveOrEqual => 2,
        Condition::Overflow => 1,
        _ => 0,
    };
    flags << 8 | when as i64
}

impl Selector<'_> {
    /// Sets the flags, and returns the condition that they meet if the `i1` is true.
    pub(super) fn test(&mut self, value: Value) -> Condition {
        let (value, is_inverted) = self.complemented(value).map_or((value, false), |inner| (inner, true));
        let entry = self.entries[value.index()];
        let is_open = entry.home == self.block || !entry.is_computed() && self.is_in_reach(value);
        let mut chain = SmallVec::new();
        let condition = match (self.op(value), self.args(value)) {
            (Op::ICmp(_) | Op::FCmp(_) | Op::Overflows(_), _) if is_open => self.compare(value),
            (Op::And | Op::Or, _) if self.is_chain(value, LONGEST_CHAIN) => {
                let condition = self.chain(value, &mut chain);
                chain.into_iter().for_each(|inst| _ = self.emit(inst));
                condition
            }
            (Op::ExtractLane, &[mask, lane]) if is_open => self.test_lane(mask, self.lane_number(lane)),
            (Op::Call(_), _) if !entry.is_computed() => self.test_thrown(),
            _ => {
                let reg = self.reg(value);
                self.test_bits(reg, 1)
            }
        };
        if is_inverted { condition.inverted() } else { condition }
    }

    pub(super) fn set_flags(&mut self, inst: Inst) {
        let machine = &self.out.function;
        let mut latest = machine[self.out.block].insts.iter().rev().take(LOOK_BACK).map(|&id| machine[id]);
        if latest.find(Inst::writes_flags).is_none_or(|it| it.defining(Reg::NONE) != inst) {
            self.emit(inst);
        }
    }

    /// The condition that any of some bits is set.
    pub(super) fn test_bits(&mut self, word: Reg, bits: u64) -> Condition {
        let width = general_width(64 - bits.leading_zeros());
        let inst = match Field::Logical.fits(bits as i64, width) {
            true => Inst::new(TstImm, width, &[word]).imm(bits as i64),
            false => Inst::new(Tst, width, &[word, self.integer(bits)]),
        };
        self.set_flags(inst);
        NotEqual
    }

    /// Whether a value joins at most so many comparisons of words, each with the ones before it.
    fn is_chain(&self, value: Value, most: usize) -> bool {
        let is_link = |value: Value| {
            let is_of_words = || self.ty(self.arg(value, 0)).bits() <= 64 && self.op(self.arg(value, 0)) != Op::Bitcast;
            matches!(self.op(value), Op::ICmp(_)) && self.is_private(value) && is_of_words()
        };
        match (self.op(value), self.args(value)) {
            (Op::And | Op::Or, &[earlier, last]) => {
                most > 1 && self.is_private(value) && is_link(last) && self.is_chain(earlier, most - 1)
            }
            _ => is_link(value),
        }
    }

    /// All operands are made before any instruction is emitted, since making one may change the flags.
    fn chain(&mut self, value: Value, insts: &mut SmallVec<[Inst; LONGEST_CHAIN]>) -> Condition {
        let (last, before) = match self.op(value) {
            Op::ICmp(_) => (value, None),
            _ => (self.arg(value, 1), Some(self.chain(self.arg(value, 0), insts))),
        };
        let Op::ICmp(predicate) = self.op(last) else { unreachable!("a chain is of comparisons") };
        let (mut inst, condition) = self.comparison(predicate, self.arg(last, 0), self.arg(last, 1), before.is_some());
        inst.imm |= match before {
            Some(before) if self.op(value) == Op::And => conditionally(before, condition.inverted()),
            Some(before) => conditionally(before.inverted(), condition),
            None => 0,
        };
        insts.push(inst);
        condition
    }

    /// Emits a comparison or an overflow test.
    pub(super) fn compare(&mut self, value: Value) -> Condition {
        let left = self.arg(value, 0);
        let right = self.arg(value, 1);
        match self.op(value) {
            Op::FCmp(predicate) => self.compare_floats(predicate, left, right),
            Op::Overflows(kind) => {
                let sources = [self.reg(left), self.reg(right)];
                let op = if kind.op() == Op::Add { Adds } else { Subs };
                self.set_flags(Inst::new(op, general_width(self.ty(left).bits()), &sources));
                match kind {
                    Overflow::UAdd => AboveOrEqual,
                    Overflow::USub => Below,
                    _ => Condition::Overflow,
                }
            }
            Op::ICmp(predicate) if self.ty(left).bits() > 64 => self.compare_wide(predicate, left, right),
            Op::ICmp(predicate) => {
                if predicate.is_equality()
                    && let Some(equal) = self.small(right).and_then(|number| self.test_for_equality(left, number))
                {
                    return if predicate == IntPredicate::Eq { equal } else { equal.inverted() };
                }
                let (inst, condition) = self.comparison(predicate, left, right, false);
                self.set_flags(inst);
                condition
            }
            op => unreachable!("`{}` is no comparison", op.name()),
        }
    }

    fn comparison(
        &mut self,
        predicate: IntPredicate,
        left: Value,
        right: Value,
        is_chained: bool,
    ) -> (Inst, Condition) {
        if self.small(left).is_some() && self.small(right).is_none() {
            return self.comparison(predicate.swapped(), right, left, is_chained);
        }
        let bits = self.ty(left).bits();
        let width = general_width(bits);
        let signed = predicate.is_signed();
        let first = self.exact(left, signed);
        let is_as_it_is = signed || bits == 8 * width.bytes();
        let number = if is_as_it_is { self.small(right) } else { self.function.as_constant(right).map(|it| it as i64) };
        let fits = |number: i64| !is_chained && Field::Arithmetic.fits(number, width);
        let inst = match (predicate, number) {
            (IntPredicate::Slt, Some(0)) if !is_chained => return (Inst::new(CmpImm, width, &[first]), Sign),
            (IntPredicate::Sgt, Some(-1)) if !is_chained => return (Inst::new(CmpImm, width, &[first]), NoSign),
            (_, Some(number @ 0..32)) if is_chained => Inst::new(CcmpImm, width, &[first]).imm(number << 16),
            (_, Some(number)) if fits(number) => Inst::new(CmpImm, width, &[first]).imm(number),
            (_, Some(number)) if fits(number.wrapping_neg()) => Inst::new(CmnImm, width, &[first]).imm(-number),
            _ => Inst::new(if is_chained { Ccmp } else { Cmp }, width, &[first, self.exact(right, signed)]),
        };
        (inst, condition_of(predicate))
    }

    /// Tests whether a mask, or some bits, equal zero or all ones, without computing them.
    fn test_for_equality(&mut self, value: Value, number: i64) -> Option<Condition> {
        if let Some([mask]) = self.function.made_by(value, Op::Bitcast) {
            let is_all_or_none = self.is_mask(mask) && matches!(number, 0 | -1);
            return if is_all_or_none { self.test_mask(mask, number != 0) } else { None };
        }
        let [left, right] = self.absorb(value, Op::And).filter(|_| number == 0)?;
        let bits = self.ty(value).bits();
        if let Some(kept) = self.function.as_constant(right) {
            let word = self.reg(left);
            return Some(self.test_bits(word, kept as u64).inverted());
        }
        let sources = [self.reg(left), self.exact(right, false)];
        self.set_flags(Inst::new(Tst, general_width(bits), &sources));
        Some(Equal)
    }

    fn compare_wide(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Condition {
        use IntPredicate::*;
        if matches!(predicate, Ugt | Ule | Sgt | Sle) {
            return self.compare_wide(predicate.swapped(), right, left);
        }
        let [a, b] = [left, right].map(|value| self.extended_halves(value, predicate.is_signed()));
        self.inst(Cmp, Width::B8, &[a[0], b[0]]);
        let (op, imm) = if predicate.is_equality() { (Ccmp, conditionally(Equal, NotEqual)) } else { (Sbcs, 0) };
        self.inst_imm(op, Width::B8, &[a[1], b[1]], imm);
        condition_of(predicate)
    }

    fn compare_floats(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Condition {
        use FloatPredicate::*;
        let width = Width::holding(self.ty(left).bytes());
        let first = self.reg(left);
        let condition = match predicate {
            False | True => {
                self.inst(Cmp, Width::B4, &[ZERO, ZERO]);
                return if predicate == True { Equal } else { NotEqual };
            }
            One | Ueq => {
                let sources = [first, self.reg(right)];
                self.inst(Fcmp, width, &sources);
                self.inst_imm(Fccmp, width, &sources, conditionally(NoOverflow, Equal));
                return if predicate == Ueq { Equal } else { NotEqual };
            }
            Oeq => Equal,
            Une => NotEqual,
            Ogt => Greater,
            Ule => LessOrEqual,
            Oge => GreaterOrEqual,
            Ult => Less,
            Olt => Sign,
            Uge => NoSign,
            Ole => BelowOrEqual,
            Ugt => Above,
            Ord => NoOverflow,
            Uno => Condition::Overflow,
        };
        let inst = match self.function.as_constant(right) {
            Some(0) => Inst::new(FcmpZero, width, &[first]),
            _ => Inst::new(Fcmp, width, &[first, self.reg(right)]),
        };
        self.set_flags(inst);
        condition
    }

    /// Whether the flags meet a condition, as 0 or 1.
    pub(super) fn set(&mut self, condition: Condition) -> Reg {
        let bit = self.emit(Inst::new(Cset, Width::B4, &[]).condition(condition));
        self.note_zero(bit, 1)
    }

    /// Selects between two integers of at most 64 bits. The second may be stepped, inverted or negated on the way.
    pub(super) fn choose(&mut self, width: Width, condition: Value, arms: [Value; 2]) -> Reg {
        let changed = |arm: Value| match (self.op(arm), self.args(arm)) {
            _ if !self.is_private(arm) => None,
            (Op::Add, &[source, step]) if self.small(step) == Some(1) => Some((Csinc, source)),
            (Op::Xor, &[source, ones]) if self.small(ones) == Some(-1) => Some((Csinv, source)),
            (Op::Sub, &[zero, source]) if self.small(zero) == Some(0) => Some((Csneg, source)),
            _ => None,
        };
        let found = [1, 0].into_iter().find_map(|side| Some((side, changed(arms[side])?)));
        let (side, (op, second)) = found.unwrap_or((1, (Csel, arms[1])));
        let sources = [self.reg_or_zero(arms[1 - side]), self.reg_or_zero(second)];
        let holds = self.test(condition);
        let chosen =
            self.emit(Inst::new(op, width, &sources).condition(if side == 1 { holds } else { holds.inverted() }));
        let zero = sources.map(|reg| if reg == ZERO { 0 } else { self.known(reg).zero });
        if op == Csel { self.note_zero(chosen, zero[0].max(zero[1]).into()) } else { chosen }
    }
}
