// Planted outputs that prove, before each run, that no oracle has gone blind or jumpy.
#include <array>

#include "engine/base/text.h"
#include "engine/sanitize/hearing.h"
#include "engine/sanitize/judge.h"

namespace fuzzer::sanitize {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kPolicy =
    R"({"tags":["a","b","div","img","math","mglyph","mtext","svg","table","td","template"],)"
    R"("attributes":{"a":["href"],"img":["srcset"]},"schemes":["https"]})";

struct Control {
  std::string_view name;
  std::optional<Charge> charge;  // The one that it must earn, and no other. None if it is harmless.
  std::string_view output;
  std::string_view tree;  // What the sanitizer judged, if it shows that.
};

constexpr auto kControls = std::to_array<Control>({
    {"text that is not escaped", Charge::kMutates, "<b>x</b>", "t<b>x</b>\0"sv},
    {"an element that changes its namespace", Charge::kMutates, "<math><mtext><table><mglyph>"},
    {"an event handler", Charge::kBreaksPolicy, "<b onclick=marker>x</b>"},
    {"a refused element", Charge::kBreaksPolicy, "<svg><set></set></svg>"},
    {"a refused element in a template", Charge::kBreaksPolicy, "<template><i></i></template>"},
    {"a disguised scheme", Charge::kKeepsUrl, "<a href=' jAva&Tab;script&colon;marker'>x</a>"},
    {"a refused scheme in srcset", Charge::kKeepsUrl, "<img srcset='a 1x, ftp://a.invalid 2x'>"},
    {"escaped text", std::nullopt, "&lt;b&gt;", "t<b\0t>\0"sv},
    {"the implied parts of a table", std::nullopt, "<table><td>x</td></table>"},
    {"allowed URLs", std::nullopt, "<a href='HTTPS://a.invalid'></a><a href='./b:c'></a>"},
});

}  // namespace

std::vector<std::string> Judge::runControls() const {
  const PolicyView policy(kPolicy);
  Tally unused;
  std::vector<std::string> failures;
  for (const Parser parser : {Parser::kHtml5ever, Parser::kParse5}) {
    if (parser == Parser::kParse5 && !indexOfRole(runner_.adapters(), Role::kParser)) continue;
    const Hearing hearing = {runner_, oracles_, parser, {policy, allowancesOf("")}, unused};
    for (const Control& control : kControls) {
      Result result = {.output = std::string(control.output)};
      if (!control.tree.empty()) result.tree = control.tree;
      const auto complaints = hearing.hear("", result);
      if (!complaints) {
        failures.push_back(cat(nameOf(parser), " cannot read ", control.name));
        continue;
      }
      if (control.charge && complaints->empty()) {
        failures.push_back(cat("with ", nameOf(parser), ", the ", nameOf(*control.charge),
                               " oracle misses ", control.name));
      }
      for (const Complaint& complaint : *complaints) {
        if (complaint.fault->charge == control.charge) continue;
        failures.push_back(cat("with ", nameOf(parser), ", the ", nameOf(complaint.fault->charge),
                               " oracle objects to ", control.name));
      }
    }
  }
  return failures;
}

}  // namespace fuzzer::sanitize
