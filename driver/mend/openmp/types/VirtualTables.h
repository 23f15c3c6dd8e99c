// The steps of the mend that pairs the host's virtual tables with the device's.
#pragma once

#include "driver/mend/Generators.h"

#include <clang/AST/Expr.h>

namespace opencuda::mend {

void noteMappedClasses(llvm::ArrayRef<clang::Expr *> items);

/// For when the whole source has been read, and the generator is about to finish.
void defineVirtualTables(ModuleGenerator &module);

} // namespace opencuda::mend
