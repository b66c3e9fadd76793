//! Plans as text, in the notation of LLVM's VPlan.

use pretty::RcDoc;

use super::{
    Addressing, BlockId, Carried, Contents, Emit, Kind, Origin, Plan, RecipeId, RegionKind, Skip, Table, VPValue,
};
use crate::ir::{Function, Module, Op, POISON_LANE, Quoted, Value, constant_text};

const WIDTH: usize = 100;

/// Prints one plan. The plan's own values are numbered in order.
pub(crate) struct Printer<'a> {
    pub(super) plan: &'a Plan,
    module: &'a Module,
    function: &'a Function,
    numbers: Table<VPValue, usize>,
    /// A number for each block, and its name with that of its operation filled in.
    pub(super) blocks: Table<BlockId, (usize, String)>,
    value_count: usize,
    block_count: usize,
}

impl<'a> Printer<'a> {
    pub fn new(plan: &'a Plan, module: &'a Module, function: &'a Function) -> Printer<'a> {
        let mut printer = Printer {
            plan,
            module,
            function,
            numbers: plan.value_map(),
            blocks: Table::default(),
            value_count: 0,
            block_count: 0,
        };
        for block in plan.shown_blocks() {
            printer.number(block, "");
        }
        printer
    }

    pub fn text(&self, title: &str) -> String {
        let blocks = self.plan.shown_blocks().into_iter().map(|block| self.block_doc(block));
        let body = RcDoc::hardline().append(self.bounds()).append(RcDoc::concat(blocks));
        let doc = RcDoc::text(format!("plan {title} {{")).append(body.nest(2)).append(RcDoc::hardline()).append("}");
        doc.pretty(WIDTH).to_string().lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
    }

    pub(super) fn bounds(&self) -> String {
        if self.plan.is_straight {
            return "runs once".into();
        }
        let bounds = self.plan.bounds;
        let mut text = format!("iterations {} to {}", self.value(bounds.origin), self.value(bounds.end));
        if self.plan.restarts() {
            text += &format!(", in segments up to {}", self.value(bounds.count));
        }
        if self.plan.mirrored {
            text += ", lanes mirrored";
        }
        if let Some(condition) = self.plan.unswitched {
            text += &format!(", unswitched on {}", self.value(condition));
        }
        match bounds.trip_count {
            Some(count) => text + &format!("; exits after {}", self.value(count)),
            None => text + "; ends in the scalar loop",
        }
    }

    pub(super) fn recipe_line(&self, id: RecipeId) -> String {
        self.recipe_doc(id).pretty(usize::MAX / 2).to_string()
    }

    fn number(&mut self, block: BlockId, mut operation: &'static str) {
        let plan = self.plan;
        if let Contents::Region(RegionKind::Replicate, _) = plan[block].contents {
            let recipes = plan.basic_blocks(block).into_iter().flat_map(|(inner, _)| plan.recipes_of(inner));
            operation = recipes.filter_map(|&id| plan[id].kind.op()).next_back().map_or("", Op::name);
        }
        self.blocks.insert(block, (self.block_count, plan[block].name.replace("OP", operation)));
        self.block_count += 1;
        for &value in plan.recipes_of(block).iter().flat_map(|&id| plan[id].results()) {
            if self.name(value).is_none() {
                self.numbers.insert(value, self.value_count);
                self.value_count += 1;
            }
        }
        for &child in plan.children(block) {
            self.number(child, operation);
        }
    }

    fn block_doc(&self, block: BlockId) -> RcDoc<'static> {
        let name = &self.blocks[block].1;
        let doc = match &self.plan[block].contents {
            Contents::Recipes(recipes) => {
                let lines = recipes.iter().map(|&id| RcDoc::hardline().append(self.recipe_doc(id)));
                RcDoc::text(format!("{name}:")).append(RcDoc::concat(lines).nest(2))
            }
            Contents::Region(kind, children) => {
                let times = if *kind == RegionKind::Loop { "<x1>" } else { "<xVFxUF>" };
                let inner = RcDoc::concat(children.iter().map(|&child| self.block_doc(child)));
                RcDoc::text(format!("{times} {name}: {{")).append(inner.nest(2)).append(RcDoc::hardline()).append("}")
            }
        };
        let successors: Vec<&str> = self.plan[block].successors.iter().map(|&to| &*self.blocks[to].1).collect();
        let doc = RcDoc::hardline().append(doc);
        if successors.is_empty() {
            return doc;
        }
        doc.append(RcDoc::hardline()).append(format!("Successor(s): {}", successors.join(", ")))
    }

    fn recipe_doc(&self, id: RecipeId) -> RcDoc<'static> {
        let recipe = &self.plan[id];
        let (keyword, operation) = self.words(recipe.kind);
        let results: Vec<String> = recipe.results().iter().map(|&value| self.value(value)).collect();
        let mut head = keyword.to_string();
        if !results.is_empty() {
            head += &format!(" {} =", results.join(", "));
        }
        if !operation.is_empty() {
            head += &format!(" {operation}{}", recipe.flags);
        }
        if let Some(pack) = recipe
            .results()
            .iter()
            .chain(recipe.operands())
            .map(|&it| self.plan.ty(it))
            .next()
            .filter(|ty| ty.is_vector())
        {
            head += &format!(" {pack}");
        }
        let mut items: Vec<String> = recipe.operands().iter().map(|&value| self.value(value)).collect();
        let mut separator = ",";
        if recipe.kind == Kind::Blend {
            let pairs = items[1..].chunks(2).map(|pair| pair.join("/"));
            items = items[..1].iter().cloned().chain(pairs).collect();
            separator = "";
        }
        let prefix = if recipe.kind == Kind::BranchOnMask { "" } else { "mask " };
        items.extend(recipe.mask().map(|mask| format!("{prefix}{}", self.value(mask))));
        let space = if items.is_empty() { "" } else { " " };
        let items = RcDoc::intersperse(items, RcDoc::text(separator).append(RcDoc::line()));
        let packs = if matches!(recipe.kind, Kind::Replicate { packs: true, .. }) { " (S->V)" } else { "" };
        let skip = match recipe.skip {
            Skip::Never => "",
            Skip::Wide => " (skipped if wide and idle)",
            Skip::Always => " (skipped if idle)",
            Skip::Usually => " (usually skipped)",
        };
        let unmasked = match recipe.unmasked {
            super::Unmasked::Never => "",
            super::Unmasked::IfAll => " (whole if full)",
            super::Unmasked::IfAny => " (whole)",
            super::Unmasked::IfInPage => " (whole if in one page)",
        };
        RcDoc::text(head).append(space).append(items.nest(4).group()).append(packs).append(skip).append(unmasked)
    }

    /// What comes before a recipe's results, and what after.
    pub(super) fn words(&self, kind: Kind) -> (&'static str, String) {
        match kind {
            Kind::Phi(carried) => ("WIDEN-PHI", carried_text(carried)),
            Kind::Widen(op) => ("WIDEN", self.op_text(op)),
            Kind::Clone(op) => ("CLONE", self.op_text(op)),
            Kind::Replicate { op, .. } => ("REPLICATE", self.op_text(op)),
            Kind::CallVariant { variant, .. } => {
                ("WIDEN-CALL", format!("@{}", Quoted(self.module.name(variant.symbol))))
            }
            Kind::Blend => ("BLEND", String::new()),
            Kind::Load(access, addressing) => {
                let ahead = if access.ahead { " ahead" } else { "" };
                ("WIDEN", format!("load{ahead}{}", addressing_text(addressing)))
            }
            Kind::Store(_, addressing) => ("WIDEN", format!("store{}", addressing_text(addressing))),
            Kind::InterleavedLoad(_, group) | Kind::InterleavedStore(_, group) => {
                let verb = if kind.stores() { "store" } else { "load" };
                let fields = Vec::from_iter(group.fields());
                ("INTERLEAVE-GROUP", format!("{verb} fields {fields:?} of {}{}", group.factor, at(group.offset)))
            }
            Kind::LoadBit { .. } => ("WIDEN", "load bit".into()),
            Kind::StoreBit { .. } => ("WIDEN", "store bit".into()),
            Kind::Accumulate(op, super::Accumulator::Lanes) => ("REDUCE", op.keyword().into()),
            Kind::Accumulate(_, super::Accumulator::Dot(_)) => ("PARTIAL-REDUCE", "products".into()),
            Kind::Accumulate(_, super::Accumulator::Distances) => ("PARTIAL-REDUCE", "distances".into()),
            Kind::Horner => ("REDUCE", "polynomial".into()),
            Kind::Advance(super::Advance::Count) => ("REDUCE", "count".into()),
            Kind::Advance(super::Advance::InOrder(op)) => ("REDUCE", format!("in order {}", op.keyword())),
            Kind::Advance(super::Advance::Pack(op)) => ("REDUCE", format!("bits {}", op.keyword())),
            Kind::Scan(op) => ("SCAN", op.keyword().into()),
            Kind::LinearScan => ("SCAN", "linear".into()),
            Kind::RunningBest(best) => ("SCAN", format!("strict {}", best.op.keyword())),
            Kind::Fill => ("SCAN", "last".into()),
            Kind::Previous => ("EMIT", "previous".into()),
            Kind::BranchOnMask => ("BRANCH-ON-MASK", String::new()),
            Kind::PredicatedPhi => ("PHI-PREDICATED-INSTRUCTION", String::new()),
            Kind::Emit(emit) => ("EMIT", self.emit_text(emit)),
        }
    }

    fn op_text(&self, op: Op) -> String {
        match op {
            Op::ICmp(predicate) => format!("icmp {}", predicate.keyword()),
            Op::FCmp(predicate) => format!("fcmp {}", predicate.keyword()),
            Op::Overflows(kind) => format!("{}.overflows", kind.keyword()),
            Op::Gep(scale) => format!("getelementptr x{scale}"),
            Op::Reduce(op) => format!("reduce {}", op.keyword()),
            Op::Shuffle(picks) => {
                let text = |&pick: &u64| if pick == POISON_LANE { "_".into() } else { pick.to_string() };
                format!("shuffle [{}]", Vec::from_iter(self.plan.picks(picks).iter().map(text)).join(" "))
            }
            _ => op.name().into(),
        }
    }

    fn emit_text(&self, emit: Emit) -> String {
        let word = match emit {
            Emit::Origin => "origin",
            Emit::Lanes => "VF",
            Emit::Span => "span",
            Emit::Repeated => "repeated",
            Emit::Stored => "stored",
            Emit::LastLane => "last-lane",
            Emit::BailIf => "bail-if-any",
            Emit::ExitIf => "exit-if",
            Emit::IfAny => "if-any",
            Emit::EndIf => "end-if",
            Emit::Clock => "clock",
            Emit::Enter => "enter",
            Emit::Repeat => "repeat-while",
            Emit::Done => "iterations-done",
            Emit::Final => "final",
            Emit::LiveIn => "live-in",
            Emit::LiveOut(phi) => return format!("live-out {} =", self.input(phi)),
            Emit::Resume(phi) => return format!("resume {} =", self.input(phi)),
        };
        word.into()
    }

    fn name(&self, value: VPValue) -> Option<&str> {
        self.function.name(self.plan[value].name?)
    }

    pub(super) fn value(&self, value: VPValue) -> String {
        let ty = self.plan.ty(value);
        match self.plan[value].origin {
            Origin::LiveIn(input) => self.input(input),
            Origin::Constant(bits) if ty.is_bool() => format!("ir<{}>", bits != 0),
            Origin::Constant(bits) if ty.is_float() && ty.bits() == 32 => {
                format!("ir<{:?}>", f32::from_bits(bits as u32))
            }
            Origin::Constant(bits) if ty.is_float() => format!("ir<{:?}>", f64::from_bits(bits)),
            Origin::Constant(bits) => format!("ir<{}>", crate::ir::sign_extend(bits.into(), ty.bits())),
            Origin::Poison => "ir<poison>".into(),
            Origin::Recipe(_) => match self.name(value) {
                Some(name) => format!("ir<%{}>", Quoted(name)),
                None => format!("vp<%{}>", self.numbers[value]),
            },
        }
    }

    fn input(&self, value: Value) -> String {
        match (self.function.name(value), self.function[value].op) {
            (Some(name), _) => format!("ir<%{}>", Quoted(name)),
            (None, op) if op.is_leaf() && !matches!(op, Op::Param(_)) => {
                format!("ir<{}>", constant_text(self.module, self.function, value))
            }
            (None, _) => format!("ir<%v{}>", value.0),
        }
    }
}

fn carried_text(carried: Carried) -> String {
    let word = match carried {
        Carried::Reduction(op, _) => return format!("reduction {}", op.keyword()),
        Carried::Stamp(Some(key)) => {
            return format!("stamp of {} {}", if key.last_wins { "last" } else { "first" }, key.op.keyword());
        }
        Carried::Unknown => "phi",
        Carried::Induction => "induction",
        Carried::Polynomial => "polynomial",
        Carried::Chained => "chained",
        Carried::Total => "total",
        Carried::Recurrence => "recurrence",
        Carried::Serial => "serial",
        Carried::Selected => "selected",
        Carried::Stamp(None) => "stamp",
        Carried::Nested => "nested",
        Carried::Running => "running",
    };
    word.into()
}

fn addressing_text(addressing: Addressing) -> String {
    match addressing {
        Addressing::Scattered => " scattered".into(),
        Addressing::Uniform => " uniform".into(),
        Addressing::Consecutive { offset, reversed: false } => at(offset),
        Addressing::Consecutive { offset, reversed: true } => format!(" reversed{}", at(offset)),
        Addressing::Shared { offset, shift, is_staggered } => {
            format!(" shared by {}{}{}", 1 << shift, if is_staggered { " staggered" } else { "" }, at(offset))
        }
        Addressing::Stepped => " stepped".into(),
        Addressing::Packed => " packed".into(),
        Addressing::PackedDown => " packed downwards".into(),
    }
}

fn at(offset: i64) -> String {
    if offset == 0 { String::new() } else { format!(" at {offset:+}") }
}
