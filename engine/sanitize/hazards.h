// The hazard pool: the names that policies and markup are drawn from.
#pragma once

#include <array>
#include <string_view>

#include "engine/base/random.h"
#include "engine/sanitize/names.h"
#include "engine/sanitize/policy.h"

namespace fuzzer::sanitize {

template <class... Text>
constexpr auto wordsOf(const Text&... text) {
  return std::array<std::string_view, sizeof...(Text)>{std::string_view(text, sizeof(text) - 1)...};
}

inline constexpr auto kOrdinaryTags =
    wordsOf("a", "b", "blockquote", "br", "code", "dd", "div", "em", "font", "h1", "hr", "i", "img",
            "li", "nobr", "p", "pre", "span", "ul", "video");
inline constexpr auto kRawTextTags = wordsOf("style", "textarea", "title", "xmp", "noscript",
                                             "noembed", "noframes", "iframe", "plaintext");
inline constexpr auto kSvgTags =
    wordsOf("foreignobject", "desc", "title", "a", "g", "image", "use", "animate", "set", "style");
inline constexpr auto kMathTags =
    wordsOf("mtext", "mi", "mo", "mglyph", "malignmark", "annotation-xml", "mrow");
inline constexpr auto kTableTags = wordsOf("caption", "colgroup", "col", "tbody", "tr", "td");
inline constexpr auto kFormTags = wordsOf("select", "option", "optgroup", "button", "input");
inline constexpr auto kOtherRiskyTags =
    wordsOf("template", "object", "embed", "base", "meta", "link", "source", "area", "listing",
            "details", "marquee", "frameset", "body", "x-mark");

// They hold any text, and so can hide markup.
inline constexpr auto kTextAttributes = wordsOf("title", "id", "alt", "class", "lang");
inline constexpr auto kUrlAttributes =
    wordsOf("href", "src", "srcset", "action", "formaction", "xlink:href", "poster", "background",
            "cite", "data", "ping", "longdesc");
inline constexpr auto kRiskyAttributes =
    wordsOf("style", "encoding", "color", "type", "name", "is", "xmlns", "attributename", "to",
            "values", "from", "srcdoc", "shadowrootmode", "rel", "target");
inline constexpr auto kHandlers = wordsOf("onerror", "onload", "onclick", "ontoggle", "onbegin");

inline constexpr auto kWebSchemes = wordsOf("https", "http", "mailto", "tel", "ftp", "web+mark");
inline constexpr auto kScriptSchemes = wordsOf("javascript", "vbscript", "data");

// An element, and an attribute of it that holds a URL.
struct UrlPlace {
  std::string_view tag;
  std::string_view attribute;
  std::string_view parent;  // Without which the parser drops or misreads the element.
};

inline constexpr auto kUrlPlaces = std::to_array<UrlPlace>({
    {"a", "href"},
    {"img", "src"},
    {"img", "srcset"},
    {"source", "srcset"},
    {"area", "href"},
    {"form", "action"},
    {"button", "formaction"},
    {"video", "poster"},
    {"blockquote", "cite"},
    {"object", "data"},
    {"iframe", "src"},
    {"table", "background"},
    {"a", "ping"},
    {"img", "longdesc"},
    {"a", "xlink:href", "svg"},
    {"image", "href", "svg"},
    {"mi", "href", "math"},
});

std::string_view drawTag(Random& random);
std::string_view drawAttribute(Random& random);

// Also takes the tag off `removeWithContent`, and turns on the namespace that it starts.
void allowTag(Policy& policy, std::string_view tag);
void allowPlace(Policy& policy, const UrlPlace& place);
bool allowsAttribute(const Policy& policy, std::string_view tag, std::string_view attribute);

// From the pool: tags, attributes and schemes that sanitizers have gone wrong on.
Policy drawPolicy(Random& random);
// What a site might allow in comments.
Policy modestPolicy();
// The whole pool but handlers and script URLs.
Policy generousPolicy();

}  // namespace fuzzer::sanitize
