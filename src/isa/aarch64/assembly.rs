//! Prints the instructions of one function. Each word stays one line, so that every distance holds.

use super::encode::{condition_code, decode, small_float};
use super::mir::{Address, Condition, Indexing, Inst, Reg, Width, members};
use super::reg::number;
use super::table::{Field, Look, Opcode, Operand, Trait};
use crate::codegen::{Code, Relocation, RelocationKind};
use crate::object::assembly::{Printer, Syntax, listed_places};
use crate::processor::Os;

const CONDITIONS: [&str; 14] = ["eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"];
const EXTENSIONS: [&str; 7] = ["uxtb", "uxth", "uxtw", "uxtx", "sxtb", "sxth", "sxtw"];

pub(super) const GNU: Syntax = Syntax {
    // Only what the target has is used.
    preamble: ".arch armv8.2-a+dotprod+i8mm",
    quoting: None,
    reserved: "x w v b h s d q z p za sp wsp xzr wzr lr fp ip",
    keeps_pool_near: true,
    macho_cell_distance: "@GOT - .",
    instructions,
};

fn instructions(printer: &mut Printer<'_>, code: &Code, label: &str) {
    let words = code.bytes[..code.text_len].as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes));
    let insts = Vec::from_iter(
        (0..).step_by(4).zip(words).map(|(at, word)| (at, word, decode(word).expect("the table has each word"))),
    );
    let target = |at: i64, inst: &Inst| {
        let is_relative = matches!(inst.op.row().operands.last(), Some(Operand::Target(..) | Operand::Place));
        inst.memory.filter(|_| is_relative).map(|memory| at + i64::from(memory.displacement))
    };
    let is_jump = |inst: &Inst| !inst.result().is_some() && !inst.is_call();
    let mut labels = listed_places(code);
    labels.extend(insts.iter().filter(|it| is_jump(&it.2)).filter_map(|(at, _, inst)| Some(target(*at, inst)? as u64)));
    let mut relocations = code.relocations.iter().peekable();
    for (at, word, inst) in insts {
        printer.frame_changes_up_to(at as u32);
        if labels.contains(&(at as u64)) {
            printer.line(format_args!("{label}{at}:"));
        }
        if let Some(&&relocation) = relocations.peek().filter(|it| i64::from(it.offset) <= at) {
            relocations.next_if(|_| inst.op != Opcode::Adrp);
            relocated(printer, &inst, word, relocation);
            continue;
        }
        let place = match target(at, &inst) {
            Some(target) if is_jump(&inst) => format!("{label}{target}"),
            Some(target) if target >= code.pool_start as i64 => {
                format!("{label}pool+{}", target - code.pool_start as i64)
            }
            target => format!(".{:+}", target.unwrap_or(at) - at),
        };
        printer.line(format_args!("\t{}", text(&inst, &place)));
    }
    if labels.contains(&(code.text_len as u64)) {
        printer.line(format_args!("{label}{}:", code.text_len));
    }
}

fn relocated(printer: &mut Printer<'_>, inst: &Inst, word: u32, relocation: Relocation) {
    let name = printer.names.of_reference(relocation.reference);
    let (gnu_prefix, apple_suffix, kind) = match (inst.op, relocation.kind) {
        (Opcode::Bl, _) => ("", "", "CALL26"),
        (Opcode::Adrp, RelocationKind::Got) => (":got:", "@GOTPAGE", "ADR_GOT_PAGE"),
        (Opcode::Adrp, _) => ("", "@PAGE", "ADR_PREL_PG_HI21"),
        (Opcode::Ldr, _) => (":got_lo12:", "@GOTPAGEOFF", "LD64_GOT_LO12_NC"),
        _ => (":lo12:", "@PAGEOFF", "ADD_ABS_LO12_NC"),
    };
    let is_apple = printer.os == Os::MacOs;
    let symbol = if is_apple { format!("{}{apple_suffix}", name.text) } else { format!("{gnu_prefix}{}", name.text) };
    let result = register(inst.result(), Look::Doubleword, Width::B8);
    match inst.op {
        _ if !name.is_plain && !is_apple => {
            printer.line(format_args!("\t.reloc ., R_AARCH64_{kind}, {}\n\t.inst {word:#x}", name.text))
        }
        Opcode::Bl | Opcode::Adrp => printer.line(format_args!("\t{}", text(inst, &symbol))),
        Opcode::Ldr => printer.line(format_args!("\tldr {result}, [{result}, {symbol}]")),
        _ => printer.line(format_args!("\tadd {result}, {result}, {symbol}")),
    }
}

/// `place` stands for what it jumps or refers to.
pub(super) fn text(inst: &Inst, place: &str) -> String {
    let row = inst.op.row();
    let width = inst.width;
    let operand = |&operand: &Operand| match operand {
        Operand::Reg(slot, _, look) => register(inst.regs[slot], look, width),
        Operand::Lane(slot, _, field) => {
            let name = format!("v{}.{}", number(inst.regs[slot]), letter(width));
            let index = (inst.imm >> if field == Field::SourceLane { 8 } else { 0 }) as u8;
            if field == Field::MovedLane { format!("{{{name}}}[{index}]") } else { format!("{name}[{index}]") }
        }
        Operand::List(_, _, look) => {
            format!(
                "{{{}}}",
                Vec::from_iter(members(inst.passed_registers()).map(|reg| register(reg, look, width))).join(", ")
            )
        }
        Operand::Imm(field) => immediate(field, inst.imm),
        Operand::Memory(_) => inst.address().map_or(String::new(), address),
        Operand::Target(..) | Operand::Place => place.into(),
        Operand::Text(text) => text.into(),
    };
    let mut operands = Vec::from_iter(row.operands.iter().map(operand).filter(|text| !text.is_empty()));
    let suffix = match width {
        _ if inst.op == Opcode::BIf => format!(".{}", operands.remove(0)),
        Width::B1 | Width::B2 if row.is(Trait::Suffixed) => letter(width).into(),
        Width::B4 if inst.op == Opcode::Ldrs => "w".into(),
        _ => String::new(),
    };
    format!("{}{suffix} {}", inst.op.mnemonic(), operands.join(", ")).trim_end().into()
}

fn letter(width: Width) -> char {
    ['b', 'h', 's', 'd', 'q'][width as usize]
}

fn register(reg: Reg, look: Look, width: Width) -> String {
    let number = number(reg);
    let lanes = |bytes: u32, lane: Width| format!("v{number}.{}{}", bytes / lane.bytes(), letter(lane));
    let general = |is_long: bool| {
        format!("{}{}", if is_long { 'x' } else { 'w' }, if number == 31 { "zr".into() } else { number.to_string() })
    };
    match look {
        Look::Stack if number == 31 => if width == Width::B8 { "sp" } else { "wsp" }.into(),
        Look::General | Look::Stack => general(width == Width::B8),
        Look::Word => general(false),
        Look::Doubleword => general(true),
        Look::Scalar => format!("{}{number}", letter(width)),
        Look::Single => format!("s{number}"),
        Look::Double => format!("d{number}"),
        Look::Lanes => lanes(16, width),
        Look::HalfLanes => lanes(8, width),
        Look::WideLanes => lanes(16, Width::holding(2 * width.bytes())),
        Look::TwoLanes => lanes(2 * width.bytes(), width),
        Look::Bytes => lanes(16, Width::B1),
        Look::Listed => format!("{{{}}}", lanes(16, width)),
        Look::Hidden => String::new(),
    }
}

fn immediate(field: Field, imm: i64) -> String {
    let [low, second] = [imm as u8, (imm >> 8) as u8];
    let shifted = |number: i64, by: i64| if by == 0 { format!("#{number}") } else { format!("#{number}, lsl #{by}") };
    match field {
        Field::Plain { byte, .. } => format!("#{}", (imm >> (8 * byte)) as u8),
        Field::Condition { .. } => CONDITIONS[condition_code(Condition::ALL[usize::from(low)]) as usize].into(),
        Field::Arithmetic if imm >= 1 << 12 => shifted(imm >> 12, 12),
        Field::Logical => format!("#{imm:#x}"),
        Field::Shift if imm == 0 => String::new(),
        Field::Shift => format!("{} #{low}", ["lsl", "lsr", "asr"][usize::from(second)]),
        Field::Extension => format!("{} #{low}", EXTENSIONS[usize::from(second)]),
        Field::Quarter => shifted(imm & 0xFFFF, 16 * (imm >> 16)),
        Field::Extracted | Field::Inserted => format!("#{low}, #{second}"),
        Field::LaneByte => shifted(low.into(), 8 * i64::from(second)),
        Field::ByteMask => format!("#{:#x}", u64::from_le_bytes(std::array::from_fn(|byte| 0xFF * (low >> byte & 1)))),
        Field::LaneFloat | Field::ScalarFloat => format!("#{:?}", small_float(low)),
        _ => format!("#{imm}"),
    }
}

fn address(Address { base, index, memory }: Address) -> String {
    let base = register(base, Look::Stack, Width::B8);
    let offset = memory.displacement;
    let shift = if memory.scale == 1 { String::new() } else { format!(" #{}", memory.scale.ilog2()) };
    let [long, short] = [Look::Doubleword, Look::Word].map(|look| register(index, look, Width::B8));
    match memory.indexing {
        Indexing::Signed => format!("[{base}, {short}, sxtw{shift}]"),
        Indexing::Unsigned => format!("[{base}, {short}, uxtw{shift}]"),
        Indexing::Before => format!("[{base}, #{offset}]!"),
        Indexing::After => format!("[{base}], #{offset}"),
        Indexing::Plain if index.is_some() && memory.scale == 1 => format!("[{base}, {long}]"),
        Indexing::Plain if index.is_some() => format!("[{base}, {long}, lsl{shift}]"),
        Indexing::Plain if offset == 0 => format!("[{base}]"),
        Indexing::Plain => format!("[{base}, #{offset}]"),
    }
}
