// As much of a Markdown file as a cases repository's rules speak of.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fuzzer::archive {

// The largest README or note: twice the largest stylesheet, which a note quotes.
inline constexpr size_t kMaxMarkdownBytes = size_t{64} << 20;

struct Table {
  struct Row {
    size_t line = 0;
    std::vector<std::string> cells;  // Trimmed, without backticks and link syntax.
  };

  // The first column with one of these titles, in any letter case.
  std::optional<size_t> column(std::initializer_list<std::string_view> titles) const;
  // Empty if the row is short or there is no such column.
  static std::string cell(const Row& row, std::optional<size_t> column);

  Row head;
  std::vector<Row> rows;
  size_t endLine = 0;
};

// From a heading of level 1 or 2 to the next.
struct Section {
  int level = 0;  // Zero before the first heading.
  std::string title;
  size_t endLine = 0;
  bool hasText = false;
  std::vector<Table> tables;
};

struct MarkdownLink {
  std::string target;
  size_t line = 0;
  size_t section = 0;
};

struct MarkdownDocument {
  // Never fails. Lines count from zero, and end in LF, CRLF or CR.
  explicit MarkdownDocument(std::string_view text);

  // The first level-2 section with this title, in any letter case, or null.
  const Section* section(std::string_view title) const;

  std::vector<Section> sections;
  std::vector<MarkdownLink> links;
  std::optional<std::string> firstCssFence;
  bool endsInFence = false;
};

}  // namespace fuzzer::archive
