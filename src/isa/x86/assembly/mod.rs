//! Prints the instructions of one function, in Intel syntax.

mod comments;

use iced_x86::{
    CpuidFeature, Decoder, DecoderOptions, Formatter, Instruction, IntelFormatter, MemorySizeOptions, Mnemonic, OpKind,
};

use self::comments::Comments;
use crate::codegen::{CODE_ALIGNMENT, Code, Relocation, RelocationKind};
use crate::object::assembly::{Printer, Syntax, listed_places};
use crate::processor::Os;

/// What Intel syntax reads as a register or an operator, in any case, and with or without a number.
const RESERVED: &str = "al cl dl bl ah ch dh bh axl cxl dxl bxl spl bpl sil dil ax cx dx bx sp bp si di \
    eax ecx edx ebx esp ebp esi edi eip eiz rax rcx rdx rbx rsp rbp rsi rdi rip riz es cs ss ds fs gs flat st \
    r k mm xmm ymm zmm tmm bnd cr dr db tr and or xor not mod shl shr eq ne lt le gt ge offset ptr bcst short near far \
    byte word dword fword qword mmword tbyte oword xmmword ymmword zmmword";

pub(super) const INTEL: Syntax = Syntax {
    preamble: ".intel_syntax noprefix",
    quoting: Some(".att_syntax"),
    reserved: RESERVED,
    keeps_pool_near: false,
    macho_cell_distance: "@GOTPCREL + 4",
    instructions,
};

fn formatter() -> IntelFormatter {
    let mut formatter = IntelFormatter::new();
    let options = formatter.options_mut();
    options.set_number_base(iced_x86::NumberBase::Decimal);
    options.set_space_after_operand_separator(true);
    options.set_space_between_memory_add_operators(true);
    options.set_memory_size_options(MemorySizeOptions::Always);
    options.set_rip_relative_addresses(true);
    formatter
}

fn instructions(printer: &mut Printer<'_>, code: &Code, label: &str) {
    let insts: Vec<Instruction> =
        Decoder::new(64, &code.bytes[..code.text_len], DecoderOptions::NONE).into_iter().collect();
    let is_jump = |inst: &Instruction| inst.is_jcc_short_or_near() || inst.is_jmp_short_or_near();
    let mut targets = listed_places(code);
    targets.extend(insts.iter().filter(|inst| is_jump(inst)).map(Instruction::near_branch_target));
    let comments = Comments::new();
    let mut formatter = formatter();
    let mut relocations = code.relocations.iter().peekable();
    for inst in &insts {
        let mut text = String::new();
        printer.frame_changes_up_to(inst.ip() as u32);
        if targets.contains(&inst.ip()) {
            printer.line(format_args!("{label}{}:", inst.ip()));
        }
        if inst.mnemonic() == Mnemonic::Nop {
            if targets.contains(&inst.next_ip()) {
                let alignment = inst.next_ip().trailing_zeros().min(CODE_ALIGNMENT.ilog2()).min(code.align_log2.into());
                printer.line(format_args!("\t.p2align {alignment}"));
            }
            continue;
        }
        if is_jump(inst) {
            formatter.format_mnemonic(inst, &mut text);
            printer.line(format_args!("\t{text} {label}{}", inst.near_branch_target()));
            continue;
        }
        // Without this the assembler picks the EVEX encoding, which is another extension's.
        text += if inst.cpuid_features().contains(&CpuidFeature::AVX_VNNI) { "{vex} " } else { "" };
        formatter.options_mut().set_signed_immediate_operands(!inst.op_kinds().any(|it| it == OpKind::Immediate8));
        formatter.format(inst, &mut text);
        if inst.is_vsib() && inst.has_op_mask() {
            // The formatter makes an operand of the mask, which the assembler does not take.
            let mask = inst.op_mask().number();
            text = text.replacen(&format!(", k{mask}"), &format!("{{k{mask}}}"), 1);
        }
        if let Some(comment) = comments.of(inst) {
            text += &format!("  # {comment}");
        }
        if let Some(relocation) = relocations.next_if(|it| u64::from(it.offset) < inst.next_ip()) {
            relocated(printer, &text, relocation, inst.next_ip() as i64 - i64::from(relocation.offset));
            continue;
        }
        if inst.is_ip_rel_memory_operand() {
            let offset = inst.ip_rel_memory_address() as i64 - code.pool_start as i64;
            text = with_address(&text, &format!("rip + {label}pool{offset:+}"));
        }
        printer.line(format_args!("\t{text}"));
    }
    if targets.contains(&(code.text_len as u64)) {
        printer.line(format_args!("{label}{}:", code.text_len));
    }
}

/// Prints an instruction that ends `tail` bytes after the start of its relocation.
fn relocated(printer: &mut Printer<'_>, text: &str, relocation: &Relocation, tail: i64) {
    let name = printer.names.of_reference(relocation.reference);
    let symbol = match (printer.os, relocation.kind) {
        (Os::Linux, _) if !name.is_plain => return relocated_by_directive(printer, text, relocation, tail),
        (Os::Linux, RelocationKind::Call) => format!("{}@PLT", name.text),
        (Os::Windows, RelocationKind::Got) => printer.cell(relocation.reference),
        (Os::Windows, RelocationKind::Call) if !name.is_plain => {
            return printer.quoting(&format!("\tcall {}", name.text));
        }
        (Os::Windows, _) => printer.operand(name),
        (_, RelocationKind::Got) => format!("{}@GOTPCREL", name.text),
        _ => name.text,
    };
    let text = match (relocation.kind, relocation.addend + tail) {
        (RelocationKind::Call, _) => format!("call {symbol}"),
        (_, 0) => with_address(text, &format!("rip + {symbol}")),
        (_, offset) => with_address(text, &format!("rip + {symbol}{offset:+}")),
    };
    printer.line(format_args!("\t{text}"));
}

/// For a name that GNU's Intel syntax would misread.
fn relocated_by_directive(printer: &mut Printer<'_>, text: &str, relocation: &Relocation, tail: i64) {
    let name = printer.names.of_reference(relocation.reference).text;
    let (text, kind) = match relocation.kind {
        RelocationKind::Direct => (with_address(text, "rip"), "PC32"),
        RelocationKind::Call => (".byte 0xE8, 0, 0, 0, 0  # call".into(), "PLT32"),
        RelocationKind::Got => (with_address(text, "rip"), "GOTPCREL"),
    };
    printer.line(format_args!("\t{text}"));
    printer.quoting(&format!("\t.reloc . - {tail}, R_X86_64_{kind}, {name}{:+}", relocation.addend));
}

/// Replaces what stands between the brackets.
fn with_address(text: &str, address: &str) -> String {
    let (before, after) =
        text.split_once('[').zip(text.split_once(']')).map_or((text, ""), |(open, close)| (open.0, close.1));
    format!("{before}[{address}]{after}")
}
