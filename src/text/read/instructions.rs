//! Reads instructions other than calls. Their types are left for the verifier to check.

use rustc_hash::FxHashMap;

use super::aggregates::Parts;
use super::atomics::Ordering;
use super::body::{Body, Made};
use super::types::Shape;
use super::{Layout, Reader, Result};
use crate::ir::{Block, Flags, FloatPredicate, IntPredicate, Op, POISON_LANE, Type, Value};

#[rustfmt::skip]
const OTHER_OPERATIONS: [&str; 21] = [
    "icmp", "fcmp", "getelementptr", "shufflevector", "extractvalue", "insertvalue", "load", "store", "alloca", "call",
    "tail", "notail", "fneg", "freeze", "select", "extractelement", "insertelement", "atomicrmw", "cmpxchg", "fence", "va_arg",
];
const CONTROL: [&str; 8] = ["phi", "br", "switch", "ret", "unreachable", "invoke", "landingpad", "resume"];

#[rustfmt::skip]
const REFUSED: [&str; 9] = [
    "callbr", "indirectbr", "catchswitch", "catchret", "cleanupret", "catchpad", "cleanuppad", "addrspacecast", "musttail",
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
    pub(super) fn trailing_alignment(&mut self, layout: &Layout) -> Result<u8> {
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
    pub(super) fn instruction(&mut self) -> Result<Made> {
        let at = self.reader.tokens.position;
        let word = self.reader.tokens.advance();
        if matches!(word, "tail" | "notail") {
            self.reader.tokens.expect("call")?;
        }
        let flags = self.reader.flags();
        Ok(Made::Value(match word {
            "call" | "tail" | "notail" => return self.call(flags),
            "invoke" => return self.invoke(flags),
            "load" => return self.load(),
            "store" => return self.store(),
            "phi" => return self.phi(flags),
            "select" => return self.select(flags),
            "freeze" => return self.freeze(),
            "extractvalue" | "insertvalue" => return self.member_access(word == "insertvalue"),
            "getelementptr" => self.element_address(flags)?,
            "alloca" => self.alloca()?,
            "va_arg" => self.next_argument()?,
            "atomicrmw" => self.atomic_update()?,
            "cmpxchg" => self.compare_exchange()?,
            "fence" => self.fence()?,
            "landingpad" => self.landing_pad()?,
            "resume" => self.resume()?,
            "br" => self.branch()?,
            "switch" => self.switch()?,
            "ret" => self.ret()?,
            "unreachable" => {
                self.function[self.block].cold |= self.block != Block::ENTRY;
                self.append(Op::Unreachable, Type::VOID, flags, &[], &[])
            }
            "shufflevector" => self.shuffle()?,
            _ if REFUSED.contains(&word) => {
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
            Op::ExtractLane => first.element(),

            _ => first,
        };
        Ok(Some((op, ty, args)))
    }

    fn select(&mut self, flags: Flags) -> Result<Made> {
        let condition = self.operand()?;
        self.reader.tokens.expect(",")?;
        let (whole, then) = self.whole_operand()?;
        self.reader.tokens.expect(",")?;
        let at = self.reader.tokens.position;
        let (_, otherwise) = self.whole_operand()?;
        if then.len() != otherwise.len() {
            return self.reader.tokens.fail_at(at, "the two values of a `select` must have one type");
        }
        let pick = |(a, b)| self.append(Op::Select, self.function.ty(a), flags, &[condition, a, b], &[]);
        Ok(Made::of(&whole, then.into_iter().zip(otherwise).map(pick).collect()))
    }

    fn freeze(&mut self) -> Result<Made> {
        let (whole, parts) = self.whole_operand()?;
        Ok(Made::of(&whole, parts.into_iter().map(|part| self.cursor().unary(Op::Freeze, part)).collect()))
    }

    fn ret(&mut self) -> Result<Value> {
        let at = self.reader.tokens.position;
        let head = self.head;
        let returned = if self.reader.tokens.eat("void") && head.result.plain().is_some() {
            self.returned_struct
        } else {
            self.reader.tokens.position = at;
            let (whole, parts) = self.whole_operand()?;
            match (whole.plain(), head.result.plain()) {
                (Some(_), Some(_)) => Some(parts[0]),
                (None, None) if whole.parts == head.result.parts => self.give_result(&whole, &parts, &head.returned),
                _ => return self.reader.tokens.fail_at(at, "the function returns another type"),
            }
        };
        Ok(self.append(Op::Return, Type::VOID, Flags::NONE, returned.as_slice(), &[]))
    }

    /// Reads operands that each have their type.
    pub(super) fn operands(&mut self, count: usize) -> Result<Vec<Value>> {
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
        Ok(address)
    }

    pub(super) fn constant_step(&mut self, address: Value, bytes: u64, flags: Flags) -> Value {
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

    fn load(&mut self) -> Result<Made> {
        let words = self.access_words();
        let whole = self.reader.operand_whole()?;
        self.reader.tokens.expect(",")?;
        let address = self.operand()?;
        Ok(match self.access_tail(&whole.layout, words)? {
            (access, Ordering::Unordered) => Made::of(&whole, self.load_parts(&whole, address, access)),
            _ => Made::Value(self.atomic_load(whole.parts[0].1, address)),
        })
    }

    fn store(&mut self) -> Result<Made> {
        let words = self.access_words();
        let (whole, parts) = self.whole_operand()?;
        self.reader.tokens.expect(",")?;
        let address = self.operand()?;
        let (access, ordering) = self.access_tail(&whole.layout, words)?;
        if ordering != Ordering::Unordered {
            self.atomic_store(parts[0], address, ordering);
            return Ok(Made::Nothing);
        }
        let stores = self.store_parts(&whole, &parts, address, access);
        Ok(if whole.plain().is_some() { Made::Effect(stores[0]) } else { Made::Nothing })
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
    fn phi(&mut self, flags: Flags) -> Result<Made> {
        let whole = self.reader.operand_whole()?;
        let mut args: Vec<Parts> = Vec::new();
        let mut sources = Vec::new();
        let mut seen = FxHashMap::default();
        while if args.is_empty() { self.reader.tokens.peek() == "[" } else { self.reader.tokens.eat_operand_comma() } {
            self.reader.tokens.expect("[")?;
            let at = self.reader.tokens.position;
            let value = self.parts(&whole)?;
            self.reader.tokens.expect(",")?;
            let from = self.block_reference()?;
            self.reader.tokens.expect("]")?;
            let spelling = self.reader.tokens.text_at(at);
            if seen.insert(from, spelling) != Some(spelling) {
                args.push(value);
                sources.push(from);
            }
        }
        let merge = |(part, &(_, ty)): (usize, &(u64, Type))| {
            self.append(Op::Phi, ty, flags, &Vec::from_iter(args.iter().map(|parts| parts[part])), &sources)
        };
        Ok(Made::of(&whole, whole.parts.iter().enumerate().map(merge).collect()))
    }

    pub(super) fn label(&mut self) -> Result<Block> {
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
