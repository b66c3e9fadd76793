//! Predication: gives an instruction the mask of the select, or of the `kand`, that follows it.
//!
//! The masked instruction takes the place of the one that it absorbs, where the mask is known to exist.

use super::Peephole;
use crate::isa::x86::mir::{Class, Inst, InstId, Reg, slot};
use crate::isa::x86::table::{Commute, Encoding, Field, Opcode, Trait};

/// `mask ? chosen : other`, lane by lane, where an absent `other` is zero.
#[derive(Clone, Copy)]
struct Select {
    mask: Reg,
    chosen: Reg,
    other: Reg,
}

impl Peephole<'_> {
    #[inline]
    pub(super) fn predicate(&mut self, id: InstId) {
        let inst = &self.function[id];
        if inst.predicate().is_some() {
            self.absorb_into_select(id);
        } else if matches!(inst.op, Opcode::Kand | Opcode::Kandn) {
            self.absorb_into_and(id);
        }
    }

    fn absorb_into_select(&mut self, id: InstId) {
        let inst = self.function[id];
        let Some(mut select) = as_select(&inst) else { return };
        if let Some(not) = self.definition(select.mask)
            && not.op == Opcode::Knot
            && select.other.is_some()
            && not.width.bytes() * 8 >= lanes(&inst)
        {
            select = Select { mask: not.source(0), chosen: select.other, other: select.chosen };
        }
        let swapped = Select { chosen: select.other, other: select.chosen, ..select };
        let masked = self.masked(&inst, select).map(|masked| (masked, select.chosen)).or_else(|| {
            let compare =
                self.absorbable(select.mask).filter(|it| !it.predicate().is_some() && lanes(it) >= lanes(&inst));
            let inverse = inverted(compare?)?;
            let masked = self.masked(&inst, swapped)?;
            self.function[self.values[select.mask.index()].definition] = inverse;
            Some((masked, swapped.chosen))
        });
        if let Some((masked, absorbed)) = masked {
            self.absorb(id, masked, absorbed);
        } else if inst.row().is(Trait::Blends) {
            self.replace(id, self.plain_select(&inst, select));
        }
    }

    /// The definition of the chosen value, under the mask.
    fn masked(&self, inst: &Inst, select: Select) -> Option<Inst> {
        let mut operation = *self.absorbable(select.chosen)?;
        let target = self.function.target;
        if !operation.predicate().is_some() && operation.memory.is_none() {
            operation.op = with_lanes_of(operation.op, inst.row().element);
        }
        let row = operation.row();
        let special = [Trait::Scalar, Trait::Blends, Trait::VectorIndex, Trait::Packs].iter().any(|&it| row.is(it));
        let same_lanes = row.element == inst.row().element && row.result.bytes(operation.width) == inst.width.bytes();
        let can_mask = row.is(Trait::Maskable) && row.has(Encoding::Evex, target) && row.classes[0] == Class::Vector;
        let is_free = !operation.predicate().is_some() || operation.predicate() == select.mask;
        if special || !same_lanes || !can_mask || !is_free || operation.has_effect() {
            return None;
        }
        operation.regs[slot::PASSTHROUGH] = Reg::NONE;
        operation.regs[slot::PREDICATE] = Reg::NONE;
        operation.zeroing = false;
        let operation = operation.defining(inst.result());
        if self.is_zero(select.other, inst) {
            return Some(operation.zeroing(select.mask));
        }
        if row.fields[1] != Field::Tied {
            return Some(operation.merging(select.mask, select.other));
        }
        // What accumulates into its first source can keep nothing else.
        let kept = (0..3).find(|&index| operation.source(index) == select.other)?;
        let operation = if kept == 0 { operation } else { operation.commuted(0, kept, target)? };
        Some(operation.masked(select.mask))
    }

    /// A blend, or a move that needs no register of zeros.
    fn plain_select(&self, blend: &Inst, select: Select) -> Inst {
        use Opcode::*;
        let op = [Movdqu8, Movdqu16, Movdqu32, Movdqu64][blend.row().element.trailing_zeros() as usize];
        let inst = if self.is_zero(select.other, blend) {
            Inst::new(op, blend.width, &[select.chosen]).zeroing(select.mask)
        } else {
            Inst::new(blend.op, blend.width, &[select.other, select.chosen]).masked(select.mask)
        };
        inst.defining(blend.result())
    }

    fn is_zero(&self, reg: Reg, user: &Inst) -> bool {
        !reg.is_some() || self.definition(reg).is_some_and(|it| it.op == Opcode::Zero && it.width >= user.width)
    }

    fn absorb_into_and(&mut self, id: InstId) {
        let and = self.function[id];
        let bits = and.width.bytes() * 8;
        let masked = [1, 0].into_iter().find_map(|index| {
            let compare = self.absorbable(and.source(index)).filter(|it| it.row().is(Trait::Maskable))?;
            let compare = match (and.op, index) {
                _ if compare.predicate().is_some() || compare.has_effect() || lanes(compare) > bits => return None,
                (Opcode::Kand, _) => *compare,
                // A compare clears the bits beyond its lanes, where `kandn` would keep the other mask's.
                (_, 0) if lanes(compare) == bits => inverted(compare)?,
                _ => return None,
            };
            Some((compare.masked(and.source(1 - index)).defining(and.result()), and.source(index)))
        });
        if let Some((masked, absorbed)) = masked {
            self.absorb(id, masked, absorbed);
        }
    }

    /// Puts a masked instruction in place. The one that it absorbs gives up its uses at once, so that a load can fold.
    fn absorb(&mut self, id: InstId, masked: Inst, absorbed: Reg) {
        self.replace(id, masked);
        let blank = Inst::new(Opcode::Undefined, masked.width, &[]).defining(absorbed);
        self.replace(self.values[absorbed.index()].definition, blank);
        self.counters.predicated += 1;
    }
}

fn as_select(inst: &Inst) -> Option<Select> {
    use Opcode::*;
    let (chosen, other) = match inst.op {
        _ if inst.memory.is_some() => return None,
        Movaps | Movups | Movupd | Movdqu8 | Movdqu16 | Movdqu32 | Movdqu64 => {
            (inst.source(0), inst.regs[slot::PASSTHROUGH])
        }
        _ if inst.row().is(Trait::Blends) && !inst.zeroing => (inst.source(1), inst.source(0)),
        _ => return None,
    };
    Some(Select { mask: inst.predicate(), chosen, other })
}

fn lanes(inst: &Inst) -> u32 {
    if inst.row().is(Trait::Scalar) { 1 } else { inst.width.bytes() / u32::from(inst.row().element.max(1)) }
}

/// The compare that gives the opposite answer in each lane.
fn inverted(compare: &Inst) -> Option<Inst> {
    use Opcode::*;
    const TESTS: [[Opcode; 2]; 4] =
        [[Ptestmb, Ptestnmb], [Ptestmw, Ptestnmw], [Ptestmd, Ptestnmd], [Ptestmq, Ptestnmq]];
    if matches!(compare.row().commute, Commute::IntPredicate | Commute::FloatPredicate) {
        return Some(compare.imm(compare.imm ^ 4));
    }
    let pair = TESTS.into_iter().find(|pair| pair.contains(&compare.op))?;
    Some(Inst { op: pair[usize::from(pair[0] == compare.op)], ..*compare })
}

/// A bitwise operation is the same in lanes of 4 and of 8 bytes, until it is masked.
fn with_lanes_of(op: Opcode, element: u8) -> Opcode {
    use Opcode::*;
    const BITWISE: [[Opcode; 2]; 9] = [
        [Pandd, Pandq],
        [Pandnd, Pandnq],
        [Pord, Porq],
        [Pxord, Pxorq],
        [Pternlogd, Pternlogq],
        [Andps, Andpd],
        [Andnps, Andnpd],
        [Orps, Orpd],
        [Xorps, Xorpd],
    ];
    BITWISE.into_iter().find(|pair| pair.contains(&op)).map_or(op, |pair| pair[usize::from(element == 8)])
}
