//! Checks that a function is well formed, so that no later stage has to.

use super::{Block, Builtin, Cfg, Definition, Function, Module, Op, POISON_LANE, Signature, Type, Value};

/// Why a function is not well formed.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("in @{function}{place}: {cause}")]
pub struct VerifyError {
    function: String,
    place: String,
    pub(crate) cause: String,
    /// The instruction at fault, if it is one.
    pub(crate) value: Option<Value>,
}

impl VerifyError {
    pub(crate) fn new(function: &str, cause: String) -> VerifyError {
        VerifyError { function: function.into(), place: String::new(), cause, value: None }
    }

    /// Blames a call in the embedder's own source.
    pub(super) fn at_call(function: &str, call: &std::panic::Location<'_>, cause: String) -> VerifyError {
        VerifyError { place: format!(", at {call}"), ..VerifyError::new(function, cause) }
    }
}

type Fault = (Option<Value>, String);

pub(crate) fn verify_module(module: &Module) -> Result<(), VerifyError> {
    for (symbol, signature, body) in module.functions() {
        verify_function(module, module.name(symbol), signature, body)?;
    }
    Ok(())
}

pub(crate) fn verify_function(
    module: &Module,
    name: &str,
    signature: &Signature,
    function: &Function,
) -> Result<(), VerifyError> {
    Verifier { module, signature, function }.run().map_err(|(value, cause)| {
        let place = value.map(|value| format!(", at {}", describe(function, value))).unwrap_or_default();
        VerifyError { function: name.into(), place, cause, value }
    })
}

/// Checks the types of one instruction alone.
pub(super) fn check_types(
    module: &Module,
    signature: &Signature,
    function: &Function,
    value: Value,
) -> Result<(), String> {
    Verifier { module, signature, function }.check_types(value)
}

fn describe(function: &Function, value: Value) -> String {
    let op = function[value].op.name();
    match (function.name(value), function[value].block) {
        (Some(name), _) => format!("%{name}"),
        (None, Block::NONE) => format!("an unplaced `{op}`"),
        (None, block) => format!("a `{op}` in {}", describe_block(function, block)),
    }
}

fn describe_block(function: &Function, block: Block) -> String {
    function[block].label.text().map_or_else(|| format!("block {}", block.0), |label| format!("block %{label}"))
}

pub(super) fn is_value_type(ty: Type) -> bool {
    let is_plain = |ty: Type| ty.element().is_scalar() && (!ty.is_vector() || ty.fits_a_lane());
    if ty.is_pair() { is_plain(ty.field(0)) && is_plain(ty.field(1)) } else { is_plain(ty) }
}

/// Whether this is a vector of `i128` in an operation that can go lane by lane.
fn can_be_split(op: Op, ty: Type) -> bool {
    let passes_whole = matches!(op, Op::Call(_) | Op::Return) || ty.is_pair() && op.access().is_some();
    ty.has_wide_lanes() && !passes_whole
}

struct Verifier<'a> {
    module: &'a Module,
    signature: &'a Signature,
    function: &'a Function,
}

impl Verifier<'_> {
    fn run(&self) -> Result<(), Fault> {
        let function = self.function;
        let result = (self.signature.result.ty != Type::VOID).then_some(self.signature.result.ty);
        if let Some(ty) = self.signature.params.iter().map(|it| it.ty).chain(result).find(|&ty| !is_value_type(ty)) {
            return Err((None, format!("the signature has the unsupported type {ty}")));
        }
        if function.block_count() == 0 {
            return Err((None, "the function has no block".into()));
        }
        let mut positions = vec![u32::MAX; function.value_count()];
        for block in function.blocks() {
            self.check_shape(block, &mut positions)?;
        }
        let cfg = Cfg::new(function);
        if let Some(from) = function.blocks().find(|&from| function.successors(from).contains(&Block::ENTRY)) {
            return Err((function.terminator(from), "a branch leads to the entry block".into()));
        }
        for &block in cfg.order() {
            if function.terminator(block).is_none() {
                return Err((None, format!("{} has no terminator", describe_block(function, block))));
            }
            for &value in &function[block].insts {
                self.check_uses(&cfg, &positions, value).map_err(|cause| (Some(value), cause))?;
            }
        }
        Ok(())
    }

    /// Checks the order and the types of a block's instructions, and notes their positions.
    fn check_shape(&self, block: Block, positions: &mut [u32]) -> Result<(), Fault> {
        let function = self.function;
        let insts = &function[block].insts;
        let first_non_phi = insts.iter().take_while(|&&value| function[value].op == Op::Phi).count();
        for (position, &value) in insts.iter().enumerate() {
            let inst = &function[value];
            let fault = |cause: &str| Err((Some(value), cause.to_string()));
            if inst.block != block || inst.op.is_leaf() || positions[value.index()] != u32::MAX {
                return fault("the instruction does not belong in this block");
            }
            positions[value.index()] = position as u32;
            if inst.op == Op::Phi && (position >= first_non_phi || block == Block::ENTRY) {
                return fault("phis must come first in a block, and not in the entry block");
            }
            if inst.op.is_terminator() != (position + 1 == insts.len()) {
                return fault("a block must end with its one terminator");
            }
            if matches!(inst.op, Op::Alloca { .. }) && block != Block::ENTRY {
                return fault("an `alloca` outside the entry block is not supported");
            }
            self.check_types(value).map_err(|cause| (Some(value), cause))?;
        }
        Ok(())
    }

    fn check_uses(&self, cfg: &Cfg, positions: &[u32], user: Value) -> Result<(), String> {
        let function = self.function;
        let block = function[user].block;
        let check = |value: Value, at: Block, before: u32| {
            let home = function[value].block;
            let position = positions[value.index()];
            let available = function[value].op.is_leaf()
                || position != u32::MAX
                    && if home == at { position < before } else { cfg.reaches(home) && cfg.dominates(home, at) };
            if available { Ok(()) } else { Err(format!("{} does not dominate this use", describe(function, value))) }
        };
        if function[user].op != Op::Phi {
            for &value in function.args(user) {
                check(value, block, positions[user.index()])?;
            }
            return Ok(());
        }
        let predecessors = cfg.predecessors(block);
        let mut seen = smallvec::SmallVec::<[bool; 16]>::from_elem(false, predecessors.len());
        for (&value, &from) in function.args(user).iter().zip(function.targets(user)) {
            if !cfg.reaches(from) && function.successors(from).contains(&block) {
                continue;
            }
            match predecessors.binary_search_by_key(&cfg.rank(from), |&it| cfg.rank(it)) {
                Ok(at) if !seen[at] => seen[at] = true,
                Ok(_) => return Err(format!("the phi has two values for {}", describe_block(function, from))),
                Err(_) => return Err(format!("{} is not a predecessor", describe_block(function, from))),
            }
            check(value, from, u32::MAX)?;
        }
        match seen.iter().position(|&seen| !seen) {
            Some(at) => Err(format!("the phi has no value for {}", describe_block(function, predecessors[at]))),
            None => Ok(()),
        }
    }

    fn check_types(&self, value: Value) -> Result<(), String> {
        let function = self.function;
        let op = function[value].op;
        let ty = function.ty(value);
        let types: smallvec::SmallVec<[Type; 8]> = function.args(value).iter().map(|&arg| function.ty(arg)).collect();
        let result = (ty != Type::VOID).then_some(ty);
        let is_supported = |ty: Type| is_value_type(ty) || can_be_split(op, ty);
        if let Some(bad) = types.iter().copied().chain(result).find(|&ty| !is_supported(ty)) {
            return Err(format!("a value of type {bad} is not supported"));
        }
        if !self.is_well_typed(value, &types) {
            let types: Vec<String> = types.iter().map(Type::to_string).collect();
            let name = op.name();
            if let Some(builtin) = function.builtin(value) {
                return Err(format!("`{}` cannot take ({}) and give {ty} here", builtin.name(), types[1..].join(", ")));
            }
            let types = types.join(", ");
            return Err(match op {
                Op::Return => format!("the function returns {}, not ({types})", self.signature.result.ty),
                Op::Call(_) => format!("a call with ({types}) that gives {ty} does not match its callee"),
                _ if ty == Type::VOID => format!("`{name}` cannot take ({types})"),
                _ => format!("`{name}` cannot take ({types}) and give {ty}"),
            });
        }
        if op == Op::Switch {
            let mut cases: Vec<_> = function.args(value)[1..].iter().map(|&case| function.as_constant(case)).collect();
            cases.sort_unstable();
            if cases.contains(&None) || cases.windows(2).any(|pair| pair[0] == pair[1]) {
                return Err("the cases of a `switch` must be distinct constants".into());
            }
        }
        Ok(())
    }

    fn is_well_typed(&self, value: Value, types: &[Type]) -> bool {
        use Op::*;
        let function = self.function;
        let op = function[value].op;
        let ty = function.ty(value);
        let uniform = |count: usize| types.len() == count && types.iter().all(|&it| it == ty);
        let is_index = |it: Type| it.is_int() && it.is_scalar();
        let void = ty == Type::VOID;
        let targets = function.targets(value).len();
        let in_memory = |it: Type| it.is_vector() && !it.is_bool();
        match (op, types) {
            (Add | Sub | Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr | And | Or | Xor, _)
            | (SMin | SMax | UMin | UMax | SAddSat | UAddSat | SSubSat | USubSat | Average | AbsDiff, _) => {
                ty.is_int() && uniform(2)
            }
            (SMulHigh | UMulHigh, _) => ty.is_int() && ty.bits() <= 64 && uniform(2),
            (MulRounded, _) => ty.element() == Type::I16 && uniform(2),
            (BitCompress, _) => is_index(ty) && ty.bits() <= 64 && uniform(2),
            (RoughReciprocal | RoughReciprocalRoot, _) => ty.element() == Type::F32 && uniform(1),
            (FpToSiWrap, &[from]) => from.is_float() && ty == from.with_element(Type::I32),
            (Lookup, &[table, index]) => {
                in_memory(table) && table.lanes().is_power_of_two() && index.is_int() && ty == index.with_element(table)
            }
            (Prefetch(_), &[Type::PTR]) => void,
            (Abs | Ctpop | Ctlz | Cttz | BitReverse, _) => ty.is_int() && uniform(1),
            (Bswap, _) => ty.is_int() && ty.bits().is_multiple_of(16) && uniform(1),
            (Fshl | Fshr, _) => ty.is_int() && uniform(3),
            (SCmp | UCmp, &[a, b]) => a == b && a.is_int() && ty.is_int() && ty.bits() > 1 && a.with_element(ty) == ty,
            (Overflows(_), &[a, b]) => a == b && a.is_int() && ty == a.as_bool(),
            (FAdd | FSub | FMul | FDiv | FRem | CopySign | MinNum | MaxNum | Minimum | Maximum, _) => {
                ty.is_float() && uniform(2)
            }
            (FNeg | FAbs | Sqrt | Floor | Ceil | FTrunc | Round | RoundEven | Fence, _) => ty.is_float() && uniform(1),
            (Fma | FMulAdd, _) => ty.is_float() && uniform(3),
            (Math(math), _) => ty.is_float() && uniform(math.arity()),
            (Freeze, _) => uniform(1),
            (ICmp(_), &[a, b]) => a == b && (a.is_int() || a.is_ptr()) && ty == a.as_bool(),
            (FCmp(_), &[a, b]) => a == b && a.is_float() && ty == a.as_bool(),
            (Select, &[test, a, b]) => {
                a == ty && b == ty && (test == Type::I1 || ty.is_vector() && test == ty.as_bool())
            }
            (Gep(_), &[base, index]) => {
                let shape = if base.is_vector() { base } else { index.with_element(Type::PTR) };
                base.is_ptr() && index.is_int() && ty == shape && (index.is_scalar() || index.as_bool() == ty.as_bool())
            }
            (Splat, &[scalar]) => ty.is_vector() && scalar == ty.element(),
            (Shuffle(mask), &[first, ..]) => {
                let mask = function.words(mask);
                let limit = u64::from(first.lanes()) * types.len() as u64;
                first.is_vector()
                    && types.iter().all(|&it| it == first)
                    && ty == Type::vector(first.element(), mask.len() as u32)
                    && mask.iter().all(|&lane| lane < limit || lane == POISON_LANE)
            }
            (ExtractLane, &[vector, index]) => vector.is_vector() && ty == vector.element() && is_index(index),
            (InsertLane, &[vector, lane, index]) => {
                vector.is_vector() && ty == vector && lane == ty.element() && is_index(index)
            }
            (Reduce(kind), &[ref start @ .., vector]) => {
                let is_float = kind as u8 >= super::ReduceOp::FAdd as u8;
                vector.is_vector()
                    && ty == vector.element()
                    && if is_float { ty.is_float() } else { ty.is_int() }
                    && if kind.rounds() { start == [ty] } else { start.is_empty() }
            }
            (LaneMask, &[Type::I64, Type::I64]) => ty.is_vector() && ty.is_bool(),
            (CountLanes | FirstLane, &[mask]) => {
                mask.is_vector() && mask.is_bool() && mask.lanes() <= 64 && ty == Type::I64
            }
            (Dot(kind), &[sums, a, b]) => {
                let factors = Type::vector(Type::int(32 / kind.group()), ty.lanes() * kind.group());
                ty.is_vector() && ty.element() == Type::I32 && sums == ty && a == factors && b == factors
            }
            (SumAbsDiff, &[a, b]) => {
                ty.is_vector() && ty.element() == Type::I64 && a == b && a == Type::vector(Type::I8, ty.lanes() * 8)
            }
            (ExtractValue(field), &[pair]) => pair.is_pair() && field < 2 && ty == pair.field(field),
            (InsertValue(field), &[pair, new]) => ty.is_pair() && field < 2 && pair == ty && new == ty.field(field),
            (Load(_), &[Type::PTR]) => !void,
            (Store(_), &[Type::PTR, _]) => void,
            (MaskedLoad(_) | ExpandLoad(_), &[Type::PTR, mask, other]) => {
                in_memory(ty) && mask == ty.as_bool() && other == ty
            }
            (MaskedStore(_) | CompressStore(_), &[Type::PTR, stored, mask]) => {
                void && in_memory(stored) && mask == stored.as_bool()
            }
            (Gather(_), &[addresses, mask, other]) => {
                in_memory(ty) && addresses == ty.with_element(Type::PTR) && mask == ty.as_bool() && other == ty
            }
            (Scatter(_), &[addresses, stored, mask]) => {
                void && in_memory(stored) && addresses == stored.with_element(Type::PTR) && mask == stored.as_bool()
            }
            (Alloca { .. }, []) => ty == Type::PTR,
            (MemSet, &[Type::PTR, Type::I8, length]) | (MemCpy | MemMove, &[Type::PTR, Type::PTR, length]) => {
                void && is_index(length)
            }
            (Call(site), &[Type::PTR, ref passed @ ..]) => match function.builtin(value) {
                Some(Builtin::StartArguments) if !self.signature.variadic => false,
                Some(builtin) => builtin.accepts(passed, ty),
                None => function.calls[site as usize].is_indirect || matches_callee(self.module, function, value),
            },
            (DeclareScope(_) | Unreachable, []) => void,
            (Phi, _) => !void && uniform(targets),
            (Jump, []) => targets == 1,
            (Branch, &[Type::I1]) => targets == 2,
            (Switch, &[tested, ..]) => {
                is_index(tested) && types.iter().all(|&it| it == tested) && targets == types.len()
            }
            (Return, []) => self.signature.result.ty == Type::VOID,
            (Return, &[returned]) => self.signature.result.ty == returned,
            (_, &[from]) => is_valid_cast(op, from, ty),
            _ => false,
        }
    }
}

/// Whether a call passes and takes the types of its callee, if that is known.
pub(crate) fn matches_callee(module: &Module, function: &Function, call: Value) -> bool {
    let (&callee, passed) = function.args(call).split_first().expect("a call has a callee");
    let Op::Address(symbol) = function[callee].op else { return true };
    let definition = module.items.get_index(symbol.0 as usize).map(|(_, item)| &item.definition);
    let Some(Definition::Function { signature, .. }) = definition else { return false };
    signature.result.ty == function.ty(call) && signature.takes(passed.iter().map(|&arg| function.ty(arg)))
}

fn is_valid_cast(op: Op, from: Type, to: Type) -> bool {
    if from.is_pair() || to.is_pair() || to == Type::VOID {
        return false;
    }
    let same_shape = from.with_element(to) == to;
    let ints = from.is_int() && to.is_int();
    let floats = from.is_float() && to.is_float();
    match op {
        Op::Bitcast => from.is_ptr() == to.is_ptr() && from.bits() * from.lanes() == to.bits() * to.lanes(),
        Op::Trunc | Op::PackSigned | Op::PackUnsigned => same_shape && ints && to.bits() < from.bits(),
        Op::ZExt | Op::SExt => same_shape && ints && to.bits() > from.bits(),
        Op::FpTrunc => same_shape && floats && to.bits() < from.bits(),
        Op::FpExt => same_shape && floats && to.bits() > from.bits(),
        Op::FpToSi | Op::FpToUi | Op::FpToSiSat | Op::FpToUiSat => same_shape && from.is_float() && to.is_int(),
        Op::SiToFp | Op::UiToFp => same_shape && from.is_int() && to.is_float(),
        Op::PtrToInt => same_shape && from.is_ptr() && to.is_int(),
        Op::IntToPtr => same_shape && from.is_int() && to.is_ptr(),
        _ => false,
    }
}
