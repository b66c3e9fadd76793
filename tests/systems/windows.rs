//! COFF, through both of MinGW's linkers and both assemblers, under Wine.

use vplan::{Os, Target};

use crate::{CONSTRUCTS, EXCEPTIONS, Folder, LINKED, OTHER, SAID, tools};

const TARGET: Target = Target::X86_64_V3.for_os(Os::Windows);
const GCC: &str = "x86_64-w64-mingw32-g++";
const CLANG: &str = "clang-22 --target=x86_64-w64-windows-gnu";

fn has_tools() -> bool {
    tools::installed(&[GCC, "clang-22", "ld.lld-22", "wine"]) && Target::X86_64_V3.runs_here()
}

/// What the program says, whichever way its modules are assembled and linked.
fn outputs(folder: &Folder, modules: &[&str], others: &str) -> Vec<String> {
    for module in modules {
        folder.run(&format!("{GCC} -c {module}.s -o {module}.gnu.o"));
        folder.run(&format!("{CLANG} -c {module}.s -o {module}.llvm.o"));
    }
    let lld = folder.run("clang-22 -print-prog-name=ld.lld");
    let linkers = [String::new(), format!("-fuse-ld=lld -B{}", lld.trim().trim_end_matches("ld.lld"))];
    let mut outputs = Vec::new();
    for extension in ["o", "gnu.o", "llvm.o"] {
        let objects = String::from_iter(modules.iter().map(|module| format!("{module}.{extension} ")));
        for linker in &linkers {
            folder.run(&format!("{GCC} -static {linker} {objects} {others} -o program.exe"));
            outputs.push(folder.run("wine program.exe"));
        }
    }
    outputs
}

#[test]
fn symbols_and_sections_link() {
    if has_tools() {
        let folder = Folder::new("windows-linked");
        folder.compile("linked", LINKED, TARGET);
        folder.compile("other", OTHER, TARGET);
        let host = r#"extern "C" int printf(const char *, ...), start(void (*)(long long));
            int main() { return start([](long long number) { printf("%d ", (int)number); }); }"#;
        folder.write("host.cpp", host);
        folder.run(&format!("{GCC} -c host.cpp"));
        assert_eq!(outputs(&folder, &["linked", "other"], "host.o"), [SAID; 6]);
        assert!(folder.run("x86_64-w64-mingw32-objdump -p program.exe").contains("] exact"));
    }
}

#[test]
fn cpp_catches_through_our_frames() {
    if has_tools() {
        let folder = Folder::new("windows-catching");
        let exceptions = EXCEPTIONS.replace("personality_v0", "personality_seh0");
        let source = format!("target triple = \"x86_64-pc-windows-gnu\"\n{exceptions}{CONSTRUCTS}");
        folder.compile("guest", &source, TARGET);
        folder.run(&format!("{GCC} -O2 -c FIXTURES/catching.cpp"));
        assert_eq!(outputs(&folder, &["guest"], "catching.o"), ["21 101 22 102 21 -2 125 "; 6]);
    }
}

#[test]
fn a_dll_is_imported_from() {
    if has_tools() {
        let folder = Folder::new("windows-import");
        let library = r#"@base = dllexport global i32 40  define dllexport i32 @"?two@@YAHXZ"() { ret i32 2 }"#;
        folder.compile("library", library, TARGET);
        folder.run(&format!("{GCC} -shared library.o -o library.dll -Wl,--out-implib,library.a"));
        let program = r#"@base = external dllimport global i32  @format = private constant [3 x i8] c"%d\00"
            declare dllimport i32 @"?two@@YAHXZ"()  declare i32 @printf(ptr, ...)
            define i32 @main() {
              %a = load i32, ptr @base  %b = call i32 @"?two@@YAHXZ"()  %sum = add i32 %a, %b
              call i32 (ptr, ...) @printf(ptr @format, i32 %sum)  ret i32 0
            }"#;
        folder.compile("program", program, TARGET);
        assert_eq!(outputs(&folder, &["program"], "library.a -Wl,--disable-auto-import"), ["42"; 6]);
    }
}
