use ada_url::Url;

use crate::ffi::{Sink, Slice};

/// Only a relative URL ends up with this scheme.
const BASE: &str = "css-fuzzer-base://host/";

#[unsafe(no_mangle)]
extern "C" fn css_fuzzer_url_scheme(url: Slice, scheme: Sink) -> bool {
    let Ok(url) = Url::parse(url.text(), Some(BASE)) else { return false };
    if !BASE.starts_with(url.protocol()) {
        scheme.append(url.protocol().trim_end_matches(':'));
    }
    true
}
