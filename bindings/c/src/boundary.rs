//! The way in and out: null pointers, errors and panics.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use dxil::ErrorKind;

use crate::memory::{Storage, c_text, hand_over};
use crate::stack::on_own_stack;

/// How a call went. Later releases may add failures.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum DxilStatus {
    /// It succeeded.
    Ok = 0,
    /// A pointer that is needed was null.
    Null = 1,
    /// The input is damaged or invalid.
    Malformed = 2,
    /// The bytes are no DXIL shader.
    NotAShader = 3,
    /// The input holds something that is not handled.
    Unsupported = 4,
    /// The input lacks what was asked for.
    Missing = 5,
    /// The input is over a documented limit.
    Limit = 6,
    /// What was asked for cannot be done.
    Request = 7,
    /// The library met a bug of its own. Please report it.
    Internal = 8,
}

pub struct Failure(DxilStatus, String);

impl Failure {
    pub fn request(what: impl Into<String>) -> Self {
        Self(DxilStatus::Request, what.into())
    }

    fn null(argument: &str) -> Self {
        Self(
            DxilStatus::Null,
            format!("the argument `{argument}` is null"),
        )
    }
}

impl From<dxil::Error> for Failure {
    fn from(error: dxil::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::NotAShader => DxilStatus::NotAShader,
            ErrorKind::Unsupported => DxilStatus::Unsupported,
            ErrorKind::Missing => DxilStatus::Missing,
            ErrorKind::Limit => DxilStatus::Limit,
            ErrorKind::Request => DxilStatus::Request,
            _ => DxilStatus::Malformed,
        };
        Self(status, error.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why this thread's last failed call failed, or "". It lasts until the thread's next failure, and
/// is not to be freed.
#[unsafe(no_mangle)]
pub extern "C" fn dxil_last_error() -> *const c_char {
    let message = LAST_ERROR.try_with(|message| message.borrow().as_ptr());
    message.unwrap_or(c"".as_ptr())
}

/// Puts what `make` gives in `*out`, together with all that it has put in the storage.
///
/// # Safety
///
/// `out` is null, or can be written.
pub unsafe fn answer<T>(
    out: *mut *const T,
    make: impl FnOnce(&mut Storage) -> Result<T, Failure>,
) -> DxilStatus {
    let work = || {
        if out.is_null() {
            return Err(Failure::null("out"));
        }
        // SAFETY: it is not null, and the caller vouches for the rest.
        unsafe { out.write(std::ptr::null()) };
        let mut storage = Storage::default();
        let value = make(&mut storage)?;
        // SAFETY: as above.
        unsafe { out.write(hand_over(value, storage)) };
        Ok(())
    };
    let bug = |_| Err(Failure(DxilStatus::Internal, "a bug in dxil-tools".into()));
    match catch_unwind(AssertUnwindSafe(|| on_own_stack(work))).unwrap_or_else(bug) {
        Ok(()) => DxilStatus::Ok,
        Err(Failure(status, message)) => {
            // A thread that is ending has nowhere to keep it.
            let _ = LAST_ERROR.try_with(|last| last.replace(c_text(&message)));
            status
        }
    }
}

/// What a pointer points to, unless it is null.
///
/// # Safety
///
/// It is null, or valid during the call.
pub unsafe fn required<'a, T>(pointer: *const T, argument: &str) -> Result<&'a T, Failure> {
    // SAFETY: the caller vouches for it.
    unsafe { pointer.as_ref() }.ok_or_else(|| Failure::null(argument))
}

/// # Safety
///
/// `start` is null, or `count` items there are valid during the call.
pub unsafe fn items<'a, T>(
    start: *const T,
    count: usize,
    argument: &str,
) -> Result<&'a [T], Failure> {
    if start.is_null() {
        return Err(Failure::null(argument));
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure::request(format!(
            "`{argument}` cannot be {count} long"
        )));
    }
    // SAFETY: it is not null, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(start, count) })
}

/// # Safety
///
/// `start` is null, or text that ends in a NUL and is valid during the call.
pub unsafe fn text<'a>(start: *const c_char, argument: &str) -> Result<&'a str, Failure> {
    if start.is_null() {
        return Err(Failure::null(argument));
    }
    // SAFETY: it is not null, and the caller vouches for the rest.
    let text = unsafe { CStr::from_ptr(start) }.to_str();
    text.map_err(|_| Failure::request(format!("`{argument}` is not UTF-8")))
}

/// Refuses flags of a later release, which would otherwise be passed over in silence.
pub fn known_flags(flags: u32, known: u32) -> Result<(), Failure> {
    match flags & !known {
        0 => Ok(()),
        unknown => Err(Failure::request(format!(
            "the flags {unknown:#x} are unknown"
        ))),
    }
}
