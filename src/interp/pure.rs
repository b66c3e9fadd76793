//! The operations whose result depends on their operands alone: those that move lanes, and the
//! loop over lanes for the rest. Idioms are computed directly, so that their definitions can be tested.

use super::lanes::{JUNK, Lane, Lanes, lane_types};
use super::{Fault, Memory, float, integer};
use crate::ir::{DotKind, Flags, Function, Op, POISON_LANE, Type, Value, low_bits, sign_extend};

/// One lane's worth of an instruction.
#[derive(Clone, Copy)]
pub(super) struct Scalar {
    pub op: Op,
    pub flags: Flags,
    /// The type of the first operand.
    pub from: Type,
    pub to: Type,
}

pub(super) fn evaluate(
    function: &Function,
    value: Value,
    args: &[&Lanes],
    memory: &Memory,
    fuse: bool,
) -> Result<Lanes, Fault> {
    let op = function[value].op;
    let ty = function.ty(value);
    let flags = function[value].flags;
    let type_of = |operand: usize| function.ty(function.args(value)[operand]);
    let each = 0..ty.lanes() as usize;
    let scalar = Scalar { op, flags, from: type_of(0).element(), to: ty.element() };
    Ok(match op {
        Op::Select => (0..args[1].0.len())
            .map(|lane| args[if args[0].at(lane)? != 0 { 1 } else { 2 }].0[lane])
            .map(|lane| lane.filter(|&bits| float::is_allowed(flags, ty.element(), bits)))
            .collect(),
        Op::Fence => args[0].clone(),
        Op::Freeze => lane_types(ty).zip(&args[0].0).map(|(ty, lane)| lane.or(Some(JUNK & ty.ones()))).collect(),
        Op::Bitcast => regroup(&args[0].0, scalar.from.bits(), ty.bits()).collect(),
        Op::Splat => Lanes::filled(ty, args[0].at(0)),
        Op::Gep(scale) => {
            let index = |lane| Some(sign_extend(args[1].at(lane)?, type_of(1).bits()) as i64);
            each.map(|lane| element_address(args[0].at(lane)? as u64, index(lane)?, scale, flags, memory)).collect()
        }
        Op::Shuffle(mask) => {
            let width = args[0].0.len();
            let pick = |at: u64| args[at as usize / width].0[at as usize % width];
            function.words(mask).iter().map(|&at| if at == POISON_LANE { None } else { pick(at) }).collect()
        }
        Op::ExtractLane => Lanes::scalar(lane_index(args[1], args[0]).and_then(|at| args[0].0[at])),
        Op::InsertLane => {
            let at = lane_index(args[2], args[0]);
            each.map(|lane| if lane == at? { args[1].at(0) } else { args[0].0[lane] }).collect()
        }
        Op::ExtractValue(field) => {
            let start = usize::from(field) * type_of(0).field(0).lanes() as usize;
            each.map(|lane| args[0].0[start + lane]).collect()
        }
        Op::InsertValue(field) => {
            let start = usize::from(field) * ty.field(0).lanes() as usize;
            let mut pair = args[0].clone();
            pair.0[start..][..args[1].0.len()].copy_from_slice(&args[1].0);
            pair
        }
        Op::Reduce(kind) => {
            let step = Scalar { op: kind.op(), ..scalar };
            let lanes = args.iter().flat_map(|arg| arg.0.iter().copied());
            Lanes::scalar(lanes.reduce(|left, right| step.apply([left?, right?, 0])).flatten())
        }
        Op::LaneMask => each.map(|lane| Some((args[0].at(0)? + (lane as u128) < args[1].at(0)?).into())).collect(),
        Op::CountLanes => Lanes::scalar(args[0].0.iter().copied().sum()),
        Op::FirstLane => {
            let word = args[0].0.iter().try_rfold(0, |word, &lane| Some(word << 1 | lane? as u64));
            Lanes::scalar(word.map(|word| word.trailing_zeros().into()))
        }
        Op::Dot(kind) => each.map(|lane| dot(kind, args, lane)).collect(),
        Op::Lookup => each.map(|lane| args[0].0[args[1].0[lane]? as usize % args[0].0.len()]).collect(),
        Op::SumAbsDiff => {
            let distance = |at: usize| Some(args[0].0[at]?.abs_diff(args[1].0[at]?));
            each.map(|lane| (8 * lane..8 * lane + 8).map(distance).sum()).collect()
        }
        _ => {
            if op.is_division() {
                for lane in each.clone() {
                    check_division(scalar, args[0].0[lane], args[1].0[lane])?;
                }
            }
            let scalar = if op == Op::FMulAdd && fuse { Scalar { op: Op::Fma, ..scalar } } else { scalar };
            let operand = |index: usize, lane: usize| args.get(index).map_or(Some(0), |arg| arg.0[lane]);
            each.map(|lane| scalar.apply([operand(0, lane)?, operand(1, lane)?, operand(2, lane)?])).collect()
        }
    })
}

impl Scalar {
    /// Operands that the operation does not have are zero.
    pub fn apply(self, operands: [u128; 3]) -> Lane {
        let is_float = self.from.is_float() || self.to.is_float();
        let bits = if is_float { float::apply(self, operands) } else { integer::apply(self, operands) };
        bits.map(|bits| bits & self.to.ones())
    }
}

/// Cuts a row of `from`-bit lanes into `to`-bit lanes, padding the last with zeros. Poison spreads to
/// each lane that it touches.
pub(super) fn regroup(lanes: &[Lane], from: u32, to: u32) -> impl Iterator<Item = Lane> {
    let total = lanes.len() as u32 * from;
    (0..total.div_ceil(to)).map(move |index| {
        let start = index * to;
        let end = total.min((index + 1) * to);
        (start / from..end.div_ceil(from)).try_fold(0, |bits, source| {
            let piece = lanes[source as usize]?;
            let at = source * from;
            Some(bits | if at >= start { piece << (at - start) } else { piece >> (start - at) } & low_bits(to))
        })
    })
}

fn lane_index(index: &Lanes, vector: &Lanes) -> Option<usize> {
    index.bits().filter(|&at| at < vector.0.len() as u128).map(|at| at as usize)
}

fn element_address(base: u64, index: i64, scale: u64, flags: Flags, memory: &Memory) -> Lane {
    let (offset, overflows) = index.overflowing_mul(scale as i64);
    let address = base.wrapping_add_signed(offset);
    let strays = || overflows || offset != 0 && !memory.in_one_object(base, address);
    (!(flags.contains(Flags::INBOUNDS) && strays())).then_some(address.into())
}

fn dot(kind: DotKind, args: &[&Lanes], lane: usize) -> Lane {
    let group = kind.group() as usize;
    let bits = 32 / kind.group();
    let product = |at: usize| {
        let factor = |side: usize| {
            args[1 + side].0[at].map(|it| if kind.signs()[side] { sign_extend(it, bits) } else { it as i128 })
        };
        Some(factor(0)? * factor(1)?)
    };
    let products: i128 = (group * lane..group * (lane + 1)).map(product).sum::<Option<i128>>()?;
    Some(args[0].0[lane]?.wrapping_add_signed(products) & low_bits(32))
}

fn check_division(division: Scalar, dividend: Lane, divisor: Lane) -> Result<(), Fault> {
    let ty = division.to;
    let is_signed = matches!(division.op, Op::SDiv | Op::SRem);
    match divisor {
        None | Some(0) => Err(Fault::DivisionByZero),
        Some(divisor) if is_signed && divisor == ty.ones() && dividend.is_none_or(|it| it == ty.sign_bit()) => {
            Err(Fault::DivisionOverflow)
        }
        Some(_) => Ok(()),
    }
}
