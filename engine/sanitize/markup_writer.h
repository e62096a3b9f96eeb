// Writes the markup of one case, mostly from what its policy allows.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/random.h"
#include "engine/sanitize/hazards.h"
#include "engine/sanitize/policy.h"

namespace fuzzer::sanitize {

class MarkupWriter {
 public:
  MarkupWriter(const Policy& policy, Random& random);

  // An element that no sanitizer should let through as it is.
  std::string trigger();
  // Buries `core` in so many steps, each of which wraps the text or adds to one end.
  std::string insideOut(std::string core, size_t steps);
  // Makes a few edits, most of which insert one of `words`.
  std::string splice(std::string text, std::span<const std::string> words);
  // One element, with a URL whose scheme is hard to read.
  std::string link(const UrlPlace& place);
  // `tag` repeated to about the depth cap, then `template` or foreign content around a trigger.
  std::string nest(std::string_view tag);

 private:
  std::string_view anyTag();
  std::string_view attributeFor(std::string_view tag);
  std::string_view hidingAttributeFor(std::string_view tag);
  std::string valueFor(std::string_view attribute);
  void appendAttribute(std::string& out, std::string_view name, std::string_view value);
  std::string startTag(std::string_view tag, std::string_view ending = ">");
  std::string endTag(std::string_view tag);
  std::string foreignContext();
  void addToAnEnd(std::string& text, std::string_view part, size_t percentInFront);
  void hideInAttribute(std::string& text);
  void hideBehindEndTag(std::string& text);
  void encode(std::string& text);
  void step(std::string& text);

  const Policy& policy_;
  Random& random_;
  // A case draws on few tags, so that an end tag often meets its start tag.
  std::vector<std::string_view> cast_;
  std::vector<std::string_view> rawTextTags_;  // Those that the policy allows.
  size_t encodings_ = 0;
};

// One element with this URL, in double quotes.
std::string plainLink(const UrlPlace& place, std::string_view url);

}  // namespace fuzzer::sanitize
