#include "engine/report/gate.h"

namespace fuzzer {

GateReport::GateReport(std::string_view subject)
    : row_({{"type", "gate"},
            {"subject", subject},
            {"passed", true},
            {"counts", Json::object()},
            {"problems", Json::array()},
            {"remarks", Json::array()}}) {}

void GateReport::fail(std::string_view rule, std::string_view file, std::string_view message) {
  row_["passed"] = false;
  row_["problems"].push_back({{"rule", rule}, {"file", file}, {"message", message}});
}

void GateReport::remark(std::string_view rule, std::string_view file, std::string_view message) {
  row_["remarks"].push_back({{"rule", rule}, {"file", file}, {"message", message}});
}

}  // namespace fuzzer
