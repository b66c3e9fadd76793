//! What is particular to AArch64: its triples, its instructions, its calling convention, and the reach of its branches.

use vplan::text::{parse, print};
use vplan::{Compiler, Options, Target};

const TRIPLE: &str = "target triple = \"aarch64-unknown-linux-gnu\"\n";
const FILL: &str = "define void @fill(ptr sret([3 x i64]) %out, i64 %x) {
    %last = getelementptr i64, ptr %out, i64 2
    store i64 %x, ptr %last
    ret void
}";

fn assembly(source: &str, target: Target) -> Result<String, vplan::Error> {
    Compiler::new(Options::new().target(target.for_os(vplan::Os::Linux)).verify(true))
        .compile(&parse(source).unwrap())?
        .assembly()
}

#[test]
fn the_triple_and_the_place_of_a_result_survive_printing() {
    let printed = print(&parse(&format!("{TRIPLE}{FILL}")).unwrap());
    assert!(printed.starts_with(TRIPLE), "{printed}");
    assert!(assembly(&printed, Target::AARCH64).unwrap().contains("str x0, [x8, #16]"));
}

#[test]
fn what_follows_one_convention_is_refused_for_the_other() {
    let triple = "define { i64, i64, i64, i64 } @f() { ret { i64, i64, i64, i64 } zeroinitializer }";
    let error = assembly(&format!("{TRIPLE}{triple}"), Target::X86_64_V3).unwrap_err().to_string();
    assert!(error.contains("a result of several members in a module that was read for AArch64"), "{error}");
    assert!(assembly(triple, Target::AARCH64).unwrap_err().to_string().contains("read for x86-64"));
    let mixed = format!("{TRIPLE}target datalayout = \"e-m:e-i64:64-f80:128-n8:16:32:64-S128\"");
    assert!(parse(&mixed).unwrap_err().message().contains("is for x86-64, but an earlier line says AArch64"));
    let crowded = format!("{TRIPLE}define void @f([4 x float], [3 x float], [2 x float]) {{ ret void }}");
    assert!(parse(&crowded).unwrap_err().message().contains("too few registers"));
}

#[test]
fn each_level_has_its_dot_products() {
    let dot = |first: &str, second: &str| {
        format!(
            "define i32 @dot(ptr %a, ptr %b, i64 %n) {{
             entry: br label %loop
             loop:
               %i = phi i64 [ 0, %entry ], [ %next, %loop ]
               %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
               %pa = getelementptr inbounds i8, ptr %a, i64 %i
               %pb = getelementptr inbounds i8, ptr %b, i64 %i
               %x = load i8, ptr %pa
               %y = load i8, ptr %pb
               %wx = {first} i8 %x to i32
               %wy = {second} i8 %y to i32
               %product = mul i32 %wx, %wy
               %more = add i32 %sum, %product
               %next = add nuw i64 %i, 1
               %done = icmp eq i64 %next, %n
               br i1 %done, label %exit, label %loop
             exit: ret i32 %more }}"
        )
    };
    let levels = [Target::AARCH64, Target::AARCH64_DOTPROD, Target::AARCH64_I8MM];
    for (source, mnemonic, least) in
        [(dot("zext", "zext"), "\tudot", 1), (dot("sext", "sext"), "\tsdot", 1), (dot("zext", "sext"), "\tusdot", 2)]
    {
        assert_eq!(
            levels.map(|level| assembly(&source, level).unwrap().contains(mnemonic)),
            [0, 1, 2].map(|at| at >= least),
            "{mnemonic}"
        );
    }
}

#[cfg(all(target_arch = "aarch64", target_os = "linux"))]
mod running {
    use std::ffi::{CStr, c_char};
    use std::mem::transmute;

    use super::*;

    #[repr(C)]
    #[derive(PartialEq, Debug)]
    struct Three<T>([T; 3]);

    #[test]
    fn structs_and_variadic_arguments_travel_as_in_c() {
        let source = format!(
            "{TRIPLE}{FILL}
            define [3 x float] @turn(i64 %skipped, [3 x float] %v) {{
                %z = extractvalue [3 x float] %v, 2
                %turned = insertvalue [3 x float] %v, float %z, 0
                ret [3 x float] %turned
            }}
            declare i32 @vsnprintf(ptr, i64, ptr, ptr)
            define i32 @say(ptr %out, ptr %format, ...) {{
                %list = alloca [4 x i64]
                %copy = alloca [4 x i64]
                call void @llvm.va_start.p0(ptr %list)
                call void @llvm.va_copy.p0(ptr %copy, ptr %list)
                %length = call i32 @vsnprintf(ptr %out, i64 64, ptr %format, ptr %copy)
                ret i32 %length
            }}"
        );
        let mut compiler = Compiler::new(Options::new().verify(true));
        // SAFETY: the name is a C string, and the C library has that function.
        compiler.bind("vsnprintf", unsafe { libc::dlsym(libc::RTLD_DEFAULT, c"vsnprintf".as_ptr()) });
        let jit = compiler.jit(&parse(&source).unwrap()).unwrap();
        let address = |name| jit.address(name).unwrap();
        let mut text = [0; 64];
        // SAFETY: these are the functions' C types, and the format fits its arguments and the buffer.
        unsafe {
            assert_eq!(
                transmute::<*const u8, extern "C" fn(u64) -> Three<std::mem::MaybeUninit<u64>>>(address("fill"))(7).0
                    [2]
                .assume_init(),
                7
            );
            let turn = transmute::<*const u8, extern "C" fn(u64, Three<f32>) -> Three<f32>>(address("turn"));
            assert_eq!(turn(0, Three([1.0, 2.0, 3.0])), Three([3.0, 2.0, 3.0]));
            let say =
                transmute::<*const u8, unsafe extern "C" fn(*mut c_char, *const c_char, ...) -> i32>(address("say"));
            say(text.as_mut_ptr(), c"%d %.1f %d%d%d%d%d%d%d".as_ptr(), 1, 2.5, 3, 4, 5, 6, 7, 8, 9);
            assert_eq!(CStr::from_ptr(text.as_ptr()), c"1 2.5 3456789");
        }
    }

    /// A test of a bit reaches 32 KiB. Any other conditional branch, and the load of a constant, reach 1 MiB.
    #[test]
    fn branches_and_constants_reach_far() {
        for stores in [9_000, 270_000] {
            let source = format!(
                "define double @f(i64 %x, ptr %p) {{
                    %start = uitofp i64 %x to double
                    %sum = fadd double %start, 0.1
                    %bit = and i64 %x, 4
                    %skips = icmp eq i64 %bit, 0
                    br i1 %skips, label %end, label %long
                long: {} br label %end
                end: ret double %sum }}",
                "store volatile i64 %x, ptr %p\n".repeat(stores)
            );
            let jit = Compiler::new(Options::new()).jit(&parse(&source).unwrap()).unwrap();
            let f = jit.function::<unsafe extern "C" fn(u64, *mut u64) -> f64>("f").unwrap();
            for (x, stored) in [(3, 0), (5, 5)] {
                let mut word = 0;
                // SAFETY: it writes only the word.
                assert_eq!((unsafe { f(x, &raw mut word) }, word), (x as f64 + 0.1, stored));
            }
        }
    }
}
