//! Calling conventions as data, and the place that they give each argument and result.

use smallvec::SmallVec;

use super::{Class, Reg, RegSet, Width};
use crate::codegen::Error;
use crate::ir::Extent;

/// What a calling convention does with each register.
pub(crate) struct CallingConvention {
    pub caller_saved: RegSet,
    /// The vector registers of which a callee keeps only the low `kept_width`.
    pub partly_kept: RegSet,
    pub kept_width: Width,
    /// Those that are never handed out.
    pub reserved: RegSet,
    /// It remembers the stack pointer from before that is aligned or moved.
    pub frame_pointer: Reg,
    /// It stands in for a stack pointer that moves after the prologue.
    pub base_pointer: Reg,
    /// The bytes below the stack pointer that a function without calls may use.
    pub red_zone: i64,
    pub placement: Placement,
    pub integer_arguments: &'static [Reg],
    /// The first two also bring an exception to its landing pad.
    pub integer_results: &'static [Reg],
    /// Arguments and results take so many vector registers from this one on.
    pub first_vector: Reg,
    pub vector_arguments: u32,
    pub vector_results: u32,
    /// How many of those LLVM returns scalar floats in.
    pub float_results: u32,
    /// Callers take an integer result to be extended to so many bits.
    pub result_bits: u32,
    /// Where the address of a result in memory is passed, unless that is as the first argument.
    pub result_address: Reg,
    /// Where a variadic callee is told how many vector registers it gets, if it is.
    pub vector_count: Reg,
}

/// The rule by which arguments get their places.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Placement {
    /// Each class has its own turn of registers, and what is left takes whole words of the stack.
    ByClass,
    /// The same, but a wide integer starts at an even register.
    AlignedPairs,
    /// By class, but a value takes just its size on the stack. A variadic argument lies there, in whole words.
    Packed,
    /// Each argument has a word of the stack, and the first ones travel in the register of that position instead.
    /// What has more than a word travels as the address of a copy.
    ByPosition,
}

/// How a value travels.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Passed {
    Integer,
    /// An integer for which so little of the stack would do.
    NarrowInteger(Width),
    /// An `i128`: two registers, low half first, or else an aligned place on the stack.
    WideInteger,
    /// The address of a result in memory.
    ResultAddress,
    /// A float (`B4` or `B8`) or a vector.
    Vector(Width),
    /// Memory that is copied to the stack. Its register holds its address.
    Copied(Extent),
}

/// What some parameters take up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Taken {
    pub integers: u32,
    pub vectors: u32,
    pub stack_bytes: u32,
}

/// Where one register's worth of a value travels: in `reg`, or if that is absent, at `offset` on the stack.
#[derive(Clone, Copy)]
pub(super) struct Assignment {
    pub class: Class,
    pub width: Width,
    pub reg: Reg,
    pub offset: u32,
    pub copied: Option<Extent>,
    /// The vector of which it is the address.
    pub points_to: Option<Width>,
    /// The general register in which a variadic callee may look for a float instead.
    pub twin: Reg,
}

impl Assignment {
    fn new(class: Class, width: Width, reg: Reg, offset: u32) -> Assignment {
        Assignment { class, width, reg, offset, copied: None, points_to: None, twin: Reg::NONE }
    }

    /// Where it ends on the stack.
    pub fn end(&self) -> u32 {
        self.offset.saturating_add(self.copied.map_or(self.width.bytes(), |it| it.bytes.max(1).next_multiple_of(8)))
    }
}

pub(super) type Assignments = SmallVec<[Assignment; 8]>;

impl CallingConvention {
    /// Whether a variadic function finds all its other arguments side by side in memory.
    pub fn has_plain_argument_list(&self) -> bool {
        matches!(self.placement, Placement::Packed | Placement::ByPosition)
    }

    /// The bytes of the stack that any call leaves to its callee.
    pub fn home_bytes(&self) -> u32 {
        if self.placement == Placement::ByPosition { 8 * self.integer_arguments.len() as u32 } else { 0 }
    }

    /// What the fixed parameters of a variadic function take.
    pub fn taken_by(&self, parameters: &[Passed]) -> Taken {
        let parts = self.arguments(parameters, Some(parameters.len()));
        let registers = self.integer_arguments;
        if self.placement == Placement::ByPosition {
            let stack_bytes = 8 * parts.len() as u32;
            return Taken {
                integers: parts.len().min(registers.len()) as u32,
                vectors: self.vector_arguments,
                stack_bytes,
            };
        }
        let end = parts.iter().filter(|part| !part.reg.is_some()).map(Assignment::end).fold(0, u32::max);
        let stack_bytes = end.next_multiple_of(8);
        if self.placement == Placement::Packed {
            return Taken { integers: registers.len() as u32, vectors: self.vector_arguments, stack_bytes };
        }
        let is_taken = |reg: &Reg| parts.iter().any(|part| part.reg == *reg);
        let is_spilled =
            parts.iter().any(|part| !part.reg.is_some() && part.copied.is_none() && part.class == Class::General);
        let integers = match is_spilled && self.placement == Placement::AlignedPairs {
            true => registers.len(),
            false => registers.iter().rposition(is_taken).map_or(0, |last| last + 1),
        };
        let vectors = parts.iter().filter(|part| part.reg.is_some() && part.class == Class::Vector).count();
        Taken { integers: integers as u32, vectors: vectors as u32, stack_bytes }
    }

    /// `fixed` counts the values that are no variadic arguments, if the function is variadic.
    pub(super) fn arguments(&self, values: &[Passed], fixed: Option<usize>) -> Assignments {
        if self.placement == Placement::ByPosition {
            return self.by_position(values, fixed.is_some());
        }
        let mut turns = Turns::new(self, self.placement, self.integer_arguments, self.vector_arguments);
        // A variadic function saves just 16 bytes of each vector register.
        turns.widest = if fixed.is_some() { Width::B16 } else { Width::B64 };
        for (index, &value) in values.iter().enumerate() {
            if self.placement == Placement::Packed && fixed == Some(index) {
                turns.leave_only_the_stack();
            }
            turns.add(value);
        }
        turns.parts
    }

    pub(super) fn results(&self, values: &[Passed]) -> Result<Assignments, Error> {
        let mut turns = Turns::new(self, Placement::ByClass, self.integer_results, self.vector_results);
        values.iter().for_each(|&value| turns.add(value));
        if turns.parts.iter().any(|part| !part.reg.is_some()) {
            return Err(Error::Unsupported("a result that does not fit the result registers".into()));
        }
        Ok(turns.parts)
    }

    fn by_position(&self, values: &[Passed], is_variadic: bool) -> Assignments {
        let mut parts = Assignments::new();
        for value in values.iter().flat_map(|&it| std::iter::repeat_n(it, 1 + usize::from(it == Passed::WideInteger))) {
            let position = parts.len() as u32;
            let general = self.integer_arguments.get(parts.len()).copied().unwrap_or(Reg::NONE);
            let word = Assignment::new(Class::General, Width::B8, general, 8 * position);
            parts.push(match value {
                Passed::Vector(width) if width > Width::B8 => Assignment { points_to: Some(width), ..word },
                Passed::Vector(_) => Assignment {
                    class: Class::Vector,
                    reg: if general.is_some() { Reg(self.first_vector.0 + position) } else { Reg::NONE },
                    twin: if is_variadic { general } else { Reg::NONE },
                    ..word
                },
                _ => word,
            });
        }
        parts
    }
}

/// Hands out the registers of each class in turn, and then the stack.
struct Turns<'c> {
    convention: &'c CallingConvention,
    placement: Placement,
    integers: &'c [Reg],
    vectors: std::ops::Range<u32>,
    /// A wider vector goes on the stack even if a register is free.
    widest: Width,
    end: u32,
    parts: Assignments,
}

impl<'c> Turns<'c> {
    fn new(convention: &'c CallingConvention, placement: Placement, integers: &'c [Reg], vectors: u32) -> Turns<'c> {
        Turns {
            convention,
            placement,
            integers,
            vectors: 0..vectors,
            widest: Width::B64,
            end: 0,
            parts: SmallVec::new(),
        }
    }

    fn leave_only_the_stack(&mut self) {
        self.placement = Placement::ByClass;
        self.integers = &[];
        self.vectors = 0..0;
    }

    fn add(&mut self, value: Passed) {
        let convention = self.convention;
        match value {
            Passed::ResultAddress if convention.result_address.is_some() => {
                self.parts.push(Assignment::new(Class::General, Width::B8, convention.result_address, 0));
            }
            Passed::Integer | Passed::ResultAddress => self.add_integer(Width::B8, 1),
            Passed::NarrowInteger(width) => self.add_integer(width, 1),
            Passed::WideInteger => self.add_wide_integer(),
            Passed::Vector(width) => match (width <= self.widest).then(|| self.vectors.next()).flatten() {
                Some(number) => {
                    let reg = Reg(convention.first_vector.0 + number);
                    self.parts.push(Assignment::new(Class::Vector, width.max(Width::B8), reg, 0));
                }
                None => self.add_to_stack(Class::Vector, width, 1),
            },
            Passed::Copied(extent) => {
                let offset = self.end.next_multiple_of(1 << extent.align_log2.min(30));
                let part = Assignment::new(Class::General, Width::B8, Reg::NONE, offset);
                let part = Assignment { copied: Some(extent), ..part };
                // A frame of this size is refused.
                self.end = part.end().min(1 << 31);
                self.parts.push(part);
            }
        }
    }

    fn add_wide_integer(&mut self) {
        let left = self.integers.len();
        let skips_one = match self.placement {
            Placement::AlignedPairs => left % 2 == 1,
            Placement::Packed => left == 1,
            Placement::ByClass | Placement::ByPosition => false,
        };
        self.integers = &self.integers[skips_one.into()..];
        self.add_integer(Width::B8, 2);
    }

    fn add_integer(&mut self, width: Width, words: usize) {
        let Some((regs, rest)) = self.integers.split_at_checked(words) else {
            return self.add_to_stack(Class::General, width, words as u32);
        };
        self.parts.extend(regs.iter().map(|&reg| Assignment::new(Class::General, Width::B8, reg, 0)));
        self.integers = rest;
    }

    fn add_to_stack(&mut self, class: Class, width: Width, count: u32) {
        let width = if self.placement == Placement::Packed { width } else { width.max(Width::B8) };
        let bytes = width.bytes() * count;
        let start = self.end.next_multiple_of(bytes);
        self.parts.extend((0..count).map(|half| Assignment::new(class, width, Reg::NONE, start + 8 * half)));
        self.end = start + bytes;
    }
}
