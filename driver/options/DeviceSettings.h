// The options that shape device code after the front end. An object file keeps them beside its
// bitcode, since the link step is where that code is generated.
#pragma once

#include "driver/options/ArchList.h"

#include <optional>
#include <string>
#include <vector>

namespace opencuda {

struct DeviceSettings {
  enum class Debug { None, Lines, Full };

  bool optimize = true;
  Debug debug = Debug::None;
  bool fuseMultiplyAdd = true;
  bool approximateMath = false;
  /// Unset: precise unless approximateMath is set.
  std::optional<bool> preciseDivision, preciseSquareRoot;
  /// Whether external functions stay even if no kernel calls them.
  bool keepFunctions = false;
  bool keepPtx = true;
  bool compressCubins = false;
  std::string remarks;
  std::vector<std::string> assemblerFlags;
  /// The values of -mllvm.
  std::vector<std::string> llvmOptions;

  bool operator==(const DeviceSettings &) const = default;

  bool dividesPrecisely() const { return preciseDivision.value_or(!approximateMath); }
  bool takesPreciseRoots() const { return preciseSquareRoot.value_or(!approximateMath); }

  /// Makes these fit for code that is linked with code built under `other`.
  void merge(const DeviceSettings &other);
};

/// What a DeviceUnit's `settings` holds.
struct StoredSettings {
  DeviceSettings device;
  PtxUses uses;

  std::string encode() const;
  static llvm::Expected<StoredSettings> decode(llvm::StringRef text);
};

} // namespace opencuda
