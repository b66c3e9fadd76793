//! Drops the reloads, spills and constants that repeat what a general register is known to hold.
//! It needs physical registers, and stack objects that are still apart.

use crate::codegen::mir::{Anchor, CallingConvention, Flow, Function, Inst, Isa, Reg, Width, members};

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Unknown,
    /// All of a spill slot.
    Slot(u32),
    Number(i64, Width),
}

/// By register.
type Contents = [Content; 32];

/// The stack objects from `first_slot` on are spill slots, which no pointer reaches.
pub(crate) fn run<I: Isa>(function: &mut Function<I>, first_slot: usize) {
    let flow = Flow::new(function);
    let mut at_ends: Vec<Contents> = Vec::with_capacity(function.order.len());
    for rank in 0..function.order.len() {
        // Nothing is known about a block that comes later, and so nothing at the head of a loop.
        let arriving = flow.predecessors(rank).map(|from| at_ends.get(from).copied().unwrap_or([Content::Unknown; 32]));
        let mut contents = arriving.reduce(common).unwrap_or([Content::Unknown; 32]);
        for id in &function.blocks[function.order[rank].index()].insts {
            step(&mut contents, &mut function.insts[id.index()], first_slot, function.convention);
        }
        at_ends.push(contents);
    }
}

fn common(a: Contents, b: Contents) -> Contents {
    std::array::from_fn(|reg| if a[reg] == b[reg] { a[reg] } else { Content::Unknown })
}

fn step<I: Isa>(contents: &mut Contents, inst: &mut Inst<I>, first_slot: usize, convention: &CallingConvention) {
    let slot = inst.memory.and_then(|memory| match memory.anchor {
        Anchor::Stack(index) if index as usize >= first_slot => Some(Content::Slot(index)),
        _ => None,
    });
    let is_whole = inst.width == Width::B8 && inst.memory.is_none_or(|memory| memory.displacement == 0);
    let [result, source] = [inst.result(), inst.source(0)];
    if let Some(slot) = slot.filter(|_| inst.is_store()) {
        let is_spill = inst.op == I::STORE && is_whole && source.is_some();
        if is_spill && contents[source.index()] == slot {
            *inst = Inst::tombstone();
            return;
        }
        contents.iter_mut().filter(|it| **it == slot).for_each(|it| *it = Content::Unknown);
        if is_spill {
            contents[source.index()] = slot;
        }
    }
    let made = match inst.op {
        op if op == I::COPY && result == source => return,
        op if op == I::COPY && is_whole => contents.get(source.index()).copied(),
        op if op == I::LOAD && is_whole => slot,
        op if op == I::NUMBER && inst.memory.is_none() => Some(Content::Number(inst.imm, inst.width)),
        _ => None,
    };
    let made = made.filter(|&it| it != Content::Unknown && result.bit() & I::GENERAL != 0);
    let holds_it = |reg: &Reg| Some(contents[reg.index()]) == made;
    if made.is_some() && holds_it(&result) {
        *inst = Inst::tombstone();
        return;
    }
    if let Some(holder) = slot.and_then(|_| members(I::GENERAL).find(holds_it)) {
        *inst = Inst::copy(Width::B8, result, holder);
    }
    for reg in members(inst.physical_results(convention) & I::GENERAL) {
        contents[reg.index()] = made.unwrap_or(Content::Unknown);
    }
}
