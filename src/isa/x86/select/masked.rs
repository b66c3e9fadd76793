//! Masked, gathering, scattering, compressing and expanding accesses that have a vector form.
//! They have a power of two of lanes, and those that compress or expand fit one register.

use super::layout::piece_at;
use super::mask::MOVE;
use super::resize::{extension, truncation};
use super::{Layout, Mask, Pieces, Selector, each, one};
use crate::codegen::legalize::memory::WRITES_AHEAD;
use crate::ir::{Op, Value};
use crate::isa::x86::Feature;
use crate::isa::x86::mir::{Address, Inst, Reg, Width};
use crate::isa::x86::table::Opcode::{self, *};

const STORE: [Opcode; 4] = [Movdqu8Store, Movdqu16Store, Movdqu32Store, Movdqu64Store];
const EXPAND: [Opcode; 4] = [Pexpandb, Pexpandw, Pexpandd, Pexpandq];

/// For each mask of eight lanes, the lane that each place takes. `pext` would need no table, but is very slow before Zen 3.
type Picks = [[u8; 8]; 256];
static COMPRESSED_BYTES: Picks = picks(true, 0);
/// The signs of these serve as a mask of the places that take a lane.
static COMPRESSED: Picks = picks(true, 0x80);
static EXPANDED: Picks = picks(false, 0x80);

const fn picks(compresses: bool, sign: u8) -> Picks {
    let mut table = [[0; 8]; 256];
    let mut entry = 0;
    while entry < 8 * 256 {
        let (mask, lane) = (entry / 8, entry % 8);
        let rank = (mask & ((1_usize << lane) - 1)).count_ones() as usize;
        if mask >> lane & 1 != 0 {
            let (place, source) = if compresses { (rank, lane) } else { (lane, rank) };
            table[mask][place] = source as u8 | sign;
        }
        entry += 1;
    }
    table
}

/// The indices of a gather or scatter, in groups that one instruction takes.
struct Indices {
    base: Address,
    pieces: Pieces,
    layout: Layout,
    scale: u8,
    /// That of the wider of the indices and the data.
    groups: Layout,
}

impl Selector<'_> {
    pub(super) fn masked_load(&mut self, value: Value) -> Pieces {
        let op = self.op(value);
        let ty = self.ty(value);
        let pointer = self.arg(value, 0);
        let mask = self.arg(value, 1);
        let other = self.arg(value, 2);
        let layout = self.layout(ty);
        if let Op::Gather(_) = op {
            return self.gather(pointer, mask, other);
        }
        let address = self.address(pointer);
        let others = (!self.is_zero(other)).then(|| self.pieces(other));
        let masks = self.clean_mask(mask, ty.bits());
        let is_expanding = matches!(op, Op::ExpandLoad(_));
        let expands_from_memory = self.moves_narrow_lanes(layout) && !self.target.is_for_zen();
        if self.has_masks() && (!is_expanding || expands_from_memory) {
            let opcode = layout.pick(if is_expanding { EXPAND } else { MOVE });
            let load = |index: usize| {
                let inst = Inst::with_memory(opcode, layout.width, &[], piece_at(address, layout, index));
                self.emit(
                    others
                        .as_ref()
                        .map_or(inst.zeroing(masks[index]), |others| inst.merging(masks[index], others[index])),
                )
            };
            return each(layout.count, load);
        }
        let loaded: Pieces = if is_expanding {
            one(self.expand(address, mask, masks[0], layout))
        } else {
            let opcode = if ty.bits() == 32 { Pmaskmovd } else { Pmaskmovq };
            let load =
                |index: usize| self.inst_at(opcode, layout.width, &[masks[index]], piece_at(address, layout, index));
            each(layout.count, load)
        };
        match others {
            Some(others) => each(layout.count, |index| {
                self.blend_piece(layout, false, masks[index], [others[index], loaded[index]])
            }),
            None if is_expanding && !self.has_masks() && !self.is_blank(other) => {
                self.apply_mask(layout, false, &Mask { pieces: masks, lane_bits: ty.bits(), inverted: false }, &loaded)
            }
            None => loaded,
        }
    }

    pub(super) fn masked_store(&mut self, instruction: Value) {
        let pointer = self.arg(instruction, 0);
        let data = self.arg(instruction, 1);
        let mask = self.arg(instruction, 2);
        match self.op(instruction) {
            Op::Scatter(_) => self.scatter(pointer, data, mask),
            Op::CompressStore(WRITES_AHEAD) => self.compress_whole(pointer, data, mask),
            Op::CompressStore(_) => self.compress(pointer, data, mask),
            _ => {
                let address = self.address(pointer);
                let layout = self.layout(self.ty(data));
                let pieces = self.pieces(data);
                let masks = self.clean_mask(mask, 8 * layout.lane_bytes);
                for (index, (piece, mask)) in pieces.into_iter().zip(masks).enumerate() {
                    self.store_under(mask, piece, layout, piece_at(address, layout, index));
                }
            }
        }
        self.epoch += 1;
    }

    fn store_under(&mut self, mask: Reg, piece: Reg, layout: Layout, address: Address) {
        self.emit(if self.has_masks() {
            Inst::with_memory(layout.pick(STORE), layout.width, &[piece], address).masked(mask)
        } else {
            let op = if layout.lane_bytes == 4 { PmaskmovdStore } else { PmaskmovqStore };
            Inst::with_memory(op, layout.width, &[mask, piece], address)
        });
    }

    /// Compresses in the register, since some processors are very slow to do it to memory.
    fn compress(&mut self, pointer: Value, data: Value, mask: Value) {
        let address = self.address(pointer);
        let layout = self.layout(self.ty(data));
        let mut piece = self.reg(data);
        let enabled = self.clean_mask(mask, 8 * layout.lane_bytes)[0];
        if !self.has_masks() {
            let picks = self.lane_numbers(&COMPRESSED, enabled, layout.width);
            let packed = self.permute_doublewords(piece, picks, layout.width);
            return self.store_under(picks, packed, Layout { lane_bytes: 4, ..layout }, address);
        }
        let is_widened = !self.moves_narrow_lanes(layout);
        let moved = if is_widened { Layout::new(self.target, layout.lanes, 32) } else { layout };
        if is_widened {
            piece = self.inst(extension(false, layout.lane_bytes, 4), moved.width, &[piece]);
        }
        // Merging spares the wait for the destination's old value that some processors have when zeroing.
        let compress = Inst::new(moved.pick([Pcompressb, Pcompressw, Pcompressd, Pcompressq]), moved.width, &[piece]);
        let mut packed = self.emit(compress.merging(enabled, piece));
        if is_widened {
            packed = self.inst(truncation(4, layout.lane_bytes), moved.width, &[packed]);
        }
        let leading = self.leading_lanes(mask);
        self.store_under(leading, packed, layout, address);
    }

    /// Stores a whole vector that starts with the enabled lanes. Bytes and words come 8 bytes at a time.
    fn compress_whole(&mut self, pointer: Value, data: Value, mask: Value) {
        let address = self.address(pointer);
        let ty = self.ty(data);
        let piece = self.reg(data);
        let width = self.layout(ty).width;
        let enabled = self.plain_mask(mask, ty.bits())[0];
        if ty.bits() < 32 {
            let bits = self.inst(Pmovmskb, Width::B16, &[enabled]);
            let bits = self.extend(bits, 8, false);
            let entry = self.entry_of(&COMPRESSED_BYTES, bits);
            let picks = self.load_low(8, entry);
            let packed = self.inst(Pshufb, Width::B16, &[piece, picks]);
            self.store_lane(packed, ty.bytes(), 0, address);
        } else {
            let picks = self.lane_numbers(&COMPRESSED, enabled, width);
            let packed = self.permute_doublewords(piece, picks, width);
            self.inst_at(if ty.bytes() < 16 { MovsdStore } else { MovupsStore }, width, &[packed], address);
        }
    }

    /// Expands in the register. With mask registers the other lanes are zero.
    fn expand(&mut self, address: Address, mask: Value, enabled: Reg, layout: Layout) -> Reg {
        if !self.has_masks() {
            let [leading, picks] =
                [&COMPRESSED, &EXPANDED].map(|table| self.lane_numbers(table, enabled, layout.width));
            let packed = self.inst_at(Pmaskmovd, layout.width, &[leading], address);
            return self.permute_doublewords(packed, picks, layout.width);
        }
        let leading = self.leading_lanes(mask);
        let wide = Layout::new(self.target, layout.lanes, 32).width;
        let packed = self.emit(Inst::with_memory(layout.pick(MOVE), layout.width, &[], address).zeroing(leading));
        if self.moves_narrow_lanes(layout) {
            return self.emit(Inst::new(layout.pick(EXPAND), layout.width, &[packed]).zeroing(enabled));
        }
        let widened = self.inst(extension(false, layout.lane_bytes, 4), wide, &[packed]);
        let expanded = self.emit(Inst::new(Pexpandd, wide, &[widened]).zeroing(enabled));
        self.inst(truncation(4, layout.lane_bytes), wide, &[expanded])
    }

    /// Whether lanes of this size can be compressed and expanded as they are.
    fn moves_narrow_lanes(&self, layout: Layout) -> bool {
        layout.lane_bytes >= 4 || self.has(Feature::Vbmi2)
    }

    /// A mask register with as many leading lanes set as the mask has in all.
    fn leading_lanes(&mut self, mask: Value) -> Reg {
        let lanes = self.ty(mask).lanes();
        let word = self.mask_word(mask);
        let word = self.extend(word, lanes, false);
        let sources = [self.integer(u64::MAX), self.population(word, Width::B8)];
        let leading = self.inst(Bzhi, Width::B8, &sources);
        self.inst(KmovIn, Width::B8, &[leading])
    }

    /// A table's entry for a mask of doublewords.
    fn lane_numbers(&mut self, table: &Picks, enabled: Reg, width: Width) -> Reg {
        let bits = self.once(Inst::new(Movmskps, width, &[enabled]));
        let entry = self.entry_of(table, bits);
        self.inst_at(Pmovsxbd, width, &[], entry)
    }

    fn entry_of(&mut self, table: &Picks, bits: Reg) -> Address {
        let start = self.out.constant(table.as_flattened());
        Address::based(self.hoisted(|this| this.collapse(start))).indexed(bits, 8)
    }

    fn permute_doublewords(&mut self, piece: Reg, picks: Reg, width: Width) -> Reg {
        if width == Width::B16 {
            self.inst(Permilps, width, &[piece, picks])
        } else {
            self.inst(Permd, width, &[picks, piece])
        }
    }

    fn indices(&mut self, pointers: Value, data: Layout) -> Indices {
        let (base, index, scale) = match self.op(pointers) {
            Op::Gep(scale) => {
                let address = self.address(self.arg(pointers, 0));
                let is_plain = address.base.is_some() && !address.index.is_some();
                (
                    if is_plain { address } else { Address::based(self.reg(self.arg(pointers, 0))) },
                    self.arg(pointers, 1),
                    scale as u8,
                )
            }
            _ => (Address::based(self.integer(0)), pointers, 1),
        };
        let layout = self.layout(self.ty(index));
        let groups = if layout.lane_bytes > data.lane_bytes { layout } else { data };
        Indices { base, pieces: self.pieces(index), layout, scale, groups }
    }

    /// The part of a vector that one group of a gather or scatter covers.
    fn group_of(&mut self, pieces: &[Reg], layout: Layout, groups: Layout, index: usize) -> Reg {
        let bytes = groups.room() * layout.lane_bytes;
        self.slice(pieces, layout.width, index as u32 * bytes, bytes)
    }

    fn group_address(&mut self, indices: &Indices, index: usize) -> Address {
        indices.base.indexed(self.group_of(&indices.pieces, indices.layout, indices.groups, index), indices.scale)
    }

    /// The mask of one group. The instruction spoils it, so a full one is made anew.
    fn group_mask(&mut self, mask: Value, data: Layout, groups: Layout, index: usize) -> Reg {
        let is_full = self.function.as_constant(mask) == Some(1) && !groups.has_junk();
        match (self.has_masks(), is_full) {
            (true, true) => self.inst(MaskOnes, Width::B8, &[]),
            (true, false) => self.clean_mask(mask, 8 * groups.lane_bytes)[index],
            (false, true) => self.inst(Ones, groups.width, &[]),
            (false, false) => {
                let pieces = self.clean_mask(mask, 8 * data.lane_bytes);
                self.group_of(&pieces, data, groups, index)
            }
        }
    }

    fn gather(&mut self, pointers: Value, mask: Value, other: Value) -> Pieces {
        let data = self.layout(self.ty(other));
        let indices = self.indices(pointers, data);
        let groups = indices.groups;
        let kind = indices.kind(data);
        let is_blank = self.is_blank(other) || self.function.as_constant(mask) == Some(1);
        let others = (!is_blank).then(|| self.pieces(other));
        let gather = |index: usize| {
            let address = self.group_address(&indices, index);
            let mask = self.group_mask(mask, data, groups, index);
            let other = match &others {
                Some(others) => self.group_of(others, data, groups, index),
                None => self.fresh_pattern(0, groups.width),
            };
            self.emit(if self.has_masks() {
                let op = [Pgatherdd, Pgatherdq, Pgatherqd, Pgatherqq][kind];
                Inst::with_memory(op, groups.width, &[], address).merging(mask, other)
            } else {
                let op = [PgatherddVex, PgatherdqVex, PgatherqdVex, PgatherqqVex][kind];
                Inst::with_memory(op, groups.width, &[other, mask], address)
            })
        };
        let parts: Pieces = each(groups.count, gather);
        if groups == data { parts } else { self.concat(&parts, groups.width.bytes() / 2, data, false) }
    }

    fn scatter(&mut self, pointers: Value, value: Value, mask: Value) {
        let data = self.layout(self.ty(value));
        let pieces = self.pieces(value);
        let indices = self.indices(pointers, data);
        let op = [Pscatterdd, Pscatterdq, Pscatterqd, Pscatterqq][indices.kind(data)];
        let groups = indices.groups;
        for index in 0..groups.count {
            let address = self.group_address(&indices, index);
            let mask = self.group_mask(mask, data, groups, index);
            let part = self.group_of(&pieces, data, groups, index);
            self.emit(Inst::with_memory(op, groups.width, &[part], address).masked(mask));
        }
    }
}

impl Indices {
    /// By the size of an index and then by that of the data: 4 and 4, 4 and 8, 8 and 4, 8 and 8.
    fn kind(&self, data: Layout) -> usize {
        2 * usize::from(self.layout.lane_bytes == 8) + usize::from(data.lane_bytes == 8)
    }
}
