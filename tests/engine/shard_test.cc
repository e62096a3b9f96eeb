#include "engine/campaign/shard.h"

#include <gtest/gtest.h>

#include "engine/base/error.h"

namespace fuzzer {
namespace {

TEST(Shard, ReadsWhatItWrites) {
  EXPECT_EQ(Shard::parse("2/8").index, 2U);
  EXPECT_EQ(Shard::parse("2/8").count, 8U);
  EXPECT_EQ(Shard::parse("08/8").text(), "8/8");
}

TEST(Shard, RefusesAnythingElse) {
  for (const char* text : {"", "1", "/", "1/", "/2", "0/2", "3/2", "0/0", "-1/2", "+1/2", "1/2/3",
                           "1.0/2", " 1/2", "a/b", "1/1000001", "1/18446744073709551617"})
    EXPECT_THROW(Shard::parse(text), Error) << text;
}

TEST(Shard, HasTheCasesOfItsBatches) {
  for (const uint64_t cases : {1, 249, 250, 251, 750, 1000, 1001, 2600}) {
    for (uint64_t count = 1; count <= 6; ++count) {
      for (uint64_t index = 1; index <= count; ++index) {
        const Shard shard{index, count};
        uint64_t owned = 0;
        for (uint64_t each = 0; each < cases; ++each)
          owned += shard.owns(each / kBatchCases) ? 1 : 0;
        EXPECT_EQ(shard.shareOf(cases), owned) << shard.text() << " of " << cases;
      }
    }
  }
}

}  // namespace
}  // namespace fuzzer
