//! Memory accesses. What is left touches a power of two of bytes, or of lanes.
//!
//! Where a masked access has no instruction, each disabled lane goes to a stack slot instead, so
//! that no branch is needed.

use smallvec::SmallVec;

use super::{Site, Term, Writer};
use crate::ir::{Access, Block, Flags, Function, IntPredicate, Op, Type, Value};

/// The most accesses that a `memset`, or either side of a `memcpy`, becomes.
const INLINE_ACCESSES: u32 = 8;

/// Marks a compressing store that may write junk after the enabled lanes, up to the vector's size.
pub(crate) const WRITES_AHEAD: Access =
    Access { align_log2: 0, volatile: false, ahead: true, invariant: false, tag: 0 };

/// Stack memory that each expansion may use for its own duration.
#[derive(Default)]
pub(crate) struct Slot {
    address: Option<Value>,
    bytes: u32,
}

impl Slot {
    pub fn reserve<'w>(&mut self, writer: &'w Writer<'w>, bytes: u32) -> Term<'w> {
        self.bytes = self.bytes.max(bytes);
        let op = self.op();
        writer.write(|cursor| {
            *self.address.get_or_insert_with(|| cursor.function.create(op, Type::PTR, Flags::NONE, &[], &[]))
        })
    }

    /// Allocates the slot, now that its size is known.
    pub fn place(&self, function: &mut Function) {
        if let Some(address) = self.address {
            function[address].op = self.op();
            function[address].block = Block::ENTRY;
            function[Block::ENTRY].insts.insert(0, address);
        }
    }

    fn op(&self) -> Op {
        Op::Alloca { bytes: self.bytes, align_log2: 4 }
    }
}

/// An instruction that generates no code, to stand for one whose work is done.
fn nothing<'w>(writer: &'w Writer<'w>) -> Term<'w> {
    writer.emit(Op::DeclareScope(0), Type::VOID, &[])
}

/// Whether selection loads and stores the type as it is.
pub(super) fn is_whole(ty: Type) -> bool {
    ty.bits() >= 8 && !ty.is_pair() && (ty.bits() * ty.lanes()).is_power_of_two()
}

/// Takes apart an access that is not whole, or a short fill or copy.
pub(super) fn plain<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let Some(access) = site.op.access() else { return fill_or_copy(site) };
    let parts = Parts { address: site.args[0], access: Access { align_log2: 0, ..access } };
    Some(match site.args.get(1) {
        Some(&data) => parts.store(data),
        None => parts.load(site.ty),
    })
}

/// An access of an awkward type, done as simpler ones.
struct Parts<'w> {
    address: Term<'w>,
    access: Access,
}

impl<'w> Parts<'w> {
    fn load(&self, ty: Type) -> Term<'w> {
        let writer = self.address.writer;
        let at = |offset, ty| writer.emit(Op::Load(self.access), ty, &[self.address.offset(offset)]);
        let bytes = ty.bytes();
        let head = ty.bytes().next_power_of_two() / 2;
        if ty.is_pair() {
            let first = writer.emit(Op::InsertValue(0), ty, &[writer.poison(ty), at(0, ty.field(0))]);
            writer.emit(Op::InsertValue(1), ty, &[first, at(ty.second_offset(), ty.field(1))])
        } else if ty.is_vector() && ty.is_bool() {
            at(0, storage(bytes)).bitcast(Type::vector(Type::I1, 8 * bytes)).take(0, ty.lanes())
        } else if ty.is_vector() {
            let lanes = |bytes| Type::vector(ty.element(), bytes / ty.element().bytes());
            at(0, lanes(head)).concat(at(head, lanes(bytes - head)))
        } else if bytes.is_power_of_two() {
            at(0, Type::int(8 * bytes)).trunc(ty.bits())
        } else {
            let low = at(0, Type::int(8 * head));
            let high = at(head, Type::int(8 * (bytes - head)));
            (low.zext(16 * head) | high.zext(16 * head) << (8 * head)).trunc(ty.bits())
        }
    }

    fn store(&self, data: Term<'w>) -> Term<'w> {
        let writer = self.address.writer;
        let ty = data.ty;
        let at = |offset, data| writer.emit(Op::Store(self.access), Type::VOID, &[self.address.offset(offset), data]);
        let bytes = ty.bytes();
        let head = ty.bytes().next_power_of_two() / 2;
        if ty.is_pair() {
            at(0, writer.emit(Op::ExtractValue(0), ty.field(0), &[data]));
            at(ty.second_offset(), writer.emit(Op::ExtractValue(1), ty.field(1), &[data]))
        } else if ty.is_vector() && ty.is_bool() && ty.lanes() <= 64 {
            at(0, data.bitcast(Type::int(ty.lanes())))
        } else if ty.is_vector() && ty.is_bool() {
            at(0, data.pad(8 * bytes, 0).bitcast(storage(bytes)))
        } else if ty.is_vector() {
            let lanes = head / ty.element().bytes();
            at(0, data.take(0, lanes));
            at(head, data.take(lanes, ty.lanes() - lanes))
        } else if bytes.is_power_of_two() {
            at(0, data.zext(8 * bytes))
        } else {
            at(0, data.trunc(8 * head));
            at(head, (data >> (8 * head)).zext(8 * (bytes - head)))
        }
    }
}

/// Some type of this size.
fn storage(bytes: u32) -> Type {
    if bytes <= 8 { Type::int(8 * bytes) } else { Type::vector(Type::I8, bytes) }
}

/// Covers a short run of known length with equal accesses, of which the last may overlap.
fn fill_or_copy<'w>(site: &Site<'w>) -> Option<Term<'w>> {
    let to = site.args[0];
    let source = site.args[1];
    let avoids_vectors = site.writer.read(|function| function.attributes.avoids_vectors);
    let widest = if avoids_vectors { 8 } else { site.writer.target().vector_bytes().min(32) };
    let length = site.args[2].as_constant().filter(|&length| length <= u128::from(INLINE_ACCESSES * widest))? as u32;
    if length == 0 {
        return Some(nothing(site.writer));
    }
    let step = widest.min(1 << length.ilog2());
    let ty = storage(step);
    let offsets = (0..length.div_ceil(step)).map(|index| (index * step).min(length - step));
    let filler = (site.op == Op::MemSet).then(|| match source.as_constant() {
        _ if ty.is_vector() => source.splat(ty),
        Some(byte) => site.writer.constant(ty, byte * (ty.ones() / 0xff)),
        None => source.zext(ty.bits()) * (ty.ones() / 0xff),
    });
    let data: SmallVec<[Term; 8]> =
        offsets.clone().map(|offset| filler.unwrap_or_else(|| source.offset(offset).load(ty))).collect();
    let mut last_store = None;
    for (offset, data) in offsets.zip(data) {
        last_store = Some(to.offset(offset).store(data));
    }
    last_store
}

#[derive(Clone, Copy)]
pub(crate) struct Masked<'s, 'w> {
    site: &'s Site<'w>,
    address: Term<'w>,
    mask: Term<'w>,
    /// What is stored, or what the disabled lanes of a load give.
    pub data: Term<'w>,
    pub is_store: bool,
}

impl<'s, 'w> Masked<'s, 'w> {
    pub fn new(site: &'s Site<'w>) -> Masked<'s, 'w> {
        let is_store = site.ty == Type::VOID;
        let (mask, data) = if is_store { (site.args[2], site.args[1]) } else { (site.args[1], site.args[2]) };
        Masked { site, address: site.args[0], mask, data, is_store }
    }

    /// Leaves only an access that needs its mask, has a vector form, and has a power of two of lanes.
    pub fn simplified(&self, has_vector_form: bool, slot: &mut Slot) -> Option<Term<'w>> {
        let Masked { address, mask, data, is_store, .. } = *self;
        let lanes = data.lanes();
        if mask.as_constant() == Some(1) && !address.ty.is_vector() {
            return Some(if is_store { address.store(data) } else { address.load(data.ty) });
        }
        if !has_vector_form || lanes == 1 {
            return Some(self.lane_by_lane(slot));
        }
        (!lanes.is_power_of_two()).then(|| {
            let room = lanes.next_power_of_two();
            let address = if address.ty.is_vector() { address.take(0, room) } else { address };
            let padded = self.repeat(address, mask.pad(room, 0), data.take(0, room));
            if is_store { padded } else { padded.take(0, lanes) }
        })
    }

    fn repeat(&self, address: Term<'w>, mask: Term<'w>, data: Term<'w>) -> Term<'w> {
        if self.is_store {
            self.site.repeat(Type::VOID, &[address, data, mask])
        } else {
            self.site.repeat(data.ty, &[address, mask, data])
        }
    }

    /// The number of enabled lanes.
    fn count(&self) -> Term<'w> {
        self.mask.bitcast(Type::int(self.mask.lanes())).zext(64).unary(Op::Ctpop)
    }

    /// Compresses or expands some lanes at a time, each part where the one before it ends.
    pub fn packed_in_parts(&self, lanes: u32) -> Term<'w> {
        let mut address = self.address;
        let part = |start: u32| {
            let part =
                Masked { address, mask: self.mask.take(start, lanes), data: self.data.take(start, lanes), ..*self };
            let result = self.repeat(address, part.mask, part.data);
            address = address.index(part.count(), self.data.ty);
            result.value
        };
        let parts: SmallVec<[Value; 8]> = (0..self.data.lanes()).step_by(lanes as usize).map(part).collect();
        let writer = self.site.writer;
        if self.is_store {
            nothing(writer)
        } else {
            writer.write(|cursor| cursor.shuffle(&parts, 0..self.data.lanes().into()))
        }
    }

    /// Compresses into the slot, where all lanes may be written, and copies exactly the enabled ones
    /// in runs that double in length and may overlap.
    pub fn staged(&self, slot: &mut Slot) -> Term<'w> {
        let writer = self.site.writer;
        let ty = self.data.ty;
        let dummy = slot.reserve(writer, 2 * ty.bytes());
        let stage = dummy.offset(ty.bytes());
        let size = ty.element().bytes();
        writer.emit(Op::CompressStore(WRITES_AHEAD), Type::VOID, &[stage, self.data, self.mask]);
        let last = self.count() - 1;
        let beyond = |lanes: u32| last.compare(IntPredicate::Sge, u128::from(lanes)).select(self.address, dummy);
        let copy = |to: Term<'w>, lane: Term<'w>, skipped: u32, bytes: u32| {
            to.index(lane, ty).offset(skipped).store(stage.index(lane, ty).offset(skipped).load(storage(bytes)))
        };
        let start = beyond(0);
        let is_odd = last & 1;
        copy(start, last.constant(0), 0, size);
        let mut last_store = copy(start, is_odd, 0, size);
        for log in 1..ty.lanes().ilog2() {
            let run: u32 = 1 << log;
            let to = beyond(run);
            let lane = if run == 2 { is_odd } else { last & u128::from(run - 1) };
            last_store = copy(to, lane, size, run * size);
        }
        last_store
    }

    fn lane_by_lane(&self, slot: &mut Slot) -> Term<'w> {
        let writer = self.site.writer;
        let ty = self.data.ty;
        let is_whole = self.mask.as_constant() == Some(1);
        let mut next = self.address;
        let mut address_of = |lane: u32| {
            let enabled = self.mask.lane(lane);
            let (address, offset) = match self.site.op {
                Op::Gather(_) | Op::Scatter(_) => (lane_address(self.address, lane), 0),
                Op::MaskedLoad(_) | Op::MaskedStore(_) => (self.address, lane * ty.element().bytes()),
                _ => {
                    let after = next.index(enabled.zext(64), ty);
                    (std::mem::replace(&mut next, after), 0)
                }
            };
            if is_whole { address } else { enabled.select(address, slot.reserve(writer, ty.bytes())) }.offset(offset)
        };
        if self.is_store {
            let mut last_store = self.data;
            for lane in 0..ty.lanes() {
                last_store = address_of(lane).store(self.data.lane(lane));
            }
            return last_store;
        }
        let loaded = writer.pack(ty, |lane| address_of(lane).load(ty.element()));
        let is_blank = matches!(self.data.made_by(), Op::Poison | Op::Undef);
        if is_whole || is_blank { loaded } else { self.mask.select(loaded, self.data) }
    }
}

/// One lane of a vector of addresses, computed from the narrowest vector that gives it.
fn lane_address(addresses: Term<'_>, lane: u32) -> Term<'_> {
    let op = addresses.made_by();
    if !matches!(op, Op::Gep(_)) || addresses.arg(0).ty.is_vector() {
        return addresses.lane(lane);
    }
    addresses.writer.emit(op, Type::PTR, &[addresses.arg(0), addresses.arg(1).lane(lane)])
}
