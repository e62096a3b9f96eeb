#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/base/json.h"

namespace fuzzer {

// What a `verify-*` command has found.
class GateReport {
 public:
  // `subject` reads well before "verification passed".
  explicit GateReport(std::string_view subject);

  void count(const std::string& name, uint64_t value) { row_["counts"][name] = value; }
  // `file` is whatever breaks the rule: a path, a spec or a case.
  void fail(std::string_view rule, std::string_view file, std::string_view message);
  // Listed, but no reason to fail.
  void remark(std::string_view rule, std::string_view file, std::string_view message);

  bool passed() const { return row_["passed"]; }
  const Json& row() const { return row_; }

 private:
  Json row_;
};

}  // namespace fuzzer
