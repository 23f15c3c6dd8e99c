// `opencuda occupancy`: the calculator, for figures that the user gives or a binary's kernels.
#include "targets/Occupancy.h"

#include "driver/support/Errors.h"
#include "driver/support/Json.h"
#include "tools/binary/Contents.h"
#include "tools/command/DeviceChoice.h"
#include "tools/command/Table.h"
#include "tools/deploy/Subcommands.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

#include <set>

namespace opencuda::deploy {
namespace {

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
using targets::Occupancy;

struct Resource {
  StringRef key;
  StringRef label;
  unsigned Occupancy::*blocks;
};

constexpr Resource resources[] = {
    {"warps", "warps", &Occupancy::byWarps},
    {"registers", "registers", &Occupancy::byRegisters},
    {"shared_memory", "shared memory", &Occupancy::bySharedMemory},
    {"barriers", "barriers", &Occupancy::byBarriers},
    {"blocks", "block slots", &Occupancy::byBlocks},
};

struct Figures {
  std::optional<unsigned> block;
  std::optional<unsigned> registers;
  std::optional<unsigned> shared;
  std::optional<unsigned> barriers;
  std::optional<unsigned> carveout;
};

struct FigureOption {
  StringRef name;
  std::optional<unsigned> Figures::*field;
  unsigned least;
  unsigned most;
};

constexpr FigureOption figureOptions[] = {
    {"--block", &Figures::block, 1, targets::Limits{}.threadsPerBlock},
    {"--registers", &Figures::registers, 0, targets::Limits{}.registersPerThread},
    {"--shared", &Figures::shared, 0, 1 << 30},
    {"--barriers", &Figures::barriers, 0, 16},
    {"--carveout", &Figures::carveout, 0, 100},
};

/// "256", "48K", "48KiB", or a product such as "16x16".
std::optional<std::uint64_t> parseFigure(StringRef text) {
  std::uint64_t product = 1;
  for (StringRef factor : llvm::split(text, 'x')) {
    unsigned number = 0;
    if (factor.consumeInteger(10, number) ||
        !llvm::is_contained({"", "k", "kb", "kib"}, factor.lower()))
      return std::nullopt;
    product = llvm::SaturatingMultiply(product,
                                       std::uint64_t{number} * (factor.empty() ? 1 : targets::KiB));
  }
  return product;
}

Expected<Figures> readFigures(const Arguments &arguments) {
  Figures figures;
  for (const FigureOption &option : figureOptions) {
    const auto text = arguments.value(option.name);
    if (!text)
      continue;
    const auto number = parseFigure(*text);
    if (!number || *number < option.least || *number > option.most)
      return usageError(llvm::formatv("{0} takes a number from {1} to {2}, not '{3}'", option.name,
                                      option.least, option.most, *text));
    figures.*option.field = *number;
  }
  return figures;
}

/// One kernel on one GPU.
struct Case {
  unsigned sm = 0;
  /// Empty for figures from the command line.
  std::string kernel;
  targets::KernelNeeds needs;
  std::optional<unsigned> launchBound;
};

Case caseFor(unsigned sm, const binary::Kernel &kernel, const Figures &figures) {
  return {sm,
          llvm::demangle(kernel.name),
          {.registers = figures.registers.value_or(kernel.registers.value_or(0)),
           .sharedBytes = kernel.sharedBytes.value_or(0) + figures.shared.value_or(0),
           .barriers = figures.barriers.value_or(kernel.barriers.value_or(1)),
           .carveoutPercent = figures.carveout.value_or(100)},
          kernel.maxThreadsPerBlock};
}

/// The kernels of the cubin that the runtime would choose; none if it would choose no cubin.
Expected<std::vector<binary::Kernel>> kernelsOn(unsigned sm, const binary::Module &module) {
  std::vector<image::Image> cubins;
  std::vector<const binary::Entry *> entries;
  for (const binary::Entry &entry : module.entries)
    if (entry.kind() == binary::Kind::Cubin) {
      cubins.push_back(entry.image);
      entries.push_back(&entry);
    }
  const auto choice = image::selectImage(cubins, {.sm = sm, .driver = INT_MAX});
  if (!choice)
    return std::vector<binary::Kernel>();
  auto kernels = readKernels(*entries[choice->image - cubins.data()]);
  if (!kernels || choice->image->arch.sm < 90)
    return kernels;
  // These cubins count the driver's reserve in, and the calculator adds it itself.
  const unsigned reserve = targets::findProcessor(sm)->limits.reservedSharedBytesPerBlock;
  for (binary::Kernel &kernel : *kernels)
    if (kernel.sharedBytes >= reserve)
      *kernel.sharedBytes -= reserve;
  return kernels;
}

std::vector<unsigned> capabilitiesOfCubins(const binary::Contents &contents) {
  std::set<unsigned> sms;
  for (const binary::Module &module : contents.modules)
    for (const binary::Entry &entry : module.entries)
      if (entry.kind() == binary::Kind::Cubin && targets::findProcessor(entry.image.arch.sm))
        sms.insert(entry.image.arch.sm);
  return {sms.begin(), sms.end()};
}

Error noCubin(const std::string &gpu) {
  return failure("it has no kernel in a cubin for " + gpu +
                 ", and only a cubin tells a kernel's registers\n"
                 "  build a program with --offload-arch, or give the figures in place of a file");
}

Expected<std::vector<Case>> casesInFile(StringRef path, std::vector<unsigned> sms, StringRef wanted,
                                        const Figures &figures) {
  auto contents = binary::readContentsOf(path);
  if (!contents)
    return contents.takeError();
  if (sms.empty())
    sms = capabilitiesOfCubins(*contents);
  if (sms.empty())
    return noCubin("any supported GPU");
  std::vector<Case> cases;
  for (const unsigned sm : sms) {
    bool hasKernels = false;
    for (const binary::Module &module : contents->modules) {
      auto kernels = kernelsOn(sm, module);
      if (!kernels)
        return kernels.takeError();
      hasKernels |= !kernels->empty();
      for (const binary::Kernel &kernel : *kernels)
        if (Case found = caseFor(sm, kernel, figures);
            kernel.name == wanted || StringRef(found.kernel).contains(wanted))
          cases.push_back(std::move(found));
    }
    if (!hasKernels)
      return noCubin(targets::Arch{sm}.name());
  }
  if (cases.empty())
    return failure("no kernel has '" + wanted +
                   "' in its name\n  to list them: opencuda inspect --kernels " + path);
  return cases;
}

Expected<std::vector<Case>> findCases(const Arguments &arguments, const Figures &figures) {
  std::vector<unsigned> sms;
  if (arguments.has("--arch"))
    if (Error error = parseGpus(llvm::join(arguments.values("--arch"), ",")).moveInto(sms))
      return error;
  if (arguments.operands.size() > 1)
    return usageError("occupancy takes one file; name a kernel with --kernel");
  if (!arguments.operands.empty()) {
    const std::string &path = arguments.operands.front();
    auto cases = casesInFile(path, sms, arguments.value("--kernel").value_or(""), figures);
    if (!cases)
      return failure(path + ": " + toString(cases.takeError()));
    return cases;
  }

  if (!figures.registers || arguments.has("--kernel"))
    return usageError(
        "name a file, or give --registers without --kernel\n  see: opencuda occupancy --help");
  if (sms.empty())
    std::ranges::transform(targets::processors(), std::back_inserter(sms), &targets::Processor::sm);
  std::vector<Case> cases;
  cases.reserve(sms.size());
  for (const unsigned sm : sms)
    cases.push_back(caseFor(sm, {}, figures));
  return cases;
}

struct Answer {
  unsigned block = 0;
  Occupancy allowed;
  /// The block is larger than the kernel's launch bounds allow.
  bool outOfBounds = false;
  unsigned blocks = 0;
  unsigned warps = 0;
  double fraction = 0;

  std::vector<std::string> limiters(StringRef Resource::*spelling, StringRef bounds) const {
    std::vector<std::string> names;
    if (outOfBounds)
      names.push_back(bounds.str());
    for (const Resource &resource : resources)
      if (allowed.*resource.blocks == blocks)
        names.push_back((resource.*spelling).str());
    return names;
  }
};

Answer answerFor(const Case &asked, unsigned block) {
  const targets::Limits &limits = targets::findProcessor(asked.sm)->limits;
  Answer answer{.block = block,
                .allowed = targets::occupancy(limits, asked.needs, block),
                .outOfBounds = block > asked.launchBound.value_or(block)};
  answer.blocks = answer.outOfBounds ? 0 : answer.allowed.blocks();
  answer.warps = answer.blocks * targets::warpsOfBlock(limits, block);
  answer.fraction = 1.0 * answer.warps * limits.warpSize / limits.threadsPerMultiprocessor;
  return answer;
}

/// Where no block fits, one of a single warp shows why.
Answer bestAnswerFor(const Case &asked) {
  const targets::Limits &limits = targets::findProcessor(asked.sm)->limits;
  const unsigned largest = std::min(limits.threadsPerBlock, asked.launchBound.value_or(~0u));
  const targets::BlockChoice best = targets::bestBlock(
      limits, largest, [&](unsigned threads) { return answerFor(asked, threads).blocks; });
  return answerFor(asked, best.threads ? best.threads : limits.warpSize);
}

Row rowFor(const Case &asked, const Answer &answer, const Answer &best) {
  return {targets::Arch{asked.sm}.name(),
          std::to_string(asked.needs.registers),
          std::to_string(asked.needs.sharedBytes),
          std::to_string(answer.block),
          std::to_string(answer.blocks),
          std::to_string(answer.warps),
          llvm::formatv("{0:P0}", answer.fraction),
          llvm::join(answer.limiters(&Resource::label, "launch bounds"), ", "),
          best.blocks ? llvm::formatv("{0} ({1:P0})", best.block, best.fraction).str() : "none",
          asked.kernel};
}

llvm::json::Object objectFor(const Case &asked, const Answer &answer, const Answer &best) {
  using llvm::json::Value;
  llvm::json::Object allowed;
  for (const Resource &resource : resources)
    if (const unsigned blocks = answer.allowed.*resource.blocks; blocks != Occupancy::unlimited)
      allowed[resource.key] = blocks;
  return llvm::json::Object{
      {"arch", targets::Arch{asked.sm}.name()},
      {"kernel", asked.kernel.empty() ? Value(nullptr) : jsonText(asked.kernel)},
      {"registers", asked.needs.registers},
      {"shared_bytes", asked.needs.sharedBytes},
      {"block_size", answer.block},
      {"blocks", answer.blocks},
      {"warps", answer.warps},
      {"occupancy", answer.fraction},
      {"limited_by", answer.limiters(&Resource::key, "launch_bounds")},
      {"blocks_allowed_by", std::move(allowed)},
      {"best_block_size", best.blocks ? Value(best.block) : nullptr},
      {"best_occupancy", best.fraction}};
}

Expected<int> run(const Arguments &arguments) {
  auto figures = readFigures(arguments);
  auto cases = figures ? findCases(arguments, *figures) : figures.takeError();
  if (!cases)
    return cases.takeError();

  std::vector<Row> rows{{"arch", "registers", "shared", "block", "blocks/SM", "warps/SM",
                         "occupancy", "limited by", "best block",
                         arguments.operands.empty() ? "" : "kernel"}};
  llvm::json::Array results;
  std::set<std::string> unlaunchable;
  for (const Case &asked : *cases) {
    const Answer best = bestAnswerFor(asked);
    const Answer answer = figures->block ? answerFor(asked, *figures->block) : best;
    rows.push_back(rowFor(asked, answer, best));
    results.push_back(objectFor(asked, answer, best));
    if (answer.blocks == 0)
      unlaunchable.insert(targets::Arch{asked.sm}.name());
  }
  if (arguments.has("--json"))
    llvm::outs() << printed(llvm::json::Object{{"version", 1}, {"results", std::move(results)}});
  else
    writeTable(llvm::outs(), "lrrrrrr", rows);
  if (!unlaunchable.empty())
    return failure("such a launch would fail on " + llvm::join(unlaunchable, ", ") +
                   ": not one block fits");
  return 0;
}

constexpr Subcommand::Option options[] = {
    {"--arch", "LIST", "Architectures or products (default: those of FILE, or all)",
     "--offload-arch"},
    {"--kernel", "NAME", "Only the kernels of FILE with this in their names"},
    {"--block", "N", "Threads in a block, as 256 or 16x16 (default: the best)", "--threads"},
    {"--registers", "N", "Registers for each thread; with FILE, in place of the kernel's"},
    {"--shared", "BYTES",
     "Shared memory for each block, as 4096 or 4K; with FILE, the dynamic part"},
    {"--barriers", "N", "Barriers that a block uses (default: the kernel's, or 1)"},
    {"--carveout", "PERCENT", "Preferred size of shared memory, against L1 cache (default: 100)"},
    jsonOption,
};

} // namespace

const Subcommand occupancyCommand = {
    .name = "occupancy",
    .summary = "Work out how many blocks fit, what limits them, and the best block size",
    .operands = "[FILE]",
    .description = R"(
Works out how many blocks a multiprocessor holds at a time, for the kernels in FILE
or for the figures given. The exit status is 1 if not even one block fits.)",
    .options = options,
    .example = "opencuda occupancy --arch sm_90 --registers 64 --shared 16K --block 256\n"
               "  opencuda occupancy app --kernel sgemm",
    .run = run,
};

} // namespace opencuda::deploy
