//! Walks a function's blocks, whose parameters become phis, and hands each instruction to its part of the translation.

use cranelift_codegen::dominator_tree::DominatorTree;
use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::flowgraph::ControlFlowGraph;
use cranelift_codegen::ir::{self as clif, InstructionData as Data, Opcode};
use vplan::ir::{Block, Builder, Module, Symbol, Type, Value};

use crate::values::{Translation, scalar, unsupported};
use crate::{Error, Translator, calls, memory};

pub fn translate(
    choices: &Translator,
    module: &mut Module,
    name: &str,
    function: &clif::Function,
) -> Result<Symbol, Error> {
    let Some(entry) = function.layout.entry_block() else { return Err(Error::Invalid("it has no block".into())) };
    if function.stack_limit.is_some() {
        return unsupported("a stack limit");
    }
    let cfg = ControlFlowGraph::with_function(function);
    let dominators = DominatorTree::with_function(function, &cfg);
    let mut translation = Translation {
        choices,
        function,
        cfg: &cfg,
        dominators: &dominators,
        b: Builder::new(module, name, calls::signature(&function.signature)?),
        values: SecondaryMap::new(),
        blocks: SecondaryMap::new(),
        slots: SecondaryMap::new(),
        traps: Vec::new(),
        may_fault: !choices.trusts_memory && memory::may_fault(function),
    };
    translation.start(entry)?;
    for &block in dominators.cfg_rpo() {
        translation.block(block)?;
    }
    translation.raise_traps()?;
    Ok(translation.b.finish()?)
}

impl Translation<'_> {
    /// Makes each block that can be reached, with its phis.
    fn start(&mut self, entry: clif::Block) -> Result<(), Error> {
        let dfg = &self.function.dfg;
        self.blocks[entry] = Some(self.b.current_block());
        for (index, &param) in dfg.block_params(entry).iter().enumerate() {
            self.values[param] = Some(self.b.param(index));
        }
        for &block in self.dominators.cfg_rpo().filter(|&&block| block != entry) {
            let own = self.b.new_block(&block.to_string());
            self.blocks[block] = Some(own);
            self.b.switch_to(own);
            if self.function.layout.is_cold(block) {
                self.b.mark_cold();
            }
            for &param in dfg.block_params(block) {
                self.values[param] = Some(self.b.phi(scalar(dfg.value_type(param))?));
            }
        }
        Ok(())
    }

    fn block(&mut self, block: clif::Block) -> Result<(), Error> {
        let function = self.function;
        self.b.switch_to(self.blocks[block].expect("it can be reached"));
        for inst in function.layout.block_insts(block) {
            let results = function.dfg.inst_results(inst);
            if results.iter().any(|&result| scalar(function.dfg.value_type(result)).is_err()) {
                return self.refuse(inst);
            }
            for (&result, value) in results.iter().zip(self.instruction(inst)?) {
                self.values[result] = Some(value);
            }
        }
        Ok(())
    }

    /// Gives its results.
    fn instruction(&mut self, inst: clif::Inst) -> Result<Vec<Value>, Error> {
        let function = self.function;
        match function.dfg.insts[inst] {
            Data::Call { opcode: Opcode::Call, func_ref, .. } => return self.call(inst, func_ref),
            Data::CallIndirect { opcode: Opcode::CallIndirect, sig_ref, .. } => {
                return self.call_indirect(inst, sig_ref);
            }
            Data::FuncAddr { func_ref, .. } => return Ok(vec![self.function_address(inst, func_ref)?]),
            Data::UnaryGlobalValue { opcode: Opcode::SymbolValue, global_value } => {
                return Ok(vec![self.symbol_address(inst, global_value)?]);
            }
            Data::Load { arg, flags, offset, .. } => return Ok(vec![self.load(inst, arg, offset.into(), flags)?]),
            Data::Store { args, flags, offset, .. } => self.store(inst, args, offset.into(), flags)?,
            Data::StackAddr { stack_slot, .. } => self.add_slot(inst, stack_slot)?,
            Data::Trap { code, .. } => self.trap(code),
            Data::CondTrap { opcode, arg, code } => {
                let operand = self.value(arg);
                let is_set = self.is_true(operand);
                let traps = if opcode == Opcode::Trapnz { is_set } else { self.b.not(is_set) };
                self.trap_if(traps, code);
            }
            Data::Jump { destination, .. } => {
                let target = self.pass_arguments(destination);
                self.b.jump(target);
            }
            Data::Brif { arg, blocks, .. } => {
                let operand = self.value(arg);
                let condition = self.is_true(operand);
                let [then, otherwise] = blocks.map(|call| self.edge(call));
                self.b.branch(condition, then, otherwise);
            }
            Data::BranchTable { arg, table, .. } => self.branch_table(arg, &function.dfg.jump_tables[table]),
            Data::MultiAry { opcode: Opcode::Return, .. } => self.ret(inst),
            Data::NullAry { opcode: Opcode::Nop } => {}
            _ => return self.arithmetic(inst),
        }
        Ok(Vec::new())
    }

    fn branch_table(&mut self, index: clif::Value, table: &clif::JumpTableData) {
        let index = self.value(index);
        let default = self.edge(table.default_block());
        let cases = Vec::from_iter((0..).zip(table.as_slice()).map(|(number, &call)| (number, self.edge(call))));
        self.b.switch(index, &cases, default);
    }

    /// Where a branch goes for one of its destinations. Two may pass different arguments to one block, so each has its own.
    fn edge(&mut self, call: clif::BlockCall) -> Block {
        if call.len(&self.function.dfg.value_lists) == 0 {
            return self.pass_arguments(call);
        }
        let from = self.b.current_block();
        let edge = self.b.new_block("edge");
        self.b.switch_to(edge);
        let target = self.pass_arguments(call);
        self.b.jump(target);
        self.b.switch_to(from);
        edge
    }

    /// Gives the block to which the current one passes them.
    fn pass_arguments(&mut self, call: clif::BlockCall) -> Block {
        let dfg = &self.function.dfg;
        let target = call.block(&dfg.value_lists);
        for (&param, argument) in dfg.block_params(target).iter().zip(call.args(&dfg.value_lists)) {
            let phi = self.value(param);
            let argument = self.value(argument.as_value().expect("only `try_call` passes anything else"));
            self.b.add_incoming(phi, argument, self.b.current_block());
        }
        self.blocks[target].expect("it can be reached")
    }

    fn ret(&mut self, inst: clif::Inst) {
        match self.operands(inst)[..] {
            [] => self.b.ret_void(),
            [result] => self.b.ret(result),
            [first, second, ..] => {
                let pair = self.b.pair(first, second);
                self.b.ret(pair);
            }
        }
    }

    /// The type of an instruction's first result.
    pub fn result_type(&self, inst: clif::Inst) -> Result<Type, Error> {
        match self.function.dfg.inst_results(inst) {
            [first, ..] => scalar(self.function.dfg.value_type(*first)),
            [] => self.refuse(inst),
        }
    }
}
