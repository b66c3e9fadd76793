//! The body of a function: dense tables of values and blocks, cheap to clone.

mod constants;
mod edges;

use std::mem::discriminant;
use std::ops::{Index, IndexMut, Range};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{CallSite, Chance, Flags, LoopHints, Op, Signature, Symbol, Type};

/// A parameter, a constant or the result of an instruction, in one function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Value(pub(crate) u32);

/// A basic block of one function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Block(pub(crate) u32);

impl Value {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Block {
    pub(crate) const ENTRY: Block = Block(0);
    /// Where leaves and unplaced instructions lie.
    pub(crate) const NONE: Block = Block(u32::MAX);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// The entry of a shuffle mask that leaves its lane poison.
pub(crate) const POISON_LANE: u64 = u64::MAX;

/// A run of entries in one of a function's pools.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub(crate) struct Span {
    start: u32,
    len: u32,
}

impl Span {
    pub(super) fn as_word(self) -> u64 {
        u64::from(self.start) << 32 | u64::from(self.len)
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }

    pub(crate) fn store<T>(pool: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Span {
        let start = pool.len() as u32;
        pool.extend(items);
        Span { start, len: pool.len() as u32 - start }
    }

    /// The same for a few entries, which are not worth a call to `memcpy`.
    #[inline]
    fn store_few<T: Copy>(pool: &mut Vec<T>, items: &[T]) -> Span {
        let start = pool.len() as u32;
        for &item in items {
            pool.push(item);
        }
        Span { start, len: items.len() as u32 }
    }

    /// Adds an entry, first moving the run to the pool's end unless it is there.
    fn push<T: Copy>(&mut self, pool: &mut Vec<T>, item: T) {
        if self.range().end != pool.len() {
            let start = pool.len() as u32;
            pool.extend_from_within(self.range());
            self.start = start;
        }
        pool.push(item);
        self.len += 1;
    }
}

/// How a value is made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inst {
    pub op: Op,
    pub ty: Type,
    pub flags: Flags,
    pub block: Block,
    /// The line of the text that it was read from, or zero.
    pub line: u32,
    /// For a condition.
    pub chance: Chance,
    /// Whether the folder has found nothing to do for it, with the operands that it has now.
    pub is_folded: bool,
    args: Span,
    targets: Span,
}

/// A block's name. Names need not be unique; printers make them so.
#[derive(Clone, Debug)]
pub(crate) enum Label {
    Unnamed,
    Generated(&'static str),
    Given(Arc<str>),
}

impl Label {
    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Label::Unnamed => None,
            Label::Generated(text) => Some(text),
            Label::Given(text) => Some(text),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct BlockData {
    pub label: Label,
    /// Phis, other instructions, one terminator. Empty once the block is removed.
    pub insts: SmallVec<[Value; 24]>,
    /// Whether the block is expected to run rarely.
    pub cold: bool,
    /// What the front end says about the loop that this block heads.
    pub hints: LoopHints,
}

/// What a front end asks of the code of one function.
#[derive(Clone, Copy, PartialEq, Debug, Default)]
pub(crate) struct FunctionAttributes {
    /// `noinline`.
    pub stays_a_call: bool,
    /// `optsize`, `minsize` or `cold`: its code should be small.
    pub is_small: bool,
    /// It is mostly decisions, as program logic is. The pass `weigh` finds that out.
    pub is_intricate: bool,
    /// `"no-signed-zeros-fp-math"`.
    pub ignores_zero_sign: bool,
    /// `noimplicitfloat`: only its own floats and vectors may be in vector registers.
    pub avoids_vectors: bool,
    /// `noredzone`.
    pub avoids_red_zone: bool,
    /// `"no_caller_saved_registers"`.
    pub keeps_all_registers: bool,
    /// `alignstack`: the stack may come unaligned, and must be aligned so.
    pub stack_align_log2: Option<u8>,
    /// The function that an unwinder asks about it, if it catches or resumes.
    pub personality: Option<Symbol>,
    /// The alignment of its first instruction.
    pub align_log2: u8,
}

/// What the front end said about some values. Copies of a function share it.
#[derive(Clone, Debug, Default)]
struct Notes {
    names: FxHashMap<Value, Box<str>>,
    source_file: Option<Arc<str>>,
    source_lines: FxHashMap<u32, u32>,
    readable_bytes: FxHashMap<Value, u64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    insts: Vec<Inst>,
    blocks: Vec<BlockData>,
    operands: Vec<Value>,
    targets: Vec<Block>,
    words: Vec<u64>,
    /// The constants that fit a word.
    constants: FxHashMap<(u64, Type), Value>,
    /// The other constants, and the addresses.
    leaves: FxHashMap<(Op, Type), Value>,
    notes: Arc<Notes>,
    pub calls: Vec<CallSite>,
    pub attributes: FunctionAttributes,
}

impl Function {
    /// A function with no blocks. Parameter `i` is `Value(i)`.
    pub fn new(signature: &Signature) -> Function {
        let mut function = Function {
            insts: Vec::new(),
            blocks: Vec::new(),
            operands: Vec::new(),
            targets: Vec::new(),
            words: Vec::new(),
            constants: FxHashMap::default(),
            leaves: FxHashMap::default(),
            notes: Arc::default(),
            calls: Vec::new(),
            attributes: FunctionAttributes::default(),
        };
        for (index, param) in signature.params.iter().enumerate() {
            function.create(Op::Param(index as u32), param.ty, Flags::NONE, &[], &[]);
        }
        function
    }

    /// A copy with room for what vectorizing adds.
    pub fn working_copy(&self) -> Function {
        fn roomy<T: Clone>(items: &[T], room: usize) -> Vec<T> {
            let mut copy = Vec::with_capacity(items.len() + room);
            copy.extend_from_slice(items);
            copy
        }
        let mut constants = FxHashMap::with_capacity_and_hasher(self.constants.len() + 40, Default::default());
        constants.extend(&self.constants);
        Function {
            insts: roomy(&self.insts, 320),
            blocks: roomy(&self.blocks, 32),
            operands: roomy(&self.operands, 512),
            targets: roomy(&self.targets, 128),
            words: self.words.clone(),
            constants,
            leaves: self.leaves.clone(),
            notes: self.notes.clone(),
            calls: self.calls.clone(),
            attributes: self.attributes,
        }
    }

    pub fn value_count(&self) -> usize {
        self.insts.len()
    }

    /// The number of block handles, removed blocks included.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// All block handles, removed blocks included.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> + use<> {
        (0..self.blocks.len() as u32).map(Block)
    }

    /// The instructions of all blocks.
    pub fn instructions(&self) -> impl Iterator<Item = Value> {
        self.blocks.iter().flat_map(|block| block.insts.iter().copied())
    }

    pub fn add_block(&mut self, label: Label) -> Block {
        self.blocks.push(BlockData { label, insts: SmallVec::new(), cold: false, hints: LoopHints::default() });
        Block(self.blocks.len() as u32 - 1)
    }

    /// Makes an instruction that lies in no block yet.
    pub fn create(&mut self, op: Op, ty: Type, flags: Flags, args: &[Value], targets: &[Block]) -> Value {
        let args = Span::store_few(&mut self.operands, args);
        let targets = Span::store_few(&mut self.targets, targets);
        let chance = Chance::UNKNOWN;
        self.insts.push(Inst { op, ty, flags, block: Block::NONE, line: 0, chance, is_folded: false, args, targets });
        Value(self.insts.len() as u32 - 1)
    }

    /// Makes an instruction like `original`, with the same operands, that lies in no block yet.
    pub fn duplicate(&mut self, original: Value) -> Value {
        fn repeat<T: Copy>(span: Span, pool: &mut Vec<T>) -> Span {
            pool.extend_from_within(span.range());
            Span { start: pool.len() as u32 - span.len, ..span }
        }
        let inst = self[original];
        let args = repeat(inst.args, &mut self.operands);
        let targets = repeat(inst.targets, &mut self.targets);
        self.insts.push(Inst { block: Block::NONE, args, targets, ..inst });
        Value(self.insts.len() as u32 - 1)
    }

    /// Makes an instruction compute something else of its type, so that its users need not change.
    pub fn redefine(&mut self, value: Value, op: Op, flags: Flags, args: &[Value]) {
        self[value].op = op;
        self[value].flags = flags;
        self[value].targets = Span::default();
        self.set_args(value, args);
    }

    /// Redefines a phi, and moves it behind the other phis.
    pub fn redefine_phi(&mut self, phi: Value, op: Op, flags: Flags, args: &[Value]) {
        let block = self[phi].block;
        self[block].insts.retain(|&mut value| value != phi);
        self.redefine(phi, op, flags, args);
        let position = self.first_non_phi(block);
        self[block].insts.insert(position, phi);
    }

    /// Places an instruction at the very end of a block.
    #[inline]
    pub fn append(&mut self, block: Block, value: Value) {
        self[value].block = block;
        self[block].insts.push(value);
    }

    /// Places an instruction where its kind belongs: a phi after the last phi, anything else
    /// before the terminator, or at the end if there is none yet.
    pub fn place(&mut self, block: Block, value: Value) {
        let position = match self[value].op {
            Op::Phi => self.first_non_phi(block),
            _ if self.terminator(block).is_some() => self[block].insts.len() - 1,
            _ => return self.append(block, value),
        };
        self[value].block = block;
        self[block].insts.insert(position, value);
    }

    /// Takes the instructions that `stays` does not accept out of their blocks.
    pub fn retain(&mut self, stays: impl Fn(Value) -> bool) {
        for block in &mut self.blocks {
            let list = block.insts.as_mut_slice();
            let mut kept = 0;
            for position in 0..list.len() {
                let value = list[position];
                list[kept] = value;
                if stays(value) { kept += 1 } else { self.insts[value.index()].block = Block::NONE }
            }
            block.insts.truncate(kept);
        }
    }

    pub fn first_non_phi(&self, block: Block) -> usize {
        const FEW: usize = 32;
        let insts = &self[block].insts;
        let is_phi = |value: &Value| self[*value].op == Op::Phi;
        match insts.get(FEW) {
            Some(value) if is_phi(value) => insts.partition_point(is_phi),
            _ => insts.iter().take_while(|value| is_phi(value)).count(),
        }
    }

    pub fn phis(&self, block: Block) -> &[Value] {
        &self[block].insts[..self.first_non_phi(block)]
    }

    #[inline]
    pub fn terminator(&self, block: Block) -> Option<Value> {
        self[block].insts.last().copied().filter(|&last| self[last].op.is_terminator())
    }

    /// The targets of the block's terminator; one block may occur several times.
    #[inline]
    pub fn successors(&self, block: Block) -> &[Block] {
        // Only a terminator and a phi have targets.
        self[block].insts.last().filter(|&&last| self[last].op != Op::Phi).map_or(&[], |&last| self.targets(last))
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self[value].ty
    }

    #[inline]
    pub fn args(&self, value: Value) -> &[Value] {
        &self.operands[self[value].args.range()]
    }

    #[inline]
    pub fn args_mut(&mut self, value: Value) -> &mut [Value] {
        self[value].is_folded = false;
        let range = self[value].args.range();
        &mut self.operands[range]
    }

    pub fn set_args(&mut self, value: Value, args: &[Value]) {
        self[value].is_folded = false;
        self[value].args = Span::store_few(&mut self.operands, args);
    }

    /// A terminator's successors, or the predecessors that a phi's operands come from.
    #[inline]
    pub fn targets(&self, value: Value) -> &[Block] {
        &self.targets[self[value].targets.range()]
    }

    pub fn targets_mut(&mut self, value: Value) -> &mut [Block] {
        let range = self[value].targets.range();
        &mut self.targets[range]
    }

    /// The operands of `value`, if `op` makes it.
    #[inline]
    pub fn made_by<const N: usize>(&self, value: Value, op: Op) -> Option<[Value; N]> {
        // Comparing the variants alone is much quicker, and mostly enough.
        if discriminant(&self[value].op) == discriminant(&op) && self[value].op == op {
            self.args(value).try_into().ok()
        } else {
            None
        }
    }

    pub fn name(&self, value: Value) -> Option<&str> {
        self.notes.names.get(&value).map(|name| &**name)
    }

    pub fn set_name(&mut self, value: Value, name: &str) {
        Arc::make_mut(&mut self.notes).names.insert(value, name.into());
    }

    /// The line of the front end's source that debug info gives for an instruction.
    pub fn source_line(&self, value: Value) -> Option<u32> {
        self.notes.source_lines.get(&self[value].line).copied()
    }

    /// The file that those lines are in.
    pub fn source_file(&self) -> Option<&Arc<str>> {
        self.notes.source_file.as_ref()
    }

    pub fn set_source_file(&mut self, path: &str) {
        Arc::make_mut(&mut self.notes).source_file = Some(path.into());
    }

    /// Notes the source line of all that comes from one line of the text.
    pub fn set_source_line(&mut self, text_line: u32, source_line: u32) {
        Arc::make_mut(&mut self.notes).source_lines.insert(text_line, source_line);
    }

    /// How many bytes can be read from a parameter or a loaded pointer without a fault.
    pub fn readable_bytes(&self, pointer: Value) -> u64 {
        self.notes.readable_bytes.get(&pointer).copied().unwrap_or(0)
    }

    pub fn set_readable_bytes(&mut self, pointer: Value, bytes: u64) {
        Arc::make_mut(&mut self.notes).readable_bytes.insert(pointer, bytes);
    }

    /// Whether running `op` where the program would not have does no harm.
    #[inline]
    pub fn is_speculatable(&self, op: Op, args: &[Value]) -> bool {
        match op {
            Op::UDiv | Op::URem => self.as_constant(args[1]).is_some_and(|divisor| divisor != 0),
            Op::SDiv | Op::SRem => self.as_int(args[1]).is_some_and(|divisor| divisor != 0 && divisor != -1),
            Op::Call(site) => self.calls[site as usize].effects.speculatable,
            _ => op.is_pure(),
        }
    }

    /// Whether the instruction may read or write memory, or state that the program cannot reach.
    pub fn touches_memory(&self, value: Value) -> bool {
        match self[value].op {
            Op::Call(site) => {
                let effects = self.calls[site as usize].effects;
                effects.reads || effects.writes || effects.hidden_state
            }
            op => op.access().is_some() || matches!(op, Op::MemSet | Op::MemCpy | Op::MemMove),
        }
    }

    /// Whether the instruction must stay even if nothing uses its result.
    #[inline]
    pub fn has_effect(&self, value: Value) -> bool {
        match self[value].op {
            Op::Load(access) => access.volatile,
            Op::MaskedLoad(_) | Op::Gather(_) | Op::ExpandLoad(_) | Op::Alloca { .. } | Op::Phi => false,
            Op::Call(site) => self.calls[site as usize].effects.is_observable(),
            op => !op.is_pure(),
        }
    }
}

impl Index<Value> for Function {
    type Output = Inst;
    #[inline]
    fn index(&self, value: Value) -> &Inst {
        &self.insts[value.index()]
    }
}

impl IndexMut<Value> for Function {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.insts[value.index()]
    }
}

impl Index<Block> for Function {
    type Output = BlockData;
    #[inline]
    fn index(&self, block: Block) -> &BlockData {
        &self.blocks[block.index()]
    }
}

impl IndexMut<Block> for Function {
    #[inline]
    fn index_mut(&mut self, block: Block) -> &mut BlockData {
        &mut self.blocks[block.index()]
    }
}
