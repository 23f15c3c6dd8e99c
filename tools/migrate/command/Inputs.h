// From what the user named to programs: sources that are linked together, with their flags.
#pragma once

#include "tools/sources/Units.h"

namespace opencuda::migrate {

struct InputRequest {
  /// Files and folders; with a database, the part of it to take.
  std::vector<std::string> paths;
  std::optional<std::string> database;
  /// Globs, of which a source's name or path must match one.
  std::vector<std::string> filters;
  std::vector<std::string> flags;
};

struct Input {
  std::string name;
  /// Where it goes in a target's folder; empty if it is the only program.
  std::string subfolder;
  /// Absolute, and above all its sources.
  std::string root;
  /// Whether a whole folder was named, so that the files in `root` are the program's.
  bool ownsRoot = false;
  /// With one source each.
  std::vector<Unit> units;
  std::vector<std::string> linkFlags;
};

/// One for each source that has a main function, or one in all if none has.
llvm::Expected<std::vector<Input>> findInputs(InputRequest request);

} // namespace opencuda::migrate
