// Reads a command line: our own flags by their table, and the rest by Clang's.
#include "driver/options/Flags.h"
#include "driver/options/ResponseFiles.h"
#include "driver/support/Errors.h"

#include <clang/Driver/Types.h>
#include <clang/Options/Options.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>

namespace opencuda {
namespace {

using llvm::Error;
using llvm::StringRef;
using llvm::opt::Arg;
using namespace clang::options;
namespace types = clang::driver::types;

/// Our runtime stands in for these; linking NVIDIA's beside it would split the program in two.
constexpr StringRef replacedLibraries[] = {"cudart", "cudart_static", "cudadevrt", "omptarget",
                                           "omp"};

constexpr StringRef clangQueries[] = {"-print-", "--print-", "-dumpversion", "-dumpfullversion",
                                      "-dumpmachine"};

/// Clang's flags that would make a program with no device code, or with another OpenMP runtime.
constexpr ID refusedFlags[] = {OPT_offload_host_only, OPT_fopenmp_EQ, OPT_no_offload_arch_EQ,
                               OPT_static, OPT_static_pie};

class Reader {
public:
  explicit Reader(llvm::ArrayRef<const char *> words) : words_(words.begin(), words.end()) {
    // It holds for the inputs before it too.
    for (StringRef word : words)
      if (word.consume_front("--driver-mode="))
        readsCAsCxx_ = word == "g++";
    invocation_.commandLine = {"opencuda"};
    llvm::append_range(invocation_.commandLine, words);
  }

  llvm::Expected<Invocation> read() {
    while (next_ < words_.getNumInputArgStrings())
      if (Error error = readOne())
        return error;
    if (Error error = derive())
      return error;
    return std::move(invocation_);
  }

private:
  Error readOne() {
    const StringRef word = words_.getArgString(next_);
    if (word.empty()) {
      ++next_;
      return Error::success();
    }
    const auto [name, joined] = word.split('=');
    for (const Flag &flag : driverFlags()) {
      const bool takesValue = flag.takes == Flag::Takes::Value;
      if (!llvm::is_contained(flag.names, takesValue ? name : word))
        continue;
      ++next_;
      if (!takesValue || word.contains('='))
        return flag.apply(invocation_, joined);
      if (next_ == words_.getNumInputArgStrings())
        return missingValue(word);
      return flag.apply(invocation_, words_.getArgString(next_++));
    }

    const std::unique_ptr<Arg> arg =
        clang::getDriverOptTable().ParseOneArg(words_, next_, llvm::opt::Visibility(ClangOption));
    if (!arg)
      return missingValue(word);
    if (llvm::any_of(clangQueries, [&](StringRef query) { return word.starts_with(query); }))
      invocation_.query = Invocation::Query::AskClang;
    return readClangFlag(*arg, word);
  }

  static Error missingValue(StringRef flag) { return usageError("'" + flag + "' needs a value"); }

  static Error unknownFlag(StringRef word) {
    std::string nearest;
    unsigned distance =
        clang::getDriverOptTable().findNearest(word, nearest, llvm::opt::Visibility(ClangOption));
    for (const Flag &flag : driverFlags())
      for (const StringRef name : flag.names)
        if (const unsigned ours = name.edit_distance(word.split('=').first); ours < distance) {
          distance = ours;
          nearest = name;
        }
    return usageError("unknown flag '" + word + "'" +
                      (distance <= 2 ? "; did you mean '" + nearest + "'?" : ""));
  }

  Error readClangFlag(const Arg &arg, StringRef word) {
    const llvm::opt::Option &option = arg.getOption();
    const StringRef value = arg.getNumValues() ? arg.getValue() : "";
    if (option.hasFlag(Unsupported) ||
        llvm::any_of(refusedFlags, [&](ID id) { return option.matches(id); }))
      return usageError("'" + word + "' is not supported");

    switch (option.getID()) {
    case OPT_UNKNOWN:
      return unknownFlag(word);
    case OPT_INPUT:
      return addInput(value);
    case OPT_o:
      // Clang reads any "-o…" as an output, which would hide a mistyped "-offload-arch".
      if (word.starts_with("-offload"))
        return unknownFlag(word);
      invocation_.output = value;
      return Error::success();
    case OPT_x:
      type_ = value == "none" ? "" : value == "cu" ? "cuda" : value.str();
      return Error::success();
    case OPT_Xopenmp_target:
    case OPT_Xopenmp_target_EQ:
      return addOpenMPTargetFlag(arg.getValues().back());
    case OPT_march_EQ:
      if (value.starts_with("sm_"))
        return invocation_.archs.add(value);
      break;
    case OPT_l:
      if (llvm::is_contained(replacedLibraries, value))
        return Error::success();
      break;
    case OPT_save_temps_EQ:
    case OPT_ftime_trace:
    case OPT_ftime_trace_EQ:
    case OPT_ftime_trace_granularity_EQ:
      return readTracingFlag(option, value);
    default:
      observe(arg, word, value);
    }
    forward(arg);
    return Error::success();
  }

  /// Clang would apply these to one of our stages alone, so it does not get them.
  Error readTracingFlag(const llvm::opt::Option &option, StringRef value) {
    Tracing &tracing = invocation_.tracing;
    if (option.matches(OPT_save_temps_EQ)) {
      if (value != "cwd" && value != "obj")
        return usageError("-save-temps takes cwd or obj, not '" + value + "'");
      tracing.keepFolder = ".";
      keepsBesideOutput_ = value == "obj";
    } else if (!option.matches(OPT_ftime_trace_granularity_EQ)) {
      tracing.timeTrace = value;
    } else if (value.getAsInteger(10, tracing.timeGranularity)) {
      return usageError("-ftime-trace-granularity takes microseconds, not '" + value + "'");
    }
    return Error::success();
  }

  /// Notes what Clang's own flags mean for device code and for the plan.
  void observe(const Arg &arg, StringRef word, StringRef value) {
    const llvm::opt::Option &option = arg.getOption();
    if (option.matches(OPT_O_Group))
      invocation_.device.optimize = word != "-O0";
    else if (option.matches(OPT_g_Group))
      invocation_.hostDebugInfo = word != "-g0";
    else if (option.matches(OPT_ffp_contract))
      invocation_.device.fuseMultiplyAdd = value != "off";
    else if (option.matches(OPT_ffast_math) || option.matches(OPT_fno_fast_math))
      invocation_.device.approximateMath = option.matches(OPT_ffast_math);
    else if (option.matches(OPT_Rpass_EQ))
      invocation_.device.remarks = value;
    else if (option.matches(OPT_M) || option.matches(OPT_MM))
      invocation_.product = Product::Preprocessed;
    else if (option.matches(OPT_r))
      invocation_.linkKind = LinkKind::Partial;
    else if (option.matches(OPT_mllvm))
      invocation_.llvmOptions.push_back(value.str());
    else if (option.matches(OPT_Xarch_device) && value.consume_front("-mllvm="))
      invocation_.device.llvmOptions.push_back(value.str());
    else if (option.matches(OPT_fplugin_EQ) || option.matches(OPT_fpass_plugin_EQ) ||
             value == "-load")
      loadsPlugin_ = true;
    else if (option.matches(OPT_fcrash_diagnostics_dir))
      invocation_.tracing.crashFolder = value;
    else if (option.matches(OPT_gen_reproducer_eq) || option.matches(OPT_fcrash_diagnostics_EQ))
      invocation_.tracing.writesReproducer = value != "off";
  }

  void forward(const Arg &arg) {
    llvm::opt::ArgStringList rendered;
    arg.render(words_, rendered);
    for (const char *text : rendered) {
      invocation_.linkLine.push_back({.text = text});
      if (!arg.getOption().hasFlag(LinkerInput))
        invocation_.clangFlags.emplace_back(text);
    }
  }

  Error addOpenMPTargetFlag(StringRef flag) {
    if (flag.consume_front("--offload-arch=") || flag.consume_front("-march="))
      return invocation_.archs.add(flag);
    invocation_.clangFlags.insert(invocation_.clangFlags.end(), {"-Xarch_device", flag.str()});
    return Error::success();
  }

  Error addInput(StringRef path) {
    const StringRef extension = llvm::sys::path::extension(path).substr(1);
    if (type_.empty() && llvm::is_contained({"ptx", "cubin", "fatbin"}, extension))
      return usageError("'" + path + "' is device code already, and cannot be an input");
    if (type_.empty() && path == "-")
      return usageError("a source on standard input needs -x c, -x c++ or -x cuda");
    const types::ID type = type_.empty() ? types::lookupTypeForExtension(extension)
                                         : types::lookupTypeForTypeSpecifier(type_.c_str());
    if (!type_.empty() && type == types::TY_INVALID)
      return usageError("unknown language '" + type_ + "' after -x");

    if (type == types::TY_INVALID || type == types::TY_Object) {
      invocation_.linkFiles.push_back(path.str());
      invocation_.linkLine.push_back({.text = path.str()});
      return Error::success();
    }
    Source source{path.str(), Language::HostOnly, type_};
    const bool isC = type == types::TY_C || type == types::TY_PP_C;
    if (isC && !(readsCAsCxx_ && type_.empty()))
      source = {path.str(), Language::C, "c"};
    else if (isC || type == types::TY_CXX || type == types::TY_PP_CXX)
      source = {path.str(), Language::Cxx, "c++"};
    else if (types::isCuda(type))
      source = {path.str(), Language::Cuda, "cuda"};
    linksCode_ |= !types::onlyPrecompileType(type);
    invocation_.linkLine.push_back({.source = invocation_.sources.size()});
    invocation_.sources.push_back(std::move(source));
    return Error::success();
  }

  Product deriveProduct() const {
    const Product asked = invocation_.product;
    if (asked < Product::Assembly)
      return asked;
    if (!linksCode_ && !invocation_.sources.empty() && invocation_.linkFiles.empty())
      return std::min(asked, Product::Object);
    const Product unnamed = !invocation_.deviceOnly      ? asked
                            : asked == Product::Assembly ? Product::Ptx
                                                         : Product::Cubin;
    return llvm::StringSwitch<Product>(llvm::sys::path::extension(invocation_.output))
        .Case(".ptx", Product::Ptx)
        .Case(".cubin", Product::Cubin)
        .Case(".fatbin", Product::Fatbin)
        .Default(unnamed);
  }

  void deriveTracing() {
    Invocation &result = invocation_;
    if (keepsBesideOutput_ && llvm::sys::path::has_parent_path(result.output))
      result.tracing.keepFolder = llvm::sys::path::parent_path(result.output);
    const StringRef verifies = std::getenv("OPENCUDA_VERIFY_IR");
    result.tracing.verifies |= !verifies.empty() && verifies != "0";
    // A plugin's own options exist only in the host's stage, which loads it.
    if (loadsPlugin_)
      std::erase_if(result.llvmOptions, [](StringRef option) {
        return !llvm::cl::getRegisteredOptions().contains(option.ltrim('-').split('=').first);
      });
    result.device.llvmOptions.insert(result.device.llvmOptions.begin(), result.llvmOptions.begin(),
                                     result.llvmOptions.end());
  }

  Error derive() {
    deriveTracing();
    Invocation &result = invocation_;
    result.product = deriveProduct();
    using Debug = DeviceSettings::Debug;
    if (result.hostDebugInfo)
      result.device.debug =
          std::max(result.device.debug, result.device.optimize ? Debug::Lines : Debug::Full);
    result.device.optimize &= result.device.debug != Debug::Full;

    const bool links = result.product == Product::Program;
    if (result.sources.empty() && (!links || result.linkFiles.empty()) &&
        result.query == Invocation::Query::None) {
      if (result.verbose)
        result.query = Invocation::Query::Version;
      else if (!result.linkFiles.empty())
        return usageError("'" + result.linkFiles.front() +
                          "' is not a source file (.c, .cpp, .cc, .cxx, .cu); -x names a language");
      else if (!links || llvm::none_of(result.linkLine, namesLinkerInput))
        return usageError("no input files\n  see: opencuda --help");
    }
    if (result.linkKind == LinkKind::Device && !result.sources.empty())
      return usageError("-dlink takes objects and libraries\n  compile each source with -c first");
    if (!links && !result.output.empty() && result.sources.size() > 1)
      return usageError("-o names one file, but each source makes its own here");
    return Error::success();
  }

  static bool namesLinkerInput(const Invocation::LinkItem &item) {
    return item.text.starts_with("-l") || item.text.starts_with("-Wl,") || item.text == "-Xlinker";
  }

  llvm::opt::InputArgList words_;
  unsigned next_ = 0;
  /// The -x in force.
  std::string type_;
  /// Whether a source is more than a header to precompile.
  bool linksCode_ = false;
  bool readsCAsCxx_ = false;
  bool keepsBesideOutput_ = false;
  bool loadsPlugin_ = false;
  Invocation invocation_;
};

} // namespace

llvm::Expected<Invocation> parseCommandLine(llvm::ArrayRef<const char *> arguments) {
  auto words = expandResponseFiles(arguments);
  if (!words)
    return words.takeError();
  return parseWords(*words);
}

llvm::Expected<Invocation> parseWords(llvm::ArrayRef<std::string> words) {
  const auto text = [](const std::string &word) { return word.c_str(); };
  return Reader(llvm::to_vector(llvm::map_range(words, text))).read();
}

} // namespace opencuda
