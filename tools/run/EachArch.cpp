#include "tools/run/EachArch.h"

#include "driver/support/Errors.h"
#include "driver/support/Json.h"
#include "offload/image/Selection.h"
#include "targets/Processor.h"
#include "tools/binary/Contents.h"
#include "tools/binary/Libraries.h"
#include "tools/command/DeviceChoice.h"
#include "tools/command/Table.h"
#include "tools/run/Child.h"

#include <llvm/ADT/StringExtras.h>

#include <chrono>
#include <set>

namespace opencuda::run {
namespace {

using llvm::Expected;
using Images = std::vector<image::Image>;

struct Outcome {
  targets::Arch gpu;
  std::vector<std::string> images;
  Ending ending;
  double seconds = 0;
};

/// What each module offers to a driver. The images' bytes are gone, and are not needed.
llvm::Error addModules(const std::string &path, std::vector<Images> &modules) {
  auto contents = binary::readContentsOf(path);
  if (!contents)
    return failure(path + ": " + toString(contents.takeError()));
  for (const binary::Module &module : contents->modules) {
    Images &images = modules.emplace_back();
    for (const binary::Entry &entry : module.entries)
      llvm::append_range(images, entry.candidates);
  }
  return llvm::Error::success();
}

/// The program's own, or where it has none, those of its libraries.
Expected<std::vector<Images>> modulesOf(const std::string &program) {
  std::vector<Images> modules;
  if (llvm::Error error = addModules(program, modules))
    return error;
  if (!modules.empty())
    return modules;
  auto libraries = binary::findLibraries(program);
  if (!libraries)
    return libraries.takeError();
  for (const binary::Library &library : *libraries)
    if (!library.path.empty())
      if (llvm::Error error = addModules(library.path, modules))
        return error;
  return modules;
}

std::set<unsigned> capabilitiesOf(llvm::ArrayRef<Images> modules) {
  std::set<unsigned> sms;
  for (const Images &images : modules)
    for (const image::Image &image : images)
      if (!image.virtualOnly && targets::findProcessor(image.arch.sm))
        sms.insert(image.arch.sm);
  return sms;
}

std::vector<std::string> imagesFor(unsigned sm, llvm::ArrayRef<Images> modules) {
  const image::JitPolicy policy = loader::settings() ? loader::settings()->jit : image::JitPolicy{};
  std::set<std::string> labels;
  for (const Images &images : modules) {
    const auto choice = image::selectImage(images, {.sm = sm, .driver = INT_MAX}, policy);
    labels.insert(choice ? choice->image->label() : "none");
  }
  return {labels.begin(), labels.end()};
}

Expected<Outcome> runOn(targets::Arch gpu, const Command &command, bool json) {
  if (llvm::Error error = chooseDevices(gpu.name()).takeError())
    return error;
  (json ? llvm::errs() : llvm::outs()) << "== " << gpu.name() << '\n';
  const auto start = std::chrono::steady_clock::now();
  auto ending = runChild(command, json ? Output::ToStandardError : Output::Standard);
  if (!ending)
    return ending.takeError();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  return Outcome{.gpu = gpu, .ending = *ending, .seconds = taken.count()};
}

void writeText(llvm::ArrayRef<Outcome> outcomes) {
  std::vector<Row> rows{{"virtual GPU", "image", "seconds", "result"}};
  for (const Outcome &outcome : outcomes)
    rows.push_back({outcome.gpu.name(), llvm::join(outcome.images, ", "),
                    llvm::formatv("{0:f2}", outcome.seconds),
                    outcome.ending.status == 0 ? "passed" : "FAILED: " + outcome.ending.text()});
  writeTable(llvm::outs() << '\n', "llr", rows);
}

void writeJson(llvm::ArrayRef<Outcome> outcomes) {
  llvm::json::Array runs;
  for (const Outcome &outcome : outcomes)
    runs.push_back(llvm::json::Object{{"arch", outcome.gpu.name()},
                                      {"images", outcome.images},
                                      {"seconds", outcome.seconds},
                                      {"status", outcome.ending.status}});
  llvm::outs() << printed(llvm::json::Object{{"version", 1}, {"runs", std::move(runs)}});
}

} // namespace

Expected<int> runOnEachArch(const Command &command, bool json) {
  auto modules = modulesOf(command.front());
  if (!modules)
    return modules.takeError();
  const std::set<unsigned> sms = capabilitiesOf(*modules);
  if (sms.empty())
    return failure("--each-arch: the program holds no code for a supported GPU");
  // It names devices of this machine, and could hide the one virtual GPU.
  unsetenv("CUDA_VISIBLE_DEVICES");

  std::vector<Outcome> outcomes;
  int status = 0;
  for (const unsigned sm : sms) {
    auto outcome = runOn({sm}, command, json);
    if (!outcome)
      return outcome.takeError();
    if (outcome->ending.wasInterrupted())
      return outcome->ending.status;
    status |= outcome->ending.status != 0;
    outcome->images = imagesFor(sm, *modules);
    outcomes.push_back(std::move(*outcome));
  }
  (json ? writeJson : writeText)(outcomes);
  return status;
}

} // namespace opencuda::run
