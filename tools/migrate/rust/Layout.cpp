#include "tools/migrate/rust/Layout.h"

#include "tools/migrate/model/DeviceTypes.h"

#include <llvm/Support/MathExtras.h>

namespace opencuda::migrate::rust {

Layout layoutOf(const device::Record &record) {
  Layout layout;
  uint64_t end = 0, natural = 1;
  const auto padTo = [&](uint64_t offset, uint64_t alignment) {
    const uint64_t start = record.isUnion ? 0 : end;
    if (llvm::alignTo(end, alignment) < offset)
      layout.members.push_back(
          {.name = "_padding" + std::to_string(start), .bytes = offset - start});
  };
  for (const device::Record::Field &field : record.fields) {
    natural = std::max(natural, alignmentOf(field.type));
    padTo(field.offset, alignmentOf(field.type));
    layout.members.push_back({.field = &field});
    end = std::max(end, field.offset + sizeOf(field.type));
  }
  padTo(record.size, record.alignment);
  if (natural < record.alignment)
    layout.representation += ", align(" + std::to_string(record.alignment) + ")";
  return layout;
}

} // namespace opencuda::migrate::rust
