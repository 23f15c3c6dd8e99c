#include "tools/run/Sanitizer.h"

#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "tools/command/Tools.h"
#include "tools/run/Child.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <set>

namespace opencuda::run {
namespace {

using llvm::Expected;
using llvm::Regex;
using llvm::StringRef;
using vgpu::check::Finding;
using vgpu::check::Kind;
using vgpu::check::Kinds;

struct Tool {
  const char *name;
  Kind kind;
};

/// memcheck also finds the leaks.
constexpr Tool tools[] = {{"memcheck", Kind::Memory},
                          {"racecheck", Kind::Race},
                          {"synccheck", Kind::Sync},
                          {"initcheck", Kind::Init}};

/// A report's first line, in our words. One that is not listed keeps the sanitizer's.
constexpr std::pair<const char *, const char *> wordings[] = {
    {"^Invalid __([a-z]+)__ ([a-z]+) of size ([0-9,]+).*",
     R"(invalid \2 of \3 bytes of \1 memory)"},
    {"^Uninitialized __([a-z]+)__ memory read of size ([0-9,]+).*",
     R"(read of \2 bytes of uninitialised memory)"},
    {"^Barrier error detected\\. Divergent thread\\(s\\) in ([a-z]+).*",
     R"(divergent barrier: not all threads of the \1 reach it)"},
    {"^Barrier error detected\\. (.*)", R"(bad barrier: \1)"},
    {"^Leaked ([0-9,]+) bytes.*", R"(\1 bytes of device memory are never freed)"},
};

/// The indented lines belong to the one before them.
struct Report {
  StringRef headline;
  std::vector<StringRef> lines;
};

std::vector<Report> splitReports(StringRef log) {
  std::vector<Report> reports;
  for (StringRef line : llvm::split(log, '\n')) {
    if (!line.consume_front("========= ") || line.trim().empty())
      continue;
    if (!line.starts_with(" "))
      reports.push_back({.headline = line.trim()});
    else if (!reports.empty())
      reports.back().lines.push_back(line.trim());
  }
  return reports;
}

struct Site {
  std::string function;
  /// "a.cu:12", or the function and an offset where there is no line information.
  std::string place;
};

/// "f(int *)+0xf0 in a.cu:12", or from older releases "0xf0 in a.cu:12:f(int *)".
Site parseSite(StringRef text) {
  llvm::SmallVector<StringRef> parts;
  if (Regex("^0x[0-9a-f]+ in ([^:]+:[0-9]+):(.*)").match(text, &parts))
    return {parts[2].str(), parts[1].str()};
  if (Regex("^(0x[0-9a-f]+) in (.*)").match(text, &parts))
    return {parts[2].str(), (parts[2] + "+" + parts[1]).str()};
  if (Regex("^(.*)\\+0x[0-9a-f]+ in (.*:[0-9]+)$").match(text, &parts))
    return {parts[1].str(), parts[2].str()};
  return {text.rsplit("+0x").first.str(), text.str()};
}

std::string reworded(StringRef headline) {
  for (const auto &[pattern, wording] : wordings)
    if (const Regex regex(pattern); regex.match(headline))
      return regex.sub(wording, headline);
  return headline.str();
}

std::optional<Finding> translateRace(const Report &report) {
  llvm::SmallVector<StringRef> parts;
  if (!Regex("Race reported between ([A-Za-z]+) access at (.*)").match(report.headline, &parts))
    return std::nullopt;
  const Site site = parseSite(parts[2]);
  const std::string access = parts[1].lower();
  std::vector<std::string> others;
  for (const StringRef line : report.lines)
    if (Regex("^and ([A-Za-z]+) access at (.*) \\[[0-9,]+ hazards?]$").match(line, &parts))
      others.push_back("a " + parts[1].lower() + " at " + parseSite(parts[2]).place);
  return Finding{Kind::Race,
                 site.place,
                 access + " of shared memory races with " + llvm::join(others, " and "),
                 {"in kernel '" + site.function + "'"}};
}

/// A report from the host, such as a leak, has only a backtrace: its innermost frame with a line,
/// or else its first.
std::string hostPlace(const Report &report) {
  llvm::SmallVector<StringRef> parts;
  for (const char *pattern : {"^Host Frame:.* in ([^ ]+:[0-9]+)", "^Host Frame: *(.*)"})
    for (const StringRef line : report.lines)
      if (Regex(pattern).match(line, &parts))
        return parts[1].str();
  return "the host";
}

Finding translate(const Report &report, Kind kind) {
  if (auto race = translateRace(report))
    return std::move(*race);
  Finding finding{report.headline.starts_with("Leaked") ? Kind::Leak : kind,
                  hostPlace(report),
                  reworded(report.headline),
                  {}};
  llvm::SmallVector<StringRef> parts;
  for (StringRef line : report.lines) {
    if (line.consume_front("at ")) {
      const Site site = parseSite(line);
      finding.place = site.place;
      finding.details.push_back("in kernel '" + site.function + "'");
    } else if (Regex("^by (thread [^ ]+) in (block [^ ]+)").match(line, &parts) &&
               !finding.details.empty()) {
      finding.details.back() += (", " + parts[2] + ", " + parts[1]).str();
    } else if (!line.starts_with("Host Frame") && !line.starts_with("Saved host backtrace")) {
      finding.details.push_back(line.str());
    }
  }
  return finding;
}

class Findings {
public:
  explicit Findings(Kinds wanted) : wanted_(wanted) {}

  /// Prints each place and kind once, however many threads met it.
  llvm::Error print(StringRef log, const Tool &tool) {
    if (!log.contains(" SUMMARY: "))
      return failure(llvm::Twine(tool.name) + " did not finish:\n" + log.trim());
    // The program's own failure shows in its exit status.
    const Regex noFinding(
        "^(COMPUTE-SANITIZER|[A-Z]+ SUMMARY: |Target application returned an error|"
        "Error: process didn't terminate successfully)");
    for (const Report &report : splitReports(log)) {
      if (noFinding.match(report.headline))
        continue;
      const Finding finding = translate(report, tool.kind);
      // "Error: Device not supported" is about the sanitizer itself, and no clean result.
      if (report.headline.starts_with("Error: ") && !report.headline.contains("Race reported"))
        return failure(llvm::Twine(tool.name) + ": " + report.headline.drop_front(7));
      if (wanted_.has(finding.kind) && seen_.emplace(finding.kind, finding.place).second)
        llvm::errs() << finding.text();
    }
    return llvm::Error::success();
  }

  size_t count() const { return seen_.size(); }

private:
  Kinds wanted_;
  std::set<std::pair<Kind, std::string>> seen_;
};

} // namespace

Expected<int> runUnderSanitizer(const Command &command, Kinds kinds, StringRef scratch) {
  const auto sanitizer = findTool("compute-sanitizer");
  if (!sanitizer)
    return failure("--check on a real GPU needs NVIDIA's compute-sanitizer, which was not found\n"
                   "  install it, or check on a virtual GPU with --devices virtual");
  Findings findings(kinds);
  int status = 0;
  for (const Tool &tool : tools) {
    const bool findsLeaks = tool.kind == Kind::Memory && kinds.has(Kind::Leak);
    if (!kinds.has(tool.kind) && !findsLeaks)
      continue;
    const std::string logFile = joinPath(scratch, llvm::Twine(tool.name) + ".log");
    // A call that fails is no finding: the program, or our runtime, may expect it.
    Command line{*sanitizer, "--tool", tool.name, "--log-file", logFile, "--report-api-errors",
                 "no"};
    if (findsLeaks)
      llvm::append_values(line, "--leak-check", "full");
    llvm::append_range(line, command);
    llvm::errs() << "opencuda: running under compute-sanitizer's " << tool.name << '\n';
    auto ending = runChild(line);
    if (!ending || ending->wasInterrupted())
      return ending ? Expected<int>(ending->status) : ending.takeError();
    auto log = readFile(logFile);
    if (llvm::Error error = log ? findings.print(*log, tool) : log.takeError())
      return error;
    status = status ? status : ending->status;
  }
  if (findings.count() == 0)
    return status;
  llvm::errs() << vgpu::check::summaryText(findings.count());
  return status ? status : 1;
}

} // namespace opencuda::run
