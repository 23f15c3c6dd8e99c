// The flags that the driver handles itself. All others are Clang's.
#pragma once

#include "driver/options/Invocation.h"

namespace opencuda {

struct Flag {
  enum class Takes {
    Nothing,
    /// "--flag=VALUE" or "--flag VALUE".
    Value,
  };

  std::vector<llvm::StringRef> names;
  Takes takes;
  llvm::Error (*apply)(Invocation &, llvm::StringRef value);
  /// For --help, with the first name. A flag with no text is there for other tools' build lines.
  llvm::StringRef valueName = {};
  llvm::StringRef help = {};
};

llvm::ArrayRef<Flag> driverFlags();

std::string helpText();

} // namespace opencuda
