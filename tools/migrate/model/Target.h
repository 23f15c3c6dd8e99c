// What a back end is to the command.
#pragma once

#include "tools/migrate/model/CudaProgram.h"

#include <llvm/ADT/ArrayRef.h>

namespace opencuda::migrate {

/// A row of a table that gives a CUDA name's counterpart.
struct Mapping {
  llvm::StringRef cuda;
  /// A name, or a pattern in which $0 is the first argument.
  llvm::StringRef to;
  /// If set, each use gets this as a warning.
  llvm::StringRef caveat = {};
};

struct OutputFile {
  /// Relative to the target's folder.
  std::string path;
  std::string text;
  /// Set for a source that the Makefile compiles for the host: the file whose flags it takes.
  std::optional<FileId> compiledLike;
  /// Set for one of the user's files: its File::path.
  std::optional<std::string> renamedFrom = {};
};

struct Translation {
  std::vector<OutputFile> files;
  std::vector<Note> notes;
};

/// The files of tools/migrate/support/NAME join its output, in the folder `opencuda`, which is on
/// the include path. Its rules.mk becomes the second half of the Makefile.
struct Target {
  /// For -t, and its folder.
  llvm::StringRef name;
  /// "SYCL"
  llvm::StringRef title;
  Translation (*translate)(const CudaProgram &) = nullptr;
  /// For --list-apis: all that it translates.
  std::vector<std::pair<std::string, std::string>> (*listMappings)() = nullptr;
};

} // namespace opencuda::migrate
