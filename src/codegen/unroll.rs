//! Late unrolling: copies the finished code of the loops that ask for it, so that one copy was all that the passes before
//! had to work on. It needs physical registers and lowered instructions, and leaves each loop in a run of the order.

use smallvec::SmallVec;

use super::BackEnd;
use super::mir::{BlockId, Exit, Function, Inst, InstId, Reg, Width, slot};
use crate::ir::Unrolling;

/// An innermost loop, and how its copies differ from it.
struct Body {
    /// The header first.
    blocks: SmallVec<[BlockId; 4]>,
    factor: u32,
    /// What only the last copy needs.
    test: Option<Test>,
    counter: Option<Counter>,
}

/// The only way out of a loop.
#[derive(Clone, Copy)]
struct Test {
    block: BlockId,
    /// Where the loop goes on.
    onward: BlockId,
    /// It is `NONE` if the flags come from an instruction that does more.
    compare: InstId,
}

/// A register that only addresses and the test read. It steps once for all copies, whose addresses make up for that.
#[derive(Clone, Copy)]
struct Counter {
    reg: Reg,
    step: InstId,
    distance: i32,
}

/// The largest step and displacement, with which no copy's displacement overflows.
const MAX_STEP: i64 = 1 << 16;
const MAX_DISPLACEMENT: u32 = 1 << 30;

pub(super) fn run<I: BackEnd>(function: &mut Function<I>) {
    if function.unrolled.is_empty() {
        return;
    }
    let mut members = vec![SmallVec::<[BlockId; 4]>::new(); function.loops.len()];
    for &block in function.order.iter().filter(|&&block| function[block].around != 0) {
        members[function[block].around as usize].push(block);
    }
    // For each loop, its last block and the copies that follow that.
    let mut added = vec![(BlockId(0), 0..0); members.len()];
    for (header, unrolling) in std::mem::take(&mut function.unrolled) {
        let around = function[header].around as usize;
        if let Some(body) = Body::new(function, header, std::mem::take(&mut members[around]), unrolling) {
            let first = function.blocks.len() as u32;
            body.repeat(function);
            added[around] = (body.blocks[body.blocks.len() - 1], first..function.blocks.len() as u32);
        }
    }
    let mut order = Vec::with_capacity(function.blocks.len());
    for &block in &function.order {
        order.push(block);
        let (last, copies) = &added[function[block].around as usize];
        if block == *last {
            order.extend(copies.clone().map(BlockId));
        }
    }
    function.order = order;
}

impl Body {
    fn new<I: BackEnd>(
        function: &Function<I>,
        header: BlockId,
        blocks: SmallVec<[BlockId; 4]>,
        Unrolling { factor, divides }: Unrolling,
    ) -> Option<Body> {
        let is_loop = function.loops[function[header].around as usize].is_innermost && blocks.first() == Some(&header);
        let can_be_copied = |&block: &BlockId| {
            !matches!(function[block].exit, Exit::Table(..))
                && !function[block].insts.iter().any(|&id| function[id].is_call())
        };
        if !is_loop || !blocks.iter().all(can_be_copied) {
            return None;
        }
        let test = if divides { Test::find(function, &blocks) } else { None };
        let counter = test.and_then(|test| Counter::find(function, &blocks, test));
        Some(Body { blocks, factor, test, counter })
    }

    /// The original blocks become the first copy, once the others have been made from them.
    fn repeat<I: BackEnd>(&self, function: &mut Function<I>) {
        let first_new = function.blocks.len() as u32;
        let count = self.blocks.len() as u32;
        let copy_of = |copy: u32, position: usize| match copy % self.factor {
            0 => self.blocks[position],
            copy => BlockId(first_new + (copy - 1) * count + position as u32),
        };
        for copy in (1..self.factor).chain([0]) {
            let is_last = copy + 1 == self.factor;
            for &original in &self.blocks {
                let mut block = function[original].clone();
                if let Some(test) = self.test.filter(|test| test.block == original && !is_last) {
                    block.exit = Exit::Jump(test.onward);
                    block.insts.retain(|id| *id != test.compare && self.counter.is_none_or(|it| it.step != *id));
                }
                for target in block.exit.targets_mut() {
                    if let Some(position) = self.blocks.iter().position(|block| block == target) {
                        *target = copy_of(copy + u32::from(position == 0), position);
                    }
                }
                if copy == 0 {
                    function[original] = block;
                    continue;
                }
                for id in &mut block.insts {
                    let inst = self.counter.map_or(function[*id], |it| it.adapt(*id, function[*id], copy));
                    *id = function.create_for(*id, inst);
                }
                function.blocks.push(block);
            }
        }
    }
}

impl Test {
    fn find<I: BackEnd>(function: &Function<I>, blocks: &[BlockId]) -> Option<Test> {
        let stays = |target: &BlockId| blocks.contains(target);
        let mut leaving = blocks.iter().filter(|&&block| !function[block].exit.targets().iter().all(stays));
        let (Some(&block), None) = (leaving.next(), leaving.next()) else { return None };
        let onward = function[block].exit.targets().iter().copied().find(stays)?;
        let only_compares = |&id: &InstId| {
            let inst = &function[id];
            inst.writes_flags() && !inst.has_effect() && !inst.result().is_some()
        };
        let compare = function[block].insts.last().copied().filter(only_compares).unwrap_or(InstId::NONE);
        Some(Test { block, onward, compare })
    }
}

impl Counter {
    fn find<I: BackEnd>(function: &Function<I>, blocks: &[BlockId], test: Test) -> Option<Counter> {
        let compare = function.insts.get(test.compare.index()).filter(|compare| !compare.reads_flags())?;
        let reg = compare.source(0);
        let (_, before) = function[test.block].insts.split_last()?;
        let mentions = |id: &InstId| function[*id].regs.contains(&reg);
        let position = before.iter().rposition(mentions)?;
        let step = before[position];
        let inst = &function[step];
        let is_step = Some(inst.op) == I::ADD_NUMBER
            && inst.width == Width::B8
            && [inst.result(), inst.source(0)] == [reg; 2]
            && (-MAX_STEP..=MAX_STEP).contains(&inst.imm)
            && !before[position..].iter().any(|&id| function[id].reads_flags());
        let fits_address = |inst: &Inst<I>| {
            !inst.regs[..slot::BASE].contains(&reg)
                && inst.memory.is_none_or(|memory| memory.displacement.unsigned_abs() < MAX_DISPLACEMENT)
        };
        let is_fit = |&block: &BlockId| {
            let mut others = function[block].insts.iter().filter(|&&id| id != step && id != test.compare);
            // Between the test and the header, the counter has stepped.
            if block == test.onward && block != blocks[0] {
                function[block].exit == Exit::Jump(blocks[0]) && !others.any(mentions)
            } else {
                others.all(|&id| fits_address(&function[id]))
            }
        };
        (is_step && blocks.iter().all(is_fit)).then_some(Counter { reg, step, distance: inst.imm as i32 })
    }

    /// An instruction for a copy in which the counter lags by so many steps.
    fn adapt<I: BackEnd>(self, id: InstId, mut inst: Inst<I>, lag: u32) -> Inst<I> {
        let behind = self.distance * lag as i32;
        let [is_base, is_index] = [slot::BASE, slot::INDEX].map(|place| i32::from(inst.regs[place] == self.reg));
        if id == self.step {
            inst.imm += i64::from(behind);
        } else if let Some(memory) = &mut inst.memory {
            memory.displacement += behind * (is_base + is_index * i32::from(memory.scale));
        }
        inst
    }
}
