// A cases repository's README: an index of the cases that OXC does not cleanly accept.
// docs/cases.md has its rules.
#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "engine/archive/markdown_document.h"
#include "engine/base/files.h"
#include "engine/lanes/adapter.h"
#include "engine/report/gate.h"

namespace fuzzer::archive {

inline constexpr std::array<std::string_view, 3> kPriorities = {"high", "medium", "low"};

struct FiledCase {
  Results results;
  std::string noteTitle;  // The sidecar's first level-1 heading.
};

struct Repository {
  // `readme` may be empty: README.md beside the cases' folder.
  Repository(const fs::path& casesFolder, const fs::path& readme);
  // A path as the README and our messages spell it.
  std::string nameOf(const fs::path& file) const;

  fs::path cases;
  fs::path readme;
};

bool belongsInReadme(const Results& results);

// `cases` is by Repository::nameOf. Returns the number of links to cases.
size_t checkReadme(const Repository& repository, const std::map<std::string, FiledCase>& cases,
                   GateReport& report);

struct ReadmeRow {
  std::string id;
  std::string priority;
  std::string link;
  std::string title;  // Markdown.
  Results results;
};

// The README with these rows, which have one priority, added to its table in that table's own
// columns. Adds the section and the table if they are missing, and changes nothing else. Throws an
// Error if the rows would be lost in an unclosed code block.
std::string withRows(std::string_view readme, std::span<const ReadmeRow> rows);

// "OXC-001: Foo" gives "oxc-001-foo".
std::string slugOf(std::string_view text);

}  // namespace fuzzer::archive
