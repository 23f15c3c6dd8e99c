// The subcommands that serve editors and shells.
#pragma once

#include "tools/command/Subcommand.h"

namespace opencuda::editor {

extern const Subcommand completionCommand;
extern const Subcommand diagnosticsCommand;
extern const Subcommand editorCommand;

} // namespace opencuda::editor
