#include "engine/grammar/catalog.h"

#include <algorithm>
#include <span>

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/base/text.h"
#include "engine/grammar/syntax_parser.h"

namespace fuzzer::grammar {
namespace {

using Words = std::span<const std::string_view>;

// A statement goes on over indented lines. Comments are whole lines.
std::vector<std::string> statementsOf(std::string_view supplement) {
  std::vector<std::string> statements;
  for (const std::string_view line : split(supplement, "\n")) {
    const std::string_view text = trim(line);
    if (text.empty() || text.starts_with('#')) continue;
    if (isSpace(line.front()) && !statements.empty()) {
      statements.back().append(" ").append(text);
    } else {
      statements.emplace_back(text);
    }
  }
  return statements;
}

std::string nameIn(std::string_view reference) {
  if (!reference.starts_with('<') || !reference.ends_with('>')) {
    throw Error("expected a name in angle brackets, not ", reference);
  }
  return std::string(reference.substr(1, reference.size() - 2));
}

std::string withoutAlternatives(std::string_view syntax, std::string_view unwanted) {
  std::vector<std::string_view> alternatives = split(syntax, " | ");
  for (const std::string_view each : split(unwanted, " | ")) {
    if (std::erase(alternatives, each) == 0) throw Error(each, " is not one of the alternatives");
  }
  return join(alternatives, " | ");
}

class StatementReader {
 public:
  explicit StatementReader(Catalog& catalog) : catalog_(catalog) {}

  void read(std::string_view statement) {
    std::vector<std::string_view> words = split(statement, " ");
    std::erase(words, "");
    if (words.size() < 2) throw Error("the statement is incomplete");
    const Words rest = Words(words).subspan(2);
    if (statement.starts_with('<')) {
      define(nameIn(words[0]), words[1], join(rest, " "));
    } else {
      direct(words[0], words[1], rest);
    }
  }

 private:
  Entry& known(const std::string& name) {
    const auto found = catalog_.entries.find(name);
    if (found == catalog_.entries.end()) throw Error('<', name, "> is not defined");
    return found->second;
  }

  void define(const std::string& name, std::string_view verb, const std::string& syntax) {
    if (verb == "=" || verb == "~=") {
      Entry& entry = catalog_.entries[name];
      (verb == "=" ? entry.syntax : entry.sample) = syntax;
      if (entry.urls.empty() && !url_.empty()) entry.urls.push_back(url_);
      catalog_.supplemented.push_back(name);
    } else if (verb == "|=") {
      known(name).syntax += " | " + syntax;
    } else if (verb == "-=") {
      known(name).syntax = withoutAlternatives(known(name).syntax, syntax);
    } else if (verb == "needs") {
      known(name).needs = syntax;
    } else if (verb == "is" && syntax == "standard") {
      known(name).isStandard = true;
    } else if (verb == "excludes") {
      known(name).excludes = syntax;
    } else if (verb == "forbids") {
      known(name).forbids = syntax;
    } else if (const size_t gap = syntax.find(' '); verb == "binds" && gap != std::string::npos) {
      known(name).boundAs = syntax.substr(0, gap);
      known(name).binds = syntax.substr(gap + 1);
    } else {
      throw Error("expected =, ~=, |=, -=, needs, excludes, forbids, binds or is standard");
    }
  }

  void direct(std::string_view directive, std::string_view value, Words subjects) {
    if (directive == "spec") {
      url_ = value;
    } else if (directive == "quantity") {
      catalog_.quantities.push_back({std::string(value), {subjects.begin(), subjects.end()}});
    } else if (subjects.empty()) {
      throw Error("the statement is incomplete");
    } else {
      for (const std::string_view subject : subjects) annotate(directive, value, subject);
    }
  }

  void annotate(std::string_view directive, std::string_view value, std::string_view subject) {
    if (directive == "weight" && !subject.starts_with('<')) {
      catalog_.keywordWeights[std::string(subject)] = parseWeight(value);
    } else if (directive == "weight") {
      known(nameIn(subject)).weight = parseWeight(value);
    } else if (directive == "tag") {
      known(nameIn(subject)).tags.emplace_back(value);
    } else if (directive == "check") {
      known(nameIn(subject)).check = value;
    } else if (directive == "notable") {
      known(nameIn(subject)).notability = parseWeight(value);
    } else if (directive == "holding") {
      known(nameIn(subject)).holds = value;
    } else if (const auto types = split(value, "->"); directive == "math" && types.size() == 2) {
      catalog_.mathSignatures.push_back(
          {nameIn(subject), std::string(types[0]), std::string(types[1])});
    } else {
      throw Error("the statement is of no known kind");
    }
  }

  Catalog& catalog_;
  std::string url_;
};

}  // namespace

Catalog Catalog::load(const std::filesystem::path& packageRoot) {
  Catalog catalog;
  Json rows = readJson(packageRoot / "build/grammar.json");
  catalog.entries.reserve(2 * rows.size());
  for (Json& row : rows) {
    const auto take = [&row](size_t at) { return std::move(row.at(at).get_ref<std::string&>()); };
    Entry& entry = catalog.entries[take(0)];
    entry.syntax = take(1);
    for (size_t at = 2; at < row.size(); ++at) entry.urls.push_back(take(at));
  }
  catalog.amendFromFolder(packageRoot / "data/grammar");
  return catalog;
}

void Catalog::amendFromFolder(const std::filesystem::path& folder) {
  for (const FoundFile& file : findFiles(folder, ".grammar")) {
    const std::string supplement = readText(file.path);
    try {
      amend(supplement);
    } catch (const Error& error) {
      throw Error(file.path.string(), ": ", error.what());
    }
  }
}

void Catalog::amend(std::string_view supplement) {
  StatementReader reader(*this);
  for (const std::string& statement : statementsOf(supplement)) {
    try {
      reader.read(statement);
    } catch (const Error& error) {
      throw Error(error.what(), ", in: ", statement);
    }
  }
}

std::string_view specSlug(std::string_view url) {
  const std::string_view folder = url.substr(0, url.rfind('/', url.find('#')));
  const std::string_view last = folder.substr(folder.rfind('/') + 1);
  // A spec with a host of its own, such as compat.spec.whatwg.org, goes by the first label.
  return last.substr(0, last.find('.'));
}

}  // namespace fuzzer::grammar
