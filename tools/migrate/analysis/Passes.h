// The passes that the compiler would run over a source.
#pragma once

#include "driver/options/Invocation.h"
#include "driver/plan/Plan.h"
#include "tools/migrate/analysis/FileTable.h"

namespace opencuda::migrate {

struct SourcePasses {
  FileId file = 0;
  /// Of a CUDA source, for its newest architecture.
  std::optional<step::Parse> device;
  step::Parse host;
};

/// Also tells `files` of the source, its flags and where it looks for headers.
llvm::Expected<SourcePasses> planPasses(Invocation invocation, size_t source, FileTable &files,
                                        const std::string &scratch);

} // namespace opencuda::migrate
