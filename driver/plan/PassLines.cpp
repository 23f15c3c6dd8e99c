#include "driver/plan/PassLines.h"

#include "driver/plan/CudaDialect.h"
#include "driver/plan/HostFlags.h"
#include "driver/plan/NvccMacros.h"
#include "driver/toolkit/SafePtx.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace opencuda {
namespace {

using targets::Suffix;

/// Clang's driver is asked about one architecture that it knows; the others differ in a word.
constexpr const char *standInArch = "--offload-arch=sm_75";
/// The newest CUDA whose launch and registration calls Clang 22 knows.
constexpr const char *sdkVersion = "-target-sdk-version=12.9";

/// What Clang's driver puts before a source in OpenMP's device pass.
constexpr const char *clangOpenmpHeader = "__clang_openmp_device_functions.h";

/// Differs between sources that are linked together, and not between copies of one.
uint32_t identify(const Source &source, const SourceText &text, const Invocation &invocation) {
  std::string identity = (llvm::sys::path::filename(source.path) + "\n" + text.text).str();
  const std::vector<std::string> &flags = invocation.clangFlags;
  for (size_t i = 0; i + 1 < flags.size(); ++i)
    if (flags[i] == "-D" || flags[i] == "-U")
      identity += flags[i] + flags[i + 1];
  return static_cast<uint32_t>(llvm::xxh3_64bits(identity));
}

std::string archListMacro(const ArchMap &archs) {
  std::set<unsigned> numbers;
  for (const auto &[arch, uses] : archs)
    numbers.insert(arch.sm * 10);
  const auto text = [](unsigned number) { return std::to_string(number); };
  return "-D__CUDA_ARCH_LIST__=" + llvm::join(llvm::map_range(numbers, text), ",");
}

std::string openmpDate(llvm::StringRef version) {
  return llvm::StringSwitch<const char *>(version)
      .Case("31", "201107")
      .Case("40", "201307")
      .Case("45", "201511")
      .Case("50", "201811")
      .Case("52", "202111")
      .Case("60", "202411")
      .Default("202011");
}

std::string ptxFeature(targets::PtxVersion version) {
  return "+ptx" + std::to_string(version.major * 10 + version.minor);
}

const char *debugFlag(DeviceSettings::Debug debug) {
  constexpr const char *flags[] = {"-g0", "-gline-directives-only", "-g"};
  return flags[static_cast<int>(debug)];
}

/// What follows `start` in the last of the user's flags that has it.
llvm::StringRef lastValue(const Invocation &invocation, llvm::StringRef start,
                          llvm::StringRef otherwise) {
  for (llvm::StringRef flag : llvm::reverse(invocation.clangFlags))
    if (flag.consume_front(start))
      return flag;
  return otherwise;
}

/// It goes first, so that the user's own -D and -U still have the last word.
void predefine(ClangLine &line, const std::string &name, bool isDefined) {
  line.words.insert(llvm::find(line.words, "-D"), {isDefined ? "-D" : "-U", name});
}

/// Types may depend on the macros that the host's flags define, and mapped data has one layout.
void followHost(ClangLine &line, const ClangLine &host) {
  line.removeWithValue("-aux-target-cpu").removeWithValue("-aux-target-feature");
  for (const std::string &cpu : host.valuesOf("-target-cpu"))
    line.add({"-aux-target-cpu", cpu});
  for (const std::string &feature : host.valuesOf("-target-feature"))
    line.add({"-aux-target-feature", feature});

  if (const llvm::StringRef bits = host.lastSuffixOf("-mlong-double-"); !bits.empty())
    line.add({"-mlong-double-" + bits.str()});

  const llvm::StringRef level = host.lastSuffixOf("-O");
  const bool optimizes = !level.empty() && level != "0";
  const auto sanitizers = llvm::split(host.lastSuffixOf("-fsanitize="), ',');
  const std::pair<std::string, bool> macros[] = {
      {"__OPTIMIZE__", optimizes},
      {"__OPTIMIZE_SIZE__", level == "s" || level == "z"},
      {"__NO_INLINE__", !optimizes || host.has("-fno-inline")},
      {"__SANITIZE_ADDRESS__", llvm::is_contained(sanitizers, "address")},
      {"__SANITIZE_THREAD__", llvm::is_contained(sanitizers, "thread")}};
  for (const auto &[name, isDefined] : macros)
    predefine(line, name, isDefined);
}

/// Under nvcc the host's compiler preprocesses kernels too, so they see these without their effect.
void showHostFlagsAsMacros(ClangLine &line, const ClangLine &host) {
  if (host.has("-ffast-math"))
    predefine(line, "__FAST_MATH__", true);
  if (host.has("-fno-signed-char"))
    predefine(line, "__CHAR_UNSIGNED__", true);
}

/// nvcc's -std names a dialect of C++, and its sources may be in C as well.
bool isStandardOfCxx(llvm::StringRef flag) {
  return flag.starts_with("-std=") && flag.contains("++");
}

} // namespace

PassLines::PassLines(BuildContext &context, const Source &source, const SourceText &text)
    : context_(context), invocation_(context.invocation), source_(source), path_(text.path),
      sourceId_(identify(source, text, invocation_)) {}

std::vector<std::string> PassLines::userFlags(std::optional<image::Model> device) const {
  const std::optional<NvccRules> &nvcc = invocation_.nvcc;
  std::vector<std::string> flags;
  if (nvcc)
    flags = source_.language == Language::Cuda ? nvcc->cudaWarnings : nvcc->hostWarnings;
  llvm::StringRef previous;
  for (const std::string &flag : invocation_.clangFlags) {
    const bool isValue = previous.starts_with("-X") || previous == "-mllvm";
    previous = flag;
    if (device && needsHost(flag)) {
      if (isValue)
        flags.pop_back();
      continue;
    }
    if (nvcc && !isValue &&
        ((device == image::Model::Cuda && isForHostCompiler(flag)) ||
         (source_.language == Language::C && isStandardOfCxx(flag))))
      continue;
    flags.push_back(flag);
  }
  return flags;
}

llvm::Expected<ClangLine> PassLines::translate(std::vector<std::string> flags,
                                               std::optional<image::Model> device) {
  // We name the toolkit's files ourselves, since Clang knows only some of its layouts.
  std::vector<std::string> arguments{"-Qunused-arguments", "-nogpulib", "--cuda-path=/dev/null",
                                     "-fuse-cuid=none",    standInArch, "-D__OPENCUDA__"};
  if (source_.language == Language::Cuda)
    arguments.insert(arguments.end(), {"-nogpuinc", "-include", cudaHeader, "-isystem",
                                       context_.installation.runtimeFolder + "/cu-include"});
  // nvcc accepts `dim3{n, n}` with a signed n, `register`, `typeof`, `"%"PRId64` and
  // `object.template f()`.
  if (source_.language == Language::Cuda)
    arguments.insert(arguments.end(), {"-Wno-error=c++11-narrowing", "-Wno-register",
                                       "-Wno-reserved-user-defined-literal", "-fgnu-keywords",
                                       "-Wno-missing-template-arg-list-after-template-kw"});
  // The host's copy of a region is only a fallback, and its simd loops seldom vectorise.
  if (invocation_.usesOpenMP(source_))
    arguments.emplace_back("-Wno-pass-failed");
  llvm::append_range(arguments, userFlags(device));
  llvm::append_range(arguments, flags);
  for (const std::string &folder : context_.toolkit.includeFolders)
    arguments.insert(arguments.end(), {"-isystem", folder});
  if (!invocation_.hostDebugInfo && invocation_.device.debug == DeviceSettings::Debug::None) {
    // Run-time messages then name the file without its folder, and a moved tree builds the same.
    arguments.insert(arguments.end(),
                     {"-fdebug-compilation-dir=/anywhere", "-fdebug-prefix-map=/anywhere="});
    if (const llvm::StringRef folder = llvm::sys::path::parent_path(path_);
        !folder.empty() && !folder.contains('='))
      arguments.push_back(("-fdebug-prefix-map=" + folder + "/=").str());
  }
  arguments.insert(arguments.end(), {"-x", source_.clangType, path_});
  return context_.clang.lastJob(arguments);
}

void PassLines::addCudaFlags(ClangLine &line) const {
  line.removePrefixed("-D__CUDA_ARCH_LIST__=")
      .add({archListMacro(context_.archs), sdkVersion, "-fcuda-allow-variadic-functions",
            "-cuid=" + llvm::utohexstr(sourceId_)});
  // Clang's driver heeds this flag only for HIP. Our headers go by the macro.
  if (lastValue(invocation_, "-fgpu-default-stream=", "legacy") == "per-thread")
    predefine(line, "CUDA_API_PER_THREAD_DEFAULT_STREAM", true);
  // With these, Clang lists kernels for the link step instead of registering them itself.
  line.remove("--offload-new-driver");
  if (invocation_.relocatableDeviceCode)
    line.add({"-fgpu-rdc", "--offload-new-driver", "-D__CUDACC_RDC__"});
}

void PassLines::addOpenMPFlags(ClangLine &line, image::Model model) const {
  const std::string version = lastValue(invocation_, "-fopenmp-version=", "51").str();
  if (model == image::Model::OpenMP) {
    line.remove("-fgpu-rdc")
        .add({"-fopenmp", "-fopenmp-version=" + version, "-fopenmp-is-target-device",
              "-fvisibility=protected"});
    return;
  }
  // Kernels ignore the directives, as under nvcc, but an #ifdef must not hide one from this pass.
  // What only a directive uses looks unused here; the other passes warn truly.
  line.add({"-D_OPENMP=" + openmpDate(version), "-D__OPENCUDA_IGNORES_OPENMP__", "-Wno-unused",
            "-Wno-unused-parameter"});
}

llvm::Expected<ClangLine> PassLines::host(const char *stage, llvm::StringRef output) {
  const bool openmp = invocation_.usesOpenMP(source_);
  std::vector<std::string> flags{"--offload-host-only", stage, "-o", output.str()};
  if (openmp)
    flags.emplace_back("-fopenmp");
  // The run-time checks name the host's lines too, such as that of an allocation.
  if (!invocation_.hostDebugInfo && invocation_.device.debug != DeviceSettings::Debug::None)
    flags.emplace_back("-gline-tables-only");
  auto line = translate(std::move(flags), std::nullopt);
  if (!line)
    return line;
  if (source_.language == Language::Cuda) {
    addCudaFlags(*line);
    hideClangsCudaMacros(*line, /*generatesRegions=*/false);
    addHostDialect(*line, invocation_);
    line->set("-aux-triple", "nvptx64-nvidia-cuda");
    // Empty for now, so that this pass need not wait for the device passes.
    if (!invocation_.relocatableDeviceCode)
      line->add({"-fcuda-include-gpubinary", "/dev/null"});
  }
  if (openmp)
    line->removePrefixed("--offload-targets=").add({"--offload-targets=nvptx64-nvidia-cuda"});
  return line;
}

llvm::Expected<ClangLine> PassLines::device(image::Model model, const char *stage) {
  const DeviceSettings &settings = invocation_.device;
  const targets::PtxVersion ptx =
      context_.toolkit.ptxas.empty() ? baselinePtx : context_.toolkit.newestPtx();
  std::vector<std::string> flags{"--offload-device-only",
                                 stage,
                                 settings.optimize ? "-O3" : "-O0",
                                 "-g0",
                                 debugFlag(settings.debug),
                                 "-fno-lto",
                                 "-fno-sanitize=all",
                                 "-gno-split-dwarf",
                                 "-o",
                                 "-"};
  const bool isCuda = source_.language == Language::Cuda;
  if (!isCuda)
    flags.emplace_back("-fopenmp");
  if (model == image::Model::OpenMP)
    flags.insert(flags.end(), {"-isystem", context_.installation.runtimeFolder + "/omp-include"});
  auto line = translate(std::move(flags), model);
  if (!line)
    return line;
  line->set("-target-feature", ptxFeature(ptx));
  if (model == image::Model::OpenMP || invocation_.nvcc) {
    auto hostLine = host(stage, "-");
    if (!hostLine)
      return hostLine;
    followHost(*line, *hostLine);
    if (model == image::Model::Cuda)
      showHostFlagsAsMacros(*line, *hostLine);
  }
  if (!isCuda) {
    llvm::replace(line->words, std::string(clangOpenmpHeader), std::string(openmpHeader));
    return line;
  }
  addCudaFlags(*line);
  hideClangsCudaMacros(*line, model == image::Model::OpenMP);
  addDeviceDialect(*line, model);
  if (invocation_.usesOpenMP(source_))
    addOpenMPFlags(*line, model);
  return line;
}

ClangLine PassLines::forArch(ClangLine line, targets::Arch arch) {
  const std::string number = std::to_string(arch.sm * 10);
  if (arch.suffix == Suffix::Specific)
    line.add({"-D__CUDA_ARCH_SPECIFIC__=" + number});
  if (arch.suffix != Suffix::None)
    line.add({"-D__CUDA_ARCH_FAMILY_SPECIFIC__=" + number});
  if (line.has(ptxFeature(baselinePtx)))
    line.set("-target-feature", ptxFeature(baselinePtxFor(arch)));
  // Clang's front end has no family targets; code generation sets the true one.
  if (arch.suffix == Suffix::Family)
    arch.suffix = Suffix::None;
  return line.set("-target-cpu", arch.name());
}

ClangLine PassLines::forParsing(ClangLine line) {
  for (const char *flag : {"-o", "-dependency-file", "-MT", "-dumpdir"})
    line.removeWithValue(flag);
  for (const char *flag : {"-sys-header-deps", "-MP", "-emit-llvm-uselists"})
    line.remove(flag);
  return line.setAction("-emit-llvm-bc").add({"-disable-llvm-passes"});
}

} // namespace opencuda
