// Lets device code use the virtual functions and bases of an object that the host made.
#pragma once

namespace llvm {
class Module;
}

namespace opencuda::codegen::openmp {

/// Wherever an object's pointer to its virtual table may be the host's, exchanges it for one to a
/// copy of the device's table.
void translateVirtualTables(llvm::Module &module);

/// For after the optimiser. The program never asked for all the functions in those copies, so one
/// that needs something that the device lacks is an error only when it is called. Returns whether
/// there was any.
bool replaceHostOnlyVirtuals(llvm::Module &module);

} // namespace opencuda::codegen::openmp
