#include "tools/migrate/opencl/kernels/Pointers.h"

#include <llvm/ADT/SetVector.h>

namespace opencuda::migrate::opencl {

using namespace device;

llvm::StringRef nameOf(AddressSpace space) {
  constexpr llvm::StringRef Names[] = {"private", "global", "local", "constant"};
  return Names[unsigned(space)];
}

bool isRecursive(const Record &record) {
  llvm::SetVector<const Record *> reached;
  reached.insert(&record);
  for (size_t next = 0; next < reached.size(); ++next)
    for (const Record::Field &field : reached[next]->fields) {
      const Type *type = &field.type;
      while (!type->inner.empty())
        type = &type->element();
      if (type->record == &record)
        return true;
      if (type->record)
        reached.insert(type->record);
    }
  return false;
}

size_t countPointers(const Type &type) {
  if (!type.inner.empty())
    return isPointer(type) + countPointers(type.element());
  size_t count = 0;
  if (type.record && !type.record->isUnion && !isRecursive(*type.record))
    for (const Record::Field &field : type.record->fields)
      count += countPointers(field.type);
  return count;
}

} // namespace opencuda::migrate::opencl
