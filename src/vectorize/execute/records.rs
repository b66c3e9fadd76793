//! Spares a group of stores its shuffles where every field is computed alike: the same operations
//! then work on whole vectors of records, as they lie in memory.

use smallvec::SmallVec;

use super::generator::Generator;
use super::group::{Vectors, record};
use crate::ir::{Block, Function, Op, Value};
use crate::plan::Group;

const MAX_NODES: usize = 32;

/// How a value for each field becomes vectors of records.
#[derive(Clone, PartialEq)]
enum Source {
    /// Each is a constant, or a broadcast from before the loop.
    Pattern,
    /// Each is picked from the same loaded records.
    Loaded,
    /// All are one vector, whose lanes are repeated.
    Shared,
    /// One operation on these nodes.
    Operation(SmallVec<[usize; 3]>),
}

/// Each node comes after its operands.
pub(super) struct Records(Vec<(Vectors, Source)>);

impl Records {
    /// The nodes that lead to `fields`, if they need fewer shuffles than interleaving these does.
    pub fn find(function: &Function, preheader: Block, fields: &Vectors) -> Option<Records> {
        let mut records = Records(Vec::new());
        records.add(function, preheader, fields.clone(), &mut (0..MAX_NODES))?;
        let count = |source: Source| records.0.iter().filter(|node| node.1 == source).count();
        (count(Source::Shared) <= count(Source::Loaded)).then_some(records)
    }

    fn add(
        &mut self,
        function: &Function,
        preheader: Block,
        fields: Vectors,
        budget: &mut std::ops::Range<usize>,
    ) -> Option<usize> {
        if let Some(known) = self.0.iter().position(|node| node.0 == fields) {
            return Some(known);
        }
        budget.next()?;
        let (first, args) = (&function[fields[0]], function.args(fields[0]));
        let all = |holds: &dyn Fn(Value) -> bool| fields.iter().all(|&field| holds(field));
        let is_fixed = |it: Value| match function[it].op {
            Op::Splat => function[it].block == preheader,
            op => matches!(op, Op::Const(_)),
        };
        let is_picked = |it: Value| matches!(function[it].op, Op::Shuffle(_)) && function.args(it) == args;
        let source = if all(&is_fixed) {
            Source::Pattern
        } else if args.len() == fields.len() && all(&is_picked) {
            Source::Loaded
        } else if all(&|it| it == fields[0]) {
            Source::Shared
        } else if all(&|it| function[it].op == first.op && is_alike(function, it, fields[0])) {
            let operands = (0..args.len()).map(|index| {
                self.add(function, preheader, fields.iter().map(|&it| function.args(it)[index]).collect(), budget)
            });
            Source::Operation(operands.collect::<Option<_>>()?)
        } else {
            return None;
        };
        self.0.push((fields, source));
        Some(self.0.len() - 1)
    }
}

/// Whether two uses of one operation work lane by lane on the same types, and cost no more when their lanes are mixed.
fn is_alike(function: &Function, value: Value, model: Value) -> bool {
    let (op, args, model_args) = (function[value].op, function.args(value), function.args(model));
    let fits = |(&arg, &other): (&Value, &Value)| {
        function.ty(arg) == function.ty(other) && function.ty(arg).lanes() == function.ty(value).lanes()
    };
    let needs_one_count = op.is_division() || matches!(op, Op::Shl | Op::LShr | Op::AShr | Op::Fshl | Op::Fshr);
    !op.is_leaf()
        && !matches!(op, Op::Shuffle(_) | Op::Call(_))
        && function.is_speculatable(op, args)
        && args.iter().zip(model_args).all(fits)
        && (!needs_one_count || args.last() == model_args.last())
}

impl Generator<'_> {
    /// The vector from element `start` of the records that the last node stands for.
    pub fn whole_records(&mut self, records: &Records, group: Group, start: u32) -> Value {
        let (vf, factor) = (self.vf(), u32::from(group.factor));
        let places =
            (start..start + vf).map(|element| ((element % factor) as usize, record(group, vf, element / factor)));
        let mut made: SmallVec<[Value; 16]> = SmallVec::new();
        for (fields, source) in &records.0 {
            let function = &*self.cursor.function;
            made.push(match source {
                Source::Pattern => self.pattern(fields, start % factor),
                Source::Shared => self.cursor.shuffle(&fields[..1], places.clone().map(|(_, lane)| lane.into())),
                Source::Loaded => {
                    let pick = |(field, lane): (usize, u32)| match function[fields[field]].op {
                        Op::Shuffle(picks) => function.words(picks)[lane as usize],
                        _ => unreachable!("a loaded field is a shuffle"),
                    };
                    let (sources, picks) = (function.args(fields[0]).into(), places.clone().map(pick).collect());
                    self.pick_from(sources, picks)
                }
                Source::Operation(operands) => {
                    let model = function[fields[0]];
                    let flags = fields.iter().fold(model.flags, |common, &it| common & function[it].flags);
                    let operands: Vectors = operands.iter().map(|&node| made[node]).collect();
                    self.cursor.flagged(model.op, model.ty, flags, &operands)
                }
            });
        }
        made[made.len() - 1]
    }

    /// A shuffle that names only the sources from the first to the last that it needs.
    fn pick_from(&mut self, sources: Vectors, picks: SmallVec<[u64; 64]>) -> Value {
        let lanes = u64::from(self.cursor.ty(sources[0]).lanes());
        let (first, last) =
            picks.iter().fold((u64::MAX, 0), |(low, high), pick| (low.min(pick / lanes), high.max(pick / lanes)));
        self.cursor.shuffle(&sources[first as usize..=last as usize], picks.iter().map(|pick| pick - first * lanes))
    }

    /// The fixed fields in turn, from this one on. It is made once, before the loop.
    fn pattern(&mut self, fields: &Vectors, first: u32) -> Value {
        if fields.iter().all(|&field| field == fields[0]) {
            return fields[0];
        }
        if let Some(&(.., known)) = self.patterns.iter().find(|known| (&known.0, known.1) == (fields, first)) {
            return known;
        }
        let (vf, function) = (self.vf(), &mut *self.cursor.function);
        let turns = (first..first + vf).map(|element| element as usize % fields.len());
        let constants: Option<SmallVec<[u128; 8]>> = fields.iter().map(|&field| function.as_constant(field)).collect();
        let pattern = match constants {
            Some(bits) => function.vector_constant(function.ty(fields[0]), turns.map(|field| bits[field] as u64)),
            None => {
                let lanes = turns.zip(0..).map(|(field, lane)| field as u64 * u64::from(vf) + lane);
                self.within(self.preheader, |this| this.cursor.shuffle(fields, lanes))
            }
        };
        self.patterns.push((fields.clone(), first, pattern));
        pattern
    }
}
