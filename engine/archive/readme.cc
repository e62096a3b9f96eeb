#include "engine/archive/readme.h"

#include <algorithm>
#include <set>
#include <span>

#include "engine/archive/result_cell.h"
#include "engine/base/error.h"
#include "engine/report/markdown.h"

namespace fuzzer::archive {
namespace {

constexpr std::string_view kYes = "✅";
constexpr std::string_view kNo = "❌";

std::string sectionTitle(std::string_view priority) {
  return cat(toUpper(priority[0]), priority.substr(1), " Priority");
}

std::optional<size_t> toolColumn(const Table& table, std::string_view tool) {
  for (size_t index = 0; index < table.head.cells.size(); ++index) {
    if (labelsTool(table.head.cells[index], tool)) return index;
  }
  return std::nullopt;
}

std::optional<size_t> notesColumn(const Table& table) {
  return table.column({"Parser notes", "Notes"});
}

std::string percentDecoded(std::string_view text) {
  std::string out;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool escape = text[at] == '%' && at + 2 < text.size() && isHexDigit(text[at + 1]) &&
                        isHexDigit(text[at + 2]);
    out += escape ? static_cast<char>(std::stoi(std::string(text.substr(at + 1, 2)), nullptr, 16))
                  : text[at];
    if (escape) at += 2;
  }
  return out;
}

// The case that a link names, relative or as a forge's `blob/<branch>/…` URL. Empty if it names
// none.
std::string linkedCase(std::string_view target, const std::string& casesRoot) {
  std::string path = percentDecoded(target.substr(0, target.find_first_of("#?")));
  if (contains(path, "://")) {
    const size_t root = path.find('/' + casesRoot, path.find("/blob/"));
    path.erase(0, root == std::string::npos ? root : root + 1);
  }
  if (path.starts_with("./")) path.erase(0, 2);
  return path.starts_with(casesRoot) && lowercase(path).ends_with(".css") ? path : "";
}

class ReadmeCheck {
 public:
  ReadmeCheck(const Repository& repository, const std::map<std::string, FiledCase>& cases,
              GateReport& report)
      : repository_(repository),
        cases_(cases),
        report_(report),
        readme_(readText(repository.readme, kMaxMarkdownBytes)),
        name_(repository.nameOf(repository.readme)),
        casesRoot_(cat(split(repository.nameOf(repository.cases), "/")[0], '/')) {}

  size_t run() {
    indexRows();
    std::map<std::string, size_t> linked;
    size_t links = 0;
    for (const MarkdownLink& link : readme_.links) {
      const std::string file = linkedCase(link.target, casesRoot_);
      if (file.empty()) continue;
      ++links;
      const size_t times = ++linked[file];
      if (times == 2) fail("The README must link each case once", file, link, "it is linked again");
      if (times <= 2) checkLink(file, link);
    }
    for (const auto& [file, filed] : cases_) {
      if (belongsInReadme(filed.results) && !linked.contains(file)) {
        report_.fail("The README must link every case that OXC does not accept", file,
                     name_ + " has no link to it");
      }
    }
    return links;
  }

 private:
  struct Place {
    const Table* table;
    const Table::Row* row;
  };

  void fail(std::string_view rule, const std::string& file, const MarkdownLink& link,
            std::string_view what) {
    report_.fail(rule, file, cat(what, " (", name_, ':', link.line + 1, ')'));
  }

  void indexRows() {
    std::set<std::string> ids;
    for (const Section& section : readme_.sections) {
      for (const Table& table : section.tables) {
        const auto idColumn = table.column({"ID"});
        for (const Table::Row& row : table.rows) {
          places_[row.line] = {&table, &row};
          const std::string id = Table::cell(row, idColumn);
          if (!id.empty() && !ids.insert(id).second) {
            report_.fail("README IDs must be unique", name_,
                         cat(id, " is used again on line ", row.line + 1));
          }
        }
      }
    }
  }

  void checkLink(const std::string& file, const MarkdownLink& link) {
    std::error_code unusableName;
    if (contains(file, {"\0", 1}) ||
        !fs::exists(repository_.readme.parent_path() / file, unusableName)) {
      fail("README links must exist", file, link, "there is no such file");
      return;
    }
    const Section& section = readme_.sections[link.section];
    if (std::ranges::none_of(kPriorities, [&](std::string_view priority) {
          return section.level == 2 && equalsIgnoringCase(section.title, sectionTitle(priority)) &&
                 file.starts_with(cat(casesRoot_, priority, '/'));
        })) {
      fail("A link must be under the Priority section of its folder", file, link,
           cat("it is under \"", abridged(section.title, 200), '"'));
    }
    const auto filed = cases_.find(file);
    if (filed == cases_.end()) return;  // Outside the folder that is being checked.
    if (!belongsInReadme(filed->second.results)) {
      fail("The README must not link a case that OXC accepts", file, link,
           "oxc-css-parser accepts it");
    }
    const auto place = places_.find(link.line);
    const Table none;
    const auto [table, row] = place == places_.end() ? Place{&none, &none.head} : place->second;
    checkId(Table::cell(*row, table->column({"ID"})), filed->second, file, link);
    checkMarks(*table, *row, filed->second.results, file, link);
  }

  void checkId(const std::string& id, const FiledCase& filed, const std::string& file,
               const MarkdownLink& link) {
    if (id.empty()) {
      fail("A linked case must have an ID", file, link, "its row has none");
      return;
    }
    if (!lowercase(fs::path(file).stem().string() + '-').starts_with(slugOf(id) + '-')) {
      fail("An ID must start its case's file name", file, link, "its ID is " + id);
    }
    const bool isWellFormed = std::ranges::all_of(
        id, [](char c) { return isDigit(c) || c == '-' || (isLetter(c) && c == toUpper(c)); });
    if (!isWellFormed || !filed.noteTitle.starts_with(id + ':')) {
      fail("A note's title must start with its ID, in capitals, and a colon", file, link,
           cat("its ID is ", id, " and its title is \"", filed.noteTitle, '"'));
    }
  }

  void checkMarks(const Table& table, const Table::Row& row, const Results& results,
                  const std::string& file, const MarkdownLink& link) {
    constexpr std::string_view kMatches = "A README row must match the replay";
    bool needsNotes = false;
    for (const Result& result : results) {
      const auto column = toolColumn(table, result.tool);
      const std::string cell = Table::cell(row, column);
      needsNotes |= cell.starts_with(kNo);
      if (!column) {
        fail("A link must be in a table with a column for every parser", file, link,
             cat("there is none for ", markdown::toolTitle(result.tool)));
      } else if (!cell.starts_with(kYes) && !cell.starts_with(kNo)) {
        if (const auto wrong = checkResultCell(cell, result)) fail(kMatches, file, link, *wrong);
      } else if (cell.starts_with(kYes) ? !parserAccepts(result)
                                        : result.status == Status::kAccepted) {
        fail(kMatches, file, link,
             cat("it has ", cell, ", but ", result.tool, " replays as ", nameOf(result.status)));
      }
    }
    if (needsNotes && Table::cell(row, notesColumn(table)).empty()) {
      fail("A row with ❌ must have Parser notes", file, link, "it has none");
    }
  }

  const Repository& repository_;
  const std::map<std::string, FiledCase>& cases_;
  GateReport& report_;
  MarkdownDocument readme_;
  std::string name_;
  std::string casesRoot_;
  std::map<size_t, Place> places_;  // By line.
};

bool canHold(const Table& table, const Results& results) {
  return table.column({"ID"}) && notesColumn(table) &&
         std::ranges::all_of(results, [&](const Result& result) {
           return toolColumn(table, result.tool).has_value();
         });
}

std::string writeRow(const Table& table, const ReadmeRow& row) {
  std::vector<std::string> cells(table.head.cells.size());
  std::vector<std::string> notes;
  for (const Result& result : row.results) {
    const bool accepts = result.status == Status::kAccepted;
    cells[*toolColumn(table, result.tool)] = accepts ? kYes : kNo;
    if (!accepts)
      notes.push_back(cat(markdown::toolTitle(result.tool), ' ', writeResultCell(result)));
  }
  cells[*notesColumn(table)] = join(notes, "; ");
  std::string& id = cells[*table.column({"ID"})] = row.id;
  // The link goes into the first column that we know nothing else for, or else around the ID.
  const auto free = std::ranges::find(cells, "");
  (free == cells.end() ? id : *free) =
      cat('[', free == cells.end() ? row.id : row.title, "](", row.link, ')');
  return markdown::row(cells);
}

}  // namespace

Repository::Repository(const fs::path& casesFolder, const fs::path& readmeFile)
    : cases((fs::absolute(casesFolder) / "").lexically_normal().parent_path()),
      readme(readmeFile.empty() ? cases.parent_path() / "README.md"
                                : fs::absolute(readmeFile).lexically_normal()) {}

std::string Repository::nameOf(const fs::path& file) const {
  return fs::absolute(file).lexically_normal().lexically_relative(readme.parent_path());
}

bool belongsInReadme(const Results& results) {
  return std::ranges::any_of(results, [](const Result& result) {
    return result.tool == "oxc-css-parser" && result.status != Status::kAccepted;
  });
}

size_t checkReadme(const Repository& repository, const std::map<std::string, FiledCase>& cases,
                   GateReport& report) {
  return ReadmeCheck(repository, cases, report).run();
}

std::string withRows(std::string_view readme, std::span<const ReadmeRow> rows) {
  const ReadmeRow& row = rows.front();
  const std::string text = withUnixNewlines(readme);
  const MarkdownDocument document(text);
  const Section* section = document.section(sectionTitle(row.priority));
  const std::vector<std::string_view> lines = split(text, "\n");
  size_t line = section != nullptr ? section->endLine : lines.size();
  while (line > 0 && trim(lines[line - 1]).empty()) --line;

  std::vector<std::string> titles = {"ID", "Case"};
  for (const Result& result : row.results) titles.emplace_back(markdown::toolTitle(result.tool));
  titles.emplace_back("Parser notes");
  std::string added = cat(section != nullptr ? "" : cat("\n## ", sectionTitle(row.priority), '\n'),
                          '\n', markdown::tableHead(titles));
  const Table fresh{{0, titles}};
  const Table* home = &fresh;
  bool isInFence = document.endsInFence && (section == nullptr || section->endLine == lines.size());
  for (const Table& table :
       section != nullptr ? std::span(section->tables) : std::span<const Table>()) {
    if (!canHold(table, row.results)) continue;
    home = &table;
    line = table.endLine;
    added.clear();
    isInFence = false;
  }
  for (const ReadmeRow& each : rows) added += writeRow(*home, each);
  if (isInFence) throw Error("the README ends in a code block that is not closed");
  const std::string out = cat(join(std::span(lines).first(line), "\n"), '\n', added,
                              join(std::span(lines).subspan(line), "\n"));
  return contains(readme, "\r\n") ? replaceAll(out, "\n", "\r\n") : out;
}

std::string slugOf(std::string_view text) {
  std::string slug;
  for (const char c : text) {
    if (isLetter(c) || isDigit(c)) {
      slug += toLower(c);
    } else if (!slug.empty() && !slug.ends_with('-')) {
      slug += '-';
    }
  }
  if (slug.ends_with('-')) slug.pop_back();
  return slug;
}

}  // namespace fuzzer::archive
