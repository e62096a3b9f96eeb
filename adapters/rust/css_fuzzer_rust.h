// The C interface of the Rust library. No call unwinds, and none keeps a pointer that it is given.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

extern "C" {

struct CssFuzzerSlice {
  const char* data;
  size_t size;
};

// Where a call puts text: `append(context, text)` runs any number of times before it returns.
struct CssFuzzerSink {
  void* context;
  void (*append)(void* context, CssFuzzerSlice text);
};

// WHATWG "decode", with UTF-8 as the fallback. False if the bytes are malformed.
bool css_fuzzer_decode(CssFuzzerSlice bytes, CssFuzzerSink text);

struct CssFuzzerOxcOutcome {
  uint32_t status;  // 0 accepted, 1 accepted with errors, 2 rejected, 3 panicked.
  uint32_t recoverableErrors;
};

// Parses a stylesheet. `message` gets the first error's kind, or the panic's text. `outline`,
// unless it is null, gets the tree in the form of engine/meaning/outline.h.
CssFuzzerOxcOutcome css_fuzzer_oxc_parse(CssFuzzerSlice source, CssFuzzerSink message,
                                         const CssFuzzerSink* outline);

// html5ever's tree of a `div` fragment with scripting on, in the form of engine/sanitize/tree.h.
// False if it panicked.
bool css_fuzzer_html_parse(CssFuzzerSlice html, CssFuzzerSink tree);

// The scheme that ada reads, without its colon; nothing for a relative URL. False if it is no URL.
bool css_fuzzer_url_scheme(CssFuzzerSlice url, CssFuzzerSink scheme);

// In each list, a zero byte ends each name.
struct CssFuzzerAmmoniaPolicy {
  CssFuzzerSlice tags;
  CssFuzzerSlice attributes;  // A tag or "*", then an attribute, and so on.
  CssFuzzerSlice attributePrefixes;
  CssFuzzerSlice schemes;
  CssFuzzerSlice removeWithContent;  // None of `tags`.
  bool relativeUrls;
  bool comments;
};

// False if ammonia panicked. `output` then gets the panic's text.
bool css_fuzzer_ammonia_clean(CssFuzzerSlice html, const CssFuzzerAmmoniaPolicy* policy,
                              CssFuzzerSink output);

}  // extern "C"

namespace fuzzer::rust {

inline CssFuzzerSlice slice(std::string_view text) {
  return {text.empty() ? "" : text.data(), text.size()};
}

inline CssFuzzerSink sink(std::string& out) {
  return {&out, [](void* context, CssFuzzerSlice text) {
            static_cast<std::string*>(context)->append(text.data, text.size);
          }};
}

}  // namespace fuzzer::rust
