//! Which instructions may change or see the memory that a load or a store accesses.

use smallvec::{SmallVec, smallvec};

use crate::analysis::{Aliases, Location, roots, split_offset};
use crate::ir::{Block, Cfg, Function, Op, Type, Value};

/// The most instructions that are searched between two accesses.
const SEARCH_LIMIT: usize = 256;

/// The bytes that one plain load or store accesses.
pub(super) struct Footprint {
    pub base: Value,
    pub offset: i64,
    pub bytes: i64,
    location: Location,
}

impl Footprint {
    pub fn of(function: &Function, access: Value) -> Footprint {
        let address = function.args(access)[0];
        let (base, offset) = split_offset(function, address);
        let location =
            Location { roots: roots(function, address), access: function[access].op.access().unwrap_or_default() };
        Footprint { base, offset, bytes: span(accessed_type(function, access)).into(), location }
    }

    pub fn is_constant(&self, function: &Function, aliases: &Aliases<'_>) -> bool {
        aliases.is_constant(function, &self.location)
    }

    /// `use_scopes` is as for [`Aliases::may_alias`].
    pub fn may_be_written(&self, function: &Function, aliases: &Aliases<'_>, by: Value, use_scopes: bool) -> bool {
        writes(function, by) && self.may_be_touched(function, aliases, by, use_scopes)
    }

    /// `by` must touch memory.
    pub fn may_be_touched(&self, function: &Function, aliases: &Aliases<'_>, by: Value, use_scopes: bool) -> bool {
        let op = function[by].op;
        let args = function.args(by);
        let may_alias = |&pointer: &Value| {
            let other = Location { roots: roots(function, pointer), access: op.access().unwrap_or_default() };
            aliases.may_alias(function, &self.location, &other, use_scopes)
        };
        match op {
            Op::Call(_) => aliases.call_may_touch(function, by, &self.location),
            Op::Load(_) | Op::Store(_) => match split_offset(function, args[0]) {
                (base, offset) if base == self.base => {
                    let distance = offset.wrapping_sub(self.offset);
                    distance < self.bytes && distance > -i64::from(span(accessed_type(function, by)))
                }
                _ => may_alias(&args[0]),
            },
            Op::MemCpy | Op::MemMove => args[..2].iter().any(may_alias),
            _ => may_alias(&args[0]),
        }
    }
}

pub(super) fn writes(function: &Function, value: Value) -> bool {
    match function[value].op {
        Op::Call(site) => function.calls[site as usize].effects.writes,
        Op::Store(_) | Op::MaskedStore(_) | Op::Scatter(_) | Op::CompressStore(_) => true,
        op => matches!(op, Op::MemSet | Op::MemCpy | Op::MemMove),
    }
}

pub(super) fn may_not_return(function: &Function, value: Value) -> bool {
    matches!(function[value].op, Op::Call(site) if !function.calls[site as usize].effects.returns)
}

/// The type that a plain load gets or a plain store writes.
pub(super) fn accessed_type(function: &Function, access: Value) -> Type {
    function.ty(function.args(access).get(1).copied().unwrap_or(access))
}

/// The distance from the first byte of a value in memory to the byte after its last.
fn span(ty: Type) -> u32 {
    if ty.is_pair() { ty.second_offset() + ty.field(1).bytes() } else { ty.bytes() }
}

/// Whether every path to `load` passes `earlier`, an access to the same place, and no write to it
/// after that. The load's block must end just before the load.
pub(super) fn still_holds(function: &Function, cfg: &Cfg, aliases: &Aliases<'_>, earlier: Value, load: Value) -> bool {
    let first = function[earlier].block;
    let last = function[load].block;
    if !cfg.dominates(first, last) {
        return false;
    }
    let place = Footprint::of(function, load);
    if place.is_constant(function, aliases) {
        return true;
    }
    let mut blocks: SmallVec<[Block; 8]> = smallvec![last];
    let mut writers: SmallVec<[Value; 8]> = SmallVec::new();
    let mut next = 0;
    let mut searched = 0;
    let mut use_scopes = true;
    while let Some(&block) = blocks.get(next) {
        for &value in function[block].insts.iter().rev().take_while(|&&value| value != earlier).take(SEARCH_LIMIT) {
            use_scopes &= !matches!(function[value].op, Op::DeclareScope(_));
            writers.extend(writes(function, value).then_some(value));
            searched += 1;
        }
        let sources = if block == first { &[] } else { cfg.predecessors(block) };
        if searched + sources.len() >= SEARCH_LIMIT || block != first && cfg.heads_cycle(block) {
            return false;
        }
        for from in sources {
            if !blocks.contains(from) {
                blocks.push(*from);
            }
        }
        next += 1;
    }
    !writers.iter().any(|&writer| place.may_be_written(function, aliases, writer, use_scopes))
}
