//! Statements that hinge on one instruction or shuffle, and near misses of each.

use vplan::ir::Type;

use super::expressions::{FLOATS, INTEGERS, TYPES};
use super::forms::Form;
use super::input::Quantity;
use super::writer::{Name, Value, Writer, constant};
use crate::values::{Random, suffix};

/// A load from a table that fits a few registers. Its end may be the end of a page.
pub fn small_table(w: &Writer) {
    w.intend(Form::SmallTable);
    let ty = w.type_among(&TYPES);
    let entries = w.pick(&[16, 8, 32, 64, 10, 5, 23, 128, 256]);
    let table = if w.one_in(2) {
        let mut random = Random::new(w.below(256) as u64);
        w.constant_table(&Vec::from_iter((0..entries).map(|_| Value { ty, name: Name::Constant(ty, random.edge(ty)) })))
    } else {
        w.array(ty, Quantity::Once.plus(entries - 1), false)
    };
    let key = w.value(w.type_among(&INTEGERS));
    let last = entries as i64 - 1;
    let look_up = |index| w.load(ty, w.element(ty, table, w.cast("zext", index, Type::I64)));
    w.write(match w.below(5) {
        0 => look_up(w.with("and", key, last)),
        1 => look_up(w.with("llvm.umin", key, last)),
        2 => look_up(w.with("lshr", key, (key.ty.bits() - entries.ilog2()).into())),
        3 => w.when(w.with("icmp ule", key, last), w.invariant(ty), || look_up(key)),
        _ => w.when(w.condition(), w.invariant(ty), || look_up(w.with("and", key, last))),
    });
}

/// A product of fractions, rounded to their width.
pub fn rounded_product(w: &Writer) {
    w.intend(Form::RoundedProduct);
    let [a, b] = [0; 2].map(|_| w.cast(if w.one_in(12) { "zext" } else { "sext" }, w.operand(Type::I16, 0), Type::I32));
    let product = w.binary("mul", a, b);
    let miss = w.pick(&[0, 0, 0, 0, 0, 1, -1]);
    let shift = |value, count| w.with(w.pick(&["ashr", "lshr"]), value, count);
    let rounded = match w.one_in(3) {
        false => shift(w.with("add", product, (1 << 14) + miss), 15),
        true => shift(w.with("add", shift(product, 14 + miss), 1), 1),
    };
    let rounded = if w.one_in(4) { w.with("llvm.smin", rounded, 32767) } else { rounded };
    w.write(if w.one_in(8) { rounded } else { w.cast("trunc", rounded, Type::I16) });
}

/// Small numbers times weights that add up to a constant, as in a crossfade.
pub fn weighted_sum(w: &Writer) {
    let ty = w.pick(&[Type::I16, Type::I8]);
    let extend = w.pick(&["zext", "zext", "sext"]);
    let [a, b] = [0; 2].map(|_| w.cast(extend, w.read(ty), Type::I32));
    let weight = w.cast("zext", w.operand(Type::I8, 0), Type::I32);
    let rest = w.binary("sub", constant(Type::I32, w.pick(&[256, 255, 257, 128])), weight);
    let sum = w.commuted("add", w.commuted("mul", a, weight), w.commuted("mul", b, rest));
    let sum = w.with("add", sum, w.pick(&[0, 128, 127]));
    let mean = if w.one_in(3) { w.with("udiv", sum, 255) } else { w.with(w.pick(&["lshr", "ashr"]), sum, 8) };
    w.write(if w.one_in(8) { mean } else { w.cast("trunc", mean, ty) });
}

/// A float to a narrow integer, with a clamp before or after, or from a known range.
pub fn rounded_conversion(w: &Writer) {
    w.intend(Form::ConvertAndPack);
    let ty = w.type_among(&FLOATS);
    let (to, low, high) = w.pick(&[(Type::I8, 0, 255), (Type::I16, -32768, 32767), (Type::I8, -128, 127)]);
    let high = high + w.pick(&[0, 0, 0, 0, 1, -1]);
    let clamp_float = |x, low, high| w.with("llvm.minnum", w.with("llvm.maxnum", x, low), high);
    let x = match w.below(4) {
        0 => w.with("fmul", w.cast("sitofp", w.read(w.pick(&[Type::I16, Type::I32])), ty), w.pick(&[3, -1, 70000])),
        1 => clamp_float(w.value(ty), low, high),
        _ => w.value(ty),
    };
    let x = if w.one_in(2) { w.intrinsic(w.pick(&["llvm.rint", "llvm.round", "llvm.floor"]), &[x]) } else { x };
    let convert = |name: &str, to: Type, x: Value| {
        w.emit(to, format_args!("call {to} @llvm.{name}.{}.{}({x})", suffix(to), suffix(ty)))
    };
    let whole = match w.below(4) {
        0 => convert("lrint", Type::I64, clamp_float(x, -1 << 40, 1 << 40)),
        1 => convert("fptosi.sat", w.pick(&[Type::I32, Type::I64]), x),
        2 => w.cast("trunc", convert("fptosi.sat", Type::I64, x), Type::I32),
        _ => return w.write(convert(if low == 0 { "fptoui.sat" } else { "fptosi.sat" }, to, x)),
    };
    let whole = if w.one_in(2) { w.cast("trunc", whole, Type::I32) } else { whole };
    w.write(w.cast("trunc", w.with("llvm.smin", w.with("llvm.smax", whole, low), high), to));
}

/// Elements that go to each of a few arrays in turn, or come from them.
pub fn phases(w: &Writer) {
    let ty = w.type_among(&TYPES);
    let count = w.pick(&[2, 2, 3, 4]);
    // Few of a loop's own counters go up from zero without wrapping.
    let has_own_counter = !w.one_in(4);
    let (index, length) =
        if has_own_counter { (own_counter(w), Quantity::Trips) } else { (w.index.get(), Quantity::Indices) };
    let splits = w.one_in(2);
    let phase = w.with("urem", index, count);
    let divisor = w.pick(&[count, count, count, count + 1]);
    let position = w.with("udiv", index, divisor);
    // A load with a period that is a power of two needs no unrolling.
    if has_own_counter && divisor == count && (splits || count == 3) {
        w.intend(Form::Phases);
    }
    let address = if count == 2 && w.one_in(2) {
        let [even, odd] = [0; 2].map(|_| w.array(ty, length.plus(0), splits));
        w.element(ty, w.select(w.with("icmp eq", phase, 0), even, odd), position)
    } else {
        let planes = w.array(ty, length.times(count as usize, count as usize - 1), splits);
        w.element(ty, w.element(ty, planes, w.binary("mul nsw", phase, w.quantity(length))), position)
    };
    if splits { w.store(w.value(ty), address) } else { w.write(w.load(ty, address)) }
}

/// A request for memory that may not exist.
pub fn prefetch(w: &Writer) {
    let ty = w.type_among(&TYPES);
    let address = w.address(ty, false);
    let distance = if w.one_in(2) { constant(Type::I64, 512) } else { w.value(Type::I64) };
    let ahead = w.emit(Type::PTR, format_args!("getelementptr i8, {address}, {distance}"));
    w.line(format_args!("call void @llvm.prefetch.p0({ahead}, i32 {}, i32 {}, i32 1)", w.below(2), w.below(4)));
    w.write(w.load(ty, address));
}

fn own_counter(w: &Writer) -> Value {
    let (slot, counter) = w.carry(constant(Type::I64, 0), false);
    w.set(slot, w.with("add nuw nsw", counter, 1));
    counter
}
