//! Large functions compile to right code in little stack and in memory that grows with their size,
//! and past a limit there is a remark or a refusal.

mod heap;
mod limits;
mod shapes;

use shapes::{SHAPES, Shape};
use vplan::interp::Interpreter;
use vplan::ir::Module;
use vplan::text::parse;
use vplan::{Compiler, Jit, Options, Target};

/// Large enough to use up each budget that some shape strains.
const SMALL: usize = 3000;
const STACK_BYTES: usize = 256 << 10;
const ITERATIONS: u64 = 37;

/// Calls a shape in the interpreter and as machine code.
#[track_caller]
fn assert_agrees(name: &str, module: &Module, jit: &Jit, length: usize) {
    let numbers = |factor: u64| Vec::from_iter((1..=length as u64 + ITERATIONS).map(|i| i * factor % 1009 + 40));
    let bytes = |numbers: &[u64]| Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes()));
    let mut a = numbers(31);
    let mut b = numbers(577);
    let mut interpreter = Interpreter::new(module).unwrap();
    let addresses = [&a, &b].map(|buffer| interpreter.memory().allocate(&bytes(buffer)));
    let expected = interpreter.call("f", &[addresses[0].into(), addresses[1].into(), ITERATIONS.into()]);
    let expected = expected.unwrap_or_else(|trap| panic!("{name}: {trap}")).bits();

    let f = jit.function::<unsafe extern "C" fn(*mut u64, *mut u64, u64) -> u64>("f").unwrap();
    // SAFETY: the interpreter has found the same call to be defined.
    assert_eq!(Some(unsafe { f(a.as_mut_ptr(), b.as_mut_ptr(), ITERATIONS) }.into()), expected, "{name}");
    for (address, buffer) in addresses.into_iter().zip([a, b]) {
        assert!(interpreter.memory().read(address, 8 * buffer.len()).unwrap() == bytes(&buffer), "{name}");
    }
}

#[test]
fn each_shape_passes_the_verifiers_and_runs() {
    for shape in SHAPES {
        let module = parse(&shape.text(600)).unwrap();
        assert_agrees(shape.name, &module, &Compiler::new(Options::new().verify(true)).jit(&module).unwrap(), 600);
    }
}

/// Many passes search a phi for one operand, so a long one would take time by the square of its length.
#[test]
fn no_phi_stays_long() {
    for shape in
        SHAPES.iter().filter(|it| ["ways to one phi", "cases", "states", "latches of a loop"].contains(&it.name))
    {
        let module = parse(&shape.text(4 * SMALL)).unwrap();
        let longest_phi = |module: &Module| {
            let values = module.blocks("f").unwrap().into_iter().flat_map(|block| block.instructions());
            values.filter(|value| value.operation() == "phi").map(|phi| phi.operands().len()).max().unwrap()
        };
        let vectorized = Compiler::new(Options::new().verify(true)).vectorize(&module).unwrap();
        assert!(longest_phi(&module) > 2048 && longest_phi(vectorized.module()) <= 2048, "{}", shape.name);
        assert_agrees(shape.name, &module, &Compiler::default().jit(&module).unwrap(), 4 * SMALL);
    }
}

#[test]
fn the_bytes_do_not_depend_on_what_was_compiled_before() {
    let targets = [Target::X86_64_V2, Target::X86_64_V3, Target::X86_64_V4, Target::AARCH64, Target::native()];
    let cases = Vec::from_iter(SHAPES.iter().flat_map(|shape| targets.map(|target| (shape, target))));
    let object = |&(shape, target): &(&Shape, Target)| {
        let module = parse(&shape.text(100)).unwrap();
        Compiler::new(Options::new().target(target)).compile(&module).unwrap().object().unwrap()
    };
    let forwards = Vec::from_iter(cases.iter().map(object));
    let backwards = || Vec::from_iter(cases.iter().rev().map(object));
    let backwards = std::thread::scope(|scope| scope.spawn(backwards).join().unwrap());
    for ((case, first), second) in cases.iter().zip(forwards).zip(backwards.into_iter().rev()) {
        assert!(first == second, "{} on {}", case.0.name, case.1);
    }
}

#[test]
fn ten_times_the_size_takes_at_most_fifteen_times_the_memory_and_no_more_stack() {
    let check = || {
        for shape in SHAPES {
            let [(small, ..), (large, module, jit)] = [SMALL, 10 * SMALL].map(|size| {
                let module = parse(&shape.text(size)).unwrap();
                let (peak, jit) = heap::peak(|| Compiler::default().jit(&module).unwrap());
                (peak, module, jit)
            });
            assert!(large <= 15 * small, "{}: from {small} to {large} bytes", shape.name);
            assert_agrees(shape.name, &module, &jit, 10 * SMALL);
        }
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(check).unwrap().join().unwrap();
}
