#include "driver/plan/DeviceJobs.h"
#include "driver/plan/DeviceLink.h"
#include "driver/plan/LinkInputs.h"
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
  const bool nvidia = context.invocation.nvidiaRuntime;
  flags.insert(flags.end(), {"-Wl,--as-needed", "-lopencuda-link",
                             nvidia ? "-lcudart_static" : "-lopencuda-cudart", "-lopencuda-omp",
                             "-lomptarget", "-lomp", "-latomic"});
  if (nvidia)
    flags.emplace_back("-Wl,-u,__opencuda_nvidia_runtime_notice");
  // Only a request for this symbol takes anything from the archive; see docs/cuda.md.
  flags.emplace_back(nvidia ? "-Wl,--defsym,__opencuda_cuda12=0" : "-lopencuda-cuda12");
  if (!nvidia &&
      (context.toolkit.version < 13000 || needsCuda12Meanings(staticInputs(context.invocation))))
    flags.emplace_back("-Wl,-u,__opencuda_cuda12");
  return flags;
}

DeviceSettings withLinkLine(DeviceSettings settings, const DeviceSettings &linkLine) {
  settings.keepPtx &= linkLine.keepPtx;
  settings.compressCubins |= linkLine.compressCubins;
  if (!linkLine.remarks.empty())
    settings.remarks = linkLine.remarks;
  if (!linkLine.assemblerFlags.empty())
    settings.assemblerFlags = linkLine.assemblerFlags;
  llvm::append_range(settings.llvmOptions, linkLine.llvmOptions);
  return settings;
}

step::RunClang compileStep(const BuildContext &context, const char *type, const std::string &input,
                           const std::string &object) {
  return {{{context.installation.clang(), "-cc1", "-emit-obj", "-mrelocation-model", "pic",
            "-pic-level", "2", "-Wno-override-module", "-o", object, "-x", type, input}}};
}

/// Adds the jobs that turn one model's units into the file `object`.
Error planDeviceObject(BuildContext &context, Plan &plan, llvm::ArrayRef<embed::DeviceUnit> units,
                       const std::string &program, const std::string &object) {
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

  auto linked = embed::describeLinkedUnits(units);
  if (!linked)
    return linked.takeError();
  const step::Register registration{std::move(*linked), fatbin.pack().output, stem + ".bc"};
  last.steps = {fatbin.pack(), registration,
                compileStep(context, "ir", registration.output, object)};
  plan.add(std::move(last));
  return Error::success();
}

} // namespace

Output LinkPlanner::program() const {
  const Invocation &invocation = context_.invocation;
  return {context_.scratchFile("program"), invocation.programName(),
          /*executable=*/invocation.linkKind == LinkKind::Whole};
}

llvm::Expected<Job> LinkPlanner::linkJob(const std::vector<std::string> &extraInputs) {
  const Invocation &invocation = context_.invocation;
  if (invocation.linkKind == LinkKind::Archive) {
    Command command{context_.installation.llvmFolder + "/bin/llvm-ar", "qcsL", program().scratch};
    for (const PlannedSource &source : sources_)
      command.push_back(source.object);
    llvm::append_range(command, invocation.linkFiles);
    return Job{.subject = program().destination, .steps = {step::RunTool{std::move(command)}}};
  }

  std::vector<std::string> arguments{"--driver-mode=g++", "-Qunused-arguments", "-fuse-ld=lld"};
  llvm::append_range(arguments, extraInputs);
  for (const Invocation::LinkItem &item : invocation.linkLine)
    arguments.push_back(item.source ? sources_[*item.source].object : item.text);
  if (!invocation.nvidiaRuntime)
    std::ranges::replace(arguments, "-lcuda", "-lopencuda-driver");
  if (invocation.linkKind == LinkKind::Whole)
    llvm::append_range(arguments, runtimeFlags(context_));
  arguments.insert(arguments.end(), {"-o", program().scratch});

  auto line = context_.clang.lastJob(arguments);
  if (!line)
    return line.takeError();
  return Job{.subject = program().destination, .steps = {step::RunTool{std::move(line->words)}}};
}

Error LinkPlanner::planDeviceLink(Plan &plan) {
  auto units = readUnlinkedUnits(staticInputs(context_.invocation));
  if (!units)
    return units.takeError();
  std::erase_if(*units, [](const embed::DeviceUnit &unit) { return unit.model != Model::Cuda; });
  if (!units->empty())
    return planDeviceObject(context_, plan, *units, program().destination, program().scratch);
  plan.add({.subject = program().destination,
            .steps = {compileStep(context_, "c", "/dev/null", program().scratch)}});
  return Error::success();
}

Error LinkPlanner::planFirstRound(Plan &plan) {
  if (context_.invocation.linkKind == LinkKind::Device)
    return planDeviceLink(plan);
  auto job = linkJob({});
  if (!job)
    return job.takeError();
  for (const PlannedSource &source : sources_)
    job->after.push_back(source.lastJob);
  plan.add(std::move(*job));
  return Error::success();
}

llvm::Expected<Plan> LinkPlanner::planSecondRound() {
  if (context_.invocation.linkKind != LinkKind::Whole)
    return Plan{};
  auto units = readUnlinkedUnits(program().scratch);
  if (!units)
    return units.takeError();
  if (units->empty())
    return Plan{};

  // The bitcode has done its job, and would only make the program larger.
  const std::string script = context_.scratchFile("discard.ld");
  if (Error error = writeFile(script, ("SECTIONS { /DISCARD/ : { *(" + embed::deviceUnitSection +
                                       ") } } INSERT AFTER .text;\n")
                                          .str()))
    return error;
  std::vector<std::string> inputs{"-T", script};

  Plan plan;
  std::map<Model, std::vector<embed::DeviceUnit>> byModel;
  for (embed::DeviceUnit &unit : *units)
    byModel[unit.model].push_back(std::move(unit));
  for (const auto &[model, ofModel] : byModel) {
    inputs.push_back(context_.scratchFile("link." + std::string(modelName(model)) + ".o"));
    if (Error error =
            planDeviceObject(context_, plan, ofModel, program().destination, inputs.back()))
      return error;
  }

  auto job = linkJob(inputs);
  if (!job)
    return job.takeError();
  llvm::append_range(job->after, llvm::seq(plan.jobs.size()));
  plan.add(std::move(*job));
  return plan;
}

} // namespace opencuda
