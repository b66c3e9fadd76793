//! Instruction selection. It needs legalized IR, and leaves three-address machine instructions in SSA form.
//!
//! Blocks are selected in order, and code is only ever added at the end of a block. The branches
//! come last, from the last block to the first, so that until then anything can still be added to a
//! dominator: a constant or an invariant to a loop's preheader, or a deferred value to its own block.
//! An instruction that its user turns out to absorb is left for the removal of dead code.

mod address;
pub(crate) mod builtin;
mod call;
mod constant;
pub(crate) mod convention;
mod hooks;
pub(crate) mod layout;
mod mask;
mod operands;
mod structs;
mod survey;
mod switch;
mod transfer;
mod values;

use rustc_hash::FxHashMap;

pub(crate) use self::address::Sum;
use self::convention::Convention;
pub(crate) use self::hooks::Select;
pub(crate) use self::layout::{Layout, Pieces, each, one};
pub(crate) use self::mask::Mask;
pub(crate) use self::operands::{condition_of, zero_above};
use self::values::{Entry, Known, Variant};
pub(crate) use self::values::{Form, Key};
use super::mir::{self, BlockId, Builder, Exit, Inst, Reg, Width};
use super::{Error, check_size};
use crate::analysis::{Flow, LoopId, Loops};
use crate::ir::{Block, Cfg, DEBUG_TRAP, Function, Module, Op, Signature, Symbol, TRAP, Type, Value};
use crate::processor::{Feature, Target};

pub(crate) struct Selector<'a, I: Select> {
    module: &'a Module,
    signature: &'a Signature,
    pub function: &'a Function,
    pub target: Target,
    cfg: &'a Cfg,
    loops: &'a Loops,
    pub out: Builder<I>,
    blocks: Vec<BlockInfo>,
    /// The block that code is added to.
    pub block: Block,
    /// The place in its block of the instruction that is being selected.
    pub position: usize,
    pub entries: Vec<Entry>,
    /// The registers of the values that have several.
    runs: Vec<Reg>,
    variants: Vec<Variant>,
    /// What is known about each general and mask register.
    known: Vec<Known>,
    pub shared: FxHashMap<Key, Reg>,
    pub notes: I::Notes,
    /// Changes with each block, and whenever memory may change.
    pub epoch: u32,
    phi_inputs: Vec<PhiInput>,
    /// Where a result goes that does not fit the result registers.
    result_address: Reg,
    /// Where a spread result waits for the return.
    spread_room: Option<mir::Address>,
    pub variadic: Option<builtin::Variadic>,
    convention: Convention,
    /// Why some call cannot be made.
    refusal: Option<Error>,
}

/// What selection keeps for a block of the IR.
#[derive(Clone, Copy)]
struct BlockInfo {
    id: BlockId,
    around: Option<LoopId>,
    /// Where the block's invariant work goes: before its innermost loop, or else the block itself.
    preheader: Block,
    /// The first of the list of values that it passes to phis.
    phi_input: u32,
}

impl BlockInfo {
    const UNREACHED: BlockInfo =
        BlockInfo { id: BlockId(0), around: None, preheader: Block::ENTRY, phi_input: u32::MAX };
}

#[derive(Clone, Copy)]
struct PhiInput {
    next: u32,
    phi: Value,
    value: Value,
    /// The machine phi of the first piece; the others follow it.
    handle: usize,
}

/// Selects the instructions of a function that has been legalized for `target`. It has a symbol if it can be called.
pub(crate) fn select<I: Select>(
    module: &Module,
    symbol: Option<Symbol>,
    signature: &Signature,
    function: &Function,
    Flow { cfg, loops }: &Flow,
    target: Target,
) -> Result<mir::Function<I>, Error> {
    let params = signature.params.iter().map(|param| param.ty);
    let convention = match symbol {
        Some(symbol) => Convention::of_definition::<I>(module, target, symbol, params, signature.result.ty)?,
        None => Convention::widest::<I>(target),
    };

    let expected = function.value_count() + 32;
    let mut selector = Selector {
        module,
        signature,
        function,
        target,
        cfg,
        loops,
        out: Builder::new(target, expected),
        blocks: vec![BlockInfo::UNREACHED; function.block_count()],
        block: Block::ENTRY,
        position: 0,
        entries: survey::survey(function, loops.order()),
        runs: Vec::new(),
        variants: Vec::with_capacity(32),
        known: Vec::with_capacity(expected + Reg::FIRST_VIRTUAL as usize),
        shared: FxHashMap::with_capacity_and_hasher(28, Default::default()),
        notes: Default::default(),
        epoch: 0,
        phi_inputs: Vec::with_capacity(64),
        result_address: Reg::NONE,
        spread_room: None,
        variadic: None,
        convention: convention.within(module),
        refusal: None,
    };
    selector.out.function.attributes = function.attributes;
    selector.out.function.source_file = function.source_file().cloned();
    selector.lay_out_blocks();
    selector.select_bodies()?;
    selector.select_exits()?;
    match selector.refusal {
        Some(error) => Err(error),
        None => Ok(selector.out.finish()),
    }
}

impl<'a, I: Select> Selector<'a, I> {
    fn lay_out_blocks(&mut self) {
        for &block in self.loops.order() {
            let id = self.out.function.new_block(self.function[block].cold);
            let around = self.loops.around(block);
            self.out.start(id);
            if let Some(unrolling) = self.function[block].hints.unrolling
                && around.is_some_and(|around| self.loops.header(around) == block)
            {
                self.out.function.unrolled.push((id, unrolling));
            }
            let mut preheader = block;
            if let Some(around) = around
                && !self.function[block].cold
                && (self.loops.is_innermost(around) || !self.function.attributes.is_intricate)
            {
                let before = self.cfg.immediate_dominator(self.loops.header(around));
                if self.loops.around(before) == self.loops.parent(around) {
                    preheader = before;
                }
            }
            self.blocks[block.index()] = BlockInfo { id, around, preheader, ..BlockInfo::UNREACHED };
        }
    }

    fn select_bodies(&mut self) -> Result<(), Error> {
        self.enter(Block::ENTRY);
        self.parameters();
        self.prepare_for_exceptions();
        for &block in self.loops.order() {
            self.enter(block);
            self.epoch += 1;
            let insts = &self.function[block].insts;
            for (position, &value) in insts[..insts.len() - 1].iter().enumerate() {
                if self.entries[value.index()].uses > 0 {
                    self.position = position;
                    self.note_line(Some(value));
                    self.place(value);
                    check_size(self.out.function.insts.len())?;
                }
            }
        }
        self.epoch += 1;
        Ok(())
    }

    fn select_exits(&mut self) -> Result<(), Error> {
        for &block in self.loops.order().iter().rev() {
            self.enter(block);
            self.note_line(self.function.terminator(block));
            let mut next = self.block_info(block).phi_input;
            while let Some(&input) = self.phi_inputs.get(next as usize) {
                self.feed_phi(input);
                check_size(self.out.function.insts.len())?;
                next = input.next;
            }
            let exit = self.exit(self.function[block].insts[self.function[block].insts.len() - 1])?;
            self.out.end(exit);
        }
        self.note_line(None);
        Ok(())
    }

    /// Notes that the next instructions are for this value.
    #[inline]
    fn note_line(&mut self, value: Option<Value>) {
        let out = &mut self.out.function;
        if out.source_file.is_some() {
            out.lines.push((out.insts.len() as u32, value.and_then(|it| self.function.source_line(it)).unwrap_or(0)));
        }
    }

    fn exit(&mut self, terminator: Value) -> Result<Exit, Error> {
        let id = |block: Block| self.block_info(block).id;
        Ok(match (self.op(terminator), self.function.targets(terminator)) {
            (Op::Jump, &[to]) => Exit::Jump(id(to)),
            (Op::Branch, &[then, otherwise]) if then == otherwise => Exit::Jump(id(then)),
            (Op::Branch, &[then, otherwise]) => {
                let targets = [id(then), id(otherwise)];
                Exit::Branch(I::test(self, self.arg(terminator, 0)), targets)
            }
            (Op::Switch, targets) if self.is_dense(terminator) => {
                let targets = Vec::from_iter(targets.iter().map(|&to| id(to)));
                self.jump_through_table(self.arg(terminator, 0), &targets)
            }
            (Op::Return, _) => {
                self.ret(self.args(terminator).first().copied());
                Exit::None
            }
            (Op::Unreachable, _) => {
                self.emit(Inst::new(I::TRAP, Width::B8, &[]));
                Exit::None
            }
            _ => return Err(Error::Unsupported("a `switch` that has not been lowered to branches".into())),
        })
    }

    /// Selects an instruction now, here or before the loop, or defers it until it is needed.
    fn place(&mut self, value: Value) {
        let op = self.op(value);
        let is_movable = op.is_pure() && !op.is_division();
        let home = if is_movable { self.home_for(self.args(value)) } else { self.block };
        self.entries[value.index()].home = home;
        match op {
            Op::Phi => self.phi(value),
            Op::Alloca { bytes, align_log2 } => self.allocate(value, bytes, align_log2),
            Op::DeclareScope(_) => {}
            _ if I::places(self, value) => {}
            _ if is_movable && self.defer(value) => {}
            _ => self.within(home, |this| this.compute(value)),
        }
    }

    /// Emits an instruction's code at the current place, and records its registers.
    fn callee_name(&self, call: Value) -> Option<&str> {
        if let Op::Address(callee) = self.op(self.arg(call, 0)) { Some(self.module.name(callee)) } else { None }
    }

    fn compute(&mut self, value: Value) {
        use Op::*;
        if let Some(name) = self.routine(value) {
            return self.call_routine(value, name);
        }
        let pieces = match self.op(value) {
            Call(_) if matches!(self.callee_name(value), Some(DEBUG_TRAP | TRAP)) => {
                let op = if self.callee_name(value) == Some(TRAP) { I::TRAP } else { I::BREAKPOINT };
                self.emit(Inst::new(op, Width::B8, &[]));
                self.epoch += 1;
                return;
            }
            Call(site) => {
                return match self.function.builtin(value) {
                    Some(builtin) => self.builtin(value, builtin),
                    None => self.call(value, site),
                };
            }
            TableAddress => one(self.table_address(self.arg(value, 0))),
            ExtractValue(field) => return self.extract_field(value, field),
            InsertValue(field) => self.insert_field(value, field),
            Freeze | Fence | PtrToInt | IntToPtr if !self.is_mask(value) => self.pieces(self.arg(value, 0)),
            _ => return I::compute(self, value),
        };
        self.define(value, &pieces);
    }

    fn phi(&mut self, phi: Value) {
        let ty = self.ty(phi);
        let is_mask = ty.is_vector() && ty.is_bool();
        let bits = if is_mask { self.phi_lane_bits(phi) } else { 0 };
        let shapes = if is_mask { self.mask_shapes(ty, bits) } else { self.shapes(ty) };
        let regs = each(shapes.len(), |index| self.out.function.new_reg(shapes[index].0, shapes[index].1));
        let id = self.out.block;
        let handle = self.out.function.phi_inputs.len();
        for &reg in &regs {
            self.out.phi(id, reg);
        }
        self.define(phi, &regs);
        self.entries[phi.index()].lane_bits = bits as u8;
        for (&value, &from) in self.args(phi).iter().zip(self.function.targets(phi)) {
            if self.cfg.reaches(from) {
                let next = std::mem::replace(&mut self.blocks[from.index()].phi_input, self.phi_inputs.len() as u32);
                self.phi_inputs.push(PhiInput { next, phi, value, handle });
            }
        }
    }

    fn feed_phi(&mut self, PhiInput { phi, value, handle, .. }: PhiInput) {
        let bits = u32::from(self.entries[phi.index()].lane_bits);
        let pieces = match self.op(value) {
            Op::Poison | Op::Undef => {
                let like = self.defined(phi);
                let shapes = like.iter().map(|&reg| (self.out.function.class(reg), self.out.function.width(reg)));
                let shapes: layout::Shapes = shapes.collect();
                shapes.into_iter().map(|(class, width)| self.out.undefined(class, width)).collect()
            }
            _ if bits != 0 => self.plain_mask(value, bits),
            // A constant of its own can share the phi's register.
            Op::Const(_) | Op::Literal(_) => self.fresh_constant(value),
            _ => self.pieces(value),
        };
        for (index, &reg) in pieces.iter().enumerate() {
            self.out.add_phi_input(handle + index, self.out.block, reg);
        }
    }

    fn enter(&mut self, block: Block) {
        self.block = block;
        self.out.block = self.block_info(block).id;
    }

    /// Adds code to the end of this block or of a dominator.
    pub fn within<T>(&mut self, block: Block, emit: impl FnOnce(&mut Self) -> T) -> T {
        let current = self.block;
        self.enter(block);
        let result = emit(self);
        self.enter(current);
        result
    }

    fn block_info(&self, block: Block) -> BlockInfo {
        self.blocks[block.index()]
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.target.has(feature)
    }

    /// Whether masks live in mask registers.
    pub fn has_masks(&self) -> bool {
        self.has(Feature::V4)
    }

    pub fn op(&self, value: Value) -> Op {
        self.function[value].op
    }

    pub fn ty(&self, value: Value) -> Type {
        self.function.ty(value)
    }

    pub fn args(&self, value: Value) -> &'a [Value] {
        self.function.args(value)
    }

    pub fn arg(&self, value: Value, index: usize) -> Value {
        self.args(value)[index]
    }

    pub fn layout(&self, ty: Type) -> Layout {
        Layout::new(self.target, ty.lanes(), ty.bits())
    }
}
