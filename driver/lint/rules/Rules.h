// The rules by number and name. Users' NOLINT comments and scripts hold both, so neither changes.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <bitset>
#include <optional>
#include <span>

namespace opencuda::lint {

/// Each has its number as its value.
enum class Rule {
  BadInput,
  UncheckedLaunch,
  LaunchDimensions,
  HostCall,
  MissingSharedSize,
  CopyDirection,
  DivergentBarrier,
  HostPointer,
  MissingFeature,
  SharedMemoryLimit,
  UnmappedPointer,
  StaleHostData,
  UnwrittenDeviceData,
  MissingReduction,
};

using RuleSet = std::bitset<static_cast<size_t>(Rule::MissingReduction) + 1>;

struct RuleInfo {
  llvm::StringRef id;
  llvm::StringRef name;
  llvm::StringRef summary;
  bool isError = false;
};

/// By number.
std::span<const RuleInfo> allRules();

inline const RuleInfo &infoOf(Rule rule) { return allRules()[static_cast<size_t>(rule)]; }

/// The rules that a number, a name or a pattern with * stands for, in any case.
RuleSet rulesNamed(llvm::StringRef name);

} // namespace opencuda::lint
