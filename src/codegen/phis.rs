//! Phi elimination: puts copies on the edges that lead to each phi. It needs SSA form and the loops, and leaves no phi.
//!
//! Each critical edge that needs copies gets a block, so that a value may live on along the other
//! edge and still share its register with the phi. Layout drops the blocks that end up empty.

use smallvec::SmallVec;

use super::mir::{BlockId, Exit, Function, Inst, InstId, Isa, Reg};

const FEW_PHIS: usize = 3;

struct Survey {
    /// For each register, what defines it and where.
    definitions: Vec<(InstId, BlockId)>,
    ranks: Vec<u32>,
}

pub(crate) fn eliminate<I: Isa>(function: &mut Function<I>) {
    if function.phi_inputs.is_empty() {
        return;
    }
    let mut definitions = vec![(InstId::NONE, BlockId(0)); function.reg_count()];
    for &block in &function.order {
        for &id in &function[block].insts {
            definitions[function[id].result().index()] = (id, block);
        }
    }
    let survey = Survey { definitions, ranks: function.ranks() };
    let first_new = function.blocks.len();
    for rank in 0..function.order.len() {
        let block = function.order[rank];
        let count = function.first_non_phi(block);
        if count == 0 {
            continue;
        }
        let phis: SmallVec<[InstId; 16]> = function[block].insts.drain(..count).collect();
        for edge in 0..function.phi_inputs[function[phis[0]].phi_index()].len() {
            fill_edge(function, &survey, block, &phis, edge);
        }
    }
    function.phi_inputs.clear();
    function.place_edge_blocks(first_new);
}

/// Gives the phis of a block their values on the edge that the first of them lists at index `edge`.
fn fill_edge<I: Isa>(
    function: &mut Function<I>,
    Survey { definitions, ranks }: &Survey,
    to: BlockId,
    phis: &[InstId],
    edge: usize,
) {
    let from = function.phi_inputs[function[phis[0]].phi_index()][edge].0;
    let is_critical = !matches!(function[from].exit, Exit::Jump(_));
    // Off a loop's path and its exits, a constant is cheaper on both ways than a jump is on one.
    let is_forward = ranks[from.index()] < ranks[to.index()];
    let hoists = function[from].exit.reads_flags()
        && is_forward
        && function.heat(from) <= function.heat(to)
        && !function[to].cold;
    // But it keeps the phi from sharing a register with what lives on along the other way, which is dear if there are many.
    let hoists = hoists && (phis.len() <= FEW_PHIS || !function.attributes.is_intricate);
    let mut saves: SmallVec<[InstId; 16]> = SmallVec::new();
    let mut assignments: SmallVec<[InstId; 16]> = SmallVec::new();
    for &phi in phis {
        let result = function[phi].result();
        let value = incoming(function, phi, from, edge);
        let (definition, home) = definitions[value.index()];
        let inst = match function.insts.get(definition.index()) {
            _ if value == result => continue,
            // Making a constant anew costs no more than a copy, and spares its register until here.
            Some(&inst) if inst.is_constant() && (inst.memory.is_none() || home == from) => inst.defining(result),
            // All the phis take their values at once, so one that feeds another is read first.
            Some(inst) if inst.op == I::PHI && home == to => {
                let saved = function.new_reg_like(value);
                saves.push(function.create(copy(function, saved, value)));
                copy(function, result, saved)
            }
            _ => copy(function, result, value),
        };
        let id = function.create(inst);
        if hoists && inst.op != I::COPY {
            let position = function.before_compare(from);
            function[from].insts.insert(position, id);
        } else {
            assignments.push(id);
        }
    }
    if !assignments.is_empty() {
        let place = if is_critical { function.split_edge(from, to) } else { from };
        for &id in saves.iter().chain(&assignments) {
            function[place].insts.push(id);
        }
    }
}

/// Phis usually list their edges in one order, so `guess` saves a search.
fn incoming<I: Isa>(function: &Function<I>, phi: InstId, from: BlockId, guess: usize) -> Reg {
    let inputs = &function.phi_inputs[function[phi].phi_index()];
    let found = inputs.get(guess).into_iter().chain(inputs).find(|(block, _)| *block == from);
    found.expect("a phi has a value for each predecessor").1
}

fn copy<I: Isa>(function: &Function<I>, to: Reg, from: Reg) -> Inst<I> {
    Inst::copy(function.width(to).min(function.width(from)), to, from)
}
