// Builds the device tree from the device passes of a program's sources.
#pragma once

#include "tools/migrate/model/Device.h"

#include <functional>
#include <memory>

namespace clang {
class FunctionDecl;
class Sema;
class SourceRange;
class VarDecl;
} // namespace clang

namespace opencuda::migrate {

class TreeBuilder {
public:
  /// Where tokens are written, or failing that where their macro is used. Empty outside the user's
  /// files.
  using Locator = std::function<Span(clang::SourceRange)>;

  explicit TreeBuilder(device::Module &module);
  ~TreeBuilder();

  /// The kernels and device variables of a parsed source. What an earlier one gave is not repeated.
  void addSource(clang::Sema &sema, const Locator &locate);
  /// Of the latest source; null if it is not device code. What another source defines is complete
  /// after `finish`.
  const device::Function *kernelOf(const clang::FunctionDecl &instance);
  const device::Variable *variableOf(const clang::VarDecl &instance);
  /// After the last source.
  void finish();

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace opencuda::migrate
