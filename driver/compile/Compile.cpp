// Command line, then checks, then a plan, then its execution.
#include "driver/compile/Compile.h"

#include "driver/compile/Reproducer.h"
#include "driver/compile/Scheduler.h"
#include "driver/compile/Temporaries.h"
#include "driver/diagnostics/Capture.h"
#include "driver/frontend/Frontend.h"
#include "driver/mend/Mends.h"
#include "driver/options/Flags.h"
#include "driver/plan/DeviceJobs.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "driver/toolkit/LocalGpus.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>

namespace opencuda::compile {
namespace {

using llvm::Error;
using llvm::Expected;

Error checkToolkit(const Toolkit &toolkit, const Invocation &invocation) {
  if (toolkit.isOurs && !invocation.noToolkit)
    llvm::errs() << "opencuda: note: no CUDA toolkit found; building as with --no-toolkit\n";
  if (toolkit.ptxas.empty() && (invocation.product == Product::Cubin || !invocation.device.keepPtx))
    return usageError(llvm::Twine(invocation.device.keepPtx ? "a cubin" : "--no-ptx") +
                      " needs an assembler, and there is none without a toolkit\n"
                      "  name one with --ptxas=PATH");
  return Error::success();
}

void printVersion(const Invocation &invocation) {
  llvm::outs() << "opencuda " << productVersion() << "\nclang version " LLVM_VERSION_STRING "\n";
  auto toolkit = chooseToolkit(invocation);
  if (!toolkit)
    llvm::outs() << toString(toolkit.takeError()) << "\n";
  else if (toolkit->isOurs)
    llvm::outs() << "no CUDA toolkit; own headers and math library in " << toolkit->root << "\n";
  else
    llvm::outs() << "CUDA " << targets::cudaVersionText(toolkit->version) << " in " << toolkit->root
                 << "\n";
}

Error askClang(const Invocation &invocation) {
  Command command{Installation::ofThisProgram().clang()};
  llvm::append_range(command, invocation.clangFlags);
  auto status = runCommand(command);
  return status && *status != 0 ? alreadyReported() : status.takeError();
}

Expected<std::vector<std::string>> readSources(const Invocation &invocation) {
  std::vector<std::string> texts;
  for (const Source &source : invocation.sources)
    if (Error error = readFile(source.path).moveInto(texts.emplace_back()))
      return error;
  return texts;
}

Expected<std::vector<PlannedSource>> planSources(BuildContext &context, Plan &plan,
                                                 std::vector<std::string> texts) {
  std::vector<PlannedSource> planned;
  for (const auto &[index, source] : llvm::enumerate(context.invocation.sources)) {
    SourceText text{.path = source.path, .text = std::move(texts[index])};
    text.leadingHeaders = findLeadingHeaders(text.text);
    // Every pass reads the source, and a pipe can be read only once.
    if (!llvm::sys::fs::is_regular_file(source.path) || source.path == "-") {
      text.path = context.copyOfSource(index);
      if (Error error = writeFile(text.path, text.text))
        return error;
    }
    if (Error error = planSource(context, plan, index, text).moveInto(planned.emplace_back()))
      return error;
  }
  return planned;
}

Error finishLink(LinkPlanner &link, Scheduler &scheduler) {
  // Asked only for its version, the linker succeeds and writes nothing.
  if (!llvm::sys::fs::exists(link.program().scratch))
    return Error::success();
  auto plan = link.planSecondRound();
  if (Error error = plan ? scheduler.run(*plan) : plan.takeError())
    return error;
  return publish(link.program());
}

Error checkOutputs(const Invocation &invocation, const Plan &plan) {
  for (const Job &job : plan.jobs)
    for (const Output &output : job.outputs)
      if (Error error = checkOutput(invocation, output.destination))
        return error;
  return Error::success();
}

void printPlan(const Plan &plan, bool links) {
  for (const auto &[id, job] : llvm::enumerate(plan.jobs))
    llvm::errs() << "job " << id << ": " << job.describe();
  if (links)
    llvm::errs() << "then, if the linked objects hold device bitcode: generate-ptx, assemble, "
                    "pack, register, and link again\n";
}

Error removeOutputs(const Plan &plan, std::optional<Output> program) {
  std::vector<Output> outputs;
  for (const Job &job : plan.jobs)
    llvm::append_range(outputs, job.outputs);
  if (program)
    outputs.push_back(*program);
  for (const Output &output : outputs)
    if (llvm::sys::fs::is_regular_file(output.destination))
      if (const std::error_code error = llvm::sys::fs::remove(output.destination))
        return failure("cannot remove '" + output.destination + "': " + error.message());
  return Error::success();
}

Error planAndRun(BuildContext &context, std::vector<std::string> texts, Plan &plan,
                 Scheduler &scheduler) {
  const Invocation &invocation = context.invocation;
  auto sources = planSources(context, plan, std::move(texts));
  if (Error error = sources ? checkOutputs(invocation, plan) : sources.takeError())
    return error;

  const bool links = invocation.product == Product::Program;
  LinkPlanner link(context, std::move(*sources));
  if (links) {
    if (Error error = checkOutput(invocation, link.program().destination))
      return error;
    if (Error error = link.planFirstRound(plan))
      return error;
  } else {
    for (const std::string &file : invocation.linkFiles)
      warn("'" + file + "' is not used, since nothing is linked");
  }

  if (invocation.printPlan) {
    printPlan(plan, links);
    return Error::success();
  }
  if (invocation.removesOutputs)
    return removeOutputs(plan, links ? std::optional(link.program()) : std::nullopt);
  if (Error error = scheduler.run(plan))
    return error;
  return links ? finishLink(link, scheduler) : Error::success();
}

Error offerReproducer(const BuildContext &context, const Plan &plan) {
  auto archive = writeReproducer(context, plan);
  if (!archive)
    return archive.takeError();
  llvm::errs()
      << "opencuda: note: to report the crash, attach " << *archive
      << "\n  it holds your sources and headers, and reproduce.sh, which repeats the build\n";
  return Error::success();
}

/// What was asked for beside the output is written even if the build fails, when it helps most.
Error runAndTrace(BuildContext &context, std::vector<std::string> texts,
                  const DeferredSignals &signals) {
  const Invocation &invocation = context.invocation;
  const Tracing &tracing = invocation.tracing;
  TimeTrace timeTrace(invocation, context.scratch);
  Scheduler scheduler(signals, context.scratch, invocation.jobs, invocation.verbose,
                      tracing.timeTrace ? &timeTrace : nullptr);
  Plan plan;
  Error result = planAndRun(context, std::move(texts), plan, scheduler);
  if (!tracing.keepFolder.empty())
    result = joinErrors(std::move(result), keepTemporaries(context, plan));
  if (scheduler.sawCrash() && tracing.writesReproducer)
    result = joinErrors(std::move(result), offerReproducer(context, plan));
  return joinErrors(std::move(result), timeTrace.write(plan));
}

Error build(const Invocation &invocation) {
  if (Error error = joinErrors(checkInputs(invocation), mend::checkSkipList()))
    return error;
  // Every job is a fork of this process.
  if (Error error = codegen::useLlvmOptions(invocation.llvmOptions))
    return usageError(toString(std::move(error)));
  auto toolkit = chooseToolkit(invocation);
  if (Error error = toolkit ? checkToolkit(*toolkit, invocation) : toolkit.takeError())
    return error;
  if (!invocation.libdeviceFolder.empty())
    toolkit->libdevice = joinPath(invocation.libdeviceFolder, "libdevice.10.bc");
  auto archs = invocation.archs.resolve(toolkit->version, localGpus);
  if (Error error = archs ? checkPtxIsKept(*archs, invocation.device) : archs.takeError())
    return error;
  auto texts = readSources(invocation);
  if (!texts)
    return texts.takeError();

  const DeferredSignals signals;
  auto scratch = ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  BuildContext context{invocation, Installation::ofThisProgram(), std::move(*toolkit),
                       std::move(*archs), scratch->path()};
  return runAndTrace(context, std::move(*texts), signals);
}

int buildWithJsonDiagnostics(Invocation invocation) {
  int status = 0;
  const auto attempt = [&] {
    return diagnostics::capture([&] { status = report(build(invocation)); });
  };
  auto found = attempt();
  // ptxas knows only lines of PTX. A build that has failed loses nothing by getting line tables.
  const auto isFile = [](const Source &source) {
    return llvm::sys::fs::is_regular_file(source.path);
  };
  if (found && diagnostics::lacksLineOfPtxError(*found) &&
      llvm::all_of(invocation.sources, isFile) &&
      invocation.device.debug == DeviceSettings::Debug::None) {
    invocation.device.debug = DeviceSettings::Debug::Lines;
    found = attempt();
  }
  if (!found)
    return report(found.takeError());
  llvm::errs() << toJson(*found);
  return status;
}

} // namespace

Expected<Toolkit> chooseToolkit(const Invocation &invocation) {
  if (!invocation.noToolkit)
    return findToolkit(invocation.toolkitRoot, invocation.assembler);
  if (!invocation.toolkitRoot.empty())
    return usageError("--no-toolkit contradicts --cuda-path=" + invocation.toolkitRoot);
  return ourToolkit(invocation.assembler);
}

int run(llvm::ArrayRef<const char *> arguments, llvm::StringRef moreHelp) {
  auto invocation = parseCommandLine(arguments);
  if (!invocation)
    return report(invocation.takeError());
  const int status = run(*invocation);
  if (invocation->query == Invocation::Query::Help)
    llvm::outs() << moreHelp;
  return status;
}

int run(const Invocation &invocation) {
  switch (invocation.query) {
  case Invocation::Query::Help:
    llvm::outs() << helpText();
    return 0;
  case Invocation::Query::Version:
    printVersion(invocation);
    return 0;
  case Invocation::Query::AskClang:
    return report(askClang(invocation));
  case Invocation::Query::None:
    break;
  }
  return invocation.jsonDiagnostics ? buildWithJsonDiagnostics(invocation)
                                    : report(build(invocation));
}

} // namespace opencuda::compile
