//! The forms of loop that must be vectorized in a certain way, and how to tell that they were.
//!
//! A loop that runs lane by lane agrees with the interpreter too, but proves nothing about the recipe that it missed.

use vplan::text::print;
use vplan::{PlanRecipe, Vectorized};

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
    PackedRecords,
    PackedPhis,
    PackedTerms,
    ParallelLocal,
    ParallelLocalWithLifetime,
    ParallelLocalInHelper,
    LongList,
    ByteComparison,
    WidePairs,
    PackedBits,
    CounterInMemory,
    FewGroups,
    SettlingFlag,
    NanWins,
    SmallTable,
    RoundedProduct,
    ConvertAndPack,
    Phases,
}

impl Form {
    pub const ALL: [Form; 26] = [
        Form::MultiplyAddSum,
        Form::MultiplyAddScan,
        Form::MultiplyAddInMemory,
        Form::MultiplyAddInNest,
        Form::DownwardPacking,
        Form::LinearScan,
        Form::HighFirstLoad,
        Form::HighFirstStore,
        Form::PackedRecords,
        Form::PackedPhis,
        Form::PackedTerms,
        Form::ParallelLocal,
        Form::ParallelLocalWithLifetime,
        Form::ParallelLocalInHelper,
        Form::LongList,
        Form::ByteComparison,
        Form::WidePairs,
        Form::PackedBits,
        Form::CounterInMemory,
        Form::FewGroups,
        Form::SettlingFlag,
        Form::NanWins,
        Form::SmallTable,
        Form::RoundedProduct,
        Form::ConvertAndPack,
        Form::Phases,
    ];

    /// Whether a loop that consists of this form was vectorized as such. Its plan must have been described.
    pub fn shows_in(self, vectorized: &Vectorized) -> bool {
        let plans = vectorized.loops().iter().filter(|report| report.is_vectorized());
        let recipes = Vec::from_iter(plans.flat_map(|report| report.recipes()));
        let has = |words: &str| recipes.iter().any(|recipe| recipe.operation().contains(words));
        let packs = |is_meant: &dyn Fn(&PlanRecipe) -> bool| {
            recipes.iter().any(|recipe| is_meant(recipe) && recipe.operands().iter().any(|it| it.members() > 1))
        };
        let is_all_in_lanes = !recipes.is_empty() && !recipes.iter().any(|recipe| recipe.kind() == "REPLICATE");
        match self {
            Form::LongList => !recipes.is_empty() && !print(vectorized.module()).contains("switch"),
            Form::ByteComparison => has("load") && !has("call"),
            Form::WidePairs | Form::FewGroups | Form::NanWins => is_all_in_lanes,
            Form::PackedBits => has("packed") && has("store bit"),
            Form::CounterInMemory => has("packed"),
            Form::SettlingFlag => is_all_in_lanes && vectorized.loops().len() > 1,
            Form::SmallTable => has("lookup"),
            Form::RoundedProduct => has("mulrounded"),
            Form::ConvertAndPack => has("packsigned") || has("packunsigned"),
            Form::Phases => recipes.iter().any(|recipe| recipe.kind() == "INTERLEAVE-GROUP"),
            Form::MultiplyAddSum | Form::MultiplyAddScan | Form::MultiplyAddInMemory => has("fmuladd"),
            Form::MultiplyAddInNest => has("fmuladd") && has("repeat-while"),
            Form::DownwardPacking => has("packed downwards"),
            Form::LinearScan => has("linear"),
            Form::HighFirstLoad => has("load bit"),
            Form::HighFirstStore => has("store bit"),
            Form::PackedRecords => packs(&|recipe| recipe.operation().starts_with("store")),
            Form::PackedPhis => packs(&|recipe| recipe.kind() == "WIDEN-PHI"),
            Form::PackedTerms => packs(&|recipe| recipe.kind().ends_with("REDUCE")),
            Form::ParallelLocal | Form::ParallelLocalWithLifetime | Form::ParallelLocalInHelper => {
                let text = print(vectorized.module());
                has("store") && text.contains("alloca") && text.contains("llvm.loop.parallel_accesses")
            }
        }
    }
}
