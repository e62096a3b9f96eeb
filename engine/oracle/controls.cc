#include "engine/oracle/controls.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/oracle/status.h"
#include "engine/sanitize/judge.h"

namespace fuzzer {
namespace {

constexpr std::string_view kRefusal = "(refuses)";

// A tool's answers in turn; the last one is repeated.
using Answers = std::vector<std::string_view>;

struct Control {
  Charge charge;
  Operation operation;
  std::string_view input;
  Answers bad;
  Answers good;
};

std::vector<Control> allControls() {
  using enum Charge;
  using enum Operation;
  return {
      {kFails, kParse, "a{top:0}", {kRefusal}, {""}},
      {kMisparses, kOutline, "a{top:0;left:0}", {"br0,15d2,14"}, {"br0,15d2,8d8,14"}},
      {kChangesTree, kFormat, ".A b{top:.50PX}", {".a b{top:.50PX}"}, {".A  b { top: 0.5px; }"}},
      {kWritesInvalid, kTransform, "a{width:calc(1px)}", {"a{width:1}"}, {"a{width:1px}"}},
      {kRefusesOwnOutput, kTransform, "a { top: 0 }", {"a{top:0}", kRefusal}, {"a{top:0}"}},
      {kIsUnstable, kFormat, "a{top:0}", {"a {top:0}", "a  {top:0}"}, {"a {top:0}"}},
      {kChangesMeaning,
       kTransform,
       ".a{margin:1px;margin-top:2px;color:rgb(255 0 0)}",
       {".a{margin-top:2px;margin:1px;color:red}"},
       {".a{color:red;margin:2px 1px 1px}"}},
  };
}

// One tool that answers as it is told. The browser is the real one.
class PlantedRunner final : public Runner {
 public:
  PlantedRunner(Runner& real, const Answers& answers) : real_(real), answers_(answers) {}

  const std::vector<AdapterSpec>& adapters() const override { return adapters_; }
  bool offers(size_t /*adapter*/, Operation /*operation*/) const override { return true; }
  std::string ask(std::string_view request) override { return real_.ask(request); }
  Result run(const Call& /*call*/) override {
    const std::string_view answer = answers_[std::min(calls_++, answers_.size() - 1)];
    return answer == kRefusal ? Result{Status::kRejected, "planted"}
                              : Result{.output = std::string(answer)};
  }

 private:
  Runner& real_;
  const Answers& answers_;
  std::vector<AdapterSpec> adapters_ = {{"planted"}};
  size_t calls_ = 0;
};

bool isOn(Charge charge, const Oracles& oracles) {
  if (charge == Charge::kFails) return oracles.status;
  if (charge == Charge::kChangesMeaning) return oracles.meaning && oracles.hasBrowser;
  return charge <= Charge::kChangesTree ? oracles.meaning : oracles.roundtrip;
}

std::optional<Charge> chargeOn(const Control& control, const Answers& answers,
                               const Examiner& real) {
  PlantedRunner runner(real.runner(), answers);
  if (control.charge == Charge::kFails) {
    const bool found = isFinding(control.input, parseOne(control.input, runner), real.referee());
    return found ? std::optional(Charge::kFails) : std::nullopt;
  }
  const Objections objections =
      Examiner(runner, real.referee(), real.oracles())
          .examine({{0, control.operation}, control.input}, Patience::kFull);
  return objections.empty() ? std::nullopt : std::optional(objections.front().charge);
}

}  // namespace

std::vector<std::string> runControls(const Examiner& examiner) {
  if (examiner.oracles().sanitizers)
    return sanitize::Judge(examiner.runner(), examiner.oracles()).runControls();
  std::vector<std::string> faults;
  for (const Control& control : allControls()) {
    if (!isOn(control.charge, examiner.oracles())) continue;
    if (chargeOn(control, control.bad, examiner) != control.charge)
      faults.push_back(cat("the ", nameOf(control.charge), " check missed a planted bug"));
    if (chargeOn(control, control.good, examiner))
      faults.push_back(cat("the ", nameOf(control.charge), " check objected to a correct answer"));
  }
  return faults;
}

}  // namespace fuzzer
