// Statements and local variables.
#include "tools/migrate/analysis/tree/Body.h"

#include <clang/AST/Attr.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>
#include <llvm/Support/SaveAndRestore.h>

namespace opencuda::migrate::device {
namespace {

using namespace clang;
using Kind = Statement::Kind;

/// Longer runs of zeros are stored by a loop.
constexpr uint64_t mostUnrolled = 4;

bool declaresAny(const Statements &list) {
  return llvm::any_of(list, [](const Statement &each) { return each.kind == Kind::Declare; });
}

Statement commentOnly(Comments comments) { return {.comments = std::move(comments)}; }

/// The comments above go to the first statement, and the one behind to the last.
void attach(Comments comments, Statements &list) {
  if (list.empty()) {
    if (!comments.after.empty())
      comments.before.push_back(std::exchange(comments.after, ""));
    if (!comments.before.empty())
      list.push_back(commentOnly(std::move(comments)));
    return;
  }
  Comments &first = list.front().comments;
  first.before.insert(first.before.begin(), comments.before.begin(), comments.before.end());
  first.followsBlankLine = comments.followsBlankLine;
  if (!comments.after.empty())
    list.back().comments.after = std::move(comments.after);
}

Statements asStatements(Expression effect) {
  if (isNothing(effect))
    return {};
  Expressions &parts = effect.operands;
  if (effect.kind == Expression::Kind::Conditional && effect.type.kind == Type::Kind::Void)
    return {makeIf(std::move(parts[0]), asStatements(std::move(parts[1])),
                   asStatements(std::move(parts[2])))};
  if (effect.kind != Expression::Kind::Binary || effect.text != ",")
    return {makeEvaluate(std::move(effect))};
  Statements list = asStatements(std::move(parts[0]));
  llvm::append_range(list, asStatements(std::move(parts[1])));
  return list;
}

/// A macro's `do { ... } while (0)`.
bool runsOnce(const DoStmt &loop) {
  const auto *condition = dyn_cast<IntegerLiteral>(loop.getCond()->IgnoreParenImpCasts());
  return condition && condition->getValue() == 0 &&
         !contains(loop.getBody(), llvm::IsaPred<BreakStmt, ContinueStmt>);
}

/// Whether it names one object, whatever a loop's body does.
bool isFixed(const Expr &object) {
  const Expr &bare = *object.IgnoreParenImpCasts();
  const auto *access = dyn_cast<MemberExpr>(&bare);
  if (!access)
    return isa<DeclRefExpr>(bare);
  return access->isArrow() ? isa<CXXThisExpr>(access->getBase()->IgnoreParenImpCasts())
                           : isFixed(*access->getBase());
}

bool isUsedInLambda(const VarDecl &variable, const Stmt *body) {
  const auto isUse = [&](const Stmt &each) {
    return isa<DeclRefExpr>(each) && cast<DeclRefExpr>(each).getDecl() == &variable;
  };
  return contains(
      body, [&](const Stmt &each) { return isa<LambdaExpr>(each) && contains(&each, isUse); });
}

std::string localName(const VarDecl &declaration) {
  if (isa<DecompositionDecl>(declaration))
    return "parts";
  const StringRef name = plainName(declaration);
  if (name.empty())
    return "unused";
  // A range-based loop has __range1, __begin1 and __end1.
  return (declaration.isImplicit() ? name.ltrim('_').rtrim("0123456789") : name).str();
}

} // namespace

void Body::emitUnsupported(std::string what, SourceRange range) {
  emit(makeEvaluate(makeUnsupported(std::move(what), {}, source_.locate(range))));
}

/// C assigns no arrays.
void Body::emitAssignment(Expression place, Expression value) {
  if (!isArray(place.type) || value.kind != Expression::Kind::Aggregate)
    return emit(makeEvaluate(makeAssign(std::move(place), std::move(value))));
  const uint64_t length = place.type.length;
  const Expression zero = makeZero(place.type.element());
  if (length - value.operands.size() <= mostUnrolled) {
    value.operands.resize(length, zero);
  } else {
    const Variable &index = addTemporary("i", integerType());
    Statement loop = makeCountingLoop(index, length);
    loop.body = collect([&] { emitAssignment(makeIndex(place, makeVariable(index)), zero); });
    emit(std::move(loop));
  }
  for (const auto &[index, element] : llvm::enumerate(value.operands))
    emitAssignment(makeIndex(place, makeInteger(index)), std::move(element));
}

Statements Body::collect(llvm::function_ref<void()> lower) {
  Statements list;
  const llvm::SaveAndRestore redirected(out_, &list);
  lower();
  return list;
}

Statements Body::bodyOf(const Stmt *statement) {
  return collect([&] {
    if (statement)
      addContents(*statement);
  });
}

void Body::addContents(const Stmt &statement) {
  const auto *block = dyn_cast<CompoundStmt>(&statement);
  if (!block)
    return addCommented(statement);
  for (const Stmt *each : block->body())
    addCommented(*each);
  if (Comments last = comments_.takeBefore(block->getRBracLoc()); !last.before.empty())
    emit(commentOnly(std::move(last)));
}

void Body::addCommented(const Stmt &statement) {
  Comments comments = comments_.takeBefore(statement.getBeginLoc());
  Statements list = collect([&] { add(statement); });
  if (isa<Expr, DeclStmt, ReturnStmt, BreakStmt, ContinueStmt, AsmStmt>(statement))
    comments_.takeThrough(statement.getEndLoc(), comments);
  // What was said of a declaration goes with it.
  if (!list.empty() || !isa<DeclStmt>(statement))
    attach(std::move(comments), list);
  for (Statement &each : list) {
    if (each.place.empty())
      each.place = source_.locate(statement.getSourceRange());
    emit(std::move(each));
  }
}

/// In a block only if it declares something.
void Body::addScope(Statements body) {
  if (declaresAny(body))
    emit({.body = std::move(body)});
  else
    llvm::append_range(*out_, body);
}

void Body::add(const Stmt &statement) {
  canHoist_ = true;
  if (const auto *expression = dyn_cast<Expr>(&statement))
    return llvm::append_range(*out_, asStatements(discarded(*expression)));
  const auto loop = [&](Kind kind, const auto &written, const Stmt *start, const Expr *step) {
    addLoop(kind, start, written.getCond(), step, [&] { return bodyOf(written.getBody()); });
  };
  switch (statement.getStmtClass()) {
  case Stmt::NullStmtClass:
    return;
  case Stmt::CompoundStmtClass:
    if (Statements body = bodyOf(&statement); !body.empty())
      emit({.body = std::move(body)});
    return;
  case Stmt::DeclStmtClass:
    for (const Decl *declaration : cast<DeclStmt>(statement).decls())
      if (const auto *variable = dyn_cast<VarDecl>(declaration))
        declare(*variable);
    return;
  case Stmt::IfStmtClass:
    return addIf(cast<IfStmt>(statement));
  case Stmt::ForStmtClass:
    if (const auto &written = cast<ForStmt>(statement); !written.getConditionVariable())
      return loop(Kind::For, written, written.getInit(), written.getInc());
    return emitUnsupported("a declaration as a loop's condition", statement.getBeginLoc());
  case Stmt::WhileStmtClass:
    if (const auto &written = cast<WhileStmt>(statement); !written.getConditionVariable())
      return loop(Kind::While, written, nullptr, nullptr);
    return addDeclaringWhile(cast<WhileStmt>(statement));
  case Stmt::DoStmtClass:
    if (runsOnce(cast<DoStmt>(statement)))
      return addScope(bodyOf(cast<DoStmt>(statement).getBody()));
    return loop(Kind::DoWhile, cast<DoStmt>(statement), nullptr, nullptr);
  case Stmt::CXXForRangeStmtClass:
    return addRangeLoop(cast<CXXForRangeStmt>(statement));
  case Stmt::SwitchStmtClass:
    return addSwitch(cast<SwitchStmt>(statement));
  case Stmt::BreakStmtClass:
    return emit(makeStatement(Kind::Break));
  case Stmt::ContinueStmtClass:
    return emit(makeStatement(Kind::Continue));
  case Stmt::ReturnStmtClass:
    return addReturn(cast<ReturnStmt>(statement));
  case Stmt::AttributedStmtClass:
    return addAttributed(cast<AttributedStmt>(statement));
  case Stmt::LabelStmtClass:
    return add(*cast<LabelStmt>(statement).getSubStmt());
  case Stmt::GCCAsmStmtClass:
    return emitUnsupported("inline PTX", statement.getSourceRange());
  case Stmt::GotoStmtClass:
  case Stmt::IndirectGotoStmtClass:
    return emitUnsupported("goto", statement.getSourceRange());
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
    return emitUnsupported("a case label inside another statement", statement.getBeginLoc());
  default:
    return emitUnsupported(std::string("a ") + statement.getStmtClassName(),
                           statement.getBeginLoc());
  }
}

void Body::addIf(const IfStmt &statement) {
  Statements list = collect([&] {
    for (const Stmt *start :
         {statement.getInit(), (const Stmt *)statement.getConditionVariableDeclStmt()})
      if (start)
        add(*start);
    canHoist_ = true;
    if (statement.isConsteval())
      return addScope(
          bodyOf(statement.isNegatedConsteval() ? statement.getThen() : statement.getElse()));
    const std::optional<bool> choice =
        statement.isConstexpr() ? statement.getCond()->EvaluateKnownConstInt(source_.context) != 0
                                : decided(*statement.getCond());
    if (!choice) {
      Expression condition = value(*statement.getCond());
      Statements body = bodyOf(statement.getThen());
      return emit(makeIf(std::move(condition), std::move(body), bodyOf(statement.getElse())));
    }
    if (!*choice)
      comments_.takeBefore(statement.getElse() ? statement.getElseLoc() : statement.getEndLoc());
    addScope(bodyOf(*choice ? statement.getThen() : statement.getElse()));
    comments_.takeBefore(statement.getEndLoc());
  });
  if (statement.getInit() || statement.getConditionVariable())
    addScope(std::move(list));
  else
    llvm::append_range(*out_, list);
}

void Body::addLoop(Kind kind, const Stmt *start, const Expr *condition, const Expr *step,
                   llvm::function_ref<Statements()> body) {
  Statement loop = makeStatement(kind);
  if (start)
    loop.start = collect([&] { add(*start); });
  canHoist_ = false;
  if (condition)
    loop.value = value(*condition);
  if (step)
    loop.step = discarded(*step);
  loop.body = body();
  emit(std::move(loop));
}

void Body::addDeclaringWhile(const WhileStmt &statement) {
  Statement loop = makeStatement(Kind::While, makeBool(true));
  loop.body = collect([&] {
    declare(*statement.getConditionVariable());
    emit(makeIf(makeNot(value(*statement.getCond())), {makeStatement(Kind::Break)}));
    addContents(*statement.getBody());
  });
  emit(std::move(loop));
}

void Body::addRangeLoop(const CXXForRangeStmt &loop) {
  const auto body = [&] {
    return collect([&] {
      declare(*loop.getLoopVariable());
      addContents(*loop.getBody());
    });
  };
  addScope(collect([&] {
    if (loop.getInit())
      add(*loop.getInit());
    canHoist_ = true;
    const Expr &range = *loop.getRangeInit();
    if (!range.getType()->isConstantArrayType()) {
      for (const Stmt *start : {loop.getRangeStmt(), loop.getBeginStmt(), loop.getEndStmt()})
        add(*start);
      return addLoop(Kind::For, nullptr, loop.getCond(), loop.getInc(), body);
    }
    Expression array = place(range);
    const uint64_t length = array.type.length;
    if (!isFixed(range)) {
      Steps now{.canHoist = true};
      const Type pointer = pointerTo(array.type.element());
      array = keep(now, makeCast(std::move(array), pointer), "elements");
    }
    const Variable &index = addTemporary("i", integerType());
    places_[loop.getBeginStmt()->getSingleDecl()] =
        makeAddressOf(makeIndex(std::move(array), makeVariable(index)));
    Statement counting = makeCountingLoop(index, length);
    counting.body = body();
    emit(std::move(counting));
  }));
}

void Body::addLabelled(const Stmt &statement) {
  const auto *label = dyn_cast<SwitchCase>(&statement);
  if (!label) {
    Statements list = collect([&] { addCommented(statement); });
    return isa<DeclStmt>(statement) ? llvm::append_range(*out_, list) : addScope(std::move(list));
  }
  Statement made = makeStatement(Kind::Case);
  made.comments = comments_.takeBefore(label->getBeginLoc());
  comments_.takeThrough(label->getColonLoc(), made.comments);
  made.place = source_.locate(label->getKeywordLoc());
  if (const auto *choice = dyn_cast<CaseStmt>(label)) {
    const Expr &written = *choice->getLHS();
    const Expr &bare = *written.IgnoreParenImpCasts();
    const auto *reference = dyn_cast<DeclRefExpr>(&bare);
    const std::optional<Expression> name = reference && !bare.getBeginLoc().isMacroID()
                                               ? source_.namedConstant(*reference->getDecl())
                                               : source_.macroConstant(bare);
    made.value = source_.folded(written);
    if (!made.value || choice->caseStmtIsGNURange())
      return emitUnsupported("a range of cases", written.getSourceRange());
    if (name && name->integer == made.value->integer) {
      made.value->kind = name->kind;
      made.value->text = name->text;
    }
  }
  emit(std::move(made));
  addLabelled(*label->getSubStmt());
}

void Body::addSwitch(const SwitchStmt &statement) {
  addScope(collect([&] {
    if (statement.getInit())
      add(*statement.getInit());
    if (statement.getConditionVariable())
      declare(*statement.getConditionVariable());
    canHoist_ = true;
    Statement made = makeStatement(Kind::Switch, value(*statement.getCond()));
    made.body = collect([&] {
      const auto *block = dyn_cast<CompoundStmt>(statement.getBody());
      if (!block)
        return addLabelled(*statement.getBody());
      for (const Stmt *each : block->body())
        addLabelled(*each);
    });
    emit(std::move(made));
  }));
}

void Body::addReturn(const ReturnStmt &statement) {
  const Expr *result = statement.getRetValue();
  if (result && function_.result.kind != Type::Kind::Void && !result->getType()->isVoidType()) {
    // The copy of a returned variable is elided.
    if (const VarDecl *returned = statement.getNRVOCandidate();
        returned && returned->isNRVOVariable() && places_.contains(returned))
      return emit(makeStatement(Kind::Return, places_[returned]));
    return emit(makeStatement(Kind::Return, initialiserFor(declaration_.getReturnType(), *result)));
  }
  if (result)
    add(*result);
  emit(makeStatement(Kind::Return, isa<CXXConstructorDecl>(declaration_) ? self_ : std::nullopt));
}

void Body::addAttributed(const AttributedStmt &statement) {
  add(*statement.getSubStmt());
  if (out_->empty() || out_->back().kind < Kind::For || out_->back().kind > Kind::DoWhile)
    return;
  for (const Attr *attribute : statement.getAttrs()) {
    const auto *hint = dyn_cast<LoopHintAttr>(attribute);
    if (hint && hint->getOption() == LoopHintAttr::Unroll)
      out_->back().unroll = hint->getState() == LoopHintAttr::Disable ? 1 : 0;
    else if (hint && hint->getOption() == LoopHintAttr::UnrollCount)
      out_->back().unroll = source_.folded(*hint->getValue()).value_or(Expression()).integer;
  }
}

bool Body::needsNoInitialiser(const Expr *initialiser) const {
  const auto *construction = dyn_cast_or_null<CXXConstructExpr>(initialiser);
  if (!construction)
    return !initialiser;
  return construction->getNumArgs() == 0 && !construction->requiresZeroInitialization() &&
         source_.sema.CUDA().isEmptyConstructor(construction->getLocation(),
                                                construction->getConstructor());
}

Variable &Body::bind(const VarDecl &declaration, bool isByValue) {
  Variable &variable = linker_.addLocal(localName(declaration), {});
  source_.describe(declaration, variable);
  if (declaration.isStaticLocal() && !declaration.hasAttr<CUDASharedAttr>())
    variable.space = Space::Private;
  if (isByValue)
    variable.type = Type(variable.type.element());
  const bool isReference = declaration.getType()->isReferenceType() && !isByValue;
  places_[&declaration] =
      isReference ? makeDereference(makeVariable(variable)) : makeVariable(variable);
  return variable;
}

void Body::declare(const VarDecl &declaration) {
  canHoist_ = true;
  const QualType type = declaration.getType();
  const Expr *initialiser = declaration.getInit();
  if (isErased(type))
    return initialiser ? add(*initialiser) : void();
  if (const Type lowered = source_.typeOf(type); !unknownPartOf(lowered).empty())
    return emitUnsupported(unknownPartOf(lowered).str(), declaration.getLocation());
  if (declaration.hasAttr<CUDASharedAttr>()) {
    // An invalid one has given way to a twin with no constructor. Those that no statement declares
    // become globals where they are used.
    if (!declaration.isInvalidDecl() && !isUsedInLambda(declaration, declaration_.getBody()))
      emit(makeDeclare(bind(declaration)));
    return;
  }
  if (!declaration.hasLocalStorage()) {
    if (std::optional<Expression> number = source_.constantValue(declaration);
        number && declaration.isStaticLocal())
      emit(makeDeclare(bind(declaration), std::move(number)));
    return;
  }
  if (needsDestruction(type))
    emitUnsupported("a destructor", declaration.getLocation());

  // A reference to a temporary is the temporary's variable.
  const Expr *bare = initialiser;
  if (const auto *full = dyn_cast_or_null<ExprWithCleanups>(bare))
    bare = full->getSubExpr();
  const bool isByValue = type->isReferenceType() && isa_and_present<MaterializeTemporaryExpr>(bare);
  const Variable &variable = bind(declaration, isByValue);
  std::optional<Expression> first;
  // It may be made by functions that only the host or the compiler can run.
  if (declaration.isConstexpr() && contains(initialiser, llvm::IsaPred<CallExpr>))
    first = source_.constantValue(declaration);
  if (!first && !needsNoInitialiser(initialiser))
    first = isByValue ? value(*initialiser) : initialiserFor(type, *initialiser);
  Statement made = makeDeclare(variable, std::move(first));
  made.place = variable.place;
  emit(std::move(made));
}

} // namespace opencuda::migrate::device
