//! What whole modules hold beside their loops gives the right result in the interpreter and as machine code, before and
//! after printing. What is unsupported is an error only where it is needed.

#[path = "support/constructs.rs"]
mod constructs;
#[path = "support/targets.rs"]
mod targets;

use std::sync::atomic::{AtomicU64, Ordering};

use vplan::interp::Interpreter;
use vplan::text::{parse, parse_supported, print};
use vplan::{Compiler, Options};

type Unary = unsafe extern "C" fn(u64) -> u64;

fn check(name: &str, expected: fn(u64) -> u64) {
    check_in(&constructs::text(), name, expected);
}

fn check_in(source: &str, name: &str, expected: fn(u64) -> u64) {
    let read = parse(source).unwrap().extract(name).unwrap();
    for target in targets::runnable() {
        let compiler = Compiler::new(Options::new().target(target).verify(true));
        let printed = [&read, compiler.vectorize(&read).unwrap().module()].map(|it| parse(&print(it)).unwrap());
        for module in printed.iter().chain([&read]) {
            let jit = compiler.jit(module).unwrap();
            let function = jit.function::<Unary>(name).unwrap();
            for x in (0..20).chain([51, 101, 258, 700]) {
                let interpreted = Interpreter::new(module).unwrap().call(name, &[x.into()]).unwrap().bits();
                // SAFETY: the function touches only memory of its own.
                assert_eq!(
                    (unsafe { function(x) }, interpreted),
                    (expected(x), Some(expected(x).into())),
                    "{x} on {target}"
                );
            }
        }
    }
}

#[test]
fn aggregates_are_values() {
    check("aggregates", |x| if x % 2 == 1 || x > 100 { 2 * x + 1 } else { 0 });
    check("three_results", |x| 3 * x + 9);
}

#[test]
fn a_callee_changes_only_its_copy() {
    check("by_value", |x| x + 10);
}

#[test]
#[cfg(all(target_arch = "x86_64", unix))]
fn a_variadic_function_finds_registers_and_stack() {
    check("variadic", |x| 128 + 8 * x + 2 * x + 1);
}

#[test]
#[cfg(not(all(target_arch = "aarch64", target_os = "linux")))]
fn va_arg_reads_integers_and_floats() {
    check_in(&(constructs::text() + include_str!("fixtures/va_arg.ll")), "by_va_arg", |x| 3 * x + 27);
}

#[test]
fn atomics_give_the_old_value() {
    check("atomics", |x| match (x + 5) ^ 3 {
        ..=50 => 999 + x + 5,
        held => (held & !255 | held.wrapping_sub(1) & 255) + x,
    });
}

#[test]
fn the_stack_grows_and_shrinks() {
    check("growing_stack", |x| 7 * x);
}

#[test]
fn volatile_blocks_and_wide_integers_are_copied() {
    check("volatile_blocks", |x| 0x0101_0101_0101_0101 & ((1 << (8 * (x % 8))) - 1) | 1);
    check("wide_integers", |x| x % 4 + 1);
}

#[test]
fn a_dense_switch_jumps_through_a_table() {
    check("jump_table", |x| match x as u8 {
        2 | 6 | 16 => 2 * x,
        3 | 10 => x + 5,
        4 | 12 => x.wrapping_neg() / 2,
        7 | 15 => x / 2,
        8 | 13 => 1000 / x,
        _ => 77,
    });
    let module = parse(&constructs::text()).unwrap().extract("jump_table").unwrap();
    let assembly = Compiler::default().compile(&module).unwrap().assembly().unwrap();
    assert!(assembly.contains(if cfg!(target_arch = "aarch64") { "\tbr x" } else { "\tjmp r" }));
}

#[test]
fn threads_lose_no_atomic_update() {
    let source = "define i64 @count(i64 %address) {
          %p = inttoptr i64 %address to ptr
          %old = atomicrmw add ptr %p, i64 1 monotonic
          %q = getelementptr i64, ptr %p, i64 1
          %float = atomicrmw fadd ptr %q, double 1.0 monotonic
          ret i64 %old
        }";
    let jit = Compiler::default().jit(&parse(source).unwrap()).unwrap();
    let count = *jit.function::<Unary>("count").unwrap();
    let cells = [AtomicU64::new(0), AtomicU64::new(0)];
    let address = cells.as_ptr().expose_provenance() as u64;
    // SAFETY: it updates the two cells, and does so atomically.
    let work = || (0..100_000).for_each(|_| _ = unsafe { count(address) });
    std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(work)));
    assert_eq!(cells.map(AtomicU64::into_inner), [400_000, 400_000_f64.to_bits()]);
}

#[test]
fn constructors_run_by_priority_and_destructors_with_the_drop() {
    static NOTED: AtomicU64 = AtomicU64::new(0);
    extern "C" fn note(digit: u64) {
        NOTED.store(NOTED.load(Ordering::Relaxed) * 10 + digit, Ordering::Relaxed);
    }
    let functions = (1..=3).map(|k| format!("define internal void @f{k}() {{ call void @note(i64 {k})  ret void }}\n"));
    let entry = |priority: u32, name: &str| format!("{{ i32, ptr, ptr }} {{ i32 {priority}, ptr @{name}, ptr null }}");
    let source = format!(
        "declare void @note(i64) {}
         @llvm.global_ctors = appending global [2 x {{ i32, ptr, ptr }}] [{}, {}]
         @llvm.global_dtors = appending global [1 x {{ i32, ptr, ptr }}] [{}]",
        String::from_iter(functions),
        entry(65535, "f2"),
        entry(200, "f1"),
        entry(65535, "f3"),
    );
    let module = parse(&print(&parse(&source).unwrap())).unwrap();
    let mut compiler = Compiler::default();
    let compiled = compiler.bind("note", note as *const ()).compile(&module).unwrap();
    assert!(compiled.load().unwrap_err().to_string().contains("load_and_construct"));
    // SAFETY: each of the three only calls `note`.
    let jit = unsafe { compiled.load_and_construct() }.unwrap();
    assert_eq!(NOTED.load(Ordering::Relaxed), 12);
    drop(jit);
    assert_eq!(NOTED.load(Ordering::Relaxed), 123);
}

#[test]
fn what_is_unsupported_matters_only_where_it_is_reached() {
    for (statement, cause) in [
        ("call void asm sideeffect \"nop\", \"\"()", "`asm`"),
        ("%a = load x86_fp80, ptr %p  %b = fadd x86_fp80 %a, %a  store x86_fp80 %b, ptr %p", "x86_fp80"),
        ("%a = call i32 @setjmp(ptr %p) returns_twice", "returns_twice"),
        ("indirectbr ptr %p, [label %next]  next:", "`indirectbr`"),
        ("call win64cc void %p()", "`win64cc`"),
    ] {
        let local = format!("declare i32 @setjmp(ptr) define internal void @odd(ptr %p) {{\n{statement}\nret void\n}}");
        let unused = format!("{local}\ndefine i64 @plain(i64 %x) {{ ret i64 %x }}");
        assert_eq!(parse(&unused).unwrap().skipped().count(), 0, "{statement}");

        let used = format!("{unused}\ndefine void @user(ptr %p) {{ call void @odd(ptr %p)  ret void }}");
        let error = parse(&used).unwrap_err();
        assert!(error.line() == 2 && error.message().contains(cause), "{statement}: {error}");
        let module = parse_supported(used.as_bytes()).unwrap();
        assert_eq!(Vec::from_iter(module.skipped().map(|it| (it.name(), it.line()))), [("odd", 2)]);
        assert_eq!(["plain", "user"].map(|name| module.extract(name).unwrap().skipped().count()), [0, 1]);
        let assembly = Compiler::default().compile(&module).unwrap().assembly().unwrap();
        assert!(assembly.contains(if cfg!(target_arch = "aarch64") { "bl odd" } else { "call odd" }));
    }
}

#[test]
fn a_function_that_is_to_be_small_keeps_its_loop_as_it_is() {
    let source = "define void @f(ptr %a, i64 %n) ATTRIBUTE {
        entry: br label %loop
        loop: %i = phi i64 [ 0, %entry ], [ %next, %loop ]
          %at = getelementptr inbounds i64, ptr %a, i64 %i  store i64 %i, ptr %at
          %next = add i64 %i, 1  %is_done = icmp eq i64 %next, %n  br i1 %is_done, label %exit, label %loop
        exit: ret void }";
    for attribute in ["optsize", "minsize", "cold", ""] {
        let module = parse(&source.replace("ATTRIBUTE", attribute)).unwrap();
        let vectorized = Compiler::default().vectorize(&module).unwrap();
        let stores = print(vectorized.module()).matches("store").count();
        assert_eq!((stores == 1, vectorized.loops()[0].vf() == 1), (!attribute.is_empty(), !attribute.is_empty()));
    }
}

#[test]
fn an_alias_is_skipped_with_its_target() {
    let source = "@g = alias void (), ptr @f  define void @f() { call void asm \"nop\", \"\"()  ret void }";
    assert_eq!(Vec::from_iter(parse_supported(source.as_bytes()).unwrap().skipped().map(|it| it.name())), ["f", "g"]);
}

#[test]
fn callees_with_different_personalities_do_not_share_a_frame() {
    let callee = |name: &str| {
        format!(
            "declare i32 @{name}_personality(...)
             define internal void @{name}() personality ptr @{name}_personality {{
               invoke void @host() to label %fine unwind label %pad
               fine: ret void
               pad: %exception = landingpad {{ ptr, i32 }} catch ptr null  ret void
             }}\n"
        )
    };
    let caller = "declare void @host()  define void @f() { call void @a()  call void @b()  ret void }";
    let module = parse(&[&callee("a"), &callee("b"), caller].concat()).unwrap();
    let printed = print(Compiler::default().vectorize(&module).unwrap().module());
    let body = printed.split("define void @f()").nth(1).unwrap().split("\n}").next().unwrap();
    assert_eq!((body.matches("invoke").count(), body.matches("call void @a()").count()), (1, 1), "{body}");
}
