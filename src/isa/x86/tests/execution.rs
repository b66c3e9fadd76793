//! Holds what the table says about commuting against what this processor does.

use memmap2::{Mmap, MmapMut};

use super::{V2, V3, compile};
use crate::codegen::TwoAddress;
use crate::codegen::mir::Passed;
use crate::isa::x86::Target;
use crate::isa::x86::mir::{Address, Builder, Class, Exit, Inst, Reg, Width, slot};
use crate::isa::x86::table::{Commute, Field, Opcode, Trait};

/// Three sources and the result.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Operands([[u8; 64]; 4]);

/// A function that applies one instruction to [`Operands`].
struct Runnable(Mmap);

impl Runnable {
    /// The sources of `inst` are the numbers of operands.
    fn new(mut inst: Inst, target: Target) -> Runnable {
        let mut builder = Builder::new(target, 0);
        let row = inst.row();
        let blocks = [(); 2].map(|()| builder.function.new_block(false));
        builder.start(blocks[0]);
        let pointer = builder.parameters(&[Passed::Integer], None)[0];
        let operand = |number: u32| Address::based(pointer).aligned(6).offset(64 * number as i32);
        let width_of = |class| if class == Class::Vector { inst.width.max(Width::B16) } else { Width::B8 };
        let widths = row.classes.map(width_of);
        for index in (0..3).filter(|&index| row.fields[index + 1] != Field::Absent) {
            let place = slot::SOURCE + index;
            let address = operand(inst.source(index).0);
            inst.regs[place] = builder.emit(Inst::load(row.classes[index + 1], widths[index + 1], address));
        }
        // In a block of its own, the instruction stays as it is.
        builder.end(Exit::Jump(blocks[1]));
        builder.start(blocks[1]);
        if row.reads_flags() {
            builder.push(Inst::with_memory(Opcode::CmpImm, Width::B1, &[], operand(2)).imm(1));
        }
        let mut result = builder.emit(inst);
        if !result.is_some() {
            result = builder.emit(Inst::new(Opcode::Set, Width::B1, &[]).imm(4));
        }
        let class = builder.function.class(result);
        let width = if class == Class::General { inst.width } else { builder.function.width(result) };
        builder.push(Inst::store(
            class,
            if row.fields[0] == Field::Absent { Width::B1 } else { width },
            operand(3),
            result,
        ));
        builder.ret(&[], &[]).unwrap();
        let bytes = compile(builder.finish(), TwoAddress::Plain).bytes;
        let mut memory = MmapMut::map_anon(bytes.len()).unwrap();
        memory.copy_from_slice(&bytes);
        Runnable(memory.make_exec().unwrap())
    }

    fn run(&self, mut operands: Operands) -> [u8; 64] {
        // SAFETY: the code is a function of one pointer, for a target that runs here, and touches only the operands.
        unsafe { std::mem::transmute::<*const u8, extern "C" fn(&mut Operands)>(self.0.as_ptr())(&mut operands) };
        operands.0[3]
    }
}

/// Each instruction that this processor has, in its legacy encoding and in its newest, on operands 0, 1 and 2.
fn instances() -> impl Iterator<Item = (Inst, Target)> {
    let targets = [V2, V3, Target::native()].into_iter().filter(|target| {
        let runs = target.runs_here();
        if !runs {
            eprintln!("skipped: this processor lacks {target}");
        }
        runs
    });
    targets.flat_map(|target| {
        let all = Opcode::ALL.iter().flat_map(|&op| Width::ALL.map(|width| (op, width)));
        let is_usual = |op: Opcode, width| !op.row().is(Trait::Scalar) || width == Width::B16;
        all.filter(move |&(op, width)| op.row().exists(width, target) && is_usual(op, width)).map(move |(op, width)| {
            let count = op.row().fields[1..].iter().filter(|&&field| field != Field::Absent).count();
            (Inst::new(op, width, &[Reg(0), Reg(1), Reg(2)][..count]), target)
        })
    })
}

/// Operands whose lanes are the extremes of integers and floats, in many combinations.
fn edge_values(element: u8) -> impl Iterator<Item = Operands> {
    let size = usize::from(element);
    let top = 1u64 << (8 * element - 1);
    let floats = [1.5, -3.25, f64::INFINITY, f64::NAN]
        .map(|it| if size == 4 { (it as f32).to_bits().into() } else { it.to_bits() });
    let edges: Vec<u64> = [0, 1, u64::MAX, top, top - 1, 0x0123_4567_89AB_CDEF].into_iter().chain(floats).collect();
    (0..100).map(move |round| {
        let edge = |operand: usize, lane: usize| {
            edges[([round, round / 10, round * 7 / 3, 0][operand] + lane * (operand + 1)) % 10]
        };
        Operands(std::array::from_fn(|operand| {
            std::array::from_fn(|at| edge(operand, at / size).to_le_bytes()[at % size])
        }))
    })
}

/// The defined lanes of a result, with one NaN standing for all.
fn lanes(inst: &Inst, result: [u8; 64]) -> Vec<u64> {
    use crate::isa::x86::table::CostClass::{FloatAdd, FloatMultiply, Fma};
    let row = inst.row();
    let size = usize::from(inst.row().element).max(1);
    let bytes = if row.is(Trait::Scalar) { size } else { 64 };
    let lanes =
        result[..bytes].chunks(size).map(|lane| lane.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)));
    let is_nan =
        |bits: u64| if size == 4 { f32::from_bits(bits as u32).is_nan() } else { f64::from_bits(bits).is_nan() };
    lanes
        .map(|bits| if matches!(row.cost, FloatAdd | FloatMultiply | Fma) && is_nan(bits) { u64::MAX } else { bits })
        .collect()
}

#[test]
fn what_claims_to_commute_does() {
    let mut checked = 0;
    for (inst, target) in instances().filter(|(inst, _)| inst.row().commute != Commute::Never) {
        let immediates = match inst.row().commute {
            Commute::FloatPredicate if !inst.row().is_legacy(target) => 0..32,
            Commute::FloatPredicate | Commute::IntPredicate => 0..8,
            Commute::Condition => 0..16,
            Commute::Fma => 0..3,
            Commute::BlendBits | Commute::TruthTable => 0x9A..0xAD,
            _ => 0..1,
        };
        for inst in immediates.map(|imm| inst.imm(imm)) {
            let original = Runnable::new(inst, target);
            for commuted in [(0, 1), (0, 2), (1, 2)].into_iter().filter_map(|(a, b)| inst.commuted(a, b, target)) {
                let other = Runnable::new(commuted, target);
                for operands in
                    edge_values(if inst.row().element == 0 { inst.width.bytes() as u8 } else { inst.row().element })
                {
                    assert_eq!(
                        lanes(&inst, original.run(operands)),
                        lanes(&inst, other.run(operands)),
                        "`{commuted}` on {target}"
                    );
                }
                checked += 1;
            }
        }
    }
    assert!(checked > 100 || !V2.runs_here());
}
