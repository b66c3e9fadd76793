//! What the recipes of a plan allow: which tails, which widths, and at what size.

use super::MAX_VF;
use crate::ir::{Access, Op, Type};
use crate::plan::{Addressing, Advance, Carried, Emit, Kind, Recipe, Unmasked};
use crate::vectorize::draft::Draft;
use crate::vectorize::report::Refusal;
use crate::vectorize::transform::Findings;

/// The most instructions that the main copies of a function's loops may come to. Past that, each
/// loop may still grow by a small factor.
const MAX_GROWTH: usize = 100_000;
const MODEST_GROWTH: usize = 4;
/// The instructions that a vector division comes to.
const DIVISION_SIZE: usize = 16;
/// The most registers for one value where each needs a mask register of its own.
const MAX_MASKED_REGISTERS: u32 = 4;

/// The most loads whose pages a tail tests.
const MAX_STREAMS: usize = 3;
/// The most lanes that the packs of a round may take.
const MAX_PACKED_LANES: u32 = 512;

/// What the recipes allow.
pub(super) struct Abilities<'a> {
    pub findings: &'a Findings,
    pub masks_tail: bool,
    /// Whether, on a machine without mask registers, the tail can read past the loop's end and ignore those lanes.
    pub tail_reads_ahead: bool,
    pub overlaps_tail: bool,
    pub has_early_exit: bool,
    pub is_search: bool,
    /// Whether the parts of a round wait for each other, so that all its iterations are in flight together.
    pub parts_meet: bool,
    /// Whether copies of one part's machine code are as good as parts that are generated one by one.
    pub unrolls_late: bool,
    /// Whether each recipe takes an instruction or two for all its lanes, so that the plan is sure to gain.
    pub is_plain: bool,
    /// The members of its largest pack.
    pub pack_size: u32,
    /// The bits that one iteration has of a value. Of a pack, only the greatest power of two among their factors counts.
    pub narrowest_bits: u32,
    pub widest_bits: u32,
    /// Whether a masked round is much dearer than a whole one.
    pub masks_slowly: bool,
    /// Whether it scans, or interleaves many streams in the widest registers.
    pub crosses_halves: bool,
    /// Whether it branches on whole masks, which are the easier to predict the more lanes they have.
    pub tests_masks: bool,
    pub has_masks: bool,
    /// The instructions for each register of bytes, words, doublewords and quadwords, and those for each lane.
    pub vector_sizes: [usize; 4],
    pub lane_size: usize,
    /// The bits that the operations on packs give in one iteration.
    pub pack_bits: u32,
    pub vector_bits: u32,
    pub divisions: usize,
    /// The most instructions that the main copy may come to.
    pub room: usize,
}

/// Whether the machine makes a masked access lane by lane.
fn is_emulated(draft: &Draft<'_>, recipe: &Recipe) -> bool {
    let op = match recipe.kind {
        _ if recipe.mask().is_none() || recipe.unmasked == Unmasked::IfAny => return false,
        Kind::Load(access, Addressing::Scattered) => Op::Gather(access),
        Kind::Load(access, Addressing::Consecutive { .. }) => Op::MaskedLoad(access),
        Kind::Store(access, Addressing::Scattered) => Op::Scatter(access),
        Kind::Store(access, Addressing::Consecutive { .. }) => Op::MaskedStore(access),
        _ => return false,
    };
    !draft.context.machine.supports(op, draft.context.natural(draft.plan.data_type(recipe)))
}

/// Whether the parts of a recipe share no work, keep no values of their own, and differ only in their addresses.
fn is_alike_in_all_parts(recipe: &Recipe) -> bool {
    use Addressing::{Consecutive, Packed, Scattered};
    match recipe.kind {
        // These go from part to part anyway. A vector of counters would gain a step of latency with each copy.
        Kind::Phi(carried) => matches!(carried, Carried::Chained | Carried::Total),
        Kind::Load(_, how) | Kind::Store(_, how) => {
            matches!(how, Consecutive { reversed: false, .. } | Packed | Scattered)
        }
        // Its slow path calls a library.
        Kind::Widen(Op::Math(_)) => false,
        Kind::Advance(how) => !matches!(how, Advance::Pack(_)),
        kind => matches!(kind, Kind::Widen(_) | Kind::Blend | Kind::Scan(_) | Kind::Emit(Emit::IfAny | Emit::EndIf)),
    }
}

fn is_plain(draft: &Draft<'_>, recipe: &Recipe) -> bool {
    match recipe.kind {
        Kind::Load(_, how) | Kind::Store(_, how) => {
            matches!(how, Addressing::Consecutive { .. }) && !is_emulated(draft, recipe)
        }
        Kind::Widen(op) => !op.is_division(),
        Kind::Phi(carried) => carried != Carried::Serial,
        Kind::Advance(how) => how == Advance::Count,
        kind => matches!(kind, Kind::Blend | Kind::Accumulate(..) | Kind::Previous | Kind::Emit(_)),
    }
}

/// Whether a loop of unknown count only reduces a few arrays, of which it reads every element upwards.
fn only_reads_streams(draft: &Draft<'_>) -> bool {
    let plan = &draft.plan;
    let recipes = || plan.loop_recipes().map(|id| &plan[id]);
    let is_harmless = |recipe: &Recipe| match recipe.kind {
        Kind::Load(_, how) => matches!(how, Addressing::Consecutive { reversed: false, .. }) && recipe.mask().is_none(),
        Kind::Widen(op) => !op.is_division() && !matches!(op, Op::Math(_)),
        Kind::Phi(carried) => matches!(carried, Carried::Induction | Carried::Reduction(..) | Carried::Chained),
        kind => matches!(kind, Kind::Accumulate(..) | Kind::Advance(Advance::Count) | Kind::Blend | Kind::Clone(_)),
    };
    draft.context.settings.read_ahead
        && draft.context.machine.emulates_masks()
        && !plan.restarts()
        && plan.as_constant(plan.bounds.end).is_none()
        && recipes().all(is_harmless)
        && recipes().filter(|recipe| recipe.kind.loads()).count() <= MAX_STREAMS
}

impl<'a> Abilities<'a> {
    pub fn of(draft: &Draft<'_>, findings: &'a Findings) -> Abilities<'a> {
        let context = draft.context;
        let plan = &draft.plan;
        let mut it = Abilities {
            findings,
            masks_tail: !plan.has_packs,
            tail_reads_ahead: false,
            pack_size: plan.pack_size(),
            overlaps_tail: !findings.overlaps.any,
            has_early_exit: plan.has_early_exit(),
            is_search: true,
            parts_meet: false,
            unrolls_late: context.machine.displaces_indexed_addresses() && findings.overlaps.forwarded.is_empty(),
            is_plain: findings.overlaps.forwarded.is_empty(),
            narrowest_bits: if plan.has_packs { context.machine.vector_bits() } else { 64 },
            widest_bits: 8,
            masks_slowly: false,
            crosses_halves: false,
            tests_masks: false,
            has_masks: false,
            vector_sizes: [0; 4],
            lane_size: 0,
            pack_bits: 0,
            vector_bits: context.machine.vector_bits(),
            divisions: 0,
            room: MAX_GROWTH.saturating_sub(context.growth.get()).max(MODEST_GROWTH * context.size(draft.id)),
        };
        let mut exits = 0;
        // An arm may be generated twice.
        let mut copies = 1;
        for recipe in plan.loop_recipes().map(|id| &plan[id]) {
            it.divisions += usize::from(matches!(recipe.kind, Kind::Widen(op) if op.is_division()));
            let has_effect = context.has_effect(recipe);
            let (maskable, repeatable) = match recipe.kind {
                Kind::Replicate { op, .. } => (false, op.is_pure() || op.access().is_some()),
                Kind::CallVariant { variant, speculatable } => (speculatable || variant.mask_bits.is_some(), true),
                Kind::Phi(Carried::Serial | Carried::Polynomial) => (false, false),
                Kind::Phi(Carried::Reduction(op, _)) => (true, op.is_idempotent()),
                Kind::Phi(carried) => {
                    (true, matches!(carried, Carried::Induction | Carried::Nested | Carried::Running))
                }
                Kind::Load(_, Addressing::Packed | Addressing::PackedDown)
                | Kind::Store(_, Addressing::Packed | Addressing::PackedDown)
                | Kind::StoreBit { .. } => (true, false),
                Kind::Load(_, Addressing::Shared { .. }) => (false, false),
                // Its disabled lanes would lie below the array, where a missing page makes them slow.
                Kind::InterleavedLoad(_, group) | Kind::InterleavedStore(_, group) => (!group.descends, true),
                _ => (true, true),
            };
            it.unrolls_late &= is_alike_in_all_parts(recipe);
            it.is_plain &= is_plain(draft, recipe);
            it.masks_tail &= maskable;
            it.overlaps_tail &= repeatable;
            it.parts_meet |= matches!(recipe.kind, Kind::Emit(Emit::ExitIf | Emit::Enter));
            exits += u32::from(recipe.kind.is_exit());
            it.is_search &= match recipe.kind {
                Kind::Phi(carried) => carried == Carried::Induction,
                kind => !has_effect || kind.is_exit(),
            };
            it.has_masks |= recipe.mask().is_some_and(|mask| plan.varies(mask));
            it.tests_masks |= recipe.kind == Kind::Emit(Emit::IfAny) || recipe.unmasked != Unmasked::Never;
            it.crosses_halves |= match recipe.kind {
                Kind::InterleavedStore(..) => recipe.operands().len() > 4 && it.vector_bits > 256,
                kind => matches!(kind, Kind::Scan(_) | Kind::LinearScan | Kind::RunningBest(_) | Kind::Fill),
            };
            it.masks_slowly |= match recipe.kind {
                Kind::Store(_, how) => matches!(how, Addressing::Consecutive { reversed: true, .. }),
                kind => matches!(kind, Kind::InterleavedLoad(..) | Kind::InterleavedStore(..) | Kind::StoreBit { .. }),
            };
            let data = match recipe.kind {
                Kind::Advance(_) | Kind::Accumulate(..) => recipe.operands().get(1).map(|&it| plan.ty(it)),
                Kind::LoadBit { .. } | Kind::StoreBit { .. } | Kind::Emit(_) => None,
                _ => recipe.results().iter().chain(recipe.operands()).map(|&it| plan.ty(it)).find(|ty| !ty.is_bool()),
            };
            let vector_size = &mut it.vector_sizes[data.map_or(0, |ty| ty.bytes().clamp(1, 8).ilog2()) as usize];
            match recipe.kind {
                Kind::Phi(_) | Kind::Clone(_) => {}
                Kind::Replicate { .. } => it.lane_size += if recipe.mask().is_some() { 5 } else { 2 },
                Kind::Advance(Advance::InOrder(_)) => it.lane_size += 2,
                Kind::Widen(Op::Math(_)) => *vector_size += 80,
                Kind::Load(..) | Kind::Store(..) if is_emulated(draft, recipe) => {
                    *vector_size += 3 * data.map_or(1, |ty| context.natural(ty).lanes()) as usize;
                }
                Kind::Scan(_)
                | Kind::LinearScan
                | Kind::RunningBest(_)
                | Kind::Fill
                | Kind::InterleavedLoad(..)
                | Kind::InterleavedStore(..) => *vector_size += 10,
                Kind::Emit(Emit::IfAny) if recipe.unmasked == Unmasked::IfAll => copies = 2,
                Kind::Emit(Emit::EndIf) => copies = 1,
                _ if data.is_some_and(Type::is_vector) => it.pack_bits += data.map_or(0, |ty| 8 * ty.bytes()),
                _ => *vector_size += copies,
            }
            let stored = &recipe.operands()[..usize::from(recipe.kind.stores() && recipe.kind.op().is_none())];
            for ty in recipe
                .results()
                .iter()
                .chain(stored)
                .map(|&value| plan.ty(value))
                .filter(|ty| ty.bits() > 1 && !ty.is_ptr())
            {
                let bits = ty.bits() << ty.lanes().trailing_zeros();
                it.narrowest_bits = it.narrowest_bits.min(bits.max(8));
                it.widest_bits = it.widest_bits.max(bits);
            }
            if matches!(recipe.kind, Kind::LoadBit { .. } | Kind::StoreBit { .. }) {
                it.narrowest_bits = 8;
            }
        }
        it.is_search &= exits == 1;
        it.overlaps_tail &= exits == 0 || it.is_search;
        let has_masks = context.machine.has_mask_registers();
        it.tail_reads_ahead = it.masks_tail && !has_masks && !it.overlaps_tail && only_reads_streams(draft);
        it.masks_tail &=
            has_masks && context.machine.supports(Op::MaskedStore(Access::default()), context.natural(Type::I8));
        it
    }

    pub fn size(&self, vf: u32, uf: u32) -> usize {
        let vectors = (3..).zip(self.vector_sizes).map(|(log, size)| size * self.registers(1 << log, vf) as usize);
        (vectors.sum::<usize>() + self.registers(self.pack_bits, vf) as usize + self.lane_size * vf as usize)
            * uf as usize
    }

    /// The size with its divisions spelled out.
    pub fn growth(&self, vf: u32, uf: u32) -> usize {
        self.size(vf, uf) + DIVISION_SIZE * self.divisions * (self.registers(self.widest_bits, vf) * uf) as usize
    }

    pub fn most_masked_lanes(&self) -> u32 {
        let widest = 8 << self.vector_sizes.iter().rposition(|&size| size > 0).unwrap_or(0);
        (MAX_MASKED_REGISTERS * self.vector_bits / widest).clamp(8, MAX_VF)
    }

    fn registers(&self, lane_bits: u32, vf: u32) -> u32 {
        (lane_bits * vf).div_ceil(self.vector_bits)
    }

    pub fn span(&self, vf: u32, uf: u32) -> u32 {
        if self.parts_meet { vf * uf } else { vf }
    }

    /// Why a pair cannot be used.
    pub fn limit(&self, vf: u32, uf: u32) -> Option<Refusal> {
        match self.findings.overlaps.distance {
            Some((distance, source)) if self.span(vf, uf) > distance => {
                Some(Refusal::new("a dependence between nearby iterations limits the width").near(source))
            }
            _ if self.pack_size > 1 && vf * uf * self.pack_size > MAX_PACKED_LANES => {
                Some(Refusal::new("its packs would take more than 512 lanes"))
            }
            _ => (self.growth(vf, uf) > self.room)
                .then(|| Refusal::new("the function's loops would grow past 100,000 instructions")),
        }
    }
}
