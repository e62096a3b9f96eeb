#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/triage/cause.h"
#include "engine/triage/signature_list.h"

namespace fuzzer {

// A campaign's causes. The supervisor keeps it, and feeds it in the order of the cases.
class CauseBook {
 public:
  // What a cause is folded by.
  struct Marks {
    std::set<std::string> atoms;  // Of its pattern and its example.
    std::string topic;
  };

  // A hunt counts milliseconds. A campaign counts cases, so that it writes the same on every run.
  struct Moment {
    uint64_t ms;
    uint64_t cases;

    auto operator<=>(const Moment&) const = default;
  };

  struct Entry {
    Cause cause;
    uint64_t hits = 0;
    std::string group;                  // Causes that are likely to turn out the same share a cap.
    std::vector<std::string> findings;  // The ids of the first few that were written.
    bool isKnown = false;               // A filed case has it.
    std::vector<std::string> aliases;   // The ids of causes that turned out to be this one.
    Moment foundAt{};
    std::string status;  // In a hunt: "new", "known" or "ignored".
    std::string ignoredBecause;
    Marks marks;
  };

  enum class Standing : uint8_t { kUpheld, kDoubted };

  void learn(Discoveries discoveries, Moment now = {});
  // Takes in a cause that was stored, with its hits, findings and aliases.
  void restore(Entry stored);
  // Marks the causes of a filed case. Leniency is grouped too coarsely to be hidden by one example.
  void markKnown(const std::vector<Problem>& problems);
  bool areAllKnown(const std::vector<Problem>& problems) const;
  bool areAllDoubted(const std::vector<Problem>& problems) const;

  void countHits(const std::vector<Problem>& problems);
  // Whether one of the causes has had fewer than `cap` findings; if so, all now have one more.
  bool admit(const std::vector<Problem>& problems, uint64_t cap);
  void attach(const std::vector<Problem>& problems, const std::string& findingId);

  const std::map<std::string, Entry>& entries() const { return entries_; }
  // About as many as are distinct, without the cost of ranking.
  size_t groupCount() const { return groupCount_; }
  // Only ever grows at its end.
  const SignatureList& signatures() const { return signatures_; }
  // The causes that were hit and are not known, the most serious first.
  std::vector<Entry> ranked(Standing standing = Standing::kUpheld) const;

 private:
  std::string groupOf(const Entry& added) const;

  std::map<std::string, uint64_t> admitted_;  // By group.
  std::map<std::string, Entry> entries_;
  SignatureList signatures_;
  size_t groupCount_ = 0;
};

}  // namespace fuzzer
