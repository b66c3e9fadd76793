//! What the JIT promises its host.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(windows)]
mod windows;

use vplan::ir::Module;
use vplan::target::{Cost, MachineModel, Operation};
use vplan::text::parse;
use vplan::{Compiler, Error, Jit, JitError, Options, Os, Target};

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
fn each_load_has_its_own_constants_and_variables() {
    let [called, idle] = [jit(), jit()];
    assert!(sums_correctly(&called));
    // SAFETY: each datum starts with an `i32`.
    let first = |jit: &Jit, name| unsafe { jit.address(name).unwrap().cast::<i32>().read() };
    assert_eq!([first(&called, "calls"), first(&idle, "calls"), first(&idle, "weights")], [1, 0, 1]);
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

#[test]
fn code_for_another_system_is_refused() {
    let other = if cfg!(target_os = "linux") { Os::MacOs } else { Os::Linux };
    let error = Compiler::new(Options::new().target(Target::native().for_os(other))).jit(&module()).unwrap_err();
    assert_eq!(error.to_string(), format!("this system cannot run code for {other}"));
}

#[test]
#[cfg(not(target_os = "linux"))]
fn the_tools_of_linux_are_refused_elsewhere() {
    for options in [Options::new().perf_map(true), Options::new().jitdump(true), Options::new().debugger(true)] {
        assert!(matches!(Compiler::new(options).jit(&module()), Err(Error::Jit(JitError::UnsupportedTool))));
    }
}
