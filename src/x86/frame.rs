//! Lays out the stack frame, adds the prologue and the epilogues, and makes stack addresses real.
//! It needs physical registers and lowered instructions, and leaves no address anchored on the stack.
//!
//! From the top: incoming arguments, the return address, saved registers, any padding for
//! alignment, stack objects, outgoing arguments.

use smallvec::SmallVec;

use super::mir::{
    Address, Anchor, CALLER_SAVED, Class, Condition, Exit, Function, Inst, InstId, Reg, RegSet, Width, members, slot,
};
use super::table::Opcode;
use super::{Error, Feature};

const PAGE: i64 = 4096;
/// The bytes below the stack pointer that a function without calls may use.
const RED_ZONE: i64 = 128;
const LARGEST_FRAME: i64 = 1 << 30;
/// It holds no argument and needs no saving.
const SCRATCH: Reg = Reg::general(11);

type Sequence = SmallVec<[Inst; 8]>;

struct Frame {
    saved: SmallVec<[Reg; 6]>,
    /// The alignment that the prologue establishes, keeping the old stack pointer in `rbp`.
    realign: Option<i64>,
    /// How far the stack pointer moves after that.
    size: i64,
    /// Each stack object's offset from the stack pointer.
    offsets: Vec<i64>,
}

pub(super) fn run(function: &mut Function, used: RegSet) -> Result<(), Error> {
    let mut saved = used & !CALLER_SAVED;
    if function.attributes.keeps_all_registers {
        saved |= keep_all_registers(function);
    }
    let frame = Frame::new(function, saved)?;
    for inst in &mut function.insts {
        frame.resolve(inst);
    }
    if frame.size != 0 || !frame.saved.is_empty() || frame.realign.is_some() {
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
    for reg in members(CALLER_SAVED & !results) {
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

fn insert_before_returns(function: &mut Function, ids: &[InstId]) {
    for block in &mut function.blocks {
        if block.insts.last().is_some_and(|last| function.insts[last.index()].op == Opcode::Ret) {
            block.insts.insert_from_slice(block.insts.len() - 1, ids);
        }
    }
}

fn adjust(op: Opcode, bytes: i64) -> Inst {
    Inst::new(op, Width::B8, &[Reg::RSP]).imm(bytes).defining(Reg::RSP)
}

fn address_of(to: Reg, base: Reg, offset: i64) -> Inst {
    Inst::with_memory(Opcode::Lea, Width::B8, &[], Address::based(base).offset(offset as i32)).defining(to)
}

fn touch_stack() -> Inst {
    Inst::with_memory(Opcode::TestImm, Width::B1, &[], Address::based(Reg::RSP).volatile(true))
}

fn round_up(bytes: i64, alignment: i64) -> i64 {
    (bytes + alignment - 1) & -alignment
}

impl Frame {
    fn new(function: &Function, saved: RegSet) -> Result<Frame, Error> {
        let least =
            function.attributes.stack_align_log2.map_or(0, |log2| log2.max(4)).max(function.outgoing.align_log2);
        let align_log2 = function.stack.iter().fold(least, |most, it| most.max(it.align_log2));
        if align_log2 > PAGE.ilog2() as u8 {
            return Err(Error::Unsupported(format!("stack memory aligned to more than {PAGE} bytes")));
        }
        let mut offsets = vec![0; function.stack.len()];
        let mut by_size: Vec<usize> = (0..offsets.len()).collect();
        // Small objects lie where a short displacement reaches them.
        by_size.sort_by_key(|&index| function.stack[index].bytes);
        let mut end = i64::from(function.outgoing.bytes);
        for index in by_size {
            offsets[index] = round_up(end, 1 << function.stack[index].align_log2);
            end = offsets[index] + i64::from(function.stack[index].bytes);
        }
        if end > LARGEST_FRAME {
            return Err(Error::Unsupported(format!(
                "a stack frame of {end} bytes, where the limit is {LARGEST_FRAME}"
            )));
        }
        let saved: SmallVec<_> = members(saved).collect();
        let realign = function.needs_frame_pointer().then_some(1 << align_log2);
        let pushed = 8 * (saved.len() as i64 + 1);
        let calls = function.all_insts().any(Inst::is_call);
        let mut size = match realign {
            Some(alignment) => round_up(end, alignment),
            None if end == 0 && !calls => 0,
            None => round_up(end + pushed, 16) - pushed,
        };
        if !calls && realign.is_none() && size <= RED_ZONE && !function.attributes.avoids_red_zone {
            for offset in &mut offsets {
                *offset -= size;
            }
            size = 0;
        }
        Ok(Frame { saved, realign, size, offsets })
    }

    fn resolve(&self, inst: &mut Inst) {
        let Some(memory) = &mut inst.memory else { return };
        let (base, offset) = match memory.anchor {
            Anchor::Stack(index) => (Reg::RSP, self.offsets[index as usize]),
            Anchor::Outgoing => (Reg::RSP, 0),
            Anchor::Incoming if self.realign.is_some() => (Reg::RBP, 16),
            Anchor::Incoming => (Reg::RSP, self.size + 8 * (self.saved.len() as i64 + 1)),
            _ => return,
        };
        // It can wrap only for an access far outside its object.
        memory.displacement = memory.displacement.wrapping_add(offset as i32);
        memory.anchor = Anchor::None;
        inst.regs[slot::BASE] = base;
    }

    fn add_prologue(&self, function: &mut Function) {
        let push = |reg| Inst::new(Opcode::Push, Width::B8, &[reg]);
        let mut prologue = Sequence::new();
        if self.realign.is_some() {
            prologue.extend([push(Reg::RBP), Inst::new(Opcode::Mov, Width::B8, &[Reg::RSP]).defining(Reg::RBP)]);
        }
        prologue.extend(self.saved.iter().map(|&reg| push(reg)));
        if let Some(alignment) = self.realign {
            prologue.push(adjust(Opcode::AndImm, -alignment));
        }
        let body = function.order[0];
        let mut rest = self.size;
        // Each page is touched in turn, so that the stack pointer never skips a guard page.
        if self.size + self.realign.unwrap_or(0) >= PAGE {
            prologue.push(touch_stack());
        }
        if self.size >= PAGE {
            rest %= PAGE;
            prologue.push(address_of(SCRATCH, Reg::RSP, rest - self.size));
            let probe =
                [adjust(Opcode::SubImm, PAGE), touch_stack(), Inst::new(Opcode::Cmp, Width::B8, &[Reg::RSP, SCRATCH])];
            let [first, probing] = [&prologue[..], &probe].map(|insts| {
                let block = function.new_block(false);
                function[block].insts = insts.iter().map(|&inst| function.create(inst)).collect();
                block
            });
            function[first].exit = Exit::Jump(probing);
            function[probing].exit = Exit::Branch(Condition::NotEqual, [probing, body]);
            function.order.splice(..0, [first, probing]);
            prologue.clear();
        }
        if rest != 0 {
            prologue.push(adjust(Opcode::SubImm, rest));
        }
        let ids: SmallVec<[_; 12]> = prologue.into_iter().map(|inst| function.create(inst)).collect();
        function[body].insts.insert_from_slice(0, &ids);
    }

    fn add_epilogues(&self, function: &mut Function) {
        let release = match self.realign {
            Some(_) => Some(address_of(Reg::RSP, Reg::RBP, -8 * self.saved.len() as i64)),
            None => (self.size != 0).then(|| adjust(Opcode::AddImm, self.size)),
        };
        let restored = self.saved.iter().rev().copied().chain(self.realign.map(|_| Reg::RBP));
        let epilogue =
            release.into_iter().chain(restored.map(|reg| Inst::new(Opcode::Pop, Width::B8, &[]).defining(reg)));
        let ids: SmallVec<[_; 8]> = epilogue.map(|inst| function.create(inst)).collect();
        insert_before_returns(function, &ids);
    }
}
