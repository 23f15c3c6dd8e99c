// Runs ptxas, which is also the judge of how old a PTX version the code can claim. The older it
// is, the older the drivers that can compile it.
#include "driver/compile/Steps.h"
#include "driver/diagnostics/Diagnostic.h"
#include "driver/frontend/Frontend.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "driver/toolkit/SafePtx.h"
#include "driver/toolkit/Toolkit.h"
#include "targets/Processor.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/TimeProfiler.h>

namespace opencuda {
namespace {

using llvm::Error;
using llvm::StringRef;
using targets::PtxVersion;

struct Attempt {
  bool succeeded = false;
  std::string log;
};

llvm::Expected<Attempt> attempt(const step::Assemble &step, const std::string &target,
                                const std::string &output) {
  Command command = step.assembler;
  command.insert(command.end(), {"-arch=" + target, "-o", output, step.ptx});
  const llvm::TimeTraceScope timing("ptxas", target);
  auto result = runCaptured(command);
  if (!result)
    return result.takeError();
  if (result->status < 0)
    llvm::reportFatalInternalError(llvm::Twine("'") + command.front() +
                                   "' failed: " + result->errors);
  llvm::outs() << result->output;
  return Attempt{result->status == 0, std::move(result->errors)};
}

/// The newest version that the log asks for, as in "requires PTX ISA .version 8.3 or later".
PtxVersion versionAskedFor(StringRef log) {
  const llvm::Regex pattern("requires PTX ISA \\.?version ([0-9]+)\\.([0-9]+)");
  PtxVersion newest;
  for (const StringRef line : llvm::split(log, '\n')) {
    llvm::SmallVector<StringRef> groups;
    PtxVersion asked;
    if (pattern.match(line, &groups) && llvm::to_integer(groups[1], asked.major) &&
        llvm::to_integer(groups[2], asked.minor))
      newest = std::max(newest, asked);
  }
  return newest;
}

/// The scratch file's name and line numbers differ between architectures and help nobody.
std::string withSourcePlace(const step::Assemble &step, StringRef message) {
  auto [before, after] = message.split(step.ptx);
  if (before == message)
    return message.str();
  std::optional<std::string> place;
  if (unsigned line = 0; after.consume_front(", line ") && !after.consumeInteger(10, line))
    place = diagnostics::sourceOfPtxLine(expectedToOptional(readFile(step.ptx)).value_or(""), line);
  return (before + place.value_or(step.title) + after).str();
}

Error finish(const step::Assemble &step, const Attempt &result) {
  std::string text;
  for (const StringRef line : llvm::split(result.log, '\n'))
    if (!line.empty())
      text += withSourcePlace(step, line) + "\n";
  // As one message: the lines of `ptxas -v` repeat, and each belongs to the kernel above it.
  if (!text.empty())
    llvm::errs() << framing::start << text << framing::keyEnd << text << framing::end;
  if (result.succeeded)
    return Error::success();
  return text.empty() ? failure("'" + step.assembler.front() + "' failed") : alreadyReported();
}

Error assembleAtOldestVersion(const step::Assemble &step) {
  auto ptx = readFile(step.ptx);
  if (!ptx)
    return ptx.takeError();
  const auto image = image::readBareImage(*ptx);
  if (!image)
    return failure(step.title + " is " + image.error().message);
  const PtxVersion generated = image->ptxVersion;
  const std::string directive = ".version " + generated.text();
  const auto [before, after] = StringRef(*ptx).split(directive);

  const auto claim = [&](PtxVersion version) {
    return writeFile(step.ptx, (before + ".version " + version.text() + after).str());
  };
  if (step.assembler.empty())
    return claim(
        std::max(generated, ptxNeededBy(*ptx).value_or(targets::newestPtxFor(ourCudaVersion))));

  // With no cubin wanted, the first capability that runs the PTX stands in.
  const auto [target, output] =
      step.cubins.empty() ? std::pair(image->arch, step.ptx + ".check") : step.cubins.front();
  for (PtxVersion version = targets::firstPtxFor(image->arch);;) {
    if (Error error = claim(version))
      return error;
    auto result = attempt(step, target.name(), output);
    if (!result)
      return result.takeError();
    if (result->succeeded || version >= generated)
      return finish(step, *result);
    const PtxVersion asked = versionAskedFor(result->log);
    version = asked > version ? std::min(asked, generated) : generated;
  }
}

} // namespace

Error runStep(const step::Assemble &assemble) {
  if (Error error = assembleAtOldestVersion(assemble))
    return error;
  for (size_t i = 1; i < assemble.cubins.size(); ++i) {
    auto result = attempt(assemble, assemble.cubins[i].first.name(), assemble.cubins[i].second);
    if (Error error = result ? finish(assemble, *result) : result.takeError())
      return error;
  }
  return Error::success();
}

} // namespace opencuda
