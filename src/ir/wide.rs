//! Splits vectors of `i128` into their lanes. No register holds such a vector, so no later stage needs to know of them.

use rustc_hash::FxHashMap;

use super::{Access, Cfg, Cursor, Function, IntPredicate, Op, POISON_LANE, Type, Value};

const LANE_BYTES: i64 = 16;

impl Function {
    /// The scalar instructions that [`Function::split_wide_vectors`] writes, within a small factor.
    pub(crate) fn wide_lane_count(&self) -> usize {
        let values = || (0..self.value_count() as u32).map(Value);
        if !values().any(|value| self.ty(value).has_wide_lanes()) {
            return 0;
        }
        let operands = values().flat_map(|value| self.args(value).iter().copied().chain([value]));
        operands.map(|it| self.ty(it)).filter(|ty| ty.has_wide_lanes()).map(|ty| ty.lanes() as usize).sum()
    }

    /// Needs a verified function.
    pub(crate) fn split_wide_vectors(&mut self) {
        if self.wide_lane_count() == 0 {
            return;
        }
        self.remove_unreachable(&Cfg::new(self));
        let mut splitter = Splitter::default();
        let phis: Vec<Value> = self.instructions().filter(|&it| self[it].op == Op::Phi && self.is_wide(it)).collect();
        for &phi in &phis {
            let (block, ty) = (self[phi].block, self.ty(phi));
            let lanes = (0..ty.lanes()).map(|_| Cursor::new(self, block).phi(ty.element(), &[])).collect();
            splitter.lanes.insert(phi, lanes);
        }
        let cfg = Cfg::new(self);
        let first_new = self.value_count();
        self.expand_blocks(cfg.order().iter().copied(), |cursor, value| {
            let function = &*cursor.function;
            let is_touched = function.is_wide(value) || function.args(value).iter().any(|&arg| function.is_wide(arg));
            let is_due = is_touched && value.index() < first_new && function[value].op != Op::Phi;
            if is_due { splitter.split(cursor, value) } else { None }
        });
        for phi in phis {
            for (value, from) in self.take_incoming(phi, |_| true) {
                let incoming = splitter.lanes_of(&mut Cursor::new(self, from), value);
                splitter.lanes[&phi].iter().zip(incoming).for_each(|(&phi, lane)| self.add_incoming(phi, lane, from));
            }
        }
        self.retain(|value| !splitter.lanes.contains_key(&value));
    }

    fn is_wide(&self, value: Value) -> bool {
        self.ty(value).has_wide_lanes()
    }
}

#[derive(Default)]
struct Splitter {
    /// What stands for each instruction that is to be removed.
    lanes: FxHashMap<Value, Vec<Value>>,
}

impl Splitter {
    /// Writes an instruction's lanes. Returns what replaces it, if its result is an ordinary value.
    fn split(&mut self, cursor: &mut Cursor<'_>, value: Value) -> Option<Value> {
        let ty = cursor.ty(value);
        let lanes = self.results(cursor, value);
        if ty == Type::VOID || ty.has_wide_lanes() {
            self.lanes.insert(value, lanes);
            return None;
        }
        Some(if cursor.ty(lanes[0]) == ty { lanes[0] } else { gather(cursor, ty, &lanes) })
    }

    /// The lanes of an instruction's result, or the whole of it.
    fn results(&self, cursor: &mut Cursor<'_>, value: Value) -> Vec<Value> {
        let (op, ty) = (cursor.function[value].op, cursor.ty(value));
        let args = cursor.function.args(value).to_vec();
        match op {
            Op::Load(access) => {
                let load = |lane| {
                    let address = cursor.offset(args[0], LANE_BYTES * i64::from(lane));
                    cursor.emit(Op::Load(of_a_lane(access)), Type::I128, &[address])
                };
                (0..ty.lanes()).map(load).collect()
            }
            Op::Store(access) => {
                for (index, lane) in (0..).zip(self.lanes_of(cursor, args[1])) {
                    let address = cursor.offset(args[0], LANE_BYTES * index);
                    cursor.emit(Op::Store(of_a_lane(access)), Type::VOID, &[address, lane]);
                }
                Vec::new()
            }
            Op::Shuffle(mask) => {
                let sources: Vec<Value> = args.iter().flat_map(|&arg| self.lanes_of(cursor, arg)).collect();
                let poison = cursor.function.poison(Type::I128);
                let pick = |&lane: &u64| if lane == POISON_LANE { poison } else { sources[lane as usize] };
                cursor.function.words(mask).iter().map(pick).collect()
            }
            Op::ExtractLane => {
                let lanes = self.lanes_of(cursor, args[0]);
                vec![(1..).zip(&lanes[1..]).fold(lanes[0], |other, (at, &lane)| pick(cursor, args[1], at, lane, other))]
            }
            Op::InsertLane => {
                let lanes = self.lanes_of(cursor, args[0]);
                (0..).zip(lanes).map(|(at, lane)| pick(cursor, args[2], at, args[1], lane)).collect()
            }
            Op::Reduce(kind) => {
                let lanes = self.lanes_of(cursor, args[0]);
                Vec::from_iter(lanes.into_iter().reduce(|total, lane| cursor.binary(kind.op(), total, lane)))
            }
            Op::Splat => vec![args[0]; ty.lanes() as usize],
            _ if op == Op::Bitcast || op.access().is_some() => self.by_halves(cursor, op, ty, &args),
            _ => {
                let operands: Vec<Vec<Value>> = args.iter().map(|&arg| self.lanes_of(cursor, arg)).collect();
                let flags = cursor.function[value].flags;
                let apply = |lane: usize| {
                    // A scalar operand serves every lane.
                    let args: Vec<Value> = operands.iter().map(|lanes| lanes[lane % lanes.len()]).collect();
                    cursor.flagged(op, ty.element(), flags, &args)
                };
                (0..ty.lanes() as usize).map(apply).collect()
            }
        }
    }

    /// Does a bitcast or an access under a mask on twice as many lanes of `i64`.
    fn by_halves(&self, cursor: &mut Cursor<'_>, mut op: Op, ty: Type, args: &[Value]) -> Vec<Value> {
        let is_access = op.access_mut().map(|access| access.align_log2 = access.align_log2.min(3)).is_some();
        let doubled = |&arg: &Value| match cursor.ty(arg) {
            ty if ty.has_wide_lanes() => self.halves(cursor, arg),
            ty if is_access && ty.is_vector() => for_both_halves(cursor, arg),
            _ => arg,
        };
        let args: Vec<Value> = args.iter().map(doubled).collect();
        if !ty.has_wide_lanes() {
            return vec![cursor.emit(op, ty, &args)];
        }
        let halves = cursor.emit(op, Type::vector(Type::I64, 2 * ty.lanes()), &args);
        let join = |lane: u32| {
            let [low, high] = [0, 1].map(|half| {
                let half = cursor.extract_lane(halves, 2 * lane + half);
                cursor.cast(Op::ZExt, half, Type::I128)
            });
            let high = cursor.with_constant(Op::Shl, high, 64);
            cursor.binary(Op::Or, low, high)
        };
        (0..ty.lanes()).map(join).collect()
    }

    fn halves(&self, cursor: &mut Cursor<'_>, vector: Value) -> Value {
        let mut halves = Vec::new();
        for lane in self.lanes_of(cursor, vector) {
            let high = cursor.with_constant(Op::LShr, lane, 64);
            halves.extend([lane, high].map(|half| cursor.cast(Op::Trunc, half, Type::I64)));
        }
        gather(cursor, Type::vector(Type::I64, halves.len() as u32), &halves)
    }

    /// Writes no instruction for a vector of `i128`.
    fn lanes_of(&self, cursor: &mut Cursor<'_>, value: Value) -> Vec<Value> {
        let ty = cursor.ty(value);
        if let Some(lanes) = self.lanes.get(&value) {
            lanes.clone()
        } else if ty.has_wide_lanes() {
            let constant = cursor.function[value].op;
            vec![cursor.function.leaf(constant, ty.element()); ty.lanes() as usize]
        } else if ty.is_vector() {
            (0..ty.lanes()).map(|lane| cursor.extract_lane(value, lane)).collect()
        } else {
            vec![value]
        }
    }
}

fn of_a_lane(access: Access) -> Access {
    Access { align_log2: access.align_log2.min(LANE_BYTES.ilog2() as u8), ..access }
}

/// `chosen` if the index is `at`, and else `other`.
fn pick(cursor: &mut Cursor<'_>, index: Value, at: u128, chosen: Value, other: Value) -> Value {
    if let Some(index) = cursor.function.as_constant(index) {
        return if index == at { chosen } else { other };
    }
    let index = cursor.resize(Op::ZExt, index, 64);
    let is_chosen = cursor.compare_constant(IntPredicate::Eq, index, at);
    cursor.select(is_chosen, chosen, other)
}

fn gather(cursor: &mut Cursor<'_>, ty: Type, lanes: &[Value]) -> Value {
    let empty = cursor.function.poison(ty);
    (0..).zip(lanes).fold(empty, |vector, (index, &lane)| cursor.insert_lane(vector, lane, index))
}

/// The mask or the addresses for the halves of the lanes that these are for.
fn for_both_halves(cursor: &mut Cursor<'_>, vector: Value) -> Value {
    let halves = 0..2 * u64::from(cursor.ty(vector).lanes());
    let doubled = cursor.shuffle(&[vector], halves.clone().map(|half| half / 2));
    let ty = cursor.ty(doubled);
    if !ty.is_ptr() {
        return doubled;
    }
    let steps = cursor.function.vector_constant(ty.with_element(Type::I64), halves.map(|half| half % 2));
    cursor.emit(Op::Gep(8), ty, &[doubled, steps])
}
