//! Fields of a record that the loop reads only now and then, such as the column pointers of a context.
//! An access to another field before the loop shows which pages of the record can be read at any time.

use smallvec::{SmallVec, smallvec};

use super::Lifter;
use crate::analysis::split_offset;
use crate::ir::{Block, Function, IntPredicate, Op, Type, Value};
use crate::plan::{Emit, Origin, VPValue};
use crate::target::PAGE;
use crate::vectorize::condition::choices;
use crate::vectorize::liberties::Liberties;

/// How many blocks before the loop are searched for accesses, and how many instructions for each.
const MAX_BLOCKS: usize = 6;
const MAX_SEARCH: usize = 64;
/// The most phis that a reloaded field may pass through.
const MAX_PHIS: usize = 8;
/// A field farther from a known one lies on another page too often.
const MAX_DISTANCE: u64 = 256;

/// An access that has surely run: the offsets of its first byte and of its end.
struct Anchor {
    low: i64,
    high: i64,
}

/// A pointer from the input, and a number of bytes from there.
pub(super) type Field = (Value, i64);
type MaskedFields = SmallVec<[(Field, VPValue); 2]>;

/// An address as a field, whose offset is too small for sums of it to overflow.
pub(super) fn field_at(function: &Function, address: Value) -> Field {
    let (base, offset) = split_offset(function, address);
    if offset.unsigned_abs() < 1 << 32 { (base, offset) } else { (address, 0) }
}

fn may_free(function: &Function, inst: Value) -> bool {
    matches!(function[inst].op, Op::Call(site) if function.calls[site as usize].effects.writes)
}

impl Lifter<'_, '_> {
    /// Whether a field can be read before the loop, though the loop may never touch it.
    pub(super) fn is_readable(&self, (base, offset): Field, ty: Type) -> bool {
        self.draft.context.is_readable(base, offset, ty.bytes().into()) || {
            let mut anchors = self.anchors(base);
            // No page that was not touched fits between two of these.
            anchors.retain(|it| it.low.abs_diff(offset) <= PAGE as u64 / 2);
            anchors.iter().any(|it| it.low <= offset)
                && anchors.iter().any(|it| it.high >= offset + i64::from(ty.bytes()))
        }
    }

    /// An address that is safe to read before the loop, and is the field's if the checks pass: that it
    /// shares its page with a field that has been read.
    pub(super) fn within_known_page(&mut self, (base, offset): Field, ty: Type) -> Option<VPValue> {
        let distance = |anchor: &Anchor| anchor.high.abs_diff(offset);
        let anchor = self.anchors(base).into_iter().min_by_key(distance).filter(|it| distance(it) <= MAX_DISTANCE)?;
        if !self.draft.context.settings.read_ahead || !ty.fits_a_lane() || !self.draft.take(Liberties::MOVE_ACCESSES) {
            return None;
        }
        let base = self.value(base);
        let draft = &mut *self.draft;
        let low = offset.min(anchor.low);
        let high = (offset + i64::from(ty.bytes())).max(anchor.low + 1);
        let bits = draft.op(Op::PtrToInt, Type::I64, &[base]);
        let first = draft.with_constant(Op::Add, bits, low);
        let within = draft.with_constant(Op::And, first, PAGE - 1);
        let crosses = draft.compare_constant(IntPredicate::Ugt, within, PAGE - (high - low));
        draft.bail_if(crosses, "a field lies on the page of one that was read");
        // The field's own address may be out of bounds, and so poison.
        let zero = draft.constant(ty, 0);
        let offset = draft.int(offset);
        let spare = draft.emit(Emit::Stored, Type::PTR, &[zero]);
        let field = draft.binary(Op::Gep(1), base, offset);
        Some(draft.select(crosses, spare, field))
    }

    /// The fields that an address is chosen from, as when an optimizer has merged the loads of two branches: the first,
    /// and the others with their masks.
    pub(super) fn chosen_fields(&self, address: VPValue) -> Option<(Field, MaskedFields)> {
        let plan = &self.draft.plan;
        let input = |value: VPValue| if let Origin::LiveIn(input) = plan[value].origin { Some(input) } else { None };
        let (chosen, step) = match plan.operation(address) {
            Some((Op::Gep(scale), &[base, index])) => (index, Some((input(base)?, i32::try_from(scale).ok()?))),
            _ => (address, None),
        };
        let field = |arm: VPValue| match step {
            Some((base, scale)) => Some((base, i64::from(i32::try_from(plan.as_int(arm)?).ok()?.checked_mul(scale)?))),
            None => input(arm).map(|address| field_at(self.function, address)),
        };
        let (first, arms) = choices(plan, chosen)?;
        Some((field(first)?, arms.iter().map(|&(arm, mask)| Some((field(arm)?, mask))).collect::<Option<_>>()?))
    }

    fn anchors(&self, base: Value) -> SmallVec<[Anchor; 4]> {
        let function = self.function;
        let cfg = self.draft.context.cfg;
        let header = self.loops.header(self.draft.id);
        let above = |&block: &Block| {
            let dominator = (block != Block::ENTRY).then(|| cfg.immediate_dominator(block));
            dominator.filter(|&dominator| !self.may_free_between(dominator, block))
        };
        if above(&header).is_none() {
            return SmallVec::new();
        }
        let blocks = std::iter::successors(Some(header), above).skip(1).take(MAX_BLOCKS);
        let before = blocks.flat_map(|block| function[block].insts.iter().rev()).take(MAX_BLOCKS * MAX_SEARCH);
        let before = before.copied().take_while(|&inst| !may_free(function, inst));
        let hoisted = self.sites.iter().filter(|site| !site.is_guarded).map(|site| site.source);
        let anchor = |inst: Value| {
            let (Op::Load(access) | Op::Store(access)) = function[inst].op else { return None };
            let address = function.args(inst)[0];
            let data = *function.args(inst).get(1).unwrap_or(&inst);
            let (own, low) = field_at(function, address);
            let high = low + i64::from(function.ty(data).bytes());
            (own == base && access.is_plain()).then_some(Anchor { low, high })
        };
        before.chain(hoisted).filter_map(anchor).collect()
    }

    /// Whether memory might be freed after the end of a block, on the way to the start of one that it dominates.
    fn may_free_between(&self, dominator: Block, block: Block) -> bool {
        let function = self.function;
        if !self.draft.context.may_free_memory() {
            return false;
        }
        let mut between: SmallVec<[Block; 8]> = SmallVec::new();
        let mut pending: SmallVec<[Block; 8]> = self.draft.context.cfg.predecessors(block).into();
        while let Some(earlier) = pending.pop() {
            if earlier != dominator && !between.contains(&earlier) {
                if between.len() == MAX_SEARCH || function[earlier].insts.iter().any(|&it| may_free(function, it)) {
                    return true;
                }
                between.push(earlier);
                pending.extend_from_slice(self.draft.context.cfg.predecessors(earlier));
            }
        }
        false
    }

    /// Whether a phi only holds what some place held before the loop or when last read, as when an
    /// optimizer reloads a field after each store. The plan bets that the place does not change.
    pub(super) fn follow_reloads(&mut self, phi: Value, preheader: Block) -> Option<()> {
        let function = self.function;
        let header = self.loops.header(self.draft.id);
        let first = function.incoming(phi, preheader).filter(|&it| matches!(function[it].op, Op::Load(_)))?;
        let address = function.args(first)[0];
        let ty = function.ty(phi);
        if !(ty.is_int() || ty.is_ptr()) || !self.is_readable(field_at(function, address), ty) {
            return None;
        }
        let mut phis: SmallVec<[Value; 4]> = smallvec![phi];
        let mut loads: SmallVec<[Value; 2]> = SmallVec::new();
        for at in 0..=MAX_PHIS {
            let Some(&next) = phis.get(at) else { break };
            for &value in function.args(next).iter().filter(|&&value| value != first) {
                if at == MAX_PHIS || self.position(function[value].block).is_none() {
                    return None;
                }
                match function[value].op {
                    Op::Phi if phis.contains(&value) => {}
                    Op::Phi if function[value].block != header => phis.push(value),
                    Op::Load(_) if function.args(value) == [address] => loads.push(value),
                    _ => return None,
                }
            }
        }
        if !self.draft.take(Liberties::MOVE_ACCESSES) {
            return None;
        }
        let start = self.draft.live_in(first);
        self.reloads.extend(loads.into_iter().map(|load| (load, start)));
        self.unsettled.push(start);
        self.values.insert(phi, start);
        Some(())
    }

    /// What stands for a load that was hoisted as `value`.
    pub(super) fn as_reloaded(&mut self, load: Value, value: VPValue) -> VPValue {
        let mut result = value;
        while let Some(at) = self.reloads.iter().position(|reload| reload.0 == load) {
            result = self.reloads.swap_remove(at).1;
            let [now, before] = [value, result].map(|it| self.draft.unary(Op::Freeze, it));
            let differs = self.draft.compare(IntPredicate::Ne, now, before);
            self.draft.bail_if(differs, "a field still holds what was read before the loop");
        }
        result
    }
}
