//! Integer arithmetic on vectors, piece by piece.

use smallvec::SmallVec;

use super::{Form, Layout, Pieces, Selector, one};
use crate::analysis::{signed_bits, unsigned_bits};
use crate::ir::{DotKind, Op, Value};
use crate::isa::x86::Feature;
use crate::isa::x86::mir::{Inst, Reg, Width};
use crate::isa::x86::table::Opcode::{self, *};

pub(super) const ADD: [Opcode; 4] = [Paddb, Paddw, Paddd, Paddq];
pub(super) const SUB: [Opcode; 4] = [Psubb, Psubw, Psubd, Psubq];
pub(super) const AND: [Opcode; 4] = [Pandd, Pandd, Pandd, Pandq];
pub(super) const AND_NOT: [Opcode; 4] = [Pandnd, Pandnd, Pandnd, Pandnq];
pub(super) const OR: [Opcode; 4] = [Pord, Pord, Pord, Porq];
pub(super) const XOR: [Opcode; 4] = [Pxord, Pxord, Pxord, Pxorq];

/// The opcodes for bytes, words, doublewords and quadwords, as far as legalizing leaves them.
fn plain_opcodes(op: Op) -> &'static [Opcode] {
    match op {
        Op::Add => &ADD,
        Op::Sub => &SUB,
        Op::And => &AND,
        Op::Or => &OR,
        Op::Xor => &XOR,
        Op::Mul => &[Pmullw, Pmullw, Pmulld, Pmullq],
        Op::SMin => &[Pminsb, Pminsw, Pminsd, Pminsq],
        Op::SMax => &[Pmaxsb, Pmaxsw, Pmaxsd, Pmaxsq],
        Op::UMin => &[Pminub, Pminuw, Pminud, Pminuq],
        Op::UMax => &[Pmaxub, Pmaxuw, Pmaxud, Pmaxuq],
        Op::Abs => &[Pabsb, Pabsw, Pabsd, Pabsq],
        Op::SAddSat => &[Paddsb, Paddsw],
        Op::UAddSat => &[Paddusb, Paddusw],
        Op::SSubSat => &[Psubsb, Psubsw],
        Op::USubSat => &[Psubusb, Psubusw],
        Op::Average => &[Pavgb, Pavgw],
        Op::SMulHigh => &[Pmulhw; 2],
        Op::UMulHigh => &[Pmulhuw; 2],
        Op::MulRounded => &[Pmulhrsw; 2],
        Op::Ctpop => &[Popcntb, Popcntw, Popcntd, Popcntq],
        Op::Ctlz => &[Plzcntd, Plzcntd, Plzcntd, Plzcntq],
        Op::SumAbsDiff => &[Psadbw; 4],
        _ => unreachable!("legalizing leaves no vector `{}`", op.name()),
    }
}

impl Selector<'_> {
    pub(super) fn vector(&mut self, value: Value) -> Pieces {
        let op = self.op(value);
        let args = self.args(value);
        let layout = self.layout(self.ty(value));
        let special = match op {
            Op::Add | Op::Sub => self.add_mask(op, layout, args[0], args[1]),
            Op::And | Op::Or | Op::Xor => self.ternary_logic(value, layout).or_else(|| self.and_not(value, layout)),
            Op::Mul if layout.lane_bytes == 8 => self.narrow_product(layout, args[0], args[1]),
            Op::Ctpop if layout.lane_bytes == 1 && !self.has(Feature::Bitalg) => {
                Some(self.count_in_bytes(layout, args[0]))
            }
            Op::Shl | Op::LShr | Op::AShr => Some(self.shift_lanes(op, layout, args[0], args[1])),
            Op::Fshl | Op::Fshr => Some(self.rotate_lanes(op == Op::Fshl, layout, args[0], args[2])),
            Op::Dot(kind) => Some(self.dot(kind, layout, args)),
            Op::Gep(scale) => Some(self.pointers(layout, args[0], args[1], scale)),
            Op::ZExt | Op::SExt => Some(self.extend_lanes(op == Op::SExt, args[0], layout)),
            Op::Trunc | Op::PackSigned | Op::PackUnsigned => Some(self.narrow_lanes(op, args[0], layout)),
            _ => None,
        };
        special.unwrap_or_else(|| {
            let opcode = plain_opcodes(op)[layout.lane_bytes.ilog2() as usize];
            self.lanewise(opcode, layout, args, 0)
        })
    }

    /// One instruction for each piece.
    pub(super) fn lanewise(&mut self, op: Opcode, layout: Layout, args: &[Value], imm: i64) -> Pieces {
        self.on_pieces(op, layout.width, layout.count, args, imm)
    }

    /// Adds or subtracts an extended mask without making its ones.
    fn add_mask(&mut self, op: Op, layout: Layout, left: Value, right: Value) -> Option<Pieces> {
        let is_flag = |value: Value| {
            matches!(self.op(value), Op::ZExt | Op::SExt) && self.is_mask(self.arg(value, 0)) && self.is_private(value)
        };
        let (total, flag) = if op == Op::Add && is_flag(left) { (right, left) } else { (left, right) };
        if !is_flag(flag) {
            return None;
        }
        let opcode = layout.pick(if (op == Op::Add) == (self.op(flag) == Op::ZExt) { SUB } else { ADD });
        let totals = self.pieces(total);
        let masks = self.plain_mask(self.arg(flag, 0), 8 * layout.lane_bytes);
        if !self.has_masks() {
            return Some(self.zip(opcode, layout.width, &totals, &masks));
        }
        let ones = self.ones(layout.width);
        let add = |(total, mask)| self.emit(Inst::new(opcode, layout.width, &[total, ones]).merging(mask, total));
        Some(totals.into_iter().zip(masks).map(add).collect())
    }

    fn and_not(&mut self, value: Value, layout: Layout) -> Option<Pieces> {
        let args: [Value; 2] = self.function.made_by(value, Op::And)?;
        for side in 0..2 {
            if let Some(inverted) = self.complemented(args[side])
                && !self.is_invariant(args[side])
            {
                return Some(self.lanewise(layout.pick(AND_NOT), layout, &[inverted, args[1 - side]], 0));
            }
        }
        None
    }

    /// One instruction for a logical operation and those that feed it, if they have three inputs in all.
    fn ternary_logic(&mut self, value: Value, layout: Layout) -> Option<Pieces> {
        let is_inner = |value: Value| matches!(self.op(value), Op::And | Op::Or | Op::Xor) && self.is_private(value);
        if !self.has_masks() || !self.args(value).iter().any(|&arg| is_inner(arg)) {
            return None;
        }
        let (table, inputs) = [[2, 2], [1, 1], [1, 0], [0, 1]].into_iter().find_map(|depths| {
            let mut inputs = SmallVec::new();
            Some((self.truth_table(value, depths, &mut inputs)?, inputs))
        })?;
        (inputs.len() == 3).then(|| {
            self.lanewise(layout.pick([Pternlogd, Pternlogd, Pternlogd, Pternlogq]), layout, &inputs, table.into())
        })
    }

    fn truth_table(&self, value: Value, depths: [u32; 2], inputs: &mut SmallVec<[Value; 3]>) -> Option<u8> {
        let mut side = |index: usize| {
            let arg = self.arg(value, index);
            if self.function.as_int(arg) == Some(-1) {
                return Some(0xFF);
            }
            if depths[index] > 0 && matches!(self.op(arg), Op::And | Op::Or | Op::Xor) && self.is_private(arg) {
                return self.truth_table(arg, [depths[index] - 1; 2], inputs);
            }
            let position = inputs.iter().position(|&input| input == arg).unwrap_or(inputs.len());
            let column = *[0xF0, 0xCC, 0xAA].get(position)?;
            if position == inputs.len() {
                inputs.push(arg);
            }
            Some(column)
        };
        let left = side(0)?;
        let right = side(1)?;
        Some(match self.op(value) {
            Op::And => left & right,
            Op::Or => left | right,
            _ => left ^ right,
        })
    }

    /// Multiplies 64-bit lanes that hold 32-bit numbers; the instructions ignore the upper halves.
    fn narrow_product(&mut self, layout: Layout, left: Value, right: Value) -> Option<Pieces> {
        let all = |bits: fn(&_, Value) -> u32| [left, right].iter().all(|&arg| bits(self.function, arg) <= 32);
        let opcode = if all(unsigned_bits) { Pmuludq } else { all(signed_bits).then_some(Pmuldq)? };
        let [left, right] = [left, right].map(|factor| self.low_halves(factor, layout));
        Some(self.zip(opcode, layout.width, &left, &right))
    }

    /// A vector whose 64-bit lanes have the same low halves as those of `value`.
    fn low_halves(&mut self, value: Value, layout: Layout) -> Pieces {
        let with = |value: Value, op: Op, bits: u128| {
            let [inner, constant] = self.function.made_by(value, op)?;
            (self.function.as_constant(constant) == Some(bits)).then_some(inner)
        };
        let shifted = with(value, Op::AShr, 32);
        match (with(value, Op::And, 0xffff_ffff).or_else(|| with(shifted?, Op::Shl, 32)), shifted) {
            (Some(inner), _) => self.pieces(inner),
            (None, Some(inner)) if !self.is_invariant(inner) => self.lanewise(Pshufd, layout, &[inner], 0xF5),
            _ => self.pieces(value),
        }
    }

    /// Looks up each nibble in a table.
    fn count_in_bytes(&mut self, layout: Layout, value: Value) -> Pieces {
        let width = layout.width;
        let table = self.vector_constant(width, 1, (0..width.bytes()).map(|index| (index % 16).count_ones().into()));
        let nibble = self.uniform(layout, 0x0F);
        let pieces = self.pieces(value);
        let count = |bytes: Reg| {
            let counts = [bytes, self.inst_imm(PsrlwImm, width, &[bytes], 4)].map(|half| {
                let indices = self.inst(Pandd, width, &[half, nibble]);
                self.inst(Pshufb, width, &[table, indices])
            });
            self.inst(Paddb, width, &counts)
        };
        pieces.into_iter().map(count).collect()
    }

    fn shift_lanes(&mut self, op: Op, layout: Layout, value: Value, count: Value) -> Pieces {
        let [by_constant, by_scalar, by_lane] = match op {
            Op::Shl => [[PsllwImm, PslldImm, PsllqImm], [Psllw, Pslld, Psllq], [Psllvw, Psllvd, Psllvq]],
            Op::LShr => [[PsrlwImm, PsrldImm, PsrlqImm], [Psrlw, Psrld, Psrlq], [Psrlvw, Psrlvd, Psrlvq]],
            _ => [[PsrawImm, PsradImm, PsraqImm], [Psraw, Psrad, Psraq], [Psravw, Psravd, Psravq]],
        }
        .map(|opcodes| opcodes[layout.lane_bytes.ilog2() as usize - 1]);
        if let Some(count) = self.function.as_constant(count) {
            if by_constant == PsraqImm && !self.has_masks() {
                return self
                    .pieces(value)
                    .into_iter()
                    .map(|piece| self.shift_by_halves(layout, piece, count as i64))
                    .collect();
            }
            return self.lanewise(by_constant, layout, &[value], count as i64);
        }
        if by_lane.row().exists(layout.width, self.target) {
            return self.lanewise(by_lane, layout, &[value, count], 0);
        }
        let pieces = self.pieces(value);
        let Some([scalar]) = self.function.made_by(count, Op::Splat) else {
            let pairs = pieces.into_iter().zip(self.pieces(count));
            return pairs.map(|(piece, counts)| self.shift_apart(by_scalar, piece, counts)).collect();
        };
        let count = self.variant(scalar, Form::Count, |this| {
            let count = this.exact(scalar, false);
            one(this.inst(MovdIn, Width::B4, &[count]))
        })[0];
        pieces.into_iter().map(|piece| self.inst(by_scalar, layout.width, &[piece, count])).collect()
    }

    /// An arithmetic shift of quadwords, whose upper halves come from one of doublewords.
    fn shift_by_halves(&mut self, layout: Layout, piece: Reg, count: i64) -> Reg {
        let width = layout.width;
        let upper = self.inst_imm(PsradImm, width, &[piece], count.min(31));
        let source = if count > 32 { self.inst_imm(PsradImm, width, &[piece], count - 32) } else { piece };
        let lower = self.inst_imm(PsrlqImm, width, &[source], count.min(32));
        self.inst_imm(Pblendw, width, &[lower, upper], 0xCC)
    }

    /// Shifts 16 bytes by each lane's count in turn, and keeps that lane of each result.
    fn shift_apart(&mut self, op: Opcode, piece: Reg, counts: Reg) -> Reg {
        let width = Width::B16;
        if op.row().element == 8 {
            let counts = [counts, self.inst_imm(Pshufd, width, &[counts], 0xEE)];
            let shifted = counts.map(|count| self.inst(op, width, &[piece, count]));
            return self.inst_imm(Pblendw, width, &shifted, 0xF0);
        }
        // A count's upper word is zero, which serves to extend the lower one.
        let upper = self.inst_imm(Pshufd, width, &[counts], 0xEE);
        let halves = [counts, upper].map(|pair| {
            let shifted = [0x54, 0xFE].map(|words| {
                let count = self.inst_imm(Pshuflw, width, &[pair], words);
                self.inst(op, width, &[piece, count])
            });
            self.inst_imm(Pblendw, width, &shifted, 0xCC)
        });
        self.inst_imm(Pblendw, width, &halves, 0xF0)
    }

    fn rotate_lanes(&mut self, is_left: bool, layout: Layout, value: Value, count: Value) -> Pieces {
        let opcodes =
            if is_left { [[ProldImm, ProlqImm], [Prolvd, Prolvq]] } else { [[PrordImm, ProrqImm], [Prorvd, Prorvq]] };
        let [by_constant, by_lane] = opcodes.map(|opcodes| opcodes[usize::from(layout.lane_bytes == 8)]);
        match self.function.as_constant(count) {
            Some(count) => self.lanewise(by_constant, layout, &[value], (count % 64) as i64),
            None => self.lanewise(by_lane, layout, &[value, count], 0),
        }
    }

    fn dot(&mut self, kind: DotKind, layout: Layout, args: &[Value]) -> Pieces {
        let starts_at_zero = self.function.as_constant(args[0]) == Some(0);
        let fused = if kind == DotKind::Words { Pdpwssd } else { Pdpbusd };
        if fused.row().exists(layout.width, self.target) && !(starts_at_zero && kind == DotKind::Words) {
            return self.lanewise(fused, layout, args, 0);
        }
        let mut products =
            self.lanewise(if kind == DotKind::Words { Pmaddwd } else { Pmaddubsw }, layout, &args[1..], 0);
        if kind == DotKind::Bytes {
            let ones = Pieces::from_elem(self.pattern(0x0001_0001_0001_0001, layout.width), layout.count);
            products = self.zip(Pmaddwd, layout.width, &products, &ones);
        }
        if starts_at_zero {
            return products;
        }
        let sums = self.pieces(args[0]);
        self.zip(Paddd, layout.width, &sums, &products)
    }

    /// A scalar base plus 32-bit or 64-bit indices, scaled by a power of two.
    fn pointers(&mut self, layout: Layout, base: Value, index: Value, scale: u64) -> Pieces {
        let mut offsets =
            if self.ty(index).bits() == 32 { self.widen(Pmovsxdq, index, layout) } else { self.pieces(index) };
        if scale > 1 {
            for offset in &mut offsets {
                *offset = self.inst_imm(PsllqImm, layout.width, &[*offset], scale.ilog2().into());
            }
        }
        let bases = self.within(self.home_for(&[base]), |this| this.splat_scalar(base, layout));
        self.zip(Paddq, layout.width, &offsets, &Pieces::from_elem(bases, layout.count))
    }
}
