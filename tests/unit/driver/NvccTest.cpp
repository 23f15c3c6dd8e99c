#include "driver/nvcc/Options.h"

#include "driver/support/Process.h"
#include "driver/toolkit/Toolkit.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace opencuda::nvcc {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;
using Words = std::vector<const char *>;
using Debug = DeviceSettings::Debug;

llvm::Expected<Invocation> translate(const Words &words) {
  auto request = readCommandLine(words);
  return request ? toInvocation(*request) : request.takeError();
}

Invocation read(Words words) {
  words.push_back("k.cu");
  auto invocation = translate(words);
  if (invocation)
    return *invocation;
  ADD_FAILURE() << toString(invocation.takeError());
  return {};
}

std::string errorOf(const Words &words) { return toString(translate(words).takeError()); }

/// As "compute_80+jit:sm_80,sm_86," for each device pass.
std::string archsOf(const Words &words) {
  std::string text;
  const auto aGpu = [] { return std::vector{120U}; };
  for (const auto &[arch, uses] : llvm::cantFail(read(words).archs.resolve(13000, aGpu))) {
    text += arch.virtualName() + (uses.jit ? "+jit:" : ":");
    for (const targets::Arch cubin : uses.cubins)
      text += cubin.name() + ",";
  }
  return text;
}

TEST(Nvcc, EachNameHasOneMeaning) {
  std::set<llvm::StringRef> longNames;
  std::set<llvm::StringRef> shortNames;
  for (const Option &option : options()) {
    EXPECT_TRUE(longNames.insert(option.longName).second) << option.longName.str();
    EXPECT_TRUE(shortNames.insert(option.shortName).second) << option.shortName.str();
    EXPECT_FALSE(whyRefused(option.longName) || whyRefused(option.shortName));
  }
}

/// A heading of `nvcc --help`, such as "--ftz {true|false}   (-ftz)".
struct ListedOption {
  std::string longName, shortName, value;
};

std::vector<ListedOption> optionsInHelpOfNvcc() {
  const Toolkit toolkit = llvm::cantFail(findToolkit("", ""));
  const std::string help = llvm::cantFail(outputOf({toolkit.root + "/bin/nvcc", "--help"}));
  const llvm::Regex heading("^--([^ ]+) +(.*)(\\(-| --)([^ )]+)\\)? *$");
  std::vector<ListedOption> listed;
  for (const llvm::StringRef line : llvm::split(help, '\n'))
    if (llvm::SmallVector<llvm::StringRef> parts; heading.match(line, &parts))
      listed.push_back({parts[1].str(), parts[4].str(), parts[2].trim().str()});
  return listed;
}

TEST(Nvcc, KnowsEveryOptionInItsHelp) {
  const std::vector<ListedOption> listed = optionsInHelpOfNvcc();
  EXPECT_GT(listed.size(), 120U);
  for (const auto &[longName, shortName, value] : listed) {
    SCOPED_TRACE(longName);
    if (longName == "options-file" || (whyRefused(longName) && whyRefused(shortName)))
      continue;
    const auto *option =
        std::ranges::find(options().begin(), options().end(), longName, &Option::longName);
    ASSERT_NE(option, options().end());
    EXPECT_EQ(option->shortName, shortName);
    // The help leaves out the value of these two.
    if (longName != "dependency-output" && longName != "qpp-config")
      EXPECT_EQ(option->takes == Option::Takes::Nothing, value.empty());

    llvm::SmallVector<llvm::StringRef> choices;
    if (value.starts_with('{') || value.starts_with('['))
      llvm::SplitString(value, choices, "{}[]|,");
    for (const llvm::StringRef choice : choices) {
      const std::string word = "--" + longName + "=" + choice.str();
      EXPECT_EQ(errorOf({word.c_str(), "k.cu"}).empty(), choice != "gen-lcs") << word;
    }
  }
}

TEST(Nvcc, OptionsOfItsToolsAreCheckedByName) {
  EXPECT_EQ(errorOf({"-Xnvlink", "--suppress-stack-size-warning", "-Xcicc=-O1", "-Xcudafe",
                     "--display_error_number --diag_suppress=1", "-Xcompiler=", "k.cu"}),
            "");
  EXPECT_THAT(errorOf({"-Xnvlink=--register-link-binaries=x", "k.cu"}),
              HasSubstr("cannot pass on '--register"));
  EXPECT_THAT(errorOf({"-Xcudafe=--signed_chars", "k.cu"}),
              HasSubstr("cannot pass on '--signed_chars'"));
}

TEST(Nvcc, Architectures) {
  EXPECT_EQ(archsOf({}), "compute_75+jit:sm_75,");
  EXPECT_EQ(archsOf({"-arch", "sm_80", "-arch=sm_90"}), "compute_90+jit:sm_90,");
  EXPECT_EQ(archsOf({"-arch=compute_80"}), "compute_80+jit:");
  EXPECT_EQ(archsOf({"-code=sm_80,sm_86", "-arch=compute_80"}), "compute_80:sm_80,sm_86,");
  EXPECT_EQ(archsOf({"--generate-code=arch=compute_90,code=[compute_90,lto_90]"}),
            "compute_90+jit:sm_90,");
  EXPECT_EQ(archsOf({"-gencode", "code=sm_90,arch=compute_80"}), "compute_80:sm_90,");
  EXPECT_EQ(archsOf({"-arch=lto_90"}), "compute_90+jit:sm_90,");
  EXPECT_THAT(errorOf({"-code=sm_80", "k.cu"}), HasSubstr("-code needs a virtual architecture"));
}

TEST(Nvcc, HostOptionsLeaveDeviceCodeAlone) {
  const Invocation invocation = read({"-O0", "-g", "-Xcompiler", "-ffast-math"});
  EXPECT_EQ(invocation.device, DeviceSettings{});
  EXPECT_TRUE(invocation.hostDebugInfo);
}

TEST(Nvcc, DeviceOptions) {
  EXPECT_FALSE(read({"-G", "-O3"}).device.optimize);
  EXPECT_TRUE(read({"-G", "-dopt=on"}).device.optimize);
  EXPECT_EQ(read({"-lineinfo"}).device.debug, Debug::Lines);
  EXPECT_TRUE(read({"--use_fast_math"}).device.approximateMath);
  EXPECT_TRUE(read({"--prec-div=true", "-use_fast_math"}).device.dividesPrecisely());
  EXPECT_FALSE(read({"--prec-div=true", "-use_fast_math"}).device.takesPreciseRoots());
  EXPECT_FALSE(read({"-fmad", "false"}).device.fuseMultiplyAdd);
  EXPECT_THAT(read({"-maxrregcount", "32", "-Xptxas", "-v,-O2 -w"}).device.assemblerFlags,
              ElementsAre("-maxrregcount=32", "-v", "-O2", "-w"));
}

TEST(Nvcc, ListsSplitAtBareCommas) {
  EXPECT_THAT(
      read({"-DA=1,B", "-DC=f(1\\,2)", "-DD=\"x,y\"", "-Xcompiler=-Wshadow,-fPIC"}).clangFlags,
      IsSupersetOf({"A=1", "B", "C=f(1,2)", "D=\"x,y\"", "-Wshadow", "-fPIC"}));
}

TEST(Nvcc, LanguageHoldsForEarlierSources) {
  EXPECT_EQ(read({"a.cpp", "-x", "cu"}).sources.front().language, Language::Cuda);
}

TEST(Nvcc, OpenMPIsOffUntilAskedFor) {
  const Source source{.language = Language::Cxx};
  EXPECT_FALSE(read({}).usesOpenMP(source));
  EXPECT_TRUE(read({"-Xcompiler", "-fopenmp"}).usesOpenMP(source));
}

TEST(Nvcc, HostFlagsAreNotMistakenForOneLetterOptions) {
  const Invocation invocation = read({"-march=native", "-m64", "-t4", "-lm", "-oapp"});
  EXPECT_THAT(invocation.clangFlags, Contains("-march=native"));
  EXPECT_THAT(invocation.clangFlags, Not(Contains("-lm")));
  EXPECT_EQ(invocation.jobs, 4U);
  EXPECT_EQ(invocation.output, "app");
}

TEST(Nvcc, RefusalsNameTheOption) {
  EXPECT_THAT(errorOf({"--optix-ir", "k.cu"}), HasSubstr("'--optix-ir' is not supported"));
  EXPECT_THAT(errorOf({"-ltoir", "k.cu"}), HasSubstr("'-ltoir' is not supported"));
  EXPECT_THAT(errorOf({"-ftz=maybe", "k.cu"}), HasSubstr("'-ftz' takes true or false"));
  EXPECT_THAT(errorOf({"-m32", "k.cu"}), HasSubstr("'-m' takes 64"));
  EXPECT_THAT(errorOf({"--no-such-thing", "k.cu"}), HasSubstr("--no-such-thing"));
  EXPECT_THAT(errorOf({"k.cu", "-gencode"}), HasSubstr("'-gencode' needs a value"));
  EXPECT_THAT(errorOf({"-dlink", "k.cu"}), HasSubstr("compile each source with -dc"));
  EXPECT_THAT(errorOf({"-optf", "absent.txt"}), HasSubstr("cannot read 'absent.txt'"));
}

} // namespace
} // namespace opencuda::nvcc
