//! Assembly text keeps every name as text: the assembler and the linker find each symbol, whatever it is called.
#![cfg(feature = "cli")]

#[path = "support/cross.rs"]
mod cross;
#[path = "support/tools.rs"]
mod tools;

use std::path::Path;
use std::process::Command;

const NAMES: [&str; 14] = [
    "rax",
    "x0",
    "V31",
    "XMM7",
    "r8d",
    "offset",
    "shl",
    "a b",
    r"say \22hi\22",
    r"back\5Cslash",
    "1st",
    ".L0_pool",
    "x#y;z@PLT",
    "größe",
];

/// For each name, a function of that name adds its own number to that of a table and a pointer with names as odd.
fn module() -> String {
    let mut text = String::new();
    let mut main = String::from("define i32 @main() {\n  %sum0 = add i32 0, 0\n");
    for (index, name) in NAMES.iter().enumerate() {
        let data = format!("{name} data");
        let linkage = ["internal", ""][index % 2];
        text += &format!(
            r#"@"{data}" = {linkage} global [2 x i32] [i32 0, i32 {index}]
            @"{name}, pointer" = global ptr getelementptr (i8, ptr @"{data}", i64 4)
            define {linkage} i32 @"{name}"(i32 %x) noinline {{
              %pointer = load volatile ptr, ptr @"{name}, pointer"
              %indirect = load i32, ptr %pointer
              %direct = load i32, ptr getelementptr (i8, ptr @"{data}", i64 4)
              %both = add i32 %direct, %indirect
              %result = add i32 %x, %both
              ret i32 %result
            }}
            "#
        );
        main += &format!("  %sum{} = call i32 @\"{name}\"(i32 %sum{index})\n", index + 1);
    }
    format!("{text}{main}  ret i32 %sum{}\n}}\n", NAMES.len())
}

#[test]
fn odd_names_assemble_link_and_run() {
    if !tools::installed(&[&cross::tool("gcc")]) {
        return;
    }
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let [input, assembly, program] = ["names.ll", "names.s", "names"].map(|name| directory.join(name));
    std::fs::write(&input, module()).unwrap();
    let mut compile = cross::program(env!("CARGO_BIN_EXE_vplan"));
    assert!(
        compile.arg("compile").arg(&input).args(["--emit", "asm", "-o"]).arg(&assembly).status().unwrap().success()
    );
    let linked = Command::new(cross::tool("gcc")).arg(&assembly).arg("-o").arg(&program).output().unwrap();
    assert!(linked.status.success() && linked.stderr.is_empty(), "{}", String::from_utf8_lossy(&linked.stderr));
    assert_eq!(cross::program(&program).status().unwrap().code(), Some((NAMES.len() * (NAMES.len() - 1)) as i32));
}
