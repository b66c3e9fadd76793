//! How the carried values enter and leave the copies of the loop.
//!
//! Between copies of one VF each phi has one value: *start* makes it from a scalar, *spread* gives
//! it to the parts, *join* takes it back from them, and *finish* makes it a scalar again.

use smallvec::{SmallVec, smallvec};

use super::generator::Generator;
use super::state::Instance;
use crate::ir::{Flags, FloatPredicate, IntPredicate, Op, ReduceOp, Value};
use crate::plan::{Carried, Extremum, Kind, Plan, Recipe, VPValue};

/// A value for each of the header's phis other than inductions.
pub(super) type Values = SmallVec<[Value; 4]>;
/// Such a phi's value in each part, or its only one.
pub(super) type Parts = SmallVec<[Value; 4]>;

pub(super) fn carried_phis(plan: &Plan) -> impl Iterator<Item = (&Recipe, Carried)> + Clone {
    plan.phis(plan.header()).iter().filter_map(|&id| match plan[id].kind {
        Kind::Phi(carried) if carried != Carried::Induction => Some((&plan[id], carried)),
        _ => None,
    })
}

fn position(plan: &Plan, phi: VPValue) -> usize {
    carried_phis(plan).position(|(recipe, _)| recipe.result() == phi).expect("the phi is carried")
}

/// The positions of the phis that a stamp stands for, its own included.
fn stamped<'p>(plan: &'p Plan, stamp: &Recipe) -> impl Iterator<Item = usize> + use<'p> {
    let stamp = stamp.result();
    let belongs = move |(recipe, carried): (&Recipe, Carried)| {
        recipe.result() == stamp || carried == Carried::Selected && recipe.operands()[2] == stamp
    };
    carried_phis(plan).enumerate().filter(move |it| belongs(it.1)).map(|it| it.0)
}

impl Generator<'_> {
    pub fn start(&mut self, phi: &Recipe, carried: Carried, scalar: Value) -> Value {
        let ty = self.cursor.ty(scalar);
        let (rest, lane) = match carried {
            Carried::Chained | Carried::Serial => return scalar,
            Carried::Stamp(_) => return self.cursor.constant(self.wide(phi.operands()[1]), 0),
            Carried::Reduction(op, _) if !op.is_idempotent() && ty.is_vector() => {
                let mut packs: Parts = smallvec![self.identity(op, phi.flags, ty); self.vf() as usize];
                packs[0] = scalar;
                return self.concatenated(&packs);
            }
            Carried::Reduction(op, sums) if !op.is_idempotent() => {
                (self.identity(op, phi.flags, sums.sums(ty, self.vf() * self.plan.members_taken(phi))), 0)
            }
            Carried::Reduction(..) if self.plan.members_taken(phi) > ty.lanes() => {
                return self.cursor.splat(scalar, ty.times(self.vf() * self.plan.members_taken(phi)));
            }
            Carried::Polynomial => (self.cursor.constant(ty.widened(self.vf()), 0), self.vf() - 1),
            _ => return self.splat(scalar),
        };
        let scalar = self.cursor.resize(Op::ZExt, scalar, self.cursor.ty(rest).bits());
        if !self.cursor.ty(rest).is_vector() {
            return scalar;
        }
        let is_identity = self.cursor.function.as_constant(scalar) == self.cursor.function.as_constant(rest);
        if is_identity { rest } else { self.cursor.insert_lane(rest, scalar, lane) }
    }

    pub fn spread(&mut self, phi: &Recipe, carried: Carried, value: Value) -> Parts {
        let ty = self.cursor.ty(value);
        let uf = self.state.uf as usize;
        let (rest, part) = match carried {
            Carried::Chained | Carried::Serial | Carried::Recurrence | Carried::Total => return smallvec![value],
            Carried::Reduction(op, _) if !op.is_idempotent() => (self.identity(op, phi.flags, ty), 0),
            Carried::Polynomial => (self.cursor.constant(ty, 0), uf - 1),
            _ => (value, 0),
        };
        let mut parts = smallvec![rest; uf];
        parts[part] = value;
        parts
    }

    /// Makes `parts` the outputs of a phi.
    pub fn bind(&mut self, phi: &Recipe, carried: Carried, parts: &[Value]) {
        match carried {
            Carried::Chained | Carried::Serial => self.state.set_uniform(phi.result(), parts[0]),
            _ => {
                for (&value, part) in parts.iter().zip(0..) {
                    self.state.set_vector(phi.result(), part, value);
                }
            }
        }
    }

    /// What a phi that holds `parts` takes into the next round.
    pub fn come_around(&mut self, phi: &Recipe, carried: Carried, parts: &[Value]) -> Parts {
        let next = phi.operands()[1];
        let last = self.state.uf - 1;
        match carried {
            Carried::Chained => smallvec![self.scalar(next, Instance { part: last, lane: 0 })],
            Carried::Serial => smallvec![self.scalar(next, Instance { part: last, lane: self.vf() - 1 })],
            _ => {
                let numbered = parts.iter().zip(self.state.uf - parts.len() as u32..);
                // A reduction has masked its own step.
                let active = if matches!(carried, Carried::Reduction(..)) { None } else { self.copy.active };
                let around = |(&old, part)| {
                    let new = self.vector(next, part);
                    active.map_or(new, |active| self.cursor.select(active.mask, new, old))
                };
                numbered.map(around).collect()
            }
        }
    }

    pub fn join(&mut self, parts: &[Parts]) -> Values {
        let plan = self.plan;
        let mut values: Values = parts.iter().map(|parts| parts[0]).collect();
        for (index, (phi, carried)) in carried_phis(plan).enumerate() {
            match carried {
                Carried::Reduction(op, _) => {
                    let mut sums = parts[index].clone();
                    while sums.len() > 1 {
                        let pair =
                            |pair: &[Value]| pair[1..].iter().fold(pair[0], |a, &b| self.combine(op, phi.flags, a, b));
                        sums = sums.chunks(2).map(pair).collect();
                    }
                    values[index] = sums[0];
                }
                Carried::Polynomial => {
                    let factor = self.power(phi.operands()[2], self.vf());
                    values[index] = parts[index][1..]
                        .iter()
                        .fold(values[index], |sums, &part| self.horner_step(sums, factor, part));
                }
                Carried::Stamp(extremum) => {
                    for (part, &stamp) in parts[index].iter().enumerate().skip(1) {
                        let key = extremum.map(|it| (it, position(plan, phi.operands()[2])));
                        let key = key.map(|(extremum, key)| (extremum, [parts[key][part], values[key]]));
                        let wins = self.wins([stamp, values[index]], key);
                        for at in stamped(plan, phi) {
                            values[at] = self.cursor.select(wins, parts[at][part], values[at]);
                        }
                    }
                }
                _ => {}
            }
        }
        values
    }

    /// The lanes where the first of two stamps, with the first of two keys, is the one to keep.
    fn wins(&mut self, stamps: [Value; 2], key: Option<(Extremum, [Value; 2])>) -> Value {
        let last_wins = key.is_none_or(|key| key.0.last_wins);
        let in_time =
            self.cursor.compare(if last_wins { IntPredicate::Ugt } else { IntPredicate::Ult }, stamps[0], stamps[1]);
        let Some((extremum, [a, b])) = key else { return in_time };
        let better = self.is_better(extremum.op, a, b);
        let ties = self.is_equal(a, b);
        let ties = self.cursor.binary(Op::And, ties, in_time);
        self.cursor.binary(Op::Or, better, ties)
    }

    fn is_better(&mut self, op: ReduceOp, a: Value, b: Value) -> Value {
        let test = match op {
            ReduceOp::SMin => Op::ICmp(IntPredicate::Slt),
            ReduceOp::SMax => Op::ICmp(IntPredicate::Sgt),
            ReduceOp::UMin => Op::ICmp(IntPredicate::Ult),
            ReduceOp::UMax => Op::ICmp(IntPredicate::Ugt),
            ReduceOp::MinNum => Op::FCmp(FloatPredicate::Olt),
            _ => Op::FCmp(FloatPredicate::Ogt),
        };
        self.cursor.emit(test, self.cursor.ty(a).as_bool(), &[a, b])
    }

    fn is_equal(&mut self, a: Value, b: Value) -> Value {
        let ty = self.cursor.ty(a);
        self.cursor.emit(
            if ty.is_float() { Op::FCmp(FloatPredicate::Oeq) } else { Op::ICmp(IntPredicate::Eq) },
            ty.as_bool(),
            &[a, b],
        )
    }

    /// Replaces the `scalars` that `values` started from. `done` is the iteration after their last, if that may not be in the last lane.
    pub fn finish(&mut self, values: &[Value], scalars: &mut [Value], done: Option<Value>) {
        let plan = self.plan;
        let vf = self.vf();
        for (index, (phi, carried)) in carried_phis(plan).enumerate() {
            let value = values[index];
            let ty = self.cursor.ty(scalars[index]);
            scalars[index] = match carried {
                Carried::Reduction(op, _) if ty.is_vector() => self.fold_iterations(op, phi.flags, value),
                Carried::Reduction(op, _) => {
                    let total = self.reduce(op, phi.flags, value);
                    self.cursor.resize(Op::ZExt, total, ty.bits())
                }
                Carried::Polynomial => {
                    let powers = self.falling_powers(phi.operands()[2]);
                    let terms = self.cursor.binary(Op::Mul, value, powers);
                    self.reduce(ReduceOp::Add, Flags::NONE, terms)
                }
                Carried::Recurrence | Carried::Total => {
                    let count = done
                        .map(|done| self.cursor.binary(Op::Sub, done, self.carried_since))
                        .unwrap_or_else(|| self.number(0));
                    let last = self.cursor.with_constant(Op::Sub, count, 1);
                    let lane = self.cursor.with_constant(Op::And, last, (vf - 1).into());
                    self.of_iteration(value, lane)
                }
                Carried::Stamp(extremum) => {
                    let key = extremum.map(|extremum| (extremum, values[position(plan, phi.operands()[2])]));
                    let (found, lane, iteration) = self.selected_lane(value, key);
                    for at in stamped(plan, phi) {
                        let new = if at == index { iteration } else { self.lane_at(values[at], lane) };
                        scalars[at] = self.cursor.select(found, new, scalars[at]);
                    }
                    continue;
                }
                Carried::Selected => continue,
                _ => value,
            };
        }
    }

    /// Whether any lane has selected, the lane that the scalar loop would have, and its iteration.
    fn selected_lane(&mut self, stamps: Value, key: Option<(Extremum, Value)>) -> (Value, Value, Value) {
        let last_wins = key.is_none_or(|key| key.0.last_wins);
        let vf = self.vf();
        // Where the first wins, stamps count from zero, so that a lane without one comes last.
        let (op, bias) = if last_wins { (ReduceOp::UMax, 0) } else { (ReduceOp::UMin, 1) };
        let mut stamps = self.cursor.with_constant(Op::Sub, stamps, bias);
        let nothing = self.identity(op, Flags::NONE, self.cursor.ty(stamps));
        if let Some((extremum, keys)) = key {
            let best = self.best_everywhere(extremum.op, keys);
            let is_best = self.is_equal(keys, best);
            stamps = self.cursor.select(is_best, stamps, nothing);
        }
        let stamp = self.reduce(op, Flags::NONE, stamps);
        let nothing = self.identity(op, Flags::NONE, self.cursor.ty(stamp));
        let found = self.differs(stamp, nothing);
        let wanted = self.splat(stamp);
        let lanes = self.is_equal(stamps, wanted);
        let lane = if last_wins {
            let bits = self.mask_bits(lanes);
            let bits = self.cursor.resize(Op::ZExt, bits, 64);
            let zeros = self.cursor.unary(Op::Ctlz, bits);
            self.cursor.with_constant(Op::Xor, zeros, 63)
        } else {
            self.ask(Op::FirstLane, lanes)
        };
        let vectors = self.cursor.resize(Op::ZExt, stamp, 64);
        let vectors = self.cursor.with_constant(Op::Sub, vectors, 1 - bias);
        let lanes_before = self.cursor.with_constant(Op::Mul, vectors, vf.into());
        let first = self.cursor.binary(Op::Add, lanes_before, self.carried_since);
        (found, lane, self.cursor.binary(Op::Add, first, lane))
    }

    fn best_everywhere(&mut self, op: ReduceOp, keys: Value) -> Value {
        if self.cursor.ty(keys).is_int() {
            let best = self.reduce(op, Flags::NONE, keys);
            return self.splat(best);
        }
        // The keys are all NaN or none is, so a plain comparison will do.
        (0..self.vf().ilog2()).rev().fold(keys, |keys, step| {
            let others = self.cursor.shuffle(&[keys], (0..u64::from(self.state.vf)).map(|lane| lane ^ 1 << step));
            let better = self.is_better(op, others, keys);
            self.cursor.select(better, others, keys)
        })
    }
}
