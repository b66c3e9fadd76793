//! The trampoline for x86-64, with System V's convention or Microsoft's. It is itself called as System V has it.

use std::arch::naked_asm;
use std::mem::offset_of;
use std::sync::atomic::{AtomicU8, Ordering};

use super::{Call, JUNK, STACK_WORDS, verdict};

pub const INTEGER_ARGUMENTS: usize = if cfg!(windows) { 4 } else { 6 };
#[cfg(not(windows))]
pub const CALLEE_SAVED: [&str; 6] = ["rbx", "rbp", "r12", "r13", "r14", "r15"];
/// By word.
#[cfg(windows)]
pub const CALLEE_SAVED: [&str; 28] = [
    "rbx", "rbp", "r12", "r13", "r14", "r15", "rsi", "rdi", "xmm6", "xmm6", "xmm7", "xmm7", "xmm8", "xmm8", "xmm9",
    "xmm9", "xmm10", "xmm10", "xmm11", "xmm11", "xmm12", "xmm12", "xmm13", "xmm13", "xmm14", "xmm14", "xmm15", "xmm15",
];
const WINDOWS: u8 = cfg!(windows) as u8;
const DIRECTION_FLAG: u64 = 1 << 10;
const MXCSR_CONTROL: u32 = !0x3f;

/// 0 for SSE, 1 for AVX, 2 for AVX-512.
static LEVEL: AtomicU8 = AtomicU8::new(0);

#[repr(C)]
pub struct State {
    mxcsr: [u32; 2],
    flags: u64,
    upper_halves: [u64; 2],
}

impl State {
    pub fn offence(&self) -> Option<&'static str> {
        Some(match self {
            _ if (self.mxcsr[0] ^ self.mxcsr[1]) & MXCSR_CONTROL != 0 => "MXCSR is not preserved",
            _ if self.flags & DIRECTION_FLAG != 0 => "the direction flag is set",
            _ if self.upper_halves != [0, 0] => "vzeroupper is missing",
            _ => return None,
        })
    }
}

pub fn prepare() {
    let level = u8::from(is_x86_feature_detected!("avx")) + u8::from(is_x86_feature_detected!("avx512bw"));
    LEVEL.store(level, Ordering::Relaxed);
}

extern "sysv64" fn running() -> *mut Call {
    super::running()
}

#[unsafe(naked)]
pub unsafe extern "sysv64" fn enter(call: *mut Call) {
    naked_asm!(
        ".irp r, rbx, rbp, r12, r13, r14, r15; push \\r; .endr",
        "sub rsp, 8 * {words} + 8",
        "mov rax, rdi",
        "lea rsi, [rax + {stack}]; mov rdi, rsp; mov ecx, {words}; rep movsq",
        "mov [rax + {stack_pointers}], rsp; stmxcsr [rax + {mxcsr}]",
        "call {clobber}",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7; movlps xmm\\n, [rax + {floats} + 8 * \\n]; .endr",
        "lea r11, [rax + {integers}]",
        ".if {windows}",
        ".irp r, rcx, rdx, r8, r9; mov \\r, [r11]; add r11, 8; .endr",
        "mov rsi, [rax + {saved} + 48]; mov rdi, [rax + {saved} + 56]",
        ".irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15; movups xmm\\n, [rax + {saved} + 16 * \\n - 32]; .endr",
        ".else",
        ".irp r, rdi, rsi, rdx, rcx, r8, r9; mov \\r, [r11]; add r11, 8; .endr",
        ".endif",
        "lea r11, [rax + {saved}]; .irp r, rbx, rbp, r12, r13, r14, r15; mov \\r, [r11]; add r11, 8; .endr",
        "call [rax]",
        "jmp {leave}",
        words = const STACK_WORDS,
        stack = const offset_of!(Call, stack),
        stack_pointers = const offset_of!(Call, stack_pointers),
        mxcsr = const offset_of!(Call, state.mxcsr),
        floats = const offset_of!(Call, floats),
        integers = const offset_of!(Call, integers),
        saved = const offset_of!(Call, saved),
        clobber = sym clobber,
        leave = sym leave,
        windows = const WINDOWS,
    )
}

/// The second half of [`enter`]; a fault lands here too.
#[unsafe(naked)]
pub unsafe extern "sysv64" fn leave() {
    naked_asm!(
        "mov r11, rsp; lea rsp, [rsp - 256]; and rsp, -16",
        "push r11; push rax; push rdx; pushfq; cld; sub rsp, 16; movups [rsp], xmm0",
        "xorps xmm0, xmm0; cmp byte ptr [rip + {level}], 0; je 2f",
        ".irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15; vorps ymm0, ymm0, ymm\\n; .endr",
        "vextractf128 xmm0, ymm0, 1; vzeroupper",
        "2: sub rsp, 16; movups [rsp], xmm0",
        ".if {windows}",
        "sub rsp, 160; .irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15; movups [rsp + 16 * \\n - 96], xmm\\n; .endr",
        "push rdi; push rsi; call {running}",
        "mov rsi, rsp; lea rdi, [rax + {saved} + 48]; mov ecx, 22; rep movsq; mov rsp, rsi",
        ".else",
        "call {running}",
        ".endif",
        "pop [rax + {upper_halves}]; pop [rax + {upper_halves} + 8]; pop [rax + {results} + 16]; pop [rax + {results} + 24]",
        "pop [rax + {flags}]; pop [rax + {results} + 8]; pop [rax + {results}]; pop [rax + {stack_pointers} + 8]",
        "lea r11, [rax + {saved}]; .irp r, rbx, rbp, r12, r13, r14, r15; mov [r11], \\r; add r11, 8; .endr",
        "stmxcsr [rax + {mxcsr} + 4]; ldmxcsr [rax + {mxcsr}]",
        "mov rsp, [rax + {stack_pointers}]; add rsp, 8 * {words} + 8",
        ".irp r, r15, r14, r13, r12, rbp, rbx; pop \\r; .endr",
        "ret",
        words = const STACK_WORDS,
        stack_pointers = const offset_of!(Call, stack_pointers),
        mxcsr = const offset_of!(Call, state.mxcsr),
        saved = const offset_of!(Call, saved),
        results = const offset_of!(Call, results),
        flags = const offset_of!(Call, state.flags),
        upper_halves = const offset_of!(Call, state.upper_halves),
        level = sym LEVEL,
        running = sym running,
        windows = const WINDOWS,
    )
}

/// Fills the registers that a callee may spoil with junk, all but `rax` and `xmm0`. On Windows it may spoil four words too.
#[unsafe(naked)]
pub unsafe extern "C" fn clobber() {
    naked_asm!(
        "movabs r11, {junk}; .irp r, rcx, rdx, r8, r9, r10; mov \\r, r11; .endr",
        "cmp byte ptr [rip + {level}], 1; jb 3f; je 2f",
        ".irp n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31; vpbroadcastq zmm\\n, r11; .endr",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7; kmovq k\\n, r11; .endr",
        "2: vzeroupper",
        "3: movq xmm1, r11; punpcklqdq xmm1, xmm1",
        ".irp n, 2, 3, 4, 5; movaps xmm\\n, xmm1; .endr",
        ".if {windows}",
        "movups [rsp + 8], xmm1; movups [rsp + 24], xmm1",
        ".else",
        "mov rsi, r11; mov rdi, r11; .irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15; movaps xmm\\n, xmm1; .endr",
        ".endif",
        "ret",
        windows = const WINDOWS,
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
                "sub rsp, 40; movaps [rsp], xmm0; call {function}; add rsp, 40; jmp {clobber}",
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
    if cfg!(windows) {
        assert_eq!(verdict!("mov rax, r9; mov rdx, [rsp + 40]; movq xmm0, rcx"), Ok([4, 5, 1]));
        assert_eq!(verdict!("inc rdi").unwrap_err(), "rdi is not preserved");
        assert_eq!(verdict!("movlhps xmm6, xmm6").unwrap_err(), "xmm6 is not preserved");
        assert_eq!(verdict!("movsd xmm15, xmm0").unwrap_err(), "xmm15 is not preserved");
    } else {
        assert_eq!(verdict!("mov rax, r9; mov rdx, [rsp + 8]; movq xmm0, rdi"), Ok([6, 7, 1]));
    }
    assert_eq!(verdict!("inc r13").unwrap_err(), "r13 is not preserved");
    assert_eq!(verdict!("ret 8").unwrap_err(), "the stack pointer is not preserved");
    assert_eq!(verdict!("push 0x9f80; ldmxcsr [rsp]; pop rax").unwrap_err(), "MXCSR is not preserved");
    assert_eq!(verdict!("std").unwrap_err(), "the direction flag is set");
    assert_eq!(verdict!("mov rax, [r8]").unwrap_err(), "the code makes a bad access");
    assert_eq!(verdict!("2: jmp 2b").unwrap_err(), "the code does not end");
    if is_x86_feature_detected!("avx") {
        assert_eq!(verdict!("vinsertf128 ymm9, ymm9, xmm9, 1").unwrap_err(), "vzeroupper is missing");
    }
}
