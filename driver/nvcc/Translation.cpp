#include "driver/nvcc/Translation.h"

#include "driver/nvcc/GnuFlags.h"
#include "driver/nvcc/Options.h"
#include "driver/nvcc/Warnings.h"
#include "driver/options/ResponseFiles.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"

#include <llvm/ADT/StringExtras.h>

#include <deque>

namespace opencuda::nvcc {
namespace {

using llvm::Error;
using llvm::StringRef;
using Takes = Option::Takes;

/// Splits at commas, but not in double quotes or after a backslash.
std::vector<std::string> splitList(StringRef list) {
  std::vector<std::string> items(1);
  bool inQuotes = false;
  while (!list.empty()) {
    if (list.consume_front("\\,")) {
      items.back() += ',';
    } else if (!inQuotes && list.consume_front(",")) {
      items.emplace_back();
    } else {
      inQuotes ^= list.front() == '"';
      items.back() += list.front();
      list = list.drop_front();
    }
  }
  std::erase(items, "");
  return items;
}

class Reader {
public:
  explicit Reader(std::vector<std::string> words) : words_(words.begin(), words.end()) {}

  llvm::Expected<Request> read() {
    while (!words_.empty())
      if (Error error = readOne(next()))
        return error;
    return std::move(request_);
  }

private:
  std::string next() {
    std::string word = request_.commandLine.emplace_back(std::move(words_.front()));
    words_.pop_front();
    return word;
  }

  static bool isNamed(const Option &option, StringRef flag) {
    return flag.consume_front("--") ? flag == option.longName : flag.substr(1) == option.shortName;
  }

  Error readOne(StringRef word) {
    if (!word.starts_with("-") || word == "-") {
      request_.words.push_back(word.str());
      return Error::success();
    }
    const auto [flag, value] = word.split('=');
    if (isNamed(optionsFile_, flag)) {
      const size_t before = request_.commandLine.size() - 1;
      Error error = apply(optionsFile_, flag, word.contains('='), value);
      request_.commandLine.resize(before);
      return error;
    }
    for (const Option &option : options())
      if (isNamed(option, flag))
        return apply(option, flag, word.contains('='), value);
    if (const char *reason = whyRefused(flag.ltrim('-')))
      return usageError("nvcc's '" + flag + "' is not supported: " + reason);
    // -march=, -Ofast and -traditional are the host compiler's.
    for (const Option &option : options())
      if (isNamed(option, word.take_front(2)) && option.takes != Takes::Nothing &&
          (option.takes == Takes::List || word[1] == 'o' || llvm::isDigit(word[2])))
        return apply(option, word.take_front(2), true, word.drop_front(2));
    addHostFlag(request_, word);
    return Error::success();
  }

  Error apply(const Option &option, StringRef flag, bool isJoined, StringRef joined) {
    if (option.takes == Takes::Nothing)
      return isJoined ? usageError("'" + flag + "' takes no value") : option.apply(request_, "");
    if (isJoined ? joined.empty() && option.takes != Takes::List : words_.empty())
      return usageError("'" + flag + "' needs a value");
    const std::string value = isJoined ? joined.str() : next();
    for (const std::string &item :
         option.takes == Takes::List ? splitList(value) : std::vector{value})
      if (Error error = option.apply(request_, item))
        return usageError("'" + flag + "' " + toString(std::move(error)));
    return Error::success();
  }

  Error readOptionFiles(StringRef list) {
    constexpr unsigned mostFiles = 1000;
    std::vector<std::string> words;
    for (const std::string &path : splitList(list)) {
      if (++filesRead_ > mostFiles)
        return failure("reads '" + path + "' without end");
      auto more = readResponseFile(path);
      if (!more)
        return more.takeError();
      llvm::append_range(words, *more);
    }
    words_.insert(words_.begin(), words.begin(), words.end());
    return Error::success();
  }

  const Option optionsFile_{"options-file", "optf", Takes::Value,
                            [this](Request &, StringRef list) { return readOptionFiles(list); }};
  std::deque<std::string> words_;
  unsigned filesRead_ = 0;
  Request request_;
};

llvm::Expected<std::vector<std::string>> archWords(const Request &request) {
  if (request.codes.empty())
    return request.arch.empty() ? std::vector<std::string>{}
                                : std::vector{"--offload-arch=" + request.arch};
  if (!StringRef(request.arch).starts_with("compute_"))
    return usageError("-code needs a virtual architecture, such as -arch=compute_90");
  return std::vector{"-gencode=arch=" + request.arch + ",code=" + llvm::join(request.codes, ",")};
}

/// -O and -g are the host's alone, so the device's settings come from its own options.
void setDeviceOptions(Invocation &invocation, const Request &request) {
  using Debug = DeviceSettings::Debug;
  DeviceSettings &device = invocation.device;
  device.optimize = !request.deviceDebug || request.optimizeWhileDebugging;
  device.debug = !device.optimize                          ? Debug::Full
                 : request.deviceDebug || request.lineInfo ? Debug::Lines
                                                           : Debug::None;
  if (request.deviceDebug)
    invocation.clangFlags.emplace_back("-D__CUDACC_DEBUG__");
  if (request.fastMath)
    useFastMath(invocation);
  device.approximateMath = request.fastMath;
  device.preciseDivision = request.preciseDivision;
  device.preciseSquareRoot = request.preciseSquareRoot;
  // Relocatable PTX is made for others to call.
  device.keepFunctions = request.keepDeviceFunctions ||
                         (invocation.relocatableDeviceCode && request.product != Product::Program);
  if (request.reportsInlining)
    device.remarks = "^inline$";
  invocation.libdeviceFolder = request.libdeviceFolder;
  if (request.flushDenormals)
    invocation.clangFlags.emplace_back(*request.flushDenormals
                                           ? "-fgpu-flush-denormals-to-zero"
                                           : "-fno-gpu-flush-denormals-to-zero");
  device.fuseMultiplyAdd = request.fuseMultiplyAdd;
  if (!request.fuseMultiplyAdd) {
    invocation.clangFlags.insert(invocation.clangFlags.end(),
                                 {"-Xarch_device", "-ffp-contract=off"});
    device.assemblerFlags.emplace_back("--fmad=false");
  }
}

const char *defaultOutput(LinkKind kind) {
  return kind == LinkKind::Device ? "a_dlink.o" : kind == LinkKind::Archive ? "a.a" : "a.out";
}

Error setProduct(Invocation &invocation, const Request &request) {
  if (request.product != Product::Program && invocation.product > Product::Diagnostics)
    invocation.product = request.product;
  if (request.linkKind != LinkKind::Whole)
    invocation.linkKind = request.linkKind;
  if (request.linkKind == LinkKind::Device &&
      (!invocation.sources.empty() || request.product != Product::Program))
    return usageError("-dlink takes objects and libraries, and makes an object\n"
                      "  compile each source with -dc first");
  if (invocation.output.empty() && invocation.product == Product::Program)
    invocation.output = joinPath(request.outputFolder, defaultOutput(invocation.linkKind));
  invocation.outputFolder = request.outputFolder;
  invocation.archiver = request.archiver;
  invocation.archiverFlags = request.archiverFlags;
  invocation.removesOutputs = request.cleans;
  if (request.keep && request.cleans)
    return usageError("-clean removes outputs, but not the stages that -keep leaves");
  if (request.keep)
    invocation.tracing.keepFolder = request.keepFolder;
  return Error::success();
}

} // namespace

llvm::Expected<Request> readCommandLine(llvm::ArrayRef<const char *> arguments) {
  auto words = expandResponseFiles(arguments);
  if (!words)
    return words.takeError();
  return Reader(std::move(*words)).read();
}

llvm::Expected<Invocation> toInvocation(const Request &request) {
  auto words = archWords(request);
  if (!words)
    return words.takeError();
  words->insert(words->end(), {"-fno-openmp", "-D__NVCC__", "-Wno-unknown-warning-option"});
  if (!request.language.empty())
    words->insert(words->end(), {"-x", request.language});
  if (request.product != Product::Program)
    words->emplace_back("-c");
  // These need no input.
  if (request.query != Request::Query::None)
    words->emplace_back("--version");
  llvm::append_range(*words, request.warningSets);
  llvm::append_range(*words, request.words);
  if (!request.hostOptimization.empty())
    words->push_back("-O" + request.hostOptimization);

  auto invocation = parseWords(*words);
  if (!invocation)
    return invocation;
  invocation->commandLine = request.commandLine;
  invocation->nvcc = {.cudaWarnings = leadingWarningFlags(request, /*isCuda=*/true),
                      .hostWarnings = leadingWarningFlags(request, /*isCuda=*/false)};
  invocation->verbose |= request.verbose;
  // nvcc does not look at the machine's GPUs. A link without sources follows its objects.
  if (invocation->archs.empty() && !invocation->sources.empty())
    llvm::cantFail(invocation->archs.add(defaultArch.name()));
  setDeviceOptions(*invocation, request);
  if (Error error = setProduct(*invocation, request))
    return error;
  return invocation;
}

} // namespace opencuda::nvcc
