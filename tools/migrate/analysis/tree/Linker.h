// What the sources of a program share: one copy of each function, record, variable and constant,
// under a name of its own.
#pragma once

#include "tools/migrate/model/DeviceBuild.h"
#include "tools/migrate/model/DeviceQueries.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringSet.h>

#include <map>

namespace opencuda::migrate::device {

using Expressions = std::vector<Expression>;
using Statements = std::vector<Statement>;

Expression makeUnsupported(std::string what, Type type = {}, Span place = {});
Expression makeZero(const Type &type);
bool isZero(const Expression &value);
/// What stands for an expression that leaves nothing to do.
Expression makeNothing();
bool isNothing(const Expression &expression);
/// `for (int counter = 0; counter < count; ++counter)`, with no body yet.
Statement makeCountingLoop(const Variable &counter, uint64_t count);
/// What a type that cannot be lowered was, or one that it points to; empty for any other.
llvm::StringRef unknownPartOf(const Type &type);

class Linker {
public:
  explicit Linker(Module &module) : module(module) {}

  struct Callable {
    Function *function = nullptr;
    /// The best first.
    std::vector<std::string> names;
    bool isDefined = false;
  };

  Module &module;
  llvm::StringMap<Record *> records;
  llvm::StringMap<Variable *> globals;
  /// They leave their names to the user's variables.
  llvm::DenseSet<const Variable *> temporaries;

  /// Its `function` is new if it has no names yet.
  Callable &callable(llvm::StringRef key, bool isKernel);
  /// A function that stands for one of a library's. `name` tells it from all others.
  const Function &helper(const std::string &name, Type result,
                         llvm::ArrayRef<std::pair<const char *, Type>> parameters,
                         llvm::function_ref<Statements(Expressions)> body);
  Expression constant(Constant wanted);
  Variable &addLocal(std::string name, Type type, Span place = {});
  /// The first that is free, or else the first with a number.
  std::string claimName(llvm::ArrayRef<std::string> candidates);
  /// Puts the functions that kernels reach into the module, and settles all names.
  void finish();

  // Effects.cpp

  /// Notes whether a finished function is pure, and if so passes `references` by value where it
  /// can.
  void settle(Function &function, llvm::ArrayRef<Variable *> references);
  /// Whether it changes anything, as far as the functions lowered so far tell.
  bool hasEffects(const Expression &root) const;
  /// Whether evaluating `writer` may change what `reader` gives or does.
  bool affects(const Expression &writer, const Expression &reader) const;
  void noteAddressesIn(const Expression &root);

private:
  bool changesMemory(const Expression &node) const;
  bool writesOnly(const Expression &node,
                  llvm::function_ref<bool(const Expression &)> isAllowed) const;
  void adoptReachable();
  void nameFunctions();
  void dropUnusedConstants();

  llvm::StringMap<Callable> callables_;
  llvm::DenseMap<const Function *, const Callable *> origins_;
  /// Any source's kernel may call what an earlier source defines, so all of it waits here.
  std::deque<Function> waiting_;
  /// Those that change nothing; that change only what their parameters point to; that look beyond
  /// their own variables.
  llvm::DenseSet<const Function *> pure_, confined_, readsMemory_;
  llvm::DenseSet<const Variable *> addressed_;
  std::map<std::string, const Constant *> constants_;
  llvm::StringSet<> names_;
};

/// A field of its first operand, or an element of it as an array.
bool isPart(const Expression &place);
/// The place whose address an expression is, by & or as an array; null for any other.
const Expression *addressedBy(const Expression &expression);
/// That, or the place that it changes.
const Expression *exposedBy(const Expression &expression);

} // namespace opencuda::migrate::device
