#include "driver/compile/TimeTrace.h"

#include "driver/compile/Temporaries.h"
#include "driver/support/Files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/TimeProfiler.h>

namespace opencuda {
namespace {

namespace json = llvm::json;
namespace path = llvm::sys::path;

/// Records come in the order in which their jobs were started.
void append(json::Object &trace, json::Object record) {
  const int64_t start = *record.getInteger("beginningOfTime");
  trace.try_emplace("beginningOfTime", start);
  trace.try_emplace("traceEvents", json::Array());
  const int64_t delay = std::max<int64_t>(start - *trace.getInteger("beginningOfTime"), 0);
  for (json::Value &event : *record.getArray("traceEvents")) {
    json::Value &time = (*event.getAsObject())["ts"];
    time = time.getAsInteger().value_or(0) + delay;
    trace.getArray("traceEvents")->push_back(std::move(event));
  }
}

} // namespace

std::string TimeTrace::recordFile(size_t number) const {
  return joinPath(scratch_, "time" + llvm::Twine(number) + ".json");
}

llvm::Error TimeTrace::record(const Job &job, llvm::function_ref<llvm::Error()> work) const {
  llvm::timeTraceProfilerInitialize(invocation_.tracing.timeGranularity, job.title());
  llvm::Error result = work();
  llvm::SmallString<0> text;
  llvm::raw_svector_ostream stream(text);
  llvm::timeTraceProfilerWrite(stream);
  return joinErrors(std::move(result), writeFile(recordFile(subjects_.size() - 1), text));
}

std::string TimeTrace::destinationFor(const Plan &plan, llvm::StringRef subject) const {
  const std::string &chosen = *invocation_.tracing.timeTrace;
  llvm::SmallString<128> beside(invocation_.output);
  if (invocation_.product == Product::Program) {
    beside = invocation_.programName() + "-time.json";
  } else {
    if (beside.empty() || beside == "-" || beside.starts_with("/dev/"))
      beside = joinPath(invocation_.outputFolder, path::filename(subject));
    path::replace_extension(beside, "json");
    if (isOutput(invocation_, plan, beside))
      path::replace_extension(beside, "time.json");
  }
  if (chosen.empty())
    return std::string(beside);
  return llvm::sys::fs::is_directory(chosen) ? joinPath(chosen, path::filename(beside)) : chosen;
}

llvm::Error TimeTrace::write(const Plan &plan) const {
  std::map<std::string, json::Object> traces;
  for (const auto &[number, subject] : llvm::enumerate(subjects_)) {
    // A job that crashed has left none.
    const auto text = expectedToOptional(readFile(recordFile(number)));
    if (auto record = text ? expectedToOptional(json::parse(*text)) : std::nullopt)
      append(traces[destinationFor(plan, subject)], std::move(*record->getAsObject()));
  }
  for (auto &[file, trace] : traces) {
    if (llvm::Error error = checkSideOutput(invocation_, plan, file))
      return error;
    if (llvm::Error error =
            writeFile(file, llvm::formatv("{0}\n", json::Value(std::move(trace))).str()))
      return error;
  }
  return llvm::Error::success();
}

} // namespace opencuda
