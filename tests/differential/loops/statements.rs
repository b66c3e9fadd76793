//! The table of statements, and those about control flow and arithmetic.

use vplan::ir::Type;

use super::accesses::BitOrder;
use super::carried::Direction;
use super::expressions::{FLOATS, INTEGERS, TYPES};
use super::forms::Form;
use super::input::{Contents, Quantity};
use super::writer::{Value, Writer, constant};
use super::{accesses, carried, idioms, locals, packs, queries};
use crate::values::{sign_bit, signed, suffix};

pub struct Kind {
    pub name: &'static str,
    weight: usize,
    write: fn(&Writer),
    /// Whether a parallel loop may hold it: no iteration touches memory that another one writes.
    is_independent: bool,
}

const fn independent(name: &'static str, weight: usize, write: fn(&Writer)) -> Kind {
    Kind { name, weight, write, is_independent: true }
}

const fn dependent(name: &'static str, weight: usize, write: fn(&Writer)) -> Kind {
    Kind { name, weight, write, is_independent: false }
}

const LOCAL_ARRAY: Kind = independent("local array", 1, locals::local_array);

const KINDS: &[Kind] = &[
    independent("store", 4, |w| w.write(w.value(w.type_among(&TYPES)))),
    independent("condition", 4, |w| w.only_if(w.condition(), || any(w))),
    independent("branches", 3, branches),
    independent("guarded", 3, guarded),
    dependent("call", 2, call),
    independent("narrow", 3, narrow),
    independent("wide", 1, wide),
    independent("pressure", 1, pressure),
    independent("exit", 2, exit),
    independent("sentinel", 1, sentinel),
    independent("inner loop", 3, |w| inner_loop(w, w.type_among(&TYPES), false)),
    independent("inner multiply-add", 2, |w| inner_loop(w, w.type_among(&FLOATS), true)),
    independent("reduction", 4, carried::reduction),
    independent("partial reduction", 2, carried::partial_reduction),
    dependent("multiply-add", 5, carried::multiply_add),
    independent("induction", 2, carried::induction),
    independent("recurrence", 2, carried::recurrence),
    independent("selection", 3, carried::selection),
    independent("scan", 2, carried::scan),
    independent("linear scan", 2, carried::linear_scan),
    dependent("compress", 3, |w| carried::compress(w, Direction::Up)),
    dependent("compress downwards", 2, |w| carried::compress(w, Direction::Down)),
    dependent("dependence", 3, accesses::dependence),
    independent("interleave", 3, accesses::interleave),
    dependent("packed records", 8, packs::records),
    dependent("packed phis", 5, packs::carried),
    dependent("packed terms", 3, packs::sum),
    dependent("gather", 3, accesses::gather),
    dependent("uniform", 1, accesses::uniform),
    independent("selected pointer", 1, accesses::selected_pointer),
    dependent("bitmap", 2, |w| accesses::bitmap(w, BitOrder::LowFirst)),
    dependent("high-first bitmap", 3, |w| accesses::bitmap(w, BitOrder::HighFirst)),
    independent("long list", 2, queries::long_list),
    dependent("byte comparison", 2, queries::byte_comparison),
    independent("string bytes", 1, queries::string_bytes),
    independent("decimals", 3, queries::decimals),
    independent("decimal products", 1, queries::decimal_products),
    dependent("nullable filter", 2, queries::nullable_filter),
    dependent("counter in memory", 2, queries::counter_in_memory),
    dependent("few groups", 3, queries::few_groups),
    independent("settling flag", 2, queries::settling_flag),
    independent("NaN wins", 2, queries::nan_wins),
    dependent("wrapped index", 1, queries::wrapped_index),
    independent("small table", 3, idioms::small_table),
    independent("rounded product", 2, idioms::rounded_product),
    independent("weighted sum", 1, idioms::weighted_sum),
    independent("rounded conversion", 2, idioms::rounded_conversion),
    dependent("phases", 2, idioms::phases),
    independent("prefetch", 1, idioms::prefetch),
    LOCAL_ARRAY,
];

/// In a parallel loop, a local array takes the place of each kind that would break the promise.
pub fn kind_of(w: &Writer, choice: u8) -> &'static Kind {
    let mut weighted = KINDS.iter().flat_map(|kind| std::iter::repeat_n(kind, kind.weight));
    let total = weighted.clone().count();
    let kind = weighted.nth(usize::from(choice) * total / 256).unwrap();
    if w.is_parallel.get() && !kind.is_independent { &LOCAL_ARRAY } else { kind }
}

pub fn any(w: &Writer) {
    (kind_of(w, w.below(256) as u8).write)(w);
}

/// An `if` with an `else`, or a `switch`, whose arms give a value.
fn branches(w: &Writer) {
    let ty = w.type_among(&TYPES);
    let join = w.label("join");
    let arms = Vec::from_iter((0..w.pick(&[2, 2, 3, 4])).map(|_| w.label("arm")));
    if let [then, otherwise] = &arms[..] {
        w.line(format_args!("br {}, label %{then}, label %{otherwise}", w.condition()));
    } else {
        let tested = w.with("and", w.value(w.type_among(&INTEGERS)), 7);
        let case = |number: usize| format!("{} {number}, label %{} ", tested.ty, arms[1 + number % (arms.len() - 1)]);
        w.line(format_args!("switch {tested}, label %{} [ {}]", arms[0], String::from_iter((0..4).map(case))));
    }
    w.write(w.arms(&arms, &join, None, |_| {
        if w.one_in(3) {
            any(w);
        }
        w.operand(ty, 1)
    }));
}

/// Something that would trap, or be poison, without its guard.
fn guarded(w: &Writer) {
    let ty = w.type_among(&INTEGERS);
    let x = w.value(ty);
    let fallback = w.invariant(ty);
    w.write(match w.below(7) {
        0 => w.when(w.with("icmp ne", x, 0), fallback, || w.binary(w.pick(&["udiv", "urem"]), w.value(ty), x)),
        1 => {
            let divisor = w.operand(ty, 0);
            let least = signed(ty, sign_bit(ty)) as i64;
            let fits = w.binary("or", w.with("icmp ne", x, least), w.with("icmp ne", divisor, -1));
            w.when(w.binary("and", w.with("icmp ne", divisor, 0), fits), fallback, || {
                w.binary(w.pick(&["sdiv", "srem"]), x, divisor)
            })
        }
        2 => w.when(w.binary("icmp ult", w.index.get(), w.quantity(Quantity::Half)), fallback, || {
            w.load(ty, w.element(ty, w.array(ty, Quantity::Half.plus(0), false), w.index.get()))
        }),
        3 => w.when(w.with("icmp ult", x, 12), fallback, || {
            w.load(ty, w.element(ty, w.array(ty, Quantity::Always.plus(11), false), x))
        }),
        4 => w.when(w.with("icmp ult", x, ty.bits().into()), fallback, || {
            let shifted = w.binary("lshr", w.read(ty), x);
            w.when(w.comparison(shifted), x, || w.read(ty))
        }),
        5 => {
            let number = w.value(w.type_among(&FLOATS));
            let is_small = w.with("fcmp olt", w.intrinsic("llvm.fabs", &[number]), 100);
            w.select(is_small, w.cast("fptosi", number, ty), fallback)
        }
        _ => w.when(w.with("icmp ugt", w.index.get(), 0), fallback, || {
            w.load(
                ty,
                w.element(ty, w.array(ty, Quantity::Indices.plus(0), false), w.with("sub nuw", w.index.get(), 1)),
            )
        }),
    });
}

fn call(w: &Writer) {
    let condition = if w.one_in(4) { constant(Type::I1, 1) } else { w.condition() };
    let pure = |ty: Type, name: &str| {
        w.write(w.when(condition, w.invariant(ty), || w.emit(ty, format_args!("call {ty} @{name}({})", w.value(ty)))));
    };
    let effect = |names: [&str; 2], argument: &dyn Fn() -> Value| {
        w.only_if(condition, || w.line(format_args!("call void @{}({})", names[usize::from(w.one_in(5))], argument())));
    };
    match w.below(6) {
        0 => pure(Type::I32, "opaque"),
        1 => pure(Type::F64, "halve"),
        2 => effect(["nudge", "bump"], &|| w.address(Type::I32, true)),
        _ => (0..=w.below(2)).for_each(|_| effect(["note", "record"], &|| w.value(Type::I64))),
    }
}

/// Narrow data that C's promotions widen and truncate again, in the idioms that have instructions and near them.
fn narrow(w: &Writer) {
    let ty = w.pick(&[Type::I8, Type::I16, Type::I32]);
    let bits = i64::from(ty.bits());
    let is_signed = w.one_in(2);
    let miss = w.pick(&[0, 0, 0, 0, 1, -1]);
    let wide = if bits == 32 { Type::I64 } else { Type::I32 };
    let [a, b] = [0; 2].map(|_| w.cast(if is_signed != w.one_in(10) { "sext" } else { "zext" }, w.tree(ty, 0), wide));
    let (low, high) =
        if is_signed != w.one_in(5) { (-1 << (bits - 1), (1 << (bits - 1)) - 1) } else { (0, (1 << bits) - 1) };
    let clamp = |value| match w.below(3) {
        0 => w.with("llvm.smin", w.with("llvm.smax", value, low), high + miss),
        1 => w.with("llvm.smax", w.with("llvm.smin", value, high), low + miss),
        _ => {
            let lowered = w.select(w.with("icmp sgt", value, high), constant(wide, high), value);
            w.select(w.with("icmp slt", value, low + miss), constant(wide, low), lowered)
        }
    };
    let shift = |value, count| w.with(w.pick(&["lshr", "ashr"]), value, count);
    let result = match w.below(8) {
        0 => shift(w.commuted("add", w.with("add nsw", a, 1 + miss), b), 1),
        1 => clamp(w.binary(w.pick(&["add nsw", "sub nsw"]), a, b)),
        2 => shift(w.binary("mul", a, b), bits + miss),
        3 => w.intrinsic("llvm.abs", &[w.binary("sub nsw", a, b), constant(Type::I1, 1)]),
        4 => clamp(w.value(wide)),
        5 => shift(w.binary("add", w.with("mul", a, 77), w.with("mul", b, 150)), w.pick(&[8, 4, 7])),
        6 => w.with(w.pick(&["udiv", "sdiv"]), w.binary("mul", a, b), w.pick(&[255, 3, 256])),
        _ => w.select(w.binary(w.pick(&["icmp sgt", "icmp ult"]), a, b), w.binary("sub", a, b), shift(b, 2)),
    };
    w.write(if w.one_in(8) { result } else { w.cast("trunc", result, ty) });
}

/// Integers that fit no lane.
fn wide(w: &Writer) {
    let ty = w.pick(&[Type::I128, Type::int(24), Type::int(65)]);
    let first = if ty == Type::I128 && w.one_in(2) { w.read(ty) } else { w.resize("sext", w.value(Type::I64), ty) };
    let result = w.binary(w.pick(&["mul", "add", "sub"]), first, w.resize("zext", w.value(Type::I64), ty));
    w.write(w.resize("sext", w.with("lshr", result, i64::from(ty.bits() / 2)), Type::I64));
}

/// More values live at once than there are registers.
fn pressure(w: &Writer) {
    let ty = w.type_among(&TYPES);
    let count = w.pick(&[6, 14, 20, 36]);
    let [combine, mix] = if ty.is_float() { ["fmul", "fsub"] } else { ["mul", "sub"] };
    let array = w.element(ty, w.array(ty, Quantity::Indices.plus(count - 1), false), w.index.get());
    let values = Vec::from_iter((0..count as i64).map(|at| w.load(ty, w.element(ty, array, constant(Type::I64, at)))));
    let sum =
        (3..).zip(&values).fold(values[0], |sum, (factor, &value)| w.binary(mix, w.with(combine, value, factor), sum));
    w.write(values.iter().rfold(sum, |sum, &value| w.binary(mix, value, sum)));
}

fn exit(w: &Writer) {
    let ty = w.type_among(&INTEGERS);
    match w.below(5) {
        0 | 1 => w.exit_if(w.with("icmp eq", w.with("and", w.value(ty), 127), w.pick(&[77, 0, 11]))),
        2 => w.exit_if(w.condition()),
        3 => w.exit_if(w.binary(w.pick(&["icmp uge", "icmp eq"]), w.index.get(), w.quantity(Quantity::Half))),
        _ => {
            let pair = Type::pair(ty, Type::I1);
            let op = w.pick(&["sadd", "uadd", "ssub", "smul", "umul"]);
            let a = w.value(ty);
            let b = w.operand(ty, 0);
            let both = w.emit(pair, format_args!("call {pair} @llvm.{op}.with.overflow.{}({a}, {b})", suffix(ty)));
            w.exit_if(w.emit(Type::I1, format_args!("extractvalue {both}, 1")));
            w.write(w.emit(ty, format_args!("extractvalue {both}, 0")));
        }
    }
}

/// Ends the loop at the last element of an array that is shorter than the bound says.
pub fn sentinel(w: &Writer) {
    let ty = w.type_among(&INTEGERS);
    let backwards = w.one_in(3);
    let array = w.private_array(ty, Contents::Sentinel { backwards }, Quantity::UpToSentinel.plus(0), false);
    let step = constant(Type::I64, if backwards { -1 } else { 1 });
    let (slot, position) = w.carry(if w.one_in(2) { array } else { constant(Type::I64, 0) }, true);
    let element = w.load(ty, if position.ty.is_ptr() { position } else { w.element(ty, array, position) });
    w.exit_if(w.with("icmp eq", element, 0));
    w.set(slot, if position.ty.is_ptr() { w.element(ty, position, step) } else { w.binary("add nsw", position, step) });
    w.pool.borrow_mut().push(element);
}

/// A serial loop within the loop, whose trip count is known, uniform or different in each lane. It
/// walks along a window, a row or a column, and may store there.
fn inner_loop(w: &Writer, ty: Type, uses_multiply_add: bool) {
    let zero = constant(Type::I64, 0);
    let form = w.below(4);
    let stores = w.one_in(4);
    // Otherwise a forced pair mostly goes to the inner loop.
    if w.one_in(2) {
        w.asks_for_lanes.set(true);
    }
    let trips = match form {
        0 => w.quantity(Quantity::Inner),
        1 => constant(Type::I64, 3),
        _ => w.with("and", w.value(Type::I64), 7),
    };
    // Windows overlap, so a parallel loop stores only to rows and columns.
    let layout = if stores && w.is_parallel.get() { 2 + w.below(2) } else { w.below(4) };
    let (across, along, extent) = match layout {
        0 | 1 if form == 0 => (1, constant(Type::I64, 1), Quantity::Windows.plus(0)),
        0 | 1 => (1, constant(Type::I64, 1), Quantity::Indices.plus(if form == 1 { 2 } else { 6 })),
        2 => (7, constant(Type::I64, 1), Quantity::Indices.times(7, 6)),
        _ => (1, w.quantity(Quantity::Indices), Quantity::Indices.times(7, 6)),
    };
    let window = w.array(ty, extent, stores);
    let weights = w.array(ty, Quantity::Always.plus(6), false);
    let start = w.operand(ty, 0);
    let first = w.with("mul nuw nsw", w.index.get(), across);
    let before = w.block.borrow().clone();
    let inner = w.label("inner");
    let after = w.label("after");
    w.line(format_args!("br {}, label %{inner}, label %{after}", w.binary("icmp ne", trips, zero)));
    w.start_block(&inner);
    let next_step = w.fresh(Type::I64);
    let next_sum = w.fresh(ty);
    let phi = |start: Value, next: Value| {
        w.emit(start.ty, format_args!("phi {} [ {}, %{before} ], [ {}, %{inner} ]", start.ty, start.name, next.name))
    };
    let step = phi(zero, next_step);
    let sum = phi(start, next_sum);
    let [multiply, add, below] = if ty.is_float() { ["fmul", "fadd", "fcmp olt"] } else { ["mul", "add", "icmp slt"] };
    let address = w.element(ty, window, w.binary("add nuw nsw", first, w.binary("mul nuw nsw", step, along)));
    let factor = if w.one_in(3) { sum } else { w.load(ty, w.element(ty, weights, step)) };
    let element = w.load(ty, address);
    if uses_multiply_add {
        w.intend(Form::MultiplyAddInNest);
        w.line(format_args!("{} = call {ty} @llvm.fmuladd.{}({element}, {factor}, {sum})", next_sum.name, suffix(ty)));
    } else {
        w.line(format_args!("{} = {add} {sum}, {}", next_sum.name, w.binary(multiply, element, factor).name));
    }
    if stores {
        w.store(next_sum, address);
    }
    w.line(format_args!("{} = add nuw nsw {step}, 1", next_step.name));
    let more = w.binary("icmp ne", next_step, trips);
    let more = if form == 3 { w.binary("and", more, w.with(below, next_sum, 50)) } else { more };
    w.line(format_args!("br {more}, label %{inner}, label %{after}"));
    w.start_block(&after);
    let result = if w.one_in(4) {
        phi(zero, w.pick(&[next_step, step]))
    } else {
        phi(start, w.pick(&[next_sum, next_sum, sum]))
    };
    w.pool.borrow_mut().push(result);
    w.write(result);
}
