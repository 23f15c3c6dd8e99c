#include "offload/codegen/Printf.h"

#include <gmock/gmock.h>

namespace opencuda::codegen {
namespace {

TEST(Printf, WidensTheLengthsThatVprintfLacks) {
  EXPECT_EQ(translateFormat("%zu %-8td %#jx %.*zi").text, "%llu %-8lld %#llx %.*lli");
}

TEST(Printf, PrintsLongDoubleAsDouble) { EXPECT_EQ(translateFormat("%Lg %F").text, "%g %f"); }

TEST(Printf, LeavesAllElseAlone) {
  for (const char *format : {"", "%%zu", "zu %hd %lu %lld %5.2f %s %p", "50%"})
    EXPECT_EQ(translateFormat(format).text, format);
}

TEST(Printf, FindsByteArgumentsInTheBuffer) {
  DeviceFormat format = translateFormat("%hhd %% %f %c %*hhu %s %hhx");
  EXPECT_EQ(format.text, "%d %% %f %c %*u %s %x");
  EXPECT_THAT(format.bytes, testing::ElementsAre(ByteArgument{0, true}, ByteArgument{24, false},
                                                 ByteArgument{40, false}));
}

} // namespace
} // namespace opencuda::codegen
