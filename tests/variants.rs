//! A loop calls the vector variants of the host's functions, with vectors in registers.
// The vector types travel in registers, as in C.
#![allow(improper_ctypes_definitions)]

#[path = "support/targets.rs"]
mod targets;

#[cfg(target_arch = "aarch64")]
use std::arch::aarch64::uint32x4_t as Vector;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::__m128i as Vector;
use std::cell::Cell;
use std::mem::transmute;

use vplan::ir::{Builder, Effects, IntPredicate, Module, Param, Signature, Type};
use vplan::{Compiler, Options, Target, text};

thread_local! {
    /// The calls of the scalar function, and of its variants.
    static CALLS: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
    static SAW_ZERO: Cell<bool> = const { Cell::new(false) };
}

/// It stands for a function that must not be given zero.
fn share_of(part: u32, whole: u32) -> u32 {
    SAW_ZERO.set(SAW_ZERO.get() || part == 0);
    whole.checked_div(part).unwrap_or(0)
}

extern "C" fn share(part: u32, whole: u32) -> u32 {
    CALLS.set((CALLS.get().0 + 1, CALLS.get().1));
    share_of(part, whole)
}

extern "C" fn share_masked(parts: Vector, whole: u32, mask: Vector) -> Vector {
    CALLS.set((CALLS.get().0, CALLS.get().1 + 1));
    // SAFETY: both types are sixteen bytes of plain integers.
    let [parts, mask] = [parts, mask].map(|vector| unsafe { transmute::<Vector, [u32; 4]>(vector) });
    let shares = [0, 1, 2, 3].map(|lane| if mask[lane] == u32::MAX { share_of(parts[lane], whole) } else { 77 });
    // SAFETY: as above.
    unsafe { transmute::<[u32; 4], Vector>(shares) }
}

extern "C" fn share_plain(parts: Vector, whole: u32) -> Vector {
    // SAFETY: both types are sixteen bytes of plain integers.
    share_masked(parts, whole, unsafe { transmute::<[u32; 4], Vector>([u32::MAX; 4]) })
}

#[derive(Clone, Copy)]
struct Setup {
    effects: Effects,
    takes_mask: bool,
    skips_zeros: bool,
    lanes: u32,
}

const PLAIN: Setup = Setup { effects: Effects::PURE, takes_mask: false, skips_zeros: false, lanes: 4 };

/// For a loop that skips zeros. NEON stores under a mask lane by lane, so there the cost model leaves it scalar.
fn guarded_options() -> Options {
    if cfg!(target_arch = "aarch64") { Options::new().vf(4) } else { Options::new() }
}

/// `void @f(ptr %numbers, i32 %whole, i64 %count)` replaces each number with its share.
fn module(Setup { effects, takes_mask, skips_zeros, lanes }: Setup) -> Module {
    let mut module = Module::new();
    let vector = Type::vector(Type::I32, lanes);
    let scalar = module.declare_function("share", Signature::new([Type::I32; 2], Type::I32), effects).unwrap();
    let params = [vector, Type::I32].into_iter().chain(takes_mask.then_some(vector));
    let variant = module.declare_function("shares", Signature::new(params, vector), effects).unwrap();
    module.add_vector_variant(scalar, variant).unwrap();
    let signature = Signature::new([Param::NOALIAS, Type::I32.into(), Type::I64.into()], Type::VOID);
    let mut b = Builder::new(&mut module, "f", signature);
    let [numbers, whole, count] = b.params();
    let first = b.int(Type::I64, 0);
    b.for_range(first, count, |b, i| {
        let number = b.load_element(Type::I32, numbers, i);
        let zero = b.int(Type::I32, 0);
        let replace = |b: &mut Builder<'_>| {
            let share = b.call(scalar, &[number, whole]);
            b.store_element(numbers, i, share);
        };
        let is_wanted = b.icmp(IntPredicate::Ne, number, zero);
        if skips_zeros { b.if_then(is_wanted, replace) } else { replace(b) }
    });
    b.finish().unwrap();
    module
}

/// Checks the results for one count, and returns the calls that were made.
fn run(setup: Setup, module: &Module, options: Options, count: u32) -> (usize, usize) {
    let variant = if setup.takes_mask { share_masked as *const () } else { share_plain as *const () };
    let mut compiler = Compiler::new(options.verify(true));
    let jit = compiler.bind("share", share as *const ()).bind("shares", variant).jit(module).unwrap();
    let mut numbers = Vec::from_iter((0..count).map(|at| at * 7 % 5 + u32::from(!setup.skips_zeros)));
    let expected = Vec::from_iter(numbers.iter().map(|&number| 1000_u32.checked_div(number).unwrap_or(0)));
    CALLS.set((0, 0));
    SAW_ZERO.set(false);
    let function = jit.function::<unsafe extern "C" fn(*mut u32, u32, usize)>("f").unwrap();
    // SAFETY: the function touches just these numbers, and the bindings are what the module declares.
    unsafe { function(numbers.as_mut_ptr(), 1000, numbers.len()) };
    assert_eq!(numbers, expected);
    assert!(setup.effects == Effects::SPECULATABLE || !SAW_ZERO.get(), "a disabled lane was computed");
    CALLS.get()
}

#[test]
fn variants_give_the_scalar_results_at_any_pair() {
    let guarded = Setup { skips_zeros: true, ..PLAIN };
    let setups =
        [PLAIN, guarded, Setup { takes_mask: true, ..guarded }, Setup { effects: Effects::SPECULATABLE, ..guarded }];
    for (setup, target) in setups.into_iter().flat_map(|it| targets::runnable().map(move |target| (it, target))) {
        for (vf, uf, count) in [(1, 2, 9), (2, 1, 7), (4, 3, 30), (16, 1, 45), (8, 2, 3)] {
            run(setup, &module(setup), Options::new().target(target).vf(vf).uf(uf), count);
        }
    }
}

#[test]
fn one_call_serves_four_lanes_unless_a_disabled_lane_could_do_harm() {
    let calls = |setup: Setup, options: Options| run(setup, &module(setup), options, 320);
    let guarded = Setup { skips_zeros: true, ..PLAIN };
    assert_eq!(calls(PLAIN, Options::new()), (0, 80));
    assert_eq!(calls(Setup { takes_mask: true, ..guarded }, guarded_options()), (0, 80));
    assert_eq!(calls(Setup { effects: Effects::SPECULATABLE, ..guarded }, guarded_options()), (0, 80));
    assert_eq!(calls(guarded, Options::new().vf(4)), (256, 0));
    assert_eq!(calls(Setup { effects: Effects::READ_ONLY, ..PLAIN }, Options::new().vf(4)), (320, 0));
}

#[test]
fn a_variant_wider_than_the_registers_is_not_called() {
    let wide = module(Setup { lanes: 8, ..PLAIN });
    let calls_it = |target: Target| {
        let vectorized = Compiler::new(Options::new().target(target).vf(8)).vectorize(&wide).unwrap();
        text::print(vectorized.module()).contains("call <8 x i32> @shares(")
    };
    assert_eq!([Target::X86_64_V2, Target::X86_64_V3].map(calls_it), [false, true]);
}

#[test]
fn variants_are_printed_and_read_as_the_attribute_of_llvm() {
    let setup = Setup { takes_mask: true, skips_zeros: true, ..PLAIN };
    let printed = text::print(&module(setup));
    assert!(printed.contains(r#""vector-function-abi-variant"="_ZGV_LLVM_M4vu_share(shares)""#), "{printed}");
    assert_eq!(run(setup, &text::parse(&printed).unwrap(), guarded_options(), 320), (0, 80));

    let fault = |from: &str, to: &str| text::parse(&printed.replace(from, to)).unwrap_err().to_string();
    assert!(fault("(shares)", "(other)").contains("the variant `@other`: it is not declared"));
    assert!(fault("M4vu", "M8vu").contains("does not match its signature"));
    assert!(fault("_ZGV", "_ZG").contains("is not the mangled name of a vector variant"));
}

#[test]
fn a_variant_with_a_class_is_called_on_its_architecture_only() {
    let setup = Setup { takes_mask: true, skips_zeros: true, ..PLAIN };
    let printed = text::print(&module(setup));
    let calls = |class| run(setup, &text::parse(&printed.replace("_LLVM_", class)).unwrap(), guarded_options(), 320);
    let [own, foreign] = if cfg!(target_arch = "aarch64") { ["n", "b"] } else { ["b", "n"] };
    assert_eq!([own, foreign, "s"].map(calls), [(0, 80), (256, 0), (256, 0)]);
    text::parse(&printed.replace("_LLVM_", "n").replace("(shares)", "(undeclared)")).unwrap();
}

#[test]
fn a_signature_that_does_not_match_is_refused() {
    let [floats, doubles] = [Type::F32, Type::F64].map(|element| Type::vector(element, 4));
    for (params, result, cause) in [
        (vec![floats], Type::F32, "must return a vector"),
        (vec![doubles], floats, "parameter 0 is <4 x double>"),
        (vec![floats, floats], floats, "its mask is <4 x float>"),
        (vec![], floats, "must take the parameters of @one"),
    ] {
        let mut module = Module::new();
        let one = module.declare_function("one", Signature::new([Type::F32], Type::F32), Effects::PURE).unwrap();
        let many = module.declare_function("many", Signature::new(params, result), Effects::PURE).unwrap();
        let error = module.add_vector_variant(one, many).unwrap_err().to_string();
        assert!(error.contains("many") && error.contains(cause), "{error}");
    }
}
