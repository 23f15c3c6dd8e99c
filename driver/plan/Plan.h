// A build as a value: jobs, each a run of steps that read and write files.
#pragma once

#include "driver/lint/checker/Request.h"
#include "driver/plan/ClangLine.h"
#include "offload/codegen/Codegen.h"
#include "offload/embed/HostModule.h"

#include <variant>

namespace opencuda {
namespace step {

/// One pass of the front end, to unoptimised bitcode.
struct Parse {
  ClangLine line;
  std::string output;
  /// The header that the model includes before every source, if any.
  std::string modelHeader;
  /// If named, the start of the model's header, which is the same for every architecture.
  std::string commonHeader;
  /// The source's leading system headers, which can be precompiled with it.
  std::vector<std::string> leadingHeaders;
  bool precompiles = true;
  bool verifies = false;
  /// Stands in kernel names where Clang would put the source's disk and inode.
  uint32_t sourceId = 0;
  /// OpenMP: keep file and line for run-time messages, even without -g.
  bool keepLocations = false;
  /// CUDA with neither -fopenmp nor -fno-openmp.
  bool refusesTargetDirectives = false;
  /// If named, made only when the source has OpenMP device code.
  std::string deviceCodeMarker;
  /// If named, receives the files that were read.
  std::string readList;
  /// If set, the pass runs lint's rules too.
  std::optional<lint::Request> lint;
};

/// Any other front-end line, run in this process.
struct RunClang {
  ClangLine line;
};

struct RunTool {
  Command command;
};

struct GeneratePtx {
  codegen::Options options;
  std::string output;
};

/// The same for code that may be incomplete: a failure is a warning, and writes nothing.
struct TryPtx {
  GeneratePtx generate;
  /// What comes before the cause.
  std::string warning;
};

/// Also lowers the PTX's version in place, to the oldest that the assembler accepts.
struct Assemble {
  Command assembler;
  std::string ptx;
  /// What messages call the PTX.
  std::string title;
  std::vector<std::pair<targets::Arch, std::string>> cubins;
};

struct PackFatbin {
  /// Each image's description, and the file with its bytes.
  std::vector<std::pair<image::Image, std::string>> images;
  std::string output;
};

/// Adds device code to host bitcode.
struct Embed {
  std::string host;
  std::string output;
  bool verifies = false;
  std::string fatbin;
  /// Each unit's description, and its bitcode file, which a skipped job leaves missing.
  std::vector<std::pair<embed::DeviceUnit, std::string>> units;
};

/// Writes host bitcode that holds and registers a linked fat binary.
struct Register {
  embed::LinkedUnits units;
  std::string fatbin;
  std::string output;
};

/// One make rule with what every pass read.
struct WriteDependencies {
  /// The host line with its -M flags.
  ClangLine line;
  std::vector<std::string> readLists;
  std::string output;
};

/// One pass of the preprocessor.
struct Preprocess {
  ClangLine line;
  std::string output;
  /// Receives the files that were read.
  std::string readList;
  /// If named, made only when the source may have OpenMP device code.
  std::string deviceCodeMarker;
  /// False for a pass whose text is only digested. It prints nothing, and an error is no failure.
  bool isShown = true;
};

/// Ends the text that is shown with a digest of the other passes' and the names of their files.
/// Compiler caches take that text for all that an object depends on.
struct DigestPasses {
  Preprocess shown;
  /// A skipped job leaves its files missing.
  std::vector<Preprocess> others;
  /// What else shapes the object, and a cache may overlook.
  std::string settings;
  /// Whether that alone is worth a digest.
  bool settingsMatter = false;
};

} // namespace step

using Step =
    std::variant<step::Parse, step::RunClang, step::RunTool, step::GeneratePtx, step::Assemble,
                 step::PackFatbin, step::Embed, step::Register, step::WriteDependencies,
                 step::TryPtx, step::Preprocess, step::DigestPasses>;

/// What a time trace and the report of a crash call it.
const char *stageOf(const Step &step);

/// A scratch file that replaces the user's once its job has succeeded.
struct Output {
  std::string scratch;
  std::string destination;
  bool executable = false;
};

using JobId = size_t;

/// Runs in a process of its own, once the jobs in `after` have succeeded.
struct Job {
  /// The source or program that it works on.
  std::string subject;
  /// The architecture, for a job that is repeated for each.
  std::optional<targets::Arch> arch;
  std::vector<Step> steps;
  std::vector<JobId> after;
  /// If named, the job is skipped unless an earlier one has made this file.
  std::string onlyIf;
  std::vector<Output> outputs;

  std::string title() const { return subject + (arch ? ", " + arch->name() : ""); }
  std::string describe() const;
  /// Whether it may print more than diagnostics, such as IR, which must stay as it is.
  bool printsFreely() const;
};

struct Plan {
  std::vector<Job> jobs;

  JobId add(Job job) {
    jobs.push_back(std::move(job));
    return jobs.size() - 1;
  }
};

} // namespace opencuda
