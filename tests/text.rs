//! Reading and printing LLVM IR.

use proptest::prelude::*;
use vplan::interp::{Interpreter, Lanes};
use vplan::ir::Module;
use vplan::text::{parse, parse_bytes, print};

/// Uses most of what the reader knows, in the style of a compiler's output.
const SAMPLE: &str = include_str!("fixtures/sample.ll");

fn call(module: &Module, name: &str, arguments: &[u64]) -> u128 {
    let arguments: Vec<Lanes> = arguments.iter().map(|&bits| bits.into()).collect();
    Interpreter::new(module).unwrap().call(name, &arguments).unwrap().bits().unwrap()
}

/// The value of `%r`, which must survive printing.
#[track_caller]
fn evaluate(globals: &str, ty: &str, body: &str) -> u128 {
    let module = parse(&format!("{globals}\ndefine {ty} @f() {{ {body}\nret {ty} %r }}")).unwrap();
    let result = call(&module, "f", &[]);
    assert_eq!(call(&parse(&print(&module)).unwrap(), "f", &[]), result);
    result
}

#[test]
fn printing_keeps_the_facts_and_reads_back() {
    let printed = print(&parse(SAMPLE).unwrap());
    assert_eq!(printed, print(&parse(&printed).unwrap()));
    for piece in [
        "define internal signext i8 @\"odd name\\22\"(ptr noalias dereferenceable(16) %p, i16 zeroext %0) noinline",
        "declare i32 @pure(i32) nounwind willreturn memory(none)",
        "declare void @log(ptr) memory(argmem: read, inaccessiblemem: readwrite)",
        "call i32 (ptr, ...) @printf(ptr @text, double 1.5)",
        "call fast float @llvm.exp.f32(",
        "call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %p, ",
        "!tbaa",
        "!alias.scope",
        "!noalias",
        "!invariant.load",
        "!dereferenceable",
        "!{!\"llvm.loop.vectorize.width\", i32 8}",
        "!{!\"llvm.loop.interleave.count\", i32 2}",
        "llvm.loop.parallel_accesses",
        "!{!\"branch_weights\", i32 1, i32 2000}",
        "@also_scale = alias void (), ptr @scale",
        "define ptr @make(ptr noalias %out)",
    ] {
        assert!(printed.contains(piece), "no `{piece}` in\n{printed}");
    }
    for dropped in ["lifetime", "assume", "dbg", "unroll"] {
        assert!(!printed.contains(dropped), "`{dropped}` in\n{printed}");
    }
}

#[test]
fn a_loop_is_parallel_only_if_all_its_accesses_are() {
    let source = SAMPLE.replacen(", !llvm.access.group !20", "", 1);
    assert!(!print(&parse(&source).unwrap()).contains("parallel_accesses"));
}

#[test]
fn layout_of_the_file_does_not_matter() {
    let clean = print(&parse(SAMPLE).unwrap());
    let untidy = format!("\u{feff}{}", SAMPLE.trim_end().replace('\n', "\r\n").replace("  ", "\t"));
    assert_eq!(print(&parse(&untidy).unwrap()), clean);
    assert_eq!(parse("; nothing").unwrap().function_names().count(), 0);
}

#[test]
fn addresses_follow_the_data_layout() {
    let types = "%inner = type { i8, [3 x i16], i128 }  %outer = type <{ i8, %inner }>";
    for (indices, offset) in [
        ("%inner, ptr null, i64 1", 32),
        ("%inner, ptr null, i64 0, i32 1, i64 2", 6),
        ("%inner, ptr null, i32 -1, i32 2", -16),
        ("%outer, ptr null, i64 2, i32 1, i32 1, i8 1", 71),
        ("[5 x <3 x float>], ptr null, i64 1, i64 %two, i64 1", 116),
        ("i24, ptr null, i64 %two", 8),
    ] {
        let body = format!("%two = add i64 1, 1  %p = getelementptr {indices}  %r = ptrtoint ptr %p to i64");
        assert_eq!(evaluate(types, "i64", &body) as i64, offset, "{indices}");
    }
}

#[test]
fn data_hold_bytes_and_pointers() {
    let globals = r#"@bytes = constant { i8, [3 x i8], <2 x i16> } { i8 1, [3 x i8] c"a\\\FF", <2 x i16> splat (i16 7) }
        @second = alias i8, getelementptr (i8, ptr @bytes, i64 1)
        @table = constant [2 x ptr] [ptr null, ptr getelementptr inbounds ([3 x i8], ptr @second, i64 0, i64 2)]
        @near = constant [1 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @second to i64), i64 ptrtoint (ptr @near to i64)) to i32)]"#;
    assert_eq!(evaluate(globals, "i64", "%r = load i64, ptr @bytes, align 1"), 0x0007_0007_ff5c_6101);
    let through = |pointer: &str| evaluate(globals, "i8", &format!("%p = {pointer}  %r = load i8, ptr %p"));
    assert_eq!(through("load ptr, ptr getelementptr (ptr, ptr @table, i64 1)"), 0xff);
    assert_eq!(through("call ptr @llvm.load.relative.i32(ptr @near, i32 0)"), 0x61);
}

#[test]
fn constants_keep_their_bits() {
    for (constant, ty, bits) in [
        ("float 0x7FF4000020000000", "i32", 0x7fa0_0001),
        ("float -0.0", "i32", 0x8000_0000),
        ("float 0x3FB99999A0000000", "i32", 0.1_f32.to_bits().into()),
        ("double 1.000000e+300", "i64", 1e300_f64.to_bits().into()),
        ("double 4.9406564584124654e-324", "i64", 1),
        ("<2 x i16> <i16 -1, i16 2>", "i32", 0x2_ffff),
        ("i128 -170141183460469231731687303715884105728", "i128", 1 << 127),
    ] {
        assert_eq!(evaluate("", ty, &format!("%r = bitcast {constant} to {ty}")), bits, "{constant}");
    }
}

#[test]
fn three_floats_travel_as_a_pair() {
    let body = "%a = insertvalue { <2 x float>, float } poison, <2 x float> <float 1.0, float 2.0>, 0
        %v = extractvalue { <2 x float>, float } %a, 0  %r = extractelement <2 x float> %v, i32 1";
    assert_eq!(evaluate("", "float", body), 2_f32.to_bits().into());
}

#[test]
fn each_float_class_is_told_from_the_others() {
    let members =
        [0x7fa0_0000, 0xffc0_0000, 0xff80_0000, 0x8080_0000, 0x807f_ffff, 0x8000_0000, 0, 1, 0x7f7f_ffff, 0x7f80_0000];
    for classes in 0..1024 {
        let source = format!(
            "define i1 @f(float %x) {{ %r = call i1 @llvm.is.fpclass.f32(float %x, i32 {classes}) ret i1 %r }}"
        );
        let module = parse(&source).unwrap();
        for (class, bits) in members.into_iter().enumerate() {
            assert_eq!(call(&module, "f", &[bits]), classes >> class & 1, "{bits:#x} in {classes:#b}");
        }
    }
}

#[test]
fn an_error_names_its_place_and_cause() {
    for (statement, column, cause) in [
        ("%a = add i32 %x, %y", 18, "`%y` is not defined"),
        ("%a = add i64 %x, 1", 14, "`%x` has type i32, not i64"),
        ("%a = add i8 1, 256", 16, "expected a value of type i8"),
        ("%x = add i32 1, 1", 1, "`%x` is defined twice"),
        ("%a = fadd i32 %x, %x", 1, "`fadd` cannot take (i32, i32)"),
        ("%a = add i32 %a, 1", 1, "does not dominate"),
        ("%a = frobnicate i32 %x", 6, "expected an instruction, found `frobnicate`"),
        ("br label %nowhere  next:", 10, "the block `%nowhere` is not defined"),
        ("next:  other:", 8, "no terminator"),
        ("call void @missing()", 11, "`@missing` is not declared"),
        ("%a = atomicrmw add ptr %p, i128 1 seq_cst", 20, "an atomic access of i128"),
        ("%a = fadd x86_fp80 poison, poison", 11, "`x86_fp80` is not supported"),
        ("%a = add i256 1, 1", 10, "`i256` is not supported"),
        ("%a = load <vscale x 4 x i32>, ptr %p", 11, "`vscale`"),
        ("%a = load [5000 x i8], ptr %p", 11, "4096"),
        ("call void %p(ptr byval([20000000 x i8]) %p)", 18, "`byval`"),
        ("call void asm \"nop\", \"\"()", 11, "`asm`"),
        ("call win64cc void %p()", 6, "`win64cc`"),
        ("%a = call i64 @llvm.readcyclecounter()", 15, "`llvm.readcyclecounter`"),
    ] {
        let error = parse(&format!("define void @f(i32 %x, ptr %p) {{\n{statement}\nret void\n}}")).unwrap_err();
        assert!(error.message().contains(cause), "{statement}: {error}");
        assert_eq!((error.line(), error.column()), (2, column), "{statement}: {error}");
    }
}

#[test]
fn not_even_dead_code_may_lead_to_the_entry() {
    let error = parse("define void @f() { entry: ret void\ndead: br label %entry }").unwrap_err();
    assert_eq!((error.line(), error.message()), (2, "a branch leads to the entry block"));
}

#[test]
fn other_kinds_of_input_are_named() {
    for (source, cause) in [
        (&b"BC\xc0\xde\x35\x14"[..], "bitcode"),
        (b"#include <stdio.h>\nint main() { return 0; }", "C source"),
        (b"void f(float *a) { a[0] = 1; }", "C source"),
        (b"; \xff", "not UTF-8"),
        (b"target triple = \"riscv64-unknown-linux-gnu\"", "riscv64"),
        (b"target triple = \"aarch64-pc-windows-msvc\"", "outside Windows"),
        (b"target triple = \"x86_64-unknown-linux-gnux32\"", "64-bit pointers"),
        (b"target datalayout = \"e-m:e-p:32:32-f80:128\"", "datalayout"),
        (b"@t = thread_local global i32 0", "`thread_local`"),
        (b"declare void @f()\ndeclare void @f()", "defined twice"),
        (b"@a = alias i8, ptr @b\n@b = alias i8, ptr @a", "not declared"),
    ] {
        let error = parse_bytes(source).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn limits_are_errors() {
    // Each of these is over a hundred multiplications.
    let power = "call double @llvm.powi.f64.i64(double %x, i64 9223372036854775807)\n";
    let large = format!("define void @f(double %x) {{ {} ret void }}", power.repeat(33_000));
    for (source, cause) in [
        (format!("@a = external global {}i8{}", "[1 x ".repeat(100_000), "]".repeat(100_000)), "nest deeper"),
        (format!("@a = global i64 {}1{}", "add (i64 1, i64 ".repeat(100_000), ")".repeat(100_000)), "nest deeper"),
        ("%t = type { %t }  @a = external global %t".into(), "nest deeper"),
        ("@a = global [4294967296 x i8] zeroinitializer".into(), "256 MiB"),
        ("@a = external global [4294967296 x [4294967296 x i64]]".into(), "too large"),
        ("declare void @f(<2048 x i8>)".into(), "1024 lanes"),
        (" ".repeat((64 << 20) + 1), "limit of 64 MiB"),
        ("define void @f() { %a = alloca [268435457 x i8]  ret void }".into(), "256 MiB"),
        (large, "more than 4000000 values"),
    ] {
        let error = parse(&source).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    /// Damaged text is refused, or else is a module that survives printing.
    #[test]
    fn damage_never_causes_a_panic(edits in prop::collection::vec(any::<(prop::sample::Index, prop::sample::Index, bool)>(), 1..3)) {
        let mut words: Vec<&str> = SAMPLE.split_inclusive([' ', '(', ',', '\n']).filter(|word| *word != " ").collect();
        for (at, from, replaces) in edits {
            let at = at.index(words.len());
            words[at] = if replaces { words[from.index(words.len())] } else { "" };
        }
        if let Ok(module) = parse(&words.join(" ")) {
            let printed = print(&module);
            prop_assert!(parse(&printed).is_ok(), "{:?} in\n{printed}", parse(&printed).err());
        }
    }
}

#[test]
fn a_typed_pointer_is_a_pointer() {
    let source = r#"%node = type { i32, %node* }
        @first = global %node zeroinitializer
        @bytes = global i8* bitcast (%node* @first to i8*)
        declare i32 @printf(i8*, ...)
        define i32 @f(%node** %list, i32 (i8*, ...)* %print, { i8*, [2 x double]* }* %pair) {
          %node = load %node*, %node** %list
          %text = bitcast %node* %node to i8*
          %count = call i32 (i8*, ...) %print(i8* %text, <2 x i8*> zeroinitializer)
          ret i32 %count
        }"#;
    let mut opaque = source.to_owned();
    for typed in ["{ i8*, [2 x double]* }*", "i32 (i8*, ...)*", "%node**", "%node*", "i8*"] {
        opaque = opaque.replace(typed, "ptr");
    }
    assert_eq!(print(&parse(source).unwrap()), print(&parse(&opaque).unwrap()));
}

#[test]
fn a_step_that_is_larger_than_any_type_is_printed_so_that_it_reads_back() {
    let source = include_str!("regressions/counter_from_the_lowest_number.ll");
    let options = vplan::Options::new().target(vplan::Target::X86_64_V2).vf(2).uf(1);
    let vectorized = vplan::Compiler::new(options).vectorize(&parse(source).unwrap()).unwrap();
    let text = print(vectorized.module());
    assert!(text.contains("9223372036854775807") && parse(&text).is_ok(), "{text}");
}

#[test]
fn a_call_through_a_pointer_need_not_match_the_callee_that_it_turns_out_to_have() {
    let source = "@seen = global i32 0
        define i32 @note(i32 %x) noinline { store i32 %x, ptr @seen  ret i32 %x }
        define internal void @apply(ptr %callback) { call void %callback(i32 7)  ret void }
        define void @f() { call void @apply(ptr @note)  call void @apply(ptr @seen)  ret void }";
    let compiler = vplan::Compiler::new(vplan::Options::new().verify(true));
    let printed = print(compiler.vectorize(&parse(source).unwrap()).unwrap().module());
    assert!(printed.contains("call void getelementptr (i8, ptr @note, i64 0)(i32 7)"), "{printed}");
    compiler.compile(&parse(&printed).unwrap()).unwrap();
    let by_name = parse(&source.replace("void %callback(", "void @note(")).unwrap_err();
    assert!(by_name.to_string().contains("does not match its callee"));
}
