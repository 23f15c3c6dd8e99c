#include "tools/lint/Passes.h"

#include "driver/compile/Compile.h"
#include "driver/compile/Scheduler.h"
#include "driver/frontend/Frontend.h"
#include "driver/plan/Planner.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "driver/toolkit/LocalGpus.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace opencuda::lint {
namespace {

using llvm::Error;

/// Takes the passes that lint from the compiler's own plan for each source.
class LintPlanner {
public:
  LintPlanner(std::string scratch, RuleSet rules) : scratch_(std::move(scratch)), rules_(rules) {}

  Error add(Unit &unit) {
    Invocation &invocation = unit.invocation;
    std::erase_if(invocation.sources,
                  [](const Source &source) { return source.language == Language::HostOnly; });
    if (invocation.sources.empty())
      return Error::success();
    invocation.product = Product::Diagnostics;
    invocation.lint = true;
    auto toolkit = compile::chooseToolkit(invocation);
    auto archs =
        toolkit ? invocation.archs.resolve(toolkit->version, localGpus) : toolkit.takeError();
    if (!archs)
      return archs.takeError();
    // A folder for each, since the planner's file names are unique only within one command.
    const std::string scratch = joinPath(scratch_, llvm::Twine(plan.jobs.size()));
    if (const std::error_code error = llvm::sys::fs::create_directory(scratch))
      return failure("cannot make '" + scratch + "': " + error.message());

    BuildContext context{invocation, Installation::ofThisProgram(), std::move(*toolkit),
                         std::move(*archs), scratch};
    Error result = Error::success();
    for (size_t index = 0; index < invocation.sources.size(); ++index)
      result = joinErrors(std::move(result), addSource(context, index, unit.folder));
    return result;
  }

  Plan plan;

private:
  Error addSource(BuildContext &context, size_t index, const std::string &folder) {
    SourceText text{.path = context.invocation.sources[index].path};
    if (Error error = readFile(text.path).moveInto(text.text))
      return error;
    if (!llvm::sys::fs::is_regular_file(text.path))
      return failure("cannot lint '" + text.path + "': it is not a regular file");
    text.leadingHeaders = findLeadingHeaders(text.text);
    Plan build;
    if (auto planned = planSource(context, build, index, text); !planned)
      return planned.takeError();

    const JobId hostPass = plan.jobs.size();
    const std::string marker = context.scratchFile(llvm::Twine(index) + ".depends-on-arch");
    for (const Job &job : build.jobs)
      for (const Step &step : job.steps)
        if (const auto *parse = std::get_if<step::Parse>(&step); parse && parse->lint) {
          step::Parse pass = *parse;
          pass.lint->rules = rules_;
          pass.lint->findingsFile = pass.output + ".findings";
          pass.lint->folder = folder;
          Job own{.subject = job.subject};
          (pass.lint->arch ? own.onlyIf : pass.lint->deviceMarker) = marker;
          if (pass.lint->arch)
            own.after = {hostPass};
          own.steps.emplace_back(std::move(pass));
          plan.add(std::move(own));
        }
    return Error::success();
  }

  std::string scratch_;
  RuleSet rules_;
};

Error gather(const Plan &plan, std::vector<Finding> &findings) {
  std::set<std::string> keys;
  CheckDistances distances;
  for (const Job &job : plan.jobs) {
    const Request &request = *std::get<step::Parse>(job.steps.front()).lint;
    if (!llvm::sys::fs::exists(request.findingsFile))
      continue;
    auto found = loadOutcome(request.findingsFile);
    if (!found)
      return found.takeError();
    for (const auto &[function, distance] : found->checkDistances)
      distances[function] = std::max(distances[function], distance);
    for (Finding &finding : found->findings) {
      llvm::SmallString<256> path(finding.file);
      if (!request.folder.empty())
        llvm::sys::path::make_absolute(request.folder, path);
      llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
      finding.file = path.str();
      if (keys.insert(finding.key()).second)
        findings.push_back(std::move(finding));
    }
  }
  // Its callers in the other files may all check a launch in time.
  std::erase_if(findings, [&](const Finding &finding) {
    const auto callers = distances.find(finding.handover.function);
    return callers != distances.end() && callers->second <= finding.handover.statementsLeft;
  });
  sortByPlace(findings);
  return Error::success();
}

} // namespace

Error runPasses(std::vector<Unit> units, RuleSet rules, std::vector<Finding> &findings) {
  const DeferredSignals signals;
  auto scratch = ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  LintPlanner planner(scratch->path(), rules);
  Error result = Error::success();
  for (Unit &unit : units)
    result =
        joinErrors(std::move(result), inFolder(unit.folder, [&] { return planner.add(unit); }));
  Scheduler scheduler(signals, scratch->path(), /*width=*/0, /*verbose=*/false);
  result = joinErrors(std::move(result), scheduler.run(planner.plan));
  return joinErrors(std::move(result), gather(planner.plan, findings));
}

} // namespace opencuda::lint
