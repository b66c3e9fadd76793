//! Parameters, calls, returns and pairs: the places where a value is just a list of registers.

use smallvec::SmallVec;

use super::builtin::other_registers;
use super::convention::{Convention, Passing};
use super::structs::spread_passing;
use super::{Pieces, Select, Selector, one};
use crate::codegen::Reference;
use crate::codegen::mir::{Address, Callee, Passed, Placement, Reg, Width};
use crate::ir::{CallSite, Extension, Linkage, MathFn, Op, Symbol, Type, Value};
use crate::processor::Os;

type Arguments = SmallVec<[(Type, Pieces); 6]>;

/// The names of the `float` forms, in the order of [`MathFn`].
const SINGLE_MATH: [&str; MathFn::ALL.len()] = [
    "expf", "exp2f", "exp10f", "logf", "log2f", "log10f", "sinf", "cosf", "tanf", "asinf", "acosf", "atanf", "sinhf",
    "coshf", "tanhf", "powf", "atan2f", "erff", "log1pf", "expm1f",
];
const FITS: &str = "a result that does not fit goes through memory";

/// Callees that clang or rustc built take an argument of fewer bits than this to be extended.
const ARGUMENT_BITS: u32 = 32;

impl<I: Select> Selector<'_, I> {
    /// The registers of a value, with a mask as a vector.
    fn flat(&mut self, value: Value) -> Pieces {
        if self.is_mask(value) {
            return I::mask_as_numbers(self, value, self.flat_layout(self.ty(value)));
        }
        self.pieces(value)
    }

    /// The same for an argument or a result. An integer that asks for no extension, and has
    /// fewer than `least_bits`, is extended with zeros.
    fn outgoing(&mut self, value: Value, extension: Extension, least_bits: u32) -> Pieces {
        let ty = self.ty(value);
        let is_narrow = |ty: Type| ty.is_scalar() && ty.bits() < least_bits;
        if ty.is_scalar() && ty.is_int() && (extension != Extension::None || is_narrow(ty)) {
            let signed = extension == Extension::Sign;
            if ty.bits() > 64 {
                return Pieces::from_slice(&self.extended_halves(value, signed));
            }
            return one(self.exact(value, signed));
        }
        let mut pieces = self.flat(value);
        if ty.is_pair() {
            for (field, at) in ty.fields().zip([0, pieces.len() - 1]) {
                if is_narrow(field) {
                    pieces[at] = I::extend(self, pieces[at], field.bits(), false);
                }
            }
        }
        pieces
    }

    fn define_flat(&mut self, value: Value, regs: &[Reg]) {
        if !self.is_mask(value) {
            return self.define(value, regs);
        }
        // Other compilers set only the lowest bit of each lane.
        let layout = self.flat_layout(self.ty(value));
        let mask = I::low_bits_as_mask(self, regs, layout);
        self.define_mask(value, mask);
    }

    pub(super) fn parameters(&mut self) {
        let convention = self.convention;
        let has_address = convention.returns_in_memory(self.signature.result.ty);
        let mut passing = Passing::from_elem(Passed::ResultAddress, has_address.into());
        let signature = self.signature;
        let passed = signature.params.iter().enumerate().skip(signature.spread.is_some().into());
        for (index, param) in passed.clone() {
            match param.copied {
                _ if signature.result_address == Some(index) => passing.push(Passed::ResultAddress),
                Some(extent) => passing.push(Passed::Copied(extent)),
                None => convention.classify(param.ty, &mut passing),
            }
        }
        let fixed = signature.variadic.then(|| convention.platform.taken_by(&passing));
        passing.extend(fixed.into_iter().flat_map(|fixed| other_registers(convention.platform, fixed)));
        let regs = self.out.parameters(&passing, signature.variadic.then_some(passing.len()));
        let mut rest = &regs[has_address.into()..];
        if has_address {
            self.result_address = regs[0];
        }
        if let Some(extent) = signature.spread.as_ref().map(|spread| spread.extent()) {
            let room = self.out.function.new_stack_object(extent.bytes, extent.align_log2);
            let address = self.inst_at(I::ADDRESS, Width::B8, &[], room);
            self.define(Value(0), &[address]);
            self.spread_room = Some(room);
        }
        for (index, param) in passed {
            let parts;
            (parts, rest) = rest.split_at(param.ty.fields().map(|field| convention.parts(field).1).sum());
            let pieces = self.put_together(convention, param.ty, parts);
            self.define_flat(Value(index as u32), &pieces);
        }
        if let Some(fixed) = fixed {
            self.save_arguments(fixed, rest);
        }
    }

    pub(super) fn ret(&mut self, value: Option<Value>) {
        if let Some((spread, room)) = self.signature.spread.as_ref().zip(self.spread_room) {
            let fields = self.load_spread(spread, room);
            return self.out.ret(&spread_passing(spread), &fields).expect(FITS);
        }
        let Some(value) = value else { return self.out.ret(&[], &[]).expect(FITS) };
        let result = self.signature.result;
        let pieces = self.outgoing(value, result.extension, self.convention.platform.result_bits);
        if self.convention.returns_in_memory(result.ty) {
            self.store_flat(result.ty, &pieces, Address::based(self.result_address));
            return self.out.ret(&[Passed::Integer], &[self.result_address]).expect(FITS);
        }
        let mut passing = Passing::new();
        self.convention.classify(result.ty, &mut passing);
        let parts = self.take_apart(self.convention, result.ty, pieces);
        self.out.ret(&passing, &parts).expect(FITS);
    }

    /// A linker for Windows need not make a stub for a DLL's function, and makes none for one that may be missing.
    fn calls_directly(&self, callee: Symbol) -> bool {
        let item = self.module.item(callee);
        let may_be_missing = item.linkage == Linkage::Weak && !item.is_defined();
        self.target.os() != Os::Windows || !item.is_imported() && !may_be_missing
    }

    pub(super) fn call(&mut self, value: Value, site: u32) {
        let site = &self.function.calls[site as usize];
        let (&address, passed) = self.args(value).split_first().expect("a call has a callee");
        let symbol = if let Op::Address(symbol) = self.op(address) { Some(symbol) } else { None };
        let callee = match symbol {
            Some(symbol) if self.calls_directly(symbol) => Callee::Direct(Reference::Symbol(symbol)),
            _ => Callee::Indirect(self.reg(address)),
        };
        let types = passed.iter().map(|&arg| self.ty(arg));
        let chosen =
            Convention::of_call::<I>(self.module, self.target, symbol, site.register_bits, types, self.ty(value));
        let convention = chosen.unwrap_or_else(|error| {
            self.refusal.get_or_insert(error);
            Convention::private::<I>(self.target)
        });
        let mut args = Arguments::new();
        for (index, &arg) in passed.iter().enumerate() {
            let extension = site.extensions.get(index).copied().unwrap_or_default();
            args.push((self.ty(arg), self.outgoing(arg, extension, ARGUMENT_BITS)));
        }
        self.emit_call(value, callee, convention.within(self.module), args, Some(site));
    }

    fn emit_call(
        &mut self,
        value: Value,
        callee: Callee,
        convention: Convention,
        args: Arguments,
        site: Option<&CallSite>,
    ) {
        let variadic = site.and_then(|site| site.variadic);
        let mut fixed = None;
        let spread = site.and_then(|site| site.spread.as_ref());
        let ty = self.ty(value);
        let mut passing = Passing::new();
        let mut regs = SmallVec::<[Reg; 8]>::new();
        let mut returned = Passing::new();
        let memory = convention.returns_in_memory(ty).then(|| self.new_room(ty));
        if let Some(address) = memory {
            passing.push(Passed::ResultAddress);
            regs.push(self.inst_at(I::ADDRESS, Width::B8, &[], address));
        } else {
            convention.classify(ty, &mut returned);
        }
        returned.extend(spread.into_iter().flat_map(spread_passing));
        for (index, (ty, mut pieces)) in args.into_iter().enumerate().skip(spread.is_some().into()) {
            if variadic == Some(index as u32) {
                fixed = Some(passing.len());
            }
            match site.and_then(|site| site.copy_of(index)) {
                _ if site.is_some_and(|site| site.result_address == Some(index)) => passing.push(Passed::ResultAddress),
                Some(extent) if convention.platform.placement == Placement::ByPosition => {
                    let copy = self.out.function.new_stack_object(extent.bytes, extent.align_log2.max(4));
                    self.copy_argument(copy, pieces[0], extent);
                    pieces[0] = self.inst_at(I::ADDRESS, Width::B8, &[], copy);
                    passing.push(Passed::Integer);
                }
                Some(extent) => passing.push(Passed::Copied(extent)),
                None => convention.classify(ty, &mut passing),
            }
            regs.extend(self.take_apart(convention, ty, pieces));
        }
        let fixed = fixed.or(variadic.map(|_| passing.len()));
        if site.is_some_and(|site| !site.copies.is_empty()) {
            for (to, from, extent) in self.out.copies(&passing, &regs, fixed) {
                self.copy_argument(to, from, extent);
            }
        }
        let parts = self.out.call(callee, &passing, &regs, &returned, fixed).expect(FITS);
        if let Some(handler) = site.and_then(|site| site.handler.clone()) {
            let function = &mut self.out.function;
            let call = function[self.out.block].insts.iter().copied().rfind(|&id| function[id].is_call());
            function.handlers.extend(call.map(|call| (call, handler)));
        }
        if let Some(spread) = spread {
            let room = I::address(self, self.arg(value, 1));
            self.store_spread(spread, &parts, room);
        }
        let pieces = match memory {
            None if spread.is_some() => Pieces::new(),
            Some(address) => self.load_flat(ty, address),
            None => self.put_together(convention, ty, &parts),
        };
        self.epoch += 1;
        self.define_flat(value, &pieces);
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
            Op::Fma if !self.target.fuses_multiply_add() => by_float(ty, ["fmaf", "fma"]),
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
        self.call_routine_with(value, name, self.args(value));
    }

    pub(super) fn call_routine_with(&mut self, value: Value, name: &'static str, args: &[Value]) {
        // What a memory routine takes is at most a word, and unsigned.
        let takes_words = self.ty(value) == Type::VOID;
        let argument = |&arg: &Value| match self.ty(arg) {
            ty if takes_words && ty.bits() < 64 => (Type::I64, one(self.extended(arg, false))),
            _ if takes_words => (Type::I64, one(self.reg(arg))),
            ty => (ty, self.pieces(arg)),
        };
        let args: Arguments = args.iter().map(argument).collect();
        self.call_library(value, name, args);
    }

    pub(super) fn call_library(
        &mut self,
        value: Value,
        name: &'static str,
        args: impl IntoIterator<Item = (Type, Pieces)>,
    ) {
        let callee = Callee::Direct(Reference::Routine(name));
        self.emit_call(value, callee, Convention::widest::<I>(self.target), args.into_iter().collect(), None);
    }

    pub(super) fn extract_field(&mut self, value: Value, field: u8) {
        let pair = self.arg(value, 0);
        let regs = self.pieces(pair);
        let split = self.shapes(self.ty(pair).field(0)).len();
        self.define_flat(value, if field == 0 { &regs[..split] } else { &regs[split..] });
    }

    pub(super) fn insert_field(&mut self, value: Value, field: u8) -> Pieces {
        let mut regs = self.pieces(self.arg(value, 0));
        let new = self.flat(self.arg(value, 1));
        let start = if field == 0 { 0 } else { regs.len() - new.len() };
        regs[start..start + new.len()].copy_from_slice(&new);
        regs
    }
}
