//! Generated loops. Each runs as scalar IR, as vector IR and as machine code, and all must agree.
//!
//! The scalar IR has one right result for each target, so all the pairs of a target give the same bits.

mod accesses;
mod carried;
mod expressions;
mod forms;
mod idioms;
mod input;
mod locals;
mod packs;
mod queries;
mod shape;
mod statements;
mod writer;

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap, HashSet};

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{self, RngAlgorithm, TestRng, TestRunner};
use vplan::text::{parse, print};
use vplan::{Compiler, Effort, LoopReport, Target};

use crate::oracle::{self, Config, MODES};
use crate::values::Random;
use forms::Form;
use shape::Shape;
use writer::Writer;

const QUICK_CASES: u64 = 4000;
const MOST_FAILURES: usize = 16;
const MOST_SHRINKS: usize = 500;
/// Of the loops that consist of one form. The others are near misses, or have a counter that rules the form out.
const LEAST_SHARE_AS_INTENDED: f64 = 0.15;

#[derive(Clone, Debug)]
struct Case {
    home: usize,
    shape: Vec<u8>,
    statements: Vec<Vec<u8>>,
    config: Config,
    /// For each run, how many whole vector iterations it has, how many trips more, and its data.
    runs: Vec<(usize, usize, u64)>,
}

fn cases(targets: Vec<Target>) -> impl Strategy<Value = Case> {
    let tape = |length| prop::collection::vec(any::<u8>(), length);
    let statements = prop_oneof![prop::collection::vec(tape(64), 1..=2), prop::collection::vec(tape(64), 1..=5)];
    // The widest pairs take a hundred times as long to check, so they come less often.
    let vf_log = prop_oneof![3 => 1..5_u32, 1 => 0..7_u32];
    let uf = prop_oneof![3 => 1..=2_u32, 1 => 1..=8_u32];
    let pair = prop::option::weighted(0.7, (vf_log, uf));
    let config = (prop::sample::select(targets), pair, 0..10_usize, 0..10, any::<bool>());
    let config = config.prop_map(|(target, pair, mode, ahead, is_quick)| Config {
        target,
        effort: if is_quick && pair.is_none() { Effort::Quick } else { Effort::Full },
        pair: pair.map(|(log, uf)| (1 << log, uf)),
        nest_plan: (pair.is_none() && mode % 2 == 0).then_some(1),
        two_address: MODES[mode.saturating_sub(7)].0,
        read_ahead: ahead < 9,
    });
    let runs = prop::collection::vec((0..3_usize, 0..512_usize, any::<u64>().no_shrink()), 1..=6);
    // Shrinking goes from left to right, and fewer runs make all the rest quicker.
    (runs, statements, tape(24), 0..expressions::TYPES.len(), config)
        .prop_map(|(runs, statements, shape, home, config)| Case { home, shape, statements, config, runs })
}

struct Failure {
    /// What is at fault; shrinking keeps it.
    stage: &'static str,
    why: String,
}

fn blame<E: ToString>(stage: &'static str) -> impl Fn(E) -> Failure {
    move |error| Failure { stage, why: error.to_string() }
}

impl Case {
    fn write(&self) -> (String, Shape, Writer) {
        let writer = Writer::new(expressions::TYPES[self.home]);
        writer.follow(&self.shape);
        let shape = Shape::choose(&writer);
        (oracle::with_hosts(&shape.write(&writer, &self.statements)), shape, writer)
    }

    /// Gives the report on the loop that got the most lanes.
    fn check(&self) -> Result<Option<LoopReport>, Failure> {
        let (source, shape, writer) = self.write();
        let scalar = parse(&source).map_err(blame("generator"))?;
        let vectorized = (!oracle::checks_machine_code_only())
            .then(|| self.config.apply(&source, |compiler| compiler.vectorize(&scalar)))
            .transpose()
            .map_err(blame("vectorizer"))?;
        let compile = |compiler: &Compiler| {
            let compiled = compiler.compile(&scalar)?;
            let widest = compiled.loops().iter().max_by_key(|report| report.vf() * report.pack_size());
            Ok((compiled.load()?, widest.cloned()))
        };
        let (jit, widest) = self.config.apply(&source, compile).map_err(blame("back end"))?;
        let width = widest.as_ref().map_or(1, |report| (report.vf() * report.uf()) as usize).max(4);
        let fuses = self.config.fuses();
        for (number, &(whole, more, seed)) in self.runs.iter().enumerate() {
            let more = [0, 1, width - 1].get(more % 8).copied().unwrap_or(more / 8) % width;
            let input = &input::draw(&writer.parameters.borrow(), shape.run(whole * width + more), seed);
            let fail = |stage| move |why| Failure { stage, why: format!("{why}\n{input}") };
            let expected = input.interpret(&scalar, fuses).map_err(fail("generator"))?;
            let agrees = |actual| input.compare(&scalar, &expected, &actual, false);
            if let Some(vectorized) = &vectorized {
                input.interpret(vectorized.module(), fuses).and_then(agrees).map_err(fail("vectorizer"))?;
                if number == 0 && seed % 4 == 0 {
                    let reread = parse(&print(vectorized.module())).map_err(blame("printer"))?;
                    input.interpret(&reread, fuses).and_then(agrees).map_err(fail("printer"))?;
                }
            }
            input.execute(&scalar, &jit).and_then(agrees).map_err(fail("machine code"))?;
        }
        Ok(widest)
    }
}

/// The smallest case to be found in which the same stage fails.
fn shrink(mut tree: impl ValueTree<Value = Case>, failure: Failure) -> (Case, Failure) {
    // Most changes to a tape leave the loop as it is.
    let mut verdicts = HashMap::new();
    let mut smallest = (tree.current(), failure);
    let mut changed = tree.simplify();
    while changed && verdicts.len() < MOST_SHRINKS {
        let case = tree.current();
        let fails =
            *verdicts.entry((case.write().0, case.config.to_string(), case.runs.clone())).or_insert_with(|| {
                let failure = case.check().err().filter(|failure| failure.stage == smallest.1.stage);
                failure.map(|failure| smallest = (case, failure)).is_some()
            });
        changed = !fails && tree.complicate() || tree.simplify();
    }
    smallest
}

#[test]
fn generated_loops() {
    let targets = oracle::targets();
    if targets.is_empty() {
        return;
    }
    let seed = oracle::environment("VPLAN_SEED").unwrap_or(0);
    let count = oracle::environment("VPLAN_CASES").unwrap_or(QUICK_CASES);
    let mut random = Random::new(seed);
    let key = Vec::from_iter((0..32).map(|_| random.word() as u8));
    let mut runner =
        TestRunner::new_with_rng(test_runner::Config::default(), TestRng::from_seed(RngAlgorithm::ChaCha, &key));
    let strategy = cases(targets);
    let mut tally = Tally::default();
    let mut failures = Vec::new();
    let mut causes = HashSet::new();
    for number in 0..count {
        let tree = strategy.new_tree(&mut runner).unwrap();
        match tree.current().check() {
            Ok(report) => tally.count(&tree.current(), report),
            Err(failure) if !causes.insert(failure.why.clone()) => {}
            Err(failure) => {
                let (case, Failure { stage, why }) = shrink(tree, failure);
                let path = oracle::keep_failure(&format!("loop-{seed}-{number}"), &case.write().0, case.config, &why);
                failures.push(format!("{stage}: {}: {}", path.display(), why.lines().next().unwrap()));
                oracle::say(&failures[failures.len() - 1]);
            }
        }
        if failures.len() == MOST_FAILURES {
            break;
        }
    }
    oracle::say(&tally.report(count != QUICK_CASES));
    assert!(failures.is_empty(), "{} loops fail", failures.len());
    assert!(count < QUICK_CASES || tally.share(Tally::FORCED) > 0.5, "too few loops are vectorized to prove much");
    // The quick suite always draws the same cases. A campaign's are a sample.
    let missed = tally.missed_forms(if count == QUICK_CASES { 0.0 } else { 2.0 });
    assert!(count < QUICK_CASES || missed.is_empty(), "too few loops are vectorized as intended: {missed:?}");
}

/// How many cases ran, how many of them were vectorized, and why the others were not.
#[derive(Default)]
struct Tally {
    rows: BTreeMap<&'static str, [u64; 2]>,
    reasons: BTreeMap<String, u64>,
    /// Of the forced loops with one statement, how many have each form, and how many of their plans show it.
    forms: BTreeMap<Form, [u64; 2]>,
}

impl Tally {
    const ALL: &str = "all cases";
    const FORCED: &str = "all with a VF above 1 forced";

    fn count(&mut self, case: &Case, report: Option<LoopReport>) {
        let is_forced = case.config.pair.is_some_and(|(vf, _)| vf > 1);
        let is_vectorized = report.as_ref().is_some_and(LoopReport::is_vectorized);
        let mut alone = None;
        if is_forced && case.statements.len() == 1 {
            let (source, _, writer) = case.write();
            alone = Some(statements::kind_of(&writer, case.statements[0][0]).name);
            self.count_forms(case.config, &source, &writer.forms.borrow());
        }
        for row in [Some(Tally::ALL), is_forced.then_some(Tally::FORCED), alone].into_iter().flatten() {
            let [ran, vectorized] = self.rows.entry(row).or_default();
            *ran += 1;
            *vectorized += u64::from(is_vectorized);
        }
        if is_forced && !is_vectorized {
            let reason = report.as_ref().and_then(LoopReport::remark).map_or("no loop is left", |it| it.reason());
            *self.reasons.entry(reason.into()).or_default() += 1;
        }
    }

    fn count_forms(&mut self, config: Config, source: &str, forms: &[Form]) {
        let vectorized = LazyCell::new(|| config.describe(&parse(source).unwrap()));
        for &form in forms {
            let [written, shown] = self.forms.entry(form).or_default();
            *written += 1;
            *shown += u64::from(form.shows_in(&vectorized));
        }
    }

    fn share_as_intended(&self, form: Form) -> f64 {
        self.forms.get(&form).map_or(0.0, |&[written, shown]| shown as f64 / written as f64)
    }

    /// A share may fall short by so many standard errors of its sample.
    fn missed_forms(&self, errors: f64) -> Vec<Form> {
        let variance = LEAST_SHARE_AS_INTENDED * (1.0 - LEAST_SHARE_AS_INTENDED);
        let error = |form| self.forms.get(&form).map_or(0.0, |&[written, _]| (variance / written as f64).sqrt());
        let is_missed = |&form: &Form| self.share_as_intended(form) < LEAST_SHARE_AS_INTENDED - errors * error(form);
        Form::ALL.into_iter().filter(is_missed).collect()
    }

    fn share(&self, row: &str) -> f64 {
        self.rows.get(row).map_or(0.0, |&[ran, vectorized]| vectorized as f64 / ran as f64)
    }

    /// In `detail`, it covers the forced loops that consist of each kind of statement and each form, and those that
    /// stay scalar.
    fn report(&self, detail: bool) -> String {
        let rows = self.rows.iter().filter(|(row, _)| detail || [Tally::ALL, Tally::FORCED].contains(row));
        let rows =
            rows.map(|(row, [ran, _])| format!("\n{ran:9} agree, {:3.0}% vectorized: {row}", 100.0 * self.share(row)));
        if !detail {
            return rows.collect();
        }
        let forms = self.forms.iter().map(|(&form, [written, _])| {
            format!("\n{written:9} agree, {:3.0}% as intended: {form:?}", 100.0 * self.share_as_intended(form))
        });
        let reasons = self.reasons.iter().map(|(reason, count)| format!("\n{count:9} scalar: {reason}"));
        rows.chain(forms).chain(reasons).collect()
    }
}
