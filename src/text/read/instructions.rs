//! Reads instructions other than calls. Their types are left for the verifier to check.

use rustc_hash::FxHashMap;

use super::body::Body;
use super::types::Shape;
use super::{Layout, Reader, Result};
use crate::ir::{Access, Block, Flags, FloatPredicate, IntPredicate, Op, POISON_LANE, Type, Value};

const MAX_ALLOCA_BYTES: u64 = 256 << 20;

#[rustfmt::skip]
const OTHER_OPERATIONS: [&str; 17] = [
    "icmp", "fcmp", "getelementptr", "shufflevector", "extractvalue", "insertvalue", "load", "store", "alloca", "call",
    "tail", "notail", "fneg", "freeze", "select", "extractelement", "insertelement",
];
const CONTROL: [&str; 5] = ["phi", "br", "switch", "ret", "unreachable"];

#[rustfmt::skip]
const REFUSED: [&str; 15] = [
    "invoke", "callbr", "indirectbr", "resume", "landingpad", "catchswitch", "catchret", "cleanupret", "catchpad",
    "cleanuppad", "atomicrmw", "cmpxchg", "fence", "va_arg", "addrspacecast",
];

pub(super) fn is_operation(word: &str) -> bool {
    [&OTHER_OPERATIONS[..], &CONTROL, &REFUSED].iter().any(|words| words.contains(&word))
        || find(Op::BINARY_INSTRUCTIONS, word).or(find(Op::CAST_INSTRUCTIONS, word)).is_some()
}

pub(super) fn find(table: &[(Op, &str)], word: &str) -> Option<Op> {
    table.iter().find(|(_, name)| *name == word).map(|&(op, _)| op)
}

impl Reader<'_> {
    pub(super) fn flags(&mut self) -> Flags {
        let mut flags = Flags::NONE;
        loop {
            match Flags::KEYWORDS.iter().find(|(_, word)| *word == self.tokens.peek()) {
                Some(&(flag, _)) => flags = flags | flag,
                None if matches!(self.tokens.peek(), "nusw" | "samesign") => {}
                None => return flags,
            }
            self.tokens.advance();
        }
    }

    /// Reads `, align N`, or else gives the natural alignment of `layout`.
    fn trailing_alignment(&mut self, layout: &Layout) -> Result<u8> {
        match self.tokens.text_at(self.tokens.position + 1) {
            "align" if self.tokens.eat(",") && self.tokens.eat("align") => self.tokens.alignment(),
            _ => Ok(layout.align.ilog2() as u8),
        }
    }

    fn predicate<T>(&mut self, from_keyword: fn(&str) -> Option<T>) -> Result<T> {
        let Some(predicate) = from_keyword(self.tokens.peek()) else { return self.tokens.expected("a predicate") };
        self.tokens.advance();
        Ok(predicate)
    }
}

impl Body<'_, '_> {
    /// Reads one instruction, and returns what stands for it, unless it is dropped.
    pub(super) fn instruction(&mut self) -> Result<Option<Value>> {
        let at = self.reader.tokens.position;
        let word = self.reader.tokens.advance();
        if matches!(word, "tail" | "notail") {
            self.reader.tokens.expect("call")?;
        }
        let flags = self.reader.flags();
        Ok(Some(match word {
            "call" | "tail" | "notail" => return self.call(flags),
            "getelementptr" => self.element_address(flags)?,
            "load" | "store" => self.memory_access(word == "load")?,
            "alloca" => self.alloca()?,
            "phi" => self.phi(flags)?,
            "br" => self.branch()?,
            "switch" => self.switch()?,
            "ret" => {
                let returned =
                    if self.reader.tokens.eat("void") { self.returned_struct } else { Some(self.operand()?) };
                self.append(Op::Return, Type::VOID, flags, returned.as_slice(), &[])
            }
            "unreachable" => {
                self.function[self.block].cold |= self.block != Block::ENTRY;
                self.append(Op::Unreachable, Type::VOID, flags, &[], &[])
            }
            "shufflevector" => self.shuffle()?,
            "extractvalue" | "insertvalue" => self.field_access(word == "insertvalue")?,
            _ if REFUSED.contains(&word) || word == "musttail" => {
                return self.reader.tokens.unsupported(at, format_args!("`{word}`"));
            }
            _ => {
                let Some((op, ty, args)) = self.computation(word)? else {
                    self.reader.tokens.position = at;
                    return self.reader.tokens.expected("an instruction");
                };
                self.append(op, ty, flags, &args, &[])
            }
        }))
    }

    /// The operation, result type and operands of an instruction that only computes.
    fn computation(&mut self, word: &str) -> Result<Option<(Op, Type, Vec<Value>)>> {
        let cast = if word == "ptrtoaddr" { Some(Op::PtrToInt) } else { find(Op::CAST_INSTRUCTIONS, word) };
        if let Some(op) = cast {
            let value = self.operand()?;
            self.reader.tokens.expect("to")?;
            return Ok(Some((op, self.reader.operand_type()?, vec![value])));
        }
        let (op, args) = match word {
            "icmp" => (Op::ICmp(self.reader.predicate(IntPredicate::from_keyword)?), self.like_operands()?),
            "fcmp" => (Op::FCmp(self.reader.predicate(FloatPredicate::from_keyword)?), self.like_operands()?),
            "fneg" => (Op::FNeg, self.operands(1)?),
            "freeze" => (Op::Freeze, self.operands(1)?),
            "select" => (Op::Select, self.operands(3)?),
            "extractelement" => (Op::ExtractLane, self.operands(2)?),
            "insertelement" => (Op::InsertLane, self.operands(3)?),
            _ => match find(Op::BINARY_INSTRUCTIONS, word) {
                Some(op) => (op, self.like_operands()?),
                None => return Ok(None),
            },
        };
        let first = self.function.ty(args[0]);
        let ty = match op {
            Op::ICmp(_) | Op::FCmp(_) => first.as_bool(),
            Op::Select => self.function.ty(args[1]),
            Op::ExtractLane => first.element(),

            _ => first,
        };
        Ok(Some((op, ty, args)))
    }

    /// An aggregate of one member is held as that member.
    fn field_access(&mut self, inserts: bool) -> Result<Value> {
        let at = self.reader.tokens.position;
        let layout = self.reader.layout()?;
        self.reader.tokens.position = at;
        let args = self.operands(1 + usize::from(inserts))?;
        self.reader.tokens.expect(",")?;
        let field = self.reader.tokens.number::<u8>()?;
        let whole = self.function.ty(args[0]);
        if field == 0 && layout.sole_member().is_some() {
            let member = args[usize::from(inserts)];
            if self.function.ty(member) != whole {
                return self.reader.tokens.fail_at(at, format_args!("the field has type {whole}"));
            }
            return Ok(self.unchanged(member));
        }
        if !whole.is_pair() || field >= 2 {
            return self.reader.tokens.fail_at(at, format_args!("{whole} has no field {field}"));
        }
        if inserts {
            return Ok(self.cursor().emit(Op::InsertValue(field), whole, &args));
        }
        Ok(self.cursor().emit(Op::ExtractValue(field), whole.field(field), &args))
    }

    /// Reads operands that each have their type.
    fn operands(&mut self, count: usize) -> Result<Vec<Value>> {
        let mut operands = vec![self.operand()?];
        while operands.len() < count {
            self.reader.tokens.expect(",")?;
            operands.push(self.operand()?);
        }
        Ok(operands)
    }

    /// Reads two operands that share one type.
    fn like_operands(&mut self) -> Result<Vec<Value>> {
        let left = self.operand()?;
        self.reader.tokens.expect(",")?;
        Ok(vec![left, self.value(self.function.ty(left))?])
    }

    /// Makes one step for each variable index, and one for each run of constant ones.
    fn element_address(&mut self, flags: Flags) -> Result<Value> {
        let mut layout = self.reader.layout()?;
        self.reader.tokens.expect(",")?;
        let base = self.operand()?;
        let mut address = base;
        let mut shape = self.function.ty(base);
        let mut offset = 0_u64;
        let mut is_first = true;
        while self.reader.tokens.eat_operand_comma() {
            let at = self.reader.tokens.position;
            let index = self.operand()?;
            let ty = self.function.ty(index);
            let known = if ty.is_int() { self.function.as_int(index).map(|number| number as u64) } else { None };
            let step = match (&layout.shape, known) {
                _ if std::mem::take(&mut is_first) => Some((layout.size.wrapping_mul(known.unwrap_or(0)), layout)),
                (Shape::Struct(_), None) => None,
                _ => layout.member(known.unwrap_or(0)),
            };
            let Some((bytes, member)) = step else {
                return self.reader.tokens.fail_at(at, "the type has no such member");
            };
            offset = offset.wrapping_add(bytes);
            layout = member;
            if known.is_none() {
                address = self.constant_step(address, std::mem::take(&mut offset), flags);
                address = self.step(address, layout.size, index, flags);
            }
            if ty.is_vector() {
                shape = ty.with_element(Type::PTR);
            }
        }
        address = self.constant_step(address, offset, flags);
        if self.function.ty(address) != shape || !shape.is_ptr() {
            let zero = self.function.constant(shape.with_bits(64), 0);
            address = self.step(address, 1, zero, flags);
        }
        Ok(self.unchanged(address))
    }

    fn constant_step(&mut self, address: Value, bytes: u64, flags: Flags) -> Value {
        if bytes == 0 {
            return address;
        }
        let bytes = self.function.constant(Type::I64, bytes.into());
        self.step(address, 1, bytes, flags)
    }

    fn step(&mut self, base: Value, scale: u64, index: Value, flags: Flags) -> Value {
        let shape = self.function.ty(if self.function.ty(base).is_vector() { base } else { index });
        self.append(Op::Gep(scale), shape.with_element(Type::PTR), flags, &[base, index], &[])
    }

    fn memory_access(&mut self, is_load: bool) -> Result<Value> {
        if self.reader.tokens.peek() == "atomic" {
            return self.reader.tokens.unsupported(self.reader.tokens.position, "an `atomic` access");
        }
        let volatile = self.reader.tokens.eat("volatile");
        let ty = self.reader.operand_type()?;
        let stored = if is_load { None } else { Some(self.value(ty)?) };
        self.reader.tokens.expect(",")?;
        let address = self.operand()?;
        let align_log2 = self.reader.trailing_alignment(&Layout::of(ty))?;
        let access = Access { align_log2, volatile, ..Access::default() };
        Ok(match stored {
            None => self.append(Op::Load(access), ty, Flags::NONE, &[address], &[]),
            Some(value) => self.append(Op::Store(access), Type::VOID, Flags::NONE, &[address, value], &[]),
        })
    }

    fn alloca(&mut self) -> Result<Value> {
        let at = self.reader.tokens.position - 1;
        let layout = self.reader.layout()?;
        let count = if self.reader.tokens.eat_operand_comma() { Some(self.operand()?) } else { None };
        let Some(count) = count.map_or(Some(1), |count| self.function.as_constant(count)) else {
            return self.reader.tokens.unsupported(at, "a dynamic `alloca`");
        };
        let bytes = count.saturating_mul(layout.size.into());
        if bytes > MAX_ALLOCA_BYTES.into() {
            return self.reader.tokens.unsupported(at, format_args!("an `alloca` over {} MiB", MAX_ALLOCA_BYTES >> 20));
        }
        let op = Op::Alloca { bytes: bytes as u32, align_log2: self.reader.trailing_alignment(&layout)? };
        Ok(self.append(op, Type::PTR, Flags::NONE, &[], &[]))
    }

    fn shuffle(&mut self) -> Result<Value> {
        let sources = self.operands(2)?;
        self.reader.tokens.expect(",")?;
        let at = self.reader.tokens.position;
        let ty = self.reader.operand_type()?;
        let mask = self.reader.constant(&Layout::of(ty))?.lanes(ty.lanes());
        let mask = match mask {
            Some(mask) if ty.is_vector() && ty.element() == Type::I32 => mask,
            _ => return self.reader.tokens.fail_at(at, "a shuffle mask must be a constant vector of i32"),
        };
        Ok(self.cursor().shuffle(&sources, mask.into_iter().map(|lane| lane.unwrap_or(POISON_LANE))))
    }

    /// LLVM repeats an operand for each edge from one block; we keep the first.
    fn phi(&mut self, flags: Flags) -> Result<Value> {
        let ty = self.reader.operand_type()?;
        let mut args = Vec::new();
        let mut sources = Vec::new();
        let mut seen = FxHashMap::default();
        while if args.is_empty() { self.reader.tokens.peek() == "[" } else { self.reader.tokens.eat_operand_comma() } {
            self.reader.tokens.expect("[")?;
            let at = self.reader.tokens.position;
            let value = self.value(ty)?;
            self.reader.tokens.expect(",")?;
            let from = self.block_reference()?;
            self.reader.tokens.expect("]")?;
            let spelling = self.reader.tokens.text_at(at);
            if seen.insert(from, spelling) != Some(spelling) {
                args.push(value);
                sources.push(from);
            }
        }
        Ok(self.append(Op::Phi, ty, flags, &args, &sources))
    }

    fn label(&mut self) -> Result<Block> {
        self.reader.tokens.expect("label")?;
        self.block_reference()
    }

    fn next_label(&mut self) -> Result<Block> {
        self.reader.tokens.expect(",")?;
        self.label()
    }

    fn branch(&mut self) -> Result<Value> {
        if self.reader.tokens.peek() == "label" {
            let target = self.label()?;
            return Ok(self.append(Op::Jump, Type::VOID, Flags::NONE, &[], &[target]));
        }
        let condition = self.operand()?;
        let targets = [self.next_label()?, self.next_label()?];
        Ok(self.append(Op::Branch, Type::VOID, Flags::NONE, &[condition], &targets))
    }

    fn switch(&mut self) -> Result<Value> {
        let mut args = vec![self.operand()?];
        let mut targets = vec![self.next_label()?];
        self.reader.tokens.expect("[")?;
        while !self.reader.tokens.eat("]") {
            args.push(self.operand()?);
            targets.push(self.next_label()?);
        }
        Ok(self.append(Op::Switch, Type::VOID, Flags::NONE, &args, &targets))
    }
}
