#pragma once

namespace llvm {
class OpenMPIRBuilder;
}

namespace opencuda::mend {

/// Adds the static locals that are `declare target` to the table of such variables.
void listStaticLocals(llvm::OpenMPIRBuilder &builder);

} // namespace opencuda::mend
