// Clang: lists a `declare target` variable when it first meets it. If the initialiser has another
//   type in the IR, as that of a partly initialised array or a union has, it replaces the variable
//   and the row is left with no address, or with the old size.
// Right: the row describes the definition.
// Test: tests/programs/openmp/variable_initializers.c
#include "driver/mend/openmp/globals/RetypedVariables.h"

#include "driver/mend/Mend.h"

#include <llvm/Frontend/OpenMP/OMPIRBuilder.h>

namespace opencuda::mend {

extern const Mend retypedVariables = {};

void followRetypedVariables(llvm::OpenMPIRBuilder &builder) {
  using Table = llvm::OffloadEntriesInfoManager;
  using Row = Table::OffloadEntryInfoDeviceGlobalVar;
  if (!retypedVariables.isOn())
    return;
  builder.OffloadInfoManager.actOnDeviceGlobalVarEntriesInfo([&](llvm::StringRef name,
                                                                 const Row &listed) {
    llvm::GlobalVariable *variable = builder.M.getNamedGlobal(name);
    if (listed.getFlags() != Table::OMPTargetGlobalVarEntryTo || !variable ||
        variable->isDeclarationForLinker())
      return;
    auto &row = const_cast<Row &>(listed);
    if (!row.getAddress())
      row.setAddress(variable);
    row.setVarSize(
        static_cast<int64_t>(builder.M.getDataLayout().getTypeAllocSize(variable->getValueType())));
  });
}

} // namespace opencuda::mend
