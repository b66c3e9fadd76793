//! Joins accesses to neighbouring places into pairs, and the step of a pointer with the access before it.
//! It needs the final blocks. They may share instructions, so it changes none in place.

use super::encode::address_bits;
use super::mir::{Anchor, Function, Indexing, Inst, InstList, Width, memory_bytes, slot};
use super::reg::AAPCS64;
use super::table::{Opcode::*, Trait};

/// How many instructions may lie between two that are joined.
const WINDOW: usize = 6;

pub(super) fn run(function: &mut Function) {
    for rank in 0..function.order.len() {
        let block = function.order[rank];
        if function[block].insts.len() < 2 {
            continue;
        }
        let mut list = InstList::new();
        for id in std::mem::take(&mut function[block].insts) {
            let inst = &function[id];
            let joined = match inst.op {
                Ldr | LdrVector | Str | StrVector => with_neighbour(function, &list, inst),
                AddImm | SubImm => with_step(function, &list, inst),
                _ => None,
            };
            match joined {
                // A store waits for its partner, and all else joins the earlier instruction.
                Some((position, joined)) if inst.is_store() => {
                    list.remove(position);
                    list.push(function.create(joined));
                }
                Some((position, joined)) => list[position] = function.create(joined),
                None => list.push(id),
            }
        }
        function[block].insts = list;
    }
}

/// The latest instructions with their positions, the last first.
fn recent<'f>(function: &'f Function, list: &'f InstList) -> impl Iterator<Item = (usize, &'f Inst)> {
    list.iter().enumerate().rev().take(WINDOW + 1).map(|(position, &id)| (position, &function[id]))
}

fn is_plain(inst: &Inst) -> bool {
    let is_simple =
        |anchor, indexing, volatile: bool| anchor == Anchor::None && indexing == Indexing::Plain && !volatile;
    inst.memory.is_some_and(|it| is_simple(it.anchor, it.indexing, it.volatile)) && !inst.regs[slot::INDEX].is_some()
}

fn can_be_encoded(inst: &Inst) -> bool {
    let form = inst.op.row().mode().zip(inst.address());
    form.is_some_and(|(mode, address)| address_bits(mode, address, inst.width, memory_bytes(inst)).is_some())
}

/// An absent register is the stack pointer here, which only an instruction without a result may write.
fn moves_stack(inst: &Inst) -> bool {
    matches!(inst.op, AddImm | SubImm | AndImm | Address) && !inst.result().is_some()
}

/// Whether an instruction reads or writes a physical register, as an operand or in any other way.
fn touches(inst: &Inst, registers: u64) -> bool {
    (inst.physical_inputs() | inst.physical_results(&AAPCS64)) & registers != 0
}

fn with_neighbour(function: &Function, list: &InstList, second: &Inst) -> Option<(usize, Inst)> {
    if second.width < Width::B4 || !is_plain(second) {
        return None;
    }
    let base = second.regs[slot::BASE];
    let mut written = 0;
    for (position, first) in recent(function, list) {
        if (first.op, first.width, first.regs[slot::BASE]) == (second.op, second.width, base)
            && is_plain(first)
            && first.physical_inputs() & written == 0
            && (first.is_store() || !first.writes(second.result()) && first.result() != base)
            && let Some(pair) = pair(first, second)
        {
            return Some((position, pair));
        }
        let is_barrier = first.has_effect() || second.is_store() && first.loads() || moves_stack(first);
        if is_barrier
            || first.physical_results(&AAPCS64) & base.bit() != 0
            || touches(first, second.physical_results(&AAPCS64))
        {
            return None;
        }
        written |= first.physical_results(&AAPCS64);
    }
    None
}

fn pair(a: &Inst, b: &Inst) -> Option<Inst> {
    let offset = |inst: &Inst| inst.memory.map_or(0, |memory| i64::from(memory.displacement));
    let [low, high] = if offset(a) < offset(b) { [a, b] } else { [b, a] };
    let op = match a.op {
        Ldr => Ldp,
        LdrVector => LdpVector,
        Str => Stp,
        _ => StpVector,
    };
    let mut pair = Inst { op, ..*low };
    pair.regs[slot::SECOND_RESULT] = high.result();
    pair.regs[slot::SOURCE + 1] = high.source(0);
    (offset(high) - offset(low) == i64::from(a.width.bytes()) && can_be_encoded(&pair)).then_some(pair)
}

fn with_step(function: &Function, list: &InstList, step: &Inst) -> Option<(usize, Inst)> {
    let base = step.result();
    if step.width != Width::B8 || step.source(0) != base || !base.is_some() {
        return None;
    }
    let (position, access) =
        recent(function, list).find(|(_, inst)| touches(inst, base.bit()) || inst.op.row().is(Trait::Effect))?;
    let address = access.address().filter(|it| it.base == base && it.memory.displacement == 0 && is_plain(access))?;
    let mut stepping = *access;
    stepping
        .set_address(address.offset(if step.op == AddImm { step.imm } else { -step.imm } as i32).with(Indexing::After));
    let is_only_base = !access.regs[..slot::BASE].contains(&base);
    (is_only_base && access.op != Prfm && can_be_encoded(&stepping)).then_some((position, stepping))
}
