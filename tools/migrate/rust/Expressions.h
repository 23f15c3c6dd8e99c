// Prints the expressions of a prepared tree.
#pragma once

#include "tools/migrate/rust/Code.h"
#include "tools/migrate/rust/Names.h"

#include <map>

namespace opencuda::migrate::rust {

/// What the printers of one kernels.rs share.
struct Crate {
  explicit Crate(const device::Module &module) : names(module) {}

  Names names;
  std::vector<Note> notes;
  /// Whether the program can get to what is being printed.
  bool isLive = true;
  /// The declarations of the functions of libdevice that are called, by name.
  std::map<std::string, std::string> library;
};

/// Whether Rust would have to guess its type, since it is made of literals.
bool isUntyped(const device::Expression &value);

class Expressions {
public:
  explicit Expressions(Crate &crate) : crate_(crate) {}

  Code value(const device::Expression &value) { return print(value, false); }
  /// With a suffix if its type would be unknown without.
  Code typed(const device::Expression &value) { return print(value, isUntyped(value)); }
  /// Where Rust knows the type that it wants, and turns a *mut into a *const unasked.
  Code coerced(const device::Expression &value);
  Code asType(const device::Expression &integer, llvm::StringRef type);
  /// Statements without their semicolons, for an expression whose value is not used.
  std::vector<std::string> effects(const device::Expression &expression);
  Code zero(const device::Type &type);

  /// The names of the variables in scope.
  llvm::DenseMap<const device::Variable *, std::string> locals;
  /// One that no variable in scope has, nor any of `alsoTaken`.
  std::string freshName(llvm::StringRef wanted, const llvm::StringSet<> &alsoTaken = {}) const;

private:
  using Expression = device::Expression;

  Code print(const Expression &value, bool needsType);
  Code place(const Expression &place);
  Code address(const Expression &place, bool isConst);
  Code moved(const Code &pointer, const Expression &count, bool isBackwards = false);
  Code unary(const Expression &unary, bool needsType);
  Code binary(const Expression &binary, bool needsType);
  Code infix(const Expression &binary, bool needsType);
  Code unboundedShift(const Expression &shift);
  Code conditional(const Expression &choice, bool needsType);
  Code cast(const Expression &cast);
  Code aggregate(const Expression &aggregate, bool needsType);
  Code record(const Expression &aggregate);
  Code intrinsic(const Expression &call);
  Code libraryCall(const Expression &call, const std::string &symbol);
  Code untranslated(const Expression &expression);
  std::string arguments(llvm::ArrayRef<Expression> values);
  /// Statements that evaluate the place once, and then the expression's value if `isUsed`.
  std::pair<std::vector<std::string>, std::string> writeInSteps(const Expression &write,
                                                                bool isUsed);
  std::string simpleWrite(Expression write);
  std::string type(const device::Type &of) const { return crate_.names.type(of); }

  Crate &crate_;
};

} // namespace opencuda::migrate::rust
