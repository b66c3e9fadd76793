//! The machine IR as text, for people to read.

use std::fmt;

use super::{Address, Anchor, Exit, Function, Inst, Isa, Reg, slot};

impl<I: Isa> fmt::Display for Function<I> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for &block in &self.order {
            writeln!(out, "b{}:{}", block.0, if self[block].cold { " cold" } else { "" })?;
            for inst in self[block].insts.iter().map(|&id| &self[id]) {
                write!(out, "  {inst}")?;
                if inst.op == I::PHI {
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
impl<I: Isa> fmt::Display for Inst<I> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let results: Vec<_> = self.regs[..2].iter().filter(|reg| reg.is_some()).map(|&reg| name::<I>(reg)).collect();
        if !results.is_empty() {
            write!(out, "{} = ", results.join(", "))?;
        }
        write!(out, "{:?}.{}", self.op, self.width.bytes())?;
        let operands = self.operand_texts();
        if operands.is_empty() { Ok(()) } else { write!(out, " {}", operands.join(", ")) }
    }
}

impl<I: Isa> Inst<I> {
    fn operand_texts(&self) -> Vec<String> {
        let memory_slot = I::memory_slot(self.op).filter(|&place| place != slot::RESULT).unwrap_or(slot::PREDICATE);
        let mut texts = Vec::new();
        for (place, &reg) in self.regs.iter().enumerate().take(slot::BASE).skip(slot::PREDICATE) {
            match place {
                _ if !reg.is_some() => {}
                slot::PREDICATE => {
                    texts.push(format!("{{{}}}{}", name::<I>(reg), if self.zeroing { "{z}" } else { "" }))
                }
                slot::PASSTHROUGH => texts.push(format!("else {}", name::<I>(reg))),
                _ => texts.push(name::<I>(reg)),
            }
            if place == memory_slot
                && let Some(address) = self.address()
            {
                texts.push(address.text::<I>());
            }
        }
        texts.extend(I::immediate_texts(self));
        texts
    }
}

fn name<I: Isa>(reg: Reg) -> String {
    if reg.is_physical() { I::name(reg) } else { format!("{reg:?}") }
}

impl Address {
    fn text<I: Isa>(&self) -> String {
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
            self.base.is_some().then(|| name::<I>(self.base)),
            self.index.is_some().then(|| format!("{}*{}", name::<I>(self.index), memory.scale)),
            (memory.displacement != 0).then(|| memory.displacement.to_string()),
        ];
        let volatile = if memory.volatile { "volatile " } else { "" };
        let broadcast = if memory.broadcast { "broadcast " } else { "" };
        format!("{volatile}{broadcast}[{}]", terms.into_iter().flatten().collect::<Vec<_>>().join(" + "))
    }
}
