//! What planning may look at: the function, its analyses, the machine and the user's settings.

use std::cell::Cell;

use super::report::{Outcome, Refusal};
use crate::analysis::{Aliases, Location, LoopId, Loops};
use crate::ir::{Block, Cfg, Function, LoopHints, Module, Op, Symbol, Type, Value};
use crate::plan::{Emit, Kind, Recipe};
use crate::target::Machine;

pub(super) const MAX_VF: u32 = 64;
pub(super) const MAX_UF: u32 = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub vf: Option<u32>,
    pub uf: Option<u32>,
    pub nest_plan: Option<u32>,
    /// Whether each innermost loop gets one plan and one pair, and nothing else gets any.
    pub is_quick: bool,
    /// Whether the code goes to a back end that heeds [`LoopHints::unrolling`].
    pub unrolls_late: bool,
    pub read_ahead: bool,
    pub approximate_math: bool,
    pub verify: bool,
    pub describe: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub module: &'a Module,
    pub symbol: Symbol,
    pub function: &'a Function,
    pub cfg: &'a Cfg,
    pub loops: &'a Loops,
    /// For each loop, whether it is in LCSSA form.
    pub closed: &'a [bool],
    /// Whether the function has a cycle with several entrances, as a state machine does. Any loop may lie within that.
    pub is_irreducible: bool,
    pub aliases: &'a Aliases<'a>,
    /// Whether planning only tries what it would make of the loop if all parameters were `noalias`.
    pub assumes_noalias: bool,
    pub machine: &'a dyn Machine,
    pub settings: &'a Settings,
    /// The instructions that the loops chosen so far come to.
    pub growth: &'a Cell<usize>,
}

impl Context<'_> {
    /// The preheader and the latch of a loop.
    pub fn ends(&self, id: LoopId) -> Outcome<(Block, Block)> {
        let preheader = self.loops.entry(self.cfg, id).filter(|&block| self.function.successors(block).len() == 1);
        preheader.zip(self.loops.latch(self.cfg, id)).ok_or(Refusal::new("it has several entrances or latches"))
    }

    pub fn instructions(&self, id: LoopId) -> impl Iterator<Item = Value> {
        self.loops.blocks(id).iter().flat_map(|&block| &self.function[block].insts).copied()
    }

    /// The number of instructions in a loop.
    pub fn size(&self, id: LoopId) -> usize {
        self.loops.blocks(id).iter().map(|&block| self.function[block].insts.len()).sum()
    }

    pub fn hints(&self, id: LoopId) -> LoopHints {
        let hints = self.function[self.loops.header(id)].hints;
        let vf = hints.vf.filter(|vf| vf.is_power_of_two()).map(|vf| vf.min(MAX_VF));
        LoopHints { vf, uf: hints.uf.map(|uf| uf.clamp(1, MAX_UF)), ..hints }
    }

    /// Whether a loop is to be vectorized or unrolled whatever that costs.
    pub fn is_forced(&self, id: LoopId) -> bool {
        let hints = self.hints(id);
        let uf = hints.uf.or(self.settings.uf);
        hints.vf.or(self.settings.vf).is_some() || uf.is_some_and(|uf| uf > 1) || hints.enable == Some(true)
    }

    /// Whether a loop is to get little code.
    pub fn is_minor(&self, id: LoopId) -> bool {
        self.hints(id).is_minor && !self.is_forced(id)
    }

    /// Whether a loop is to have no vector code at all: it is held to a VF of 1, and not asked to be unrolled.
    pub fn is_kept_scalar(&self, id: LoopId) -> bool {
        let hints = self.hints(id);
        hints.vf.or(self.settings.vf) == Some(1) && hints.uf.or(self.settings.uf).is_none_or(|uf| uf == 1)
    }

    /// The iterations that the front end expects of a loop: in so many words, or by the weights of its exits.
    pub fn stated_count(&self, id: LoopId) -> Option<f32> {
        if let Some(count) = self.hints(id).count {
            return Some(count as f32);
        }
        let edges = self.loops.blocks(id).iter().flat_map(|&from| {
            let exits = self.function.successors(from).iter().filter(|&&to| !self.loops.contains(id, to));
            exits.map(move |&to| (from, to))
        });
        let latch = self.loops.latch(self.cfg, id)?;
        let always_tested = edges.filter(|&(from, _)| self.cfg.dominates(from, latch));
        let leaving = always_tested.filter_map(|(from, to)| self.function.edge_share(from, to)).reduce(|a, b| a + b)?;
        // An exit that is hardly ever taken is for errors, and says nothing about the others.
        (leaving > 1.0 / 1000.0).then(|| leaving.recip().max(1.0))
    }

    /// Whether the values that leave a loop do so through phis.
    pub fn is_closed(&self, id: LoopId) -> bool {
        self.closed[id.index()]
    }

    pub fn is_constant(&self, location: &Location) -> bool {
        self.aliases.is_constant(self.function, location)
    }

    /// Whether so many bytes at an offset from a pointer can be read at any time.
    pub fn is_readable(&self, base: Value, offset: i64, bytes: u64) -> bool {
        let end = u64::try_from(offset).ok().and_then(|offset| offset.checked_add(bytes));
        end.is_some_and(|end| end <= self.aliases.readable_bytes(self.function, base))
    }

    /// Whether something that the function calls might free memory.
    pub fn may_free_memory(&self) -> bool {
        self.function.calls.iter().any(|call| call.effects.writes)
    }

    /// Whether a recipe must stay even if nothing uses its values.
    pub fn has_effect(&self, recipe: &Recipe) -> bool {
        use Emit::*;
        match (recipe.kind, recipe.kind.op()) {
            (_, Some(Op::Call(site))) => self.function.calls[site as usize].effects.is_observable(),
            (_, Some(Op::Prefetch(_))) => true,
            (Kind::Emit(emit), _) => {
                matches!(emit, BailIf | ExitIf | Enter | Repeat | IfAny | EndIf | LiveOut(_) | Resume(_))
            }
            (kind, _) => kind.stores(),
        }
    }

    /// The vector of an element that fills a register.
    pub fn natural(&self, element: Type) -> Type {
        element.widened((self.machine.vector_bits() / element.bits()).clamp(2, MAX_VF))
    }
}
