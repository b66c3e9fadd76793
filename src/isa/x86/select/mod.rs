//! Selects the x86-64 instructions for each operation.

mod address;
mod builtin;
mod constant;
mod convention;
mod flags;
mod float;
mod interleave;
mod lanes;
mod lookup;
mod mask;
mod mask_forms;
mod masked;
mod memory;
mod pattern;
mod permute;
mod resize;
mod scalar;
mod vector;

use super::mir::{Address, Condition, Inst, Reg, Width};
use super::table::Opcode;
use super::{Target, X86};
use crate::codegen::select::convention::Convention;
use crate::codegen::select::{self, Form, Key, Layout, Mask, Pieces, Select, each, layout, one};
use crate::ir::{Builtin, Op, Type, Value};

type Selector<'a> = select::Selector<'a, X86>;

impl Select for X86 {
    type Notes = pattern::Searches;

    #[inline]
    fn places(this: &mut Selector<'_>, value: Value) -> bool {
        match this.op(value) {
            Op::InsertLane => this.within(this.entries[value.index()].home, |this| this.insert_lane(value)),
            // The word is made now, where it dominates the tests of later lanes.
            Op::ExtractLane if this.is_mask(this.arg(value, 0)) && this.defer(value) => {
                _ = this.mask_word(this.arg(value, 0))
            }
            _ => return false,
        }
        true
    }

    #[inline]
    fn compute(this: &mut Selector<'_>, value: Value) {
        use Op::*;
        let ty = this.ty(value);
        let pieces = match this.op(value) {
            Load(access) => this.load(value, access),
            Store(access) => return this.store(value, access),
            MaskedLoad(_) | Gather(_) | ExpandLoad(_) => this.masked_load(value),
            MaskedStore(_) | Scatter(_) | CompressStore(_) => return this.masked_store(value),
            Prefetch(locality) => return this.prefetch(this.arg(value, 0), locality),
            Lookup => this.look_up(value),
            _ if ty.is_vector() && ty.is_bool() => {
                let mask = this.compute_mask(value);
                return this.define_mask(value, mask);
            }
            Bitcast => this.bitcast(value),
            Splat => this.splat(this.arg(value, 0), ty),
            Shuffle(picks) => this.shuffle(value, picks),
            ExtractLane if !ty.is_bool() => one(this.extract_lane(value)),
            InsertLane => this.join_blocks(value),
            SiToFp | UiToFp | FpToSi | FpToUi | FpExt | FpTrunc => this.convert(value),
            Select if ty.is_vector() => this.blend(value),
            _ if ty.is_float() => this.float(value),
            _ if ty.is_vector() => this.vector(value),
            _ if ty.bits() > 64 => Pieces::from_slice(&this.wide(value)),
            _ => {
                let reg = this.scalar(value);
                return this.define(value, &[reg]);
            }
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
        let distance = this.inst_at(Opcode::Movsxd, Width::B8, &[], Address::based(table).indexed(index, 4));
        this.inst(Opcode::Add, Width::B8, &[distance, table])
    }

    fn address(this: &mut Selector<'_>, pointer: Value) -> Address {
        this.address(pointer)
    }

    /// A vector has at least 4 bytes, or else a power of two.
    fn load_field(this: &mut Selector<'_>, ty: Type, address: Address) -> Reg {
        match ty.bytes() {
            _ if !ty.is_vector() => this.load_scalar(ty, address),
            bytes @ ..16 => this.load_low(bytes, address),
            bytes => this.inst_at(Opcode::Movups, Width::holding(bytes), &[], address),
        }
    }

    fn store_field(this: &mut Selector<'_>, ty: Type, reg: Reg, address: Address) {
        let op = match ty.bytes() {
            _ if !ty.is_vector() && !ty.is_float() => Opcode::MovStore,
            bytes @ ..16 => return this.store_lane(reg, bytes, 0, address),
            _ => Opcode::MovupsStore,
        };
        this.emit(Inst::with_memory(op, Width::holding(ty.bytes()), &[reg], address));
    }

    fn extend(this: &mut Selector<'_>, reg: Reg, bits: u32, signed: bool) -> Reg {
        this.extend(reg, bits, signed)
    }

    fn sign(this: &mut Selector<'_>, reg: Reg) -> Reg {
        this.inst_imm(Opcode::SarImm, Width::B8, &[reg], 63)
    }

    fn fresh_pattern(this: &mut Selector<'_>, word: u64, width: Width) -> Reg {
        this.fresh_pattern(word, width)
    }

    fn make_mask(this: &mut Selector<'_>, value: Value, layout: Layout) -> Pieces {
        this.make_mask(value, layout)
    }

    fn resize_mask(this: &mut Selector<'_>, pieces: Pieces, from: Layout, to: Layout) -> Pieces {
        this.resize_mask(pieces, from, to)
    }

    fn invert_mask(this: &mut Selector<'_>, pieces: Pieces, layout: Layout) -> Pieces {
        if this.has_masks() {
            return pieces.into_iter().map(|piece| this.inst(Opcode::Knot, layout.mask_width(), &[piece])).collect();
        }
        let ones = Pieces::from_elem(this.ones(layout.width), layout.count);
        this.zip(Opcode::Pxord, layout.width, &pieces, &ones)
    }

    fn mask_word(this: &mut Selector<'_>, mask: Value) -> Reg {
        this.mask_word(mask)
    }

    fn mask_as_numbers(this: &mut Selector<'_>, mask: Value, layout: Layout) -> Pieces {
        this.mask_as_numbers(mask, layout, true)
    }

    fn low_bits_as_mask(this: &mut Selector<'_>, regs: &[Reg], layout: Layout) -> Mask {
        let ones = this.uniform(layout, 1);
        let zeros = this.zero(layout.width);
        let spread = |&reg: &Reg| {
            let bits = this.inst(Opcode::Pandd, layout.width, &[reg, ones]);
            this.inst(layout.pick(vector::SUB), layout.width, &[zeros, bits])
        };
        let numbers = regs.iter().map(spread).collect();
        this.numbers_as_mask(numbers, layout)
    }

    fn like_llvm(
        target: Target,
        stated_bits: Option<u16>,
        params: impl Iterator<Item = Type>,
        result: Type,
    ) -> Result<Convention, String> {
        convention::like_llvm(target, stated_bits, params, result)
    }

    fn split_registers(this: &mut Selector<'_>, ty: Type, passed: Layout, pieces: &[Reg]) -> Pieces {
        this.split_registers(ty, passed, pieces)
    }

    fn join_registers(this: &mut Selector<'_>, ty: Type, passed: Layout, parts: &[Reg]) -> Pieces {
        this.join_registers(ty, passed, parts)
    }
}
