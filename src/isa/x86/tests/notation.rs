//! Reads and prints a block of machine IR, with `; ` between its instructions.
//!
//! An earlier block defines the registers that the text only reads, and a later one reads those
//! that a final `keep %1, %2` lists. An address may say `align16`.

use crate::codegen::mir::Isa;
use crate::isa::x86::mir::{
    Address, Anchor, BlockId, Builder, Class, Condition, Exit, Function, Inst, Reg, Width, slot,
};
use crate::isa::x86::table::Opcode;
use crate::isa::x86::{Counters, Target, X86};

/// The text names registers below this, and the passes make those from here on.
const NAMED: u32 = 20;
const BODY: BlockId = BlockId(1);

/// The block as a pass leaves it, and the counters that are not zero.
pub(super) fn after(target: Target, text: &str, pass: impl Fn(&mut Function, &mut Counters)) -> (String, Counters) {
    let mut function = parse(target, text);
    let mut counters = Counters::default();
    pass(&mut function, &mut counters);
    let lines: Vec<String> = function[BODY].insts.iter().map(|&id| function[id].to_string()).collect();
    (lines.join("; "), counters)
}

pub(super) fn parse(target: Target, text: &str) -> Function {
    let (body, kept) = text.split_once("; keep ").unwrap_or((text, ""));
    let insts: Vec<Inst> = body.split("; ").map(|line| instruction(line.trim())).collect();
    let mut builder = Builder::new(target, 0);
    let blocks = [(); 3].map(|()| builder.function.new_block(false));
    builder.start(blocks[0]);
    for _ in 0..NAMED {
        let reg = Reg(builder.function.reg_count() as u32);
        let first = insts.iter().find_map(|inst| Some((inst, inst.regs.iter().position(|&it| it == reg)?)));
        let (class, width) =
            first.map_or((Class::General, Width::B8), |(inst, place)| (class_in(inst, place), inst.width));
        builder.function.new_reg(class, width);
        if first.is_some_and(|(_, place)| place >= slot::PREDICATE) {
            let address = Address::at(Anchor::Outgoing).volatile(true);
            builder.push(Inst::load(class, builder.function.width(reg), address).defining(reg));
        }
    }
    builder.end(Exit::Jump(BODY));
    builder.start(BODY);
    for inst in insts {
        builder.push(inst);
    }
    builder.end(Exit::Jump(blocks[2]));
    builder.start(blocks[2]);
    for reg in kept.split(", ").filter_map(register) {
        let class = builder.function.class(reg);
        let width = builder.function.width(reg);
        builder.push(Inst::store(class, width, Address::at(Anchor::Outgoing), reg));
    }
    builder.ret(&[], &[]).unwrap();
    builder.finish()
}

fn class_in(inst: &Inst, place: usize) -> Class {
    if inst.width >= Width::B16 && matches!(inst.op, Opcode::Undefined | Opcode::Copy) {
        Class::Vector
    } else {
        inst.class_of(place)
    }
}

fn register(word: &str) -> Option<Reg> {
    (0..Reg::FIRST_VIRTUAL + NAMED)
        .map(Reg)
        .find(|reg| word == if reg.is_physical() { X86::name(*reg) } else { format!("{reg:?}") })
}

fn instruction(line: &str) -> Inst {
    let (results, rest) = line.split_once(" = ").unwrap_or(("", line));
    let (head, operands) = rest.split_once(' ').unwrap_or((rest, ""));
    let (name, bytes) = head.split_once('.').unwrap();
    let op = *Opcode::ALL.iter().find(|op| format!("{op:?}") == name).unwrap();
    let mut inst = Inst::new(op, Width::holding(bytes.parse().unwrap()), &[]);
    let mut next = slot::SOURCE;
    for (place, reg) in inst.regs.iter_mut().zip(results.split(", ").filter_map(register)) {
        *place = reg;
    }
    for operand in operands.split(", ").filter(|operand| !operand.is_empty()) {
        if let Some(reg) = register(operand) {
            inst.regs[next] = reg;
            next += 1;
        } else if let Some((predicate, rest)) = operand.strip_prefix('{').and_then(|it| it.split_once('}')) {
            inst = Inst { zeroing: rest == "{z}", ..inst.masked(register(predicate).unwrap()) };
        } else if let Some(passthrough) = operand.strip_prefix("else ") {
            inst.regs[slot::PASSTHROUGH] = register(passthrough).unwrap();
        } else if operand.ends_with(']') {
            inst.set_address(address(operand));
            next += usize::from(op.row().memory_slot() != Some(slot::RESULT));
        } else if let Some(&condition) = Condition::ALL.iter().find(|it| format!("{it:?}") == operand) {
            inst = inst.condition(condition);
        } else {
            inst.imm = operand.parse().unwrap();
        }
    }
    inst
}

fn address(text: &str) -> Address {
    let (words, terms) = text.trim_end_matches(']').split_once('[').unwrap();
    let mut address = Address::at(Anchor::None).volatile(words.contains("volatile"));
    for term in terms.split(" + ") {
        address = match (register(term), term.split_once('*')) {
            (Some(base), _) => Address { base, ..address },
            (_, Some((index, scale))) => address.indexed(register(index).unwrap(), scale.parse().unwrap()),
            _ => address.offset(term.parse().unwrap()),
        };
    }
    address.memory.broadcast = words.contains("broadcast");
    address.aligned(if words.contains("align16") { 4 } else { 0 })
}
