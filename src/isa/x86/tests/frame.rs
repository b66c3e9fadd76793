//! Frames, `vzeroupper`, jumps and loop alignment, as they show in the final code.

use iced_x86::{Decoder, DecoderOptions, Formatter, Instruction, IntelFormatter, NumberBase};

use super::{V2, V4, compile};
use crate::codegen::mir::{Callee, Passed};
use crate::codegen::{Reference, TwoAddress};
use crate::isa::x86::Target;
use crate::isa::x86::mir::{Address, Builder, Class, Condition, Exit, Inst, Reg, Width};
use crate::isa::x86::table::Opcode;
use crate::processor::Os;

/// The instructions of a function of one pointer.
fn code(target: Target, body: impl FnOnce(&mut Builder, Reg)) -> Vec<Instruction> {
    let mut builder = Builder::new(target, 0);
    let entry = builder.function.new_block(false);
    builder.start(entry);
    let pointer = builder.parameters(&[Passed::Integer], None)[0];
    body(&mut builder, pointer);
    builder.ret(&[], &[]).unwrap();
    let code = compile(builder.finish(), TwoAddress::Full);
    Decoder::new(64, &code.bytes[..code.text_len], DecoderOptions::NONE).into_iter().collect()
}

fn text(target: Target, body: impl FnOnce(&mut Builder, Reg)) -> String {
    text_for(target.for_os(Os::Linux), body)
}

fn text_for(target: Target, body: impl FnOnce(&mut Builder, Reg)) -> String {
    let mut formatter = IntelFormatter::new();
    formatter.options_mut().set_number_base(NumberBase::Decimal);
    formatter.options_mut().set_signed_immediate_operands(true);
    let lines = code(target, body).into_iter().map(|inst| {
        let mut line = String::new();
        if inst.near_branch_target() == 0 {
            formatter.format(&inst, &mut line)
        } else {
            formatter.format_mnemonic(&inst, &mut line)
        }
        line
    });
    lines.collect::<Vec<_>>().join("; ")
}

fn call(builder: &mut Builder, passed: &[Passed], arguments: &[Reg]) {
    builder.call(Callee::Direct(Reference::Routine("f")), passed, arguments, &[], None).unwrap();
}

fn with_object(bytes: u32, align_log2: u8) -> String {
    text(V2, |builder, pointer| {
        let object = builder.function.new_stack_object(bytes, align_log2);
        builder.push(Inst::store(Class::General, Width::B8, object, pointer));
    })
}

#[test]
fn a_frame_is_only_as_large_and_as_aligned_as_it_must_be() {
    assert_eq!(with_object(8, 3), "mov [rsp-8],rdi; ret");
    assert_eq!(with_object(200, 4), "sub rsp,200; mov [rsp],rdi; add rsp,200; ret");
    assert_eq!(
        with_object(64, 6),
        "push rbp; mov rbp,rsp; and rsp,-64; sub rsp,64; mov [rsp],rdi; lea rsp,[rbp]; pop rbp; ret"
    );
}

#[test]
fn a_large_frame_touches_each_page() {
    let probe = "test byte ptr [rsp],0";
    let prologue = format!("{probe}; lea r11,[rsp-12288]; sub rsp,4096; {probe}; cmp rsp,r11; jne; sub rsp,8");
    assert_eq!(with_object(3 * 4096, 3), format!("{prologue}; mov [rsp],rdi; add rsp,12296; ret"));
}

#[test]
fn a_value_that_outlives_a_call_is_in_a_saved_register() {
    let twice = text(V2, |builder, pointer| (0..2).for_each(|_| call(builder, &[Passed::Integer], &[pointer])));
    assert_eq!(twice, "push rbx; mov rbx,rdi; mov rdi,rbx; call; mov rdi,rbx; call; pop rbx; ret");
}

#[test]
fn windows_keeps_half_of_a_wide_vector_and_takes_one_by_address() {
    let outliving = |width| {
        text_for(V4.for_os(Os::Windows), |builder, pointer| {
            let vector = builder.emit(Inst::load(Class::Vector, width, Address::based(pointer)));
            call(builder, &[], &[]);
            call(builder, &[Passed::Vector(width)], &[vector]);
        })
    };
    let (narrow, wide) = (outliving(Width::B16), outliving(Width::B32));
    assert!(narrow.starts_with("sub rsp,72; vmovups [rsp+48],xmm6; vmovups xmm6,[rcx]; call"), "{narrow}");
    assert!(narrow.contains("lea rcx,[rsp+32]; call; vmovups xmm6,[rsp+48]"), "{narrow}");
    assert!(!wide.contains("mm6"), "{wide}");
}

#[test]
fn upper_halves_are_cleared_unless_they_are_clean_or_passed() {
    let passing = |loaded, passed| {
        text(V4, |builder, pointer| {
            let vector = builder.emit(Inst::load(Class::Vector, loaded, Address::based(pointer)));
            call(builder, &[Passed::Vector(passed)], &[vector]);
        })
    };
    assert_eq!(passing(Width::B16, Width::B16), "sub rsp,8; vmovups xmm0,[rdi]; call; add rsp,8; ret");
    assert_eq!(passing(Width::B32, Width::B16), "sub rsp,8; vmovups ymm0,[rdi]; vzeroupper; call; add rsp,8; ret");
    assert_eq!(passing(Width::B64, Width::B64), "sub rsp,8; vmovups zmm0,[rdi]; call; vzeroupper; add rsp,8; ret");
}

/// Stores, and then a loop of stores whose two phis exchange their values, so that its back edge needs copies.
fn swapping_loop(before: usize, inside: usize) -> Vec<Instruction> {
    code(V2, |builder, pointer| {
        let store = |builder: &mut Builder, value| {
            builder.push(Inst::store(Class::General, Width::B8, Address::based(value), value))
        };
        let other = builder.emit(Inst::new(Opcode::MovImm, Width::B8, &[]).imm(1));
        for _ in 0..before {
            store(builder, pointer);
        }
        let entry = builder.block;
        let [head, exit] = [(); 2].map(|()| builder.function.new_block(false));
        builder.end(Exit::Jump(head));
        builder.start(head);
        let [a, b] = [(); 2].map(|()| builder.function.new_reg_like(pointer));
        for (result, first, next) in [(a, pointer, b), (b, other, a)] {
            let phi = builder.phi(head, result);
            builder.add_phi_input(phi, entry, first);
            builder.add_phi_input(phi, head, next);
        }
        for _ in 0..inside {
            store(builder, a);
        }
        builder.push(Inst::new(Opcode::Cmp, Width::B8, &[a, b]));
        builder.end(Exit::Branch(Condition::Less, [head, exit]));
        builder.start(exit);
    })
}

#[test]
fn a_loop_takes_one_shortest_jump_and_touches_the_fewest_lines() {
    for (before, inside) in (0..24).flat_map(|before| [4, 15, 36, 37, 38, 39].map(|inside| (before, inside))) {
        let insts = swapping_loop(before, inside);
        let back = insts[insts.len() - 2];
        let start = back.near_branch_target();
        let end = back.next_ip();
        let jumps = insts.iter().filter(|inst| inst.ip() >= start && inst.near_branch_target() != 0).count();
        assert!(back.is_jcc_short_or_near() && start < end && jumps == 1);
        assert_eq!(back.is_jcc_short(), back.ip() + 2 - start <= 128);
        assert!(end - start > 128 || end.div_ceil(64) - start / 64 == (end - start).div_ceil(64));
    }
}
