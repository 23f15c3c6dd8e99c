#include "driver/compile/Compile.h"
#include "driver/deploy/Subcommands.h"
#include "driver/editor/Subcommands.h"
#include "driver/inspect/Inspect.h"
#include "driver/lint/Lint.h"
#include "driver/migrate/command/Migrate.h"
#include "driver/nvcc/Nvcc.h"
#include "driver/run/Run.h"

#include <llvm/Support/Path.h>

int main(int argc, const char **argv) {
  using namespace opencuda;
  const std::vector<const Subcommand *> subcommands = {&inspect::inspectCommand,
                                                       &inspect::extractCommand,
                                                       &inspect::diffCommand,
                                                       &inspect::pruneCommand,
                                                       &deploy::devicesCommand,
                                                       &deploy::occupancyCommand,
                                                       &deploy::bundleCommand,
                                                       &deploy::doctorCommand,
                                                       &lint::subcommand,
                                                       &migrate::subcommand,
                                                       &run::command,
                                                       &editor::editorCommand,
                                                       &editor::diagnosticsCommand,
                                                       &editor::completionCommand};

  const auto args = llvm::ArrayRef(argv, argc).drop_front();
  // A link named nvcc works too.
  if (llvm::sys::path::filename(argv[0]).ends_with("nvcc"))
    return nvcc::run(args);
  if (llvm::sys::path::filename(argv[0]) == "cudaguard")
    return runSubcommand(lint::subcommand, args, subcommands);
  const llvm::StringRef first = args.empty() ? "" : args.front();
  for (const Subcommand *subcommand : subcommands)
    if (first == subcommand->name)
      return runSubcommand(*subcommand, args.drop_front(), subcommands);
  return compile::run(args, listOf(subcommands));
}
