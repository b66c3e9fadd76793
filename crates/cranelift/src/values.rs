//! The state of one translation, and what each of Cranelift's values and types becomes.

use cranelift_codegen::dominator_tree::DominatorTree;
use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::flowgraph::ControlFlowGraph;
use cranelift_codegen::ir::{self as clif, types};
use vplan::ir::{Block, Builder, IntPredicate, Type, Value};

use crate::{Error, Translator};

pub struct Translation<'a> {
    pub choices: &'a Translator,
    pub function: &'a clif::Function,
    pub cfg: &'a ControlFlowGraph,
    pub dominators: &'a DominatorTree,
    pub b: Builder<'a>,
    pub values: SecondaryMap<clif::Value, Option<Value>>,
    pub blocks: SecondaryMap<clif::Block, Option<Block>>,
    /// The address of each stack slot that is used.
    pub slots: SecondaryMap<clif::StackSlot, Option<Value>>,
    /// The block that raises each trap.
    pub traps: Vec<(clif::TrapCode, Block)>,
    /// Whether some access may fault.
    pub may_fault: bool,
}

pub fn unsupported<T>(what: impl std::fmt::Display) -> Result<T, Error> {
    Err(Error::Unsupported(what.to_string()))
}

pub fn scalar(ty: clif::Type) -> Result<Type, Error> {
    match ty {
        types::F32 => Ok(Type::F32),
        types::F64 => Ok(Type::F64),
        _ if ty.is_int() => Ok(Type::int(ty.bits())),
        _ => unsupported(format_args!("the type {ty}")),
    }
}

impl<'a> Translation<'a> {
    /// A value whose definition has been translated.
    pub fn value(&mut self, value: clif::Value) -> Value {
        let value = self.function.dfg.resolve_aliases(value);
        // A slot's address becomes a number only where one is needed, since that lets the slot escape.
        if let Some(&clif::InstructionData::StackAddr { .. }) = self.definition(value) {
            let address = self.address(value);
            return self.b.ptrtoint(address, Type::I64);
        }
        self.values[value].expect("a definition dominates its uses")
    }

    pub fn operands(&mut self, inst: clif::Inst) -> Vec<Value> {
        self.function.dfg.inst_args(inst).iter().map(|&arg| self.value(arg)).collect()
    }

    /// The instruction that makes a value, unless that is a block's parameter.
    pub fn definition(&self, value: clif::Value) -> Option<&'a clif::InstructionData> {
        let dfg = &self.function.dfg;
        dfg.value_def(value).inst().map(|inst| &dfg.insts[inst])
    }

    pub fn refuse<T>(&self, inst: clif::Inst) -> Result<T, Error> {
        unsupported(format_args!("`{}`, at {inst},", self.function.dfg.display_inst(inst).to_string().trim()))
    }

    pub fn compare(&mut self, predicate: IntPredicate, value: Value, number: i128) -> Value {
        let number = self.b.int(self.b.type_of(value), number);
        self.b.icmp(predicate, value, number)
    }

    pub fn is_true(&mut self, value: Value) -> Value {
        self.compare(IntPredicate::Ne, value, 0)
    }

    /// An unsigned integer in a type of any width.
    pub fn resize(&mut self, value: Value, to: Type) -> Value {
        match self.b.type_of(value).bits().cmp(&to.bits()) {
            std::cmp::Ordering::Less => self.b.zext(value, to),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.b.trunc(value, to),
        }
    }

    pub fn reinterpret(&mut self, value: Value, to: Type) -> Value {
        if self.b.type_of(value) == to { value } else { self.b.bitcast(value, to) }
    }

    pub fn bits(&mut self, value: Value) -> Value {
        self.reinterpret(value, Type::int(self.b.type_of(value).bits()))
    }
}
