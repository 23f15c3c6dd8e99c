#include "tools/command/Subcommand.h"

#include <gmock/gmock.h>

namespace opencuda {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr Subcommand::Option options[] = {jsonOption, {"--output", "FILE", "Where to write", "-o"}};
constexpr Subcommand copy = {.name = "copy",
                             .operands = "FILE...",
                             .description = "Copies files.",
                             .options = options,
                             .example = "opencuda copy a -o b"};

std::string mistake(const Subcommand &subcommand, llvm::ArrayRef<const char *> words) {
  return toString(parseArguments(subcommand, words).takeError());
}

TEST(Subcommand, ValuesFollowOrJoinTheirOption) {
  const Arguments given = cantFail(parseArguments(copy, {"-o", "x", "a", "--output=y=z", "-"}));
  EXPECT_THAT(given.values("--output"), ElementsAre("x", "y=z"));
  EXPECT_EQ(given.value("--output"), "y=z");
  EXPECT_THAT(given.operands, ElementsAre("a", "-"));
  EXPECT_FALSE(given.has("--json"));
}

TEST(Subcommand, TwoDashesEndTheOptions) {
  EXPECT_THAT(cantFail(parseArguments(copy, {"--", "--json"})).operands, ElementsAre("--json"));
  Subcommand wrapper = copy;
  wrapper.passesOn = true;
  EXPECT_THAT(cantFail(parseArguments(wrapper, {"a", "--", "-h"})).passedOn, ElementsAre("-h"));
}

TEST(Subcommand, MistakesAreNamed) {
  EXPECT_THAT(mistake(copy, {"--jsn"}), HasSubstr("did you mean '--json'?"));
  EXPECT_THAT(mistake(copy, {"--json=1"}), HasSubstr("--json takes no value"));
  EXPECT_THAT(mistake(copy, {"-o"}), HasSubstr("-o needs a value"));
  EXPECT_THAT(mistake({.name = "bare"}, {"x"}), HasSubstr("unexpected argument 'x'"));
}

TEST(Subcommand, HelpListsTheOptionsAndAnExample) {
  EXPECT_THAT(helpText(copy), HasSubstr("  -o, --output FILE  Where to write\n"));
  EXPECT_THAT(helpText(copy), HasSubstr("Example:\n  opencuda copy a -o b\n"));
}

} // namespace
} // namespace opencuda
