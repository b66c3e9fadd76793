//! Packs: values that stand for several like scalars of one iteration, its *members*.
//!
//! A pack of G members has a vector type of G lanes. At some VF it takes G × VF lanes, iteration after iteration.
//! The usual recipes work on packs, and a shuffle makes them, reorders them and takes them apart.

use super::{Kind, Plan, Recipe, VPValue};
use crate::ir::{Op, POISON_LANE, Span};

impl Plan {
    /// The operation that picks these from the members of its operands, which may be packs of any size and scalars.
    pub fn shuffle(&mut self, picks: impl IntoIterator<Item = Option<u32>>) -> Op {
        Op::Shuffle(Span::store(&mut self.picks, picks.into_iter().map(|pick| pick.map_or(POISON_LANE, u64::from))))
    }

    pub fn picks(&self, span: Span) -> &[u64] {
        &self.picks[span.range()]
    }

    /// For each member that a shuffle gives: which operand it comes from, and which member of that it is.
    pub fn sources(&self, operands: &[VPValue], span: Span) -> impl Iterator<Item = Option<(usize, u32)>> {
        self.picks(span).iter().map(move |&pick| {
            let mut member = (pick != POISON_LANE).then_some(pick as u32)?;
            for (index, &operand) in operands.iter().enumerate() {
                match member.checked_sub(self.members(operand)) {
                    Some(later) => member = later,
                    None => return Some((index, member)),
                }
            }
            None
        })
    }

    /// The same shuffle for so many iterations, as one of vectors with the same number of lanes. Gives that number too.
    pub fn widened_picks(&self, operands: &[VPValue], span: Span, iterations: u32) -> (u32, Vec<u64>) {
        let room = operands.iter().map(|&operand| self.members(operand)).max().unwrap_or(1) * iterations;
        let of_iteration = |iteration: u32| {
            self.sources(operands, span).map(move |source| {
                let Some((index, member)) = source else { return POISON_LANE };
                (index as u32 * room + iteration * self.members(operands[index]) + member).into()
            })
        };
        (room, (0..iterations).flat_map(of_iteration).collect())
    }

    /// The first of the members that a shuffle gives, if they are neighbours in its only operand.
    pub fn as_run(&self, operands: &[VPValue], span: Span) -> Option<u32> {
        let picks = self.picks(span);
        let first = u32::try_from(picks[0]).ok().filter(|_| operands.len() == 1)?;
        picks.iter().zip(picks[0]..).all(|(&pick, next)| pick == next).then_some(first)
    }

    /// A scalar has one.
    pub fn members(&self, value: VPValue) -> u32 {
        self.ty(value).lanes()
    }

    /// The members of the largest pack that the loop works on.
    pub fn pack_size(&self) -> u32 {
        if !self.has_packs {
            return 1;
        }
        let recipes = self.loop_recipes().filter(|&id| self[id].kind.op() != Some(Op::Lookup));
        let values = recipes.flat_map(|id| self[id].results().iter().chain(self[id].operands()));
        values.map(|&value| self.members(value)).max().unwrap_or(1)
    }

    /// The members that a reduction takes in with each iteration. Its phi has fewer if it wants only their total.
    pub fn members_taken(&self, phi: &Recipe) -> u32 {
        match self.definer(phi.operands()[1]).map(|id| &self[id]) {
            Some(step) if matches!(step.kind, Kind::Accumulate(..)) => self.members(step.operands()[1]),
            _ => self.members(phi.result()),
        }
    }

    /// The scalar that all the members of a value are, if that is known.
    pub fn unsplatted(&self, value: VPValue) -> VPValue {
        self.made_by(value, Op::Splat).map_or(value, |[scalar]| scalar)
    }
}
