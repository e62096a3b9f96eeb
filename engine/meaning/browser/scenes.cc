#include "engine/meaning/browser/scenes.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "engine/base/text.h"
#include "engine/meaning/browser/feature_query.h"
#include "engine/meaning/browser/words.h"

namespace fuzzer::meaning::browser {
namespace {

using css::kNone;
using css::TokenKind;

constexpr size_t kMaxScenes = 160;
constexpr size_t kMaxStagedBytes = 64 << 20;
constexpr double kMaxSize = 100'000;
constexpr double kContainerFontSize = 18;

using Change = std::function<void(Scene&)>;
// The ways to set up one test. The first makes it pass, if any does.
using Choices = std::vector<Change>;

Choices sizeChoices(const FeatureQuery& query) {
  const bool isHeight = query.feature == "height";
  const int height = Scene().height;
  const double scale = query.feature == "aspect-ratio" ? height : 1;
  Choices choices;
  for (const auto& bound : query.bounds) {
    if (!bound.number) continue;
    const double edge = *bound.number * scale;
    for (const double size : {std::ceil(edge) - 1, std::round(edge), std::floor(edge) + 1}) {
      if (size < 1 || size > kMaxSize) continue;
      choices.insert(
          query.passes(fixed(size / scale, 6)) ? choices.begin() : choices.end(),
          [=](Scene& scene) { (isHeight ? scene.height : scene.width) = static_cast<int>(size); });
    }
  }
  return choices;
}

Choices pretendedChoices(const FeatureQuery& query) {
  std::vector<std::string> values;
  if (query.bounds.empty()) values = {"1", "0"};
  for (const auto& bound : query.bounds) {
    if (!bound.number) {
      values.push_back(bound.keyword);
      continue;
    }
    const double step =
        contains(query.feature, "resolution") || contains(query.feature, "ratio") ? 0.1 : 1;
    for (const double value : {*bound.number - step, *bound.number, *bound.number + step}) {
      if (value >= 0 && value <= kMaxSize) values.push_back(numberText(value));
    }
  }
  Choices choices;
  for (const std::string& value : values) {
    choices.insert(
        query.passes(value) ? choices.begin() : choices.end(),
        [value, name = query.feature](Scene& scene) { scene.pretence.features[name] = value; });
  }
  return choices;
}

class Scriptwriter {
 public:
  explicit Scriptwriter(const Sheets& sheets) : sheets_(sheets) {
    std::array<std::set<std::string>, 2> forceable;
    forEachCondition([&](const Sheet& sheet, uint32_t index) {
      const Part& part = sheet.parts[index];
      if (part.name != "media") {
        forceable[&sheet == sheets_[1]].insert(part.spelling);
        return;
      }
      for (const uint32_t test : testsIn(sheet.tree, sheet.item(index).head)) {
        const auto query = FeatureQuery::read(sheet.tree, test, kMediaFontSize);
        if (query && !query->isPlain()) opaqueFeatures_.insert(query->feature);
      }
    });
    // A condition that one sheet respells would hold in only the other.
    mayForce_ = forceable[0] == forceable[1];
  }

  Script write() {
    add({}, "");
    addForDeclarations();
    forEachCondition([&](const Sheet& sheet, uint32_t index) { addFor(sheet, index); });
    return std::move(script_);
  }

 private:
  void forEachCondition(const std::function<void(const Sheet&, uint32_t)>& visit) const {
    for (const Sheet* sheet : sheets_) {
      for (uint32_t index = 0; index < sheet->size(); ++index) {
        const Part& part = sheet->parts[index];
        if (part.isLive && part.role == Role::kCondition) visit(*sheet, index);
      }
    }
  }

  void add(const Scene& scene, const std::string& trigger) {
    auto known = places_.find(scene);
    if (known == places_.end()) {
      const bool isNewText = !pretences_.contains(scene.pretence) && !pretences_.empty();
      const size_t bytes = (pretences_.size() + 1) * 2 * sheets_[0]->tree.source().size();
      if (places_.size() >= kMaxScenes || (isNewText && bytes > kMaxStagedBytes)) {
        script_.isComplete = false;
        return;
      }
      pretences_.insert(scene.pretence);
      known = places_.emplace(scene, places_.size()).first;
      script_.entries.push_back({scene, {trigger}});
      if (trigger.empty()) script_.entries.back().triggers.clear();
    }
    auto& triggers = script_.entries[known->second].triggers;
    if (!triggers.empty()) triggers.insert(trigger);
  }

  void addForDeclarations() {
    std::set<std::string> undefined;
    std::set<std::string> defined;
    bool hasImportant = false;
    bool hasLightDark = false;
    for (const Sheet* sheet : sheets_) {
      for (uint32_t index = 0; index < sheet->size(); ++index) {
        if (sheet->parts[index].role != Role::kDeclaration) continue;
        hasImportant |= sheet->item(index).isImportant;
        hasLightDark |= contains(sheet->parts[index].spelling, "light-dark(");
        defined.insert(sheet->parts[index].name);
        if (sheet == sheets_[0]) undefined.merge(variablesIn(sheet->tree, sheet->item(index).head));
      }
    }
    if (hasImportant) add({.hasInlineStyles = true}, "");
    if (hasLightDark) add({.isDark = true}, "");
    std::erase_if(undefined, [&](const std::string& name) { return defined.contains(name); });
    // A large sheet's undefined variables are hooks with fallbacks, and not worth three scenes.
    if (undefined.empty() || sheets_[0]->size() > kSmallSheet) return;
    for (const std::string_view unit : {"px", "", "#"}) {
      Scene scene;
      for (const std::string& name : undefined) {
        const size_t count = 2 + scene.variables.size();
        scene.variables[name] = unit == "#" ? cat("rgb(", count * 20, " 9 99)") : cat(count, unit);
      }
      add(scene, "");
    }
  }

  Choices choicesFor(const Sheet& sheet, uint32_t test, bool isMedia) const {
    const css::Tree& tree = sheet.tree;
    if (!isMedia && tree.is(test, TokenKind::kFunction, "style")) return styleChoices(tree, test);
    const auto query =
        FeatureQuery::read(tree, test, isMedia ? kMediaFontSize : kContainerFontSize);
    if (!query || !sheet.isUnderstood(test)) return {};
    if (query->feature == "orientation") {
      const Change upright = [](Scene& scene) { scene.height = scene.width + 100; };
      const Change wide = [](Scene& scene) { scene.height = std::min(scene.height, scene.width); };
      return query->passes("portrait") ? Choices{upright, wide} : Choices{wide, upright};
    }
    if (isOneOf(query->feature, "width height aspect-ratio")) return sizeChoices(*query);
    if (!isMedia || opaqueFeatures_.contains(query->feature)) return {};
    return pretendedChoices(*query);
  }

  static Choices styleChoices(const css::Tree& tree, uint32_t test) {
    std::vector<uint32_t> brackets = testsIn(tree, tree.inside(test));
    brackets.push_back(test);
    Choices choices;
    for (const uint32_t bracket : brackets) {
      const css::Range inside = tree.inside(bracket);
      const std::vector<uint32_t> words = tree.components(inside);
      // A value of several tokens matches only in the same spelling, which tools may change.
      if (words.empty() || tree[words[0]].kind != TokenKind::kIdent || !tree.isDashed(words[0]))
        continue;
      if (words.size() != 1 && (words.size() != 3 || tree[words[2]].kind != TokenKind::kIdent))
        continue;
      choices.emplace_back([name = tree.value(words[0]),
                            value = std::string(words.size() == 1 ? "1" : tree.text(words[2]))](
                               Scene& scene) { scene.variables[name] = value; });
    }
    return choices;
  }

  // For each query in the condition's list, the choices of each of its tests.
  std::vector<std::vector<Choices>> queriesOf(const Sheet& sheet, uint32_t index) {
    const Part& part = sheet.parts[index];
    const css::Tree& tree = sheet.tree;
    const Choices force = {[&part](Scene& scene) { scene.pretence.forced.insert(part.spelling); }};
    if (part.name == "starting-style" || (part.name == "supports" && mayForce_)) return {{force}};
    if (part.name == "supports") return {{}};
    const bool isMedia = part.name == "media";
    script_.hasContainerQueries |= !isMedia;
    std::vector<std::vector<Choices>> queries;
    for (const css::Range range : tree.splitAtCommas(sheet.item(index).head)) {
      std::vector<Choices>& tests = queries.emplace_back();
      for (const uint32_t at : tree.components(range)) {
        if (tree[at].kind != TokenKind::kIdent) continue;
        const std::string word = nameAt(tree, at);
        if (isMedia && (word == "print" || word == "screen")) {
          const Change print = [](Scene& scene) { scene.pretence.features["type"] = "print"; };
          const Change screen = [](Scene& scene) { scene.pretence.features.erase("type"); };
          tests.push_back(word == "print" ? Choices{print, screen} : Choices{screen, print});
        } else if (!isMedia && !isOneOf(word, "not and or")) {
          script_.containerNames.insert(std::string(tree.text(at)));
          tests.push_back({[](Scene&) {}, [](Scene& scene) { scene.hasNamedContainer = false; }});
        }
      }
      for (const uint32_t test : testsIn(tree, range)) {
        tests.push_back(choicesFor(sheet, test, isMedia));
        if (tests.back().empty() && !isMedia && mayForce_) tests.back() = force;
      }
    }
    if (queries.empty()) queries.emplace_back();
    return queries;
  }

  static void satisfy(const std::vector<Choices>& tests, Scene& scene) {
    for (const Choices& choices : tests) {
      if (!choices.empty()) choices[0](scene);
    }
  }

  void addFor(const Sheet& sheet, uint32_t index) {
    Scene outer;
    for (uint32_t at = sheet.item(index).parent; at != kNone; at = sheet.item(at).parent) {
      if (sheet.parts[at].role == Role::kCondition) satisfy(queriesOf(sheet, at)[0], outer);
    }
    const std::string& trigger = sheet.parts[index].spelling;
    for (const std::vector<Choices>& tests : queriesOf(sheet, index)) {
      Scene passing = outer;
      satisfy(tests, passing);
      add(passing, trigger);
      for (const Choices& choices : tests) {
        for (const Change& change : choices) {
          for (Scene scene : {passing, outer}) {
            change(scene);
            add(scene, trigger);
          }
        }
      }
    }
  }

  const Sheets& sheets_;
  std::set<std::string> opaqueFeatures_;
  bool mayForce_ = false;
  Script script_;
  std::map<Scene, size_t> places_;
  std::set<Pretence> pretences_;
};

}  // namespace

std::vector<std::string> Scene::describe() const {
  std::vector<std::string> phrases;
  if (width != Scene().width || height != Scene().height) {
    phrases.push_back(cat("in a viewport or container of ", width, " by ", height, " pixels"));
  }
  for (const auto& [name, value] : pretence.features) {
    phrases.push_back(name == "type" ? "in print" : cat("with (", name, ": ", value, ')'));
  }
  for (const std::string& condition : pretence.forced) {
    phrases.push_back(cat("where ", trim(condition), " applies"));
  }
  for (const auto& [name, value] : variables) phrases.push_back(cat("with ", name, ": ", value));
  if (isDark) phrases.emplace_back("with color-scheme: dark");
  if (!hasNamedContainer) phrases.emplace_back("in a container without a name");
  if (hasInlineStyles) phrases.emplace_back("against a style attribute");
  return phrases;
}

Script scriptFor(const Sheets& sheets) { return Scriptwriter(sheets).write(); }

}  // namespace fuzzer::meaning::browser
