//! What users see of packs: reports, plans, forced pairs, and straight-line code. `kinds` and `differential` test the loops.

use vplan::interp::Interpreter;
use vplan::target::MachineModel;
use vplan::text::{parse, print};
use vplan::{Compiler, Options, Target, Vectorized};

/// `out[k] = a[k] * 3 + b[k]` for so many elements from an index, each after the one before.
fn elements(count: usize, first: &str) -> String {
    let element = |k: usize| {
        format!(
            "%at{k} = add nsw i64 {first}, {k}
            %pa{k} = getelementptr inbounds i32, ptr %a, i64 %at{k}
            %pb{k} = getelementptr inbounds i32, ptr %b, i64 %at{k}
            %po{k} = getelementptr inbounds i32, ptr %out, i64 %at{k}
            %a{k} = load i32, ptr %pa{k}
            %b{k} = load i32, ptr %pb{k}
            %m{k} = mul i32 %a{k}, 3
            %s{k} = add i32 %m{k}, %b{k}
            store i32 %s{k}, ptr %po{k}
            "
        )
    };
    (0..count).map(element).collect()
}

fn straight(promise: &str, count: usize) -> String {
    let body = elements(count, "%n");
    format!("define i32 @f(ptr {promise} %out, ptr %a, ptr %b, i64 %n) {{\nstart:\n{body} ret i32 %s2\n}}")
}

fn looped() -> String {
    format!(
        "define i32 @f(ptr noalias %out, ptr %a, ptr %b, i64 %n) {{
        start:
            br label %loop
        loop:
            %i = phi i64 [ 0, %start ], [ %next, %loop ]
            %first = mul nsw i64 %i, 4
            {}
            %next = add nuw i64 %i, 1
            %again = icmp ult i64 %next, %n
            br i1 %again, label %loop, label %done
        done:
            ret i32 0
        }}",
        elements(4, "%first")
    )
}

fn options() -> Options {
    Options::new().target(Target::X86_64_V3).describe(true).verify(true)
}

/// Also checks that the result is the input's, with `out` so many bytes above `a` if they share an array.
fn vectorize(source: &str, options: Options, shift: Option<u64>) -> Vectorized {
    let module = parse(source).unwrap();
    let vectorized = Compiler::new(options).vectorize(&module).unwrap();
    let [expected, actual] = [&module, vectorized.module()].map(|module| {
        let mut interpreter = Interpreter::new(module).unwrap();
        let numbers = Vec::from_iter((0..4000_i32).flat_map(i32::to_le_bytes));
        let [own, a, b] = [(); 3].map(|()| interpreter.memory().allocate(&numbers));
        let out = shift.map_or(own, |shift| a + shift);
        let result = interpreter.call("f", &[out.into(), a.into(), b.into(), 75.into()]).unwrap();
        (result, interpreter.memory().read(out, 15_000).unwrap().to_vec())
    });
    assert!(expected == actual);
    vectorized
}

#[test]
fn straight_line_code_is_packed_and_reported() {
    let vectorized = vectorize(&straight("noalias", 8), options(), None);
    let [report] = vectorized.packed_blocks() else { panic!("one block is packed") };
    assert_eq!((report.function(), report.block(), report.pack_size()), ("f", Some("start"), 8));
    assert!(vectorized.loops().is_empty());
    assert!(report.plan_text().unwrap().contains("mul <8 x i32>"));
    assert!(report.recipes().iter().any(|recipe| recipe.results().iter().any(|value| value.members() == 8)));
    assert!(vplan::all_plans_to_dot(&[], &[], vectorized.packed_blocks()).contains("mul &lt;8 x i32&gt;"));
    assert_eq!(print(vectorized.module()).matches("store").count(), 1);
}

#[test]
fn accesses_that_may_overlap_keep_their_order() {
    assert!(vectorize(&straight("", 8), options(), Some(4)).packed_blocks().is_empty());
}

#[test]
fn a_long_block_is_packed_in_stretches() {
    let vectorized = vectorize(&straight("noalias", 3000), options(), None);
    assert!(print(vectorized.module()).matches("store <8 x i32>").count() > 300);
}

#[test]
fn a_packed_loop_takes_any_forced_pair() {
    for (vf, uf) in [(1, 2), (2, 3), (8, 1), (64, 1)] {
        let vectorized = vectorize(&looped(), options().vf(vf).uf(uf), None);
        let report = &vectorized.loops()[0];
        assert_eq!((report.vf(), report.uf(), report.pack_size(), report.is_vectorized()), (vf, uf, 4, true));
        assert!(print(vectorized.module()).contains(&format!("store <{} x i32>", 4 * vf)));
    }
}

#[test]
fn the_pair_of_ones_keeps_everything_scalar() {
    for source in [looped(), straight("noalias", 8)] {
        let vectorized = vectorize(&source, options().vf(1).uf(1), None);
        assert!(!print(vectorized.module()).contains(" x i32>"));
        assert!(vectorized.loops().iter().all(|report| report.pack_size() == 1));
    }
}

#[test]
fn both_strategies_are_weighed() {
    let vectorized = vectorize(&looped(), options(), None);
    let report = &vectorized.loops()[0];
    let sizes = Vec::from_iter(report.candidates().iter().filter(|it| it.vf() > 1).map(|it| it.pack_size()));
    assert!(sizes.contains(&1) && sizes.contains(&4));
    assert!(vplan::plans_to_dot(vectorized.loops()).contains("packs of 4"));
}

#[test]
fn another_back_end_gets_packs_that_fit_its_registers() {
    struct Narrow;
    impl MachineModel for Narrow {
        fn vector_bits(&self) -> u32 {
            128
        }

        fn vector_registers(&self) -> u32 {
            32
        }
    }
    let compiler = Compiler::new(options());
    let plan = |source: &str| compiler.vectorize_for(&parse(source).unwrap(), &Narrow).unwrap();
    assert_eq!(plan(&straight("noalias", 8)).packed_blocks()[0].pack_size(), 4);
    let vectorized = plan(&looped());
    assert_eq!((vectorized.loops()[0].vf(), vectorized.loops()[0].pack_size()), (1, 4));
}
