// What the subcommands' --json output has in common.
#pragma once

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace opencuda {

/// Paths and other tools' messages can hold any bytes, and JSON cannot.
inline std::string jsonText(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

/// Indented, with a final newline.
inline std::string printed(const llvm::json::Value &value) {
  return llvm::formatv("{0:2}\n", value);
}

} // namespace opencuda
