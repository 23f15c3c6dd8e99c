#pragma once

namespace llvm {
class OpenMPIRBuilder;
}

namespace opencuda::mend {

/// Points each row of the table of `declare target` variables at the variable's definition.
void followRetypedVariables(llvm::OpenMPIRBuilder &builder);

} // namespace opencuda::mend
