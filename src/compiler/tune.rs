//! Picks VF and UF, or the plan for nests, by timing the user's own workload.

use std::time::{Duration, Instant};

use super::{Compiler, Error, Options};
use crate::ir::Module;
use crate::jit::Jit;

/// The variants take turns, so that a slow spell of the machine hits them all; each keeps its best time.
const ROUNDS: usize = 7;

/// So many plans for nests are tried, beside the input's order.
const NEST_PLANS: usize = 5;

/// One pair or one plan for nests, and how it did.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Trial {
    vf: u32,
    uf: u32,
    nest_plan: Option<u32>,
    time: Duration,
}

impl Trial {
    /// The lanes in a vector.
    pub fn vf(&self) -> u32 {
        self.vf
    }

    /// The vectors in an iteration.
    pub fn uf(&self) -> u32 {
        self.uf
    }

    /// What it gave [`Options::nest_plan`], if it forced that and no pair. Its VF and UF are then those of the model.
    pub fn nest_plan(&self) -> Option<u32> {
        self.nest_plan
    }

    /// The best time of the workload.
    pub fn time(&self) -> Duration {
        self.time
    }
}

/// The result of [`Compiler::tune`]: a table of times, and the fastest code.
#[derive(Debug)]
pub struct Tuning {
    /// The model's own, the forced pairs, and the forced plans for nests.
    trials: Vec<Trial>,
    winner: usize,
    jit: Jit,
}

impl Tuning {
    /// The forced pairs, by VF and then by UF.
    pub fn trials(&self) -> &[Trial] {
        &self.trials[1..self.trials.len() - self.nest_trials().len()]
    }

    /// The input's order of loops and the best few others, if the module has a nest that could be reordered.
    pub fn nest_trials(&self) -> &[Trial] {
        &self.trials[self.trials.partition_point(|trial| trial.nest_plan.is_none())..]
    }

    /// How the cost model's choice did. Its pair is that of the loop that does the most in an iteration.
    pub fn model(&self) -> Trial {
        self.trials[0]
    }

    /// The fastest of all the trials and the model's choice.
    pub fn winner(&self) -> Trial {
        self.trials[self.winner]
    }

    /// The winner's code.
    pub fn into_jit(self) -> Jit {
        self.jit
    }
}

impl Compiler {
    /// Compiles the module as the cost model would, and with each pair that is legal for some loop, and with a few plans for its nests,
    /// and times `workload` several times with each. A VF or UF that the options force stays fixed.
    ///
    /// The workload should take ten microseconds or more, and do the same work each time.
    pub fn tune(&self, module: &Module, mut workload: impl FnMut(&Jit)) -> Result<Tuning, Error> {
        self.tune_by(module, |jit, _| {
            let start = Instant::now();
            workload(jit);
            start.elapsed()
        })
    }

    /// As [`Compiler::tune`], for a workload that times itself, so that it can leave out its set-up.
    /// It is also told what share of the measuring is done, from 0 to 1.
    pub fn tune_by(&self, module: &Module, mut measure: impl FnMut(&Jit, f64) -> Duration) -> Result<Tuning, Error> {
        let (mut trials, mut jits): (Vec<Trial>, Vec<Jit>) = self.variants(module)?.into_iter().unzip();
        let steps = ROUNDS * jits.len();
        for step in 0..steps {
            let at = step % jits.len();
            trials[at].time = trials[at].time.min(measure(&jits[at], step as f64 / steps as f64));
        }
        let winner = (0..trials.len()).min_by_key(|&at| trials[at].time).unwrap_or(0);
        Ok(Tuning { trials, winner, jit: jits.swap_remove(winner) })
    }

    fn variants(&self, module: &Module) -> Result<Vec<(Trial, Jit)>, Error> {
        let untimed = |vf, uf| Trial { vf, uf, nest_plan: None, time: Duration::MAX };
        let model = self.compile(module)?;
        let widest = model.loops().iter().max_by_key(|report| report.vf() * report.uf());
        let chosen = widest.map_or(untimed(1, 1), |report| untimed(report.vf(), report.uf()));
        let mut variants = vec![(chosen, model.load()?)];
        let vfs = (0..=Options::MAX_VF.ilog2()).map(|log| 1 << log);
        for vf in vfs.filter(|&vf| self.options.vf.is_none_or(|forced| forced == vf)) {
            for uf in (1..=Options::MAX_UF).filter(|&uf| self.options.uf.is_none_or(|forced| forced == uf)) {
                let forced = Compiler { options: self.options.clone().vf(vf).uf(uf), ..self.clone() };
                let compiled = forced.compile(module)?;
                if vf * uf == 1 || compiled.loops().iter().any(|report| report.vf() == vf && report.uf() == uf) {
                    variants.push((untimed(vf, uf), compiled.load()?));
                }
            }
        }
        let with = |options: Options| Compiler { options, ..self.clone() };
        if !model.nests().is_empty() && self.options.nest_plan.is_none() {
            let listed = with(self.options.clone().describe(true)).vectorize(module)?;
            let most = listed.nests().iter().map(|nest| nest.candidates().len()).max().unwrap_or(0);
            for number in 0..most.min(1 + NEST_PLANS) as u32 {
                let trial = Trial { nest_plan: Some(number), ..chosen };
                variants.push((trial, with(self.options.clone().nest_plan(number)).jit(module)?));
            }
        }
        Ok(variants)
    }
}
