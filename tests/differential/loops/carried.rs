//! Statements whose values go from one iteration to the next.

use vplan::ir::Type;

use super::expressions::{FLOATS, INTEGERS, TYPES};
use super::input::Quantity;
use super::writer::{Value, Writer, constant};

/// A whole number so small that sums of them are exact in any order.
fn exact_float(w: &Writer, ty: Type) -> Value {
    w.cast("sitofp", w.with("ashr", w.value(Type::I8), 2), ty)
}

/// A start value, and a step of an associative operation or of one that nearly is.
fn accumulator(w: &Writer) -> (Value, impl Fn(Value) -> Value) {
    let (ty, is_loose) = (w.type_among(&TYPES), w.one_in(2));
    let op = match (ty.is_float(), is_loose) {
        (false, _) => w.pick(&[
            "add",
            "add",
            "xor",
            "llvm.smax",
            "llvm.umin",
            "sub",
            "or",
            "and",
            "mul",
            "llvm.smin",
            "llvm.umax",
        ]),
        (true, false) => w.pick(&["fadd", "fadd", "fsub", "fmul", "llvm.maxnum", "llvm.minnum", "llvm.minimum"]),
        (true, true) => {
            w.pick(&["fadd reassoc", "fadd fast", "fsub fast", "fmul reassoc", "fast llvm.maxnum", "llvm.fmuladd"])
        }
    };
    let is_exact = ty.is_float() && is_loose;
    let step = move |sum| match op {
        "fmul reassoc" => w.commuted(op, sum, w.select(w.condition(), constant(ty, -1), constant(ty, 1))),
        "llvm.fmuladd" => {
            let name = w.pick(&["reassoc llvm.fmuladd", op]);
            w.intrinsic(name, &[exact_float(w, ty), exact_float(w, ty), sum])
        }
        _ if is_exact => w.binary(op, sum, exact_float(w, ty)),
        // With no negative zero among the operands, the minimum has one answer.
        "llvm.maxnum" | "llvm.minnum" => w.commuted(op, sum, w.with("fadd", w.value(ty), 0)),
        _ => w.commuted(op, sum, w.value(ty)),
    };
    (if is_exact || op.ends_with("num") { constant(ty, 3) } else { w.invariant(ty) }, step)
}

pub fn reduction(w: &Writer) {
    let (start, step) = accumulator(w);
    let (slot, sum) = w.carry(start, true);
    let next = match w.below(8) {
        0..4 => step(sum),
        4 => step(step(sum)),
        5 => w.select(w.condition(), step(sum), sum),
        6 => w.when(w.condition(), sum, || step(sum)),
        _ => w.select(w.condition(), sum, step(sum)),
    };
    w.set(slot, next);
}

/// Narrow values summed into a wider type: dot products, sums of differences, counts.
pub fn partial_reduction(w: &Writer) {
    let (ty, narrow) = (w.pick(&[Type::I32, Type::I32, Type::I64, Type::I16]), w.pick(&[Type::I8, Type::I16]));
    let (slot, sum) = w.carry(w.invariant(ty), true);
    let usual = w.below(2);
    let widened = || w.cast(["zext", "sext"][usual ^ usize::from(w.one_in(4))], w.tree(narrow, 0), ty);
    let term = match w.below(4) {
        0 => w.binary("mul", widened(), widened()),
        1 => w.intrinsic("llvm.abs", &[w.binary("sub", widened(), widened()), constant(Type::I1, 0)]),
        2 => w.cast(w.pick(&["zext", "sext"]), w.comparison(w.read(narrow)), ty),
        _ => widened(),
    };
    w.set(slot, w.binary(w.pick(&["add", "add", "sub"]), sum, term));
}

pub fn induction(w: &Writer) {
    let ty = w.type_among(&TYPES);
    let is_loose = ty.is_float() && !w.one_in(3);
    let [start, step] = if is_loose { [constant(ty, 5), constant(ty, 2)] } else { [w.invariant(ty), w.invariant(ty)] };
    let (slot, phi) = w.carry(start, w.one_in(2));
    let op = match (ty.is_float(), is_loose) {
        (false, _) => w.pick(&["add", "sub"]),
        (true, true) => w.pick(&["fadd reassoc", "fsub reassoc"]),
        (true, false) => "fadd",
    };
    let next = w.binary(op, phi, step);
    w.set(slot, next);
    w.pool.borrow_mut().push(w.pick(&[phi, next]));
    w.write(w.pick(&[phi, next]));
}

/// A value from one, two or three iterations before, used before or after it is made anew.
pub fn recurrence(w: &Writer) {
    let ty = w.type_among(&TYPES);
    let chain = Vec::from_iter((0..w.pick(&[1, 1, 2, 3])).map(|_| w.carry(w.invariant(ty), w.one_in(3))));
    let (oldest, subtract) = (chain[chain.len() - 1].1, if ty.is_float() { "fsub" } else { "sub" });
    let early = if w.one_in(3) { w.binary(subtract, oldest, w.operand(ty, 0)) } else { oldest };
    if w.one_in(6) {
        w.write(early);
    }
    let newest = w.value(ty);
    let difference = w.binary(subtract, newest, early);
    w.write(difference);
    let fed = if w.one_in(8) { difference } else { newest };
    chain.iter().fold(fed, |newer, &(slot, phi)| {
        w.set(slot, newer);
        phi
    });
}

/// Values that are kept when a condition holds: the last, any, or the best with its index.
pub fn selection(w: &Writer) {
    let keep = |condition: Value, new: &[Value], old: &[(usize, Value)]| {
        let update = |pick: &dyn Fn(Value, Value) -> Value| {
            new.iter().zip(old).for_each(|(&new, &(slot, old))| w.set(slot, pick(new, old)))
        };
        if w.one_in(3) {
            w.only_if(condition, || update(&|new, _| new))
        } else {
            update(&|new, old| w.select(condition, new, old))
        }
    };
    let (ty, form) = (w.type_among(&TYPES), w.below(6));
    let index = || w.resize("zext", w.index.get(), w.pick(&[Type::I64, Type::I32, Type::I8]));
    let carry = |like: Value| w.carry(w.invariant(like.ty), true);
    let (value, position) = (if form == 0 { w.invariant(ty) } else { w.value(ty) }, index());
    match form {
        0 | 1 => keep(w.condition(), &[value], &[carry(value)]),
        2 => keep(w.condition(), &[position], &[carry(position)]),
        3 => w.set(carry(value).0, value),
        _ => {
            let best = [carry(value), carry(position)];
            let predicates = match ty.is_float() {
                true => ["fcmp olt", "fcmp ogt", "fcmp ole", "fcmp oge", "fcmp ult", "fcmp uge"],
                false => ["icmp slt", "icmp sgt", "icmp sle", "icmp uge", "icmp ult", "icmp ne"],
            };
            let predicate = w.pick(&predicates);
            if matches!(predicate, "icmp slt" | "icmp sle") && w.one_in(2) {
                w.set(best[0].0, w.commuted(w.pick(&["llvm.smin", "llvm.smin", "llvm.umin"]), value, best[0].1));
                return keep(w.binary(predicate, value, best[0].1), &[position], &best[1..]);
            }
            let better = w.commuted(predicate, value, best[0].1);
            let better = if w.one_in(5) { w.binary("and", better, w.condition()) } else { better };
            keep(better, &[value, position][..w.pick(&[2, 2, 1])], &best);
        }
    }
}

/// Running totals, polynomial hashes and sums of sums.
pub fn scan(w: &Writer) {
    let ty = w.type_among(&INTEGERS);
    match w.below(6) {
        0..3 => {
            let (start, step) = accumulator(w);
            let (slot, sum) = w.carry(start, w.one_in(2));
            let next = step(sum);
            w.set(slot, next);
            w.write(w.pick(&[next, sum]));
        }
        3 => {
            let (slot, hash) = w.carry(w.invariant(ty), true);
            let scaled = if w.one_in(4) { w.with("shl", hash, 5) } else { w.binary("mul", hash, w.operand(ty, 0)) };
            w.set(slot, w.commuted(w.pick(&["add", "add", "sub", "xor"]), scaled, w.value(ty)));
        }
        4 => {
            let [(first, low), (second, high)] = [0; 2].map(|_| w.carry(w.invariant(ty), true));
            let next = w.binary("add", low, w.value(ty));
            w.set(first, next);
            w.set(second, w.commuted("add", high, w.pick(&[next, low])));
        }
        _ => {
            let float = w.type_among(&FLOATS);
            let (slot, level) = w.carry(w.invariant(float), true);
            w.set(slot, w.binary("fadd", w.with("fdiv", level, 2), w.value(float)));
        }
    }
}

/// A position that advances under a condition, in arrays that are written or read.
pub fn compress(w: &Writer) {
    let (ty, form) = (w.type_among(&TYPES), w.below(8));
    let array = w.array(ty, Quantity::Trips.plus(0), form != 4);
    let (slot, position) = w.carry(w.pick(&[constant(Type::I64, 0), constant(Type::I32, 0), array]), !w.one_in(4));
    let address =
        || if position.ty.is_ptr() { position } else { w.element(ty, array, w.resize("sext", position, Type::I64)) };
    let advance = |by: Value| match position.ty.is_ptr() {
        true => w.set(slot, w.element(ty, position, w.cast("zext", by, Type::I64))),
        false => w.set(slot, w.binary("add nsw", position, w.cast("zext", by, position.ty))),
    };
    let (value, one) = (w.value(ty), constant(Type::I1, 1));
    let condition = if w.one_in(2) { w.condition() } else { w.comparison(value) };
    match form {
        0..4 => w.only_if(condition, || {
            w.store(value, address());
            if form == 2 && !position.ty.is_ptr() {
                let indices = w.array(Type::I32, Quantity::Trips.plus(0), true);
                w.store(w.cast("trunc", w.index.get(), Type::I32), w.element(Type::I32, indices, position));
            }
            advance(one);
        }),
        4 => w.write(w.when(condition, value, || {
            advance(one);
            w.load(ty, address())
        })),
        5 => {
            let rest = w.array(ty, Quantity::Trips.plus(0), true);
            let (other, count) = w.carry(constant(Type::I64, 0), true);
            let arms = [w.label("kept"), w.label("dropped")];
            w.line(format_args!("br {condition}, label %{}, label %{}", arms[0], arms[1]));
            w.arms(&arms, &w.label("join"), None, |arm| {
                w.store(value, if arm == 0 { address() } else { w.element(ty, rest, count) });
                if arm == 0 {
                    advance(one)
                } else {
                    w.set(other, w.with("add", count, 1))
                }
                value
            });
        }
        6 if !position.ty.is_ptr() => {
            // In place: the reads run ahead of the writes.
            let (other, count) = w.carry(constant(Type::I64, 0), false);
            let element = w.load(ty, w.element(ty, array, count));
            w.set(other, w.with("add nuw nsw", count, 1));
            w.only_if(w.comparison(element), || {
                w.store(element, address());
                advance(one);
            });
        }
        _ => {
            w.store(value, address());
            advance(condition);
        }
    }
}
