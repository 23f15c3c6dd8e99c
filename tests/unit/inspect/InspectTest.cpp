#include "driver/inspect/Report.h"
#include "driver/options/DeviceSettings.h"
#include "driver/support/Files.h"
#include "offload/image/Fatbin.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ArchiveWriter.h>
#include <llvm/ObjectYAML/yaml2obj.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/YAMLTraits.h>

#include <random>

namespace opencuda::inspect {
namespace {

using image::Image;
using targets::Suffix;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

llvm::Expected<Contents> read(llvm::StringRef bytes) {
  return readContents(llvm::MemoryBuffer::getMemBufferCopy(bytes));
}

Contents contentsOf(llvm::StringRef bytes) { return cantFail(read(bytes)); }
std::string errorOf(llvm::StringRef bytes) { return toString(read(bytes).takeError()); }

std::string objectWith(llvm::StringRef section, llvm::StringRef bytes) {
  const std::string description =
      "--- !ELF\nFileHeader: {Class: ELFCLASS64, Data: ELFDATA2LSB, Type: ET_REL, "
      "Machine: EM_X86_64}\nSections: [{Name: " +
      section.str() + ", Type: SHT_PROGBITS, Content: '" + llvm::toHex(bytes) + "'}]\n";
  llvm::yaml::Input input(description);
  std::string object;
  llvm::raw_string_ostream out(object);
  EXPECT_TRUE(llvm::yaml::convertYAML(input, out, [](const llvm::Twine &) {}));
  return object;
}

std::string archiveOf(const std::map<std::string, std::string> &files) {
  std::vector<llvm::NewArchiveMember> members;
  members.reserve(files.size());
  for (const auto &[name, bytes] : files)
    members.emplace_back(llvm::MemoryBufferRef(bytes, name));
  return cantFail(llvm::writeArchiveToBuffer(members, llvm::SymtabWritingMode::NoSymtab,
                                             llvm::object::Archive::K_GNU, true, false))
      ->getBuffer()
      .str();
}

Image cubin(unsigned sm, Suffix suffix = Suffix::None) {
  return {.kind = image::Kind::Cubin, .arch = {sm, suffix}, .toolkit = 13000, .stored = "code"};
}

Image ptx(unsigned sm, targets::PtxVersion version = {8, 0}) {
  return {.kind = image::Kind::Ptx, .arch = {sm}, .ptxVersion = version, .stored = "text"};
}

std::string fatbin(const std::vector<Image> &images) { return image::writeFatbin(images); }

std::string bitcodeUnit(unsigned sm, bool jit) {
  const StoredSettings settings = {.uses = {.cubins = {{sm}}, .jit = jit}};
  return embed::writeDeviceUnit({.model = image::Model::OpenMP,
                                 .arch = {sm},
                                 .object = "one",
                                 .settings = settings.encode(),
                                 .bitcode = "bits"});
}

std::string textOf(llvm::StringRef bytes) {
  std::string text;
  llvm::raw_string_ostream out(text);
  writeText(out, {.path = "app", .contents = contentsOf(bytes)});
  return text;
}

std::vector<std::string> kernelNames(llvm::StringRef bytes) {
  std::vector<std::string> names;
  for (const Kernel &kernel : cantFail(readKernels(contentsOf(bytes).modules[0].entries[0])))
    names.push_back(kernel.name);
  return names;
}

TEST(Contents, EachContainerOfASectionIsAModule) {
  const std::string section = fatbin({cubin(80), ptx(80)}) + std::string(24, 0) + fatbin({ptx(90)});
  const Contents contents = contentsOf(objectWith(".nv_fatbin", section));
  ASSERT_EQ(contents.modules.size(), 2);
  EXPECT_EQ(contents.modules[0].entries.size(), 2);
  EXPECT_EQ(contents.modules[1].entries[0].label(), "PTX compute_90");
}

TEST(Contents, ArchiveMembersAreNamedAndOthersSkipped) {
  const Contents contents = contentsOf(
      archiveOf({{"a.txt", "odd"}, {"b.o", objectWith(".nv_fatbin", fatbin({cubin(90)}))}}));
  ASSERT_EQ(contents.modules.size(), 1);
  EXPECT_EQ(contents.modules[0].member, "b.o");
}

TEST(Contents, ErrorsNameTheCause) {
  const std::string whole = fatbin({cubin(90)});
  const std::string cut = whole.substr(0, whole.size() - 1);
  EXPECT_EQ(errorOf(""), "the file is empty");
  EXPECT_THAT(errorOf("int main() {}"), HasSubstr("not an ELF executable"));
  EXPECT_THAT(errorOf(cut), HasSubstr("cut short"));
  EXPECT_THAT(errorOf(cantFail(readFile(KERNELS_CUBIN)).substr(0, 1000)), HasSubstr("damaged"));
  EXPECT_THAT(errorOf(archiveOf({{"b.o", objectWith(".nv_fatbin", cut)}})), HasSubstr("b.o: "));
}

TEST(Contents, AMemberThatIsCutShortIsNotRead) {
  const std::string archive = archiveOf({{"a.o", objectWith(".nv_fatbin", fatbin({cubin(90)}))}});
  EXPECT_EQ(errorOf(archive.substr(0, 200)), "the archive is damaged: a.o is cut short");
}

TEST(Kernels, OfPtxAreItsDefinedEntries) {
  EXPECT_THAT(kernelNames("\xEF\xBB\xBF.version 8.0\r\n.target sm_90\r\n"
                          "// .entry comment() {}\n/* .entry block() {} */\n"
                          ".file 1 \".entry string() {\"\n.extern .entry declared();\n"
                          ".func helper() {}\n.visible .entry\n  b$1(.param .u32 x) {}\n"
                          ".entry a .pragma \"nounroll\"; {}"),
              ElementsAre("a", "b$1"));
}

TEST(Kernels, OfACubinAreThoseOfItsPtx) {
  EXPECT_EQ(kernelNames(cantFail(readFile(KERNELS_CUBIN))),
            kernelNames(cantFail(readFile(KERNELS_PTX))));
}

TEST(Text, ShowsSuffixesWithTheirGpus) {
  Image hidden = ptx(90);
  hidden.virtualOnly = true;
  const std::string text =
      textOf(fatbin({cubin(90, Suffix::Specific), cubin(100, Suffix::Family), ptx(80), hidden}));
  EXPECT_THAT(text, testing::ContainsRegex("cubin sm_90a [^\n]* sm_90 only\n"));
  EXPECT_THAT(text, testing::ContainsRegex("cubin sm_100f [^\n]*r580[^\n]* sm_100, sm_103\n"));
  EXPECT_THAT(text,
              testing::ContainsRegex("PTX compute_80 [^\n]* 8.0 +r525[^\n]* sm_80 and later"));
  EXPECT_THAT(text, testing::ContainsRegex("PTX compute_90 [^\n]* the virtual GPU only"));
}

TEST(Text, StaysShortForManyModules) {
  std::string many;
  for (int module = 0; module < 100; ++module)
    many += fatbin({cubin(80), cubin(90)});
  const std::string text = textOf(many);
  EXPECT_THAT(text, HasSubstr("200 images in 100 modules"));
  EXPECT_EQ(llvm::count(text, '\n'), 4);
}

TEST(Require, OneModuleWithoutAnImageFailsTheFile) {
  const Contents contents = contentsOf(fatbin({cubin(80), cubin(90)}) + fatbin({cubin(80)}));
  EXPECT_THAT(judge(contents, {86}).chosen, ElementsAre("cubin sm_80"));
  EXPECT_TRUE(judge(contents, {86}).runs());
  EXPECT_THAT(judge(contents, {90}).missing, ElementsAre(1));
  EXPECT_FALSE(judge(contents, {90}).runs());
}

TEST(Require, NamesTheDriversThatServe) {
  const Contents contents = contentsOf(fatbin({cubin(90), ptx(90)}));
  EXPECT_EQ(judge(contents, {90}).driver, 13000);
  EXPECT_EQ(judge(contents, {90}).oldestDriver, 12000);
  // The PTX is older than the first driver for this GPU.
  EXPECT_EQ(judge(contents, {120}).driver, 12080);
}

TEST(Require, BitcodeCountsAsWhatLinkingWillMake) {
  const Contents contents = contentsOf(
      objectWith(embed::deviceUnitSection, bitcodeUnit(80, false) + bitcodeUnit(100, true)));
  EXPECT_THAT(judge(contents, {86}).chosen, ElementsAre("cubin sm_80"));
  EXPECT_THAT(judge(contents, {90}).chosen, IsEmpty());
  EXPECT_THAT(judge(contents, {120}).chosen, ElementsAre("PTX compute_100"));
}

TEST(Require, AFileWithoutGpuCodeRunsOnNoGpu) {
  EXPECT_FALSE(judge(contentsOf(objectWith(".text", "host")), {90}).runs());
}

std::string mutated(std::string bytes, std::mt19937 &random) {
  for (unsigned edits = 1 + random() % 4; edits; --edits) {
    // Headers are at the start, and section tables at the end.
    const size_t distance = random() % (random() % 2 ? bytes.size() : 200) % bytes.size();
    const size_t at = random() % 2 ? distance : bytes.size() - 1 - distance;
    if (const unsigned kind = random() % 8; kind == 0)
      bytes.resize(at + 1);
    else if (kind == 1)
      std::fill_n(&bytes[at], std::min<size_t>(8, bytes.size() - at), '\xff');
    else
      bytes[at] = static_cast<char>(random());
  }
  return bytes;
}

/// Does all that the command can do with a file. Returns whether it was accepted.
bool reportFully(llvm::StringRef bytes) {
  FileReport report;
  report.error = toString(read(bytes).moveInto(report.contents));
  if (report.contents) {
    for (Module &module : report.contents->modules)
      for (Entry &entry : module.entries)
        entry.kernels = expectedToOptional(readKernels(entry));
    report.verdicts = {judge(*report.contents, {75}), judge(*report.contents, {86})};
    writeText(llvm::nulls(), report);
  }
  std::string json;
  llvm::raw_string_ostream out(json);
  writeJson(out, report);
  EXPECT_EQ(toString(llvm::json::parse(json).takeError()), "");
  EXPECT_NE(report.contents.has_value(), !report.error.empty());
  return report.contents.has_value();
}

TEST(Mutations, GiveAReportOrAnErrorAndNeverACrash) {
  const std::string bareCubin = cantFail(readFile(KERNELS_CUBIN));
  const std::string barePtx = cantFail(readFile(KERNELS_PTX));
  std::vector images = {*image::readBareImage(bareCubin), *image::readBareImage(barePtx)};
  images[1].compression = image::Compression::Zstd;
  const std::string object = objectWith(".nv_fatbin", fatbin(images));
  const std::string unlinked = objectWith(embed::deviceUnitSection, bitcodeUnit(80, true));

  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must repeat.
  std::mt19937 random(1);
  for (const std::string &original : {bareCubin, barePtx, fatbin(images), object, unlinked,
                                      archiveOf({{"a.o", unlinked}, {"a long name.o", object}})}) {
    ASSERT_TRUE(reportFully(original));
    constexpr int mutants = 2000;
    int accepted = 0;
    for (int mutant = 0; mutant < mutants; ++mutant)
      accepted += reportFully(mutated(original, random));
    EXPECT_GT(accepted, 0);
    EXPECT_LT(accepted, mutants);
  }
}

} // namespace
} // namespace opencuda::inspect
