//! Steps through blocks and calls. The call stack is a vector, so deep recursion is a trap and no crash.

use smallvec::SmallVec;

use super::lanes::{JUNK, Lanes};
use super::{Exception, Fault, Interpreter, Trap, float, pure};
use crate::ir::{Block, CallSite, Definition, Flags, Function, Op, Symbol, Value};

const DEEPEST_STACK: usize = 4096;

pub(super) struct Frame<'m> {
    symbol: Symbol,
    pub function: &'m Function,
    pub values: Vec<Lanes>,
    block: Block,
    position: usize,
    allocas: Vec<u64>,
    /// Those of run-time size, which may be freed before the function ends.
    pub late_allocas: Vec<u64>,
    /// The address of the arguments beyond the fixed ones.
    pub other_arguments: u64,
    /// The exception that a call has caught, and its selector.
    pub pending: Option<Lanes>,
}

pub(super) enum Step<'m> {
    Next(Lanes),
    Go(Block),
    Call(Box<Frame<'m>>),
    Return(Lanes),
    /// The current instruction throws.
    Unwind(Exception),
}

impl<'m> Interpreter<'m> {
    pub(super) fn run(&mut self, mut frame: Frame<'m>) -> Result<Lanes, Trap> {
        let mut callers: Vec<Frame<'m>> = Vec::new();
        for _ in 0..self.fuel {
            match self.step(&mut frame).map_err(|fault| self.trap(&frame, fault))? {
                Step::Next(result) => frame.advance(result),
                Step::Go(block) => frame.go(block),
                Step::Call(_) if callers.len() == DEEPEST_STACK => return Err(self.trap(&frame, Fault::OutOfMemory)),
                Step::Call(callee) => callers.push(std::mem::replace(&mut frame, *callee)),
                Step::Unwind(exception) => loop {
                    let call = frame.current();
                    let handler = frame.function.call_site(call).and_then(|site| site.handler.as_ref());
                    frame.pending = handler.and_then(|handler| self.landing(handler, exception));
                    if frame.pending.is_some() {
                        break frame.advance(Lanes::filled(frame.function.ty(call), None));
                    }
                    self.leave(&frame);
                    let Some(caller) = callers.pop() else { return Err(self.trap(&frame, Fault::Uncaught)) };
                    frame = caller;
                },
                Step::Return(result) => {
                    self.leave(&frame);
                    let Some(caller) = callers.pop() else { return Ok(result) };
                    frame = caller;
                    frame.advance(result);
                }
            }
        }
        Err(self.trap(&frame, Fault::OutOfFuel))
    }

    fn leave(&mut self, frame: &Frame<'m>) {
        frame.allocas.iter().chain(&frame.late_allocas).for_each(|&address| self.memory.free(address));
    }

    /// A frame at the start of a function, in which every leaf has its value.
    pub(super) fn enter(&mut self, symbol: Symbol, mut arguments: Vec<Lanes>) -> Result<Frame<'m>, Fault> {
        let Definition::Function { signature, body: Some(function), .. } = &self.module.item(symbol).definition else {
            return Err(Fault::NoSuchFunction);
        };
        if arguments.len() != signature.params.len() {
            return Err(Fault::Signature);
        }
        let copied = arguments.iter_mut().zip(&signature.params).filter_map(|(it, param)| Some((it, param.copied?)));
        let allocas = copied.map(|(pointer, extent)| self.copy_argument(pointer, extent)).collect::<Result<_, _>>()?;
        let leaf = |value: Value| {
            let ty = function.ty(value);
            Ok(match function[value].op {
                Op::Param(index) => arguments[index as usize].fitted(ty).ok_or(Fault::Signature)?,
                Op::Literal(words) if ty.is_vector() => {
                    function.words(words).iter().map(|&it| Some(it.into())).collect()
                }
                Op::Const(_) | Op::Literal(_) | Op::Poison => Lanes::filled(ty, function.as_constant(value)),
                Op::Undef => Lanes::filled(ty, Some(JUNK)),
                Op::Address(symbol) => Lanes::filled(ty, Some(self.addresses[symbol.0 as usize].into())),
                _ => Lanes::default(),
            })
        };
        let values = (0..function.value_count() as u32).map(Value).map(leaf).collect::<Result<_, Fault>>()?;
        Ok(Frame {
            symbol,
            function,
            values,
            block: Block::ENTRY,
            position: 0,
            allocas,
            late_allocas: Vec::new(),
            other_arguments: 0,
            pending: None,
        })
    }

    fn step(&mut self, frame: &mut Frame<'m>) -> Result<Step<'m>, Fault> {
        let function = frame.function;
        let value = frame.current();
        let args: SmallVec<[&Lanes; 4]> = function.args(value).iter().map(|arg| &frame.values[arg.index()]).collect();
        let targets = function.targets(value);
        let latitude = Flags::FAST.without(Flags::NNAN | Flags::NINF);
        self.exact &= function[value].op != Op::FMulAdd || self.fuse.is_some();
        self.exact &= function[value].flags & latitude == Flags::NONE;
        Ok(match function[value].op {
            Op::Jump => Step::Go(targets[0]),
            Op::Branch => Step::Go(targets[usize::from(args[0].bits().ok_or(Fault::Poison)? == 0)]),
            Op::Switch => {
                args[0].bits().ok_or(Fault::Poison)?;
                Step::Go(targets[args[1..].iter().position(|&case| case == args[0]).map_or(0, |at| at + 1)])
            }
            Op::Return => Step::Return(args.first().map(|&result| result.clone()).unwrap_or_default()),
            Op::Unreachable => return Err(Fault::Unreachable),
            Op::DeclareScope(_) | Op::Prefetch(_) => Step::Next(Lanes::default()),
            Op::Call(site) => {
                let site = &function.calls[site as usize];
                let callee = args[0].bits();
                let arguments = Vec::from_iter(args.into_iter().skip(1).cloned());
                match site.builtin {
                    Some(builtin) => self.builtin(frame, builtin, &arguments)?,
                    None => self.invoke(frame, site, callee.ok_or(Fault::Poison)? as u64, arguments)?,
                }
            }
            Op::Alloca { bytes, align_log2 } => {
                let address = self.memory.reserve(bytes.into(), align_log2, JUNK as u8)?;
                frame.allocas.push(address);
                Step::Next(address.into())
            }
            op if op.is_pure() => {
                Step::Next(pure::evaluate(function, value, &args, &self.memory, self.fuse == Some(true))?)
            }
            _ => Step::Next(self.memory.execute(function, value, &args)?),
        })
    }

    fn invoke(
        &mut self,
        caller: &Frame<'m>,
        site: &CallSite,
        callee: u64,
        mut arguments: Vec<Lanes>,
    ) -> Result<Step<'m>, Fault> {
        let symbol = self.function_at(callee)?;
        let name = self.module.name(symbol);
        let ty = caller.function.ty(caller.current());
        if self.module.item(symbol).is_defined() {
            let signature = self.module.signature(name).ok_or(Fault::NoSuchFunction)?;
            arguments.truncate(if signature.variadic { signature.params.len() } else { usize::MAX });
            let mut frame = self.enter(symbol, arguments)?;
            if signature.variadic {
                frame.other_arguments = self.stack_arguments(caller, site, signature.params.len())?;
                frame.allocas.push(frame.other_arguments);
            }
            return if signature.result.ty == ty { Ok(Step::Call(Box::new(frame))) } else { Err(Fault::Signature) };
        }
        if arguments.iter().any(|argument| argument.0.contains(&None)) {
            return if site.effects.speculatable {
                Ok(Step::Next(Lanes::filled(ty, None)))
            } else {
                Err(Fault::Poison)
            };
        }
        let copies = site.copies.iter().map(|&(position, extent)| self.copy_argument(&mut arguments[position], extent));
        let copies: Vec<u64> = copies.collect::<Result<_, _>>()?;
        let outcome = match &mut self.hosts[symbol.0 as usize] {
            Some(host) => host(&mut self.memory, &arguments),
            None if matches!(name, "memcmp" | "bcmp") => Ok(self.memory.compare(&arguments)?),
            None => Ok(float::library_call(name, ty, &arguments).ok_or(Fault::NoSuchFunction)?),
        };
        copies.into_iter().for_each(|copy| self.memory.free(copy));
        self.exceptions.extend(outcome.as_ref().err());
        outcome.map_or_else(
            |exception| Ok(Step::Unwind(exception)),
            |result| result.fitted(ty).map(Step::Next).ok_or(Fault::Signature),
        )
    }

    fn trap(&self, frame: &Frame<'m>, fault: Fault) -> Trap {
        let function = frame.function;
        let value = frame.current();
        let name = function.name(value).map(|name| format!("%{name} = ")).unwrap_or_default();
        let block = function[frame.block].label.text().map_or_else(|| frame.block.0.to_string(), |it| format!("%{it}"));
        let home = self.module.name(frame.symbol);
        let op = function.builtin(value).map_or(function[value].op.name(), |builtin| builtin.name());
        let number = frame.position + 1;
        Trap { fault, place: format!("in @{home}, at `{name}{op}`, instruction {number} of block {block}") }
    }
}

impl Frame<'_> {
    pub fn current(&self) -> Value {
        self.function[self.block].insts[self.position]
    }

    fn advance(&mut self, result: Lanes) {
        let value = self.current();
        self.values[value.index()] = result;
        self.position += 1;
    }

    /// Follows an edge. All the phis read before any is written.
    fn go(&mut self, to: Block) {
        let function = self.function;
        let read = |&phi: &Value| {
            let incoming = function.incoming(phi, self.block).expect("a verified phi covers each predecessor");
            self.values[incoming.index()].clone()
        };
        let incoming: SmallVec<[Lanes; 4]> = function.phis(to).iter().map(read).collect();
        self.block = to;
        self.position = 0;
        for lanes in incoming {
            self.advance(lanes);
        }
    }
}
