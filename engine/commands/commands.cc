#include "engine/commands/commands.h"

#include "engine/base/error.h"
#include "engine/commands/report.h"

namespace fuzzer {
namespace {

using enum OptionKind;

constexpr OptionSpec kBaseline{
    "baseline", kText, "Report only what another install of this adapter's tool does worse"};

OptionSpecs adapterOptions() {
  return {
      {"adapter", kNamed, "Add a tool: ./module.mjs, cmd:PROGRAM, TOOL or TOOL@PATH. Repeatable"},
      {"adapters", kList, "The tools to run (default: our four, and those added)"},
      {"local-tools", kSwitch, "Use this project's postcss, Prettier and lightningcss"},
  };
}

std::vector<Command> makeCommands() {
  const OptionSpecs syntax = {{"syntax", kText, "The syntax of the cases; only css", "css"}};
  const OptionSpecs seed = {{"seed", kSeed, "The same seed gives the same cases", "1"}};
  const OptionSpecs corpusFile = {
      {"spec-corpus", kPath, "The spec examples", "data/specs/examples.json"},
      {"max-spec-corpus-age-hours", kCount, "Do not use an older corpus", "72"},
  };
  const OptionSpecs corpus =
      corpusFile + OptionSpecs{
                       {"no-spec-corpus", kSwitch, "Use only the grammar and the curated seeds"},
                       {"max-spec-examples", kCount, "Use only the first so many usable examples"},
                   };
  const OptionSpecs families = {{"families", kPath, "A file of issue families, tried before ours"}};
  const OptionSpecs indexUrl = {
      {"index-url", kText, "A mirror of the CSS drafts, with the external specs too"}};
  const OptionSpecs readme = {
      {"readme", kPath, "The repository's index (default: README.md beside the cases)"}};
  const OptionSpecs tools =
      syntax + adapterOptions() + families +
      OptionSpecs{
          {"config", kPath,
           "A file of adapter options (default: css-fuzzer.config.json, if it is there)"},
          {"timeout-ms", kCount,
           "When a call is a hang (default: 2000, and 1000 more for each 100 kB)"},
      };
  const OptionSpecs comparison = {
      kBaseline, {"tool", kText, "The adapter to hold against it (default: its other install)"}};
  const OptionSpecs jobs = {{"jobs", kCount, "How many lanes to run (default: the cores)"}};
  const OptionSpecs browser = {
      {"chromium", kPath, "The browser (default: $CSS_FUZZER_CHROMIUM, or chromium on PATH)"},
      {"no-browser", kSwitch, "Judge without Chromium"}};
  const auto oracles = [](std::string_view fallback) {
    return OptionSpecs{{"oracles", kList, "Any of spec, status, roundtrip and meaning", fallback}};
  };
  const OptionSpecs reduction = reductionOptions();
  const OptionSpecs minimize =
      OptionSpecs{{"minimize", kSwitch, "Reduce each finding"}} + reduction;
  const OptionSpecs campaign =
      seed + OptionSpecs{{"known-dir", kPath, "Skip what the cases in this folder cover"}} +
      minimize + corpus + tools + jobs;
  const OptionSpecs roundTrip =
      OptionSpecs{{"count", kCount, "How many cases", "1000"},
                  {"out", kPath, "The folder for mismatches (default: write none)"},
                  {"tool", kText, "Test the output of this adapter instead"}} +
      campaign;
  const OptionSpecs search =
      OptionSpecs{{"known", kPath, "An earlier causes.json, whose causes do not fail this run"},
                  {"ignore", kPath, "A file of causes to pass over, each with its reason"},
                  {"fail-on", kList, "Only these tools' causes fail this run"},
                  {"private", kSwitch,
                   "Take the seed from $CSS_FUZZER_SECRET, and publish only hashes and counts"},
                  {"recipient", kList,
                   "The age public keys that a private run's findings are encrypted to"}} +
      reportOptions();
  constexpr std::string_view kCases = "../css-parser-fuzzer-cases/cases";

  return {
      {"hunt", "Find as many distinct bugs as the time allows, and write a report of them",
       "--time 10m",
       OptionSpecs{
           {"time", kText,
            "How long, such as 90s or 2h (default: 10m, or what a resumed hunt has left)"},
           {"out", kPath, "The folder to write (default: findings/hunt-<time>)"},
           {"resume", kSwitch, "Go on with the hunt in --out, or with the latest"},
           {"seed", kSeed, "Where the search starts (default: at random)"},
           {"shard", kText, "This machine's part, as i/n; see merge"},
           {"focus", kText, "Only this tool, spec (css-color-5), at-rule (@scope) or property"},
           {"corpus", kPath, "Mutate and splice these stylesheets too"},
           {"dict", kPath, "An AFL dictionary of words to put in"},
           {"seed-pass", kSwitch, "Run the same cases every time, for pull requests"},
           {"iterations", kCount, "How many cases a seed pass has", "2000"},
           {"without", kList, "Turn off guidance, or techniques of it, to measure them"}} +
           search + corpus + tools + browser + jobs,
       commands::hunt},
      {"fuzz-sanitizer",
       "Find markup that an HTML sanitizer lets through, or that mutates after it",
       "--adapter mine=./my-sanitizer.mjs --time 1m",
       OptionSpecs{
           {"adapter", kNamed,
            "Test this sanitizer: ./module.mjs, cmd:PROGRAM or TOOL@PATH. Repeatable"},
           {"adapters", kList,
            "Of dompurify, sanitize-html, xss and ammonia (default: those added, or else those "
            "installed)"},
           {"iterations", kCount, "How many cases, unless --time is given", "20000"},
           {"time", kText, "How long, such as 90s or 10m"},
           {"out", kPath, "The folder to write (default: findings/sanitizer-<time>)"},
           {"seed", kSeed, "The same seed gives the same cases (default: at random)"},
           {"shard", kText, "Run only this part of the cases, as i/n; see merge"},
           {"seed-pass", kSwitch, "Run the seeds under fixed policies, for pull requests"},
           {"policy", kPath, "Your own policy, as JSON (default: one at random for each case)"},
           {"seeds", kPath, "A file or folder of markup to start from"},
           {"dict", kPath, "An AFL dictionary of words to put in"},
           {"strict", kSwitch, "Fail on any difference when the output is parsed again"},
           {"show-markup", kSwitch, "Put the markup into rows too, and not only into files"},
           {"timeout-ms", kCount, "When a call is a hang (default: 2000)"}} +
           search + browser + jobs,
       commands::fuzzSanitizer},
      {"fuzz", "Run generated cases through the tools, and write those that show a bug",
       "--no-spec-corpus --iterations 10000 --minimize --out findings/first",
       OptionSpecs{{"iterations", kCount, "How many cases", "100"},
                   {"out", kPath, "The folder for findings", "findings/cases"},
                   {"per-cause", kCount, "Write at most so many findings for each cause"},
                   {"shard", kText, "Run only this part of the cases, as i/n; see merge"},
                   {"no-files", kSwitch, "Report findings without writing them"}} +
           oracles("status") + campaign + comparison + browser,
       commands::fuzz},
      {"merge", "Make one campaign folder of several, such as the shards of a run",
       "shards --out findings/all",
       OptionSpecs{{"dirs", kOperands, "Campaign folders, or folders that hold them"},
                   {"out", kPath, "The folder to write (required)"},
                   {"known-dir", kPath, "The filed cases that shards of fuzz were given"}} +
           tools + comparison + browser + jobs,
       commands::merge},
      {"check", "Judge your own stylesheets, and find the tools' bugs that they meet",
       "src/styles vendor/reset.css",
       OptionSpecs{{"paths", kOperands, "Stylesheets, or folders of them"},
                   {"targets", kText, "A browserslist query that minifiers also run under"}} +
           oracles("spec,status,roundtrip,meaning") + tools + browser + jobs,
       commands::check},
      {"compare", "Tell whether two stylesheets, or two folders of them, mean the same",
       "src/app.css dist/app.min.css",
       OptionSpecs{{"before", kOperand, "A stylesheet, or a folder of them"},
                   {"after", kOperand, "The other; files in folders are paired by their paths"}} +
           browser + jobs,
       commands::compare},
      {"generate", "Print generated cases", "--no-spec-corpus --seed 7 --count 5",
       seed + OptionSpecs{{"count", kCount, "How many cases", "1"}} + oracles("status") + corpus +
           syntax,
       commands::generate},
      {"replay", "Show what each parser makes of a file, or of each .css file in a folder",
       "--dir findings/first",
       OptionSpecs{{"file", kPath, "A stylesheet"}, {"dir", kPath, "A folder of stylesheets"}} +
           tools + comparison + browser + jobs,
       commands::replay},
      {"reduce", "Shrink a stylesheet for as long as the tools answer the same",
       "--file big.css --out small.css",
       OptionSpecs{{"file", kPath, "The stylesheet (required)"},
                   {"out", kPath, "The file to write (default: standard output)"}} +
           reduction + tools + browser,
       commands::reduce},
      {"report", "Write a campaign's report.html, with a ready issue for each cause",
       "findings/first --junit junit.xml",
       OptionSpecs{{"dir", kOperand, "A campaign's folder"}} + reportOptions(), commands::report},
      {"bench-adapters", "Time each parser", "--generated 1000 --iterations 10",
       OptionSpecs{{"iterations", kCount, "How often to parse each text", "5"},
                   {"source", kText, "The CSS to parse (default: one small rule)"},
                   {"dir", kPath, "Parse this file, or each .css file in this folder"},
                   {"generated", kCount, "Parse so many generated cases"}} +
           seed + tools,
       commands::benchAdapters},
      {"fetch-specs", "Fetch the index of the CSS drafts, and their examples", "--download",
       OptionSpecs{{"out", kPath, "The folder for the corpus", "data/specs"},
                   {"download", kSwitch, "Download the specs too, and extract their examples"},
                   {"slugs", kList, "These specs, or all (default: the latest and the required)"},
                   {"max-examples-per-spec", kCount, "Keep only the first so many of each spec"},
                   {"allow-fetch-failures", kSwitch, "Succeed even if some specs are missing"}} +
           indexUrl,
       commands::fetchSpecs},
      {"promote", "File a finding as a case, with its note and its README row",
       "findings/cases/css-1-0123456789.json --cases-dir ../cases-repo/cases --priority low",
       OptionSpecs{{"finding", kOperand, "A finding's .json or .css file, or a folder of them"},
                   {"cases-dir", kPath, "The folder of filed cases (required)"},
                   {"priority", kText, "high, medium or low (required)"},
                   {"title", kText, "The case's title (default: the first objection)"}} +
           readme + tools + jobs,
       commands::promote},
      {"verify-spec-corpus", "Check that the corpus is fresh, whole and current",
       "--max-spec-corpus-age-hours 24",
       corpusFile + OptionSpecs{{"spec-index", kPath,
                                 "The index (default: csswg-index.json beside the corpus)"}},
       commands::verifySpecCorpus},
      {"verify-generator-coverage", "Check that generated cases reach the specs and tags",
       "--require-selected-specs",
       seed +
           OptionSpecs{{"count", kCount, "How many cases; 50000 with the next option", "10000"},
                       {"require-selected-specs", kSwitch, "Require each spec of the corpus"}} +
           corpus + syntax,
       commands::verifyGeneratorCoverage},
      {"verify-lightning-roundtrip", "Check that lightningcss's output still parses",
       "--no-spec-corpus --minimize --out findings/lightning", roundTrip,
       commands::verifyLightningRoundTrip},
      {"verify-prettier-roundtrip", "Check that Prettier formats, and that its output still parses",
       "--no-spec-corpus --minimize --out findings/prettier", roundTrip,
       commands::verifyPrettierRoundTrip},
      {"verify-findings-known", "Check that filed cases cover a campaign's findings",
       "--findings-dir findings/cases --known-dir ../cases-repo/cases",
       OptionSpecs{{"findings-dir", kPath, "The findings"},
                   {"dir", kPath, "The same as --findings-dir"},
                   {"known-dir", kPath, "The filed cases", kCases}} +
           tools + jobs,
       commands::verifyFindingsKnown},
      {"verify-cases", "Check a cases repository: cases, notes and README",
       "--dir ../cases-repo/cases --check-minimized",
       OptionSpecs{
           {"dir", kPath, "The filed cases"},
           {"cases-dir", kPath, "The same as --dir"},
           {"check-minimized", kSwitch, "Fail if a rule, declaration or list item can go"}} +
           readme + reduction + tools + jobs,
       commands::verifyCases},
      {"verify-report-ready", "Run every gate and campaign in turn",
       "--cases-dir ../cases-repo/cases",
       OptionSpecs{
           {"cases-dir", kPath, "The filed cases", kCases},
           {"cases-readme", kPath, "Their index (default: README.md beside them)"},
           {"seed", kSeed, "The campaigns' seed", "238000"},
           {"iterations", kCount, "How many cases to fuzz", "5000"},
           {"roundtrip-count", kCount, "How many cases for each round trip", "1000"},
           {"timeout-ms", kCount, "When a call is a hang", "1500"},
           {"minimize-attempts", kCount, "The cap for verify-cases", "80"},
           {"out-root", kPath, "The folder for findings (default: findings/report-ready-<time>)"},
           {"skip-fetch-specs", kSwitch, "Use the corpus that is there"}} +
           indexUrl + families + jobs,
       commands::verifyReportReady},
  };
}

}  // namespace

OptionSpecs reductionOptions() {
  return {
      {"minimize-attempts", kCount, "Stop after so many candidates (default: at a fixed point)"},
      {"byte-minimize", kSwitch, "Also cut through tokens and across brackets"},
  };
}

OptionSpecs configOptions() { return adapterOptions() + OptionSpecs{kBaseline}; }

std::span<const Command> allCommands() {
  // Never destroyed: in the addon, a command may still be running at process.exit().
  static const auto* const kCommands = new std::vector<Command>(makeCommands());
  return *kCommands;
}

const Command& commandNamed(std::string_view name) {
  for (const Command& command : allCommands()) {
    if (command.name == name) return command;
  }
  throw Error("there is no command named ", name, "; see css-fuzzer --help");
}

}  // namespace fuzzer
