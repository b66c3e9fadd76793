//! Plain loads and stores, and moving a load into and out of another instruction's memory operand.

use super::{Address, Class, Inst, Reg, Width, slot};
use crate::isa::x86::Target;
use crate::isa::x86::table::{Encoding, Opcode, Trait};

/// The opcodes that load and store `width` bytes of a register.
fn moves(class: Class, width: Width) -> (Opcode, Opcode) {
    match (class, width) {
        (Class::General, _) => (Opcode::Mov, Opcode::MovStore),
        (Class::Mask, _) => (Opcode::Kmov, Opcode::KmovStore),
        (Class::Vector, Width::B4) => (Opcode::MovssLoad, Opcode::MovssStore),
        (Class::Vector, Width::B8) => (Opcode::MovsdLoad, Opcode::MovsdStore),
        (Class::Vector, _) => (Opcode::Movups, Opcode::MovupsStore),
    }
}

impl Inst {
    /// A load with no result yet. A vector is at least 4 bytes.
    pub fn load(class: Class, width: Width, address: Address) -> Inst {
        match (class, width) {
            (Class::General, Width::B1) => Inst::with_memory(Opcode::MovzxByte, Width::B4, &[], address),
            (Class::General, Width::B2) => Inst::with_memory(Opcode::MovzxWord, Width::B4, &[], address),
            _ => Inst::with_memory(moves(class, width).0, width, &[], address),
        }
    }

    pub fn store(class: Class, width: Width, address: Address, value: Reg) -> Inst {
        Inst::with_memory(moves(class, width).1, width, &[value], address)
    }

    /// Whether the low bytes of its result are those that it reads, in the lanes that are enabled.
    pub fn is_plain_load(&self) -> bool {
        use Opcode::*;
        let scalar = matches!(self.op, Mov | MovzxByte | MovzxWord | MovsxByte | MovsxWord | Movsxd | Kmov);
        let vector = matches!(self.op, Movups | Movupd | Movdqu8 | Movdqu16 | Movdqu32 | Movdqu64);
        self.memory.is_some() && (scalar || vector || matches!(self.op, MovssLoad | MovsdLoad | MovdIn | Movq))
    }

    fn is_broadcast_load(&self) -> bool {
        use Opcode::*;
        self.memory.is_some() && matches!(self.op, Broadcastss | Broadcastsd | Pbroadcastd | Pbroadcastq)
    }

    /// This instruction, reading from memory what `load` would have put in the source at `place`.
    /// Once operands are `tied`, the first source stays where it is.
    pub fn with_load_folded(&self, place: usize, load: &Inst, tied: bool, target: Target) -> Option<Inst> {
        if self.memory.is_some() || !(slot::SOURCE..slot::PASSTHROUGH).contains(&place) {
            return None;
        }
        let mut user = self.with_source_in_memory_slot(place, tied, target)?;
        let row = user.row();
        let mut address = load.address()?;
        if load.is_broadcast_load() && u32::from(row.broadcast) == load.memory_bytes() {
            address = address.broadcast();
        } else if !load.is_plain_load() {
            return None;
        }
        let memory_slot = row.memory_slot()?;
        user.regs[memory_slot] = Reg::NONE;
        user.set_address(address);
        let bytes = user.memory_bytes();
        let same_lanes = row.is_lanewise() && row.element == load.row().element && !row.is(Trait::Blends);
        let masks_agree = !load.predicate().is_some() || load.predicate() == user.predicate() && same_lanes;
        let needs_alignment = user.encoding(target)? == Encoding::Legacy && bytes == 16 && !row.is(Trait::Unaligned);
        // From memory, `insertps` reads the one float at the address, whichever lane it names.
        let picks_lane = user.op == Opcode::Insertps && user.imm & 0xC0 != 0;
        let fits = bytes <= load.memory_bytes() && (!needs_alignment || address.memory.align_log2 >= 4);
        (fits && masks_agree && !picks_lane).then_some(user)
    }

    fn with_source_in_memory_slot(&self, place: usize, tied: bool, target: Target) -> Option<Inst> {
        let memory_slot = self.row().memory_slot().filter(|&memory_slot| memory_slot != slot::RESULT)?;
        let moves_tie = self.row().ties_first_source(target) && place.min(memory_slot) == slot::SOURCE;
        match self.op {
            _ if tied && moves_tie => None,
            _ if place == memory_slot => Some(*self),
            Opcode::Cmp => Some(Inst { op: Opcode::CmpMemory, ..*self }),
            _ => self.commuted(place - slot::SOURCE, memory_slot - slot::SOURCE, target),
        }
    }

    /// A load of its memory source, with no result yet.
    pub fn unfolded_load(&self) -> Option<Inst> {
        let mut address = self.address()?;
        let place = self.row().memory_slot()?;
        if self.is_store() || self.predicate().is_some() || self.row().is(Trait::MemoryOnly) {
            return None;
        }
        let class = self.class_of(place);
        let width = Width::holding(self.memory_bytes());
        if std::mem::take(&mut address.memory.broadcast) {
            let op = if width == Width::B4 { Opcode::Pbroadcastd } else { Opcode::Pbroadcastq };
            return Some(Inst::with_memory(op, self.width, &[], address));
        }
        (class != Class::Vector || width >= Width::B4).then(|| Inst::load(class, width, address))
    }
}
