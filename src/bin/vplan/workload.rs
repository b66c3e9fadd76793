//! One call of a function on generated buffers, to check and to time.
//!
//! The interpreter runs it first. So arguments with which the function would leave its buffers are
//! an error rather than a crash, and machine code only ever starts from a state that is known to be safe.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::{Duration, Instant};

use clap::Args;
use vplan::interp::{Fault, Interpreter, Lanes, Trap};
use vplan::ir::{Builder, Effects, Module, Param, Signature, Type};
use vplan::{Compiler, Jit};

use crate::Failure;
use crate::argument::{Argument, Element};
use crate::flags::{Input, Machine};

/// How long one measurement, and at least how long one batch of calls in it, takes.
const MEASUREMENT: Duration = Duration::from_micros(500);
const BATCH: Duration = Duration::from_micros(20);
/// Up to so many elements, one call may be too short to time.
const SMALL_WORKLOAD: usize = 50_000;

#[derive(Args)]
pub struct Call {
    /// A number for each scalar, and TYPE[LENGTH] or TYPE[LENGTH]=LOW..HIGH for each pointer
    #[arg(long, num_args = 1.., allow_negative_numbers = true, value_name = "ARG")]
    args: Vec<Argument>,
    /// The seed of the buffers' contents
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// The relative error allowed where fast-math flags, fmuladd or --approximate-math let floats differ
    #[arg(long, default_value_t = 1e-3, value_name = "X")]
    tolerance: f64,
}

/// The result, and each buffer's elements. `None` is poison.
#[derive(PartialEq)]
struct State {
    result: Option<u64>,
    buffers: Vec<Vec<Option<u64>>>,
}

struct Buffer {
    position: usize,
    element: Element,
    initial: Vec<u8>,
    /// Longer than needed, so that the buffer can start a cache line.
    storage: Vec<u8>,
}

pub struct Workload {
    function: String,
    result: Type,
    /// A word for each argument, then one for the result.
    words: Vec<u64>,
    buffers: Vec<Buffer>,
    caller: Jit,
    expected: State,
    tolerance: f64,
    /// How many calls may follow each other before the buffers are restored.
    safe_calls: u32,
}

impl Workload {
    pub fn new(input: &Input, module: &Module, call: &Call, machine: &Machine) -> Result<Workload, Failure> {
        let (function, signature) = input.entry(module)?;
        let mut types = signature.params().iter().map(|param| param.ty()).chain([signature.result().ty()]);
        if let Some(ty) = types.find(|&ty| ty.is_vector() || ty.bits() > 64 || ty != Type::VOID && !is_scalar(ty)) {
            return Err(input.failure(format_args!("@{function} cannot be called from here: it passes a {ty}")));
        }
        let (words, buffers) = call.generate(function, signature).map_err(Failure::Misuse)?;
        let mut workload = Workload {
            function: function.into(),
            result: signature.result().ty(),
            words,
            buffers,
            caller: caller(signature).map_err(|error| input.failure(error))?,
            expected: State { result: None, buffers: Vec::new() },
            tolerance: call.tolerance,
            safe_calls: 1,
        };
        workload.interpret(module, machine).map_err(|trap| {
            let hint = match trap.fault() {
                Fault::ReadOnly => "; the module's variables count as constants here, so that each call does the same",
                Fault::NoSuchFunction => {
                    "; only the module's own functions and the C math functions can be called here"
                }
                _ => "",
            };
            input.failure(format_args!("with these arguments the scalar code stops {trap}{hint}"))
        })?;
        Ok(workload)
    }

    pub fn function(&self) -> &str {
        &self.function
    }

    /// The result of the last call, if the function has one.
    pub fn result(&self) -> Option<String> {
        (self.result != Type::VOID)
            .then(|| Element { ty: self.result, signed: true }.show(self.words[self.words.len() - 1]))
    }

    /// Runs the code once, and gives whether it equals the scalar code to the bit.
    pub fn check(&mut self, jit: &Jit) -> Result<bool, String> {
        self.call(jit, 1);
        let mut is_exact = true;
        let result = Element { ty: self.result, signed: true };
        if let Some(expected) = self.expected.result {
            let actual = self.words[self.words.len() - 1];
            is_exact &= self.compare(result, expected, actual, 0.0).map_err(|why| format!("the result {why}"))?;
        }
        for (buffer, expected) in self.buffers.iter().zip(&self.expected.buffers) {
            let magnitudes = expected.iter().flatten().map(|&bits| buffer.element.float_value(bits).abs());
            let scale = magnitudes.filter(|it| it.is_finite()).sum::<f64>() / expected.len() as f64;
            for (at, (expected, actual)) in
                expected.iter().zip(buffer.bytes().chunks(buffer.element.size())).enumerate()
            {
                let same =
                    expected.map_or(Ok(true), |expected| self.compare(buffer.element, expected, decode(actual), scale));
                is_exact &= same.map_err(|why| format!("element {at} of argument {} {why}", buffer.position + 1))?;
            }
        }
        Ok(is_exact)
    }

    /// The best time of a thousand calls.
    pub fn time(&mut self, jit: &Jit) -> Duration {
        let start = Instant::now();
        let mut calls = 1;
        let mut best = Duration::MAX;
        while best == Duration::MAX || start.elapsed() < MEASUREMENT {
            let time = self.call(jit, calls);
            best = best.min(time * 1000 / calls);
            calls = if time < BATCH { self.safe_calls.min(4 * calls) } else { calls };
        }
        best
    }

    fn call(&mut self, jit: &Jit, times: u32) -> Duration {
        type Caller = unsafe extern "C" fn(*const u8, *mut u64, u32);
        for buffer in &mut self.buffers {
            self.words[buffer.position] = buffer.reset();
        }
        let caller = self.caller.function::<Caller>("caller").expect("the caller has this type");
        let function = jit.address(&self.function).expect("the entry is a global function");
        let start = Instant::now();
        // SAFETY: the interpreter found no undefined behaviour in so many calls from this state.
        unsafe { caller(function, self.words.as_mut_ptr(), times) };
        start.elapsed()
    }

    fn interpret(&mut self, module: &Module, machine: &Machine) -> Result<(), Trap> {
        let mut interpreter = Interpreter::new(module)?;
        interpreter.set_fuel(1_000_000_000);
        interpreter.set_fused_multiply_add(machine.target.fuses_multiply_add());
        for buffer in &self.buffers {
            interpreter
                .memory()
                .allocate_at(self.words[buffer.position], &buffer.initial)
                .expect("real buffers lie apart");
        }
        for address in Vec::from_iter(module.variable_names().filter_map(|name| interpreter.address(name))) {
            interpreter.memory().protect(address);
        }
        let arguments: Vec<Lanes> = self.words[..self.words.len() - 1].iter().map(|&word| word.into()).collect();
        let mut run = || {
            let result = interpreter.call(&self.function, &arguments)?.bits().map(|bits| bits as u64);
            let memory = interpreter.memory();
            let read = |buffer: &Buffer| {
                let start = self.words[buffer.position];
                let size = buffer.element.size();
                let offsets = (0..buffer.initial.len() as u64).step_by(size);
                offsets.map(|offset| memory.read(start + offset, size).ok().map(|bytes| decode(&bytes))).collect()
            };
            Ok(State { result, buffers: self.buffers.iter().map(read).collect() })
        };
        let first = run()?;
        let most = if first.buffers.iter().map(Vec::len).sum::<usize>() <= SMALL_WORKLOAD { 16 } else { 2 };
        let later = (1..most).map_while(|_| run().ok().map(|state| state == first));
        let calls =
            later.zip(2..).try_fold(1, |_, (is_unchanged, calls)| (!is_unchanged || calls > 2).then_some(calls));
        // A second call that changes nothing may be followed by any number.
        self.safe_calls = calls.unwrap_or(u32::MAX);
        self.expected = first;
        self.tolerance = if interpreter.is_exact() && !machine.approximate_math { 0.0 } else { self.tolerance };
        Ok(())
    }

    /// Gives whether two values are the same, or fails if they are not even close. A float's error is
    /// relative to at least `scale`, since a sum may cancel to almost nothing.
    fn compare(&self, element: Element, expected: u64, actual: u64, scale: f64) -> Result<bool, String> {
        let a = element.float_value(expected);
        let b = element.float_value(actual);
        if (expected ^ actual) << (64 - element.ty.bits()) == 0 || element.ty.is_float() && a.is_nan() && b.is_nan() {
            Ok(true)
        } else if element.ty.is_float() && (a == b || (a - b).abs() < self.tolerance * a.abs().max(scale)) {
            Ok(false)
        } else {
            Err(format!("is {}, but the scalar code gives {}", element.show(actual), element.show(expected)))
        }
    }
}

impl Call {
    fn generate(&self, function: &str, signature: &Signature) -> Result<(Vec<u64>, Vec<Buffer>), String> {
        let types: Vec<Type> = signature.params().iter().map(|param| param.ty()).collect();
        if types.len() != self.args.len() {
            let list = types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ");
            return Err(format!("@{function} takes ({list}), but --args gives {} arguments", self.args.len()));
        }
        let mut words = vec![0; types.len() + 1];
        let mut buffers = Vec::new();
        for (position, (&ty, argument)) in types.iter().zip(&self.args).enumerate() {
            let word = match *argument {
                Argument::Number(ref word) if !ty.is_ptr() => Element { ty, signed: true }.parse_number(word),
                Argument::Buffer { element, length, range } if ty.is_ptr() => {
                    let random = |at| BuildHasherDefault::<DefaultHasher>::new().hash_one((self.seed, position, at));
                    let bytes = |at| element.draw(range, random(at)).to_le_bytes().into_iter().take(element.size());
                    let initial: Vec<u8> = (0..length).flat_map(bytes).collect();
                    let mut buffer = Buffer { position, element, storage: vec![0; initial.len() + 64], initial };
                    let address = buffer.reset();
                    buffers.push(buffer);
                    Ok(address)
                }
                Argument::Number(_) => Err("a pointer needs a buffer, such as f32[1000]".into()),
                Argument::Buffer { .. } => Err(format!("{ty} needs a number, not a buffer")),
            };
            words[position] = word.map_err(|why| format!("argument {}: {why}", position + 1))?;
        }
        Ok((words, buffers))
    }
}

impl Buffer {
    fn bytes(&self) -> &[u8] {
        &self.storage[self.storage.as_ptr().align_offset(64)..][..self.initial.len()]
    }

    /// Restores the first contents, and gives their address.
    fn reset(&mut self) -> u64 {
        let start = self.storage.as_ptr().align_offset(64);
        let bytes = &mut self.storage[start..][..self.initial.len()];
        bytes.copy_from_slice(&self.initial);
        bytes.as_mut_ptr().expose_provenance() as u64
    }
}

/// Compiles `caller(function, words, times)`, which takes the arguments from the words and puts the result after them.
fn caller(signature: &Signature) -> Result<Jit, vplan::Error> {
    let mut module = Module::new();
    let mut b = Builder::new(&mut module, "caller", Signature::new([Type::PTR, Type::PTR, Type::I32], Type::VOID));
    let [function, words, times] = b.params();
    let slots: Vec<_> = (0..=signature.params().len() as i64).map(|position| b.offset(words, 8 * position)).collect();
    let load = |(param, &slot): (&Param, _)| match param.ty() {
        ty if ty.is_int() && ty != Type::I64 => {
            let word = b.load(Type::I64, slot);
            b.trunc(word, ty)
        }
        ty => b.load(ty, slot),
    };
    let arguments: Vec<_> = signature.params().iter().zip(&slots).map(load).collect();
    let first = b.int(Type::I32, 0);
    b.for_range(first, times, |b, _| {
        b.set_loop_vectorized(false);
        let result = b.call_indirect(function, signature, Effects::UNKNOWN, &arguments);
        if signature.result().ty() != Type::VOID {
            b.store(slots[arguments.len()], result);
        }
    });
    b.finish()?;
    Compiler::default().jit(&module)
}

fn is_scalar(ty: Type) -> bool {
    ty.is_int() || ty.is_float() || ty.is_ptr()
}

fn decode(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// The nanoseconds of one call, given the time of a thousand.
pub fn nanoseconds(thousand_calls: Duration) -> f64 {
    thousand_calls.as_nanos() as f64 / 1000.0
}
