//! Replaces phis with copies on the edges that lead to them. It needs the loops, and ends SSA form.
//!
//! Each critical edge that needs copies gets a block, so that a value may live on along the other
//! edge and still share its register with the phi. Layout drops the blocks that end up empty.

use smallvec::SmallVec;

use super::mir::{BlockId, Exit, Function, Inst, InstId, Reg};
use super::table::Opcode;

pub(super) fn eliminate(function: &mut Function) {
    if function.phi_inputs.is_empty() {
        return;
    }
    let mut definitions = vec![(InstId::NONE, BlockId(0)); function.reg_count()];
    for &block in &function.order {
        function[block].insts.iter().for_each(|&id| definitions[function[id].result().index()] = (id, block));
    }
    let first_new = function.blocks.len();
    for rank in 0..function.order.len() {
        let block = function.order[rank];
        let count = function.first_non_phi(block);
        let phis: SmallVec<[InstId; 16]> = function[block].insts.drain(..count).collect();
        let edges = phis.first().map_or(0, |&phi| function.phi_inputs[function[phi].imm as usize].len());
        for edge in 0..edges {
            fill_edge(function, &definitions, block, &phis, edge);
        }
    }
    function.phi_inputs.clear();
    function.place_edge_blocks(first_new);
}

/// Gives the phis of a block their values on the edge that the first of them lists at index `edge`.
fn fill_edge(function: &mut Function, definitions: &[(InstId, BlockId)], to: BlockId, phis: &[InstId], edge: usize) {
    let from = function.phi_inputs[function[phis[0]].imm as usize][edge].0;
    let place = if matches!(function[from].exit, Exit::Jump(_)) { from } else { function.split_edge(from, to) };
    let mut assignments: SmallVec<[InstId; 16]> = SmallVec::new();
    for &phi in phis {
        let (result, value) = (function[phi].result(), incoming(function, phi, from, edge));
        let (definition, home) = definitions[value.index()];
        let inst = match function.insts.get(definition.index()) {
            _ if value == result => continue,
            // Making a constant anew costs no more than a copy, and spares its register until here.
            Some(&inst) if inst.is_constant() && (inst.memory.is_none() || home == from) => inst.defining(result),
            // All the phis take their values at once, so one that feeds another is read first.
            Some(inst) if inst.op == Opcode::Phi && home == to => {
                let saved = function.new_reg_like(value);
                let save = function.create(copy(function, saved, value));
                function[place].insts.push(save);
                copy(function, result, saved)
            }
            _ => copy(function, result, value),
        };
        assignments.push(function.create(inst));
    }
    function[place].insts.extend_from_slice(&assignments);
}

/// Phis usually list their edges in one order, so `guess` saves a search.
fn incoming(function: &Function, phi: InstId, from: BlockId, guess: usize) -> Reg {
    let inputs = &function.phi_inputs[function[phi].imm as usize];
    let found = inputs.get(guess).into_iter().chain(inputs).find(|(block, _)| *block == from);
    found.expect("a phi has a value for each predecessor").1
}

fn copy(function: &Function, to: Reg, from: Reg) -> Inst {
    Inst::copy(function.width(to).min(function.width(from)), to, from)
}
