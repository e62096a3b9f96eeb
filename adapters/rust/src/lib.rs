//! The Rust libraries that the engine uses, behind the C interface of `css_fuzzer_rust.h`.

mod ffi;
mod html;
mod outline;
mod oxc;
mod sanitizer;
mod url;

use ffi::{Sink, Slice};

#[unsafe(no_mangle)]
extern "C" fn css_fuzzer_decode(bytes: Slice, text: Sink) -> bool {
    let (decoded, _, malformed) = encoding_rs::UTF_8.decode(bytes.bytes());
    text.append(&decoded);
    !malformed
}
