// Lowers the parameters and the body of one function.
#pragma once

#include "tools/migrate/analysis/tree/Source.h"

#include <clang/AST/StmtCXX.h>

namespace opencuda::migrate::device {

/// A call, with a method's object apart from its arguments.
struct CallSite {
  const clang::Expr &whole;
  const clang::FunctionDecl &callee;
  /// May be a pointer to it.
  const clang::Expr *object = nullptr;
  llvm::ArrayRef<const clang::Expr *> arguments;
};

class Body {
public:
  Body(Source &source, const clang::FunctionDecl &declaration, Function &function);

  // Functions.cpp
  void lowerSignature();
  void lowerDefinition();

private:
  using Expr = clang::Expr;
  /// A Value may be a copy, where a Place is the object itself.
  enum class Want { Value, Place };

  /// What must happen before an expression: ahead of its statement if that changes nothing, and
  /// otherwise to the left of a comma.
  struct Steps {
    bool canHoist = false;
    Expressions first = {};
  };

  // Functions.cpp
  void bindCaptures(const clang::CXXRecordDecl &closure);
  void construct(const clang::CXXConstructorDecl &constructor);
  void initialise(const clang::CXXCtorInitializer &initialiser);

  // Statements.cpp
  void emit(Statement statement) { out_->push_back(std::move(statement)); }
  void emitUnsupported(std::string what, clang::SourceRange range);
  void emitAssignment(Expression place, Expression value);
  /// What `lower` emits.
  Statements collect(llvm::function_ref<void()> lower);
  Statements bodyOf(const clang::Stmt *statement);
  void addContents(const clang::Stmt &statement);
  void addCommented(const clang::Stmt &statement);
  void add(const clang::Stmt &statement);
  void addScope(Statements body);
  void addIf(const clang::IfStmt &statement);
  void addLoop(Statement::Kind kind, const clang::Stmt *start, const Expr *condition,
               const Expr *step, llvm::function_ref<Statements()> body);
  void addDeclaringWhile(const clang::WhileStmt &statement);
  void addRangeLoop(const clang::CXXForRangeStmt &loop);
  void addSwitch(const clang::SwitchStmt &statement);
  void addLabelled(const clang::Stmt &statement);
  void addReturn(const clang::ReturnStmt &statement);
  void addAttributed(const clang::AttributedStmt &statement);
  void declare(const clang::VarDecl &declaration);
  Variable &bind(const clang::VarDecl &declaration, bool isByValue = false);
  bool needsNoInitialiser(const Expr *initialiser) const;

  // Expressions.cpp
  Expression value(const Expr &expression) { return lower(expression, Want::Value); }
  Expression place(const Expr &expression);
  Expression address(const Expr &expression);
  /// For its effects alone.
  Expression discarded(const Expr &expression);
  /// What a variable, field or parameter of that type is set to.
  Expression initialiserFor(clang::QualType type, const Expr &expression);
  Expression lower(const Expr &expression, Want want);
  Expression lowerByKind(const Expr &expression, Want want);
  Expression named(const clang::ValueDecl &declaration, const Expr &use);
  Expression localConstant(const clang::NamedDecl &declaration, Expression number);
  Expression member(const clang::MemberExpr &access, Want want);
  Expression conversion(const clang::CastExpr &cast, Want want);
  Expression toBase(const clang::CastExpr &cast, Want want);
  Expression unary(const clang::UnaryOperator &operation);
  Expression binary(const clang::BinaryOperator &operation, Want want);
  Expression assignment(const Expr &left, const Expr &right, std::string symbol);
  Expression conditional(const clang::ConditionalOperator &choice, Want want);
  Expression subscript(const clang::ArraySubscriptExpr &access);
  /// In a template's instance, a condition that its arguments decide.
  std::optional<bool> decided(const Expr &condition) const;
  Expression unsupported(std::string what, const Expr &expression);

  Variable &addTemporary(const std::string &name, Type type);
  void perform(Steps &steps, Expression effect);
  /// A variable that holds the value from then on.
  Expression keep(Steps &steps, Expression value, llvm::StringRef name = "");
  static Expression after(Steps &steps, Expression last);
  Expression asPlace(Expression lowered, Steps steps);
  /// Has the operands evaluated from left to right, where that matters.
  void keepOrder(Steps &steps, Expressions &operands);

  // Calls.cpp
  Expression call(const clang::CallExpr &call);
  Expression userCall(const CallSite &site);
  std::optional<Expression> dynamicSharedMemory(const CallSite &site);
  Expression objectOf(const CallSite &site, Want want);
  Expression construction(const clang::CXXConstructExpr &construction);
  Expression list(const clang::InitListExpr &list);
  Expression fieldByField(const clang::InitListExpr &list);
  Expression closure(const clang::LambdaExpr &lambda);
  Expression arrayCopy(const clang::ArrayInitLoopExpr &copy);

  // Library.cpp
  Expression libraryCall(const CallSite &site);
  Expression libraryMethod(const CallSite &site);
  Expression libraryConstruction(const CallSite &site, const Type &type);
  std::optional<Expression> standardCall(const CallSite &site);
  std::optional<Expression> halfCall(const CallSite &site);
  Expression intrinsic(const CallSite &site);
  std::optional<Expression> assertion(const clang::ConditionalOperator &choice);
  Expressions valuesOf(llvm::ArrayRef<const Expr *> arguments);

  // Groups.cpp
  Expression groupCall(const CallSite &site);
  Expression dynamicGroup(const Expr &group);

  Source &source_;
  Linker &linker_;
  const clang::FunctionDecl &declaration_;
  Function &function_;
  CommentIndex::Reader comments_;
  /// The place that each variable's name means here.
  llvm::DenseMap<const clang::Decl *, Expression> places_;
  /// `*this`
  std::optional<Expression> self_;
  /// The parameters that may turn out not to need a pointer.
  std::vector<Variable *> references_;
  /// Declarations for the top of the function.
  Statements prologue_;
  Statements *out_ = nullptr;
  /// The parameter whose argument is being lowered.
  llvm::StringRef temporaryName_;
  /// Whether all that precedes in the statement is sure to run, and changes nothing.
  bool canHoist_ = true;
};

/// What std::plus, cooperative_groups::less and their kin compute.
std::optional<Expression> applyFunctor(Source &source, const clang::CXXRecordDecl &functor,
                                       Expression left, Expression right);
/// Whether leaving its scope would run code.
bool needsDestruction(clang::QualType type);

} // namespace opencuda::migrate::device
