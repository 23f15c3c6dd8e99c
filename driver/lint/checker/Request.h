// What a pass of the front end is asked to check.
#pragma once

#include "driver/lint/rules/Rules.h"
#include "driver/options/ArchList.h"

namespace opencuda::lint {

struct Request {
  RuleSet rules = RuleSet().set();
  /// Those of the whole build.
  ArchMap archs;
  /// Of a device pass.
  std::optional<targets::Arch> arch;
  /// If named, the pass's current folder.
  std::string folder;
  /// If named, the pass generates no code. Its findings go here, with Clang's errors among them.
  std::string findingsFile;
  /// If named, made when the device passes have code to check that the host pass does not see.
  std::string deviceMarker;
};

} // namespace opencuda::lint
