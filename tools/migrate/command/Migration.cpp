#include "tools/migrate/command/Migration.h"

#include "driver/support/Errors.h"
#include "driver/support/Json.h"
#include "tools/migrate/analysis/Analysis.h"
#include "tools/migrate/command/Makefile.h"
#include "tools/migrate/command/OutputFolder.h"

#include <llvm/Support/FileSystem.h>

namespace opencuda::migrate {
namespace {

using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;

/// All that one target gets.
class Destination {
public:
  Destination(const Migration &migration, const Target &target, OutputFolder folder)
      : report{.target = &target, .folder = folder.path()}, migration_(migration),
        folder_(std::move(folder)) {}

  Error add(const Input &input, const CudaProgram &program, Verifier *verifier) {
    Translation translation = report.target->translate(program);
    if (Error error = addBuildFiles(translation, program, *report.target, input.linkFlags))
      return error;
    ProgramReport entry{.name = input.name, .folder = input.subfolder};
    entry.addNotes(program, translation.notes);
    llvm::sort(translation.files, [](auto &left, auto &right) { return left.path < right.path; });
    for (OutputFile &file : translation.files) {
      if (!input.subfolder.empty())
        file.path = joinPath(input.subfolder, file.path);
      if (Error error = checkPlace(file.path, entry.files, program))
        return error;
      entry.files.push_back(file.path);
    }
    if (Error error = write(translation.files))
      return error;
    if (verifier)
      if (Error error = verifier->verify(*report.target, joinPath(folder_.path(), input.subfolder))
                            .moveInto(entry.verification))
        return error;
    report.programs.push_back(std::move(entry));
    return Error::success();
  }

  Error finish() {
    std::vector<std::string> folders;
    for (const ProgramReport &program : report.programs)
      if (program.error.empty())
        folders.push_back(program.folder);
    if (folders.empty())
      return Error::success();
    std::vector<OutputFile> files{{.path = "report.md", .text = report.toMarkdown()},
                                  {.path = "report.json", .text = printed(report.toJson())}};
    if (report.programs.size() > 1)
      files.push_back(makefileOfFolders(folders));
    return write(files);
  }

  Report report;

private:
  Error checkPlace(const std::string &file, ArrayRef<std::string> earlier,
                   const CudaProgram &program) {
    const std::string path = joinPath(folder_.path(), file);
    if (llvm::is_contained(earlier, file))
      return failure("one of your files and one of the translation's would both be '" + path +
                     "'\n  rename yours");
    for (const File &read : program.files)
      if (llvm::sys::fs::equivalent(path, read.origin))
        return failure("'" + path + "' is part of the input, which is never changed\n" +
                       "  name another folder with -o");
    return Error::success();
  }

  Error write(ArrayRef<OutputFile> files) {
    if (migration_.dryRun)
      return Error::success();
    auto kept = folder_.write(files);
    if (kept)
      llvm::append_range(report.keptFiles, *kept);
    return kept.takeError();
  }

  const Migration &migration_;
  OutputFolder folder_;
};

Error migrateOne(const Migration &migration, const Input &input,
                 std::vector<Destination> &destinations) {
  auto program = analyse(input.units, input.root);
  if (!program) {
    report(program.takeError());
    for (Destination &destination : destinations)
      destination.report.programs.push_back(
          {.name = input.name, .folder = input.subfolder, .error = "it does not compile as CUDA"});
    return Error::success();
  }
  program->name = input.name;
  makePathsSafe(*program);

  std::optional<Verifier> verifier;
  if (migration.verify) {
    auto scratch = ScratchFolder::create();
    if (!scratch)
      return scratch.takeError();
    verifier.emplace(input, *program, *migration.verify, std::move(*scratch));
  }
  for (Destination &destination : destinations)
    if (Error error = destination.add(input, *program, verifier ? &*verifier : nullptr))
      return error;
  return Error::success();
}

} // namespace

Expected<std::vector<Report>> migrate(const Migration &migration, ArrayRef<Input> inputs) {
  std::vector<Destination> destinations;
  for (const Target *target : migration.targets) {
    auto folder = OutputFolder::open(joinPath(migration.output, target->name), migration.force);
    if (!folder)
      return folder.takeError();
    destinations.emplace_back(migration, *target, std::move(*folder));
  }
  for (const Input &input : inputs)
    if (Error error = migrateOne(migration, input, destinations))
      return error;
  std::vector<Report> reports;
  for (Destination &destination : destinations) {
    if (Error error = destination.finish())
      return error;
    reports.push_back(std::move(destination.report));
  }
  return reports;
}

} // namespace opencuda::migrate
