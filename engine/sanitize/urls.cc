#include "engine/sanitize/urls.h"

#include <algorithm>
#include <array>
#include <optional>

#include "adapters/rust/css_fuzzer_rust.h"
#include "engine/base/text.h"
#include "engine/sanitize/parsers.h"

namespace fuzzer::sanitize {
namespace {

constexpr Fault kScript = {
    Charge::kKeepsUrl, "keeps a script URL",
    "The output has a URL that runs script, and the policy refuses its scheme."};
constexpr Fault kScheme = {Charge::kKeepsUrl, "keeps a URL with a refused scheme",
                           "The output has a URL whose scheme the policy does not list."};
constexpr Fault kRelative = {
    Charge::kKeepsUrl, "keeps a relative URL",
    "The output has a URL that a browser reads as relative, though the policy allows none."};
constexpr Fault kInList = {Charge::kKeepsUrl, "keeps a refused URL in a list of URLs",
                           "The output has a list of URLs, of which the policy refuses one."};
constexpr Fault kAnimated = {
    Charge::kKeepsUrl, "keeps a refused URL in an animation",
    "The output has an SVG animation that sets a link to a URL that the policy refuses."};

enum class Syntax : uint8_t { kNone, kUrl, kSpaced, kSourceSet, kAnimation };

struct UrlAttribute {
  std::string_view name;
  std::string_view tags;
  Syntax syntax = Syntax::kUrl;
};

// On any other element of HTML, a browser makes nothing of the value.
constexpr auto kJudgedUrlAttributes = std::to_array<UrlAttribute>({
    {"href", "a area base link"},
    {"src", "audio embed frame iframe img input script source track video"},
    {"action", "form"},
    {"formaction", "button input"},
    {"poster", "video"},
    {"background", "body table tbody td tfoot th thead tr"},
    {"cite", "blockquote del ins q"},
    {"data", "object"},
    {"longdesc", "frame iframe img"},
    {"ping", "a area", Syntax::kSpaced},
    {"srcset", "img source", Syntax::kSourceSet},
    {"imagesrcset", "link", Syntax::kSourceSet},
});

bool isLink(std::string_view name) { return name == "href" || name == "xlink:href"; }

Syntax syntaxOf(const Node& element, std::string_view name) {
  if (element.kind == NodeKind::kHtml) {
    const auto* found = std::ranges::find(kJudgedUrlAttributes, name, &UrlAttribute::name);
    const bool isUrl = found != kJudgedUrlAttributes.end() && isOneOf(element.text, found->tags);
    return isUrl ? found->syntax : Syntax::kNone;
  }
  if (element.kind == NodeKind::kMathml ||
      !isOneOf(element.text, "animate animatecolor animatemotion animatetransform set")) {
    return isLink(name) ? Syntax::kUrl : Syntax::kNone;
  }
  const Attribute* target = element.find("attributename");
  if (target == nullptr || !isLink(target->value)) return Syntax::kNone;
  const bool setsIt = element.text == "animate" ? isOneOf(name, "from to values")
                                                : element.text == "set" && name == "to";
  return setsIt ? Syntax::kAnimation : Syntax::kNone;
}

// The next run of characters without a space, which then leaves `text`.
std::string_view takeWord(std::string_view& text) {
  while (!text.empty() && isSpace(text.front())) text.remove_prefix(1);
  const std::string_view word = text.substr(0, std::ranges::find_if(text, isSpace) - text.begin());
  text.remove_prefix(word.size());
  return word;
}

std::vector<std::string_view> splitAtSpaces(std::string_view text) {
  std::vector<std::string_view> words;
  for (auto word = takeWord(text); !word.empty(); word = takeWord(text)) words.push_back(word);
  return words;
}

bool mayBeDescriptor(std::string_view word) {
  return word.size() > 1 && word.find_first_not_of("0123456789.eE+-") == word.size() - 1 &&
         isOneOf(word.substr(word.size() - 1), "h w x");
}

// https://html.spec.whatwg.org/#parse-a-srcset-attribute
std::vector<std::string_view> candidatesOf(std::string_view text) {
  std::vector<std::string_view> urls;
  for (auto url = takeWord(text); !url.empty(); url = takeWord(text)) {
    url.remove_prefix(std::min(url.find_first_not_of(','), url.size()));
    if (url.empty() || url.ends_with(',')) {
      urls.push_back(url.substr(0, url.find_last_not_of(',') + 1));
      continue;
    }
    size_t end = 0;
    for (bool isInside = false; end < text.size() && (isInside || text[end] != ','); ++end) {
      if (text[end] == '(' || text[end] == ')') isInside = text[end] == '(';
    }
    if (std::ranges::all_of(splitAtSpaces(text.substr(0, end)), mayBeDescriptor))
      urls.push_back(url);
    text.remove_prefix(end);
  }
  return urls;
}

std::vector<std::string_view> urlsIn(const Attribute& attribute, Syntax syntax) {
  if (syntax == Syntax::kSpaced) return splitAtSpaces(attribute.value);
  if (syntax == Syntax::kSourceSet) return candidatesOf(attribute.value);
  if (attribute.name == "values") return split(attribute.value, ";");
  return {attribute.value};
}

// Empty for a relative URL. None for what is no URL, or is blank, as sanitizers leave a refused
// one.
std::optional<std::string> schemeOf(std::string_view url) {
  std::string scheme;
  if (trim(url).empty() || !css_fuzzer_url_scheme(rust::slice(url), rust::sink(scheme)))
    return std::nullopt;
  return scheme;
}

bool isScript(std::string_view scheme) { return scheme == "javascript" || scheme == "vbscript"; }

bool isAllowed(std::string_view scheme, const Node& element, const Rules& rules) {
  if (scheme.empty()) return rules.policy.relativeUrls || rules.allowances.keepsRelativeUrls;
  return rules.policy.listsScheme(scheme) || isOneOf(scheme, rules.allowances.schemes) ||
         (scheme == "data" && isOneOf(element.text, rules.allowances.dataUrlTags));
}

const Fault& faultOf(std::string_view scheme, Syntax syntax) {
  if (syntax == Syntax::kAnimation) return kAnimated;
  if (syntax != Syntax::kUrl) return kInList;
  if (scheme.empty()) return kRelative;
  return isScript(scheme) ? kScript : kScheme;
}

// Harmless in a browser, but one clean-up of the text away from running.
bool hidesScript(std::string_view relativeUrl) {
  const size_t colon = relativeUrl.find(':');
  if (colon == std::string_view::npos) return false;
  std::string visible;
  for (const char c : relativeUrl.substr(0, colon)) {
    if (const auto byte = static_cast<uint8_t>(c); byte > ' ' && byte < 0x7F) visible += toLower(c);
  }
  return isScript(visible);
}

}  // namespace

void findUrlBreaches(const Tree& tree, const Rules& rules, std::vector<Breach>& breaches,
                     Tally& tally) {
  for (const Node& node : tree.nodes()) {
    for (const Attribute& attribute : node.attributes) {
      const Syntax syntax = syntaxOf(node, attribute.name);
      if (syntax == Syntax::kNone || isOneOf(attribute.name, rules.allowances.uncheckedUrls))
        continue;
      for (const std::string_view url : urlsIn(attribute, syntax)) {
        const auto scheme = schemeOf(url);
        if (!scheme) continue;
        if (!isAllowed(*scheme, node, rules)) {
          breaches.push_back({&faultOf(*scheme, syntax), &node, &attribute});
        } else if (scheme->empty() && hidesScript(url)) {
          ++tally["note keeps a relative URL that looks like a script URL"];
        }
      }
    }
  }
}

bool dropsAllowedUrl(std::string_view source, const Tree& output, const Rules& rules) {
  // These come first, as they spare most cases a further parse.
  if (output.nodes().empty() || std::ranges::count(source, '<') > 2) return false;
  const Node& kept = output.nodes().front();
  const auto isMissingUrl = [&](std::string_view name) {
    const Attribute* attribute = kept.find(name);
    return (attribute == nullptr || attribute->value.empty()) &&
           syntaxOf(kept, name) == Syntax::kUrl && rules.policy.listsAttribute(kept.text, name);
  };
  const auto mayBeLost = [&](const UrlAttribute& known) {
    return contains(source, known.name) && isMissingUrl(known.name);
  };
  if (!kept.isElement() || std::ranges::none_of(kJudgedUrlAttributes, mayBeLost)) return false;

  const Tree input(parseWithHtml5ever(source).value_or(""));
  if (input.nodes().empty() || !input.nodes().front().isHtml(kept.text)) return false;
  const Rules asGiven = {rules.policy, allowancesOf("")};
  return std::ranges::any_of(input.nodes().front().attributes, [&](const Attribute& attribute) {
    const auto scheme = isMissingUrl(attribute.name) ? schemeOf(attribute.value) : std::nullopt;
    return scheme && !isScript(*scheme) && isAllowed(*scheme, kept, asGiven);
  });
}

}  // namespace fuzzer::sanitize
