//! Calls machine code and distrusts it: checks the calling convention on the way back, and turns a
//! crash or an endless loop into an error.

#[cfg_attr(target_arch = "x86_64", path = "x86.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
mod machine;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
#[cfg(not(target_os = "linux"))]
mod ticker;

use std::cell::Cell;
use std::io::Write;
use std::mem::zeroed;
use std::sync::Once;

use machine::{CALLEE_SAVED, INTEGER_ARGUMENTS, enter};
pub(crate) use machine::{clobber, hostile};
use system::Watchdog;

const STACK_WORDS: usize = 128;
const JUNK: u64 = 0xbad0_bad1_bad2_bad3;
const IS_APPLE_SILICON: bool = cfg!(all(target_os = "macos", target_arch = "aarch64"));

thread_local! {
    static WATCHED: Watched = const { Watched { running: Cell::new(std::ptr::null_mut()), compiling: Cell::new(None) } };
    static WATCHDOG: Watchdog = {
        static HANDLERS: Once = Once::new();
        HANDLERS.call_once(|| {
            machine::prepare();
            system::install_handlers();
        });
        Watchdog::start()
    };
}

/// What a thread is in the middle of.
struct Watched {
    running: Cell<*mut Call>,
    /// The case that is being compiled, and the ticks that it has left.
    compiling: Cell<Option<(*const str, u32)>>,
}

impl Watched {
    /// Notes a fault of the running code, if there is any, and gives the stack pointer with which to leave it.
    fn stop(&self, fault: &'static str) -> Option<u64> {
        // SAFETY: the call lasts as long as it is noted, and its thread is interrupted.
        let call = unsafe { self.running.get().as_mut() }?;
        call.fault = Some(fault);
        Some(call.stack_pointers[0])
    }

    /// Stops code that has been running since the last tick.
    fn tick(&self) -> Option<u64> {
        match self.compiling.get() {
            Some((case, 0)) => {
                // SAFETY: the text lasts as long as it is noted.
                for text in ["\nthe compiler does not end on this:\n", unsafe { &*case }] {
                    std::io::stderr().write_all(text.as_bytes()).unwrap();
                }
                std::process::abort();
            }
            other => self.compiling.set(other.map(|(case, left)| (case, left - 1))),
        }
        // SAFETY: as above.
        let call = unsafe { self.running.get().as_mut() }?;
        call.ticks += 1;
        if call.ticks > 1 { self.stop("the code does not end") } else { None }
    }
}

/// One call: its arguments as the convention places them, and the machine's state after it.
#[repr(C)]
pub struct Call {
    function: *const u8,
    integers: [u64; INTEGER_ARGUMENTS],
    floats: [u64; 8],
    stack: [u64; STACK_WORDS],
    saved: [u64; CALLEE_SAVED.len()],
    /// Two general registers, and the two halves of a vector register.
    results: [u64; 4],
    stack_pointers: [u64; 2],
    state: machine::State,
    fault: Option<&'static str>,
    ticks: u32,
    /// General registers, vector registers, and bytes of the stack.
    used: [usize; 3],
}

impl Call {
    pub fn new(function: *const u8) -> Call {
        // SAFETY: all the fields are numbers, a raw pointer or an optional reference.
        let blank = unsafe { zeroed() };
        Call { function, integers: [JUNK; INTEGER_ARGUMENTS], floats: [JUNK; 8], stack: [JUNK; STACK_WORDS], ..blank }
    }

    /// Passes an integer of so many bytes, in one or two words.
    pub fn pass_integer(&mut self, words: &[u64], bytes: usize) {
        if cfg!(target_arch = "aarch64") && (!IS_APPLE_SILICON || self.used[0] == INTEGER_ARGUMENTS - 1) {
            self.used[0] = self.used[0].next_multiple_of(words.len());
        }
        match self.integers.get_mut(self.used[0]..self.used[0] + words.len()) {
            Some(registers) => {
                registers.copy_from_slice(words);
                self.take_register(0, words.len());
            }
            None => self.pass_on_stack(words, bytes),
        }
    }

    pub fn pass_float(&mut self, word: u64, bytes: usize) {
        let count = if cfg!(windows) { INTEGER_ARGUMENTS } else { self.floats.len() };
        if self.used[1] == count {
            return self.pass_on_stack(&[word], bytes);
        }
        self.floats[self.used[1]] = word;
        self.take_register(1, 1);
    }

    /// On Windows it takes a register of the other class too, and a word of the stack.
    fn take_register(&mut self, class: usize, count: usize) {
        self.used[class] += count;
        if cfg!(windows) {
            self.used = [self.used[class], self.used[class], 8 * self.used[class]];
        }
    }

    fn pass_on_stack(&mut self, words: &[u64], bytes: usize) {
        let bytes = if IS_APPLE_SILICON { bytes } else { 8 * words.len() };
        let start = self.used[2].next_multiple_of(bytes);
        self.used[2] = start + bytes;
        for (at, byte) in (start..self.used[2]).zip(words.iter().flat_map(|word| word.to_le_bytes())) {
            let mut word = self.stack[at / 8].to_le_bytes();
            word[at % 8] = byte;
            self.stack[at / 8] = u64::from_le_bytes(word);
        }
    }

    /// Makes the call, and gives the result registers.
    ///
    /// # Safety
    /// If the code is right, it must be sound to call with these arguments.
    pub unsafe fn run(mut self) -> Result<[u64; 4], String> {
        WATCHDOG.with(|_| ());
        let expected = std::array::from_fn(|index| JUNK.rotate_left(index as u32 + 1));
        self.saved = expected;
        WATCHED.with(|watched| watched.running.set(&raw mut self));
        // SAFETY: the caller vouches for the code, and `enter` restores whatever that spoils.
        unsafe { enter(running()) };
        WATCHED.with(|watched| watched.running.set(std::ptr::null_mut()));
        let spoiled = (0..expected.len()).find(|&index| self.saved[index] != expected[index]);
        Err(match (self.fault, spoiled) {
            (Some(fault), _) => fault.into(),
            (_, Some(index)) => format!("{} is not preserved", CALLEE_SAVED[index]),
            _ if self.stack_pointers[0] != self.stack_pointers[1] => "the stack pointer is not preserved".into(),
            _ => return self.state.offence().map_or(Ok(self.results), |offence| Err(offence.into())),
        })
    }
}

fn running() -> *mut Call {
    WATCHED.with(|watched| watched.running.get())
}

/// Runs the compiler. If that hangs, it prints the case and ends the process.
pub fn compiling<T>(case: &str, work: impl FnOnce() -> T) -> T {
    WATCHDOG.with(|_| ());
    WATCHED.with(|watched| watched.compiling.set(Some((case, 10))));
    let result = work();
    WATCHED.with(|watched| watched.compiling.set(None));
    result
}

/// What the trampoline says of some instructions, which get the numbers from 1 to 9.
macro_rules! verdict {
    ($code:literal) => {{
        #[unsafe(naked)]
        unsafe extern "C" fn offender() {
            std::arch::naked_asm!($code, "ret")
        }
        let mut call = super::Call::new(offender as *const u8);
        (1..=9).for_each(|number| call.pass_integer(&[number], 8));
        // SAFETY: each offence is one that the trampoline recovers from.
        unsafe { call.run() }.map(|[low, high, float, _]| [low, high, float])
    }};
}
use verdict;
