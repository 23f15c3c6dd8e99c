#include "driver/plan/DeviceJobs.h"

#include "driver/support/Errors.h"
#include "driver/toolkit/SafePtx.h"

namespace opencuda {
namespace {

codegen::Options::Division divisionOf(const DeviceSettings &settings) {
  using enum codegen::Options::Division;
  if (settings.dividesPrecisely())
    return Precise;
  return settings.approximateMath ? Fast : FullRange;
}

/// The last limit among the assembler's flags, or 0.
unsigned registerLimitIn(llvm::ArrayRef<std::string> flags) {
  unsigned limit = 0;
  for (size_t i = 0; i < flags.size(); ++i) {
    auto [name, value] = llvm::StringRef(flags[i]).split('=');
    if (name.ltrim('-') != "maxrregcount")
      continue;
    if (value.empty() && i + 1 < flags.size())
      value = flags[i + 1];
    if (value.getAsInteger(10, limit))
      limit = 0;
  }
  return limit;
}

} // namespace

FatbinPlanner::FatbinPlanner(const BuildContext &context, image::Model model,
                             DeviceSettings settings, std::string stem)
    : context_(context), model_(model), settings_(std::move(settings)), stem_(std::move(stem)),
      pack_{.output = stem_ + ".fatbin"} {}

Command FatbinPlanner::assembler() const {
  if (context_.toolkit.ptxas.empty())
    return {};
  Command command{context_.toolkit.ptxas, "-m64"};
  if (settings_.debug == DeviceSettings::Debug::Full)
    command.insert(command.end(), {"-g", "--dont-merge-basicblocks", "--return-at-end"});
  else if (settings_.debug == DeviceSettings::Debug::Lines)
    command.emplace_back("-lineinfo");
  if (!settings_.optimize)
    command.emplace_back("-O0");
  llvm::append_range(command, settings_.assemblerFlags);
  return command;
}

void FatbinPlanner::addArch(Job &job, const PtxUses &wanted, std::vector<std::string> bitcode) {
  using image::Compression;
  const targets::Arch arch = *job.arch;
  const Tracing &tracing = context_.invocation.tracing;
  const bool assembles = !context_.toolkit.ptxas.empty();
  const PtxUses uses = assembles ? wanted : PtxUses{.jit = true};
  job.steps.emplace_back(step::GeneratePtx{
      {.model = model_,
       .arch = arch,
       .ptxVersion = assembles ? context_.toolkit.newestPtx() : baselinePtxFor(arch),
       .optimization = settings_.optimize ? 3U : 0U,
       .fuseMultiplyAdd = settings_.fuseMultiplyAdd,
       .division = divisionOf(settings_),
       .preciseSquareRoot = settings_.takesPreciseRoots(),
       .maxRegisters = registerLimitIn(settings_.assemblerFlags),
       .keepFunctions = settings_.keepFunctions,
       .inputs = std::move(bitcode),
       .mathLibrary = context_.toolkit.libdevice,
       .deviceRuntime = context_.installation.runtimeFolder + "/openmp-device.bc",
       .remarks = settings_.remarks,
       .llvmOptions = settings_.llvmOptions,
       .tracing = {.printAfter = tracing.printAfter,
                   .savePrefix = tracing.keepFolder.empty() ? "" : stem_ + "." + arch.name(),
                   .verifies = tracing.verifies}},
      ptxFile(arch)});

  step::Assemble assemble{
      .assembler = assembler(), .ptx = ptxFile(arch), .title = "PTX of " + job.subject};
  for (const targets::Arch cubin : uses.cubins) {
    assemble.cubins.emplace_back(cubin, cubinFile(cubin));
    pack_.images.emplace_back(image::Image{.kind = image::Kind::Cubin,
                                           .arch = cubin,
                                           .model = model_,
                                           .toolkit = context_.toolkit.version,
                                           .sourceArch = cubin == arch ? std::nullopt : job.arch,
                                           .compression = settings_.compressCubins
                                                              ? Compression::Zstd
                                                              : Compression::None},
                              cubinFile(cubin));
  }
  job.steps.emplace_back(std::move(assemble));

  if (settings_.keepPtx || !assembles)
    pack_.images.emplace_back(image::Image{.kind = image::Kind::Ptx,
                                           .arch = arch,
                                           .model = model_,
                                           .virtualOnly = !uses.jit,
                                           .compression = Compression::Zstd},
                              ptxFile(arch));
}

llvm::Error checkPtxIsKept(const ArchMap &archs, const DeviceSettings &settings) {
  for (const auto &[arch, uses] : archs)
    if (!settings.keepPtx && uses.cubins.empty())
      return usageError("--no-ptx leaves nothing of " + arch.virtualName() + ", which is PTX only");
  return llvm::Error::success();
}

} // namespace opencuda
