#include "engine/sanitize/url_spellings.h"

#include <span>

#include "engine/base/text.h"
#include "engine/sanitize/hazards.h"

namespace fuzzer::sanitize {
namespace {

// A URL parser drops some of these anywhere, some only in front, and some nowhere.
constexpr auto kControlCharacters =
    wordsOf("\t", "\n", "\r", " ", "\f", "\v", "\x01", "\x1F", "\x7F", "\0");
constexpr auto kReferences =
    wordsOf("&#9;", "&#x0A;", "&#13;", "&Tab;", "&NewLine;", "&#10", "&#00000009;", "&#1;", "&#0;",
            "&#32;", "&nbsp;", "&shy;", "&ZeroWidthSpace;", "&amp;#9;", "%09");
constexpr auto kHighCodePoints =
    wordsOf("\u0085", "\u00A0", "\u00AD", "\u00E9", "\u1680", "\u200B", "\u2028", "\u2060",
            "\u3000", "\uFEFF", "\uFFFD", "\U000E0020");
constexpr std::array<std::span<const std::string_view>, 3> kFillers = {
    kControlCharacters, kReferences, kHighCodePoints};

constexpr auto kColons = wordsOf("&colon;", "&#58;", "&#x3a;", "&#58", "&#0000058;", "&amp;colon;",
                                 "%3A", "\uFF1A", "::");
constexpr auto kPrefixes = wordsOf("/", "#", "?", "./", "\\", ":", "x", "1", "+", "https", "https-",
                                   "https:", "blob:", "view-source:", "<!---->");
constexpr auto kBodies = wordsOf("mark", "//host.invalid/mark", "//host.invalid/%0Amark", "/mark",
                                 "text/html,mark", "image/png,mark", "mark//https://host.invalid/",
                                 "mark#mark", "mark?a:b", "//mark@host.invalid:1/", "//[mark", "");
constexpr auto kRelativeUrls =
    wordsOf("mark", "/mark", "../mark", "#mark", "?mark", "./a:mark", "#a:mark", "//host.invalid/",
            "\\\\host.invalid/", "/\\host.invalid/", "/\t/host.invalid/", " #mark", "");

enum class Disguise : uint8_t {
  kCapital,
  kDecimal,
  kHex,
  kPadded,
  kUnterminated,
  kTwiceEncoded,
  kPercent,
  kFullWidth,
  kFoldsToIt,
  kCount,
};

std::string disguised(char c, Disguise disguise) {
  const int code = static_cast<uint8_t>(c);
  const std::string hex = uppercase(hexOf(c));
  std::string out;
  switch (disguise) {
    case Disguise::kDecimal:
      return cat("&#", code, ';');
    case Disguise::kHex:
      return cat("&#x", hex, ';');
    case Disguise::kPadded:
      return cat("&#X00000000", hex, ';');
    case Disguise::kUnterminated:
      return cat("&#", code);
    case Disguise::kTwiceEncoded:
      return cat("&amp;#", code, ';');
    case Disguise::kPercent:
      return cat('%', hex);
    case Disguise::kFoldsToIt:
      if (c == 's') return "\u017F";
      if (c == 'i') return "\u0130";
      if (c == 'k') return "\u212A";
      [[fallthrough]];
    case Disguise::kFullWidth:
      appendCodePoint(out, 0xFEE0 + code);
      return out;
    default:
      return {toUpper(c)};
  }
}

// A URL while it is respelt. Each character of the scheme stays apart, so that respellings stack.
struct Spelling {
  explicit Spelling(std::string_view scheme) : scheme(scheme) {
    letters.reserve(scheme.size());
    for (const char c : scheme) letters.emplace_back(1, c);
  }

  void disguise(size_t index, Disguise how) { letters[index] = disguised(scheme[index], how); }
  void disguiseAll(Disguise how) {
    for (size_t index = 0; index < letters.size(); ++index) disguise(index, how);
  }
  // At the scheme's length, before the colon.
  void insert(size_t index, std::string_view text) {
    (index < letters.size() ? letters[index] : colon).insert(0, text);
  }
  std::string with(std::string_view body) const { return cat(join(letters, ""), colon, body); }

  std::string_view scheme;
  std::vector<std::string> letters;
  std::string colon = ":";
};

void respell(Spelling& spelling, Random& random) {
  const size_t length = spelling.letters.size();
  const auto disguise = static_cast<Disguise>(random.below(static_cast<size_t>(Disguise::kCount)));
  const std::string_view filler = random.pick(random.pick(kFillers));
  const size_t roll = random.below(100);
  if (roll < 35) {
    spelling.insert(random.between(1, length), filler);
  } else if (roll < 52) {
    spelling.insert(0, filler);
  } else if (roll < 56) {
    // Further than a check of the first few characters looks.
    const size_t index = random.below(2);
    for (size_t left = random.between(8, 70); left > 0; --left) spelling.insert(index, filler);
  } else if (roll < 76) {
    spelling.disguise(random.below(length), disguise);
  } else if (roll < 84) {
    spelling.disguiseAll(disguise);
  } else if (roll < 94) {
    spelling.colon = random.pick(kColons);
  } else {
    spelling.insert(0, random.pick(kPrefixes));
  }
}

std::string_view drawScheme(const Policy& policy, Random& random) {
  if (random.percent(50)) return kScriptSchemes.front();
  if (!policy.schemes.empty() && random.percent(35)) return random.pick(policy.schemes);
  return random.percent(45) ? random.pick(kScriptSchemes) : random.pick(kWebSchemes);
}

}  // namespace

std::string drawUrl(const Policy& policy, Random& random) {
  if (random.percent(8)) return std::string(random.pick(kRelativeUrls));
  Spelling spelling(drawScheme(policy, random));
  if (random.percent(88)) {
    respell(spelling, random);
    for (int more = 0; more < 3 && random.percent(25); ++more) respell(spelling, random);
  }
  return spelling.with(random.percent(50) ? kBodies.front() : random.pick(kBodies));
}

std::vector<std::string> everySpelling(std::string_view scheme) {
  std::vector<std::string> urls;
  const auto add = [&](const auto& change) {
    Spelling spelling(scheme);
    change(spelling);
    urls.push_back(spelling.with(kBodies.front()));
  };
  for (const std::string_view body : kBodies) urls.push_back(Spelling(scheme).with(body));
  for (const auto fillers : kFillers) {
    for (const std::string_view filler : fillers) {
      for (const size_t index : {size_t{0}, scheme.size() / 2, scheme.size()}) {
        add([&](Spelling& spelling) { spelling.insert(index, filler); });
      }
    }
  }
  add([](Spelling& spelling) { spelling.insert(0, std::string(70, ' ')); });
  for (uint8_t how = 0; how < static_cast<uint8_t>(Disguise::kCount); ++how) {
    add([&](Spelling& spelling) { spelling.disguise(scheme.size() * 2 / 5, Disguise{how}); });
    add([&](Spelling& spelling) { spelling.disguiseAll(Disguise{how}); });
  }
  for (const auto colon : kColons) add([&](Spelling& spelling) { spelling.colon = colon; });
  for (const auto prefix : kPrefixes) add([&](Spelling& spelling) { spelling.insert(0, prefix); });
  return urls;
}

std::vector<std::string> everyRelativeUrl() { return {kRelativeUrls.begin(), kRelativeUrls.end()}; }

std::string asValueOf(std::string_view attribute, const std::string& url, Random& random) {
  static constexpr auto kBefore =
      wordsOf("", "", "/mark 1x, ", "https://host.invalid/ 1w,", "/mark, ", ",", "/mark (a, b),\n");
  static constexpr auto kAfter = wordsOf("", " 2x", " 2w", ",", " 2x, /mark 3x");
  if (attribute == "srcset") {
    const std::string_view before = random.pick(kBefore);
    return cat(before, url, random.pick(kAfter));
  }
  return attribute == "ping" && random.percent(50) ? cat("https://host.invalid/ ", url) : url;
}

}  // namespace fuzzer::sanitize
