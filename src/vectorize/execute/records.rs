//! Spares a group of stores its shuffles where every field is computed alike: the same operations
//! then work on whole vectors of records, as they lie in memory.

use smallvec::SmallVec;

use super::generator::Generator;
use super::group::{Vectors, record};
use crate::ir::{Block, Function, Op, POISON_LANE, Value};
use crate::plan::Group;

const MAX_NODES: usize = 32;

/// How a value for each field becomes vectors of records.
#[derive(PartialEq)]
enum Source {
    /// Each is a constant, or a broadcast from before the loop.
    Pattern,
    /// Each is picked from the same loaded records.
    Loaded,
    /// All are one vector, whose lanes are repeated.
    Shared,
    /// One operation on these nodes.
    Operation(SmallVec<[usize; 3]>),
    /// The sum of two float nodes, but their difference in the fields whose bits are set.
    Alternating(u8, [usize; 2]),
    /// The fields whose bits are set come from the first node, and the others from the second.
    Mixed(u8, [usize; 2]),
}

struct Node {
    /// A field that is not wanted has the value of one that is.
    fields: Vectors,
    wanted: u8,
    source: Source,
}

/// Each node comes after its operands.
pub(super) struct Records(Vec<Node>);

struct Search<'a> {
    function: &'a Function,
    preheader: Block,
    /// Whether taking records apart costs more than a few shuffles within them.
    parts_slowly: bool,
    nodes: Vec<Node>,
    budget: std::ops::Range<usize>,
}

impl Records {
    /// The nodes that lead to `fields`, if they need fewer shuffles than interleaving these does.
    pub fn find(function: &Function, preheader: Block, parts_slowly: bool, fields: &Vectors) -> Option<Records> {
        let mut search = Search { function, preheader, parts_slowly, nodes: Vec::new(), budget: 0..MAX_NODES };
        search.add(fields, u8::MAX).or_else(|| search.add_mixed(fields))?;
        let count = |source: Source| search.nodes.iter().filter(|node| node.source == source).count();
        (count(Source::Shared) <= count(Source::Loaded)).then_some(Records(search.nodes))
    }
}

impl Search<'_> {
    fn add(&mut self, fields: &Vectors, wanted: u8) -> Option<usize> {
        let is_wanted = |field: usize| wanted >> field & 1 != 0;
        let model = fields[wanted.trailing_zeros() as usize];
        let fields: Vectors = (0..fields.len()).map(|at| if is_wanted(at) { fields[at] } else { model }).collect();
        if let Some(known) = self.nodes.iter().position(|node| (&node.fields, node.wanted) == (&fields, wanted)) {
            return Some(known);
        }
        self.budget.next()?;
        let function = self.function;
        let op = self.function[model].op;
        let args = self.function.args(model);
        let all = |holds: &dyn Fn(Value) -> bool| fields.iter().all(|&field| holds(field));
        // A lone field, or an extension of a loaded one, is cheaper to compute again than to spread.
        let is_lone = (0..fields.len()).filter(|&at| is_wanted(at)).count() == 1;
        let is_repeated =
            is_lone && is_alike(function, model, model) || matches!(op, Op::ZExt | Op::SExt if self.is_picked(args[0]));
        let source = if all(&|it| self.is_fixed(it)) {
            Source::Pattern
        } else if args.len() <= 2 * fields.len() && all(&|it| self.is_picked(it) && function.args(it) == args) {
            Source::Loaded
        } else if all(&|it| it == model) && !is_repeated {
            Source::Shared
        } else if all(&|it| function[it].op == op && is_alike(function, it, model)) {
            Source::Operation((0..args.len()).map(|at| self.add_operand(&fields, wanted, at)).collect::<Option<_>>()?)
        } else if self.parts_slowly && all(&|it| matches!(function[it].op, Op::FAdd | Op::FSub)) {
            let subtracting = (0..fields.len()).filter(|&at| function[fields[at]].op == Op::FSub);
            Source::Alternating(
                subtracting.fold(0, |bits, at| bits | 1 << at),
                [self.add_operand(&fields, wanted, 0)?, self.add_operand(&fields, wanted, 1)?],
            )
        } else {
            return None;
        };
        self.nodes.push(Node { fields, wanted, source });
        Some(self.nodes.len() - 1)
    }

    fn add_operand(&mut self, fields: &Vectors, wanted: u8, index: usize) -> Option<usize> {
        let function = self.function;
        let first = self.function.args(fields[0])[0];
        let is_like_first = |it: Value| match self.is_picked(first) {
            true => function.args(it) == function.args(first),
            false => function[it].op == function[first].op,
        };
        let operand = |&field: &Value| {
            let args = function.args(field);
            let swaps = function[field].op.commutes() && index < 2 && !is_like_first(args[0]) && is_like_first(args[1]);
            args[index ^ usize::from(swaps)]
        };
        let operands = fields.iter().map(operand).collect();
        self.add(&operands, wanted)
    }

    /// Up to half of the fields may be copied or fixed instead, as an alpha channel often is.
    fn add_mixed(&mut self, fields: &Vectors) -> Option<usize> {
        let is_plain = |at: &usize| self.is_fixed(fields[*at]) || self.is_picked(fields[*at]);
        let plain = (0..fields.len()).filter(is_plain).fold(0_u8, |bits, at| bits | 1 << at);
        if plain == 0 || 2 * plain.count_ones() as usize > fields.len() {
            return None;
        }
        self.nodes.clear();
        let source = Source::Mixed(plain, [self.add(fields, plain)?, self.add(fields, !plain)?]);
        self.nodes.push(Node { fields: fields.clone(), wanted: u8::MAX, source });
        Some(self.nodes.len() - 1)
    }

    fn is_fixed(&self, value: Value) -> bool {
        let inst = &self.function[value];
        matches!(inst.op, Op::Const(_)) || inst.op == Op::Splat && inst.block == self.preheader
    }

    fn is_picked(&self, value: Value) -> bool {
        self.function.args(value).len() > 1 && matches!(self.function[value].op, Op::Shuffle(_))
    }
}

/// Whether two uses of one operation work lane by lane on the same types, and cost no more when their lanes are mixed.
fn is_alike(function: &Function, value: Value, model: Value) -> bool {
    let op = function[value].op;
    let args = function.args(value);
    let model_args = function.args(model);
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
        let vf = self.vf();
        let factor = u32::from(group.factor);
        let places =
            (start..start + vf).map(|element| ((element % factor) as usize, record(group, vf, element / factor)));
        let mut made: SmallVec<[Value; 16]> = SmallVec::new();
        for Node { fields, wanted, source } in &records.0 {
            let function = &*self.cursor.function;
            made.push(match source {
                Source::Pattern => self.pattern(fields, start % factor),
                Source::Shared => self.cursor.shuffle(&fields[..1], places.clone().map(|(_, lane)| lane.into())),
                Source::Loaded => {
                    let pick = |(field, lane): (usize, u32)| match function[fields[field]].op {
                        Op::Shuffle(picks) if wanted >> field & 1 != 0 => function.words(picks)[lane as usize],
                        _ => POISON_LANE,
                    };
                    let sources = function.args(fields[0]).into();
                    let picks = places.clone().map(pick).collect();
                    self.pick_from(sources, picks)
                }
                Source::Alternating(subtracting, [left, right]) => {
                    let ty = function.ty(fields[0]);
                    let sign = |field: usize| {
                        self.cursor.constant(ty.as_int(), ty.sign_bit() * u128::from(subtracting >> field & 1))
                    };
                    let signs: Vectors = (0..fields.len()).map(sign).collect();
                    let bits = self.cursor.as_bits(made[*right]);
                    let signs = self.pattern(&signs, start % factor);
                    let flipped = self.cursor.binary(Op::Xor, bits, signs);
                    let addend = self.cursor.cast(Op::Bitcast, flipped, ty);
                    self.cursor.binary(Op::FAdd, made[*left], addend)
                }
                Source::Mixed(first, nodes) => {
                    let lanes = places
                        .clone()
                        .zip(0..)
                        .map(|((field, _), lane)| lane + vf * u32::from(first >> field & 1 == 0));
                    self.cursor.shuffle(&nodes.map(|node| made[node]), lanes.map(u64::from))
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
        let needed = picks.iter().filter(|&&pick| pick != POISON_LANE).map(|pick| pick / lanes);
        let first = needed.clone().min().unwrap_or(0);
        let last = needed.max().unwrap_or(0);
        let picks = picks.iter().map(|&pick| if pick == POISON_LANE { pick } else { pick - first * lanes });
        self.cursor.shuffle(&sources[first as usize..=last as usize], picks)
    }

    /// The fixed fields in turn, from this one on. It is made once, before the loop.
    fn pattern(&mut self, fields: &Vectors, first: u32) -> Value {
        if fields.iter().all(|&field| field == fields[0]) {
            return fields[0];
        }
        if let Some(&(.., known)) = self.patterns.iter().find(|known| (&known.0, known.1) == (fields, first)) {
            return known;
        }
        let vf = self.vf();
        let function = &mut *self.cursor.function;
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
