//! Records whose fields are all computed alike, so that the work can be done on them as they lie in memory.

use vplan::ir::Type;

use super::expressions::TYPES;
use super::forms::Form;
use super::input::Quantity;
use super::writer::{Value, Writer, constant};

pub fn whole_records(w: &Writer) {
    let ty = w.type_among(&TYPES);
    let count = w.pick(&[2, 3, 4, 4, 2, 5, 8]);
    let has_plain_field = w.one_in(2);
    w.intend(if has_plain_field { Form::RecordsWithPlainField } else { Form::WholeRecords });
    let target = Records::new(w, ty, count, true);
    let source = match w.below(6) {
        0..3 => Records::new(w, ty, count, false),
        3 => Records::new(w, ty, w.pick(&[3, 4]), false),
        _ => target,
    };
    let mut loaded = source.load(w, count);
    if w.one_in(6) {
        loaded.rotate_left(1);
    }
    let mut fields = loaded.clone();
    for _ in 0..w.pick(&[1, 1, 2, 3]) {
        fields = compute_alike(w, &fields, &second_operands(w, &loaded));
    }
    if has_plain_field {
        let at = count - 1 - w.below(count);
        fields[at] = if w.one_in(2) { w.invariant(ty) } else { loaded[at] };
    }
    for (at, &field) in fields.iter().enumerate() {
        w.store(field, target.field(w, at));
    }
}

/// An array with a record for each index.
#[derive(Clone, Copy)]
struct Records {
    array: Value,
    ty: Type,
    fields: usize,
}

impl Records {
    fn new(w: &Writer, ty: Type, fields: usize, written: bool) -> Records {
        Records { array: w.array(ty, Quantity::Indices.times(fields, fields - 1), written), ty, fields }
    }

    fn field(self, w: &Writer, at: usize) -> Value {
        let first = w.with("mul nuw nsw", w.index.get(), self.fields as i64);
        w.element(self.ty, self.array, w.with("add nuw nsw", first, at as i64))
    }

    /// So many fields, starting over if the record has fewer.
    fn load(self, w: &Writer, count: usize) -> Vec<Value> {
        (0..count).map(|at| w.load(self.ty, self.field(w, at % self.fields))).collect()
    }
}

/// A value for each of the loaded fields.
fn second_operands(w: &Writer, loaded: &[Value]) -> Vec<Value> {
    let ty = loaded[0].ty;
    let count = loaded.len();
    match w.below(6) {
        0 | 1 => loaded.iter().map(|_| w.invariant(ty)).collect(),
        2 => Records::new(w, ty, count, false).load(w, count),
        3 => vec![w.invariant(ty); count],
        4 => vec![w.read(ty); count],
        _ => vec![w.pick(loaded); count],
    }
}

fn compute_alike(w: &Writer, left: &[Value], right: &[Value]) -> Vec<Value> {
    let op = match left[0].ty.is_float() {
        true => w.pick(&["fmul", "fadd", "fsub", "fdiv", "llvm.fmuladd", "fcmp olt", "alternate"]),
        false => w.pick(&["add", "sub", "mul", "xor", "llvm.smin", "llvm.uadd.sat", "icmp ult", "lshr", "udiv"]),
    };
    let compute = |at: usize| match op {
        "llvm.fmuladd" => w.intrinsic(op, &[left[at], right[at], left[at]]),
        "fcmp olt" | "icmp ult" => w.select(w.binary(op, left[at], right[at]), left[at], constant(left[at].ty, 7)),
        "alternate" => w.binary(["fsub", "fadd"][at % 2], left[at], right[at]),
        "lshr" | "udiv" => w.with(op, left[at], 3),
        "add" | "fmul" => w.commuted(op, left[at], right[at]),
        _ => w.binary(op, left[at], right[at]),
    };
    (0..left.len()).map(compute).collect()
}
