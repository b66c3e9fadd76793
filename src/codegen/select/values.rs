//! Finds the registers of a value, making them if need be, and keeps work from being repeated.

use super::{Pieces, Select, Selector, one};
use crate::codegen::mir::{Address, Anchor, Inst, Reg, Width, slot};
use crate::ir::{Block, Flags, Op, Value};

/// The longest chain of deferred values, which bounds the recursion that computes them.
const DEFERRED_DEPTH: u8 = 6;
/// How many of a value's latest variants are searched.
const VARIANTS_SEARCHED: usize = 8;
const NO_VARIANT: u32 = u32::MAX;

/// No register, one register itself, or a run of [`Selector::runs`].
#[derive(Clone, Copy)]
struct Run {
    start: u32,
    len: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub uses: u32,
    /// The block that has, or will have, the value's code.
    pub home: Block,
    regs: Run,
    latest_variant: u32,
    /// The epoch of a load, the object of an `alloca`, or the vector that a chain of insertions starts from.
    pub note: u32,
    /// A mask's lane width; until it is computed, the one that its first user wants, or zero.
    pub lane_bits: u8,
    /// Whether a mask's registers hold its complement.
    pub inverted: bool,
    depth: u8,
}

impl Entry {
    pub const BLANK: Entry = Entry {
        uses: 0,
        home: Block::ENTRY,
        regs: Run { start: 0, len: 0 },
        latest_variant: NO_VARIANT,
        note: 0,
        lane_bits: 0,
        inverted: false,
        depth: 0,
    };

    pub fn is_computed(&self) -> bool {
        self.regs.len != 0
    }

    /// The [epoch](Selector::epoch) in which a load read memory.
    pub fn load_epoch(&self) -> u32 {
        self.note
    }

    pub fn set_load_epoch(&mut self, epoch: u32) {
        self.note = epoch;
    }

    /// The vector that a chain of insertions starts from.
    pub fn origin(&self) -> Value {
        Value(self.note)
    }

    pub fn set_origin(&mut self, origin: Value) {
        self.note = origin.0;
    }
}

/// Another way to hold a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Extended {
        signed: bool,
    },
    /// At another lane width. A mask is inverted if the value's own registers are.
    Lanes(u8),
    /// A mask that is not inverted.
    PlainLanes(u8),
    /// A mask in a general register.
    Word,
    /// The same with several bits for each lane.
    Spread,
    /// The count of a shift as an instruction takes it, or a mask's word with the count of its lanes.
    Count,
    /// With the halves of each lane exchanged.
    Crossed,
    /// The 16-byte blocks that a chain of insertions has changed.
    Blocks,
}

pub(crate) struct Variant {
    form: Form,
    block: Block,
    regs: Run,
    earlier: u32,
}

/// A register is the zero extension of its low `zero` bits, and the sign extension of its low `sign` bits.
#[derive(Clone, Copy)]
pub(crate) struct Known {
    pub zero: u8,
    pub sign: u8,
}

const UNKNOWN: Known = Known { zero: 64, sign: 64 };

/// An instruction that computes from at most two registers and a number, and the block that has it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key([u64; 3]);

impl Key {
    pub fn new(block: Block, op: impl Into<u64>, width: Width, [a, b]: [Reg; 2], number: u64) -> Key {
        Key([u64::from(block.0) << 32 | op.into() << 8 | width as u64, u64::from(a.0) << 32 | u64::from(b.0), number])
    }
}

impl<I: Select> Selector<'_, I> {
    /// The register of a scalar, or the first of several.
    #[inline]
    pub fn reg(&mut self, value: Value) -> Reg {
        match self.entries[value.index()].regs {
            Run { start, len: 1 } => Reg(start),
            _ => self.pieces(value)[0],
        }
    }

    /// The registers of anything but a mask.
    pub fn pieces(&mut self, value: Value) -> Pieces {
        if !self.entries[value.index()].is_computed() {
            match self.op(value) {
                Op::Address(_) | Op::Alloca { .. } => return one(self.fixed_address(value)),
                Op::Bitcast if self.is_mask(self.arg(value, 0)) => {
                    return one(I::mask_word(self, self.arg(value, 0)));
                }
                op if op.is_leaf() => return self.constant(value),
                _ => self.within(self.entries[value.index()].home, |this| this.compute(value)),
            }
        }
        self.defined(value)
    }

    pub fn defined(&self, value: Value) -> Pieces {
        self.read_run(self.entries[value.index()].regs)
    }

    pub fn define(&mut self, value: Value, regs: &[Reg]) {
        let regs = self.store_run(regs);
        let entry = &mut self.entries[value.index()];
        entry.regs = regs;
        entry.depth = 0;
    }

    fn store_run(&mut self, regs: &[Reg]) -> Run {
        if let [reg] = regs {
            return Run { start: reg.0, len: 1 };
        }
        self.runs.extend_from_slice(regs);
        Run { start: (self.runs.len() - regs.len()) as u32, len: regs.len() as u32 }
    }

    fn read_run(&self, Run { start, len }: Run) -> Pieces {
        if len == 1 { one(Reg(start)) } else { Pieces::from_slice(&self.runs[start as usize..(start + len) as usize]) }
    }

    /// Decides whether to put off an instruction that its users may well absorb, or that is better done late.
    pub fn defer(&mut self, value: Value) -> bool {
        let op = self.op(value);
        let ty = self.ty(value);
        let args = self.args(value);
        let is_absorbed = match op {
            Op::Gep(_) | Op::LaneMask => true,
            Op::Splat => ty.is_bool(),
            Op::Bitcast => self.is_mask(value) || self.is_mask(args[0]),
            // A counter that steps last can share a register with its phi.
            Op::Add if self.is_step(args[0], args[1]) || self.is_step(args[1], args[0]) => true,
            _ if ty.is_vector() => false,
            Op::ICmp(_) | Op::FCmp(_) | Op::Overflows(_) => true,
            Op::ExtractLane | Op::Xor | Op::Trunc => ty.is_bool(),
            Op::Add | Op::Sub | Op::Shl | Op::Mul | Op::And => args.iter().any(|&arg| self.is_fixed(arg)),
            Op::Or => self.function[value].flags.contains(Flags::DISJOINT) && self.is_fixed(args[1]),
            _ => false,
        };
        if !is_absorbed {
            return false;
        }
        let depth = 1 + args.iter().map(|arg| self.entries[arg.index()].depth).max().unwrap_or(0);
        self.entries[value.index()].depth = depth;
        depth <= DEFERRED_DEPTH
    }

    /// Whether the value stays the same throughout the innermost loop around the current block.
    pub fn is_invariant(&self, value: Value) -> bool {
        let home = self.entries[value.index()].home;
        home != self.block
            && self.block_info(self.block).around.is_some_and(|around| !self.loops.contains(around, home))
    }

    fn is_fixed(&self, value: Value) -> bool {
        matches!(self.op(value), Op::Const(_)) || self.is_invariant(value)
    }

    fn is_step(&self, counter: Value, step: Value) -> bool {
        let is_count = || !self.ty(step).is_vector() && matches!(self.op(step), Op::Ctpop | Op::ZExt | Op::Trunc);
        self.op(counter) == Op::Phi && (self.is_fixed(step) || is_count())
    }

    /// Whether using an instruction's operands here, in its stead, keeps none of them alive past their loop.
    pub fn is_in_reach(&self, value: Value) -> bool {
        let home = self.entries[value.index()].home;
        home == self.block || self.block_info(home).around.is_none_or(|around| self.loops.contains(around, self.block))
    }

    /// The operands of `value`, if `op` makes it in this block for just one user.
    pub fn absorb<const N: usize>(&self, value: Value, op: Op) -> Option<[Value; N]> {
        let args = self.function.made_by(value, op)?;
        self.is_private(value).then_some(args)
    }

    pub fn is_private(&self, value: Value) -> bool {
        let entry = &self.entries[value.index()];
        entry.uses == 1 && entry.home == self.block
    }

    /// The block for work that depends on these values alone.
    pub fn home_for(&self, values: &[Value]) -> Block {
        let preheader = self.block_info(self.block).preheader;
        if preheader != self.block && values.iter().all(|&value| self.is_invariant(value)) {
            preheader
        } else {
            self.block
        }
    }

    /// A form of a value that a dominator has, or else that `make` makes now.
    pub fn variant(&mut self, value: Value, form: Form, make: impl FnOnce(&mut Self) -> Pieces) -> Pieces {
        self.find_variant(value, form).unwrap_or_else(|| {
            self.within(self.home_for(&[value]), |this| {
                let pieces = make(this);
                this.add_variant(value, form, &pieces);
                pieces
            })
        })
    }

    pub fn find_variant(&self, value: Value, form: Form) -> Option<Pieces> {
        let at = |index: u32| self.variants.get(index as usize);
        std::iter::successors(at(self.entries[value.index()].latest_variant), |variant| at(variant.earlier))
            .take(VARIANTS_SEARCHED)
            .find(|variant| variant.form == form && self.cfg.dominates(variant.block, self.block))
            .map(|variant| self.read_run(variant.regs))
    }

    pub fn add_variant(&mut self, value: Value, form: Form, regs: &[Reg]) {
        let regs = self.store_run(regs);
        let index = self.variants.len() as u32;
        let earlier = std::mem::replace(&mut self.entries[value.index()].latest_variant, index);
        self.variants.push(Variant { form, block: self.block, regs, earlier });
    }

    /// Emits an instruction, unless this block has it already. It reads at most two registers, and
    /// no memory that can change.
    pub fn once(&mut self, inst: Inst<I>) -> Reg {
        let (regs, number) = match inst.memory {
            None => ([inst.source(0), inst.source(1)], inst.imm as u64),
            Some(memory) => {
                let anchor = match memory.anchor {
                    Anchor::Constant(index) => index << 3 | 1,
                    Anchor::Symbol(index) => index << 3 | 2,
                    Anchor::Got(index) => index << 3 | 3,
                    Anchor::Stack(index) => index << 3 | 4,
                    _ => 0,
                };
                let number =
                    u64::from(anchor) << 36 | u64::from(memory.scale) << 32 | u64::from(memory.displacement as u32);
                ([inst.regs[slot::BASE], inst.regs[slot::INDEX]], number)
            }
        };
        self.share(Key::new(self.block, inst.op, inst.width, regs, number), |this| this.emit(inst))
    }

    pub fn share(&mut self, key: Key, make: impl FnOnce(&mut Self) -> Reg) -> Reg {
        self.shared.get(&key).copied().unwrap_or_else(|| {
            let reg = make(self);
            self.shared.insert(key, reg);
            reg
        })
    }

    /// Emits at the end of the preheader, if there is one.
    pub fn hoisted<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        self.within(self.block_info(self.block).preheader, emit)
    }

    #[inline]
    pub fn emit(&mut self, inst: Inst<I>) -> Reg {
        let result = I::emit(&mut self.out, inst);
        if I::clears_upper_half(&inst) && result.is_some() {
            self.note_zero(result, 32);
        }
        result
    }

    pub fn inst(&mut self, op: I::Opcode, width: Width, sources: &[Reg]) -> Reg {
        self.emit(Inst::new(op, width, sources))
    }

    pub fn inst_imm(&mut self, op: I::Opcode, width: Width, sources: &[Reg], imm: i64) -> Reg {
        self.emit(Inst::new(op, width, sources).imm(imm))
    }

    pub fn inst_at(&mut self, op: I::Opcode, width: Width, sources: &[Reg], address: Address) -> Reg {
        self.emit(Inst::with_memory(op, width, sources, address))
    }

    pub fn known(&self, reg: Reg) -> Known {
        self.known.get(reg.index()).copied().unwrap_or(UNKNOWN)
    }

    /// Records that the register is zero above its low `bits`.
    pub fn note_zero(&mut self, reg: Reg, bits: u32) -> Reg {
        let known = self.known_mut(reg);
        known.zero = known.zero.min(bits as u8);
        known.sign = known.sign.min(known.zero + 1);
        reg
    }

    pub fn note_sign(&mut self, reg: Reg, bits: u32) -> Reg {
        let known = self.known_mut(reg);
        known.sign = known.sign.min(bits as u8);
        reg
    }

    fn known_mut(&mut self, reg: Reg) -> &mut Known {
        if reg.index() >= self.known.len() {
            self.known.resize(reg.index() + 64, UNKNOWN);
        }
        &mut self.known[reg.index()]
    }
}
