#include "runtime/vgpu/ptx/Parse.h"

#include <gmock/gmock.h>

#include <bit>
#include <random>

namespace opencuda::vgpu::ptx {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view header = ".version 8.7\n.target sm_90a, debug\n.address_size 64\n";

constexpr std::string_view sample = R"(
.extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);
.global .align 8 .u32 table[2][3] = {{1, 2}, {0x10, -1, 010}};
.const .u64 pointer = generic(table) + 4;
.extern .shared .align 16 .b8 dynamic[];
.visible .entry k(.param .u64 .ptr .global .align 1 out) .maxntid 128, 2
{
  .reg .pred %p<2>; .reg .b32 %r<9>; .reg .v2 .f32 v;
  .loc 1 7 3, function_name $L__info+4, inlined_at 1 9 2
  top: /* a comment */
  ld.global.L1::evict_last.v2.f32 v, [table+-8];
  shfl.sync.up.b32 %r1|%p1, %tid.x, 1, 0, -1;
  { .param .b64 a; .param .b32 r; call.uni (r), vprintf, (a, a); }
  @!%p1 bra top;
}
.file 1 "k.cu"
.section .debug_str { $L__info: .b8 95,0 }
)";

std::unique_ptr<Module> parsed(std::string_view body) {
  auto module = parse(std::string(header) + std::string(body));
  EXPECT_TRUE(module) << module.error().message;
  return std::move(*module);
}

std::string errorIn(std::string_view body) {
  const auto module = parse(std::string(header) + std::string(body));
  return module ? "" : module.error().message;
}

Operand constantOperand(const std::string &text) {
  return parsed(".func f() { mov.b64 _, " + text + "; }")->functions[0].body[0].operands[1];
}

TEST(Parse, ReadsTheHeader) {
  const auto module = parsed("");
  EXPECT_EQ(module->version, (targets::PtxVersion{8, 7}));
  EXPECT_EQ(module->target.name(), "sm_90a");
}

TEST(Parse, ReadsInstructions) {
  const auto module = parsed(sample);
  const Function &kernel = module->functions[1];
  EXPECT_THAT(kernel.directives.at("maxntid"), ElementsAre(128, 2));
  ASSERT_EQ(kernel.body.size(), 5U);
  const Instruction &load = kernel.body[1];
  EXPECT_EQ(load.name(), "ld.global.L1::evict_last.v2.f32");
  EXPECT_EQ(load.line, 14U);
  EXPECT_EQ(load.source.line, 7U);
  EXPECT_EQ(module->files.at(load.source.file), "k.cu");
  EXPECT_EQ(load.operands[0].elements.size(), 2U);
  EXPECT_EQ(load.operands[1].elements[0].variable->name, "table");
  EXPECT_EQ(std::int64_t(load.operands[1].value), -8);
  EXPECT_EQ(kernel.body[2].operands[0].kind, OperandKind::Pair);
  EXPECT_EQ(kernel.body[2].operands[1].selector, "x");
  EXPECT_EQ(kernel.body[3].operands[1].function->name, "vprintf");
  EXPECT_TRUE(kernel.body[4].guard->negated);
}

TEST(Parse, PadsShortRowsOfAnInitialiser) {
  const auto module = parsed(sample);
  const Variable &table = module->variables[3];
  const auto *words = reinterpret_cast<const int *>(table.initial.data());
  EXPECT_THAT(std::vector(words, words + table.initial.size() / 4),
              ElementsAre(1, 2, 0, 16, -1, 8));
  const Relocation &relocation = module->variables[4].relocations.at(0);
  EXPECT_EQ(relocation.target.variable, &table);
  EXPECT_EQ(relocation.target.value, 4U);
}

TEST(Parse, ReadsFloatLiterals) {
  EXPECT_EQ(literalBits(constantOperand("0f3FC00000"), f64), std::bit_cast<std::uint64_t>(1.5));
  EXPECT_EQ(literalBits(constantOperand("-2.5e-1"), f32), std::bit_cast<std::uint32_t>(-0.25F));
  EXPECT_EQ(literalBits(constantOperand("0d4000000000000000"), f32),
            std::bit_cast<std::uint32_t>(2.F));
}

TEST(Parse, AnInnerLabelHidesAnOuterOne) {
  const auto module = parsed(".func f() { L: { bra L; L: } bra L; }");
  const std::vector<Instruction> &body = module->functions[0].body;
  EXPECT_EQ(body[1].operands[0].index, body[2].operands[0].index);
  EXPECT_EQ(body[3].operands[0].index, body[0].operands[0].index);
}

TEST(Parse, ARangeCostsOnlyTheRegistersThatAreUsed) {
  const auto module = parsed(".func f() { .reg .b32 %r<4000000000>; mov.b32 %r3999999999, %r0; }");
  EXPECT_EQ(module->functions[0].registers.size(), 2U);
}

TEST(Parse, ErrorsNameTheLineAndTheCause) {
  const std::pair<const char *, const char *> cases[] = {
      {"\n.func f() {\n bra nowhere;\n}", "PTX line 6: 'nowhere' is not declared"},
      {".func f() { ret }", "PTX line 4: expected an operand, found '}'"},
      {".func f() { ret;", "expected '}', found the end of the text"},
      {".global .u32 x;\n.global .u32 x;", "'x' is defined twice"},
      {".func f() {}\n.func f() {}", "PTX line 5: 'f' is defined twice"},
      {".global .u32 x[1] = {1, 2};", "too many initial values"},
      {".shared .u32 x = 1;", "only .global and .const"},
      {".global .align 3 .u32 x;", "bad alignment 3"},
      {".global .u32 x[1099511627776][1099511627776];", "too large"},
      {".global .u32 x = 1 / 0;", "division by zero"},
      {".global .u32 x = 12z;", "'12z' is not a number"},
      {".global .texref t;", "'.texref' is not supported"},
      {"/* open", "expected a declaration"},
      {".func f() { .reg .b32 r; @r ret; }", "a guard must be"},
  };
  for (const auto &[body, message] : cases)
    EXPECT_THAT(errorIn(body), HasSubstr(message)) << body;
}

TEST(Parse, RefusesOtherText) {
  EXPECT_THAT(parse("").error().message, HasSubstr("expected '.version'"));
  EXPECT_THAT(parse(".version 6.0\n.target sm_50\n.address_size 32").error().message,
              HasSubstr("only '.address_size 64'"));
}

TEST(Parse, DeepNestingIsAnError) {
  EXPECT_THAT(errorIn(".func f() " + std::string(100000, '{')), HasSubstr("too deeply"));
  EXPECT_THAT(errorIn(".global .u32 x = " + std::string(100000, '(')), HasSubstr("too deeply"));
}

/// A random expression, with the value that C++ gives it.
std::pair<std::string, std::uint64_t> randomExpression(std::mt19937 &random, int depth) {
  if (depth == 0) {
    const std::uint64_t value = random();
    return {std::to_string(value), value};
  }
  const auto [a, x] = randomExpression(random, depth - 1);
  const auto [b, y] = randomExpression(random, depth - 1);
  const auto [c, z] = randomExpression(random, depth - 1);
  const std::pair<std::string, std::uint64_t> forms[] = {
      {a + "+" + b + "*" + c, x + y * z},         {a + "-" + b + "-" + c, x - y - z},
      {a + "|" + b + "&" + c, x | (y & z)},       {"~" + a + "^" + b + "<<3", ~x ^ (y << 3)},
      {"-" + a + "*" + b + "+-" + c, -x * y - z},
  };
  const auto &[text, value] = forms[random() % std::size(forms)];
  return {"(" + text + ")", value};
}

TEST(ParseProperty, ConstantExpressionsEqualTheHosts) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const auto [text, value] = randomExpression(random, 3);
    ASSERT_EQ(constantOperand(text).value, value) << text;
  }
}

TEST(ParseProperty, DamagedTextParsesOrFailsWithALine) {
  std::mt19937 random(2);
  int failures = 0;
  for (int round = 0; round < 20000; ++round) {
    std::string text = std::string(header) + std::string(sample);
    for (unsigned edits = 1 + random() % 3; edits > 0; --edits) {
      const std::size_t at = random() % text.size();
      const std::string pieces[] = {"", std::string(1, char(random())),
                                    text.substr(random() % text.size(), 9)};
      text.replace(at, random() % 6, pieces[random() % 3]);
    }
    if (const auto module = parse(text); !module) {
      ASSERT_THAT(module.error().message, StartsWith("PTX line ")) << text;
      ++failures;
    }
  }
  EXPECT_GT(failures, 10000);
}

TEST(Link, SharesWhatIsVisibleAndKeepsOneWeakDefinition) {
  const std::string first =
      std::string(header) +
      ".weak .global .u32 once = 1;\n"
      ".weak .global .u32 replaced = 2;\n.global .u8 own;\n.weak .func f() {}";
  const std::string second =
      std::string(header) +
      ".weak .global .u32 once = 3;\n"
      ".visible .global .u32 replaced = 4;\n.global .u8 own;\n.weak .func f() {}";
  const auto module = parse(link(first, second));
  ASSERT_TRUE(module) << module.error().message;
  ASSERT_EQ((*module)->variables.size(), 4u);
  EXPECT_EQ((*module)->variables[0].initial[0], 1);
  EXPECT_EQ((*module)->variables[1].initial[0], 4);
  EXPECT_EQ((*module)->functions.size(), 1u);
  EXPECT_THAT(parse(link(second, second)).error().message,
              HasSubstr("'replaced' is defined twice"));
}

TEST(Header, OnlyPtxFromBeforeTheDirectiveMayLeaveOutTheAddressSize) {
  EXPECT_TRUE(parse(".version 1.4\n.target sm_20, map_f64_to_f32\n.entry k() { exit; }"));
  EXPECT_FALSE(parse(".version 2.3\n.target sm_20\n.entry k() { exit; }"));
}

} // namespace
} // namespace opencuda::vgpu::ptx
