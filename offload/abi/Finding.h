// The form of OPENCUDA_CHECK's reports. It needs nothing else of the virtual GPU.
#pragma once

#include "base/Result.h"

#include <algorithm>
#include <ranges>
#include <string_view>
#include <vector>

namespace opencuda::vgpu::check {

enum class Kind { Memory, Race, Sync, Init, Leak };
inline constexpr std::string_view kindNames[] = {"memory", "race", "sync", "init", "leak"};

struct Kinds {
  unsigned bits = 0;

  bool has(Kind kind) const { return bits >> unsigned(kind) & 1; }
  bool any() const { return bits != 0; }
};

/// From a list such as "memory,race" or "all".
inline Result<Kinds> parseKinds(std::string_view list) {
  Kinds kinds;
  for (const auto item : std::views::split(list, ',')) {
    std::string word(item.begin(), item.end());
    std::erase(word, ' ');
    if (const auto *name = std::ranges::find(kindNames, word); name != std::end(kindNames))
      kinds.bits |= 1U << (name - kindNames);
    else if (word == "all")
      kinds.bits = (1U << std::size(kindNames)) - 1;
    else
      return Failure{"'" + word + "' is not a check; expected all, or any of " +
                     "memory,race,sync,init,leak"};
  }
  return kinds;
}

struct Finding {
  Kind kind;
  /// "saxpy.cu:12"
  std::string place;
  std::string what;
  std::vector<std::string> details = {};

  std::string text() const {
    std::string lines = "opencuda: error: " + place + ": ";
    lines.append(kindNames[unsigned(kind)]).append(": ").append(what).append("\n");
    for (const std::string &detail : details)
      lines.append("  ").append(detail).append("\n");
    return lines;
  }
};

/// "1 byte", "4 bytes"
inline std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

inline std::string summaryText(std::size_t findings) {
  return "opencuda: error: OPENCUDA_CHECK made " + counted(findings, "finding") + "\n";
}

} // namespace opencuda::vgpu::check
