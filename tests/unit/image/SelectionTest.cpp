#include "offload/image/Selection.h"

#include "targets/Processor.h"

#include <gmock/gmock.h>

#include <random>

using namespace opencuda;
using namespace opencuda::image;
using targets::Arch;
using testing::HasSubstr;

namespace {

/// "sm_90" is a cubin from a CUDA 12 toolkit, "compute_90" PTX of the oldest version.
std::vector<Image> holding(std::initializer_list<std::string_view> names) {
  std::vector<Image> images;
  for (const std::string_view name : names) {
    const Arch arch = *Arch::fromName(name);
    images.push_back({.kind = name.starts_with("sm_") ? Kind::Cubin : Kind::Ptx,
                      .arch = arch,
                      .ptxVersion = targets::firstPtxFor(arch),
                      .toolkit = 12080});
  }
  return images;
}

std::string pick(const std::vector<Image> &images, unsigned sm, int driver = 13000,
                 JitPolicy policy = {}) {
  const auto choice = selectImage(images, {1, "NVIDIA A100", sm, driver}, policy);
  return choice ? choice->image->label() : choice.error().message;
}

const auto noImage = testing::StartsWith("no image");

TEST(Selection, PrefersTheHighestCubinOfTheSameMajor) {
  const auto images = holding({"sm_80", "sm_86", "sm_90", "compute_89"});
  EXPECT_EQ(pick(images, 80), "cubin sm_80");
  EXPECT_EQ(pick(images, 89), "cubin sm_86");
  EXPECT_EQ(pick(images, 100), "PTX compute_89");
}

TEST(Selection, RanksSuffixesOnlyAtEqualCapability) {
  EXPECT_EQ(pick(holding({"sm_100", "sm_100a", "sm_100f"}), 100), "cubin sm_100a");
  EXPECT_EQ(pick(holding({"sm_100", "sm_100a", "sm_100f"}), 103), "cubin sm_100f");
  EXPECT_EQ(pick(holding({"sm_100f", "sm_103"}), 103), "cubin sm_103");
}

TEST(Selection, SuffixedPtxStaysInItsFamily) {
  EXPECT_THAT(pick(holding({"compute_90a"}), 100), noImage);
  EXPECT_THAT(pick(holding({"compute_100f"}), 120), noImage);
  EXPECT_EQ(pick(holding({"compute_120f"}), 121), "PTX compute_120f");
}

TEST(Selection, TegraAndDesktopCubinsDoNotCross) {
  EXPECT_EQ(pick(holding({"sm_86", "sm_87"}), 89), "cubin sm_86");
  EXPECT_EQ(pick(holding({"sm_80", "compute_80"}), 87), "PTX compute_80");
}

TEST(Selection, NamesTheDeviceTheImagesAndTheFlag) {
  EXPECT_EQ(pick(holding({"sm_120", "compute_90", "sm_90"}), 80),
            "no image for device 1 (NVIDIA A100, sm_80)\n"
            "  this program holds: cubin sm_90, cubin sm_120, PTX compute_90\n"
            "  rebuild with: --offload-arch=sm_80,sm_90,sm_120");
}

TEST(Selection, SuggestsPtxForAGpuNewerThanTheRelease) {
  EXPECT_THAT(pick(holding({"sm_90"}), 130), HasSubstr("--offload-arch=sm_90,sm_121"));
}

TEST(Selection, SkipsWhatTheDriverIsTooOldFor) {
  auto images = holding({"compute_80", "compute_90"});
  images[1].ptxVersion = {8, 7};
  EXPECT_EQ(pick(images, 90, 12040), "PTX compute_80");
  images.erase(images.begin());
  EXPECT_THAT(pick(images, 90, 12040), HasSubstr("needs driver r570 (CUDA 12.8)"));
}

TEST(Selection, ACubinNeedsOnlyItsToolkitsMajorVersion) {
  auto images = holding({"sm_90"});
  EXPECT_EQ(pick(images, 90, 12000), "cubin sm_90");
  images[0].toolkit = 13000;
  EXPECT_THAT(pick(images, 90, 12080), HasSubstr("rebuild with a CUDA 12 toolkit"));
}

TEST(Selection, NeverCompilesPtxThatIsForTheVirtualGpu) {
  auto images = holding({"sm_90", "compute_90"});
  images[1].virtualOnly = true;
  EXPECT_THAT(pick(images, 120), HasSubstr("holds: cubin sm_90\n"));
}

TEST(Selection, HonoursTheJitVariables) {
  const auto images = holding({"sm_90", "compute_90"});
  EXPECT_EQ(pick(images, 90, 13000, {.forced = true}), "PTX compute_90");
  EXPECT_THAT(pick(images, 120, 13000, {.disabled = true}), HasSubstr("CUDA_DISABLE_PTX_JIT"));
}

TEST(Selection, DoesNotDependOnTheOrderOfImages) {
  std::mt19937 random(1);
  const std::vector<Arch> archs = targets::allArchs();
  for (int round = 0; round < 500; ++round) {
    std::vector<Image> images(1 + random() % 6);
    for (Image &image : images)
      image = {.kind = random() % 2 ? Kind::Cubin : Kind::Ptx,
               .arch = archs[random() % archs.size()]};
    const unsigned sm = archs[random() % archs.size()].sm;
    const std::string first = pick(images, sm);
    std::ranges::shuffle(images, random);
    EXPECT_EQ(pick(images, sm), first);
  }
}

} // namespace
