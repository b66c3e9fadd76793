//! Says which lanes a shuffle with a fixed pattern picks, given its opcode, width and immediate.
//!
//! Lanes have the size of the row's element. Selection searches with this, and the assembly text
//! explains with it.

use smallvec::SmallVec;

use super::mir::Width;
use super::table::Opcode;

/// What one lane of a result holds.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Pick {
    Zero,
    /// A lane of the instruction's first (0) or second (1) source.
    Lane {
        source: u8,
        index: u8,
    },
}

/// All lanes of the result, if `op` is such a shuffle.
pub(crate) fn decode(op: Opcode, width: Width, imm: u8) -> Option<SmallVec<[Pick; 64]>> {
    let row = op.row();
    let lanes = row.result.bytes(width.max(Width::B16)).checked_div(row.element.into())?;
    (0..lanes).map(|lane| pick(op, width, imm, lane)).collect()
}

/// One lane of the result.
#[inline]
pub(crate) fn pick(op: Opcode, width: Width, imm: u8, lane: u32) -> Option<Pick> {
    use Opcode::*;
    // A block is 16 bytes, which most shuffles treat each on its own.
    let log = u32::from(op.row().element).trailing_zeros().min(4);
    let per_block = 16 >> log;
    let lanes = width.bytes().max(16) >> log;
    let imm = u32::from(imm);
    let block = lane >> (4 - log);
    let place = lane & (per_block - 1);
    let start = lane - place;
    let half = per_block / 2;
    let field = |index: u32, bits: u32| imm >> (index * bits) & ((1 << bits) - 1);
    let from = |source: u32, index: u32| Pick::Lane { source: source as u8, index: index as u8 };
    Some(match op {
        Punpcklbw | Punpcklwd | Punpckldq | Punpcklqdq | Unpcklps | Unpcklpd => from(place % 2, start + place / 2),
        Punpckhbw | Punpckhwd | Punpckhdq | Punpckhqdq | Unpckhps | Unpckhpd => {
            from(place % 2, start + half + place / 2)
        }
        Movlhps | Movhps => from(lane / 2, lane % 2),
        Movhlps => from(1 - lane / 2, 2 + lane % 2),
        Movlps => from(1 - lane / 2, lane),
        Movss | Movsd => from((lane == 0).into(), lane),
        Movddup | Movsldup => from(0, lane & !1),
        Movshdup => from(0, lane | 1),
        Pshufd | PermilpsImm => from(0, start + field(place, 2)),
        Pshuflw if place < 4 => from(0, start + field(place, 2)),
        Pshufhw if place >= 4 => from(0, start + 4 + field(place - 4, 2)),
        Pshuflw | Pshufhw => from(0, lane),
        PermilpdImm => from(0, start + field(lane, 1)),
        Shufps => from(place / 2, start + field(place, 2)),
        Shufpd => from(place, start + field(lane, 1)),
        Blendps | Blendpd | Pblendw | Pblendd => from(field(lane % 8, 1), lane),
        Insertps if field(lane, 1) == 1 => Pick::Zero,
        Insertps if field(2, 2) == lane => from(1, field(3, 2)),
        Insertps => from(0, lane),
        Pslldq if place >= imm => from(0, lane - imm),
        Psrldq if place + imm < 16 => from(0, lane + imm),
        Palignr if place + imm < 32 => from(1 - (place + imm) / 16, start + (place + imm) % 16),
        Pslldq | Psrldq | Palignr => Pick::Zero,
        Alignd | Alignq => {
            let position = lane + (imm & (lanes - 1));
            from((position < lanes).into(), position & (lanes - 1))
        }
        PermqImm | PermpdImm => from(0, (lane & !3) + field(lane % 4, 2)),
        Perm2f128 | Perm2i128 if field(block, 4) >= 8 => Pick::Zero,
        Perm2f128 | Perm2i128 => from(field(block, 4) >> 1 & 1, (field(block, 4) & 1) * per_block + place),
        Shuff32x4 | Shuff64x2 | Shufi32x4 | Shufi64x2 => {
            let bits = width.bytes() / 32;
            from((2 * lane >= lanes).into(), field(block, bits) * per_block + place)
        }
        Insertf32x4 | Inserti32x4 if block == imm & (width.bytes() / 16 - 1) => from(1, place),
        Insertf64x4 | Inserti64x4 if lane / 4 == imm & 1 => from(1, lane % 4),
        Insertf32x4 | Inserti32x4 | Insertf64x4 | Inserti64x4 => from(0, lane),
        Extractf32x4 | Extracti32x4 => from(0, (imm & (width.bytes() / 16 - 1)) * 4 + lane),
        Extractf64x4 | Extracti64x4 => from(0, (imm & 1) * 4 + lane),
        _ => return None,
    })
}

#[cfg(all(test, target_arch = "x86_64", target_os = "linux"))]
mod tests {
    use super::*;
    use crate::codegen::mir::Passed;
    use crate::codegen::{Settings, TwoAddress, passes};
    use crate::isa::x86::Target;
    use crate::isa::x86::mir::{Address, Builder, Inst};
    use crate::isa::x86::table::{Field, Immediate, Trait};
    use crate::jit::Jit;

    /// Runs the instruction with each immediate, on two sources whose bytes count up from 1 and from 65.
    fn run(target: Target, op: Opcode, width: Width, from_memory: bool) -> Vec<[u8; 64]> {
        let mut builder = Builder::new(target, 1024);
        let block = builder.function.new_block(false);
        builder.start(block);
        let [input, output] = [0, 1].map({
            let pointers = builder.parameters(&[Passed::Integer; 2], None);
            move |index| Address::based(pointers[index]).aligned(4)
        });
        let row = op.row();
        let sources = [0, 64].map(|at| builder.emit(Inst::with_memory(Opcode::Movups, width, &[], input.offset(at))));
        for imm in 0..256 {
            let inst = match (from_memory, row.fields[2]) {
                (true, Field::Absent) => Inst::with_memory(op, width, &[], input),
                (true, _) => Inst::with_memory(op, width, &sources[..1], input.offset(64)),
                (false, Field::Absent) => Inst::new(op, width, &sources[..1]),
                (false, _) => Inst::new(op, width, &sources),
            };
            let result = builder.emit(if row.immediate == Immediate::None { inst } else { inst.imm(imm.into()) });
            let place = output.offset(64 * imm);
            builder.emit(Inst::with_memory(Opcode::MovupsStore, row.result_width(width), &[result], place));
        }
        builder.ret(&[], &[]).unwrap();
        let settings = Settings { target, two_address: TwoAddress::Plain, verify: true };
        let code = passes::run(builder.finish(), &settings, &mut |_, _| {}).unwrap();
        let module = crate::text::parse("define void @f(ptr %input, ptr %output) { ret void }").unwrap();
        let functions = [(module.lookup("f").unwrap(), code)];
        let (jit, _) = Jit::load(&module, &functions, target, &Default::default(), Default::default()).unwrap();
        let input: [u128; 8] =
            std::array::from_fn(|at| u128::from_le_bytes(std::array::from_fn(|byte| (1 + 16 * at + byte) as u8)));
        let mut output = vec![[0; 64]; 256];
        let function = jit.function::<unsafe extern "C" fn(*const u128, *mut [u8; 64])>("f").unwrap();
        // SAFETY: the code reads 128 bytes of the input and writes 256 vectors of the output.
        unsafe { function(input.as_ptr(), output.as_mut_ptr()) };
        output
    }

    #[test]
    fn the_processor_agrees_on_every_immediate() {
        for target in [Target::X86_64_V2, Target::X86_64_V3, Target::X86_64_V4] {
            if !target.runs_here() {
                eprintln!("skipped: this processor cannot run {target}");
                continue;
            }
            let forms =
                Opcode::ALL.iter().flat_map(|&op| [Width::B16, Width::B32, Width::B64].map(|width| (op, width)));
            let forms: Vec<_> =
                forms.filter(|&(op, width)| op.row().exists(width, target) && decode(op, width, 0).is_some()).collect();
            assert!(forms.len() >= 30);
            for ((op, width), from_memory) in forms.into_iter().flat_map(|form| [(form, false), (form, true)]) {
                let row = op.row();
                let size = op.row().element;
                let loads = row.memory_slot().is_some() && row.fields[0] == Field::Reg;
                if from_memory && !loads || !from_memory && row.is(Trait::MemoryOnly) {
                    continue;
                }
                // From memory, `insertps` has only one float to take.
                let heeded = if from_memory && op == Opcode::Insertps { 0x3F } else { 0xFF };
                for (imm, result) in (0..=255).zip(run(target, op, width, from_memory)) {
                    let bytes = |pick| {
                        (0..size).map(move |byte| match pick {
                            Pick::Zero => 0,
                            Pick::Lane { source, index } => 1 + 64 * source + index * size + byte,
                        })
                    };
                    let expected: Vec<u8> =
                        decode(op, width, imm & heeded).unwrap().into_iter().flat_map(bytes).collect();
                    assert_eq!(result[..expected.len()], expected, "{op:?} at {width:?} with {imm} on {target}");
                }
            }
        }
    }
}
