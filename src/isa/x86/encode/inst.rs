//! Encodes one instruction from its row.

use crate::codegen::encode::{Encoded, ROOM};
use crate::isa::x86::Target;
use crate::isa::x86::mir::{Address, Anchor, Inst, Reg, Width, slot};
use crate::isa::x86::table::{Encoding, Field, Immediate, Opcode, Row, Size, Sizing, Trait};

/// The `mod` bits which say that `rm` is a register.
const REGISTER_MODE: u8 = 0xC0;

/// The bytes of one instruction.
struct Bytes<'a> {
    bytes: &'a mut [u8; ROOM],
    len: usize,
    /// Where four bytes await the distance to the memory operand's anchor.
    relative: Option<usize>,
}

/// What goes into the fields of an encoding.
#[derive(Default)]
struct Fields {
    prefix: u8,
    map: u8,
    opcode: u8,
    w: bool,
    length: u8,
    reg: u8,
    vvvv: u8,
    /// The register in `rm`, or the base.
    rm: u8,
    index: u8,
    selector: Option<u8>,
    has_modrm: bool,
}

/// Gives nothing if the target has no encoding for the instruction.
#[inline]
pub(super) fn encode(inst: &Inst, target: Target, bytes: &mut [u8; ROOM]) -> Option<Encoded> {
    let mut out = Bytes { bytes, len: 0, relative: None };
    let row = inst.row();
    let encoding = inst.encoding(target)?;
    let mut fields = Fields::new(inst, row, encoding);
    let immediate_bytes = fields.fit_immediate(inst, row);
    match encoding {
        Encoding::Legacy => out.legacy_prefixes(inst, row, &fields),
        Encoding::Vex => out.vex_prefix(&fields),
        Encoding::Evex => out.evex_prefix(inst, &fields),
    }
    out.push(fields.opcode);
    match inst.address() {
        Some(address) if fields.has_modrm => out.memory_operand(&fields, address, displacement_unit(inst, encoding)),
        Some(_) => out.relative_field(),
        None if fields.has_modrm => out.push(REGISTER_MODE | (fields.reg & 7) << 3 | fields.rm & 7),
        None => {}
    }
    match fields.selector {
        Some(selector) if encoding == Encoding::Vex => out.push(selector << 4),
        _ => out.push_number(inst.imm, immediate_bytes),
    }
    Some(Encoded { len: out.len, relative: out.relative })
}

/// What EVEX multiplies a one-byte displacement by, as a power of two.
fn displacement_unit(inst: &Inst, encoding: Encoding) -> u32 {
    match encoding {
        Encoding::Evex if inst.row().is(Trait::Packs) => inst.row().element.trailing_zeros(),
        Encoding::Evex => inst.memory_bytes().trailing_zeros(),
        _ => 0,
    }
}

impl Fields {
    #[inline]
    fn new(inst: &Inst, row: &Row, encoding: Encoding) -> Fields {
        let Row { prefix, map, opcode, digit, .. } = *row;
        let mut fields = Fields { prefix, map, opcode, w: row.w[encoding as usize], reg: digit, ..Fields::default() };
        if let Some(opcode) = row.vex_opcode
            && encoding == Encoding::Vex
        {
            fields.map = 3;
            fields.opcode = opcode;
        }
        let number = |field: Field| row.slot_in(field).map(|place| inst.regs[place].number());
        fields.reg = number(Field::Reg).unwrap_or(digit);
        fields.vvvv = number(Field::Vvvv).unwrap_or(0);
        fields.selector = number(Field::Selector);
        if let Some(number) = number(Field::Rm) {
            fields.rm = number;
            fields.has_modrm = true;
        } else if let Some(number) = number(Field::Opcode) {
            fields.rm = number;
            fields.opcode = opcode + (number & 7);
        }
        if inst.memory.is_some() {
            fields.rm = inst.regs[slot::BASE].number();
            fields.index = inst.regs[slot::INDEX].number();
        }
        fields.apply_width(inst.width, row);
        fields
    }

    #[inline]
    fn apply_width(&mut self, width: Width, row: &Row) {
        let index = width as usize;
        match row.sizing {
            Sizing::Vector => self.length = (width as u8).saturating_sub(Width::B16 as u8),
            Sizing::Integer => {
                self.w = width == Width::B8;
                self.opcode -= u8::from(width == Width::B1 && (self.map == 0 || row.is(Trait::Locked)));
            }
            Sizing::Mask => {
                self.prefix = [1, 0, 1, 0][index];
                self.w = width >= Width::B4;
            }
            Sizing::MaskPair => {
                self.prefix = [0, 1, 0, 0][index];
                self.w = width == Width::B8;
            }
            Sizing::MaskTransfer => {
                self.prefix = [1, 0, 3, 3][index];
                self.w = width == Width::B8;
            }
            Sizing::MaskShift => {
                self.opcode += width as u8 / 2;
                self.w = index % 2 == 1;
            }
        }
        if matches!(row.sizing, Sizing::Mask | Sizing::MaskPair) {
            self.length = u8::from(row.fields[1] == Field::Vvvv);
        }
    }

    /// Picks the form of the opcode that suits the immediate, and returns the immediate's length.
    #[inline]
    fn fit_immediate(&mut self, inst: &Inst, row: &Row) -> usize {
        let bytes = inst.width.bytes().min(4) as usize;
        let extended = if inst.width == Width::B2 { i32::from(inst.imm as i16) } else { inst.imm as i32 };
        match row.immediate {
            Immediate::None | Immediate::Registers => return 0,
            Immediate::Byte => return 1,
            Immediate::Shrinking if bytes > 1 && i8::try_from(extended).is_ok() => {
                self.opcode |= 2;
                return 1;
            }
            Immediate::Shrinking | Immediate::Sized => return bytes,
            Immediate::Wide if inst.width < Width::B8 || u32::try_from(inst.imm).is_ok() => {
                self.w = false;
                return 4;
            }
            Immediate::Wide if i32::try_from(inst.imm).is_ok() => {
                self.opcode = Opcode::MovImmStore.row().opcode;
                self.has_modrm = true;
                return 4;
            }
            Immediate::Wide => return 8,
            Immediate::Condition => self.opcode += inst.imm as u8,
            Immediate::FmaForm => self.opcode = self.opcode.wrapping_add_signed([0, 0x10, -0x10][inst.imm as usize]),
        }
        0
    }

    /// R, X and B.
    fn extensions(&self) -> u8 {
        (self.reg & 8) >> 1 | (self.index & 8) >> 2 | (self.rm & 8) >> 3
    }
}

impl Bytes<'_> {
    #[inline]
    fn push(&mut self, byte: u8) {
        self.bytes[self.len % 16] = byte;
        self.len += 1;
    }

    #[inline]
    fn push_number(&mut self, number: i64, bytes: usize) {
        self.bytes[self.len % 16..][..8].copy_from_slice(&number.to_le_bytes());
        self.len += bytes;
    }

    fn relative_field(&mut self) {
        self.relative = Some(self.len);
        self.push_number(0, 4);
    }

    #[inline]
    fn legacy_prefixes(&mut self, inst: &Inst, row: &Row, fields: &Fields) {
        let is_integer = row.sizing == Sizing::Integer;
        if row.is(Trait::Locked) || inst.op == Opcode::MovThread {
            self.push(if inst.op == Opcode::MovThread { 0x64 } else { 0xF0 });
        }
        if is_integer && inst.width == Width::B2 {
            self.push(0x66);
        }
        if fields.prefix != 0 {
            self.push([0, 0x66, 0xF3, 0xF2][usize::from(fields.prefix & 3)]);
        }
        // Without REX, byte registers 4 to 7 are the high bytes of the first four.
        let is_byte = inst.width == Width::B1;
        let names_low_byte = is_integer
            && ((is_byte || row.memory == Size::Bytes(1)) && inst.memory.is_none() && fields.rm >= 4
                || is_byte && row.slot_in(Field::Reg).is_some() && fields.reg >= 4);
        let rex = u8::from(fields.w) << 3 | fields.extensions();
        if rex != 0 || names_low_byte {
            self.push(0x40 | rex);
        }
        self.push_number([0, 0x0F, 0x380F, 0x3A0F][usize::from(fields.map & 3)], fields.map.min(2).into());
    }

    #[inline]
    fn vex_prefix(&mut self, fields: &Fields) {
        let inverted = !fields.extensions() << 5;
        let last = (!fields.vvvv & 15) << 3 | fields.length << 2 | fields.prefix;
        if fields.map == 1 && !fields.w && fields.extensions() & 3 == 0 {
            self.push(0xC5);
            self.push(inverted & 0x80 | last);
        } else {
            self.push(0xC4);
            self.push(inverted | fields.map);
            self.push(u8::from(fields.w) << 7 | last);
        }
    }

    #[inline]
    fn evex_prefix(&mut self, inst: &Inst, fields: &Fields) {
        // The fifth bit of a register in `rm` goes to X, and that of a vector index to V'.
        let extensions = fields.extensions() | (fields.rm & 16) >> 3;
        let high_vvvv = (fields.vvvv | fields.index) & 16;
        let broadcast = inst.memory.is_some_and(|memory| memory.broadcast);
        let masking = u8::from(inst.zeroing) << 7 | inst.predicate().number();
        self.push(0x62);
        self.push(!extensions << 5 | !fields.reg & 16 | fields.map);
        self.push(u8::from(fields.w) << 7 | (!fields.vvvv & 15) << 3 | 4 | fields.prefix);
        self.push(masking | fields.length << 5 | u8::from(broadcast) << 4 | (high_vvvv ^ 16) >> 1);
    }

    #[inline]
    fn memory_operand(&mut self, fields: &Fields, Address { base, index, memory }: Address, unit_log2: u32) {
        const USES_SIB: u8 = 4;
        const NO_BASE: u8 = 5;
        let reg = (fields.reg & 7) << 3;
        let displacement = memory.displacement;
        if memory.anchor != Anchor::None {
            self.push(reg | NO_BASE);
            return self.relative_field();
        }
        let low_base = if base.is_some() { fields.rm & 7 } else { NO_BASE };
        let scaled = displacement >> unit_log2;
        let (mode, number, bytes) = match displacement {
            _ if base == Reg::NONE => (0, displacement, 4),
            0 if low_base != NO_BASE => (0, 0, 0),
            _ if scaled << unit_log2 == displacement && i8::try_from(scaled).is_ok() => (0x40, scaled, 1),
            _ => (0x80, displacement, 4),
        };
        if index.is_some() || !base.is_some() || low_base == USES_SIB {
            let scaled_index = (memory.scale.trailing_zeros() as u8) << 3 | fields.index & 7;
            self.push(mode | reg | USES_SIB);
            self.push((if index.is_some() { scaled_index } else { USES_SIB }) << 3 | low_base);
        } else {
            self.push(mode | reg | low_base);
        }
        self.push_number(number.into(), bytes);
    }
}
