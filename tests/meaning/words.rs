//! Attributes and other words: which are refused, which are listed as left out, and which shape the code.

use vplan::Target;
use vplan::text::{parse, print};

use crate::assembly;

#[test]
fn what_has_a_meaning_that_vplan_lacks_is_refused_by_name() {
    for (source, cause) in [
        ("define cc11 void @f() { ret void }", "calling convention `cc11`"),
        ("declare cc 10 void @f()  @used = global ptr @f", "calling convention `cc10`"),
        ("declare preserve_mostcc void @f()  @used = global ptr @f", "calling convention `preserve_mostcc`"),
        ("declare aarch64_vector_pcs void @f()  @used = global ptr @f", "`aarch64_vector_pcs`"),
        ("define void @f() from_the_future { ret void }", "`from_the_future`"),
        ("declare void @f(i64 alignstack(32))  @used = global ptr @f", "`alignstack` on a parameter"),
        ("@a = appending global [1 x i8] zeroinitializer", "`appending`"),
        ("@a = global i8 0, partition \"p\"", "`partition`"),
        ("@a = global i8 0, section \"s\", !exclude !{}", "`!exclude`"),
        ("@a = common global i8 1", "must start as zeros"),
        ("define float @f(float %x) \"use-soft-float\"=\"true\" { ret float %x }", "use-soft-float"),
        ("define void @f(ptr %g) { call void %g() \"no_callee_saved_registers\"  ret void }", "no_callee_saved"),
        ("define void @f(ptr %g) { call void %g() [ \"deopt\"(i32 1) ]  ret void }", "deopt"),
    ] {
        let error = parse(source).expect_err(source);
        assert!(error.message().contains(cause), "{source}: {error}");
    }
}

#[test]
fn harmless_words_and_a_front_ends_own_pass() {
    let module = parse(
        r#"define dso_local cc0 noundef i32 @f(ptr nonnull captures(none) %p, ptr %g) local_unnamed_addr #0 !own !{} {
          call void %g() [ "jl_roots"(ptr %p) ]
          %x = load i32, ptr %p, !range !{i32 0, i32 5}, !own.fact !{!"anything"}
          ret i32 %x
        }
        attributes #0 = { mustprogress uwtable(sync) "own"="thing" "bare" "patchable-function-entry"="0" }
        !llvm.linker.options = !{}"#,
    );
    assert_eq!(module.unwrap().omissions().count(), 0);
}

#[test]
fn hardening_is_listed_as_left_out() {
    let source = r#"define void @f() sspstrong "zero-call-used-regs"="all" { ret void }
        !llvm.module.flags = !{!0}  !0 = !{i32 8, !"cf-protection-branch", i32 1}"#;
    let module = parse(source).unwrap();
    assert_eq!(Vec::from_iter(module.omissions()), ["cf-protection-branch", "sspstrong", "zero-call-used-regs"]);
}

#[test]
fn any_line_end_will_do() {
    let source = "; a comment\ndefine i32 @f() {\n  ret i32 7 ; another\n}\n";
    for end in ["\r", "\r\n"] {
        assert_eq!(print(&parse(&source.replace('\n', end)).unwrap()), print(&parse(source).unwrap()));
        let error = parse(&source.replace("ret", "rot").replace('\n', end)).unwrap_err();
        assert_eq!((error.line(), error.column()), (3, 3));
    }
}

#[test]
fn attributes_shape_the_frame() {
    let function = |attributes: &str| {
        let source = format!(
            "define void @f(ptr %p, ptr %q) {attributes} {{
              %slot = alloca i64
              store volatile i64 1, ptr %slot
              call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 32, i1 false)
              ret void
            }}"
        );
        assembly(&source, Target::X86_64_V2)
    };
    let plain = function("");
    for (attribute, piece, is_there) in [
        ("noredzone", "[rsp-", false),
        ("alignstack(64)", "and", true),
        ("\"stackrealign\"", "and", true),
        ("noimplicitfloat", "xmm", false),
        ("\"target-features\"=\"-sse,-sse2\"", "xmm", false),
    ] {
        let text = function(attribute);
        assert!(text != plain && text.contains(piece) == is_there, "{attribute}:\n{text}");
    }
}

#[cfg(all(target_arch = "x86_64", unix))]
#[test]
fn a_function_can_keep_every_register() {
    let module = crate::read(
        r#"define void @f(ptr %p) "no_caller_saved_registers" {
          %x = load double, ptr %p
          %y = call double @llvm.exp.f64(double %x)
          store double %y, ptr %p
          ret void
        }"#,
    );
    let jit = vplan::Compiler::new(vplan::Options::new()).jit(&module).unwrap();
    let mut number = 1.0_f64;
    let mut integers = [1_u64, 2, 3];
    let mut floats = [4.0_f64, 5.0];
    // SAFETY: the function changes only the number, and each register that it might spoil is named or unused.
    unsafe {
        std::arch::asm!(
            "call {f}",
            f = in(reg) jit.address("f").unwrap(),
            inout("rdi") &raw mut number => _,
            inout("rax") integers[0],
            inout("rcx") integers[1],
            inout("r11") integers[2],
            inout("xmm0") floats[0],
            inout("xmm1") floats[1],
            clobber_abi("C"),
        );
    }
    assert_eq!((number, integers, floats), (1.0_f64.exp(), [1, 2, 3], [4.0, 5.0]));
}
