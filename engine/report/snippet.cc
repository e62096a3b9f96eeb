#include "engine/report/snippet.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "engine/base/text.h"

namespace fuzzer {
namespace {

// How to call an npm package as js/tools/ does. The calls are expressions in the source, named
// after its syntax, and in `options`.
struct Recipe {
  std::string_view package;
  std::string_view companion;  // Another package to install.
  std::string_view preamble;
  std::string_view parse;
  std::string_view write;  // Its `format`, `transform` or `sanitize`, if that is another call.
};

constexpr auto kRecipes = std::to_array<Recipe>({
    {"postcss", "", R"(import postcss from "postcss";)",
     "postcss.parse(css, { map: false }).toString()"},
    {"prettier", "", R"(import * as prettier from "prettier";)",
     R"(prettier.__debug.parse(css, { parser: "css" }))",
     R"(prettier.format(css, { parser: "css", ...options }))"},
    {"lightningcss", "", R"(import * as lightningcss from "lightningcss";)",
     R"(lightningcss.transform({ filename: "input.css", code: Buffer.from(css) }).code.toString())",
     "lightningcss\n  .transform({ filename: \"input.css\", code: Buffer.from(css), ...options })\n"
     "  .code.toString()"},
    {"css-tree", "", R"(import * as csstree from "css-tree";)",
     "csstree.generate(csstree.parse(css, { onParseError: (e) => console.log(e.message) }))",
     "csstree.generate(csstree.parse(css))"},
    {"csso", "", R"(import { minify } from "csso";)", "minify(css).css"},
    {"cssnano", "postcss", "import cssnano from \"cssnano\";\nimport postcss from \"postcss\";",
     "postcss([cssnano({ preset: [\"default\", { overrideBrowserslist: \"defaults\" }] })])\n"
     "  .process(css, { from: undefined, map: false })\n  .then((result) => result.css)"},
    {"esbuild", "", R"(import * as esbuild from "esbuild";)",
     "esbuild.transform(css, { loader: \"css\" })\n"
     "  .then(({ warnings, code }) => [...warnings.map((w) => w.text), code].join(\"\\n\"))",
     R"(esbuild.transform(css, { loader: "css", minify: true }).then(({ code }) => code))"},
    {"@biomejs/wasm-nodejs", "@biomejs/js-api",
     "import { Biome } from \"@biomejs/js-api/nodejs\";\n\nconst biome = new Biome();\n"
     "const { projectKey } = biome.openProject(\"/\");",
     "{\n  const result = biome.formatContent(projectKey, css, { filePath: \"input.css\" });\n"
     "  for (const { description } of result.diagnostics) console.log(description);\n"
     "  return result.content;\n}"},
});

constexpr std::string_view kOxc = "oxc-css-parser";

constexpr std::string_view kPostcssOutline = R"(postcss.parse(css, { map: false }).walk((node) => {
  const { start, end } = node.source;
  console.log(node.type, JSON.stringify(css.slice(start.offset, end?.offset)));
});
)";

constexpr std::string_view kOxcOutline = R"(
fn show(css: &str, statements: &[Statement]) {
    for statement in statements {
        let (kind, span, block) = match statement {
            Statement::AtRule(it) => ("at-rule", &it.span, it.block.as_ref()),
            Statement::QualifiedRule(it) => ("rule", &it.span, Some(&it.block)),
            Statement::UnknownQualifiedRule(it) => ("rule", &it.span, Some(&it.block)),
            Statement::KeyframeBlock(it) => ("rule", &it.span, Some(&it.block)),
            Statement::Declaration(it) => ("declaration", &it.span, None),
            _ => continue,
        };
        println!("{kind} {:?}", &css[span.start as usize..span.end as usize]);
        block.inspect(|block| show(css, &block.statements));
    }
}
)";

std::string rustLiteral(std::string_view text) {
  std::string out = "\"";
  for (size_t offset = 0; offset < text.size();) {
    const char32_t c = takeCodePoint(text, offset);
    if (c == '\n') {
      out += "\\n";
    } else if (c >= ' ' && c <= '~') {
      out += cat(c == '"' || c == '\\' ? "\\" : "", static_cast<char>(c));
    } else {
      std::array<char, 8> digits{};
      char* end = std::to_chars(digits.begin(), digits.end(), uint32_t{c}, 16).ptr;
      out += cat("\\u{", std::string_view(digits.data(), end), '}');
    }
  }
  return out + '"';
}

// Whether a version or commit may stand in a command line.
bool isPlainWord(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) {
    return isLetter(c) || isDigit(c) || contains(".+-", {&c, 1});
  });
}

std::string pinned(std::string_view package, std::string_view joint, std::string_view version) {
  return isPlainWord(version) ? cat(package, joint, version) : cat(package);
}

std::string commitRemark(const Install& install) {
  return isPlainWord(install.gitHead)
             ? cat("// Found in a checkout at commit ", install.gitHead, ".\n")
             : "";
}

bool writes(const Exhibit& exhibit) {
  return exhibit.operation == "format" || exhibit.operation == "transform" ||
         exhibit.operation == "sanitize";
}

// What follows the imports.
std::string nodeBody(const Exhibit& exhibit, std::string_view parse, std::string_view write) {
  const std::string& source = exhibit.syntax;
  const bool reparses = exhibit.check == "reparse" && exhibit.operation != "format";
  const std::string name = writes(exhibit) ? exhibit.operation : "parse";
  std::string call(writes(exhibit) ? write : parse);
  std::string code = cat("\nconst ", source, " = ", asciiJson(exhibit.source), ";\n");
  if (exhibit.check == "outline") return code + std::string(kPostcssOutline);
  if (exhibit.options.empty()) {
    call = replaceAll(replaceAll(call, ", ...options", ""), ", options)", ", {})");
  }
  if (contains(call, "options")) code += cat("const options = ", asciiJson(exhibit.options), ";\n");
  code += cat("const ", name, " = (", source, ") => ", call, ";\n");
  if (reparses && writes(exhibit)) code += cat("const parse = (", source, ") => ", parse, ";\n");
  if (exhibit.kind == "leniency")
    return cat(code, "\nawait ", name, '(', source, ");\nconsole.log(\"accepted\");\n");
  if (exhibit.check != "reparse" && exhibit.check != "stability") {
    return cat(code, "\nconsole.log(await ", name, '(', source, "));",
               exhibit.kind == "hang" ? " // Hangs." : "", '\n');
  }
  return cat(code, "\nconst output = await ", name, '(', source, ");\nconsole.log(output);\n",
             "console.log(await ", reparses ? "parse" : name, "(output)); // ",
             exhibit.check == "reparse" ? "Fails" : "Differs", ".\n");
}

Snippet forPackage(const Exhibit& exhibit, const Recipe& recipe, const Install& install,
                   const CampaignRecord& campaign) {
  std::string packages = pinned(recipe.package, "@", install.version);
  if (!recipe.companion.empty())
    packages += ' ' + pinned(recipe.companion, "@", campaign.installOf(recipe.companion).version);
  const std::string_view write = recipe.write.empty() ? recipe.parse : recipe.write;
  Exhibit shown = exhibit;
  // Prettier's parser has no public entry, and what fails in it fails in `format` too.
  if (recipe.package == "prettier" && exhibit.kind != "leniency") shown.operation = "format";
  return {"js", cat("// npm install ", packages, " && node repro.mjs\n", commitRemark(install),
                    recipe.preamble, '\n', nodeBody(shown, recipe.parse, write))};
}

Snippet forModule(const Exhibit& exhibit, const Install& install) {
  const std::string& source = exhibit.syntax;
  const std::string write =
      cat("Promise.resolve(tool.", exhibit.operation, '(', source,
          ", options))\n  .then((result) => result?.code ?? result?.css ?? result)\n"
          "  .then((output) => (output instanceof Uint8Array ? Buffer.from(output).toString() : "
          "output))");
  return {"js", cat("// node repro.mjs\n", commitRemark(install),
                    "import { pathToFileURL } from \"node:url\";\n\n"
                    "const loaded = await import(pathToFileURL(",
                    asciiJson(install.location), "));\nconst tool = loaded.default?.",
                    exhibit.operation == "sanitize" ? "sanitize" : "parse",
                    " ? loaded.default : loaded;\n",
                    nodeBody(exhibit, cat("tool.parse(", source, ')'), write))};
}

Snippet forOxc(const Exhibit& exhibit, const Install& install) {
  const bool isOutline = exhibit.check == "outline";
  return {"rust", cat("// cargo add --ignore-rust-version ", pinned(kOxc, "@=", install.version),
                      " && cargo run --ignore-rust-version\n", commitRemark(install),
                      "use oxc_css_parser::{Allocator, Parser, Syntax, ast::*};\n\n"
                      "fn main() {\n    let css = ",
                      rustLiteral(exhibit.source),
                      ";\n    let allocator = Allocator::default();\n"
                      "    let mut parser = Parser::new(&allocator, css, Syntax::Css);\n"
                      "    match parser.parse::<Stylesheet>() {\n        ",
                      isOutline ? "Ok(sheet) => show(css, &sheet.statements)"
                                : "Ok(_) => println!(\"accepted\")",
                      ",\n        Err(error) => println!(\"rejected: {}\", error.kind),\n    }\n"
                      "    for error in parser.recoverable_errors() {\n"
                      "        println!(\"recoverable error: {}\", error.kind);\n    }\n}\n",
                      isOutline ? kOxcOutline : "")};
}

Snippet forProgram(const Exhibit& exhibit, const std::string& command) {
  const auto request = [&](std::string_view operation, const std::string& source) {
    Json fields = {{"operation", operation}, {"source", source}};
    if (operation != "parse" && !exhibit.options.empty()) fields["options"] = exhibit.options;
    return cat("  ", shellWord(asciiJson(fields)), " \\\n");
  };
  std::string requests = request(exhibit.operation, exhibit.source);
  if (exhibit.output && (exhibit.check == "reparse" || exhibit.check == "stability"))
    requests += request(exhibit.operation == "format" ? "format" : "parse", *exhibit.output);
  return {"sh", cat("# In the folder where the campaign ran.\nprintf '%s\\n' \\\n", requests,
                    "  | sh -c ", shellWord(command), '\n')};
}

// The folder of an install is no module, though a module may lie in a package that we know.
bool isScript(const fs::path& path) {
  constexpr auto kExtensions = std::to_array({".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"});
  return std::ranges::count(kExtensions, path.extension()) > 0;
}

}  // namespace

std::string shellWord(std::string_view text) {
  return cat('\'', replaceAll(text, "'", R"('\'')"), '\'');
}

Snippet snippetFor(const Exhibit& exhibit, const CampaignRecord& campaign) {
  if (!writes(exhibit) && exhibit.operation != "parse" && exhibit.operation != "outline") return {};
  const Install install = campaign.installOf(exhibit.tool);
  std::string package = install.packageName;
  if (package.empty()) package = exhibit.tool == "prettier-css" ? "prettier" : exhibit.tool;
  if (package == kOxc) return forOxc(exhibit, install);
  if (isScript(install.location)) return forModule(exhibit, install);
  if (const auto* recipe = std::ranges::find(kRecipes, package, &Recipe::package);
      recipe != kRecipes.end()) {
    return forPackage(exhibit, *recipe, install, campaign);
  }
  if (!install.location.empty()) return forModule(exhibit, install);
  // A program's "package" is its command line. A sanitizer without a recipe is no program.
  const bool isProgram = !install.packageName.empty() && exhibit.syntax == "css";
  return isProgram ? forProgram(exhibit, install.packageName) : Snippet();
}

}  // namespace fuzzer
