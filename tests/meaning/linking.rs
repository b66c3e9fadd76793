//! Linkage, sections and aliases, as the system's linker and the JIT see them.

use std::path::Path;
use std::process::Command;

use vplan::interp::Interpreter;
use vplan::{Compiler, Error, JitError, Options};

use crate::{assert_gives, cross, read, tools};

#[track_caller]
fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let text = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && output.stderr.is_empty(), "{command:?}: {}\n{text}", output.status);
    text.into()
}

/// Makes an object of the module, directly and through the assembler, and gives each to `check`.
fn each_object(name: &str, source: &str, check: impl Fn(&Path)) {
    if !tools::installed(&["as", "gcc", "readelf"]) {
        return;
    }
    let module = read(source);
    let compiler = Compiler::new(Options::new().verify(true));
    let compiled = compiler.compile(&module).unwrap();
    let object = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name).with_extension("o");
    std::fs::write(&object, compiled.object().unwrap()).unwrap();
    check(&object);
    std::fs::write(object.with_extension("s"), compiled.assembly().unwrap()).unwrap();
    output(Command::new(cross::tool("as")).arg(object.with_extension("s")).arg("-o").arg(&object));
    check(&object);
}

/// Links the module with some C, whose `main` must print `wanted`.
fn assert_prints(name: &str, source: &str, c: &str, wanted: &str) {
    each_object(name, source, |object| {
        let program = object.with_extension("");
        std::fs::write(object.with_extension("c"), format!("#include <stdio.h>\n{c}")).unwrap();
        let mut link = Command::new(cross::tool("gcc"));
        output(link.arg(object.with_extension("c")).arg(object).arg("-Wl,--gc-sections").arg("-o").arg(&program));
        assert_eq!(output(&mut cross::program(program)), wanted);
    });
}

#[test]
fn sections_run_and_gather() {
    let source = r#"@ready = global i32 0
        define internal void @start() section ".text.startup" { store i32 5, ptr @ready  ret void }
        @entry = internal global ptr @start, section ".init_array"
        @one = internal constant i32 1, section "numbers"
        @two = internal global i32 2, section "numbers"
        @four = internal global i32 4 "data-section"="numbers"
        @odd = global i32 0, section "a \22b\22, c"
        define i32 @placed() section "code" align 4096 { ret i32 9 }
        @llvm.used = appending global [1 x ptr] [ptr @one], section "llvm.metadata""#;
    let c = r#"extern int ready, __start_numbers[], __stop_numbers[], placed(void); extern char __start_code[];
        int main(void) {
            int sum = 0;
            char *volatile start = __start_code;
            for (int *p = __start_numbers; p < __stop_numbers; p++) sum += ++*p;
            printf("%d %d %d %d", ready, sum, (char *)placed == start, (int)((long)start % 4096));
        }"#;
    assert_prints("sections", source, c, "5 10 1 0");
    let refusal = Compiler::default().jit(&read(source)).unwrap_err();
    assert!(matches!(refusal, Error::Jit(JitError::NeedsLoader(name)) if name == "entry"));
}

const ALIASES: &str = r#"@pair = global [2 x i32] [i32 1, i32 2]
    @second = alias i32, ptr getelementptr (i8, ptr @pair, i64 4)
    @maybe_first = weak alias i32, ptr @pair
    define internal i32 @fallback() { ret i32 10 }
    @hook = weak alias i32 (), ptr @fallback
    define weak i32 @replaceable() { ret i32 100 }
    @"own copy" = internal alias i32 (), ptr @replaceable
    @same = alias i32 (), ptr @f
    define i32 @f() {
      %before = load i32, ptr @maybe_first
      store i32 3, ptr @pair
      %after = load i32, ptr @maybe_first
      %hooked = call i32 @hook()
      %own = call i32 @"own copy"()
      %a = add i32 %before, %after
      %b = add i32 %a, %hooked
      %r = add i32 %b, %own
      ret i32 %r
    }"#;

#[test]
fn aliases_are_symbols_that_the_linker_may_replace() {
    let c = r#"extern int second, f(void), same(void);
        int hook(void) { return 20; }
        int replaceable(void) { return 200; }
        int main(void) { int (*volatile a)(void) = f; printf("%d %d %d", f(), second, a == same); }"#;
    assert_prints("aliases", ALIASES, c, "124 2 1");
    assert_gives(ALIASES, 114);
    let module = read(ALIASES);
    assert_eq!(Interpreter::new(&module).unwrap().call("same", &[]).unwrap().bits(), Some(114));
    let jit = Compiler::default().jit(&module.extract("same").unwrap()).unwrap();
    assert_eq!(jit.address("same").unwrap(), jit.address("f").unwrap());
}

#[test]
fn the_symbol_table_follows_linkage_and_visibility() {
    let source = r#"$shared = comdat any
        define available_externally i32 @elsewhere() noinline { ret i32 1 }
        @unused_copy = available_externally global i32 0
        @tentative = common global [4 x i32] zeroinitializer
        @shared = global i32 1, comdat
        @inside = hidden global i32 1
        define internal void @kept() { ret void }
        define internal void @dropped() { ret void }
        define protected i32 @f() { %r = call i32 @elsewhere()  ret i32 %r }
        @llvm.compiler.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata""#;
    each_object("symbols", source, |object| {
        let table = output(Command::new("readelf").arg("-sW").arg(object));
        let row = |name: &str| {
            let row = table.lines().find(|line| line.ends_with(&format!(" {name}")))?;
            Some(row.split_whitespace().skip(4).take(3).collect::<Vec<_>>().join(" "))
        };
        assert_eq!((row("unused_copy"), row("dropped")), (None, None), "{table}");
        for (name, wanted) in [
            ("elsewhere", "GLOBAL DEFAULT UND"),
            ("tentative", "GLOBAL DEFAULT COM"),
            ("shared", "WEAK DEFAULT"),
            ("inside", "GLOBAL HIDDEN"),
            ("kept", "LOCAL DEFAULT"),
            ("f", "GLOBAL PROTECTED"),
        ] {
            assert!(row(name).is_some_and(|row| row.starts_with(wanted)), "{name} in\n{table}");
        }
    });
}

#[test]
fn the_jit_prefers_the_hosts_original_and_lets_a_weak_name_be_null() {
    let source = "@count = available_externally global i32 1  @absent = extern_weak global i32
        define i32 @f() {
          %count = load i32, ptr @count
          %is_there = icmp ne ptr @absent, null
          %r = select i1 %is_there, i32 -1, i32 %count
          ret i32 %r
        }";
    assert_gives(source, 1);
    static COUNT: u32 = 2;
    let jit = Compiler::default().bind("count", &raw const COUNT).jit(&read(source)).unwrap();
    // SAFETY: the function only reads the count.
    assert_eq!(unsafe { jit.function::<unsafe extern "C" fn() -> u32>("f").unwrap()() }, 2);
}

#[test]
fn a_table_of_distances_holds_distances() {
    let distance = |to: &str, from: &str| {
        format!("i32 trunc (i64 sub (i64 ptrtoint (ptr {to} to i64), i64 ptrtoint (ptr {from} to i64)) to i32)")
    };
    let source = format!(
        "@a = internal constant i32 5
        define internal i32 @b() {{ ret i32 30 }}
        @table = constant {{ i32, i32, i32 }} {{ i32 7, {}, {} }}
        define i32 @f() {{
          %a = call ptr @llvm.load.relative.i32(ptr @table, i32 4)
          %five = load i32, ptr %a
          %entry = getelementptr i8, ptr @table, i64 8
          %distance = load i32, ptr %entry
          %b = getelementptr i8, ptr %entry, i32 %distance
          %thirty = call i32 %b()
          %r = add i32 %five, %thirty
          ret i32 %r
        }}",
        distance("@a", "@table"),
        distance("@b", "getelementptr (i8, ptr @table, i64 8)"),
    );
    assert_gives(&source, 35);
    assert_prints("distances", &source, r#"int f(void); int main(void) { printf("%d", f()); }"#, "35");
    assert_eq!(Interpreter::new(&read(&source)).unwrap().call("f", &[]).unwrap().bits(), Some(35));
}

#[test]
fn a_program_goes_on_after_a_debug_trap() {
    let source = "define i32 @f() { call void @llvm.debugtrap()  ret i32 4 }";
    let c = r#"#include <signal.h>
        int f(void); volatile int traps;
        static void count(int signal, siginfo_t *info, void *context) {
            traps++;
        #ifdef __aarch64__
            ((ucontext_t *)context)->uc_mcontext.pc += 4; /* It still points at the `brk`. */
        #endif
        }
        int main(void) {
            sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = count, .sa_flags = SA_SIGINFO}, 0);
            int result = f();
            printf("%d %d", result, traps);
        }"#;
    assert_prints("trap", source, c, "4 1");
}
