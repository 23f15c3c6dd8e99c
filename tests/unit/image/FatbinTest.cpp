#include "offload/image/Fatbin.h"

#include <elf.h>
#include <gmock/gmock.h>

#include <random>

using namespace opencuda::image;
using opencuda::targets::Arch;
using opencuda::targets::Suffix;
using testing::HasSubstr;

namespace {

constexpr std::string_view ptx = "// .target sm_1\n.version 8.8\n.target sm_120f, debug\n";

std::string sampleFatbin() {
  const Image images[] = {
      {.arch = {90, Suffix::Specific},
       .model = Model::OpenMP,
       .toolkit = 13000,
       .stored = "8 bytes."},
      {.arch = {86}, .sourceArch = Arch{80}, .compression = Compression::Lz4, .stored = "odd"},
      {.kind = Kind::Ptx,
       .arch = {120, Suffix::Family},
       .ptxVersion = {8, 8},
       .virtualOnly = true,
       .compression = Compression::Zstd,
       .stored = ptx},
  };
  return writeFatbin(images);
}

std::string cubinHeader(unsigned char abi, uint32_t flags) {
  Elf64_Ehdr header{.e_ident = {0x7f, 'E', 'L', 'F'}, .e_machine = EM_CUDA, .e_flags = flags};
  header.e_ident[EI_ABIVERSION] = abi;
  return {reinterpret_cast<const char *>(&header), sizeof header};
}

TEST(Fatbin, KeepsEveryField) {
  const std::string fatbin = sampleFatbin();
  const auto images = readFatbin(fatbin);
  ASSERT_TRUE(images);
  ASSERT_EQ(images->size(), 3);
  EXPECT_EQ((*images)[0].label(), "cubin sm_90a");
  EXPECT_EQ((*images)[0].model, Model::OpenMP);
  EXPECT_EQ((*images)[0].oldestDriver(), 13000);
  EXPECT_EQ(*(*images)[0].contents(), "8 bytes.");
  EXPECT_EQ((*images)[1].sourceArch, Arch{80});
  EXPECT_EQ(*(*images)[1].contents(), "odd");
  EXPECT_EQ((*images)[2].label(), "PTX compute_120f");
  EXPECT_EQ((*images)[2].oldestDriver(), 12090);
  EXPECT_TRUE((*images)[2].virtualOnly);
  EXPECT_EQ(*(*images)[2].contents(), ptx);
  EXPECT_EQ(fatbinAt(fatbin.data()).size(), fatbin.size());
}

TEST(Fatbin, ReadsContainersThatTheLinkerPadded) {
  const std::string section = sampleFatbin() + std::string(8, '\0') + sampleFatbin();
  EXPECT_EQ(readFatbin(section)->size(), 6);
}

TEST(Fatbin, RefusesALaterFormatByName) {
  std::string fatbin = sampleFatbin();
  fatbin[fatbin.find("opencuda/1") + 9] = '2';
  EXPECT_THAT(readFatbin(fatbin).error().message, HasSubstr("format version 2"));
}

TEST(Fatbin, EveryTruncationIsAnError) {
  const std::string fatbin = sampleFatbin();
  for (size_t size = 0; size < fatbin.size(); ++size)
    EXPECT_FALSE(readFatbin(std::string_view(fatbin).substr(0, size))) << size;
}

TEST(Fatbin, DamageNeverLeadsOutsideTheContainer) {
  std::mt19937 random(1);
  const std::string intact = sampleFatbin();
  for (int round = 0; round < 5000; ++round) {
    std::string fatbin = intact;
    fatbin[random() % fatbin.size()] = static_cast<char>(random());
    const auto images = readFatbin(fatbin);
    for (const Image &image : images ? *images : std::vector<Image>()) {
      EXPECT_GE(image.stored.data(), fatbin.data());
      EXPECT_LE(image.stored.data() + image.stored.size(), fatbin.data() + fatbin.size());
      if (const auto bytes = image.contents())
        EXPECT_LE(bytes->size(), fatbin.size());
    }
  }
}

TEST(Fatbin, AClaimedSizeIsCheckedBeforeAnythingIsDecompressed) {
  const Image image = {.compression = Compression::Lz4, .stored = "odd"};
  constexpr size_t plainSizeOffset = 16 + 56;
  std::string fatbin = writeFatbin({&image, 1});
  fatbin[plainSizeOffset + 2] = 1;
  EXPECT_THAT(readFatbin(fatbin).error().message,
              HasSubstr("at offset 16: cubin sm_0 claims 65539 bytes once decompressed, which 4"));
  fatbin[plainSizeOffset + 4] = 1;
  EXPECT_THAT(readFatbin(fatbin).error().message, HasSubstr("the limit is 2000000000"));
}

TEST(BareImage, ReadsTheCubinLayoutsOfCuda12And13) {
  EXPECT_EQ(readBareImage(cubinHeader(7, 0x00500556))->arch.name(), "sm_86");
  EXPECT_EQ(readBareImage(cubinHeader(7, 0x005a0d5a))->arch.name(), "sm_90a");
  EXPECT_EQ(readBareImage(cubinHeader(8, 0x06007802))->arch.name(), "sm_120");
}

TEST(BareImage, ReadsPtxDirectivesButNotComments) {
  EXPECT_EQ(readBareImage(ptx)->arch.name(), "sm_120f");
  EXPECT_EQ(readBareImage(ptx)->ptxVersion.text(), "8.8");
  EXPECT_FALSE(readBareImage("hello"));
}

} // namespace
