#include "engine/sanitize/markup_pieces.h"

#include "engine/base/text.h"

namespace fuzzer::sanitize {
namespace {

class Scanner {
 public:
  explicit Scanner(std::string_view source) : source_(source) {}

  bool isDone() const { return at_ >= source_.size(); }

  Piece next() {
    Piece piece{.whole = {at_, at_}};
    if (peek() == '<' && isLetter(peek(1))) {
      piece.type = Piece::Type::kStartTag;
      readTag(piece, 1);
    } else if (peek() == '<' && peek(1) == '/' && isLetter(peek(2))) {
      piece.type = Piece::Type::kEndTag;
      readTag(piece, 2);
    } else if (peek() == '<' && (peek(1) == '!' || peek(1) == '?')) {
      piece.type = Piece::Type::kComment;
      skipPast(source_.substr(at_).starts_with("<!--") ? "-->" : ">");
    } else {
      ++at_;
      takeWhile([](char c) { return c != '<'; });
    }
    piece.whole.end = at_;
    return piece;
  }

 private:
  static bool endsName(char c) { return isSpace(c) || c == '/' || c == '>'; }

  char peek(size_t ahead = 0) const {
    return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0';
  }

  template <class Test>
  Extent takeWhile(const Test& test) {
    const uint32_t begin = at_;
    while (!isDone() && test(source_[at_])) ++at_;
    return {begin, at_};
  }

  void skipPast(std::string_view end) {
    const size_t found = source_.find(end, at_);
    at_ = found == std::string_view::npos ? source_.size() : found + end.size();
  }

  void readTag(Piece& piece, uint32_t opener) {
    at_ += opener;
    piece.name = takeWhile([](char c) { return !endsName(c); });
    while (true) {
      const Extent gap = takeWhile([](char c) { return isSpace(c) || c == '/'; });
      if (isDone() || peek() == '>') break;
      piece.attributes.push_back(readAttribute(gap.begin));
    }
    if (!isDone()) ++at_;
  }

  Piece::Attribute readAttribute(uint32_t begin) {
    const uint32_t nameBegin = at_++;
    const Extent name{nameBegin, takeWhile([](char c) { return !endsName(c) && c != '='; }).end};
    takeWhile(isSpace);
    if (peek() != '=') {
      at_ = name.end;
      return {{begin, at_}, name, {at_, at_}, {at_, at_}};
    }
    ++at_;
    const uint32_t valueBegin = takeWhile(isSpace).end;
    Extent value;
    if (const char quote = peek(); quote == '"' || quote == '\'') {
      ++at_;
      value = takeWhile([quote](char c) { return c != quote; });
      if (!isDone()) ++at_;
    } else {
      value = takeWhile([](char c) { return !isSpace(c) && c != '>'; });
    }
    return {{begin, at_}, name, value, {valueBegin, at_}};
  }

  std::string_view source_;
  uint32_t at_ = 0;
};

}  // namespace

std::vector<Piece> piecesOf(std::string_view source) {
  std::vector<Piece> pieces;
  for (Scanner scanner(source); !scanner.isDone();) pieces.push_back(scanner.next());
  return pieces;
}

MarkupNames namesIn(std::string_view source) {
  MarkupNames names;
  for (const Piece& piece : piecesOf(source)) {
    const std::string tag = lowercase(piece.name.in(source));
    if (isName(tag) && tag != "script") names.tags.push_back(tag);
    for (const Piece::Attribute& attribute : piece.attributes) {
      const std::string name = lowercase(attribute.name.in(source));
      if (isName(name) && !name.starts_with("on")) names.attributes.push_back(name);
    }
  }
  sortNames(names.tags);
  sortNames(names.attributes);
  return names;
}

}  // namespace fuzzer::sanitize
