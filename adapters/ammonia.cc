#include "adapters/ammonia.h"

#include <ammonia_release.h>

#include "adapters/rust/css_fuzzer_rust.h"
#include "engine/sanitize/policy_view.h"

namespace fuzzer {
namespace {

void add(std::string& list, std::string_view name) { list.append(name).push_back('\0'); }

template <class Filter>
std::string listOf(const std::vector<std::string_view>& names, Filter belongs) {
  std::string list;
  for (const std::string_view name : names) {
    if (belongs(name)) add(list, name);
  }
  return list;
}

class AmmoniaAdapter final : public Adapter {
 public:
  bool offers(Operation operation) const override { return operation == Operation::kSanitize; }

  Result run(Operation operation, std::string_view source, std::string_view options) override {
    if (!offers(operation)) return {Status::kUnsupported};
    const sanitize::PolicyView policy(options);
    const auto always = [](std::string_view) { return true; };
    // It has no option for a namespace, but none begins without its root element.
    const std::string tags = listOf(policy.tags, [&](std::string_view tag) {
      return (policy.svg || tag != "svg") && (policy.mathml || tag != "math");
    });
    const std::string removed = listOf(policy.removeWithContent,
                                       [&](std::string_view tag) { return !policy.listsTag(tag); });
    const std::string prefixes = listOf(policy.attributePrefixes, always);
    const std::string schemes = listOf(policy.schemes, always);
    std::string attributes;
    for (const auto& [tag, name] : policy.attributes) {
      add(attributes, tag);
      add(attributes, name);
    }
    const CssFuzzerAmmoniaPolicy mapped = {
        rust::slice(tags),    rust::slice(attributes), rust::slice(prefixes), rust::slice(schemes),
        rust::slice(removed), policy.relativeUrls,     policy.comments};
    std::string text;
    if (!css_fuzzer_ammonia_clean(rust::slice(source), &mapped, rust::sink(text))) {
      return {Status::kCrashed, std::move(text)};
    }
    return {.output = std::move(text)};
  }

  Release release() const override { return {"ammonia", AMMONIA_VERSION}; }
};

}  // namespace

std::unique_ptr<Adapter> makeAmmoniaAdapter() { return std::make_unique<AmmoniaAdapter>(); }

}  // namespace fuzzer
