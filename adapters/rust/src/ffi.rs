//! The types that cross the C interface. Only C++ makes them, and each is valid for one call.

use std::any::Any;
use std::borrow::Cow;
use std::ffi::c_void;

#[repr(C)]
pub struct Slice {
    data: *const u8,
    size: usize,
}

impl Slice {
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: `rust::slice` makes every slice, never null, from a live string view.
        unsafe { std::slice::from_raw_parts(self.data, self.size) }
    }

    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes())
    }
}

#[repr(C)]
pub struct Sink {
    context: *mut c_void,
    append: extern "C" fn(*mut c_void, Slice),
}

impl Sink {
    pub fn append(&self, text: &str) {
        (self.append)(self.context, Slice { data: text.as_ptr(), size: text.len() });
    }

    pub fn append_panic(&self, panic: &(dyn Any + Send)) {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        self.append(formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("panic"));
    }
}
