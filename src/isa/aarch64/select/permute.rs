//! Makes one register from the bytes of others: by one instruction if there is one, else by a network or a table.

use smallvec::SmallVec;

use super::{Layout, Pieces, Selector, each};
use crate::isa::aarch64::mir::{Inst, Reg, Width};
use crate::isa::aarch64::table::Opcode::{self, *};

pub(super) const ZIP: [Opcode; 2] = [Zip1, Zip2];
pub(super) const UNZIP: [Opcode; 2] = [Uzp1, Uzp2];
const TRANSPOSE: [Opcode; 2] = [Trn1, Trn2];

/// For each lane of a register, the register and the lane that it comes from, unless any will do.
#[derive(Clone, Copy)]
struct Wanted {
    lanes: [Option<(Reg, u8)>; 16],
    width: Width,
}

impl Wanted {
    fn count(&self) -> usize {
        16 >> self.width as u32
    }

    fn places(&self) -> impl Iterator<Item = (usize, Reg, usize)> + Clone + '_ {
        self.lanes[..self.count()]
            .iter()
            .enumerate()
            .filter_map(|(at, lane)| lane.map(|(reg, from)| (at, reg, from.into())))
    }

    fn sources(&self) -> Pieces {
        let mut sources = Pieces::new();
        for (_, reg, _) in self.places() {
            if !sources.contains(&reg) {
                sources.push(reg);
            }
        }
        sources
    }

    /// The same in lanes of twice the width, if neighbours stay together.
    fn doubled(&self) -> Option<Wanted> {
        let mut wide = Wanted { lanes: [None; 16], width: *Width::ALL[..4].get(self.width as usize + 1)? };
        for (at, reg, from) in self.places() {
            let lane = (reg, from as u8 / 2);
            (at % 2 == from % 2 && *wide.lanes[at / 2].get_or_insert(lane) == lane).then_some(())?;
        }
        Some(wide)
    }

    /// The operands of an operation that gives each lane from some lane of its operands laid end to end, if that is what is wanted.
    fn operands<const N: usize>(&self, pick: impl Fn(usize) -> usize) -> Option<[Reg; N]> {
        let mut operands = [Reg::NONE; N];
        let log = 4 - self.width as u32;
        for (at, reg, from) in self.places() {
            let pick = pick(at);
            let operand = operands.get_mut(pick >> log)?;
            (pick & (self.count() - 1) == from && (*operand == reg || !operand.is_some())).then_some(())?;
            *operand = reg;
        }
        let any = self.places().next()?.1;
        Some(operands.map(|reg| if reg.is_some() { reg } else { any }))
    }

    fn by_one_instruction(&self) -> Option<Inst> {
        let Wanted { width, .. } = *self;
        let count = self.count();
        let (first, _, from) = self.places().next()?;
        if let Some(source) = self.operands::<1>(|_| from) {
            return Some(Inst::new(Dup, width, &source).imm(from as i64));
        }
        let of_two = |op, sources: Option<[Reg; 2]>| sources.map(|sources| Inst::new(op, width, &sources));
        let by_half = |half: usize| {
            of_two(ZIP[half], self.operands(|at| at % 2 * count + half * count / 2 + at / 2))
                .or_else(|| of_two(UNZIP[half], self.operands(|at| 2 * at + half)))
                .or_else(|| of_two(TRANSPOSE[half], self.operands(|at| at % 2 * count + (at & !1) + half)))
        };
        let skipped = (from + count - first) % count;
        let reversed = |(op, bytes): (Opcode, usize)| {
            let source = self.operands::<1>(|at| at ^ (bytes >> width as u32).saturating_sub(1))?;
            op.row().has_width(width).then(|| Inst::new(op, width, &source))
        };
        by_half(0)
            .or_else(|| by_half(1))
            .or_else(|| Some(of_two(Ext, self.operands(|at| at + skipped))?.imm((skipped << width as u32) as i64)))
            .or_else(|| [(Rev64, 8), (Rev32, 4), (Rev16, 2)].into_iter().find_map(reversed))
    }
}

impl Selector<'_> {
    /// Makes a vector whose lanes are picked from `pieces` laid end to end.
    pub(super) fn rearrange(&mut self, pieces: &[Reg], to: Layout, pick: impl Fn(u32) -> Option<u32>) -> Pieces {
        let room = to.room();
        each(to.count, |index| {
            let mut wanted = Wanted { lanes: [None; 16], width: to.lane() };
            for (place, lane) in
                wanted.lanes.iter_mut().zip(index as u32 * room..to.lanes.min((index as u32 + 1) * room))
            {
                *place = pick(lane).map(|pick| (pieces[(pick / room) as usize], (pick % room) as u8));
            }
            self.permute(wanted)
        })
    }

    fn permute(&mut self, mut wanted: Wanted) -> Reg {
        let sources = wanted.sources();
        if sources.is_empty() {
            return self.zero(Width::B16);
        }
        if let Some([same]) = wanted.operands(|at| at) {
            return same;
        }
        loop {
            if let Some(inst) = wanted.by_one_instruction().filter(|_| sources.len() <= 2) {
                return self.once(inst);
            }
            let Some(wider) = wanted.doubled() else { break };
            wanted = wider;
        }
        let by_network = if sources.len() > 2 { self.by_network(&wanted) } else { None };
        by_network.or_else(|| self.by_insertions(&wanted, &sources)).unwrap_or_else(|| self.by_table(&wanted, &sources))
    }

    /// One field of records of 4, 8 or 16 lanes, or one register of such records. The others of its group share the first rounds.
    fn by_network(&mut self, wanted: &Wanted) -> Option<Reg> {
        let count = wanted.count();
        let (first, _, from) = wanted.places().next()?;
        for fields in [4, 8, 16].into_iter().filter(|&fields| fields <= count) {
            let field = from % fields;
            let part = (from.wrapping_sub(first / fields) / (count / fields)) % fields;
            let (mut regs, is_field) = match wanted.operands::<16>(|at| at * fields + field) {
                Some(regs) => (regs, true),
                None => match wanted.operands(|at| at % fields * count + part * count / fields + at / fields) {
                    Some(regs) => (regs, false),
                    None => continue,
                },
            };
            for round in 0..fields.ilog2() {
                let left = fields >> (round + 1);
                for index in 0..left {
                    let (op, sources) = match is_field {
                        true => (UNZIP[field >> round & 1], [regs[2 * index], regs[2 * index + 1]]),
                        false => (ZIP[part / left % 2], [regs[index], regs[index + left]]),
                    };
                    regs[index] = self.once(Inst::new(op, wanted.width, &sources));
                }
            }
            return Some(regs[0]);
        }
        None
    }

    /// Starts from the source that has the most lanes in place, if few others are left. Lanes that all stay in place are selected.
    fn by_insertions(&mut self, wanted: &Wanted, sources: &[Reg]) -> Option<Reg> {
        let strays = |start: Reg| wanted.places().filter(move |&(at, reg, from)| (reg, from) != (start, at));
        let start = sources.iter().copied().min_by_key(|&start| strays(start).count())?;
        if strays(start).count() < sources.len().min(4) {
            let insert = |vector, (at, reg, from): (usize, Reg, usize)| {
                self.once(Inst::new(Ins, wanted.width, &[vector, reg]).imm((from << 8 | at) as i64))
            };
            return Some(strays(start).fold(start, insert));
        }
        let &[then, otherwise] = sources else { return None };
        wanted.places().all(|(at, _, from)| at == from).then(|| {
            let lanes = wanted.lanes[..wanted.count()]
                .iter()
                .map(|lane| lane.map_or(0, |(reg, _)| u64::from(reg == then).wrapping_neg()));
            let mask = self.vector_constant(Width::B16, wanted.width.bytes(), lanes);
            self.inst(Bsl, wanted.width, &[mask, then, otherwise])
        })
    }

    fn by_table(&mut self, wanted: &Wanted, sources: &[Reg]) -> Reg {
        let size = wanted.width.bytes() as usize;
        let look_up = |tables: &[Reg]| {
            let mut indices = [u64::MAX; 16];
            for (at, reg, from) in wanted.places() {
                let Some(table) = tables.iter().position(|&table| table == reg) else { continue };
                (0..size).for_each(|byte| indices[at * size + byte] = (16 * table + from * size + byte) as u64);
            }
            let indices = self.vector_constant(Width::B16, 1, indices.into_iter());
            self.table_lookup(tables, indices)
        };
        let shares: SmallVec<[Reg; 4]> = sources.chunks(4).map(look_up).collect();
        shares[1..].iter().fold(shares[0], |all, &share| self.inst(OrrLanes, Width::B1, &[all, share]))
    }

    pub(super) fn table_lookup(&mut self, tables: &[Reg], indices: Reg) -> Reg {
        match *tables {
            [table] => self.once(Inst::new(Tbl, Width::B1, &[indices, table])),
            _ => self.emit_with_list(
                Inst::new([TblOfTwo, TblOfThree, TblOfFour][tables.len() - 2], Width::B1, &[indices]),
                tables,
            ),
        }
    }
}
