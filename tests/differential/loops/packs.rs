//! Like operations side by side in one iteration, and near misses of them.

use vplan::ir::Type;

use super::expressions::{INTEGERS, TYPES};
use super::forms::Form;
use super::input::Quantity;
use super::writer::{Value, Writer, constant};

const COUNTS: [usize; 10] = [4, 2, 3, 4, 8, 5, 6, 2, 16, 7];

/// Stores a record's fields, which are computed alike from others.
pub fn records(w: &Writer) {
    let ty = w.type_among(&TYPES);
    let count = w.pick(&COUNTS);
    w.intend(Form::PackedRecords);
    let target = Records::new(w, ty, count, true);
    let source = if w.one_in(3) { target } else { Records::new(w, ty, count, false) };
    let order = order(w, count);
    let skipped = w.one_in(5).then(|| w.below(count));
    let steps = Steps::new(w, ty, count);
    // One field after the other, each load may see the store before it.
    let early = w.one_in(2).then(|| steps.run(w, &source.load(w, &order)));
    for at in self::order(w, count).into_iter().filter(|&at| Some(at) != skipped) {
        let value = match &early {
            Some(values) => values[at],
            None => steps.run_one(w, at, w.load(ty, source.field(w, order[at]))),
        };
        w.store(value, target.field(w, at));
    }
}

/// Carried values that are computed alike, from each other too.
pub fn carried(w: &Writer) {
    let ty = w.type_among(&TYPES);
    let count = w.pick(&COUNTS);
    w.intend(Form::PackedPhis);
    let escapes = w.below(4);
    let carry = |at: usize| w.carry(w.invariant(ty), escapes > 1 || escapes == 1 && at == 1);
    let (slots, phis): (Vec<_>, Vec<_>) = (0..count).map(carry).unzip();
    let (late_slots, late): (Vec<_>, Vec<_>) = (0..if w.one_in(3) { count } else { 0 }).map(carry).unzip();
    let op = match ty.is_float() {
        true => w.pick(&["fadd", "fsub", "fmul", "llvm.minimum"]),
        false => w.pick(&["add", "add", "xor", "sub", "llvm.smax", "mul"]),
    };
    let inputs = Steps::new(w, ty, count).run(w, &Records::new(w, ty, count, false).load(w, &order(w, count)));
    let order = order(w, count);
    let mut next = Vec::from_iter((0..count).map(|at| w.binary(op, phis[order[at]], inputs[at])));
    for (at, &slot) in late_slots.iter().enumerate() {
        next[at] = w.binary(op, next[at], late[at]);
        w.set(slot, phis[at]);
    }
    let is_conditional = w.one_in(6);
    for (at, &slot) in slots.iter().enumerate() {
        let keeps = is_conditional.then(|| w.comparison(inputs[at]));
        w.set(slot, keeps.map_or(next[at], |keeps| w.select(keeps, phis[at], next[at])));
    }
    match w.below(4) {
        0 | 1 => {}
        2 => w.write(w.pick(&next)),
        _ => {
            let target = Records::new(w, ty, count, true);
            (0..count).for_each(|at| w.store(next[at], target.field(w, at)));
        }
    }
}

/// A sum of like terms, which a reduction takes in or a store gets.
pub fn sum(w: &Writer) {
    let narrow = w.type_among(&INTEGERS);
    let ty = if w.one_in(2) { narrow } else { w.pick(&[Type::I32, Type::I64, Type::I16]) };
    let count = w.pick(&[8, 4, 16, 2, 3, 6]);
    w.intend(Form::PackedTerms);
    let [a, b] = [(); 2].map(|()| Records::new(w, narrow, count, false).load(w, &order(w, count)));
    let extend = w.pick(&["zext", "sext"]);
    let form = w.below(4);
    let term = |at: usize| {
        let [a, b] = [a[at], b[at]].map(|it| w.resize(extend, it, ty));
        match form {
            0 => a,
            1 => w.commuted("mul", a, b),
            2 => w.intrinsic("llvm.abs", &[w.binary("sub", a, b), constant(Type::I1, 0)]),
            _ => w.select(w.binary("icmp ugt", a, b), w.binary("sub", a, b), w.binary("sub", b, a)),
        }
    };
    let op = w.pick(&["add", "add", "add", "xor", "llvm.umax"]);
    let odd = w.one_in(6).then(|| w.operand(ty, 0));
    let carried = (!w.one_in(4)).then(|| w.carry(w.invariant(ty), true));
    let terms = carried.map(|it| it.1).into_iter().chain((0..count).map(term)).chain(odd);
    let total = terms.reduce(|sum, term| w.commuted(op, sum, term)).unwrap();
    match carried {
        Some((slot, _)) => w.set(slot, total),
        None => w.write(total),
    }
}

/// Mostly each field in its place.
fn order(w: &Writer, count: usize) -> Vec<usize> {
    let form = w.below(12);
    let turn = w.below(count);
    let field = |at: usize| match form {
        0..8 => at,
        8 => (at ^ 1).min(count - 1),
        9 => count - 1 - at,
        _ => (at + turn) % count,
    };
    (0..count).map(field).collect()
}

/// One iteration's record in some array.
#[derive(Clone, Copy)]
struct Records {
    ty: Type,
    array: Value,
    first: Value,
    has_field_pointers: bool,
}

impl Records {
    /// Records that lie one after the other, downwards, on a ring, with gaps, over each other, at a pitch, at an index, or in one place.
    fn new(w: &Writer, ty: Type, count: usize, written: bool) -> Records {
        let index = w.index.get();
        let form = w.below(16);
        let shift = w.pick(&[0, 0, 0, 0, 0, 1, count, 2 * count + 1]);
        let last = shift + count - 1;
        let strided =
            |index, size: usize| (w.with("mul nuw nsw", index, size as i64), Quantity::Indices.times(size, last));
        let (first, extent) = match form {
            0..7 => strided(index, count),
            7 => {
                let size = (count + 1).next_power_of_two();
                let place = w.with("and", w.binary("add", index, w.quantity(Quantity::Distance)), 15);
                (w.with("mul nuw nsw", place, size as i64), Quantity::Once.plus(15 * size + last))
            }
            8 => strided(w.binary("sub nsw", w.with("add", w.quantity(Quantity::Indices), -1), index), count),
            9 => strided(index, (count + 1).next_power_of_two()),
            10 => strided(index, 1 + w.below(count)),
            11 | 12 => (w.binary("mul nsw", index, w.quantity(Quantity::Stride)), Quantity::Strided.plus(last)),
            13 | 14 => {
                let size = w.pick(&[count, count, 1]);
                let chosen = w.cast("zext", w.with("and", w.value(Type::I8), 7), Type::I64);
                (w.with("mul nuw nsw", chosen, size as i64), Quantity::Once.plus(7 * size + last))
            }
            _ => (constant(Type::I64, 0), Quantity::Once.plus(last)),
        };
        let first = w.with("add nsw", first, shift as i64);
        Records { ty, array: w.array(ty, extent, written), first, has_field_pointers: w.one_in(2) }
    }

    fn field(self, w: &Writer, at: usize) -> Value {
        if self.has_field_pointers {
            return w.element(self.ty, w.element(self.ty, self.array, self.first), constant(Type::I64, at as i64));
        }
        w.element(self.ty, self.array, w.with("add nsw", self.first, at as i64))
    }

    fn load(self, w: &Writer, fields: &[usize]) -> Vec<Value> {
        fields.iter().map(|&at| w.load(self.ty, self.field(w, at))).collect()
    }
}

struct Steps(Vec<Step>);

/// An operation, with a second operand for each field.
struct Step {
    op: &'static str,
    operands: Vec<Value>,
    /// A field that does without it, or has another.
    odd: Option<(usize, Option<&'static str>)>,
}

impl Steps {
    fn new(w: &Writer, ty: Type, count: usize) -> Steps {
        let ops: &[&str] = match ty.is_float() {
            true => {
                &["fmul", "fadd", "fsub", "fdiv", "llvm.fmuladd", "fcmp olt", "alternate", "fneg", "convert", "branch"]
            }
            false => {
                &["add", "sub", "mul", "xor", "llvm.smin", "icmp ult", "shift", "udiv", "alternate", "wide", "branch"]
            }
        };
        let step = |_| {
            let operands = match w.below(7) {
                0 | 1 => (0..count).map(|_| w.invariant(ty)).collect(),
                2 | 3 => Records::new(w, ty, count, false).load(w, &order(w, count)),
                4 => vec![w.invariant(ty); count],
                5 => vec![w.read(ty); count],
                _ => Records::new(w, ty, count, false).load(w, &vec![w.below(count); count]),
            };
            let odd = w.one_in(4).then(|| (w.below(count), w.one_in(2).then(|| w.pick(ops))));
            Step { op: w.pick(ops), operands, odd }
        };
        Steps((0..w.pick(&[1, 1, 2, 3, 0])).map(step).collect())
    }

    fn run(&self, w: &Writer, values: &[Value]) -> Vec<Value> {
        values.iter().enumerate().map(|(at, &value)| self.run_one(w, at, value)).collect()
    }

    fn run_one(&self, w: &Writer, at: usize, value: Value) -> Value {
        self.0.iter().fold(value, |left, Step { op, operands, odd }| {
            let op = odd.filter(|odd| odd.0 == at).map_or(Some(*op), |odd| odd.1);
            op.map_or(left, |op| compute(w, op, at, left, operands[at]))
        })
    }
}

fn compute(w: &Writer, op: &str, at: usize, left: Value, right: Value) -> Value {
    let ty = left.ty;
    let [add, subtract] = if ty.is_float() { ["fadd", "fsub"] } else { ["add", "sub"] };
    match op {
        "llvm.fmuladd" => w.intrinsic(op, &[left, right, left]),
        "fcmp olt" | "icmp ult" => w.select(w.binary(op, left, right), left, constant(ty, 7)),
        "alternate" => w.binary([subtract, add][at % 2], left, right),
        "fneg" => w.emit(ty, format_args!("fneg {left}")),
        "convert" => w.cast("fptrunc", w.with("fmul", w.cast("fpext", left, Type::F64), 3), ty),
        "shift" => w.with(if at % 3 == 2 { "mul" } else { "shl" }, left, at as i64 % 7),
        "udiv" => w.with(op, left, 3),
        "wide" => {
            let [left, right] = [left, right].map(|it| w.cast("zext", it, Type::I64));
            w.cast("trunc", w.with("lshr", w.binary("mul", left, right), 5), ty)
        }
        "branch" => {
            let test = if ty.is_float() { "fcmp ogt" } else { "icmp sgt" };
            w.when(w.binary(test, left, right), right, || w.binary(subtract, w.binary(add, left, left), right))
        }
        _ if at % 3 == 1 && ["add", "mul", "xor", "fadd", "fmul"].contains(&op) => w.binary(op, right, left),
        _ => w.binary(op, left, right),
    }
}
