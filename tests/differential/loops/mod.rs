//! Generated loops. Each runs as scalar IR, as vector IR and as machine code, and all must agree.

mod accesses;
mod carried;
mod expressions;
mod input;
mod shape;
mod statements;
mod writer;

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{self, RngAlgorithm, TestRng, TestRunner};
use vplan::Target;
use vplan::text::{parse, print};

use crate::oracle::{self, Config, MODES};
use crate::values::Random;
use shape::Shape;
use writer::Writer;

const QUICK_CASES: u64 = 3000;
const MOST_FAILURES: usize = 8;
const MOST_SHRINKS: usize = 4000;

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
    let pair = prop::option::weighted(0.8, (0..7_u32, prop_oneof![1..=2_u32, 1..=8_u32]));
    let config =
        (prop::sample::select(targets), pair, 0..10_usize, 0..10).prop_map(|(target, pair, mode, ahead)| Config {
            target,
            pair: pair.map(|(log, uf)| (1 << log, uf)),
            two_address: MODES[mode.saturating_sub(7)].0,
            read_ahead: ahead < 9,
        });
    let runs = prop::collection::vec((0..3_usize, 0..512_usize, any::<u64>().no_shrink()), 1..=8);
    (0..expressions::TYPES.len(), tape(24), statements, config, runs)
        .prop_map(|(home, shape, statements, config, runs)| Case { home, shape, statements, config, runs })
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

    /// Says whether a loop was vectorized.
    fn check(&self) -> Result<bool, Failure> {
        let (source, shape, writer) = self.write();
        let scalar = parse(&source).map_err(blame("generator"))?;
        let vectorized =
            self.config.apply(&source, |compiler| compiler.vectorize(&scalar)).map_err(blame("vectorizer"))?;
        let reread = parse(&print(vectorized.module())).map_err(blame("printer"))?;
        let jit = self.config.apply(&source, |compiler| compiler.jit(&scalar));
        let width = self.config.pair.map_or(32, |(vf, uf)| (vf * uf) as usize);
        for (number, &(whole, more, seed)) in self.runs.iter().enumerate() {
            let more = [0, 1, width - 1].get(more % 8).copied().unwrap_or(more / 8) % width.max(2);
            let input = &input::draw(&writer.parameters.borrow(), shape.run(whole * width + more), seed);
            let fail = |stage| move |why| Failure { stage, why: format!("{why}\n{input}") };
            let expected = input.interpret(&scalar, false).map_err(fail("generator"))?;
            let agrees = |actual| input.compare(&scalar, &expected, &actual, false);
            input.interpret(vectorized.module(), false).and_then(agrees).map_err(fail("vectorizer"))?;
            if number == 0 {
                input.interpret(&reread, false).and_then(agrees).map_err(fail("printer"))?;
            }
            let jit = jit.as_ref().map_err(blame("back end"))?;
            input.execute(&scalar, jit).and_then(agrees).map_err(fail("machine code"))?;
        }
        Ok(print(vectorized.module()).contains("vector.body"))
    }
}

/// The smallest case to be found in which the same stage fails.
fn shrink(mut tree: impl ValueTree<Value = Case>, failure: Failure) -> (Case, Failure) {
    let (mut smallest, mut changed) = ((tree.current(), failure), tree.simplify());
    for _ in 0..MOST_SHRINKS {
        let case = tree.current();
        changed = match changed.then(|| case.check()) {
            None => break,
            Some(Err(failure)) if failure.stage == smallest.1.stage => {
                smallest = (case, failure);
                tree.simplify()
            }
            Some(_) => tree.complicate() || tree.simplify(),
        };
    }
    smallest
}

#[test]
fn generated_loops() {
    let targets = oracle::targets();
    if targets.is_empty() {
        return;
    }
    let (seed, count) =
        (oracle::environment("VPLAN_SEED").unwrap_or(0), oracle::environment("VPLAN_CASES").unwrap_or(QUICK_CASES));
    let mut random = Random::new(seed);
    let key = Vec::from_iter((0..32).map(|_| random.word() as u8));
    let mut runner =
        TestRunner::new_with_rng(test_runner::Config::default(), TestRng::from_seed(RngAlgorithm::ChaCha, &key));
    let (strategy, mut tally, mut failures) = (cases(targets), Tally::default(), Vec::new());
    for number in 0..count {
        let tree = strategy.new_tree(&mut runner).unwrap();
        match tree.current().check() {
            Ok(vectorized) => tally.count(&tree.current(), vectorized),
            Err(failure) => {
                let (case, Failure { stage, why }) = shrink(tree, failure);
                let path = oracle::keep_failure(&format!("loop-{seed}-{number}"), &case.write().0, case.config, &why);
                failures.push(format!("{stage}: {}: {}", path.display(), why.lines().next().unwrap()));
            }
        }
        if failures.len() == MOST_FAILURES {
            break;
        }
    }
    oracle::say(&tally.report(count != QUICK_CASES));
    assert!(failures.is_empty(), "these loops fail:\n{}", failures.join("\n"));
}

/// How many cases ran, and how many of them were vectorized.
#[derive(Default)]
struct Tally(BTreeMap<&'static str, [u64; 2]>);

impl Tally {
    const ALL: &str = "all cases";
    const FORCED: &str = "all with a VF above 1 forced";

    fn count(&mut self, case: &Case, vectorized: bool) {
        let is_forced = case.config.pair.is_some_and(|(vf, _)| vf > 1);
        let alone = (is_forced && case.statements.len() == 1).then(|| statements::kind_of(case.statements[0][0]).0);
        for row in [Some(Tally::ALL), is_forced.then_some(Tally::FORCED), alone].into_iter().flatten() {
            let [ran, widened] = self.0.entry(row).or_default();
            (*ran, *widened) = (*ran + 1, *widened + u64::from(vectorized));
        }
    }

    fn share(&self, row: &str) -> f64 {
        self.0.get(row).map_or(0.0, |&[ran, widened]| widened as f64 / ran as f64)
    }

    /// With `kinds`, it has a row for the forced loops that consist of each kind of statement.
    fn report(&self, kinds: bool) -> String {
        let rows = self.0.iter().filter(|(row, _)| kinds || [Tally::ALL, Tally::FORCED].contains(row));
        String::from_iter(
            rows.map(|(row, [ran, _])| format!("\n{ran:9} agree, {:3.0}% vectorized: {row}", 100.0 * self.share(row))),
        )
    }
}
