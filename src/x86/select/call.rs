//! Parameters, calls, returns and pairs: the places where a value is just a list of registers.

use smallvec::SmallVec;

use super::layout::default_lane_bits;
use super::vector::SUB;
use super::{Pieces, Selector, one};
use crate::ir::{Extension, MathFn, Op, Type, Value};
use crate::x86::mir::{Address, Callee, Class, Passed, Reg, Width};
use crate::x86::table::Opcode::{self, *};
use crate::x86::{Feature, Reference};

type Passing = SmallVec<[Passed; 8]>;

/// The names of the `float` forms, in the order of [`MathFn`].
const SINGLE_MATH: [&str; MathFn::ALL.len()] = [
    "expf", "exp2f", "exp10f", "logf", "log2f", "log10f", "sinf", "cosf", "tanf", "asinf", "acosf", "atanf", "sinhf",
    "coshf", "tanhf", "powf", "atan2f",
];
const FITS: &str = "a result that does not fit goes through memory";

impl Selector<'_> {
    fn passing(&self, ty: Type) -> Passing {
        if ty.is_pair() {
            return (0..2).flat_map(|field| self.passing(ty.field(field))).collect();
        }
        match self.shapes(ty)[..] {
            [(Class::General, _)] => Passing::from_elem(Passed::Integer, 1),
            [(Class::General, _), _] => Passing::from_elem(Passed::WideInteger, 1),
            ref shapes => shapes.iter().map(|&(_, width)| Passed::Vector(width)).collect(),
        }
    }

    /// Whether a result needs more registers than there are for it, so that the caller passes an address.
    fn returns_in_memory(&self, ty: Type) -> bool {
        (ty.is_vector() || ty.is_pair()) && {
            let shapes = self.shapes(ty);
            shapes.len() > if shapes[0].0 == Class::General { 3 } else { 4 }
        }
    }

    /// The address, the width and the load and store of each register of a result in memory.
    fn result_cells(&self, ty: Type, address: Address) -> Vec<(Address, Width, [Opcode; 2])> {
        let mut end = 0;
        let cell = |(class, width): (Class, Width)| {
            let start = u32::next_multiple_of(end, width.bytes());
            end = start + width.bytes();
            (
                address.offset(start as i32),
                width,
                if class == Class::General { [Mov, MovStore] } else { [Movups, MovupsStore] },
            )
        };
        self.shapes(ty).into_iter().map(cell).collect()
    }

    /// The registers of a value, with a mask as a vector.
    fn flat(&mut self, value: Value, extension: Extension) -> Pieces {
        let ty = self.ty(value);
        if self.is_mask(value) {
            self.mask_as_numbers(value, self.mask_layout(ty, default_lane_bits(ty)), true)
        } else if extension != Extension::None && ty.is_scalar() && ty.bits() < 64 && ty.is_int() {
            one(self.exact(value, extension == Extension::Sign))
        } else {
            self.pieces(value)
        }
    }

    fn define_flat(&mut self, value: Value, regs: &[Reg]) {
        if !self.is_mask(value) {
            return self.define(value, regs);
        }
        // Other compilers set only the lowest bit of each lane.
        let layout = self.mask_layout(self.ty(value), default_lane_bits(self.ty(value)));
        let (ones, zeros) = (self.uniform(layout, 1), self.zero(layout.width));
        let spread = |&reg: &Reg| {
            let bits = self.inst(Pandd, layout.width, &[reg, ones]);
            self.inst(layout.pick(SUB), layout.width, &[zeros, bits])
        };
        let numbers = regs.iter().map(spread).collect();
        let mask = self.numbers_as_mask(numbers, layout);
        self.define_mask(value, mask);
    }

    pub(super) fn parameters(&mut self) {
        let has_address = self.returns_in_memory(self.signature.result.ty);
        let mut passing = Passing::from_elem(Passed::Integer, has_address.into());
        for param in &self.signature.params {
            passing.extend(self.passing(param.ty));
        }
        let regs = self.out.parameters(&passing);
        let mut rest = &regs[has_address.into()..];
        if has_address {
            self.result_address = regs[0];
        }
        for (index, param) in self.signature.params.iter().enumerate() {
            let own;
            (own, rest) = rest.split_at(self.shapes(param.ty).len());
            self.define_flat(Value(index as u32), own);
        }
    }

    pub(super) fn ret(&mut self, value: Option<Value>) {
        let result = self.signature.result;
        let regs = value.map(|value| self.flat(value, result.extension)).unwrap_or_default();
        if !self.returns_in_memory(result.ty) {
            return self.out.ret(&self.passing(result.ty), &regs).expect(FITS);
        }
        for ((address, width, [_, store]), reg) in
            self.result_cells(result.ty, Address::based(self.result_address)).into_iter().zip(regs)
        {
            self.inst_at(store, width, &[reg], address);
        }
        self.out.ret(&[Passed::Integer], &[self.result_address]).expect(FITS);
    }

    pub(super) fn call(&mut self, value: Value, site: u32) {
        let (site, args) = (&self.function.calls[site as usize], self.args(value));
        let callee = match self.op(args[0]) {
            Op::Address(symbol) => Callee::Direct(Reference::Symbol(symbol)),
            _ => Callee::Indirect(self.reg(args[0])),
        };
        let extension = |index: usize| site.extensions.get(index).copied().unwrap_or_default();
        let args = args[1..]
            .iter()
            .enumerate()
            .map(|(index, &arg)| (self.ty(arg), self.flat(arg, extension(index))))
            .collect();
        self.emit_call(value, callee, args, site.variadic.is_some());
    }

    fn emit_call(&mut self, value: Value, callee: Callee, args: SmallVec<[(Type, Pieces); 6]>, variadic: bool) {
        let ty = self.ty(value);
        let (mut passing, mut regs) = (Passing::new(), SmallVec::<[Reg; 8]>::new());
        let memory = self.returns_in_memory(ty).then(|| {
            let room = self.shapes(ty).len() as u32 * self.target.vector_bytes();
            self.out.function.new_stack_object(room, self.target.vector_bytes().ilog2() as u8)
        });
        if let Some(address) = memory {
            passing.push(Passed::Integer);
            regs.push(self.inst_at(Lea, Width::B8, &[], address));
        }
        for (ty, pieces) in args {
            passing.extend(self.passing(ty));
            regs.extend(pieces);
        }
        let returned = if memory.is_some() { Passing::new() } else { self.passing(ty) };
        let mut results = self.out.call(callee, (&passing, &regs), &returned, variadic).expect(FITS);
        for (address, width, [load, _]) in memory.map(|address| self.result_cells(ty, address)).unwrap_or_default() {
            results.push(self.inst_at(load, width, &[], address));
        }
        self.epoch += 1;
        self.define_flat(value, &results);
    }

    /// The library function that does a scalar operation, if no instruction does.
    pub(super) fn routine(&self, value: Value) -> Option<&'static str> {
        let ty = self.ty(value);
        let by_float = |ty: Type, names: [&'static str; 2]| names[usize::from(ty.bits() == 64)];
        let source = || self.ty(self.arg(value, 0));
        Some(match self.op(value) {
            Op::MemSet => "memset",
            Op::MemCpy => "memcpy",
            Op::MemMove => "memmove",
            Op::FRem => by_float(ty, ["fmodf", "fmod"]),
            Op::Fma if !self.has(Feature::V3) => by_float(ty, ["fmaf", "fma"]),
            Op::Math(function) => by_float(ty, [SINGLE_MATH[function as usize], function.keyword()]),
            Op::SiToFp if source().bits() > 64 => by_float(ty, ["__floattisf", "__floattidf"]),
            Op::UiToFp if source().bits() > 64 => by_float(ty, ["__floatuntisf", "__floatuntidf"]),
            _ if ty.bits() <= 64 => return None,
            Op::FpToSi => by_float(source(), ["__fixsfti", "__fixdfti"]),
            Op::FpToUi => by_float(source(), ["__fixunssfti", "__fixunsdfti"]),
            Op::SDiv => "__divti3",
            Op::UDiv => "__udivti3",
            Op::SRem => "__modti3",
            Op::URem => "__umodti3",
            _ => return None,
        })
    }

    pub(super) fn call_routine(&mut self, value: Value, name: &'static str) {
        // What a memory routine takes is at most a word, and unsigned.
        let takes_words = self.ty(value) == Type::VOID;
        let args = self.args(value);
        let argument = |&arg: &Value| match self.ty(arg) {
            ty if takes_words && ty.bits() < 64 => (Type::I64, one(self.extended(arg, false))),
            _ if takes_words => (Type::I64, one(self.reg(arg))),
            ty => (ty, self.pieces(arg)),
        };
        let args = args.iter().map(argument).collect();
        self.emit_call(value, Callee::Direct(Reference::Routine(name)), args, false);
    }

    pub(super) fn extract_field(&mut self, value: Value, field: u8) {
        let pair = self.arg(value, 0);
        let (regs, split) = (self.pieces(pair), self.shapes(self.ty(pair).field(0)).len());
        self.define_flat(value, if field == 0 { &regs[..split] } else { &regs[split..] });
    }

    pub(super) fn insert_field(&mut self, value: Value, field: u8) -> Pieces {
        let (mut regs, new) = (self.pieces(self.arg(value, 0)), self.flat(self.arg(value, 1), Extension::None));
        let start = if field == 0 { 0 } else { regs.len() - new.len() };
        regs[start..start + new.len()].copy_from_slice(&new);
        regs
    }
}
