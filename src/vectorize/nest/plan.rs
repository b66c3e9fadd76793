//! Picks a schedule for each kernel of a nest, and says what they rest on.

use std::rc::Rc;

use smallvec::SmallVec;

use super::algebra::Algebra;
use super::arrays::{self, Array};
use super::kernel::{self, Kernel};
use super::model::{Check, Checks, Level, Levels, Loop, Nest, Sum, offset, plus};
use super::price::Prices;
use super::schedule::{self, Schedule, Strategy, Tile};
use super::skew::{Skewed, skew};
use crate::analysis::{Aliases, Loops};
use crate::ir::{Cfg, Op};
use crate::target::Machine;
use crate::vectorize::context::Settings;

/// What a plan must gain over the input's order, whose loops are vectorized one by one.
const LEAST_GAIN: f32 = 1.25;
/// The most plans that are listed, and can be asked for.
pub(super) const MAX_CANDIDATES: usize = 8;
const LARGE_ENOUGH: &str = "its loops are long enough for the tile";

/// What planning a nest may look at, apart from the function.
pub(in crate::vectorize) struct Surroundings<'a> {
    pub name: &'a str,
    pub cfg: &'a Cfg,
    pub loops: &'a Loops,
    pub closed: &'a [bool],
    pub aliases: &'a Aliases<'a>,
    pub machine: &'a dyn Machine,
    pub settings: &'a Settings,
}

pub(super) struct NestPlan {
    pub nest: Nest,
    /// One for each kernel. There are none if the input's order is as good.
    pub schedules: Vec<Schedule>,
    /// For each of those, how often each loop runs.
    pub counts: Vec<SmallVec<[Sum; 4]>>,
    /// What is left of a nest that was skewed, each with the input's order.
    pub ends: Vec<(Nest, Schedule)>,
    pub checks: Checks,
    /// The input's order, and then the best others: each with its cycles for an innermost iteration.
    pub candidates: Vec<(Vec<Schedule>, f32)>,
    pub chosen: usize,
}

pub(super) fn choose(
    nest: Nest,
    mut checks: Checks,
    algebra: &mut Algebra<'_>,
    around: &Surroundings<'_>,
) -> Option<NestPlan> {
    let arrays = &arrays::find(&nest, algebra);
    let mut skewing = checks.clone();
    let Some(Skewed { body, ends }) = skew(&nest, arrays, algebra, &mut skewing, around.settings.nest_plan.is_some())
    else {
        return choose_schedules(nest, checks, algebra, around);
    };
    checks = skewing;
    arrays::check_apart(&nest, arrays, around.aliases, algebra, &mut checks)?;
    let in_order = |end: Nest| {
        let [kernel] = &kernel::distribute(&end, &arrays::find(&end, algebra))?[..] else { return None };
        Some((end, Schedule::as_written(kernel)))
    };
    let ends = ends.into_iter().map(in_order).collect::<Option<_>>()?;
    Some(NestPlan { ends, ..choose_schedules(body, checks, algebra, around)? })
}

fn choose_schedules(
    nest: Nest,
    checks: Checks,
    algebra: &mut Algebra<'_>,
    around: &Surroundings<'_>,
) -> Option<NestPlan> {
    let arrays = &arrays::find(&nest, algebra);
    let kernels = kernel::distribute(&nest, arrays)?;
    let stated = |it: &Loop| algebra.cursor.function[around.loops.header(it.id)].hints.count.map(|count| count as f32);
    let stated: SmallVec<[Option<f32>; 4]> = nest.loops.iter().map(stated).collect();
    let prices = Prices { nest: &nest, machine: around.machine, stated: &stated };
    let ranked: Vec<Ranking> = kernels.iter().map(|kernel| rank(kernel, arrays, &prices)).collect();
    let points = kernels.iter().map(|kernel| prices.points(kernel)).fold(1.0, f32::max);
    let candidate = |number: usize| {
        let (schedules, cycles): (Vec<Schedule>, Vec<f32>) =
            ranked.iter().map(|ranking| ranking.take(number).clone()).unzip();
        (schedules, cycles.into_iter().sum::<f32>() / points)
    };
    let most = ranked.iter().map(|ranking| ranking.others.len()).max().filter(|&most| most > 0)?;
    let wanted = around.settings.nest_plan.map(|number| (number as usize).min(most));
    let listed = if around.settings.describe { most } else { wanted.unwrap_or(1) };
    let candidates: Vec<_> = (0..=listed).map(candidate).collect();
    let pays = || candidates[1].1 * LEAST_GAIN < candidates[0].1 && !is_left_to_one_loop(&nest, &candidates[1].0);
    let chosen = wanted.unwrap_or_else(|| usize::from(pays()));
    let mut plan =
        NestPlan { nest, schedules: Vec::new(), counts: Vec::new(), ends: Vec::new(), checks, candidates, chosen };
    if chosen > 0 && plan.adopt(arrays, algebra, around).is_none() {
        plan.chosen = 0;
        plan.schedules.clear();
    }
    Some(plan)
}

/// The schedules of one kernel, with their cycles.
struct Ranking {
    written: (Schedule, f32),
    /// From the best.
    others: Vec<(Schedule, f32)>,
}

impl Ranking {
    /// Number 0 is the input's order. So is number 1 if nothing is better.
    fn take(&self, number: usize) -> &(Schedule, f32) {
        let other = number.checked_sub(1).and_then(|at| self.others.get(at).or(self.others.first()));
        other.unwrap_or(&self.written)
    }
}

fn rank(kernel: &Rc<Kernel>, arrays: &[Array], prices: &Prices<'_>) -> Ranking {
    let written = Schedule::as_written(kernel);
    let cycles = prices.cycles(&written).unwrap_or(f32::INFINITY);
    let is_new = |it: &Schedule| it.order != written.order || it.strategy != written.strategy;
    let all = schedule::streams(prices.nest, kernel).into_iter().filter(is_new).chain(schedule::tiles(
        prices.nest,
        arrays,
        kernel,
        prices.machine,
    ));
    let all = all.filter(|it| it.follows_diagonals(prices.nest));
    let mut others: Vec<(Schedule, f32)> = all.filter_map(|it| prices.cycles(&it).map(|cycles| (it, cycles))).collect();
    others.sort_by(|a, b| a.1.total_cmp(&b.1));
    others.truncate(MAX_CANDIDATES);
    Ranking { written: (written, cycles), others }
}

/// Whether the planner of single loops does the same, with narrower lanes and better tails: it can put a loop in lanes
/// that has innermost ones in it.
fn is_left_to_one_loop(nest: &Nest, schedules: &[Schedule]) -> bool {
    let [schedule @ Schedule { strategy: Strategy::Tile(tile), .. }] = schedules else { return false };
    let around = nest.loops[tile.lanes].chain;
    let is_just_inside = |level: Level| nest.loops[level].chain == around | Levels::only(level);
    let stays = schedule.kernel.stores.iter().all(|&(at, _)| nest.accesses[at].chain == around);
    tile.jammed.is_none() && tile.blocking.is_none() && stays && schedule.serial().iter().all(is_just_inside)
}

impl NestPlan {
    /// Takes the chosen schedules, and adds their checks. Gives nothing if one could never pass.
    fn adopt(&mut self, arrays: &[Array], algebra: &mut Algebra<'_>, around: &Surroundings<'_>) -> Option<()> {
        self.schedules = self.candidates[self.chosen].0.clone();
        if !self.keeps_order() {
            for array in arrays.iter().filter(|array| array.is_written) {
                array.check_rows(&self.nest, algebra, &mut self.checks)?;
            }
            arrays::check_apart(&self.nest, arrays, around.aliases, algebra, &mut self.checks)?;
        }
        for number in 0..self.schedules.len() {
            let mut counts: SmallVec<[Sum; 4]> = self.nest.loops.iter().map(|it| it.count.clone()).collect();
            match self.schedules[number].strategy.clone() {
                Strategy::Stream { collapsed } => self.collapse(number, collapsed, &mut counts, algebra)?,
                Strategy::Tile(tile) => self.check_sizes(&tile, around.settings.nest_plan.is_some())?,
            }
            self.counts.push(counts);
        }
        Some(())
    }

    /// Whether every access keeps its turn, so that it does not matter what overlaps.
    fn keeps_order(&self) -> bool {
        let [schedule] = &self.schedules[..] else { return false };
        let positions = |stores: bool| {
            self.nest.accesses.iter().filter(move |it| it.stored.is_some() == stores).map(|it| it.position)
        };
        schedule.is_in_order() && positions(false).max() < positions(true).min()
    }

    /// Whether the checks have shown that no iteration of a schedule's innermost loop depends on another.
    pub fn is_independent(&self, schedule: &Schedule) -> bool {
        let Strategy::Stream { collapsed } = schedule.strategy else { return false };
        let inner = collapsed | schedule.order.last().copied().into_iter().collect();
        inner.is_within(schedule.kernel.parallel) && !self.keeps_order()
    }

    /// Gives the innermost loop the iterations of those around it, wherever the rows have no gaps. If that is all the
    /// plan does, it does not run otherwise.
    fn collapse(
        &mut self,
        number: usize,
        collapsed: Levels,
        counts: &mut SmallVec<[Sum; 4]>,
        algebra: &mut Algebra<'_>,
    ) -> Option<()> {
        let schedule = &self.schedules[number];
        let (&inner, outer) = schedule.order.split_last()?;
        let mut length = counts[inner].clone();
        let mut gaps: SmallVec<[Sum; 4]> = SmallVec::new();
        for &level in outer.iter().rev().take(collapsed.len()) {
            for access in schedule.kernel.accesses().map(|at| &self.nest.accesses[at]) {
                let gap = plus(&access.address.strides[level], -access.bytes(), &length);
                gaps.extend((!gap.is_zero() && !gaps.contains(&gap)).then_some(gap));
            }
            length = algebra.times(&length, &counts[level]);
        }
        if self.keeps_order() {
            for gap in gaps.drain(..) {
                self.checks
                    .require(Check::Equal(gap, Sum::constant(0)), "each row begins where the one before ends")?;
            }
        }
        let any = gaps.into_iter().reduce(|a, b| algebra.apply(Op::Or, &a, &b)).unwrap_or(Sum::constant(0));
        let has_gaps = algebra.apply(Op::UMin, &any, &Sum::constant(1));
        counts[inner] = plus(&length, 1, &algebra.times(&has_gaps, &plus(&counts[inner], -1, &length)));
        for level in collapsed.iter() {
            counts[level] = offset(&algebra.times(&has_gaps, &offset(&counts[level], -1)), 1);
        }
        Some(())
    }

    /// A tile needs a whole vector, and a whole square if it transposes. Unless it is forced, it must be half full too.
    fn check_sizes(&mut self, tile: &Tile, is_forced: bool) -> Option<()> {
        let half = |size: u32| if is_forced { 1 } else { size.div_ceil(2) };
        let panels = tile
            .blocking
            .iter()
            .flat_map(|blocking| blocking.panels.iter().map(|&at| (blocking.level, &self.nest.accesses[at])));
        let squares = panels
            .filter(|(_, access)| !access.is_consecutive_in(tile.lanes))
            .map(|(level, access)| (level, tile.square(access.ty)));
        let rows = tile.jammed.map(|level| (level, half(tile.rows + 1)));
        for (level, least) in squares.chain(rows).chain([(tile.lanes, half(tile.width()).max(tile.vf))]) {
            self.checks.require(
                Check::AtLeast(self.nest.loops[level].count.clone(), Sum::constant(least.into())),
                LARGE_ENOUGH,
            )?;
        }
        Some(())
    }
}
