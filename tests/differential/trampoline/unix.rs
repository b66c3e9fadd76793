//! Catches faults and ticks as signals.

use std::mem::zeroed;

use super::{WATCHED, machine};

pub fn install_handlers() {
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

extern "C" fn on_signal(signal: i32, _: *mut libc::siginfo_t, context: &mut libc::ucontext_t) {
    let stack_pointer = WATCHED.with(|watched| match signal {
        libc::SIGVTALRM => watched.tick(),
        libc::SIGSEGV | libc::SIGBUS => watched.stop("the code makes a bad access"),
        _ => watched.stop("the code traps"),
    });
    match stack_pointer {
        Some(stack_pointer) => go_on_at(context, machine::leave as *const () as u64, stack_pointer),
        None if signal == libc::SIGVTALRM => {}
        // SAFETY: the instruction faults again, and ends the process.
        None => drop(unsafe { libc::signal(signal, libc::SIG_DFL) }),
    }
}

fn go_on_at(context: &mut libc::ucontext_t, address: u64, stack_pointer: u64) {
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    for (register, value) in [(libc::REG_RIP, address), (libc::REG_RSP, stack_pointer)] {
        context.uc_mcontext.gregs[register as usize] = value as i64;
    }
    #[cfg(all(target_os = "linux", target_arch = "aarch64"))]
    {
        (context.uc_mcontext.pc, context.uc_mcontext.sp) = (address, stack_pointer);
    }
    #[cfg(target_os = "macos")]
    {
        // SAFETY: the state lives as long as the handler runs.
        let state = unsafe { &mut (*context.uc_mcontext).__ss };
        #[cfg(target_arch = "x86_64")]
        let registers = (&mut state.__rip, &mut state.__rsp);
        #[cfg(target_arch = "aarch64")]
        let registers = (&mut state.__pc, &mut state.__sp);
        (*registers.0, *registers.1) = (address, stack_pointer);
    }
}

/// Interrupts its thread after each second of that thread's own processor time.
#[cfg(target_os = "linux")]
pub struct Watchdog(libc::timer_t);

#[cfg(target_os = "linux")]
impl Watchdog {
    pub fn start() -> Watchdog {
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

#[cfg(target_os = "linux")]
impl Drop for Watchdog {
    fn drop(&mut self) {
        // SAFETY: the timer is this value's own.
        unsafe { libc::timer_delete(self.0) };
    }
}

#[cfg(target_os = "macos")]
pub struct Watchdog {
    _ticker: super::ticker::Ticker,
}

#[cfg(target_os = "macos")]
impl Watchdog {
    pub fn start() -> Watchdog {
        // SAFETY: it only asks for this thread.
        let thread = unsafe { libc::pthread_self() };
        // SAFETY: the ticks end before the thread does.
        Watchdog {
            _ticker: super::ticker::Ticker::start(move || _ = unsafe { libc::pthread_kill(thread, libc::SIGVTALRM) }),
        }
    }
}
