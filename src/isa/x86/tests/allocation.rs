//! The allocator under pressure, where its spills go, and the checker that proves its work.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::{V2, V3, V4, compile};
use crate::codegen::mir::{Callee, Liveness, Passed};
use crate::codegen::{Reference, TwoAddress, allocate, phis, two_address};
use crate::isa::x86::mir::{
    Address, Anchor, BlockId, Builder, Class, Condition, Exit, Function, Inst, Reg, Width, slot,
};
use crate::isa::x86::table::Opcode;
use crate::isa::x86::{Counters, Target};

/// Builds structured code over a set of variables, each of which is some SSA value at any time.
struct Program {
    builder: Builder,
    pointer: Reg,
    width: Width,
    variables: Vec<Reg>,
}

impl Program {
    /// The first `generals` variables are integers, and the rest vectors.
    fn new(target: Target, generals: usize, vectors: usize) -> Program {
        let mut builder = Builder::new(target, 0);
        let width = Width::holding(target.vector_bytes());
        let entry = builder.function.new_block(false);
        builder.start(entry);
        let pointer = builder.parameters(&[Passed::Integer], None)[0];
        let kinds =
            [(Class::General, Width::B8)].repeat(generals).into_iter().chain([(Class::Vector, width)].repeat(vectors));
        let load = |(class, width)| builder.emit(Inst::load(class, width, Address::based(pointer).volatile(true)));
        let variables = kinds.map(load).collect();
        Program { builder, pointer, width, variables }
    }

    /// `to = a op b`, where a source of another class is replaced with `to`.
    fn operate(&mut self, choice: u8, [to, a, b]: [usize; 3]) {
        let builder = &mut self.builder;
        let count = self.variables.len();
        let old = self.variables[to % count];
        let class = builder.function.class(self.variables[to % count]);
        let [a, b] = [a, b].map(|it| {
            let variable = self.variables[it % count];
            if builder.function.class(variable) == class { variable } else { old }
        });
        let inst = match (class, choice % 6) {
            (_, 0) => Inst::copy(builder.function.width(a), builder.function.new_reg_like(a), a),
            (Class::General, 1) => Inst::new(Opcode::MovImm, Width::B8, &[]).imm(choice.into()),
            (Class::General, 2) => Inst::new(Opcode::Shl, Width::B8, &[a, b]),
            (Class::General, 3) => Inst::new(Opcode::Div, Width::B8, &[a, b, old]),
            (Class::General, _) => Inst::new([Opcode::Add, Opcode::Sub][usize::from(choice % 2)], Width::B8, &[a, b]),
            (_, 1) => Inst::load(class, self.width, builder.constant(&vec![choice; self.width.bytes() as usize])),
            (_, 2) => Inst::new(Opcode::Blendvps, self.width.min(Width::B32), &[a, b, old]),
            (_, 3) => Inst::new(Opcode::Pabsd, self.width, &[a]),
            (_, _) => Inst::new([Opcode::Paddd, Opcode::Psubd][usize::from(choice % 2)], self.width, &[a, b]),
        };
        self.variables[to % count] = builder.emit(inst);
    }

    fn call(&mut self) {
        let callee = Callee::Direct(Reference::Routine("f"));
        let results = self.builder.call(callee, &[Passed::Integer], &self.variables[..1], &[Passed::Integer], None);
        self.variables[0] = results.unwrap()[0];
    }

    fn branch(&mut self, targets: [BlockId; 2]) {
        self.builder.push(Inst::new(Opcode::CmpImm, Width::B8, &[self.variables[0]]));
        self.builder.end(Exit::Branch(Condition::Less, targets));
    }

    /// Starts a block with a phi for each of these variables, which has its value from the current block.
    fn join(&mut self, block: BlockId, changing: std::ops::Range<usize>) -> Vec<(usize, usize)> {
        let from = self.builder.block;
        let builder = &mut self.builder;
        builder.start(block);
        let add_phi = |index: usize| {
            let result = builder.function.new_reg_like(self.variables[index]);
            let phi = builder.phi(block, result);
            builder.add_phi_input(phi, from, std::mem::replace(&mut self.variables[index], result));
            (phi, index)
        };
        changing.map(add_phi).collect()
    }

    /// A loop that carries some variables. Returns its first block.
    fn repeat(&mut self, carried: std::ops::Range<usize>, body: impl FnOnce(&mut Program)) -> BlockId {
        let [header, exit] = [(); 2].map(|()| self.builder.function.new_block(false));
        self.builder.end(Exit::Jump(header));
        let phis = self.join(header, carried);
        body(self);
        self.branch([header, exit]);
        for (phi, index) in phis {
            self.builder.add_phi_input(phi, self.builder.block, self.variables[index]);
        }
        self.builder.start(exit);
        header
    }

    fn sometimes(&mut self, cold: bool, body: impl FnOnce(&mut Program)) {
        let [then, after] = [cold, false].map(|cold| self.builder.function.new_block(cold));
        self.branch([then, after]);
        let from = self.builder.block;
        let skipped = self.variables.clone();
        self.builder.start(then);
        body(self);
        self.builder.end(Exit::Jump(after));
        for (phi, index) in self.join(after, 0..skipped.len()) {
            self.builder.add_phi_input(phi, from, skipped[index]);
        }
    }

    fn follow(&mut self, steps: &mut std::slice::Iter<'_, (u8, u8, [usize; 3])>, depth: u32) {
        while let Some(&(kind, choice, operands)) = steps.next() {
            let count = self.variables.len();
            match kind {
                0 | 1 if depth > 0 => return,
                2 if depth < 3 => drop(self.repeat(operands[0] % count..count, |it| it.follow(steps, depth + 1))),
                3 if depth < 3 => self.sometimes(choice % 2 == 0, |it| it.follow(steps, depth + 1)),
                4 if choice < 128 => self.call(),
                _ => self.operate(choice, operands),
            }
        }
    }

    fn finish(mut self) -> Function {
        for reg in self.variables {
            let class = self.builder.function.class(reg);
            let width = self.builder.function.width(reg);
            self.builder.push(Inst::store(class, width, Address::based(self.pointer), reg));
        }
        self.builder.ret(&[], &[]).unwrap();
        self.builder.finish()
    }
}

/// A function before and after allocation.
fn allocated(mut function: Function) -> (Function, Function, Counters) {
    let mut counters = Counters::default();
    crate::codegen::peephole::run(&mut function, &mut counters);
    function.find_loops();
    phis::eliminate(&mut function);
    let liveness = Liveness::new(&function).unwrap();
    two_address::run(&mut function, &liveness, TwoAddress::Full, &mut counters);
    let before = function.clone();
    allocate::run(&mut function, &liveness, &mut counters).unwrap();
    allocate::check(&before, &function).unwrap();
    (before, function, counters)
}

fn touches_stack(inst: &Inst) -> bool {
    inst.memory.is_some_and(|memory| matches!(memory.anchor, Anchor::Stack(_)))
}

/// The stack accesses and the real copies in the hot blocks of loops.
fn overhead_in_loops(function: &Function) -> usize {
    let hot = function.order.iter().filter(|&&block| function.heat(block) > 0);
    let insts = hot.flat_map(|&block| &function[block].insts).map(|&id| &function[id]);
    insts.filter(|inst| touches_stack(inst) || inst.op == Opcode::Copy && inst.result() != inst.source(0)).count()
}

#[test]
fn random_programs_pass_the_checker() {
    let steps = prop::collection::vec((0..24u8, any::<u8>(), [0..100usize, 0..100usize, 0..100usize]), 1..120);
    let modes = prop::sample::select(&[TwoAddress::Full, TwoAddress::NoReschedule, TwoAddress::Plain]);
    let cases = (prop::sample::select(&[V2, V3, V4]), modes, 1..24usize, 0..48usize, steps);
    let config = Config { failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let total = std::cell::Cell::new(Counters::default());
    let outcome = runner.run(&cases, |(target, mode, generals, vectors, steps)| {
        let mut program = Program::new(target, generals, vectors);
        program.follow(&mut steps.iter(), 0);
        let mut counters = compile(program.finish(), mode).counters;
        counters += total.get();
        total.set(counters);
        Ok(())
    });
    outcome.unwrap();
    let Counters { spills, reloads, reloads_folded, rematerialized, .. } = total.get();
    assert!(spills.min(reloads).min(reloads_folded).min(rematerialized) > 50, "{:?}", total.get());
}

#[test]
fn a_loop_whose_values_fit_has_no_spills() {
    for (target, registers) in [(V2, 16), (V3, 16), (V4, 32)] {
        let mut program = Program::new(target, 30, 80);
        // Three loops each fill the registers with their own values: half carried, half invariant.
        for first in [30, 50, 110 - registers] {
            let carried = first..first + registers / 2;
            program.repeat(carried.clone(), |it| carried.for_each(|to| it.operate(4, [to, to, to + registers / 2])));
        }
        let (_, function, counters) = allocated(program.finish());
        assert!(counters.spills > 40);
        assert_eq!(overhead_in_loops(&function), 0, "{function}");
    }
}

#[test]
fn a_call_on_a_cold_path_leaves_the_loop_in_registers() {
    let mut program = Program::new(V3, 1, 12);
    program.repeat(1..7, |it| {
        for to in 1..7 {
            it.operate(4, [to, to, to + 6]);
        }
        let counter = it.variables[0];
        it.sometimes(true, |it| {
            it.call();
            it.variables[0] = counter;
        });
    });
    let (_, function, counters) = allocated(program.finish());
    assert!(counters.spills >= 12);
    assert_eq!(overhead_in_loops(&function), 0, "{function}");
}

#[test]
fn constants_are_remade_or_folded_and_never_spilled() {
    let mut program = Program::new(V3, 1, 28);
    for index in 9..29 {
        program.operate(6 * index as u8 + 1, [index; 3]);
    }
    program
        .repeat(1..9, |it| (9..29).for_each(|constant| it.operate(4, [1 + constant % 8, 1 + constant % 8, constant])));
    let (_, function, counters) = allocated(program.finish());
    assert!(counters.reloads_folded >= 12 && counters.rematerialized >= 12, "{counters:?}");
    assert!(!function.all_insts().any(touches_stack), "{function}");
}

#[test]
fn the_checker_sees_a_wrong_register_and_a_lost_or_narrowed_spill() {
    let mut program = Program::new(V3, 2, 24);
    program.repeat(2..26, |it| (2..25).for_each(|to| it.operate(5, [to, to, to + 1])));
    let (before, after, _) = allocated(program.finish());
    let ids = after.order.iter().flat_map(|&block| after[block].insts.iter().map(move |&id| (block, id)));
    let mut planted = 0;
    for (block, id) in ids.filter(|&(_, id)| after[id].op == Opcode::Psubd || touches_stack(&after[id])) {
        let mut faulty = [after.clone(), after.clone()];
        if after[id].op == Opcode::Psubd {
            faulty[0][id].regs[slot::SOURCE].0 ^= 1;
            faulty[1][id].regs[slot::RESULT].0 ^= 1;
        } else {
            faulty[0][block].insts.retain(|other| *other != id);
            faulty[1][id].width = Width::B16;
        }
        assert!(faulty.iter().all(|function| allocate::check(&before, function).is_err()), "{}", after[id]);
        planted += 2;
    }
    assert!(planted > 60);
}
