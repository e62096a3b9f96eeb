#include "adapters/oxc.h"

#include <oxc_release.h>

#include "adapters/rust/css_fuzzer_rust.h"

namespace fuzzer {
namespace {

class OxcAdapter final : public Adapter {
 public:
  bool offers(Operation operation) const override {
    return operation == Operation::kParse || operation == Operation::kOutline;
  }

  Result run(Operation operation, std::string_view source, std::string_view /*options*/) override {
    const bool wantsOutline = operation == Operation::kOutline;
    if (!offers(operation)) return {Status::kUnsupported};
    constexpr std::array kStatuses = {Status::kAccepted, Status::kAcceptedWithErrors,
                                      Status::kRejected, Status::kCrashed};
    Result result;
    std::string outline;
    const CssFuzzerSink sink = rust::sink(outline);
    const auto outcome = css_fuzzer_oxc_parse(rust::slice(source), rust::sink(result.message),
                                              wantsOutline ? &sink : nullptr);
    if (!outline.empty()) result.output = std::move(outline);
    result.status = kStatuses.at(outcome.status);
    result.recoverableErrors = outcome.recoverableErrors;
    return result;
  }

  Release release() const override { return {"oxc-css-parser", OXC_VERSION, OXC_COMMIT}; }
};

}  // namespace

std::unique_ptr<Adapter> makeOxcAdapter() { return std::make_unique<OxcAdapter>(); }

}  // namespace fuzzer
