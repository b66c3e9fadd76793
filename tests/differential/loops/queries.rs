//! Statements that a query engine writes: lists, strings, decimals, nulls, groups and flags, and near misses of each.

use vplan::ir::Type;

use super::expressions::{FLOATS, INTEGERS, TYPES};
use super::forms::Form;
use super::input::{Contents, Parameter, Quantity};
use super::writer::{Name, Value, Writer, constant};
use crate::values::{Random, number, suffix};

fn edge_constant(ty: Type, random: &mut Random) -> Value {
    Value { ty, name: Name::Constant(ty, random.edge(ty)) }
}

/// A `switch` with many cases that tests for membership, or picks a constant.
pub fn long_list(w: &Writer) {
    w.intend(Form::LongList);
    let ty = w.type_among(&INTEGERS);
    let result = w.type_among(&TYPES);
    let mut random = Random::new(w.below(256) as u64);
    let spread = w.pick(&[1, 3, 7, 1000, 1 << 40]);
    let base = w.pick(&[0, 1, -20, 100, i64::MAX - 30]);
    let key = |_| match random.below(8) {
        0 if spread > 7 => random.edge(ty),
        _ => number(ty, base.wrapping_add(random.below(64 * spread) as i64 / 2)),
    };
    let mut keys = Vec::from_iter((0..w.pick(&[12, 7, 20, 40, 200])).map(key));
    keys.sort_unstable();
    keys.dedup();
    // Data seldom hit a sparse list by chance.
    let some_key = Value { ty, name: Name::Constant(ty, random.pick(&keys)) };
    let near = w.binary("add", some_key, w.with("and", w.read(ty), w.pick(&[1, 3, 63])));
    let tested = if w.one_in(2) { near } else { w.select(w.condition(), near, w.value(ty)) };
    let arms = Vec::from_iter((0..w.pick(&[2, 2, 5, 30])).map(|_| w.label("case")));
    let arms = &arms[..arms.len().min(keys.len() + 1)];
    let case = |(&key, at): (&u128, usize)| {
        format!("{ty} {}, label %{} ", Name::Constant(ty, key), arms[1 + at % (arms.len() - 1)])
    };
    let cases = String::from_iter(keys.iter().zip(0..).map(case));
    let picked = Vec::from_iter(arms.iter().map(|_| edge_constant(result, &mut random)));
    let computed = w.one_in(4).then(|| w.below(arms.len()));
    w.line(format_args!("switch {tested}, label %{} [ {cases}]", arms[0]));
    w.write(w.arms(
        arms,
        &w.label("join"),
        None,
        |arm| if Some(arm) == computed { w.value(result) } else { picked[arm] },
    ));
}

/// `memcmp` of a few bytes of a record, with a literal or with other memory.
pub fn byte_comparison(w: &Writer) {
    w.intend(Form::ByteComparison);
    let length = w.pick(&[4, 1, 2, 3, 5, 7, 8, 9, 12, 16, 17, 33, 64, 65]);
    let record = || {
        let stride = w.pick(&[length, 1, 16, 4]);
        let array = w.array(Type::I8, Quantity::Indices.times(stride, length - 1), false);
        w.element(Type::I8, array, w.with("mul nuw nsw", w.index.get(), stride as i64))
    };
    let other = || match w.below(3) {
        0 => w.constant_table(&Vec::from_iter((0..length).map(|_| constant(Type::I8, w.pick(&[0, 0, 0, 1, -1]))))),
        1 => w.array(Type::I8, Quantity::Once.plus(length - 1), false),
        _ => record(),
    };
    let (name, predicate) =
        w.pick(&[("bcmp", "eq"), ("memcmp", "eq"), ("memcmp", "ne"), ("memcmp", "slt"), ("memcmp", "sge")]);
    let compare = || {
        let order = w.emit(Type::I32, format_args!("call i32 @{name}({}, {}, i64 {length})", record(), other()));
        w.with(&format!("icmp {predicate}"), order, 0)
    };
    let holds = if w.one_in(2) { compare() } else { w.when(w.condition(), constant(Type::I1, 0), compare) };
    w.write(w.convert(holds, w.home));
}

/// A short loop over the bytes of each string, which lie between two offsets.
pub fn string_bytes(w: &Writer) {
    let start = w.cast("zext", w.with("and", w.read(Type::I32), 63), Type::I64);
    let end = w.binary("add nuw nsw", start, w.cast("zext", w.with("and", w.read(Type::I32), 15), Type::I64));
    let bytes = w.array(Type::I8, Quantity::Once.plus(63 + 14), false);
    let first = w.invariant(Type::I32);
    let op = w.pick(&["add", "xor", "llvm.umax", "mul"]);
    w.write(w.when(w.binary("icmp ult", start, end), first, || {
        let before = w.block.borrow().clone();
        let inner = w.label("byte");
        let after = w.label("after");
        w.line(format_args!("br label %{inner}"));
        w.start_block(&inner);
        let [next_at, next_total] = [Type::I64, Type::I32].map(|ty| w.fresh(ty));
        let [at, total] = [(start, next_at), (first, next_total)].map(|(first, next)| {
            w.emit(next.ty, format_args!("phi {} [ {}, %{before} ], [ {}, %{inner} ]", next.ty, first.name, next.name))
        });
        let byte = w.cast("zext", w.load(Type::I8, w.element(Type::I8, bytes, at)), Type::I32);
        w.line(format_args!("{} = or {}, 0", next_total.name, w.binary(op, total, byte)));
        w.line(format_args!("{} = add nuw nsw {at}, 1", next_at.name));
        w.line(format_args!("br {}, label %{inner}, label %{after}", w.binary("icmp ne", next_at, end)));
        w.start_block(&after);
        next_total
    }));
}

fn decimal(w: &Writer) -> Value {
    match w.below(6) {
        0..3 => w.read(Type::I128),
        3 => w.cast("sext", w.value(w.type_among(&INTEGERS)), Type::I128),
        4 => w.cast("zext", w.value(Type::I64), Type::I128),
        _ => w.invariant(Type::I128),
    }
}

/// Work on `i128` that has a form in pairs of lanes.
pub fn decimals(w: &Writer) {
    w.intend(Form::WidePairs);
    let a = w.read(Type::I128);
    let compare = |a, b| w.binary(&format!("icmp {}", w.pick(&["slt", "eq", "ugt", "sge", "ne", "ule"])), a, b);
    match w.below(7) {
        0 => w.write(w.convert(compare(a, decimal(w)), w.home)),
        1 => w.write(w.commuted(w.pick(&["add", "sub", "xor", "and", "or", "llvm.smax", "llvm.umin"]), a, decimal(w))),
        2 => w.write(w.select(compare(a, decimal(w)), a, decimal(w))),
        3 => w.write(w.resize("sext", w.with(w.pick(&["ashr", "lshr", "shl"]), a, w.below(128) as i64), Type::I64)),
        4 => checked(w, w.pick(&["sadd", "ssub", "uadd", "usub"]), a, decimal(w)),
        _ => {
            let (slot, total) = w.carry(w.invariant(Type::I128), true);
            let term = if w.one_in(2) { a } else { decimal(w) };
            let add = || w.set(slot, w.binary(w.pick(&["add", "add", "sub"]), total, term));
            if w.one_in(2) {
                add()
            } else {
                w.only_if(w.condition(), add)
            }
            if w.one_in(8) {
                w.write(total);
            }
        }
    }
}

/// Products and quotients of `i128`, which have a short way for small operands.
pub fn decimal_products(w: &Writer) {
    let a = decimal(w);
    let op = w.pick(&["sdiv", "srem", "udiv", "urem"]);
    match w.below(4) {
        0 => checked(w, w.pick(&["smul", "umul"]), a, decimal(w)),
        1 => w.write(w.with(op, a, w.pick(&[100, 10, 3, 7, -1000, 1 << 20, 1_000_000_000_000_000_000, i64::MIN]))),
        2 => {
            let digits = w.pick(&[19, 20, 27, 38]);
            w.write(w.binary(op, a, Value { ty: a.ty, name: Name::Constant(a.ty, 10_u128.pow(digits)) }));
        }
        _ => w.write(w.binary(op, a, w.parameter(a.ty, Parameter::Divisor(a.ty)))),
    }
}

fn checked(w: &Writer, op: &str, a: Value, b: Value) {
    let pair = Type::pair(a.ty, Type::I1);
    let both = w.emit(pair, format_args!("call {pair} @llvm.{op}.with.overflow.{}({a}, {b})", suffix(a.ty)));
    let overflows = w.emit(Type::I1, format_args!("extractvalue {both}, 1"));
    if w.one_in(2) {
        w.exit_if(overflows)
    } else {
        w.write(w.convert(overflows, Type::I8))
    }
    w.write(w.emit(a.ty, format_args!("extractvalue {both}, 0")));
}

/// Keeps some rows of a column, and the bits that say which are null.
pub fn nullable_filter(w: &Writer) {
    w.intend(Form::PackedBits);
    let ty = w.type_among(&TYPES);
    let values = w.array(ty, Quantity::Trips.plus(0), true);
    let bits = w.array(Type::I8, Quantity::ShiftedBytes.plus(0), true);
    let offset = if w.one_in(2) { constant(Type::I64, 0) } else { w.quantity(Quantity::Distance) };
    let (slot, kept) = w.carry(constant(Type::I64, 0), !w.one_in(4));
    w.only_if(w.condition(), || {
        w.store(w.value(ty), w.element(ty, values, kept));
        let position = w.binary("add nuw nsw", kept, offset);
        let byte = w.element(Type::I8, bits, w.with("lshr", position, 3));
        let shift = w.with("and", w.cast("trunc", position, Type::I8), w.pick(&[7, 7, 7, 7, 7, 3]));
        let is_valid = w.condition();
        let bit = w.binary("shl", constant(Type::I8, 1), shift);
        let update = |op, bits| w.store(w.commuted(op, w.load(Type::I8, byte), bits), byte);
        match w.below(3) {
            0 => update("or", w.binary("shl", w.cast("zext", is_valid, Type::I8), shift)),
            1 => w.only_if(is_valid, || update(w.pick(&["or", "xor"]), bit)),
            _ => {
                let old = w.load(Type::I8, byte);
                let cleared = w.binary("and", old, w.with("xor", bit, -1));
                w.store(w.select(is_valid, w.binary("or", old, bit), cleared), byte);
            }
        }
        w.set(slot, w.with("add nuw nsw", kept, 1));
    });
}

/// Appends to an array whose length lies in memory.
pub fn counter_in_memory(w: &Writer) {
    w.intend(Form::CounterInMemory);
    let ty = w.type_among(&TYPES);
    let counter = w.pick(&[Type::I64, Type::I32]);
    let array = w.array(ty, Quantity::Indices.times(3, 2), true);
    let cell = w.private_array(counter, Contents::Data, Quantity::Always.plus(0), true);
    // A volatile store does not show that the place can be read.
    let how = w.pick(&["", "volatile "]);
    w.prologue.borrow_mut().push_str(&format!("  store {how}{counter} 0, {cell}\n"));
    let value = w.value(ty);
    w.only_if(w.comparison(value), || {
        let count = w.load(counter, cell);
        let count_on = || w.store(w.with(w.pick(&["add nsw", "add"]), count, 1), cell);
        let append = || w.store(value, w.element(ty, array, w.cast(w.pick(&["sext", "zext"]), count, Type::I64)));
        let steps: [&dyn Fn(); 2] = if w.one_in(2) { [&count_on, &append] } else { [&append, &count_on] };
        steps.iter().for_each(|step| step());
    });
}

/// Aggregates into a few places, which the data pick.
pub fn few_groups(w: &Writer) {
    w.intend(Form::FewGroups);
    let groups = w.pick(&[4, 2, 3, 6, 8, 16]);
    let key = w.read(w.pick(&[Type::I8, Type::I32]));
    let group = w.cast("zext", w.with(w.pick(&["urem", "llvm.umin"]), key, groups - 1), Type::I64);
    let fields = w.pick(&[1, 1, 2, 3]);
    let aggregate = || {
        let ty = w.type_among(&INTEGERS);
        let table = w.array(ty, Quantity::Once.plus((groups * fields) as usize - 1), true);
        let record = w.element(ty, table, w.with("mul nuw nsw", group, fields));
        for _ in 0..=w.below(fields as usize) {
            let cell = w.element(ty, record, constant(Type::I64, w.below(fields as usize) as i64));
            let op = w.pick(&["add", "add", "sub", "llvm.smax", "llvm.umin", "or", "xor"]);
            let term = w.operand(ty, 0);
            let total = w.commuted(op, w.load(ty, cell), term);
            w.store(total, cell);
            if w.one_in(10) {
                w.write(total);
            }
        }
    };
    if w.one_in(3) { w.only_if(w.condition(), aggregate) } else { aggregate() }
}

/// A flag that feeds its own test, and then mostly stays as it is.
pub fn settling_flag(w: &Writer) {
    w.intend(Form::SettlingFlag);
    let ty = w.type_among(&INTEGERS);
    if w.one_in(2) {
        let (slot, first) = w.carry(constant(Type::I64, -1), true);
        let is_first = w.commuted("and", w.condition(), w.with("icmp slt", first, 0));
        let found = if w.one_in(6) { w.value(Type::I64) } else { w.index.get() };
        w.set(slot, w.select(is_first, found, first));
        return w.write(w.value(ty));
    }
    let flag = w.pick(&[Type::I1, Type::I8, Type::I32]);
    let (seen_slot, seen) = w.carry(constant(flag, 0), true);
    let (low_slot, low) = w.carry(w.invariant(ty), true);
    let x = w.read(ty);
    w.only_if(w.condition(), || {
        let is_lower = w.binary(w.pick(&["icmp slt", "icmp ugt", "icmp sle"]), x, low);
        w.only_if(w.binary("or", w.with("icmp eq", seen, 0), is_lower), || {
            w.set(low_slot, x);
            w.set(seen_slot, if w.one_in(6) { w.resize("zext", w.condition(), flag) } else { constant(flag, 1) });
        });
    });
}

/// A minimum or a maximum in which a NaN wins, and stays or is replaced by the next.
pub fn nan_wins(w: &Writer) {
    w.intend(Form::NanWins);
    let ty = w.type_among(&FLOATS);
    let (slot, best) = w.carry(w.invariant(ty), true);
    let x = w.read(ty);
    let is_better = w.binary(w.pick(&["fcmp olt", "fcmp ogt", "fcmp ole", "fcmp oge"]), x, best);
    let is_nan = if w.one_in(2) { w.with("fcmp uno", x, 0) } else { w.binary("fcmp une", x, x) };
    let next = match w.below(3) {
        0 => w.select(w.commuted("or", is_better, is_nan), x, best),
        1 => w.select(is_nan, x, w.select(is_better, x, best)),
        _ => w.select(w.select(is_better, constant(Type::I1, 1), is_nan), x, best),
    };
    w.set(slot, next);
}

/// An index that counts from the end if it is negative, which it may never be.
pub fn wrapped_index(w: &Writer) {
    let ty = w.type_among(&TYPES);
    let length = w.with("add", w.quantity(Quantity::Indices), 3);
    let array = w.array(ty, Quantity::Indices.plus(3), true);
    let (slot, count) = w.carry(constant(Type::I64, w.pick(&[0, 0, 0, -3])), true);
    let value = w.value(ty);
    w.only_if(w.comparison(value), || {
        let wrapped = w.select(w.with("icmp slt", count, 0), w.binary("add", count, length), count);
        w.store(value, w.element(ty, array, wrapped));
        w.set(slot, w.with(w.pick(&["add nsw", "add"]), count, 1));
    });
}
