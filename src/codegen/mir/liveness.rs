//! Liveness analysis. It needs a function without phis, and finds which virtual registers live across its edges.
//!
//! Each register is followed back from its uses to its definitions, 64 registers at a time, so the
//! work is proportional to the lengths of their lives. Only the differences between neighbours in
//! the order are kept, which is what a walk from the last instruction to the first needs.

use std::collections::BinaryHeap;

use smallvec::SmallVec;

use super::{Flow, Function, Isa, Reg, set_bits};
use crate::codegen::Error;

const LOCAL: u32 = u32::MAX;
/// The most times that registers start or stop living between neighbours. It can be quadratic in a function's size.
const MAX_CHANGES: usize = 16_000_000;

/// A block that defines a register, or reads it before defining it.
#[derive(Clone, Copy)]
struct Event {
    global: u32,
    rank: u32,
    defines: bool,
}

/// For one block and one batch of 64 registers.
#[derive(Clone, Copy, Default)]
struct Sets {
    defined: u64,
    live_in: u64,
    live_out: u64,
    touched: bool,
    queued: bool,
}

/// The registers of a batch whose liveness differs between the end of a block and the start of the next.
struct Change {
    rank: u32,
    batch: u32,
    differing: u64,
    live_out: u64,
}

pub(crate) struct Liveness {
    pub flow: Flow,
    globals: Vec<Reg>,
    /// In order of rank.
    changes: Vec<Change>,
    /// Where the changes of each rank start, and the last ones end.
    starts: SmallVec<[u32; 32]>,
}

impl Liveness {
    /// Fails if some path reads a register before defining it, or there is too much to keep.
    pub fn new<I: Isa>(function: &Function<I>) -> Result<Liveness, Error> {
        let (globals, mut events) = find_events(function);
        let changes = Vec::with_capacity(function.order.len() * 2);
        let mut liveness = Liveness {
            flow: Flow::new(function),
            globals,
            changes,
            starts: SmallVec::from_elem(0, function.order.len() + 1),
        };
        if liveness.globals.len() > 64 {
            events.sort_unstable_by_key(|event| event.global / 64);
        }
        let sets = &mut SmallVec::<[_; 32]>::from_elem(Sets::default(), function.order.len() + 1)[..];
        let mut count = 0;
        for batch in events.chunk_by(|a, b| a.global / 64 == b.global / 64) {
            let touched = liveness.propagate(batch, sets);
            if let Some(bit) = set_bits(sets[0].live_in).next() {
                let reg = liveness.globals[(batch[0].global / 64 * 64) as usize + bit];
                let message = format!("{reg:?} can be read before its definition");
                return Err(Error::Internal { pass: "liveness", message });
            }
            let first = liveness.changes.len();
            liveness.record(batch[0].global / 64, &touched, sets);
            count += liveness.changes[first..].iter().map(|it| it.differing.count_ones() as usize).sum::<usize>();
            if count > MAX_CHANGES {
                return Err(Error::Unsupported(
                    "thousands of values that each live past thousands of side paths".into(),
                ));
            }
            for &rank in &touched {
                sets[rank] = Sets::default();
            }
        }
        liveness.changes.sort_unstable_by_key(|change| (change.rank, change.batch));
        for change in &liveness.changes {
            liveness.starts[change.rank as usize + 1] += 1;
        }
        for rank in 1..liveness.starts.len() {
            liveness.starts[rank] += liveness.starts[rank - 1];
        }
        Ok(liveness)
    }

    /// Turns what is live at the start of the next block into what is live at the end of this one:
    /// `set` is told of each register that differs.
    #[inline]
    pub fn step_back_into(&self, rank: usize, mut set: impl FnMut(Reg, bool)) {
        for change in &self.changes[self.starts[rank] as usize..self.starts[rank + 1] as usize] {
            for bit in set_bits(change.differing) {
                set(self.globals[change.batch as usize * 64 + bit], change.live_out >> bit & 1 != 0);
            }
        }
    }

    /// Fills in the sets of one batch, and returns the blocks whose sets are not empty.
    fn propagate(&self, events: &[Event], sets: &mut [Sets]) -> Vec<usize> {
        let mut touched = Vec::with_capacity(32);
        let mut queue = BinaryHeap::with_capacity(32);
        let mut visit = |rank: usize, sets: &mut Sets, queue: &mut BinaryHeap<usize>, grew: bool| {
            if !std::mem::replace(&mut sets.touched, true) {
                touched.push(rank);
            }
            if grew && !std::mem::replace(&mut sets.queued, true) {
                queue.push(rank);
            }
        };
        for event in events {
            let block = &mut sets[event.rank as usize];
            let bit = 1 << (event.global % 64);
            if event.defines {
                block.defined |= bit;
            } else {
                block.live_in |= bit;
            }
            visit(event.rank as usize, block, &mut queue, !event.defines);
        }
        while let Some(rank) = queue.pop() {
            sets[rank].queued = false;
            let live = sets[rank].live_in;
            for from in self.flow.predecessors(rank) {
                let block = &mut sets[from];
                let gained = live & !block.defined & !block.live_in;
                block.live_out |= live;
                block.live_in |= gained;
                visit(from, block, &mut queue, gained != 0);
            }
        }
        touched
    }

    fn record(&mut self, batch: u32, touched: &[usize], sets: &[Sets]) {
        for &rank in touched {
            let untouched_before = rank.checked_sub(1).filter(|&before| !sets[before].touched);
            for rank in untouched_before.into_iter().chain([rank]) {
                let live_out = sets[rank].live_out;
                let differing = sets[rank].live_out ^ sets[rank + 1].live_in;
                if differing != 0 {
                    self.changes.push(Change { rank: rank as u32, batch, differing, live_out });
                }
            }
        }
    }
}

/// Numbers the registers that are read in a block that has not defined them, and lists their events.
fn find_events<I: Isa>(function: &Function<I>) -> (Vec<Reg>, Vec<Event>) {
    // For each register: its number, and the last block to mention it.
    let mut seen = vec![(LOCAL, u32::MAX); function.reg_count()];
    let mut globals = Vec::with_capacity(64);
    let mut events = Vec::with_capacity(function.insts.len());
    let mut definitions = Vec::with_capacity(function.insts.len());
    for (&block, rank) in function.order.iter().zip(0..) {
        for inst in function[block].insts.iter().map(|&id| &function[id]) {
            for (_, reg) in inst.inputs() {
                let (global, last) = &mut seen[reg.index()];
                if std::mem::replace(last, rank) != rank {
                    if *global == LOCAL {
                        *global = globals.len() as u32;
                        globals.push(reg);
                    }
                    events.push(Event { global: *global, rank, defines: false });
                }
            }
            for reg in inst.results() {
                seen[reg.index()].1 = rank;
                definitions.push((reg, rank));
            }
        }
    }
    let definitions =
        definitions.into_iter().map(|(reg, rank)| Event { global: seen[reg.index()].0, rank, defines: true });
    events.extend(definitions.filter(|event| event.global != LOCAL));
    (globals, events)
}
