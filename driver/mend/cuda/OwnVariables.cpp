// Clang: without -fgpu-rdc the host's symbol of a device variable is local. That of an inline
//   variable or a template's instance still goes in a section group, of which the linker keeps one,
//   so two files that use the variable do not link.
// Right: as with nvcc, each file has its own variable.
// Test: tests/cli/cuda/names-across-files.sh
#include "driver/mend/Mend.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace opencuda::mend {
namespace {

using namespace llvm;

/// An initialiser that has a key is listed in a group of the key's name.
void ungroupInitialisers(Module &host, const SmallPtrSetImpl<Constant *> &variables) {
  transformGlobalCtors(host, [&](Constant *entry) {
    Constant *key = entry->getAggregateElement(2);
    if (!variables.contains(key))
      return entry;
    return ConstantStruct::get(cast<StructType>(entry->getType()), entry->getAggregateElement(0U),
                               entry->getAggregateElement(1),
                               Constant::getNullValue(key->getType()));
  });
}

void dissolveLocalGroups(Module &host) {
  if (host.getTargetTriple().isNVPTX())
    return;
  SmallPtrSet<Constant *, 8> variables;
  for (GlobalVariable &variable : host.globals()) {
    const Comdat *group = variable.getComdat();
    if (!group || !variable.hasLocalLinkage() || group->getName() != variable.getName())
      continue;
    variables.insert(&variable);
    for (GlobalObject *member : to_vector(group->getUsers()))
      member->setComdat(nullptr);
  }
  if (!variables.empty())
    ungroupInitialisers(host, variables);
}

} // namespace

extern const Mend ownVariables = {.finish = dissolveLocalGroups};

} // namespace opencuda::mend
