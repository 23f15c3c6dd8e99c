#include "driver/plan/Preprocessing.h"

#include "driver/plan/HostFlags.h"
#include "driver/support/Files.h"

#include <llvm/Support/Path.h>

namespace opencuda {
namespace {

using image::Model;
using llvm::Error;

class PreprocessingPlanner {
public:
  PreprocessingPlanner(BuildContext &context, Plan &plan, const Source &source, PassLines &lines,
                       const std::string &stem, Job &last)
      : context_(context), invocation_(context.invocation), plan_(plan), source_(source),
        lines_(lines), stem_(stem), last_(last) {}

  Error plan() {
    const bool isCuda = source_.language == Language::Cuda;
    auto host = invocation_.deviceOnly ? lines_.device(isCuda ? Model::Cuda : Model::OpenMP, "-E")
                                       : lines_.host("-E", destination());
    if (!host)
      return host.takeError();
    if (invocation_.deviceOnly)
      planAlone(PassLines::forArch(*host, context_.archs.begin()->first));
    else if (host->has("-MG"))
      planAlone(*host);
    else
      return planEveryPass(*host);
    return Error::success();
  }

private:
  std::string destination() const { return invocation_.output.empty() ? "-" : invocation_.output; }
  std::string marker() const { return stem_ + ".has-openmp"; }

  /// Clang does it all, and writes any rule itself.
  void planAlone(ClangLine line) {
    if (!line.has("-Eonly"))
      last_.outputs.push_back({stem_ + ".o", destination()});
    last_.steps.emplace_back(step::RunClang{line.set("-o", stem_ + ".o")});
  }

  Error planEveryPass(const ClangLine &host) {
    const bool isCuda = source_.language == Language::Cuda;
    // nvcc shows what the first architecture sees.
    const bool showsHost = !isCuda || !invocation_.nvcc;
    step::Preprocess pass = passOf(host, "host", showsHost);
    if (invocation_.usesOpenMP(source_))
      pass.deviceCodeMarker = marker();
    hostJob_ = add({.subject = source_.path}, std::move(pass));

    if (isCuda)
      if (Error error = planDevicePasses(Model::Cuda, !showsHost))
        return error;
    if (invocation_.usesOpenMP(source_))
      if (Error error = planDevicePasses(Model::OpenMP, false))
        return error;

    // With -M the rule is the only output. A list of macros is no text to add to.
    if (!host.has("-Eonly")) {
      describeSettings();
      if (!host.has("-dM"))
        last_.steps.emplace_back(digest_);
      last_.outputs.push_back({digest_.shown.output, destination()});
    }
    planRule(host);
    return Error::success();
  }

  Error planDevicePasses(Model model, bool showsFirst) {
    auto line = lines_.device(model, "-E");
    if (!line)
      return line.takeError();
    for (const targets::Arch arch : llvm::make_first_range(context_.archs)) {
      Job job{.subject = source_.path, .arch = arch};
      if (model == Model::OpenMP) {
        job.after = {hostJob_};
        job.onlyIf = marker();
      }
      add(std::move(job),
          passOf(PassLines::forArch(*line, arch), std::string(modelName(model)) + "." + arch.name(),
                 std::exchange(showsFirst, false)));
    }
    return Error::success();
  }

  step::Preprocess passOf(ClangLine line, const std::string &name, bool isShown) const {
    line.removeWithValue("-dependency-file").remove("-Eonly").remove("-E").setAction("-E");
    // Without line markers, a digest does not depend on where the sources are.
    if (!isShown)
      line.add({"-P"}).remove("-H").remove("-v");
    const std::string output = stem_ + "." + name + ".text";
    return {.line = std::move(line),
            .output = output,
            .readList = output + ".read",
            .isShown = isShown};
  }

  JobId add(Job job, step::Preprocess pass) {
    readLists_.push_back(pass.readList);
    (pass.isShown ? digest_.shown : digest_.others.emplace_back()) = pass;
    job.steps.emplace_back(std::move(pass));
    return last_.after.emplace_back(plan_.add(std::move(job)));
  }

  void describeSettings() {
    digest_.settings = std::to_string(lines_.sourceId());
    for (const auto &[arch, uses] : context_.archs)
      digest_.settings += arch.name() + StoredSettings{invocation_.device, uses}.encode();
    // Caches assume that -Xcompiler matters only through the preprocessor.
    for (const std::string &flag : invocation_.clangFlags)
      if (invocation_.nvcc && isForHostCompiler(flag)) {
        digest_.settings += flag;
        digest_.settingsMatter = true;
      }
  }

  void planRule(ClangLine host) {
    const std::vector<std::string> &flags = invocation_.clangFlags;
    if (host.has("-Eonly") && !invocation_.outputFolder.empty() &&
        !llvm::is_contained(flags, "-MT"))
      host.set("-MT",
               joinPath(invocation_.outputFolder, llvm::sys::path::stem(source_.path) + ".o"));
    for (const std::string &file : host.valuesOf("-dependency-file")) {
      last_.steps.emplace_back(step::WriteDependencies{host, readLists_, stem_ + ".d"});
      last_.outputs.push_back({stem_ + ".d", file});
    }
  }

  BuildContext &context_;
  const Invocation &invocation_;
  Plan &plan_;
  const Source &source_;
  PassLines &lines_;
  const std::string &stem_;
  Job &last_;

  JobId hostJob_ = 0;
  std::vector<std::string> readLists_;
  step::DigestPasses digest_;
};

} // namespace

Error planPreprocessing(BuildContext &context, Plan &plan, const Source &source, PassLines &lines,
                        const std::string &stem, Job &last) {
  return PreprocessingPlanner(context, plan, source, lines, stem, last).plan();
}

} // namespace opencuda
