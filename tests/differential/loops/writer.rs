//! Writes the body of a loop in SSA form, while a tape of bytes makes the choices.
//!
//! Zero always picks the simplest alternative, so shrinking the tape shrinks the loop. All methods
//! take `&self`, so that calls nest as the expressions that they write do.

use std::cell::{Cell, RefCell};
use std::fmt::{self, Display};

use vplan::ir::Type;

use super::forms::Form;
use super::input::{Array, Contents, Extent, Parameter, Quantity};
use crate::values::{literal, number, suffix};

#[derive(Clone, Copy, PartialEq)]
pub enum Name {
    Temporary(u32),
    Parameter(usize),
    Constant(Type, u128),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Value {
    pub ty: Type,
    pub name: Name,
}

impl Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Name::Temporary(number) => write!(out, "%v{number}"),
            Name::Parameter(number) => write!(out, "%p{number}"),
            Name::Constant(ty, bits) => out.write_str(&literal(ty, bits)),
        }
    }
}

impl Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.ty, self.name)
    }
}

pub fn constant(ty: Type, value: i64) -> Value {
    Value { ty, name: Name::Constant(ty, number(ty, value)) }
}

/// A value that goes around the loop.
#[derive(Clone, Copy)]
pub struct Carried {
    pub phi: Value,
    pub start: Value,
    pub current: Value,
    /// Whether it is used after the loop.
    pub escapes: bool,
}

/// A way into a block, with the carried values on it.
pub struct Edge {
    pub from: String,
    pub carried: Vec<Value>,
    pub value: Value,
}

pub struct Writer {
    /// The type that most values have.
    pub home: Type,
    /// The counter as an `i64` that indexes arrays.
    pub index: Cell<Value>,
    /// How many branches enclose the current block.
    pub depth: Cell<u32>,
    /// Whether the loop's metadata promises that no iteration depends on another through memory.
    pub is_parallel: Cell<bool>,
    /// Whether its metadata asks for it to be vectorized, rather than the loops in it.
    pub asks_for_lanes: Cell<bool>,
    /// The forms that were written, and that the plan should show.
    pub forms: RefCell<Vec<Form>>,
    /// What the module holds besides `@f`.
    pub definitions: RefCell<String>,
    pub prologue: RefCell<String>,
    pub text: RefCell<String>,
    pub block: RefCell<String>,
    pub parameters: RefCell<Vec<Parameter>>,
    pub carried: RefCell<Vec<Carried>>,
    pub exits: RefCell<Vec<Edge>>,
    /// Values that later expressions may use.
    pub pool: RefCell<Vec<Value>>,
    tape: RefCell<std::vec::IntoIter<u8>>,
    names: Cell<u32>,
}

impl Writer {
    pub fn new(home: Type) -> Writer {
        Writer {
            home,
            index: Cell::new(constant(Type::I64, 0)),
            depth: Cell::default(),
            is_parallel: Cell::default(),
            asks_for_lanes: Cell::default(),
            forms: RefCell::default(),
            definitions: RefCell::default(),
            prologue: RefCell::default(),
            text: RefCell::default(),
            block: RefCell::default(),
            parameters: RefCell::default(),
            carried: RefCell::default(),
            exits: RefCell::default(),
            pool: RefCell::default(),
            tape: RefCell::default(),
            names: Cell::default(),
        }
    }

    pub fn intend(&self, form: Form) {
        self.forms.borrow_mut().push(form);
    }

    pub fn follow(&self, tape: &[u8]) {
        self.tape.replace(Vec::from(tape).into_iter());
    }

    pub fn below(&self, limit: usize) -> usize {
        usize::from(self.tape.borrow_mut().next().unwrap_or(0)) * limit / 256
    }

    pub fn pick<T: Copy>(&self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn one_in(&self, odds: usize) -> bool {
        self.below(odds) == odds - 1
    }

    pub fn line(&self, text: impl Display) {
        self.text.borrow_mut().push_str(&format!("  {text}\n"));
    }

    pub fn fresh(&self, ty: Type) -> Value {
        Value { ty, name: Name::Temporary(self.names.replace(self.names.get() + 1)) }
    }

    pub fn label(&self, stem: &str) -> String {
        format!("{stem}{}", self.names.replace(self.names.get() + 1))
    }

    pub fn start_block(&self, label: &str) {
        self.text.borrow_mut().push_str(&format!("{label}:\n"));
        self.block.replace(label.into());
    }

    pub fn emit(&self, ty: Type, text: impl Display) -> Value {
        let value = self.fresh(ty);
        self.line(format_args!("{} = {text}", value.name));
        value
    }

    /// Computes a value once, before all loops.
    pub fn emit_at_entry(&self, ty: Type, text: impl Display) -> Value {
        let value = self.fresh(ty);
        self.prologue.borrow_mut().push_str(&format!("  {} = {text}\n", value.name));
        value
    }

    /// Writes an instruction that touches memory.
    pub fn access(&self, text: impl Display) {
        let group = if self.is_parallel.get() { ", !llvm.access.group !0" } else { "" };
        self.line(format_args!("{text}{group}"));
    }

    /// `op` is an instruction with its flags, or an intrinsic such as `llvm.smax`.
    pub fn binary(&self, op: &str, left: Value, right: Value) -> Value {
        match op {
            _ if op.contains("llvm.") => self.intrinsic(op, &[left, right]),
            _ if op.contains("cmp ") => self.emit(Type::I1, format_args!("{op} {left}, {}", right.name)),
            _ => self.emit(left.ty, format_args!("{op} {left}, {}", right.name)),
        }
    }

    pub fn with(&self, op: &str, left: Value, right: i64) -> Value {
        self.binary(op, left, constant(left.ty, right))
    }

    /// An operation with its operands in either order.
    pub fn commuted(&self, op: &str, left: Value, right: Value) -> Value {
        if self.one_in(2) { self.binary(op, right, left) } else { self.binary(op, left, right) }
    }

    /// `name` may start with flags.
    pub fn intrinsic(&self, name: &str, operands: &[Value]) -> Value {
        let ty = operands[0].ty;
        let (flags, name) = name.rsplit_once(' ').unwrap_or(("", name));
        let operands = Vec::from_iter(operands.iter().map(Value::to_string)).join(", ");
        self.emit(ty, format_args!("call {flags} {ty} @{name}.{}({operands})", suffix(ty)))
    }

    pub fn cast(&self, op: &str, value: Value, to: Type) -> Value {
        if value.ty == to { value } else { self.emit(to, format_args!("{op} {value} to {to}")) }
    }

    /// Truncates an integer, or extends it with `extend`.
    pub fn resize(&self, extend: &str, value: Value, to: Type) -> Value {
        self.cast(if to.bits() < value.ty.bits() { "trunc" } else { extend }, value, to)
    }

    pub fn select(&self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.emit(then.ty, format_args!("select {condition}, {then}, {otherwise}"))
    }

    pub fn element(&self, ty: Type, base: Value, index: Value) -> Value {
        self.emit(Type::PTR, format_args!("getelementptr inbounds {ty}, {base}, {index}"))
    }

    pub fn load(&self, ty: Type, address: Value) -> Value {
        let value = self.fresh(ty);
        self.access(format_args!("{} = load {ty}, {address}", value.name));
        value
    }

    pub fn store(&self, value: Value, address: Value) {
        self.access(format_args!("store {value}, {address}"));
    }

    pub fn parameter(&self, ty: Type, parameter: Parameter) -> Value {
        let mut parameters = self.parameters.borrow_mut();
        parameters.push(parameter);
        Value { ty, name: Name::Parameter(parameters.len() - 1) }
    }

    pub fn quantity(&self, quantity: Quantity) -> Value {
        self.parameter(Type::I64, Parameter::Quantity(Type::I64, quantity))
    }

    /// An array of its own, which shares no memory.
    pub fn private_array(&self, ty: Type, contents: Contents, extent: Extent, written: bool) -> Value {
        let array = Array { ty, contents, extents: vec![extent], noalias: !self.one_in(6), written, shared: false };
        self.parameter(Type::PTR, Parameter::Array(array))
    }

    /// An array that is at least this long. Unless the loop is parallel, it may be one that is in use, or overlap one.
    pub fn array(&self, ty: Type, extent: Extent, written: bool) -> Value {
        let is_candidate = |it: &Parameter| matches!(it, Parameter::Array(array) if array.ty == ty && array.shared);
        let known = Vec::from_iter(self.parameters.borrow().iter().map(is_candidate).zip(0..).filter(|it| it.0));
        if !known.is_empty() && self.one_in(6) {
            let (_, number) = self.pick(&known);
            if let Parameter::Array(array) = &mut self.parameters.borrow_mut()[number] {
                array.extents.push(extent);
                array.written |= written;
            }
            return Value { ty: Type::PTR, name: Name::Parameter(number) };
        }
        let noalias = !self.one_in(3);
        let shared = !self.is_parallel.get();
        let array = Array { ty, contents: Contents::Data, extents: vec![extent], noalias, written, shared };
        self.parameter(Type::PTR, Parameter::Array(array))
    }

    /// The address of a new constant array.
    pub fn constant_table(&self, entries: &[Value]) -> Value {
        let name = self.label("table");
        let listed = Vec::from_iter(entries.iter().map(Value::to_string)).join(", ");
        let definition = format!("@{name} = private constant [{} x {}] [{listed}]\n", entries.len(), entries[0].ty);
        self.definitions.borrow_mut().push_str(&definition);
        self.emit_at_entry(Type::PTR, format_args!("getelementptr i8, ptr @{name}, i64 0"))
    }

    /// Starts a carried value, and gives its number and its phi.
    pub fn carry(&self, start: Value, escapes: bool) -> (usize, Value) {
        let phi = self.fresh(start.ty);
        let mut carried = self.carried.borrow_mut();
        carried.push(Carried { phi, start, current: phi, escapes });
        (carried.len() - 1, phi)
    }

    pub fn set(&self, carried: usize, value: Value) {
        self.carried.borrow_mut()[carried].current = value;
    }

    pub fn edge(&self, value: Value) -> Edge {
        let carried = self.carried.borrow().iter().map(|it| it.current).collect();
        Edge { from: self.block.borrow().clone(), carried, value }
    }

    /// Leaves the loop if the condition holds, perhaps by way of a block with an effect.
    pub fn exit_if(&self, condition: Value) {
        let tag = constant(Type::I64, self.exits.borrow().len() as i64 + 1);
        let rest = self.label("stay");
        let detour = self.label("leave");
        self.line(format_args!("br {condition}, label %{detour}, label %{rest}"));
        self.start_block(&detour);
        if self.one_in(4) {
            self.line(format_args!("call void @record({})", self.index.get()));
        }
        self.line("br label %done");
        self.exits.borrow_mut().push(self.edge(tag));
        self.start_block(&rest);
    }

    /// Runs `then` under a branch, and gives its value or `otherwise`.
    pub fn when(&self, condition: Value, otherwise: Value, then: impl Fn() -> Value) -> Value {
        let arm = self.label("then");
        let join = self.label("join");
        self.line(format_args!("br {condition}, label %{arm}, label %{join}"));
        self.arms(&[arm], &join, Some(self.edge(otherwise)), |_| then())
    }

    pub fn only_if(&self, condition: Value, then: impl Fn()) {
        self.when(condition, condition, || {
            then();
            condition
        });
    }

    /// Writes the arms of a branch or a switch, and the block in which they meet.
    pub fn arms(&self, labels: &[String], join: &str, bypass: Option<Edge>, write: impl Fn(usize) -> Value) -> Value {
        let before = self.edge(self.index.get());
        let pool = self.pool.borrow().clone();
        let mut edges = Vec::from_iter(bypass);
        self.depth.update(|depth| depth + 1);
        for (arm, label) in labels.iter().enumerate() {
            self.start_block(label);
            edges.push(self.edge(write(arm)));
            self.line(format_args!("br label %{join}"));
            self.pool.replace(pool.clone());
            let mut carried = self.carried.borrow_mut();
            (0..)
                .zip(&mut *carried)
                .for_each(|(at, it)| it.current = before.carried.get(at).copied().unwrap_or(it.phi));
        }
        self.depth.update(|depth| depth - 1);
        self.start_block(join);
        self.merge(&edges)
    }

    /// Joins the carried values, and the edges' own values, with phis where they differ.
    pub fn merge(&self, edges: &[Edge]) -> Value {
        let phi = |of: &dyn Fn(&Edge) -> Value| {
            let first = of(&edges[0]);
            if edges.iter().all(|edge| of(edge) == first) {
                return first;
            }
            let incoming = Vec::from_iter(edges.iter().map(|edge| format!("[ {}, %{} ]", of(edge).name, edge.from)));
            self.emit(first.ty, format_args!("phi {} {}", first.ty, incoming.join(", ")))
        };
        for (at, carried) in self.carried.borrow_mut().iter_mut().enumerate() {
            carried.current = phi(&|edge| edge.carried.get(at).copied().unwrap_or(carried.phi));
        }
        phi(&|edge| edge.value)
    }
}
