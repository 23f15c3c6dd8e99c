// A command line, read and checked.
#pragma once

#include "driver/options/DeviceSettings.h"

#include <optional>

namespace opencuda {

enum class Language {
  C,
  Cxx,
  Cuda,
  /// Assembly, a header, LLVM IR: Clang compiles it for the host alone.
  HostOnly,
};

struct Source {
  std::string path;
  Language language = Language::C;
  /// The value for Clang's -x; empty where Clang goes by the file's name.
  std::string clangType;
};

/// In the order of the pipeline: of several that are asked for, the earliest wins.
enum class Product { Preprocessed, Diagnostics, Ptx, Cubin, Fatbin, Assembly, Object, Program };

/// What Product::Program is.
enum class LinkKind {
  /// An executable or a shared library.
  Whole,
  /// -r: an object again. It keeps its device bitcode, and any linker can link its OpenMP code.
  Partial,
  /// An object with the inputs' linked device code, which any linker can link beside them.
  Device,
  Archive,
};

/// What helps to track down a wrong answer, a slow build or a crash. None of it changes the output,
/// except that headers which are read as text may order it differently.
struct Tracing {
  /// If named, receives every intermediate file.
  std::string keepFolder;
  /// Our passes after which IR is printed.
  std::vector<std::string> printAfter;
  bool verifies = false;
  bool precompilesHeaders = true;
  /// A file or folder, or empty for a file beside the output.
  std::optional<std::string> timeTrace;
  /// In microseconds.
  unsigned timeGranularity = 500;
  bool writesReproducer = true;
  /// Empty for the temporary folder.
  std::string crashFolder;
};

/// What holds only for a build that was asked for in nvcc's words.
struct NvccRules {
  /// The warning flags that come before the user's: for a CUDA source, and for any other.
  std::vector<std::string> cudaWarnings, hostWarnings;
};

struct Invocation {
  /// A place on the link line, whose order matters: a flag, a file, or the object of a source.
  struct LinkItem {
    std::string text;
    std::optional<size_t> source;
  };

  std::vector<Source> sources;
  std::vector<LinkItem> linkLine;
  /// Objects, archives and libraries that were named by path.
  std::vector<std::string> linkFiles;
  /// The flags that Clang's compile steps get.
  std::vector<std::string> clangFlags;

  Product product = Product::Program;
  std::string output;
  /// Where outputs go that -o does not name; empty for the current folder.
  std::string outputFolder;

  ArchList archs;
  DeviceSettings device;
  /// Unset: on for C and C++, off for CUDA.
  std::optional<bool> openmp;
  bool relocatableDeviceCode = false;
  /// Whether a file launches its own instance of a kernel template, though others have one too.
  bool ownTemplateStubs = true;
  /// The same for the kernels and device variables of a shared library.
  bool ownDeviceSymbols = true;
  bool deviceOnly = false;
  /// -g in any form: paths are then recorded as given.
  bool hostDebugInfo = false;
  LinkKind linkKind = LinkKind::Whole;
  /// --cudart=nvidia: the toolkit's CUDA runtime, in place of ours.
  bool nvidiaRuntime = false;
  /// For LinkKind::Archive: a program to use in place of LLVM's, and flags for it.
  std::string archiver;
  std::vector<std::string> archiverFlags;
  std::optional<NvccRules> nvcc;
  /// The values of -mllvm that are for the host too.
  std::vector<std::string> llvmOptions;
  Tracing tracing;
  /// The program's name and its arguments, with no response files.
  std::vector<std::string> commandLine;

  bool noToolkit = false;
  std::string toolkitRoot;
  std::string assembler;
  /// If named, holds the libdevice to use in place of the toolkit's.
  std::string libdeviceFolder;
  /// 0: one for each core.
  unsigned jobs = 0;
  bool lint = false;
  bool verbose = false;
  bool jsonDiagnostics = false;
  bool printPlan = false;
  /// Deletes what the build would write, and builds nothing.
  bool removesOutputs = false;

  enum class Query { None, Help, Version, AskClang };
  Query query = Query::None;

  bool usesOpenMP(const Source &source) const {
    return source.language != Language::HostOnly &&
           openmp.value_or(source.language != Language::Cuda);
  }
  std::string programName() const {
    return !output.empty() ? output : linkKind == LinkKind::Device ? "a_dlink.o" : "a.out";
  }
  bool makesDeviceProduct() const { return product >= Product::Ptx && product <= Product::Fatbin; }
};

/// What nvcc's --use_fast_math stands for.
void useFastMath(Invocation &invocation);

/// Response files (@file) are expanded first. No file but those is read.
llvm::Expected<Invocation> parseCommandLine(llvm::ArrayRef<const char *> arguments);

/// The same, with no response files.
llvm::Expected<Invocation> parseWords(llvm::ArrayRef<std::string> words);

/// Every input can be read.
llvm::Error checkInputs(const Invocation &invocation);

/// `path` can be written and is no input.
llvm::Error checkOutput(const Invocation &invocation, llvm::StringRef path);

} // namespace opencuda
