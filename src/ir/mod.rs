//! One SSA IR for scalar and vector code.
//!
//! A [`Module`] holds functions and data. Make a function with a [`Builder`], or read a whole
//! module from LLVM IR text with [`crate::text::parse`].

mod abi;
mod builder;
mod calls;
mod cfg;
mod cursor;
pub(crate) mod exact;
mod few;
mod flags;
mod function;
mod hints;
pub(crate) mod idiom;
mod item;
mod kinds;
mod library;
mod module;
mod op;
mod promote;
mod reach;
mod salt;
mod spelling;
mod types;
mod variants;
mod verify;
mod walk;
mod wide;

pub use builder::{Builder, Number, Variable};
pub use flags::Flags;
pub use function::{Block, Value};
pub use kinds::{FloatPredicate, IntPredicate};
pub use module::{Effects, Extension, Module, Param, Signature, Symbol};
pub use reach::Skipped;
pub use types::Type;
pub use verify::VerifyError;
pub use walk::{BlockRef, ValueRef};

pub(crate) use abi::{Abi, Architecture};
pub(crate) use calls::{Builtin, CallSite, Clause, ExceptionType, Extent, Handler, Spread};
pub(crate) use cfg::Cfg;
pub(crate) use cursor::{Cursor, Fold};
pub(crate) use few::{Marks, few, few_of};
pub(crate) use function::{Function, FunctionAttributes, Label, POISON_LANE, Span};
pub(crate) use hints::{Chance, LoopHints, Unrolling};
pub(crate) use item::{Data, Definition, Item, Linkage, Pointer, Visibility};
pub(crate) use kinds::{DotKind, MathFn, Overflow, ReduceOp};
pub(crate) use library::{DEBUG_TRAP, TRAP};
pub(crate) use module::AliasTag;
pub(crate) use op::{Access, Op};
pub(crate) use spelling::{Escaped, Quoted, constant_text};
pub(crate) use types::{low_bits, sign_extend};
pub(crate) use variants::{IsaClass, Variant};
pub(crate) use verify::{matches_callee, verify_function, verify_module};
