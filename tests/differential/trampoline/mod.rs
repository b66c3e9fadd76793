//! Calls machine code and distrusts it: checks the calling convention on the way back, and turns a
//! crash or an endless loop into an error.

#[cfg_attr(target_arch = "x86_64", path = "x86.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
mod machine;

use std::cell::Cell;
use std::mem::zeroed;
use std::sync::Once;

use machine::{CALLEE_SAVED, INTEGER_ARGUMENTS, enter};
pub(crate) use machine::{clobber, hostile};

const STACK_WORDS: usize = 128;
const JUNK: u64 = 0xbad0_bad1_bad2_bad3;
thread_local! {
    static RUNNING: Cell<*mut Call> = const { Cell::new(std::ptr::null_mut()) };
    /// The case that is being compiled, and the seconds that it has left.
    static COMPILING: Cell<Option<(*const str, u32)>> = const { Cell::new(None) };
    static WATCHDOG: Watchdog = Watchdog::start();
}

/// One call: its arguments as the convention places them, and the machine's state after it.
#[repr(C)]
pub struct Call {
    function: *const u8,
    integers: [u64; INTEGER_ARGUMENTS],
    floats: [u64; 8],
    stack: [u64; STACK_WORDS],
    saved: [u64; CALLEE_SAVED.len()],
    results: [u64; 3],
    stack_pointers: [u64; 2],
    state: machine::State,
    signal: i32,
    ticks: u32,
    used: [usize; 3],
}

impl Call {
    pub fn new(function: *const u8) -> Call {
        // SAFETY: all the fields are numbers or a raw pointer.
        let blank = unsafe { zeroed() };
        Call { function, integers: [JUNK; INTEGER_ARGUMENTS], floats: [JUNK; 8], stack: [JUNK; STACK_WORDS], ..blank }
    }

    /// Passes an integer of one or two words.
    pub fn pass_integer(&mut self, words: &[u64]) {
        if cfg!(target_arch = "aarch64") {
            self.used[0] = self.used[0].next_multiple_of(words.len());
        }
        match self.integers.get_mut(self.used[0]..self.used[0] + words.len()) {
            Some(registers) => {
                registers.copy_from_slice(words);
                self.used[0] += words.len();
            }
            None => self.pass_on_stack(words),
        }
    }

    pub fn pass_float(&mut self, word: u64) {
        match self.floats.get_mut(self.used[1]) {
            Some(register) => (*register, self.used[1]) = (word, self.used[1] + 1),
            None => self.pass_on_stack(&[word]),
        }
    }

    fn pass_on_stack(&mut self, words: &[u64]) {
        let start = self.used[2].next_multiple_of(words.len());
        self.used[2] = start + words.len();
        self.stack[start..self.used[2]].copy_from_slice(words);
    }

    /// Makes the call, and gives two general result registers and a float one.
    ///
    /// # Safety
    /// If the code is right, it must be sound to call with these arguments.
    pub unsafe fn run(mut self) -> Result<[u64; 3], String> {
        WATCHDOG.with(|_| ());
        let expected = std::array::from_fn(|index| JUNK.rotate_left(index as u32 + 1));
        self.saved = expected;
        RUNNING.set(&raw mut self);
        // SAFETY: the caller vouches for the code, and `enter` restores whatever that spoils.
        unsafe { enter(RUNNING.get()) };
        RUNNING.set(std::ptr::null_mut());
        let spoiled = (0..expected.len()).find(|&index| self.saved[index] != expected[index]);
        Err(match (self.signal, spoiled) {
            (libc::SIGVTALRM, _) => "the code does not end".into(),
            (libc::SIGSEGV, _) => "the code makes a bad access".into(),
            (1.., _) => format!("the code raises signal {}", self.signal),
            (_, Some(index)) => format!("{} is not preserved", CALLEE_SAVED[index]),
            _ if self.stack_pointers[0] != self.stack_pointers[1] => "the stack pointer is not preserved".into(),
            _ => return self.state.offence().map_or(Ok(self.results), |offence| Err(offence.into())),
        })
    }
}

extern "C" fn running() -> *mut Call {
    RUNNING.get()
}

/// Runs the compiler. If that hangs, it prints the case and ends the process.
pub fn compiling<T>(case: &str, work: impl FnOnce() -> T) -> T {
    WATCHDOG.with(|_| ());
    COMPILING.set(Some((case, 10)));
    let result = work();
    COMPILING.set(None);
    result
}

/// Interrupts its thread after each second of that thread's own processor time.
struct Watchdog(libc::timer_t);

impl Watchdog {
    fn start() -> Watchdog {
        static HANDLERS: Once = Once::new();
        HANDLERS.call_once(install_handlers);
        let second = libc::timespec { tv_sec: 1, tv_nsec: 0 };
        // SAFETY: zero is valid for these C structures, and each pointer is to a live local.
        unsafe {
            let (mut event, mut timer): (libc::sigevent, libc::timer_t) = zeroed();
            event.sigev_notify = libc::SIGEV_THREAD_ID;
            event.sigev_signo = libc::SIGVTALRM;
            event.sigev_notify_thread_id = libc::gettid();
            assert_eq!(libc::timer_create(libc::CLOCK_THREAD_CPUTIME_ID, &mut event, &mut timer), 0);
            let period = libc::itimerspec { it_interval: second, it_value: second };
            assert_eq!(libc::timer_settime(timer, 0, &period, std::ptr::null_mut()), 0);
            Watchdog(timer)
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        // SAFETY: the timer is this value's own.
        unsafe { libc::timer_delete(self.0) };
    }
}

fn install_handlers() {
    machine::prepare();
    for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGTRAP, libc::SIGVTALRM] {
        // SAFETY: zero is valid for the structure, and the handler has the type that SA_SIGINFO asks for.
        unsafe {
            let mut action: libc::sigaction = zeroed();
            action.sa_sigaction = on_signal as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESTART;
            assert_eq!(libc::sigaction(signal, &action, std::ptr::null_mut()), 0);
        }
    }
}

extern "C" fn on_signal(signal: i32, _: *mut libc::siginfo_t, context: *mut libc::ucontext_t) {
    // SAFETY: `RUNNING` and `COMPILING` point to what this thread is in the middle of, and the context is live.
    unsafe {
        match RUNNING.get().as_mut() {
            None if signal == libc::SIGVTALRM => match COMPILING.get() {
                Some((case, 0)) => {
                    for text in ["\nthe compiler does not end on this:\n", &*case] {
                        libc::write(libc::STDERR_FILENO, text.as_ptr().cast(), text.len());
                    }
                    libc::_exit(1);
                }
                other => COMPILING.set(other.map(|(case, left)| (case, left - 1))),
            },
            // The instruction faults again, and ends the process.
            None => drop(libc::signal(signal, libc::SIG_DFL)),
            Some(call) if signal == libc::SIGVTALRM && call.ticks == 0 => call.ticks = 1,
            Some(call) => {
                call.signal = signal;
                machine::leave_from(&mut (*context).uc_mcontext, call.stack_pointers[0]);
            }
        }
    }
}

/// What the trampoline says of some instructions, which get the numbers from 1 to 9.
macro_rules! verdict {
    ($code:literal) => {{
        #[unsafe(naked)]
        unsafe extern "C" fn offender() {
            std::arch::naked_asm!($code, "ret")
        }
        let mut call = super::Call::new(offender as *const u8);
        (1..=9).for_each(|number| call.pass_integer(&[number]));
        // SAFETY: each offence is one that the trampoline recovers from.
        unsafe { call.run() }
    }};
}
use verdict;
