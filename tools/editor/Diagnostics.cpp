// `opencuda diagnostics`: any compiler's messages as JSON.
#include "driver/diagnostics/Capture.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "tools/command/Tools.h"
#include "tools/editor/Subcommands.h"

#include <unistd.h>

namespace opencuda::editor {
namespace {

llvm::Expected<int> convertLog(llvm::StringRef path) {
  auto text = readFile(path);
  if (!text)
    return text.takeError();
  const std::vector<diagnostics::Diagnostic> found = diagnostics::parse(*text);
  llvm::outs() << toJson(found);
  return std::ranges::find(found, "error", &diagnostics::Diagnostic::severity) != found.end();
}

llvm::Expected<int> convertCommand(Command command) {
  const auto program = findTool(command.front());
  if (!program)
    return failure("cannot find '" + command.front() + "'");
  command.front() = *program;
  int status = 0;
  auto found = diagnostics::capture([&] {
    // Build tools pass some messages on to their standard output, and ours is for the JSON.
    const int output = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    auto ended = runCommand(command);
    status = ended ? *ended : report(ended.takeError());
    dup2(output, STDOUT_FILENO);
    close(output);
  });
  if (!found)
    return found.takeError();
  llvm::outs() << toJson(*found);
  return status;
}

llvm::Expected<int> run(const Arguments &arguments) {
  if (arguments.operands.size() + !arguments.passedOn.empty() != 1)
    return usageError("name one log, or - for standard input, or a command after --");
  return arguments.passedOn.empty() ? convertLog(arguments.operands.front())
                                    : convertCommand(arguments.passedOn);
}

constexpr Subcommand::Option options[] = {
    {"--json", "", "Changes nothing: the output is always JSON"}};

} // namespace

const Subcommand diagnosticsCommand = {
    .name = "diagnostics",
    .summary = "Turn the messages of opencuda, nvcc or ptxas into JSON",
    .operands = "LOG | -- COMMAND",
    .description = R"(
Prints the messages in a saved log, or those of a command, as JSON with file and line.
The exit status is the command's; for a log it is 1 if there is an error in it.)",
    .options = options,
    .example = "opencuda diagnostics -- nvcc -c kernel.cu",
    .passesOn = true,
    .run = run,
};

} // namespace opencuda::editor
