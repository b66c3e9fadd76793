//! The machine IR: the instructions of some instruction set, on virtual registers.
//!
//! Selection leaves it in SSA form, under these rules:
//! - [`Function::order`] is a reverse postorder that keeps each loop together, and nothing leads to its first block.
//! - The flags and physical registers never live from one block to the next.
//! - A register may be read at any width. All of a general or mask register is kept, but the bytes
//!   of a vector register beyond [`Function::width`] are undefined.

mod abi;
mod builder;
mod convention;
mod flow;
mod inst;
mod isa;
mod liveness;
mod print;
mod reg;
pub(crate) mod table;

use std::ops::{Index, IndexMut};

use std::sync::Arc;

use gimli::write::CallFrameInstruction;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use abi::Callee;
pub(crate) use builder::Builder;
pub(crate) use convention::{CallingConvention, Passed, Placement, Taken};
pub(crate) use flow::{Flow, Loop};
pub(crate) use inst::{Address, Anchor, Indexing, Inst, Memory, exchange_bits, slot};
pub(crate) use isa::Isa;
pub(crate) use liveness::Liveness;
pub(crate) use reg::{Class, Condition, Reg, RegSet, Width, members, set_bits, span};

use super::Reference;
use crate::ir::{ExceptionType, FunctionAttributes, Handler, Unrolling};
use crate::processor::Target;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct InstId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct BlockId(pub u32);

impl InstId {
    pub const NONE: InstId = InstId(u32::MAX);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl BlockId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where control goes after a block's last instruction.
#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) enum Exit {
    /// The block ends in a return or a trap.
    None,
    Jump(BlockId),
    /// To the first block if the flags meet the condition, else to the second.
    Branch(Condition, [BlockId; 2]),
    /// The block ends in a jump through the table of this number, to one of these.
    Table(u32, Box<[BlockId]>),
}

impl Exit {
    pub fn targets(&self) -> &[BlockId] {
        match self {
            Exit::None => &[],
            Exit::Jump(target) => std::slice::from_ref(target),
            Exit::Branch(_, targets) => targets,
            Exit::Table(_, targets) => targets,
        }
    }

    pub fn targets_mut(&mut self) -> &mut [BlockId] {
        match self {
            Exit::None => &mut [],
            Exit::Jump(target) => std::slice::from_mut(target),
            Exit::Branch(_, targets) => targets,
            Exit::Table(_, targets) => targets,
        }
    }

    pub fn reads_flags(&self) -> bool {
        matches!(self, Exit::Branch(..))
    }
}

pub(crate) type InstList = SmallVec<[InstId; 20]>;

#[derive(Clone, Debug)]
pub(crate) struct Block {
    /// Phis first.
    pub insts: InstList,
    pub exit: Exit,
    /// Whether the block is expected to run rarely.
    pub cold: bool,
    /// The innermost loop around it, as an index into [`Function::loops`].
    pub around: u32,
    /// Whether it only holds the moves that belong on an edge.
    pub on_edge: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct StackObject {
    pub bytes: u32,
    pub align_log2: u8,
}

/// The stack slot of the pending exception and its selector. It starts with null while there is none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PendingSlot {
    pub address: Address,
    /// They fill it from the unwinder's registers. Like the next, they are in no block.
    pub stores: [InstId; 2],
    pub test: InstId,
}

#[derive(Clone, Debug)]
pub(crate) struct Pad {
    /// The block that ends with the call.
    pub call: BlockId,
    pub landing: BlockId,
    pub handler: Arc<Handler>,
}

/// Bytes of the constant pool, aligned to their size rounded up to a power of two, or to 64.
pub(crate) type Constant = SmallVec<[u8; 64]>;

/// A phi's value for each distinct predecessor.
pub(crate) type PhiInputs = SmallVec<[(BlockId, Reg); 3]>;

#[derive(Clone)]
pub(crate) struct Function<I: Isa> {
    pub target: Target,
    pub convention: &'static CallingConvention,
    pub attributes: FunctionAttributes,
    /// Every instruction ever made; the blocks list those that count.
    pub insts: Vec<Inst<I>>,
    pub blocks: Vec<Block>,
    pub order: Vec<BlockId>,
    /// Entry 0 stands for the whole function. [`Function::find_loops`] adds the rest.
    pub loops: SmallVec<[Loop; 6]>,
    /// The headers of the loops that are to be unrolled.
    pub unrolled: SmallVec<[(BlockId, Unrolling); 2]>,
    /// The class and the width of each register, the physical ones included.
    registers: Vec<(Class, Width)>,
    pub phi_inputs: Vec<PhiInputs>,
    pub constants: Vec<Constant>,
    /// For each entry of each jump table, its place among the targets of its [`Exit::Table`].
    pub jump_tables: Vec<Vec<u32>>,
    pub references: Vec<Reference>,
    pub stack: Vec<StackObject>,
    /// The room for arguments that calls pass on the stack, and its alignment.
    pub outgoing: StackObject,
    /// Whether the stack pointer moves after the prologue, so that the base pointer must stand in for it.
    pub moves_stack: bool,
    /// How each instruction of the prologue and the epilogue changes the frame, in the order of their numbers.
    pub frame_changes: Vec<(InstId, CallFrameInstruction)>,
    pub pending: Option<PendingSlot>,
    /// By the call that catches.
    pub handlers: FxHashMap<InstId, Arc<Handler>>,
    pub pads: Vec<Pad>,
    /// Those that have a selector so far.
    pub exception_types: Vec<ExceptionType>,
    pub source_file: Option<Arc<str>>,
    /// The number of the first instruction that each source line has made, and that line or zero.
    pub lines: Vec<(u32, u32)>,
}

impl<I: Isa> Function<I> {
    fn new(target: Target, expected_insts: usize) -> Function<I> {
        let mut registers = Vec::with_capacity(Reg::FIRST_VIRTUAL as usize + expected_insts);
        registers.extend((0..Reg::FIRST_VIRTUAL).map(|index| (I::class(Reg(index)), Width::B8)));
        Function {
            target,
            convention: I::convention(target),
            attributes: FunctionAttributes::default(),
            insts: Vec::with_capacity(expected_insts),
            blocks: Vec::with_capacity(32),
            order: Vec::with_capacity(32),
            loops: SmallVec::from_elem(Loop { parent: 0, depth: 0, is_innermost: false }, 1),
            unrolled: SmallVec::new(),
            registers,
            phi_inputs: Vec::with_capacity(16),
            constants: Vec::new(),
            jump_tables: Vec::new(),
            references: Vec::new(),
            stack: Vec::new(),
            outgoing: StackObject { bytes: 0, align_log2: 4 },
            moves_stack: false,
            frame_changes: Vec::new(),
            pending: None,
            handlers: FxHashMap::default(),
            pads: Vec::new(),
            exception_types: Vec::new(),
            source_file: None,
            lines: Vec::new(),
        }
    }

    /// A new virtual register. The width matters only for a vector.
    #[inline]
    pub fn new_reg(&mut self, class: Class, width: Width) -> Reg {
        self.registers.push((class, if class == Class::Vector { width.max(I::NARROWEST_VECTOR) } else { Width::B8 }));
        Reg(self.registers.len() as u32 - 1)
    }

    /// A new virtual register of the same class and width.
    pub fn new_reg_like(&mut self, reg: Reg) -> Reg {
        self.new_reg(self.class(reg), self.width(reg))
    }

    /// The size of tables that [`Reg::index`] indexes.
    pub fn reg_count(&self) -> usize {
        self.registers.len()
    }

    pub fn class(&self, reg: Reg) -> Class {
        self.registers[reg.index()].0
    }

    /// The bytes of a virtual register that copies and spills keep.
    pub fn width(&self, reg: Reg) -> Width {
        self.registers[reg.index()].1
    }

    /// Keeps at least `width` bytes of a vector, such as the zeros above a narrower result.
    pub fn widen(&mut self, reg: Reg, width: Width) {
        self.registers[reg.index()].1 = self.width(reg).max(width);
    }

    /// A block that is not in the order yet.
    pub fn new_block(&mut self, cold: bool) -> BlockId {
        self.blocks.push(Block { insts: InstList::new(), exit: Exit::None, cold, around: 0, on_edge: false });
        BlockId(self.blocks.len() as u32 - 1)
    }

    /// An instruction that is in no block yet.
    #[inline]
    pub fn create(&mut self, inst: Inst<I>) -> InstId {
        self.insts.push(inst);
        InstId(self.insts.len() as u32 - 1)
    }

    /// The same with the source line of another.
    pub fn create_for(&mut self, other: InstId, inst: Inst<I>) -> InstId {
        let id = self.create(inst);
        if !self.lines.is_empty() {
            self.lines.extend([(id.0, self.line_of(other)), (id.0 + 1, 0)]);
        }
        id
    }

    /// The source line of an instruction, or zero.
    pub fn line_of(&self, id: InstId) -> u32 {
        self.lines[..self.lines.partition_point(|run| run.0 <= id.0)].last().map_or(0, |run| run.1)
    }

    pub fn new_stack_object(&mut self, bytes: u32, align_log2: u8) -> Address {
        self.stack.push(StackObject { bytes, align_log2 });
        Address::at(Anchor::Stack(self.stack.len() as u32 - 1)).aligned(align_log2)
    }

    /// Whether the stack pointer is aligned or moved, so that the frame pointer must remember it.
    pub fn needs_frame_pointer(&self) -> bool {
        self.attributes.stack_align_log2.is_some()
            || self.moves_stack
            || self.stack.iter().chain([&self.outgoing]).any(|object| object.align_log2 > 4)
    }

    pub fn first_non_phi(&self, block: BlockId) -> usize {
        self[block].insts.iter().take_while(|&&id| self[id].op == I::PHI).count()
    }

    /// The position at which code can join the end of a block without parting a compare from its branch.
    pub fn before_compare(&self, block: BlockId) -> usize {
        let Block { insts, exit, .. } = &self[block];
        let compare = insts.last().map(|&id| &self[id]).filter(|last| last.writes_flags() && !last.is_call());
        insts.len() - usize::from(exit.reads_flags() && compare.is_some())
    }

    /// The instructions of all blocks, in order.
    pub fn all_insts(&self) -> impl Iterator<Item = &Inst<I>> {
        self.order.iter().flat_map(|&block| &self[block].insts).map(|&id| &self[id])
    }
}

impl<I: Isa> Index<InstId> for Function<I> {
    type Output = Inst<I>;
    fn index(&self, id: InstId) -> &Inst<I> {
        &self.insts[id.index()]
    }
}

impl<I: Isa> IndexMut<InstId> for Function<I> {
    fn index_mut(&mut self, id: InstId) -> &mut Inst<I> {
        &mut self.insts[id.index()]
    }
}

impl<I: Isa> Index<BlockId> for Function<I> {
    type Output = Block;
    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id.index()]
    }
}

impl<I: Isa> IndexMut<BlockId> for Function<I> {
    fn index_mut(&mut self, id: BlockId) -> &mut Block {
        &mut self.blocks[id.index()]
    }
}
