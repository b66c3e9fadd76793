//! The trampoline for AAPCS64.

use std::arch::naked_asm;
use std::mem::offset_of;

use super::{Call, JUNK, STACK_WORDS, verdict};

pub const INTEGER_ARGUMENTS: usize = 8;
pub const CALLEE_SAVED: [&str; 19] = [
    "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x29", "d8", "d9", "d10", "d11", "d12",
    "d13", "d14", "d15",
];

#[repr(C)]
pub struct State {
    fpcr: [u64; 2],
}

impl State {
    pub fn offence(&self) -> Option<&'static str> {
        (self.fpcr[0] != self.fpcr[1]).then_some("FPCR is not preserved")
    }
}

pub fn prepare() {}

extern "C" fn running() -> *mut Call {
    super::running()
}

#[unsafe(naked)]
pub unsafe extern "C" fn enter(call: *mut Call) {
    naked_asm!(
        ".irp r, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29, x30, d8, d9, d10, d11, d12, d13, d14, d15",
        "str \\r, [sp, #-16]!",
        ".endr",
        "sub sp, sp, #8 * {words}", "mov x19, x0",
        "add x1, x19, #{stack}", "mov x2, #8 * {words}",
        "2: sub x2, x2, #8", "ldr x3, [x1, x2]", "str x3, [sp, x2]", "cbnz x2, 2b",
        "mov x1, sp", "str x1, [x19, #{stack_pointers}]", "mrs x1, fpcr", "str x1, [x19, #{fpcr}]",
        "bl {clobber}",
        "add x16, x19, #{floats}", ".irp n, 0, 1, 2, 3, 4, 5, 6, 7", "ld1 {{v\\n\\().d}}[0], [x16], #8", ".endr",
        "add x16, x19, #{integers}", ".irp n, 0, 1, 2, 3, 4, 5, 6, 7", "ldr x\\n, [x16], #8", ".endr",
        "ldr x17, [x19]", "add x16, x19, #{saved}",
        ".irp r, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29, d8, d9, d10, d11, d12, d13, d14, d15",
        "ldr \\r, [x16], #8",
        ".endr",
        "blr x17",
        "b {leave}",
        words = const STACK_WORDS,
        stack = const offset_of!(Call, stack),
        stack_pointers = const offset_of!(Call, stack_pointers),
        fpcr = const offset_of!(Call, state.fpcr),
        floats = const offset_of!(Call, floats),
        integers = const offset_of!(Call, integers),
        saved = const offset_of!(Call, saved),
        clobber = sym clobber,
        leave = sym leave,
    )
}

/// The second half of [`enter`]; a fault lands here too.
#[unsafe(naked)]
pub unsafe extern "C" fn leave() {
    naked_asm!(
        "mov x2, sp", "sub x3, x2, #256", "and sp, x3, #-16",
        "stp x0, x1, [sp]", "str d0, [sp, #16]", "str x2, [sp, #24]",
        "bl {running}",
        ".irp n, 0, 8, 16", "ldr x1, [sp, #\\n]", "str x1, [x0, #{results} + \\n]", ".endr",
        "ldr x2, [sp, #24]", "str x2, [x0, #{stack_pointers} + 8]", "add x16, x0, #{saved}",
        ".irp r, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29, d8, d9, d10, d11, d12, d13, d14, d15",
        "str \\r, [x16], #8",
        ".endr",
        "mrs x1, fpcr", "str x1, [x0, #{fpcr} + 8]", "ldr x1, [x0, #{fpcr}]", "msr fpcr, x1",
        "ldr x1, [x0, #{stack_pointers}]", "add sp, x1, #8 * {words}",
        ".irp r, d15, d14, d13, d12, d11, d10, d9, d8, x30, x29, x28, x27, x26, x25, x24, x23, x22, x21, x20, x19",
        "ldr \\r, [sp], #16",
        ".endr",
        "ret",
        words = const STACK_WORDS,
        stack_pointers = const offset_of!(Call, stack_pointers),
        fpcr = const offset_of!(Call, state.fpcr),
        saved = const offset_of!(Call, saved),
        results = const offset_of!(Call, results),
        running = sym running,
    )
}

/// Fills the registers that a callee may spoil with junk, all but `x0` and `v0`. Of `v8` to `v15` those are the upper halves.
#[unsafe(naked)]
pub unsafe extern "C" fn clobber() {
    naked_asm!(
        "ldr x17, ={junk}", ".irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16", "mov x\\n, x17", ".endr",
        ".irp n, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31",
        "dup v\\n\\().2d, x17",
        ".endr",
        ".irp n, 8, 9, 10, 11, 12, 13, 14, 15", "mov v\\n\\().d[1], x17", ".endr",
        "ret",
        ".ltorg",
        junk = const JUNK,
    )
}

/// The address of a function for compiled code to call, which faults if the stack is misaligned and
/// spoils all the registers that it may. `$function` takes no argument on the stack.
macro_rules! hostile {
    ($function:path) => {{
        #[unsafe(naked)]
        unsafe extern "C" fn shim() {
            std::arch::naked_asm!(
                "mov x16, sp", "tst x16, #15", "b.eq 2f", "brk #1",
                "2: str x30, [sp, #-16]!", "bl {function}", "ldr x30, [sp], #16", "b {clobber}",
                function = sym $function,
                clobber = sym $crate::trampoline::clobber,
            )
        }
        shim as *const u8
    }};
}
pub(crate) use hostile;

#[test]
fn the_trampoline_notices_each_offence() {
    assert_eq!(verdict!("fmov d0, x0\n mov x0, x7\n ldr x1, [sp]"), Ok([8, 9, 1]));
    assert_eq!(verdict!("add x23, x23, #1").unwrap_err(), "x23 is not preserved");
    assert_eq!(verdict!("movi v9.16b, #0").unwrap_err(), "d9 is not preserved");
    assert_eq!(verdict!("add sp, sp, #16").unwrap_err(), "the stack pointer is not preserved");
    assert_eq!(verdict!("mov x0, #1 << 24\n msr fpcr, x0").unwrap_err(), "FPCR is not preserved");
    assert_eq!(verdict!("ldr x0, [x0]").unwrap_err(), "the code makes a bad access");
    assert_eq!(verdict!("2: b 2b").unwrap_err(), "the code does not end");
}
