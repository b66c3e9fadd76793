//! The public way to make a function.

mod arithmetic;
mod control;
mod fallible;
mod handles;
mod library;
mod memory;
mod numbers;

use std::panic::Location;
use std::sync::Mutex;

use super::salt::Salt;
use super::verify::{check_types, is_value_type};
use super::{
    Access, Block, Cfg, Definition, Effects, Flags, Function, Label, Module, Op, Signature, Symbol, Type, Value,
    VerifyError, verify_function,
};

pub use control::Variable;
pub use numbers::Number;

/// Builds one function of a [`Module`].
///
/// No method panics or fails: the builder keeps the first mistake, with the place of the call that
/// made it, and [`Builder::finish`] returns it.
///
/// ```
/// use vplan::ir::{Builder, Module, Signature, Type};
///
/// let mut module = Module::new();
/// let mut b = Builder::new(&mut module, "sum", Signature::new([Type::PTR, Type::I64], Type::I32));
/// let [numbers, count] = b.params();
/// let nothing = b.int(Type::I32, 0);
/// let sum = b.variable(nothing);
/// b.for_range(b.num(0), count, |b, i| {
///     let number = b.load_element(Type::I32, numbers, i);
///     b.update(sum, |b, sum| b.add(sum, number));
/// });
/// let total = b.get(sum);
/// b.ret(total);
/// b.finish()?;
/// # Ok::<(), vplan::ir::VerifyError>(())
/// ```
#[derive(Debug)]
#[must_use = "the function is added to the module only by `finish`"]
pub struct Builder<'m> {
    module: &'m mut Module,
    name: String,
    signature: Signature,
    function: Function,
    salt: Salt,
    block: Block,
    fast_math: Flags,
    /// What holds of the next load or store.
    access: Access,
    /// The stack slot and the type of each variable, until `finish` builds their SSA form.
    variables: Vec<(Value, Type)>,
    loops: Vec<control::OpenLoop>,
    disjoint_pointers: Vec<Value>,
    /// The plain numbers so far. One is added through a shared borrow, so that it can stand among a call's arguments.
    numbers: Mutex<Vec<numbers::Untyped>>,
    mistake: Option<VerifyError>,
}

impl<'m> Builder<'m> {
    /// Starts a function, in its entry block. To call it before it is finished, as recursion does,
    /// first declare it with [`Module::declare_function`].
    pub fn new(module: &'m mut Module, name: &str, signature: Signature) -> Builder<'m> {
        let mut function = Function::new(&signature);
        let block = function.add_block(Label::Generated("entry"));
        Builder {
            module,
            name: name.into(),
            signature,
            function,
            salt: Salt::new(),
            block,
            fast_math: Flags::NONE,
            access: Access::default(),
            variables: Vec::new(),
            loops: Vec::new(),
            disjoint_pointers: Vec::new(),
            numbers: Mutex::default(),
            mistake: None,
        }
    }

    /// Verifies the function and adds it to the module. If it returns nothing, a missing
    /// [`Builder::ret_void`] at the end is supplied.
    ///
    /// # Errors
    /// The first mistake that was made. The function is then not added.
    pub fn finish(mut self) -> Result<Symbol, VerifyError> {
        if self.is_open() && self.signature.result.ty == Type::VOID {
            self.ret_void();
        }
        self.verify()?;
        let cfg = Cfg::new(&self.function);
        self.function.remove_unreachable(&cfg);
        self.function.promote(&cfg, &self.variables);
        self.verify()?;
        self.function.split_wide_vectors();
        let known = self.module.items.get(&self.name).map(|item| &item.definition);
        let effects = match known {
            Some(Definition::Function { body: Some(_), .. }) => {
                return Err(VerifyError::new(&self.name, "the function is defined twice".into()));
            }
            Some(Definition::Function { effects, .. }) => *effects,
            _ => Effects::UNKNOWN,
        };
        let symbol = self.module.declare_function(&self.name, self.signature.clone(), effects)?;
        self.tag_disjoint_accesses();
        let own = self.module.find(symbol).expect("the module has just given out the symbol");
        self.module.set_body(own, self.function);
        Ok(symbol)
    }

    fn verify(&mut self) -> Result<(), VerifyError> {
        let is_unknown = |symbol: Symbol| symbol.0 as usize >= self.module.items.len();
        let is_stale = |index| matches!(self.function[Value(index)].op, Op::Address(it) if is_unknown(it));
        if (0..self.function.value_count() as u32).any(is_stale) {
            return Err(VerifyError::new(&self.name, "the module was replaced while the function was built".into()));
        }
        self.mistake
            .take()
            .map_or_else(|| verify_function(self.module, &self.name, &self.signature, &self.function), Err)
    }

    /// The module, for declaring what the function turns out to need.
    pub fn module(&mut self) -> &mut Module {
        self.module
    }

    /// All the parameters. `N` must be their number.
    #[track_caller]
    pub fn params<const N: usize>(&mut self) -> [Value; N] {
        let count = self.signature.params.len();
        if N == count {
            return std::array::from_fn(|index| self.handle(Value(index as u32)));
        }
        [self.fail(format!("the function has {count} parameters, not {N}")); N]
    }

    /// One parameter.
    #[track_caller]
    pub fn param(&mut self, index: usize) -> Value {
        if index < self.signature.params.len() {
            self.handle(Value(index as u32))
        } else {
            self.fail(format!("there is no parameter {index}"))
        }
    }

    /// The type of a value.
    pub fn type_of(&self, value: Value) -> Type {
        self.find(value).map_or(Type::INVALID, |value| self.function.ty(value))
    }

    /// Names a value in printed IR, plans and remarks, and gives it back.
    #[track_caller]
    pub fn named(&mut self, value: Value, name: &str) -> Value {
        if let Some(value) = self.own(value) {
            self.function.set_name(value, name);
        }
        value
    }

    /// An integer or an address with the low bits of `number`, in every lane if `ty` is a vector.
    #[track_caller]
    pub fn int(&mut self, ty: Type, number: i128) -> Value {
        if !(is_value_type(ty) || ty.has_wide_lanes()) || !(ty.is_int() || ty.is_ptr()) {
            return self.fail(format!("an integer constant cannot have type {ty}"));
        }
        let constant = self.function.constant(ty, number as u128);
        self.handle(constant)
    }

    /// The float nearest to `number`, in every lane if `ty` is a vector.
    #[track_caller]
    pub fn float(&mut self, ty: Type, number: f64) -> Value {
        if !ty.is_float() {
            return self.fail(format!("a float constant cannot have type {ty}"));
        }
        let constant = self.function.constant(ty, ty.float_bits(number));
        self.handle(constant)
    }

    /// The address of a function or a datum.
    #[track_caller]
    pub fn address(&mut self, symbol: Symbol) -> Value {
        let Some(symbol) = self.module.find(symbol) else {
            return self.fail("the symbol belongs to another module".into());
        };
        self.leaf(Op::Address(symbol), Type::PTR)
    }

    /// Gives flags such as [`Flags::NSW`] to the instruction that made `value`, and gives it back.
    #[track_caller]
    pub fn flagged(&mut self, value: Value, flags: Flags) -> Value {
        if let Some(value) = self.own(value) {
            let inst = &mut self.function[value];
            let op = inst.op;
            let refused = flags.without(inst.op.allowed_flags(inst.ty));
            inst.flags = inst.flags | flags;
            if refused != Flags::NONE {
                return self.fail(format!("`{}` cannot be{refused}", op.name()));
            }
        }
        value
    }

    /// Gives these fast-math flags to every float operation from here on.
    #[track_caller]
    pub fn set_fast_math(&mut self, flags: Flags) {
        if !Flags::FAST.contains(flags) {
            self.fail(format!("not a fast-math flag:{}", flags.without(Flags::FAST)));
        }
        self.fast_math = flags;
    }

    /// Keeps the first mistake, and returns a value to carry on with.
    #[track_caller]
    fn fail(&mut self, cause: String) -> Value {
        if self.mistake.is_none() {
            self.mistake = Some(VerifyError::at_call(&self.name, Location::caller(), cause));
        }
        self.leaf(Op::Poison, Type::INVALID)
    }

    fn leaf(&mut self, op: Op, ty: Type) -> Value {
        let leaf = self.function.leaf(op, ty);
        self.handle(leaf)
    }

    #[track_caller]
    fn emit(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        let args = self.own_all(args).unwrap_or_default();
        self.append(op, ty, &args, &[])
    }

    /// Adds an instruction, unless there was a mistake. It takes the function's own values, and gives a handle.
    #[track_caller]
    fn append(&mut self, op: Op, ty: Type, args: &[Value], targets: &[Block]) -> Value {
        if self.mistake.is_some() || !self.is_open() {
            return self.fail(format!("`{}` comes after the end of its block", op.name()));
        }
        let value = self.function.create(op, ty, self.fast_math & op.allowed_flags(ty), args, targets);
        self.function.append(self.block, value);
        match check_types(self.module, &self.signature, &self.function, value) {
            Ok(()) => self.handle(value),
            Err(cause) => self.fail(cause),
        }
    }

    fn is_open(&self) -> bool {
        self.function.terminator(self.block).is_none()
    }
}
