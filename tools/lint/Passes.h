// Parses sources as the compiler would, and gathers what the rules find.
#pragma once

#include "driver/lint/checker/Finding.h"
#include "tools/sources/Units.h"

namespace opencuda::lint {

/// Adds each finding once, by file and line. A source that cannot be read does not stop the others.
llvm::Error runPasses(std::vector<Unit> units, RuleSet rules, std::vector<Finding> &findings);

} // namespace opencuda::lint
