//! What the caller is given, and the one way to free it.

use std::any::Any;
use std::ffi::{CString, c_char, c_void};
use std::ptr;

/// Owns all that one result points to. Nothing in it moves.
#[derive(Default)]
pub struct Storage(Vec<Box<dyn Any>>);

/// Text that C can hold: a NUL within it is replaced.
pub fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

impl Storage {
    /// Keeps items, and returns where they are.
    pub fn keep<T: 'static>(&mut self, items: Vec<T>) -> *const T {
        let start = items.as_ptr();
        self.0.push(Box::new(items));
        start
    }

    pub fn text(&mut self, text: impl AsRef<str>) -> *const c_char {
        let bytes = c_text(text.as_ref()).into_bytes_with_nul();
        self.keep(bytes).cast()
    }

    pub fn optional_text(&mut self, text: Option<impl AsRef<str>>) -> *const c_char {
        text.map_or(ptr::null(), |text| self.text(text))
    }

    pub fn texts(&mut self, texts: &[String]) -> *const *const c_char {
        let pointers = texts.iter().map(|text| self.text(text)).collect();
        self.keep(pointers)
    }

    /// An array of pointers to what `convert` makes of each item.
    pub fn list<S, T: 'static>(
        &mut self,
        items: &[S],
        convert: impl Fn(&S, &mut Self) -> T,
    ) -> *const *const T {
        let converted = items.iter().map(|item| convert(item, self)).collect();
        let first = self.keep(converted);
        self.keep(
            (0..items.len())
                .map(|index| first.wrapping_add(index))
                .collect(),
        )
    }
}

/// Stands right before each value that the caller has, so that one function can free them all.
#[repr(C, align(16))]
struct Header {
    free: unsafe fn(*mut Header),
}

#[repr(C)]
struct Object<T> {
    header: Header,
    value: T,
    storage: Storage,
}

/// Gives a value to the caller.
pub fn hand_over<T>(value: T, storage: Storage) -> *const T {
    const { assert!(std::mem::offset_of!(Object<T>, value) == size_of::<Header>()) };
    unsafe fn free<T>(header: *mut Header) {
        // SAFETY: this header starts the box that `hand_over::<T>` made.
        drop(unsafe { Box::from_raw(header.cast::<Object<T>>()) });
    }
    let object = Box::into_raw(Box::new(Object {
        header: Header { free: free::<T> },
        value,
        storage,
    }));
    object.wrapping_byte_add(size_of::<Header>()).cast()
}

/// Frees what any function put in `*out`, and all that it points to. Null is passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxil_free(object: *const c_void) {
    if object.is_null() {
        return;
    }
    let header = object.cast::<Header>().wrapping_sub(1).cast_mut();
    // SAFETY: the object came from `hand_over`, which put its header just before it.
    unsafe { ((*header).free)(header) }
}
