// How the front end, offload/codegen and the OpenMP runtime pair the host's virtual tables with the
// device's. Each table on the device has a record: a variable that holds the host's address of the
// table, and then the device's. The host has an offload entry with the record's name.
#pragma once

#include <cstdint>

namespace opencuda::device {

/// Metadata that lists classes. A record has its table's class and all the bases of that. A load of
/// an object's pointer to its table has the class that the object is known to have.
inline constexpr const char *classesMark = "opencuda.classes";

/// The flags of such an entry. libomptarget never sees one.
inline constexpr std::uint32_t virtualTableEntryFlag = 0x10000;

} // namespace opencuda::device
