//! Damaged text and careless builder calls give an error or code, and never a fault in vplan.
//!
//! `VPLAN_CASES` sets the number of cases and `VPLAN_SEED` the first one. `VPLAN_CORPUS` names a
//! folder with more `.ll` files to damage.

mod calls;
mod damage;
#[expect(dead_code, reason = "only the text of a shape is needed")]
#[path = "../scale/shapes.rs"]
mod shapes;

use std::panic::{AssertUnwindSafe, catch_unwind};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use vplan::ir::Module;
use vplan::text::{parse, print};
use vplan::{Compiler, Effort, Error, Options, Target, plans_to_dot};

struct Dice(TestRng);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Copy>(&mut self, items: &(impl AsRef<[T]> + ?Sized)) -> T {
        let items = items.as_ref();
        items[self.below(items.len())]
    }
}

/// Runs cases that each give a module, or none if their input is refused. A case leaves its input
/// in the buffer, if it has that as text.
fn campaign(name: &str, quick_count: u64, case: impl Fn(&mut Dice, &mut Vec<u8>) -> Option<Module>) {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().expect("a number"));
    let first = setting("VPLAN_SEED", 0);
    let count = setting("VPLAN_CASES", quick_count);
    let mut accepted = 0;
    let mut failures = Vec::new();
    for seed in first..first + count {
        let mut dice = Dice(TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4)));
        let options = options(&mut dice);
        let mut input = Vec::new();
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let Some(module) = case(&mut dice, &mut input) else { return Ok(()) };
            accepted += 1;
            if input.is_empty() {
                input = print(&module).into();
            }
            compile(&module, &options)
        }));
        if let Err(fault) = outcome.unwrap_or(Err("a panic".into())) {
            let path = format!("{}/{name}-{seed}.ll", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(&path, input).unwrap();
            eprintln!("{path}: {fault}\n    with {options:?}");
            failures.push(seed);
        }
    }
    println!("{name}: {count} cases, {accepted} accepted and compiled");
    assert!(failures.is_empty(), "these seeds fail: {failures:?}");
    assert!(count < 100 || (count / 20..count * 19 / 20).contains(&accepted), "the cases are too much alike");
}

fn options(dice: &mut Dice) -> Options {
    let target = dice.pick(&[Target::X86_64_V2, Target::X86_64_V3, Target::X86_64_V4, Target::AARCH64]);
    let options = Options::new().target(target).verify(true).describe(dice.one_in(8));
    let options = options.effort(dice.pick(&[Effort::Full, Effort::Full, Effort::Quick]));
    if dice.one_in(2) { options.vf(dice.pick(&[1, 2, 4, 16])).uf(dice.pick(&[1, 1, 2, 3])) } else { options }
}

/// Makes each kind of output.
fn compile(module: &Module, options: &Options) -> Result<(), String> {
    parse(&print(module)).map_err(|error| format!("the printed module does not read back: {error}"))?;
    let compiler = Compiler::new(options.clone());
    let outputs = compiler.compile(module).and_then(|compiled| {
        plans_to_dot(compiled.loops());
        compiled.object().and(compiled.assembly())
    });
    match outputs {
        Ok(_) | Err(Error::Unsupported(_)) => Ok(()),
        Err(error) => Err(error.to_string()),
    }
}
