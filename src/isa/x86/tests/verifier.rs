//! The verifier rejects each kind of fault.

use super::notation::parse;
use super::{V2, V3, V4};
use crate::codegen::verify::{Stage, verify};

#[test]
fn each_fault_is_named() {
    let cases = [
        (V2, Stage::Ssa, "%1 = Not.8 %0; %2 = Phi.8", "a phi comes late"),
        (V2, Stage::Ssa, "%1 = Not.8 %0; %1 = Neg.8 %0", "defined twice"),
        (V2, Stage::Ssa, "%1 = Not.8 %0; %2 = Paddd.16 %1, %1", "wrong class"),
        (V2, Stage::Ssa, "%1 = Add.8 %0", "an operand is missing"),
        (V2, Stage::Ssa, "%1 = Shl.8 %0, %2", "fixed register"),
        (V2, Stage::Ssa, "%1 = Shl.8 %0, rcx", "read before it is set"),
        (V2, Stage::Ssa, "%1 = Set.1 Less", "flags are read before"),
        (V2, Stage::Ssa, "%1 = AddImm.8 %0, 4294967295", "does not fit"),
        (V2, Stage::Ssa, "%1 = Paddd.16 %0, [%2]", "aligned"),
        (V2, Stage::Ssa, "%1 = Cmpps.16 %0, %0, 13", "no such predicate"),
        (V2, Stage::Ssa, "%1 = Lzcnt.8 %0", "no such instruction"),
        (V3, Stage::Ssa, "%1 = Pmullq.32 %0, %0", "no such instruction"),
        (V4, Stage::Ssa, "%1 = Permb.64 %0, %0", "no such instruction"),
        (V4, Stage::Ssa, "%1 = Paddd.64 {%2}, %0, %0", "pass-through"),
        (V4, Stage::Ssa, "%1 = Paddd.64 {k0}{z}, %0, %0", "k0"),
        (V2, Stage::Tied, "%1 = Not.8 %0", "a tie is broken"),
        (V2, Stage::Tied, "%1 = Popcnt.8 %0", "kill flags"),
        (V2, Stage::Allocated, "%1 = Popcnt.8 %0", "a virtual register remains"),
    ];
    for (target, stage, text, expected) in cases {
        let fault = verify(&parse(target, text), stage).unwrap_err();
        assert!(fault.contains(expected), "`{text}` gives `{fault}`");
    }
}
