#include "driver/lint/model/Lowering.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenMP.h>

namespace opencuda::lint {
namespace {

using namespace clang;

Clause describeClause(const OMPClause &clause) {
  Clause described{.name = llvm::omp::getOpenMPClauseName(clause.getClauseKind()),
                   .implicit = clause.isImplicit()};
  if (const auto *map = dyn_cast<OMPMapClause>(&clause)) {
    described.mapType = getOpenMPSimpleClauseTypeName(llvm::omp::OMPC_map, map->getMapType());
    described.always = llvm::is_contained(map->getMapTypeModifiers(), OMPC_MAP_MODIFIER_always);
    described.present = llvm::is_contained(map->getMapTypeModifiers(), OMPC_MAP_MODIFIER_present);
  }
  return described;
}

} // namespace

Node *Lowering::make(Kind kind, const Stmt *source, const Children &children) {
  Node &node = program_.nodes.emplace_back();
  node.kind = kind;
  node.function = current_;
  node.order = program_.nodes.size();
  for (Node *child : children) {
    child->parent = &node;
    node.children.push_back(child);
  }
  if (source) {
    node.range = source->getSourceRange();
    node.location = node.range.getBegin();
  }
  if (const auto *expression = dyn_cast_or_null<Expr>(source))
    node.shape = shapeOf(expression->getType());
  if (current_ && !inClause_)
    current_->nodes.push_back(&node);
  return &node;
}

Node *Lowering::lower(const Stmt *statement, Role role) {
  Node *node = !statement             ? make(Kind::Other, nullptr)
               : isa<Expr>(statement) ? lowerExpression(*cast<Expr>(statement))
                                      : lowerStatement(*statement);
  node->role = role;
  return node;
}

Node *Lowering::lowerChildren(Kind kind, const Stmt &source, Role role) {
  Children children;
  for (const Stmt *child : source.children())
    if (child && !isa<NullStmt>(child))
      children.push_back(lower(child, role));
  return make(kind, &source, children);
}

Node *Lowering::lowerStatement(const Stmt &statement) {
  // What a statement's head declares comes before it, in one node with it.
  const auto after = [&](std::initializer_list<const Stmt *> head, auto lowerRest) {
    Children children;
    for (const Stmt *part : head)
      if (part)
        children.push_back(lower(part));
    children.push_back(lowerRest());
    return children.size() == 1 ? children.front() : make(Kind::Other, &statement, children);
  };

  if (const auto *declarations = dyn_cast<DeclStmt>(&statement)) {
    Children children;
    for (const Decl *declaration : declarations->decls())
      if (const auto *local = dyn_cast<VarDecl>(declaration); local && !local->isInvalidDecl())
        children.push_back(declare(*local));
    return make(Kind::Other, &statement, children);
  }
  if (const auto *choice = dyn_cast<IfStmt>(&statement))
    return after({choice->getInit(), choice->getConditionVariableDeclStmt()}, [&] {
      return lowerChoice(statement, choice->getCond(), choice->getThen(), choice->getElse());
    });
  if (const auto *choice = dyn_cast<SwitchStmt>(&statement))
    return after({choice->getInit(), choice->getConditionVariableDeclStmt()},
                 [&] { return lowerSwitch(*choice); });
  if (const auto *loop = dyn_cast<ForStmt>(&statement))
    return after({loop->getInit(), loop->getConditionVariableDeclStmt()}, [&] {
      return lowerLoop(statement, loop->getCond(), loop->getBody(), loop->getInc());
    });
  if (const auto *loop = dyn_cast<WhileStmt>(&statement))
    return after({loop->getConditionVariableDeclStmt()},
                 [&] { return lowerLoop(statement, loop->getCond(), loop->getBody(), nullptr); });
  if (const auto *loop = dyn_cast<CXXForRangeStmt>(&statement))
    return after(
        {loop->getInit(), loop->getRangeStmt(), loop->getBeginStmt(), loop->getEndStmt(),
         loop->getLoopVarStmt()},
        [&] { return lowerLoop(statement, loop->getCond(), loop->getBody(), loop->getInc()); });
  if (const auto *loop = dyn_cast<DoStmt>(&statement))
    return make(
        Kind::Loop, loop,
        {lower(loop->getBody(), fold(loop->getCond()) == 0 ? Role::Always : Role::Sometimes),
         lower(loop->getCond(), Role::Condition)});
  if (const auto *exit = dyn_cast<ReturnStmt>(&statement))
    return exit->getRetValue()
               ? make(Kind::Return, exit,
                      {bind(currentDefinition_->getReturnType(), exit->getRetValue())})
               : make(Kind::Return, exit);
  if (const auto *directive = dyn_cast<OMPExecutableDirective>(&statement))
    return lowerDirective(*directive);
  if (const auto *assembly = dyn_cast<GCCAsmStmt>(&statement))
    return lowerAssembly(*assembly);

  switch (statement.getStmtClass()) {
  case Stmt::CompoundStmtClass:
    return lowerChildren(Kind::Block, statement);
  case Stmt::BreakStmtClass:
    return make(Kind::Break, &statement);
  case Stmt::ContinueStmtClass:
    return make(Kind::Continue, &statement);
  case Stmt::CXXTryStmtClass:
    return lowerChildren(Kind::Other, statement, Role::Sometimes);
  case Stmt::GotoStmtClass:
  case Stmt::IndirectGotoStmtClass:
    if (current_)
      current_->hasGoto = true;
    [[fallthrough]];
  default:
    return lowerChildren(Kind::Other, statement);
  }
}

/// A branch that a constant rules out is dropped, since templates and macros are full of those.
Node *Lowering::lowerChoice(const Stmt &source, const Expr *condition, const Stmt *whenTrue,
                            const Stmt *whenFalse) {
  if (const auto known = fold(condition))
    return lower(*known ? whenTrue : whenFalse);
  return make(Kind::If, &source,
              {lower(condition, Role::Condition), lower(whenTrue, Role::WhenTrue),
               lower(whenFalse, Role::WhenFalse)});
}

Node *Lowering::lowerLoop(const Stmt &source, const Expr *condition, const Stmt *body,
                          const Expr *step) {
  return make(Kind::Loop, &source,
              {lower(condition, Role::Condition), lower(body, Role::WhenTrue),
               lower(step, Role::WhenTrue)});
}

Node *Lowering::lowerSwitch(const SwitchStmt &choice) {
  const auto *body = dyn_cast_or_null<CompoundStmt>(choice.getBody());
  if (!body)
    return lowerChildren(Kind::Other, choice, Role::Sometimes);
  Children children{lower(choice.getCond(), Role::Condition)};
  Children statements;
  const auto endCase = [&] {
    children.push_back(make(Kind::Block, body, std::exchange(statements, {})));
    children.back()->role = Role::Sometimes;
  };
  for (const Stmt *statement : body->body()) {
    if (isa<SwitchCase>(statement) && !statements.empty())
      endCase();
    while (const auto *label = dyn_cast<SwitchCase>(statement))
      statement = label->getSubStmt();
    statements.push_back(lower(statement));
  }
  endCase();
  return make(Kind::Switch, &choice, children);
}

Node *Lowering::lowerAssembly(const GCCAsmStmt &assembly) {
  Children operands;
  for (const Expr *input : assembly.inputs())
    operands.push_back(lower(input));
  for (const Expr *output : assembly.outputs())
    operands.push_back(addressOf(output));
  Node *node = make(Kind::Assembly, &assembly, operands);
  if (const auto *code = dyn_cast<StringLiteral>(assembly.getAsmStringExpr()))
    node->text = code->getString();
  return node;
}

Node *Lowering::lowerDirective(const OMPExecutableDirective &directive) {
  std::vector<Clause> clauses;
  Children items;
  const auto addItems = [&](const auto &expressions) {
    for (const Stmt *item : expressions)
      if (item)
        clauses.back().items.push_back(items.emplace_back(lower(item)));
  };
  inClause_ = true;
  for (const OMPClause *clause : directive.clauses()) {
    clauses.push_back(describeClause(*clause));
    addItems(clause->children());
  }
  // A template's loops have not been analysed yet.
  if (const auto *loops = dyn_cast<OMPLoopDirective>(&directive); loops && !current_->isPattern) {
    clauses.push_back({.name = "counter"});
    addItems(loops->counters());
  }
  inClause_ = false;

  const bool hasBody = directive.hasAssociatedStmt() && !directive.isStandaloneDirective();
  Node *node = make(Kind::Directive, &directive,
                    hasBody ? Children{lower(directive.getRawStmt())} : Children{});
  // Version 6 writes "target_data".
  node->text = llvm::omp::getOpenMPDirectiveName(directive.getDirectiveKind(), /*Ver=*/52);
  node->clauses = std::move(clauses);
  for (Node *item : items)
    item->parent = node;
  return node;
}

} // namespace opencuda::lint
