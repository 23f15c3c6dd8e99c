// The jobs for one source: a host pass, a device pass for each model and architecture, and a last
// job that puts their results together.
#include "driver/plan/DeviceJobs.h"
#include "driver/plan/PassLines.h"
#include "driver/plan/Preprocessing.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"

#include <llvm/Support/Path.h>

namespace opencuda {
namespace {

using image::Model;
using llvm::Error;

class SourcePlanner {
public:
  SourcePlanner(BuildContext &context, Plan &plan, size_t index, const SourceText &text)
      : context_(context), invocation_(context.invocation), plan_(plan),
        source_(invocation_.sources[index]), text_(text), lines_(context, source_, text),
        stem_(context.scratchFile(llvm::Twine(index))), last_{.subject = source_.path} {}

  llvm::Expected<PlannedSource> plan() {
    if (Error error = source_.language == Language::HostOnly ? planWithClangAlone()
                      : invocation_.product == Product::Preprocessed
                          ? planPreprocessing(context_, plan_, source_, lines_, stem_, last_)
                          : planPasses())
      return error;
    return PlannedSource{plan_.add(std::move(last_)), result()};
  }

private:
  bool isCuda() const { return source_.language == Language::Cuda; }
  bool keepsStages() const { return !invocation_.tracing.keepFolder.empty(); }
  std::string result() const { return stem_ + ".o"; }
  std::string hostBitcode() const { return stem_ + ".host.bc"; }
  std::string marker() const { return stem_ + ".has-openmp"; }

  const char *stage() const {
    if (invocation_.product == Product::Preprocessed)
      return "-E";
    return invocation_.product == Product::Assembly ? "-S" : "-c";
  }

  std::string named(const llvm::Twine &extension) const {
    if (!invocation_.output.empty())
      return invocation_.output;
    return joinPath(invocation_.outputFolder, llvm::sys::path::stem(source_.path) + extension);
  }

  std::string hostOutputName() const {
    const bool asIR = llvm::is_contained(invocation_.clangFlags, "-emit-llvm");
    if (invocation_.product == Product::Assembly)
      return named(asIR ? ".ll" : ".s");
    return named(asIR ? ".bc" : ".o");
  }

  void publishHostResult() {
    if (invocation_.product != Product::Program)
      last_.outputs.push_back({result(), hostOutputName()});
  }

  Error planWithClangAlone() {
    if (invocation_.makesDeviceProduct())
      return usageError("'" + source_.path + "' has no device code");
    Command command{context_.installation.clang(), "-Qunused-arguments"};
    llvm::append_range(command, invocation_.clangFlags);
    if (invocation_.product == Product::Program)
      command.insert(command.end(), {"-c", "-o", result()});
    else
      command.emplace_back(invocation_.product == Product::Diagnostics ? "-fsyntax-only" : stage());
    if (invocation_.product != Product::Program && !invocation_.output.empty())
      command.insert(command.end(), {"-o", invocation_.output});
    if (!source_.clangType.empty())
      command.insert(command.end(), {"-x", source_.clangType});
    command.push_back(text_.path);
    last_.steps.emplace_back(step::RunTool{std::move(command)});
    return Error::success();
  }

  Error planPasses() {
    auto host = lines_.host(stage(), hostOutputName());
    if (!host)
      return host.takeError();
    dependencies_ = {.line = *host, .output = stem_ + ".d"};
    embed_ = {.host = hostBitcode(),
              .output = stem_ + ".host.embedded.bc",
              .verifies = invocation_.tracing.verifies};

    const bool openmp = invocation_.usesOpenMP(source_);
    if (!isCuda() || !invocation_.makesDeviceProduct() || invocation_.lint)
      planHostPass(*host, openmp);
    if (isCuda())
      if (Error error = planDevicePasses(Model::Cuda))
        return error;
    if (openmp && !(isCuda() && invocation_.makesDeviceProduct()))
      if (Error error = planDevicePasses(Model::OpenMP))
        return error;

    if (invocation_.product >= Product::Assembly) {
      host->removeWithValue("-dependency-file").set("-o", result()).setInput("ir", embed_.output);
      last_.steps.emplace_back(std::move(embed_));
      last_.steps.emplace_back(step::RunClang{*host});
      if (keepsStages() && host->has("-emit-obj"))
        last_.steps.emplace_back(
            step::RunClang{host->setAction("-S").set("-o", stem_ + ".host.s")});
      publishHostResult();
    }
    for (const std::string &file : dependencies_.line.valuesOf("-dependency-file")) {
      last_.outputs.push_back({dependencies_.output, file});
      last_.steps.emplace_back(dependencies_);
    }
    return Error::success();
  }

  step::Parse parse(const ClangLine &line, const std::string &output, const char *modelHeader) {
    step::Parse parse{.line = PassLines::forParsing(line),
                      .output = output,
                      .modelHeader = modelHeader,
                      .leadingHeaders = text_.leadingHeaders,
                      .precompiles = invocation_.tracing.precompilesHeaders,
                      .verifies = invocation_.tracing.verifies,
                      .sourceId = lines_.sourceId()};
    // Kept stages and traces must not replace a file that was read.
    if (dependencies_.line.has("-dependency-file") || keepsStages() ||
        invocation_.tracing.timeTrace)
      parse.readList = dependencies_.readLists.emplace_back(output + ".read");
    return parse;
  }

  /// A pass does not need its preprocessed source, which is made only to be kept.
  void addPass(Job &job, step::Parse pass) const {
    if (keepsStages()) {
      const llvm::StringRef stem = llvm::StringRef(pass.output).rsplit('.').first;
      ClangLine line = pass.line;
      line.removeWithValue("-mllvm").setAction("-E").add(
          {"-w", "-disable-pragma-debug-crash", "-o",
           stem.str() + (source_.language == Language::C ? ".i" : ".ii")});
      job.steps.emplace_back(step::RunClang{line});
    }
    job.steps.emplace_back(std::move(pass));
  }

  void planHostPass(const ClangLine &line, bool openmp) {
    step::Parse pass = parse(line, hostBitcode(), isCuda() ? cudaHeader : "");
    pass.keepLocations = openmp;
    if (invocation_.lint)
      pass.lint = {.archs = context_.archs};
    pass.refusesTargetDirectives = isCuda() && !invocation_.openmp;
    if (openmp)
      pass.deviceCodeMarker = marker();
    Job job{.subject = source_.path};
    addPass(job, std::move(pass));
    hostJob_ = plan_.add(std::move(job));
    last_.after.push_back(hostJob_);
  }

  Job devicePass(Model model, ClangLine line, targets::Arch arch, const std::string &bitcode) {
    Job job{.subject = source_.path, .arch = arch};
    if (model == Model::OpenMP) {
      // The host pass numbers the regions, and the device pass must follow it.
      line.set("-fopenmp-host-ir-file-path", hostBitcode());
      job.after = {hostJob_};
      if (!invocation_.makesDeviceProduct())
        job.onlyIf = marker();
    }
    step::Parse pass =
        parse(PassLines::forArch(line, arch), bitcode, isCuda() ? cudaHeader : openmpHeader);
    pass.keepLocations = model == Model::OpenMP;
    if (isCuda())
      pass.commonHeader = cudaCommonHeader;
    if (invocation_.lint && model == Model::Cuda)
      pass.lint = {.archs = context_.archs, .arch = arch};
    addPass(job, std::move(pass));
    return job;
  }

  step::GeneratePtx remarksStep(targets::Arch arch, const std::string &bitcode) const {
    return {{.model = Model::OpenMP,
             .arch = arch,
             .ptxVersion = context_.toolkit.newestPtx(),
             .inputs = {bitcode},
             .remarks = invocation_.device.remarks,
             .remarksOnly = true},
            bitcode + ".unused"};
  }

  Error planDevicePasses(Model model) {
    auto line = lines_.device(model, "-S");
    if (!line)
      return line.takeError();
    const std::string stem = stem_ + "." + std::string(modelName(model));
    const bool waitsForLink = model == Model::OpenMP || invocation_.relocatableDeviceCode;
    const bool finishesNow = invocation_.makesDeviceProduct() ||
                             (!waitsForLink && invocation_.product != Product::Diagnostics);

    if (!finishesNow && invocation_.product != Product::Program &&
        !invocation_.tracing.printAfter.empty())
      warn("the device code of '" + source_.path +
           "' is generated when it is linked; give --print-ir-after there");

    // Remarks come when a source is compiled, unless this command goes on to link it.
    DeviceSettings stored = invocation_.device;
    bool remarksAreDue = model == Model::OpenMP && !finishesNow &&
                         invocation_.product != Product::Program &&
                         !std::exchange(stored.remarks, {}).empty();

    FatbinPlanner fatbin(context_, model, invocation_.device, stem);
    for (const auto &[arch, uses] : context_.archs) {
      const std::string bitcode = stem + "." + arch.name() + ".bc";
      Job job = devicePass(model, *line, arch, bitcode);
      if (std::exchange(remarksAreDue, false))
        job.steps.emplace_back(remarksStep(arch, bitcode));
      if (finishesNow)
        fatbin.addArch(job, uses, {bitcode});
      else
        embed_.units.emplace_back(
            embed::DeviceUnit{.model = model,
                              .arch = arch,
                              .source = llvm::sys::path::filename(source_.path).str(),
                              .settings = StoredSettings{stored, uses}.encode()},
            bitcode);
      last_.after.push_back(plan_.add(std::move(job)));
    }
    return finishesNow ? planDeviceResult(fatbin) : Error::success();
  }

  Error planDeviceResult(const FatbinPlanner &fatbin) {
    if (invocation_.product == Product::Ptx || invocation_.product == Product::Cubin)
      return publishBareImages(fatbin);
    last_.steps.emplace_back(fatbin.pack());
    embed_.fatbin = fatbin.pack().output;
    if (invocation_.product == Product::Fatbin)
      last_.outputs.push_back({fatbin.pack().output, named(".fatbin")});
    return Error::success();
  }

  Error publishBareImages(const FatbinPlanner &fatbin) {
    const bool isPtx = invocation_.product == Product::Ptx;
    std::set<targets::Arch> archs;
    for (const auto &[arch, uses] : context_.archs)
      if (isPtx)
        archs.insert(arch);
      else
        archs.insert(uses.cubins.begin(), uses.cubins.end());
    if (archs.empty())
      return usageError("a cubin needs a real architecture, such as --offload-arch=" +
                        context_.archs.begin()->first.name());
    if (archs.size() > 1 && !invocation_.output.empty())
      return usageError("'" + invocation_.output + "' can hold one architecture, not " +
                        llvm::Twine(archs.size()) + "\n  name one, or write a .fatbin file");
    for (const targets::Arch arch : archs)
      last_.outputs.push_back(
          {isPtx ? fatbin.ptxFile(arch) : fatbin.cubinFile(arch),
           named((archs.size() > 1 ? "." + arch.name() : "") + (isPtx ? ".ptx" : ".cubin"))});
    return Error::success();
  }

  BuildContext &context_;
  const Invocation &invocation_;
  Plan &plan_;
  const Source &source_;
  const SourceText &text_;
  PassLines lines_;
  std::string stem_;

  JobId hostJob_ = 0;
  step::Embed embed_;
  step::WriteDependencies dependencies_;
  Job last_;
};

} // namespace

llvm::Expected<PlannedSource> planSource(BuildContext &context, Plan &plan, size_t index,
                                         const SourceText &text) {
  return SourcePlanner(context, plan, index, text).plan();
}

} // namespace opencuda
