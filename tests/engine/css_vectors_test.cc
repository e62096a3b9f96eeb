// The tokenizer and the tree against two public suites: css-parsing-tests and css-tokenizer-tests.

#include <gtest/gtest.h>

#include <array>
#include <cstdio>
#include <functional>
#include <memory>

#include "engine/base/json.h"
#include "engine/base/text.h"
#include "engine/css/an_plus_b.h"
#include "engine/css/tree.h"

namespace fuzzer::css {
namespace {

using enum TokenKind;

// The vectors follow an older draft. These are the ones that today's contradicts, by how their
// input starts.
struct Contradiction {
  std::string_view file;
  std::string_view input;
  std::string_view reason;
};

constexpr std::string_view kRanges = "unicode ranges are no longer tokens outside unicode-range";
constexpr std::string_view kMatchers = "~=, |=, ^=, $=, *= and || are no longer single tokens";
constexpr std::string_view kControls = "U+0080 and U+0081 are no longer ident code points";
constexpr std::string_view kSemicolonEnds = "a declaration now ends at a semicolon";
constexpr std::string_view kNesting = "a block may now hold qualified rules";

constexpr auto kContradictions = std::to_array<Contradiction>({
    {"component_value_list", "\\- red0", kControls},
    {"component_value_list", "u+1 U+10", kRanges},
    {"component_value_list", "u+? ", kRanges},
    {"component_value_list", "u+?? ", kRanges},
    {"component_value_list", "u+??? ", kRanges},
    {"component_value_list", "u+???? ", kRanges},
    {"component_value_list", "u+????? ", kRanges},
    {"component_value_list", "u+?????? ", kRanges},
    {"component_value_list", "u+1-2 ", kRanges},
    {"component_value_list", "ù+12 ", kRanges},
    {"component_value_list", "~=|=", kMatchers},
    {"component_value_list", "a:not([href^=", kMatchers},
    {"one_declaration", "foo:;", kSemicolonEnds},
    {"declaration_list", "@ media", kNesting},
});

Json error(std::string_view what) { return Json::array({"error", what}); }

std::string_view numberType(const Token& token) { return token.isInteger ? "integer" : "number"; }

Json componentsOf(const Tree& tree, Range range, Json list = Json::array());

Json componentAt(const Tree& tree, uint32_t at) {
  const Token& token = tree[at];
  const auto named = [&](std::string_view kind) { return Json::array({kind, tree.value(at)}); };
  const auto numeric = [&](std::string_view kind) {
    return Json::array({kind, tree.text(at).substr(0, token.valueBegin - token.begin),
                        tree.number(at), numberType(token)});
  };
  const auto block = [&](Json start) {
    return componentsOf(tree, tree.inside(at), std::move(start));
  };
  switch (token.kind) {
    case kIdent:
      return named("ident");
    case kAtKeyword:
      return named("at-keyword");
    case kString:
      return named("string");
    case kUrl:
      return named("url");
    case kHash:
      return Json::array({"hash", tree.value(at), token.isId ? "id" : "unrestricted"});
    case kBadString:
      return error("bad-string");
    case kBadUrl:
      return error("bad-url");
    case kNumber:
      return numeric("number");
    case kPercentage:
      return numeric("percentage");
    case kDimension: {
      Json dimension = numeric("dimension");
      dimension.push_back(tree.value(at));
      return dimension;
    }
    case kWhitespace:
      return " ";
    case kFunction:
      return block(named("function"));
    case kOpenParen:
      return block(Json::array({"()"}));
    case kOpenSquare:
      return block(Json::array({"[]"}));
    case kOpenCurly:
      return block(Json::array({"{}"}));
    default:
      return token.isCloser() ? error(tree.text(at)) : Json(tree.text(at));
  }
}

Json componentsOf(const Tree& tree, Range range, Json list) {
  for (uint32_t at = range.begin; at < range.end; at = tree.after(at)) {
    const Token& token = tree[at];
    if (token.kind != kComment) list.push_back(componentAt(tree, at));
    if (token.isUnclosed && token.kind == kString) list.push_back(error("eof-in-string"));
    if (token.isUnclosed && token.kind == kUrl) list.push_back(error("eof-in-url"));
  }
  return list;
}

Json itemsOf(const Tree& tree) {
  Json list = Json::array();
  for (const uint32_t index : tree.children(kNone)) {
    const Item& item = tree.items()[index];
    const std::string name = tree.value(item.tokens.begin);
    const Json head = componentsOf(tree, item.head);
    const Json block = item.hasBlock() ? componentsOf(tree, tree.inside(item.block)) : Json();
    const std::array byKind{
        Json::array({"at-rule", name, head, block}), Json::array({"qualified rule", head, block}),
        Json::array({"declaration", name, head, item.isImportant}), error("invalid")};
    list.push_back(byKind.at(static_cast<size_t>(item.kind)));
  }
  return list;
}

Json onlyOne(const Json& list) {
  if (list.size() == 1) return list.front();
  return error(list.empty() ? "empty" : "extra-input");
}

// Outside a stylesheet `<!--` and `-->` are ordinary tokens, as they are in a block.
Json rulesOf(std::string_view source) { return itemsOf(Tree(source, Entry::kBlockContents)); }

void expectVectors(std::string_view file, const std::function<Json(std::string_view)>& read) {
  const std::filesystem::path path =
      cat(SOURCE_DIR "/../shared/data/syntax-vectors/", file, ".json");
  if (!std::filesystem::exists(path)) GTEST_SKIP() << path << " is absent";
  const Json vectors = readJson(path);
  ASSERT_FALSE(vectors.empty());
  for (size_t at = 0; at < vectors.size(); at += 2) {
    const std::string input = vectors[at];
    const auto* const known = std::ranges::find_if(kContradictions, [&](const Contradiction& each) {
      return each.file == file && input.starts_with(each.input);
    });
    const Json actual = read(input);
    if (known == kContradictions.end()) {
      EXPECT_TRUE(actual == vectors[at + 1])
          << input << "\n got " << actual.dump() << "\nwant " << vectors[at + 1].dump();
    } else {
      EXPECT_FALSE(actual == vectors[at + 1]) << input << " passes, though " << known->reason;
    }
  }
}

TEST(SyntaxVectors, ComponentValueList) {
  expectVectors("component_value_list", [](std::string_view source) {
    const Tree tree(source);
    return componentsOf(tree, tree.all());
  });
}

TEST(SyntaxVectors, OneComponentValue) {
  expectVectors("one_component_value", [](std::string_view source) {
    const Tree tree(source);
    return onlyOne(componentsOf(tree, tree.trimmed(tree.all())));
  });
}

TEST(SyntaxVectors, Stylesheet) {
  expectVectors("stylesheet", [](std::string_view source) { return itemsOf(Tree(source)); });
}

TEST(SyntaxVectors, BlocksContents) { expectVectors("blocks_contents", rulesOf); }
TEST(SyntaxVectors, DeclarationList) { expectVectors("declaration_list", rulesOf); }
TEST(SyntaxVectors, RuleList) { expectVectors("rule_list", rulesOf); }

TEST(SyntaxVectors, OneRule) {
  expectVectors("one_rule", [](std::string_view source) { return onlyOne(rulesOf(source)); });
}

TEST(SyntaxVectors, OneDeclaration) {
  expectVectors("one_declaration", [](std::string_view source) {
    const Tree tree(source, Entry::kBlockContents);
    const uint32_t first = tree.skipTrivia(tree.all());
    if (first == tree.size()) return error("empty");
    return tree[first].kind == kIdent ? itemsOf(tree).front() : error("invalid");
  });
}

TEST(SyntaxVectors, AnPlusB) {
  expectVectors("An+B", [](std::string_view source) {
    const Tree tree(source);
    const auto read = readAnPlusB(tree, tree.all());
    return read ? Json::array({read->step, read->offset}) : Json();
  });
}

Json tokenizerCorpus() {
  constexpr const char* kCommand =
      "node -e 'console.log(JSON.stringify(require(process.argv[1]).testCorpus))' \"" SOURCE_DIR
      "/node_modules/@rmenke/css-tokenizer-tests/index.cjs\"";
  // NOLINTNEXTLINE(bugprone-command-processor): the command is a constant.
  const std::unique_ptr<FILE, int (*)(FILE*)> output(popen(kCommand, "r"), pclose);
  return output ? Json::parse(output.get()) : Json();
}

// In the order of TokenKind.
constexpr auto kTokenTypes = std::to_array<std::string_view>(
    {"ident",   "function", "at-keyword", "hash",       "string",    "bad-string", "url",
     "bad-url", "delim",    "number",     "percentage", "dimension", "whitespace", "comment",
     "CDO",     "CDC",      "colon",      "semicolon",  "comma",     "[",          "]",
     "(",       ")",        "{",          "}"});

void expectToken(const Tree& tree, uint32_t at, const Json& expected) {
  const Token& token = tree[at];
  EXPECT_EQ(
      cat(kTokenTypes.at(static_cast<size_t>(token.kind)), token.kind == kComment ? "" : "-token"),
      expected.at("type").get<std::string>());
  EXPECT_EQ(tree.text(at), expected.at("raw").get<std::string>());
  const std::string_view hashType = token.isId ? "id" : "unrestricted";
  const Json actual{{"value", token.isNumeric() ? Json(tree.number(at)) : Json(tree.value(at))},
                    {"unit", tree.value(at)},
                    {"type", token.kind == kHash ? hashType : numberType(token)},
                    {"signCharacter", tree.text(at).substr(0, 1)}};
  for (const auto& [key, value] : expected.at("structured").items()) {
    EXPECT_TRUE(actual.at(key) == value) << key << ": " << actual.at(key) << ", not " << value;
  }
}

TEST(TokenizerTests, AllPass) {
  const Json corpus = tokenizerCorpus();
  ASSERT_GT(corpus.size(), 250U);
  for (const auto& [name, test] : corpus.items()) {
    SCOPED_TRACE(name);
    const std::string source = test.at("css");
    const Tree tree(source);
    const Json& tokens = test.at("tokens");
    ASSERT_EQ(tree.size(), tokens.size());
    for (uint32_t at = 0; at < tree.size(); ++at) expectToken(tree, at, tokens[at]);
  }
}

}  // namespace
}  // namespace fuzzer::css
