//! Encodes every form of every row, and has an independent decoder say what the bytes mean.

use iced_x86::{CpuidFeature, Decoder, DecoderOptions, InstructionInfoFactory, OpKind, Register};

use super::bytes_of;
use crate::codegen::verify::{Stage, check_inst};
use crate::isa::x86::mir::{Address, Anchor, Builder, Class, Inst, Reg, Width, slot};
use crate::isa::x86::table::{Field, Immediate, Opcode, Trait};
use crate::isa::x86::{Feature, Target};

/// Each level alone, and with each extension that it can have.
fn targets() -> Vec<Target> {
    use Feature::*;
    let [v2, v3, v4] = [Target::X86_64_V2, Target::X86_64_V3, Target::X86_64_V4];
    let extended = [Vnni, AvxVnni, Vbmi, Vbmi2, Vpopcntdq, Bitalg, Gfni].map(|feature| v4.with(feature));
    [v2, v3, v4, v2.with(Gfni), v3.with(Gfni), v3.with(AvxVnni)].into_iter().chain(extended).collect()
}

fn register(class: Class, number: u32, target: Target) -> Reg {
    match class {
        Class::General => Reg::general(number % 16),
        Class::Vector => Reg::xmm(number % if target.has(Feature::V4) { 32 } else { 16 }),
        Class::Mask => Reg::k(number % 8),
    }
}

/// The row on registers from `first` on, with and without memory and masks. Many of these are not valid.
fn forms(op: Opcode, width: Width, first: u32, target: Target) -> Vec<Inst> {
    let row = op.row();
    let mut plain = Inst::new(op, width, &[]);
    for (operand, place) in
        slot::OPERANDS.into_iter().enumerate().filter(|&(operand, _)| row.fields[operand] != Field::Absent)
    {
        let free = register(row.classes[operand], first + operand as u32, target);
        plain.regs[place] = row.fixed_register(operand, target).unwrap_or(free);
    }
    plain.imm = match row.immediate {
        Immediate::None | Immediate::Registers => 0,
        Immediate::FmaForm => i64::from(first % 3),
        Immediate::Wide if width == Width::B8 => [5, -5, 1 << 40][first as usize % 3],
        Immediate::Shrinking | Immediate::Sized if width > Width::B1 => [-3, 300][first as usize % 2],
        _ => 4,
    };
    let base = register(Class::General, first + 4, target);
    let index = register(plain.class_of(slot::INDEX), first + 7, target);
    let addresses =
        [Address::based(base), Address::based(base).indexed(index, 4), Address::at(Anchor::None).indexed(index, 8)];
    let addresses = addresses.into_iter().flat_map(|it| [0, 64, -24, 4096].map(|offset| it.offset(offset).aligned(4)));
    let in_memory = addresses.flat_map(|it| [it, it.broadcast()]).filter_map(|address| {
        let mut inst = plain;
        inst.regs[row.memory_slot()?] = Reg::NONE;
        inst.set_address(address);
        Some(inst)
    });
    let k = Reg::k(first % 7 + 1);
    let masked = in_memory.chain([plain]).flat_map(|it| [it, it.masked(k), it.zeroing(k), it.merging(k, it.result())]);
    let tied = masked.map(|mut inst| {
        if let Some(place) = inst.tied_slot(target) {
            inst.regs[place] = inst.result();
        }
        if let Some(place) = inst.spoiled_slot() {
            inst.regs[slot::SECOND_RESULT] = inst.regs[place];
        }
        inst
    });
    tied.collect()
}

/// The valid forms of a row that has an encoding of its own and needs no relocation.
fn valid_forms(op: Opcode, target: Target) -> Vec<Inst> {
    let function = Builder::new(target, 0).finish();
    let widths = Width::ALL.into_iter().filter(|&width| op.row().exists(width, target));
    let all = widths.flat_map(|width| [0, 5, 9, 22].map(|first| forms(op, width, first, target))).flatten();
    all.filter(|inst| check_inst(&function, inst, Stage::Allocated).is_ok()).collect()
}

fn real_rows() -> impl Iterator<Item = Opcode> {
    Opcode::ALL.iter().copied().filter(|&op| !op.row().is(Trait::Pseudo) && op != Opcode::Call)
}

#[test]
fn every_form_decodes_to_what_it_says() {
    let mut factory = InstructionInfoFactory::new();
    for op in real_rows() {
        let mut count = 0;
        for target in targets() {
            for inst in valid_forms(op, target) {
                compare(&inst, target, &mut factory).unwrap_or_else(|fault| panic!("`{inst}` on {target}: {fault}"));
                count += 1;
            }
        }
        assert_ne!(count, 0, "{op:?} has no valid form");
    }
}

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
#[test]
fn the_gnu_assembler_reads_every_form_as_the_same_instruction() {
    use std::io::Write;
    use std::process::Command;

    let forms = |target| real_rows().flat_map(move |op| valid_forms(op, target).into_iter().step_by(7));
    let bytes: Vec<u8> = targets()
        .into_iter()
        .flat_map(|target| forms(target).flat_map(move |it| bytes_of(&it, target).unwrap()))
        .collect();
    let module = crate::text::parse("define void @f() { ret void }").unwrap();
    let code = crate::codegen::Code { text_len: bytes.len(), bytes, align_log2: 6, ..Default::default() };
    let print = |code| {
        let functions = [(module.lookup("f").unwrap(), code)];
        crate::object::assembly::write(&module, &functions, &crate::isa::x86::FORMAT, crate::Os::Linux).unwrap()
    };
    let text = print(code.clone());
    let path = std::env::temp_dir().join(format!("vplan-forms-{}", std::process::id()));
    std::fs::write(&path, &text).unwrap();
    let script = r#"as "$0" -o "$0.o" && objcopy -O binary -j .text "$0.o" && cat "$0.o"; status=$?; rm -f "$0" "$0.o"; exit $status"#;
    let output = Command::new("sh").args(["-c", script]).arg(&path).output().unwrap();
    if output.status.code() == Some(127) {
        assert!(std::env::var_os("CI").is_none(), "CI needs GNU `as` and `objcopy`, which are not installed");
        // The test harness would hide what `eprintln!` writes.
        return writeln!(std::io::stderr(), "skipped: GNU `as` and `objcopy` are not installed").unwrap();
    }
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let again = print(crate::codegen::Code { text_len: output.stdout.len(), bytes: output.stdout, ..code });
    assert_eq!(text.lines().zip(again.lines()).find(|(ours, theirs)| ours != theirs), None);
}

macro_rules! same {
    ($left:expr, $right:expr) => {
        if ($left) != ($right) {
            return Err(format!("{} is {:?}, not {:?}", stringify!($left), $left, $right));
        }
    };
}

fn compare(inst: &Inst, target: Target, factory: &mut InstructionInfoFactory) -> Result<(), String> {
    let row = inst.row();
    let encoded = bytes_of(inst, target).ok_or("no encoding")?;
    let decoded = Decoder::new(64, &encoded, DecoderOptions::NONE).decode();
    let mnemonic = format!("{:?}", decoded.mnemonic()).to_lowercase();
    same!((decoded.is_invalid(), decoded.len()), (false, encoded.len()));
    if !spellings(inst).iter().any(|it| *it == mnemonic || Some(it.as_str()) == mnemonic.strip_prefix('v')) {
        return Err(format!("it is `{mnemonic}`"));
    }
    same!(decoded.cpuid_features().iter().find(|&&it| !target.has(feature(it))), None::<&CpuidFeature>);
    same!(decoded.rflags_read() != 0, row.reads_flags());
    same!(decoded.rflags_modified() != 0, row.writes_flags() && !inst.is_call());
    same!((reg(decoded.op_mask()), decoded.zeroing_masking()), (inst.predicate(), inst.zeroing));

    let is_register = |operand: &u32| decoded.op_kind(*operand) == OpKind::Register;
    let mut named: Vec<Register> =
        (0..decoded.op_count()).filter(is_register).map(|it| decoded.op_register(it)).collect();
    named.retain(|&it| it != Register::CL || !row.fields.contains(&Field::Fixed(1)) || inst.result() == Reg::RCX);
    let is_named = |&(operand, place): &(usize, usize)| {
        let implied =
            row.fixed_register(operand, target).is_some() || place == slot::SOURCE && row.ties_first_source(target);
        inst.regs[place].is_some() && !implied
    };
    let expected: Vec<Reg> =
        slot::OPERANDS.into_iter().enumerate().filter(is_named).map(|(_, place)| inst.regs[place]).collect();
    same!(named.iter().map(|&it| reg(it)).take(expected.len()).collect::<Vec<_>>(), expected);
    if inst.result().is_some() && row.classes[0] == Class::Vector {
        same!(named[0].size() as u32, row.result.bytes(inst.width).max(16));
    }

    if let Some(address) = inst.address() {
        same!((reg(decoded.memory_base()), reg(decoded.memory_index())), (address.base, address.index));
        same!(decoded.memory_index_scale(), u32::from(address.memory.scale));
        same!(decoded.memory_displacement64() as i32, address.memory.displacement);
        same!(decoded.is_broadcast(), address.memory.broadcast);
        let is_read = factory.info(&decoded).used_memory().iter().all(|it| it.access() == iced_x86::OpAccess::Read);
        same!(
            inst.is_store(),
            !is_read && !row.is(Trait::VectorIndex) && (!inst.result().is_some() || row.is(Trait::Updates))
                || row.cost == crate::isa::x86::table::CostClass::Scatter
        );
        if inst.op != Opcode::Lea {
            same!(decoded.memory_size().size() as u32, inst.memory_bytes());
        }
    }
    if matches!(row.immediate, Immediate::Byte | Immediate::Sized | Immediate::Shrinking | Immediate::Wide) {
        let unused_bits = 64 - 8 * inst.width.bytes().min(8);
        same!(decoded.immediate(decoded.op_count() - 1) << unused_bits, (inst.imm as u64) << unused_bits);
    }
    Ok(())
}

fn reg(register: Register) -> Reg {
    match register.full_register().number() as u32 {
        _ if register == Register::None || (Register::AH..=Register::BH).contains(&register) => Reg::NONE,
        number if register.is_gpr() => Reg::general(number),
        number if register.is_k() => Reg::k(number),
        number => Reg::xmm(number),
    }
}

/// The mnemonics that the manuals have for an instruction.
fn spellings(inst: &Inst) -> Vec<String> {
    let name = inst.op.mnemonic();
    let width = inst.width as usize;
    let other = match name.as_str() {
        "cmov" | "set" => format!("{name}e"),
        "cdq" if inst.width == Width::B8 => return vec!["cqo".into()],
        "movd" if inst.width == Width::B8 => return vec!["movq".into()],
        "kunpck" => format!("{name}{}", ["", "bw", "wd", "dq"][width]),
        "pandd" | "pandq" | "pandnd" | "pandnq" | "pord" | "porq" | "pxord" | "pxorq" => name[..name.len() - 1].into(),
        "jump" => "jmp".into(),
        "movdqu32" | "movdqu64" => "movdqu".into(),
        _ if name.starts_with('k') => format!("{name}{}", ["b", "w", "d", "q"][width]),
        _ if inst.row().immediate == Immediate::FmaForm => {
            let (stem, lanes) = name.split_at(name.len() - 2);
            format!("{stem}{}{lanes}", [213, 231, 132][inst.imm as usize])
        }
        _ => name.replace("32x4", "128").replace("round", "rndscale"),
    };
    vec![name, other]
}

fn feature(cpuid: CpuidFeature) -> Feature {
    use CpuidFeature::*;
    match cpuid {
        INTEL8086 | INTEL186 | INTEL286 | INTEL386 | INTEL486 | X64 | CMOV => Feature::V2,
        SSE | SSE2 | SSE3 | SSSE3 | SSE4_1 | SSE4_2 | POPCNT => Feature::V2,
        AVX | AVX2 | FMA | BMI1 | BMI2 | LZCNT | MOVBE | F16C => Feature::V3,
        AVX512F | AVX512BW | AVX512CD | AVX512DQ | AVX512VL => Feature::V4,
        AVX512_VNNI => Feature::Vnni,
        AVX_VNNI => Feature::AvxVnni,
        AVX512_VBMI => Feature::Vbmi,
        AVX512_VBMI2 => Feature::Vbmi2,
        AVX512_VPOPCNTDQ => Feature::Vpopcntdq,
        AVX512_BITALG => Feature::Bitalg,
        GFNI => Feature::Gfni,
        other => panic!("no target has {other:?}"),
    }
}
