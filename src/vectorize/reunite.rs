//! Finds the vector that some scalars from outside a plan have come from, so that their pack need not be built lane by lane.
//!
//! State that a loop keeps in packs is loaded before it and stored after it, and the input does both one by one.

use smallvec::SmallVec;

use crate::analysis::split_offset;
use crate::ir::{Access, Block, Cursor, Function, Op, Type, Value};

/// How many merges of control flow are looked through.
const MAX_MERGES: u32 = 2;
/// How far apart the loads of one vector may lie.
const MAX_SPREAD: usize = 256;

type Scalars = SmallVec<[Value; 8]>;

/// Whether the scalars are lanes of one vector, on some path at least.
pub(super) fn are_lanes(function: &Function, scalars: &[Value]) -> bool {
    are_lanes_within(function, scalars, MAX_MERGES)
}

fn are_lanes_within(function: &Function, scalars: &[Value], merges: u32) -> bool {
    let any_path = || paths(function, scalars).any(|(scalars, _)| are_lanes_within(function, &scalars, merges - 1));
    lanes(function, scalars).is_some() || merges > 0 && any_path()
}

/// A vector of the scalars, which is there wherever they all are. What must be computed goes to `block`.
pub(super) fn reunite(function: &mut Function, block: Block, scalars: &[Value]) -> Value {
    reunite_within(function, block, scalars, MAX_MERGES)
}

fn reunite_within(function: &mut Function, block: Block, scalars: &[Value], merges: u32) -> Value {
    let ty = function.ty(scalars[0]).widened(scalars.len() as u32);
    if let Some((vector, picks)) = lanes(function, scalars) {
        return Cursor::new(function, block).shuffle(&[vector], picks);
    }
    if !are_lanes_within(function, scalars, merges) {
        let empty = function.poison(ty);
        let mut cursor = Cursor::new(function, block);
        return (0..).zip(scalars).fold(empty, |vector, (lane, &scalar)| cursor.insert_lane(vector, scalar, lane));
    }
    let merge = function[scalars[0]].block;
    let incoming = paths(function, scalars).collect::<Vec<_>>().into_iter().map(|(scalars, from)| {
        let is_shared = function.successors(from).len() > 1;
        let from = if is_shared { function.split_edge(from, merge, "reunite") } else { from };
        (reunite_within(function, from, &scalars, merges - 1), from)
    });
    let incoming: Vec<(Value, Block)> = incoming.collect();
    Cursor::new(function, merge).phi(ty, &incoming)
}

/// The vector that they are all taken from, and their lanes there.
fn lanes(function: &Function, scalars: &[Value]) -> Option<(Value, SmallVec<[u64; 8]>)> {
    let [vector, _] = function.made_by(scalars[0], Op::ExtractLane)?;
    let lane = |&scalar: &Value| {
        let [_, lane] = function.made_by(scalar, Op::ExtractLane).filter(|&[own, _]| own == vector)?;
        function.as_constant(lane).filter(|&lane| lane < function.ty(vector).lanes().into()).map(|lane| lane as u64)
    };
    Some((vector, scalars.iter().map(lane).collect::<Option<_>>()?))
}

/// What each predecessor gives them, if they are phis of one block. The scalar loop behind a plan keeps its own.
fn paths<'f>(function: &'f Function, scalars: &'f [Value]) -> impl Iterator<Item = (Scalars, Block)> {
    let is_phi = |&it: &Value| function[it].op == Op::Phi && function[it].block == function[scalars[0]].block;
    let is_merge = scalars.iter().all(is_phi) && function[function[scalars[0]].block].hints.enable.is_none();
    let sources = if is_merge { function.targets(scalars[0]) } else { &[] };
    sources.iter().filter_map(|&from| {
        Some((scalars.iter().map(|&phi| function.incoming(phi, from)).collect::<Option<_>>()?, from))
    })
}

/// One load for the scalars, if they are loaded from neighbouring places in order, with no write between.
pub(super) fn load_together(function: &mut Function, scalars: &[Value]) -> Option<Value> {
    let ty = function.ty(scalars[0]);
    let block = function[scalars[0]].block;
    let place = |scalar: Value| {
        let is_plain = matches!(function[scalar].op, Op::Load(access) if access.is_plain());
        (is_plain && function[scalar].block == block).then(|| split_offset(function, function.args(scalar)[0]))
    };
    let (base, first) = place(scalars[0]).filter(|_| !ty.is_bool())?;
    let is_next = |(lane, &scalar): (i64, &Value)| {
        place(scalar) == Some((base, first.wrapping_add(lane * i64::from(ty.bytes()))))
    };
    if !(0..).zip(scalars).all(is_next) {
        return None;
    }
    let instructions = &function[block].insts;
    let last = instructions.iter().rposition(|it| scalars.contains(it))?;
    let unwritten = instructions[..=last].iter().rev().take(MAX_SPREAD).take_while(|&&it| !function.has_effect(it));
    let unwritten: Vec<Value> = unwritten.copied().collect();
    if !scalars.iter().all(|scalar| unwritten.contains(scalar)) {
        return None;
    }
    let address = function.args(scalars[0])[0];
    let wide: Type = ty.widened(scalars.len() as u32);
    let load = function.create(Op::Load(Access::default()), wide, Default::default(), &[address], &[]);
    function[load].block = block;
    function[block].insts.insert(last + 1, load);
    Some(load)
}
