//! Turns the reading and writing of bit `first + iteration` of an array into accesses to masks. A bit that is written may
//! also follow a counter that moves only now and then, as the validity of a filter's output does.
//!
//! Needs the counters, and accesses that still have an address for each lane. Leaves bit loads and bit stores.

use smallvec::SmallVec;

use super::remove_dead;
use crate::analysis::{Reading, range};
use crate::ir::{IntPredicate, Op, Type, few_of};
use crate::plan::{Addressing, BitOrder, Kind, Origin, Plan, Recipe, RecipeId, Shape, VPValue};
use crate::vectorize::condition::{Conjunction, choices};
use crate::vectorize::draft::Draft;
use crate::vectorize::evolution::Evolution;
use crate::vectorize::site::{Place, Site, Sites};
use crate::vectorize::sums::{Affine, Sum};

const MAX_DEPTH: u32 = 6;

/// A load of the word that holds a bit.
struct Word {
    load: RecipeId,
    value: VPValue,
    base: VPValue,
    /// The bit's number.
    position: Affine,
    /// The count of lanes that it moves with, if not with the iteration.
    count: Option<VPValue>,
    /// The value that holds that number.
    number: VPValue,
    /// Whether it is divided as a signed number, which is a shift only while it is not negative.
    is_divided: bool,
    shift: Op,
    order: BitOrder,
    /// Its bit, once the load has been passed.
    bit: Option<VPValue>,
}

/// The bits of a value other than the one at the word's position.
#[derive(Clone, Copy, PartialEq)]
enum Rest {
    Zeros,
    Ones,
    /// Those of the loaded word.
    Kept,
    Unknown,
}

/// A value as its other bits, and its one bit for a loaded bit of 0 and of 1.
#[derive(Clone, Copy)]
struct Bits {
    rest: Rest,
    bit: [VPValue; 2],
}

pub(super) fn lower(draft: &mut Draft<'_>, evolution: &mut Evolution, sites: &mut Sites<'_>) {
    let loads: SmallVec<[RecipeId; 8]> = few_of(sites.iter().map(|site| site.recipe));
    let mut words: SmallVec<[Word; 2]> = few_of(loads.into_iter().filter_map(|load| word(draft, evolution, load)));
    if words.is_empty() {
        return;
    }
    // A bit is read where its word was. If nothing tests it, that is dead code.
    draft.rewrite(|draft, id| {
        if let Some(word) = words.iter_mut().find(|word| word.load == id && word.count.is_none()) {
            word.bit = Some(load_bit(draft, evolution, sites, word));
        }
        words.iter().find_map(|word| match draft.plan[id].kind {
            Kind::Store(..) => {
                word.bit.or(word.count).and_then(|_| store_bit(draft, evolution, sites, word, id)).and(None)
            }
            _ => tested_bit(draft, evolution, &words, word, id),
        })
    });
    remove_dead(draft, evolution, sites);
}

fn word(draft: &mut Draft<'_>, evolution: &mut Evolution, load: RecipeId) -> Option<Word> {
    let (Kind::Load(_, Addressing::Scattered), &[address]) = (draft.plan[load].kind, draft.plan[load].operands())
    else {
        return None;
    };
    let (value, (Op::Gep(scale), &[base, index])) = (draft.plan[load].result(), draft.plan.operation(address)?) else {
        return None;
    };
    let ty = draft.ty(value);
    let (extension, index) = match draft.plan.operation(index)? {
        (op @ (Op::SExt | Op::ZExt), &[narrow]) => (op, narrow),
        _ => (Op::SExt, index),
    };
    // A 32-bit counter that was widened leaves a mask on its quotient.
    let (index, kept) = match draft.plan.made_by(index, Op::And) {
        Some([inner, mask]) => (inner, Some(draft.plan.as_constant(mask).filter(|it| it & it.wrapping_add(1) == 0)?)),
        None => (index, None),
    };
    let (op, &[number, by]) = draft.plan.operation(index)? else { return None };
    let (shift, wanted) = match op {
        Op::LShr | Op::AShr => (op, ty.bits().ilog2()),
        Op::SDiv => (Op::AShr, ty.bits()),
        _ => return None,
    };
    let is_word = ty.is_int() && ty.fits_a_lane() && u64::from(ty.bits()) == 8 * scale && draft.plan.is_invariant(base);
    if !is_word || draft.plan.as_constant(by) != Some(wanted.into()) || (extension, shift) == (Op::ZExt, Op::AShr) {
        return None;
    }
    let mut position =
        evolution.affine(draft, number, if shift == Op::AShr { Reading::Signed } else { Reading::Unsigned })?;
    if let Some(mask) = kept {
        let bits = mask.count_ones() + wanted;
        if op != Op::LShr || bits >= draft.ty(number).bits() {
            return None;
        }
        position = evolution.low_bits(draft, &position, bits)?;
    }
    let count = evolution.tallies.iter().map(|tally| tally.count).find(|&count| position.start.factor_of(count) == 1);
    let step = i64::from(count.is_none());
    let follows =
        position.step.as_constant() == Some(step) && draft.shape_of(&first_of(&position, count)) == Shape::Invariant;
    let is_divided = op == Op::SDiv;
    let order = BitOrder::LowFirst;
    let mut word =
        follows.then_some(Word { load, value, base, position, count, number, is_divided, shift, order, bit: None })?;
    if ty == Type::I8 && counts_from_top(draft, evolution, &word) {
        word.order = BitOrder::HighFirst;
    }
    Some(word)
}

/// The number of the first iteration's bit.
fn first_of(position: &Affine, count: Option<VPValue>) -> Sum {
    let mut first = position.start.clone();
    if let Some(count) = count {
        first.add_term(count, -1);
    }
    first
}

/// Whether some shift of the loop goes by the bit's distance from the top of its byte.
fn counts_from_top(draft: &mut Draft<'_>, evolution: &mut Evolution, word: &Word) -> bool {
    let plan = &draft.plan;
    let shift = |id: RecipeId| match (plan[id].kind, plan[id].operands()) {
        (Kind::Widen(Op::LShr | Op::AShr | Op::Shl), &[source, count]) if plan.varies(count) => {
            Some((count, !matches!(plan.as_int(source), Some(128 | -128 | -129))))
        }
        _ => None,
    };
    let shifts: SmallVec<[(VPValue, bool); 4]> = plan.loop_recipes().filter_map(shift).collect();
    shifts.into_iter().any(|(count, is_mirrored)| is_remainder(draft, evolution, word, count, is_mirrored))
}

fn load_bit(draft: &mut Draft<'_>, evolution: &mut Evolution, sites: &mut Sites<'_>, word: &Word) -> VPValue {
    let first = draft.integer(&word.position.start);
    let load = &draft.plan[word.load];
    let recipe = Recipe::new(Kind::LoadBit { shift: word.shift, ahead: false, order: word.order }, &[word.base, first]);
    let bit =
        draft.plan.define(draft.block, recipe.masked(load.mask()).standing_for(load.source), Type::I1, Shape::Varying);
    if let Some(at) = sites.iter().position(|site| site.recipe == word.load) {
        let place = Place::Bit { base: word.base, first, count: None, shift: word.shift, order: word.order };
        let site = Site { recipe: draft.recipe_id(bit), place, ..sites[at].clone() };
        sites.insert(at, site);
    }
    assume_position(draft, evolution, word, first);
    bit
}

fn assume_position(draft: &mut Draft<'_>, evolution: &mut Evolution, word: &Word, first: VPValue) {
    evolution.assume(draft, &word.position);
    if word.is_divided {
        let first = draft.unary(Op::Freeze, first);
        let is_negative = draft.compare_constant(IntPredicate::Slt, first, 0);
        draft.bail_if(is_negative, "a bit's number is not negative");
    }
}

/// Whether `count` is the bit's position within its word.
fn is_position(draft: &mut Draft<'_>, evolution: &mut Evolution, word: &Word, count: VPValue) -> bool {
    is_remainder(draft, evolution, word, count, word.order == BitOrder::HighFirst)
}

/// Whether `count` is the bit's number modulo the word's width, or if mirrored, the highest such number less that.
fn is_remainder(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    word: &Word,
    count: VPValue,
    is_mirrored: bool,
) -> bool {
    let within = u64::from(draft.ty(word.value).bits() - 1);
    let whole = match draft.plan.operation(unextended(&draft.plan, count)) {
        Some((Op::Xor, &[inner, top]) | (Op::Sub, &[top, inner])) if is_mirrored => {
            return draft.plan.as_constant(top) == Some(within) && is_remainder(draft, evolution, word, inner, false);
        }
        Some((Op::And, &[whole, mask])) if draft.plan.as_constant(mask) == Some(within) => whole,
        Some((Op::SRem, &[whole, by])) if word.is_divided && draft.plan.as_constant(by) == Some(within + 1) => {
            return whole == word.number && !is_mirrored;
        }
        _ => return false,
    };
    let vanishes = |sum: &Sum| sum.terms.is_empty() && sum.constant as u64 & within == 0;
    let [whole, number] =
        [whole, word.number].map(|it| evolution.affine(draft, unextended(&draft.plan, it), Reading::Wrapping));
    let agrees = |position: &Affine| {
        let difference = whole.clone().map(|whole| {
            let mut difference = whole.plus(position, if is_mirrored { 1 } else { -1 });
            difference.start.constant = difference.start.constant.wrapping_add(is_mirrored.into());
            difference
        });
        difference.is_some_and(|it| it.wraps & !word.position.wraps == 0 && vanishes(&it.start) && vanishes(&it.step))
    };
    agrees(&word.position) || number.as_ref().is_some_and(agrees)
}

/// Whether `value` is loaded from a constant table of the single bits of a byte, at the bit's position.
fn is_bit_from_table(draft: &mut Draft<'_>, evolution: &mut Evolution, word: &Word, value: VPValue) -> Option<()> {
    let load = &draft.plan[draft.plan.definer(value)?];
    let Kind::Load(..) = load.kind else { return None };
    let [table, index] = draft.plan.made_by(load.operands()[0], Op::Gep(1))?;
    let Origin::LiveIn(table) = draft.plan[table].origin else { return None };
    let Op::Address(symbol) = draft.context.function[table].op else { return None };
    let (_, bytes) = draft.context.module.item(symbol).constant_table()?;
    let is_table = bytes.starts_with(&[1, 2, 4, 8, 16, 32, 64, 128]);
    (is_table
        && [value, word.value].map(|it| draft.ty(it)) == [Type::I8; 2]
        && is_position(draft, evolution, word, index))
    .then_some(())
}

/// A value without the casts around it, which leave at least its low eight bits alone.
fn unextended(plan: &Plan, mut value: VPValue) -> VPValue {
    while let Some((Op::ZExt | Op::SExt | Op::Trunc, &[inner])) = plan.operation(value) {
        if plan.ty(value).bits().min(plan.ty(inner).bits()) < 8 {
            break;
        }
        value = inner;
    }
    value
}

/// The bit that `value` has at the position of `word`, if it is made bit by bit of words with that position.
fn bit_of(draft: &mut Draft<'_>, words: &[Word], word: &Word, value: VPValue, depth: u32) -> Option<VPValue> {
    let ty = draft.ty(word.value);
    if let Some(other) = words.iter().find(|other| other.value == value) {
        let is_in_step = other.order == word.order && (other.number == word.number || other.position == word.position);
        return if is_in_step && draft.ty(value) == ty { other.bit } else { None };
    }
    match draft.plan.operation(value)? {
        _ if depth == MAX_DEPTH => None,
        (Op::ZExt | Op::SExt, &[inner]) => bit_of(draft, words, word, inner, depth + 1),
        (Op::Xor, &[inner, ones]) if draft.plan.as_int(ones) == Some(-1) => {
            bit_of(draft, words, word, inner, depth + 1).map(|bit| draft.not(bit))
        }
        (op @ (Op::And | Op::Or | Op::Xor), &[a, b]) => {
            let a = bit_of(draft, words, word, a, depth + 1)?;
            let b = bit_of(draft, words, word, b, depth + 1)?;
            Some(draft.binary(op, a, b))
        }
        _ => None,
    }
}

/// The value of a recipe that takes the bit out of its word, in terms of that bit.
fn tested_bit(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    words: &[Word],
    word: &Word,
    id: RecipeId,
) -> Option<VPValue> {
    let value = *draft.plan[id].results().first()?;
    let own = word.bit?;
    let mut shifted_down = |draft: &mut Draft<'_>, shifted: VPValue| {
        let (Op::LShr | Op::AShr, &[source, count]) = draft.plan.operation(unextended(&draft.plan, shifted))? else {
            return None;
        };
        let bit = bit_of(draft, words, word, source, 0)?;
        is_position(draft, evolution, word, count).then(|| draft.resize(Op::ZExt, bit, draft.ty(value).bits()))
    };
    match draft.plan.operation(value)? {
        (Op::LShr | Op::AShr, _) if is_combined_in_low_bit(&draft.plan, value) => shifted_down(draft, value),
        (Op::Trunc, &[source]) if draft.ty(value).is_bool() => shifted_down(draft, source),
        (Op::And, &[source, one]) if draft.plan.as_constant(one) == Some(1) => shifted_down(draft, source),
        (Op::ICmp(predicate), &[tested, other]) if predicate.is_equality() => {
            let (bit, is_set) = match (draft.plan.as_constant(other)?, draft.plan.made_by(tested, Op::ZExt)) {
                (constant @ (0 | 1), Some([inner])) if draft.ty(inner).is_bool() => (inner, constant == 1),
                (0, _) if draft.ty(tested).bits() >= draft.ty(word.value).bits() => (
                    masked_bit(draft, evolution, words, word, tested, 0)
                        .or_else(|| is_only(draft, evolution, word, tested, [0, 1]).then_some(own))?,
                    false,
                ),
                _ => return None,
            };
            Some(if is_set == (predicate == IntPredicate::Eq) { bit } else { draft.not(bit) })
        }
        _ => None,
    }
}

/// The bit that is left of `words & (1 << position)`, in any grouping.
fn masked_bit(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    words: &[Word],
    word: &Word,
    value: VPValue,
    depth: u32,
) -> Option<VPValue> {
    if depth == MAX_DEPTH {
        return None;
    }
    let [a, b] = draft.plan.made_by(value, Op::And)?;
    [(a, b), (b, a)].into_iter().find_map(|(source, mask)| {
        let bit = bit_of(draft, words, word, source, 0)?;
        if is_only(draft, evolution, word, mask, [1, 1]) {
            return Some(bit);
        }
        masked_bit(draft, evolution, words, word, mask, depth + 1).map(|other| draft.binary(Op::And, bit, other))
    })
}

/// Whether `value` is zero but at the position, where it has these bits for a loaded bit of 0 and of 1.
fn is_only(draft: &mut Draft<'_>, evolution: &mut Evolution, word: &Word, value: VPValue, bits: [u64; 2]) -> bool {
    describe(draft, evolution, word, value, 0)
        .is_some_and(|it| it.rest == Rest::Zeros && it.bit.map(|bit| draft.plan.as_constant(bit)) == bits.map(Some))
}

/// Whether a value goes into bitwise operations with others, of whose results only the lowest bit counts.
fn is_combined_in_low_bit(plan: &Plan, value: VPValue) -> bool {
    fn needs_low_bit(plan: &Plan, value: VPValue, depth: u32) -> bool {
        plan[value].users.iter().map(|&user| &plan[user]).all(|user| match user.kind.op() {
            Some(Op::And | Op::Trunc) if plan.ty(user.result()).is_bool() => true,
            Some(Op::And) if range(plan, user.result()).fits_unsigned(1) => true,
            Some(Op::And | Op::Or | Op::Xor | Op::ZExt | Op::Trunc) => {
                depth > 0 && needs_low_bit(plan, user.result(), depth - 1)
            }
            _ => false,
        })
    }
    let is_plain_test = |user: &Recipe| match user.kind.op() {
        Some(Op::And) => plan.as_constant(user.operands()[1]).is_some(),
        op => op == Some(Op::Trunc) && plan.ty(user.result()).is_bool(),
    };
    !plan[value].users.iter().all(|&user| is_plain_test(&plan[user])) && needs_low_bit(plan, value, 3)
}

fn store_bit(
    draft: &mut Draft<'_>,
    evolution: &mut Evolution,
    sites: &mut Sites<'_>,
    word: &Word,
    store: RecipeId,
) -> Option<()> {
    let (&[value, address], mask) = (draft.plan[store].operands(), draft.plan[store].mask()) else { return None };
    let load = &draft.plan[word.load];
    let is_loaded = Conjunction::of_mask(&draft.plan, mask).implies(&Conjunction::of_mask(&draft.plan, load.mask()));
    let [from, to] = [word.load, store].map(|id| sites.iter().position(|site| site.recipe == id));
    let from = from?;
    let to = to?;
    let may_change = |site: &Site| site.writes && sites.may_alias(site, &sites[from]);
    if load.operands() != [address]
        || draft.ty(value) != draft.ty(word.value)
        || !is_loaded
        || sites[from..to].iter().any(may_change)
    {
        return None;
    }
    let Bits { rest: Rest::Kept, bit } = describe(draft, evolution, word, value, 0)? else { return None };
    let first = draft.integer(&first_of(&word.position, word.count));
    let mut operands: SmallVec<[VPValue; 6]> = SmallVec::from_slice(&[bit[0], bit[1], word.base, first]);
    if let Some(count) = word.count {
        let counted = draft.plan[draft.recipe_id(count)].mask()?;
        if !Conjunction::of_mask(&draft.plan, mask).implies(&Conjunction::of(&draft.plan, counted, true)) {
            return None;
        }
        operands.extend([count, counted]);
        assume_position(draft, evolution, word, first);
    }
    let Word { base, count, shift, order, .. } = *word;
    draft.plan[store].kind = Kind::StoreBit { shift, order };
    draft.plan.set_inputs(store, &operands, mask);
    sites[to].place = Place::Bit { base, first, count, shift, order };
    Some(())
}

/// Follows the word and its one bit through bitwise operations. Bits above the word's are zeros in
/// a value whose rest is zeros, and count for nothing in any other.
fn describe(draft: &mut Draft<'_>, evolution: &mut Evolution, word: &Word, value: VPValue, depth: u32) -> Option<Bits> {
    let [never, always] = [0, 1].map(|bit| draft.constant(Type::I1, bit));
    let word_ty = draft.ty(word.value);
    match draft.plan.as_constant(value) {
        _ if depth > MAX_DEPTH || draft.ty(value).bits() < word_ty.bits() => return None,
        _ if value == word.value => return Some(Bits { rest: Rest::Kept, bit: [never, always] }),
        Some(0) => return Some(Bits { rest: Rest::Zeros, bit: [never; 2] }),
        Some(bits) if u128::from(!bits) & word_ty.ones() == 0 => {
            return Some(Bits { rest: Rest::Ones, bit: [always; 2] });
        }
        _ => {}
    }
    if is_bit_from_table(draft, evolution, word, value).is_some() {
        return Some(Bits { rest: Rest::Zeros, bit: [always; 2] });
    }
    if let Some((first, arms)) = choices(&draft.plan, value) {
        let first = describe(draft, evolution, word, first, depth + 1)?;
        return arms.into_iter().try_fold(first, |all, (arm, mask)| {
            let arm = describe(draft, evolution, word, arm, depth + 1).filter(|arm| arm.rest == all.rest)?;
            Some(Bits { bit: [0, 1].map(|old| draft.select(mask, arm.bit[old], all.bit[old])), ..all })
        });
    }
    let (op, operands) = draft.plan.operation(value).map(|(op, it)| (op, SmallVec::<[VPValue; 3]>::from_slice(it)))?;
    match (op, &operands[..]) {
        (Op::SExt, &[mask]) if draft.ty(mask).is_bool() => Some(Bits { rest: Rest::Unknown, bit: [mask; 2] }),
        (Op::ZExt | Op::Trunc, &[inner]) => describe(draft, evolution, word, inner, depth + 1),
        (Op::SExt, &[inner]) => describe(draft, evolution, word, inner, depth + 1).filter(|it| it.rest != Rest::Zeros),
        (Op::Shl, &[low, count]) if is_position(draft, evolution, word, count) => {
            let bit = match draft.plan.made_by(low, Op::ZExt) {
                Some([mask]) if draft.ty(mask).is_bool() => mask,
                _ if range(&draft.plan, low).fits_unsigned(1) => draft.compare_constant(IntPredicate::Ne, low, 0),
                _ => return None,
            };
            Some(Bits { rest: Rest::Zeros, bit: [bit; 2] })
        }
        (Op::LShr | Op::AShr, &[top, count])
            if word.order == BitOrder::HighFirst && is_remainder(draft, evolution, word, count, false) =>
        {
            match (op, draft.plan.as_constant(top)?, draft.plan.as_int(top)?) {
                (Op::LShr, 128, _) | (_, _, 128) => Some(Bits { rest: Rest::Zeros, bit: [always; 2] }),
                (_, _, -129) if draft.ty(top).bits() >= 16 => Some(Bits { rest: Rest::Ones, bit: [never; 2] }),
                _ => None,
            }
        }
        (Op::Fshl, &[a, b, count]) if a == b && draft.ty(a) == word_ty && draft.plan.as_int(a) == Some(-2) => {
            let difference =
                evolution.affine(draft, count, Reading::Wrapping).map(|count| count.plus(&word.position, -1));
            let is_same =
                difference.is_some_and(|it| it.is_fixed() && it.wraps == 0 && it.start.as_constant() == Some(0));
            (is_same && word.order == BitOrder::LowFirst || is_position(draft, evolution, word, count))
                .then_some(Bits { rest: Rest::Ones, bit: [never; 2] })
        }
        (op @ (Op::And | Op::Or | Op::Xor), &[a, b]) => {
            let a = describe(draft, evolution, word, a, depth + 1)?;
            let b = describe(draft, evolution, word, b, depth + 1)?;
            let rest = combine(op, a.rest, b.rest).or_else(|| combine(op, b.rest, a.rest)).unwrap_or(Rest::Unknown);
            Some(Bits { rest, bit: [0, 1].map(|old| logic(draft, op, a.bit[old], b.bit[old])) })
        }
        _ => None,
    }
}

fn combine(op: Op, a: Rest, b: Rest) -> Option<Rest> {
    match (op, a, b) {
        (Op::And, Rest::Zeros, _) => Some(Rest::Zeros),
        (Op::Or, Rest::Ones, _) => Some(Rest::Ones),
        (Op::And, Rest::Ones, _) | (Op::Or | Op::Xor, Rest::Zeros, _) => Some(b),
        _ => None,
    }
}

fn logic(draft: &mut Draft<'_>, op: Op, a: VPValue, b: VPValue) -> VPValue {
    let (a, b) = if draft.plan.as_constant(a).is_some() { (b, a) } else { (a, b) };
    match (op, draft.plan.as_constant(b)) {
        (Op::And, Some(1)) => a,
        (Op::And, Some(0)) | (Op::Or, Some(1)) => b,
        _ => draft.binary(op, a, b),
    }
}
