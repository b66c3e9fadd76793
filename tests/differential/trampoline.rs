//! Calls machine code and distrusts it: checks the calling convention on the way back, and turns a
//! crash or an endless loop into an error.

use std::arch::naked_asm;
use std::cell::Cell;
use std::mem::{offset_of, zeroed};
use std::sync::Once;
use std::sync::atomic::{AtomicU8, Ordering};

const STACK_WORDS: usize = 128;
const JUNK: u64 = 0xbad0_bad1_bad2_bad3;
const CALLEE_SAVED: [&str; 6] = ["rbx", "rbp", "r12", "r13", "r14", "r15"];
const DIRECTION_FLAG: u64 = 1 << 10;
const MXCSR_CONTROL: u32 = !0x3f;

/// 0 for SSE, 1 for AVX, 2 for AVX-512.
static LEVEL: AtomicU8 = AtomicU8::new(0);

thread_local! {
    static RUNNING: Cell<*mut Call> = const { Cell::new(std::ptr::null_mut()) };
    /// The case that is being compiled, and the seconds that it has left.
    static COMPILING: Cell<Option<(*const str, u32)>> = const { Cell::new(None) };
    static WATCHDOG: Watchdog = Watchdog::start();
}

/// One call: its arguments as System V places them, and the machine's state after it.
#[repr(C)]
pub struct Call {
    function: *const u8,
    integers: [u64; 6],
    floats: [u64; 8],
    stack: [u64; STACK_WORDS],
    saved: [u64; 6],
    results: [u64; 3],
    stack_pointers: [u64; 2],
    mxcsr: [u32; 2],
    flags: u64,
    upper_halves: [u64; 2],
    signal: i32,
    ticks: u32,
    used: [usize; 3],
}

impl Call {
    pub fn new(function: *const u8) -> Call {
        // SAFETY: all the fields are numbers or a raw pointer.
        let blank = unsafe { zeroed() };
        Call { function, integers: [JUNK; 6], floats: [JUNK; 8], stack: [JUNK; STACK_WORDS], ..blank }
    }

    /// Passes an integer of one or two words.
    pub fn pass_integer(&mut self, words: &[u64]) {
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

    /// Makes the call, and gives `rax`, `rdx` and `xmm0`.
    ///
    /// # Safety
    /// If the code is right, it must be sound to call with these arguments.
    pub unsafe fn run(mut self) -> Result<[u64; 3], String> {
        WATCHDOG.with(|_| ());
        let expected: [u64; 6] = std::array::from_fn(|index| JUNK.rotate_left(index as u32 + 1));
        self.saved = expected;
        RUNNING.set(&raw mut self);
        // SAFETY: the caller vouches for the code, and `enter` restores whatever that spoils.
        unsafe { enter(RUNNING.get()) };
        RUNNING.set(std::ptr::null_mut());
        let spoiled = (0..6).find(|&index| self.saved[index] != expected[index]);
        Err(match (self.signal, spoiled) {
            (libc::SIGVTALRM, _) => "the code does not end".into(),
            (libc::SIGSEGV, _) => "the code makes a bad access".into(),
            (1.., _) => format!("the code raises signal {}", self.signal),
            (_, Some(index)) => format!("{} is not preserved", CALLEE_SAVED[index]),
            _ if self.stack_pointers[0] != self.stack_pointers[1] => "rsp is not preserved".into(),
            _ if (self.mxcsr[0] ^ self.mxcsr[1]) & MXCSR_CONTROL != 0 => "MXCSR is not preserved".into(),
            _ if self.flags & DIRECTION_FLAG != 0 => "the direction flag is set".into(),
            _ if self.upper_halves != [0, 0] => "vzeroupper is missing".into(),
            _ => return Ok(self.results),
        })
    }
}

extern "C" fn running() -> *mut Call {
    RUNNING.get()
}

#[unsafe(naked)]
unsafe extern "C" fn enter(call: *mut Call) {
    naked_asm!(
        ".irp r, rbx, rbp, r12, r13, r14, r15; push \\r; .endr",
        "sub rsp, 8 * {words} + 8",
        "mov rax, rdi",
        "lea rsi, [rax + {stack}]; mov rdi, rsp; mov ecx, {words}; rep movsq",
        "mov [rax + {stack_pointers}], rsp; stmxcsr [rax + {mxcsr}]",
        "call {clobber}",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7; movlps xmm\\n, [rax + {floats} + 8 * \\n]; .endr",
        "lea r11, [rax + {integers}]; .irp r, rdi, rsi, rdx, rcx, r8, r9; mov \\r, [r11]; add r11, 8; .endr",
        "lea r11, [rax + {saved}]; .irp r, rbx, rbp, r12, r13, r14, r15; mov \\r, [r11]; add r11, 8; .endr",
        "call [rax]",
        "jmp {leave}",
        words = const STACK_WORDS,
        stack = const offset_of!(Call, stack),
        stack_pointers = const offset_of!(Call, stack_pointers),
        mxcsr = const offset_of!(Call, mxcsr),
        floats = const offset_of!(Call, floats),
        integers = const offset_of!(Call, integers),
        saved = const offset_of!(Call, saved),
        clobber = sym clobber,
        leave = sym leave,
    )
}

/// The second half of [`enter`]; a signal lands here too.
#[unsafe(naked)]
unsafe extern "C" fn leave() {
    naked_asm!(
        "mov r11, rsp; lea rsp, [rsp - 256]; and rsp, -16",
        "push r11; push rax; push rdx; pushfq; cld; movq rax, xmm0; push rax; push rax",
        "xorps xmm0, xmm0; cmp byte ptr [rip + {level}], 0; je 2f",
        ".irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15; vorps ymm0, ymm0, ymm\\n; .endr",
        "vextractf128 xmm0, ymm0, 1; vzeroupper",
        "2: sub rsp, 16; movups [rsp], xmm0",
        "call {running}",
        "pop [rax + {upper_halves}]; pop [rax + {upper_halves} + 8]; pop rcx; pop [rax + {results} + 16]",
        "pop [rax + {flags}]; pop [rax + {results} + 8]; pop [rax + {results}]; pop [rax + {stack_pointers} + 8]",
        "lea r11, [rax + {saved}]; .irp r, rbx, rbp, r12, r13, r14, r15; mov [r11], \\r; add r11, 8; .endr",
        "stmxcsr [rax + {mxcsr} + 4]; ldmxcsr [rax + {mxcsr}]",
        "mov rsp, [rax + {stack_pointers}]; add rsp, 8 * {words} + 8",
        ".irp r, r15, r14, r13, r12, rbp, rbx; pop \\r; .endr",
        "ret",
        words = const STACK_WORDS,
        stack_pointers = const offset_of!(Call, stack_pointers),
        mxcsr = const offset_of!(Call, mxcsr),
        saved = const offset_of!(Call, saved),
        results = const offset_of!(Call, results),
        flags = const offset_of!(Call, flags),
        upper_halves = const offset_of!(Call, upper_halves),
        level = sym LEVEL,
        running = sym running,
    )
}

/// Fills the registers that a callee may spoil with junk, all but `rax` and `xmm0`.
#[unsafe(naked)]
pub unsafe extern "C" fn clobber() {
    naked_asm!(
        "movabs r11, {junk}; .irp r, rcx, rdx, rsi, rdi, r8, r9, r10; mov \\r, r11; .endr",
        "cmp byte ptr [rip + {level}], 1; jb 3f; je 2f",
        ".irp n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31; vpbroadcastq zmm\\n, r11; .endr",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7; kmovq k\\n, r11; .endr",
        "2: vzeroupper",
        "3: movq xmm1, r11; punpcklqdq xmm1, xmm1",
        ".irp n, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15; movaps xmm\\n, xmm1; .endr",
        "ret",
        junk = const JUNK as i64,
        level = sym LEVEL,
    )
}

/// The address of a function for compiled code to call, which faults if the stack is misaligned and
/// spoils all the registers that it may. `$function` takes no argument on the stack.
macro_rules! hostile {
    ($function:path) => {{
        #[unsafe(naked)]
        unsafe extern "C" fn shim() {
            std::arch::naked_asm!(
                "sub rsp, 24; movaps [rsp], xmm0; call {function}; add rsp, 24; jmp {clobber}",
                function = sym $function,
                clobber = sym $crate::trampoline::clobber,
            )
        }
        shim as *const u8
    }};
}
pub(crate) use hostile;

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
    let level = u8::from(is_x86_feature_detected!("avx")) + u8::from(is_x86_feature_detected!("avx512bw"));
    LEVEL.store(level, Ordering::Relaxed);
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
                let registers = &mut (*context).uc_mcontext.gregs;
                registers[libc::REG_RSP as usize] = call.stack_pointers[0] as i64;
                registers[libc::REG_RIP as usize] = leave as *const () as i64;
            }
        }
    }
}

#[test]
fn the_trampoline_notices_each_offence() {
    macro_rules! verdict {
        ($code:literal) => {{
            #[unsafe(naked)]
            unsafe extern "C" fn offender() {
                naked_asm!($code, "ret")
            }
            let mut call = Call::new(offender as *const u8);
            (1..=7).for_each(|number| call.pass_integer(&[number]));
            // SAFETY: each offence is one that the trampoline recovers from.
            unsafe { call.run() }
        }};
    }
    assert_eq!(verdict!("mov rax, r9; mov rdx, [rsp + 8]; movq xmm0, rdi"), Ok([6, 7, 1]));
    assert_eq!(verdict!("inc r13").unwrap_err(), "r13 is not preserved");
    assert_eq!(verdict!("ret 8").unwrap_err(), "rsp is not preserved");
    assert_eq!(verdict!("push 0x9f80; ldmxcsr [rsp]; pop rax").unwrap_err(), "MXCSR is not preserved");
    assert_eq!(verdict!("std").unwrap_err(), "the direction flag is set");
    assert_eq!(verdict!("mov rax, [rdi]").unwrap_err(), "the code makes a bad access");
    assert_eq!(verdict!("2: jmp 2b").unwrap_err(), "the code does not end");
    if is_x86_feature_detected!("avx") {
        assert_eq!(verdict!("vinsertf128 ymm9, ymm9, xmm9, 1").unwrap_err(), "vzeroupper is missing");
    }
}
