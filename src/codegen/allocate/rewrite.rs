//! Writes the chosen registers into the instructions, and adds the loads and stores between pieces.

use super::Allocator;
use super::pressure::{Home, Piece, Pressure, Stage, region_of};
use crate::codegen::mir::{BlockId, Exit, Inst, InstId, InstList, Isa, Reg, set_bits};

/// Loads and stores that have no block yet. In each place, the stores come before the loads.
#[derive(Default)]
struct Moves {
    /// A load goes before the instruction that reads at its position, and a store after the one that writes there.
    inline: Vec<(u32, InstId)>,
    on_edges: Vec<(Crossing, InstId)>,
}

/// An edge, by the ranks of its ends, on which a value enters or leaves a region.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Crossing {
    from: usize,
    to: usize,
    enters: bool,
}

impl<I: Isa> Allocator<'_, I> {
    pub(super) fn rewrite(&mut self, pressure: Option<&Pressure<I>>) {
        let mut moves = Moves::default();
        if let Some(pressure) = pressure {
            for (piece, reg) in pressure.pieces.iter().zip((0..).map(Reg)).skip(self.function.reg_count()) {
                if let Some(home) = pressure.home(piece.value)
                    && self.ranges[reg].assigned.is_some()
                {
                    self.rewrite_piece(pressure, piece, reg, home, &mut moves);
                }
            }
        }
        let chosen = |reg: Reg| if reg.is_virtual() { self.ranges[self.ranges.leader(reg)].assigned } else { reg };
        let chosen: Vec<Reg> = (0..self.function.reg_count() as u32).map(Reg).map(chosen).collect();
        // All slots of all instructions, in use or not, take less time than a branch on each would.
        for inst in &mut self.function.insts {
            for reg in &mut inst.regs {
                *reg = chosen[reg.index()];
            }
        }
        if pressure.is_some() {
            // What is left without a register is a constant that is made elsewhere, or a copy of a value to itself.
            for inst in &mut self.function.insts {
                if !inst.result().is_some() && is_leftover(inst) {
                    *inst = Inst::tombstone();
                }
            }
            self.insert_inline(moves.inline);
            self.insert_on_edges(moves.on_edges);
        }
    }

    fn rewrite_piece(&mut self, pressure: &Pressure<I>, piece: &Piece, reg: Reg, home: &Home<I>, moves: &mut Moves) {
        let mentions = &pressure.mentions[piece.mentions.clone()];
        let physical = self.ranges[reg].assigned;
        for mention in mentions {
            let inst = &mut self.function[mention.inst];
            for place in set_bits(inst.virtual_slots()) {
                if self.ranges.leader(inst.regs[place]) == piece.value {
                    inst.regs[place] = physical;
                }
            }
        }
        let last_write = mentions.iter().rfind(|mention| mention.writes);
        if let Stage::Region(region) = piece.stage {
            for crossing in self.crossings(reg, piece.value, region) {
                if crossing.enters {
                    let reload = self.reload(home, physical);
                    moves.on_edges.push((crossing, self.function.create(reload)));
                } else if last_write.is_some()
                    && let Some(spill) = self.spill(home, piece.value, physical)
                {
                    moves.on_edges.push((crossing, self.function.create(spill)));
                    self.counters.spills += 1;
                }
            }
            return;
        }
        if mentions[0].reads {
            let reload = self.reload(home, physical);
            moves.inline.push((mentions[0].position, self.function.create(reload)));
        }
        if let Some(write) = last_write
            && self.ranges[piece.value].covers(mentions[mentions.len() - 1].position + 2)
            && let Some(spill) = self.spill(home, piece.value, physical)
        {
            moves.inline.push((write.position + 1, self.function.create(spill)));
            self.counters.spills += 1;
        }
    }

    /// The edges on which a value enters or leaves the region of one of its pieces.
    fn crossings(&self, piece: Reg, value: Reg, region: u32) -> Vec<Crossing> {
        let function = &*self.function;
        let flow = &self.liveness.flow;
        let starts = &self.ranges.block_starts;
        let outside = |rank: &usize| region_of(function, function.order[*rank]) != region;
        let mut crossings = Vec::new();
        for segment in &self.ranges[piece].segments {
            for rank in self.ranges.block_at(segment.start)..=self.ranges.block_at(segment.end - 1) {
                if segment.start <= starts[rank] {
                    crossings.extend(flow.predecessors(rank).filter(outside).map(|from| Crossing {
                        from,
                        to: rank,
                        enters: true,
                    }));
                }
                if segment.end >= starts[rank + 1] {
                    let targets = function[function.order[rank]].exit.targets().iter().map(|&to| flow.rank(to));
                    let needing = targets.filter(outside).filter(|&to| self.ranges[value].covers(starts[to]));
                    crossings.extend(needing.map(|to| Crossing { from: rank, to, enters: false }));
                }
            }
        }
        crossings
    }

    fn insert_inline(&mut self, mut moves: Vec<(u32, InstId)>) {
        moves.sort_unstable_by_key(|&(position, id)| (position, id.0));
        let mut moves = moves.into_iter().peekable();
        while let Some(&(position, _)) = moves.peek() {
            let rank = self.ranges.block_at(position);
            let block = self.function.order[rank];
            let start = self.ranges.block_starts[rank];
            let old = std::mem::take(&mut self.function[block].insts);
            let mut new = InstList::with_capacity(old.len() + 8);
            for (id, position) in old.into_iter().map(Some).chain([None]).zip((start..).step_by(2)) {
                new.extend(std::iter::from_fn(|| moves.next_if(|&(at, _)| at <= position)).map(|(_, id)| id));
                new.extend(id);
            }
            self.function[block].insts = new;
        }
    }

    fn insert_on_edges(&mut self, mut moves: Vec<(Crossing, InstId)>) {
        moves.sort_unstable_by_key(|&(crossing, id)| (crossing, id.0));
        let first_new = self.function.blocks.len();
        for edge in moves.chunk_by(|(a, _), (b, _)| a.from == b.from && a.to == b.to) {
            let Crossing { from, to, .. } = edge[0].0;
            let (block, at_start) = self.place_on_edge(from, to);
            let insts = &mut self.function[block].insts;
            insts.insert_many(if at_start { 0 } else { insts.len() }, edge.iter().map(|&(_, id)| id));
        }
        self.function.place_edge_blocks(first_new);
    }

    /// A block whose start, or else whose end, is passed exactly when an edge is.
    fn place_on_edge(&mut self, from: usize, to: usize) -> (BlockId, bool) {
        let source = self.function.order[from];
        let target = self.function.order[to];
        match self.function[source].exit {
            Exit::Jump(_) => (source, false),
            _ if self.liveness.flow.predecessors(to).len() == 1 => (target, true),
            _ => (self.function.split_edge(source, target), true),
        }
    }
}

fn is_leftover<I: Isa>(inst: &Inst<I>) -> bool {
    inst.op == I::COPY || !inst.is_store() && inst.defining(Reg::general(0)).is_constant()
}
