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

/// Build systems name these by their paths too, and hand them straight to the linker.
void replaceNvidiaLibraries(std::vector<std::string> &arguments) {
  for (std::string &argument : arguments)
    if (const llvm::StringRef library = replacedLibraryIn(argument); !library.empty())
      argument = library == "cuda" ? "-lopencuda-driver" : "-lopencuda-cudart";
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
                       embed::LinkedUnits linked, const std::string &object) {
  const Invocation &invocation = context.invocation;
  auto link = chooseDeviceLink(units, invocation.archs.empty() ? ArchMap{} : context.archs);
  if (!link)
    return link.takeError();
  const std::string stem = context.scratchFile("link." + std::string(modelName(linked.model)));
  FatbinPlanner fatbin(context, linked.model, withLinkLine(link->settings, invocation.device),
                       stem);

  Job last{.subject = invocation.programName()};
  for (const DeviceLink::Image &image : link->images) {
    std::vector<std::string> bitcode;
    for (const embed::DeviceUnit *unit : image.units) {
      bitcode.push_back(stem + "." + unit->object + "." + unit->arch.name() + ".bc");
      if (Error error = writeFile(bitcode.back(), unit->bitcode))
        return error;
    }
    Job job{.subject = last.subject, .arch = image.arch};
    fatbin.addArch(job, image.uses, std::move(bitcode));
    last.after.push_back(plan.add(std::move(job)));
  }

  const step::Register registration{std::move(linked), fatbin.pack().output, stem + ".bc"};
  last.steps = {fatbin.pack(), registration,
                compileStep(context, "ir", registration.output, object)};
  plan.add(std::move(last));
  return Error::success();
}

/// `plan` starts by generating PTX. In the result that step is a job of its own which may fail, and
/// all others wait for its success.
Plan dependingOnFirstPtx(Plan plan, const std::string &warning) {
  Job &first = plan.jobs.front();
  const step::TryPtx attempt{std::get<step::GeneratePtx>(first.steps.front()), warning};
  first.steps.erase(first.steps.begin());
  Plan result;
  const JobId gate = result.add({.subject = first.subject, .arch = first.arch, .steps = {attempt}});
  for (Job &job : plan.jobs) {
    for (JobId &earlier : job.after)
      ++earlier;
    job.after.push_back(gate);
    job.onlyIf = attempt.generate.output;
    result.add(std::move(job));
  }
  return result;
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
    Command command{context_.installation.llvmFolder + "/bin/llvm-ar", "qcsL"};
    if (!invocation.archiver.empty())
      command = {invocation.archiver, "qcs"};
    llvm::append_range(command, invocation.archiverFlags);
    command.push_back(program().scratch);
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
  if (invocation.nvcc && !invocation.nvidiaRuntime && invocation.linkKind == LinkKind::Whole)
    replaceNvidiaLibraries(arguments);
  if (invocation.linkKind == LinkKind::Whole)
    llvm::append_range(arguments, runtimeFlags(context_));
  arguments.insert(arguments.end(), {"-o", program().scratch});

  auto line = context_.clang.lastJob(arguments);
  if (!line)
    return line.takeError();
  return Job{.subject = program().destination, .steps = {step::RunTool{std::move(line->words)}}};
}

Error LinkPlanner::planDeviceLink(Plan &plan) {
  auto code = readDeviceCode(staticInputs(context_.invocation));
  if (!code)
    return code.takeError();
  if (const std::vector<embed::DeviceUnit> &units = code->units[Model::Cuda]; !units.empty()) {
    auto linked = embed::describeLinkedUnits(units);
    return linked ? planDeviceObject(context_, plan, units, std::move(*linked), program().scratch)
                  : linked.takeError();
  }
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

llvm::Expected<Plan> LinkPlanner::planProvisionalImage() {
  const bool holdsInputs = context_.invocation.linkKind == LinkKind::Partial;
  auto code = readDeviceCode(holdsInputs ? std::vector{program().scratch}
                                         : staticInputs(context_.invocation));
  if (!code)
    return code.takeError();
  // The result of -dlink may come after its inputs on a link line, too late to replace an image.
  std::vector<embed::DeviceUnit> &units = code->units[Model::OpenMP];
  std::erase_if(units, [&](const embed::DeviceUnit &unit) {
    return !holdsInputs && code->provisionalObjects.contains(unit.object);
  });
  if (units.empty())
    return Plan{};
  auto linked = embed::describeLinkedUnits(units);
  if (!linked)
    return linked.takeError();
  if (holdsInputs)
    linked->replaced = code->provisionalGroups;
  std::set<std::string> &entries = linked->entries.emplace();
  for (const std::string &object : linked->objects)
    entries.merge(code->entries[object]);

  // What is missing may be in the other objects of the program.
  const std::string warning =
      "only opencuda can link the target regions of '" + program().destination + "': ";
  const std::string object = context_.scratchFile("link.openmp.o");
  Plan plan;
  if (Error error = planDeviceObject(context_, plan, units, std::move(*linked), object)) {
    warn(warning + toString(std::move(error)));
    return Plan{};
  }
  auto merge = context_.clang.lastJob(
      {"-fuse-ld=lld", "-r", object, program().scratch, "-o", program().scratch});
  if (!merge)
    return merge.takeError();
  plan.jobs.back().steps.emplace_back(step::RunTool{std::move(merge->words)});
  return dependingOnFirstPtx(std::move(plan), warning);
}

llvm::Expected<Plan> LinkPlanner::planSecondRound() {
  if (context_.invocation.linkKind == LinkKind::Archive)
    return Plan{};
  if (context_.invocation.linkKind != LinkKind::Whole)
    return planProvisionalImage();
  auto code = readDeviceCode(program().scratch);
  if (!code)
    return code.takeError();
  if (code->units.empty())
    return Plan{};

  // The bitcode has done its job, and would only make the program larger.
  const std::string script = context_.scratchFile("discard.ld");
  if (Error error = writeFile(script, ("SECTIONS { /DISCARD/ : { *(" + embed::deviceUnitSection +
                                       ") } } INSERT AFTER .text;\n")
                                          .str()))
    return error;
  std::vector<std::string> inputs{"-T", script};

  Plan plan;
  for (const auto &[model, units] : code->units) {
    auto linked = embed::describeLinkedUnits(units);
    if (!linked)
      return linked.takeError();
    if (model == Model::OpenMP)
      linked->replaced = code->provisionalGroups;
    inputs.push_back(context_.scratchFile("link." + std::string(modelName(model)) + ".o"));
    if (Error error = planDeviceObject(context_, plan, units, std::move(*linked), inputs.back()))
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
