//! Folding, predication and dead code, where they fire and where they must not.

use super::notation::after;
use super::{V2, V3, V4};
use crate::codegen::peephole;
use crate::codegen::verify::{Stage, verify};
use crate::isa::x86::{Core, Target};

#[track_caller]
fn check(target: Target, text: &str, expected: &str) {
    let (result, _) = after(target, text, |function, counters| {
        peephole::run(function, counters);
        verify(function, Stage::Ssa).unwrap();
    });
    assert_eq!(result, expected);
}

#[track_caller]
fn unchanged(target: Target, text: &str) {
    check(target, text, &text.split("; keep").next().unwrap().replace("align16 ", ""));
}

#[test]
fn dead_code_goes_unless_its_flags_are_read() {
    check(V2, "%1 = Mov.8 [%0]; %2 = Add.8 %1, %0; %3 = Copy.8 %0; %4 = Not.8 %3; keep %4", "%4 = Not.8 %0");
    unchanged(V2, "%2 = Add.8 %0, %1; %3 = Set.1 Overflow; keep %3");
    unchanged(V2, "%1 = Mov.8 volatile [%0]");
}

#[test]
fn a_tied_zero_is_made_anew_unless_the_sources_commute() {
    let text = "%1 = Zero.16; %2 = Psubd.16 %1, %0; keep %1, %2";
    check(V2, text, "%1 = Zero.16; %20 = Zero.16; %2 = Psubd.16 %20, %0");
    unchanged(V2, &text.replace("Psubd", "Pmaxsd"));
}

#[test]
fn a_load_with_one_use_becomes_an_operand() {
    check(V3, "%2 = Movups.32 [%0]; %3 = Addps.32 %2, %1; keep %3", "%3 = Addps.32 %1, [%0]");
    check(V2, "%2 = Mov.4 [%0]; Cmp.4 %2, %1; %3 = Set.1 Less; keep %3", "CmpMemory.4 [%0], %1; %3 = Set.1 Less");
    check(V4, "%2 = Movups.64 [%0]; %3 = Pcmpd.64 %2, %1, 1; keep %3", "%3 = Pcmpd.64 %1, [%0], 6");
    unchanged(V3, "%2 = Movups.32 [%0]; %3 = Addps.32 %2, %1; keep %2, %3");
    unchanged(V3, "%2 = Movups.32 [%0]; %3 = Maxps.32 %2, %1; keep %3");
}

#[test]
fn a_load_neither_passes_a_store_nor_grows() {
    unchanged(V3, "%2 = Mov.8 [%0]; MovStore.8 [%1], %0; %3 = Add.8 %1, %2; keep %3");
    unchanged(V3, "%2 = Mov.4 [%0]; %3 = Add.8 %1, %2; keep %3");
    unchanged(V3, "%2 = MovssLoad.16 [%0]; %3 = Andps.16 %1, %2; keep %3");
    unchanged(V3, "%2 = Mov.8 volatile [%0]; %3 = Add.8 %1, %2; keep %3");
}

#[test]
fn legacy_sse_folds_only_aligned_vectors() {
    unchanged(V2, "%2 = Movups.16 [%0]; %3 = Addps.16 %1, %2; keep %3");
    check(V2, "%2 = Movups.16 align16 [%0]; %3 = Addps.16 %1, %2; keep %3", "%3 = Addps.16 %1, [%0]");
    check(V2, "%2 = MovsdLoad.16 [%0]; %3 = Pmovzxdq.16 %2; keep %3", "%3 = Pmovzxdq.16 [%0]");
}

#[test]
fn a_broadcast_folds_into_lanes_of_its_size() {
    let text = "%2 = Pbroadcastd.32 [%0]; %3 = Paddd.32 %1, %2; keep %3";
    check(V4, text, "%3 = Paddd.32 %1, broadcast [%0]");
    unchanged(V3, text);
    unchanged(V4, &text.replace("Paddd", "Paddq"));
}

#[test]
fn a_constant_joins_the_sum_before_it_unless_flags_are_read() {
    let text = "%2 = Lea.4 [%0 + 8]; %3 = AddImm.4 %2, 1";
    check(V2, &format!("{text}; keep %3"), "%3 = Lea.4 [%0 + 9]");
    unchanged(V2, &format!("{text}; %4 = Set.1 Overflow; keep %3, %4"));
}

#[test]
fn a_load_folds_into_an_operation_that_has_just_been_masked() {
    let text = "%2 = Movups.64 {%4}{z}, [%0]; %3 = Addps.64 %1, %2; %5 = Movups.64 {%4}{z}, %3; keep %5";
    check(V4, text, "%5 = Addps.64 {%4}{z}, %1, [%0]");
}

#[test]
fn a_permute_keeps_its_load_on_the_core_where_that_is_quicker() {
    let text = "%2 = Movups.32 [%0]; %3 = Permd.32 %1, %2; keep %3";
    unchanged(V3.tuned_for(Core::Zen3), text);
    check(V3.tuned_for(Core::Zen5), text, "%3 = Permd.32 %1, [%0]");
}

#[test]
fn a_masked_load_folds_only_under_its_own_mask() {
    let load = "%2 = Movups.64 {%4}{z}, [%0]";
    check(V4, &format!("{load}; %3 = Addps.64 {{%4}}{{z}}, %1, %2; keep %3"), "%3 = Addps.64 {%4}{z}, %1, [%0]");
    unchanged(V4, &format!("{load}; %3 = Addps.64 %1, %2; keep %3"));
    unchanged(V4, &format!("{load}; %3 = Permd.64 {{%4}}{{z}}, %1, %2; keep %3"));
}

#[test]
fn a_load_an_operation_and_a_store_become_one() {
    check(V2, "%2 = Mov.4 [%0]; %3 = Add.4 %1, %2; MovStore.4 [%0], %3", "AddStore.4 [%0], %1");
    check(V2, "%2 = Mov.4 [%0]; %3 = Sub.4 %1, %2; MovStore.4 [%0], %3", "%3 = Sub.4 %1, [%0]; MovStore.4 [%0], %3");
    unchanged(V2, "%2 = Mov.4 [%0]; %3 = AddImm.4 %2, 1; MovStore.4 [%0 + 4], %3");
    unchanged(V2, "%2 = Mov.4 [%0]; %3 = AddImm.4 %2, 1; %4 = Set.1 Overflow; MovStore.4 [%0], %3; keep %4");
}

#[test]
fn a_test_goes_if_the_flags_already_answer_it() {
    let text = "%1 = AddImm.8 %0, -1; Test.8 %1, %1; %2 = Set.1 Equal; keep %2";
    check(V2, text, "%1 = AddImm.8 %0, -1; %2 = Set.1 Equal");
    unchanged(V2, &text.replace("Equal", "Less"));
    unchanged(V2, &text.replace("Test.8", "Test.4"));
}

#[test]
fn a_select_becomes_the_predicate_of_its_operation() {
    let add = "%3 = Paddd.64 %0, %1";
    check(V4, &format!("{add}; %5 = Pblendmd.64 {{%4}}, %2, %3; keep %5"), "%5 = Paddd.64 {%4}, %0, %1, else %2");
    check(V4, &format!("{add}; %5 = Movdqu32.64 {{%4}}{{z}}, %3; keep %5"), "%5 = Paddd.64 {%4}{z}, %0, %1");
    check(V4, "%3 = Pandd.64 %0, %1; %5 = Movdqu64.64 {%4}{z}, %3; keep %5", "%5 = Pandq.64 {%4}{z}, %0, %1");
    unchanged(V4, &format!("{add}; %5 = Pblendmq.64 {{%4}}, %2, %3; keep %5"));
    unchanged(V4, &format!("{add}; %5 = Pblendmd.64 {{%4}}, %2, %3; keep %3, %5"));
    unchanged(V4, "%3 = Paddd.64 %0, [%1]; MovStore.8 [%1], %1; %5 = Pblendmd.64 {%4}, %2, %3; keep %5");
}

#[test]
fn the_compare_is_inverted_for_an_operation_on_the_false_side() {
    let text = "%4 = Pcmpd.64 %0, %1, 1; %3 = Psubd.64 %0, %1; %5 = Pblendmd.64 {%4}, %3, %2; keep %5";
    check(V4, text, "%4 = Pcmpd.64 %0, %1, 5; %5 = Psubd.64 {%4}, %0, %1, else %2");
    unchanged(V4, &format!("{text}, %4"));
}

#[test]
fn an_fma_merges_only_into_one_of_its_sources() {
    let fma = "%3 = Fmaddps.64 %0, %1, %2, 0";
    check(
        V4,
        &format!("{fma}; %5 = Blendmps.64 {{%4}}, %2, %3; keep %5"),
        "%5 = Fmaddps.64 {%4}, %2, %1, %0, form 231",
    );
    let kept = "%3 = Fmaddps.64 %0, %1, %2, form 213; %5 = Blendmps.64 {%4}, %6, %3";
    check(V4, &format!("{fma}; %5 = Blendmps.64 {{%4}}, %6, %3; keep %5"), kept);
}

#[test]
fn anded_conditions_become_masked_compares() {
    let text = "%3 = Pcmpd.64 %0, %1, 1; %4 = Pcmpd.64 %0, %2, 6; %5 = Kand.2 %3, %4; keep %5";
    check(V4, text, "%3 = Pcmpd.64 %0, %1, 1; %5 = Pcmpd.64 {%3}, %0, %2, 6");
    check(V4, "%3 = Pcmpd.64 %0, %1, 1; %5 = Kandn.2 %3, %4; keep %5", "%5 = Pcmpd.64 {%4}, %0, %1, 5");
    unchanged(V4, "%3 = Pcmpd.16 %0, %1, 1; %5 = Kandn.1 %3, %4; keep %5");
    unchanged(V4, &format!("{text}, %3, %4"));
}
