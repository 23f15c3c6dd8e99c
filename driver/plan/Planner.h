// From an Invocation to a Plan. Nothing here compiles anything.
#pragma once

#include "driver/options/Invocation.h"
#include "driver/plan/Plan.h"
#include "driver/toolkit/Toolkit.h"

namespace opencuda {

struct BuildContext {
  const Invocation &invocation;
  Installation installation;
  Toolkit toolkit;
  ArchMap archs;
  /// The folder for intermediate files.
  std::string scratch;
  ClangDriver clang{installation};

  std::string scratchFile(const llvm::Twine &name) const { return (scratch + "/" + name).str(); }
  /// For a source that can be read only once.
  std::string copyOfSource(size_t index) const {
    return scratchFile(llvm::Twine(index) + ".input");
  }
};

/// What the planner needs to know of a source's contents.
struct SourceText {
  /// The file to compile: a copy, if the source can be read only once.
  std::string path;
  std::string text;
  std::vector<std::string> leadingHeaders;
};

struct PlannedSource {
  JobId lastJob = 0;
  std::string object;
};

/// Adds the jobs that take source number `index` as far as the invocation asks.
llvm::Expected<PlannedSource> planSource(BuildContext &context, Plan &plan, size_t index,
                                         const SourceText &text);

/// Linking takes two rounds. The first links the host code and so learns, by the linker's own
/// rules, which objects are in the program. If those hold device bitcode, the second makes fat
/// binaries of it and links again; otherwise the first result is the program. For -r and -dlink,
/// the second round adds a provisional image of the OpenMP code instead.
class LinkPlanner {
public:
  LinkPlanner(BuildContext &context, std::vector<PlannedSource> sources)
      : context_(context), sources_(std::move(sources)) {}

  llvm::Error planFirstRound(Plan &plan);
  /// Reads what the first round made. The plan is empty if that is the program.
  llvm::Expected<Plan> planSecondRound();

  /// What both rounds write.
  Output program() const;

private:
  llvm::Error planDeviceLink(Plan &plan);
  llvm::Expected<Plan> planProvisionalImage();
  llvm::Expected<Job> linkJob(const std::vector<std::string> &extraInputs);

  BuildContext &context_;
  std::vector<PlannedSource> sources_;
};

} // namespace opencuda
