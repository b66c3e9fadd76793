//! Modules: named functions and data, and what is known about them.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::salt::Salt;
use super::verify::is_value_type;
use super::{Abi, Data, Definition, Extent, Function, Item, Linkage, Skipped, Spread, Type, Variant, VerifyError};

/// A function or a datum of one [`Module`], and of the modules that are made from it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Symbol(pub(crate) u32);

/// How an integer narrower than 32 bits fills its register in a call.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[non_exhaustive]
pub enum Extension {
    /// The upper bits are undefined.
    #[default]
    None,
    /// `signext`.
    Sign,
    /// `zeroext`.
    Zero,
}

/// A parameter or a result: a type with its attributes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Param {
    pub(crate) ty: Type,
    pub(crate) noalias: bool,
    pub(crate) extension: Extension,
    /// `byval`: the callee gets the address of its own copy.
    pub(crate) copied: Option<Extent>,
}

impl Param {
    /// A pointer like C's `restrict`: what is written through it is reached in no other way
    /// during the call, and what is read through it is not written in another way.
    pub const NOALIAS: Param = Param { ty: Type::PTR, noalias: true, extension: Extension::None, copied: None };

    /// A narrow integer that is extended in its register.
    pub fn extended(ty: Type, extension: Extension) -> Param {
        Param { ty, noalias: false, extension, copied: None }
    }

    /// The parameter's type.
    pub fn ty(&self) -> Type {
        self.ty
    }

    fn is_valid(&self) -> bool {
        is_value_type(self.ty) && (self.extension == Extension::None || self.ty.is_int() && self.ty.is_scalar())
    }
}

impl From<Type> for Param {
    fn from(ty: Type) -> Param {
        Param::extended(ty, Extension::None)
    }
}

/// The parameters and the result of a function, in the C calling convention.
#[derive(Clone, Eq, Debug)]
pub struct Signature {
    pub(crate) params: Vec<Param>,
    pub(crate) result: Param,
    pub(crate) variadic: bool,
    pub(crate) spread: Option<Spread>,
    /// The `sret` parameter, for which AArch64 has a register of its own.
    pub(crate) result_address: Option<usize>,
    /// The widest registers in which a definition takes and gives vectors, if not the target's.
    pub(crate) register_bits: Option<u16>,
}

/// Two functions have one signature whatever processors they were built for.
impl PartialEq for Signature {
    fn eq(&self, other: &Signature) -> bool {
        (&self.params, self.result, self.variadic, &self.spread)
            == (&other.params, other.result, other.variadic, &other.spread)
    }
}

impl Signature {
    /// Use [`Type::VOID`] for a function that returns nothing.
    pub fn new<P: Into<Param>>(params: impl IntoIterator<Item = P>, result: impl Into<Param>) -> Signature {
        let params = params.into_iter().map(Into::into).collect();
        Signature {
            params,
            result: result.into(),
            variadic: false,
            spread: None,
            result_address: None,
            register_bits: None,
        }
    }

    /// Whether a call may pass arguments of these types.
    pub(crate) fn takes(&self, mut types: impl Iterator<Item = Type>) -> bool {
        self.params.iter().all(|param| types.next() == Some(param.ty)) && (self.variadic || types.next().is_none())
    }

    /// The parameters, in order.
    pub fn params(&self) -> &[Param] {
        &self.params
    }

    /// The result.
    pub fn result(&self) -> Param {
        self.result
    }
}

/// What a call may do.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Effects {
    /// It may read memory that the program can reach.
    pub(crate) reads: bool,
    /// It may write memory that the program can reach.
    pub(crate) writes: bool,
    /// The memory that it reads and writes is reached through its pointer arguments alone.
    pub(crate) arguments_only: bool,
    /// It may change state that the program cannot reach, such as a log.
    pub(crate) hidden_state: bool,
    /// It always returns, and never unwinds.
    pub(crate) returns: bool,
    /// It may run where the program would not have called it.
    pub(crate) speculatable: bool,
}

impl Effects {
    /// It may read and write any memory, and may not return.
    pub const UNKNOWN: Effects = Effects {
        reads: true,
        writes: true,
        arguments_only: false,
        hidden_state: true,
        returns: false,
        speculatable: false,
    };
    /// It returns, and may read memory but writes none.
    pub const READ_ONLY: Effects = Effects { writes: false, hidden_state: false, returns: true, ..Effects::UNKNOWN };
    /// It returns, and its result depends on its arguments alone.
    pub const PURE: Effects = Effects { reads: false, ..Effects::READ_ONLY };
    /// It is pure, and harmless with any arguments.
    pub const SPECULATABLE: Effects = Effects { speculatable: true, ..Effects::PURE };

    /// Whether leaving the call out could be noticed.
    pub(crate) fn is_observable(self) -> bool {
        self.writes || self.hidden_state || !self.returns
    }
}

/// What `!tbaa`, `!alias.scope` and `!noalias` say about an access.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub(crate) struct AliasTag {
    /// The accessed type and its ancestors, root first. Empty if unknown.
    pub type_path: SmallVec<[u32; 4]>,
    /// `(domain, scope)` for each scope that the access is in.
    pub scopes: SmallVec<[(u32, u32); 2]>,
    /// The scopes whose accesses it does not alias.
    pub disjoint_from: SmallVec<[u32; 4]>,
}

/// A set of functions and data that are compiled together.
#[derive(Clone, Debug)]
pub struct Module {
    /// The convention that its front end has followed.
    pub(crate) abi: Abi,
    /// A construct by which it cannot be compiled for any other.
    pub(crate) bound_by: Option<&'static str>,
    pub(crate) items: IndexMap<String, Item>,
    /// Entry 0 says nothing.
    pub(crate) alias_tags: Vec<AliasTag>,
    /// By the function that they stand for.
    pub(crate) variants: FxHashMap<Symbol, Vec<Variant>>,
    pub(crate) omissions: IndexSet<&'static str>,
    /// Whether its text has the marks that only an optimizer leaves.
    pub(crate) is_optimized: bool,
    /// By symbol; `module asm` has none.
    pub(crate) skipped: IndexMap<Option<Symbol>, Skipped>,
    salt: Salt,
}

impl Default for Module {
    fn default() -> Module {
        Module::new()
    }
}

impl Module {
    /// An empty module.
    pub fn new() -> Module {
        Module {
            abi: Abi::default(),
            bound_by: None,
            items: IndexMap::new(),
            alias_tags: vec![AliasTag::default()],
            variants: FxHashMap::default(),
            omissions: IndexSet::new(),
            is_optimized: false,
            skipped: IndexMap::new(),
            salt: Salt::new(),
        }
    }

    /// Declares a function that the host binds by name, or that a [`Builder`](super::Builder) defines later.
    /// Declaring it again in the same way gives the same symbol.
    ///
    /// # Errors
    /// If the name is taken or reserved, or the signature has an unsupported type.
    pub fn declare_function(
        &mut self,
        name: &str,
        signature: Signature,
        effects: Effects,
    ) -> Result<Symbol, VerifyError> {
        let result = (signature.result.ty != Type::VOID).then_some(signature.result);
        if let Some(param) = signature.params.iter().chain(&result).find(|param| !param.is_valid()) {
            let cause =
                format!("the signature has an unsupported type, or an attribute that does not suit {}", param.ty);
            return Err(VerifyError::new(name, cause));
        }
        if signature.result.noalias {
            return Err(VerifyError::new(name, "a result cannot be `noalias`".into()));
        }
        match self.items.get_full(name).map(|(index, _, item)| (index, &item.definition)) {
            Some((index, Definition::Function { signature: old, effects: known, .. }))
                if (old, *known) == (&signature, effects) =>
            {
                Ok(self.handle(Symbol(index as u32)))
            }
            _ => self.add(name, Linkage::Global, Definition::Function { signature, effects, body: None }),
        }
    }

    /// Declares data that the host binds by name.
    ///
    /// # Errors
    /// If the name is taken or reserved.
    pub fn declare_data(&mut self, name: &str) -> Result<Symbol, VerifyError> {
        self.add(name, Linkage::Global, Definition::Data(Data::default()))
    }

    /// Adds a read-only table, aligned for any scalar.
    ///
    /// # Errors
    /// If the name is taken or reserved.
    pub fn define_constant(&mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Result<Symbol, VerifyError> {
        let bytes = bytes.into();
        let data =
            Data { size: bytes.len() as u64, bytes: Some(bytes), pointers: Vec::new(), align_log2: 4, constant: true };
        self.add(name, Linkage::Local, Definition::Data(data))
    }

    fn add(&mut self, name: &str, linkage: Linkage, definition: Definition) -> Result<Symbol, VerifyError> {
        if name.is_empty() || name.contains('\0') || name.starts_with("llvm.") {
            return Err(VerifyError::new(
                name,
                "a name may not be empty, hold a zero byte or start with `llvm.`".into(),
            ));
        }
        if self.items.contains_key(name) {
            return Err(VerifyError::new(name, "the module already has something else of this name".into()));
        }
        let (index, _) = self.items.insert_full(name.into(), Item::new(linkage, definition));
        Ok(self.handle(Symbol(index as u32)))
    }

    /// The function or datum of this name.
    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        self.lookup(name).map(|symbol| self.handle(symbol))
    }

    /// Within the crate a symbol is an index. Users get it salted.
    pub(crate) fn lookup(&self, name: &str) -> Option<Symbol> {
        self.items.get_index_of(name).map(|index| Symbol(index as u32))
    }

    fn handle(&self, symbol: Symbol) -> Symbol {
        Symbol(self.salt.handle(symbol.0))
    }

    /// The symbol behind a user's, if that is one of this module's.
    pub(super) fn find(&self, handle: Symbol) -> Option<Symbol> {
        let index = self.salt.index(handle.0);
        ((index as usize) < self.items.len()).then_some(Symbol(index))
    }

    /// The symbol that a trap calls. It is declared now unless the name is taken.
    pub(crate) fn trap_handler(&mut self, name: &str, signature: Signature) -> Symbol {
        let definition = Definition::Function { signature, effects: Effects::UNKNOWN, body: None };
        let entry = self.items.entry(name.into());
        let symbol = Symbol(entry.index() as u32);
        entry.or_insert(Item::new(Linkage::Global, definition));
        symbol
    }

    /// The signature of the function of this name.
    pub fn signature(&self, name: &str) -> Option<&Signature> {
        match &self.items.get(name)?.definition {
            Definition::Function { signature, .. } => Some(signature),
            Definition::Data(_) => None,
        }
    }

    /// The names of the functions that have a body, and of their aliases, in order.
    pub fn function_names(&self) -> impl Iterator<Item = &str> {
        self.items.keys().map(String::as_str).filter(|name| self.body(name).is_some())
    }

    /// Whether it defines no function and no datum.
    pub fn is_empty(&self) -> bool {
        !self.items.values().any(Item::is_defined)
    }

    /// What the text asked for that changes no result, and that vplan leaves out: the names of
    /// attributes for hardening and instrumenting, such as `sspstrong`.
    pub fn omissions(&self) -> impl Iterator<Item = &str> {
        self.omissions.iter().copied()
    }

    /// The body of the function that has this name or this alias.
    pub(crate) fn body(&self, name: &str) -> Option<&Function> {
        let symbol = self.lookup(name)?;
        self.signature(name)?;
        self.item(self.unaliased(symbol)).body()
    }

    /// The definition that a symbol lies in.
    pub(crate) fn unaliased(&self, symbol: Symbol) -> Symbol {
        self.item(symbol).aliasee.map_or(symbol, |(target, _)| target)
    }

    pub(crate) fn name(&self, symbol: Symbol) -> &str {
        self.items.get_index(symbol.0 as usize).map_or("", |(name, _)| name)
    }

    pub(crate) fn item(&self, symbol: Symbol) -> &Item {
        &self.items[symbol.0 as usize]
    }

    pub(crate) fn item_mut(&mut self, symbol: Symbol) -> &mut Item {
        &mut self.items[symbol.0 as usize]
    }

    pub(crate) fn symbols(&self) -> impl Iterator<Item = (Symbol, &Item)> {
        self.items.values().enumerate().map(|(index, item)| (Symbol(index as u32), item))
    }

    /// The functions that have a body.
    pub(crate) fn functions(&self) -> impl Iterator<Item = (Symbol, &Signature, &Function)> {
        self.symbols().filter_map(|(symbol, item)| match &item.definition {
            Definition::Function { signature, body: Some(body), .. } => Some((symbol, signature, &**body)),
            _ => None,
        })
    }

    /// Gives a declared function its body, or another one.
    pub(crate) fn set_body(&mut self, symbol: Symbol, function: Function) {
        if let Definition::Function { body, .. } = &mut self.items[symbol.0 as usize].definition {
            *body = Some(Box::new(function));
        }
    }
}
