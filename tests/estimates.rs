//! Divisions and roots start from the machine's estimate only under the flags that allow it, and stay within 4 ULP.

#[path = "support/targets.rs"]
mod targets;

use vplan::ir::Module;
use vplan::{Compiler, Options, Target, text};

/// `body` makes `%r` from `%x`, with these fast-math flags in place of `FLAGS`.
fn module(body: &str, flags: &str) -> Module {
    let body = body.replace("FLAGS", flags).replace("; ", "\n");
    let source = format!(
        "define void @f(ptr %p) {{
        entry:
          br label %loop
        loop:
          %i = phi i64 [0, %entry], [%next, %loop]
          %at = getelementptr float, ptr %p, i64 %i
          %x = load float, ptr %at
          {body}
          store float %r, ptr %at
          %next = add i64 %i, 1
          %more = icmp ult i64 %next, 4096
          br i1 %more, label %loop, label %end
        end:
          ret void
        }}"
    );
    text::parse(&source).unwrap()
}

type Exact = fn(f64) -> f64;

const LOOPS: [(&str, &str, Exact); 3] = [
    ("%r = fdiv FLAGS float 3.0, %x", "rcp", |x| 3.0 / x),
    ("%r = call FLAGS float @llvm.sqrt.f32(float %x)", "rsqrt", f64::sqrt),
    ("%s = call FLAGS float @llvm.sqrt.f32(float %x); %r = fdiv FLAGS float 1.0, %s", "rsqrt", |x| 1.0 / x.sqrt()),
];

#[test]
fn an_estimate_needs_its_flags() {
    let compiler = Compiler::new(Options::new().target(Target::X86_64_V3));
    for (body, estimate, _) in LOOPS {
        let has_estimate =
            |flags| compiler.compile(&module(body, flags)).unwrap().assembly().unwrap().contains(estimate);
        assert_eq!(
            ["fast", "", "arcp ninf nnan", "afn arcp nnan"].map(has_estimate),
            [true, false, false, false],
            "{body}"
        );
    }
}

#[test]
fn estimates_are_close() {
    let inputs = Vec::from_iter((0..4096).map(|at| f32::from_bits(0x0d00_0000 + at * 0x0006_3fad)));
    for target in targets::runnable().take(2).chain([Target::native()]) {
        for (body, _, exact) in LOOPS {
            let jit = Compiler::new(Options::new().target(target)).jit(&module(body, "fast")).unwrap();
            let mut results = inputs.clone();
            results[0] = if exact(0.0) == 0.0 { 0.0 } else { results[0] };
            let expected = Vec::from_iter(results.iter().map(|&x| exact(x.into()) as f32));
            // SAFETY: the loop takes 4096 floats.
            unsafe { jit.function::<unsafe extern "C" fn(*mut f32)>("f").unwrap()(results.as_mut_ptr()) };
            for (result, expected) in results.iter().zip(expected) {
                let distance = (result + 0.0).to_bits().abs_diff(expected.to_bits());
                assert!(distance <= 4, "{body} on {target}: {result}, not {expected}");
            }
        }
    }
}
