//! Runs code in a child process, on memory that the parent sees, however the child ends.

use std::sync::atomic::{AtomicPtr, Ordering};

use cranelift_codegen::ir::TrapCode;

/// The bytes that a function may use. As many that it may not touch follow them.
pub const BYTES: usize = 16 << 10;
pub const MOST_ITERATIONS: u64 = 100;

type Entry = unsafe extern "C" fn(*mut u8, u64, u64, f64) -> u64;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum End {
    Crash,
    Return(u64),
    /// With its raw code.
    Trap(u8),
    /// Of the instruction at this address.
    Fault(usize),
}

pub struct Outcome {
    pub end: End,
    /// A hash of the calls so far.
    pub calls: u64,
    pub memory: Vec<u8>,
}

#[repr(C, align(16384))]
struct Memory([u8; BYTES]);

#[repr(C)]
struct Shared {
    end: End,
    calls: u64,
    memory: Memory,
    guard: Memory,
}

static SHARED: AtomicPtr<Shared> = AtomicPtr::new(std::ptr::null_mut());

pub struct Sandbox(*mut Shared);

fn finish(end: End) -> ! {
    // SAFETY: only the child runs this, while its parent waits.
    unsafe {
        (*SHARED.load(Ordering::Relaxed)).end = end;
        libc::_exit(0)
    }
}

pub extern "C" fn trap(code: u8) {
    finish(End::Trap(code));
}

pub extern "C" fn record(number: u64, narrow: i8, float: f32) -> i16 {
    // SAFETY: only the child runs this, while its parent waits.
    let calls = unsafe { &mut (*SHARED.load(Ordering::Relaxed)).calls };
    *calls =
        (calls.rotate_left(9) ^ number ^ narrow as u64 ^ u64::from(float.to_bits()) << 8).wrapping_mul(0x9E37_79B9);
    *calls as i16
}

extern "C" fn on_signal(signal: i32, info: &libc::siginfo_t) {
    finish(match signal {
        libc::SIGSEGV | libc::SIGBUS => End::Trap(TrapCode::HEAP_OUT_OF_BOUNDS.as_raw().get()),
        // SAFETY: these signals have an address.
        _ => End::Fault(unsafe { info.si_addr() }.addr()),
    })
}

impl Sandbox {
    pub fn new() -> Sandbox {
        let rights = libc::PROT_READ | libc::PROT_WRITE;
        // SAFETY: it makes a new mapping with room to align in, and protects a part that nothing refers to.
        unsafe {
            let start = libc::mmap(
                std::ptr::null_mut(),
                size_of::<Shared>() + BYTES,
                rights,
                libc::MAP_SHARED | libc::MAP_ANON,
                -1,
                0,
            );
            assert_ne!(start, libc::MAP_FAILED);
            let shared = start.map_addr(|address| address.next_multiple_of(BYTES)).cast::<Shared>();
            assert_eq!(libc::mprotect((&raw mut (*shared).guard).cast(), BYTES, libc::PROT_NONE), 0);
            SHARED.store(shared, Ordering::Relaxed);
            Sandbox(shared)
        }
    }

    /// The input is the seed of the memory and the arguments.
    pub fn run(&mut self, code: *const u8, input: u64) -> Outcome {
        let mut random = fastrand::Rng::with_seed(input);
        let shared = self.0;
        // SAFETY: the code has this type, and touches only the memory or its guard. The child never returns.
        unsafe {
            (*shared).end = End::Crash;
            (*shared).calls = 0;
            let spread = [2, 70, 255][random.usize(..3)];
            (*shared).memory.0.fill_with(|| random.u8(..=spread));
            let child = libc::fork();
            if child == 0 {
                let mut action: libc::sigaction = std::mem::zeroed();
                action.sa_sigaction = on_signal as *const () as usize;
                action.sa_flags = libc::SA_SIGINFO;
                for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE] {
                    libc::sigaction(signal, &action, std::ptr::null_mut());
                }
                libc::alarm(20);
                let memory = (&raw mut (*shared).memory).cast();
                let entry = std::mem::transmute::<*const u8, Entry>(code);
                finish(End::Return(entry(
                    memory,
                    random.u64(..=MOST_ITERATIONS),
                    random.u64(..),
                    random.f64() * 99.0 - 9.0,
                )));
            }
            assert_eq!(libc::waitpid(child, &mut 0, 0), child);
            assert_ne!((*shared).end, End::Crash);
            Outcome { end: (*shared).end, calls: (*shared).calls, memory: (*shared).memory.0.to_vec() }
        }
    }
}
