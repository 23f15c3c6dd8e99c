// nvcc's options, and what each becomes.
#pragma once

#include "driver/nvcc/Translation.h"

#include <functional>

namespace opencuda::nvcc {

struct Option {
  enum class Takes {
    Nothing,
    /// "-name=VALUE" or "-name VALUE", and for a name of one letter "-nVALUE".
    Value,
    /// The same, with values separated by commas.
    List,
  };
  using Action = std::function<llvm::Error(Request &, llvm::StringRef value)>;

  /// After "--" and after "-".
  llvm::StringRef longName, shortName;
  Takes takes;
  Action apply;
};

llvm::ArrayRef<Option> options();

/// Why an option of nvcc's cannot be honoured; null if it is not among those.
const char *whyRefused(llvm::StringRef name);

} // namespace opencuda::nvcc
