//! Steps through blocks and calls. The call stack is a vector, so deep recursion is a trap and no crash.

use smallvec::SmallVec;

use super::lanes::{JUNK, Lanes};
use super::{Fault, Interpreter, Trap, float, pure};
use crate::ir::{Block, Definition, Flags, Function, Op, Symbol, Type, Value};

const DEEPEST_STACK: usize = 4096;

pub(super) struct Frame<'m> {
    symbol: Symbol,
    function: &'m Function,
    values: Vec<Lanes>,
    block: Block,
    position: usize,
    allocas: Vec<u64>,
}

enum Step<'m> {
    Next(Lanes),
    Go(Block),
    Call(Frame<'m>),
    Return(Lanes),
}

impl<'m> Interpreter<'m> {
    pub(super) fn run(&mut self, mut frame: Frame<'m>) -> Result<Lanes, Trap> {
        let mut callers: Vec<Frame<'m>> = Vec::new();
        for _ in 0..self.fuel {
            match self.step(&mut frame).map_err(|fault| self.trap(&frame, fault))? {
                Step::Next(result) => frame.advance(result),
                Step::Go(block) => frame.go(block),
                Step::Call(_) if callers.len() == DEEPEST_STACK => return Err(self.trap(&frame, Fault::OutOfMemory)),
                Step::Call(callee) => callers.push(std::mem::replace(&mut frame, callee)),
                Step::Return(result) => {
                    for &address in &frame.allocas {
                        self.memory.free(address);
                    }
                    let Some(caller) = callers.pop() else { return Ok(result) };
                    frame = caller;
                    frame.advance(result);
                }
            }
        }
        Err(self.trap(&frame, Fault::OutOfFuel))
    }

    /// A frame at the start of a function, in which every leaf has its value.
    pub(super) fn enter(&self, symbol: Symbol, arguments: &[Lanes]) -> Result<Frame<'m>, Fault> {
        let Definition::Function { signature, body: Some(function), .. } = &self.module.item(symbol).definition else {
            return Err(Fault::NoSuchFunction);
        };
        if arguments.len() != signature.params.len() {
            return Err(Fault::Signature);
        }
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
        Ok(Frame { symbol, function, values, block: Block::ENTRY, position: 0, allocas: Vec::new() })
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
                self.invoke(&args, function.ty(value), function.calls[site as usize].effects.speculatable)?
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

    fn invoke(&mut self, args: &[&Lanes], ty: Type, speculatable: bool) -> Result<Step<'m>, Fault> {
        let symbol = self.function_at(args[0].bits().ok_or(Fault::Poison)? as u64)?;
        let arguments: Vec<Lanes> = args[1..].iter().map(|&it| it.clone()).collect();
        if self.module.item(symbol).is_defined() {
            let frame = self.enter(symbol, &arguments)?;
            let returns = self.module.signature(self.module.name(symbol)).map(|signature| signature.result.ty);
            return if returns == Some(ty) { Ok(Step::Call(frame)) } else { Err(Fault::Signature) };
        }
        if arguments.iter().any(|argument| argument.0.contains(&None)) {
            return if speculatable { Ok(Step::Next(Lanes::filled(ty, None))) } else { Err(Fault::Poison) };
        }
        let name = self.module.name(symbol);
        let result = match &mut self.hosts[symbol.0 as usize] {
            Some(host) => host(&mut self.memory, &arguments),
            None if matches!(name, "memcmp" | "bcmp") => self.memory.compare(&arguments)?,
            None => float::library_call(name, ty, &arguments).ok_or(Fault::NoSuchFunction)?,
        };
        result.fitted(ty).map(Step::Next).ok_or(Fault::Signature)
    }

    fn trap(&self, frame: &Frame<'m>, fault: Fault) -> Trap {
        let function = frame.function;
        let value = frame.current();
        let name = function.name(value).map(|name| format!("%{name} = ")).unwrap_or_default();
        let block = function[frame.block].label.text().map_or_else(|| frame.block.0.to_string(), |it| format!("%{it}"));
        let home = self.module.name(frame.symbol);
        let op = function[value].op.name();
        let number = frame.position + 1;
        Trap { fault, place: format!("in @{home}, at `{name}{op}`, instruction {number} of block {block}") }
    }
}

impl Frame<'_> {
    fn current(&self) -> Value {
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
