//! What a generated function's parameters stand for, and arguments that suit them.
//!
//! Each array is exactly as long as the scalar loop needs, so that any extra access meets a guard page.

use vplan::ir::Type;

use crate::arena::Placement;
use crate::oracle::{Argument, Buffer, Input};
use crate::values::{Random, number, ones, size};

const DISTANCES: [usize; 18] = [0, 0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 63, 64, 130];

/// A number that one run fixes.
#[derive(Clone, Copy)]
pub enum Quantity {
    /// The loop's bound.
    Bound,
    /// One more than the largest index.
    Indices,
    Trips,
    /// Half the bound.
    Half,
    /// The trips up to a sentinel, which comes before the bound.
    UpToSentinel,
    Stride,
    /// One more than the largest index times the stride.
    Strided,
    Distance,
    /// The indices and the distance together.
    Shifted,
    /// The bytes that hold so many bits.
    ShiftedBytes,
    /// The trips of an inner loop.
    Inner,
    /// The indices and the trips of an inner loop together, less one.
    Windows,
    /// One, unless the loop does not run.
    Once,
    Always,
}

/// An array has `last + 1` elements at the quantity 1, and `stride` more for each further one.
#[derive(Clone, Copy)]
pub struct Extent {
    pub quantity: Quantity,
    pub stride: usize,
    pub last: usize,
}

impl Quantity {
    pub fn times(self, stride: usize, last: usize) -> Extent {
        Extent { quantity: self, stride, last }
    }

    pub fn plus(self, last: usize) -> Extent {
        self.times(1, last)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Contents {
    Data,
    Bound,
    /// Zero only in the last element; if `backwards`, only in the first, and the pointer is to the last.
    Sentinel {
        backwards: bool,
    },
}

pub struct Array {
    pub ty: Type,
    pub contents: Contents,
    pub extents: Vec<Extent>,
    pub noalias: bool,
    pub written: bool,
    /// Whether other statements may use it, and other arrays overlap it unless it is `noalias`.
    pub shared: bool,
}

pub enum Parameter {
    Array(Array),
    Quantity(Type, Quantity),
    Scalar(Type),
    /// Neither 0 nor -1, unless the loop does not run.
    Divisor(Type),
}

/// How far the loop runs.
#[derive(Clone, Copy)]
pub struct Run {
    pub bound: usize,
    pub trips: usize,
    pub indices: usize,
}

struct Drawing {
    random: Random,
    run: Run,
    stride: usize,
    distance: usize,
    inner: usize,
}

pub fn draw(parameters: &[Parameter], run: Run, seed: u64) -> Input {
    let mut random = Random::new(seed);
    let stride = random.pick(&[1, 1, 1, 0, 2, 3]);
    let distance = random.pick(&DISTANCES);
    let inner = random.below(6);
    let mut drawing = Drawing { random, run, stride, distance, inner };
    let mut input = Input::default();
    let mut open = Vec::new();
    for parameter in parameters {
        let mut scalar = |ty: Type, bits: &dyn Fn(&mut Drawing) -> u128| {
            Argument::Bits(bits(&mut drawing) & ones(ty) | drawing.random.plain(Type::I128) & !ones(ty))
        };
        let argument = match *parameter {
            Parameter::Quantity(ty, quantity) => scalar(ty, &|it| it.measure(quantity) as u128),
            Parameter::Scalar(ty) => {
                scalar(ty, &|it| if it.random.below(2) == 0 { it.random.small(ty) } else { it.random.edge(ty) })
            }
            Parameter::Divisor(ty) if run.trips == 0 => scalar(ty, &|_| 0),
            Parameter::Divisor(ty) => {
                scalar(ty, &|it| Some(it.random.edge(ty)).filter(|&it| it != 0 && it != ones(ty)).unwrap_or(7))
            }
            Parameter::Array(ref array) => drawing.place(array, &mut input.buffers, &mut open),
        };
        input.arguments.push(argument);
    }
    input
}

impl Drawing {
    fn measure(&self, quantity: Quantity) -> usize {
        let Run { bound, trips, indices } = self.run;
        match quantity {
            Quantity::Bound => bound,
            Quantity::Half => bound / 2,
            Quantity::Stride => self.stride,
            Quantity::Distance => self.distance,
            Quantity::Inner => self.inner,
            Quantity::Always => 1,
            _ if trips == 0 => 0,
            Quantity::Indices => indices,
            Quantity::Trips => trips,
            Quantity::UpToSentinel => trips - trips / 3,
            Quantity::Strided => (indices - 1) * self.stride + 1,
            Quantity::Shifted => indices + self.distance,
            Quantity::ShiftedBytes => (indices + self.distance).div_ceil(8),
            Quantity::Windows => indices + self.inner - 1,
            Quantity::Once => 1,
        }
    }

    /// Gives the array a buffer, or a part of one of those that are `open` to overlap.
    fn place(&mut self, array: &Array, buffers: &mut Vec<Buffer>, open: &mut Vec<usize>) -> Argument {
        let length = |it: &Extent| self.measure(it.quantity).checked_sub(1).map_or(0, |n| n * it.stride + it.last + 1);
        let length = array.extents.iter().map(length).max().unwrap();
        let may_overlap = array.shared && !array.noalias;
        let host = open.iter().copied().rfind(|&buffer| buffers[buffer].element == array.ty);
        if let Some(buffer) = host.filter(|_| may_overlap && self.random.below(2) == 0) {
            let element = self.random.pick(&DISTANCES);
            let host = &mut buffers[buffer];
            host.values.extend(self.values(array, (element + length).saturating_sub(host.values.len())));
            host.writable |= array.written;
            return Argument::Pointer { buffer, element };
        }
        // Leading elements let a later array overlap this one from below.
        let lead = if may_overlap && self.random.below(3) == 0 { self.random.pick(&DISTANCES) } else { 0 };
        let gap = size(array.ty) * self.random.pick(&[0, 0, 0, 0, 1, 5]);
        let placement = self.random.pick(&[Placement::End(gap), Placement::End(gap), Placement::Start(gap)]);
        open.extend(may_overlap.then_some(buffers.len()));
        buffers.push(Buffer {
            element: array.ty,
            values: self.values(array, lead + length),
            writable: array.written,
            placement,
        });
        let backwards = array.contents == Contents::Sentinel { backwards: true };
        Argument::Pointer {
            buffer: buffers.len() - 1,
            element: if backwards { length.saturating_sub(1) } else { lead },
        }
    }

    fn values(&mut self, array: &Array, length: usize) -> Vec<u128> {
        let ty = array.ty;
        let random = &mut self.random;
        let style = random.below(5);
        let usual = random.small(ty);
        let draw = |at: usize| match (array.contents, style) {
            (Contents::Bound, _) => number(ty, self.run.bound as i64),
            (Contents::Sentinel { backwards }, _) if at == if backwards { 0 } else { length - 1 } => 0,
            (Contents::Sentinel { .. }, _) => random.plain(ty).max(1),
            (_, 0 | 1) => random.plain(ty),
            (_, 2) => random.small(ty),
            (_, 3) if random.below(40) != 0 => usual,
            _ => random.edge(ty),
        };
        (0..length).map(draw).collect()
    }
}
