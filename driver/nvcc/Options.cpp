#include "driver/nvcc/Options.h"

#include "driver/nvcc/GnuFlags.h"
#include "driver/nvcc/Warnings.h"
#include "driver/support/Errors.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/StringSaver.h>

namespace opencuda::nvcc {
namespace {

using llvm::Error;
using llvm::StringRef;
using Action = Option::Action;
using enum Option::Takes;

/// Adds words of opencuda's, in which "{}" is the value.
Action becomes(std::vector<StringRef> words) {
  return [words = std::move(words)](Request &request, StringRef value) {
    for (StringRef word : words) {
      const bool hasValue = word.consume_back("{}");
      request.words.push_back((word + (hasValue ? value : "")).str());
    }
    return Error::success();
  };
}

Error ignore(Request &, StringRef) { return Error::success(); }

template <auto field, auto value = true> Error set(Request &request, StringRef) {
  request.*field = value;
  return Error::success();
}

template <auto field> Error store(Request &request, StringRef value) {
  request.*field = value.str();
  return Error::success();
}

template <auto field> Error append(Request &request, StringRef value) {
  (request.*field).push_back(value.str());
  return Error::success();
}

Action oneOf(std::vector<std::pair<StringRef, Action>> choices) {
  return [choices = std::move(choices)](Request &request, StringRef value) {
    for (const auto &[name, action] : choices)
      if (value == name)
        return action(request, value);
    return usageError("takes " + llvm::join(llvm::make_first_range(choices), " or ") + ", not '" +
                      value + "'");
  };
}

template <auto field> Action boolean() {
  return oneOf({{"true", set<field, true>}, {"false", set<field, false>}});
}

/// nvcc hands these to a shell, so one value may hold several words.
Action eachWord(Action action) {
  return [action = std::move(action)](Request &request, StringRef value) -> Error {
    llvm::BumpPtrAllocator storage;
    llvm::StringSaver saver(storage);
    llvm::SmallVector<const char *> words;
    llvm::cl::TokenizeGNUCommandLine(value, saver, words);
    for (const StringRef word : words)
      if (Error error = action(request, word))
        return error;
    return Error::success();
  };
}

Error hostFlag(Request &request, StringRef flag) {
  addHostFlag(request, flag);
  return Error::success();
}

/// Device code is always optimised as a whole when it is linked, so lto_90 is sm_90.
std::string withoutLto(StringRef codes) {
  llvm::SmallVector<StringRef> parts;
  codes.split(parts, "lto_");
  return llvm::join(parts, "sm_");
}

Error addCode(Request &request, StringRef code) {
  request.codes.push_back(withoutLto(code));
  return Error::success();
}

Error setArch(Request &request, StringRef arch) {
  request.arch = withoutLto(arch);
  return Error::success();
}

Error addGencode(Request &request, StringRef value) {
  const auto [code, arch] = value.rsplit(",arch=");
  request.words.push_back(
      "-gencode=" + withoutLto(arch.empty() ? value.str() : ("arch=" + arch + "," + code).str()));
  return Error::success();
}

/// A kernel's own __launch_bounds__ takes precedence in ptxas, as under nvcc.
Error limitRegisters(Request &request, StringRef count) {
  unsigned number = 0;
  if (count.getAsInteger(10, number))
    return usageError("takes a number, not '" + count + "'");
  if (number != 0)
    request.words.push_back(("-Xptxas=-maxrregcount=" + count).str());
  return Error::success();
}

template <Severity severity> Error diagnose(Request &request, StringRef number) {
  setSeverity(request, number, severity);
  return Error::success();
}

Action warns(StringRef flag) {
  return
      [flag](Request &request, StringRef) { return append<&Request::warningFlags>(request, flag); };
}

template <auto field> Error listArchs(Request &request, StringRef) {
  request.query = Request::Query::Archs;
  request.*field = true;
  return Error::success();
}

Error setArchiver(Request &request, StringRef name) {
  const auto program = llvm::sys::findProgramByName(name);
  if (!program)
    return failure("names '" + name + "', which is not on the PATH");
  request.archiver = *program;
  return Error::success();
}

Error traceTime(Request &request, StringRef file) {
  request.words.push_back(
      file == "-" ? "-ftime-trace"
                  : ("-ftime-trace=" + file + (file.ends_with(".json") ? "" : ".json")).str());
  return Error::success();
}

/// The options of one of nvcc's tools, which we do not run. An item of `harmless` is the start of a
/// name. A word with no dash is the value of the option before it.
Action toolOptions(StringRef tool, std::vector<StringRef> harmless) {
  return eachWord([tool, harmless = std::move(harmless)](Request &, StringRef option) -> Error {
    const auto isItsStart = [&](StringRef start) { return option.ltrim('-').starts_with(start); };
    if (option.starts_with("-") && llvm::none_of(harmless, isItsStart))
      return usageError("cannot pass on '" + option + "': " + tool + " is not used here");
    return Error::success();
  });
}

Error frontEndOption(Request &request, StringRef option) {
  constexpr std::pair<StringRef, Severity> severities[] = {{"--diag_suppress", Severity::Ignored},
                                                           {"--diag_remark", Severity::Ignored},
                                                           {"--diag_warn", Severity::Warning},
                                                           {"--diag_error", Severity::Error}};
  // The warnings may follow as words of their own.
  StringRef warning = option;
  if (option.starts_with("-")) {
    request.frontEndOption = option.split('=').first;
    warning = option.split('=').second;
  }
  for (const auto &[name, severity] : severities)
    if (StringRef(request.frontEndOption).starts_with(name)) {
      setSeverity(request, warning, severity);
      return Error::success();
    }
  if (option == "--promote_warnings")
    return set<&Request::warningsAreErrors>(request, option);
  return toolOptions("nvcc's front end", {"brief_diagnostics", "display_error_number",
                                          "error_limit", "no_display_error_number", "no_warnings",
                                          "no_wrap_diagnostics", "remarks"})(request, option);
}

Error deviceLinkerOption(Request &request, StringRef option) {
  if (option == "-v" || option == "--verbose")
    return becomes({"-Xptxas=-v"})(request, option);
  if (const auto [name, count] = option.split('='); name.ltrim('-') == "maxrregcount")
    return limitRegisters(request, count);
  // These concern its messages, or let it drop what is not used.
  return toolOptions("nvlink",
                     {"Werror", "disable-warnings", "dlto", "dump-callgraph", "ignore-host-info",
                      "kernels-used", "lto", "report-arch", "split-compile", "suppress-",
                      "use-host-info", "variables-used", "w"})(request, option);
}

Error packerOption(Request &request, StringRef option) {
  if (option.ltrim('-') == "compress-all")
    return becomes({"--offload-compress"})(request, option);
  return toolOptions("fatbinary", {"compress"})(request, option);
}

struct Refusal {
  const char *names;
  const char *reason;
};

constexpr Refusal refusals[] = {
    {"cuda", "there is no intermediate C++ file"},
    {"optix-ir|ltoir", "that format is NVIDIA's own"},
    {"compile-as-tools-patch|astoolspatch", "patches for NVIDIA's tools need its own compiler"},
};

} // namespace

const char *whyRefused(StringRef name) {
  for (const Refusal &refusal : refusals)
    if (llvm::is_contained(llvm::split(refusal.names, '|'), name))
      return refusal.reason;
  return nullptr;
}

llvm::ArrayRef<Option> options() {
  using Query = Request::Query;
  static const Action extendedLambda = becomes({"-D__CUDACC_EXTENDED_LAMBDA__"});
  static const Option table[] = {
      {"compile", "c", Nothing, becomes({"-c"})},
      {"device-c", "dc", Nothing, becomes({"-c", "-fgpu-rdc"})},
      {"device-w", "dw", Nothing, becomes({"-c", "-fno-gpu-rdc"})},
      {"device-link", "dlink", Nothing, set<&Request::linkKind, LinkKind::Device>},
      {"lib", "lib", Nothing, set<&Request::linkKind, LinkKind::Archive>},
      {"link", "link", Nothing, ignore},
      {"relocatable-link", "r", Nothing, becomes({"-r"})},
      {"host-relocatable-link", "host-r", Nothing, becomes({"-r"})},
      {"run", "run", Nothing, set<&Request::runs>},
      {"run-args", "run-args", List, eachWord(append<&Request::runArguments>)},
      {"clean-targets", "clean", Nothing, set<&Request::cleans>},
      {"ptx", "ptx", Nothing, set<&Request::product, Product::Ptx>},
      {"cubin", "cubin", Nothing, set<&Request::product, Product::Cubin>},
      {"fatbin", "fatbin", Nothing, set<&Request::product, Product::Fatbin>},
      {"fdevice-syntax-only", "fdevice-syntax-only", Nothing, becomes({"-fsyntax-only"})},
      {"preprocess", "E", Nothing, becomes({"-E"})},
      {"generate-dependencies", "M", Nothing, becomes({"-M"})},
      {"generate-nonsystem-dependencies", "MM", Nothing, becomes({"-MM"})},
      {"generate-dependencies-with-compile", "MD", Nothing, becomes({"-MD"})},
      {"generate-nonsystem-dependencies-with-compile", "MMD", Nothing, becomes({"-MMD"})},
      {"generate-dependency-targets", "MP", Nothing, becomes({"-MP"})},
      {"dependency-output", "MF", Value, becomes({"-MF", "{}"})},
      {"dependency-target-name", "MT", Value, becomes({"-MT", "{}"})},

      {"output-file", "o", Value, becomes({"-o", "{}"})},
      {"output-directory", "odir", Value, store<&Request::outputFolder>},
      {"keep", "keep", Nothing, set<&Request::keep>},
      {"save-temps", "save-temps", Nothing, set<&Request::keep>},
      {"keep-dir", "keep-dir", Value, store<&Request::keepFolder>},
      {"pre-include", "include", List, becomes({"-include", "{}"})},
      {"define-macro", "D", List, becomes({"-D", "{}"})},
      {"undefine-macro", "U", List, becomes({"-U", "{}"})},
      {"include-path", "I", List, becomes({"-I", "{}"})},
      {"system-include", "isystem", List, becomes({"-isystem", "{}"})},
      {"library", "l", List, becomes({"-l{}"})},
      {"library-path", "L", List, becomes({"-L{}"})},
      {"shared", "shared", Nothing, becomes({"-shared"})},
      {"cudart", "cudart", Value,
       oneOf({{"static", ignore},
              {"shared", ignore},
              {"none", ignore},
              {"nvidia", becomes({"--cudart=nvidia"})}})},
      {"cudadevrt", "cudadevrt", Value, oneOf({{"static", ignore}, {"none", ignore}})},
      {"compiler-bindir", "ccbin", Value, store<&Request::hostCompiler>},
      {"compiler-options", "Xcompiler", List, eachWord(hostFlag)},
      {"linker-options", "Xlinker", List, eachWord(becomes({"-Xlinker", "{}"}))},
      {"ptxas-options", "Xptxas", List, eachWord(becomes({"-Xptxas", "{}"}))},
      {"nvlink-options", "Xnvlink", List, eachWord(deviceLinkerOption)},
      {"cicc-options", "Xcicc", List, toolOptions("cicc", {"O"})},
      {"archiver-binary", "arbin", Value, setArchiver},
      {"archive-options", "Xarchive", List, eachWord(append<&Request::archiverFlags>)},
      {"libdevice-directory", "ldir", Value, store<&Request::libdeviceFolder>},
      {"target-directory", "target-dir", Value, oneOf({{"x86_64-linux", ignore}})},

      {"x", "x", Value,
       oneOf({{"c", store<&Request::language>},
              {"c++", store<&Request::language>},
              {"cu", store<&Request::language>},
              {"cuda", store<&Request::language>}})},
      {"std", "std", Value, becomes({"-std={}"})},
      {"machine", "m", Value, oneOf({{"64", ignore}})},
      {"m64", "m64", Nothing, ignore},
      {"optimize", "O", Value, store<&Request::hostOptimization>},
      {"debug", "g", Nothing, becomes({"-g"})},
      {"profile", "pg", Nothing, becomes({"-Xarch_host", "-pg"})},
      {"no-exceptions", "noeh", Nothing, becomes({"-fno-exceptions"})},
      {"ftemplate-depth", "ftemplate-depth", Value, becomes({"-ftemplate-depth={}"})},
      {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", Value,
       becomes({"-ftemplate-backtrace-limit={}"})},
      {"extended-lambda", "extended-lambda", Nothing, extendedLambda},
      {"expt-extended-lambda", "expt-extended-lambda", Nothing, extendedLambda},
      {"expt-relaxed-constexpr", "expt-relaxed-constexpr", Nothing,
       becomes({"-D__CUDACC_RELAXED_CONSTEXPR__"})},
      {"default-stream", "default-stream", Value,
       oneOf({{"legacy", ignore},
              {"null", ignore},
              {"per-thread", becomes({"-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"})}})},

      {"gpu-architecture", "arch", Value, setArch},
      {"gpu-code", "code", List, addCode},
      {"generate-code", "gencode", Value, addGencode},
      {"relocatable-device-code", "rdc", Value, becomes({"-rdc={}"})},
      {"static-global-template-stub", "static-global-template-stub", Value,
       becomes({"--static-global-template-stub={}"})},
      {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", Value,
       becomes({"--device-entity-has-hidden-visibility={}"})},
      {"device-debug", "G", Nothing, set<&Request::deviceDebug>},
      {"dopt", "dopt", Value, oneOf({{"on", set<&Request::optimizeWhileDebugging>}})},
      {"generate-line-info", "lineinfo", Nothing, set<&Request::lineInfo>},
      {"maxrregcount", "maxrregcount", Value, limitRegisters},
      {"resource-usage", "res-usage", Nothing, becomes({"-Xptxas=-v"})},
      {"use_fast_math", "use_fast_math", Nothing, set<&Request::fastMath>},
      {"ftz", "ftz", Value, boolean<&Request::flushDenormals>()},
      {"prec-div", "prec-div", Value, boolean<&Request::preciseDivision>()},
      {"prec-sqrt", "prec-sqrt", Value, boolean<&Request::preciseSquareRoot>()},
      {"fmad", "fmad", Value, boolean<&Request::fuseMultiplyAdd>()},
      {"keep-device-functions", "keep-device-functions", Nothing,
       set<&Request::keepDeviceFunctions>},
      {"extensible-whole-program", "ewp", Nothing, becomes({"-D__CUDACC_EWP__"})},
      {"device-stack-protector", "device-stack-protector", Value,
       becomes({"-Xptxas=--device-stack-protector={}"})},
      {"sanitize", "sanitize", Value, becomes({"-Xptxas=-sanitize={}"})},
      {"optimization-info", "opt-info", List, oneOf({{"inline", set<&Request::reportsInlining>}})},
      {"fatbin-options", "Xfatbin", List, packerOption},
      {"compress-mode", "compress-mode", Value,
       oneOf({{"default", ignore},
              {"speed", ignore},
              {"none", ignore},
              {"balance", becomes({"--offload-compress"})},
              {"size", becomes({"--offload-compress"})}})},

      {"disable-warnings", "w", Nothing, becomes({"-w", "-Xptxas=-w"})},
      {"Wreorder", "Wreorder", Nothing, warns("-Wreorder-ctor")},
      {"Wno-deprecated-declarations", "Wno-deprecated-declarations", Nothing,
       becomes({"-Wno-deprecated-declarations"})},
      {"Werror", "Werror", List,
       oneOf({{"all-warnings", set<&Request::warningsAreErrors>},
              {"reorder", warns("-Werror=reorder-ctor")},
              {"deprecated-declarations", warns("-Werror=deprecated-declarations")},
              {"cross-execution-space-call", warns("-Werror=nvcc-20011")},
              {"default-stream-launch", ignore},
              {"ext-lambda-captures-this", ignore},
              {"missing-launch-bounds", ignore}})},
      {"diag-suppress", "diag-suppress", List, diagnose<Severity::Ignored>},
      {"diag-warn", "diag-warn", List, diagnose<Severity::Warning>},
      {"diag-error", "diag-error", List, diagnose<Severity::Error>},
      {"cudafe-options", "Xcudafe", List, eachWord(frontEndOption)},
      {"brief-diagnostics", "brief-diag", Value,
       oneOf(
           {{"true", becomes({"-fno-caret-diagnostics", "-fno-show-column"})}, {"false", ignore}})},

      {"time", "time", Value, store<&Request::timeFile>},
      {"fdevice-time-trace", "fdevice-time-trace", Value, traceTime},
      {"threads", "t", Value, becomes({"--offload-jobs={}"})},
      {"dryrun", "dryrun", Nothing, becomes({"-###"})},
      {"verbose", "v", Nothing, set<&Request::verbose>},
      {"help", "h", Nothing, set<&Request::query, Query::Help>},
      {"version", "V", Nothing, set<&Request::query, Query::Version>},
      {"list-gpu-code", "code-ls", Nothing, listArchs<&Request::listsRealArchs>},
      {"list-gpu-arch", "arch-ls", Nothing, listArchs<&Request::listsVirtualArchs>},

      // opencuda's own.
      {"cuda-path", "cuda-path", Value, becomes({"--cuda-path={}"})},
      {"print-toolkit", "print-toolkit", Nothing, set<&Request::query, Query::Toolkit>},
      {"no-toolkit", "no-toolkit", Nothing, becomes({"--no-toolkit"})},
      {"ptxas", "ptxas", Value, becomes({"--ptxas={}"})},
      {"no-ptx", "no-ptx", Nothing, becomes({"--no-ptx"})},

      // These ask for what always holds here.
      {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", Nothing, ignore},
      {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", Nothing, ignore},
      {"forward-unknown-opts", "forward-unknown-opts", Nothing, ignore},
      {"allow-unsupported-compiler", "allow-unsupported-compiler", Nothing, ignore},
      {"dlink-time-opt", "dlto", Nothing, ignore},
      {"lto", "lto", Nothing, ignore},
      {"frandom-seed", "frandom-seed", Value, ignore},
      {"gen-opt-lto", "gen-opt-lto", Nothing, ignore},
      {"relocatable-ptx", "reloc-ptx", Nothing, ignore},
      {"no-device-link", "nodlink", Nothing, ignore},
      {"dont-use-profile", "noprof", Nothing, ignore},
      {"host-linker-script", "hls", Value, oneOf({{"use-lcs", ignore}})},
      {"augment-host-linker-script", "aug-hls", Nothing, ignore},
      // These only narrow what nvcc accepts or keeps.
      {"no-host-device-initializer-list", "nohdinitlist", Nothing, ignore},
      {"no-host-device-move-forward", "nohdmoveforward", Nothing, ignore},
      {"entries", "e", Value, ignore},
      // These concern diagnostics and comments that only nvcc has.
      {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", Nothing, ignore},
      {"Wdefault-stream-launch", "Wdefault-stream-launch", Nothing, ignore},
      {"Wmissing-launch-bounds", "Wmissing-launch-bounds", Nothing, ignore},
      {"Wext-lambda-captures-this", "Wext-lambda-captures-this", Nothing, ignore},
      {"display-error-number", "err-no", Nothing, ignore},
      {"no-display-error-number", "no-err-no", Nothing, ignore},
      {"source-in-ptx", "src-in-ptx", Nothing, ignore},
      {"no-lineinfo-inlined-at", "no-lineinfo-ia", Nothing, ignore},
      // These are for other systems.
      {"use-local-env", "use-local-env", Nothing, ignore},
      {"force-cl-env-setup", "force-cl-env-setup", Nothing, ignore},
      {"input-drive-prefix", "idp", Value, ignore},
      {"dependency-drive-prefix", "ddp", Value, ignore},
      {"drive-prefix", "dp", Value, ignore},
      {"qpp-config", "qpp-config", Value, ignore},
      {"no-align-double", "no-align-double", Nothing, ignore},
      // These are hints, on which no program's meaning depends.
      {"restrict", "restrict", Nothing, ignore},
      {"restrict-in-struct", "restrict-in-struct", Nothing, ignore},
      {"aggressive-inline", "aggressive-inline", Nothing, ignore},
      {"jump-table-density", "jtd", Value, ignore},
      {"extra-device-vectorization", "extra-device-vectorization", Nothing, ignore},
      {"split-compile", "split-compile", Value, ignore},
      {"split-compile-extended", "split-compile-extended", Value, ignore},
      {"Ofast-compile", "Ofc", Value, ignore},
      {"objdir-as-tempdir", "objtemp", Nothing, ignore},
      {"jobserver", "jobserver", Nothing, ignore},
      {"no-compress", "no-compress", Nothing, ignore},
  };
  return table;
}

} // namespace opencuda::nvcc
