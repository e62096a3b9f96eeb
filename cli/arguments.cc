#include "cli/arguments.h"

#include <version.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "engine/base/error.h"

namespace fuzzer::cli {
namespace {

constexpr OptionSpec kJson{"json", OptionKind::kSwitch, "Print JSON Lines, and nothing else"};

OptionSpecs optionsOf(const Command& command) { return command.options + OptionSpecs{kJson}; }

std::string valueName(OptionKind kind) {
  switch (kind) {
    case OptionKind::kPath:
      return "PATH";
    case OptionKind::kList:
      return "A,B";
    case OptionKind::kNamed:
      return "NAME=WHAT";
    case OptionKind::kText:
      return "TEXT";
    default:
      return "N";
  }
}

void declare(CLI::App& program, const Command& command) {
  CLI::App& app = *program.add_subcommand(std::string(command.name), std::string(command.summary));
  app.footer(cat("Example:\n  css-fuzzer ", command.name, ' ', command.example));
  for (const OptionSpec& spec : optionsOf(command)) {
    const std::string help = spec.helpWithDefault();
    if (spec.kind == OptionKind::kSwitch) {
      app.add_flag(cat("--", spec.name))->description(help);
    } else if (spec.kind == OptionKind::kOperand || spec.kind == OptionKind::kOperands) {
      CLI::Option* option = app.add_option(std::string(spec.name));
      option->description(help)->type_name("PATH")->required();
      if (spec.kind == OptionKind::kOperands) option->expected(1, -1)->allow_extra_args();
    } else {
      CLI::Option* option = app.add_option(cat("--", spec.name));
      option->description(help)->type_name(valueName(spec.kind));
      if (spec.kind == OptionKind::kNamed) option->take_all();
    }
  }
}

// CLI11 is more lenient than we promise to be: it lets a switch repeat or have a value, and takes
// the next option for a missing value.
void checkStrictly(const Command& command, const std::vector<std::string>& arguments) {
  const OptionSpecs specs = optionsOf(command);
  std::vector<std::string_view> seen;
  for (size_t index = 1; index < arguments.size(); ++index) {
    const std::string_view word = arguments[index];
    if (!word.starts_with("--")) continue;
    const std::string_view flag = word.substr(0, word.find('='));
    const auto spec = std::ranges::find(specs, flag.substr(2), &OptionSpec::name);
    if (flag == "--help" || flag == "--version") return;
    if (spec == specs.end()) {
      throw Error(command.name, " has no option ", flag, "; see css-fuzzer ", command.name,
                  " --help");
    }
    if (std::ranges::count(seen, flag) > 0) throw Error(flag, " is given twice");
    if (spec->kind != OptionKind::kNamed) seen.push_back(flag);
    const bool valueFollows =
        index + 1 < arguments.size() && !arguments[index + 1].starts_with("--");
    if (spec->kind == OptionKind::kSwitch) {
      if (flag != word) throw Error(flag, " takes no value");
    } else if (flag == word ? !valueFollows : word.size() == flag.size() + 1) {
      throw Error(flag, " needs a value");
    }
  }
}

}  // namespace

Request parseArguments(std::vector<std::string> arguments) {
  std::erase(arguments, "--");
  const auto isGeneral = [](const std::string& word) {
    return word == "--help" || word == "-h" || word == "--version";
  };
  if (arguments.empty() || (arguments[0].starts_with('-') && !isGeneral(arguments[0]))) {
    arguments.insert(arguments.begin(), "fuzz");
  }
  if (arguments[0] == "run") arguments[0] = "fuzz";

  Request request;
  if (std::ranges::count(arguments, "--version") > 0) return {.reply = CSS_FUZZER_VERSION "\n"};
  CLI::App program("Finds bugs in CSS parsers, formatters and minifiers, and in HTML sanitizers.",
                   "css-fuzzer");
  program.add_flag("--version")->description("Print the version and exit");
  program.require_subcommand(0, 1);
  program.footer("Example:\n  css-fuzzer fuzz --no-spec-corpus --iterations 10000 --minimize");
  for (const Command& command : allCommands()) declare(program, command);
  if (!isGeneral(arguments[0])) {
    request.command = &commandNamed(arguments[0]);
    checkStrictly(*request.command, arguments);
  }
  try {
    program.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    return {.reply = program.help()};
  } catch (const CLI::RequiredError& error) {
    throw Error("a path is missing (", error.what(), "); see css-fuzzer ", arguments[0], " --help");
  } catch (const CLI::ParseError& error) {
    throw Error(error.what());
  }
  for (const CLI::Option* option : program.get_subcommands().front()->parse_order()) {
    request.options[option->get_single_name()] = join(option->results(), kNamedSeparator);
  }
  request.json = request.options.erase("json") > 0;
  return request;
}

}  // namespace fuzzer::cli
