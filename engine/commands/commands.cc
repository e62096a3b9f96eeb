#include "engine/commands/commands.h"

#include "engine/base/error.h"

namespace fuzzer {
namespace {

using enum OptionKind;

std::vector<Command> makeCommands() {
  const OptionSpecs syntax = {{"syntax", kText, "The syntax of the cases; only css", "css"}};
  const OptionSpecs seed = {{"seed", kSeed, "The same seed gives the same cases", "1"}};
  const OptionSpecs corpus = {
      {"no-spec-corpus", kSwitch, "Use only the grammar and the curated seeds"},
  };
  const OptionSpecs tools =
      syntax + OptionSpecs{
                   {"timeout-ms", kCount,
                    "When a call is a hang (default: 2000, and 1000 more for each 100 kB)"},
                   {"adapters", kList, "The tools to run (default: all four)"},
               };
  const OptionSpecs jobs = {{"jobs", kCount, "How many lanes to run (default: the cores)"}};
  const OptionSpecs reduction = {
      {"minimize-attempts", kCount, "Stop after so many candidates (default: at a fixed point)"},
      {"byte-minimize", kSwitch, "Also delete single characters"},
  };
  const OptionSpecs minimize =
      OptionSpecs{{"minimize", kSwitch, "Reduce each finding"}} + reduction;

  return {
      {"fuzz", "Run generated cases through the parsers, and write each disagreement",
       "--no-spec-corpus --iterations 10000 --minimize --out findings/first",
       seed +
           OptionSpecs{{"iterations", kCount, "How many cases", "100"},
                       {"out", kPath, "The folder for findings", "findings/cases"}} +
           minimize + corpus + tools + jobs,
       commands::fuzz},
      {"generate", "Print generated cases", "--no-spec-corpus --seed 7 --count 5",
       seed + OptionSpecs{{"count", kCount, "How many cases", "1"}} + corpus + syntax,
       commands::generate},
      {"replay", "Show what each parser makes of a file, or of each .css file in a folder",
       "--dir findings/first",
       OptionSpecs{{"file", kPath, "A stylesheet"}, {"dir", kPath, "A folder of stylesheets"}} +
           tools + jobs,
       commands::replay},
      {"reduce", "Shrink a stylesheet for as long as the parsers answer the same",
       "--file big.css --out small.css",
       OptionSpecs{{"file", kPath, "The stylesheet (required)"},
                   {"out", kPath, "The file to write (default: standard output)"}} +
           reduction + tools,
       commands::reduce},
      {"bench-adapters", "Time each parser", "--generated 1000 --iterations 10",
       OptionSpecs{{"iterations", kCount, "How often to parse each text", "5"},
                   {"source", kText, "The CSS to parse (default: one small rule)"},
                   {"dir", kPath, "Parse this file, or each .css file in this folder"},
                   {"generated", kCount, "Parse so many generated cases"}} +
           seed + tools,
       commands::benchAdapters},
  };
}

}  // namespace

std::span<const Command> allCommands() {
  static const std::vector<Command> kCommands = makeCommands();
  return kCommands;
}

const Command& commandNamed(std::string_view name) {
  for (const Command& command : allCommands()) {
    if (command.name == name) return command;
  }
  throw Error("there is no command named ", name, "; see css-fuzzer --help");
}

}  // namespace fuzzer
