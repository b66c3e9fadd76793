//! Holds generated functions against Cranelift's own JIT: their results, their memory, their calls and their traps.
//!
//! `VPLAN_SEED` is the first case, and `VPLAN_CASES` their number.
#![cfg(unix)]

#[path = "../support/cranelift.rs"]
mod cranelift;
mod expressions;
mod sandbox;
mod statements;

use std::collections::BTreeSet;

use cranelift_codegen::ir::TrapCode;
use sandbox::{End, Sandbox};
use vplan::ir::Module;
use vplan::{Compiler, Options};
use vplan_cranelift::Translator;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

#[test]
fn generated_functions_do_what_cranelift_does() {
    let first = setting("VPLAN_SEED", 0);
    let cases = setting("VPLAN_CASES", 1500);
    let isa = cranelift::isa("none");
    let mut sandbox = Sandbox::new();
    let mut ends = BTreeSet::new();
    let (mut returns, mut vectorized) = (0, 0);
    for seed in first..first + cases {
        let mut random = fastrand::Rng::with_seed(seed);
        let function = statements::function(&mut random);
        let theirs = cranelift::compile(&isa, &function, &[(sandbox::record as *const u8, statements::recorder())]);

        let mut module = Module::new();
        Translator::new().trap_handler("trap").define(&mut module, "f", &function).unwrap();
        let options = Options::new().verify(true);
        let mut compiler = Compiler::new(if random.bool() { options } else { options.vf(1 << random.u32(1..5)) });
        compiler.bind("u0:0", sandbox::record as *const ()).bind("trap", sandbox::trap as *const ());
        let compiled = compiler.compile(&module).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{function}"));
        vectorized += u64::from(compiled.loops().iter().any(|it| it.is_vectorized()));
        let ours = compiled.load().unwrap();

        for _ in 0..3 {
            let input = random.u64(..);
            let mut expected = sandbox.run(theirs.address, input);
            if let End::Fault(address) = expected.end {
                expected.end = End::Trap(theirs.traps.iter().find(|trap| trap.0 == address).unwrap().1.as_raw().get());
            }
            let actual = sandbox.run(ours.address("f").unwrap(), input);
            assert_eq!((actual.end, actual.calls), (expected.end, expected.calls), "seed {seed}\n{function}");
            let differs = actual.memory.iter().zip(&expected.memory).position(|(ours, theirs)| ours != theirs);
            assert_eq!(differs, None, "seed {seed}\n{function}");
            match expected.end {
                End::Trap(code) => _ = ends.insert(code),
                _ => returns += 1,
            }
        }
    }
    println!("{returns} of {} runs return, and {vectorized} functions have a vector loop", 3 * cases);
    if cases >= 1000 {
        assert!(returns > cases && vectorized > cases / 10);
        // All but a stack overflow, and one of the user's.
        assert_eq!(ends.len(), TrapCode::non_user_traps().len());
    }
}
