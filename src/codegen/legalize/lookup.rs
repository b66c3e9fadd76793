//! Lookups in small tables. What is left is one permute for each register of the index.
//!
//! A longer table is cut into parts, between which the high bits of the index choose. A long one of constants is read from memory.

use super::{Site, Term};
use crate::ir::{Access, IntPredicate, Op, Type};

/// The most permutes that one register of results may take.
const MAX_PERMUTES: u32 = 8;

/// What a machine's instructions for lookups can do.
#[derive(Clone, Copy)]
pub(crate) struct Permutes {
    /// The bytes of the largest table that one permutes in lanes of 8, 16, 32 and 64 bits, or zero.
    pub table_bytes: [u32; 4],
    /// An index of a byte that has at most so many bits is taken modulo the length of such a table.
    pub byte_index_bits: u32,
    /// Whether a select is quickest on the sign of a lane.
    pub blends_by_sign: bool,
}

impl Permutes {
    fn bytes(self, bits: u32) -> u32 {
        self.table_bytes[bits.ilog2() as usize - 3]
    }

    /// The width of the lanes that are permuted for entries of some width.
    fn lane_bits(self, bits: u32) -> u32 {
        [bits, bits.min(32)].into_iter().find(|&bits| self.bytes(bits) != 0).unwrap_or(8)
    }

    /// Whether a table is short enough to be permuted. A byte can number only 256 of its parts.
    pub fn holds(self, table: Type) -> bool {
        let bits = self.lane_bits(table.bits());
        table.bytes() <= MAX_PERMUTES * self.bytes(bits) && table.bytes() / (bits / 8) <= 256
    }
}

pub(crate) fn expand<'w>(site: &Site<'w>, permutes: Permutes) -> Option<Term<'w>> {
    let [table, index] = [site.args[0], site.args[1]];
    let count = table.lanes();
    let bits = table.bits();
    if table.is_uniform() {
        return Some(if site.ty.is_vector() { table.lane(0).splat(site.ty) } else { table.lane(0) });
    }
    let is_short = permutes.holds(table.ty);
    if matches!(table.made_by(), Op::Literal(_)) && !(is_short && site.ty.is_vector()) {
        return Some(from_memory(site, table, index));
    }
    if !is_short {
        return Some(site.definition());
    }
    if !site.ty.is_vector() {
        return Some(look_up(table, index.splat(Type::vector(index.ty, 2))).lane(0));
    }
    if site.is_huge() {
        return Some(site.definition());
    }
    if index.bits() != bits {
        return Some(look_up(table, index.zext(bits)));
    }
    let permuted = permutes.lane_bits(bits);
    let most = permutes.bytes(permuted) / table.ty.element().bytes();
    if permuted != bits {
        return Some(in_narrower_lanes(table, within(index, count), permuted));
    }
    if count > most {
        return Some(in_parts(table, index, most, permutes));
    }
    let fills_a_table = count == most && (bits > 8 || index.unsigned_bits() <= permutes.byte_index_bits);
    let masked = if fills_a_table { index } else { within(index, count) };
    (masked.value != index.value).then(|| look_up(table, masked))
}

fn look_up<'w>(table: Term<'w>, index: Term<'w>) -> Term<'w> {
    table.writer.emit(Op::Lookup, index.ty.with_element(table.ty), &[table, index])
}

/// An index modulo a power of two.
fn within(index: Term<'_>, count: u32) -> Term<'_> {
    if index.unsigned_bits() <= count.ilog2() { index } else { index & u128::from(count - 1) }
}

fn in_parts<'w>(table: Term<'w>, index: Term<'w>, length: u32, permutes: Permutes) -> Term<'w> {
    let low = if index.bits() == 8 { within(index, length) } else { index };
    let starts = (0..table.lanes()).step_by(length as usize);
    let mut found: Vec<Term> = starts.map(|start| look_up(table.take(start, length), low)).collect();
    for log in length.ilog2()..table.lanes().ilog2() {
        let is_high = has_bit(index, 1 << log, permutes.blends_by_sign);
        found = found.chunks(2).map(|pair| is_high.select(pair[1], pair[0])).collect();
    }
    found[0]
}

fn has_bit(index: Term<'_>, bit: u32, as_sign: bool) -> Term<'_> {
    if !as_sign {
        return (index & u128::from(bit)).compare(IntPredicate::Ne, 0);
    }
    let distance = index.bits() - 1 - bit.ilog2();
    // What a shift of words brings into a byte does not reach its sign.
    if index.bits() == 8 { (index.view(16) << distance).unview(index.ty) } else { index << distance }.is_negative()
}

/// Looks up each part of an entry by itself.
fn in_narrower_lanes<'w>(table: Term<'w>, index: Term<'w>, bits: u32) -> Term<'w> {
    let parts = table.bits() / bits;
    let firsts = (index << parts.ilog2()).view(bits);
    let repeated = firsts.shuffle(firsts, (0..firsts.lanes()).map(|lane| lane - lane % parts));
    let offsets = index.writer.literal(firsts.ty, (0..firsts.lanes()).map(|lane| (lane % parts).into()));
    look_up(table.view(bits), repeated | offsets).bitcast(index.ty.with_element(table.ty))
}

/// The index is always cut down to the table, since it may be junk.
fn from_memory<'w>(site: &Site<'w>, table: Term<'w>, index: Term<'w>) -> Term<'w> {
    let writer = site.writer;
    let base = writer.emit(Op::TableAddress, Type::PTR, &[table]);
    let last = u128::from(table.lanes() - 1);
    if !site.ty.is_vector() {
        return base.index(index.zext(64) & last, site.ty).load(site.ty);
    }
    let step = Op::Gep(site.ty.element().bytes().into());
    let addresses = writer.emit(step, site.ty.with_element(Type::PTR), &[base, index.zext(32) & last]);
    let every_lane = writer.constant(site.ty.as_bool(), 1);
    writer.emit(Op::Gather(Access::default()), site.ty, &[addresses, every_lane, writer.poison(site.ty)])
}
