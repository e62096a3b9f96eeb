#include "engine/oracle/oracle.h"

#include <array>

#include "engine/base/error.h"
#include "engine/oracle/output.h"
#include "engine/oracle/regression.h"
#include "engine/oracle/roundtrip.h"
#include "engine/oracle/status.h"

namespace fuzzer {

const Result* Finding::find(Status status) const {
  if (objections.empty()) return findStatus(results, status);
  return objections.front().result.status == status ? &objections.front().result : nullptr;
}

Oracle oracleNamed(std::string_view name) {
  static constexpr std::array<std::pair<std::string_view, Oracle>, 4> kOracles = {{
      {"chosen", judgeChosen},
      {"regression", judgeRegressions},
      {"lightning-roundtrip", judgeLightningRoundTrip},
      {"prettier-roundtrip", judgePrettierRoundTrip},
  }};
  for (const auto& [known, oracle] : kOracles) {
    if (known == name) return oracle;
  }
  throw Error("there is no oracle named ", name);
}

}  // namespace fuzzer
