#include "driver/compile/Compile.h"
#include "driver/nvcc/Nvcc.h"
#include "tools/deploy/Subcommands.h"
#include "tools/editor/Subcommands.h"
#include "tools/inspect/Inspect.h"
#include "tools/lint/Lint.h"
#include "tools/migrate/command/Migrate.h"
#include "tools/run/Run.h"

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
  if (llvm::sys::path::filename(argv[0]).ends_with("nvcc") || nvcc::isReplay(args))
    return nvcc::run(args);
  if (llvm::sys::path::filename(argv[0]) == nvcc::hostLinkName)
    return nvcc::runHostLink(argv[0], args);
  if (llvm::sys::path::filename(argv[0]) == "cudaguard")
    return runSubcommand(lint::subcommand, args, subcommands);
  if (llvm::sys::path::filename(argv[0]).ends_with("++")) {
    std::vector<const char *> words = {"--driver-mode=g++"};
    llvm::append_range(words, args);
    return compile::run(words, "");
  }
  const llvm::StringRef first = args.empty() ? "" : args.front();
  for (const Subcommand *subcommand : subcommands)
    if (first == subcommand->name)
      return runSubcommand(*subcommand, args.drop_front(), subcommands);
  return compile::run(args, listOf(subcommands));
}
