// The subcommands that serve editors and shells.
#pragma once

#include "driver/support/Subcommand.h"

namespace opencuda::editor {

extern const Subcommand completionCommand;
extern const Subcommand diagnosticsCommand;
extern const Subcommand editorCommand;

} // namespace opencuda::editor
