//! Structs, arrays and very wide integers as values. One that has no type in the IR is held as its *parts*: the largest
//! members that have. In a call it travels as the scalars and vectors of those, one after the other.

use std::rc::Rc;

use smallvec::SmallVec;

use super::body::{Body, Made};
use super::constants::Constant;
use super::convention::AAPCS64_REGISTERS;
use super::types::{Layout, Shape};
use super::{Kind, Position, Reader, Result};
use crate::ir::{Access, Architecture, Block, Cursor, Flags, Op, Spread, Type, Value};

const MAX_PARTS: usize = 4096;
/// The registers that LLVM has for the fields of a result. Only the first two vector registers take scalar floats.
const INTEGER_RESULTS: usize = 3;
const VECTOR_RESULTS: usize = 4;
const FLOAT_RESULTS: usize = 2;
const X87_RESULTS: usize = 2;

/// The type of any value.
#[derive(Clone)]
pub(super) struct Whole {
    pub layout: Layout,
    /// Each with its offset.
    pub parts: SmallVec<[(u64, Type); 1]>,
}

pub(super) type Parts = SmallVec<[Value; 1]>;

/// How a result travels.
#[derive(Clone)]
pub(super) enum Returned {
    /// As nothing, or as one value of the IR.
    Direct(Type),
    Spread(Spread),
    /// Through a pointer that is passed first, and given back.
    InMemory,
}

impl Returned {
    /// The result's type in the IR.
    pub fn ty(&self) -> Type {
        match *self {
            Returned::Direct(ty) => ty,
            Returned::Spread(_) => Type::VOID,
            Returned::InMemory => Type::PTR,
        }
    }

    pub fn spread(&self) -> Option<Spread> {
        if let Returned::Spread(spread) = self { Some(spread.clone()) } else { None }
    }
}

impl Whole {
    /// Its type in the IR, if it has one.
    pub fn plain(&self) -> Option<Type> {
        self.layout.value_type()
    }

    /// The types in which it travels.
    pub fn pieces(&self) -> Vec<Type> {
        if let Some(ty) = self.plain() {
            return vec![ty];
        }
        let halves = |ty: Type| if ty.bits() > 64 { vec![Type::I64; 2] } else { vec![ty] };
        self.parts.iter().flat_map(|&(_, ty)| ty.fields()).flat_map(halves).collect()
    }
}

/// Adds the parts of a layout at an offset. It fails with what cannot be held.
fn add_parts(layout: &Layout, offset: u64, parts: &mut SmallVec<[(u64, Type); 1]>) -> std::result::Result<(), String> {
    match (layout.value_type(), &layout.shape) {
        _ if parts.len() == MAX_PARTS => return Err(format!("a value of more than {MAX_PARTS} members")),
        (Some(ty), _) => parts.push((offset, ty)),
        (_, Shape::Foreign(name)) => return Err(format!("the type `{name}`")),
        _ if layout.size == 0 => {}
        _ => {
            for (start, member) in (0..layout.member_count()).filter_map(|index| layout.member(index)) {
                add_parts(&member, offset + start, parts)?;
            }
        }
    }
    Ok(())
}

impl Reader<'_> {
    /// The type of any value, or `void`.
    pub(super) fn whole(&mut self) -> Result<Whole> {
        let at = self.tokens.position;
        let layout = self.layout()?;
        self.whole_of(layout, at)
    }

    fn whole_of(&self, layout: Layout, at: Position) -> Result<Whole> {
        let mut parts = SmallVec::new();
        add_parts(&layout, 0, &mut parts).or_else(|what| self.tokens.unsupported(at, what))?;
        Ok(Whole { layout, parts })
    }

    /// The same, but not `void`.
    pub(super) fn operand_whole(&mut self) -> Result<Whole> {
        if self.tokens.peek() == "void" { self.tokens.expected("the type of a value") } else { self.whole() }
    }

    /// How LLVM returns a value whose type is written at `at`.
    pub(super) fn returned(&mut self, whole: &Whole, at: Position) -> Result<Returned> {
        let pieces = whole.pieces();
        match pieces[..] {
            [] => return Ok(Returned::Direct(Type::VOID)),
            [only] => return Ok(Returned::Direct(only)),
            [a, b] if a.is_scalar() && b.is_scalar() => return Ok(Returned::Direct(Type::pair(a, b))),
            _ => {}
        }
        let is_arm = self.module.abi.architecture() == Architecture::AArch64;
        let fills_a_register = |ty: &Type| !ty.is_bool() && (ty.bytes() == 16 || is_arm && ty.bytes() == 8);
        if let Some(ty) = pieces.iter().find(|ty| ty.is_vector() && !fills_a_register(ty)) {
            return self.tokens.unsupported(at, format_args!("a result of several members that has a {ty}"));
        }
        let [mut integers, mut vectors, mut x87] = [0; 3];
        for ty in &pieces {
            match (ty.is_vector(), ty.is_float()) {
                (false, false) => integers += 1,
                (false, true) if !is_arm && vectors >= FLOAT_RESULTS => x87 += 1,
                _ => vectors += 1,
            }
        }
        let exceeds_x86 = integers > INTEGER_RESULTS || vectors > VECTOR_RESULTS || x87 > X87_RESULTS;
        if is_arm || exceeds_x86 {
            self.module.bound_by = Some("a result of several members");
        }
        if if is_arm { integers.max(vectors) > AAPCS64_REGISTERS as usize } else { exceeds_x86 } {
            return Ok(Returned::InMemory);
        }
        if x87 > 0 {
            return self.tokens.unsupported(at, "a result that LLVM leaves partly in x87 registers");
        }
        let widened = |ty: Type| if ty.is_scalar() && ty.is_int() { Type::I64 } else { ty };
        Ok(Returned::Spread(Spread(pieces.into_iter().map(widened).collect())))
    }
}

impl Body<'_, '_> {
    /// Reads a value of any type.
    pub fn parts(&mut self, whole: &Whole) -> Result<Parts> {
        if let Some(ty) = whole.plain() {
            return Ok(Parts::from_elem(self.value(ty)?, 1));
        }
        let at = self.reader.tokens.position;
        self.reader.count_values(at, whole.parts.len())?;
        if self.reader.tokens.kind() != Kind::Local {
            let constant = self.reader.constant(&whole.layout)?;
            let mut parts = Parts::new();
            add_constant(&constant, &whole.layout, &mut Cursor::new(&mut self.function, Block::ENTRY), &mut parts);
            return Ok(parts);
        }
        self.reader.tokens.advance();
        let known: Option<Rc<[Value]>> = self.aggregates.get(&self.reader.tokens.name_at(at)).cloned();
        let Some(parts) = known else {
            return Ok(whole.parts.iter().enumerate().map(|(part, it)| self.stand_in(it.1, at, Some(part))).collect());
        };
        if !parts.iter().map(|&part| self.function.ty(part)).eq(whole.parts.iter().map(|part| part.1)) {
            return self
                .reader
                .tokens
                .fail_at(at, format_args!("`{}` has another type", self.reader.tokens.text_at(at)));
        }
        Ok(parts[..].into())
    }

    /// Reads a type and a value.
    pub fn whole_operand(&mut self) -> Result<(Whole, Parts)> {
        let whole = self.reader.operand_whole()?;
        let parts = self.parts(&whole)?;
        Ok((whole, parts))
    }

    pub fn load_parts(&mut self, whole: &Whole, address: Value, access: Access) -> Parts {
        let load = |&(offset, ty): &(u64, Type)| {
            let (address, access) = self.place_of_part(address, offset, access);
            self.append(Op::Load(access), ty, Flags::NONE, &[address], &[])
        };
        whole.parts.iter().map(load).collect()
    }

    /// Returns the stores.
    pub fn store_parts(&mut self, whole: &Whole, parts: &[Value], address: Value, access: Access) -> Parts {
        let store = |(&(offset, _), &part): (&(u64, Type), &Value)| {
            let (address, access) = self.place_of_part(address, offset, access);
            self.append(Op::Store(access), Type::VOID, Flags::NONE, &[address, part], &[])
        };
        whole.parts.iter().zip(parts).map(store).collect()
    }

    fn place_of_part(&mut self, address: Value, offset: u64, access: Access) -> (Value, Access) {
        let align_log2 = access.align_log2.min(offset.trailing_zeros() as u8);
        (self.constant_step(address, offset, Flags::INBOUNDS), Access { align_log2, ..access })
    }

    /// Reads the rest of an `extractvalue` or an `insertvalue`.
    pub(super) fn member_access(&mut self, inserts: bool) -> Result<Made> {
        let at = self.reader.tokens.position;
        let (whole, mut parts) = self.whole_operand()?;
        let new =
            if inserts { Some(self.reader.tokens.expect(",").and_then(|()| self.whole_operand())?) } else { None };
        let mut layout = whole.layout.clone();
        let mut offset = 0;
        // The field of a pair, if the indices lead into one.
        let mut field = None;
        self.reader.tokens.expect(",")?;
        while {
            let index = self.reader.tokens.number::<u64>()?;
            let has_members = matches!(layout.shape, Shape::Array(..) | Shape::Struct(_));
            let Some((start, member)) = layout.member(index).filter(|_| has_members && index < layout.member_count())
            else {
                let ty = layout.value_type().map_or("the aggregate".into(), |ty| ty.to_string());
                return self.reader.tokens.fail_at(at, format_args!("{ty} has no field {index}"));
            };
            if layout.value_type().is_some_and(Type::is_pair) {
                field = Some(index as u8)
            } else {
                offset += start
            }
            layout = member;
            self.reader.tokens.eat_operand_comma()
        } {}
        let member = self.reader.whole_of(layout, at)?;
        let first = whole.parts.partition_point(|part| part.0 < offset);
        let range = first..first + member.parts.len();
        let Some((_, new)) = new else {
            let mut taken = Parts::from_slice(&parts[range]);
            if let Some(field) = field {
                taken[0] = self.cursor().emit(Op::ExtractValue(field), member.parts[0].1, &taken);
            }
            return Ok(Made::of(&member, taken));
        };
        if !new.iter().map(|&part| self.function.ty(part)).eq(member.parts.iter().map(|part| part.1)) {
            let ty = member.plain().map_or("another type".into(), |ty| format!("type {ty}"));
            return self.reader.tokens.fail_at(at, format_args!("the field has {ty}"));
        }
        match field {
            Some(field) => {
                parts[first] = self.cursor().emit(Op::InsertValue(field), whole.parts[first].1, &[parts[first], new[0]])
            }
            None => parts[range].copy_from_slice(&new),
        }
        Ok(Made::of(&whole, parts))
    }

    /// The values in which some parts travel.
    pub fn take_apart(&mut self, whole: &Whole, parts: &[Value]) -> Vec<Value> {
        if whole.plain().is_some() {
            return parts.to_vec();
        }
        self.flatten(whole, parts)
    }

    /// Its vectors, and its scalars of at most a word.
    pub fn flatten(&mut self, whole: &Whole, parts: &[Value]) -> Vec<Value> {
        let cursor = &mut self.cursor();
        let mut pieces = Vec::new();
        for (&part, &(_, ty)) in parts.iter().zip(&whole.parts) {
            for (index, field) in (0..).zip(ty.fields()) {
                let value = if ty.is_pair() { cursor.emit(Op::ExtractValue(index), field, &[part]) } else { part };
                if field.bits() > 64 {
                    let high = cursor.with_constant(Op::LShr, value, 64);
                    pieces.extend([value, high].map(|half| cursor.resize(Op::ZExt, half, 64)));
                } else {
                    pieces.push(value);
                }
            }
        }
        pieces
    }

    /// The parts that some values stand for. Integers may have come wider than they are.
    pub fn put_together(&mut self, whole: &Whole, pieces: &[Value]) -> Parts {
        if whole.plain().is_some() {
            return pieces.into();
        }
        let cursor = &mut self.cursor();
        let mut pieces = pieces.iter().copied();
        let mut next = |cursor: &mut Cursor<'_>, ty: Type| {
            let piece = pieces.next().expect("each field has its pieces");
            if ty.is_int() { cursor.resize(Op::ZExt, piece, ty.bits()) } else { piece }
        };
        let part = |&(_, ty): &(u64, Type)| {
            let mut part = cursor.function.poison(ty);
            for (index, field) in (0..).zip(ty.fields()) {
                let mut value = next(cursor, field);
                if field.bits() > 64 {
                    let high = next(cursor, field);
                    let raised = cursor.with_constant(Op::Shl, high, 64);
                    value = cursor.binary(Op::Or, value, raised);
                }
                part = if ty.is_pair() { cursor.emit(Op::InsertValue(index), ty, &[part, value]) } else { value };
            }
            part
        };
        whole.parts.iter().map(part).collect()
    }

    /// What a `ret` of some parts gives in the IR, once the rest has gone through the first parameter.
    pub fn give_result(&mut self, whole: &Whole, parts: &[Value], how: &Returned) -> Option<Value> {
        let room = Value(0);
        if let Returned::InMemory = how {
            self.store_parts(whole, parts, room, Access::default());
            return Some(room);
        }
        let pieces = self.take_apart(whole, parts);
        let cursor = &mut self.cursor();
        match (how, &pieces[..]) {
            (Returned::Spread(spread), _) => {
                for ((offset, ty), piece) in spread.fields().zip(pieces) {
                    let piece = if ty == Type::I64 { cursor.resize(Op::ZExt, piece, 64) } else { piece };
                    let address = cursor.offset(room, offset.into());
                    cursor.emit(Op::Store(Access::default()), Type::VOID, &[address, piece]);
                }
                None
            }
            (_, &[first, second]) => {
                let blank = cursor.function.poison(how.ty());
                let half = cursor.emit(Op::InsertValue(0), how.ty(), &[blank, first]);
                Some(cursor.emit(Op::InsertValue(1), how.ty(), &[half, second]))
            }
            _ => pieces.first().copied(),
        }
    }

    /// The stack slot through which a call's result comes, if it needs one.
    pub fn room_for_result(&mut self, whole: &Whole, how: &Returned) -> Option<Value> {
        let (bytes, align_log2) = match how {
            Returned::Direct(_) => return None,
            Returned::Spread(spread) => (spread.extent().bytes, spread.extent().align_log2),
            Returned::InMemory => (whole.layout.size as u32, whole.layout.align.ilog2() as u8),
        };
        Some(Cursor::new(&mut self.function, Block::ENTRY).emit(Op::Alloca { bytes, align_log2 }, Type::PTR, &[]))
    }

    /// The parts of what a call has given, directly or in `room`.
    pub fn take_result(&mut self, whole: &Whole, how: &Returned, call: Value, room: Option<Value>) -> Parts {
        let cursor = &mut self.cursor();
        let pieces: Vec<Value> = match (how, room) {
            (Returned::Spread(spread), Some(room)) => {
                let load = |(offset, ty): (u32, Type)| {
                    let address = cursor.offset(room, offset.into());
                    cursor.emit(Op::Load(Access::default()), ty, &[address])
                };
                spread.fields().map(load).collect()
            }
            (_, Some(room)) => return self.load_parts(whole, room, Access::default()),
            _ if how.ty().is_pair() && whole.plain().is_none() => {
                (0..2).map(|field| cursor.emit(Op::ExtractValue(field), how.ty().field(field), &[call])).collect()
            }
            _ => vec![call],
        };
        self.put_together(whole, &pieces)
    }
}

fn add_constant(constant: &Constant, layout: &Layout, cursor: &mut Cursor<'_>, parts: &mut Parts) {
    if let Some(ty) = layout.value_type() {
        let constant = match constant {
            Constant::Members(only) if layout.sole_member().is_some() => &only[0],
            Constant::Bytes(only) if layout.sole_member().is_some() => &Constant::Bits(only[0].into()),
            _ => constant,
        };
        return parts.push(constant.value(ty, cursor));
    }
    for index in (0..layout.member_count()).take_while(|_| layout.size > 0) {
        let (_, member) = layout.member(index).expect("the index is below the count");
        match constant {
            Constant::Members(members) => add_constant(&members[index as usize], &member, cursor, parts),
            Constant::Bytes(bytes) => {
                add_constant(&Constant::Bits(bytes[index as usize].into()), &member, cursor, parts)
            }
            uniform => add_constant(uniform, &member, cursor, parts),
        }
    }
}
