#include "tools/inspect/Gpus.h"

#include <gtest/gtest.h>

#include <random>

namespace opencuda::inspect {
namespace {

/// "A100 (sm_80) r535, sm_90", or the error.
std::string describe(llvm::Expected<std::vector<Gpu>> gpus) {
  if (!gpus)
    return toString(gpus.takeError());
  std::string text;
  for (const Gpu &gpu : *gpus) {
    text += (text.empty() ? "" : ", ") + gpu.label();
    if (gpu.driverBranch)
      text += " r" + std::to_string(*gpu.driverBranch);
  }
  return text;
}

std::string list(const std::string &value) { return describe(parseGpus(value)); }
std::string fleet(llvm::StringRef bytes) { return describe(parseFleet(bytes, "f.csv")); }

TEST(GpuList, MixesArchitecturesAndProducts) {
  EXPECT_EQ(list("rtx 5090,8.6;A100 h100 sm_86"),
            "A100 (sm_80), sm_86, H100 (sm_90), RTX 5090 (sm_120)");
  EXPECT_EQ(list("V100,sm_61,90a"), "sm_61, V100 (sm_70), sm_90");
}

TEST(GpuList, TakesNamesAsNvidiaSmiWritesThem) {
  for (const auto &[name, sm] : {std::pair("NVIDIA A100-SXM4-80GB", 80U),
                                 {"NVIDIA A10", 86},
                                 {"NVIDIA H100 80GB HBM3", 90},
                                 {"Tesla T4", 75},
                                 {"NVIDIA GeForce RTX 4070 Ti SUPER", 89},
                                 {"Quadro RTX 6000", 75},
                                 {"NVIDIA RTX A6000", 86},
                                 {"NVIDIA RTX 6000 Ada Generation", 89},
                                 {"NVIDIA RTX PRO 6000 Blackwell Server Edition", 120}}) {
    const auto gpus = cantFail(parseGpus(std::string(name)));
    ASSERT_EQ(gpus.size(), 1) << name;
    EXPECT_EQ(gpus[0].sm, sm) << name;
  }
}

TEST(GpuList, DoesNotGuessAName) {
  EXPECT_TRUE(list("RTX 6000").starts_with("unknown GPU 'RTX 6000'"));
  EXPECT_NE(list("H1000").find("H100"), std::string::npos);
  EXPECT_TRUE(list("sm_85").starts_with("unknown GPU architecture 'sm_85'"));
}

constexpr llvm::StringRef written =
    "name, compute_cap, driver_version\nX, 8.6, 535.104.05\nY, 9.0, 580.65\n";

TEST(Fleet, IsTheSameHoweverItWasSaved) {
  std::string utf16 = "\xFF\xFE";
  for (const char c : written)
    utf16 += {c, '\0'};
  const std::string text = written.str();
  for (const std::string &form : std::vector<std::string>{
           text, utf16, text.substr(text.find('X')),
           "\xEF\xBB\xBFname,compute_cap,driver\r\nX,8.6,535.1\r\nY,9,580.65\r\n,,\r\n",
           "sep=;\nOur GPUs;;\n\nName;Compute cap;Driver\nX;8,6;535.104.005\nY;9;580,65\n",
           "host\tdriver\tname\tcompute_cap\na\t53510405\tX\t8.60\nb\t580.65\tY\t9.00\n",
           "\"name\",compute_cap,driver\n\"X\",\"8,6\",535.1\nY,=\"9.0\",'580.65\n",
           "\"name, compute_cap, driver\";\n\"X, 8.6, 535.1\";\n\"Y, 9.0, 580.65\";\n",
           "name, compute_cap, driver\nX, 8.6, 535\nname, compute_cap, driver\nY, 9.0, 580\n"})
    EXPECT_EQ(fleet(form), "X (sm_86) r535, Y (sm_90) r580") << form;
}

TEST(Fleet, TheNameMakesUpForACapabilityThatBecameADate) {
  EXPECT_EQ(fleet("name;compute_cap\nNVIDIA A40;08. Jun\n"), "NVIDIA A40 (sm_86)");
}

TEST(Fleet, ErrorsNameTheLineAndTheValue) {
  const std::string header = "name,compute_cap,driver_version\n";
  for (const auto &[row, message] : {std::pair("X,08. Jun,580", "f.csv:2: 'X' is not a GPU"),
                                     {"A40,9,580", "f.csv:2: 'A40' is sm_86, but"},
                                     {"X,8,6,580", "f.csv:2: it has 4 cells"},
                                     {"X,8.6,12.2", "f.csv:2: '12.2' is not a driver"},
                                     {"", "f.csv lists no GPU"}})
    EXPECT_TRUE(fleet(header + row).starts_with(message)) << fleet(header + row);
}

TEST(Fleet, AnyTextGivesGpusOrAnErrorThatNamesTheFile) {
  constexpr llvm::StringRef alphabet = "\",;\t\r\n .089e#='";
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::string text = "name,compute_cap\nX,8.6\n\"Y\",9.0\n";
    for (int edit = 0; edit < 3; ++edit)
      text[random() % text.size()] = alphabet[random() % alphabet.size()];
    const std::string result = fleet(text);
    EXPECT_TRUE(result.starts_with("f.csv") || result.find("sm_") != result.npos) << result;
  }
}

} // namespace
} // namespace opencuda::inspect
