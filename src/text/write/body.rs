//! Prints the reachable blocks of a function, with idioms spelled out and every name unique.

use std::fmt;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::metadata::Nodes;
use super::{Writer, extension_text, joined};
use crate::ir::idiom::without_idioms;
use crate::ir::{
    Access, Block, Cfg, Function, FunctionAttributes, LoopHints, Module, Op, POISON_LANE, Param, Quoted, Signature,
    Type, Value, constant_text,
};

pub(super) struct Body<'a> {
    pub module: &'a Module,
    signature: &'a Signature,
    pub function: &'a Function,
    pub cfg: &'a Cfg,
    intrinsics: &'a mut IndexSet<String>,
    metadata: &'a mut Nodes,
    pub names: Names,
    /// The slot of the pending exception, or nothing.
    pub pending: String,
    /// For each instruction that ends a block in the text alone, the label of that block and of the next.
    pub continuations: FxHashMap<Value, [String; 2]>,
    loop_nodes: FxHashMap<Block, String>,
    /// Whether some loop's iterations are independent; one access group then holds every access.
    has_parallel_loop: bool,
}

impl Writer<'_, '_, '_> {
    /// Prints all that follows a function's name.
    pub(super) fn body(&mut self, signature: &Signature, attributes: &str, function: &Function) -> fmt::Result {
        let function = &without_idioms(function);
        let cfg = &Cfg::new(function);
        let mut body = Body {
            module: self.module,
            signature,
            pending: String::new(),
            continuations: FxHashMap::default(),
            function,
            cfg,
            intrinsics: &mut self.intrinsics,
            metadata: &mut self.metadata,
            names: Names::new(function, cfg, signature.params.len()),
            loop_nodes: FxHashMap::default(),
            has_parallel_loop: cfg.order().iter().any(|&block| function[block].hints.independent),
        };
        body.name_continuations();
        let params =
            (0..).map(Value).zip(&signature.params).skip(signature.spread.is_some().into()).map(|(value, &param)| {
                let readable = match function.readable_bytes(value) {
                    bytes @ 1.. if param.ty.is_ptr() => format!(" dereferenceable({bytes})"),
                    _ => String::new(),
                };
                format!("{}{readable} {}", param_text(signature, value.index()), body.value(value))
            });
        let code = code_text(function.attributes) + features_text(signature.register_bits);
        let align = match function.attributes.align_log2 {
            0 => String::new(),
            log2 => format!(" align {}", 1_u64 << log2),
        };
        let params = joined(params.chain(signature.variadic.then(|| "...".into())));
        let personality =
            function.attributes.personality.map(|it| format!(" personality ptr {}", self.module.symbol_text(it)));
        writeln!(self.out, "({params}){code}{attributes}{align}{} {{", personality.unwrap_or_default())?;
        for &block in cfg.order() {
            let gap = if block == Block::ENTRY { "" } else { "\n" };
            writeln!(self.out, "{gap}{}:", &body.names.blocks[block.index()][1..])?;
            if block == Block::ENTRY {
                body.slots(signature.spread.as_ref()).iter().try_for_each(|slot| writeln!(self.out, "  {slot}"))?;
            }
            for &value in &function[block].insts {
                if let Some(statement) = body.statement(value) {
                    writeln!(self.out, "  {statement}")?;
                }
            }
        }
        writeln!(self.out, "}}")
    }
}

/// The attributes, each with a space before it.
fn code_text(code: FunctionAttributes) -> String {
    let words = [
        (code.stays_a_call, " noinline"),
        (code.is_small, " optsize"),
        (code.is_intricate, r#" "vplan-intricate""#),
        (code.avoids_vectors, " noimplicitfloat"),
        (code.avoids_red_zone, " noredzone"),
        (code.keeps_all_registers, r#" "no_caller_saved_registers""#),
        (code.ignores_zero_sign, r#" "no-signed-zeros-fp-math"="true""#),
    ];
    let mut text: String = words.iter().filter(|(is_set, _)| *is_set).map(|&(_, word)| word).collect();
    if let Some(log2) = code.stack_align_log2 {
        text += &format!(" alignstack({})", 1_u64 << log2);
    }
    text
}

/// The attribute that makes vectors travel in registers of this width, with a space before it.
fn features_text(register_bits: Option<u16>) -> &'static str {
    match register_bits {
        None => "",
        Some(..=128) => r#" "target-features"="-avx""#,
        Some(129..=256) => r#" "target-features"="+avx,-avx512f""#,
        Some(_) => r#" "target-features"="+avx512f""#,
    }
}

pub(super) fn param_text(signature: &Signature, index: usize) -> String {
    let param = signature.params[index];
    let noalias = if param.noalias { "noalias " } else { "" };
    let result = result_address_text(signature.result_address == Some(index), signature.result.ty);
    format!("{} {noalias}{result}{}", param.ty, passing_text(param)).trim_end().into()
}

/// LLVM allows `sret` only where nothing is returned.
pub(super) fn result_address_text(is_result_address: bool, result: Type) -> &'static str {
    if is_result_address && result == Type::VOID { "sret(i8) " } else { "" }
}

/// The attributes that say how it travels, each with a space after it.
pub(super) fn passing_text(param: Param) -> String {
    let copied = param.copied.map(|it| format!("byval([{} x i8]) align {} ", it.bytes, 1_u64 << it.align_log2));
    copied.unwrap_or_default() + extension_text(param.extension)
}

/// The name of each value and block, with its sigil.
pub(super) struct Names {
    values: Vec<String>,
    blocks: Vec<String>,
    /// The label under which each block ends.
    pub block_ends: Vec<String>,
    taken: FxHashSet<String>,
    /// The last suffix that each wanted name was given.
    suffixes: FxHashMap<String, u32>,
    next_number: u32,
}

impl Names {
    fn new(function: &Function, cfg: &Cfg, params: usize) -> Names {
        let mut names = Names {
            values: vec![String::new(); function.value_count()],
            blocks: vec![String::new(); function.block_count()],
            block_ends: Vec::new(),
            taken: FxHashSet::default(),
            suffixes: FxHashMap::default(),
            next_number: 0,
        };
        for index in 0..params {
            names.values[index] = names.unique(function.name(Value(index as u32)));
        }
        for &block in cfg.order() {
            names.blocks[block.index()] = names.unique(function[block].label.text());
            for &value in function[block].insts.iter().filter(|&&value| function.ty(value) != Type::VOID) {
                names.values[value.index()] = names.unique(function.name(value));
            }
        }
        Names { block_ends: names.blocks.clone(), ..names }
    }

    /// Numbers must ascend, so a name that is one gives way to the next.
    pub fn unique(&mut self, wanted: Option<&str>) -> String {
        let Some(wanted) = wanted.filter(|it| !it.bytes().all(|byte| byte.is_ascii_digit()) && !it.contains('\0'))
        else {
            self.next_number += 1;
            return format!("%{}", self.next_number - 1);
        };
        let mut name = wanted.to_string();
        while !self.taken.insert(name.clone()) {
            let suffix = self.suffixes.entry(wanted.into()).or_default();
            *suffix += 1;
            name = format!("{wanted}.{suffix}");
        }
        format!("%{}", Quoted(&name))
    }
}

impl Body<'_> {
    pub fn value(&self, value: Value) -> String {
        match self.function[value].op {
            Op::Param(_) => self.names.values[value.index()].clone(),
            op if op.is_leaf() => constant_text(self.module, self.function, value),
            _ => self.names.values[value.index()].clone(),
        }
    }

    pub fn typed(&self, value: Value) -> String {
        format!("{} {}", self.function.ty(value), self.value(value))
    }

    pub fn all_typed(&self, values: &[Value]) -> String {
        joined(values.iter().map(|&value| self.typed(value)))
    }

    fn label(&self, block: Block) -> String {
        format!("label {}", self.names.blocks[block.index()])
    }

    fn statement(&mut self, value: Value) -> Option<String> {
        let function = self.function;
        let name = self.value(value);
        Some(match function[value].op {
            Op::DeclareScope(scope) => {
                let list = self.metadata.scope_list([scope].into_iter())?;
                self.intrinsics.insert("declare void @llvm.experimental.noalias.scope.decl(metadata)".into());
                format!("call void @llvm.experimental.noalias.scope.decl(metadata {list})")
            }
            Op::Overflows(kind) => {
                let args = function.args(value);
                let both = self.names.unique(Some("checked"));
                let ty = function.ty(args[0]);
                let pair = Type::pair(ty, ty.as_bool());
                let intrinsic = format!("{}.with.overflow", kind.keyword());
                let callee = self.declare(&intrinsic, &[ty], pair, &[ty, ty]);
                format!(
                    "{both} = call {pair} {callee}({})\n  {name} = extractvalue {pair} {both}, 1",
                    self.all_typed(args)
                )
            }
            Op::Call(site) => self.call_statement(value, &function.calls[site as usize]),
            Op::Return if self.signature.spread.is_some() => self.return_spread(self.signature.spread.as_ref()?),
            _ if function.ty(value) == Type::VOID => self.instruction(value) + &self.attachments(value),
            _ => format!("{name} = {}{}", self.instruction(value), self.attachments(value)),
        })
    }

    fn instruction(&mut self, value: Value) -> String {
        let function = self.function;
        let op = function[value].op;
        let ty = function.ty(value);
        let args = function.args(value);
        let targets = function.targets(value);
        let name = op.name();
        let flags = function[value].flags & op.allowed_flags(ty);
        let is_in = |table: &[(Op, &str)]| table.iter().any(|&(it, _)| it == op);
        let both = || format!("{}, {}", self.typed(args[0]), self.value(args[1]));
        let volatile = if op.access().is_some_and(|access| !access.is_plain()) { " volatile" } else { "" };
        let align = |log2: u8| format!("align {}", 1_u64 << log2);
        match op {
            _ if is_in(Op::BINARY_INSTRUCTIONS) => format!("{name}{flags} {}", both()),
            _ if is_in(Op::CAST_INSTRUCTIONS) => format!("{name}{flags} {} to {ty}", self.typed(args[0])),
            Op::ICmp(predicate) => format!("icmp {} {}", predicate.keyword(), both()),
            Op::FCmp(predicate) => format!("fcmp{flags} {} {}", predicate.keyword(), both()),
            Op::Gep(1) => format!("{name}{flags} i8, {}", self.all_typed(args)),
            Op::Gep(scale) => format!("{name}{flags} [{scale} x i8], {}", self.all_typed(args)),
            Op::Return if args.is_empty() => "ret void".into(),
            Op::FNeg | Op::Freeze | Op::Select | Op::ExtractLane | Op::InsertLane | Op::Return => {
                format!("{name}{flags} {}", self.all_typed(args))
            }
            Op::ExtractValue(field) | Op::InsertValue(field) => format!("{name} {}, {field}", self.all_typed(args)),
            Op::Shuffle(mask) => format!("{name} {}, {}", self.all_typed(args), mask_text(function.words(mask))),
            Op::Load(access) => format!("load{volatile} {ty}, {}, {}", self.typed(args[0]), align(access.align_log2)),
            Op::Store(access) => {
                format!("store{volatile} {}, {}", self.all_typed(&[args[1], args[0]]), align(access.align_log2))
            }
            Op::Alloca { bytes, align_log2 } => format!("alloca [{bytes} x i8], {}", align(align_log2)),

            Op::Phi => format!("phi{flags} {ty} {}", self.incoming(value)),
            Op::Jump => format!("br {}", self.label(targets[0])),
            Op::Branch => format!("br {}, {}, {}", self.typed(args[0]), self.label(targets[0]), self.label(targets[1])),
            Op::Switch => {
                let case = |at: usize| format!("{}, {}", self.typed(args[at]), self.label(targets[at]));
                let cases: String = (1..args.len()).map(|at| format!("    {}\n", case(at))).collect();
                format!("switch {} [\n{cases}  ]", case(0))
            }
            Op::Unreachable => name.into(),
            Op::Prefetch(locality) => {
                let callee = self.declare(name, &[Type::PTR], ty, &[Type::PTR, Type::I32, Type::I32, Type::I32]);
                format!("call void {callee}({}, i32 0, i32 {locality}, i32 1)", self.typed(args[0]))
            }
            _ => match op.access() {
                Some(access) => format!("call {ty} {}", self.masked_access(value, access)),
                None => format!("call{flags} {ty} {}", self.intrinsic(op, ty, args, false)),
            },
        }
    }

    /// LLVM wants one entry for each edge, where we have one for each predecessor.
    fn incoming(&self, phi: Value) -> String {
        let function = self.function;
        let entries = function.args(phi).iter().zip(function.targets(phi)).filter(|&(_, &from)| self.cfg.reaches(from));
        joined(entries.flat_map(|(&value, &from)| {
            let edges = function.successors(from).iter().filter(|&&to| to == function[phi].block).count();
            vec![format!("[ {}, {} ]", self.value(value), self.names.block_ends[from.index()]); edges]
        }))
    }

    /// `switch` is the last operand of those that have one.
    pub fn intrinsic(&mut self, op: Op, ty: Type, args: &[Value], switch: bool) -> String {
        let mut types: Vec<Type> = args.iter().map(|&arg| self.function.ty(arg)).collect();
        let last = types[types.len() - 1];
        let overloads = match op {
            Op::SCmp | Op::UCmp | Op::FpToSiSat | Op::FpToUiSat | Op::LaneMask => vec![ty, last],
            Op::MemSet => vec![Type::PTR, last],
            Op::MemCpy | Op::MemMove => types.clone(),
            _ => vec![last],
        };
        let has_switch = matches!(op, Op::Abs | Op::Ctlz | Op::Cttz | Op::MemSet | Op::MemCpy | Op::MemMove);
        if has_switch {
            types.push(Type::I1);
        }
        let name =
            if let Op::Reduce(kind) = op { format!("vector.reduce.{}", kind.keyword()) } else { op.name().into() };
        let callee = self.declare(&name, &overloads, ty, &types);
        format!(
            "{callee}({}{})",
            self.all_typed(args),
            if has_switch { format!(", i1 {switch}") } else { String::new() }
        )
    }

    fn masked_access(&mut self, value: Value, access: Access) -> String {
        let function = self.function;
        let op = function[value].op;
        let ty = function.ty(value);
        let args = function.args(value);
        let mut types: Vec<Type> = args.iter().map(|&arg| function.ty(arg)).collect();
        let mut operands: Vec<String> = args.iter().map(|&arg| self.typed(arg)).collect();
        operands[0] = format!("{} align {} {}", types[0], 1_u64 << access.align_log2, self.value(args[0]));
        let overloads = [if ty == Type::VOID { types[1] } else { ty }, types[0]];
        let is_packed = matches!(op, Op::ExpandLoad(_) | Op::CompressStore(_));
        let overloads = if is_packed { &overloads[..1] } else { &overloads[..] };
        if ty == Type::VOID {
            types.swap(0, 1);
            operands.swap(0, 1);
        }
        format!("{}({})", self.declare(op.name(), overloads, ty, &types), joined(operands))
    }

    /// Declares an intrinsic, and returns its full name.
    pub fn declare(&mut self, name: &str, overloads: &[Type], result: Type, params: &[Type]) -> String {
        let callee = overloads.iter().fold(format!("@llvm.{name}"), |name, &ty| format!("{name}.{}", mangled(ty)));
        self.intrinsics.insert(format!("declare {result} {callee}({})", joined(params.iter().map(Type::to_string))));
        callee
    }

    pub fn attachments(&mut self, value: Value) -> String {
        let function = self.function;
        let op = function[value].op;
        let block = function[value].block;
        let targets = function.targets(value);
        let mut text = String::new();
        if let Some(access) = op.access() {
            text = self.metadata.attachments(access, &self.module.alias_tags[usize::from(access.tag)]);
        }
        let mut attach = |name: &str, node: &str| text.extend([", !", name, " ", node]);
        if let (Op::Load(_), Type::PTR, bytes @ 1..) = (op, function.ty(value), function.readable_bytes(value)) {
            attach("dereferenceable", &self.metadata.tuple(&format!("i64 {bytes}")));
        }
        if op.access().is_some_and(|access| access.ahead) {
            attach("vplan.ahead", &self.metadata.tuple(""));
        }
        if self.has_parallel_loop && function.touches_memory(value) {
            attach("llvm.access.group", &self.metadata.access_group());
        }
        let weights = match op {
            Op::Branch if function[targets[0]].cold != function[targets[1]].cold => {
                Some(if function[targets[0]].cold { [1, 2000] } else { [2000, 1] })
            }
            Op::Branch | Op::Select => function[function.args(value)[0]].chance.weights(),
            _ => None,
        };
        if let Some([holds, fails]) = weights {
            attach("prof", &self.metadata.tuple(&format!("!\"branch_weights\", i32 {holds}, i32 {fails}")));
        }
        let is_hinted = |&&to: &&Block| function[to].hints != LoopHints::default() && self.cfg.dominates(to, block);
        if op.is_terminator()
            && let Some(&header) = targets.iter().find(is_hinted)
        {
            let hints = function[header].hints;
            attach("llvm.loop", self.loop_nodes.entry(header).or_insert_with(|| self.metadata.loop_node(hints)));
        }
        text
    }
}

fn mask_text(mask: &[u64]) -> String {
    let lane = |&lane: &u64| if lane == POISON_LANE { "i32 poison".into() } else { format!("i32 {lane}") };
    let is_zero = mask.iter().all(|&lane| lane == 0);
    let lanes = if is_zero { "zeroinitializer".into() } else { format!("<{}>", joined(mask.iter().map(lane))) };
    format!("<{} x i32> {lanes}", mask.len())
}

/// A type as it stands in the name of an intrinsic.
fn mangled(ty: Type) -> String {
    let lanes = if ty.is_vector() { format!("v{}", ty.lanes()) } else { String::new() };
    match ty.element() {
        Type::PTR => format!("{lanes}p0"),
        element => format!("{lanes}{}{}", if element.is_float() { 'f' } else { 'i' }, element.bits()),
    }
}
