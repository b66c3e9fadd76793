//! Picks VF and UF for a plan, and the copies of the loop that finish what the main one leaves.

use smallvec::{SmallVec, smallvec};

use super::Refusal;
use super::cost::{Prices, Round, scalar_cycles};
use super::draft::Draft;
use super::report::Candidate;
use crate::ir::{Access, Block, Op, Type};
use crate::plan::{Addressing, Carried, Emit, Kind, Plan, VPValue};

pub(super) const MAX_VF: u32 = 64;
pub(super) const MAX_UF: u32 = 8;
/// The iterations that a loop is taken to run, unless more is known.
const USUAL_COUNT: f32 = 1024.0;
/// The same between two page ends, or before an early exit.
const USUAL_SEARCH: f32 = 384.0;
/// The most instructions that the main copies of a function's loops may come to. Past that, each
/// loop may still grow by a small factor.
const MAX_GROWTH: usize = 100_000;
const MODEST_GROWTH: usize = 4;
/// The instructions that a vector division comes to.
const DIVISION_SIZE: usize = 16;
/// What each hundred instructions of a round must gain to be worth compiling and fetching.
const SIZE_PENALTY: f32 = 0.22;
/// The most registers for one value where each needs a mask register of its own.
const MAX_MASKED_REGISTERS: u32 = 4;
/// What a vector loop must gain over the scalar one.
const LEAST_GAIN: f32 = 1.25;
/// The cycles that a load waits for a store that holds only part of it, and for one that holds all.
const FAILED_FORWARDING: f32 = 16.0;
const FORWARDING: f32 = 2.0;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Mode {
    /// Runs while a whole round is left.
    Whole,
    /// Runs to the end, under a mask.
    Masked,
    /// Runs the last VF iterations, some of them for a second time.
    Overlapping,
}

/// One copy of the loop.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stage {
    pub vf: u32,
    pub uf: u32,
    pub mode: Mode,
    /// Whether it may run more than one round.
    pub repeats: bool,
    /// The iteration that it reaches, if that is a constant.
    pub known_end: Option<u64>,
}

/// All that executing a plan needs to know beyond the plan.
#[derive(Clone, Default, Debug)]
pub(super) struct Choice {
    pub vf: u32,
    pub uf: u32,
    /// The number of iterations whose accesses may be reordered.
    pub span: u32,
    pub stages: SmallVec<[Stage; 4]>,
    /// A shorter segment goes to the scalar loop.
    pub minimum: u32,
    /// Whether the stages leave no iteration of the loop.
    pub runs_all: bool,
    /// Where the latch leaves to, if the plan may too.
    pub exit: Option<Block>,
    /// Whether the loop does nothing but test one exit.
    pub is_search: bool,
    pub mirrored: bool,
    /// A condition for each outcome of which the stages are copied.
    pub turn: Option<VPValue>,
    pub updates_in_place: bool,
    /// The narrowest element that the machine can compress and expand.
    pub packable_bits: u32,
    pub has_mask_registers: bool,
    pub fuses: bool,
}

/// A choice, and how it came about.
pub(super) struct Verdict {
    /// There is none if the loop stays scalar.
    pub choice: Option<Choice>,
    /// Why there is none, or why it is less than was asked for.
    pub remark: Option<Refusal>,
    pub speedup: f32,
    pub candidates: Vec<Candidate>,
}

/// What the recipes allow.
struct Abilities {
    masks_tail: bool,
    overlaps_tail: bool,
    is_search: bool,
    /// Whether the parts of a round wait for each other, so that all its iterations are in flight together.
    parts_meet: bool,
    narrowest_bits: u32,
    widest_bits: u32,
    /// Whether a masked round is much dearer than a whole one.
    masks_slowly: bool,
    scans: bool,
    /// The instructions for each register of bytes, words, doublewords and quadwords, and those for each lane.
    vector_sizes: [usize; 4],
    lane_size: usize,
    vector_bits: u32,
    divisions: usize,
    /// The most instructions that the main copy may come to.
    room: usize,
}

pub(super) fn choose(draft: &Draft<'_>) -> Verdict {
    let (context, plan, hints) = (draft.context, &draft.plan, draft.context.hints(draft.id));
    let (forced_vf, forced_uf) = (hints.vf.or(context.settings.vf), hints.uf.or(context.settings.uf));
    let abilities = Abilities::of(draft);
    let (scalar, count) = (scalar_cycles(context, draft.id), expected_count(draft));
    let is_forced = forced_vf.is_some() || forced_uf.is_some_and(|uf| uf > 1) || hints.enable == Some(true);
    let (mut candidates, mut remark) = (Vec::new(), None);
    let mut best: Option<(f32, f32, u32, u32)> = None;
    for vf in widths(draft, &abilities, forced_vf, forced_uf.is_some(), &mut remark) {
        let mut round = Prices { machine: context.machine, plan, vf, mirrored: draft.traits.mirrored }.round();
        round.serial_latency =
            draft.traits.forwarded.iter().fold(round.serial_latency, |most, &it| most.max(forwarding(it, vf)));
        let fits = |&uf: &u32| abilities.limit(draft, vf, uf).is_none();
        let factors: SmallVec<[u32; 4]> = match forced_uf {
            Some(uf) => {
                remark = remark.or(abilities.limit(draft, vf, uf));
                (1..=uf).rev().find(fits).or(Some(1)).into_iter().collect()
            }
            None => [1, 2, 4, 8].into_iter().filter(|uf| *uf == 1 || vf > 1 && fits(uf)).collect(),
        };
        for uf in factors {
            let cycles = total_cycles(draft, &abilities, &round, (vf, uf), scalar, count) / count;
            let score = cycles * (1.0 + SIZE_PENALTY * abilities.size(vf, uf) as f32 / 100.0);
            let pays = is_forced || cycles * LEAST_GAIN < scalar;
            best = best.filter(|best| best.0 <= score || !pays).or(pays.then_some((score, cycles, vf, uf)));
            candidates.extend(context.settings.describe.then(|| Candidate::new(vf, uf, cycles)));
        }
    }
    if context.settings.describe {
        candidates.insert(0, Candidate::new(1, 1, scalar));
    }
    let pick = best.filter(|&(.., vf, uf)| vf * uf > 1);
    context.growth.update(|before| before + pick.map_or(0, |(.., vf, uf)| abilities.growth(vf, uf)));
    let why_not = || match (forced_vf, draft.traits.distance) {
        (Some(1), _) => Refusal::new("a VF of 1 was asked for"),
        _ => serial_cause(plan).unwrap_or(Refusal::new("the scalar loop is as fast")),
    };
    Verdict {
        choice: pick.map(|(.., vf, uf)| abilities.choice(draft, vf, uf)),
        remark: remark.or_else(|| pick.is_none().then(why_not)),
        speedup: pick.map_or(1.0, |(_, cycles, ..)| scalar / cycles),
        candidates,
    }
}

/// The VFs to try.
fn widths(
    draft: &Draft<'_>,
    abilities: &Abilities,
    forced: Option<u32>,
    with_scalar: bool,
    remark: &mut Option<Refusal>,
) -> SmallVec<[u32; 8]> {
    let bits = draft.context.machine.vector_bits();
    let has_masks = draft.context.machine.has_mask_registers();
    let widest = if has_masks { abilities.most_masked_lanes() } else { MAX_VF };
    let wanted = forced.unwrap_or((bits / abilities.narrowest_bits).min(widest));
    let mut all = (0..=wanted.ilog2()).rev().map(|log| 1 << log);
    let most = all.find(|&vf| abilities.limit(draft, vf, 1).is_none()).unwrap_or(1);
    if forced.is_some() || most == 1 {
        *remark = abilities.limit(draft, wanted, 1);
        return smallvec![most];
    }
    // Lanes that do not fill a register pay only where each costs something, or there are few.
    let is_plain =
        abilities.lane_size == 0 && expected_count(draft) >= USUAL_SEARCH && draft.traits.forwarded.is_empty();
    // A scan crosses from one half of a register to the other at a price.
    let filling = bits / abilities.widest_bits / if abilities.scans { 2 } else { 1 };
    let least = if is_plain { filling.min(most).max(2) } else { 2 };
    let widths = (least.ilog2()..=most.ilog2()).map(|log| 1 << log);
    with_scalar.then_some(1).into_iter().chain(widths).collect()
}

fn expected_count(draft: &Draft<'_>) -> f32 {
    let known = draft.plan.as_constant(draft.plan.bounds.count).into_iter().chain(draft.traits.period).min();
    let usual = if draft.plan.has_early_exit() { USUAL_SEARCH } else { USUAL_COUNT };
    known.map_or(usual, |count| (count as f32).clamp(1.0, 4.0 * USUAL_COUNT))
}

/// The latency that each part inherits from a store so many iterations before it.
fn forwarding(distance: u32, vf: u32) -> f32 {
    (if distance.is_multiple_of(vf) { FORWARDING } else { FAILED_FORWARDING }) / (distance / vf).max(1) as f32
}

/// The cycles for `count` iterations, tails included.
fn total_cycles(
    draft: &Draft<'_>,
    abilities: &Abilities,
    round: &Round,
    (vf, uf): (u32, u32),
    scalar: f32,
    count: f32,
) -> f32 {
    let (machine, plan) = (draft.context.machine, &draft.plan);
    let is_exact =
        plan.as_constant(plan.bounds.count).is_some() && count < USUAL_COUNT || draft.traits.period.is_some();
    let (lanes, width) = (vf as f32, (vf * uf) as f32);
    let left = if is_exact { count % width } else { (width - 1.0) / 2.0 };
    let (single, last) = (round.cycles(machine, 1), if is_exact { left % lanes } else { (lanes - 1.0) / 2.0 });
    let ending = match (abilities.masks_tail, abilities.overlaps_tail && count >= lanes) {
        _ if last == 0.0 => 0.0,
        (false, false) => scalar * if vf >= 16 { last / 3.0 } else { last },
        _ => single + 2.0,
    };
    let carried = plan.phis(plan.header()).iter().filter(|&&id| plan[id].kind != Kind::Phi(Carried::Induction)).count();
    let setup = 2.0
        + draft.checks.len() as f32
        + (carried as u32 * (2 * vf.ilog2() + uf)) as f32
        + if plan.restarts() { 4.0 } else { 0.0 };
    (count - left) / width * round.cycles(machine, uf) + (left - last) / lanes * single + ending + setup
}

/// Points at a cycle that runs lane by lane.
fn serial_cause(plan: &Plan) -> Option<Refusal> {
    plan.loop_recipes().map(|id| &plan[id]).find_map(|recipe| {
        let refusal = match recipe.kind {
            Kind::Advance(crate::plan::Advance::InOrder(_)) => {
                Refusal::new("a float sum or product must keep its order").advise("allow `reassoc` on it")
            }
            Kind::Phi(Carried::Serial) => Refusal::new("each iteration needs a value of the one before"),
            Kind::Replicate { op: Op::Store(_), .. } if recipe.joins => {
                Refusal::new("its stores go lane by lane, and the scalar loop is as fast")
                    .advise("mark pointers that do not overlap `noalias`")
            }
            _ => return None,
        };
        Some(refusal.near(recipe.source))
    })
}

impl Abilities {
    fn of(draft: &Draft<'_>) -> Abilities {
        let (context, plan) = (draft.context, &draft.plan);
        let mut it = Abilities {
            masks_tail: context.machine.has_mask_registers(),
            overlaps_tail: !draft.traits.accesses_overlap,
            is_search: true,
            parts_meet: false,
            narrowest_bits: 64,
            widest_bits: 8,
            masks_slowly: false,
            scans: false,
            vector_sizes: [0; 4],
            lane_size: 0,
            vector_bits: context.machine.vector_bits(),
            divisions: 0,
            room: 0,
        };
        let mut exits = 0;
        for recipe in plan.loop_recipes().map(|id| &plan[id]) {
            it.room += MODEST_GROWTH;
            it.divisions += usize::from(matches!(recipe.kind, Kind::Widen(op) if op.is_division()));
            let has_effect = super::has_effect(context.function, recipe);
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
                // Its disabled lanes would lie below the array, where a missing page makes them slow.
                Kind::InterleavedLoad(_, group) | Kind::InterleavedStore(_, group) => (!group.descends, true),
                _ => (true, true),
            };
            it.masks_tail &= maskable;
            it.overlaps_tail &= repeatable;
            it.parts_meet |= matches!(recipe.kind, Kind::Emit(Emit::ExitIf | Emit::Enter));
            exits += u32::from(recipe.kind == Kind::Emit(Emit::ExitIf));
            it.is_search &= match recipe.kind {
                Kind::Phi(carried) => carried == Carried::Induction,
                kind => !has_effect || kind == Kind::Emit(Emit::ExitIf),
            };
            it.scans |= matches!(recipe.kind, Kind::Scan(_) | Kind::LinearScan | Kind::RunningBest(_) | Kind::Fill);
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
                Kind::Replicate { .. } => it.lane_size += if recipe.mask().is_some() { 5 } else { 2 },
                Kind::Advance(crate::plan::Advance::InOrder(_)) => it.lane_size += 2,
                Kind::Widen(Op::Math(_)) => *vector_size += 80,
                Kind::Scan(_)
                | Kind::LinearScan
                | Kind::RunningBest(_)
                | Kind::Fill
                | Kind::InterleavedLoad(..)
                | Kind::InterleavedStore(..) => *vector_size += 10,
                Kind::Phi(_) | Kind::Clone(_) => {}
                _ => *vector_size += 1,
            }
            let stored = &recipe.operands()[..usize::from(recipe.kind.stores() && recipe.kind.op().is_none())];
            for ty in recipe
                .results()
                .iter()
                .chain(stored)
                .map(|&value| plan.ty(value))
                .filter(|ty| ty.bits() > 1 && !ty.is_ptr())
            {
                (it.narrowest_bits, it.widest_bits) =
                    (it.narrowest_bits.min(ty.bits().max(8)), it.widest_bits.max(ty.bits()));
            }
            if matches!(recipe.kind, Kind::LoadBit { .. } | Kind::StoreBit { .. }) {
                it.narrowest_bits = 8;
            }
        }
        it.room = it.room.max(MAX_GROWTH.saturating_sub(context.growth.get()));
        it.is_search &= exits == 1;
        it.overlaps_tail &= exits == 0 || it.is_search;
        it.masks_tail &= context.machine.supports(Op::MaskedStore(Access::default()), context.natural(Type::I8));
        it
    }

    fn size(&self, vf: u32, uf: u32) -> usize {
        let vectors = (3..).zip(self.vector_sizes).map(|(log, size)| size * self.registers(1 << log, vf) as usize);
        (vectors.sum::<usize>() + self.lane_size * vf as usize) * uf as usize
    }

    /// The size with its divisions spelled out.
    fn growth(&self, vf: u32, uf: u32) -> usize {
        self.size(vf, uf) + DIVISION_SIZE * self.divisions * (self.registers(self.widest_bits, vf) * uf) as usize
    }

    fn most_masked_lanes(&self) -> u32 {
        let widest = 8 << self.vector_sizes.iter().rposition(|&size| size > 0).unwrap_or(0);
        (MAX_MASKED_REGISTERS * self.vector_bits / widest).clamp(8, MAX_VF)
    }

    fn registers(&self, lane_bits: u32, vf: u32) -> u32 {
        (lane_bits * vf).div_ceil(self.vector_bits)
    }

    fn span(&self, vf: u32, uf: u32) -> u32 {
        if self.parts_meet { vf * uf } else { vf }
    }

    /// Why a pair cannot be used.
    fn limit(&self, draft: &Draft<'_>, vf: u32, uf: u32) -> Option<Refusal> {
        match draft.traits.distance {
            Some((distance, source)) if self.span(vf, uf) > distance => {
                Some(Refusal::new("a dependence between nearby iterations limits the width").near(source))
            }
            _ => (self.growth(vf, uf) > self.room)
                .then(|| Refusal::new("the function's loops would grow past 100,000 instructions")),
        }
    }

    fn choice(&self, draft: &Draft<'_>, vf: u32, uf: u32) -> Choice {
        let (context, plan) = (draft.context, &draft.plan);
        let mut stages = self.stages(plan, vf, uf);
        let last = stages[stages.len() - 1];
        let takes_any = last.mode == Mode::Masked || last.vf * last.uf == 1;
        let mut runs_all = (takes_any || last.mode == Mode::Overlapping) && !plan.has_early_exit();
        runs_all &= plan.bounds.trip_count == Some(plan.bounds.end);
        let mut minimum = if takes_any {
            u32::from(!(runs_all && draft.traits.count_is_positive && draft.checks.is_empty()))
        } else {
            last.vf * last.uf
        };
        if let Some(count) =
            plan.as_constant(plan.bounds.end).filter(|&count| count >= minimum.max(1).into() && !plan.has_early_exit())
        {
            fit_to_count(&mut stages, count);
            minimum = 0;
        }
        let can_pack =
            |bits| context.machine.supports(Op::ExpandLoad(Access::default()), context.natural(Type::int(bits)));
        let latch = context.loops.latch(context.cfg, draft.id).into_iter();
        let mut exits = latch.flat_map(|latch| context.function.successors(latch)).copied();
        Choice {
            vf,
            uf,
            span: self.span(vf, uf),
            stages,
            minimum,
            runs_all,
            exit: exits.find(|&it| plan.bounds.trip_count.is_some() && !context.loops.contains(draft.id, it)),
            is_search: self.is_search,
            mirrored: draft.traits.mirrored,
            turn: draft.traits.turn.filter(|&turn| plan.has_value(turn)),
            updates_in_place: draft.checks.is_empty() && draft.traits.accesses_overlap,
            packable_bits: [8, 16, 32, 64].into_iter().find(|&bits| can_pack(bits)).unwrap_or(u32::MAX),
            has_mask_registers: context.machine.has_mask_registers(),
            fuses: context.machine.fuses_multiply_add(),
        }
    }

    fn stages(&self, plan: &Plan, vf: u32, uf: u32) -> SmallVec<[Stage; 4]> {
        let stage = |vf, uf, mode, repeats| Stage { vf, uf, mode, repeats, known_end: None };
        let mut stages = smallvec![stage(vf, uf, Mode::Whole, true)];
        if self.masks_tail && vf > 1 {
            let narrow = vf.min(self.most_masked_lanes());
            let rounds = vf * uf / narrow;
            let is_preceded = self.masks_slowly && rounds > 1 && !plan.has_early_exit();
            stages.extend(is_preceded.then(|| stage(narrow, 1, Mode::Whole, rounds > 2)));
            stages.push(stage(narrow, 1, Mode::Masked, rounds > 1 && !is_preceded));
            return stages;
        }
        let is_small = self.lane_size == 0 || self.overlaps_tail;
        stages
            .extend((uf > 1 && vf > 1 && is_small).then(|| stage(vf, 1, Mode::Whole, uf > 2 || plan.has_early_exit())));
        if self.overlaps_tail && vf > 1 && self.lane_size == 0 {
            stages.push(stage(vf, 1, Mode::Overlapping, false));
        } else if vf >= 16 {
            stages.push(stage(vf / 4, 1, Mode::Whole, true));
        }
        // A segment must be run to its end for the next to begin.
        stages.extend((plan.restarts() && vf * uf > 1).then(|| stage(1, 1, Mode::Whole, true)));
        stages
    }
}

/// Drops the stages that a known count never reaches, and the back edges that it never takes.
fn fit_to_count(stages: &mut SmallVec<[Stage; 4]>, count: u64) {
    let mut done = 0;
    stages.retain(|stage| {
        let (left, width) = (count - done, u64::from(stage.vf * stage.uf));
        let rounds = if stage.mode == Mode::Whole { left / width } else { left.div_ceil(width) };
        done = done.saturating_add(rounds.saturating_mul(width)).min(count);
        (stage.repeats, stage.known_end) = (rounds > 1, Some(done));
        rounds > 0
    });
}
