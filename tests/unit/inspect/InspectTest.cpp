#include "driver/options/DeviceSettings.h"
#include "driver/support/Files.h"
#include "offload/image/Fatbin.h"
#include "tools/binary/Names.h"
#include "tools/inspect/Pruning.h"
#include "tools/inspect/Report.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ArchiveWriter.h>
#include <llvm/Object/OffloadBinary.h>
#include <llvm/ObjectYAML/yaml2obj.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/YAMLTraits.h>

#include <zip.h>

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

std::string wheelOf(const std::map<std::string, std::string> &files, int method = ZIP_CM_DEFLATE) {
  const ScratchFolder scratch = cantFail(ScratchFolder::create());
  const std::string path = joinPath(scratch.path(), "a.whl");
  zip_t *zip = zip_open(path.c_str(), ZIP_CREATE, nullptr);
  for (const auto &[name, bytes] : files) {
    zip_source_t *source = zip_source_buffer(zip, bytes.data(), bytes.size(), 0);
    const zip_int64_t index = zip_file_add(zip, name.c_str(), source, 0);
    zip_set_file_compression(zip, index, method, 0);
    zip_file_set_dostime(zip, index, 0, 0, 0);
  }
  EXPECT_EQ(zip_close(zip), 0);
  return cantFail(readFile(path));
}

std::string stockClangImage(llvm::StringRef bytes) {
  llvm::object::OffloadBinary::OffloadingImage image = {
      .TheImageKind = llvm::object::IMG_Object,
      .TheOffloadKind = llvm::object::OFK_OpenMP,
      .Image = llvm::MemoryBuffer::getMemBufferCopy(bytes)};
  image.StringData["triple"] = "nvptx64-nvidia-cuda";
  return std::string(llvm::object::OffloadBinary::write(image));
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
  writeText(out, {.path = "app", .contents = contentsOf(bytes)}, {});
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
  EXPECT_EQ(errorOf(archive.substr(0, 200)),
            "the archive is damaged at offset 8: a.o is cut short");
}

TEST(Contents, AnErrorGivesTheOffsetInTheFile) {
  std::string archive = archiveOf({{"a.o", objectWith(".nv_fatbin", fatbin({cubin(90)}))}});
  const size_t entry = archive.find("\x50\xED\x55\xBA") + 16;
  archive[entry + 10] = 1;
  EXPECT_EQ(errorOf(archive), "a.o: the fat binary is damaged at offset " + std::to_string(entry) +
                                  ": an image is cut short");
}

TEST(Contents, WheelMembersAreNamedByTheirPath) {
  const std::string object = objectWith(".nv_fatbin", fatbin({cubin(90)}));
  const Contents contents = contentsOf(wheelOf({{"p/__init__.py", "import os"},
                                                {"p/a.so", object},
                                                {"p/b.a", archiveOf({{"c.o", object}})}}));
  ASSERT_EQ(contents.modules.size(), 2);
  EXPECT_EQ(contents.modules[0].member, "p/a.so");
  EXPECT_EQ(contents.modules[1].member, "p/b.a(c.o)");
}

TEST(Contents, AWheelMemberWithAWrongChecksumIsRefused) {
  std::string wheel = wheelOf({{"a.fatbin", fatbin({cubin(90)})}}, ZIP_CM_STORE);
  wheel[wheel.find("code")] = 'm';
  EXPECT_THAT(errorOf(wheel), testing::ContainsRegex("a.fatbin: it is damaged at offset .*CRC"));
}

TEST(Limits, NestingIsRefusedPastEightLevels) {
  std::string bytes = fatbin({cubin(90)});
  for (int level = 0; level < 8; ++level)
    bytes = level % 2 ? wheelOf({{"a", bytes}}) : archiveOf({{"a.whl", bytes}});
  EXPECT_EQ(errorOf(bytes), "");
  EXPECT_THAT(errorOf(archiveOf({{"a.whl", bytes}})), HasSubstr("nested more than 8 deep"));
}

TEST(Limits, AWheelThatClaimsTooMuchIsRefusedUnopened) {
  std::string wheel = wheelOf({{"a", "1"}, {"b", "2"}, {"c", "3"}, {"d", "4"}, {"e", "5"}});
  // The top byte of each size in the list of members.
  for (size_t at = 0; (at = wheel.find("PK\1\2", at + 1)) != wheel.npos;)
    wheel[at + 27] = '\xf0';
  EXPECT_THAT(errorOf(wheel), HasSubstr("the limit is 16 GiB"));
}

TEST(Names, ThatWouldExplodeStayMangled) {
  std::string doubling = "_Z1f1a1bIS_S_E";
  for (const char level : llvm::StringRef("123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    doubling += std::string("S0_IS") + level + "_S" + level + "_E";
  EXPECT_EQ(demangle(doubling.substr(0, 25)), "f(a, b<a, a>, b<b<a, a>, b<a, a>>)");
  EXPECT_EQ(demangle(doubling), doubling);
  const std::string deep = "_Z1f" + std::string(1'000'000, 'P') + "i";
  EXPECT_TRUE(demangle(deep) == deep);
}

TEST(Names, OfTargetRegionsGiveTheFunctionAndLine) {
  EXPECT_EQ(demangle("__omp_offloading_fe00_a9e031__Z6do_lowi_l12"),
            "target region in do_low(int), line 12");
}

TEST(Names, CannotDriveATerminalOrAPage) {
  const std::string name = "<script>\x1b\".o";
  const FileReport report = {
      .contents = contentsOf(archiveOf({{name, objectWith(".nv_fatbin", fatbin({cubin(90)}))}}))};
  std::string text;
  llvm::raw_string_ostream out(text);
  writeHtml(out, report, {});
  EXPECT_THAT(text, HasSubstr("&lt;script&gt;?&quot;.o"));
  EXPECT_THAT(text, testing::Not(HasSubstr("<script")));
  writeText(out, report, {});
  EXPECT_THAT(text, testing::Not(HasSubstr("\x1b")));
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
  EXPECT_THAT(judge(contents, {.sm = 86}).chosen, ElementsAre("cubin sm_80"));
  EXPECT_TRUE(judge(contents, {.sm = 86}).runs());
  EXPECT_THAT(judge(contents, {.sm = 90}).missing, ElementsAre(1));
  EXPECT_FALSE(judge(contents, {.sm = 90}).runs());
}

TEST(Require, NamesTheDriversThatServe) {
  const Contents contents = contentsOf(fatbin({cubin(90), ptx(90)}));
  EXPECT_EQ(judge(contents, {.sm = 90}).driver, 13000);
  EXPECT_EQ(judge(contents, {.sm = 90}).oldestDriver, 12000);
  // The PTX is older than the first driver for this GPU.
  EXPECT_EQ(judge(contents, {.sm = 120}).driver, 12080);
}

TEST(Require, BitcodeCountsAsWhatLinkingWillMake) {
  const Contents contents = contentsOf(
      objectWith(embed::deviceUnitSection, bitcodeUnit(80, false) + bitcodeUnit(100, true)));
  EXPECT_THAT(judge(contents, {.sm = 86}).chosen, ElementsAre("cubin sm_80"));
  EXPECT_THAT(judge(contents, {.sm = 90}).chosen, IsEmpty());
  EXPECT_THAT(judge(contents, {.sm = 120}).chosen, ElementsAre("PTX compute_100"));
}

TEST(Require, AFileWithoutGpuCodeRunsOnNoGpu) {
  EXPECT_FALSE(judge(contentsOf(objectWith(".text", "host")), {.sm = 90}).runs());
}

TEST(Require, AnInstalledDriverMustBeNewEnough) {
  const Contents contents = contentsOf(fatbin({cubin(90), ptx(90, {8, 4})}));
  EXPECT_THAT(judge(contents, {.sm = 90, .driverBranch = 580}).chosen, ElementsAre("cubin sm_90"));
  EXPECT_THAT(judge(contents, {.sm = 90, .driverBranch = 550}).chosen,
              ElementsAre("PTX compute_90"));
  const Verdict tooOld = judge(contents, {.sm = 90, .driverBranch = 535});
  EXPECT_FALSE(tooOld.runs());
  EXPECT_EQ(tooOld.driverNeeded, 12040);
  const Contents oldPtx = contentsOf(fatbin({ptx(80, {7, 0})}));
  EXPECT_EQ(judge(oldPtx, {.sm = 80, .driverBranch = 470}).driverNeeded, 12000);
}

TEST(Require, ALibraryThatChoosesForItselfNeedsOneModule) {
  const std::string library = objectWith(".nv_fatbin", fatbin({cubin(80)}) + fatbin({cubin(90)}));
  const Contents cublas = contentsOf(wheelOf({{"lib/libcublasLt.so.13", library}}));
  EXPECT_TRUE(judge(cublas, {.sm = 90}).runs());
  EXPECT_FALSE(judge(cublas, {.sm = 120}).runs());
  const Contents other = contentsOf(wheelOf({{"lib/libother.so", library}}));
  EXPECT_FALSE(judge(other, {.sm = 90}).runs());
  EXPECT_TRUE(judge(other, {.sm = 90}, cantFail(llvm::GlobPattern::create("libo*"))).runs());
}

std::vector<std::string> labelsAfterPruning(llvm::StringRef bytes, const Gpu &gpu) {
  const Contents pruned = contentsOf(cantFail(pruneFile({bytes, ""}, gpu)));
  std::vector<std::string> labels;
  for (const Module &module : pruned.modules)
    for (const Entry &entry : module.entries)
      labels.push_back(entry.label());
  return labels;
}

TEST(Prune, KeepsWhatTheGpuWouldChoose) {
  const std::string all = fatbin({cubin(75), ptx(75), cubin(80), ptx(80), cubin(90), ptx(90)});
  EXPECT_THAT(labelsAfterPruning(all, {.sm = 86}), ElementsAre("cubin sm_80", "PTX compute_80"));
  EXPECT_THAT(labelsAfterPruning(all, {.sm = 120}), ElementsAre("PTX compute_90"));
  EXPECT_THAT(labelsAfterPruning(all, {.sm = 90, .wantsPtx = false}), ElementsAre("cubin sm_90"));
  EXPECT_THAT(labelsAfterPruning(all, {.sm = 120, .wantsPtx = false}),
              ElementsAre("PTX compute_90"));
  EXPECT_THAT(labelsAfterPruning(all, {.sm = 80, .wantsCubin = false}),
              ElementsAre("PTX compute_80"));
}

TEST(Prune, NeverChangesAVerdictOnAKeptGpu) {
  constexpr unsigned sms[] = {75, 80, 86, 87, 90, 100, 103, 120};
  std::mt19937 random(1);
  const auto anySm = [&] { return sms[random() % std::size(sms)]; };
  for (int round = 0; round < 200; ++round) {
    std::vector<Image> images;
    for (unsigned count = 1 + random() % 6; count; --count)
      images.push_back(random() % 3 ? cubin(anySm(), static_cast<Suffix>(random() % 3))
                                    : ptx(anySm()));
    const std::string object = objectWith(".nv_fatbin", fatbin(images) + fatbin({ptx(75)}));
    const Gpu gpu = {.sm = anySm(), .wantsPtx = random() % 2 == 0};
    const std::string pruned = cantFail(pruneFile({object, ""}, gpu));
    EXPECT_LE(pruned.size(), object.size());
    EXPECT_EQ(judge(contentsOf(pruned), gpu).chosen, judge(contentsOf(object), gpu).chosen);
  }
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
    report.verdicts = {judge(*report.contents, {.sm = 75}), judge(*report.contents, {.sm = 86})};
    writeText(llvm::nulls(), report, {.kernels = true, .sizes = true});
    writeHtml(llvm::nulls(), report, {});
    consumeError(pruneFile({bytes, ""}, Gpu{.sm = 86}).takeError());
  }
  std::string json;
  llvm::raw_string_ostream out(json);
  writeJson(out, report, {.kernels = true});
  EXPECT_EQ(toString(llvm::json::parse(json).takeError()), "");
  EXPECT_NE(report.contents.has_value(), !report.error.empty());
  return report.contents.has_value();
}

TEST(Mutations, GiveAReportOrAnErrorAndNeverACrash) {
  const std::string bareCubin = cantFail(readFile(KERNELS_CUBIN));
  const std::string barePtx = cantFail(readFile(KERNELS_PTX));
  std::vector images = {*image::readBareImage(bareCubin), *image::readBareImage(barePtx)};
  images[0].compression = image::Compression::Lz4;
  images[1].compression = image::Compression::Zstd;
  const std::string object = objectWith(".nv_fatbin", fatbin(images));
  const std::string unlinked = objectWith(embed::deviceUnitSection, bitcodeUnit(80, true));
  const std::string stock = objectWith(".llvm.offloading", stockClangImage(bareCubin));
  const std::string archive = archiveOf({{"a.o", unlinked}, {"a long name.o", object}});

  std::mt19937 random(1);
  for (const std::string &original : {bareCubin, barePtx, fatbin(images), object, unlinked, stock,
                                      archive, wheelOf({{"a.so", object}, {"b.a", archive}})}) {
    ASSERT_TRUE(reportFully(original));
    constexpr int mutants = 1000;
    int accepted = 0;
    for (int mutant = 0; mutant < mutants; ++mutant)
      accepted += reportFully(mutated(original, random));
    EXPECT_GT(accepted, 0);
    EXPECT_LT(accepted, mutants);
  }
}

} // namespace
} // namespace opencuda::inspect
