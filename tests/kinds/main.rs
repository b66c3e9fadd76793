//! Each kind of loop vectorizes however it is written, and its near misses do not.
//!
//! The loops are Rust source in `loops/`. [`case`] describes the comment above each, which says what its
//! plan must hold and what it runs on. The tests read the scalar IR in `ir/`, so no installed optimizer has
//! a say. After a change to the source, `tests/kinds/regenerate` has rustc write that IR again.

#[path = "../differential/arena.rs"]
mod arena;
mod case;
mod results;
#[path = "../support/targets.rs"]
mod targets;

use case::{Case, Expectation};
use vplan::{Compiler, LoopReport, Options, PlanRecipe, Target, text};

macro_rules! kinds {
    ($($kind:ident)*) => {$(
        #[test]
        fn $kind() {
            let source = include_str!(concat!("loops/", stringify!($kind), ".rs"));
            check(source, include_str!(concat!("ir/", stringify!($kind), ".ll")));
        }
    )*};
}

kinds!(compress selection exits scans histograms bitmaps reordering nests math places records packs indices skipping);

fn check(source: &str, ir: &str) {
    let stamp = format!(
        "; Written by tests/kinds/regenerate, from source with the Adler-32 checksum {:08x}.",
        checksum(source)
    );
    assert_eq!(ir.lines().next(), Some(&*stamp), "the IR is stale: run tests/kinds/regenerate");
    let module = text::parse(ir).unwrap();
    let cases = Case::all_in(source);
    assert_eq!(cases.len(), module.function_names().count(), "each loop has a comment");
    let options = Options::new().approximate_math(true).verify(true);
    let described = options.clone().target(Target::X86_64_V4).describe(true);
    let [chosen, forced] = [described.clone(), described.vf(8)].map(|it| Compiler::new(it).vectorize(&module).unwrap());
    let mut faults = Vec::new();
    for case in &cases {
        let loops = if case.expectation == Expectation::Vector { chosen.loops() } else { forced.loops() };
        // rustc may split off a loop for a special case, such as an inner count of zero.
        let own = loops.iter().filter(|report| report.function() == case.name);
        let report = own.max_by_key(|report| report.recipes().len()).expect(case.name);
        faults.extend(plan_fault(case, report).map(|fault| {
            let remark = report.remark().map(ToString::to_string).unwrap_or_default();
            format!("{} {fault}: {remark}\n{}", case.name, report.plan_text().unwrap_or_default())
        }));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    results::check(&module, &cases, &options);
}

/// Adler-32 of the prelude and the source.
fn checksum(source: &str) -> u32 {
    const MODULUS: u32 = 65_521;
    let mut low = 1;
    let mut high = 0;
    for byte in include_str!("loops/prelude.rs").bytes().chain(source.bytes()) {
        low = (low + u32::from(byte)) % MODULUS;
        high = (high + low) % MODULUS;
    }
    high << 16 | low
}

fn words(recipe: &PlanRecipe) -> String {
    let has_pack = recipe.results().iter().chain(recipe.operands()).any(|value| value.members() > 1);
    format!("{} {}{}", recipe.kind(), recipe.operation(), if has_pack { " pack" } else { "" })
}

fn plan_fault(case: &Case<'_>, report: &LoopReport) -> Option<String> {
    let is_as_expected = match case.expectation {
        Expectation::Vector => report.is_vectorized(),
        Expectation::Refused => report.vf() == 1,
        _ => report.vf() > 1,
    };
    if !is_as_expected {
        return Some(format!("has VF {}", report.vf()));
    }
    let found: Vec<String> = match case.expectation {
        Expectation::Refused => report.remark().map(|remark| remark.reason().into()).into_iter().collect(),
        _ => report.recipes().iter().map(words).collect(),
    };
    if let Some(missing) = case.words.iter().find(|words| !found.iter().any(|it| it.contains(*words))) {
        return Some(format!("lacks `{missing}`"));
    }
    let is_slow = |recipe: &&String| recipe.starts_with("REPLICATE") || recipe.ends_with("scattered");
    let allows_slow = case.expectation != Expectation::Vector || case.words.iter().any(|it| it.contains("REPLICATE"));
    found.iter().find(is_slow).filter(|_| !allows_slow).map(|recipe| format!("has `{recipe}`"))
}
