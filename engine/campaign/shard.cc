#include "engine/campaign/shard.h"

#include <charconv>

#include "engine/base/error.h"

namespace fuzzer {
namespace {

constexpr uint64_t kMaxShards = 1'000'000;

bool readNumber(std::string_view digits, uint64_t& number) {
  const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), number);
  return error == std::errc() && stop == digits.end();
}

}  // namespace

Shard Shard::parse(std::string_view text) {
  const auto parts = split(text, "/");
  Shard shard;
  if (parts.size() != 2 || !readNumber(parts[0], shard.index) || !readNumber(parts[1], shard.count))
    throw Error("--shard must be i/n, such as 2/8, not \"", text, '"');
  if (shard.count == 0 || shard.count > kMaxShards)
    throw Error("--shard ", text, ": there must be from 1 to ", kMaxShards, " shards");
  if (shard.index == 0 || shard.index > shard.count)
    throw Error("--shard ", text, ": the shards are numbered from 1 to ", shard.count);
  return shard;
}

std::string Shard::text() const { return cat(index, '/', count); }

uint64_t Shard::shareOf(uint64_t cases) const {
  const uint64_t whole = cases / kBatchCases;
  const uint64_t owned = whole / count + (index <= whole % count ? 1 : 0);
  return owned * kBatchCases + (owns(whole) ? cases % kBatchCases : 0);
}

}  // namespace fuzzer
