//! Generates the moves between scalars, the packs of one iteration, and the vectors of a part's packs.

use smallvec::SmallVec;

use super::generator::Generator;
use super::state::Instance;
use crate::ir::{Flags, Op, POISON_LANE, ReduceOp, Span, Type, Value};
use crate::plan::Recipe;
use crate::vectorize::reunite::load_together;

impl Generator<'_> {
    /// Runs a shuffle on operands that each hold so many iterations.
    pub fn shuffle(&mut self, recipe: &Recipe, picks: Span, operands: &[Value], iterations: u32) -> Value {
        if iterations == 1 {
            return self.shuffle_once(recipe, picks, operands);
        }
        let (room, picks) = self.plan.widened_picks(recipe.operands(), picks, iterations);
        let sources: SmallVec<[Value; 4]> = operands.iter().map(|&operand| self.padded(operand, room)).collect();
        self.cursor.shuffle(&sources, picks)
    }

    /// Shuffles the packs among the operands, and inserts the scalars.
    fn shuffle_once(&mut self, recipe: &Recipe, picks: Span, operands: &[Value]) -> Value {
        let ty = self.plan.ty(recipe.result());
        let sources: SmallVec<[Option<(usize, u32)>; 16]> = self.plan.sources(recipe.operands(), picks).collect();
        if let [Some((index, member))] = sources[..] {
            return self.cursor.extract_lane(operands[index], member);
        }
        let is_in_order = sources.iter().copied().eq((0..operands.len()).map(|index| Some((index, 0))));
        if is_in_order
            && operands.iter().all(|&it| !self.cursor.ty(it).is_vector())
            && !self.plan.varies(recipe.result())
            && let Some(pack) = load_together(self.cursor.function, operands)
        {
            return pack;
        }
        let function = &*self.cursor.function;
        let packs: SmallVec<[Value; 4]> = operands.iter().copied().filter(|&it| function.ty(it).is_vector()).collect();
        let constant = |index: usize| function.as_constant(operands[index]).filter(|_| packs.is_empty());
        let constants: SmallVec<[Option<u128>; 16]> = sources.iter().map(|it| constant(it.as_ref()?.0)).collect();
        let base = match packs.iter().map(|&pack| function.ty(pack).lanes()).max() {
            Some(room) => {
                let pick = |source: &Option<(usize, u32)>| {
                    let (index, member) = (*source)?;
                    Some(
                        packs.iter().position(|&pack| pack == operands[index])? as u64 * u64::from(room)
                            + u64::from(member),
                    )
                };
                let padded: SmallVec<[Value; 4]> = packs.iter().map(|&pack| self.padded(pack, room)).collect();
                self.cursor.shuffle(&padded, sources.iter().map(|it| pick(it).unwrap_or(POISON_LANE)))
            }
            None if operands.len() == 1 => return self.cursor.splat(operands[0], ty),
            None if constants.iter().all(Option::is_none) => self.cursor.function.poison(ty),
            None => self.cursor.function.vector_constant(ty, constants.iter().map(|it| it.unwrap_or(0) as u64)),
        };
        (0..).zip(sources.iter().zip(constants)).fold(base, |pack, (member, (source, constant))| match source {
            Some((index, _)) if constant.is_none() && !packs.contains(&operands[*index]) => {
                self.cursor.insert_lane(pack, operands[*index], member)
            }
            _ => pack,
        })
    }

    /// A vector with junk after it, up to so many lanes.
    fn padded(&mut self, vector: Value, room: u32) -> Value {
        let lanes = self.cursor.ty(vector).lanes();
        self.cursor.shuffle(&[vector], (0..room).map(|lane| if lane < lanes { lane.into() } else { POISON_LANE }))
    }

    /// One pack for each of a part's iterations.
    pub fn repeated(&mut self, pack: Value) -> Value {
        let function = &*self.cursor.function;
        let members = function.ty(pack).lanes();
        let ty = function.ty(pack).times(self.vf());
        let lanes = (0..ty.lanes()).map(|lane| lane % members);
        match (function[pack].op, function.args(pack)) {
            (Op::Splat, &[scalar]) => self.cursor.splat(scalar, ty),
            (Op::Literal(words), _) => {
                let words: SmallVec<[u64; 16]> = function.words(words).into();
                self.cursor.function.vector_constant(ty, lanes.map(|lane| words[lane as usize]))
            }
            _ => self.cursor.shuffle(&[pack], lanes.map(u64::from)),
        }
    }

    /// The packs of a part's iterations, one after the other. Neighbours are joined first.
    pub fn concatenated(&mut self, packs: &[Value]) -> Value {
        let [first, second] = match packs {
            &[only] => return only,
            _ => <[_; 2]>::from(packs.split_at(packs.len() / 2)).map(|half| self.concatenated(half)),
        };
        self.cursor.shuffle(&[first, second], 0..u64::from(2 * self.cursor.ty(first).lanes()))
    }

    /// What a part's vector holds for one iteration.
    pub fn of_iteration(&mut self, vector: Value, iteration: Value) -> Value {
        let members = self.cursor.ty(vector).lanes() / self.vf();
        if members == 1 {
            return self.lane_at(vector, iteration);
        }
        let iteration = self.cursor.function.as_int(iteration).expect("packs run under no mask") as u32;
        self.run_of(vector, iteration * members, members)
    }

    /// What a recipe gives for one iteration, if that is a run of lanes in a vector that is there.
    pub fn run_from_vector(&mut self, recipe: &Recipe, op: Op, at: Instance) -> Option<Value> {
        let (Op::Shuffle(picks), &[pack]) = (op, recipe.operands()) else { return None };
        let first = at.lane * self.plan.members(pack) + self.plan.as_run(&[pack], picks)?;
        let vector = self.state.vector(pack, at.part).filter(|&it| self.cursor.ty(it).is_vector())?;
        Some(self.stored_run(vector, first, self.plan.members(recipe.result())))
    }

    /// So many lanes of a vector.
    pub fn run_of(&mut self, vector: Value, first: u32, count: u32) -> Value {
        if count == 1 {
            return self.cursor.extract_lane(vector, first);
        }
        self.cursor.shuffle(&[vector], (first..first + count).map(u64::from))
    }

    /// The same for a store, which can take a few bytes from anywhere in a register if they are one integer.
    fn stored_run(&mut self, vector: Value, first: u32, count: u32) -> Value {
        let ty = self.cursor.ty(vector);
        let run = ty.widened(count);
        let is_aligned = first.is_multiple_of(count) && ty.lanes().is_multiple_of(count) && count < ty.lanes();
        if !is_aligned || count == 1 || !matches!(run.bytes(), 2 | 4) {
            return self.run_of(vector, first, count);
        }
        let words = self.cursor.emit(Op::Bitcast, Type::int(8 * run.bytes()).widened(ty.lanes() / count), &[vector]);
        let word = self.cursor.extract_lane(words, first / count);
        self.cursor.emit(Op::Bitcast, run, &[word])
    }

    /// Combines the iterations of a part, member by member.
    pub fn fold_iterations(&mut self, op: ReduceOp, flags: Flags, vector: Value) -> Value {
        (0..self.vf().ilog2()).fold(vector, |vector, _| {
            let half = u64::from(self.cursor.ty(vector).lanes() / 2);
            let [low, high] = [0, half].map(|first| self.cursor.shuffle(&[vector], first..first + half));
            self.combine(op, flags, low, high)
        })
    }
}
