#include "engine/sanitize/markup_writer.h"

#include "engine/base/text.h"
#include "engine/sanitize/tree.h"
#include "engine/sanitize/url_spellings.h"

// No expression here draws twice: the order of arguments differs between compilers.

namespace fuzzer::sanitize {
namespace {

constexpr auto kTriggers =
    wordsOf("<img src=mark onerror=mark>", "<img onerror=mark>", "<script>mark</script>",
            "<svg onload=mark>", "<a href=javascript:mark>mark</a>", "<iframe onload=mark>");
constexpr auto kStrays =
    wordsOf(" ", "\n", "\r", "\t", "\0", "mark", "\"", "'", "`", "<", ">", "</", "/>", "=", "&",
            "&lt;", "&quot;", "<!--", "-->", "--!>", "<!-->", "<![CDATA[", "]]>", "<!", "<?", "</ ",
            "<!doctype ", "/*", "*/", "{{", "}}", "${", "<%");
constexpr auto kGaps = wordsOf("/", "\n", "\t", "\f", "\r", " / ", "  ");
constexpr auto kStyles =
    wordsOf("color:red", "background:url(javascript:mark)", "background:u\\72l(javascript:mark)",
            "width:expression(mark)", "font-family:'</style>'", "color:red;/*");

struct Wrapper {
  std::string_view before;
  std::string_view after;
};

constexpr auto kComments = std::to_array<Wrapper>({{"<!--", "-->"},
                                                   {"<!--", "-->"},
                                                   {"<!--", "--!>"},
                                                   {"<!-->", "-->"},
                                                   {"<!--->", "-->"},
                                                   {"<!-- --!>", "-->"},
                                                   {"<![CDATA[", "]]>"},
                                                   {"<![CDATA[>", "]]>"},
                                                   {"<?", "?>"},
                                                   {"<?a >", "?>"},
                                                   {"<!", ">"},
                                                   {"/*", "*/"}});
// What angle brackets become. Something that decodes or normalises too late turns them back.
constexpr auto kBrackets = std::to_array<Wrapper>({{"&lt;", "&gt;"},
                                                   {"&lt;", "&gt;"},
                                                   {"&#60;", "&#62;"},
                                                   {"&lt", ">"},
                                                   {"&amp;lt;", "&amp;gt;"},
                                                   {"\uFF1C", "\uFF1E"},
                                                   {"\uFE64", "\uFE65"},
                                                   {"%3C", "%3E"},
                                                   {"<<x>", ">"}});
// Where the parser goes back to HTML's rules, or only seems to.
constexpr auto kCrossings = wordsOf("foreignobject", "desc", "title", "mtext", "mi", "mo", "mglyph",
                                    "malignmark", "annotation-xml", "table", "form", "svg", "math");

template <class Pool>
bool isIn(const Pool& pool, std::string_view name) {
  return std::ranges::find(pool, name) != pool.end();
}

void wrap(std::string& text, std::string_view before, std::string_view after) {
  text.insert(0, before);
  text += after;
}

std::string inParent(const UrlPlace& place, const std::string& element) {
  return place.parent.empty() ? element : cat('<', place.parent, '>', element);
}

}  // namespace

MarkupWriter::MarkupWriter(const Policy& policy, Random& random)
    : policy_(policy), random_(random) {
  cast_.resize(random.between(3, 9));
  for (std::string_view& tag : cast_) {
    tag = !policy.tags.empty() && random.percent(88) ? random.pick(policy.tags) : drawTag(random);
  }
  for (const std::string_view tag : kRawTextTags) {
    if (hasName(policy.tags, tag)) rawTextTags_.push_back(tag);
  }
}

std::string_view MarkupWriter::anyTag() { return random_.pick(cast_); }

std::string_view MarkupWriter::attributeFor(std::string_view tag) {
  if (random_.percent(8)) return random_.pick(kHandlers);
  if (random_.percent(85)) {
    auto found = policy_.attributes.find(std::string(tag));
    if (found == policy_.attributes.end() || random_.percent(30)) {
      found = policy_.attributes.find("*");
    }
    if (found != policy_.attributes.end() && !found->second.empty()) {
      return random_.pick(found->second);
    }
  }
  return drawAttribute(random_);
}

std::string_view MarkupWriter::hidingAttributeFor(std::string_view tag) {
  std::string_view name = attributeFor(tag);
  for (int tries = 0; tries < 2 && !isIn(kTextAttributes, name); ++tries) name = attributeFor(tag);
  return name;
}

std::string MarkupWriter::valueFor(std::string_view attribute) {
  if (isIn(kUrlAttributes, attribute)) {
    return asValueOf(attribute, drawUrl(policy_, random_), random_);
  }
  if (attribute == "to" || attribute == "from" || attribute == "values") {
    return drawUrl(policy_, random_);
  }
  if (attribute == "style") return std::string(random_.pick(kStyles));
  if (attribute == "encoding") return random_.percent(70) ? "text/html" : "application/xhtml+xml";
  if (attribute == "attributename") return "href";
  if (attribute == "shadowrootmode") return "open";
  if (attribute == "type") return "hidden";
  return std::string(random_.percent(85) ? "mark" : random_.pick(kStrays));
}

void MarkupWriter::appendAttribute(std::string& out, std::string_view name,
                                   std::string_view value) {
  static constexpr auto kOddQuotes = std::to_array<Wrapper>(
      {{"=", ""}, {"=`", "`"}, {"=\"", ""}, {"='", "\""}, {" = \"", "\""}, {"==\"", "\""}});
  Wrapper quotes =
      contains(value, "\"") || random_.percent(12) ? Wrapper{"='", "'"} : Wrapper{"=\"", "\""};
  if (random_.percent(10)) quotes = random_.pick(kOddQuotes);
  out += random_.percent(92) ? " " : random_.pick(kGaps);
  out.append(name).append(quotes.before).append(value).append(quotes.after);
}

std::string MarkupWriter::startTag(std::string_view tag, std::string_view ending) {
  std::string out = cat('<', tag);
  if (random_.percent(4)) out = uppercase(out);
  if (tag == "annotation-xml" && random_.percent(60)) {
    appendAttribute(out, "encoding", valueFor("encoding"));
  }
  for (int count = 0; count < 2 && random_.percent(18); ++count) {
    const std::string_view name = attributeFor(tag);
    appendAttribute(out, name, valueFor(name));
  }
  if (!policy_.attributePrefixes.empty() && random_.percent(8)) {
    std::string name = random_.pick(policy_.attributePrefixes);
    appendAttribute(out, name += random_.percent(70) ? "mark" : random_.pick(kStrays), "mark");
  }
  out += ending;
  return out;
}

std::string MarkupWriter::endTag(std::string_view tag) {
  static constexpr auto kOddEndings = wordsOf(" >", "/>", "\n>", " mark>", " ", "x>");
  std::string out = cat("</", tag, random_.percent(90) ? ">" : random_.pick(kOddEndings));
  if (random_.percent(4)) out = uppercase(out);
  return out;
}

std::string MarkupWriter::foreignContext() {
  const bool hasSvg = hasName(policy_.tags, "svg");
  const bool isSvg = hasSvg == hasName(policy_.tags, "math") ? random_.percent(50) : hasSvg;
  std::string out = isSvg ? "<svg>" : "<math>";
  for (size_t left = random_.below(4); left > 0; --left) {
    std::string_view tag = random_.pick(kCrossings);
    for (int tries = 0; tries < 3 && !hasName(policy_.tags, tag); ++tries) {
      tag = random_.pick(kCrossings);
    }
    out += startTag(tag);
  }
  // These two end foreign content in newer parsers only.
  if (random_.percent(12)) out += random_.percent(50) ? "</p>" : "</br>";
  return out;
}

void MarkupWriter::addToAnEnd(std::string& text, std::string_view part, size_t percentInFront) {
  text.insert(random_.percent(percentInFront) ? 0 : text.size(), part);
}

void MarkupWriter::hideInAttribute(std::string& text) {
  const std::string_view tag = anyTag();
  std::string out = cat('<', tag);
  appendAttribute(out, hidingAttributeFor(tag), text);
  text = std::move(out += '>');
}

// <style><a title="</style>TEXT"> holds TEXT as a value or as markup, by how `style` is read.
void MarkupWriter::hideBehindEndTag(std::string& text) {
  std::string_view tag = anyTag();
  if (random_.percent(85)) {
    tag = rawTextTags_.empty() ? random_.pick(kRawTextTags) : random_.pick(rawTextTags_);
  }
  const size_t roll = random_.below(100);
  if (roll < 20) {
    // The other way round: the comment starts within the element and ends within the value.
    text.insert(0, "-->");
    hideInAttribute(text);
    text.insert(0, cat("<!--", endTag(tag)));
  } else {
    text.insert(0, endTag(tag));
    if (roll < 75) {
      hideInAttribute(text);
    } else if (roll < 88) {
      wrap(text, "<!--", "-->");
    } else {
      encode(text);
    }
  }
  text.insert(0, startTag(tag));
}

void MarkupWriter::encode(std::string& text) {
  // Each encoding hides all that came before, so more than one is seldom of use.
  if (encodings_++ > 0 && !random_.percent(20)) return;
  const Wrapper& brackets = random_.pick(kBrackets);
  text = replaceAll(replaceAll(text, ">", brackets.after), "<", brackets.before);
}

void MarkupWriter::step(std::string& text) {
  const size_t roll = random_.below(100);
  if (roll < 26) {
    addToAnEnd(text, startTag(anyTag()), 90);
  } else if (roll < 40) {
    const std::string_view tag = anyTag();
    const std::string start = startTag(tag);
    wrap(text, start, endTag(tag));
  } else if (roll < 51) {
    addToAnEnd(text, endTag(anyTag()), 75);
  } else if (roll < 55) {
    addToAnEnd(text, startTag(anyTag(), "/>"), 80);
  } else if (roll < 60) {
    // A whole element in front, which may leave the parser in another state.
    const std::string_view tag = anyTag();
    text.insert(0, endTag(tag));
    text.insert(0, startTag(tag));
  } else if (roll < 69) {
    text.insert(0, foreignContext());
  } else if (roll < 75) {
    hideInAttribute(text);
  } else if (roll < 81) {
    hideBehindEndTag(text);
  } else if (roll < 87) {
    const Wrapper& comment = random_.pick(kComments);
    wrap(text, comment.before, comment.after);
  } else if (roll < 97) {
    addToAnEnd(text, random_.pick(kStrays), 65);
  } else {
    encode(text);
  }
}

std::string MarkupWriter::trigger() {
  if (random_.percent(70)) return std::string(random_.pick(kTriggers));
  const std::string_view tag = anyTag();
  return cat('<', tag, ' ', random_.pick(kHandlers), "=mark>");
}

std::string MarkupWriter::insideOut(std::string core, size_t steps) {
  core.reserve(core.size() + (steps * 24));
  if (random_.percent(35)) hideBehindEndTag(core);
  for (; steps > 0; --steps) step(core);
  return core;
}

std::string MarkupWriter::link(const UrlPlace& place) {
  std::string out = cat('<', place.tag);
  // Of two attributes with one name, a browser takes the first.
  const bool isTwice = random_.percent(4);
  const bool isFirst = random_.percent(50);
  if (isTwice && !isFirst) appendAttribute(out, place.attribute, "https://host.invalid/");
  std::string name(place.attribute);
  if (random_.percent(5)) name = uppercase(name);
  appendAttribute(out, name, asValueOf(place.attribute, drawUrl(policy_, random_), random_));
  if (isTwice && isFirst) appendAttribute(out, place.attribute, "https://host.invalid/");
  return inParent(place, out + ">mark");
}

std::string MarkupWriter::nest(std::string_view tag) {
  std::string inner = trigger();
  if (random_.percent(40)) inner = insideOut(std::move(inner), random_.below(3));
  if (random_.percent(50)) inner.insert(0, startTag(anyTag()));
  const size_t roll = random_.below(100);
  if (roll >= 50) inner.insert(0, foreignContext());
  if (roll >= 85) inner.insert(0, "<table><caption>");
  if (roll < 65) wrap(inner, "<template>", "</template>");
  std::string out;
  const std::string unit = cat('<', tag, '>');
  const size_t depth = random_.between(kBrowserDepthCap - 8, kBrowserDepthCap + 8);
  for (size_t level = 0; level < depth; ++level) out += unit;
  return out + inner;
}

std::string plainLink(const UrlPlace& place, std::string_view url) {
  return inParent(place, cat('<', place.tag, ' ', place.attribute, "=\"", url, "\">mark"));
}

}  // namespace fuzzer::sanitize
