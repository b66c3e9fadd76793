//! What the JIT promises its host.
#![cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), target_os = "linux"))]

#[path = "support/cross.rs"]
mod cross;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Barrier, Mutex};

use vplan::ir::Module;
use vplan::target::{Cost, MachineModel, Operation};
use vplan::text::parse;
use vplan::{Compiler, Error, Jit, JitError, Options, Target};

type Sum = unsafe extern "C" fn(*const i32, i64) -> i32;

const SUM: &str = "
    @calls = global i32 0
    @weights = constant [2 x i32] [i32 1, i32 3]
    define i32 @sum(ptr %numbers, i64 %n) {
    entry:
      store i32 1, ptr @calls
      br label %loop
    loop:
      %i = phi i64 [ 0, %entry ], [ %next, %loop ]
      %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
      %address = getelementptr inbounds i32, ptr %numbers, i64 %i
      %number = load i32, ptr %address
      %more = add i32 %sum, %number
      %next = add nuw i64 %i, 1
      %done = icmp eq i64 %next, %n
      br i1 %done, label %exit, label %loop
    exit:
      ret i32 %more
    }";

fn module() -> Module {
    parse(SUM).unwrap()
}

fn jit() -> Jit {
    Compiler::default().jit(&module()).unwrap()
}

fn sums_correctly(jit: &Jit) -> bool {
    let sum = jit.function::<Sum>("sum").unwrap();
    let numbers = std::array::from_fn::<i32, 100, _>(|i| i as i32);
    // SAFETY: the function reads just these numbers.
    unsafe { sum(numbers.as_ptr(), 100) == 4950 }
}

/// The rights to each mapping of this process, such as `r-xp`, with its addresses.
fn mappings() -> Vec<(std::ops::Range<usize>, String)> {
    let parse = |line: &str| {
        let fields: Vec<&str> = line.split(['-', ' ']).take(2).collect();
        let [start, end] = [0, 1].map(|at| usize::from_str_radix(fields[at], 16).unwrap());
        (start..end, line.split(' ').nth(1).unwrap().to_owned())
    };
    std::fs::read_to_string("/proc/self/maps").unwrap().lines().map(parse).collect()
}

fn rights(address: *const u8) -> Option<String> {
    mappings().into_iter().find(|(range, _)| range.contains(&address.addr())).map(|(_, rights)| rights)
}

/// Runs a test again in a process that runs nothing else. Gives whether this is that process.
fn is_alone(test: &str) -> bool {
    let is_alone = std::env::var_os("VPLAN_ALONE").is_some();
    if !is_alone {
        let output = cross::program(std::env::current_exe().unwrap())
            .args([test, "--exact"])
            .env("VPLAN_ALONE", "1")
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && said.contains("1 passed"), "{said}");
    }
    is_alone
}

#[test]
fn no_page_is_writable_and_executable() {
    let jit = jit();
    let [code, constant, variable] =
        ["sum", "weights", "calls"].map(|name| rights(jit.address(name).unwrap()).unwrap());
    assert_eq!([code, variable], ["r-xp", "rw-p"]);
    // qemu lists neighbours that differ only in the right to execute as one.
    assert!(constant == "r--p" || cross::is_emulated() && constant == "r-xp", "{constant}");
    assert!(mappings().iter().all(|(_, rights)| !rights.starts_with("rwx")));
}

/// The number of mappings, the bytes in them, and the number of open files.
fn usage() -> (usize, usize, usize) {
    let mapped: usize = mappings().iter().map(|(range, _)| range.len()).sum();
    (mappings().len(), mapped, std::fs::read_dir("/proc/self/fd").unwrap().count())
}

fn cycles() -> usize {
    std::env::var("VPLAN_CYCLES").map_or(3000, |count| count.parse().unwrap())
}

#[test]
fn dropping_frees_everything() {
    if is_alone("dropping_frees_everything") {
        let address = jit().address("sum").unwrap();
        assert_ne!(rights(address).as_deref(), Some("r-xp"));
        let module = module();
        let compiler = Compiler::default();
        let cycle = |count| (0..count).for_each(|_| assert!(sums_correctly(&compiler.jit(&module).unwrap())));
        cycle(100);
        let before = usage();
        cycle(cycles());
        assert_eq!(usage(), before);
    }
}

#[test]
fn dropping_on_several_threads_frees_everything() {
    if is_alone("dropping_on_several_threads_frees_everything") {
        let module = parse(&SUM.replace("store i32 1, ptr @calls", "")).unwrap();
        let compiler = Compiler::default();
        let pause = Barrier::new(5);
        // The last one made passes from thread to thread, and is dropped by whichever makes the next.
        let latest = Mutex::new(None);
        let wrong = AtomicUsize::new(0);
        let work = || {
            for count in [100, cycles() / 4] {
                for own in (0..count).map(|_| compiler.jit(&module)) {
                    wrong.fetch_add(usize::from(!own.as_ref().is_ok_and(sums_correctly)), Ordering::Relaxed);
                    let older = std::mem::replace(&mut *latest.lock().unwrap(), own.ok());
                    drop(older);
                }
                pause.wait();
                pause.wait();
            }
        };
        let [before, after] = std::thread::scope(|scope| {
            (0..4).for_each(|_| drop(scope.spawn(work)));
            [(); 2].map(|()| {
                pause.wait();
                latest.lock().unwrap().take();
                let now = usage();
                pause.wait();
                now
            })
        });
        assert_eq!((after, wrong.into_inner()), (before, 0));
    }
}

#[test]
fn a_panic_while_planning_is_an_error_that_spoils_nothing() {
    struct Faulty;
    impl MachineModel for Faulty {
        fn vector_bits(&self) -> u32 {
            128
        }

        fn vector_registers(&self) -> u32 {
            16
        }

        fn cost(&self, _: &Operation) -> Cost {
            panic!("no price")
        }
    }
    let module = module();
    let compiler = Compiler::default();
    assert!(matches!(compiler.vectorize_for(&module, &Faulty), Err(Error::Internal(cause)) if cause == "no price"));
    assert!(sums_correctly(&compiler.jit(&module).unwrap()));
}

#[test]
fn a_volatile_access_is_never_widened_hoisted_or_merged() {
    for (accesses, count) in [
        ("%number = load volatile i32, ptr %address", 1),
        ("%number = load volatile i32, ptr %numbers  %unused = load volatile i32, ptr %numbers", 2),
        ("store volatile i32 1, ptr %address  %number = load volatile i32, ptr %address", 2),
        ("store volatile i32 1, ptr @calls  %number = load i32, ptr %address", 1),
    ] {
        let module = parse(&SUM.replace("%number = load i32, ptr %address", accesses)).unwrap();
        let vectorized = Compiler::new(Options::new().vf(8)).vectorize(&module).unwrap();
        assert!(vectorized.loops()[0].remark().unwrap().reason().contains("volatile"), "{accesses}");
        let blocks = vectorized.module().blocks("sum").unwrap();
        let body = blocks.iter().find(|block| block.name() == Some("loop")).unwrap();
        assert_eq!(body.instructions().filter(|it| it.is_volatile()).count(), count, "{accesses}");
        assert!(blocks.iter().flat_map(|block| block.instructions()).all(|it| !it.ty().is_vector()), "{accesses}");
    }
}

#[test]
fn running_out_of_memory_is_an_error() {
    // qemu ignores the limit.
    if !cross::is_emulated() && is_alone("running_out_of_memory_is_an_error") {
        let large = parse("@large = global [200000000 x i8] zeroinitializer").unwrap();
        let mapped: usize = mappings().iter().map(|(range, _)| range.len()).sum();
        let limit = libc::rlimit { rlim_cur: mapped as u64 + 100_000_000, rlim_max: mapped as u64 + 100_000_000 };
        // SAFETY: the pointer is to a live local.
        assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_AS, &limit) }, 0);
        assert!(matches!(Compiler::default().jit(&large), Err(Error::Jit(JitError::Memory(_)))));
        assert!(sums_correctly(&jit()));
    }
}

#[test]
fn code_works_on_both_sides_of_a_fork() {
    if is_alone("code_works_on_both_sides_of_a_fork") {
        let inherited = jit();
        // SAFETY: the only other thread waits for this one, and the child leaves by `_exit`.
        unsafe {
            let child = libc::fork();
            if child == 0 {
                let works = sums_correctly(&inherited);
                drop(inherited);
                libc::_exit(i32::from(!(works && sums_correctly(&jit()))));
            }
            let mut status = -1;
            assert_eq!((libc::waitpid(child, &mut status, 0), status), (child, 0));
            assert_eq!(inherited.address("calls").unwrap().cast::<i32>().read(), 0);
        }
        assert!(sums_correctly(&inherited));
    }
}

#[test]
fn threads_compile_call_and_drop_at_once() {
    let module = parse(&SUM.replace("store i32 1, ptr @calls", "")).unwrap();
    let compiler = Compiler::default();
    let shared = compiler.jit(&module).unwrap();
    let work = || {
        let compiled = (0..200).map(|_| compiler.jit(&module).unwrap());
        compiled.inspect(|own| assert!(sums_correctly(own) && sums_correctly(&shared))).reduce(|_, last| last).unwrap()
    };
    let survivors = std::thread::scope(|scope| [0; 4].map(|_| scope.spawn(work)).map(|thread| thread.join().unwrap()));
    drop((module, compiler));
    assert!(survivors.iter().all(sums_correctly));
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    let object =
        |source: &str, options| Compiler::new(options).compile(&parse(source).unwrap()).unwrap().object().unwrap();
    let first = object(SUM, Options::new());
    assert_ne!(object(&SUM.replace("add i32", "xor i32"), Options::new().vf(64).uf(3)), first);
    assert_eq!(object(SUM, Options::new().verify(true).describe(true).time_passes(true)), first);
    assert_eq!(std::thread::spawn(move || object(SUM, Options::new())).join().unwrap(), first);
}

#[test]
fn a_function_is_checked_against_its_signature() {
    let source = format!("{SUM} define signext i8 @narrow(i16 zeroext %x) {{ ret i8 -1 }}");
    let jit = Compiler::default().jit(&parse(&source).unwrap()).unwrap();
    macro_rules! complaint {
        ($name:literal, $($signature:tt)*) => {
            jit.function::<unsafe extern "C" fn $($signature)*>($name).err().map(|error| error.to_string()).unwrap_or_default()
        };
    }
    assert_eq!(complaint!("sum", (*mut u8, usize) -> u32), "");
    assert_eq!(complaint!("narrow", (u16) -> i8), "");
    assert_eq!(
        complaint!("sum", (*mut u8, i32) -> i32),
        "@sum does not have the requested type: parameter 2 is i64, not i32"
    );
    assert!(complaint!("sum", (*mut u8) -> i32).ends_with("it has 2 parameters, not 1"));
    assert!(complaint!("sum", (*mut u8, i64)).ends_with("its result is i32, not void"));
    assert!(complaint!("narrow", (i16) -> i8).ends_with("parameter 1 is i16 zeroext, not i16 signext"));
    assert_eq!(complaint!("calls", ()), "no function @calls was compiled");
}

#[test]
fn names_are_bound_then_built_in_or_else_an_error() {
    extern "C" fn negate(x: f64) -> f64 {
        -x
    }
    static OFFSET: f64 = 100.0;
    let module = parse(
        "@offset = external constant double
         declare double @cbrt(double)
         declare void @unused()
         define double @f(double %x) {
           %root = call double @cbrt(double %x)
           %offset = load double, ptr @offset
           %sum = fadd double %root, %offset
           ret double %sum
         }",
    )
    .unwrap();
    let call = |compiler: &Compiler| {
        let jit = compiler.jit(&module).map_err(|error| error.to_string())?;
        // SAFETY: the bindings are what the module declares.
        Ok(unsafe { jit.function::<unsafe extern "C" fn(f64) -> f64>("f").unwrap()(8.0) })
    };
    let mut compiler = Compiler::default();
    assert_eq!(call(&compiler), Err("@offset is used, but neither defined nor bound".to_owned()));
    assert_eq!(call(compiler.bind("offset", &OFFSET)), Ok(102.0));
    assert_eq!(call(compiler.bind("cbrt", negate as *const ())), Ok(92.0));
}

#[test]
fn data_keep_their_alignment() {
    let module = parse("@byte = global i8 1\n@aligned = global i8 2, align 65536").unwrap();
    for jit in [0; 4].map(|_| Compiler::default().jit(&module).unwrap()) {
        assert_eq!(jit.address("aligned").unwrap().addr() % 65536, 0);
    }
}

#[test]
fn a_target_is_refused_exactly_if_the_processor_lacks_it() {
    #[cfg(target_arch = "aarch64")]
    let levels = [(Target::X86_64_V2, false), (Target::AARCH64_I8MM, std::arch::is_aarch64_feature_detected!("i8mm"))];
    #[cfg(target_arch = "x86_64")]
    let levels = [
        (Target::AARCH64, false),
        (Target::X86_64_V3, is_x86_feature_detected!("avx2")),
        (Target::X86_64_V4, is_x86_feature_detected!("avx512vl")),
    ];
    for (target, is_present) in levels {
        match Compiler::new(Options::new().target(target)).jit(&module()) {
            Ok(jit) => assert!(is_present && sums_correctly(&jit)),
            Err(error) => assert!(!is_present && matches!(error, Error::Jit(JitError::UnsupportedTarget(_)))),
        }
    }
}

#[test]
fn a_pair_that_does_not_exist_is_an_error() {
    let error = |options| Compiler::new(options).jit(&module()).unwrap_err();
    for vf in [0, 3, 128] {
        assert!(matches!(error(Options::new().vf(vf)), Error::InvalidVf(it) if it == vf));
    }
    for uf in [0, 9] {
        assert!(matches!(error(Options::new().uf(uf)), Error::InvalidUf(it) if it == uf));
    }
}

#[test]
fn the_perf_map_is_written_only_on_request() {
    if is_alone("the_perf_map_is_written_only_on_request") {
        let path = format!("/tmp/perf-{}.map", std::process::id());
        std::fs::remove_file(&path).ok();
        jit();
        assert!(!std::fs::exists(&path).unwrap());
        let jit = Compiler::new(Options::new().perf_map(true)).jit(&module()).unwrap();
        let map = std::fs::read_to_string(&path).unwrap();
        std::fs::remove_file(&path).unwrap();
        let fields: Vec<&str> = map.split_whitespace().collect();
        assert_eq!(
            (fields.len(), fields[0], fields[2]),
            (3, &*format!("{:x}", jit.address("sum").unwrap().addr()), "sum")
        );
    }
}

#[test]
fn tuning_returns_the_code_that_measured_best() {
    let compiler = Compiler::default();
    let mut favourite = None;
    let mut calls = 0;
    let tuning = compiler.tune_by(&module(), |jit, done| {
        assert!(sums_correctly(jit) && (0.0..1.0).contains(&done));
        calls += 1;
        favourite = favourite.or(jit.address("sum").filter(|_| calls == 11));
        std::time::Duration::from_nanos(if jit.address("sum") == favourite { 5 } else { 9 })
    });
    let tuning = tuning.unwrap();
    assert_eq!(tuning.trials().len(), 7 * 8);
    assert_eq!((tuning.winner().time().as_nanos(), tuning.model().time().as_nanos()), (5, 9));
    assert_eq!(tuning.into_jit().address("sum"), favourite);

    let tuning = Compiler::new(Options::new().uf(2)).tune(&module(), |jit| assert!(sums_correctly(jit))).unwrap();
    assert_eq!(
        Vec::from_iter(tuning.trials().iter().map(|trial| (trial.vf(), trial.uf()))),
        [1, 2, 4, 8, 16, 32, 64].map(|vf| (vf, 2))
    );
}
