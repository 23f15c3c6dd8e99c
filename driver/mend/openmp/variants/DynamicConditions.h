#pragma once

#include <clang/Sema/Ownership.h>

namespace clang {
class Parser;
}

namespace opencuda::mend {

/// For when the parser is at the start of a directive. Reads it, unless the result is unset.
clang::StmtResult parseAsChoice(clang::Parser &parser);

} // namespace opencuda::mend
