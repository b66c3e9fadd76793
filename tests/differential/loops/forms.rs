//! The forms of loop that must be vectorized in a certain way, and how to tell that they were.
//!
//! A loop that runs lane by lane agrees with the interpreter too, but proves nothing about the recipe that it missed.

use std::collections::HashMap;

use vplan::Vectorized;
use vplan::text::print;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Form {
    MultiplyAddSum,
    MultiplyAddScan,
    MultiplyAddInMemory,
    MultiplyAddInNest,
    DownwardPacking,
    LinearScan,
    HighFirstLoad,
    HighFirstStore,
    WholeRecords,
    RecordsWithPlainField,
    ParallelLocal,
    ParallelLocalWithLifetime,
    ParallelLocalInHelper,
}

impl Form {
    pub const ALL: [Form; 13] = [
        Form::MultiplyAddSum,
        Form::MultiplyAddScan,
        Form::MultiplyAddInMemory,
        Form::MultiplyAddInNest,
        Form::DownwardPacking,
        Form::LinearScan,
        Form::HighFirstLoad,
        Form::HighFirstStore,
        Form::WholeRecords,
        Form::RecordsWithPlainField,
        Form::ParallelLocal,
        Form::ParallelLocalWithLifetime,
        Form::ParallelLocalInHelper,
    ];

    /// Whether a loop that consists of this form was vectorized as such. Its plan must have been described.
    pub fn shows_in(self, vectorized: &Vectorized) -> bool {
        let plans = vectorized.loops().iter().filter(|report| report.is_vectorized());
        let recipes = Vec::from_iter(plans.flat_map(|report| report.recipes()));
        let has = |words: &str| recipes.iter().any(|recipe| recipe.operation().contains(words));
        match self {
            Form::MultiplyAddSum | Form::MultiplyAddScan | Form::MultiplyAddInMemory => has("fmuladd"),
            Form::MultiplyAddInNest => has("fmuladd") && has("repeat-while"),
            Form::DownwardPacking => has("packed downwards"),
            Form::LinearScan => has("linear"),
            Form::HighFirstLoad => has("load bit"),
            Form::HighFirstStore => has("store bit"),
            Form::WholeRecords | Form::RecordsWithPlainField => {
                has("store slices") && stores_without_interleaving(&print(vectorized.module()))
            }
            Form::ParallelLocal | Form::ParallelLocalWithLifetime | Form::ParallelLocalInHelper => {
                let text = print(vectorized.module());
                has("store") && text.contains("alloca") && text.contains("llvm.loop.parallel_accesses")
            }
        }
    }
}

/// Whether vectors are stored, and none comes from a shuffle that moves lanes.
fn stores_without_interleaving(text: &str) -> bool {
    let definitions: HashMap<&str, &str> = text.lines().filter_map(|line| line.trim().split_once(" = ")).collect();
    let stored = Vec::from_iter(text.lines().filter_map(stored_vector));
    !stored.is_empty() && !stored.iter().any(|name| is_rearranged(name, &definitions))
}

/// A shuffle of many vectors is printed as blends of narrower ones, so this looks through blends.
fn is_rearranged(name: &str, definitions: &HashMap<&str, &str>) -> bool {
    let Some(shuffle) = definitions.get(name).and_then(|it| it.strip_prefix("shufflevector ")) else { return false };
    let mut operands = shuffle.split([' ', ',']).filter(|word| word.starts_with('%'));
    moves_lanes(shuffle) || operands.any(|operand| is_rearranged(operand, definitions))
}

fn stored_vector(line: &str) -> Option<&str> {
    let operands = line.trim().strip_prefix("store <")?;
    let (_, rest) = operands.split_once("> ")?;
    rest.split(',').next()
}

fn moves_lanes(shuffle: &str) -> bool {
    let (_, mask) = shuffle.rsplit_once('<').unwrap();
    let picks = Vec::from_iter(mask.trim_end_matches('>').split(", "));
    let stays = |(lane, pick): (usize, &&str)| {
        pick.trim_start_matches("i32 ").parse().is_ok_and(|source: usize| source % picks.len() == lane)
    };
    !picks.iter().enumerate().all(stays)
}
