//! Reads constants, and turns them into the bytes of a datum or the values of a function.

use super::instructions::find;
use super::tokens::unescape;
use super::types::{Layout, Shape};
use super::{Kind, Position, Reader, Result};
use crate::ir::{Cursor, Data, Op, Pointer, Symbol, Type, Value, sign_extend};

/// The widest integer that may be written as a number.
const MAX_NUMBER_BYTES: u64 = 512;

#[derive(Clone)]
pub(super) enum Constant {
    /// A scalar, or the same bits in each lane. Zero fits any type.
    Bits(u128),
    Poison,
    Undef,
    Address(Symbol, i64),
    Bytes(Vec<u8>),
    Members(Vec<Constant>),
    /// An expression that needs code.
    Apply(Op, Vec<(Type, Constant)>),
}

impl Reader<'_> {
    pub(super) fn constant(&mut self, layout: &Layout) -> Result<Constant> {
        let at = self.tokens.position;
        let kind = self.tokens.kind();
        let ty = if let Shape::Plain(ty) = layout.shape { ty } else { Type::VOID };
        let constant = match self.tokens.advance() {
            "zeroinitializer" => Some(Constant::Bits(0)),
            "poison" => Some(Constant::Poison),
            "undef" => Some(Constant::Undef),
            _ if matches!(layout.shape, Shape::Foreign(_)) => {
                return self.tokens.unsupported(at, "a constant of a float type other than `float` and `double`");
            }
            word if matches!(layout.shape, Shape::Wide(_)) => wide_number(word, layout),
            "null" => (ty == Type::PTR).then_some(Constant::Bits(0)),
            word @ ("true" | "false") => (ty == Type::I1).then_some(Constant::Bits((word == "true").into())),
            "c" => self.string(layout)?,
            _ if kind == Kind::Global => {
                let address = self.address(at)?;
                (ty == Type::PTR).then_some(address)
            }
            // An aggregate of one member is held as that member.
            open @ ("{" | "[") if ty != Type::VOID => {
                match self.nested(|reader| reader.members(open, &Layout::array(1, layout.clone())))? {
                    Constant::Members(mut members) => members.pop(),
                    _ => None,
                }
            }
            open if kind == Kind::Open => Some(self.nested(|reader| reader.members(open, layout))?),
            word if word.starts_with(|first: char| first.is_ascii_lowercase()) => {
                self.nested(|reader| reader.expression(word, ty))?
            }
            word => number(word, ty).map(Constant::Bits),
        };
        constant.map(Ok).unwrap_or_else(|| {
            self.tokens.position = at;
            match layout.value_type() {
                Some(ty) => self.tokens.expected(format_args!("a value of type {ty}")),
                None => self.tokens.expected("a constant of the aggregate's type"),
            }
        })
    }

    fn address(&self, at: Position) -> Result<Constant> {
        let name = self.tokens.name_at(at);
        match (self.addresses.get(&name), self.absolute_addresses.get(&name)) {
            (Some(&(symbol, offset)), _) => {
                self.unusable.get(&symbol).cloned().map_or(Ok(Constant::Address(symbol, offset)), Err)
            }
            (_, Some(&address)) => Ok(Constant::Bits(address)),
            _ => self.tokens.fail_at(at, format_args!("`{}` is not declared", self.tokens.text_at(at))),
        }
    }

    fn string(&mut self, layout: &Layout) -> Result<Option<Constant>> {
        let at = self.tokens.take(Kind::String, "a string")?;
        let bytes = unescape(self.tokens.text_at(at));
        let fits =
            matches!(layout.shape, Shape::Array(count, _) if count == layout.size && count == bytes.len() as u64);
        Ok(fits.then(|| Constant::Bytes(bytes.into())))
    }

    fn members(&mut self, open: &str, layout: &Layout) -> Result<Constant> {
        let start = self.tokens.position - 1;
        let is_packed = open == "<" && self.tokens.eat("{");
        let close = match open {
            "[" => "]",
            "<" if !is_packed => ">",
            _ => "}",
        };
        let mut index = 0;
        let members = self.list(close, |reader| {
            let at = reader.tokens.position;
            let written = reader.layout()?;
            let member = layout.member(index).map(|(_, member)| member);
            index += 1;
            match member.filter(|it| it.size == written.size && it.value_type() == written.value_type()) {
                Some(member) => reader.constant(&member),
                None => reader.tokens.fail_at(at, "this member does not fit the constant's type"),
            }
        })?;
        if is_packed {
            self.tokens.expect(">")?;
        }
        if index != layout.member_count() || index == 0 && matches!(layout.shape, Shape::Plain(_)) {
            return self.tokens.fail_at(start, "the constant has the wrong number of members for its type");
        }
        Ok(Constant::Members(members))
    }

    fn typed_constant(&mut self) -> Result<(Type, Constant)> {
        let at = self.tokens.position;
        match self.value_type()? {
            ty if ty.is_scalar() => Ok((ty, self.constant(&Layout::plain(ty))?)),
            ty => self.tokens.unsupported(at, format_args!("a constant expression of type {ty}")),
        }
    }

    /// The expression that starts with `word`, if it has type `ty`.
    fn expression(&mut self, word: &str, ty: Type) -> Result<Option<Constant>> {
        let at = self.tokens.position - 1;
        let cast = find(Op::CAST_INSTRUCTIONS, word);
        let binary = find(Op::BINARY_INSTRUCTIONS, word);
        if matches!(word, "blockaddress" | "dso_local_equivalent" | "addrspacecast" | "ptrtoaddr") {
            return self.tokens.unsupported(at, format_args!("`{word}`"));
        }
        if cast.or(binary).is_none() && !matches!(word, "splat" | "getelementptr") {
            return Ok(None);
        }
        self.flags();
        if self.tokens.eat("inrange") {
            self.tokens.skip()?;
        }
        self.tokens.expect("(")?;
        if word == "getelementptr" {
            let address = self.constant_address()?;
            return Ok((ty == Type::PTR).then_some(address));
        }
        let (from, operand) = self.typed_constant()?;
        let constant = if let Some(op) = cast {
            self.tokens.expect("to")?;
            (self.operand_type()? == ty).then(|| match (op, operand) {
                (Op::IntToPtr, Constant::Bits(bits)) => Constant::Bits(bits & ty.ones()),
                (Op::Bitcast, operand) if from == ty => operand,
                (_, operand) => Constant::Apply(op, vec![(from, operand)]),
            })
        } else if let Some(op) = binary {
            self.tokens.expect(",")?;
            let right = self.typed_constant()?;
            (from == ty).then(|| Constant::Apply(op, vec![(from, operand), right]))
        } else {
            (ty.is_vector() && ty.element() == from).then(|| match operand {
                Constant::Bits(_) | Constant::Poison | Constant::Undef => operand,
                _ => Constant::Apply(Op::Splat, vec![(from, operand)]),
            })
        };
        self.tokens.expect(")").map(|()| constant)
    }

    fn constant_address(&mut self) -> Result<Constant> {
        let mut layout = self.layout()?;
        self.tokens.expect(",")?;
        let (base_type, base) = self.typed_constant()?;
        let mut offset: Option<u64> = None;
        while self.tokens.next_item(")", false)? {
            let at = self.tokens.position;
            let (ty, Constant::Bits(bits)) = self.typed_constant()? else {
                return self.tokens.unsupported(at, "an index that is a constant expression");
            };
            let index = sign_extend(bits, ty.bits()) as u64;
            let step =
                if offset.is_none() { Some((layout.size.wrapping_mul(index), layout)) } else { layout.member(index) };
            let Some((bytes, member)) = step else { return self.tokens.fail_at(at, "the type has no such member") };
            offset = Some(offset.unwrap_or(0).wrapping_add(bytes));
            layout = member;
        }
        let offset = offset.unwrap_or(0);
        Ok(match base {
            Constant::Address(symbol, start) => Constant::Address(symbol, start.wrapping_add(offset as i64)),
            Constant::Bits(start) => Constant::Bits((start as u64).wrapping_add(offset).into()),
            _ => Constant::Apply(Op::Gep(1), vec![(base_type, base), (Type::I64, Constant::Bits(offset.into()))]),
        })
    }
}

fn number(word: &str, ty: Type) -> Option<u128> {
    if !ty.is_scalar() || ty.is_ptr() {
        return None;
    }
    if ty.is_int() {
        let bits = word.parse::<i128>().map(|signed| signed as u128).or_else(|_| word.parse()).ok()?;
        let fits = bits <= ty.ones() || sign_extend(bits, ty.bits()) as u128 == bits;
        return fits.then_some(bits & ty.ones());
    }
    let bits = match word.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok()?,
        None => word.parse::<f64>().ok()?.to_bits(),
    };
    let number = f64::from_bits(bits);
    // A conversion would make a signalling NaN quiet.
    let narrow_nan = (bits >> 63) << 31 | 0xff << 23 | (bits >> 29 & 0x7f_ffff);
    Some(if ty == Type::F32 && number.is_nan() { narrow_nan.into() } else { ty.float_bits(number) })
}

/// The words of a decimal number.
fn wide_number(text: &str, layout: &Layout) -> Option<Constant> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    if layout.size > MAX_NUMBER_BYTES || digits.len() as u64 > 3 * MAX_NUMBER_BYTES {
        return None;
    }
    let mut words = vec![0_u64; layout.member_count() as usize];
    let mut multiply_add = |flipped: u64, factor: u128, mut carry: u128| {
        for word in &mut words {
            carry += u128::from(*word ^ flipped) * factor;
            *word = carry as u64;
            carry >>= 64;
        }
    };
    for digit in digits.chars() {
        multiply_add(0, 10, digit.to_digit(10)?.into());
    }
    if digits != text {
        multiply_add(u64::MAX, 1, 1);
    }
    let member = |(index, word)| Some(Constant::Bits(u128::from(word) & layout.member(index)?.1.value_type()?.ones()));
    (0..).zip(words).map(member).collect::<Option<_>>().map(Constant::Members)
}

impl Constant {
    /// The lanes of a vector of numbers, where an undefined one is `None`.
    pub fn lanes(&self, count: u32) -> Option<Vec<Option<u64>>> {
        let lane = |constant: &Constant| match *constant {
            Constant::Bits(bits) => Some(Some(bits as u64)),
            Constant::Poison | Constant::Undef => Some(None),
            _ => None,
        };
        match self {
            Constant::Members(lanes) => lanes.iter().map(lane).collect(),
            uniform => Some(vec![lane(uniform)?; count as usize]),
        }
    }

    /// The two addresses of `trunc (sub (ptrtoint to, ptrtoint from))`.
    fn distance(&self) -> Option<[(Symbol, i64); 2]> {
        let difference = self.operand(Op::Trunc, 0)?;
        let address = |side: usize| match *difference.operand(Op::Sub, side)?.operand(Op::PtrToInt, 0)? {
            Constant::Address(symbol, offset) => Some((symbol, offset)),
            _ => None,
        };
        Some([address(0)?, address(1)?])
    }

    fn operand(&self, op: Op, index: usize) -> Option<&Constant> {
        match self {
            Constant::Apply(applied, operands) if *applied == op => operands.get(index).map(|(_, operand)| operand),
            _ => None,
        }
    }

    /// Writes the constant at an offset into a datum, unless it holds an expression that only code could compute.
    pub fn write(&self, layout: &Layout, (own, offset): (Symbol, u64), data: &mut Data) -> Option<()> {
        let mut put = |bytes: &[u8], offset: u64| {
            let all = data.bytes.get_or_insert_default();
            let range = offset as usize..offset as usize + bytes.len();
            all.resize(all.len().max(range.end), 0);
            all[range].copy_from_slice(bytes);
        };
        match (self, &layout.shape) {
            (Constant::Bits(0) | Constant::Poison | Constant::Undef, _) => {}
            (_, Shape::Plain(ty)) if ty.is_vector() && ty.is_bool() => return None,
            (Constant::Bits(bits), Shape::Plain(ty)) => {
                put(&bits.to_le_bytes()[..ty.element().bytes() as usize].repeat(ty.lanes() as usize), offset);
            }
            (Constant::Bytes(bytes), _) => put(bytes, offset),
            (&Constant::Address(target, addend), _) => {
                put(&[0; 8], offset);
                data.pointers.push(Pointer { offset, target, addend, is_relative: false });
            }
            (Constant::Apply(Op::Trunc, _), Shape::Plain(Type::I32)) => {
                let [(target, to), (origin, from)] = self.distance()?;
                if origin != own {
                    return None;
                }
                put(&[0; 4], offset);
                let addend = to.wrapping_sub(from).wrapping_add(offset as i64);
                data.pointers.push(Pointer { offset, target, addend, is_relative: true });
            }
            (Constant::Members(members), _) => {
                for (index, constant) in (0..).zip(members) {
                    let (start, member) = layout.member(index)?;
                    constant.write(&member, (own, offset + start), data)?;
                }
            }
            (Constant::Apply(Op::PtrToInt, operands), Shape::Plain(Type::I64)) => {
                operands[0].1.write(layout, (own, offset), data)?;
            }
            _ => return None,
        }
        Some(())
    }

    /// The constant as a value; `cursor` gets the instructions that it needs, if any.
    pub fn value(&self, ty: Type, cursor: &mut Cursor<'_>) -> Value {
        match self {
            Constant::Bits(bits) => cursor.constant(ty, *bits),
            Constant::Poison => cursor.function.poison(ty),
            Constant::Undef => cursor.function.leaf(Op::Undef, ty),
            &Constant::Address(symbol, offset) => {
                let address = cursor.function.leaf(Op::Address(symbol), ty);
                if offset == 0 { address } else { cursor.offset(address, offset) }
            }
            Constant::Bytes(bytes) => {
                Constant::Members(bytes.iter().map(|&byte| Constant::Bits(byte.into())).collect()).value(ty, cursor)
            }
            Constant::Members(fields) if ty.is_pair() => {
                let mut pair = cursor.function.poison(ty);
                for (index, field) in (0..).zip(fields) {
                    let field = field.value(ty.field(index), cursor);
                    pair = cursor.emit(Op::InsertValue(index), ty, &[pair, field]);
                }
                pair
            }
            Constant::Members(lanes) => {
                let is_wide = ty.has_wide_lanes();
                let word = |lane: &Constant| match *lane {
                    Constant::Bits(bits) if !is_wide => bits as u64,
                    _ => 0,
                };
                let mut vector = cursor.function.vector_constant(ty, lanes.iter().map(word));
                for (index, lane) in (0..).zip(lanes) {
                    if is_wide || matches!(lane, Constant::Address(..) | Constant::Apply(..)) {
                        let lane = lane.value(ty.element(), cursor);
                        vector = cursor.insert_lane(vector, lane, index);
                    }
                }
                vector
            }
            Constant::Apply(op, operands) => {
                let args: Vec<Value> = operands.iter().map(|(ty, operand)| operand.value(*ty, cursor)).collect();
                cursor.emit(*op, ty, &args)
            }
        }
    }
}
