//! The command, as a user runs it.

#[path = "support/cross.rs"]
mod cross;
#[cfg(target_os = "linux")]
#[path = "support/tools.rs"]
mod tools;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

/// Adds `b` to `a`, and returns the sum of `b`.
const ADD: &str = "define i32 @add(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %pa = getelementptr inbounds i32, ptr %a, i64 %i
  %pb = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %pa
  %y = load i32, ptr %pb
  %z = add i32 %x, %y
  store i32 %z, ptr %pa
  %more = add i32 %sum, %y
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}
";

const ARGS: &str = "--args i32[100] i32[100]=-2 100";

/// Tables with pointers, data of each kind, and references to the host.
const LINKED: &str = r#"
@text = private constant [3 x i8] c"hi\00"
@table = internal constant [3 x ptr] [ptr @text, ptr @"one more", ptr getelementptr (i8, ptr @host_number, i64 4)]
@count = global i32 40
@blank = global [1000 x i32] zeroinitializer
@host_number = external global [2 x i32]
declare i32 @host_double(i32)
define internal i32 @"one more"(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}
define ptr @entry(i64 %i) {
  %slot = getelementptr ptr, ptr @table, i64 %i
  %pointer = load ptr, ptr %slot
  ret ptr %pointer
}
define i32 @step(double %x) {
  %old = load i32, ptr @count
  %power = call double @llvm.exp2.f64(double %x)
  %whole = fptosi double %power to i32
  %new = add i32 %old, %whole
  store i32 %new, ptr getelementptr (i32, ptr @blank, i64 999)
  %result = call i32 @host_double(i32 %new)
  ret i32 %result
}
"#;

#[cfg(target_os = "linux")]
const HOST: &str = r#"
#include <stdio.h>
extern int count, blank[1000];
int host_number[2] = {5, 6};
int host_double(int x) { return 2 * x; }
void *entry(long);
int step(double), add(int *, int *, long);
int main(void) {
    int a[100] = {0}, b[100];
    for (int i = 0; i < 100; i++) b[i] = i;
    count++;
    int stepped = step(3), sum = add(a, b, 100);
    printf("%s %d %d %d %d %d %d", (char *)entry(0), ((int (*)(int))entry(1))(7), *(int *)entry(2), stepped, blank[999], sum, a[99]);
}
"#;

/// A folder of one test's own, which holds `add.ll`.
struct Folder(PathBuf);

struct Said {
    code: i32,
    out: String,
    err: String,
}

impl Folder {
    fn new(name: &str) -> Folder {
        let folder = Folder(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("command").join(name));
        std::fs::remove_dir_all(&folder.0).ok();
        std::fs::create_dir_all(&folder.0).unwrap();
        folder.write("add.ll", ADD);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.join(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let (program, arguments) = line.split_once(' ').unwrap_or((line, ""));
        let mut command = match program {
            "vplan" => cross::program(env!("CARGO_BIN_EXE_vplan")),
            "gcc" => Command::new(cross::tool(program)),
            _ if program.ends_with("/host") => cross::program(program),
            _ => Command::new(program),
        };
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn feed(&self, line: &str, input: &str) -> Said {
        let mut child = self.command(line).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Said { code: output.status.code().expect("no signal ends the command"), out, err }
    }

    #[track_caller]
    fn succeed(&self, line: &str) -> String {
        let said = self.feed(line, "");
        assert_eq!(said.code, 0, "{line}: {}", said.err);
        said.out
    }

    #[track_caller]
    fn fail(&self, line: &str, code: i32, message: &str) {
        let said = self.feed(line, "");
        assert!(
            said.code == code && said.err.contains(message) && said.out.is_empty(),
            "{line}: {} {}",
            said.code,
            said.err
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn objects_and_assembly_link_into_shared_libraries() {
    if !tools::installed(&["gcc"]) {
        return;
    }
    let folder = Folder::new("link");
    folder.write("linked.ll", &format!("{LINKED}{ADD}"));
    folder.write("host.c", HOST);
    for (kind, file) in [("obj", "code.o"), ("asm", "code.s")] {
        folder.succeed(&format!("vplan compile linked.ll --emit {kind} -o {file}"));
        folder.succeed(&format!("gcc -shared -Wl,-z,text,--fatal-warnings {file} -lm -o libcode.so"));
        folder.succeed("gcc host.c ./libcode.so -o host");
        assert_eq!(folder.succeed(folder.0.join("host").to_str().unwrap()), "hi 8 6 98 49 4950 99", "by way of {kind}");
    }
}

#[test]
fn each_stage_can_be_printed() {
    let folder = Folder::new("stages");
    let emit =
        |kind| folder.succeed(&format!("vplan compile add.ll --target x86-64-v3 --vf 8 --uf 1 --verify --emit {kind}"));
    for (kind, sign) in [
        ("asm", "vpaddd ymm"),
        ("ir", "add <8 x i32>"),
        ("mir", "function \"add\"\nb0:"),
        ("plan", "WIDEN-PHI"),
        ("dot", "digraph"),
    ] {
        assert!(emit(kind).contains(sign), "{kind}: {}", emit(kind));
    }
    assert!(folder.feed("vplan compile - --target x86-64-v3", &emit("ir")).out.contains("vpaddd ymm"));
    for (os, magic) in [("linux", &b"\x7fELF"[..]), ("windows", b"\x64\x86"), ("macos", b"\xCF\xFA\xED\xFE")] {
        folder.succeed(&format!("vplan compile add.ll --target x86-64-v3 --os {os} -o guessed.o"));
        assert!(folder.read("guessed.o").starts_with(magic), "{os}");
    }
}

#[test]
fn reports_go_to_standard_error_and_repeating_changes_nothing() {
    let folder = Folder::new("reports");
    let said = folder.feed("vplan compile add.ll --stats --timings --repeat 3", "");
    assert_eq!(said.out, folder.succeed("vplan compile add.ll"));
    for word in ["copies remaining", "spills", "licm", "vectorize", "fold", "total"] {
        assert!(said.err.contains(word), "{}", said.err);
    }
}

#[test]
fn the_ir_is_printed_after_the_passes_that_are_named() {
    let folder = Folder::new("print-after");
    let line = "vplan compile add.ll --target x86-64-v3 --vf 8 --uf 1";
    let said = folder.feed(&format!("{line} --print-after finish --print-after prepare --repeat 2"), "");
    assert_eq!(said.out, folder.succeed(line));
    let (prepared, finished) = said.err.split_once("; after `finish` in @add\n").unwrap();
    assert!(prepared.starts_with("; after `prepare` in @add\n") && !prepared.contains("<8 x i32>"), "{prepared}");
    assert!(finished.contains("add <8 x i32>"), "{finished}");
    let said = folder.feed(&format!("{line} --emit ir --print-after finish"), "");
    assert_eq!(said.err.trim_end(), format!("; after `finish` in @add\n{}", said.out.trim_end()));
    assert!(folder.feed(&format!("{line} --emit plan --print-after vectorize"), "").err.contains("add <8 x i32>"));
    folder.fail(&format!("{line} --print-after gvn"), 2, "no pass is named `gvn`; the names are inline, ");
}

#[test]
fn one_function_can_be_picked() {
    let folder = Folder::new("function");
    folder.write("many.ll", &format!("{LINKED}{ADD}"));
    let ir = folder.succeed("vplan compile many.ll --function entry --emit ir");
    assert_eq!(ir.matches("define ").count(), 2, "{ir}");
    assert!(ir.contains("define ptr @entry") && ir.contains("define internal i32 @\"one more\""));
    folder.fail(
        "vplan compile many.ll --function absent",
        1,
        "no function @absent is defined; the file defines one more, entry",
    );
    folder.fail("vplan run many.ll", 1, "name the function to call with --function");
    assert!(folder.succeed(&format!("vplan run many.ll --function add {ARGS}")).contains("returns -200"));
}

#[test]
fn errors_name_their_place_and_keep_the_old_output() {
    let folder = Folder::new("errors");
    folder.write("bad.ll", &ADD.replace("%x, %y", "%x, %nothing"));
    folder.write("out.s", "old");
    folder.fail("vplan compile bad.ll -o out.s", 1, "bad.ll:11:20: error: ");
    folder.fail("vplan compile absent.ll -o out.s", 1, "absent.ll: error: ");
    folder.fail("vplan compile add.ll -o absent/out.s", 1, "absent/out.s: error: ");
    folder.fail("vplan compile add.ll -o /dev/full", 1, "/dev/full: error: ");
    assert!(folder.feed("vplan compile -", "junk").err.starts_with("<stdin>:1:1: error: "));
    assert_eq!(folder.read("out.s"), b"old");
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 3);
}

#[test]
fn an_empty_module_and_left_out_hardening_get_a_warning() {
    let folder = Folder::new("warnings");
    assert_eq!(folder.feed("vplan compile -", "; nothing").err, "<stdin>: warning: the file defines nothing\n");
    let hardened = folder.feed("vplan compile -", "define void @f() sspreq { ret void }");
    assert!(hardened.err.starts_with("<stdin>: warning: `sspreq` is left out"), "{}", hardened.err);
    assert_eq!(folder.feed("vplan compile -", ADD).err, "");
}

#[test]
#[cfg(unix)]
fn output_follows_a_link() {
    let folder = Folder::new("symlink");
    folder.write("real.s", "old");
    std::os::unix::fs::symlink("real.s", folder.0.join("link.s")).unwrap();
    folder.succeed("vplan compile add.ll -o link.s");
    assert_eq!(folder.read("real.s"), folder.succeed("vplan compile add.ll").as_bytes());
}

#[test]
fn misuse_exits_with_2() {
    let folder = Folder::new("misuse");
    for (flags, message) in [
        ("compile", "<IN.ll>"),
        ("compile add.ll --vf 3", "VF must be"),
        ("compile add.ll --uf 9", "UF must be"),
        ("compile add.ll --target arm", "unknown target"),
        ("compile add.ll --os dos", "unknown"),
        ("compile add.ll --target aarch64 --os windows", "x86-64 only"),
        ("compile add.ll --emit exe", "possible values"),
        ("compile add.ll --repeat 0", "--repeat"),
        ("run add.ll --args 1", "@add takes (ptr, ptr, i64)"),
        ("run add.ll --args 1 2 3", "argument 1: a pointer needs a buffer"),
        ("run add.ll --args i32[1] i32[1] 1.5", "`1.5` is not a value of type i64"),
        ("run add.ll --args u8[1]=0..256", "`256` is not a value"),
        ("run add.ll --args f32[1]=2..1", "is empty"),
        ("run add.ll --args f32[99999999999]", "at most"),
    ] {
        folder.fail(&format!("vplan {flags}"), 2, message);
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut child = Folder::new("pipe").command("vplan compile -").spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(ADD.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn explain_gives_the_choice_or_the_reason() {
    let folder = Folder::new("explain");
    let text = folder.succeed("vplan explain add.ll --vf 4 --uf 2");
    assert!(text.starts_with("@add, loop %loop: VF 4, UF 2\n") && text.contains("check"), "{text}");

    let serial = ADD.replace("add i32 %sum, %y", "udiv i32 %y, %sum").replace("@add", r#"@"a\22<b""#);
    let document: Value = serde_json::from_str(&folder.feed("vplan explain - --json", &serial).out).unwrap();
    let report = &document["loops"][0];
    assert_eq!((&report["function"], &report["vectorized"]), (&"a\"<b".into(), &false.into()));
    assert!(
        report["remark"].to_string().contains("%sum") || report["remark"].to_string().contains("%more"),
        "{report}"
    );
}

#[test]
fn a_remark_points_at_the_instruction_and_its_source_line() {
    let folder = Folder::new("remark");
    let located = ADD.replace("%sum, %y", "%sum, %y, !dbg !0") + "!0 = !DILocation(line: 77, scope: !0)";
    let ordered = "define float @f(ptr %a, i64 %n) {
        entry: br label %loop
        loop: %i = phi i64 [ 0, %entry ], [ %next, %loop ]  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
          %p = getelementptr float, ptr %a, i64 %i  %x = load float, ptr %p
          %more = fadd float %sum, %x, !dbg !0
          %next = add i64 %i, 1  %done = icmp eq i64 %next, %n  br i1 %done, label %exit, label %loop
        exit: ret float %more }
        !0 = !DILocation(line: 77, scope: !0)";
    for (source, place) in [
        (ordered, "`%more = fadd` on line 5 (source line 77); it may help to allow `reassoc`"),
        (&located.replace("add i32 %sum", "udiv i32 %sum"), "(source line 77)"),
    ] {
        let text = folder.feed("vplan explain - --target x86-64-v3", source).out;
        assert!(text.contains(place), "{text}");
    }
}

#[test]
fn a_hint_overrides_any_forced_pair_but_the_scalar_one() {
    let folder = Folder::new("hint");
    let hints = "!0 = !{!0, !1, !2}  !1 = !{!\"llvm.loop.vectorize.width\", i32 4}  !2 = !{!\"llvm.loop.interleave.count\", i32 3}";
    folder.write(
        "hinted.ll",
        &(ADD.replace("label %exit, label %loop", "label %exit, label %loop, !llvm.loop !0") + hints),
    );
    for (flags, outcome) in [("", "VF 4, UF 3"), ("--vf 8 --uf 1", "VF 4, UF 3"), ("--vf 1 --uf 1", "scalar")] {
        let text = folder.succeed(&format!("vplan explain hinted.ll {flags}"));
        assert!(text.starts_with(&format!("@add, loop %loop: {outcome}\n")), "{flags}: {text}");
    }
}

#[test]
fn run_checks_before_it_calls() {
    let folder = Folder::new("run");
    let text = folder.succeed(&format!("vplan run add.ll --vf 4 {ARGS}"));
    assert!(text.contains("VF 4") && text.contains("@add returns -200\nmatches the scalar code\n"), "{text}");
    folder.fail("vplan run add.ll --args i32[100] i32[99] 100", 1, "at `%y = load`");

    folder.write("state.ll", "@state = global i32 0  define void @f(i32 %x) { store i32 %x, ptr @state  ret void }");
    folder.fail("vplan run state.ll --args 3", 1, "variables count as constants");

    // Regrouping this sum changes its last bits, which passes only within the tolerance.
    folder.write(
        "sum.ll",
        &ADD.replace("add i32", "fadd reassoc float").replace("i32 [ 0,", "i32 [ 0.0,").replace("i32", "float"),
    );
    let line = "vplan run sum.ll --vf 8 --args f32[999] f32[999]=0..9 999";
    assert!(folder.succeed(line).contains("as far as"));
    folder.fail(&format!("{line} --tolerance 0"), 1, "but the scalar code gives");
}

#[test]
fn sweep_lists_each_legal_pair() {
    let folder = Folder::new("sweep");
    let document: Value = serde_json::from_str(&folder.succeed(&format!("vplan sweep add.ll --json {ARGS}"))).unwrap();
    let times = Vec::from_iter(document["pairs"].as_array().unwrap().iter().map(|pair| pair["ns"].as_f64().unwrap()));
    assert_eq!(times.len(), 56);
    assert!(times.iter().all(|&time| time >= document["winner"]["ns"].as_f64().unwrap()));

    let table = folder.succeed(&format!("vplan sweep add.ll {ARGS}"));
    assert_eq!((table.matches("\nVF ").count(), table.matches('*').count()), (7, 2), "{table}");
    folder.write("odd.ll", &ADD.replace("@add", "@\"<script>&\""));
    folder.succeed(&format!("vplan sweep odd.ll -o map.svg {ARGS}"));
    let svg = String::from_utf8(folder.read("map.svg")).unwrap();
    assert!(svg.starts_with("<svg") && svg.contains("&lt;script&gt;&amp;") && svg.matches('×').count() == 56);
}
