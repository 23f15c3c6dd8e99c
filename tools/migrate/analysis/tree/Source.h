// Lowers the declarations of one parsed source: types, constants, variables and functions.
#pragma once

#include "tools/migrate/analysis/tree/Comments.h"
#include "tools/migrate/analysis/tree/Linker.h"
#include "tools/migrate/analysis/tree/TreeBuilder.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/Mangle.h>

namespace opencuda::migrate::device {

/// Whether a statement, or any within it, passes a test.
bool contains(const clang::Stmt *root, llvm::function_ref<bool(const clang::Stmt &)> test);
/// "" for an operator or anything else with no plain name.
llvm::StringRef plainName(const clang::NamedDecl &declaration);
/// Qualified, without versions' namespaces and template arguments.
std::string libraryName(const clang::NamedDecl &declaration);
/// The namespace that a declaration lies in, at whatever depth; "" for none.
llvm::StringRef outermostNamespace(const clang::Decl &declaration);
/// As part of a name: "float_ptr".
std::string wordForType(const Type &type);

/// One of cooperative groups' types. All but Dynamic hold nothing, and leave no trace in the tree.
struct Group {
  /// A Dynamic one, a thread_group, is a number: its threads if it is a tile, or 0 for the block.
  enum class Kind { Block, Grid, Tile, Dynamic } kind = Kind::Block;
  /// Of a Tile.
  const clang::ClassTemplateSpecializationDecl *tile = nullptr;
};
std::optional<Group> groupOf(clang::QualType type);
bool isErased(clang::QualType type);

class Source {
public:
  Source(Linker &linker, clang::Sema &sema, TreeBuilder::Locator locate, unsigned number);

  Linker &linker;
  clang::Sema &sema;
  clang::ASTContext &context;
  const TreeBuilder::Locator locate;
  CommentIndex comments;
  /// Those that are declared inside functions too.
  llvm::DenseMap<const clang::VarDecl *, const Variable *> variables;

  bool isLibrary(const clang::Decl &declaration) const;

  // Types.cpp

  /// A reference is a pointer.
  Type typeOf(clang::QualType type);
  /// With its lengths as they are spelt.
  Type declaredType(const clang::DeclaratorDecl &declaration);
  /// Like wordForType, but an enumeration keeps its name.
  std::string wordFor(clang::QualType type);
  /// With its class and its template arguments: "Stack_int_push".
  std::string flatName(const clang::NamedDecl &declaration, std::string own = {});
  /// `name`, and `name` with its namespace.
  static std::vector<std::string> namesFor(const clang::Decl &declaration, const std::string &name);
  static std::string fieldName(const clang::FieldDecl &field);
  /// Empty for a base that holds nothing, and so is no field.
  static std::string baseName(const clang::CXXRecordDecl &derived, clang::QualType base);

  // Constants.cpp

  /// A Literal, if it is a constant number.
  std::optional<Expression> folded(const clang::Expr &expression);
  /// If it is all that an object-like macro expands to, and constant.
  std::optional<Expression> macroConstant(const clang::Expr &expression);
  /// Of an enumerator or a variable that is only a name for a number.
  std::optional<Expression> constantValue(const clang::ValueDecl &declaration);
  std::optional<Expression> namedConstant(const clang::ValueDecl &declaration);
  /// The bytes of a string as an array.
  Expression characters(const clang::StringLiteral &string);
  const Variable &globalOf(const clang::VarDecl &variable);
  /// Sets all but its name and its initialiser.
  void describe(const clang::VarDecl &declaration, Variable &variable);

  // Functions.cpp

  const Function &functionOf(const clang::FunctionDecl &declaration);

private:
  Type recordTypeOf(const clang::CXXRecordDecl &record);
  std::string whyUnsupported(const clang::CXXRecordDecl &record);
  void addFields(const clang::CXXRecordDecl &declaration, Record &record);
  std::string recordName(const clang::CXXRecordDecl &record);
  std::string argumentWords(llvm::ArrayRef<clang::TemplateArgument> arguments);
  std::string spellLength(const clang::Expr &length, bool &isNamed);
  Expression valueOf(const clang::APValue &value, clang::QualType type, const clang::Expr *written);
  Expression recordValueOf(const clang::APValue &value, clang::QualType type,
                           const clang::Expr *written);
  std::vector<std::string> functionNames(const clang::FunctionDecl &declaration);
  std::string symbolOf(clang::GlobalDecl declaration);
  /// What tells it from everything else in all sources.
  std::string keyOf(clang::GlobalDecl declaration);

  const unsigned number_;
  const std::unique_ptr<clang::MangleContext> mangler_;
  llvm::DenseMap<const clang::CXXRecordDecl *, Type> records_;
  llvm::DenseSet<const clang::Decl *> naming_;
};

} // namespace opencuda::migrate::device
