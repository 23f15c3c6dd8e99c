// How #[repr(C)] comes to lay a record out as C++ did.
#pragma once

#include "tools/migrate/model/Device.h"

namespace opencuda::migrate::rust {

struct Layout {
  struct Member {
    /// Null for padding.
    const device::Record::Field *field = nullptr;
    /// Only padding has these.
    std::string name;
    uint64_t bytes = 0;
  };

  std::vector<Member> members;
  /// "C, align(16)"
  std::string representation = "C";
};

Layout layoutOf(const device::Record &record);

} // namespace opencuda::migrate::rust
