//! The words that rows are written with.

pub(super) use super::CostClass::*;
pub(super) use super::Size::{Bytes, Duplicated, Eighth, Half, Quarter};
pub(super) use super::Trait::*;
use super::{Commute, CostClass, Field, Immediate, Opcode, Row, Size, Sizing, Trait};
use crate::isa::x86::Feature;
pub(super) use crate::isa::x86::Feature::{AvxVnni, Bitalg, Gfni, V3, V4, Vbmi, Vbmi2, Vnni, Vpopcntdq};
use crate::isa::x86::mir::{Class, Width, slot};
use Field::{Absent, Fixed, Reg, Rm, Vvvv};

/// The fields of the result and the sources.
pub type Form = [Field; 4];

pub(super) const NOTHING: Form = [Absent; 4];
pub(super) const UNARY: Form = [Reg, Rm, Absent, Absent];
pub(super) const BINARY: Form = [Reg, Vvvv, Rm, Absent];
/// A binary operation whose first source can be in memory.
pub(super) const REVERSED: Form = [Reg, Rm, Vvvv, Absent];
/// A unary operation whose `reg` field holds a digit.
pub(super) const IN_PLACE: Form = [Vvvv, Rm, Absent, Absent];
/// The result can be in memory.
pub(super) const OUTWARD: Form = [Rm, Reg, Absent, Absent];
pub(super) const ACCUMULATE: Form = [Reg, Field::Tied, Vvvv, Rm];
pub(super) const SELECT: Form = [Reg, Vvvv, Rm, Field::Selector];
pub(super) const COMPARE: Form = [Absent, Reg, Rm, Absent];
pub(super) const AGAINST: Form = [Absent, Rm, Reg, Absent];
pub(super) const CONSUME: Form = [Absent, Rm, Absent, Absent];
pub(super) const PRODUCE: Form = [Rm, Absent, Absent, Absent];
pub(super) const BY_CL: Form = [Vvvv, Rm, Fixed(1), Absent];
pub(super) const IN_OPCODE: Form = [Field::Opcode, Absent, Absent, Absent];
pub(super) const WIDE_PRODUCT: Form = [Fixed(0), Rm, Fixed(0), Absent];
pub(super) const QUOTIENT: Form = [Fixed(0), Rm, Fixed(0), Fixed(2)];
pub(super) const EXCHANGE: Form = [Reg, Field::Tied, Rm, Absent];
pub(super) const COMPARE_EXCHANGE: Form = [Fixed(0), Rm, Reg, Fixed(0)];
pub(super) const MASKED_STORE: Form = [Rm, Vvvv, Reg, Absent];

const fn blank(fields: Form, cost: CostClass) -> Row {
    Row {
        prefix: 0,
        map: 0,
        opcode: 0,
        vex_opcode: None,
        digit: 0,
        w: [false; 3],
        sizing: Sizing::Vector,
        needs: [Some(Feature::V2); 3],
        widths: 0x7F,
        fields,
        classes: [Class::General; 4],
        element: 0,
        broadcast: 0,
        memory: Size::Full,
        result: Size::Full,
        immediate: Immediate::None,
        commute: Commute::Never,
        cost,
        traits: 0,
        field_slots: [None; 5],
        memory_slot: None,
        tied: [false; 2],
    }
}

const fn coded(code: u32, fields: Form, cost: CostClass) -> Row {
    let (map, prefix) = match code >> 8 {
        escape if escape & 0xFFFF == 0x0F38 => (2, escape >> 16),
        escape if escape & 0xFFFF == 0x0F3A => (3, escape >> 16),
        escape if escape & 0xFF == 0x0F => (1, escape >> 8),
        prefix => (0, prefix),
    };
    let prefix = match prefix {
        0 => 0,
        0x66 => 1,
        0xF3 => 2,
        0xF2 => 3,
        _ => panic!("not a prefix"),
    };
    Row { prefix, map, opcode: code as u8, ..blank(fields, cost) }
}

/// A pseudo instruction with this many results and sources.
pub(super) const fn pseudo(results: usize, sources: usize) -> Row {
    let [result, source] = [[Absent, Field::Any][results], [Absent, Field::Any][sources]];
    blank([result, source, Absent, Absent], Move).and(Pseudo)
}

/// An integer instruction of 2, 4 or 8 bytes.
pub(super) const fn general(code: u32, form: Form, cost: CostClass) -> Row {
    let needs = [Some(Feature::V2), None, None];
    Row { sizing: Sizing::Integer, needs, ..coded(code, form, cost) }.widths(2, 8)
}

/// One that also has a byte form, and writes the flags.
pub(super) const fn alu(code: u32, form: Form, cost: CostClass) -> Row {
    general(code, form, cost).widths(1, 8).and(WritesFlags)
}

/// An instruction whose width changes nothing.
pub(super) const fn control(code: u32, form: Form) -> Row {
    Row { needs: [Some(Feature::V2), None, None], ..coded(code, form, Control) }.and(Effect)
}

/// An integer instruction with a VEX encoding.
pub(super) const fn bmi(code: u32, form: Form, cost: CostClass) -> Row {
    Row { needs: [None, Some(V3), None], ..general(code, form, cost) }.widths(4, 8)
}

/// A vector instruction in all three encodings. Lanes of 4 and 8 bytes can be broadcast, and
/// those of 8 set W in EVEX.
pub(super) const fn sse(code: u32, form: Form, element: u8, cost: CostClass) -> Row {
    let broadcast = if element >= 4 { element } else { 0 };
    let w = [false, false, element == 8];
    Row { element, broadcast, w, ..coded(code, form, cost) }.regs("vvvv").widths(16, 64).and(Maskable)
}

/// One in VEX and EVEX, where lanes of 8 bytes set W in both.
pub(super) const fn avx(code: u32, form: Form, element: u8, cost: CostClass) -> Row {
    Row { needs: [None, Some(V3), Some(V4)], ..sse(code, form, element, cost) }.w(element == 8)
}

/// One in EVEX alone.
pub(super) const fn evex(code: u32, form: Form, element: u8, cost: CostClass) -> Row {
    Row { needs: [None, None, Some(V4)], ..sse(code, form, element, cost) }
}

/// An instruction on mask registers of 1 to 8 bytes.
pub(super) const fn mask(code: u32, form: Form, sizing: Sizing, cost: CostClass) -> Row {
    Row { sizing, needs: [None, Some(V4), None], ..coded(code, form, cost) }.regs("kkkk").widths(1, 8)
}

pub(super) const fn fma(code: u32, element: u8) -> Row {
    avx(code, ACCUMULATE, element, Fma).imm(Immediate::FmaForm).commutes_by(Commute::Fma)
}

pub(super) const fn vnni(code: u32) -> Row {
    Row { needs: [None, Some(AvxVnni), Some(Vnni)], ..avx(code, ACCUMULATE, 4, VectorMultiply) }
}

/// A move that widens or narrows each lane; `size` is that of the narrow side.
pub(super) const fn resize(row: Row, size: Size) -> Row {
    let result = if matches!(row.fields[0], Rm) { size } else { Size::Full };
    Row { result, ..row.memory(size).w(false) }
}

/// A gather or scatter, whose width is that of the wider of its data and its indices.
pub(super) const fn indexed(row: Row, data: Size) -> Row {
    Row { result: data, ..row.memory(Bytes(row.element)) }.and(VectorIndex).and(MemoryOnly)
}

impl Row {
    pub(super) const fn and(self, it: Trait) -> Row {
        Row { traits: self.traits | 1 << it as u16, ..self }
    }

    pub(super) const fn digit(self, digit: u8) -> Row {
        Row { digit, ..self }
    }

    /// W in every encoding.
    pub(super) const fn w(self, w: bool) -> Row {
        Row { w: [w; 3], ..self }
    }

    /// W in EVEX, where it is clear in the others.
    pub(super) const fn evex_w(self, w: bool) -> Row {
        Row { w: [false, false, w], ..self }
    }

    /// W in VEX and EVEX, where it is clear in the legacy encoding.
    pub(super) const fn vex_w(self) -> Row {
        Row { w: [false, true, true], ..self }
    }

    /// Its VEX encoding has another opcode, in the 0F3A map.
    pub(super) const fn vex_opcode(self, opcode: u8) -> Row {
        Row { vex_opcode: Some(opcode), ..self }
    }

    /// Its immediate is a predicate.
    pub(super) const fn compares(self, commute: Commute) -> Row {
        self.imm8().commutes_by(commute)
    }

    /// It commutes by becoming another row.
    pub(super) const fn becomes(self, other: Opcode) -> Row {
        self.commutes_by(Commute::Into(other))
    }

    /// The narrowest and the widest width, in bytes.
    pub(super) const fn widths(self, from: u32, to: u32) -> Row {
        Row { widths: (2 << Width::holding(to) as u8) - (1 << Width::holding(from) as u8), ..self }
    }

    /// The classes of the result and the sources: `g`eneral, `v`ector or mas`k`.
    pub(super) const fn regs(mut self, letters: &str) -> Row {
        let mut index = 0;
        while index < letters.len() {
            self.classes[index] = match letters.as_bytes()[index] {
                b'v' => Class::Vector,
                b'k' => Class::Mask,
                _ => Class::General,
            };
            index += 1;
        }
        self
    }

    /// The size of the memory operand, which cannot be broadcast.
    pub(super) const fn memory(self, memory: Size) -> Row {
        Row { memory, broadcast: 0, ..self }
    }

    pub(super) const fn result(self, result: Size) -> Row {
        Row { result, ..self }
    }

    pub(super) const fn broadcast(self, broadcast: u8) -> Row {
        Row { broadcast, ..self }
    }

    pub(super) const fn imm(self, immediate: Immediate) -> Row {
        Row { immediate, ..self }
    }

    pub(super) const fn imm8(self) -> Row {
        self.imm(Immediate::Byte)
    }

    pub(super) const fn commutes(self) -> Row {
        self.commutes_by(Commute::Swap)
    }

    pub(super) const fn commutes_by(self, commute: Commute) -> Row {
        Row { commute, ..self }
    }

    /// On one lane, at any width up to 16.
    pub(super) const fn scalar(self) -> Row {
        self.memory(Bytes(self.element)).widths(1, 16).and(Scalar)
    }

    /// Its width is that of its general register: 4 or 8.
    pub(super) const fn integer_sized(self) -> Row {
        Row { sizing: Sizing::Integer, broadcast: 0, ..self.unmasked().widths(4, 8).w(false) }
    }

    pub(super) const fn unmasked(self) -> Row {
        Row { traits: self.traits & !(1 << Maskable as u16), ..self }
    }

    pub(super) const fn no_evex(self) -> Row {
        Row { needs: [self.needs[0], self.needs[1], None], broadcast: 0, ..self.unmasked() }
    }

    /// Every encoding that it has needs this feature.
    pub(super) const fn needs(mut self, feature: Feature) -> Row {
        let mut index = 0;
        while index < 3 {
            if self.needs[index].is_some() {
                self.needs[index] = Some(feature);
            }
            index += 1;
        }
        self
    }

    /// Derives what follows from the fields.
    pub(super) const fn finished(mut self) -> Row {
        let legacy_tie = matches!(self.fields, [Vvvv, ..] | [Reg, Vvvv, ..]) && self.needs[0].is_some();
        let always = matches!(self.fields[1], Field::Tied) || legacy_tie && self.needs[1].is_none();
        self.tied = [always || legacy_tie, always];
        if self.is(NoMemory) || matches!(self.fields[0], Rm) {
            self.broadcast = 0;
        }
        let mut index = 0;
        while index < 4 {
            let place = Some(slot::OPERANDS[index] as u8);
            if let Some(field) = self.fields[index].index() {
                self.field_slots[field] = place;
            }
            match self.fields[index] {
                Rm if !(self.is(NoMemory) || always && index == 1) => self.memory_slot = place,
                Fixed(_) | Field::Selector => self = self.and(FixedRegisters),
                _ => {}
            }
            index += 1;
        }
        self
    }
}
