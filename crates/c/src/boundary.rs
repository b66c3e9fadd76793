//! What crosses between C and Rust: texts come in, failures go out, and no panic does.

use std::cell::RefCell;
use std::error::Error;
use std::ffi::{CStr, CString, c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub type Failure = Box<dyn Error>;

thread_local!(static LAST_ERROR: RefCell<CString> = RefCell::default());

/// What `work` gives, or else `otherwise`, with the cause kept for `vplan_last_error`.
pub fn guarded<T>(otherwise: T, work: impl FnOnce() -> Result<T, Failure>) -> T {
    let message = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(result)) => return result,
        Ok(Err(failure)) => failure.to_string(),
        Err(_) => "internal error: a panic".into(),
    };
    // A thread that is ending has nowhere to keep it.
    let _ = LAST_ERROR.try_with(|last| last.replace(to_c(&message)));
    otherwise
}

pub fn status(work: impl FnOnce() -> Result<(), Failure>) -> c_int {
    guarded(-1, || work().map(|()| 0))
}

pub fn last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

pub fn to_c(text: &str) -> CString {
    CString::new(text.replace('\0', "\\00")).unwrap_or_default()
}

/// # Safety
/// The pointer is null, or to so many bytes that last for `'a`.
pub unsafe fn bytes<'a>(start: *const c_char, length: usize) -> Result<&'a [u8], Failure> {
    if start.is_null() {
        return Err("`text` is null".into());
    }
    if isize::try_from(length).is_err() {
        return Err("`length` is larger than any text".into());
    }
    // SAFETY: the caller promises it.
    Ok(unsafe { std::slice::from_raw_parts(start.cast(), length) })
}

/// # Safety
/// The pointer is null, or to bytes that end in a zero and last for `'a`.
pub unsafe fn optional<'a>(start: *const c_char, parameter: &str) -> Result<Option<&'a str>, Failure> {
    // SAFETY: the caller promises it.
    let given = (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) });
    given.map(CStr::to_str).transpose().map_err(|_| format!("`{parameter}` is not UTF-8").into())
}

/// # Safety
/// As for [`optional`].
pub unsafe fn text<'a>(start: *const c_char, parameter: &str) -> Result<&'a str, Failure> {
    // SAFETY: the caller promises it.
    unsafe { optional(start, parameter) }?.ok_or_else(|| format!("`{parameter}` is null").into())
}

#[test]
fn a_panic_is_a_failure() {
    assert_eq!(status(|| panic!("no lane")), -1);
    // SAFETY: the text lasts until this thread's next failure.
    assert_eq!(unsafe { CStr::from_ptr(last_error()) }, c"internal error: a panic");
}
