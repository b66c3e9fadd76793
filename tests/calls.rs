//! Values cross between vplan's code and that of rustc or gcc where the other side looks for them.
#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

#[path = "support/tools.rs"]
mod tools;

use std::path::Path;
use std::process::Command;

use vplan::interp::Interpreter;
use vplan::ir::{Builder, Effects, Extension, Module, Param, Signature, Type};
use vplan::{Compiler, Options, Target, text};

fn targets() -> impl Iterator<Item = Target> {
    [Target::X86_64_V2, Target::X86_64_V3, Target::X86_64_V4].into_iter().filter(|target| target.runs_here())
}

fn compiler(target: Target) -> Compiler {
    Compiler::new(Options::new().target(target).verify(true))
}

/// Links the IR with a C program, and returns what that prints.
fn output(name: &str, target: Target, ir: &str, c: &str) -> String {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("calls-{name}-{target}"));
    std::fs::create_dir_all(&directory).unwrap();
    let module = text::parse(&text::print(&text::parse(ir).unwrap())).unwrap();
    std::fs::write(directory.join("ours.o"), compiler(target).compile(&module).unwrap().object().unwrap()).unwrap();
    std::fs::write(directory.join("main.c"), format!("#include <stdio.h>\n{c}")).unwrap();
    let arguments = ["-O1", "-w", "-fopenmp-simd", "main.c", "ours.o", "-o", "program"];
    let built = Command::new("gcc").args(arguments).current_dir(&directory).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let ran = Command::new(directory.join("program")).output().unwrap();
    assert!(ran.status.success(), "{name} on {target}: {}", ran.status);
    String::from_utf8(ran.stdout).unwrap()
}

fn check(name: &str, ir: &str, c: &str, expected: &str) {
    if !tools::installed(&["gcc"]) {
        return;
    }
    for target in targets() {
        assert_eq!(output(name, target, ir, c), expected, "on {target}");
    }
}

/// Bound in place of a function with a narrow parameter, it shows all the bits that such a function relies on.
extern "C" fn register(bits: u32) -> u32 {
    bits
}

#[test]
fn a_narrow_argument_from_the_builder_fills_32_bits() {
    for (ty, extension, expected) in [
        (Type::I1, Extension::None, 1),
        (Type::I8, Extension::None, 0x87),
        (Type::I16, Extension::None, 0x9687),
        (Type::I8, Extension::Zero, 0x87),
        (Type::I8, Extension::Sign, 0xffff_ff87),
        (Type::I16, Extension::Sign, 0xffff_9687),
    ] {
        let mut module = Module::new();
        let signature = Signature::new([Param::extended(ty, extension)], Type::I32);
        let host = module.declare_function("host", signature.clone(), Effects::UNKNOWN).unwrap();
        let mut b = Builder::new(&mut module, "f", Signature::new([Type::I32, Type::PTR], Type::I64));
        let [bits, pointer] = b.params();
        let narrow = b.trunc(bits, ty);
        let direct = b.call(host, &[narrow]);
        let indirect = b.call_indirect(pointer, &signature, Effects::UNKNOWN, &[narrow]);
        let direct = b.zext(direct, Type::I64);
        let indirect = b.zext(indirect, Type::I64);
        let sum = b.add(direct, indirect);
        b.ret(sum);
        b.finish().unwrap();
        let jit = compiler(Target::native()).bind("host", register as *const ()).jit(&module).unwrap();
        let f = jit.function::<unsafe extern "C" fn(u32, *const ()) -> u64>("f").unwrap();
        // SAFETY: `register` accepts any bits.
        assert_eq!(unsafe { f(0xb4a5_9687, register as *const ()) }, 2 * expected, "{ty} {extension:?}");
    }
}

#[test]
fn rust_may_give_a_plain_result_either_signedness_or_take_it_as_a_bool() {
    let ir = "define i1 @bit(i32 %x) { %y = trunc i32 %x to i1  ret i1 %y }
              define i8 @byte(i32 %x) { %y = trunc i32 %x to i8  ret i8 %y }";
    let jit = compiler(Target::native()).jit(&text::parse(ir).unwrap()).unwrap();
    let bit = jit.function::<unsafe extern "C" fn(u32) -> bool>("bit").unwrap();
    let signed = jit.function::<unsafe extern "C" fn(u32) -> i8>("byte").unwrap();
    let unsigned = jit.function::<unsafe extern "C" fn(u32) -> u8>("byte").unwrap();
    // SAFETY: the functions accept any number.
    unsafe {
        assert_eq!((250..260).map(|x| u32::from(bit(x))).sum::<u32>(), 5);
        assert_eq!(i32::from(signed(0x1280)), -128);
        assert_eq!(i32::from(unsigned(0x1280)), 128);
    }
}

#[test]
fn narrow_integers_are_extended_in_pairs_on_the_stack_and_among_variadic_arguments() {
    let ir = r#"
        @format = constant [10 x i8] c"%x %x %x \00"
        declare i32 @printf(ptr, ...)
        declare void @late({ i8, i1 }, i64, i64, i64, i64, i16, i1)
        define { i64, i1 } @f(i32 %x) {
          %bit = trunc i32 %x to i1
          %byte = trunc i32 %x to i8
          %word = trunc i32 %x to i16
          call i32 (ptr, ...) @printf(ptr @format, i1 %bit, i8 %byte, i16 signext %word)
          %half = insertvalue { i8, i1 } poison, i8 %byte, 0
          %pair = insertvalue { i8, i1 } %half, i1 %bit, 1
          call void @late({ i8, i1 } %pair, i64 0, i64 0, i64 0, i64 0, i16 %word, i1 %bit)
          %result = insertvalue { i64, i1 } { i64 5, i1 poison }, i1 %bit, 1
          ret { i64, i1 } %result
        }"#;
    let c = r#"
        struct checked { long value; unsigned char failed; } f(int);
        void late(int a, int b, long c, long d, long e, long f, int g, int h) { printf("%x %x %x %x ", a, b, g, h); }
        int main() { printf("%x", f(0x1234f687).failed); }"#;
    check("narrow", ir, c, "1 87 fffff687 87 1 f687 1 1");
}

#[test]
fn nothing_is_assumed_of_the_bits_above_what_comes_in() {
    let ir = "declare signext i8 @junk()
              define i32 @f(i8 zeroext %a, i1 %b) {
                %c = call signext i8 @junk()
                %x = zext i8 %a to i32
                %y = zext i1 %b to i32
                %z = sext i8 %c to i32
                %xy = add i32 %x, %y
                %sum = add i32 %xy, %z
                ret i32 %sum
              }";
    let c = r#"int f(int, int); int junk() { return 0x77fe; } int main() { printf("%d", f(0x5510, 0x33)); }"#;
    check("incoming", ir, c, "15");
}

#[test]
fn structs_of_floats_are_returned_loaded_and_stored() {
    let ir = "
        declare { i64, <2 x float> } @theirs()
        define { <2 x float>, <2 x float> } @four(ptr %from) {
          %all = load { <2 x float>, <2 x float> }, ptr %from, align 4
          ret { <2 x float>, <2 x float> } %all
        }
        define { <2 x float>, float } @three() {
          ret { <2 x float>, float } { <2 x float> <float 5.0, float 6.0>, float 7.0 }
        }
        define { double } @one(double %x) {
          %whole = insertvalue { double } { double 1.0 }, double %x, 0
          ret { double } %whole
        }
        define void @fetch(ptr %to) {
          %all = call { i64, <2 x float> } @theirs()
          store { i64, <2 x float> } %all, ptr %to, align 8
          ret void
        }";
    let c = r#"
        struct four { float a, b, c, d; } four(float *);
        struct three { float a, b, c; } three(void);
        struct one { double a; } one(double);
        struct mixed { long a; float b, c; } theirs(void) { return (struct mixed){9, 10, 11}; }
        void fetch(struct mixed *);
        int main() {
            struct four x = four((float[]){1, 2, 3, 4});
            struct three y = three();
            struct mixed z;
            fetch(&z);
            printf("%g %g %g %g %g %g %g %g %ld %g %g", x.a, x.b, x.c, x.d, y.a, y.b, y.c, one(8).a, z.a, z.b, z.c);
        }"#;
    check("structs", ir, c, "1 2 3 4 5 6 7 8 9 10 11");
}

#[test]
fn a_function_built_without_avx_passes_a_wide_vector_in_halves() {
    let ir = r#"
        declare void @show(<4 x double>)
        define void @f(<4 x double> %x) "target-cpu"="x86-64" {
          %y = shufflevector <4 x double> %x, <4 x double> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
          call void @show(<4 x double> %y)
          ret void
        }
        define <4 x double> @ramp() "target-cpu"="x86-64" {
          ret <4 x double> <double 5.0, double 0.0, double 6.0, double 0.0>
        }"#;
    let c = r#"
        typedef double half __attribute__((vector_size(16)));
        struct lowest { double first, second; } ramp(void);
        void f(half, half);
        void show(half a, half b) { printf("%g %g %g %g ", a[0], a[1], b[0], b[1]); }
        int main() {
            f((half){4, 3}, (half){2, 1});
            struct lowest lanes = ramp();
            printf("%g %g", lanes.first, lanes.second);
        }"#;
    check("halves", ir, c, "1 2 3 4 5 6");
}

#[test]
fn odd_vectors_travel_lane_by_lane_and_odd_integers_half_by_half() {
    let ir = "
        define <1 x i64> @sum(<3 x i16> %a, <1 x i64> %b) {
          %lanes = call i16 @llvm.vector.reduce.add.v3i16(<3 x i16> %a)
          %wide = zext i16 %lanes to i64
          %vector = bitcast i64 %wide to <1 x i64>
          %sum = add <1 x i64> %vector, %b
          ret <1 x i64> %sum
        }
        define <5 x i8> @same(<5 x i8> %a) { ret <5 x i8> %a }
        define i96 @split(i64, i64, i64, i64, i64, i96 %x) { ret i96 %x }";
    let c = r#"
        long sum(short, short, short, long);
        char *same(char *, char, char, char, char, char);
        struct halves { long low; int high; } split(long, long, long, long, long, long, long);
        int main() {
            _Alignas(8) char room[] = "........kept";
            struct halves x = split(0, 0, 0, 0, 0, 7, 8);
            printf("%ld %.5s ", sum(1, 20, 300, 4000), same(room, 'l', 'a', 'n', 'e', 's'));
            printf("%s %ld %d", room + 8, x.low, x.high);
        }"#;
    check("odd", ir, c, "4321 lanes kept 7 8");
}

/// `@f` stores what `@scalar` makes of each of 64 numbers.
fn loop_with_variant(from: &str, to: &str, mangled: &str, declaration: &str) -> String {
    format!(
        r#"declare {to} @scalar({from}) memory(none) nounwind willreturn "vector-function-abi-variant"="{mangled}"
           declare {declaration}
           define void @f(ptr noalias %out, ptr noalias %in) {{
           entry:
             br label %loop
           loop:
             %i = phi i64 [ 0, %entry ], [ %next, %loop ]
             %source = getelementptr {from}, ptr %in, i64 %i
             %x = load {from}, ptr %source
             %y = call {to} @scalar({from} %x)
             %place = getelementptr {to}, ptr %out, i64 %i
             store {to} %y, ptr %place
             %next = add i64 %i, 1
             %more = icmp ult i64 %next, 64
             br i1 %more, label %loop, label %done
           done:
             ret void
           }}"#
    )
}

fn vectorized(ir: &str, target: Target) -> String {
    text::print(compiler(target).vectorize(&text::parse(ir).unwrap()).unwrap().module())
}

#[test]
fn a_variant_for_sse_takes_a_wide_vector_in_halves() {
    if !tools::installed(&["gcc"]) {
        return;
    }
    let c = r#"
        #pragma omp declare simd notinbranch
        float scalar(double x) { return 3 * x; }
        void f(float *, double *);
        int main() {
            double in[64], sum = 0;
            float out[64];
            for (int i = 0; i < 64; i++) in[i] = i;
            f(out, in);
            for (int i = 0; i < 64; i++) sum += i * out[i];
            printf("%g", sum);
        }"#;
    for mangled in ["_ZGVbN4v_scalar", "_ZGV_LLVM_N4v_scalar(_ZGVbN4v_scalar)"] {
        let ir = loop_with_variant("double", "float", mangled, "<4 x float> @_ZGVbN4v_scalar(<4 x double>)");
        for target in targets() {
            let printed = vectorized(&ir, target);
            assert!(printed.contains("call <4 x float> @_ZGVbN4v_scalar("), "{printed}");
            assert_eq!(output("variant", target, &ir, c), "256032");
            assert_eq!(output("printed-variant", target, &printed, c), "256032");
        }
    }
}

#[test]
fn a_variant_is_called_only_if_compilers_agree_on_how() {
    for (from, to, shape, declaration, is_called) in [
        ("float", "float", "cN8", "<8 x float> @many(<8 x float>)", true),
        ("i32", "float", "cN8", "<8 x float> @many(<8 x i32>)", false),
        ("i32", "float", "dN8", "<8 x float> @many(<8 x i32>)", true),
        ("float", "double", "bN4", "<4 x double> @many(<4 x float>)", false),
        ("i8", "float", "bN4", "<4 x float> @many(<4 x i8>)", false),
        ("float", "float", "dM8", "<8 x float> @many(<8 x float>, <8 x i32>)", true),
        ("float", "float", "dM8", "<8 x float> @many(<8 x float>, <8 x i1>)", false),
        ("float", "float", "eN16", "<16 x float> @many(<16 x float>)", true),
        ("float", "float", "eM16", "<16 x float> @many(<16 x float>, <16 x i32>)", false),
        ("float", "float", "_LLVM_M16", "<16 x float> @many(<16 x float>, <16 x i32>)", true),
    ] {
        let mangled = format!("_ZGV{shape}v_scalar(many)");
        let printed = vectorized(&loop_with_variant(from, to, &mangled, declaration), Target::X86_64_V4);
        let has_call = printed.lines().any(|line| line.contains("call") && line.contains("@many("));
        assert_eq!(has_call, is_called, "{mangled}");
        assert_eq!(printed.contains(&mangled), is_called, "{printed}");
    }
}

#[test]
fn what_cannot_be_matched_is_refused_only_where_foreign_code_could_take_part() {
    for (ty, attributes, cause) in [
        ("<3 x double>", "", "returns <3 x double>, which LLVM leaves partly in x87 registers"),
        ("<8 x i32>", r#""target-cpu"="haswell""#, "passes <8 x i32> in a register of 256 bits, which x86-64-v2 lacks"),
        ("<32 x i1>", "", "returns <32 x i1>, which LLVM packs into bits in memory"),
    ] {
        let caller = |callee: &str| {
            format!(
                "define void @f(ptr %to, ptr %from) {attributes} {{
                   %x = load {ty}, ptr %from, align 1
                   %y = call {ty} {callee}({ty} %x)
                   store {ty} %y, ptr %to, align 1
                   ret void
                 }}"
            )
        };
        let callee =
            |linkage: &str| format!("define {linkage} {ty} @g({ty} %x) noinline {attributes} {{ ret {ty} %x }}");
        let compile = |ir: String| compiler(Target::X86_64_V2).jit(&text::parse(&ir).unwrap());
        let private = format!("{}\n{}", callee("internal"), caller("@g"));
        let exposed = "in @g: the x86-64 back end does not support a function that foreign code can call and that";
        for (ir, start) in [
            (callee(""), exposed),
            (format!("{private}\n@table = global ptr @g"), exposed),
            (format!("{private}\n@other = alias {ty} ({ty}), ptr @g"), exposed),
            (format!("{private}\ndefine ptr @leak() {{ ret ptr @g }}"), exposed),
            (format!("declare {ty} @g({ty})\n{}", caller("@g")), "a call of @g that"),
            (caller("%from"), "an indirect call that"),
        ] {
            let error = compile(ir).map(drop).unwrap_err().to_string();
            assert!(error.ends_with(&format!("{start} {cause}")), "{error}");
        }
        let jit = compile(private).unwrap();
        let f = jit.function::<unsafe extern "C" fn(*mut u8, *const u8)>("f").unwrap();
        let from: [u8; 32] = std::array::from_fn(|at| 7 * at as u8 + 1);
        let mut to = [0; 32];
        // SAFETY: no type here has more than 32 bytes.
        unsafe { f(to.as_mut_ptr(), from.as_ptr()) };
        let bytes = if ty == "<32 x i1>" { 4 } else { 24 };
        assert_eq!(to[..bytes], from[..bytes]);
    }
}

#[test]
fn code_for_avx_512_keeps_to_256_bits_only_if_it_may_and_prefers_to() {
    for (attributes, is_halved) in [
        (r#""target-cpu"="skx""#, false),
        (r#""target-cpu"="skx" "min-legal-vector-width"="512""#, false),
        (r#""target-cpu"="skx" "min-legal-vector-width"="256""#, true),
        (r#""target-cpu"="skx" "min-legal-vector-width"="256" "prefer-vector-width"="512""#, false),
        (r#""target-cpu"="skx" "min-legal-vector-width"="256" "tune-cpu"="generic""#, false),
        (r#""target-cpu"="znver4" "min-legal-vector-width"="256""#, false),
        (r#""target-cpu"="znver4" "min-legal-vector-width"="256" "prefer-vector-width"="256""#, true),
    ] {
        let ir =
            format!("define <16 x float> @f(<16 x float>, <16 x float> %x) {attributes} {{ ret <16 x float> %x }}");
        let assembly = compiler(Target::X86_64_V4).compile(&text::parse(&ir).unwrap()).unwrap().assembly().unwrap();
        assert_eq!(assembly.contains("ymm3"), is_halved, "{attributes}: {assembly}");
    }
}

#[test]
fn the_interpreter_keeps_a_vector_beside_a_scalar() {
    let ir = "define { i8, <2 x i16> } @f() {
                %slot = alloca { <2 x i16>, i8 }
                store { <2 x i16>, i8 } { <2 x i16> <i16 1, i16 2>, i8 3 }, ptr %slot
                %old = load { <2 x i16>, i8 }, ptr %slot
                %vector = extractvalue { <2 x i16>, i8 } %old, 0
                %scalar = extractvalue { <2 x i16>, i8 } %old, 1
                %half = insertvalue { i8, <2 x i16> } zeroinitializer, <2 x i16> %vector, 1
                %new = insertvalue { i8, <2 x i16> } %half, i8 %scalar, 0
                ret { i8, <2 x i16> } %new
              }";
    let module = text::parse(ir).unwrap();
    let lanes = Interpreter::new(&module).unwrap().call("f", &[]).unwrap();
    assert_eq!(lanes.as_slice(), [Some(3), Some(1), Some(2)]);
}
