//! Slice and iterator loops go through rustc into vplan unchanged, vectorize, and give Rust's results.

#[path = "support/cross.rs"]
mod cross;
#[path = "fixtures/loops.rs"]
mod loops;
#[path = "support/tools.rs"]
mod tools;

use std::process::Command;
use std::sync::LazyLock;

use vplan::interp::{Fault, Interpreter, Lanes};
use vplan::ir::Module;
use vplan::{Compiler, Jit, Options, text};

const SCALAR: &str = "-C no-vectorize-loops -C no-vectorize-slp -C llvm-args=-unroll-runtime=false";

static MODULE: LazyLock<Module> = LazyLock::new(|| through_rustc(SCALAR));

macro_rules! named {
    ($($name:ident)*) => { &[$((stringify!($name), loops::$name)),*] };
}

type Functions<F> = &'static [(&'static str, F)];
type Binary = fn(&mut [i32], &[i32], &[i32]);
type Unary = fn(&mut [i32], &[i32]);
type Fold<T> = fn(&[i32]) -> T;

const BINARY: Functions<Binary> = named!(zip_add indexed_add while_indexed);
const UNARY: Functions<Unary> = named!(
    reversed counting_down differences sums_of_pairs duplicated numbered clamped saturating_cast saturating_sum
    running_total negatives_replaced looked_up
);
const FOLDS: Functions<Fold<i64>> = named!(
    widening_sum widening_sum_again count_positive first_large last_large any_zero all_small smallest
    smallest_by_reference largest_distance rises sum_of_third_fields every_other leading_small set_bits
);
const PAIRS: Functions<Fold<(i64, i64)>> = named!(sum_and_parity first_small_and_where);

fn rustc() -> String {
    std::env::var("RUSTC").unwrap_or("rustc".into())
}

/// It builds for the architecture of the tests.
fn rustc_command() -> Command {
    let mut command = Command::new(rustc());
    command.arg(format!("--target={}-unknown-linux-gnu", std::env::consts::ARCH));
    command.arg(format!("-Clinker={}", cross::tool("gcc")));
    command
}

fn through_rustc(flags: &str) -> Module {
    let output = rustc_command()
        .args("--edition 2024 --crate-type lib -O --emit=llvm-ir=- -C panic=abort".split(' '))
        .args(flags.split(' '))
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/loops.rs"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    text::parse_bytes(&output.stdout).unwrap()
}

/// The mangled names of the functions that report a panic.
fn panic_functions(module: &Module) -> Vec<String> {
    let printed = text::print(module);
    let names = printed.lines().filter_map(|line| line.strip_prefix("declare void @")?.split('(').next());
    names.filter(|name| module.symbol(name).is_some()).map(String::from).collect()
}

fn jit(module: &Module, options: Options) -> Jit {
    extern "C" fn panicked() {
        std::process::abort();
    }
    let mut compiler = Compiler::new(options.verify(true));
    for name in panic_functions(module) {
        compiler.bind(&name, panicked as *const ());
    }
    compiler.jit(module).unwrap()
}

fn numbers(count: usize, seed: u32) -> Vec<i32> {
    let mix = |at: u32| (at + seed * 977).wrapping_mul(0x9e37_79b9).rotate_left(13).wrapping_mul(0x85eb_ca6b);
    (0..count as u32).map(|at| (mix(at) >> 8) as i32 % 2001 - 1000).collect()
}

fn check_results(jit: &Jit) {
    #[repr(C)]
    struct Pair(i64, i64);
    type NativeBinary = unsafe extern "C" fn(*mut i32, usize, *const i32, usize, *const i32, usize);
    type NativeUnary = unsafe extern "C" fn(*mut i32, usize, *const i32, usize);
    type NativeFold<T> = unsafe extern "C" fn(*const i32, usize) -> T;
    for n in (0..70).chain([127, 128, 500, 1001]) {
        let [old, a, b] = [0, 1, 2].map(|seed| numbers(n, seed + n as u32));
        for &(name, expected) in BINARY {
            let mut ours = old.clone();
            let mut theirs = old.clone();
            expected(&mut theirs, &a, &b);
            // SAFETY: the function takes three slices, each as a pointer and a length.
            unsafe { jit.function::<NativeBinary>(name).unwrap()(ours.as_mut_ptr(), n, a.as_ptr(), n, b.as_ptr(), n) };
            assert_eq!(ours, theirs, "{name}");
        }
        for &(name, expected) in UNARY {
            let mut ours = old.clone();
            let mut theirs = old.clone();
            expected(&mut theirs, &a);
            // SAFETY: the function takes two slices.
            unsafe { jit.function::<NativeUnary>(name).unwrap()(ours.as_mut_ptr(), n, a.as_ptr(), n) };
            assert_eq!(ours, theirs, "{name}");
        }
        for &(name, expected) in FOLDS {
            // SAFETY: the function takes one slice.
            let result = unsafe { jit.function::<NativeFold<i64>>(name).unwrap()(a.as_ptr(), n) };
            assert_eq!(result, expected(&a), "{name} of {n}");
        }
        for &(name, expected) in PAIRS {
            // SAFETY: the function takes one slice, and returns two integers as C returns this struct.
            let Pair(first, second) = unsafe {
                std::mem::transmute::<*const u8, NativeFold<Pair>>(jit.address(name).unwrap())(a.as_ptr(), n)
            };
            assert_eq!((first, second), expected(&a), "{name} of {n}");
        }
    }
}

#[test]
fn results_are_those_of_rust() {
    if !tools::installed(&[&rustc()]) {
        return;
    }
    for options in [Options::new(), Options::new().vf(4).uf(3), Options::new().vf(16).uf(1)] {
        check_results(&jit(&MODULE, options));
    }
}

#[test]
fn input_that_is_already_unrolled_and_vectorized_is_compiled_correctly() {
    if !tools::installed(&[&rustc()]) {
        return;
    }
    let cpu = if cfg!(target_arch = "aarch64") { "neoverse-n1" } else { "x86-64-v4" };
    check_results(&jit(&through_rustc(&format!("-g -C target-cpu={cpu}")), Options::new()));
}

#[test]
fn every_loop_vectorizes() {
    if !tools::installed(&[&rustc()]) {
        return;
    }
    let compiler = Compiler::new(Options::new().target("x86-64-v4".parse().unwrap()));
    let vectorized = compiler.vectorize(&MODULE).unwrap();
    let is_scalar = |name: &&str| !vectorized.loops().iter().any(|it| it.function() == *name && it.is_vectorized());
    assert_eq!(MODULE.function_names().count(), BINARY.len() + UNARY.len() + FOLDS.len() + PAIRS.len());
    assert_eq!(MODULE.function_names().filter(is_scalar).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_failed_bounds_check_panics_at_the_same_index_with_the_same_stores() {
    if !tools::installed(&[&rustc()]) {
        return;
    }
    let vectorized = Compiler::new(Options::new().vf(8).uf(2)).vectorize(&MODULE).unwrap();
    let bytes = |numbers: &[i32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<u8>>();
    for short in [0, 5, 16, 41] {
        let mut expected = vec![0; 50];
        let a = numbers(50, 1);
        let b = numbers(short, 2);
        loops::indexed_add(&mut expected[..short], &a, &b);
        let reported = std::cell::Cell::new(None);
        let mut interpreter = Interpreter::new(vectorized.module()).unwrap();
        for name in panic_functions(&MODULE) {
            interpreter.bind(&name, |_, arguments| {
                reported.set(arguments[0].bits());
                Lanes::from_iter([])
            });
        }
        let [out, a, b] = [&[0; 50][..], &a, &b].map(|numbers| interpreter.memory().allocate(&bytes(numbers)));
        let trap = interpreter.call("indexed_add", &[out, 50, a, 50, b, short as u64].map(Lanes::from)).unwrap_err();
        assert_eq!((trap.fault(), reported.get()), (Fault::Unreachable, Some(short as u128)));
        assert_eq!(interpreter.memory().read(out, 200).unwrap(), bytes(&expected));
    }
}

#[test]
fn a_whole_library_tells_the_same_story_as_with_rustc() {
    if !tools::installed(&[&rustc()]) {
        return;
    }
    let directory = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let run = |mut program: Command, arguments: &str| {
        let output = program.args(arguments.split_whitespace()).current_dir(directory).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    let main = r#"unsafe extern "Rust" { safe fn story(length: usize) -> String; }
        fn main() { for length in [0, 5, 300] { println!("{}", story(length)) } }"#;
    std::fs::write(directory.join("main.rs"), main).unwrap();
    std::fs::write(directory.join("program.rs"), include_str!("fixtures/program.rs")).unwrap();
    let story = |object: &str| {
        // The object comes last, and on AArch64 rustc's calls the support library for its atomics.
        let support = if cfg!(all(target_arch = "aarch64", target_os = "linux")) { "-C link-arg=-lgcc" } else { "" };
        run(rustc_command(), &format!("--edition 2024 main.rs -o story -C link-arg={object} {support}"));
        String::from_utf8(run(cross::program(directory.join("story")), "")).unwrap()
    };
    for level in [0, 3] {
        let flags = format!("-C opt-level={level} -C codegen-units=1 --emit=llvm-ir=-,obj=theirs.o {SCALAR}");
        let module =
            text::parse_bytes(&run(rustc_command(), &format!("--edition 2024 --crate-type lib program.rs {flags}")))
                .unwrap();
        let compiler = Compiler::new(Options::new().verify(true));
        std::fs::write(directory.join("ours.o"), compiler.compile(&module).unwrap().object().unwrap()).unwrap();
        let [ours, theirs] = ["ours.o", "theirs.o"].map(story);
        assert!(theirs.contains("drop 301 drop 302") && theirs.contains("301: (None"), "{theirs}");
        assert_eq!(ours, theirs, "at level {level}");
    }
}
