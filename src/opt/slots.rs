//! Scalar replacement of aggregates (SROA) and mem2reg: turns stack slots into SSA values. A slot qualifies if it
//! is only loaded, stored, copied and cleared at constant offsets; one that is accessed in parts is first cut into
//! a slot for each part.
//!
//! Needs the slots in the entry block.
//! Leaves phis in their place and, if it promoted any, unreachable blocks empty.

use smallvec::SmallVec;

use super::memory::accessed_type;
use crate::analysis::split_offset;
use crate::ir::{Access, Block, Cfg, Cursor, Flags, Function, Op, Type, Value};

const MAX_SLOT_BYTES: u32 = 256;
/// A round frees the slots whose addresses were kept in those of the round before.
const ROUNDS: usize = 4;
const NONE: u32 = u32::MAX;

struct Slot {
    address: Value,
    bytes: u32,
    escapes: bool,
    /// It is copied, cleared, or accessed in more than one way.
    needs_cutting: bool,
    /// Each distinct access.
    fields: SmallVec<[Field; 1]>,
    /// Once it is cut, in order.
    parts: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq)]
struct Field {
    offset: u32,
    ty: Type,
}

/// A piece of a slot, which has a new slot of its own.
struct Part {
    offset: u32,
    ty: Type,
    address: Value,
}

/// What becomes of an instruction that [`Slots::rewrite`] offers.
enum Fate {
    Stays,
    Replaced,
}

struct Slots {
    slots: Vec<Slot>,
    /// For each `alloca`, its place in `slots`.
    numbers: Vec<u32>,
    /// The copies of a constant length.
    copies: Vec<Value>,
}

/// Returns whether it promoted any.
pub(super) fn promote(function: &mut Function) -> bool {
    let mut cfg = None;
    for round in 0..ROUNDS {
        let is_slot = |&value: &Value| matches!(function[value].op, Op::Alloca { .. });
        if !function[Block::ENTRY].insts.iter().any(is_slot) {
            return round > 0;
        }
        let cfg = cfg.get_or_insert_with(|| {
            let cfg = Cfg::new(function);
            function.remove_unreachable(&cfg);
            cfg
        });
        let mut slots = Slots::find(function);
        if slots.slots.iter().all(|slot| slot.escapes) {
            return round > 0;
        }
        let variables = slots.cut(function);
        if !function.promote(cfg, &variables) {
            break;
        }
    }
    true
}

/// Whether there is a slot to promote.
pub(super) fn has_variables(function: &Function) -> bool {
    function[Block::ENTRY].insts.iter().any(|&value| matches!(function[value].op, Op::Alloca { .. }))
        && Slots::find(function).slots.iter().any(|slot| !slot.escapes)
}

impl Slots {
    fn find(function: &Function) -> Slots {
        let mut found =
            Slots { slots: Vec::with_capacity(16), numbers: vec![NONE; function.value_count()], copies: Vec::new() };
        for &address in &function[Block::ENTRY].insts {
            if let Op::Alloca { bytes, .. } = function[address].op {
                found.numbers[address.index()] = found.slots.len() as u32;
                found.slots.push(Slot {
                    address,
                    bytes,
                    escapes: bytes > MAX_SLOT_BYTES,
                    needs_cutting: false,
                    fields: SmallVec::new(),
                    parts: Vec::new(),
                });
            }
        }
        for user in function.instructions() {
            for (index, &arg) in function.args(user).iter().enumerate() {
                if let Some((number, offset)) = found.locate(function, arg) {
                    let is_understood = found.note_use(function, user, index, number, offset);
                    found.slots[number].escapes |= !is_understood;
                }
            }
        }
        found
    }

    /// The slot that an address points into, and the offset.
    fn locate(&self, function: &Function, address: Value) -> Option<(usize, i64)> {
        let (base, offset) = split_offset(function, address);
        self.numbers.get(base.index()).filter(|&&number| number != NONE).map(|&number| (number as usize, offset))
    }

    /// Returns whether the use leaves the slot fit to promote.
    fn note_use(&mut self, function: &Function, user: Value, index: usize, number: usize, offset: i64) -> bool {
        let op = function[user].op;
        if let Op::Gep(_) = op {
            self.slots[number].needs_cutting = true;
            return self.locate(function, user).is_some();
        }
        let slot = &mut self.slots[number];
        let Ok(offset) = u32::try_from(offset) else { return false };
        match op {
            Op::Load(access) | Op::Store(access) if index == 0 && access.is_plain() => {
                let ty = accessed_type(function, user);
                if !ty.is_pair() {
                    return slot.add_field(offset, ty);
                }
                slot.needs_cutting = true;
                slot.add_field(offset, ty.field(0))
                    && slot.add_field(offset.saturating_add(ty.second_offset()), ty.field(1))
            }
            Op::MemCpy | Op::MemMove | Op::MemSet => {
                let args = function.args(user);
                let Some(room) = slot.bytes.checked_sub(offset) else { return false };
                slot.needs_cutting = true;
                self.copies.push(user);
                let is_known = op != Op::MemSet || function.as_constant(args[1]).is_some();
                is_known && function.as_constant(args[2]).is_some_and(|length| length <= room.into())
            }
            _ => false,
        }
    }

    /// Returns the slots, old and new, that now hold one value each.
    fn cut(&mut self, function: &mut Function) -> Vec<(Value, Type)> {
        let whole = self.slots.iter().filter(|slot| !slot.escapes && !slot.needs_cutting);
        let mut variables: Vec<_> =
            whole.map(|slot| (slot.address, slot.fields.first().map_or(Type::I8, |it| it.ty))).collect();
        if self.slots.iter().all(|slot| slot.escapes || !slot.needs_cutting) {
            return variables;
        }
        self.share_fields(function);
        self.rewrite(function, Slots::expand_copy);
        for value in function.instructions() {
            if matches!(function[value].op, Op::Load(_) | Op::Store(_))
                && let Some((number, offset)) = self.accessed(function, value)
            {
                let ty = accessed_type(function, value);
                if !ty.is_pair() {
                    self.slots[number].add_field(offset, ty);
                }
            }
        }
        for slot in self.slots.iter_mut().filter(|slot| !slot.escapes && slot.needs_cutting) {
            for Field { offset, ty } in slot.partition(0, slot.bytes) {
                let part =
                    function.create(Op::Alloca { bytes: ty.bytes(), align_log2: 0 }, Type::PTR, Flags::NONE, &[], &[]);
                slot.parts.push(Part { offset, ty, address: part });
                variables.push((part, ty));
            }
        }
        self.rewrite(function, Slots::access_parts);
        super::dead::remove(function);
        variables
    }

    /// Lets each side of a copy know the fields of the other, so that they keep their types.
    fn share_fields(&mut self, function: &Function) {
        for &copy in self.copies.iter().chain(self.copies.iter().rev()) {
            let args = function.args(copy);
            let length = function.as_int(function.args(copy)[2]).unwrap_or(0);
            let Some(a) = self.locate(function, args[0]) else { continue };
            let Some(b) = self.locate(function, args[1]) else { continue };
            for ((from, start), (to, target)) in [(a, b), (b, a)] {
                if self.slots[from].escapes || self.slots[to].escapes {
                    continue;
                }
                for Field { offset, ty } in self.slots[from].fields.clone() {
                    let inside = i64::from(offset) - start;
                    if inside >= 0 && inside + i64::from(ty.bytes()) <= length {
                        self.slots[to].add_field((target + inside) as u32, ty);
                    }
                }
            }
        }
    }

    /// Offers each instruction to `replace`, which may write others before it or in its place.
    fn rewrite(&self, function: &mut Function, replace: fn(&Slots, &mut Cursor<'_>, Value) -> Fate) {
        for block in function.blocks() {
            for value in std::mem::take(&mut function[block].insts) {
                match replace(self, &mut Cursor::new(function, block), value) {
                    Fate::Replaced => function[value].block = Block::NONE,
                    Fate::Stays => function.append(block, value),
                }
            }
        }
    }

    /// The slot that is being cut, and the offset, of an address.
    fn being_cut(&self, function: &Function, address: Value) -> Option<(usize, u32)> {
        let (number, offset) = self.locate(function, address)?;
        (self.slots[number].needs_cutting && !self.slots[number].escapes).then_some((number, offset as u32))
    }

    fn accessed(&self, function: &Function, access: Value) -> Option<(usize, u32)> {
        self.being_cut(function, *function.args(access).first()?)
    }

    /// Turns a copy or a fill into a load and a store for each part.
    fn expand_copy(&self, cursor: &mut Cursor<'_>, value: Value) -> Fate {
        let op = cursor.function[value].op;
        let (Op::MemCpy | Op::MemMove | Op::MemSet, &[to, from, length]) = (op, cursor.function.args(value)) else {
            return Fate::Stays;
        };
        let side = self.being_cut(cursor.function, to).or(self.being_cut(cursor.function, from));
        let Some((number, start)) = side else { return Fate::Stays };
        let Some(length) = cursor.function.as_constant(length) else { return Fate::Stays };
        let parts = self.slots[number].partition(start, start + length as u32);
        let read = |&Field { offset, ty }: &Field| match cursor.function.as_constant(from) {
            Some(byte) if op == Op::MemSet => cursor.constant(ty, byte * (u128::MAX / 255)),
            _ => {
                let address = self.step(cursor, from, offset - start);
                cursor.emit(Op::Load(Access::default()), ty, &[address])
            }
        };
        let contents: Vec<Value> = parts.iter().map(read).collect();
        for (part, contents) in parts.iter().zip(contents) {
            let address = self.step(cursor, to, part.offset - start);
            cursor.emit(Op::Store(Access::default()), Type::VOID, &[address, contents]);
        }
        Fate::Replaced
    }

    /// An address some bytes further, as one step from its base.
    fn step(&self, cursor: &mut Cursor<'_>, address: Value, bytes: u32) -> Value {
        match self.being_cut(cursor.function, address) {
            Some((number, offset)) => cursor.offset(self.slots[number].address, (offset + bytes).into()),
            None => cursor.offset(address, bytes.into()),
        }
    }

    /// Makes a load or a store access the parts that it covers.
    fn access_parts(&self, cursor: &mut Cursor<'_>, value: Value) -> Fate {
        let (Op::Load(_) | Op::Store(_)) = cursor.function[value].op else { return Fate::Stays };
        let Some((number, offset)) = self.accessed(cursor.function, value) else { return Fate::Stays };
        let slot = &self.slots[number];
        let ty = accessed_type(cursor.function, value);
        let fields = [(0, offset), (1, offset + if ty.is_pair() { ty.second_offset() } else { 0 })];
        match cursor.function.args(value).get(1).copied() {
            Some(pair) if ty.is_pair() => {
                for (field, offset) in fields {
                    let contents = cursor.emit(Op::ExtractValue(field), ty.field(field), &[pair]);
                    slot.write(cursor, offset, contents);
                }
            }
            Some(contents) => slot.write(cursor, offset, contents),
            None if ty.is_pair() => {
                let [first, second] = fields.map(|(field, offset)| slot.read(cursor, offset, ty.field(field)));
                let blank = cursor.function.poison(ty);
                let half = cursor.emit(Op::InsertValue(0), ty, &[blank, first]);
                cursor.function.redefine(value, Op::InsertValue(1), Flags::NONE, &[half, second]);
            }
            None => {
                let contents = slot.read(cursor, offset, ty);
                cursor.function.redefine(value, Op::Bitcast, Flags::NONE, &[contents]);
            }
        }
        // A load has been redefined to put its parts together.
        if cursor.ty(value) == Type::VOID { Fate::Replaced } else { Fate::Stays }
    }
}

impl Slot {
    /// Returns false if the access cannot be put together from parts, or passes the slot's end.
    fn add_field(&mut self, offset: u32, ty: Type) -> bool {
        let is_bytes = ty.is_scalar() || !ty.is_bool() && !ty.is_ptr() && ty.bytes() <= 16;
        if self.escapes || !is_bytes || offset.checked_add(ty.bytes()).is_none_or(|end| end > self.bytes) {
            return false;
        }
        if !self.fields.contains(&Field { offset, ty }) {
            self.needs_cutting |= !self.fields.is_empty();
            self.fields.push(Field { offset, ty });
        }
        true
    }

    /// Cuts a range of bytes at the edges of every field. A part that is a scalar field has its type.
    fn partition(&self, mut start: u32, end: u32) -> Vec<Field> {
        let mut parts = Vec::new();
        while start < end {
            let edges = self.fields.iter().flat_map(|&Field { offset, ty }| [offset, offset + ty.bytes()]);
            let room = edges.filter(|&edge| edge > start).fold(end, u32::min) - start;
            let is_exact = |ty: Type| ty.is_scalar() && ty.bits() == 8 * room;
            let field = self.fields.iter().find(|field| field.offset == start && is_exact(field.ty));
            let ty = field.map_or(Type::int(8 << room.ilog2().min(3)), |field| field.ty);
            parts.push(Field { offset: start, ty });
            start += ty.bytes();
        }
        parts
    }

    /// The parts that an access covers, each with the position of its lowest bit.
    fn parts_of(&self, offset: u32, ty: Type) -> impl Iterator<Item = (u128, &Part)> {
        let inside = self.parts.iter().filter(move |part| (offset..offset + ty.bytes()).contains(&part.offset));
        inside.map(move |part| (u128::from(part.offset - offset) * 8, part))
    }

    fn read(&self, cursor: &mut Cursor<'_>, offset: u32, ty: Type) -> Value {
        let mut bits = None;
        for (shift, &Part { ty: part_type, address: slot, .. }) in self.parts_of(offset, ty) {
            let part = cursor.emit(Op::Load(Access::default()), part_type, &[slot]);
            if part_type == ty {
                return part;
            }
            let wide = to_bits(cursor, part, 8 * ty.bytes());
            let shift = cursor.constant(Type::int(8 * ty.bytes()), shift);
            let placed = cursor.flagged(Op::Shl, cursor.ty(wide), Flags::NUW, &[wide, shift]);
            bits = Some(bits.map_or(placed, |lower| cursor.binary(Op::Or, lower, placed)));
        }
        from_bits(cursor, bits.expect("the parts cover every field"), ty)
    }

    fn write(&self, cursor: &mut Cursor<'_>, offset: u32, contents: Value) {
        let ty = cursor.ty(contents);
        for (shift, &Part { ty: part_type, address: slot, .. }) in self.parts_of(offset, ty) {
            let mut part = contents;
            if part_type != ty {
                let bits = to_bits(cursor, contents, 8 * ty.bytes());
                let shifted = cursor.with_constant(Op::LShr, bits, shift);
                part = from_bits(cursor, shifted, part_type);
            }
            cursor.emit(Op::Store(Access::default()), Type::VOID, &[slot, part]);
        }
    }
}

fn to_bits(cursor: &mut Cursor<'_>, value: Value, width: u32) -> Value {
    let ty = cursor.ty(value);
    let bits =
        cursor.emit(if ty.is_ptr() { Op::PtrToInt } else { Op::Bitcast }, Type::int(ty.bits() * ty.lanes()), &[value]);
    cursor.resize(Op::ZExt, bits, width)
}

fn from_bits(cursor: &mut Cursor<'_>, bits: Value, ty: Type) -> Value {
    let low = cursor.resize(Op::ZExt, bits, ty.bits() * ty.lanes());
    cursor.emit(if ty.is_ptr() { Op::IntToPtr } else { Op::Bitcast }, ty, &[low])
}
