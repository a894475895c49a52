//! What crosses the boundary: status codes, checked pointers and strings. No panic does.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{pack, runtime};

/// How a call went. After a failure, `rulec_last_error` says why.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RulecStatus {
    Ok = 0,
    /// A pointer that must not be null is.
    NullPointer = 1,
    /// A string is not UTF-8.
    InvalidUtf8 = 2,
    /// The pack is missing, truncated, corrupt or too new, or its rules have a mistake.
    BadPack = 3,
    /// Malformed SSML, or heads that make no tree.
    BadInput = 4,
    /// A setting is out of its range.
    BadSetting = 5,
    /// A bug in rulec. Free the object that was in use.
    Internal = 6,
}

/// UTF-8 that belongs to the object it came from. A zero byte follows its `length` bytes.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RulecText {
    pub data: *const c_char,
    pub length: usize,
}

pub(super) struct Failure(pub RulecStatus, pub String);

impl From<pack::Error> for Failure {
    fn from(error: pack::Error) -> Failure {
        Failure(RulecStatus::BadPack, error.to_string())
    }
}

impl From<runtime::Error> for Failure {
    fn from(error: runtime::Error) -> Failure {
        let is_setting = matches!(error, runtime::Error::Setting(_));
        Failure(if is_setting { RulecStatus::BadSetting } else { RulecStatus::BadInput }, error.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why the latest failed call on this thread failed. Never null; valid until the next failure on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn rulec_last_error() -> *const c_char {
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(<&CStr>::default().as_ptr())
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn rulec_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Runs a call's body, and turns a failure or a panic into a status.
pub(super) fn guard(body: impl FnOnce() -> Result<(), Failure>) -> RulecStatus {
    let panicked =
        |_| Err(Failure(RulecStatus::Internal, "rulec met a bug of its own; please report it".into()));
    let Err(Failure(status, message)) = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(panicked) else {
        return RulecStatus::Ok;
    };
    let _ = LAST_ERROR
        .try_with(|last| last.replace(CString::new(message.replace('\0', " ")).unwrap_or_default()));
    status
}

/// Makes an object for the caller, who gets null if that fails.
pub(super) unsafe fn create<T>(out: *mut *mut T, make: impl FnOnce() -> Result<T, Failure>) -> RulecStatus {
    guard(|| unsafe {
        set(out, std::ptr::null_mut(), "out")?;
        set(out, Box::into_raw(Box::new(make()?)), "out")
    })
}

pub(super) unsafe fn free<T>(object: *mut T) {
    if !object.is_null() {
        drop(unsafe { Box::from_raw(object) });
    }
}

fn null(name: &str) -> Failure {
    Failure(RulecStatus::NullPointer, format!("`{name}` is null"))
}

/// Writes to a place that may not have been initialised.
pub(super) unsafe fn set<T>(out: *mut T, value: T, name: &str) -> Result<(), Failure> {
    let out = std::ptr::NonNull::new(out).ok_or_else(|| null(name))?;
    unsafe { out.write(value) };
    Ok(())
}

pub(super) unsafe fn shared<'a, T>(object: *const T, name: &str) -> Result<&'a T, Failure> {
    unsafe { object.as_ref() }.ok_or_else(|| null(name))
}

pub(super) unsafe fn exclusive<'a, T>(object: *mut T, name: &str) -> Result<&'a mut T, Failure> {
    unsafe { object.as_mut() }.ok_or_else(|| null(name))
}

pub(super) unsafe fn array<'a, T>(items: *const T, count: usize, name: &str) -> Result<&'a [T], Failure> {
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure(
            RulecStatus::BadSetting,
            format!("the length of `{name}` is {count}, which cannot be"),
        ));
    }
    if items.is_null() { Err(null(name)) } else { Ok(unsafe { std::slice::from_raw_parts(items, count) }) }
}

pub(super) unsafe fn text<'a>(data: *const c_char, length: usize) -> Result<&'a str, Failure> {
    utf8(unsafe { array(data.cast(), length, "text") }?, "text")
}

/// A string that ends in a zero byte, unless the pointer is null.
pub(super) unsafe fn optional<'a>(string: *const c_char, name: &str) -> Result<Option<&'a str>, Failure> {
    (!string.is_null()).then(|| utf8(unsafe { CStr::from_ptr(string) }.to_bytes(), name)).transpose()
}

pub(super) unsafe fn required<'a>(string: *const c_char, name: &str) -> Result<&'a str, Failure> {
    unsafe { optional(string, name) }?.ok_or_else(|| null(name))
}

fn utf8<'a>(bytes: &'a [u8], name: &str) -> Result<&'a str, Failure> {
    std::str::from_utf8(bytes).map_err(|error| {
        Failure(RulecStatus::InvalidUtf8, format!("`{name}` is not UTF-8, at byte {}", error.valid_up_to()))
    })
}

/// Strings that have been lent to the caller. Their bytes never move.
#[derive(Default)]
pub(super) struct Lent(Vec<String>);

impl Lent {
    pub fn lend(&mut self, text: impl Into<String>) -> RulecText {
        let text = text.into() + "\0";
        let lent = RulecText { data: text.as_ptr().cast(), length: text.len() - 1 };
        self.0.push(text);
        lent
    }
}
