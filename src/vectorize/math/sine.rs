//! `sin` and `cos`: each is the sine of an angle between -π/2 and π/2, which a polynomial gives.

use std::f64::consts::{FRAC_1_PI, TAU};

use super::constants::{PI_NARROW_PIECES, PI_WIDE_PIECES, SINE, TURNS};
use super::term::Term;
use crate::ir::{Block, Flags, FloatPredicate, IntPredicate, Op, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Sine,
    Cosine,
}

/// The pieces of π, and the angle up to which they times the count are exact enough. Unfused products are exact
/// only while the count fits beside a narrow piece.
pub(super) fn pi_pieces(x: Term<'_>) -> (&'static [f64], f64) {
    match (x.fuses(), x.is_single()) {
        (true, true) => (PI_WIDE_PIECES.single, 131_072.0),
        (true, false) => (PI_WIDE_PIECES.double, 4_294_967_296.0),
        (false, true) => (PI_NARROW_PIECES.single, 4096.0),
        (false, false) => (PI_NARROW_PIECES.double, 8_388_608.0),
    }
}

pub(super) fn sine(x: Term<'_>, phase: Phase) -> Term<'_> {
    let (pieces, limit) = pi_pieces(x);
    let is_huge = x.abs().compare_floats(FloatPredicate::Ogt, limit);
    let near = reduce(x, phase, pieces);
    let [r] = is_huge.rarely([near], || [near.except(is_huge, reduce_huge(x, phase))]);

    let square = r * r;
    // The polynomial is negative at zero, so the cube must be +0 for -0 to give -0.
    let cube = if phase == Phase::Sine && x.lacks(Flags::NSZ) { r.mul_add(square, 0.0) } else { r * square };
    // Fusing this step would take a few results past 1.
    cube * square.polynomial(x.pick(&SINE)) + r
}

/// `sin x = (-1)^n sin(x - nπ)` and `cos x = (-1)^n sin(x - (n - ½)π)`; the sign goes into the angle.
fn reduce<'w>(x: Term<'w>, phase: Phase, pieces: &[f64]) -> Term<'w> {
    let rounded = match phase {
        Phase::Sine => x.mul_add(FRAC_1_PI, x.rounder()),
        Phase::Cosine => x.mul_add(FRAC_1_PI, 0.5) + x.rounder(),
    };
    let whole = rounded - x.rounder();
    let r = x.minus_multiple(if phase == Phase::Sine { whole } else { whole - 0.5 }, pieces);
    (r.encoding() ^ (rounded.encoding() << (x.bits() - 1))).as_float()
}

/// Does what [`reduce`] does for any `|x| >= 2`, by Payne and Hanek's method. A loop takes the lanes
/// one by one, through stack memory that also holds the digits of `1 / 2π`.
pub(super) fn reduce_huge(x: Term<'_>, phase: Phase) -> Term<'_> {
    let writer = x.writer;
    let digits = x.pick(&TURNS);
    let digit_bytes = 8 * digits.len() as u32;
    let lane_bytes = x.ty.element().bytes();
    let scratch = writer.write(|cursor| {
        let op = Op::Alloca { bytes: digit_bytes + x.ty.bytes(), align_log2: 3 };
        let scratch = cursor.function.create(op, Type::PTR, Flags::NONE, &[], &[]);
        cursor.function.place(Block::ENTRY, scratch);
        scratch
    });
    for (words, offset) in digits.chunks(8).zip((0..).step_by(64)) {
        let ty = Type::vector(Type::I64, words.len() as u32);
        let words = writer.literal(ty, words.iter().copied());
        scratch.offset(offset).store(words);
    }
    let lanes = scratch.offset(digit_bytes);
    lanes.store(x.unary(Op::Freeze));

    let start = writer.block();
    let body = writer.add_block("math.lane", true);
    let end = writer.add_block("math.end", true);
    writer.leave(body, |cursor| cursor.jump(body));
    let lane = writer.write(|cursor| cursor.phi(Type::PTR, &[(lanes.value, start)]));
    lane.store(reduce_lane(lane.load(x.ty.element().as_int()), scratch, phase));
    let next = lane.offset(lane_bytes);
    let is_last = next.compare(IntPredicate::Eq, lanes.offset(x.ty.bytes()));
    writer.leave(end, |cursor| {
        cursor.function.add_incoming(lane.value, next.value, body);
        cursor.function[body].hints.enable = Some(false);
        cursor.branch(is_last.value, end, body);
    });

    let r = lanes.load(x.ty);
    // An infinity gives NaN.
    if x.lacks(Flags::NINF) && x.lacks(Flags::NNAN) { x.mul_add(0.0, r) } else { r }
}

/// Reduces the float that has these bits. Whatever they are, it reads only within `digits`.
fn reduce_lane<'w>(bits: Term<'w>, digits: Term<'w>, phase: Phase) -> Term<'w> {
    const QUARTER_TURN: u128 = 1 << 62;
    const UNIT: f64 = 1.0 / (1_u128 << 64) as f64;
    let is_single = bits.is_single();
    let shift = bits.fraction_bits();
    let byte_mask = u128::from(bits.exponent_bias() >> 3);
    let bits = bits.cast(Op::SExt, Type::I64);

    // The exponent's low three bits scale the significand. The others pick the digits that count:
    // those before them add whole turns, and those after them too little.
    let significand = ((bits & ((1 << shift) - 1)) | (1 << shift)).binary(Op::Shl, (bits >> shift) & 7);
    let skipped = (!bits >> (shift + 3)) & byte_mask;
    let window = digits.index(skipped, Type::I8);
    let word = |index: u32| window.offset(8 * index).load(Type::I64);

    // The fraction of a turn, in units of 2^-64; a double needs 64 bits more.
    let middle = word(1);
    let carried = significand.binary(Op::UMulHigh, word(0));
    let mut turn = significand * middle + carried;
    let mut beyond = None;
    if !is_single {
        let carry = turn.compare(IntPredicate::Ult, carried).cast(Op::ZExt, Type::I64);
        beyond = Some((turn >> 1).cast(Op::SiToFp, Type::F64));
        turn = significand * word(2) + significand.binary(Op::UMulHigh, middle) + carry;
    }

    // After a quarter turn more, the top bit tells in which half of the circle the sine falls.
    let turn = turn + if phase == Phase::Sine { QUARTER_TURN } else { 2 * QUARTER_TURN };
    let sign = if phase == Phase::Sine { turn ^ bits } else { turn } & turn.ty.sign_bit();
    let angle = ((turn & (2 * QUARTER_TURN - 1)) - QUARTER_TURN).cast(Op::SiToFp, Type::F64);
    let angle = beyond.map_or(angle, |beyond| beyond.mul_add(2.0 * UNIT, angle));
    (angle * (sign | sign.bits_of(TAU * UNIT)).as_float())
        .cast(Op::FpTrunc, if is_single { Type::F32 } else { Type::F64 })
}
