//! Machine instructions, in three-address form. The instruction set says what each operand is.

use super::{Condition, Isa, Reg, RegSet, Width, set_bits};
use crate::processor::Target;

/// What an address is relative to, besides its registers.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Anchor {
    None,
    /// An entry of the constant pool. Like the next three, it is relative to the instruction, and allows no register.
    Constant(u32),
    JumpTable(u32),
    /// One of the function's references.
    Symbol(u32),
    /// The cell that holds a reference's address.
    Got(u32),
    /// A stack object. Like the next two, it allows an index but no base.
    Stack(u32),
    /// The arguments that the function gets on the stack.
    Incoming,
    /// The arguments that it passes on the stack.
    Outgoing,
}

/// What an address does besides adding up its parts. Only some machines have more than the first.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Indexing {
    Plain,
    /// It extends the low 32 bits of the index.
    Signed,
    Unsigned,
    /// It adds the displacement to the base register, before the access or after it.
    Before,
    After,
}

/// A memory operand without its registers.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Memory {
    pub anchor: Anchor,
    pub displacement: i32,
    /// 1, 2, 4 or 8.
    pub scale: u8,
    pub indexing: Indexing,
    /// The alignment that is proved.
    pub align_log2: u8,
    pub volatile: bool,
    /// One element is read, and goes to every lane.
    pub broadcast: bool,
}

impl Memory {
    /// Whether the memory is always readable and never changes.
    #[inline]
    pub fn is_constant(&self) -> bool {
        matches!(self.anchor, Anchor::Constant(_) | Anchor::Got(_))
    }
}

/// A memory operand: `anchor + base + index * scale + displacement`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Address {
    pub base: Reg,
    /// A vector register in a gather or scatter.
    pub index: Reg,
    pub memory: Memory,
}

impl Address {
    pub const fn at(anchor: Anchor) -> Address {
        let memory = Memory {
            anchor,
            displacement: 0,
            scale: 1,
            indexing: Indexing::Plain,
            align_log2: 0,
            volatile: false,
            broadcast: false,
        };
        Address { base: Reg::NONE, index: Reg::NONE, memory }
    }

    pub const fn based(base: Reg) -> Address {
        Address { base, ..Address::at(Anchor::None) }
    }

    pub const fn indexed(self, index: Reg, scale: u8) -> Address {
        Address { index, memory: Memory { scale, ..self.memory }, ..self }
    }

    pub const fn with(self, indexing: Indexing) -> Address {
        Address { memory: Memory { indexing, ..self.memory }, ..self }
    }

    /// This address plus `bytes`, with the alignment that remains.
    pub fn offset(mut self, bytes: i32) -> Address {
        self.memory.displacement = self.memory.displacement.wrapping_add(bytes);
        self.memory.align_log2 = self.memory.align_log2.min(bytes.trailing_zeros() as u8);
        self
    }

    pub const fn aligned(self, align_log2: u8) -> Address {
        Address { memory: Memory { align_log2, ..self.memory }, ..self }
    }

    pub const fn volatile(self, volatile: bool) -> Address {
        Address { memory: Memory { volatile, ..self.memory }, ..self }
    }

    pub const fn broadcast(self) -> Address {
        Address { memory: Memory { broadcast: true, ..self.memory }, ..self }
    }
}

/// The places in [`Inst::regs`]: the definitions, the predicate, then the other inputs.
pub(crate) mod slot {
    pub const RESULT: usize = 0;
    /// A high half, a remainder, the second of a pair, or the mask that a gather or scatter spoils.
    pub const SECOND_RESULT: usize = 1;
    pub const PREDICATE: usize = 2;
    /// The first of three.
    pub const SOURCE: usize = 3;
    /// What the lanes that the predicate disables receive.
    pub const PASSTHROUGH: usize = 6;
    pub const BASE: usize = 7;
    pub const INDEX: usize = 8;
    pub const COUNT: usize = 9;
    /// The result and the three sources.
    pub const OPERANDS: [usize; 4] = [RESULT, SOURCE, SOURCE + 1, SOURCE + 2];
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Inst<I: Isa> {
    pub op: I::Opcode,
    pub width: Width,
    /// The lanes that the predicate disables are cleared.
    pub zeroing: bool,
    /// A bit for each input slot whose virtual register is read for the last time. Exact during the two-address pass.
    pub kills: u16,
    pub regs: [Reg; slot::COUNT],
    /// It may stand in for the operand in the [memory slot](Isa::memory_slot), whose register is then absent.
    pub memory: Option<Memory>,
    /// An immediate, a condition, an FMA form, a phi's list of inputs, or the registers of an entry, call or return.
    pub imm: i64,
}

impl<I: Isa> Inst<I> {
    /// An instruction on registers, with no result yet.
    #[inline]
    pub fn new(op: I::Opcode, width: Width, sources: &[Reg]) -> Inst<I> {
        let mut regs = [Reg::NONE; slot::COUNT];
        for (reg, &source) in regs[slot::SOURCE..slot::PASSTHROUGH].iter_mut().zip(sources) {
            *reg = source;
        }
        Inst { op, width, zeroing: false, kills: 0, regs, memory: None, imm: 0 }
    }

    /// An instruction with a memory operand; `sources` are the others, in order.
    #[inline]
    pub fn with_memory(op: I::Opcode, width: Width, sources: &[Reg], address: Address) -> Inst<I> {
        let mut inst = Inst::new(op, width, &[]);
        let places = (slot::SOURCE..slot::PASSTHROUGH).filter(|&place| Some(place) != I::memory_slot(op));
        for (place, &source) in places.zip(sources) {
            inst.regs[place] = source;
        }
        inst.set_address(address);
        inst
    }

    /// A copy of the low `width` bytes, which leaves the rest undefined.
    pub fn copy(width: Width, to: Reg, from: Reg) -> Inst<I> {
        Inst::new(I::COPY, width, &[from]).defining(to)
    }

    pub fn defining(mut self, result: Reg) -> Inst<I> {
        self.regs[slot::RESULT] = result;
        self
    }

    pub fn imm(self, imm: i64) -> Inst<I> {
        Inst { imm, ..self }
    }

    pub fn condition(self, condition: Condition) -> Inst<I> {
        self.imm(condition as i64)
    }

    /// Under a predicate, for an instruction that needs no pass-through value: a store, a scatter, a
    /// compare, a blend, or one that accumulates into its first source and keeps that.
    pub fn masked(mut self, predicate: Reg) -> Inst<I> {
        self.regs[slot::PREDICATE] = predicate;
        self
    }

    pub fn result(&self) -> Reg {
        self.regs[slot::RESULT]
    }

    pub fn source(&self, index: usize) -> Reg {
        self.regs[slot::SOURCE + index]
    }

    pub fn predicate(&self) -> Reg {
        self.regs[slot::PREDICATE]
    }

    /// The slots that hold a virtual register, one bit for each.
    #[inline]
    pub fn virtual_slots(&self) -> u64 {
        self.regs.iter().enumerate().fold(0, |bits, (place, reg)| bits | u32::from(reg.is_virtual()) << place).into()
    }

    /// The virtual registers that it reads, with their slots.
    #[inline]
    pub fn inputs(&self) -> impl Iterator<Item = (usize, Reg)> + '_ {
        const RESULTS: u64 = 1 << slot::RESULT | 1 << slot::SECOND_RESULT;
        set_bits(self.virtual_slots() & !RESULTS).map(|place| (place, self.regs[place]))
    }

    /// The virtual registers that it writes.
    #[inline]
    pub fn results(&self) -> impl Iterator<Item = Reg> + use<I> {
        [self.regs[slot::RESULT], self.regs[slot::SECOND_RESULT]].into_iter().filter(|reg| reg.is_virtual())
    }

    pub fn reads(&self, reg: Reg) -> bool {
        self.regs[slot::PREDICATE..].contains(&reg)
    }

    pub fn writes(&self, reg: Reg) -> bool {
        self.regs[..slot::PREDICATE].contains(&reg)
    }

    /// A phi's index in [`Function::phi_inputs`](super::Function::phi_inputs).
    #[inline]
    pub fn phi_index(&self) -> usize {
        self.imm as usize
    }

    /// The registers that carry the values of an entry, a call or a return.
    #[inline]
    pub fn passed_registers(&self) -> RegSet {
        self.imm as RegSet
    }

    /// What stays of an instruction that allocation has made needless. It makes no code.
    pub fn tombstone() -> Inst<I> {
        Inst::new(I::UNDEFINED, Width::B8, &[])
    }

    pub fn is_tombstone(&self) -> bool {
        self.op == I::UNDEFINED && !self.result().is_some()
    }

    /// What [`Inst::kills`] must be, given which registers are live after the instruction.
    #[inline]
    pub fn dying_slots(&self, live: &[bool]) -> u16 {
        let mut slots = 0;
        for (place, reg) in self.inputs() {
            slots |= u16::from(!live[reg.index()]) << place;
        }
        slots
    }

    /// The physical registers that it reads without naming them.
    pub fn implicit_inputs(&self) -> RegSet {
        if self.is_call() || self.op == I::RETURN { self.passed_registers() } else { I::lists(self)[0] }
    }

    #[inline]
    pub fn physical_inputs(&self) -> RegSet {
        physical(&self.regs[slot::PREDICATE..]) | self.implicit_inputs()
    }

    /// The physical registers that it writes or spoils.
    #[inline]
    pub fn physical_results(&self, convention: &super::CallingConvention) -> RegSet {
        match self.op {
            op if op == I::ENTRY => self.passed_registers(),
            _ if self.is_call() => convention.caller_saved,
            _ => physical(&self.regs[..slot::PREDICATE]) | I::lists(self)[1],
        }
    }

    /// Whether it is one of those that may name a physical register before allocation.
    #[inline]
    pub fn names_physical(&self) -> bool {
        self.result().is_physical() || self.source(0).is_physical() || I::has_fixed_registers(self.op)
    }

    pub fn is_call(&self) -> bool {
        self.op == I::CALL || self.op == I::CALL_INDIRECT
    }

    pub fn address(&self) -> Option<Address> {
        self.memory.map(|memory| Address { base: self.regs[slot::BASE], index: self.regs[slot::INDEX], memory })
    }

    pub fn set_address(&mut self, address: Address) {
        self.regs[slot::BASE] = address.base;
        self.regs[slot::INDEX] = address.index;
        self.memory = Some(address.memory);
    }

    /// Makes an address on the stack relative to the register that `place` gives for its anchor, with an offset.
    #[inline]
    pub fn resolve_stack_address(&mut self, place: impl FnOnce(Anchor) -> (Reg, i64)) {
        let Some(memory) = &mut self.memory else { return };
        if matches!(memory.anchor, Anchor::Stack(_) | Anchor::Incoming | Anchor::Outgoing) {
            let (base, offset) = place(std::mem::replace(&mut memory.anchor, Anchor::None));
            // It can wrap only for an access far outside its object.
            memory.displacement = memory.displacement.wrapping_add(offset as i32);
            self.regs[slot::BASE] = base;
        }
    }

    pub fn with_sources_exchanged(mut self, a: usize, b: usize) -> Inst<I> {
        let [a, b] = [a, b].map(|index| slot::SOURCE + index);
        self.regs.swap(a, b);
        self.kills = exchange_bits(self.kills.into(), a, b) as u16;
        self
    }

    #[inline]
    pub fn is_store(&self) -> bool {
        I::is_store(self)
    }

    #[inline]
    pub fn memory_bytes(&self) -> u32 {
        I::memory_bytes(self)
    }

    #[inline]
    pub fn reads_flags(&self) -> bool {
        I::reads_flags(self.op)
    }

    #[inline]
    pub fn writes_flags(&self) -> bool {
        I::writes_flags(self.op)
    }

    #[inline]
    pub fn tied_slot(&self, target: Target) -> Option<usize> {
        I::tied_slot(self, target)
    }

    #[inline]
    pub fn spoiled_slot(&self) -> Option<usize> {
        I::spoiled_slot(self)
    }

    /// Whether it reads memory that can change.
    #[inline]
    pub fn loads(&self) -> bool {
        self.memory.is_some_and(|memory| !memory.is_constant() && self.op != I::ADDRESS && !self.is_store())
    }

    /// Whether it must stay even if nothing uses its result, and no load may pass it.
    #[inline]
    pub fn has_effect(&self) -> bool {
        I::is_effect(self.op) || self.is_store() || self.memory.is_some_and(|memory| memory.volatile)
    }

    /// Whether it makes the same value wherever it stands, and touches nothing else.
    pub fn is_constant(&self) -> bool {
        match self.memory {
            None => I::makes_constant(self.op),
            Some(memory) => {
                (memory.is_constant() || memory.anchor == Anchor::Incoming || self.op == I::ADDRESS)
                    && self.result().is_some()
                    && self.regs[1..].iter().all(|reg| !reg.is_some())
                    && !self.writes_flags()
            }
        }
    }

    /// Whether it reads this virtual register for the last time.
    pub fn kills(&self, reg: Reg) -> bool {
        set_bits(self.kills.into()).any(|place| self.regs[place] == reg)
    }

    pub fn set_kills(&mut self, reg: Reg, kills: bool) {
        let places = (slot::PREDICATE..slot::COUNT).fold(0, |bits, at| bits | u16::from(self.regs[at] == reg) << at);
        self.kills = if kills { self.kills | places } else { self.kills & !places };
    }
}

pub(crate) fn exchange_bits(bits: i64, a: usize, b: usize) -> i64 {
    let differ = (bits >> a ^ bits >> b) & 1;
    bits ^ (differ << a | differ << b)
}

fn physical(regs: &[Reg]) -> RegSet {
    regs.iter().filter(|reg| reg.is_physical()).fold(0, |set, reg| set | reg.bit())
}
