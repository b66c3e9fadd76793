//! Functions that were once compiled wrongly, or that show a fault which generated loops seldom meet.
//!
//! Each file in `tests/regressions` defines `@f`, and has lines `; call: WORD...` with a word for each parameter.
//! Every call is made for many `n`, on each target and with several pairs. All must give the same bits,
//! with `llvm.fmuladd` fused exactly where the target has FMA.
//!
//! | Word | Passes |
//! |---|---|
//! | `-3`, `n`, `2n+1` | that integer |
//! | `f32[2n+1]` | a buffer of so many edge values, beside a guard page |
//! | `i8[n]=0..9`, `i64[1]=n` | one with values in a range, both ends included, or with one value |
//! | `&0+n` | a pointer to that element of the first buffer |

use vplan::Effort;
use vplan::ir::Type;
use vplan::text::parse;

use crate::arena::Placement;
use crate::oracle::{self, Argument, Buffer, Config, Input};
use crate::values::{Random, number};

const LENGTHS: [i64; 14] = [0, 1, 2, 3, 4, 7, 8, 9, 17, 32, 63, 64, 130, 301];
const PAIRS: [Option<(u32, u32)>; 6] = [None, Some((1, 1)), Some((2, 1)), Some((4, 2)), Some((16, 3)), Some((64, 1))];

#[test]
fn regressions() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/regressions")).unwrap();
    let targets = oracle::targets();
    let mut failures = Vec::new();
    for path in files.map(|file| file.unwrap().path()) {
        let source = oracle::with_hosts(&std::fs::read_to_string(&path).unwrap());
        let configs = targets.iter().flat_map(|&target| PAIRS.map(|pair| Config { pair, ..Config::new(target) }));
        let quick = targets.iter().map(|&target| Config { effort: Effort::Quick, ..Config::new(target) });
        failures.extend(check(&source, configs.chain(quick)).err().map(|why| format!("{}: {why}", path.display())));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn check(source: &str, configs: impl Iterator<Item = Config>) -> Result<(), String> {
    let scalar = parse(source).map_err(|error| error.to_string())?;
    let mut random = Random::new(0);
    let mut runs = Vec::new();
    for call in source.lines().filter_map(|line| line.strip_prefix("; call:")) {
        for n in LENGTHS {
            let input = draw(call, n, &mut random);
            let expect =
                |fuse| input.interpret(&scalar, fuse).map_err(|why| format!("the input is wrong: {why}\n{input}"));
            let split = expect(false)?;
            let fused = expect(true)?;
            runs.push((input, split, fused));
        }
    }
    assert!(!runs.is_empty(), "a regression has no call");
    for config in configs {
        let refused = |why| format!("{config}: {why}");
        let vectorized = config.apply(source, |compiler| compiler.vectorize(&scalar)).map_err(refused)?;
        let jit = config.apply(source, |compiler| compiler.jit(&scalar)).map_err(refused)?;
        for (input, split, fused) in &runs {
            let expected = if config.fuses() { fused } else { split };
            for actual in [input.interpret(vectorized.module(), config.fuses()), input.execute(&scalar, &jit)] {
                let agrees = actual.and_then(|actual| input.compare(&scalar, expected, &actual, false));
                agrees.map_err(|why| format!("{config}: {why}\n{input}"))?;
            }
        }
    }
    Ok(())
}

fn draw(call: &str, n: i64, random: &mut Random) -> Input {
    let mut input = Input::default();
    for word in call.split_whitespace() {
        let argument = if let Some((buffer, element)) = word.strip_prefix('&').and_then(|it| it.split_once('+')) {
            Argument::Pointer { buffer: buffer.parse().unwrap(), element: evaluate(element, n) as usize }
        } else if let Some((name, rest)) = word.split_once('[') {
            input.buffers.push(buffer(name, rest, n, random));
            Argument::Pointer { buffer: input.buffers.len() - 1, element: 0 }
        } else {
            Argument::Bits(evaluate(word, n) as u128)
        };
        input.arguments.push(argument);
    }
    input
}

/// `rest` is what follows the opening bracket.
fn buffer(name: &str, rest: &str, n: i64, random: &mut Random) -> Buffer {
    let element = match name {
        "f32" => Type::F32,
        "f64" => Type::F64,
        _ => Type::int(name[1..].parse().unwrap()),
    };
    let (length, values) = rest.split_once(']').unwrap();
    let range = values.strip_prefix('=').map(|it| it.split_once("..").unwrap_or((it, it)));
    let range = range.map(|(low, high)| (evaluate(low, n), evaluate(high, n)));
    let value = |_| match range {
        Some((low, high)) => number(element, low + random.below((high - low + 1) as usize) as i64),
        None => random.edge(element),
    };
    let values = (0..evaluate(length, n)).map(value).collect();
    let placement = random.pick(&[Placement::End(0), Placement::End(0), Placement::Start(0)]);
    Buffer { element, values, writable: true, placement }
}

fn evaluate(formula: &str, n: i64) -> i64 {
    let integer = |text: &str, absent: i64| if text.is_empty() { absent } else { text.parse().expect(formula) };
    match formula.split_once('n') {
        Some((factor, offset)) => integer(factor, 1) * n + integer(offset, 0),
        None => integer(formula, 0),
    }
}
