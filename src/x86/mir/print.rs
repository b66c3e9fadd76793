//! The machine IR as text, for people to read.

use std::fmt;

use super::{Address, Anchor, Condition, Exit, Function, Inst, members, slot};
use crate::x86::table::{Immediate, Opcode};

impl fmt::Display for Function {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for &block in &self.order {
            writeln!(out, "b{}:{}", block.0, if self[block].cold { " cold" } else { "" })?;
            for inst in self[block].insts.iter().map(|&id| &self[id]) {
                write!(out, "  {inst}")?;
                if inst.op == Opcode::Phi {
                    let inputs = &self.phi_inputs[inst.phi_index()];
                    for (from, value) in inputs {
                        write!(out, " [b{}: {value:?}]", from.0)?;
                    }
                }
                writeln!(out)?;
            }
            match self[block].exit {
                Exit::None => {}
                Exit::Table(_, ref targets) => {
                    writeln!(out, "  Table {:?}", Vec::from_iter(targets.iter().map(|to| to.0)))?
                }
                Exit::Jump(to) => writeln!(out, "  Jump b{}", to.0)?,
                Exit::Branch(condition, [yes, no]) => writeln!(out, "  Branch {condition:?}, b{}, b{}", yes.0, no.0)?,
            }
        }
        for (index, constant) in self.constants.iter().enumerate() {
            writeln!(out, "constant{index}: {constant:02x?}")?;
        }
        Ok(())
    }
}

/// For example `%3 = Paddd.64 {%1}, %0, [%2 + 64], else %4`, where 64 is the width in bytes.
impl fmt::Display for Inst {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let results: Vec<_> = self.regs[..2].iter().filter(|reg| reg.is_some()).map(|reg| format!("{reg:?}")).collect();
        if !results.is_empty() {
            write!(out, "{} = ", results.join(", "))?;
        }
        write!(out, "{:?}.{}", self.op, self.width.bytes())?;
        let operands = self.operand_texts();
        if operands.is_empty() { Ok(()) } else { write!(out, " {}", operands.join(", ")) }
    }
}

impl Inst {
    fn operand_texts(&self) -> Vec<String> {
        let memory_slot = self.row().memory_slot().filter(|&place| place != slot::RESULT).unwrap_or(slot::PREDICATE);
        let mut texts = Vec::new();
        for (place, reg) in self.regs.iter().enumerate().take(slot::BASE).skip(slot::PREDICATE) {
            match place {
                _ if !reg.is_some() => {}
                slot::PREDICATE => texts.push(format!("{{{reg:?}}}{}", if self.zeroing { "{z}" } else { "" })),
                slot::PASSTHROUGH => texts.push(format!("else {reg:?}")),
                _ => texts.push(format!("{reg:?}")),
            }
            if place == memory_slot
                && let Some(address) = self.address()
            {
                texts.push(address.to_string());
            }
        }
        match self.row().immediate {
            Immediate::None => {}
            Immediate::Condition => texts.push(format!("{:?}", Condition::ALL[self.imm as usize])),
            Immediate::FmaForm => texts.push(format!("form {}", [213, 231, 132][self.imm as usize])),
            Immediate::Registers => texts.extend(members(self.passed_registers()).map(|reg| format!("{reg:?}"))),
            _ => texts.push(self.imm.to_string()),
        }
        texts
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let memory = self.memory;
        let anchor = match memory.anchor {
            Anchor::None => None,
            Anchor::Constant(index) => Some(format!("constant{index}")),
            Anchor::JumpTable(index) => Some(format!("table{index}")),
            Anchor::Symbol(index) => Some(format!("reference{index}")),
            Anchor::Got(index) => Some(format!("reference{index}@got")),
            Anchor::Stack(index) => Some(format!("stack{index}")),
            Anchor::Incoming => Some("incoming".into()),
            Anchor::Outgoing => Some("outgoing".into()),
        };
        let terms = [
            anchor,
            self.base.is_some().then(|| format!("{:?}", self.base)),
            self.index.is_some().then(|| format!("{:?}*{}", self.index, memory.scale)),
            (memory.displacement != 0).then(|| memory.displacement.to_string()),
        ];
        if memory.volatile {
            out.write_str("volatile ")?;
        }
        if memory.broadcast {
            out.write_str("broadcast ")?;
        }
        write!(out, "[{}]", terms.into_iter().flatten().collect::<Vec<_>>().join(" + "))
    }
}
