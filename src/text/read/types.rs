//! Reads types. Arrays and structs exist only here, as layouts of memory.

use std::rc::Rc;

use super::{Kind, MAX_NESTING, Reader, Result};
use crate::ir::Type;

/// The floats that may lie in memory, but not be values, with their sizes.
const FOREIGN: [(&str, u64); 5] = [("half", 2), ("bfloat", 2), ("x86_fp80", 16), ("fp128", 16), ("ppc_fp128", 16)];
const REFUSED: [&str; 3] = ["x86_mmx", "x86_amx", "target"];
/// LLVM's own limit.
const MAX_INTEGER_BITS: u32 = 1 << 23;

#[derive(Clone)]
pub(super) struct Layout {
    pub size: u64,
    pub align: u64,
    depth: u32,
    pub shape: Shape,
}

#[derive(Clone)]
pub(super) enum Shape {
    Plain(Type),
    Array(u64, Rc<Layout>),
    /// Each field with its offset.
    Struct(Rc<[(u64, Layout)]>),
    /// An integer of so many bits, above 128. Its members are its words.
    Wide(u32),
    Foreign(&'static str),
}

impl Layout {
    pub fn plain(ty: Type) -> Layout {
        let size = u64::from(ty.bytes()).next_power_of_two();
        Layout { size, align: size, depth: 0, shape: Shape::Plain(ty) }
    }

    /// The layout of a value, which may be a pair.
    pub fn of(ty: Type) -> Layout {
        let fields = || vec![Layout::plain(ty.field(0)), Layout::plain(ty.field(1))];
        if ty.is_pair() { Layout::structure(fields(), false) } else { Layout::plain(ty) }
    }

    pub fn array(count: u64, element: Layout) -> Layout {
        let size = element.size.saturating_mul(count);
        let align = element.align;
        let depth = element.depth + 1;
        Layout { size, align, depth, shape: Shape::Array(count, Rc::new(element)) }
    }

    fn structure(fields: Vec<Layout>, is_packed: bool) -> Layout {
        let mut size = 0_u64;
        let mut align = 1;
        let mut depth = 0;
        let place = |field: Layout| {
            let field_align = if is_packed { 1 } else { field.align };
            let offset = size.next_multiple_of(field_align);
            size = (offset + field.size).min(2 * Type::MAX_BYTES);
            align = field_align.max(align);
            depth = depth.max(field.depth + 1);
            (offset, field)
        };
        let shape = Shape::Struct(fields.into_iter().map(place).collect());
        Layout { size: size.next_multiple_of(align), align, depth, shape }
    }

    /// The number of fields, elements or lanes.
    pub fn member_count(&self) -> u64 {
        match &self.shape {
            Shape::Plain(ty) => {
                if ty.is_vector() {
                    ty.lanes().into()
                } else {
                    0
                }
            }
            Shape::Array(count, _) => *count,
            Shape::Struct(fields) => fields.len() as u64,
            Shape::Wide(bits) => bits.div_ceil(64).into(),
            Shape::Foreign(_) => 0,
        }
    }

    /// The offset and the layout of a field, an element or a lane.
    pub fn member(&self, index: u64) -> Option<(u64, Layout)> {
        let element = match &self.shape {
            Shape::Plain(ty) => Layout::plain(ty.is_vector().then(|| ty.element())?),
            Shape::Array(_, element) => (**element).clone(),
            Shape::Struct(fields) => return fields.get(usize::try_from(index).ok()?).cloned(),
            Shape::Wide(bits) => {
                let left = u64::from(*bits).checked_sub(index.checked_mul(64)?).filter(|&left| left > 0)?;
                return Some((8 * index, Layout::plain(Type::int(left.min(64) as u32))));
            }
            Shape::Foreign(_) => return None,
        };
        Some((element.size.wrapping_mul(index), element))
    }

    /// The type of a value with this layout, if there is one.
    pub fn value_type(&self) -> Option<Type> {
        if let Shape::Plain(ty) = self.shape {
            return Some(ty);
        }
        if let Some(ty) = self.sole_member() {
            return Some(ty);
        }
        let (_, first) = self.member(0)?;
        let (offset, second) = self.member(1)?;
        let (Shape::Plain(a), Shape::Plain(b)) = (first.shape, second.shape) else { return None };
        let is_natural = self.member_count() == 2 && offset == first.size.next_multiple_of(second.align);
        let pair = Type::mixed_pair(a, b);
        (is_natural && pair.is_pair()).then_some(pair)
    }

    /// The only member of a struct or an array, if the whole can stand for it in memory and in calls.
    pub fn sole_member(&self) -> Option<Type> {
        if self.member_count() != 1 || matches!(self.shape, Shape::Plain(_)) {
            return None;
        }
        let (_, member) = self.member(0)?;
        match member.shape {
            // The halves of an `i128` travel together only when it stands alone.
            Shape::Plain(Type::I128 | Type::VOID) => None,
            Shape::Plain(ty) if member.align == self.align => Some(ty),
            _ => None,
        }
    }
}

pub(super) fn starts_type(word: &str) -> bool {
    matches!(word, "void" | "ptr" | "float" | "double" | "token" | "label" | "metadata")
        || int_width(word).is_some()
        || REFUSED.contains(&word)
        || FOREIGN.iter().any(|it| it.0 == word)
}

fn int_width(word: &str) -> Option<u32> {
    word.strip_prefix('i')?.parse().ok()
}

impl Reader<'_> {
    /// The type of a value, or `void`.
    pub(super) fn value_type(&mut self) -> Result<Type> {
        let start = self.tokens.position;
        let layout = self.layout()?;
        match (layout.value_type(), layout.shape) {
            (Some(ty), _) => Ok(ty),
            (_, Shape::Foreign(name)) => self.tokens.unsupported(start, format_args!("the type `{name}`")),
            (_, Shape::Wide(bits)) => self.tokens.unsupported(start, format_args!("computing with the type `i{bits}`")),
            _ => self.tokens.fail_at(start, "an aggregate cannot stand here"),
        }
    }

    pub(super) fn layout(&mut self) -> Result<Layout> {
        let start = self.tokens.position;
        if self.pass_typed_pointer() {
            return Ok(Layout::plain(Type::PTR));
        }
        let layout = match self.tokens.kind() {
            Kind::Local => self.nested(Self::named_type)?,
            Kind::Open => self.nested(Self::compound_type)?,
            _ => self.scalar_type()?,
        };
        match self.tokens.peek() {
            "addrspace" => self.tokens.unsupported(self.tokens.position, "`addrspace`"),
            _ if layout.size > Type::MAX_BYTES => self.tokens.fail_at(start, "this type is too large"),
            _ if layout.depth > MAX_NESTING => self.too_deep(),
            _ => Ok(layout),
        }
    }

    /// Passes a pointer that says what it points to, as llvmlite and LLVM before 15 write it, if one comes next.
    fn pass_typed_pointer(&mut self) -> bool {
        let start = self.tokens.position;
        let mut end = start;
        if self.tokens.skip().is_ok() {
            loop {
                // It may point to a function.
                let is_closed = self.tokens.peek() != "(" || self.tokens.skip().is_ok();
                if !is_closed || !self.tokens.eat("*") {
                    break;
                }
                end = self.tokens.position;
            }
        }
        self.tokens.position = end;
        end != start
    }

    fn scalar_type(&mut self) -> Result<Layout> {
        let word = self.tokens.peek();
        let layout = match (word, int_width(word)) {
            (_, Some(bits @ 1..=128)) => Layout::plain(Type::int(bits)),
            (_, Some(bits @ 129..=MAX_INTEGER_BITS)) => {
                Layout { size: 16 * u64::from(bits.div_ceil(128)), align: 16, depth: 0, shape: Shape::Wide(bits) }
            }
            ("ptr", _) => Layout::plain(Type::PTR),
            ("float", _) => Layout::plain(Type::F32),
            ("double", _) => Layout::plain(Type::F64),
            ("void", _) => Layout::plain(Type::VOID),
            // It only ties one intrinsic to another.
            ("token", _) => Layout::structure(Vec::new(), false),
            _ => match FOREIGN.iter().find(|it| it.0 == word) {
                Some(&(name, size)) => Layout { size, align: size, depth: 0, shape: Shape::Foreign(name) },
                None if starts_type(word) => {
                    return self.tokens.unsupported(self.tokens.position, format_args!("the type `{word}`"));
                }
                None => return self.tokens.expected("a type"),
            },
        };
        self.tokens.advance();
        Ok(layout)
    }

    fn named_type(&mut self) -> Result<Layout> {
        let at = self.tokens.position;
        let name = self.tokens.name_at(at);
        let layout = match self.named_types.get(&name) {
            None => return self.tokens.fail(format_args!("the type `%{name}` is not defined")),
            Some((_, Some(layout))) => layout.clone(),
            Some(&(body, None)) => {
                self.tokens.position = body;
                let layout =
                    if self.tokens.eat("opaque") { Layout::structure(Vec::new(), false) } else { self.layout()? };
                self.named_types.insert(name, (body, Some(layout.clone())));
                layout
            }
        };
        self.tokens.position = at + 1;
        Ok(layout)
    }

    fn compound_type(&mut self) -> Result<Layout> {
        let start = self.tokens.position;
        if self.tokens.eat("{") {
            return Ok(Layout::structure(self.list("}", Self::layout)?, false));
        }
        if self.tokens.eat("[") {
            let (count, element) = self.repeated_type("]")?;
            return Ok(Layout::array(count, element));
        }
        if !self.tokens.eat("<") {
            return self.tokens.expected("a type");
        }
        if self.tokens.eat("{") {
            let fields = self.list("}", Self::layout)?;
            return self.tokens.expect(">").map(|()| Layout::structure(fields, true));
        }
        if self.tokens.peek() == "vscale" {
            return self.tokens.unsupported(start, "a `vscale` vector");
        }
        let (lanes, element) = self.repeated_type(">")?;
        let plain = if let Shape::Plain(ty) = element.shape { Some(ty) } else { None };
        let most = if plain == Some(Type::I128) { Type::MAX_WIDE_LANES } else { Type::MAX_LANES };
        match plain.filter(|&ty| ty.is_scalar() && ty.fits_a_lane() || ty == Type::I128) {
            Some(ty) if (1..=most.into()).contains(&lanes) => Ok(Layout::plain(Type::vector(ty, lanes as u32))),
            Some(_) => self.tokens.fail_at(start, format_args!("a vector must have 1 to {most} lanes")),
            None => self.tokens.unsupported(start, format_args!("a vector of `{}`", self.tokens.text_at(start + 3))),
        }
    }

    fn repeated_type(&mut self, close: &str) -> Result<(u64, Layout)> {
        let count = self.tokens.number()?;
        self.tokens.expect("x")?;
        let element = self.layout()?;
        self.tokens.expect(close).map(|()| (count, element))
    }
}
