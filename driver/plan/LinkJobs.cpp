#include "driver/plan/DeviceJobs.h"
#include "driver/plan/DeviceLink.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"

#include <llvm/ADT/Sequence.h>

namespace opencuda {
namespace {

using image::Model;
using llvm::Error;

/// Each is linked only if the program calls it: libomptarget alone takes 17 ms to start.
std::vector<std::string> runtimeFlags(const BuildContext &context) {
  const std::string &runtime = context.installation.runtimeFolder;
  const std::string llvmLibraries = context.installation.llvmFolder + "/lib";
  std::vector<std::string> flags{"-L" + runtime, "-L" + llvmLibraries};
  for (const std::string &folder : context.toolkit.libraryFolders)
    flags.push_back("-L" + folder);
  for (const std::string &folder : {runtime, llvmLibraries})
    flags.insert(flags.end(), {"-Xlinker", "-rpath", "-Xlinker", folder});
  flags.insert(flags.end(), {"-Wl,--as-needed", "-lopencuda-link", "-lopencuda-cudart",
                             "-lopencuda-omp", "-lomptarget", "-lomp", "-latomic"});
  return flags;
}

DeviceSettings withLinkLine(DeviceSettings settings, const DeviceSettings &linkLine) {
  settings.keepPtx &= linkLine.keepPtx;
  settings.compressCubins |= linkLine.compressCubins;
  if (!linkLine.remarks.empty())
    settings.remarks = linkLine.remarks;
  if (!linkLine.assemblerFlags.empty())
    settings.assemblerFlags = linkLine.assemblerFlags;
  return settings;
}

/// Adds the jobs that turn one model's units into an object file, and returns its name.
llvm::Expected<std::string> planDeviceObject(BuildContext &context, Plan &plan,
                                             llvm::ArrayRef<embed::DeviceUnit> units,
                                             const std::string &program) {
  const Invocation &invocation = context.invocation;
  auto link = chooseDeviceLink(units, invocation.archs.empty() ? ArchMap{} : context.archs);
  if (!link)
    return link.takeError();
  const Model model = units.front().model;
  const std::string stem = context.scratchFile("link." + std::string(modelName(model)));
  FatbinPlanner fatbin(context, model, withLinkLine(link->settings, invocation.device), stem);

  Job last{.subject = program};
  for (const DeviceLink::Image &image : link->images) {
    std::vector<std::string> bitcode;
    for (const embed::DeviceUnit *unit : image.units) {
      bitcode.push_back(stem + "." + unit->object + "." + unit->arch.name() + ".bc");
      if (Error error = writeFile(bitcode.back(), unit->bitcode))
        return error;
    }
    Job job{.subject = program, .arch = image.arch};
    fatbin.addArch(job, image.uses, std::move(bitcode));
    last.after.push_back(plan.add(std::move(job)));
  }

  const step::Register registration{model, fatbin.pack().output, stem + ".bc"};
  const std::string object = stem + ".o";
  last.steps = {
      fatbin.pack(), registration,
      step::RunClang{{{context.installation.clang(), "-cc1", "-emit-obj", "-mrelocation-model",
                       "pic", "-pic-level", "2", "-Wno-override-module", "-o", object, "-x", "ir",
                       registration.output}}}};
  plan.add(std::move(last));
  return object;
}

} // namespace

Output LinkPlanner::program() const {
  const Invocation &invocation = context_.invocation;
  return {context_.scratchFile("program"), invocation.output.empty() ? "a.out" : invocation.output,
          /*executable=*/!invocation.partialLink};
}

llvm::Expected<Job> LinkPlanner::linkJob(const std::vector<std::string> &extraInputs) {
  const Invocation &invocation = context_.invocation;
  std::vector<std::string> arguments{"--driver-mode=g++", "-Qunused-arguments", "-fuse-ld=lld"};
  llvm::append_range(arguments, extraInputs);
  for (const Invocation::LinkItem &item : invocation.linkLine)
    arguments.push_back(item.source ? sources_[*item.source].object : item.text);
  if (!invocation.partialLink)
    llvm::append_range(arguments, runtimeFlags(context_));
  arguments.insert(arguments.end(), {"-o", program().scratch});

  auto line = context_.clang.lastJob(arguments);
  if (!line)
    return line.takeError();
  return Job{.subject = program().destination, .steps = {step::RunTool{std::move(line->words)}}};
}

Error LinkPlanner::planFirstRound(Plan &plan) {
  auto job = linkJob({});
  if (!job)
    return job.takeError();
  for (const PlannedSource &source : sources_)
    job->after.push_back(source.lastJob);
  plan.add(std::move(*job));
  return Error::success();
}

llvm::Expected<Plan> LinkPlanner::planSecondRound(std::vector<embed::DeviceUnit> units) {
  // The bitcode has done its job, and would only make the program larger.
  const std::string script = context_.scratchFile("discard.ld");
  if (Error error = writeFile(script, ("SECTIONS { /DISCARD/ : { *(" + embed::deviceUnitSection +
                                       ") } } INSERT AFTER .text;\n")
                                          .str()))
    return error;
  std::vector<std::string> inputs{"-T", script};

  Plan plan;
  std::map<Model, std::vector<embed::DeviceUnit>> byModel;
  for (embed::DeviceUnit &unit : units)
    byModel[unit.model].push_back(std::move(unit));
  for (const auto &[model, ofModel] : byModel) {
    auto object = planDeviceObject(context_, plan, ofModel, program().destination);
    if (!object)
      return object.takeError();
    inputs.push_back(*object);
  }

  auto job = linkJob(inputs);
  if (!job)
    return job.takeError();
  llvm::append_range(job->after, llvm::seq(plan.jobs.size()));
  plan.add(std::move(*job));
  return plan;
}

} // namespace opencuda
