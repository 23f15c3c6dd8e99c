// nvcc's command line, read into the Invocation that the driver builds from.
#pragma once

#include "driver/options/Invocation.h"

namespace opencuda::nvcc {

inline constexpr targets::Arch defaultArch{75};

/// What the options have said so far.
struct Request {
  /// With the words of option files in place of their names.
  std::vector<std::string> commandLine = {"opencuda-nvcc"};
  /// The part that opencuda's own command line can say, in order.
  std::vector<std::string> words;
  /// -x, which holds for every source, wherever it stands.
  std::string language;
  std::string arch;
  std::vector<std::string> codes;

  Product product = Product::Program;
  LinkKind linkKind = LinkKind::Whole;
  std::string outputFolder;
  std::string keepFolder = ".";
  bool keep = false;
  std::string hostCompiler;
  /// -O, which overrides one that -Xcompiler gives.
  std::string hostOptimization;
  std::string archiver;
  std::vector<std::string> archiverFlags;
  std::string libdeviceFolder;

  bool warningsAreErrors = false;
  /// Clang's flags for what nvcc's own options say of warnings.
  std::vector<std::string> warningFlags;
  /// The last option in -Xcudafe, to which the words after it belong.
  std::string frontEndOption;
  /// Clang's flags for g++'s sets, such as -Wall. Any other flag overrides these.
  std::vector<std::string> warningSets;

  bool deviceDebug = false;
  bool optimizeWhileDebugging = false;
  bool lineInfo = false;
  bool fastMath = false;
  /// Unset: as --use_fast_math has it.
  std::optional<bool> flushDenormals, preciseDivision, preciseSquareRoot;
  bool fuseMultiplyAdd = true;
  bool keepDeviceFunctions = false;
  bool reportsInlining = false;

  enum class Query { None, Help, Version, Archs, Toolkit };
  Query query = Query::None;
  bool listsRealArchs = false, listsVirtualArchs = false;
  bool verbose = false;
  bool cleans = false;
  bool runs = false;
  std::vector<std::string> runArguments;
  /// If named, the table to which the time taken is added.
  std::string timeFile;
};

/// Reads option files too.
llvm::Expected<Request> readCommandLine(llvm::ArrayRef<const char *> arguments);

llvm::Expected<Invocation> toInvocation(const Request &request);

} // namespace opencuda::nvcc
