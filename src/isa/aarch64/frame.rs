//! Lays out the stack frame, adds the prologue and the epilogues, and makes stack addresses real.
//! It needs physical registers and lowered instructions, and leaves no address anchored on the stack.
//!
//! From the top: incoming arguments, saved registers, the frame record that `x29` points to, any padding for alignment,
//! stack objects, outgoing arguments. An `alloca` of run-time size goes below, with new room for those.

use gimli::write::CallFrameInstruction::{Cfa, CfaOffset, Offset, RememberState, Restore};
use smallvec::SmallVec;

use super::AArch64;
use super::format::dwarf_register;
use super::mir::{Address, Anchor, Class, Function, Indexing, Inst, InstList, Reg, RegSet, Width, members, slot};
use super::reg::{AAPCS64, FRAME_POINTER, LINK, SCRATCH, SP, class};
use super::table::Opcode;
use crate::codegen::Error;
use crate::codegen::frame::{Objects, Sequence, insert_before_returns, round_up};
use crate::codegen::mir::Isa;
use crate::target::PAGE;

struct Frame {
    /// Each takes 16 bytes. The first is the frame record; a small frame that saves nothing and calls nobody has none.
    saved: SmallVec<[[Reg; 2]; 10]>,
    /// The alignment that the prologue establishes, beyond the 16 bytes that the stack always has.
    realign: Option<i64>,
    /// How far the stack pointer moves after that.
    size: i64,
    /// The register that keeps the stack pointer as the prologue leaves it.
    base: Reg,
    /// Each stack object's offset from that.
    offsets: Vec<i64>,
}

pub(super) fn run(function: &mut Function, used: RegSet) -> Result<(), Error> {
    if function.attributes.keeps_all_registers {
        return Err(Error::Unsupported("`\"no_caller_saved_registers\"`".into()));
    }
    let frame = Frame::new(function, used)?;
    for inst in &mut function.insts {
        frame.resolve(inst);
    }
    if frame.size != 0 || !frame.saved.is_empty() {
        frame.add_epilogues(function);
        frame.add_prologue(function);
    }
    Ok(())
}

fn add(to: Reg, from: Reg, bytes: i64) -> Inst {
    Inst::new(if bytes < 0 { Opcode::SubImm } else { Opcode::AddImm }, Width::B8, &[from]).imm(bytes.abs()).defining(to)
}

/// The store or the load of one or two saved registers.
fn transfer([first, second]: [Reg; 2], address: Address, stores: bool) -> Inst {
    let is_general = class(first) == Class::General;
    match (stores, second.is_some()) {
        (true, false) => AArch64::store(class(first), Width::B8, address, first),
        (false, false) => AArch64::load(class(first), Width::B8, address).defining(first),
        (true, true) => Inst::with_memory(
            if is_general { Opcode::Stp } else { Opcode::StpVector },
            Width::B8,
            &[first, second],
            address,
        ),
        (false, true) => {
            let mut load =
                Inst::with_memory(if is_general { Opcode::Ldp } else { Opcode::LdpVector }, Width::B8, &[], address);
            load.regs[slot::SECOND_RESULT] = second;
            load.defining(first)
        }
    }
}

/// It is volatile, so that nothing is joined with it.
fn on_stack(offset: i64) -> Address {
    Address::based(SP).offset(offset as i32).volatile(true)
}

fn touch_stack() -> Inst {
    AArch64::load(Class::General, Width::B8, on_stack(0))
}

impl Frame {
    fn new(function: &Function, used: RegSet) -> Result<Frame, Error> {
        let Objects { offsets, end, align_log2 } = Objects::place(function)?;
        let size = round_up(end, 1 << align_log2);
        let base = if function.moves_stack { AAPCS64.base_pointer } else { SP };
        let kept = (used | if function.moves_stack { base.bit() } else { 0 }) & !AAPCS64.caller_saved;
        let mut saved = SmallVec::<[[Reg; 2]; 10]>::new();
        if kept != 0 || size >= PAGE || function.needs_frame_pointer() || function.all_insts().any(Inst::is_call) {
            saved.push([FRAME_POINTER, LINK]);
        }
        for reg in members(kept) {
            match saved.last_mut() {
                Some([first, second @ Reg::NONE]) if class(*first) == class(reg) => *second = reg,
                _ => saved.push([reg, Reg::NONE]),
            }
        }
        Ok(Frame { saved, realign: (align_log2 > 4).then_some(1 << align_log2), size, base, offsets })
    }

    fn saved_bytes(&self) -> i64 {
        16 * self.saved.len() as i64
    }

    fn resolve(&self, inst: &mut Inst) {
        if inst.op == Opcode::ReturnAddress {
            let from_record = AArch64::load(Class::General, Width::B8, Address::based(FRAME_POINTER).offset(8));
            *inst = if self.saved.is_empty() { Inst::new(Opcode::Mov, Width::B8, &[LINK]) } else { from_record }
                .defining(inst.result());
        }
        inst.resolve_stack_address(|anchor| match anchor {
            Anchor::Stack(index) => (self.base, self.offsets[index as usize]),
            Anchor::Incoming if self.saved.is_empty() => (SP, self.size),
            Anchor::Incoming => (FRAME_POINTER, self.saved_bytes()),
            _ => (SP, 0),
        });
    }

    fn add_prologue(&self, function: &mut Function) {
        let body = function.order[0];
        let mut prologue = Sequence { function, insts: InstList::new() };
        let depth = self.saved_bytes();
        for (&regs, offset) in self.saved.iter().zip((0..).step_by(16)) {
            let address = if offset == 0 { on_stack(-depth).with(Indexing::Before) } else { on_stack(offset) };
            let places = regs.into_iter().zip([offset, offset + 8]).filter(|(reg, _)| reg.is_some());
            let changes = places.map(|(reg, offset)| Offset(dwarf_register(reg), (offset - depth) as i32));
            prologue.add(
                transfer(regs, address, true),
                (offset == 0).then_some(CfaOffset(depth as i32)).into_iter().chain(changes),
            );
        }
        if depth != 0 {
            prologue.add(add(FRAME_POINTER, SP, 0), [Cfa(dwarf_register(FRAME_POINTER), depth as i32)]);
        }
        if let Some(alignment) = self.realign {
            prologue.add(Inst::new(Opcode::AndImm, Width::B8, &[FRAME_POINTER]).imm(-alignment), None);
        }
        // Each page is touched in turn, so that the stack pointer never skips a guard page.
        if self.realign.is_some_and(|alignment| self.size + alignment >= PAGE) {
            prologue.add(touch_stack(), None);
        }
        if self.size >= PAGE {
            let pages = SCRATCH[0];
            prologue.add(Inst::new(Opcode::Number, Width::B8, &[]).imm(self.size / PAGE).defining(pages), None);
            for inst in [
                add(SP, SP, -PAGE),
                touch_stack(),
                add(pages, pages, -1),
                Inst::jump(Opcode::Cbnz, Width::B8, pages, -12),
            ] {
                prologue.add(inst, None);
            }
        }
        if self.size % PAGE != 0 {
            prologue.add(add(SP, SP, -(self.size % PAGE)), (depth == 0).then_some(CfaOffset(self.size as i32)));
        }
        if self.base != SP {
            prologue.add(add(self.base, SP, 0), None);
        }
        prologue.function[body].insts.insert_from_slice(0, &prologue.insts);
    }

    /// The frame of the body is remembered, since it holds again after the return.
    fn add_epilogues(&self, function: &mut Function) {
        let mut epilogue = Sequence { function, insts: InstList::new() };
        let released = [RememberState, Cfa(dwarf_register(SP), 0)];
        if let Some((&record, others)) = self.saved.split_first() {
            if self.size != 0 || self.realign.is_some() || self.base != SP {
                epilogue.add(add(SP, FRAME_POINTER, 0), None);
            }
            for (&regs, offset) in others.iter().zip((16..).step_by(16)) {
                epilogue.add(transfer(regs, on_stack(offset), false), None);
            }
            let restored =
                self.saved.iter().flatten().filter(|reg| reg.is_some()).map(|&reg| Restore(dwarf_register(reg)));
            let address = on_stack(self.saved_bytes()).with(Indexing::After);
            epilogue.add(transfer(record, address, false), released.into_iter().chain(restored));
        } else {
            epilogue.add(add(SP, SP, self.size), released);
        }
        insert_before_returns(epilogue.function, &epilogue.insts);
    }
}
