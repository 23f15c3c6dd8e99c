// Clang: makes a `declare target link` variable a parameter of the kernel if a data-sharing or
//   reduction clause names it. The host then either passes no argument for it, or does not set the
//   pointer through which the rest of the device code finds it.
// Right: the variable's map entry does both.
// Test: tests/programs/openmp/global_items.c
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Launches.h"

#include <clang/AST/Attr.h>
#include <clang/AST/Mangle.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend linkedArguments = {};

namespace {

llvm::GlobalVariable *pointerTo(llvm::GlobalVariable &variable) {
  for (llvm::User *user : variable.users())
    if (auto *pointer = dyn_cast<llvm::GlobalVariable>(user);
        pointer && pointer->getName().ends_with("_decl_tgt_ref_ptr"))
      return pointer;
  return nullptr;
}

void passThroughPointer(llvm::GlobalVariable &variable, MapEntries &entries) {
  using enum llvm::omp::OpenMPOffloadMappingFlags;
  llvm::GlobalVariable *pointer = pointerTo(variable);
  for (auto [base, type] : llvm::zip(entries.BasePointers, entries.Types)) {
    if (!pointer || (base != pointer && base != &variable))
      continue;
    if ((type & OMP_MAP_PRIVATE) == OMP_MAP_NONE) {
      base = pointer;
      type |= OMP_MAP_PTR_AND_OBJ | OMP_MAP_TARGET_PARAM;
    }
    return;
  }
}

} // namespace

void passLinkedVariables(const OMPExecutableDirective &target, llvm::Module &module,
                         MapEntries &entries) {
  for (const auto &capture : target.getCapturedStmt(llvm::omp::OMPD_target)->captures()) {
    if (!capture.capturesVariable() || !linkedArguments.isOn())
      continue;
    const VarDecl *variable = capture.getCapturedVar();
    if (OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(variable) !=
        OMPDeclareTargetDeclAttr::MT_Link)
      continue;
    if (llvm::GlobalVariable *global =
            module.getNamedGlobal(ASTNameGenerator(variable->getASTContext()).getName(variable)))
      passThroughPointer(*global, entries);
  }
}

} // namespace opencuda::mend
