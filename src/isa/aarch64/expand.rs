//! Writes out the macros, and the accesses whose addresses no instruction can take. It needs the final blocks.
//!
//! What it writes may spoil the scratch registers, and leaves the flags alone.

use smallvec::SmallVec;

use super::encode::{FAR, address_bits};
use super::mir::{self, Anchor, Function, Inst, InstList, Reg, Width, memory_bytes};
use super::reg::{SCRATCH, ZERO};
use super::table::{Field, Opcode::*, Trait};
use crate::codegen::Error;

/// How far an instruction reaches by itself, and with two additions.
const NEAR: usize = 1 << 20;
const FARTHEST: usize = 1 << 24;
/// The most bytes that an instruction comes to, and that the jumps and the padding of a block do.
const MOST_BYTES: usize = 32;

type Insts = SmallVec<[Inst; 6]>;

pub(super) fn run(function: &mut Function) -> Result<(), Error> {
    let is_far = most_bytes(function, MOST_BYTES) >= NEAR;
    for rank in 0..function.order.len() {
        let block = function.order[rank];
        let Some(first) = function[block].insts.iter().position(|&id| !is_real(&function[id])) else { continue };
        let listed = std::mem::take(&mut function[block].insts);
        let mut list = InstList::from_slice(&listed[..first]);
        for &id in &listed[first..] {
            if is_real(&function[id]) {
                list.push(id);
                continue;
            }
            let mut insts = Insts::new();
            expand(function[id], is_far, &mut insts);
            list.extend(insts.into_iter().map(|inst| function.create(inst)));
        }
        function[block].insts = list;
    }
    if is_far && most_bytes(function, 4) >= FARTHEST {
        return Err(Error::Unsupported("a function of more than 16 MiB".into()));
    }
    Ok(())
}

fn most_bytes(function: &Function, for_each_inst: usize) -> usize {
    let code: usize =
        function.order.iter().map(|&block| for_each_inst * function[block].insts.len() + MOST_BYTES).sum();
    let constants: usize = function.constants.iter().map(|constant| constant.len().next_power_of_two()).sum();
    code + 64 + constants + function.jump_tables.iter().map(|table| 4 * table.len()).sum::<usize>()
}

#[inline]
fn is_real(inst: &Inst) -> bool {
    let row = inst.op.row();
    match (inst.address(), row.mode()) {
        _ if row.is(Trait::Macro) => false,
        (Some(address), Some(mode)) => {
            address.memory.anchor == Anchor::None
                && address_bits(mode, address, inst.width, memory_bytes(inst)).is_some()
        }
        _ => true,
    }
}

fn expand(mut inst: Inst, is_far: bool, out: &mut Insts) {
    let result = inst.result();
    let Some(address) = inst.address() else { return number(result, inst.imm as u64, out) };
    match (inst.op, address.memory.anchor) {
        (Address, _) => place(result, address, is_far, out),
        (Ldr, Anchor::Got(_)) => {
            out.push(Inst::with_memory(Adrp, Width::B8, &[], address).defining(result));
            out.push(Inst::with_memory(Ldr, Width::B8, &[], mir::Address::based(result)).defining(result));
        }
        (LdrVector, Anchor::Constant(_)) if !is_far => out.push(Inst { op: LdrLiteral, ..inst }),
        (TestMemory, _) => {
            let load = Inst::with_memory(Ldr, Width::B8, &[], address).defining(SCRATCH[0]);
            if is_real(&load) {
                out.push(load)
            } else {
                expand(load, is_far, out)
            }
            out.push(Inst::new(CmpImm, Width::B8, &[SCRATCH[0]]));
        }
        (Exchange | FetchAdd | CompareExchange, _) => update(inst, address, out),
        _ => {
            place(SCRATCH[1], address, is_far, out);
            inst.set_address(mir::Address::based(SCRATCH[1]));
            out.push(inst);
        }
    }
}

/// Puts an address in a register, or in the stack pointer.
fn place(to: Reg, address: mir::Address, is_far: bool, out: &mut Insts) {
    let add = |op, from: Reg, imm: i64| Inst::new(op, Width::B8, &[from]).imm(imm).defining(to);
    let relative = |op| Inst::with_memory(op, Width::B8, &[], address).defining(to);
    let offset = i64::from(address.memory.displacement);
    let op = if offset < 0 { SubImm } else { AddImm };
    match address.memory.anchor {
        Anchor::Symbol(_) => out.extend([relative(Adrp), add(AddImm, to, 0)]),
        Anchor::None if Field::Arithmetic.fits(offset.abs(), Width::B8) => {
            out.push(add(op, address.base, offset.abs()))
        }
        Anchor::None => {
            number(SCRATCH[1], offset as u64, out);
            out.push(Inst::new(AddToStack, Width::B8, &[address.base, SCRATCH[1]]).defining(to));
        }
        _ if is_far => out.extend([relative(Adr).imm(FAR), add(AddImm, to, 0), add(AddImm, to, 0)]),
        _ => out.push(relative(Adr)),
    }
}

/// Starts from zeros or from ones, whichever leaves fewer quarters to be set.
pub(super) fn number(to: Reg, number: u64, out: &mut Insts) {
    let width = if number >> 32 == 0 { Width::B4 } else { Width::B8 };
    let quarters = (0..width.bytes() / 2).map(|place| (i64::from(place), (number >> (16 * place)) as u16));
    let differing = |blank: u16| quarters.clone().filter(move |&(_, quarter)| quarter != blank);
    let blank = if differing(u16::MAX).count() < differing(0).count() { u16::MAX } else { 0 };
    if differing(blank).count() > 1 && Field::Logical.fits(number as i64, width) {
        return out.push(Inst::new(OrrImm, width, &[ZERO]).imm(number as i64).defining(to));
    }
    let set = |op, sources: &[Reg], (place, quarter): (i64, u16)| {
        Inst::new(op, width, sources).imm(place << 16 | i64::from(quarter)).defining(to)
    };
    let mut rest = differing(blank);
    let (place, quarter) = rest.next().unwrap_or((0, blank));
    out.push(set(if blank == 0 { Movz } else { Movn }, &[], (place, quarter ^ blank)));
    out.extend(rest.map(|it| set(Movk, &[to], it)));
}

/// Loads and stores exclusively until nothing has come between. Selection has left a plain base.
fn update(inst: Inst, address: mir::Address, out: &mut Insts) {
    let [old, status] = SCRATCH;
    let operand = inst.source(0);
    let width = inst.width.max(Width::B4);
    let combine = |op, to: Reg, sources: [Reg; 2]| Inst::new(op, width, &sources).defining(to);
    let start = out.len();
    out.push(Inst::with_memory(Ldaxr, inst.width, &[], address).defining(old));
    match inst.op {
        FetchAdd => out.push(combine(Add, old, [old, operand])),
        CompareExchange => {
            out.extend([combine(Eor, status, [old, inst.source(1)]), Inst::jump(Cbnz, width, status, 12)])
        }
        _ => {}
    }
    let new = if inst.op == FetchAdd { old } else { operand };
    out.push(Inst::with_memory(Stlxr, inst.width, &[new], address).defining(status));
    out.push(Inst::jump(Cbnz, Width::B4, status, -4 * (out.len() - start) as i32));
    out.push(match inst.op {
        FetchAdd => combine(Sub, inst.result(), [old, operand]),
        _ => Inst::new(Mov, width, &[old]).defining(inst.result()),
    });
}
