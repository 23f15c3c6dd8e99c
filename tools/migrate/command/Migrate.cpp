#include "tools/migrate/command/Migrate.h"

#include "driver/support/Errors.h"
#include "driver/support/Json.h"
#include "tools/command/Table.h"
#include "tools/migrate/command/Migration.h"
#include "tools/migrate/hip/Hip.h"
#include "tools/migrate/opencl/OpenCl.h"
#include "tools/migrate/rust/Rust.h"
#include "tools/migrate/sycl/Sycl.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::migrate {
namespace {

namespace json = llvm::json;
using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

const Target *const allTargets[] = {&hip::target, &sycl::target, &opencl::target, &rust::target};

constexpr Subcommand::Option options[] = {
    {"--input", "PATH", "A source, a folder or a compile_commands.json; may be repeated", "-i"},
    {"--output", "DIR", "Where to put a folder for each target", "-o"},
    {"--target", "LIST", "hip, sycl, opencl, rust or all (the default)", "-t"},
    {"--compile-db", "PATH", "Take sources and flags from here; -i then picks among them", "-p"},
    {"--filter", "GLOB", "Take only the sources that match, as in '*.cu'; may be repeated"},
    {"--dry-run", "", "Report, and write nothing"},
    {"--force", "", "Overwrite output files that you have edited"},
    {"--verify", "", "Build and run the original and the translation, and compare them"},
    {"--args", "TEXT", "The arguments for those runs"},
    {"--tolerance", "NUMBER", "The relative difference allowed in floating point (0.0001)"},
    {"--ignore", "REGEX", "Do not compare the lines that match; may be repeated"},
    {"--timeout", "SECONDS", "The limit for each run (300)"},
    {"--list-apis", "", "Print the CUDA names that each target translates"},
    jsonOption,
};

Expected<std::vector<const Target *>> chooseTargets(const Arguments &arguments) {
  llvm::SmallVector<StringRef> names;
  const std::string list = StringRef(llvm::join(arguments.values("--target"), ",")).lower();
  llvm::SplitString(list, names, ",; ");
  for (const StringRef name : names)
    if (name != "all" &&
        llvm::none_of(allTargets, [&](auto *known) { return known->name == name; }))
      return usageError("unknown target '" + name +
                        "'\n  choose from: hip, sycl, opencl, rust, all");
  std::vector<const Target *> chosen;
  for (const Target *target : allTargets)
    if (names.empty() || llvm::is_contained(names, "all") ||
        llvm::is_contained(names, target->name))
      chosen.push_back(target);
  return chosen;
}

Expected<std::optional<VerifyOptions>> chooseVerification(const Arguments &arguments) {
  if (!arguments.has("--verify")) {
    for (const StringRef option : {"--args", "--tolerance", "--ignore", "--timeout"})
      if (arguments.has(option))
        return usageError(option + " needs --verify");
    return std::nullopt;
  }
  if (arguments.has("--dry-run"))
    return usageError("--verify builds the output, which --dry-run does not write");
  VerifyOptions chosen{.arguments = arguments.value("--args").value_or("")};
  double &tolerance = chosen.leeway.tolerance;
  if (const auto text = arguments.value("--tolerance");
      text && !(llvm::to_float(*text, tolerance) && tolerance >= 0 && !text->empty()))
    return usageError("--tolerance needs a number such as 1e-3, not '" + *text + "'");
  if (const auto text = arguments.value("--timeout");
      text && !(llvm::to_integer(*text, chosen.seconds, 10) && chosen.seconds > 0))
    return usageError("--timeout needs a whole number of seconds, not '" + *text + "'");
  for (const std::string &pattern : arguments.values("--ignore"))
    if (std::string cause; !chosen.leeway.ignored.emplace_back(pattern).isValid(cause))
      return usageError("--ignore '" + llvm::Twine(pattern) + "': " + cause);
  return chosen;
}

void listApis(ArrayRef<const Target *> targets, bool asJson) {
  json::Object all;
  for (const Target *target : targets) {
    const auto listed = target->listMappings();
    json::Object names;
    std::vector<Row> rows;
    for (const auto &[cuda, to] :
         std::map<std::string, std::string>(listed.begin(), listed.end())) {
      names[cuda] = to;
      rows.push_back({cuda, llvm::join(llvm::split(to, '\n'), " ")});
    }
    all[target->name] = std::move(names);
    if (!asJson) {
      llvm::outs() << target->title << ": " << rows.size() << " names\n";
      writeTable(llvm::outs(), "ll", rows);
    }
  }
  if (asJson)
    llvm::outs() << printed(json::Object{{"version", 1}, {"apis", std::move(all)}});
}

void print(ArrayRef<Report> reports, const Arguments &arguments) {
  if (arguments.has("--json")) {
    json::Array list(llvm::map_range(reports, std::mem_fn(&Report::toJson)));
    llvm::outs() << printed(json::Object{{"version", 1}, {"targets", std::move(list)}});
    return;
  }
  for (const Report &report : reports) {
    for (const ProgramReport &program : report.programs)
      for (const std::string &file : program.files)
        if (arguments.has("--dry-run"))
          llvm::outs() << "would write " << joinPath(report.folder, file) << '\n';
    llvm::outs() << report.toText();
  }
}

Expected<int> conclude(ArrayRef<Report> reports) {
  llvm::outs().flush();
  std::vector<std::string> kept;
  bool needsWork = false;
  for (const Report &report : reports) {
    llvm::append_range(kept, report.keptFiles);
    needsWork |= llvm::any_of(report.programs, std::mem_fn(&ProgramReport::needsWork));
  }
  if (!kept.empty())
    return failure("these files have your edits, and were left as they are:\n    " +
                   llvm::join(kept, "\n    ") + "\n  --force overwrites them");
  return needsWork ? 1 : 0;
}

Expected<int> run(const Arguments &arguments) {
  Migration migration{.output = arguments.value("--output").value_or(""),
                      .dryRun = arguments.has("--dry-run"),
                      .force = arguments.has("--force")};
  if (Error error = chooseTargets(arguments).moveInto(migration.targets))
    return error;
  if (arguments.has("--list-apis")) {
    listApis(migration.targets, arguments.has("--json"));
    return 0;
  }
  if (Error error = chooseVerification(arguments).moveInto(migration.verify))
    return error;
  InputRequest request{arguments.values("--input"), arguments.value("--compile-db"),
                       arguments.values("--filter"), arguments.passedOn};
  llvm::append_range(request.paths, arguments.operands);
  if (request.paths.empty() && !request.database)
    return usageError(
        "no input: name a source or a folder with -i\n  see: opencuda migrate --help");
  if (migration.output.empty() && !migration.dryRun)
    return usageError("no output: name a folder with -o");

  auto inputs = findInputs(std::move(request));
  auto reports = inputs ? migrate(migration, *inputs) : inputs.takeError();
  if (!reports)
    return reports.takeError();
  print(*reports, arguments);
  return conclude(*reports);
}

} // namespace

const Subcommand subcommand = {
    .name = "migrate",
    .summary = "Translate CUDA to HIP, SYCL, OpenCL or Rust, and check the result",
    .operands = "-i FILE_OR_DIR -o DIR [-- COMPILER FLAGS]",
    .description = R"(
Writes DIR/TARGET with the translated sources, a report, and a Makefile whose run target builds and
runs the program. What cannot be translated gets a TODO(opencuda) at its line, and the exit status
is then 1, as it is when --verify finds a difference. The flags after -- are opencuda's or nvcc's.)",
    .options = options,
    .example = "opencuda migrate -i src -o ported -t opencl --verify -- -I include",
    .passesOn = true,
    .run = run,
};

} // namespace opencuda::migrate
