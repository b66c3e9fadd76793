//! Selects the AArch64 instructions for each operation.

mod address;
mod builtin;
mod flags;
mod float;
mod lanes;
mod mask;
mod mask_bits;
mod memory;
mod permute;
mod records;
mod resize;
mod scalar;
mod sums;
mod vector;

use super::AArch64;
use super::lower::pattern;
use super::mir::{Address, Condition, Inst, Reg, Width};
use super::table::Opcode;
use crate::codegen::select::convention::Convention;
use crate::codegen::select::{self, Form, Key, Layout, Mask, Pieces, Select, each, layout, one};
use crate::ir::{Builtin, Op, Type, Value};
use crate::processor::Target;

type Selector<'a> = select::Selector<'a, AArch64>;

#[derive(Default)]
pub(crate) struct Notes {
    /// How many lists of registers have been handed out.
    lists: u32,
    /// The register that stands for the pieces of the latest vector that is being built from nothing.
    blank: Option<Reg>,
    /// The stores that an earlier one has done along with its own.
    done: Vec<Value>,
}

impl Layout {
    /// The width of an instruction on its lanes.
    fn lane(self) -> Width {
        Width::holding(self.lane_bytes)
    }

    /// The same lanes at another size.
    fn resized(self, lane_bytes: u32) -> Layout {
        Layout::within(16, self.lanes, 8 * lane_bytes)
    }
}

impl Select for AArch64 {
    type Notes = Notes;

    #[inline]
    fn places(this: &mut Selector<'_>, value: Value) -> bool {
        match this.op(value) {
            Op::Shuffle(_) => this.waits_for_store(value),
            // The word is made now, where it dominates the tests of later lanes.
            Op::ExtractLane if this.is_mask(this.arg(value, 0)) && this.defer(value) => {
                this.prepare_lane_tests(this.arg(value, 0));
                true
            }
            // Branches are selected last, so they can share only a word that is there by then.
            Op::Bitcast if this.shares_spread_word(this.arg(value, 0)) => {
                this.prepare_lane_tests(this.arg(value, 0));
                false
            }
            _ => false,
        }
    }

    #[inline]
    fn compute(this: &mut Selector<'_>, value: Value) {
        use Op::*;
        let ty = this.ty(value);
        let pieces = match this.op(value) {
            Load(access) => this.load(value, access),
            Store(access) => return this.store(value, access),
            CompressStore(_) => return this.compress(value),
            Prefetch(locality) => return this.prefetch(this.arg(value, 0), locality),
            Lookup => this.look_up(value),
            _ if ty.is_vector() && ty.is_bool() => {
                let mask = this.compute_mask(value);
                return this.define_mask(value, mask);
            }
            Bitcast => this.bitcast(value),
            Splat => this.splat(this.arg(value, 0), this.layout(ty)),
            Shuffle(_) => this.load_field_of_records(value).unwrap_or_else(|| this.shuffle(value)),
            ExtractLane if !ty.is_bool() => one(this.extract_lane(value)),
            InsertLane => this.insert_lane(value),
            Reduce(kind) => one(this.total(kind, value)),
            SiToFp | UiToFp | FpToSi | FpToUi | FpToSiSat | FpToUiSat | FpExt | FpTrunc => this.convert(value),
            Select if ty.is_vector() => this.blend(value),
            _ if ty.is_float() => this.float(value),
            _ if ty.is_vector() => this.vector(value),
            _ if ty.bits() > 64 => Pieces::from_slice(&this.wide(value)),
            _ => one(this.scalar(value)),
        };
        this.define(value, &pieces);
    }

    fn builtin(this: &mut Selector<'_>, value: Value, builtin: Builtin) {
        this.own_builtin(value, builtin);
    }

    fn test(this: &mut Selector<'_>, condition: Value) -> Condition {
        this.test(condition)
    }

    fn table_entry(this: &mut Selector<'_>, table: Reg, index: Reg) -> Reg {
        let distance = this.inst_at(Opcode::Ldrs, Width::B4, &[], Address::based(table).indexed(index, 4));
        this.inst(Opcode::Add, Width::B8, &[distance, table])
    }

    fn address(this: &mut Selector<'_>, pointer: Value) -> Address {
        this.address(pointer, 8)
    }

    fn load_field(this: &mut Selector<'_>, ty: Type, address: Address) -> Reg {
        this.load_register(ty, address)
    }

    fn store_field(this: &mut Selector<'_>, ty: Type, reg: Reg, address: Address) {
        this.store_register(ty, reg, address);
    }

    fn extend(this: &mut Selector<'_>, reg: Reg, bits: u32, signed: bool) -> Reg {
        this.extend(reg, bits, signed)
    }

    fn sign(this: &mut Selector<'_>, reg: Reg) -> Reg {
        this.inst_imm(Opcode::AsrImm, Width::B8, &[reg], 63)
    }

    fn fresh_pattern(this: &mut Selector<'_>, word: u64, width: Width) -> Reg {
        if pattern(word, width).is_some() {
            return this.emit(Inst::new(Opcode::Pattern, width, &[]).imm(word as i64));
        }
        let address = this.out.constant(&[word.to_le_bytes(); 2].as_flattened()[..width.bytes() as usize]);
        this.inst_at(Opcode::LdrVector, width, &[], address)
    }

    fn make_mask(this: &mut Selector<'_>, value: Value, layout: Layout) -> Pieces {
        this.make_mask(value, layout)
    }

    fn resize_mask(this: &mut Selector<'_>, pieces: Pieces, from: Layout, to: Layout) -> Pieces {
        if to.lane_bytes < from.lane_bytes {
            return this.truncate(pieces, from, to);
        }
        this.widen(pieces, from, to, |this, half, width, piece| this.inst(permute::ZIP[half], width, &[piece; 2]))
    }

    fn invert_mask(this: &mut Selector<'_>, pieces: Pieces, layout: Layout) -> Pieces {
        this.on_each(Opcode::MvnLanes, layout.lane(), &pieces, 0)
    }

    fn mask_word(this: &mut Selector<'_>, mask: Value) -> Reg {
        this.mask_word(mask)
    }

    fn mask_as_numbers(this: &mut Selector<'_>, mask: Value, layout: Layout) -> Pieces {
        this.plain_mask(mask, 8 * layout.lane_bytes)
    }

    fn low_bits_as_mask(this: &mut Selector<'_>, regs: &[Reg], layout: Layout) -> Mask {
        let ones = Pieces::from_elem(this.uniform(layout, 1), layout.count);
        let pieces = this.zip(Opcode::Cmtst, layout.lane(), regs, &ones);
        Mask { pieces, lane_bits: 8 * layout.lane_bytes, inverted: false }
    }

    /// The vectors that AAPCS64 knows travel as they lie in registers. LLVM widens the lanes of the others.
    fn like_llvm(
        target: Target,
        _: Option<u16>,
        params: impl Iterator<Item = Type>,
        result: Type,
    ) -> Result<Convention, String> {
        let is_standard = |ty: Type| !ty.is_bool() && ty.bytes() >= 8 && ty.bytes().is_power_of_two();
        match params.chain([result]).flat_map(Type::fields).find(|&ty| ty.is_vector() && !is_standard(ty)) {
            Some(ty) => Err(format!("passes {ty}, for which AAPCS64 has no rule")),
            None => Ok(Convention::private::<AArch64>(target)),
        }
    }
}
