// Clang: takes every `extern` declaration of a `declare target` variable for one whose definition
//   is elsewhere, so it never pairs the copies of `extern const int table[] = {1, 2};`.
// Right: with an initialiser it is the definition.
// Test: tests/programs/openmp/private_variables.cpp
#include "driver/mend/Generators.h"
#include "driver/mend/Mend.h"

#include <clang/AST/Decl.h>

namespace llvm {
class Constant;
}

namespace opencuda::mend {

using namespace clang;

extern const Mend externDefinitions = {};

using ListVariable = void (*)(OpenMPGenerator &, const VarDecl *, llvm::Constant *);

REPLACE_IN_CLANG(listVariable, ListVariable(),
                 "_ZN5clang7CodeGen15CGOpenMPRuntime28registerTargetGlobalVariableEPKNS_7VarDeclEPN"
                 "4llvm8ConstantE");

void listVariable(OpenMPGenerator &generator, const VarDecl *variable, llvm::Constant *address) {
  // Asking for the linkage also settles it, so the storage class can change for a moment.
  if (variable->getStorageClass() != SC_Extern || !variable->hasInit() ||
      !variable->isExternallyVisible() || !externDefinitions.isOn())
    return listVariableInClang(generator, variable, address);
  auto *definition = const_cast<VarDecl *>(variable);
  definition->setStorageClass(SC_None);
  listVariableInClang(generator, variable, address);
  definition->setStorageClass(SC_Extern);
}

} // namespace opencuda::mend
