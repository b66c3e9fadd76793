//! Decides how the values of a signature travel, so that LLVM's code can be on the other side.
//!
//! Where that cannot be, a function that only this module can call takes its vectors as they lie in
//! registers, and any other is refused.

use smallvec::SmallVec;

use super::Select;
use super::layout::{Layout, flat_lane_bits};
use crate::codegen::Error;
use crate::codegen::mir::{CallingConvention, Passed, Placement, Width};
use crate::ir::{Abi, Definition, IsaClass, Linkage, Module, Op, Symbol, Type};
use crate::processor::Target;

pub(crate) type Passing = SmallVec<[Passed; 8]>;

/// The x87 registers in which LLVM returns the scalar floats that get no vector register.
const X87_RESULTS: u32 = 2;

/// The choices that a calling convention leaves open for one function.
#[derive(Clone, Copy)]
pub(crate) struct Convention {
    /// The size of the widest register that carries a vector.
    pub register_bytes: u32,
    /// Whether each vector travels as it lies in registers.
    pub is_private: bool,
    /// The room that the shortest vector takes on the stack.
    pub narrowest: Width,
    /// Whether an `i128` travels as a vector would, which is what C compilers for Windows make of it.
    pub boxes_wide_integers: bool,
    pub platform: &'static CallingConvention,
}

/// Where LLVM leaves a result.
#[derive(PartialEq, Eq)]
pub(crate) enum Returned {
    InRegisters,
    PartlyInX87,
    InMemory,
}

impl Convention {
    pub fn widest<I: Select>(target: Target) -> Convention {
        Convention {
            register_bytes: target.vector_bytes(),
            is_private: false,
            narrowest: I::NARROWEST_VECTOR,
            boxes_wide_integers: target.abi() == Abi::Microsoft,
            platform: I::convention(target),
        }
    }

    /// A front end for Windows has boxed its wide integers already, and means any that is left as LLVM does.
    pub fn within(self, module: &Module) -> Convention {
        Convention { boxes_wide_integers: self.boxes_wide_integers && module.abi != Abi::Microsoft, ..self }
    }

    pub fn boxes(self, ty: Type) -> bool {
        self.boxes_wide_integers && ty == Type::I128
    }

    /// The convention of a call from a function whose registers have `caller_bits`. The callee may be unknown.
    pub fn of_call<I: Select>(
        module: &Module,
        target: Target,
        callee: Option<Symbol>,
        caller_bits: Option<u16>,
        params: impl Iterator<Item = Type> + Clone,
        result: Type,
    ) -> Result<Convention, Error> {
        if !result.has_vectors() && !params.clone().any(Type::has_vectors) {
            return Ok(Convention::widest::<I>(target));
        }
        let bits = callee.map_or(caller_bits, |callee| register_bits(module, callee, caller_bits));
        I::like_llvm(target, bits, params, result).or_else(|cause| match callee {
            // Its definition is refused if others can call it.
            Some(callee) if is_local_function(module, callee) => Ok(Convention::private::<I>(target)),
            Some(callee) => Err(Error::Unsupported(format!("a call of @{} that {cause}", module.name(callee)))),
            None => Err(Error::Unsupported(format!("an indirect call that {cause}"))),
        })
    }

    pub fn of_definition<I: Select>(
        module: &Module,
        target: Target,
        symbol: Symbol,
        params: impl Iterator<Item = Type> + Clone,
        result: Type,
    ) -> Result<Convention, Error> {
        if !result.has_vectors() && !params.clone().any(Type::has_vectors) {
            return Ok(Convention::widest::<I>(target));
        }
        I::like_llvm(target, register_bits(module, symbol, None), params, result).or_else(|cause| {
            if is_local_function(module, symbol) && !is_exposed(module, symbol) {
                return Ok(Convention::private::<I>(target));
            }
            Err(Error::Unsupported(format!("a function that foreign code can call and that {cause}")))
        })
    }

    pub fn private<I: Select>(target: Target) -> Convention {
        Convention { is_private: true, ..Convention::widest::<I>(target) }
    }

    /// The registers in which a vector travels, unless each lane travels as a scalar.
    pub fn registers(self, vector: Type) -> Option<Layout> {
        let layout = Layout::within(self.register_bytes, vector.lanes(), flat_lane_bits(vector));
        let travels_whole = match vector.lanes() {
            _ if self.is_private => true,
            1 => false,
            lanes if vector.is_bool() => lanes.is_power_of_two() && layout.count == 1,
            lanes if lanes.is_power_of_two() => true,
            _ => layout.bytes() > 8 && layout.count == 1,
        };
        travels_whole.then_some(layout)
    }

    /// Adds how a value travels.
    pub fn classify(self, ty: Type, passing: &mut Passing) {
        let placement = self.platform.placement;
        if ty == Type::I128 && !self.boxes(ty) {
            return passing.push(Passed::WideInteger);
        }
        if placement == Placement::Packed && matches!(ty, Type::I1 | Type::I8 | Type::I16) {
            return passing.push(Passed::NarrowInteger(Width::holding(ty.bytes())));
        }
        for field in ty.fields() {
            if matches!(placement, Placement::AlignedPairs | Placement::Packed) && field.bits() > 64 {
                passing.push(Passed::WideInteger);
                continue;
            }
            let (passed, count) = self.parts(field);
            passing.extend(std::iter::repeat_n(passed, count));
        }
    }

    /// The equal parts in which a scalar or a vector travels.
    pub fn parts(self, ty: Type) -> (Passed, usize) {
        if ty.is_vector()
            && let Some(layout) = self.registers(ty)
        {
            return (
                Passed::Vector(Width::holding(layout.bytes().min(64)).clamp(self.narrowest, layout.width)),
                layout.count,
            );
        }
        if ty.is_float() {
            return (Passed::Vector(Width::holding(ty.element().bytes())), ty.lanes() as usize);
        }
        if self.boxes(ty) {
            return (Passed::Vector(Width::B16), 1);
        }
        if self.platform.placement == Placement::Packed && ty.is_scalar() && (1..=32).contains(&ty.bits()) {
            return (Passed::NarrowInteger(Width::B4), 1);
        }
        (Passed::Integer, (ty.lanes() * ty.bits().div_ceil(64)) as usize)
    }

    /// Whether a result needs more registers than there are for it, so that the caller passes an address.
    pub fn returns_in_memory(self, ty: Type) -> bool {
        (ty.is_vector() || ty.is_pair()) && self.returned(ty) == Returned::InMemory
    }

    pub fn returned(self, ty: Type) -> Returned {
        let mut passing = Passing::new();
        self.classify(ty, &mut passing);
        let mut integers = 0;
        let mut vectors = 0;
        let mut x87 = 0;
        for passed in passing {
            match passed {
                Passed::Integer | Passed::NarrowInteger(_) | Passed::ResultAddress | Passed::Copied(_) => integers += 1,
                Passed::WideInteger => integers += 2,
                Passed::Vector(width)
                    if width < Width::B16 && vectors >= self.platform.float_results && !self.is_private =>
                {
                    x87 += 1
                }
                Passed::Vector(_) => vectors += 1,
            }
        }
        if integers > self.platform.integer_results.len() || vectors > self.platform.vector_results || x87 > X87_RESULTS
        {
            return Returned::InMemory;
        }
        if x87 > 0 { Returned::PartlyInX87 } else { Returned::InRegisters }
    }
}

/// A function's own definition knows best how wide its registers are, then its class as a variant, then its caller.
fn register_bits(module: &Module, function: Symbol, caller_bits: Option<u16>) -> Option<u16> {
    let (stated, otherwise) = match &module.item(module.unaliased(function)).definition {
        Definition::Function { signature, body: Some(_), .. } => (signature.register_bits, None),
        _ => (None, caller_bits),
    };
    stated.or_else(|| match module.as_variant(function) {
        Some(variant) => variant.class.map(IsaClass::register_bits),
        None => otherwise,
    })
}

fn is_local_function(module: &Module, symbol: Symbol) -> bool {
    let item = module.item(symbol);
    item.linkage == Linkage::Local && item.body().is_some()
}

/// Whether the module does anything with a local function but call it.
fn is_exposed(module: &Module, symbol: Symbol) -> bool {
    let mut exported = module.symbols().filter(|(_, item)| item.linkage != Linkage::Local);
    if module.item(symbol).is_used || exported.any(|(name, _)| module.unaliased(name) == symbol) {
        return true;
    }
    if module.data().flat_map(|(_, data, _)| &data.pointers).any(|pointer| pointer.target == symbol) {
        return true;
    }
    module.functions().any(|(_, _, body)| {
        body.instructions().any(|user| {
            let callees = usize::from(matches!(body[user].op, Op::Call(_)));
            body.args(user)[callees..].iter().any(|&arg| body[arg].op == Op::Address(symbol))
        })
    })
}
