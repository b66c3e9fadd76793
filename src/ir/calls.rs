//! What a call holds beyond its operands: how they travel, what it catches, and whether the back end itself performs it.
//!
//! Exceptions leave the control-flow graph plain. A call that has a [`Handler`] comes back even if its callee unwinds,
//! and then leaves the exception *pending*. [`Builtin::Thrown`] tests for that, and [`Builtin::Landing`] takes it.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Cursor, Effects, Extension, Function, MathFn, Op, Symbol, Type, Value};

#[derive(Clone, Debug)]
pub(crate) struct CallSite {
    /// All that the callee's declaration and the call itself promise.
    pub effects: Effects,
    /// How each argument is extended.
    pub extensions: SmallVec<[Extension; 8]>,
    /// The `byval` arguments, by position.
    pub copies: Vec<(usize, Extent)>,
    pub spread: Option<Spread>,
    /// The `sret` argument.
    pub result_address: Option<usize>,
    /// The number of fixed parameters, if the callee is variadic.
    pub variadic: Option<u32>,
    /// The widest registers that carry vectors to and from the callee, if not the target's.
    pub register_bits: Option<u16>,
    /// It was written as a call through a pointer. If the callee turns out to be known, the two need not match.
    pub is_indirect: bool,
    /// The callee's name says nothing about what it does.
    pub no_builtin: bool,
    /// The function of the C math library that it calls, once it is known that the host means no other by that name.
    pub math: Option<MathFn>,
    /// If it has one, its callee is null.
    pub builtin: Option<Builtin>,
    pub may_unwind: bool,
    pub handler: Option<Arc<Handler>>,
}

impl CallSite {
    pub fn new(effects: Effects) -> CallSite {
        CallSite {
            effects,
            extensions: SmallVec::new(),
            copies: Vec::new(),
            spread: None,
            result_address: None,
            variadic: None,
            register_bits: None,
            is_indirect: false,
            no_builtin: false,
            math: None,
            builtin: None,
            may_unwind: !effects.returns,
            handler: None,
        }
    }

    /// Makes it catch. Since it may then leave an exception pending, it must stay in its place.
    pub fn catch_with(&mut self, handler: Arc<Handler>) {
        self.handler = Some(handler);
        self.effects = Effects::UNKNOWN;
    }

    pub fn copy_of(&self, argument: usize) -> Option<Extent> {
        self.copies.iter().find(|copy| copy.0 == argument).map(|copy| copy.1)
    }
}

/// The memory behind a `byval` pointer, of which the callee gets a copy.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Extent {
    pub bytes: u32,
    pub align_log2: u8,
}

/// The fields of a result that takes three registers or more. In the IR, the callee writes them through its first
/// parameter, laid out as a struct. That pointer is not passed: each side has memory of its own.
#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) struct Spread(pub Arc<[Type]>);

impl Spread {
    pub fn fields(&self) -> impl Iterator<Item = (u32, Type)> + '_ {
        self.0.iter().scan(0, |end: &mut u32, &ty| {
            let offset = end.next_multiple_of(ty.bytes());
            *end = offset + ty.bytes();
            Some((offset, ty))
        })
    }

    pub fn extent(&self) -> Extent {
        let end = self.fields().last().map_or(0, |(offset, ty)| offset + ty.bytes());
        Extent { bytes: end.next_multiple_of(16), align_log2: 4 }
    }
}

/// What a `landingpad` takes.
#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) struct Handler {
    pub cleans_up: bool,
    pub clauses: Vec<Clause>,
}

/// A type of exception, by the symbol that describes it. None stands for all.
pub(crate) type ExceptionType = Option<Symbol>;

#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) enum Clause {
    Catch(ExceptionType),
    /// It takes all but these.
    Filter(Vec<ExceptionType>),
}

impl Handler {
    /// The handler of a call that is inlined into one with `outer`.
    pub fn within(&self, outer: &Handler) -> Handler {
        let added = outer.clauses.iter().filter(|clause| !self.clauses.contains(clause));
        Handler {
            cleans_up: self.cleans_up || outer.cleans_up,
            clauses: self.clauses.iter().chain(added).cloned().collect(),
        }
    }

    pub fn symbols(&self) -> impl Iterator<Item = Symbol> + '_ {
        let types = self.clauses.iter().flat_map(|clause| match clause {
            Clause::Catch(ty) => std::slice::from_ref(ty),
            Clause::Filter(types) => types,
        });
        types.flatten().copied()
    }
}

/// What the back end does in the place of a call. To every other stage it is a call of an unknown function, so
/// nothing moves across it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Builtin {
    /// `(address)`. Like the next four, it is sequentially consistent.
    AtomicLoad,
    /// `(address, value)`: gives the old value, as do the next two.
    Exchange,
    /// `(address, value)`.
    FetchAdd,
    /// `(address, expected, value)`.
    CompareExchange,
    Fence,
    /// `(address, value)`.
    ReleaseStore,
    /// A fence that acquires and releases.
    WeakFence,
    /// A `memset`, a `memcpy` or a `memmove`.
    Volatile(Op),
    /// `(list)`: `llvm.va_start`.
    StartArguments,
    /// `(bytes)`: an `alloca` that is made each time it runs.
    Allocate {
        align_log2: u8,
    },
    SaveStack,
    /// `(saved)`.
    RestoreStack,
    ThreadPointer,
    ReturnAddress,
    /// Whether an exception is pending.
    Thrown,
    /// The pending exception and its selector. It is then pending no longer.
    Landing,
    /// `(exception and selector)`: makes them pending again.
    Raise,
    /// `(exception and selector)`: goes on unwinding, in the caller.
    Resume,
    /// `(type)`: the selector that stands for it in this function.
    TypeSelector,
}

impl Builtin {
    /// What a landing gives.
    pub fn exception() -> Type {
        Type::pair(Type::PTR, Type::I32)
    }

    pub fn name(self) -> &'static str {
        match self {
            Builtin::AtomicLoad => "atomic.load",
            Builtin::Exchange => "atomic.exchange",
            Builtin::FetchAdd => "atomic.add",
            Builtin::CompareExchange => "cmpxchg",
            Builtin::Fence => "fence",
            Builtin::ReleaseStore => "atomic.store",
            Builtin::WeakFence => "fence.weak",
            Builtin::Volatile(Op::MemSet) => "volatile.memset",
            Builtin::Volatile(Op::MemCpy) => "volatile.memcpy",
            Builtin::Volatile(_) => "volatile.memmove",
            Builtin::StartArguments => "va_start",
            Builtin::Allocate { .. } => "alloca.dynamic",
            Builtin::SaveStack => "stacksave",
            Builtin::RestoreStack => "stackrestore",
            Builtin::ThreadPointer => "thread.pointer",
            Builtin::ReturnAddress => "returnaddress",
            Builtin::Thrown => "thrown",
            Builtin::Landing => "landingpad",
            Builtin::Raise => "raise",
            Builtin::Resume => "resume",
            Builtin::TypeSelector => "eh.typeid.for",
        }
    }

    pub(super) fn accepts(self, operands: &[Type], result: Type) -> bool {
        use Builtin::*;
        let is_word = |ty: Type| matches!(ty, Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::PTR);
        let is_void = result == Type::VOID;
        match (self, operands) {
            (AtomicLoad, &[Type::PTR]) => is_word(result),
            (Exchange, &[Type::PTR, value]) => is_word(value) && value == result,
            (FetchAdd, &[Type::PTR, value]) => is_word(value) && value.is_int() && value == result,
            (CompareExchange, &[Type::PTR, old, new]) => is_word(result) && old == result && new == result,
            (ReleaseStore, &[Type::PTR, value]) => is_word(value) && is_void,
            (Fence | WeakFence, []) | (StartArguments | RestoreStack, &[Type::PTR]) => is_void,
            (Volatile(op), &[Type::PTR, from, Type::I64]) => {
                is_void && from == if op == Op::MemSet { Type::I8 } else { Type::PTR }
            }
            (Allocate { .. }, &[Type::I64]) | (SaveStack | ThreadPointer | ReturnAddress, []) => result == Type::PTR,
            (Thrown, []) => result == Type::I1,
            (Landing, []) => result == Builtin::exception(),
            (Raise | Resume, &[exception]) => is_void && exception == Builtin::exception(),
            (TypeSelector, &[Type::PTR]) => result == Type::I32,
            _ => false,
        }
    }
}

impl Function {
    pub fn call_site(&self, value: Value) -> Option<&CallSite> {
        if let Op::Call(site) = self[value].op { Some(&self.calls[site as usize]) } else { None }
    }

    pub fn builtin(&self, value: Value) -> Option<Builtin> {
        self.call_site(value)?.builtin
    }

    /// The operation that makes a call with a site of its own.
    pub fn add_call_site(&mut self, site: CallSite) -> Op {
        self.calls.push(site);
        Op::Call(self.calls.len() as u32 - 1)
    }
}

impl Cursor<'_> {
    pub fn builtin(&mut self, builtin: Builtin, ty: Type, operands: &[Value]) -> Value {
        let site = CallSite { builtin: Some(builtin), may_unwind: false, ..CallSite::new(Effects::UNKNOWN) };
        let op = self.function.add_call_site(site);
        let nobody = self.constant(Type::PTR, 0);
        self.emit(op, ty, &[&[nobody], operands].concat())
    }
}
