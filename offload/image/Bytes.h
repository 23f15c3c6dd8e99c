// Bounds-checked, alignment-free access to the fixed records of a binary format.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace opencuda::image {

inline std::optional<std::string_view> sliceAt(std::string_view bytes, std::uint64_t offset,
                                               std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset)
    return std::nullopt;
  return bytes.substr(offset, size);
}

template <typename T> std::optional<T> readAt(std::string_view bytes, std::uint64_t offset) {
  if (!sliceAt(bytes, offset, sizeof(T)))
    return std::nullopt;
  T record;
  std::memcpy(&record, &bytes[offset], sizeof(T));
  return record;
}

/// The bytes at `offset` must exist.
template <typename T> void writeAt(std::string &bytes, std::uint64_t offset, const T &record) {
  std::memcpy(&bytes[offset], &record, sizeof(T));
}

/// The wording of every error about a damaged file.
inline std::string damageText(std::string_view what, std::uint64_t offset, std::string_view cause) {
  return std::string(what) + " is damaged at offset " + std::to_string(offset) + ": " +
         std::string(cause);
}

template <typename T> void append(std::string &bytes, const T &record) {
  bytes.append(reinterpret_cast<const char *>(&record), sizeof(T));
}

} // namespace opencuda::image
