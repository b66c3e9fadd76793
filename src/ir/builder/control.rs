//! The builder's methods for control flow: variables, structured helpers, calls, and plain blocks.

use super::Builder;
use crate::ir::{
    Access, Block, CallSite, Chance, Definition, Effects, Flags, IntPredicate, Label, LoopHints, Op, Signature, Symbol,
    TRAP, Type, Value,
};

/// A mutable variable of one function. It lives in registers: the builder makes its phis.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Variable(u32);

#[derive(Clone, Copy, Debug)]
pub(super) struct OpenLoop {
    header: Block,
    next: Block,
    exit: Block,
}

/// Variables and structured control flow. A closure may end its block with a return, a break or a
/// jump; otherwise control goes on after the helper.
impl Builder<'_> {
    /// A new variable that starts as `initial`.
    #[track_caller]
    pub fn variable(&mut self, initial: Value) -> Variable {
        let slot = self.slot(0, 0);
        self.variables.push((slot, self.type_of(initial)));
        let variable = Variable(self.salt.handle(self.variables.len() as u32 - 1));
        self.set(variable, initial);
        variable
    }

    /// The variable's value at this point.
    #[track_caller]
    pub fn get(&mut self, variable: Variable) -> Value {
        let (slot, ty) = self.slot_of(variable);
        self.append(Op::Load(Access::default()), ty, &[slot], &[])
    }

    /// Gives the variable another value of its type.
    #[track_caller]
    pub fn set(&mut self, variable: Variable, value: Value) {
        let (slot, ty) = self.slot_of(variable);
        let value = self.typed(value, ty);
        let Some(value) = self.own(value) else { return };
        if self.function.ty(value) != ty {
            self.fail(format!("a variable of type {ty} cannot be set to {}", self.function.ty(value)));
        }
        self.append(Op::Store(Access::default()), Type::VOID, &[slot, value], &[]);
    }

    /// Sets the variable to what `change` makes of its value.
    #[track_caller]
    pub fn update(&mut self, variable: Variable, change: impl FnOnce(&mut Self, Value) -> Value) {
        let old = self.get(variable);
        let new = change(self, old);
        self.set(variable, new);
    }

    /// Runs `body` for each signed integer from `start` up to, but without, `end`.
    #[track_caller]
    pub fn for_range(&mut self, start: Value, end: Value, body: impl FnOnce(&mut Self, Value)) {
        let [header, next, exit] = self.blocks(["for.body", "for.next", "for.end"]);
        let [start, end] = self.alike([start, end]).map(|bound| self.typed(bound, Type::I64));
        let counter = self.variable(start);
        let runs = self.icmp(IntPredicate::Slt, start, end);
        self.branch(runs, header, exit);
        self.switch_to(header);
        let index = self.get(counter);
        self.loop_body(OpenLoop { header, next, exit }, |builder| body(builder, index));
        self.switch_to(next);
        let following = self.with_number(Op::Add, index, 1);
        self.flagged(following, Flags::NSW);
        self.set(counter, following);
        let goes_on = self.icmp(IntPredicate::Slt, following, end);
        self.branch(goes_on, header, exit);
        self.switch_to(exit);
    }

    /// Runs `body` for as long as `condition` gives true, testing before each iteration.
    #[track_caller]
    pub fn while_loop(&mut self, condition: impl FnOnce(&mut Self) -> Value, body: impl FnOnce(&mut Self)) {
        let [header, inside, exit] = self.blocks(["while.test", "while.body", "while.end"]);
        self.jump(header);
        self.switch_to(header);
        let holds = condition(self);
        self.branch(holds, inside, exit);
        self.switch_to(inside);
        self.loop_body(OpenLoop { header, next: header, exit }, body);
        self.switch_to(exit);
    }

    /// Leaves the innermost loop.
    #[track_caller]
    pub fn break_loop(&mut self) {
        let exit = self.open_loop("break_loop").exit;
        self.jump(exit);
    }

    /// Goes on to the next iteration of the innermost loop.
    #[track_caller]
    pub fn continue_loop(&mut self) {
        let next = self.open_loop("continue_loop").next;
        self.jump(next);
    }

    /// Runs `then` if the condition holds.
    #[track_caller]
    pub fn if_then(&mut self, condition: Value, then: impl FnOnce(&mut Self)) {
        let [inside, end] = self.blocks(["if.then", "if.end"]);
        self.branch(condition, inside, end);
        self.fill(inside, end, then);
        self.switch_to(end);
    }

    /// Runs `then` if the condition holds, and `otherwise` if not.
    #[track_caller]
    pub fn if_else(&mut self, condition: Value, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        let [first, second, end] = self.blocks(["if.then", "if.else", "if.end"]);
        self.branch(condition, first, second);
        self.fill(first, end, then);
        self.fill(second, end, otherwise);
        self.switch_to(end);
    }

    /// What `then` gives if the condition holds, and else what `otherwise` gives. Only that one runs.
    #[track_caller]
    pub fn if_value(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        // Each arm's value, and the block where it ends unless it goes elsewhere.
        let mut arms = [(condition, None); 2];
        let [first, second] = &mut arms;
        let end_of = |b: &Self| b.is_open().then(|| b.current_block());
        self.if_else(condition, |b| *first = (then(b), end_of(b)), |b| *second = (otherwise(b), end_of(b)));
        let values = self.alike(arms.map(|arm| arm.0));
        match arms.map(|arm| arm.1) {
            [Some(first), Some(second)] if self.own_all(&values).is_some() => {
                let phi = self.phi(self.type_of(values[0]));
                self.add_incoming(phi, values[0], first);
                self.add_incoming(phi, values[1], second);
                phi
            }
            [first, _] => values[usize::from(first.is_none())],
        }
    }

    /// Says that the current block runs rarely, as a slow path or an error does.
    pub fn mark_cold(&mut self) {
        self.function[self.block].cold = true;
    }

    /// Says in what share of its runs a condition holds, from 0 to 1, and gives it back. It changes no result.
    #[track_caller]
    pub fn expect(&mut self, condition: Value, share: f64) -> Value {
        if !(0.0..=1.0).contains(&share) {
            self.fail(format!("a share must be from 0 to 1, not {share}"));
        }
        if let Some(own) = self.own(condition) {
            match self.function.ty(own) {
                Type::I1 => self.function.expect(own, Chance::new(share)),
                other => _ = self.fail(format!("`expect` needs an i1, not {other}")),
            }
        }
        condition
    }

    fn blocks<const N: usize>(&mut self, labels: [&'static str; N]) -> [Block; N] {
        labels.map(|label| self.add_block(Label::Generated(label)))
    }

    fn add_block(&mut self, label: Label) -> Block {
        let block = self.function.add_block(label);
        self.block_handle(block)
    }

    #[track_caller]
    fn fill(&mut self, block: Block, next: Block, contents: impl FnOnce(&mut Self)) {
        self.switch_to(block);
        contents(self);
        if self.is_open() {
            self.jump(next);
        }
    }

    #[track_caller]
    fn loop_body(&mut self, open: OpenLoop, body: impl FnOnce(&mut Self)) {
        self.loops.push(open);
        self.fill(self.current_block(), open.next, body);
        self.loops.pop();
    }

    #[track_caller]
    fn open_loop(&mut self, method: &str) -> OpenLoop {
        if self.loops.is_empty() {
            self.fail(format!("`{method}` is outside any `for_range` or `while_loop`"));
        }
        let here = self.current_block();
        self.loops.last().copied().unwrap_or(OpenLoop { header: here, next: here, exit: here })
    }

    #[track_caller]
    fn slot_of(&mut self, variable: Variable) -> (Value, Type) {
        match self.variables.get(self.salt.index(variable.0) as usize) {
            Some(&slot) => slot,
            None => (self.fail("a variable belongs to another function".into()), Type::INVALID),
        }
    }
}

/// Facts and wishes about a loop. Each applies to the innermost `for_range` or `while_loop`, or
/// outside them to the loop that the current block heads.
impl Builder<'_> {
    /// Promises that no iteration touches memory that another writes, so that no overlap is checked.
    pub fn assume_independent_iterations(&mut self) {
        self.hints().independent = true;
    }

    /// Asks for this number of lanes, a power of two up to 64. An unsafe one is lowered.
    #[track_caller]
    pub fn set_loop_vf(&mut self, vf: u32) {
        if !vf.is_power_of_two() || vf > 64 {
            self.fail(format!("VF must be a power of two up to 64, not {vf}"));
        }
        self.hints().vf = Some(vf);
    }

    /// Asks for this number of vectors in one iteration, from 1 to 8.
    #[track_caller]
    pub fn set_loop_uf(&mut self, uf: u32) {
        if !(1..=8).contains(&uf) {
            self.fail(format!("UF must be from 1 to 8, not {uf}"));
        }
        self.hints().uf = Some(uf);
    }

    /// Asks that the loop be vectorized whatever it costs, or never.
    pub fn set_loop_vectorized(&mut self, vectorized: bool) {
        self.hints().enable = Some(vectorized);
    }

    /// Says how many iterations the loop usually runs, at least 1. It changes no result.
    pub fn expect_iterations(&mut self, count: u32) {
        self.hints().count = Some(count.max(1));
    }

    fn hints(&mut self) -> &mut LoopHints {
        let header = self.loops.last().map_or(self.block, |open| Block(self.salt.index(open.header.0)));
        &mut self.function[header].hints
    }
}

/// Calls and returns.
impl Builder<'_> {
    /// Calls a function of the module. The result has type [`Type::VOID`] if there is none.
    #[track_caller]
    pub fn call(&mut self, callee: Symbol, args: &[Value]) -> Value {
        let address = self.address(callee);
        let Some(callee) = self.module.find(callee) else { return address };
        match &self.module.item(callee).definition {
            Definition::Function { signature, effects, .. } => {
                let signature = signature.clone();
                let effects = *effects;
                self.call_indirect(address, &signature, effects, args)
            }
            _ => self.fail(format!("@{} is not a function", self.module.name(callee))),
        }
    }

    /// Calls through a function pointer.
    #[track_caller]
    pub fn call_indirect(&mut self, callee: Value, signature: &Signature, effects: Effects, args: &[Value]) -> Value {
        let wanted: Vec<Type> = signature.params.iter().map(|param| param.ty).collect();
        let mut args = args.to_vec();
        for (arg, &ty) in args.iter_mut().zip(&wanted) {
            *arg = self.typed(*arg, ty);
        }
        let args = &args[..];
        let given: Vec<Type> = args.iter().map(|&arg| self.type_of(arg)).collect();
        if self.own_all(args).is_some() && !(given == wanted || signature.variadic && given.starts_with(&wanted)) {
            return self.fail(format!("the callee takes {wanted:?}, not {given:?}"));
        }
        let extension = |index: usize| signature.params.get(index).map(|param| param.extension).unwrap_or_default();
        let variadic = signature.variadic.then_some(wanted.len() as u32);
        let extensions = (0..args.len()).map(extension).collect();
        let register_bits = signature.register_bits;
        let copies = signature.params.iter().enumerate().filter_map(|(at, param)| Some((at, param.copied?))).collect();
        let spread = signature.spread.clone();
        let result_address = signature.result_address;
        let is_indirect = self.find(callee).is_none_or(|it| !matches!(self.function[it].op, Op::Address(_)));
        let site = CallSite {
            extensions,
            copies,
            spread,
            result_address,
            variadic,
            register_bits,
            is_indirect,
            ..CallSite::new(effects)
        };
        let call = self.function.add_call_site(site);
        self.emit(call, signature.result.ty, &[&[callee], args].concat())
    }

    /// Returns a value.
    #[track_caller]
    pub fn ret(&mut self, value: Value) {
        let value = self.typed(value, self.signature.result.ty);
        self.terminate(Op::Return, &[value], &[]);
    }

    /// Returns from a function that gives nothing.
    #[track_caller]
    pub fn ret_void(&mut self) {
        self.terminate(Op::Return, &[], &[]);
    }

    /// Ends the block with an instruction that faults: `ud2` or `brk`. All that comes before it has then happened.
    #[track_caller]
    pub fn trap(&mut self) {
        let signature = Signature::new([Type::VOID; 0], Type::VOID);
        let callee = self.module.trap_handler(TRAP, signature.clone());
        let callee = self.leaf(Op::Address(callee), Type::PTR);
        self.call_indirect(callee, &signature, Effects::UNKNOWN, &[]);
        self.unreachable();
    }

    /// Promises that control never gets here, as after a call that does not return.
    #[track_caller]
    pub fn unreachable(&mut self) {
        self.mark_cold();
        self.terminate(Op::Unreachable, &[], &[]);
    }
}

/// Plain blocks, for a front end that has its own control-flow graph. Variables work here too.
impl Builder<'_> {
    /// A new, empty block. Names need not be unique.
    pub fn new_block(&mut self, name: &str) -> Block {
        self.add_block(Label::Given(name.into()))
    }

    /// The block that instructions go to.
    pub fn current_block(&self) -> Block {
        self.block_handle(self.block)
    }

    /// Makes instructions go to the end of `block`.
    #[track_caller]
    pub fn switch_to(&mut self, block: Block) {
        if let Some(block) = self.own_block(block) {
            self.block = block;
        }
    }

    /// A phi at the start of the current block, as yet without operands.
    #[track_caller]
    pub fn phi(&mut self, ty: Type) -> Value {
        if self.block == Block::ENTRY {
            return self.fail("the entry block cannot have a phi".into());
        }
        let phi = self.function.create(Op::Phi, ty, Flags::NONE, &[], &[]);
        self.function.place(self.block, phi);
        self.handle(phi)
    }

    /// Makes `phi` take `value` when control comes from `from`.
    #[track_caller]
    pub fn add_incoming(&mut self, phi: Value, value: Value, from: Block) {
        let value = self.typed(value, self.type_of(phi));
        let (Some(phi), Some(value), Some(from)) = (self.own(phi), self.own(value), self.own_block(from)) else {
            return;
        };
        match (self.function[phi].op, self.function.ty(phi), self.function.ty(value)) {
            (Op::Phi, ty, given) if ty == given => self.function.add_incoming(phi, value, from),
            (Op::Phi, ty, given) => _ = self.fail(format!("a phi of type {ty} cannot take {given}")),
            (op, ..) => _ = self.fail(format!("`{}` is not a phi", op.name())),
        }
    }

    /// Ends the block with a jump.
    #[track_caller]
    pub fn jump(&mut self, to: Block) {
        self.terminate(Op::Jump, &[], &[to]);
    }

    /// Ends the block with a branch on an `i1`.
    #[track_caller]
    pub fn branch(&mut self, condition: Value, then: Block, otherwise: Block) {
        self.terminate(Op::Branch, &[condition], &[then, otherwise]);
    }

    /// Ends the block with a branch to the case that equals `value`, or else to `default`.
    #[track_caller]
    pub fn switch(&mut self, value: Value, cases: &[(i128, Block)], default: Block) {
        let mut args = vec![value];
        let mut targets = vec![default];
        for &(number, target) in cases {
            args.push(self.int(self.type_of(value), number));
            targets.push(target);
        }
        self.terminate(Op::Switch, &args, &targets);
    }

    #[track_caller]
    fn terminate(&mut self, op: Op, args: &[Value], targets: &[Block]) {
        let Some(args) = self.own_all(args) else { return };
        let mut blocks = Vec::with_capacity(targets.len());
        for &target in targets {
            blocks.extend(self.own_block(target));
        }
        self.append(op, Type::VOID, &args, &blocks);
    }
}
