// From Clang's tree to a CodeTree. Nothing else in the model needs Clang's dear headers.
#pragma once

#include "driver/lint/model/CodeTree.h"

#include <unordered_map>

namespace clang {
class ASTContext;
class CallExpr;
class CastExpr;
class CXXConstructExpr;
class Decl;
class Expr;
class FunctionDecl;
class GCCAsmStmt;
class IfStmt;
class InitListExpr;
class OMPExecutableDirective;
class QualType;
class Stmt;
class SwitchStmt;
class ValueDecl;
class VarDecl;
} // namespace clang

namespace opencuda::lint {

class Lowering {
public:
  Lowering(clang::ASTContext &context, CodeTree &program) : context_(context), program_(program) {}

  /// Adds every function outside the system headers, and what those call. Of a precompiled
  /// header, only that much is loaded.
  void lowerFile();

private:
  using Kind = Node::Kind;
  using Role = Node::Role;
  using Children = std::vector<Node *>;

  // Declarations.cpp
  void search(const clang::Decl &declaration);
  Function &function(const clang::FunctionDecl &declaration);
  void describe(Function &function, const clang::FunctionDecl &declaration);
  void lowerBody(Function &function, const clang::FunctionDecl &definition);
  void noteCall(Node &call, const clang::FunctionDecl &callee);
  Variable &variable(const clang::ValueDecl &declaration);
  Variable &thisOf(clang::QualType pointer);
  Node *declare(const clang::VarDecl &declaration);
  Node *use(Variable &variable, const clang::Stmt *source);
  static Shape shapeOf(clang::QualType type);
  static bool isWritableReference(clang::QualType type);

  // Statements.cpp
  Node *make(Kind kind, const clang::Stmt *source, const Children &children = {});
  Node *lower(const clang::Stmt *statement, Role role = Role::Always);
  Node *lowerStatement(const clang::Stmt &statement);
  Node *lowerChildren(Kind kind, const clang::Stmt &source, Role role = Role::Always);
  Node *lowerChoice(const clang::Stmt &source, const clang::Expr *condition,
                    const clang::Stmt *whenTrue, const clang::Stmt *whenFalse);
  Node *lowerLoop(const clang::Stmt &source, const clang::Expr *condition, const clang::Stmt *body,
                  const clang::Expr *step);
  Node *lowerSwitch(const clang::SwitchStmt &choice);
  Node *lowerAssembly(const clang::GCCAsmStmt &assembly);
  Node *lowerDirective(const clang::OMPExecutableDirective &directive);

  // Expressions.cpp
  std::optional<int64_t> fold(const clang::Expr *expression) const;
  Node *lowerExpression(const clang::Expr &expression);
  Node *lowerName(const clang::Expr &expression);
  Node *lowerOperator(const clang::Expr &expression);
  Node *lowerCast(const clang::CastExpr &cast);
  Node *lowerCall(const clang::CallExpr &call);
  Node *lowerContainerAccess(const clang::CallExpr &call, const clang::FunctionDecl &method,
                             const clang::Expr &object);
  Node *lowerConstruction(const clang::CXXConstructExpr &construction);
  Node *lowerList(const clang::InitListExpr &list);
  Node *lowerLambda(const clang::Expr &lambda);
  Node *callTo(const clang::FunctionDecl *callee, const clang::Expr &source, Children arguments);
  Node *part(const clang::ValueDecl *field, const clang::Expr *value);
  Node *member(const clang::ValueDecl &field, Node *object, const clang::Stmt *source);
  /// The value that initialises something of this type.
  Node *bind(clang::QualType type, const clang::Expr *value);
  Node *addressOf(const clang::Expr *object);

  clang::ASTContext &context_;
  CodeTree &program_;
  std::unordered_map<const clang::Decl *, Function *> functions_;
  std::unordered_map<const void *, Variable *> variables_;
  std::deque<std::pair<Function *, const clang::FunctionDecl *>> waiting_;
  Function *current_ = nullptr;
  const clang::FunctionDecl *currentDefinition_ = nullptr;
  /// Naming a variable in a clause is not a use of it.
  bool inClause_ = false;
};

} // namespace opencuda::lint
