//! Holds plans, chosen pairs, IR and assembly to the files that lie beside their inputs.
//!
//! An input `NAME.ll` lists its expected files in a line such as `; golden: v3.plan v4.s rotate.diff`;
//! `docs/testing.md` says what each holds. This writes them all again:
//!
//!     VPLAN_BLESS=1 cargo test --test golden

mod diff;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use diff::diff;
use vplan::ir::Module;
use vplan::{Compiler, LoopReport, Options, Target, text};

const LEVELS: [(&str, Target); 4] =
    [("v2", Target::X86_64_V2), ("v3", Target::X86_64_V3), ("v4", Target::X86_64_V4), ("a64", Target::AARCH64)];
const STAGES: [&str; 3] = ["prepare", "vectorize", "finish"];
/// It takes thousands of blocks to have work, so `tests/scale` checks it.
const FAN_IN: &str = "fan-in";

struct Input {
    path: PathBuf,
    module: Module,
    /// What follows `NAME.` in the name of each expected file.
    suffixes: Vec<String>,
}

#[test]
fn loops_and_the_pairs_chosen_for_them() {
    let inputs = inputs("loops");
    let mut outputs = outputs(&inputs);
    outputs.insert(folder("loops").join("pairs.txt"), table_of_pairs(&inputs));
    compare("loops", &outputs);
}

#[test]
fn clean_up_passes() {
    compare("passes", &outputs(&inputs("passes")));
}

/// [`changes_by`] makes sure that none of these files is empty.
#[test]
fn each_pass_has_an_input_that_it_changes() {
    let listed = Vec::from_iter(inputs("passes").into_iter().flat_map(|input| input.suffixes));
    let lacks_input = |name: &String| !STAGES.contains(&name.as_str()) && !listed.contains(&format!("{name}.diff"));
    assert_eq!(Vec::from_iter(pass_names().into_iter().filter(lacks_input)), [FAN_IN]);
}

#[test]
fn the_walkthrough_quotes_real_output() {
    let source = include_str!("loops/saxpy.ll");
    let module = text::parse(source).unwrap();
    let vectorized = Compiler::new(options(Target::X86_64_V3).describe(true)).vectorize(&module).unwrap();
    let mut texts = Vec::from_iter(["v3.plan", "v3.ir", "v3.s"].map(|suffix| output(&module, suffix).unwrap()));
    texts.extend(vectorized.loops()[0].plan_steps().map(|(_, plan)| plan.to_owned()));
    texts.push(source.into());
    let blocks = Vec::from_iter(include_str!("../../docs/walkthrough.md").split("```").skip(1).step_by(2));
    assert!(!blocks.is_empty());
    for quote in blocks.iter().flat_map(|block| block.split_once('\n').unwrap().1.split("...\n")) {
        assert!(texts.iter().any(|text| text.contains(quote)), "no output holds\n{quote}");
    }
}

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden").join(name)
}

fn files(name: &str) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(fs::read_dir(folder(name)).unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    paths
}

fn is_input(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "ll")
}

fn inputs(name: &str) -> Vec<Input> {
    let read = |path: PathBuf| {
        let source = fs::read_to_string(&path).unwrap();
        let module = text::parse(&source).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let list = source.lines().find_map(|line| line.strip_prefix("; golden: "));
        let list = list.unwrap_or_else(|| panic!("{} has no line `; golden: …`", path.display()));
        Input { path, module, suffixes: list.split_whitespace().map(String::from).collect() }
    };
    files(name).into_iter().filter(|path| is_input(path)).map(read).collect()
}

fn outputs(inputs: &[Input]) -> BTreeMap<PathBuf, String> {
    let mut outputs = BTreeMap::new();
    for input in inputs {
        for suffix in &input.suffixes {
            let path = input.path.with_extension(suffix);
            let text = output(&input.module, suffix).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
            outputs.insert(path, text);
        }
    }
    outputs
}

fn output(module: &Module, suffix: &str) -> Result<String, Box<dyn std::error::Error>> {
    let (subject, kind) = suffix.split_once('.').ok_or("this names no level or pass")?;
    if kind == "diff" {
        return changes_by(subject, module);
    }
    let &(_, target) = LEVELS.iter().find(|(level, _)| *level == subject).ok_or("the levels are v2, v3, v4 and a64")?;
    let compiler = Compiler::new(options(target).describe(kind == "plan"));
    match kind {
        "plan" => Ok(compiler.vectorize(module)?.loops().iter().map(plan).collect()),
        "ir" => Ok(text::print(compiler.vectorize(module)?.module())),
        "s" => Ok(compiler.compile(module)?.assembly()?),
        _ => Err("the kinds are plan, ir, s and diff".into()),
    }
}

fn options(target: Target) -> Options {
    Options::new().target(target.for_os(vplan::Os::Linux)).verify(true)
}

fn pair(report: &LoopReport) -> String {
    match (report.vf(), report.uf()) {
        (1, 1) => "scalar".into(),
        (vf, uf) => format!("{vf}x{uf}"),
    }
}

fn plan(report: &LoopReport) -> String {
    let mut text = format!("; loop {} of @{}: {}\n", report.number(), report.function(), pair(report));
    if let Some(remark) = report.remark() {
        text += &format!("; {}\n", remark.reason());
    }
    for check in report.checks() {
        text += &format!("; checks that {check}\n");
    }
    if report.peeled_iterations() > 0 {
        text += &format!("; peels {}\n", report.peeled_iterations());
    }
    if report.least_iterations() > 1 {
        text += &format!("; needs {} iterations\n", report.least_iterations());
    }
    text += report.plan_text().unwrap_or_default();
    text.extend(report.fallbacks().iter().map(|fallback| format!("; otherwise\n{}", plan(fallback))));
    text
}

fn table_of_pairs(inputs: &[Input]) -> String {
    let mut table = format!("{:32}{:>8}{:>8}{:>8}{:>8}\n", "VF x UF", "v2", "v3", "v4", "a64");
    for input in inputs {
        let levels = LEVELS.map(|(_, target)| Compiler::new(options(target)).vectorize(&input.module).unwrap());
        let mut rows: BTreeMap<String, [String; 4]> = BTreeMap::new();
        for (column, vectorized) in levels.iter().enumerate() {
            for report in vectorized.loops() {
                rows.entry(format!("{} {}", report.function(), report.number())).or_default()[column] = pair(report);
            }
        }
        for (name, [v2, v3, v4, a64]) in rows {
            table += &format!("{name:32}{v2:>8}{v3:>8}{v4:>8}{a64:>8}\n");
        }
    }
    table
}

/// The passes and the stages, as the error for an unknown name lists them.
fn pass_names() -> Vec<String> {
    let message = Options::new().print_after("?").check().unwrap_err().to_string();
    message.split_once("the names are ").unwrap().1.split(", ").map(String::from).collect()
}

/// What a pass does to `@f`, each time that it runs.
fn changes_by(pass: &str, module: &Module) -> Result<String, Box<dyn std::error::Error>> {
    let mut options = options(Target::X86_64_V3);
    for name in pass_names() {
        options = options.print_after(&name);
    }
    let vectorized = Compiler::new(options).vectorize(module)?;
    let input = text::print(&module.extract("f").ok_or("the input has no function @f")?);
    let mut before = input.trim_end();
    let mut changes = String::new();
    for section in vectorized.printed_ir().split("; after `").skip(1) {
        let Some((name, after)) = section.split_once("` in @f\n") else { continue };
        if name == pass {
            changes += &diff(before, after.trim_end());
        }
        before = after.trim_end();
    }
    if changes.is_empty() { Err("the pass changes nothing".into()) } else { Ok(changes) }
}

/// Holds all the files of a folder, but for its inputs, to `outputs`. Under `VPLAN_BLESS` it makes them so first.
fn compare(name: &str, outputs: &BTreeMap<PathBuf, String>) {
    let unlisted = || files(name).into_iter().filter(|path| !is_input(path) && !outputs.contains_key(path));
    if std::env::var_os("VPLAN_BLESS").is_some_and(|value| value == "1") {
        for path in unlisted() {
            fs::remove_file(path).unwrap();
        }
        for (path, text) in outputs {
            fs::write(path, text).unwrap();
        }
    }
    let mut faults = Vec::from_iter(unlisted().map(|path| format!("{} is listed by no input\n", path.display())));
    for (path, actual) in outputs {
        match fs::read_to_string(path) {
            Ok(expected) if expected == *actual => {}
            Ok(expected) => faults.push(format!("{} (-) differs (+):\n{}", path.display(), diff(&expected, actual))),
            Err(error) => faults.push(format!("{}: {error}\n", path.display())),
        }
    }
    assert!(faults.is_empty(), "\n{}\nIf that is meant, run VPLAN_BLESS=1 cargo test --test golden", faults.join("\n"));
}
