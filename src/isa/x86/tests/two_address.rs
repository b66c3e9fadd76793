//! Each transformation of the two-address pass, where it fires and where it must not.

use super::notation::after;
use super::{V2, V3, V4};
use crate::codegen::mir::Liveness;
use crate::codegen::verify::{Stage, verify};
use crate::codegen::{TwoAddress, two_address};
use crate::isa::x86::{Counters, Target};

/// The verifier holds the result to its ties and its kill flags.
#[track_caller]
fn check_in(mode: TwoAddress, target: Target, text: &str, expected: &str) -> Counters {
    let (result, counters) = after(target, text, |function, counters| {
        two_address::run(function, &Liveness::new(function).unwrap(), mode, counters);
        verify(function, Stage::Tied).unwrap();
    });
    assert_eq!(result, expected);
    counters
}

#[track_caller]
fn check(target: Target, text: &str, expected: &str) -> Counters {
    check_in(TwoAddress::Full, target, text, expected)
}

#[test]
fn plain_only_inserts_copies() {
    let text = "%2 = Add.8 %0, %1; keep %0, %2";
    let counters = check_in(TwoAddress::Plain, V2, text, "%2 = Copy.8 %0; %2 = Add.8 %2, %1");
    assert_eq!(counters, Counters { tied: 1, copies_inserted: 1, ..Counters::default() });
}

#[test]
fn vex_needs_no_tie_but_merging_does() {
    check(V3, "%2 = Psubd.16 %0, %1; keep %0, %2", "%2 = Psubd.16 %0, %1");
    check(V4, "%4 = Psubd.64 {%3}, %0, %1, else %2; keep %4", "%4 = Copy.64 %2; %4 = Psubd.64 {%3}, %0, %1, else %4");
}

#[test]
fn an_undefined_source_is_renamed() {
    let text = "%1 = Undefined.16; %2 = Pinsrd.16 %1, %0, 1; keep %2";
    assert_eq!(check(V2, text, "%2 = Undefined.16; %2 = Pinsrd.16 %2, %0, 1").undefined, 1);
    let shared = "%1 = Undefined.16; %2 = Pinsrd.16 %1, %0, 1; keep %1, %2";
    assert_eq!(check(V2, shared, "%1 = Undefined.16; %2 = Copy.16 %1; %2 = Pinsrd.16 %2, %0, 1").undefined, 0);
}

#[test]
fn it_commutes_to_the_source_that_dies() {
    assert_eq!(check(V2, "%2 = Mulps.16 %0, %1; keep %0, %2", "%2 = Copy.16 %1; %2 = Mulps.16 %2, %0").commuted, 1);
    assert_eq!(check(V2, "%2 = Minps.16 %0, %1; keep %0, %2", "%2 = Copy.16 %0; %2 = Minps.16 %2, %1").commuted, 0);
    let cmov = "Cmp.8 %0, %1; %2 = Cmov.8 %0, %1, Less; keep %0, %2";
    check(V2, cmov, "Cmp.8 %0, %1; %2 = Copy.8 %1; %2 = Cmov.8 %2, %0, GreaterOrEqual");
}

#[test]
fn a_compare_commutes_only_to_a_predicate_that_exists() {
    check(V2, "%2 = Cmpps.16 %0, %1, 4; keep %0, %2", "%2 = Copy.16 %1; %2 = Cmpps.16 %2, %0, 4");
    check(V2, "%2 = Cmpps.16 %0, %1, 1; keep %0, %2", "%2 = Copy.16 %0; %2 = Cmpps.16 %2, %1, 1");
}

#[test]
fn an_fma_changes_form_unless_it_keeps_its_first_source() {
    let fma = "%3 = Fmaddps.32 %0, %1, %2, 0; keep %0, %1, %3";
    check(V3, fma, "%3 = Copy.32 %2; %3 = Fmaddps.32 %3, %1, %0, form 231");
    let merging = "%3 = Fmaddps.32 {%4}, %0, %1, %2, 0; keep %0, %1, %3";
    check(V4, merging, "%3 = Copy.32 %0; %3 = Fmaddps.32 {%4}, %3, %1, %2, form 213");
}

#[test]
fn nearby_copies_decide_between_two_dying_sources() {
    let start = "rdi = MovImm.8 1; rax = MovImm.8 2; %0 = Copy.8 rdi; %1 = Copy.8 rax";
    let run = |result, tied, other| {
        let text = format!("{start}; %2 = Imul.8 %0, %1; {result} = Copy.8 %2");
        check(V2, &text, &format!("{start}; %2 = Copy.8 {tied}; %2 = Imul.8 %2, {other}; {result} = Copy.8 %2"))
    };
    assert_eq!(run("rax", "%1", "%0").commuted_aggressively, 1);
    assert_eq!(run("rdi", "%0", "%1").commuted_aggressively, 0);
}

#[test]
fn it_converts_to_three_addresses() {
    for (two, three) in [
        ("Add.8 %0, %1", "Lea.8 [%0 + %1*1]"),
        ("SubImm.4 %0, 7", "Lea.4 [%0 + -7]"),
        ("ShlImm.8 %0, 3", "Lea.8 [%0*8]"),
        ("AndImm.8 %0, 255", "MovzxByte.4 %0"),
        ("Shufps.16 %0, %0, 27", "Pshufd.16 %0, 27"),
        ("Movhlps.16 %0, %0", "Pshufd.16 %0, 238"),
    ] {
        let kept = if two.contains("%1") { "%0, %1" } else { "%0" };
        assert_eq!(check(V2, &format!("%2 = {two}; keep %2, {kept}"), &format!("%2 = {three}")).converted, 1);
    }
}

#[test]
fn live_flags_forbid_lea() {
    let text = "%1 = AddImm.8 %0, 1; %2 = Set.1 Overflow; keep %0, %1, %2";
    assert_eq!(check(V2, text, "%1 = Copy.8 %0; %1 = AddImm.8 %1, 1; %2 = Set.1 Overflow").converted, 0);
}

#[test]
fn a_converted_instruction_sinks_to_the_last_use_of_its_source() {
    // The addition itself could not go between the compare and its use.
    let text = "%1 = AddImm.8 %0, 1; CmpImm.8 %0, 9; %2 = Set.1 Less; keep %1, %2";
    assert_eq!(check(V2, text, "CmpImm.8 %0, 9; %1 = Lea.8 [%0 + 1]; %2 = Set.1 Less").sunk, 1);
    let unmoved = "%1 = Lea.8 [%0 + 1]; CmpImm.8 %0, 9; %2 = Set.1 Less";
    assert_eq!(check_in(TwoAddress::NoReschedule, V2, text, unmoved).sunk, 0);
    assert_eq!(
        check(V2, "%1 = AddImm.8 %0, 1; MovStore.8 [%0], %1", "%1 = Lea.8 [%0 + 1]; MovStore.8 [%0], %1").sunk,
        0
    );
}

#[test]
fn it_moves_down_below_the_last_use() {
    let text = "%2 = Sub.8 %0, %1; MovStore.8 [%3], %0; keep %2";
    assert_eq!(check(V2, text, "MovStore.8 [%3], %0; %2 = Copy.8 %0; %2 = Sub.8 %2, %1").moved_down, 1);
    check_in(TwoAddress::NoReschedule, V2, text, "%2 = Copy.8 %0; %2 = Sub.8 %2, %1; MovStore.8 [%3], %0");
}

#[test]
fn an_instruction_moves_down_only_once() {
    let text = "%2 = Psubd.16 %0, %1; %3 = Psubd.16 %1, %0; keep %2, %3";
    let moved = "%2 = Copy.16 %0; %2 = Psubd.16 %2, %1; %3 = Copy.16 %1; %3 = Psubd.16 %3, %0";
    assert_eq!(check(V2, text, moved).moved_down, 2);
}

#[test]
fn memory_order_flags_and_latency_forbid_moving_down() {
    let load = "%2 = Sub.8 %0, [%1]; MovStore.8 [%3], %0; keep %2";
    check(V2, load, "%2 = Copy.8 %0; %2 = Sub.8 %2, [%1]; MovStore.8 [%3], %0");
    let flags = "%2 = Sub.8 %0, %1; Cmp.8 %0, %1; %3 = Set.1 Less; keep %2, %3";
    check(V2, flags, "%2 = Copy.8 %0; %2 = Sub.8 %2, %1; Cmp.8 %0, %1; %3 = Set.1 Less");
    let slow = "%2 = Divps.16 %0, %1; MovupsStore.16 [%3], %0; keep %2";
    check(V2, slow, "%2 = Copy.16 %0; %2 = Divps.16 %2, %1; MovupsStore.16 [%3], %0");
}

#[test]
fn the_last_use_moves_up() {
    let text = "%2 = Sub.8 %0, %1; %4 = Mov.8 [%2]; %5 = Mov.8 [%0]; keep %4, %5";
    let moved = "%5 = Mov.8 [%0]; %2 = Copy.8 %0; %2 = Sub.8 %2, %1; %4 = Mov.8 [%2]";
    assert_eq!(check(V2, text, moved).moved_up, 1);
}

#[test]
fn memory_order_and_flags_forbid_moving_up() {
    let store = "%2 = Sub.8 %0, %1; MovStore.8 [%3], %2; %5 = Mov.8 [%0]; keep %5";
    check(V2, store, "%2 = Copy.8 %0; %2 = Sub.8 %2, %1; MovStore.8 [%3], %2; %5 = Mov.8 [%0]");
    let flags = "Cmp.8 %0, %1; %2 = Not.8 %0; %3 = Set.1 Less; %4 = Mov.8 [%2]; %5 = Popcnt.8 %0; keep %3, %4, %5";
    let kept = "Cmp.8 %0, %1; %2 = Copy.8 %0; %2 = Not.8 %2; %3 = Set.1 Less; %4 = Mov.8 [%2]; %5 = Popcnt.8 %0";
    check(V2, flags, kept);
}

#[test]
fn a_load_is_unfolded_if_commuting_then_frees_the_tie() {
    let unfolded = "%20 = Mov.8 [%1]; %2 = Copy.8 %20; %2 = Imul.8 %2, %0";
    assert_eq!(check(V2, "%2 = Imul.8 %0, [%1]; keep %0, %2", unfolded).unfolded, 1);
    assert_eq!(check(V2, "%2 = Sub.8 %0, [%1]; keep %0, %2", "%2 = Copy.8 %0; %2 = Sub.8 %2, [%1]").unfolded, 0);
    // Without its mask, the load could fault.
    let masked = "%3 = Fmaddps.64 {%4}{z}, %0, %1, [%2], 0; keep %0, %1, %3";
    check(V4, masked, "%3 = Copy.64 %0; %3 = Fmaddps.64 {%4}{z}, %3, %1, [%2], form 213");
}

#[test]
fn a_truncation_moves_to_the_copy() {
    let narrow = check(V2, "%2 = Sub.4 %0, %1; keep %0, %2", "%2 = Copy.4 %0; %2 = Sub.4 %2, %1");
    assert_eq!(narrow.subregister_copies, 1);
    // The address needs all of the register.
    assert_eq!(check(V2, "%2 = Sub.4 %0, [%0]; keep %2", "%2 = Copy.8 %0; %2 = Sub.4 %2, [%2]").subregister_copies, 0);
}

#[test]
fn a_gather_keeps_its_registers_apart() {
    let text = "%3, %4 = PgatherddVex.32 %0, %0, [%1 + %0*4]; keep %3";
    check(V3, text, "%4 = Copy.32 %0; %3 = Copy.32 %0; %3, %4 = PgatherddVex.32 %3, %4, [%1 + %0*4]");
}
