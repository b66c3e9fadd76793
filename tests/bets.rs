//! What the planner bets on, what a front end can tell it instead, and whether its reports are true.

use vplan::interp::{Interpreter, Lanes};
use vplan::ir::{Builder, IntPredicate, Module, Param, Signature, Type};
use vplan::{Compiler, Core, LoopReport, Options, Target, Vectorized, text};

fn options() -> Options {
    Options::new().target(Target::X86_64_V3).describe(true).verify(true)
}

fn vectorize(source: &str, options: Options) -> Vectorized {
    Compiler::new(options).vectorize(&text::parse(source).unwrap()).unwrap()
}

fn report(source: &str, options: Options) -> LoopReport {
    vectorize(source, options).loops()[0].clone()
}

fn plan_has(report: &LoopReport, words: &str) -> bool {
    report.plan_text().unwrap().contains(words)
}

/// `for (i = 0; i < n; i++) { BODY }`, where the body ends in the block `latch`.
fn counted(params: &str, phis: &str, body: &str) -> String {
    format!(
        "define void @f({params}, i64 %n) {{
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  {phis}
  {body}
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}}"
    )
}

const DOUBLE: &str = "%p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %y = shl i32 %x, 1
  store i32 %y, ptr %p";

/// Stores under a condition, with the expectations that are given.
fn conditional_store(share: Option<f64>, count: Option<u32>) -> Module {
    let mut module = Module::new();
    let params = [Param::NOALIAS, Param::NOALIAS, Type::I64.into()];
    let mut b = Builder::new(&mut module, "f", Signature::new(params, Type::VOID));
    let [out, column, rows] = b.params();
    let first = b.int(Type::I64, 0);
    b.for_range(first, rows, |b, row| {
        if let Some(count) = count {
            b.expect_iterations(count);
        }
        let number = b.load_element(Type::I32, column, row);
        let zero = b.int(Type::I32, 0);
        let is_gain = b.icmp(IntPredicate::Sgt, number, zero);
        let is_gain = share.map_or(is_gain, |share| b.expect(is_gain, share));
        b.if_then(is_gain, |b| b.store_element(out, row, number));
    });
    b.finish().unwrap();
    module
}

/// The report on a module, which must be the same for its text.
fn report_on(module: &Module, options: Options) -> LoopReport {
    let direct = Compiler::new(options.clone()).vectorize(module).unwrap().loops()[0].clone();
    let through_text = report(&text::print(module), options);
    assert_eq!((direct.vf(), direct.uf()), (through_text.vf(), through_text.uf()));
    assert_eq!(plan_has(&direct, "if-any"), plan_has(&through_text, "if-any"));
    direct
}

#[test]
fn a_stated_selectivity_decides_on_the_test_around_an_arm() {
    let is_tested = |share, core| plan_has(&report_on(&conditional_store(share, None), options().tune(core)), "if-any");
    assert!(is_tested(None, Core::Zen3), "its masked stores are slow");
    assert!(!is_tested(Some(0.5), Core::Zen3));
    assert!(!is_tested(None, Core::Zen5));
    assert!(is_tested(Some(0.002), Core::Zen5));
}

#[test]
fn a_stated_count_bounds_the_round() {
    let round = |count| {
        let report = report_on(&conditional_store(None, count), options().tune(Core::Zen5));
        report.vf() * report.uf()
    };
    assert_eq!(round(Some(2)), 1);
    assert!((2..=16).contains(&round(Some(20))));
    assert!(round(None) >= 16);
}

#[test]
fn the_weights_of_an_exit_state_a_count() {
    let source = counted("ptr %a", "", DOUBLE);
    let weighted = |weights: &str| {
        let prof = format!("label %loop, !prof !{{!\"branch_weights\", {weights}}}\nexit");
        report(&source.replace("label %loop\nexit", &prof), options()).is_vectorized()
    };
    assert!(!weighted("i32 1, i32 1"));
    assert!(weighted("i32 1, i32 500"));
}

#[test]
fn a_share_beyond_one_is_a_mistake() {
    for share in [1.5, -0.1, f64::NAN] {
        let mut module = Module::new();
        let mut b = Builder::new(&mut module, "f", Signature::new([Type::I1], Type::VOID));
        let [condition] = b.params();
        b.expect(condition, share);
        assert!(b.finish().unwrap_err().to_string().contains("a share must be from 0 to 1"));
    }
}

#[test]
fn tuning_outlasts_a_later_target() {
    let module = conditional_store(None, None);
    let tuned_first = Options::new().describe(true).tune(Core::Zen5).target(Target::X86_64_V3);
    assert!(!plan_has(&report_on(&module, tuned_first), "if-any"));
    assert!(plan_has(&report_on(&module, options()), "if-any"), "a level allows for Zen 3");
    assert!("zen9".parse::<Core>().unwrap_err().to_string().contains("zen2, zen3"));
}

#[test]
fn a_wrong_guess_at_a_stride_falls_to_another_vector_plan() {
    let body = "%at = mul nsw i64 %i, %stride
  %p = getelementptr inbounds float, ptr %a, i64 %at
  %x = load float, ptr %p
  %root = call float @llvm.sqrt.f32(float %x)
  %q = getelementptr inbounds float, ptr %out, i64 %i
  store float %root, ptr %q";
    let source = counted("ptr noalias %out, ptr %a, i64 %stride", "", body) + "declare float @llvm.sqrt.f32(float)";
    let vectorized = vectorize(&source, options());
    let [report] = vectorized.loops() else { panic!("one loop has one report") };
    assert_eq!(report.checks(), ["a stride is one element"]);
    let [fallback] = report.fallbacks() else { panic!("there is no next best plan") };
    assert!(fallback.is_vectorized() && fallback.checks().is_empty());

    let mut interpreter = Interpreter::new(vectorized.module()).unwrap();
    let squares = Vec::from_iter((0..150_u16).flat_map(|it| f32::from(it * it).to_le_bytes()));
    let [out, a] = [&[0; 200][..], &squares].map(|bytes| interpreter.memory().allocate(bytes));
    interpreter.call("f", &[out.into(), a.into(), Lanes::from(3), 50.into()]).unwrap();
    let expected = Vec::from_iter((0..50_u8).flat_map(|it| f32::from(3 * it).to_le_bytes()));
    assert_eq!(interpreter.memory().read(out, 200).unwrap(), expected);
}

#[test]
fn an_outer_loop_with_few_iterations_falls_to_its_inner_loop() {
    let source = include_str!("golden/loops/few_rows.ll");
    let outer = report(source, options());
    let [inner] = outer.fallbacks() else { panic!("the inner loop has no plan") };
    assert!(outer.is_vectorized() && outer.least_iterations() > 2);
    assert!(inner.is_vectorized() && inner.number() != outer.number());
}

#[test]
fn a_loop_in_which_every_lane_goes_alone_is_not_called_vectorized() {
    let body = "%square = mul i64 %h, %h
  %mixed = xor i64 %square, %i
  store i64 %mixed, ptr %a";
    let source = counted("ptr %a", "%h = phi i64 [ 3, %entry ], [ %mixed, %latch ]", body);
    let forced = report(&source, options().vf(4));
    assert_eq!((forced.vf(), forced.is_vectorized()), (4, false));
}

/// Follows each piece of advice on all the loops of the other tests, with and without their `noalias`.
#[test]
fn advice_helps() {
    let folders = ["golden/loops", "kinds/ir"].map(|it| format!("{}/tests/{it}", env!("CARGO_MANIFEST_DIR")));
    let paths = folders.iter().flat_map(|it| std::fs::read_dir(it).unwrap()).map(|entry| entry.unwrap().path());
    let options = || Options::new().target(Target::X86_64_V3);
    let mut followed = [0; 2];
    for path in paths.filter(|path| path.extension().is_some_and(|it| it == "ll")) {
        let source = std::fs::read_to_string(&path).unwrap().replace("ptr noalias", "ptr");
        let with_noalias = |line: &str| match line.split_once('@') {
            Some((head, rest)) if head.starts_with("define") => {
                format!("{head}@{}\n", rest.replace("ptr ", "ptr noalias ").replace("ptr noalias @", "ptr @"))
            }
            _ => format!("{line}\n"),
        };
        let with_reassoc = ["= fadd", "= fsub", "= fmul"]
            .iter()
            .fold(source.clone(), |it, op| it.replace(op, &format!("{op} reassoc")));
        let remedies = [
            ("`noalias`", source.lines().map(with_noalias).collect()),
            ("`reassoc`", with_reassoc.replace("call float @llvm.fm", "call reassoc float @llvm.fm")),
        ];
        let before = vectorize(&source, options());
        for ((word, changed), count) in remedies.iter().zip(&mut followed) {
            let is_advised =
                |it: &&LoopReport| it.remark().and_then(|it| it.advice()).is_some_and(|it| it.contains(word));
            for advised in before.loops().iter().filter(is_advised) {
                let after = vectorize(changed, options());
                let is_helped =
                    after.loops().iter().any(|it| it.function() == advised.function() && it.is_vectorized());
                assert!(is_helped, "{word} does not help @{} of {}", advised.function(), path.display());
                *count += 1;
            }
        }
    }
    assert!(followed.iter().all(|&count| count > 0), "{followed:?}");
}
