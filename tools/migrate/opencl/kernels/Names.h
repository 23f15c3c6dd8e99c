// Names that are free in C++ and taken in OpenCL C.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringSet.h>

#include <string>

namespace opencuda::migrate::opencl {

/// The parameter in which a kernel reports a failed assert.
inline constexpr llvm::StringRef AssertFlag = "failedAssert";

/// A keyword, a type or a macro: nothing may have this name.
bool isReserved(llvm::StringRef name);

/// A macro for a limit or a number that OpenCL C has as C has it: FLT_MAX, M_PI.
bool isStandardConstant(llvm::StringRef name);

/// `wanted`, with an underscore if it is reserved, and with a number while it is taken.
std::string freeName(llvm::StringRef wanted, llvm::function_ref<bool(llvm::StringRef)> isTaken);

std::string fieldName(llvm::StringRef name);

llvm::SmallVector<llvm::StringRef> identifiersIn(llvm::StringRef code);

/// The names outside functions.
class FileNames {
public:
  /// Of a variable, a parameter or a field.
  void addInner(llvm::StringRef name) { inner_.insert(name); }

  /// For what the source declares: no variable hides its name where it is used.
  std::string claim(llvm::StringRef wanted);
  /// For a macro, or a name made here, which a variable or a field must not have either.
  std::string claimEverywhere(llvm::StringRef wanted);

  bool has(llvm::StringRef name) const { return claimed_.contains(name); }

private:
  llvm::StringSet<> claimed_;
  /// It starts with what the printer itself writes.
  llvm::StringSet<> inner_ = {"x",      "y",     "z",      "w",    "aligned",
                              "unroll", "words", "unused", "from", "to"};
};

} // namespace opencuda::migrate::opencl
