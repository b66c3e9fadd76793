//! Rust function pointer types, and their check against a signature of the IR.

use std::marker::PhantomData;
use std::ops::Deref;

use crate::ir::{Abi, Extension, Param, Signature, Type};

/// A compiled function, which borrows its [`Jit`](super::Jit). Call it like the pointer that it holds.
///
/// A call is sound if the IR has no undefined behaviour for its arguments, and each bound name
/// stands for what the module declares. A copy of the pointer must not outlive the `Jit`.
#[derive(Clone, Copy, Debug)]
pub struct JitFunction<'jit, F> {
    pub(super) pointer: F,
    pub(super) code: PhantomData<&'jit ()>,
}

impl<F> Deref for JitFunction<'_, F> {
    type Target = F;
    fn deref(&self) -> &F {
        &self.pointer
    }
}

/// `unsafe extern "C" fn(…) -> R` with up to 16 parameters, each an integer, a float, a `bool` or
/// a raw pointer. The result is one of those, or `()`. With `"C-unwind"`, a panic or an exception may come out of it.
pub trait NativeFn: sealed::Pointer {}

impl<F: sealed::Pointer> NativeFn for F {}

mod sealed {
    use crate::ir::Param;

    pub trait Scalar {
        const PARAM: Param;
    }

    pub trait Pointer: Copy {
        const PARAMS: &[Param];
        const RESULT: Param;

        fn from_address(address: std::ptr::NonNull<u8>) -> Self;
    }
}

/// Says how `F` differs from the signature, if it does. An integer without an attribute may have either
/// signedness: the code ignores the bits above a parameter, and Rust those above any result but a `bool`.
pub(super) fn mismatch<F: NativeFn>(signature: &Signature, abi: Abi) -> Option<String> {
    let agree = |ir: &Param, rust: &Param| {
        ir.ty == rust.ty && (ir.extension == Extension::None || ir.ty.bits() >= 32 || ir.extension == rust.extension)
    };
    let has_own_register = cfg!(target_arch = "aarch64") && signature.result_address.is_some();
    if signature.spread.is_some() || has_own_register || signature.params.iter().any(|param| param.copied.is_some()) {
        return Some("it takes or gives a struct by value".into());
    }
    if signature.params.len() != F::PARAMS.len() {
        return Some(format!("it has {} parameters, not {}", signature.params.len(), F::PARAMS.len()));
    }
    let is_wide = |param: &Param| param.ty == Type::I128;
    if cfg!(windows) && abi == Abi::Microsoft && F::PARAMS.iter().chain([&F::RESULT]).any(is_wide) {
        return Some("an `i128` of a module for Windows travels as LLVM has it, and not as Rust's".into());
    }
    let expects_sign =
        cfg!(all(target_os = "macos", target_arch = "aarch64")) && F::RESULT.extension == Extension::Sign;
    if expects_sign && signature.result.ty == F::RESULT.ty && signature.result.extension == Extension::None {
        return Some("on Apple silicon a narrow result that Rust takes as signed must be `signext`".into());
    }
    let mut pairs = signature.params.iter().zip(F::PARAMS).chain([(&signature.result, &F::RESULT)]).enumerate();
    let (index, (ir, rust)) = pairs.find(|(_, (ir, rust))| !agree(ir, rust))?;
    let which = if index == F::PARAMS.len() { "its result".into() } else { format!("parameter {}", index + 1) };
    Some(format!("{which} is {}, not {}", describe(ir), describe(rust)))
}

fn describe(param: &Param) -> String {
    match param.extension {
        Extension::None => param.ty.to_string(),
        Extension::Sign => format!("{} signext", param.ty),
        Extension::Zero => format!("{} zeroext", param.ty),
    }
}

macro_rules! scalars {
    ($($($rust:ty)|*: $ty:ident $extension:ident;)*) => {$($(
        impl sealed::Scalar for $rust {
            const PARAM: Param = Param { ty: Type::$ty, noalias: false, extension: Extension::$extension, copied: None };
        }
    )*)*};
}

scalars! {
    (): VOID None; bool: I1 Zero; u8: I8 Zero; i8: I8 Sign; u16: I16 Zero; i16: I16 Sign; u32 | i32: I32 None;
    u64 | i64 | usize | isize: I64 None; u128 | i128: I128 None; f32: F32 None; f64: F64 None;
}

impl<T> sealed::Scalar for *const T {
    const PARAM: Param = Param { noalias: false, ..Param::NOALIAS };
}

impl<T> sealed::Scalar for *mut T {
    const PARAM: Param = <*const T>::PARAM;
}

macro_rules! pointers {
    ($abi:literal $($first:ident $($rest:ident)*)?) => {
        impl<R: sealed::Scalar, $($first: sealed::Scalar, $($rest: sealed::Scalar),*)?> sealed::Pointer
            for unsafe extern $abi fn($($first, $($rest),*)?) -> R
        {
            const PARAMS: &[Param] = &[$($first::PARAM, $($rest::PARAM),*)?];
            const RESULT: Param = R::PARAM;

            fn from_address(address: std::ptr::NonNull<u8>) -> Self {
                // SAFETY: any address but null is a valid function pointer, and calling this one is unsafe.
                unsafe { std::mem::transmute::<*mut u8, Self>(address.as_ptr()) }
            }
        }
        $(pointers!($abi $($rest)*);)?
    };
}

pointers!("C" A B C D E F G H I J K L M N O P);
pointers!("C-unwind" A B C D E F G H I J K L M N O P);
