//! Generated nests of loops over arrays of up to three dimensions. Each runs as scalar IR, as vector IR and as machine code.
//!
//! Most accesses to an array have the same subscripts. The others are shifted, reversed, exchanged or summed, which gives
//! every direction of dependence. At run time rows may have gaps or run into each other, and arrays may overlap.

mod program;

use std::cell::LazyCell;
use std::collections::BTreeMap;

use vplan::Effort;
use vplan::text::parse;

use crate::arena::Placement;
use crate::oracle::{self, Argument, Buffer, Config, Input};
use crate::values::Random;
use program::{Program, SIZES};

const QUICK_CASES: u64 = 1200;
const MOST_FAILURES: usize = 8;
/// The most iterations in one run.
const WORK: i64 = 2500;
/// The most elements in all its arrays.
const ELEMENTS: i64 = 24_000;
/// What the chosen plans must show, each in so many of a hundred cases.
const FORMS: [(&str, f64); 8] = [
    ("lanes", 15.0),
    ("rows", 3.0),
    ("blocks", 3.0),
    ("transposed", 2.0),
    ("collapsed", 0.5),
    ("then", 1.0),
    ("skewing", 0.1),
    ("triangular", 1.0),
];

#[test]
fn generated_nests() {
    let targets = oracle::targets();
    if targets.is_empty() {
        return;
    }
    let seed = oracle::environment("VPLAN_SEED").unwrap_or(0);
    let count = oracle::environment("VPLAN_CASES").unwrap_or(QUICK_CASES);
    let mut shown = BTreeMap::from(FORMS.map(|(form, _)| (form, 0.0)));
    let mut failures = 0;
    for number in 0..count {
        let random = &mut Random::new(seed << 32 | number);
        let program = Program::new(random);
        let nest_plan = random.pick(&[None, None, Some(1), Some(1), Some(2), Some(3), Some(5), Some(8)]);
        let effort = random.pick(&[Effort::Full, Effort::Full, Effort::Full, Effort::Quick]);
        let config = Config { effort, nest_plan, ..Config::new(random.pick(&targets)) };
        match check(&program, config, random) {
            Ok(plans) => shown
                .iter_mut()
                .for_each(|(form, share)| *share += 100.0 * f64::from(plans.contains(form)) / count as f64),
            Err(why) => {
                let path = oracle::keep_failure(&format!("nest-{seed}-{number}"), &program.source, config, &why);
                oracle::say(&format!("{}: {}", path.display(), why.lines().next().unwrap()));
                failures += 1;
            }
        }
        assert!(failures < MOST_FAILURES, "too many nests fail");
    }
    assert_eq!(failures, 0, "some nests fail");
    oracle::say(&format!("{count} nests agree; of a hundred, their plans show {shown:.1?}"));
    assert!(
        count < QUICK_CASES || FORMS.iter().all(|(form, least)| shown[form] >= *least),
        "too few nests are reordered"
    );
}

/// Gives the words of the plans that were chosen.
fn check(program: &Program, config: Config, random: &mut Random) -> Result<String, String> {
    let source = &program.source;
    let scalar = parse(source).map_err(|error| format!("generator: {error}"))?;
    let vectorized = config.apply(source, |compiler| compiler.vectorize(&scalar))?;
    let jit = LazyCell::new(|| config.apply(source, |compiler| compiler.jit(&scalar)));
    let chosen = vectorized.nests().iter().filter(|nest| nest.chosen() > 0);
    let plans: String = chosen.map(|nest| nest.candidates()[nest.chosen()].to_string()).collect();
    for _ in 0..if plans.is_empty() { 1 } else { 2 } {
        let input = &draw(program, random, if plans.is_empty() { WORK / 20 } else { WORK });
        let told = &plans;
        let fail = |stage| move |why| format!("{stage}: {why}\n{told}\n{input}");
        let expected = input.interpret(&scalar, config.fuses()).map_err(fail("generator"))?;
        let agrees = |actual| input.compare(&scalar, &expected, &actual, false);
        input.interpret(vectorized.module(), config.fuses()).and_then(agrees).map_err(fail("vectorizer"))?;
        input.execute(&scalar, jit.as_ref()?).and_then(agrees).map_err(fail("machine code"))?;
    }
    Ok(plans)
}

/// Sizes around those of vectors, tiles, blocks and bands, and arrays that are no longer than these need.
fn draw(program: &Program, random: &mut Random, work: i64) -> Input {
    let size = |random: &mut Random| match random.below(16) {
        0 => random.below(3),
        1 => random.pick(&[65, 130, 197, 257, 270, 520]),
        2..5 => random.pick(&[4, 8, 16, 32, 33]),
        _ => 2 + random.below(22),
    };
    let mut sizes = [(); SIZES].map(|()| size(random) as i64);
    let is_large = |sizes: &[i64; SIZES]| {
        let reaches = program.arrays.iter().map(|array| array.reach(sizes, sizes.iter().max().unwrap() + 5));
        reaches.map(|[low, high]| high - low).sum::<i64>() > ELEMENTS
    };
    while sizes != [0; SIZES] && (program.work(&sizes) > work || is_large(&sizes)) {
        let at = random.below(SIZES);
        sizes[at] = sizes[at] * 2 / 3;
    }
    let widest = sizes.into_iter().max().unwrap();
    let pitch =
        random.pick(&[widest, widest + 2, widest + 5, widest + 5, sizes[0], sizes[1], sizes[2], -widest - 3, 1]);
    let mut input = Input::default();
    let mut open: Option<usize> = None;
    for array in &program.arrays {
        let [low, high] = array.reach(&sizes, pitch);
        let host =
            open.filter(|&buffer| !array.noalias && input.buffers[buffer].element == array.ty && random.below(3) == 0);
        let buffer = host.unwrap_or_else(|| {
            let placement = random.pick(&[Placement::End(0), Placement::Start(0)]);
            input.buffers.push(Buffer { element: array.ty, values: Vec::new(), writable: false, placement });
            input.buffers.len() - 1
        });
        let Buffer { values, writable, .. } = &mut input.buffers[buffer];
        let lead = if host.is_some() { random.pick(&[0, 0, 1, values.len() - 1, values.len()]) } else { 0 };
        values.resize_with(values.len().max(lead + (high - low + 1) as usize), || random.small(array.ty));
        *writable |= array.is_written;
        open = open.or((!array.noalias).then_some(buffer));
        input.arguments.push(Argument::Pointer { buffer, element: lead + (-low) as usize });
    }
    input.arguments.extend(sizes.into_iter().chain([pitch]).map(|number| Argument::Bits(number as u128)));
    input
}
