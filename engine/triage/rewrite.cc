#include "engine/triage/rewrite.h"

#include "engine/base/text.h"

namespace fuzzer {

Rewrite describeRewrite(std::string_view reduced, const Objection& objection) {
  return {std::string(reduced), cat("turns ", trim(reduced), " into ", *objection.result.output)};
}

}  // namespace fuzzer
