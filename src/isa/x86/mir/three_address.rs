//! Three-address forms of two-address instructions: `lea`, `movzx` and `pshufd`.

use super::{Address, Anchor, Inst, Width};
use crate::isa::x86::table::Opcode;

pub(super) fn three_address_form(inst: &Inst) -> Option<Inst> {
    if inst.memory.is_some() || inst.predicate().is_some() {
        return None;
    }
    let first = inst.source(0);
    let width = inst.width.max(Width::B4);
    let lea = |address| Some(Inst::with_memory(Opcode::Lea, width, &[], address));
    match (inst.op, inst.imm as i32) {
        (Opcode::Add, _) => lea(Address::based(first).indexed(inst.source(1), 1)),
        (Opcode::AddImm, addend) => lea(Address::based(first).offset(addend)),
        (Opcode::SubImm, subtrahend) => lea(Address::based(first).offset(subtrahend.checked_neg()?)),
        (Opcode::ShlImm, 1) => lea(Address::based(first).indexed(first, 1)),
        (Opcode::ShlImm, count @ (2 | 3)) => lea(Address::at(Anchor::None).indexed(first, 1 << count)),
        (Opcode::AndImm, 0xFF) => Some(Inst::new(Opcode::MovzxByte, Width::B4, &[first])),
        (Opcode::AndImm, 0xFFFF) => Some(Inst::new(Opcode::MovzxWord, Width::B4, &[first])),
        _ if first == inst.source(1) => Some(Inst::new(Opcode::Pshufd, Width::B16, &[first]).imm(self_shuffle(inst)?)),
        _ => None,
    }
}

/// The immediate of the `pshufd` that does what a shuffle of a register with itself does.
fn self_shuffle(inst: &Inst) -> Option<i64> {
    use Opcode::*;
    Some(match inst.op {
        Shufps => inst.imm,
        Shufpd => [0x44, 0x4E, 0xE4, 0xEE][inst.imm as usize & 3],
        Unpcklps | Punpckldq => 0x50,
        Unpckhps | Punpckhdq => 0xFA,
        Unpcklpd | Punpcklqdq | Movlhps => 0x44,
        Unpckhpd | Punpckhqdq | Movhlps => 0xEE,
        Palignr if matches!(inst.imm, 4 | 8 | 12) => 0xE4u8.rotate_right(inst.imm as u32 / 2).into(),
        _ => return None,
    })
}
