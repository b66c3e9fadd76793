//! What can be seen of the JIT through Windows.

use std::ffi::c_void;

use vplan::Compiler;
use vplan::text::parse;

use crate::jit;

const PAGE_READONLY: u32 = 0x02;
const PAGE_READWRITE: u32 = 0x04;
const PAGE_EXECUTE_READ: u32 = 0x20;

// SAFETY: this is its signature, with the 48 bytes of its answer as words.
unsafe extern "system" {
    fn VirtualQuery(address: *const c_void, answer: &mut [u64; 6], size: usize) -> usize;
}

fn rights(address: *const u8) -> u32 {
    let mut answer = [0; 6];
    // SAFETY: it writes just the answer.
    assert_eq!(unsafe { VirtualQuery(address.cast(), &mut answer, size_of::<[u64; 6]>()) }, 48);
    (answer[4] >> 32) as u32
}

#[test]
fn no_page_is_writable_and_executable() {
    let jit = jit();
    let rights = ["sum", "weights", "calls"].map(|name| rights(jit.address(name).unwrap()));
    assert_eq!(rights, [PAGE_EXECUTE_READ, PAGE_READONLY, PAGE_READWRITE]);
}

/// A new thread has committed little of its stack, and faults if a frame skips the guard page.
#[test]
fn a_large_frame_touches_its_pages_in_turn() {
    for slot in ["alloca [900000 x i8]", "alloca [900000 x i8], align 4096", "alloca i8, i64 %size"] {
        let source = format!(
            "define i8 @f(i64 %size) {{
               %slot = {slot}  store volatile i8 7, ptr %slot  %x = load volatile i8, ptr %slot  ret i8 %x
             }}"
        );
        let jit = Compiler::default().jit(&parse(&source).unwrap()).unwrap();
        let function = *jit.function::<unsafe extern "C" fn(u64) -> u8>("f").unwrap();
        // SAFETY: it touches only its own frame, for which the thread has room.
        let thread = std::thread::Builder::new().stack_size(4 << 20).spawn(move || unsafe { function(900_000) });
        assert_eq!(thread.unwrap().join().unwrap(), 7);
    }
}
