//! Panics, exceptions, backtraces and debuggers find their way through vplan's frames.

#[path = "support/constructs.rs"]
mod constructs;
#[path = "support/cross.rs"]
mod cross;
#[path = "support/tools.rs"]
mod tools;

use std::cell::RefCell;
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::process::Command;

use vplan::interp::{Exception, Fault, Interpreter, Lanes};
use vplan::text::{parse, print};
use vplan::{Compiler, Jit, Options};

const EXCEPTIONS: &str = include_str!("fixtures/exceptions.ll");

/// The end of the names of GCC's personalities.
const PERSONALITY: &str = if cfg!(windows) { "personality_seh0" } else { "personality_v0" };

/// Whether the unwinder has a table for some code.
fn is_known(address: *const c_void) -> bool {
    // SAFETY: these are their signatures.
    unsafe extern "C" {
        #[cfg(unix)]
        fn _Unwind_Find_FDE(address: *const c_void, bases: *mut [usize; 3]) -> *const c_void;
        #[cfg(windows)]
        fn RtlLookupFunctionEntry(address: *const c_void, image: &mut u64, history: usize) -> *const c_void;
    }
    // SAFETY: it only looks the address up.
    #[cfg(unix)]
    let entry = unsafe { _Unwind_Find_FDE(address, &mut [0; 3]) };
    // SAFETY: it only looks the address up.
    #[cfg(windows)]
    let entry = unsafe { RtlLookupFunctionEntry(address, &mut 0, 0) };
    !entry.is_null()
}

thread_local!(static NOTES: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) });

extern "C" fn note(number: u64) {
    NOTES.with_borrow_mut(|notes| notes.push(number));
}

extern "C-unwind" fn fail(how: u64) {
    resume_unwind(Box::new(how));
}

/// Calls `@fail` from frames of each kind: plain, with saved registers, large, aligned and growing.
fn frames(host: *const ()) -> Vec<Jit> {
    let kinds = ["", "alloca i8", "alloca [20000 x i8]", "alloca i8, align 128", "alloca i8, i64 %x"];
    let with = |kind: &str| {
        let slot =
            if kind.is_empty() { String::new() } else { format!("%slot = {kind}  store volatile i8 1, ptr %slot") };
        let source = format!(
            "declare void @fail(i64)
             define i64 @f(i64 %x) {{
               {slot}
               %is_zero = icmp eq i64 %x, 0  br i1 %is_zero, label %early, label %late
               early: ret i64 0
               late: %y = mul i64 %x, %x  call void @fail(i64 %x)  %sum = add i64 %x, %y  ret i64 %sum
             }}"
        );
        Compiler::default().bind("fail", host).jit(&parse(&source).unwrap()).unwrap()
    };
    kinds.map(with).into()
}

fn call(jit: &Jit, x: u64) -> u64 {
    // SAFETY: the function only touches its own frame and calls the host.
    unsafe { jit.function::<unsafe extern "C-unwind" fn(u64) -> u64>("f").unwrap()(x) }
}

#[test]
fn a_panic_passes_through_each_kind_of_frame() {
    for jit in frames(fail as *const ()) {
        let payload = catch_unwind(AssertUnwindSafe(|| call(&jit, 5000))).unwrap_err();
        assert_eq!((payload.downcast_ref::<u64>(), call(&jit, 0)), (Some(&5000), 0));
    }
}

#[test]
fn a_backtrace_reaches_the_host_beyond() {
    extern "C" fn trace(_: u64) {
        note(std::backtrace::Backtrace::force_capture().to_string().contains("outer_function").into());
    }
    #[inline(never)]
    fn outer_function(jit: &Jit) {
        assert_eq!(call(jit, 3), 12);
    }
    frames(trace as *const ()).iter().for_each(outer_function);
    assert_eq!(NOTES.take(), [1; 5]);
}

#[test]
fn the_tables_go_with_the_code() {
    let [program, arguments @ ..] = child("unloading_child");
    assert!(output(cross::program(program).args(arguments)).contains("1 passed"));
}

#[test]
#[ignore = "it runs alone, so that no other code takes the place of its own"]
fn unloading_child() {
    let source = "define void @f() { ret void }";
    let jit = Compiler::default().jit(&parse(source).unwrap()).unwrap();
    let address = jit.address("f").unwrap().cast();
    assert!(is_known(address));
    drop(jit);
    assert!(!is_known(address));
}

#[test]
#[cfg(not(target_env = "msvc"))]
fn a_vector_loop_that_panics_runs_its_clean_up() {
    let source = EXCEPTIONS.replace("gxx_personality_v0", &format!("gcc_{PERSONALITY}"));
    let module = parse(&source).unwrap().extract("checked_increments").unwrap();
    let mut compiler = Compiler::new(Options::new().verify(true));
    compiler.bind("fail", fail as *const ()).bind("note", note as *const ());
    let compiled = compiler.compile(&module).unwrap();
    assert!(compiled.loops()[0].vf() > 1);
    let jit = compiled.load().unwrap();
    let function = jit.function::<unsafe extern "C-unwind" fn(*mut i32, u64, u64)>("checked_increments").unwrap();
    let mut numbers = [0; 200];
    // SAFETY: it stays within the length that it is given.
    let mut run = |n| catch_unwind(AssertUnwindSafe(|| unsafe { function(numbers.as_mut_ptr(), 150, n) })).is_ok();
    assert_eq!([run(100), run(200)], [true, false]);
    assert_eq!(
        (NOTES.take(), numbers),
        (vec![150], std::array::from_fn(|at| i32::from(at < 100) + i32::from(at < 150)))
    );
}

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
fn a_host_that_is_optimized_as_a_whole_still_catches_its_panics() {
    if tools::installed(&["rustc"]) {
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/panic_under_lto.rs");
        output(Command::new("rustc").args(["--edition=2024", "-O", "-Clto", "-Ccodegen-units=1", source]));
        assert_eq!(output(&mut Command::new(Path::new(env!("CARGO_TARGET_TMPDIR")).join("panic_under_lto"))), "true");
    }
}

#[test]
fn the_interpreter_catches_by_type() {
    let read = parse(&EXCEPTIONS.replace("external constant ptr", "constant ptr null")).unwrap();
    let printed = [&read, Compiler::default().vectorize(&read).unwrap().module()].map(|it| parse(&print(it)).unwrap());
    for module in printed.iter().chain([&read]) {
        let mut interpreter = Interpreter::new(module).unwrap();
        let int = interpreter.address("_ZTIi").unwrap();
        interpreter.bind_throwing("fail", move |_, arguments| match arguments[0].bits().unwrap() as u64 {
            0 => Ok(Lanes::default()),
            how => Err(Exception::new(4096 * how, int + how - 1)),
        });
        interpreter.bind("note", |_, arguments| {
            note(arguments[0].bits().unwrap() as u64);
            Lanes::default()
        });
        interpreter.bind("__cxa_begin_catch", |_, arguments| arguments[0].clone());
        interpreter.bind("__cxa_end_catch", |_, _| Lanes::default());
        let mut run = |how: u64| {
            interpreter.call("catch_int", &[how.into(), 7_u64.into()]).map(|it| it.bits()).map_err(|it| it.fault())
        };
        assert_eq!([run(0), run(1), run(2)], [Ok(Some(21)), Ok(Some(22)), Err(Fault::Uncaught)]);
        assert_eq!(NOTES.take(), [101, 102, 21]);
    }
}

fn output(command: &mut Command) -> String {
    let output = command.current_dir(env!("CARGO_TARGET_TMPDIR")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

#[test]
fn cpp_catches_through_objects_and_assembly() {
    if !tools::installed(&[&cross::tool("g++")]) {
        return;
    }
    let host = include_str!("fixtures/catching.cpp");
    let module = parse(&(EXCEPTIONS.replace("personality_v0", PERSONALITY) + &constructs::text())).unwrap();
    let compiler = Compiler::new(Options::new().verify(true));
    let compiled = compiler.compile(&module).unwrap();
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(directory.join("guest.cpp"), host).unwrap();
    for (name, bytes) in [("guest.o", compiled.object().unwrap()), ("guest.s", compiled.assembly().unwrap().into())] {
        std::fs::write(directory.join(name), bytes).unwrap();
        let strictly = cfg!(target_os = "linux").then_some("-Wl,--fatal-warnings");
        output(Command::new(cross::tool("g++")).args(["-O2", "guest.cpp", name, "-o", "guest"]).args(strictly));
        assert_eq!(output(&mut cross::program(directory.join("guest"))), "21 101 22 102 21 -2 125 ", "{name}");
    }
}

#[cfg(target_os = "linux")]
const WITH_LINES: &str = r#"define i64 @"read through"(i64 %address) !dbg !1 {
      %p = inttoptr i64 %address to ptr, !dbg !3
      %x = load volatile i64, ptr %p, !dbg !4
      ret i64 %x, !dbg !3
    }
    !1 = distinct !DISubprogram(name: "read through", file: !2, line: 40)
    !2 = !DIFile(filename: "query.sql", directory: "/queries")
    !3 = !DILocation(line: 41, scope: !1)
    !4 = !DILocation(line: 42, scope: !1)"#;

/// Runs a test of this program that is ignored otherwise.
fn child(name: &str) -> [String; 4] {
    [std::env::current_exe().unwrap().display().to_string(), name.into(), "--exact".into(), "--ignored".into()]
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "it is to fault under a debugger"]
#[inline(never)]
fn faulting_child() {
    let jit = Compiler::new(Options::new().debugger(true)).jit(&parse(WITH_LINES).unwrap()).unwrap();
    let readable = std::ptr::from_ref(&0_u64).expose_provenance() as u64;
    let address = if std::env::var_os("VPLAN_FAULT").is_some() { 8 } else { readable };
    // SAFETY: the number is readable. The fault, if one is asked for, ends the process under the debugger.
    assert_eq!(unsafe { jit.function::<unsafe extern "C" fn(u64) -> u64>("read through").unwrap()(address) }, 0);
}

#[test]
#[cfg(target_os = "linux")]
#[cfg_attr(target_arch = "aarch64", ignore = "gdb cannot trace a program under an emulator")]
fn gdb_names_a_fault_its_line_and_the_hosts_frames() {
    if !tools::installed(&["gdb"]) {
        return;
    }
    let script = ["-nx", "-batch", "-ex", "run", "-ex", "backtrace", "--args"];
    let shown = output(Command::new("gdb").args(script).args(child("faulting_child")).env("VPLAN_FAULT", "1"));
    let frames = Vec::from_iter(shown.lines().filter(|line| line.starts_with('#')));
    assert!(frames[0].contains("read through") && frames[0].contains("query.sql:42"), "{shown}");
    assert!(frames[1..].iter().any(|frame| frame.contains("faulting_child")), "{shown}");
}

#[test]
#[cfg(target_os = "linux")]
fn the_jitdump_has_the_lines_and_then_the_code() {
    let jit = Compiler::new(Options::new().jitdump(true)).jit(&parse(WITH_LINES).unwrap()).unwrap();
    let folder = std::env::var_os("JITDUMPDIR").map_or_else(std::env::temp_dir, Into::into);
    let path = folder.join(format!("jit-{}.dump", std::process::id()));
    let dump = std::fs::read(&path).unwrap();
    std::fs::remove_file(path).unwrap();
    let word = |at: usize| u32::from_le_bytes(dump[at..at + 4].try_into().unwrap()) as usize;
    let records = Vec::from_iter(std::iter::successors(Some(word(8)), |&at| {
        Some(at + word(at + 4)).filter(|&next| next < dump.len())
    }));
    assert_eq!((word(0), Vec::from_iter(records.iter().map(|&at| word(at)))), (0x4A69_5444, vec![2, 0]));
    let end_of_return = if cfg!(target_arch = "aarch64") { 0xD6 } else { 0xC3 };
    let (lines, code) = dump.split_at(records[1]);
    assert!(String::from_utf8_lossy(lines).contains("/queries/query.sql"));
    let address = jit.address("read through").unwrap().addr() as u64;
    assert_eq!(
        (&code[24..32], &code[56..69], code.last()),
        (&address.to_le_bytes()[..], &b"read through\0"[..], Some(&end_of_return))
    );
}
