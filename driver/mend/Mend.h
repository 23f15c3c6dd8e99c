// What one mend of Clang is made of. Only the mends include this; the front end uses Mends.h.
#pragma once

#include "driver/mend/Mends.h"

namespace opencuda::mend {

/// A mend uses whichever of these suits it, and REPLACE_IN_CLANG for what they cannot reach.
struct Mend {
  /// Runs before anything is parsed, in a pass that generates code.
  void (*prepare)(const Pass &) = nullptr;
  /// Makes a consumer that sees each declaration first, in every parse; or null.
  Consumer (*watch)(clang::CompilerInstance &) = nullptr;
  /// Stands between the parser and the code generator.
  Consumer (*wrapGenerator)(const Pass &, Consumer generator) = nullptr;
  /// Edits the generated code.
  void (*finish)(llvm::Module &) = nullptr;

  /// False if OPENCUDA_SKIP_MENDS names it. The hooks above are then left out; a replacement must
  /// ask for itself.
  bool isOn() const;
};

template <typename Pointer> struct AsFreeFunction;
template <typename Result, typename... Parameters>
struct AsFreeFunction<Result (*)(Parameters...)> {
  using Type = Result(Parameters...);
};
template <typename Result, typename Class, typename... Parameters>
struct AsFreeFunction<Result (Class::*)(Parameters...)> {
  using Type = Result(Class &, Parameters...);
};
template <typename Result, typename Class, typename... Parameters>
struct AsFreeFunction<Result (Class::*)(Parameters...) const> {
  using Type = Result(const Class &, Parameters...);
};

} // namespace opencuda::mend

/// Declares `name`, which the mend must define and which Clang then calls instead of `function`,
/// and `nameInClang`, which is the original. Both take the object as their first parameter.
/// `symbol` is the mangled name of `function`. Calls from the file of Clang's that defines it are
/// not redirected, but virtual calls are.
#define REPLACE_IN_CLANG(name, function, symbol)                                                   \
  ::opencuda::mend::AsFreeFunction<decltype(function)>::Type name asm("__wrap_" symbol);           \
  ::opencuda::mend::AsFreeFunction<decltype(function)>::Type name##InClang asm("__real_" symbol)
