//! Statements whose values go from one iteration to the next.

use vplan::ir::Type;

use super::expressions::{FLOATS, INTEGERS, TYPES};
use super::forms::Form;
use super::input::{Parameter, Quantity};
use super::writer::{Value, Writer, constant};

/// A whole number so small that sums of them are exact in any order.
fn exact_float(w: &Writer, ty: Type) -> Value {
    w.cast("sitofp", w.with("ashr", w.value(Type::I8), 2), ty)
}

/// A start value, and a step of an associative operation or of one that nearly is.
fn accumulator(w: &Writer) -> (Value, impl Fn(Value) -> Value) {
    let ty = w.type_among(&TYPES);
    let is_loose = w.one_in(2);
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
    w.set(slot, accumulate(w, sum, step));
}

/// Takes the step once, twice, or under a condition.
fn accumulate(w: &Writer, sum: Value, step: impl Fn(Value) -> Value) -> Value {
    match w.below(8) {
        0..4 => step(sum),
        4 => step(step(sum)),
        5 => w.select(w.condition(), step(sum), sum),
        6 => w.when(w.condition(), sum, || step(sum)),
        _ => w.select(w.condition(), sum, step(sum)),
    }
}

/// A strict sum of `llvm.fmuladd` whose products are inexact, so that it shows how often each step rounds.
pub fn multiply_add(w: &Writer) {
    let ty = w.type_among(&FLOATS);
    let form = w.pick(&[Form::MultiplyAddSum, Form::MultiplyAddScan, Form::MultiplyAddInMemory]);
    w.intend(form);
    let links = w.pick(&[1, 1, 1, 2, 3]);
    let step = |sum| (0..links).fold(sum, |sum, _| multiply_add_step(w, sum));
    if form == Form::MultiplyAddInMemory {
        let cell = w.array(ty, Quantity::Once.plus(0), true);
        let update = || w.store(accumulate(w, w.load(ty, cell), step), cell);
        return if w.one_in(4) { w.only_if(w.condition(), update) } else { update() };
    }
    let (slot, sum) = w.carry(w.invariant(ty), true);
    let next = accumulate(w, sum, step);
    w.set(slot, next);
    if form == Form::MultiplyAddScan {
        w.write(w.pick(&[next, sum]));
    }
}

fn multiply_add_step(w: &Writer, sum: Value) -> Value {
    let ty = sum.ty;
    let negated = |value: Value| w.emit(ty, format_args!("fneg {value}"));
    let call = |operands: [Value; 3]| w.intrinsic("llvm.fmuladd", &operands);
    let form = w.below(12);
    let left = w.value(ty);
    let right = w.operand(ty, 0);
    match form {
        0..4 => call([left, right, sum]),
        4 => call([negated(left), right, sum]),
        5 => call([left, right, negated(sum)]),
        6 => negated(call([left, right, negated(sum)])),
        7 => call([left, left, sum]),
        8 => call([w.invariant(ty), w.invariant(ty), sum]),
        9 => call([sum, right, left]),
        10 => w.binary(w.pick(&["fadd", "fsub"]), call([left, right, sum]), w.read(ty)),
        _ => w.binary("fadd", sum, call([left, right, w.read(ty)])),
    }
}

/// Narrow values summed into a wider type: dot products, sums of differences, counts.
pub fn partial_reduction(w: &Writer) {
    let ty = w.pick(&[Type::I32, Type::I32, Type::I64, Type::I16]);
    let narrow = w.pick(&[Type::I8, Type::I16]);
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
    let oldest = chain[chain.len() - 1].1;
    let subtract = if ty.is_float() { "fsub" } else { "sub" };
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
    let ty = w.type_among(&TYPES);
    let form = w.below(6);
    let index = || w.resize("zext", w.index.get(), w.pick(&[Type::I64, Type::I32, Type::I8]));
    let carry = |like: Value| w.carry(w.invariant(like.ty), true);
    let value = if form == 0 { w.invariant(ty) } else { w.value(ty) };
    let position = index();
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
            w.set(slot, hash_step(w, hash));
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

/// `hash * factor + x`, or with `xor` something that is not linear.
fn hash_step(w: &Writer, hash: Value) -> Value {
    let scaled = if w.one_in(4) { w.with("shl", hash, 5) } else { w.binary("mul", hash, w.operand(hash.ty, 0)) };
    w.commuted(w.pick(&["add", "add", "sub", "xor"]), scaled, w.value(hash.ty))
}

/// A linear recurrence whose every value is stored: hashes of prefixes, lengths of runs, sums that start over.
pub fn linear_scan(w: &Writer) {
    w.intend(Form::LinearScan);
    if w.one_in(8) {
        return alternating_sum(w);
    }
    let ty = w.type_among(&INTEGERS);
    let zero = constant(ty, 0);
    let (slot, state) = w.carry(w.invariant(ty), w.one_in(2));
    let next = match w.below(8) {
        0..3 => accumulate(w, state, |hash| hash_step(w, hash)),
        3 => w.commuted("mul", w.binary("add", state, w.value(ty)), w.operand(ty, 0)),
        4 => w.binary("add", w.with("mul", state, 109), w.invariant(ty)),
        5 => w.select(w.condition(), w.with("add", state, 1), zero),
        6 => w.when(w.condition(), w.invariant(ty), || w.binary("add", state, w.value(ty))),
        _ => w.binary("add", w.select(w.condition(), zero, state), w.value(ty)),
    };
    w.set(slot, next);
    w.write(w.pick(&[next, state]));
}

/// A float recurrence that is exact however it is regrouped. It is stored as an integer, since a zero may have either sign.
fn alternating_sum(w: &Writer) {
    let ty = w.type_among(&FLOATS);
    let (slot, state) = w.carry(constant(ty, 3), false);
    let term = exact_float(w, ty);
    let next = match w.one_in(2) {
        true => w.intrinsic("fast llvm.fmuladd", &[state, constant(ty, -1), term]),
        false => w.commuted("fadd fast", w.with("fmul fast", state, -1), term),
    };
    w.set(slot, next);
    w.write(w.cast("fptosi", next, Type::I32));
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    /// From the start of an array, as in `*p++`.
    Up,
    /// From its end, as in `*--p`.
    Down,
}

/// Where a position starts in an array with an element for each trip, as an index or as a pointer.
fn first_position(w: &Writer, ty: Type, array: Value, direction: Direction) -> Value {
    match (direction, w.pick(&[Type::I64, Type::I32, Type::PTR])) {
        (Direction::Up, Type::PTR) => array,
        (Direction::Up, index) => constant(index, 0),
        (Direction::Down, Type::PTR) => {
            let length = w.quantity(Quantity::Trips);
            w.emit_at_entry(Type::PTR, format_args!("getelementptr inbounds {ty}, {array}, {length}"))
        }
        (Direction::Down, index) => w.parameter(index, Parameter::Quantity(index, Quantity::Trips)),
    }
}

/// A position that advances under a condition, in arrays that are written or read.
pub fn compress(w: &Writer, direction: Direction) {
    let descends = direction == Direction::Down;
    if descends {
        w.intend(Form::DownwardPacking);
    }
    let ty = w.type_among(&TYPES);
    let form = w.below(8);
    let array = w.array(ty, Quantity::Trips.plus(0), form != 4);
    let (slot, position) = w.carry(first_position(w, ty, array, direction), !w.one_in(4));
    let one = constant(Type::I1, 1);
    let moved = |by: Value| match position.ty.is_ptr() {
        true => w.element(ty, position, w.cast(if descends { "sext" } else { "zext" }, by, Type::I64)),
        false => w.binary(if descends { "sub nsw" } else { "add nsw" }, position, w.cast("zext", by, position.ty)),
    };
    let place = || if descends { moved(one) } else { position };
    let address =
        || if position.ty.is_ptr() { place() } else { w.element(ty, array, w.resize("sext", place(), Type::I64)) };
    let advance = |by: Value| w.set(slot, moved(by));
    let value = w.value(ty);
    let condition = if w.one_in(2) { w.condition() } else { w.comparison(value) };
    match form {
        0..4 => w.only_if(condition, || {
            w.store(value, address());
            if form == 2 && !position.ty.is_ptr() {
                let indices = w.array(Type::I32, Quantity::Trips.plus(0), true);
                w.store(w.cast("trunc", w.index.get(), Type::I32), w.element(Type::I32, indices, place()));
            }
            advance(one);
        }),
        4 => w.write(w.when(condition, value, || {
            advance(one);
            w.load(ty, address())
        })),
        5 => {
            let fills_both_ends = descends && w.one_in(2);
            let rest = if fills_both_ends { array } else { w.array(ty, Quantity::Trips.plus(0), true) };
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
            let first = if descends { w.quantity(Quantity::Trips) } else { constant(Type::I64, 0) };
            let (other, count) = w.carry(first, false);
            let next = w.with(if descends { "sub nuw nsw" } else { "add nuw nsw" }, count, 1);
            let element = w.load(ty, w.element(ty, array, if descends { next } else { count }));
            w.set(other, next);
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
