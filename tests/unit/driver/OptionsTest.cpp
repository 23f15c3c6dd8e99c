#include "driver/options/Flags.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

using namespace opencuda;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

using Words = std::vector<const char *>;

Invocation parse(Words words) {
  words.push_back("k.cu");
  return llvm::cantFail(parseCommandLine(words));
}

/// The images that the flags ask for, or the error.
std::string images(Words words, const std::vector<unsigned> &gpus = {}, int toolkit = 13000) {
  words.insert(words.begin(), "k.cu");
  auto invocation = parseCommandLine(words);
  if (!invocation)
    return toString(invocation.takeError());
  auto archs = invocation->archs.resolve(toolkit, [&] { return gpus; });
  if (!archs)
    return toString(archs.takeError());
  std::vector<std::string> names;
  for (const auto &[arch, uses] : *archs) {
    llvm::append_range(names, archNames(uses.cubins));
    if (uses.jit)
      names.push_back(arch.virtualName());
  }
  return llvm::join(names, " ");
}

TEST(Archs, EverySpellingMeansTheSame) {
  for (const char *name : {"sm_90", "SM_90", "sm90", "90", "9.0", "9.0+PTX", " 90, 90;sm_90 "})
    EXPECT_EQ(images({"--offload-arch", name}), "sm_90 compute_90") << name;
  for (const char *flag : {"-arch=90", "--arch=90", "--cuda-gpu-arch=sm_90", "-march=sm_90"})
    EXPECT_EQ(images({flag}), "sm_90 compute_90") << flag;
}

TEST(Archs, RealAndVirtual) {
  EXPECT_EQ(images({"-arch=90a-real;100f-real;121-virtual"}), "sm_90a sm_100f compute_121");
  EXPECT_EQ(images({"-arch=compute_90"}), "compute_90");
  EXPECT_EQ(images({"-arch=90-real", "-arch=90-virtual"}), "sm_90 compute_90");
}

TEST(Archs, Gencode) {
  EXPECT_EQ(images({"-gencode", "arch=compute_90,code=sm_90"}), "sm_90");
  EXPECT_EQ(images({"-gencode=arch=compute_80,code=[sm_86,compute_80]"}), "sm_86 compute_80");
  EXPECT_EQ(images({"--generate-code=arch=compute_80,code=\"sm_80,sm_90\""}), "sm_80 sm_90");
  EXPECT_THAT(images({"-gencode=arch=compute_90,code=sm_80"}), HasSubstr("cannot make sm_80"));
  EXPECT_THAT(images({"-gencode=sm_80"}), HasSubstr("for example"));
}

TEST(Archs, OpenMPSpelling) {
  EXPECT_EQ(images({"-fopenmp-targets=nvptx64-nvidia-cuda", "-Xopenmp-target=nvptx64-nvidia-cuda",
                    "--offload-arch=sm_90", "-Xopenmp-target", "-march=sm_80"}),
            "sm_80 compute_80 sm_90 compute_90");
  EXPECT_THAT(images({"-fopenmp-targets=amdgcn-amd-amdhsa"}), HasSubstr("amdgcn-amd-amdhsa"));
}

TEST(Archs, DefaultIsTheLocalGpusOrTheOldest) {
  EXPECT_EQ(images({}), "sm_75 compute_75");
  EXPECT_EQ(images({}, {86, 120, 86}), "sm_86 compute_86 sm_120 compute_120");
  EXPECT_EQ(images({"-arch=native"}, {130}), "compute_121");
}

TEST(Archs, AllFollowsTheToolkit) {
  EXPECT_EQ(images({"-arch=all-major"}), images({"-arch=75,80,90,100,110,120"}));
  EXPECT_EQ(images({"-arch=all"}, {}, 12040), images({"-arch=75,80,86,87,89,90"}));
  EXPECT_THAT(images({"-arch=120"}, {}, 12040), HasSubstr("sm_120 needs CUDA 12.8"));
}

TEST(Archs, AnUnknownOneGetsTheNearestNames) {
  EXPECT_THAT(images({"-arch=8.0a"}), HasSubstr("'8.0a'\n  nearest valid names: sm_80, "));
  EXPECT_THAT(images({"-arch=8.0a"}), HasSubstr("sm_90a"));
  EXPECT_THAT(images({"-arch=sm_91"}), HasSubstr("names: sm_90, "));
  for (const char *bad : {"gfx906", "9", "9.00", "sm_", "90f", "sm_90-", "compute_90-real"})
    EXPECT_THAT(images({"-arch", bad}), HasSubstr("unknown GPU architecture")) << bad;
}

TEST(CommandLine, MistakesAreNamed) {
  EXPECT_THAT(images({"--ofload-arch=90"}), HasSubstr("did you mean '--offload-arch"));
  EXPECT_THAT(images({"-offload-arch=90"}), HasSubstr("did you mean '--offload-arch"));
  EXPECT_EQ(images({"-arch"}), "'-arch' needs a value");
  EXPECT_EQ(images({"-o"}), "'-o' needs a value");
  EXPECT_EQ(images({"-fopenmp=libgomp"}), "'-fopenmp=libgomp' is not supported");
  EXPECT_THAT(images({"-c", "b.cu", "-o", "x.o"}), HasSubstr("-o names one file"));
}

TEST(CommandLine, TheOutputNamePicksTheProduct) {
  EXPECT_EQ(parse({"--out", "k.cubin"}).product, Product::Cubin);
  EXPECT_EQ(parse({"-c", "-o", "k.fatbin"}).product, Product::Fatbin);
  EXPECT_EQ(parse({"-c", "--emit-ptx"}).product, Product::Ptx);
  EXPECT_EQ(parse({"-MM"}).product, Product::Preprocessed);
}

TEST(CommandLine, DeviceCodeIsOptimisedUnlessToldOtherwise) {
  using Debug = DeviceSettings::Debug;
  EXPECT_TRUE(parse({}).device.optimize);
  EXPECT_TRUE(parse({"-O0", "-O1"}).device.optimize);
  EXPECT_FALSE(parse({"-O0"}).device.optimize);
  EXPECT_FALSE(parse({"-G", "-O3"}).device.optimize);
  EXPECT_EQ(parse({"-g"}).device.debug, Debug::Lines);
  EXPECT_EQ(parse({"-g", "-O0"}).device.debug, Debug::Full);
}

TEST(CommandLine, AFlagsValueIsNeverAnInput) {
  const Invocation invocation = parse({"-include", "x.c", "-MF", "-c", "-lm", "a.o"});
  EXPECT_EQ(invocation.sources.size(), 1);
  EXPECT_EQ(invocation.product, Product::Program);
  EXPECT_THAT(invocation.clangFlags, ElementsAre("-include", "x.c", "-MF", "-c"));
  EXPECT_THAT(invocation.linkFiles, ElementsAre("a.o"));
}

TEST(Flags, NoNameIsInTheTableTwice) {
  std::set<llvm::StringRef> names;
  for (const Flag &flag : driverFlags())
    for (const llvm::StringRef name : flag.names)
      EXPECT_TRUE(names.insert(name).second) << name.str();
}

TEST(StoredSettings, FormatOneStaysReadable) {
  const StoredSettings stored = llvm::cantFail(StoredSettings::decode(
      R"({"approximate":true,"compress":false,"cubins":["sm_86"],"debug":1,"fma":false,)"
      R"("jit":true,"optimize":true,"ptx":true,"ptxas":["-v"],"remarks":""})"));
  EXPECT_EQ(stored.device,
            parse({"-ffast-math", "-lineinfo", "-ffp-contract=off", "-Xptxas=-v"}).device);
  EXPECT_EQ(stored.uses, (PtxUses{{{86}}, true}));
  EXPECT_EQ(llvm::cantFail(StoredSettings::decode(stored.encode())).device, stored.device);
}

} // namespace
