#include "driver/nvcc/Options.h"

#include "driver/support/Errors.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Regex.h>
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

Error addGencode(Request &request, StringRef value) {

  request.words.push_back("-gencode=" + withoutLto(value));
  return Error::success();
}

/// A kernel's own __launch_bounds__ takes precedence in ptxas, as under nvcc.
Error limitRegisters(Request &request, StringRef count) {
  if (unsigned number = 0; count.getAsInteger(10, number))
    return usageError("takes a number, not '" + count + "'");
  request.words.push_back(("-Xptxas=-maxrregcount=" + count).str());
  return Error::success();
}

Error frontEndOption(Request &, StringRef option) {
  if (!llvm::Regex("^(--diag_(suppress|warning)|--display_error_number|[^-])").match(option))
    return usageError("cannot pass on '" + option + "': Clang stands in for nvcc's front end");
  return Error::success();
}

struct Refusal {
  const char *names;
  const char *reason;
};

constexpr Refusal refusals[] = {
    {"cuda", "there is no intermediate C++ file"},
    {"optix-ir|ltoir|gen-opt-lto|relocatable-ptx|reloc-ptx", "that format is NVIDIA's own"},
    {"run|run-args", "build the program, then run it"},
    {"nvlink-options|Xnvlink|host-linker-script|hls|augment-host-linker-script|aug-hls|"
     "relocatable-link|r|no-device-link|nodlink|extensible-whole-program|ewp",
     "device code is linked without nvlink"},
    {"archiver-binary|arbin|archive-options|Xarchive", "compile with -c and run the archiver"},
    {"libdevice-directory|ldir|target-directory|target-dir|dont-use-profile|noprof",
     "name a toolkit with --cuda-path"},
    {"diag-error|display-error-number|err-no",
     "Clang's diagnostics have names, not numbers: use -Xcompiler -Werror=NAME"},
    {"Wdefault-stream-launch|Wmissing-launch-bounds|Wext-lambda-captures-this",
     "Clang has no such warning"},
    {"entries|e|keep-device-functions|source-in-ptx|src-in-ptx|device-stack-protector|sanitize|"
     "compile-as-tools-patch|astoolspatch|optimization-info|opt-info|jump-table-density|jtd",
     "the device compiler has no such setting"},
    {"time|fdevice-time-trace|clean-targets|clean|no-align-double|qpp-config|use-local-env|"
     "force-cl-env-setup|input-drive-prefix|idp|dependency-drive-prefix|ddp|drive-prefix|dp",
     "the driver has no such setting"},
};

} // namespace

const char *whyRefused(StringRef name) {
  for (const Refusal &refusal : refusals)
    if (llvm::is_contained(llvm::split(refusal.names, '|'), name))
      return refusal.reason;
  return nullptr;
}

void addHostFlag(Request &request, StringRef flag) {
  // Clang gives every flag to the device passes too, and these would change device code.
  const llvm::Regex hostOnly("^(-Ofast|-pg|--coverage|-f(no-)?(fast-math|finite-math-only|"
                             "unsafe-math-optimizations|associative-math|reciprocal-math|"
                             "fp-contract=.*|instrument-functions))$");
  if (hostOnly.match(flag))
    request.words.emplace_back("-Xarch_host");
  request.words.push_back(flag.str());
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

      {"x", "x", Value,
       oneOf({{"c", store<&Request::language>},
              {"c++", store<&Request::language>},
              {"cu", store<&Request::language>}})},
      {"std", "std", Value, becomes({"-std={}"})},
      {"machine", "m", Value, oneOf({{"64", ignore}})},
      {"m64", "m64", Nothing, ignore},
      {"optimize", "O", Value, becomes({"-O{}"})},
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
              {"per-thread", becomes({"-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1",
                                      "-fgpu-default-stream=per-thread"})}})},

      {"gpu-architecture", "arch", Value, store<&Request::arch>},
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
      {"fatbin-options", "Xfatbin", List,
       oneOf({{"-compress-all", becomes({"--offload-compress"})},
              {"--compress-all", becomes({"--offload-compress"})}})},
      {"compress-mode", "compress-mode", Value,
       oneOf({{"default", ignore},
              {"speed", ignore},
              {"none", ignore},
              {"balance", becomes({"--offload-compress"})},
              {"size", becomes({"--offload-compress"})}})},

      {"disable-warnings", "w", Nothing, becomes({"-w"})},
      {"Wreorder", "Wreorder", Nothing, becomes({"-Wreorder"})},
      {"Wno-deprecated-declarations", "Wno-deprecated-declarations", Nothing,
       becomes({"-Wno-deprecated-declarations"})},
      {"Werror", "Werror", List,
       oneOf({{"all-warnings", becomes({"-Werror"})},
              {"reorder", becomes({"-Werror=reorder"})},
              {"deprecated-declarations", becomes({"-Werror=deprecated-declarations"})},
              {"cross-execution-space-call", ignore}})},

      {"threads", "t", Value, becomes({"--offload-jobs={}"})},
      {"dryrun", "dryrun", Nothing, becomes({"-###"})},
      {"verbose", "v", Nothing, set<&Request::verbose>},
      {"help", "h", Nothing, set<&Request::query, Query::Help>},
      {"version", "V", Nothing, set<&Request::query, Query::Version>},
      {"list-gpu-code", "code-ls", Nothing, set<&Request::query, Query::RealArchs>},
      {"list-gpu-arch", "arch-ls", Nothing, set<&Request::query, Query::VirtualArchs>},

      // opencuda's own.
      {"cuda-path", "cuda-path", Value, becomes({"--cuda-path={}"})},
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
      // These quieten diagnostics that only nvcc has.
      {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", Nothing, ignore},
      {"diag-suppress", "diag-suppress", List, ignore},
      {"diag-warn", "diag-warn", List, ignore},
      {"no-display-error-number", "no-err-no", Nothing, ignore},
      {"brief-diagnostics", "brief-diag", Value, ignore},
      {"cudafe-options", "Xcudafe", List, frontEndOption},
      // These are hints, on which no program's meaning depends.
      {"restrict", "restrict", Nothing, ignore},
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
