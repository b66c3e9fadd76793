//! Statements whose addresses are more than consecutive.

use vplan::ir::Type;

use super::expressions::{INTEGERS, TYPES};
use super::forms::Form;
use super::input::Quantity;
use super::writer::{Value, Writer, constant};

const OFFSETS: [usize; 14] = [0, 0, 0, 1, 1, 2, 3, 4, 7, 8, 16, 17, 32, 65];

fn combine(w: &Writer, left: Value, right: Value) -> Value {
    w.binary(if left.ty.is_float() { "fadd" } else { "add" }, left, right)
}

/// Loads and stores in one array, in any order, at distances that are constant or not.
pub fn dependence(w: &Writer) {
    let ty = w.type_among(&TYPES);
    let is_unknown = w.one_in(4);
    let steps = Vec::from_iter((0..w.pick(&[2, 2, 3, 4])).map(|_| (w.pick(&OFFSETS), w.one_in(2))));
    let last = steps.iter().map(|step| step.0).max().unwrap();
    let array = w.array(ty, if is_unknown { Quantity::Shifted } else { Quantity::Indices }.plus(last), true);
    let shifted = w.below(steps.len());
    let mut value = w.operand(ty, 0);
    for (number, &(offset, flip)) in steps.iter().enumerate() {
        let index = w.with("add nsw", w.index.get(), offset as i64);
        let index = if is_unknown && number == shifted {
            w.binary("add nsw", index, w.quantity(Quantity::Distance))
        } else {
            index
        };
        if number + 1 == steps.len() || flip && steps.len() > 2 {
            w.store(value, w.element(ty, array, index));
            value = if w.one_in(2) { w.value(ty) } else { value };
        } else {
            value = combine(w, w.load(ty, w.element(ty, array, index)), value);
        }
    }
    w.pool.borrow_mut().push(value);
}

/// Fields of an array of structures, with gaps or without, loaded, stored or both.
pub fn interleave(w: &Writer) {
    let ty = w.type_among(&TYPES);
    let stride = w.pick(&[2, 3, 4, 2, 3, 5, 6, 7, 8]);
    let form = w.below(4);
    let present = if w.one_in(2) { w.below(255) + 1 } else { 255 };
    let mut fields = Vec::from_iter((0..stride).filter(|field| present >> field & 1 != 0));
    fields.extend(fields.is_empty().then_some(0));
    let array = w.array(ty, Quantity::Indices.times(stride, fields[fields.len() - 1]), form != 0);
    let turn = w.below(fields.len());
    fields.rotate_left(turn);
    let first = w.with("mul nuw nsw", w.index.get(), stride as i64);
    let is_structured = w.one_in(2);
    let address = |field: usize| match is_structured {
        true => w.emit(
            Type::PTR,
            format_args!("getelementptr inbounds [{stride} x {ty}], {array}, {}, i64 {field}", w.index.get()),
        ),
        false => w.element(ty, array, w.with("add nuw nsw", first, field as i64)),
    };
    let seed = w.operand(ty, 0);
    let load = |&field: &usize| w.load(ty, address(field));
    match form {
        0 => w.write(
            fields
                .iter()
                .map(load)
                .fold(seed, |sum, value| w.binary(if ty.is_float() { "fsub" } else { "sub" }, value, sum)),
        ),
        1 => {
            fields.iter().for_each(|&field| w.store(combine(w, w.read(ty), constant(ty, field as i64)), address(field)))
        }
        2 => {
            let values = Vec::from_iter(fields.iter().map(load));
            fields
                .iter()
                .zip(values.iter().rev())
                .for_each(|(&field, &value)| w.store(combine(w, value, seed), address(field)));
        }
        _ => fields
            .iter()
            .zip(fields.iter().rev())
            .for_each(|(&to, from)| w.store(combine(w, load(from), seed), address(to))),
    }
}

/// Loads, stores and updates at indices that are computed, strided or reversed, or that wrap.
pub fn gather(w: &Writer) {
    let ty = w.type_among(&TYPES);
    let action = w.below(4);
    let index = w.index.get();
    let (position, extent) = match w.below(8) {
        0 | 1 => {
            let last = w.pick(&[15, 3, 63]);
            (
                w.resize("zext", w.with("and", w.value(w.type_among(&INTEGERS)), last), Type::I64),
                Quantity::Once.plus(last as usize),
            )
        }
        2 => (w.cast("zext", w.value(Type::I8), Type::I64), Quantity::Once.plus(255)),
        3 => (w.binary("mul nsw", index, w.quantity(Quantity::Stride)), Quantity::Strided.plus(0)),
        4 => (w.binary("sub nsw", w.with("add", w.quantity(Quantity::Indices), -1), index), Quantity::Indices.plus(0)),
        5 => (w.with("and", w.binary("add", index, w.quantity(Quantity::Distance)), 63), Quantity::Once.plus(63)),
        6 => (w.with("lshr", index, 1), Quantity::Indices.plus(0)),
        _ => {
            let (slot, narrow) = w.carry(w.invariant(Type::I8), false);
            w.set(slot, w.with("add", narrow, w.pick(&[1, 1, -1, 2])));
            (w.with("add nsw", w.cast(w.pick(&["zext", "sext"]), narrow, Type::I64), 128), Quantity::Once.plus(383))
        }
    };
    let address = w.element(ty, w.array(ty, extent, action > 1), position);
    match action {
        0 | 1 => w.write(w.load(ty, address)),
        2 => w.store(w.value(ty), address),
        _ => w.store(combine(w, w.operand(ty, 0), w.load(ty, address)), address),
    }
}

/// A store to one place, which may accumulate.
pub fn uniform(w: &Writer) {
    let ty = w.type_among(&TYPES);
    let cell = w.array(ty, Quantity::Once.plus(0), true);
    let value = w.operand(ty, 1);
    w.store(if w.one_in(2) { value } else { combine(w, w.load(ty, cell), value) }, cell);
}

pub fn selected_pointer(w: &Writer) {
    let ty = w.type_among(&TYPES);
    let is_store = w.one_in(2);
    let address = if w.one_in(2) {
        w.when(w.condition(), w.address(ty, is_store), || w.address(ty, is_store))
    } else {
        let [first, second] = [0; 2].map(|_| w.array(ty, Quantity::Indices.plus(0), is_store));
        w.element(ty, w.select(w.condition(), first, second), w.index.get())
    };
    if is_store { w.store(w.value(ty), address) } else { w.write(w.load(ty, address)) }
}

/// Which bit of a word has the lowest number.
#[derive(Clone, Copy, PartialEq)]
pub enum BitOrder {
    LowFirst,
    HighFirst,
}

/// Bit `offset + i` of an array, read as a condition or written from one.
pub fn bitmap(w: &Writer, order: BitOrder) {
    let form = w.below(6);
    let ty = match order {
        BitOrder::LowFirst => w.pick(&[Type::I8, Type::I8, Type::I64, Type::I32]),
        // Only bytes are read in this order; a wider word is a near miss.
        BitOrder::HighFirst if w.one_in(10) => Type::I32,
        BitOrder::HighFirst => Type::I8,
    };
    if order == BitOrder::HighFirst {
        w.intend(if form >= 3 { Form::HighFirstStore } else { Form::HighFirstLoad });
    }
    let position =
        if w.one_in(3) { w.index.get() } else { w.binary("add", w.index.get(), w.quantity(Quantity::Distance)) };
    let array = w.array(ty, Quantity::ShiftedBytes.plus(0), form >= 3);
    let address = w.element(ty, array, w.with("lshr", position, ty.bits().ilog2().into()));
    let last = i64::from(ty.bits() - 1) >> u8::from(w.one_in(12));
    let remainder = match w.one_in(2) {
        true => w.with("and", w.cast("trunc", position, ty), last),
        false => w.cast("trunc", w.with("and", position, last), ty),
    };
    let top = i64::from(ty.bits() - 1);
    let shift = match order {
        BitOrder::LowFirst => remainder,
        BitOrder::HighFirst => match w.below(3) {
            0 => w.binary("sub", constant(ty, top), remainder),
            1 => w.with("xor", remainder, top),
            _ => w.with("and", w.with("xor", w.cast("trunc", position, ty), -1), last),
        },
    };
    let bit = || match order {
        BitOrder::HighFirst if w.one_in(2) => w.binary("lshr", constant(ty, 1 << top), remainder),
        _ => w.binary("shl", constant(ty, 1), shift),
    };
    let update = |op, bits| w.store(w.commuted(op, w.load(ty, address), bits), address);
    match form {
        0 => w.only_if(w.cast("trunc", w.binary("lshr", w.load(ty, address), shift), Type::I1), || {
            super::statements::any(w)
        }),
        1 => {
            w.only_if(w.with("icmp ne", w.commuted("and", w.load(ty, address), bit()), 0), || super::statements::any(w))
        }
        2 => w.write(w.convert(w.with("and", w.binary("lshr", w.load(ty, address), shift), 1), w.home)),
        3 => update("or", w.binary("shl", w.cast("zext", w.condition(), ty), shift)),
        4 => w.only_if(w.condition(), || update(w.pick(&["or", "or", "xor"]), bit())),
        _ => {
            let condition = w.condition();
            let old = w.load(ty, address);
            let bit = bit();
            let cleared = w.binary("and", old, w.with("xor", bit, -1));
            w.store(w.select(condition, w.binary("or", old, bit), cleared), address);
        }
    }
}
