//! Status codes, the last error, and the guard that catches panics.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use sidestep::Error;

use crate::unmapped::unmapped;

/// How a call ended.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SidestepStatus {
    /// It did what was asked.
    Ok = 0,
    /// A list has more entries than its capacity. Those that fit were filled.
    More = 1,
    /// An argument cannot be used.
    Invalid = 2,
    /// A world or an id is null, stale or of the wrong kind.
    Unknown = 3,
    /// The input is larger than the library accepts.
    Limit = 4,
    /// A text or a file could not be read or written.
    File = 5,
    /// The library has a bug. Its world refuses every call from now on, but can be freed.
    Panic = 6,
}

#[derive(Debug)]
pub(crate) struct Fault {
    pub status: SidestepStatus,
    pub text: String,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Fault>;

impl Fault {
    pub fn new(status: SidestepStatus, text: impl Into<String>) -> Self {
        Self { status, text: text.into() }
    }

    pub fn invalid(name: &str, problem: impl Display) -> Self {
        Self::new(SidestepStatus::Invalid, format!("`{name}` {problem}"))
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Invalid { .. } => SidestepStatus::Invalid,
            Error::UnknownId { .. } => SidestepStatus::Unknown,
            Error::Limit { .. } => SidestepStatus::Limit,
            Error::Read { .. } | Error::Several(_) => SidestepStatus::File,
            _ => unmapped(error),
        };
        Self::new(status, error.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why this thread's last failed call failed, or "". It is valid until its next failed call.
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn sidestep_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Runs a call's body, and turns a fault or a panic into a status.
pub(crate) fn guard(body: impl FnOnce() -> Result) -> SidestepStatus {
    // A panic poisons the lock of the world that it may have left half changed.
    let Fault { status, text } = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return SidestepStatus::Ok,
        Ok(Err(fault)) => fault,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            Fault::new(SidestepStatus::Panic, format!("a bug in Sidestep: {text}"))
        }
    };
    let text = CString::new(text.replace('\0', " ")).unwrap_or_default();
    // A thread that is ending has nowhere left to keep it.
    LAST_ERROR.try_with(|last| last.replace(text)).ok();
    status
}

/// Runs every entry, so that one stale id does not cost the others their frame.
pub(crate) fn batch(count: usize, mut entry: impl FnMut(usize) -> Result) -> Result {
    let mut first = Ok(());
    for index in 0..count {
        if let (Err(fault), Ok(())) = (entry(index), &first) {
            let place = if count > 1 { format!("entry {index}: ") } else { String::new() };
            first = Err(Fault::new(fault.status, place + &fault.text));
        }
    }
    first
}
