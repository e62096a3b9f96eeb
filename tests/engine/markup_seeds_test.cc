#include <gtest/gtest.h>

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/sanitize/markup_generator.h"

namespace fuzzer::sanitize {
namespace {

using Sources = std::vector<std::string>;

class MarkupSeeds : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(folder_); }

  fs::path save(const std::string& name, std::string_view text) const {
    replaceFile(folder_ / name, text);
    return folder_ / name;
  }

  static Sources sourcesAt(const fs::path& path) {
    Sources sources;
    for (const MarkupSeed& seed : readMarkupSeeds(path)) sources.push_back(seed.source);
    return sources;
  }

  // The same whether saved plainly, or with a BOM, CRLF and a name in capitals.
  Sources read(std::string name, std::string_view text) const {
    const Sources sources = sourcesAt(save(name, text));
    std::ranges::transform(name, name.begin(), toUpper);
    EXPECT_EQ(sourcesAt(save(name, cat(kBom, replaceAll(text, "\n", "\r\n")))), sources);
    return sources;
  }

  static std::string refusalAt(const fs::path& path) {
    try {
      return join(sourcesAt(path), "\n");
    } catch (const Error& error) {
      return error.what();
    }
  }

  fs::path folder_ = fs::path(testing::TempDir()) / cat("markup seeds ", getpid());
};

TEST_F(MarkupSeeds, ReadsFixturesWithoutRunningThem) {
  EXPECT_EQ(read("expect.mjs", R"(// payload: "no"
    export default [
      { "title": "payload", "payload": "<b title=\"a\">\n\u00e9\ud834\udd1e\ud834</b>", "expected": ["no"] },
      { /* payload: 'no' */ payload: '<i>\'\x41\u{42}' + `
</i>`, expected: "payload: 'no'", },
    ];)"),
            (Sources{"<b title=\"a\">\né𝄞\uFFFD</b>", "<i>'AB\n</i>"}));
  EXPECT_EQ(read("a.json", R"([{"payload": "<p>\/"}])"), Sources{"<p>/"});
}

TEST_F(MarkupSeeds, ReadsVectors) {
  EXPECT_EQ(read("vectors.txt",
                 "<div id=\"1\"><b>one\ntwo</b>//[\"'`-->]]>]</div>\n\n"
                 "<DIV ID=\"2\"><div id=\"a\">three</div>//[\"'`-->]]>]</div>\n"),
            (Sources{"<b>one\ntwo</b>", "<div id=\"a\">three</div>"}));
}

TEST_F(MarkupSeeds, ReadsTreeTestsWithTheirConfigurations) {
  const std::string text = R"(#data
<p>one
# two</p><a href="//{{host}}/">
#config
{ "elements": ["P", {"name": "a", "attributes": [{"name": "href"}]}, 1],
  "attributes": ["id"], "comments": true }
#document
| <p>

#data
<b id=a lang=b onclick=mark><i><u><script>
#config
{"removeElements": ["i"], "replaceWithChildrenElements": ["u"], "removeAttributes": ["id"]}

#data
<q>
#config
{ malformed

#data
<s>

)";
  EXPECT_EQ(read("a.sub.dat", text),
            (Sources{"<p>one\n# two</p><a href=\"//host.invalid/\">",
                     "<b id=a lang=b onclick=mark><i><u><script>", "<q>", "<s>"}));
  const auto seeds = readMarkupSeeds(save("no extension", text));
  const Names schemes = {"http", "https", "mailto"};
  EXPECT_EQ(seeds.at(0).policy, (Policy{.tags = {"a", "p"},
                                        .attributes = {{"*", {"id"}}, {"a", {"href"}}},
                                        .schemes = schemes,
                                        .disallowed = Disposal::kRemove,
                                        .comments = true}
                                     .text()));
  EXPECT_EQ(seeds.at(1).policy, (Policy{.tags = {"b"},
                                        .attributes = {{"*", {"lang"}}},
                                        .schemes = schemes,
                                        .removeWithContent = {"i"}}
                                     .text()));
  EXPECT_EQ(seeds.at(2).policy, "");
}

TEST_F(MarkupSeeds, ReadsLines) {
  EXPECT_EQ(read("dharma.txt", "<b>\n\n <i>\n"), (Sources{"<b>", " <i>"}));
}

TEST_F(MarkupSeeds, ReadsAFolderInOrderWithoutWhatIsHidden) {
  save("b/one.html", "<b>\r\n<i>");
  save("a", "<p>");
  save("helper.js", "/'/");
  save(".git/index", "\xFF");
  EXPECT_EQ(sourcesAt(folder_), (Sources{"<p>", "<b>\r\n<i>"}));
}

TEST_F(MarkupSeeds, NamesWhatIsWrong) {
  EXPECT_PRED2(contains, refusalAt(folder_ / "absent"), "absent does not exist");
  EXPECT_PRED2(contains, refusalAt(save("a.txt", " \n")), "a.txt holds no seeds");
  EXPECT_PRED2(contains, refusalAt(save("a.dat", "<p>")), "a.dat: it has no #data line");
  EXPECT_PRED2(contains, refusalAt(save("a.mjs", "[\n{payload: f()}]")),
               "a.mjs: line 2: a payload");
  EXPECT_PRED2(contains, refusalAt(save("a.mjs", "{payload: 'a'.b}")), "no string literal");
  EXPECT_PRED2(contains, refusalAt(save("a.mjs", "{payload: `${a}`}")), "has code in it");
  EXPECT_PRED2(contains, refusalAt(save("a.mjs", "{payload: 'a\\")), "does not end");
  EXPECT_PRED2(contains, refusalAt(save("a.mjs", "{payload: '\\u{'}")), "escape is malformed");
  EXPECT_PRED2(contains,
               refusalAt(save("a.txt", "<div id=\"1\">a//[\"'`-->]]>]</div><div id=\"2\">b")),
               "vector 2 has no end");
}

TEST_F(MarkupSeeds, RefusesAConfigurationPastItsLimits) {
  const std::string start = "#data\n<p>\n#config\n{\"a\":";
  EXPECT_EQ(refusalAt(save("a.dat", cat(start, std::string(199, '['), std::string(199, ']'), '}'))),
            "<p>");
  EXPECT_PRED2(contains, refusalAt(save("a.dat", start + std::string(30'000, '['))),
               "a.dat: a #config nests deeper than 200 levels");
  EXPECT_PRED2(contains, refusalAt(save("a.dat", start + std::string(70'000, ' '))),
               "a.dat: a #config is larger than the limit of 64 KiB");
}

}  // namespace
}  // namespace fuzzer::sanitize
