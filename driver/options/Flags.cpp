#include "driver/options/Flags.h"

#include "driver/support/Errors.h"
#include "offload/codegen/Codegen.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace opencuda {
namespace {

using llvm::Error;
using llvm::StringRef;
using enum Flag::Takes;

template <auto field, auto value> Error set(Invocation &invocation, StringRef) {
  invocation.*field = value;
  return Error::success();
}

template <auto field, auto value> Error setDevice(Invocation &invocation, StringRef) {
  invocation.device.*field = value;
  return Error::success();
}

template <auto field> Error store(Invocation &invocation, StringRef value) {
  invocation.*field = value.str();
  return Error::success();
}

template <Product product> Error stopAt(Invocation &invocation, StringRef) {
  invocation.product = std::min(invocation.product, product);
  return Error::success();
}

Error addArchs(Invocation &invocation, StringRef list) { return invocation.archs.add(list); }

Error addGencode(Invocation &invocation, StringRef value) {
  return invocation.archs.addGencode(value);
}

Error addLineInfo(Invocation &invocation, StringRef) {
  invocation.device.debug = std::max(invocation.device.debug, DeviceSettings::Debug::Lines);
  return Error::success();
}

Error addAssemblerFlags(Invocation &invocation, StringRef list) {
  for (const StringRef flag : llvm::split(list, ','))
    invocation.device.assemblerFlags.push_back(flag.str());
  return Error::success();
}

Error setJobs(Invocation &invocation, StringRef count) {
  if (count.getAsInteger(10, invocation.jobs))
    return usageError("--offload-jobs takes a number, not '" + count + "'");
  return Error::success();
}

Error setRelocatable(Invocation &invocation, StringRef value) {
  if (value != "true" && value != "false")
    return usageError("-rdc takes true or false, not '" + value + "'");
  invocation.relocatableDeviceCode = value == "true";
  return Error::success();
}

template <bool Invocation::*field> Error setBoolean(Invocation &invocation, StringRef value) {
  if (value != "true" && value != "false")
    return usageError("expected true or false, not '" + value + "'");
  invocation.*field = value == "true";
  return Error::success();
}

Error checkTriples(Invocation &invocation, StringRef triples) {
  for (const StringRef triple : llvm::split(triples, ','))
    if (!triple.starts_with("nvptx64"))
      return usageError("cannot offload to '" + triple +
                        "': only nvptx64-nvidia-cuda is supported");
  invocation.openmp = true;
  return Error::success();
}

Error setRuntime(Invocation &invocation, StringRef name) {
  if (name != "opencuda" && name != "nvidia")
    return usageError("--cudart takes opencuda or nvidia, not '" + name + "'");
  invocation.nvidiaRuntime = name == "nvidia";
  return Error::success();
}

Error setDiagnostics(Invocation &invocation, StringRef format) {
  if (format != "text" && format != "json")
    return usageError("--diagnostics takes text or json, not '" + format + "'");
  invocation.jsonDiagnostics = format == "json";
  return Error::success();
}

Error setFastMath(Invocation &invocation, StringRef) {
  useFastMath(invocation);
  return Error::success();
}

template <auto field, auto value> Error setTracing(Invocation &invocation, StringRef) {
  invocation.tracing.*field = value;
  return Error::success();
}

Error addPrintedPasses(Invocation &invocation, StringRef list) {
  const std::vector<std::string> names(std::begin(codegen::passNames),
                                       std::end(codegen::passNames));
  for (const StringRef name : llvm::split(list, ',')) {
    if (name == "all")
      invocation.tracing.printAfter = names;
    else if (llvm::is_contained(names, name))
      invocation.tracing.printAfter.push_back(name.str());
    else
      return usageError("--print-ir-after: '" + name +
                        "' is not a pass of ours\n  choose from: all, " + llvm::join(names, ", "));
  }
  return Error::success();
}

Error ignore(Invocation &, StringRef) { return Error::success(); }

} // namespace

llvm::ArrayRef<Flag> driverFlags() {
  using Query = Invocation::Query;
  static const Flag flags[] = {
      {{"--offload-arch", "-arch", "--arch", "--cuda-gpu-arch", "--gpu-architecture"},
       Value,
       addArchs,
       "LIST",
       "GPUs to build for: sm_90, 9.0, sm_90a, compute_90, 90-real, native, all, all-major"},
      {{"-gencode", "--generate-code"},
       Value,
       addGencode,
       "SPEC",
       "the same in nvcc's spelling: arch=compute_90,code=sm_90"},
      {{"--out"},
       Value,
       store<&Invocation::output>,
       "FILE",
       "the same as -o; a name in .ptx, .cubin or .fatbin picks that product"},
      {{"--emit-ptx"}, Nothing, stopAt<Product::Ptx>, "", "write PTX and stop"},
      {{"--no-ptx"},
       Nothing,
       setDevice<&DeviceSettings::keepPtx, false>,
       "",
       "embed cubins only; later GPUs and the virtual GPU cannot run the program"},
      {{"--offload-compress"},
       Nothing,
       setDevice<&DeviceSettings::compressCubins, true>,
       "",
       "compress cubins as well as PTX"},
      {{"-fopenmp"},
       Nothing,
       set<&Invocation::openmp, true>,
       "",
       "OpenMP in .cu files too (always on for C and C++)"},
      {{"-fgpu-rdc", "-fcuda-rdc"},
       Nothing,
       set<&Invocation::relocatableDeviceCode, true>,
       "",
       "let CUDA device code call and use what other files define"},
      {{"-dlink", "--device-link"},
       Nothing,
       set<&Invocation::linkKind, LinkKind::Device>,
       "",
       "link the objects' device code into one more object, so that any linker can finish"},
      {{"-G", "--device-debug"},
       Nothing,
       setDevice<&DeviceSettings::debug, DeviceSettings::Debug::Full>,
       "",
       "unoptimised device code with full debug information"},
      {{"-lineinfo", "--generate-line-info"},
       Nothing,
       addLineInfo,
       "",
       "line tables for device code"},
      {{"--use_fast_math", "-use_fast_math"},
       Nothing,
       setFastMath,
       "",
       "approximate single-precision math in CUDA device code, without denormals"},
      {{"--cudart"},
       Value,
       setRuntime,
       "nvidia",
       "link NVIDIA's CUDA runtime instead of ours; the program then needs a real GPU"},
      {{"-Xptxas", "-Xcuda-ptxas", "--ptxas-options"},
       Value,
       addAssemblerFlags,
       "FLAGS",
       "pass flags to the assembler"},
      {{"--ptxas", "--ptxas-path"},
       Value,
       store<&Invocation::assembler>,
       "PATH",
       "an assembler with ptxas's command line"},
      {{"--cuda-path"},
       Value,
       store<&Invocation::toolkitRoot>,
       "FOLDER",
       "the CUDA toolkit to use"},
      {{"--no-toolkit"},
       Nothing,
       set<&Invocation::noToolkit, true>,
       "",
       "use no NVIDIA file; embeds PTX only"},
      {{"--lint"},
       Nothing,
       set<&Invocation::lint, true>,
       "",
       "check the sources as opencuda lint does, from the same parse"},
      {{"--diagnostics"}, Value, setDiagnostics, "json", "print all messages as one JSON object"},
      {{"--offload-jobs"}, Value, setJobs, "N", "jobs to run side by side (default: one per core)"},
      {{"--print-ir-after"},
       Value,
       addPrintedPasses,
       "PASSES",
       "print device IR after these passes of ours, or after all"},
      {{"--verify-ir"},
       Nothing,
       setTracing<&Tracing::verifies, true>,
       "",
       "run LLVM's verifier after each pass of ours"},
      {{"--no-header-cache"},
       Nothing,
       setTracing<&Tracing::precompilesHeaders, false>,
       "",
       "read every header as text, and precompile none"},
      {{"-v", "--verbose"},
       Nothing,
       set<&Invocation::verbose, true>,
       "",
       "print each job as it starts"},
      {{"-###"}, Nothing, set<&Invocation::printPlan, true>, "", "print the jobs and run nothing"},
      {{"--version"},
       Nothing,
       set<&Invocation::query, Query::Version>,
       "",
       "print the versions in use"},
      {{"--help", "-help", "-h"},
       Nothing,
       set<&Invocation::query, Query::Help>,
       "",
       "print this text"},

      {{"-c", "--compile"}, Nothing, stopAt<Product::Object>},
      {{"-S", "--assemble"}, Nothing, stopAt<Product::Assembly>},
      {{"-fsyntax-only"}, Nothing, stopAt<Product::Diagnostics>},
      {{"-E", "--preprocess"}, Nothing, stopAt<Product::Preprocessed>},
      {{"-fopenmp=libomp", "-fopenmp=libiomp5"}, Nothing, set<&Invocation::openmp, true>},
      {{"-fno-openmp"}, Nothing, set<&Invocation::openmp, false>},
      {{"-fopenmp-targets", "--offload-targets"}, Value, checkTriples},
      {{"-fno-gpu-rdc", "-fno-cuda-rdc"}, Nothing, set<&Invocation::relocatableDeviceCode, false>},
      {{"-rdc", "--relocatable-device-code"}, Value, setRelocatable},
      {{"--static-global-template-stub"}, Value, setBoolean<&Invocation::ownTemplateStubs>},
      {{"--device-entity-has-hidden-visibility"}, Value, setBoolean<&Invocation::ownDeviceSymbols>},
      {{"--no-offload-compress"}, Nothing, setDevice<&DeviceSettings::compressCubins, false>},
      {{"--offload-device-only", "--cuda-device-only"},
       Nothing,
       set<&Invocation::deviceOnly, true>},
      // These choose between parts of Clang's offload pipeline, which ours replaces.
      {{"--offload-new-driver", "--no-offload-new-driver", "--offload-link", "-foffload-lto",
        "-fno-offload-lto"},
       Nothing,
       ignore},
  };
  return flags;
}

std::string helpText() {
  std::string text = R"(usage: opencuda [FLAG...] FILE...
       opencuda SUBCOMMAND ...

Builds one fat binary from CUDA (.cu) and OpenMP offload (.c, .cpp) sources:

  opencuda --offload-arch=sm_90,sm_120 app.c -o app

Clang's flags work as usual (-c -O -g -I -D -L -l -std= -MD -shared ...), beside these:

)";
  for (const Flag &flag : driverFlags()) {
    if (flag.help.empty())
      continue;
    const std::string form =
        (flag.names.front() + (flag.valueName.empty() ? "" : "=") + flag.valueName).str();
    text += llvm::formatv("  {0,-21}{1}\n", form, flag.help);
  }
  return text + "\nAt run time, OPENCUDA_DEVICES=virtual:sm_80,sm_90 poses as those GPUs, and\n"
                "OPENCUDA_LOG=select tells which image each device got.\n";
}

} // namespace opencuda
