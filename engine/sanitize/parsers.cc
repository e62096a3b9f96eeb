#include "engine/sanitize/parsers.h"

#include <array>

#include "adapters/rust/css_fuzzer_rust.h"
#include "engine/base/error.h"
#include "engine/base/json.h"

namespace fuzzer::sanitize {
namespace {

std::optional<std::string> parseWithParse5(std::string_view html, Runner& runner) {
  const auto adapter = indexOfRole(runner.adapters(), Role::kParser);
  if (!adapter) return std::nullopt;
  return runner.run({.adapter = *adapter, .source = html, .operation = Operation::kOutline}).output;
}

std::optional<std::string> parseWithChromium(std::string_view html, Runner& runner) {
  const Json reply =
      Json::parse(runner.ask(cat(R"({"fragments":[)", jsonLine(html), "]}")), nullptr, false);
  if (!reply.is_object()) throw Error("the browser's answer is not JSON");
  if (reply.contains("error")) throw Error(textAt(reply, "error"));
  const Json& tree = reply.at("answers").at(0);
  return tree.is_string() ? std::optional(tree.get<std::string>()) : std::nullopt;
}

}  // namespace

std::string_view nameOf(Parser parser) {
  constexpr std::array<std::string_view, 3> kNames = {"html5ever", "parse5", "Chromium"};
  return kNames.at(static_cast<size_t>(parser));
}

std::optional<std::string> parseWithHtml5ever(std::string_view html) {
  std::string tree;
  if (!css_fuzzer_html_parse(rust::slice(html), rust::sink(tree))) return std::nullopt;
  return tree;
}

std::optional<std::string> parseWith(Parser parser, std::string_view html, Runner& runner) {
  if (parser == Parser::kHtml5ever) return parseWithHtml5ever(html);
  return parser == Parser::kParse5 ? parseWithParse5(html, runner)
                                   : parseWithChromium(html, runner);
}

}  // namespace fuzzer::sanitize
