//! Reads the caller's memory, and keeps the memory that results point to.
//!
//! The `read` methods are for arguments alone. They rest on the header's terms: a pointer that is not null is valid,
//! and what it points to does not change during the call.

use std::any::Any;
use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char};
use std::ptr;
use std::sync::{Mutex, PoisonError};

use crate::status::{Error, Status, c_string};

/// UTF-8 that ends in a zero.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Text(*const c_char);

impl Text {
    pub(crate) const NULL: Self = Self(ptr::null());

    /// `argument` is what messages call it.
    pub(crate) fn read(&self, argument: &str) -> Result<&str, Error> {
        self.read_optional(argument)?.ok_or_else(|| Status::NullPointer.because(format!("`{argument}` is null")))
    }

    pub(crate) fn read_optional(&self, argument: &str) -> Result<Option<&str>, Error> {
        if self.0.is_null() {
            return Ok(None);
        }
        // SAFETY: It is not null, so the caller has promised a text that ends in a zero and outlasts the call.
        let text = unsafe { CStr::from_ptr(self.0) }.to_str();
        text.map(Some).map_err(|error| Status::BadText.because(format!("`{argument}` is not UTF-8: {error}")))
    }

    /// A copy that is never freed. Each distinct name is stored once, so this is only for the names in packs.
    pub(crate) fn lasting(name: &str) -> Self {
        static NAMES: Mutex<BTreeMap<String, CString>> = Mutex::new(BTreeMap::new());
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        let known = names.get(name).map(|copy| copy.as_ptr());
        Self(known.unwrap_or_else(|| names.entry(name.to_owned()).or_insert(c_string(name)).as_ptr()))
    }
}

#[cfg(test)]
impl From<*const c_char> for Text {
    fn from(text: *const c_char) -> Self {
        Self(text)
    }
}

/// Items in a row. With a `count` of 0, `items` may be null.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Array<T> {
    pub(crate) items: *const T,
    pub(crate) count: usize,
}

impl<T> Array<T> {
    pub(crate) fn of(items: &[T]) -> Self {
        Self { items: if items.is_empty() { ptr::null() } else { items.as_ptr() }, count: items.len() }
    }

    /// `argument` is what messages call it.
    pub(crate) fn read(&self, argument: &str) -> Result<&[T], Error> {
        match self.count {
            0 => Ok(&[]),
            _ if self.items.is_null() => Err(Status::NullPointer.because(format!("`{argument}.items` is null"))),
            count if count > isize::MAX as usize / size_of::<T>() => {
                Err(Status::OutOfRange.because(format!("`{argument}` cannot have {count} items")))
            }
            // SAFETY: It is not null, so the caller has promised that many items, which outlast the call.
            count => Ok(unsafe { std::slice::from_raw_parts(self.items, count) }),
        }
    }
}

/// Owns the texts and arrays of one result. They stay where they are when it moves.
#[derive(Default)]
pub(crate) struct Arena(Vec<Box<dyn Any>>);

// SAFETY: It holds only vectors of `Copy` items, which it never reads, so another thread can do no more than free them.
unsafe impl Send for Arena {}

impl Arena {
    pub fn keep<T: Copy + 'static>(&mut self, items: Vec<T>) -> Array<T> {
        let array = Array::of(&items);
        self.0.push(Box::new(items));
        array
    }

    /// Converts each item, which may need texts and arrays of its own.
    pub fn array<S, T: Copy + 'static>(
        &mut self,
        items: impl IntoIterator<Item = S>,
        mut convert: impl FnMut(&mut Self, S) -> T,
    ) -> Array<T> {
        let items = items.into_iter().map(|item| convert(self, item)).collect();
        self.keep(items)
    }

    pub fn text(&mut self, text: impl AsRef<str>) -> Text {
        Text(self.keep(c_string(text.as_ref()).into_bytes_with_nul()).items.cast())
    }
}
