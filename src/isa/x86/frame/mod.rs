//! Lays out the stack frame, adds the prologue and the epilogues, and makes stack addresses real.
//! It needs physical registers and lowered instructions, and leaves no address anchored on the stack.
//!
//! From the top: incoming arguments, the return address, saved registers, any padding for
//! alignment, stack objects, outgoing arguments. An `alloca` of run-time size goes below, with new room for those.

mod windows;

use gimli::write::CallFrameInstruction::{self, Cfa, CfaOffset, Offset, RememberState};
use smallvec::SmallVec;

use super::format::dwarf_register;
use super::mir::{Address, Anchor, Class, Condition, Exit, Function, Inst, InstList, Reg, RegSet, Width, members};
use super::table::Opcode;
use super::{Error, Feature, X86};
use crate::codegen::frame::{Objects, Sequence, insert_before_returns, round_up};
use crate::processor::Os;
use crate::target::PAGE;

/// It holds no argument and needs no saving.
const SCRATCH: Reg = Reg::general(11);

struct Frame {
    saved: SmallVec<[Reg; 6]>,
    /// Only Windows has any. They lie below the others.
    saved_vectors: SmallVec<[Reg; 10]>,
    is_for_windows: bool,
    /// The alignment that the prologue establishes, keeping the old stack pointer in `rbp`.
    realign: Option<i64>,
    /// How far the stack pointer moves after that.
    size: i64,
    /// The register that keeps the stack pointer as the prologue leaves it.
    base: Reg,
    /// Each stack object's offset from that.
    offsets: Vec<i64>,
}

pub(super) fn run(function: &mut Function, used: RegSet) -> Result<(), Error> {
    let mut saved = used & !function.convention.caller_saved;
    let is_for_windows = function.target.os() == Os::Windows;
    if function.attributes.keeps_all_registers {
        if is_for_windows {
            return Err(Error::Unsupported("`\"no_caller_saved_registers\"` on Windows".into()));
        }
        saved |= keep_all_registers(function);
    }
    if function.moves_stack {
        saved |= Reg::RBX.bit();
    }
    let frame = Frame::new(function, saved)?;
    for inst in &mut function.insts {
        frame.resolve(inst);
    }
    if frame.size == 0 && frame.saved.is_empty() && frame.realign.is_none() {
        return Ok(());
    }
    if is_for_windows {
        frame.add_windows_epilogues(function);
        frame.add_windows_prologue(function);
    } else {
        frame.add_epilogues(function);
        frame.add_prologue(function);
    }
    Ok(())
}

/// Saves the vector and mask registers that a caller would, and returns the general ones, which are to be pushed.
fn keep_all_registers(function: &mut Function) -> RegSet {
    let returns = function.all_insts().filter(|inst| inst.op == Opcode::Ret);
    let results = returns.fold(0, |set, ret| set | ret.passed_registers());
    let is_general = |reg: &Reg| !reg.is_some() || reg.class() == Class::General;
    let uses_others = function.all_insts().any(|inst| inst.is_call() || !inst.regs.iter().all(is_general));
    let mut pushed = 0;
    for reg in members(function.convention.caller_saved & !results) {
        let exists = function.target.has(Feature::V4) || reg.class() == Class::Vector && !reg.needs_evex();
        match reg.class() {
            Class::General => pushed |= reg.bit(),
            _ if !uses_others || !exists => {}
            Class::Mask => keep_on_stack(function, reg, Width::B8),
            Class::Vector => keep_on_stack(function, reg, Width::holding(function.target.vector_bytes())),
        }
    }
    pushed
}

fn keep_on_stack(function: &mut Function, reg: Reg, width: Width) {
    let home = function.new_stack_object(width.bytes(), 0);
    let store = function.create(Inst::store(reg.class(), width, home, reg));
    let entry = function.order[0];
    function[entry].insts.insert(0, store);
    let load = function.create(Inst::load(reg.class(), width, home).defining(reg));
    insert_before_returns(function, &[load]);
}

fn adjust(op: Opcode, bytes: i64) -> Inst {
    Inst::new(op, Width::B8, &[Reg::RSP]).imm(bytes).defining(Reg::RSP)
}

fn address_of(to: Reg, base: Reg, offset: i64) -> Inst {
    Inst::with_memory(Opcode::Lea, Width::B8, &[], Address::based(base).offset(offset as i32)).defining(to)
}

fn copy(to: Reg, from: Reg) -> Inst {
    Inst::new(Opcode::Mov, Width::B8, &[from]).defining(to)
}

fn pop(reg: Reg) -> Inst {
    Inst::new(Opcode::Pop, Width::B8, &[]).defining(reg)
}

fn touch(address: Reg) -> Inst {
    Inst::with_memory(Opcode::TestImm, Width::B1, &[], Address::based(address).volatile(true))
}

impl Frame {
    fn new(function: &Function, saved: RegSet) -> Result<Frame, Error> {
        let Objects { mut offsets, end, align_log2 } = Objects::place(function)?;
        let saved_vectors: SmallVec<_> = members(saved & function.convention.partly_kept).collect();
        let saved: SmallVec<_> = members(saved & !function.convention.partly_kept).collect();
        let realign = function.needs_frame_pointer().then_some(1 << align_log2);
        let pushed = 8 * (saved.len() as i64 + 1);
        let calls = function.all_insts().any(Inst::is_call);
        let mut size = match realign {
            Some(alignment) => round_up(end, alignment),
            None if end == 0 && !calls && saved_vectors.is_empty() => 0,
            None if saved_vectors.is_empty() => round_up(end + pushed, 16) - pushed,
            None => round_up(end, 16) + 16 * saved_vectors.len() as i64 + pushed % 16,
        };
        if !calls && realign.is_none() && size <= function.convention.red_zone && !function.attributes.avoids_red_zone {
            for offset in &mut offsets {
                *offset -= size;
            }
            size = 0;
        }
        let base = if function.moves_stack { Reg::RBX } else { Reg::RSP };
        let is_for_windows = function.target.os() == Os::Windows;
        Ok(Frame { saved, saved_vectors, is_for_windows, realign, size, base, offsets })
    }

    fn resolve(&self, inst: &mut Inst) {
        inst.resolve_stack_address(|anchor| match anchor {
            Anchor::Stack(index) => (self.base, self.offsets[index as usize]),
            Anchor::Incoming if self.realign.is_some() && self.is_for_windows => (Reg::RBP, self.depth()),
            Anchor::Incoming if self.realign.is_some() => (Reg::RBP, 16),
            Anchor::Incoming => (Reg::RSP, self.size + 8 * (self.saved.len() as i64 + 1)),
            _ => (Reg::RSP, 0),
        });
    }

    /// The change by which the caller's frame lies so far above a register, unless `rbp` says where it lies.
    fn above(&self, reg: Reg, bytes: i64) -> Option<CallFrameInstruction> {
        self.realign.is_none().then(|| Cfa(dwarf_register(reg), bytes as i32))
    }

    fn add_prologue(&self, function: &mut Function) {
        let body = function.order[0];
        let mut prologue = Sequence { function, insts: InstList::new() };
        let mut pushed = 8;
        let mut push = |prologue: &mut Sequence<'_, X86>, reg: Reg| {
            pushed += 8;
            let moved = (reg == Reg::RBP || self.realign.is_none()).then_some(CfaOffset(pushed));
            prologue.add(
                Inst::new(Opcode::Push, Width::B8, &[reg]),
                moved.into_iter().chain([Offset(dwarf_register(reg), -pushed)]),
            );
        };
        if self.realign.is_some() {
            push(&mut prologue, Reg::RBP);
            prologue.add(copy(Reg::RBP, Reg::RSP), [Cfa(dwarf_register(Reg::RBP), 16)]);
        }
        self.saved.iter().for_each(|&reg| push(&mut prologue, reg));
        let depth = i64::from(pushed) + self.size;
        if let Some(alignment) = self.realign {
            prologue.add(adjust(Opcode::AndImm, -alignment), None);
        }
        let mut rest = self.size;
        // Each page is touched in turn, so that the stack pointer never skips a guard page.
        if self.size + self.realign.unwrap_or(0) >= PAGE {
            prologue.add(touch(Reg::RSP), None);
        }
        if self.size >= PAGE {
            rest %= PAGE;
            prologue.add(address_of(SCRATCH, Reg::RSP, rest - self.size), self.above(SCRATCH, depth - rest));
            let first = prologue.close();
            for inst in
                [adjust(Opcode::SubImm, PAGE), touch(Reg::RSP), Inst::new(Opcode::Cmp, Width::B8, &[Reg::RSP, SCRATCH])]
            {
                prologue.add(inst, None);
            }
            let probing = prologue.close();
            prologue.function[first].exit = Exit::Jump(probing);
            prologue.function[probing].exit = Exit::Branch(Condition::NotEqual, [probing, body]);
            prologue.function.order.splice(..0, [first, probing]);
        }
        if self.size != 0 {
            prologue.add(adjust(Opcode::SubImm, rest), self.above(Reg::RSP, depth));
        }
        if self.base != Reg::RSP {
            prologue.add(copy(self.base, Reg::RSP), None);
        }
        prologue.function[body].insts.insert_from_slice(0, &prologue.insts);
    }

    /// The first change remembers the frame of the body, which holds again after the return.
    fn add_epilogues(&self, function: &mut Function) {
        let mut epilogue = Sequence { function, insts: InstList::new() };
        let mut pushed = 8 * (self.saved.len() as i32 + 1);
        let mut first = Some(RememberState);
        let mut change =
            |pushed: i32| first.take().into_iter().chain(self.realign.is_none().then_some(CfaOffset(pushed)));
        if self.realign.is_some() {
            epilogue.add(address_of(Reg::RSP, Reg::RBP, -8 * self.saved.len() as i64), change(pushed));
        } else if self.size != 0 {
            epilogue.add(adjust(Opcode::AddImm, self.size), change(pushed));
        }
        for &reg in self.saved.iter().rev() {
            pushed -= 8;
            epilogue.add(pop(reg), change(pushed));
        }
        if self.realign.is_some() {
            epilogue.add(pop(Reg::RBP), [Cfa(dwarf_register(Reg::RSP), 8)]);
        }
        insert_before_returns(epilogue.function, &epilogue.insts);
    }
}
