//! Turns the call of an intrinsic into operations.

use super::Result;
use super::attributes::Attributes;
use super::body::Body;
use super::calls::Call;
use super::instructions::find;
use crate::ir::{
    Access, Builtin, Cursor, DEBUG_TRAP, Flags, FloatPredicate, IntPredicate, MathFn, Op, Overflow, ReduceOp,
    Signature, Type, Value,
};

impl<'s> Body<'_, 's> {
    /// `full_name` is what follows `llvm.`.
    pub(super) fn intrinsic(&mut self, full_name: &str, call: Call<'s>, attributes: Attributes<'_>) -> Result<Value> {
        let name = without_types(full_name);
        let at = call.at;
        let value = match (name, &*call.args) {
            ("trap" | "debugtrap" | "ubsantrap", _) => Some(self.trap(name, call, attributes)),
            ("expect" | "expect.with.probability", &[value, ..]) => Some(value),
            ("launder.invariant.group" | "strip.invariant.group" | "ptr.annotation", &[pointer, ..]) => Some(pointer),
            ("invariant.start", _) => Some(self.function.constant(Type::PTR, 0)),
            ("prefetch", &[address, _, locality, _]) => {
                let locality = self.function.as_constant(locality).filter(|&locality| locality <= 3);
                locality.map(|it| self.append(Op::Prefetch(it as u8), Type::VOID, Flags::NONE, &[address], &[]))
            }
            ("stacksave", args) => Some(self.cursor().builtin(Builtin::SaveStack, call.ty, args)),
            ("stackrestore", args) => Some(self.cursor().builtin(Builtin::RestoreStack, call.ty, args)),
            ("thread.pointer", args) => Some(self.cursor().builtin(Builtin::ThreadPointer, call.ty, args)),
            ("returnaddress", &[level]) if self.function.as_constant(level) == Some(0) => {
                Some(self.cursor().builtin(Builtin::ReturnAddress, call.ty, &[]))
            }
            (_, &[address, operand, condition]) if name.starts_with("x86.atomic.") && call.ty == Type::I8 => {
                self.tested_update(name, [address, operand, condition])
            }
            ("va_start", args) => {
                self.reader.module.bound_by = Some("`llvm.va_start`");
                Some(self.cursor().builtin(Builtin::StartArguments, call.ty, args))
            }
            ("va_copy", &[to, from]) => {
                self.reader.module.bound_by = Some("`llvm.va_copy`");
                let length = self.function.constant(Type::I64, self.reader.module.abi.argument_list_bytes().into());
                Some(self.cursor().emit(Op::MemMove, call.ty, &[to, from, length]))
            }
            ("eh.typeid.for", &[ty]) if matches!(self.function[ty].op, Op::Address(_) | Op::Const(0)) => {
                Some(self.cursor().builtin(Builtin::TypeSelector, call.ty, &[ty]))
            }
            ("memcpy" | "memmove" | "memset", &[to, from, length, volatile])
                if self.function.as_constant(volatile) != Some(0) && self.function.ty(length).is_int() =>
            {
                let length = self.cursor().resize(Op::ZExt, length, 64);
                find(Op::INTRINSICS, name)
                    .map(|op| self.cursor().builtin(Builtin::Volatile(op), call.ty, &[to, from, length]))
            }
            ("memcpy.inline" | "memset.inline", &[.., volatile]) => {
                let copy = direct(&mut self.cursor(), name, &call);
                self.inline_copies.extend(copy.map(|copy| (copy, self.function.as_constant(volatile) != Some(0))));
                copy
            }
            _ => match name.strip_prefix("masked.") {
                Some(kind) => self.masked_access(kind, &call),
                None => direct(&mut self.cursor(), name, &call).or_else(|| expanded(&mut self.cursor(), name, &call)),
            },
        };
        let what = format_args!("the intrinsic `llvm.{full_name}` with these operands");
        value.map_or_else(|| self.reader.tokens.unsupported(at, what), Ok)
    }

    /// A trap becomes a call: of the function that it names, or else of the C library's `abort`.
    /// One that a debugger may go on from keeps its name, which the back end knows.
    fn trap(&mut self, intrinsic: &str, mut call: Call<'s>, attributes: Attributes<'_>) -> Value {
        let name = match attributes.trap_function.map(|at| self.reader.tokens.name_at(at)) {
            Some(name) if !name.is_empty() && !name.contains('\0') => name,
            _ if intrinsic == "debugtrap" => DEBUG_TRAP.into(),
            _ => {
                call.args.clear();
                call.arg_attributes.clear();
                "abort".into()
            }
        };
        let signature = Signature::new(call.args.iter().map(|&arg| self.function.ty(arg)), Type::VOID);
        let handler = self.reader.module.trap_handler(&name, signature);
        let callee = self.function.leaf(Op::Address(handler), Type::PTR);
        self.emit_call(callee, call, Attributes::default())
    }

    /// Before LLVM 22 the alignment is an operand; since then it is an attribute of the address.
    fn masked_access(&mut self, kind: &str, call: &Call) -> Option<Value> {
        let (op, address_at): (fn(Access) -> Op, usize) = match kind {
            "load" => (Op::MaskedLoad, 0),
            "gather" => (Op::Gather, 0),
            "expandload" => (Op::ExpandLoad, 0),
            "store" => (Op::MaskedStore, 1),
            "scatter" => (Op::Scatter, 1),
            "compressstore" => (Op::CompressStore, 1),
            _ => return None,
        };
        let mut args = call.args.clone();
        let mut align_log2 = call.arg_attributes.get(address_at)?.align_log2.unwrap_or(0);
        if args.len() == 4 {
            align_log2 = self.function.as_constant(args.remove(address_at + 1))?.max(1).trailing_zeros().min(31) as u8;
        }
        args.swap(0, address_at);
        Some(self.append(op(Access { align_log2, ..Access::default() }), call.ty, Flags::NONE, &args, &[]))
    }
}

/// Strips the likes of `.v4i32.p0`.
fn without_types(mut name: &str) -> &str {
    let is_type = |part: &str| matches!(part.as_bytes(), [b'i' | b'f' | b'p' | b'v', b'0'..=b'9', ..]);
    while let Some((rest, last)) = name.rsplit_once('.')
        && is_type(last)
    {
        name = rest;
    }
    name
}

/// An intrinsic that is one of our operations.
fn direct(cursor: &mut Cursor<'_>, name: &str, call: &Call) -> Option<Value> {
    let op = match name {
        "rint" | "nearbyint" => Op::RoundEven,
        _ => find(Op::INTRINSICS, name.strip_suffix(".inline").unwrap_or(name))
            .or(MathFn::of_intrinsic(name).map(Op::Math))
            .or(name.strip_prefix("vector.reduce.").and_then(ReduceOp::from_keyword).map(Op::Reduce))?,
    };
    let args = match (op, &*call.args) {
        // The second operand only makes more results poison.
        (Op::Abs | Op::Ctlz | Op::Cttz, &[value, _]) => vec![value],
        (Op::MemSet | Op::MemCpy | Op::MemMove, &[to, from, length, _]) => vec![to, from, length],
        (Op::MemSet | Op::MemCpy | Op::MemMove, _) => return None,
        (Op::LaneMask, bounds) => bounds.iter().map(|&bound| cursor.cast(Op::ZExt, bound, Type::I64)).collect(),
        (_, args) => args.to_vec(),
    };
    Some(cursor.flagged(op, call.ty, call.flags, &args))
}

/// A product by squaring, if the exponent is a constant.
fn integer_power(cursor: &mut Cursor<'_>, base: Value, exponent: Value, flags: Flags) -> Value {
    let ty = cursor.ty(base);
    let Some(exponent) = cursor.function.as_int(exponent) else { return variable_power(cursor, base, exponent, flags) };
    let one = cursor.float(ty, 1.0);
    let count = exponent.unsigned_abs();
    let Some(top) = count.checked_ilog2() else { return one };
    let mut power = base;
    for bit in (0..top).rev() {
        power = cursor.flagged(Op::FMul, ty, flags, &[power, power]);
        if count >> bit & 1 != 0 {
            power = cursor.flagged(Op::FMul, ty, flags, &[power, base]);
        }
    }
    if exponent < 0 { cursor.flagged(Op::FDiv, ty, flags, &[one, power]) } else { power }
}

/// A large exponent is rounded as it becomes a float, so the result's sign comes from the integer.
fn variable_power(cursor: &mut Cursor<'_>, base: Value, exponent: Value, flags: Flags) -> Value {
    let ty = cursor.ty(base);
    let rounded = cursor.emit(Op::SiToFp, ty.element(), &[exponent]);
    let rounded = if ty.is_vector() { cursor.splat(rounded, ty) } else { rounded };
    let power = cursor.flagged(Op::Math(MathFn::Pow), ty, flags, &[base, rounded]);
    let digits = if ty.bits() == 32 { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
    if cursor.ty(exponent).bits() <= digits {
        return power;
    }
    let is_odd = cursor.cast(Op::Trunc, exponent, Type::I1);
    let with_sign = cursor.binary(Op::CopySign, power, base);
    cursor.select(is_odd, with_sign, power)
}

/// An intrinsic that takes several of our operations.
fn expanded(cursor: &mut Cursor<'_>, name: &str, call: &Call) -> Option<Value> {
    let ty = call.ty;
    let first = call.args.first().map_or(ty, |&first| cursor.ty(first));
    if ty == Type::VOID || first.is_pair() {
        return None;
    }
    Some(match (name, &*call.args) {
        (_, &[a, b]) if name.ends_with(".with.overflow") => {
            let kind = Overflow::from_keyword(name.split('.').next()?)?;
            let wrapped = cursor.binary(kind.op(), a, b);
            let overflows = cursor.emit(Op::Overflows(kind), first.as_bool(), &[a, b]);
            let blank = cursor.function.poison(ty);
            let half = cursor.emit(Op::InsertValue(0), ty, &[blank, wrapped]);
            cursor.emit(Op::InsertValue(1), ty, &[half, overflows])
        }
        _ if ty.is_pair() => return None,
        ("lround" | "llround" | "lrint" | "llrint", &[value]) => {
            let rounded = cursor.unary(if name.ends_with("round") { Op::Round } else { Op::RoundEven }, value);
            cursor.emit(Op::FpToSiSat, ty, &[rounded])
        }
        ("minimumnum" | "maximumnum", &[a, b]) => {
            let (ignoring_nan, ordering_zeros) =
                if name == "minimumnum" { (Op::MinNum, Op::Minimum) } else { (Op::MaxNum, Op::Maximum) };
            let result = cursor.flagged(ignoring_nan, ty, call.flags, &[a, b]);
            if call.flags.contains(Flags::NSZ) {
                return Some(result);
            }
            let equal = cursor.compare_floats(FloatPredicate::Oeq, a, b);
            let tie = cursor.binary(ordering_zeros, a, b);
            cursor.select(equal, tie, result)
        }
        ("powi", &[base, exponent]) if first.is_float() => integer_power(cursor, base, exponent, call.flags),
        ("canonicalize", &[value]) => cursor.with_constant(Op::FMul, value, ty.float_bits(1.0)),
        ("is.fpclass", &[value, classes]) if first.is_float() => {
            let classes = cursor.function.as_constant(classes)?;
            is_in_classes(cursor, value, classes)
        }
        ("ptrmask", &[pointer, mask]) => {
            let address = cursor.as_bits(pointer);
            let masked = cursor.binary(Op::And, address, mask);
            let distance = cursor.binary(Op::Sub, masked, address);
            cursor.emit(Op::Gep(1), ty, &[pointer, distance])
        }
        ("load.relative", &[table, offset]) => {
            let entry = cursor.emit(Op::Gep(1), Type::PTR, &[table, offset]);
            let distance = cursor.emit(Op::Load(Access::default()), Type::I32, &[entry]);
            cursor.emit(Op::Gep(1), Type::PTR, &[table, distance])
        }
        ("is.constant", _) => cursor.constant(ty, 0),
        ("objectsize", &[_, wants_minimum, ..]) => cursor.int(ty, !cursor.function.as_int(wants_minimum)?),
        ("stepvector", []) if ty.is_vector() && ty.is_int() => {
            let narrow = ty.with_element(Type::int(ty.bits().min(64)));
            let steps = cursor.function.vector_constant(narrow, 0..ty.lanes().into());
            cursor.resize(Op::ZExt, steps, ty.bits())
        }
        ("vector.reverse", &[vector]) => cursor.shuffle(&[vector], (0..ty.lanes().into()).rev()),
        ("experimental.cttz.elts", &[mask, _]) if first.is_bool() && first.lanes() <= 64 => {
            let bits = cursor.emit(Op::Bitcast, Type::int(first.lanes()), &[mask]);
            let count = cursor.unary(Op::Cttz, bits);
            cursor.resize(Op::ZExt, count, ty.bits())
        }
        _ => return None,
    })
}

/// `llvm.is.fpclass`: each class is a range of bit patterns.
fn is_in_classes(cursor: &mut Cursor<'_>, value: Value, classes: u128) -> Value {
    let ty = cursor.ty(value);
    let sign = ty.sign_bit();
    let infinity = ty.float_bits(f64::INFINITY);
    let normal = 1 << infinity.trailing_zeros();
    // Where the magnitudes of zero, subnormals, normals, infinity, signalling NaNs and quiet NaNs start.
    let starts = [0, 1, normal, infinity, infinity + 1, infinity | normal >> 1, sign];
    let positive = [6, 7, 8, 9, 0, 1];
    let negative = [5, 4, 3, 2, 0, 1];
    let bits = cursor.as_bits(value);
    let is_symmetric = positive.iter().zip(negative).all(|(a, b)| classes >> a & 1 == classes >> b & 1);
    let tested = if is_symmetric { cursor.with_constant(Op::And, bits, sign - 1) } else { bits };
    let mut ranges: Vec<(u128, u128)> = Vec::new();
    for (base, class_bits) in [(0, positive), (sign, negative)].into_iter().take(if is_symmetric { 1 } else { 2 }) {
        for (bounds, _) in starts.windows(2).zip(class_bits).filter(|(_, bit)| classes >> bit & 1 == 1) {
            match ranges.last_mut() {
                Some((_, last)) if *last + 1 == base + bounds[0] => *last = base + bounds[1] - 1,
                _ => ranges.push((base + bounds[0], base + bounds[1] - 1)),
            }
        }
    }
    let mut found = cursor.constant(ty.as_bool(), 0);
    for (first, last) in ranges {
        let offset = cursor.with_constant(Op::Sub, tested, first);
        let inside = cursor.compare_constant(IntPredicate::Ule, offset, last - first);
        found = cursor.binary(Op::Or, found, inside);
    }
    found
}
