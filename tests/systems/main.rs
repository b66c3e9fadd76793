//! Objects and assembly for Windows and macOS, linked and run from x86-64 Linux.
#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

mod macos;
#[path = "../support/tools.rs"]
mod tools;
mod windows;

use std::path::{Path, PathBuf};
use std::process::Command;

use vplan::text::{parse, print};
use vplan::{Compiler, Options, Os, Target};

const LINKED: &str = include_str!("../fixtures/linked.ll");
const SAID: &str = "1 2 42 7 0 31 5 6 11 13 23 4950 ";
/// A second module, which has a definition in common with that.
const OTHER: &str = r#"
    define linkonce_odr i64 @"in both"(i64 %x) noinline { %y = add i64 %x, 10  ret i64 %y }
    define i64 @from_other(i64 %x) { %y = call i64 @"in both"(i64 %x)  ret i64 %y }"#;
const EXCEPTIONS: &str = include_str!("../fixtures/exceptions.ll");
const CONSTRUCTS: &str = include_str!("../fixtures/constructs.ll");

struct Folder(PathBuf);

impl Folder {
    fn new(name: &str) -> Folder {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("systems").join(name);
        std::fs::create_dir_all(&path).unwrap();
        Folder(path)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.0.join(name), contents).unwrap();
    }

    /// Writes `name.o` and `name.s`, for a text that has been printed and read again.
    fn compile(&self, name: &str, source: &str, target: Target) {
        let module = parse(&print(&parse(source).unwrap())).unwrap();
        let compiler = Compiler::new(Options::new().target(target).verify(true));
        let compiled = compiler.compile(&module).unwrap();
        self.write(&format!("{name}.o"), compiled.object().unwrap());
        self.write(&format!("{name}.s"), compiled.assembly().unwrap());
    }

    /// Runs a line of words, which must succeed. `FIXTURES` stands for that folder.
    #[track_caller]
    fn run(&self, line: &str) -> String {
        let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
        let mut words = line.split_whitespace().map(|word| word.replace("FIXTURES", fixtures));
        let mut command = Command::new(words.next().unwrap());
        let output = command.args(words).env("WINEDEBUG", "-all").current_dir(&self.0).output().unwrap();
        assert!(output.status.success(), "{line}: {}, {}", output.status, String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into()
    }
}

fn refusal(source: &str, target: Target) -> String {
    let module = parse(source).unwrap();
    let compiler = Compiler::new(Options::new().target(target));
    compiler.compile(&module).and_then(|compiled| compiled.object()).unwrap_err().to_string()
}

#[test]
fn what_a_system_has_no_form_for_is_refused() {
    let [windows, macos] = [Os::Windows, Os::MacOs].map(|os| Target::X86_64_V3.for_os(os));
    let destructor = "define void @f() { ret void }
        @llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @f, ptr null }]";
    assert!(refusal(destructor, windows).contains("the section \".fini_array\""));
    assert!(refusal("@x = global i8 1, section \".mine\"", macos).contains("the section \".mine\" of @x"));
    assert!(refusal("@x = global i8 1, align 16384", windows).contains("align 16384"));
    let sections = String::from_iter((0..256).map(|n| format!("@x{n} = global i8 1, section \"__DATA,s{n}\"\n")));
    assert!(refusal(&sections, macos).contains("more than 255 sections"));
}

#[test]
fn what_a_front_end_has_lowered_binds_a_module_to_its_convention() {
    let source = format!("target triple = \"x86_64-pc-windows-msvc\"\n{}", include_str!("../fixtures/va_arg.ll"));
    assert!(refusal(&source, Target::X86_64_V3).contains("read for x86-64 on Windows"));
    let named = "define x86_64_sysvcc i64 @f(i64 %x) { ret i64 %x }";
    assert!(refusal(named, Target::X86_64_V3.for_os(Os::Windows)).contains("`x86_64_sysvcc`"));
    assert!(parse(&format!("target triple = \"x86_64-pc-windows-gnu\"\n{named}")).is_err());
}
