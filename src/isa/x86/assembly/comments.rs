//! Says which lanes a shuffle picks, in the notation of LLVM's assembler: `xmm0 = xmm1[0,2],zero,mem[3]`.

use std::fmt::Write;

use iced_x86::{Instruction, OpKind, Register};
use rustc_hash::FxHashMap;

use crate::isa::x86::mir::Width;
use crate::isa::x86::shuffle::{self, Pick};
use crate::isa::x86::table::{Field, Immediate, Opcode};

/// Finds the rows of decoded instructions, by mnemonic and by whether they have an immediate.
pub(super) struct Comments(FxHashMap<(String, bool), Opcode>);

impl Comments {
    pub fn new() -> Comments {
        let loads = Opcode::ALL.iter().copied().filter(|op| op.row().fields[0] == Field::Reg);
        let shifts = [Opcode::Pslldq, Opcode::Psrldq];
        Comments(loads.chain(shifts).map(|op| ((op.mnemonic(), op.row().immediate == Immediate::Byte), op)).collect())
    }

    pub fn of(&self, inst: &Instruction) -> Option<String> {
        let result = inst.op0_register();
        if !result.is_vector_register() {
            return None;
        }
        let mnemonic = format!("{:?}", inst.mnemonic()).to_lowercase();
        let is_scalar_move = matches!(mnemonic.trim_start_matches('v'), "movss" | "movsd");
        if inst.is_broadcast() || is_scalar_move && (inst.has_op_mask() || inst.op1_kind() == OpKind::Memory) {
            return None;
        }
        let has_immediate = inst.op_kinds().any(|kind| kind == OpKind::Immediate8);
        let imm = if has_immediate { inst.immediate8() } else { 0 };
        // The legacy encoding leaves out a first source that is the result.
        let operands = (u32::from(mnemonic.starts_with('v'))..inst.op_count() - u32::from(has_immediate))
            .map(|index| inst.op_register(index));
        let mut sources: Vec<Register> = operands.collect();
        let width = Width::holding(result.size() as u32);
        let picks = match zero_filling(inst, mnemonic.trim_start_matches('v'), width) {
            Some(picks) => {
                sources.drain(..sources.len() - 1);
                picks
            }
            None => {
                let op = *self.0.get(&(mnemonic.trim_start_matches('v').into(), has_immediate))?;
                sources.drain(..sources.len().saturating_sub(1 + usize::from(op.row().fields[2] != Field::Absent)));
                picks(op, width, imm, sources.last() == Some(&Register::None))?
            }
        };
        let mut text = name(result);
        if inst.has_op_mask() {
            write!(text, " {{%{}}}{}", name(inst.op_mask()), if inst.zeroing_masking() { " {z}" } else { "" }).ok()?;
        }
        Some(format!("{text} = {}", runs(&picks, &sources)))
    }
}

fn picks(op: Opcode, width: Width, imm: u8, in_memory: bool) -> Option<Vec<Pick>> {
    use Opcode::*;
    match op {
        Insertf32x4 | Inserti32x4 | Insertf64x4 | Inserti64x4 => None,
        // From memory there is only one float to take.
        Insertps if in_memory => Some(shuffle::decode(op, width, imm & 0x3F)?.into_vec()),
        // These are shown in lanes of 8 bytes.
        Perm2f128 | Perm2i128 | Movlhps | Movhlps | Movlps | Movhps => {
            Some(shuffle::decode(op, width, imm)?.into_iter().step_by(2).map(halved).collect())
        }
        _ => Some(shuffle::decode(op, width, imm)?.into_vec()),
    }
}

fn halved(pick: Pick) -> Pick {
    if let Pick::Lane { source, index } = pick { Pick::Lane { source, index: index / 2 } } else { pick }
}

/// The picks of the moves that spread their one source, with zeros between its lanes or with repeats of it.
fn zero_filling(inst: &Instruction, mnemonic: &str, width: Width) -> Option<Vec<Pick>> {
    let size = |letter: u8| b"bwdq".iter().position(|&it| it == letter).map(|position| 1 << position);
    let in_register = inst.op1_register().is_vector_register();
    let bytes = width.bytes() as u8;
    let (lane, stride, period) = match (mnemonic, mnemonic.strip_prefix("pmovzx").map(str::as_bytes)) {
        (_, Some(&[from, to])) if in_register => (size(from)?, size(to)?, bytes),
        ("movq", _) if in_register => (8, 16, bytes),
        ("broadcasti128", _) => (8, 8, 16),
        ("broadcasti32x4", _) => (4, 4, 16),
        ("broadcasti64x4", _) => (8, 8, 32),
        _ => return None,
    };
    let pick = |at: u8| {
        if at.is_multiple_of(stride) { Pick::Lane { source: 0, index: at % period / stride } } else { Pick::Zero }
    };
    Some((0..bytes).step_by(lane.into()).map(pick).collect())
}

fn name(register: Register) -> String {
    if register == Register::None { "mem".into() } else { format!("{register:?}").to_lowercase() }
}

fn runs(picks: &[Pick], sources: &[Register]) -> String {
    let origin = |pick: &Pick| match *pick {
        Pick::Zero => None,
        Pick::Lane { source, index } => Some((sources[usize::from(source)], index)),
    };
    let same_source = |a: &Pick, b: &Pick| origin(a).zip(origin(b)).is_some_and(|(a, b)| a.0 == b.0);
    let texts = picks.chunk_by(same_source).map(|run| {
        let indices: Vec<String> = run.iter().filter_map(origin).map(|(_, index)| index.to_string()).collect();
        origin(&run[0]).map_or("zero".into(), |(source, _)| format!("{}[{}]", name(source), indices.join(",")))
    });
    texts.collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use iced_x86::{Decoder, DecoderOptions};

    use super::*;
    use crate::isa::x86::Target;
    use crate::isa::x86::encode::bytes_of;
    use crate::isa::x86::mir::{Address, Inst, Reg};

    #[test]
    fn runs_are_grouped_by_source() {
        use Opcode::*;
        let [a, b, c] = [0, 1, 2].map(Reg::xmm);
        let memory = Address::based(Reg::RAX);
        let sse = Target::X86_64_V2;
        let avx = Target::X86_64_V4;
        let cases = [
            (avx, Inst::new(Shufps, Width::B32, &[b, c]).imm(136), "ymm0 = ymm1[0,2],ymm2[0,2],ymm1[4,6],ymm2[4,6]"),
            (avx, Inst::with_memory(Perm2i128, Width::B32, &[b], memory).imm(56), "ymm0 = zero,zero,mem[2,3]"),
            (avx, Inst::new(Unpckhpd, Width::B16, &[b, b]), "xmm0 = xmm1[1,1]"),
            (avx, Inst::new(Pshufd, Width::B16, &[b]).imm(27).zeroing(Reg::k(2)), "xmm0 {%k2} {z} = xmm1[3,2,1,0]"),
            (sse, Inst::new(Movhlps, Width::B16, &[a, c]), "xmm0 = xmm2[1],xmm0[1]"),
            (
                sse,
                Inst::with_memory(Insertps, Width::B16, &[a], memory).imm(0xD8),
                "xmm0 = xmm0[0],mem[0],xmm0[2],zero",
            ),
            (sse, Inst::new(Pmovzxdq, Width::B16, &[b]), "xmm0 = xmm1[0],zero,xmm1[1],zero"),
        ];
        let comments = Comments::new();
        for (target, inst, expected) in cases {
            let bytes = bytes_of(&inst.defining(a), target).unwrap();
            assert_eq!(comments.of(&Decoder::new(64, &bytes, DecoderOptions::NONE).decode()).unwrap(), expected);
        }
    }
}
