// The cause that a case is filed under depends on the signatures learned from earlier cases, which
// a shard has seen only some of. So `merge` files the shards' logged cases again, in the order of
// the whole run.
#pragma once

#include <span>

#include "engine/commands/command.h"
#include "engine/merge/finding_pool.h"

namespace fuzzer::commands {

// The causes of these shards of one `fuzz` run, as the unsharded run has them. A finding that this
// run would have written and no shard did goes into `pool`, whose folder is `folder`.
// Throws an Error that says why, if the tools that the options choose are not those of the shards.
// A summary only ever narrows that choice: nothing is loaded because it names it.
merging::Causes refile(const Invocation& own, std::span<const merging::Source> shards,
                       FindingFolder& folder, merging::FindingPool& pool);

}  // namespace fuzzer::commands
