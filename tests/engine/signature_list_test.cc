#include "engine/triage/signature_list.h"

#include <gtest/gtest.h>

#include "engine/base/wire.h"

namespace fuzzer {
namespace {

TEST(SignatureList, KeepsEachOnceInOrderAndGoesBackToAMark) {
  const Signature first{"a", {{"x"}, {"y"}}, "one"};
  const Signature longer{"ab", {}, "two"};
  const Signature last{"a", {{"x"}}, "one"};
  SignatureList list;
  EXPECT_TRUE(list.add(first));
  EXPECT_TRUE(list.add(longer));
  const size_t mark = list.mark();
  EXPECT_FALSE(list.add(first));
  EXPECT_TRUE(list.add(last));

  const auto sent = wire::decode<SignatureList>(wire::encode(list));
  EXPECT_EQ(sent.all(), (std::vector{first, longer, last}));
  EXPECT_EQ(sent.withSymptom("a"), (std::vector{first, last}));
  EXPECT_TRUE(sent.withSymptom("").empty());
  EXPECT_EQ(list.asAt(mark).all(), (std::vector{first, longer}));
}

}  // namespace
}  // namespace fuzzer
