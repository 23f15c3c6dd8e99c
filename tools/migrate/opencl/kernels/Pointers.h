// OpenCL's address spaces, and the pointers of a type that each need one.
#pragma once

#include "tools/migrate/model/DeviceTypes.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace opencuda::migrate::opencl {

enum class AddressSpace : unsigned { Private, Global, Local, Constant };

/// One for each pointer in a type: a pointer's own before those of what it points to, and a
/// struct's in the order of its fields. Any that is missing is Global.
using Spaces = std::vector<AddressSpace>;

/// "global"
llvm::StringRef nameOf(AddressSpace space);

/// Whether its fields lead back to it.
bool isRecursive(const device::Record &record);

/// Those of a union or a recursive struct do not count: they are always Global.
size_t countPointers(const device::Type &type);

/// The part of a record's list that belongs to one of its fields.
template <class Space>
std::vector<Space> partOf(const std::vector<Space> &whole, const device::Record &record,
                          const device::Record::Field &field) {
  size_t first = 0;
  for (const auto *each = record.fields.data(); each != &field; ++each)
    first += countPointers(each->type);
  std::vector<Space> part(countPointers(field.type), Space(AddressSpace::Global));
  if (first + part.size() <= whole.size())
    std::copy_n(whole.begin() + first, part.size(), part.begin());
  return part;
}

} // namespace opencuda::migrate::opencl
