#include "tools/migrate/command/Compare.h"

#include <gmock/gmock.h>

namespace opencuda::migrate {
namespace {

using testing::HasSubstr;

bool same(llvm::StringRef original, llvm::StringRef translated) {
  return compareOutputs(original, translated, {}).matches;
}

TEST(Compare, FloatingPointHasATolerance) {
  EXPECT_TRUE(same("sum=1000.01,\n", "sum=1000.02,\n"));
  EXPECT_TRUE(same("x  10\n", "x 9.99999\n"));
  EXPECT_TRUE(same("error 1.2e-07 -nan", "error 0 nan"));
  EXPECT_FALSE(same("sum=1.01", "sum=1.02"));
  EXPECT_FALSE(same("0.5", "-0.5"));
  EXPECT_FALSE(same("1.0", "nan"));
  EXPECT_FALSE(same("-1.0", "-inf"));
}

TEST(Compare, IntegersAndWordsAreExact) {
  EXPECT_FALSE(same("18446744073709551615", "18446744073709551614"));
  EXPECT_FALSE(same("hash 0x100000e1", "hash 0x100001e1"));
  EXPECT_FALSE(same("PASSED", "FAILED"));
}

TEST(Compare, AMissingLineIsNamed) {
  EXPECT_THAT(compareOutputs("a\nb\n", "a\n", {}).detail, HasSubstr("printed \"b\""));
  EXPECT_FALSE(same("a\n", "a\nb\n"));
}

TEST(Compare, OnlyNumbersThatVaryAreOverlooked) {
  const Comparison timed = compareOutputs("7 in 1.5 ms", "7 in 9.5 ms", {}, false, "7 in 2.5 ms");
  EXPECT_TRUE(timed.matches);
  EXPECT_THAT(timed.detail, HasSubstr("from run to run"));
  EXPECT_FALSE(compareOutputs("7 in 1.5 ms", "8 in 9.5 ms", {}, false, "7 in 2.5 ms").matches);
}

TEST(Compare, OrderCountsUnlessThreadsPrint) {
  EXPECT_FALSE(same("t 1\nt 2\n", "t 2\nt 1\n"));
  EXPECT_TRUE(compareOutputs("t 1\nt 2\n", "t 2\nt 1\n", {}, true).matches);
}

} // namespace
} // namespace opencuda::migrate
