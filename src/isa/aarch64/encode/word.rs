//! Encodes one instruction from its row, and finds the instruction that a word is.

use crate::isa::aarch64::mir::{Address, Anchor, Class, Indexing, Inst, Reg, Width, members, memory_bytes, slot};
use crate::isa::aarch64::reg::{number, numbered, v};
use crate::isa::aarch64::table::{Mode, Opcode, Operand, Sizing, Trait};

/// `count` bits of a signed number, if it fits them.
fn signed(number: i32, count: u8) -> Option<u32> {
    (number << (32 - count) >> (32 - count) == number).then_some(number as u32 & ((1 << count) - 1))
}

fn signed_at(word: u32, at: u8, count: u8) -> i32 {
    (word << (32 - at - count)) as i32 >> (32 - count)
}

/// The distance to a target that is so many bytes away.
pub(in crate::isa::aarch64) fn target_bits(distance: i32, bits: u8, at: u8) -> Option<u32> {
    signed(distance / 4, bits).filter(|_| distance % 4 == 0).map(|field| field << at)
}

/// The same for `adr`, or in pages for `adrp`.
pub(in crate::isa::aarch64) fn place_bits(distance: i32) -> Option<u32> {
    signed(distance, 21).map(|field| (field & 3) << 29 | (field >> 2) << 5)
}

#[inline]
pub(in crate::isa::aarch64) fn encode(inst: &Inst) -> Option<u32> {
    let row = inst.op.row();
    let log = inst.width as u32;
    if !row.has_width(inst.width) || row.is(Trait::Macro) || row.is(Trait::Pseudo) {
        return None;
    }
    let mut word = row.bits
        | match row.sizing {
            Sizing::Double(bits) => bits * u32::from(inst.width == Width::B8),
            Sizing::Log(at) => log << at,
            Sizing::FromFour => (log - 2) << 30,
            Sizing::VectorAccess => (log & 3) << 30 | (log >> 2) << 23,
            Sizing::Bytes => 1 << log << 16,
        };
    // The distance to an anchor is filled in later.
    let distance = || inst.memory.map(|memory| if memory.anchor == Anchor::None { memory.displacement } else { 0 });
    for &operand in row.operands {
        word |= match operand {
            Operand::Reg(place, at, _) => number(inst.regs[place]) << at,
            Operand::Lane(place, at, field) => number(inst.regs[place]) << at | field.encode(inst.imm, inst.width)?,
            Operand::List(_, at, _) => number(members(inst.passed_registers()).next()?) << at,
            Operand::Imm(field) => field.encode(inst.imm, inst.width)?,
            Operand::Memory(mode) => address_bits(mode, inst.address()?, inst.width, memory_bytes(inst))?,
            Operand::Target(bits, at) => target_bits(distance()?, bits, at)?,
            Operand::Place => place_bits(distance()?)?,
            Operand::Text(_) => 0,
        };
    }
    Some(word)
}

/// For an access of `bytes` in all, if the address has such a form.
#[inline]
pub(in crate::isa::aarch64) fn address_bits(mode: Mode, address: Address, width: Width, bytes: u32) -> Option<u32> {
    let Address { base, index, memory } = address;
    let offset = memory.displacement;
    let scaled = Some(offset >> width as u32).filter(|scaled| scaled << width as u32 == offset);
    let bits = match (mode, memory.indexing) {
        (Mode::Any, indexing) if index.is_some() && offset == 0 => {
            let option = match indexing {
                Indexing::Unsigned => 2,
                Indexing::Signed => 6,
                _ => 3,
            };
            let is_scaled = memory.scale != 1;
            (!is_scaled || u32::from(memory.scale) == bytes).then_some(())?;
            0x20_0800 | number(index) << 16 | option << 13 | u32::from(is_scaled) << 12
        }
        _ if index.is_some() => return None,
        (Mode::Any, Indexing::Plain) => match scaled {
            Some(units @ 0..4096) => 1 << 24 | (units as u32) << 10,
            _ => signed(offset, 9)? << 12,
        },
        (Mode::Any, Indexing::After) => signed(offset, 9)? << 12 | 1 << 10,
        (Mode::Pair, Indexing::Plain) => signed(scaled?, 7)? << 15 | 2 << 23,
        (Mode::Pair, Indexing::After) => signed(scaled?, 7)? << 15 | 1 << 23,
        (Mode::Pair, Indexing::Before) => signed(scaled?, 7)? << 15 | 3 << 23,
        (Mode::Structure, Indexing::After) if offset == bytes as i32 => 1 << 23 | 31 << 16,
        (Mode::Structure | Mode::Base, Indexing::Plain) if offset == 0 => 0,
        _ => return None,
    };
    Some(bits | number(base) << 5)
}

/// The first instruction of the table that gives a word.
pub(in crate::isa::aarch64) fn decode(word: u32) -> Option<Inst> {
    let rows = Opcode::ALL.iter().filter(|op| word & op.row().bits == op.row().bits);
    let forms = rows
        .flat_map(|&op| Width::ALL.into_iter().filter(move |&width| op.row().has_width(width)).map(move |it| (op, it)));
    forms.map(|(op, width)| read_as(word, op, width)).find(|inst| encode(inst) == Some(word))
}

/// Takes the operands from a word, whatever instruction that is.
pub(in crate::isa::aarch64) fn read_as(word: u32, op: Opcode, width: Width) -> Inst {
    let mut inst = Inst::new(op, width, &[]);
    let at_distance = |distance: i32| Address::at(Anchor::None).offset(distance);
    for &operand in op.row().operands {
        match operand {
            Operand::Reg(place, at, look) => inst.regs[place] = numbered(look.class(), word >> at & 31),
            Operand::Lane(place, at, field) => {
                inst.regs[place] = v(word >> at & 31);
                inst.imm |= field.decode(word, width);
            }
            Operand::List(count, at, _) => inst.imm = (((1_u64 << count) - 1) << v(word >> at & 31).0) as i64,
            Operand::Imm(field) => inst.imm |= field.decode(word, width),
            Operand::Memory(mode) => {
                inst.set_address(at_distance(0));
                inst.set_address(read_address(word, mode, width, memory_bytes(&inst)));
            }
            Operand::Target(bits, at) => inst.set_address(at_distance(4 * signed_at(word, at, bits))),
            Operand::Place => inst.set_address(at_distance(4 * signed_at(word, 5, 19) + (word >> 29 & 3) as i32)),
            Operand::Text(_) => {}
        }
    }
    if op.row().is(Trait::Tied) {
        inst.regs[slot::SOURCE] = inst.result();
    }
    inst
}

fn read_address(word: u32, mode: Mode, width: Width, bytes: u32) -> Address {
    let general = |at: u8| -> Reg { numbered(Class::General, word >> at & 31) };
    let base = Address::based(general(5));
    let is_set = |bit: u8| word >> bit & 1 != 0;
    match mode {
        Mode::Any if is_set(24) => base.offset(((word >> 10 & 0xFFF) << width as u32) as i32),
        Mode::Any if is_set(21) => {
            let indexing = [[Indexing::Unsigned, Indexing::Signed], [Indexing::Plain; 2]][usize::from(is_set(13))];
            base.indexed(general(16), if is_set(12) { bytes as u8 } else { 1 }).with(indexing[usize::from(is_set(15))])
        }
        Mode::Any => {
            base.offset(signed_at(word, 12, 9)).with(if is_set(10) { Indexing::After } else { Indexing::Plain })
        }
        Mode::Pair => {
            let indexing =
                [Indexing::Plain, Indexing::After, Indexing::Plain, Indexing::Before][word as usize >> 23 & 3];
            base.offset(signed_at(word, 15, 7) << width as u32).with(indexing)
        }
        Mode::Structure if is_set(23) => base.offset(bytes as i32).with(Indexing::After),
        Mode::Structure | Mode::Base => base,
    }
}
