//! Facts, flags and intrinsics mean what the LangRef says, and no more.

use vplan::interp::Interpreter;
use vplan::ir::{Builder, Effects, Module, Param, Signature, Type};
use vplan::{Compiler, Options, Target};

use crate::{assembly, assert_gives, read};

/// A function that runs `body` for `%i` from 0 to 95, and carries `%c` to `%d`.
fn looping(ty: &str, start: &str, body: &str, after: &str) -> String {
    format!(
        "define i32 @f() {{
        entry:
          %slot = alloca [8 x i32]
          br label %loop
        loop:
          %i = phi i32 [0, %entry], [%next, %loop]
          %c = phi {ty} [{start}, %entry], [%d, %loop]
          {body}
          %next = add nuw nsw i32 %i, 1
          %done = icmp eq i32 %next, 96
          br i1 %done, label %exit, label %loop, !llvm.loop !0
        exit:
          {after}
          ret i32 %r
        }}
        !0 = distinct !{{!0, !1}}
        !1 = !{{!\"llvm.loop.parallel_accesses\", !2}}
        !2 = distinct !{{}}"
    )
}

const BITS: &str = "%r = bitcast float %d to i32";

#[test]
fn each_iteration_of_a_parallel_loop_has_its_own_locals() {
    let body = "%k = mul i32 %i, 9
        %to.index = and i32 %k, 7
        %to = getelementptr i32, ptr %slot, i32 %to.index
        %slow = udiv i32 %k, 9
        store i32 %slow, ptr %to, !llvm.access.group !2
        %from.index = and i32 %i, 7
        %from = getelementptr i32, ptr %slot, i32 %from.index
        %x = load i32, ptr %from, !llvm.access.group !2
        %d = add i32 %c, %x";
    assert_gives(&looping("i32", "0", body, "%r = add i32 %d, 0"), 95 * 96 / 2);
}

#[test]
fn nsz_on_a_comparison_leaves_the_selected_zero_its_sign() {
    let minimum = |flags: &str| {
        let body = format!(
            "%first = icmp eq i32 %i, 0
            %x = select i1 %first, float 0.0, float -0.0
            %less = fcmp nnan nsz olt float %x, %c
            %d = select {flags} i1 %less, float %x, float %c"
        );
        looping("float", "1.0", &body, BITS)
    };
    assert_gives(&minimum(""), 0);
    let is_plain_reduction = |source: &str| {
        let vectorized = Compiler::new(Options::new().vf(4).describe(true)).vectorize(&read(source)).unwrap();
        vectorized.loops()[0].plan_text().unwrap().contains("reduction fmin")
    };
    assert!(!is_plain_reduction(&minimum("")));
    assert!(is_plain_reduction(&minimum("nsz")));
}

#[test]
fn nothing_is_regrouped_or_fused_across_a_fence() {
    // Each 1 is lost beside 2^24, unless the ones are added first.
    let body = "%sum = fadd fast float %c, 1.0  %d = call fast float @llvm.arithmetic.fence.f32(float %sum)";
    assert_gives(&looping("float", "16777216.0", body, BITS), 16_777_216_f32.to_bits());
    let residue = "define float @f(float %a, float %b) {
        %product = fmul fast float %a, %a
        %fenced = call float @llvm.arithmetic.fence.f32(float %product)
        %r = fsub fast float %fenced, %b
        ret float %r }";
    assert!(!assembly(residue, Target::X86_64_V3).contains("vfm"));
    assert!(assembly(&residue.replace("%fenced, %b", "%product, %b"), Target::X86_64_V3).contains("vfm"));
}

#[test]
fn equal_metadata_nodes_are_one() {
    let source = |second: &str| {
        format!(
            r#"@x = global i32 0
            define i32 @g(ptr %p, ptr %q) noinline {{
              store i32 1, ptr %p, !tbaa !2
              store i32 2, ptr %q, !tbaa !{{!3, !3, i64 0}}
              %r = load i32, ptr %p, !tbaa !2
              ret i32 %r
            }}
            define i32 @f() {{ %r = call i32 @g(ptr @x, ptr @x)  ret i32 %r }}
            !0 = !{{!"root"}}  !1 = !{{!"int", !0, i64 0}}  !2 = !{{!1, !1, i64 0}}  !3 = {second}"#
        )
    };
    assert_gives(&source(r#"!{!"int", !0, i64 0}"#), 2);
    assert_gives(&source(r#"!{!"\69nt", !{!"root"}, i64 0}"#), 2);
    // Other types do not alias, so the first store is forwarded.
    assert_gives(&source(r#"!{!"long", !0, i64 0}"#), 1);
    assert_gives(&source(r#"distinct !{!"int", !0, i64 0}"#), 1);
}

#[test]
fn a_load_that_may_not_run_promises_no_alignment() {
    let source = "@bytes = global [32 x i8] zeroinitializer, align 16
        @never = global i1 false
        define i32 @g(ptr dereferenceable(16) %p, <4 x i32> %k) noinline {
        entry:
          br label %loop
        loop:
          %i = phi i32 [0, %entry], [%next, %latch]
          %s = phi <4 x i32> [%k, %entry], [%t, %latch]
          %wanted = load volatile i1, ptr @never
          br i1 %wanted, label %then, label %latch
        then:
          %v = load <4 x i32>, ptr %p, align 16
          %w = mul <4 x i32> %k, %v
          %more = xor <4 x i32> %s, %w
          br label %latch
        latch:
          %t = phi <4 x i32> [%s, %loop], [%more, %then]
          %next = add i32 %i, 1
          %done = icmp eq i32 %next, 9
          br i1 %done, label %exit, label %loop
        exit:
          %r = extractelement <4 x i32> %t, i32 1
          ret i32 %r
        }
        define i32 @f() {
          %r = call i32 @g(ptr getelementptr (i8, ptr @bytes, i64 4), <4 x i32> splat (i32 7))
          ret i32 %r
        }";
    assert_gives(source, 7);
    let vectorized = Compiler::new(Options::new()).vectorize(&read(source)).unwrap();
    assert_eq!(Interpreter::new(vectorized.module()).unwrap().call("f", &[]).unwrap().bits(), Some(7));
}

#[test]
fn a_power_keeps_the_parity_of_a_large_exponent() {
    for (ty, exponent_ty, exponent) in [("float", "i32", (1_i64 << 24) + 1), ("double", "i64", (1 << 53) + 1)] {
        for (exponent, wanted) in [(exponent, -1), (-exponent, -1), (exponent + 1, 1), (3, -1), (0, 1)] {
            let source = format!(
                "@n = global {exponent_ty} {exponent}
                define i32 @f() {{
                  %n = load {exponent_ty}, ptr @n
                  %power = call {ty} @llvm.powi({ty} -1.0, {exponent_ty} %n)
                  %r = fptosi {ty} %power to i32
                  ret i32 %r
                }}"
            );
            assert_gives(&source, wanted as u32);
        }
    }
}

#[test]
fn inline_copies_and_fills_call_nothing() {
    for length in ["0", "7", "64", "65", "1000", "%n"] {
        let source = format!(
            "@from = global [1001 x i8] zeroinitializer  @to = global [1001 x i8] zeroinitializer  @n = global i64 333
            define i32 @f() {{
              %n = load i64, ptr @n
              call void @llvm.memset.inline.p0.i64(ptr @from, i8 1, i64 {length}, i1 false)
              call void @llvm.memcpy.inline.p0.p0.i64(ptr @to, ptr @from, i64 {length}, i1 false)
              %bytes = load <1001 x i8>, ptr @to, align 1
              %wide = zext <1001 x i8> %bytes to <1001 x i32>
              %r = call i32 @llvm.vector.reduce.add(<1001 x i32> %wide)
              ret i32 %r
            }}"
        );
        assert_gives(&source, length.parse().unwrap_or(333));
        assert!(!assembly(&source, Target::X86_64_V2).contains("call"), "{length}");
    }
}

#[test]
fn a_volatile_vector_is_loaded_whole_and_once() {
    let source = "define i32 @f(ptr %p) {
        %v = load volatile <4 x i32>, ptr %p
        %r = extractelement <4 x i32> %v, i32 2
        ret i32 %r }";
    let text = assembly(source, Target::X86_64_V3);
    let loads: Vec<&str> = text.lines().filter(|line| line.contains("[rdi")).collect();
    assert!(matches!(loads[..], [load] if load.contains("xmm")), "{text}");
}

/// Applies the declared function of this name to each of some doubles.
fn mapping(name: &str) -> Module {
    let mut module = Module::new();
    let callee = module.declare_function(name, Signature::new([Type::F64], Type::F64), Effects::PURE).unwrap();
    let mut b = Builder::new(&mut module, "f", Signature::new([Param::NOALIAS, Type::I64.into()], Type::VOID));
    let [numbers, count] = b.params();
    let first = b.int(Type::I64, 0);
    b.for_range(first, count, |b, i| {
        let number = b.load_element(Type::F64, numbers, i);
        let result = b.call(callee, &[number]);
        b.store_element(numbers, i, result);
    });
    b.finish().unwrap();
    module
}

#[test]
fn c_math_is_known_by_name_unless_the_name_is_taken() {
    let compiler = Compiler::new(Options::new().approximate_math(true));
    let is_vectorized = |module: &Module| compiler.vectorize(module).unwrap().loops()[0].is_vectorized();
    assert!(is_vectorized(&mapping("log10")));
    let text = vplan::text::print(&mapping("floor"));
    assert!(is_vectorized(&read(&text.replace(" willreturn", ""))));
    assert!(!is_vectorized(&read(&text.replace(" willreturn", " nobuiltin"))));
    assert!(!is_vectorized(&read(&text.replace("%1) {", "%1) \"no-builtins\" {"))));

    extern "C" fn own_floor(x: f64) -> f64 {
        x + 100.0
    }
    let jit = compiler.clone().bind("floor", own_floor as *const ()).jit(&mapping("floor")).unwrap();
    let mut numbers = [0.5; 40];
    // SAFETY: the function touches just these numbers.
    unsafe { jit.function::<unsafe extern "C" fn(*mut f64, usize)>("f").unwrap()(numbers.as_mut_ptr(), 40) };
    assert_eq!(numbers, [100.5; 40]);
}
