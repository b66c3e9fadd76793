//! Legalization. It needs a verified function, and leaves only operations that selection has a form for.
//!
//! Each operation is native, expanded into simpler ones, done lane by lane, or left for selection
//! to call a library. Types stay as they are: selection splits long vectors and wide integers.
//! The result is meant for selection alone. It relies on a junk lane spoiling no other, where the IR says poison.

pub(crate) mod bits;
pub(crate) mod convert;
mod divide;
pub(crate) mod integer;
mod lanes;
pub(crate) mod lookup;
pub(crate) mod memory;
pub(crate) mod multiply;
mod term;
mod wide;

use smallvec::SmallVec;

pub(crate) use self::lanes::reduce;
pub(crate) use self::term::Term;
use self::term::Writer;
use super::MAX_INSTRUCTIONS;
use crate::ir::{Cfg, Cursor, Flags, Function, Marks, Op, Type, Value, idiom};
use crate::processor::{Feature, Target};

pub(crate) trait Legalize {
    /// What replaces an instruction, unless it stays. It leaves to [`common`] what it has no view on.
    fn expand<'w>(site: &Site<'w>, state: &mut State) -> Option<Term<'w>>;
}

/// Leaves only operations that selection handles on `target`, and the same control flow. It gives
/// up once the function has grown by more than [`MAX_INSTRUCTIONS`].
pub(crate) fn legalize<I: Legalize>(function: &mut Function, cfg: &Cfg, target: Target) {
    let mut state = State::default();
    let mut aliases = Aliases::default();
    let mut has_freeze = false;
    let most = function.value_count() + MAX_INSTRUCTIONS;
    // In this order an instruction sees its operands as selection will.
    function.expand_blocks(cfg.order().iter().copied(), |cursor, value| {
        if has_freeze {
            aliases.bypass(cursor.function, value);
        }
        has_freeze |= matches!(cursor.function[value].op, Op::Freeze);
        if is_always_native(cursor.function, value) {
            return None;
        }
        let written = cursor.function.value_count();
        if written > most {
            return None;
        }
        let new = expand::<I>(cursor, value, target, &mut state)?;
        if new.index() >= written && cursor.function[cursor.block].insts.last() == Some(&new) {
            return Some(new);
        }
        aliases.insert(value);
        Some(cursor.unary(Op::Freeze, new))
    });
    state.slot.place(function);
}

/// What one expansion leaves for later ones.
#[derive(Default)]
pub(crate) struct State {
    pub slot: memory::Slot,
    quotients: divide::Quotients,
}

/// An instruction that is offered for expansion.
pub(crate) struct Site<'w> {
    pub writer: &'w Writer<'w>,
    value: Value,
    pub op: Op,
    pub ty: Type,
    pub flags: Flags,
    pub args: SmallVec<[Term<'w>; 3]>,
}

/// The instructions that were replaced by an existing value. Each has become a `freeze` that only stands for it.
#[derive(Default)]
struct Aliases(Marks);

impl Aliases {
    fn insert(&mut self, value: Value) {
        if self.0.len() <= value.index() {
            self.0.resize(value.index() + 1, false);
        }
        self.0[value.index()] = true;
    }

    fn contains(&self, value: Value) -> bool {
        self.0.get(value.index()) == Some(&true)
    }

    /// Makes an instruction read what its aliases stand for, and any frozen compare or load directly.
    /// Another `freeze` stays, since the patterns behind it might each make something else of poison.
    fn bypass(&self, function: &mut Function, value: Value) {
        for index in 0..function.args(value).len() {
            let arg = function.args(value)[index];
            if let Some([inner]) = function.made_by(arg, Op::Freeze)
                && (self.contains(arg) || matches!(function[inner].op, Op::ICmp(_) | Op::FCmp(_) | Op::Load(_)))
            {
                function.args_mut(value)[index] = inner;
            }
        }
    }
}

/// A shortcut for the bulk of all instructions.
#[inline]
fn is_always_native(function: &Function, value: Value) -> bool {
    use Op::*;
    let ty = function.ty(value);
    let operand = |index: usize| function.ty(function.args(value)[index]);
    match function[value].op {
        Phi | Jump | Branch | Return | And | Or | Xor | FAdd | FSub | FMul | FDiv | FCmp(_) | Splat | Shuffle(_) => {
            true
        }
        SExt | Freeze => true,
        Add | Sub => !ty.is_bool(),
        Gep(_) | ZExt | Trunc => !ty.is_vector(),
        ICmp(_) => !ty.is_vector() && !operand(0).is_bool(),
        Load(_) => memory::is_whole(ty),
        Store(_) => memory::is_whole(operand(1)),
        _ => false,
    }
}

fn expand<I: Legalize>(cursor: &mut Cursor<'_>, value: Value, target: Target, state: &mut State) -> Option<Value> {
    let inst = cursor.function[value];
    let writer = &Writer::new(cursor.function, cursor.block, target);
    let mut args = SmallVec::new();
    writer.read(|function| {
        for &value in function.args(value) {
            args.push(Term { writer, value, ty: function.ty(value) });
        }
    });
    I::expand(&Site { writer, value, op: inst.op, ty: inst.ty, flags: inst.flags, args }, state).map(|term| term.value)
}

/// The rules for a machine that has only what all have.
pub(crate) fn common<'w>(site: &Site<'w>, state: &mut State) -> Option<Term<'w>> {
    use Op::*;
    match site.op {
        Load(_) | Store(_) | MemSet | MemCpy | MemMove => memory::plain(site),
        MaskedLoad(_) | MaskedStore(_) | Gather(_) | Scatter(_) | ExpandLoad(_) | CompressStore(_) => {
            memory::Masked::new(site).simplified(false, &mut state.slot)
        }
        ExtractLane | InsertLane => lanes::access(site, &mut state.slot),
        Reduce(kind) => Some(reduce(site, kind, |_| None)),
        Bitcast => lanes::bitcast(site),
        LaneMask => lanes::lane_mask(site),
        Select => lanes::select(site),
        ExtractValue(field) => lanes::field(site.args[0], field),
        Trunc | PtrToInt | IntToPtr | PackSigned | PackUnsigned => convert::between_integers(site),
        SiToFp | UiToFp => convert::to_float(site),
        FpToSi | FpToUi => convert::to_integer(site),
        FpToSiSat | FpToUiSat => Some(convert::saturating(site)),
        FpToSiWrap | RoughReciprocal | RoughReciprocalRoot | MulRounded | BitCompress | Dot(_) | SumAbsDiff
        | CountLanes | FirstLane => Some(site.definition()),
        Fma | FMulAdd if site.writer.target().fuses_multiply_add() => None,
        FMulAdd => Some(site.args[0].binary(FMul, site.args[1]).binary(FAdd, site.args[2])),
        FRem | Math(_) | Fma => site.ty.is_vector().then(|| site.lane_by_lane()),
        SCmp | UCmp => Some(integer::three_way(site)),
        Gep(scale) => lanes::pointers(site, scale),
        ZExt | Call(_) | Switch | InsertValue(_) | Prefetch(_) | TableAddress => None,
        _ if site.args.first().is_none_or(|first| first.ty.is_float()) => None,
        _ if site.args[0].ty.is_bool() => Some(integer::on_booleans(site)),
        UDiv | SDiv | URem | SRem => divide::expand(site, &mut state.quotients),
        Mul | UMulHigh | SMulHigh => multiply::expand(site),
        Shl | LShr | AShr => bits::shift(site),
        Fshl | Fshr => Some(bits::funnel_shift(site)),
        Ctpop | Ctlz | Cttz | Bswap | BitReverse => bits::count_or_reverse(site),
        _ => integer::expand(site),
    }
}

impl<'w> Site<'w> {
    /// Whether its first operand is an integer of several bits, a pointer, or a vector of such.
    pub fn is_on_integers(&self) -> bool {
        self.args.first().is_some_and(|first| !first.ty.is_float() && !first.ty.is_bool())
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.writer.has(feature)
    }

    /// The same operation on other operands.
    pub fn repeat(&self, ty: Type, args: &[Term<'w>]) -> Term<'w> {
        self.writer.flagged(self.op, ty, self.flags & Flags::FAST, args)
    }

    /// What an idiom means in plain operations.
    pub fn definition(&self) -> Term<'w> {
        self.writer.write(|cursor| idiom::define(cursor, self.value).expect("the operation is an idiom"))
    }

    /// The operation on extended operands, truncated.
    pub fn promoted(&self, signed: bool, bits: u32) -> Term<'w> {
        let args: SmallVec<[Term; 3]> = self.args.iter().map(|arg| arg.resize(signed, bits)).collect();
        self.repeat(self.ty.with_bits(bits), &args).trunc(self.ty.bits())
    }

    pub fn lane_by_lane(&self) -> Term<'w> {
        self.writer.pack(self.ty, |lane| {
            let args: SmallVec<[Term; 3]> = self.args.iter().map(|arg| arg.lane(lane)).collect();
            self.repeat(self.ty.element(), &args)
        })
    }

    /// The operation on a leading power of two of the lanes, and on the rest.
    pub fn in_two_parts(&self) -> Term<'w> {
        let head = self.ty.lanes().next_power_of_two() / 2;
        let [first, rest] = [(0, head), (head, self.ty.lanes() - head)].map(|(start, count)| {
            let args: SmallVec<[Term; 3]> = self.args.iter().map(|arg| arg.take(start, count)).collect();
            self.repeat(Type::vector(self.ty.element(), count), &args)
        });
        first.concat(rest)
    }

    /// Whether no vector type could hold the result as bytes.
    pub fn is_huge(&self) -> bool {
        self.ty.bytes() > Type::MAX_LANES
    }
}

/// The width of the register, or the pair of them, in which a scalar is computed.
pub(crate) fn container(bits: u32) -> u32 {
    bits.next_power_of_two().max(32)
}
