//! Catches faults with a vectored handler, and ticks by suspending the thread.

use super::ticker::Ticker;
use super::{WATCHED, Watched, machine};

const ACCESS_VIOLATION: u32 = 0xC000_0005;
/// A breakpoint, an illegal instruction, a division by zero and an overflowing one.
const TRAPS: [u32; 4] = [0x8000_0003, 0xC000_001D, 0xC000_0094, 0xC000_0095];
const CONTINUE_EXECUTION: i32 = -1;
const CONTINUE_SEARCH: i32 = 0;
const CONTEXT_CONTROL: u64 = 0x10_0001;
/// The rights to suspend a thread, and to get and set its context.
const THREAD_RIGHTS: u32 = 0x1A;

/// A `CONTEXT`, as words.
#[repr(C, align(16))]
struct Context([u64; 154]);

impl Context {
    const FLAGS: usize = 6;
    const RSP: usize = 19;
    const RIP: usize = 31;

    fn leave(&mut self, stack_pointer: u64) {
        self.0[Context::RSP] = stack_pointer;
        self.0[Context::RIP] = machine::leave as *const () as u64;
    }
}

#[repr(C)]
struct Exception<'a> {
    /// The first field of its record.
    code: &'a u32,
    context: &'a mut Context,
}

// SAFETY: these are the signatures that Windows gives them.
unsafe extern "system" {
    safe fn AddVectoredExceptionHandler(is_first: u32, handler: extern "system" fn(&mut Exception<'_>) -> i32)
    -> usize;
    safe fn GetCurrentThreadId() -> u32;
    safe fn OpenThread(rights: u32, is_inherited: i32, id: u32) -> usize;
    fn SuspendThread(thread: usize) -> u32;
    fn ResumeThread(thread: usize) -> u32;
    fn GetThreadContext(thread: usize, context: &mut Context) -> i32;
    fn SetThreadContext(thread: usize, context: &Context) -> i32;
}

pub fn install_handlers() {
    assert_ne!(AddVectoredExceptionHandler(1, on_exception), 0);
}

extern "system" fn on_exception(exception: &mut Exception<'_>) -> i32 {
    let fault = match *exception.code {
        ACCESS_VIOLATION => "the code makes a bad access",
        code if TRAPS.contains(&code) => "the code traps",
        _ => return CONTINUE_SEARCH,
    };
    let Some(stack_pointer) = WATCHED.with(|watched| watched.stop(fault)) else { return CONTINUE_SEARCH };
    exception.context.leave(stack_pointer);
    CONTINUE_EXECUTION
}

pub struct Watchdog {
    _ticker: Ticker,
}

impl Watchdog {
    pub fn start() -> Watchdog {
        let thread = OpenThread(THREAD_RIGHTS, 0, GetCurrentThreadId());
        let watched = WATCHED.with(|watched| std::ptr::from_ref(watched).expose_provenance());
        // SAFETY: the ticks end before the thread does. Once its context is had, it stands still until it is resumed.
        let tick = move || unsafe {
            let mut context = Context([0; 154]);
            context.0[Context::FLAGS] = CONTEXT_CONTROL;
            SuspendThread(thread);
            if GetThreadContext(thread, &mut context) != 0
                && let Some(stack_pointer) = (*std::ptr::with_exposed_provenance::<Watched>(watched)).tick()
            {
                context.leave(stack_pointer);
                SetThreadContext(thread, &context);
            }
            ResumeThread(thread);
        };
        Watchdog { _ticker: Ticker::start(tick) }
    }
}
