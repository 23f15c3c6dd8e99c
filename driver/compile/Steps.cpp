#include "driver/compile/Steps.h"

#include "driver/frontend/Frontend.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "offload/codegen/Passes.h"
#include "offload/embed/Bitcode.h"
#include "offload/embed/HostModule.h"
#include "offload/embed/ManagedVariables.h"
#include "offload/image/Fatbin.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TimeProfiler.h>
#include <llvm/Support/xxhash.h>
#include <llvm/TargetParser/Host.h>

#include <deque>

namespace opencuda {
namespace {

using llvm::Error;

Error runStep(const step::RunTool &run) {
  auto status = runCommand(run.command);
  if (!status)
    return status.takeError();
  return *status == 0 ? Error::success() : alreadyReported();
}

Error runStep(const step::GeneratePtx &generate) {
  auto ptx = codegen::generatePtx(generate.options);
  return ptx ? writeFile(generate.output, *ptx) : ptx.takeError();
}

Error runStep(const step::TryPtx &attempt) {
  auto ptx = codegen::generatePtx(attempt.generate.options);
  if (ptx)
    return writeFile(attempt.generate.output, *ptx);
  warn(attempt.warning + toString(ptx.takeError()));
  return Error::success();
}

Error runStep(const step::PackFatbin &pack) {
  std::deque<std::string> contents;
  std::vector<image::Image> images;
  for (auto [image, file] : pack.images) {
    if (Error error = readFile(file).moveInto(contents.emplace_back()))
      return error;
    const auto bare = image::readBareImage(contents.back());
    if (!bare || bare->kind != image.kind)
      return failure("the assembler did not make a valid " + image.label());
    image.stored = bare->stored;
    image.ptxVersion = bare->ptxVersion;
    images.push_back(image);
  }
  return writeFile(pack.output, image::writeFatbin(images));
}

llvm::Expected<std::vector<embed::DeviceUnit>> readUnits(const step::Embed &step) {
  std::vector<embed::DeviceUnit> units;
  std::string digests;
  for (const auto &[unit, file] : step.units) {
    if (!llvm::sys::fs::exists(file))
      continue;
    if (Error error = readFile(file).moveInto(units.emplace_back(unit).bitcode))
      return error;
    digests += llvm::utohexstr(llvm::xxh3_64bits(units.back().bitcode));
  }
  for (embed::DeviceUnit &unit : units)
    unit.object = llvm::utohexstr(llvm::xxh3_64bits(digests));
  return units;
}

Error runStep(const step::Embed &step) {
  auto units = readUnits(step);
  if (!units)
    return units.takeError();
  if (units->empty() && step.fatbin.empty())
    return llvm::errorCodeToError(llvm::sys::fs::copy_file(step.host, step.output));

  llvm::LLVMContext context;
  llvm::SMDiagnostic diagnostic;
  const std::unique_ptr<llvm::Module> host = llvm::parseIRFile(step.host, diagnostic, context);
  if (!host)
    return failure("cannot read the host pass's result: " + diagnostic.getMessage());
  if (!step.fatbin.empty()) {
    auto fatbin = readFile(step.fatbin);
    if (!fatbin)
      return fatbin.takeError();
    embed::embedFatbin(*host, *fatbin);
  }
  if (Error error = embed::embedDeviceUnits(*host, *units))
    return error;
  if (Error error = embed::redirectManagedVariables(*host))
    return error;
  if (step.verifies)
    codegen::verify(*host);
  return writeFile(step.output, embed::toBitcode(*host));
}

Error runStep(const step::Register &registration) {
  auto fatbin = readFile(registration.fatbin);
  if (!fatbin)
    return fatbin.takeError();
  llvm::LLVMContext context;
  llvm::Module host("device-code", context);
  host.setTargetTriple(llvm::Triple(llvm::sys::getDefaultTargetTriple()));
  host.setDataLayout(host.getTargetTriple().computeDataLayout());
  embed::registerLinkedFatbin(host, registration.units, *fatbin);
  return writeFile(registration.output, embed::toBitcode(host));
}

} // namespace

Error runSteps(llvm::ArrayRef<Step> steps) {
  for (const Step &step : steps) {
    const std::string title = std::string("stage: ") + stageOf(step);
    const llvm::PrettyStackTraceString stage(title.c_str());
    const llvm::TimeTraceScope timing(stageOf(step));
    if (Error error = std::visit([](const auto &kind) { return runStep(kind); }, step))
      return error;
  }
  return Error::success();
}

} // namespace opencuda
