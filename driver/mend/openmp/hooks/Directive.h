// Lets mends follow a directive through the parser, add clauses to it as if the user had written
// them after the others, and change what Clang makes of it.
#pragma once

#include <clang/AST/StmtOpenMP.h>
#include <clang/Sema/SemaOpenMP.h>

namespace opencuda::mend {

/// A directive that is being parsed. One in a template comes again for each instance, with what was
/// added among its written clauses.
struct Directive {
  clang::SemaOpenMP &sema;
  clang::OpenMPDirectiveKind kind;
  clang::SourceLocation location;
  /// Where it stands: a function, or the captured region of another directive.
  clang::DeclContext *context;
  /// The directive around it in the same function, or null.
  Directive *parent;
  /// How many directives are around it.
  unsigned level = parent ? parent->level + 1 : 0;
  /// All of them once the body has been read. Until then those that take a list of variables, and
  /// in an instance only the kinds that Directive.cpp follows.
  llvm::SmallVector<clang::OMPClause *> written = {};
  llvm::SmallVector<clang::OMPClause *> added = {};
  /// References that take the place of structured bindings, each with its binding.
  llvm::SmallVector<std::pair<clang::VarDecl *, clang::BindingDecl *>, 0> standIns = {};
  /// Those that `uses_allocators` makes from traits.
  llvm::SmallVector<const clang::ValueDecl *, 0> allocators = {};
  /// For `teams`, the reductions of the `loop` constructs that bind to it.
  llvm::SmallVector<clang::OMPReductionClause *, 0> loopReductions = {};

  template <typename Clause> auto clauses() const {
    return llvm::map_range(llvm::make_filter_range(written, llvm::IsaPred<Clause>),
                           llvm::CastTo<Clause>);
  }

  void addMap(clang::OpenMPMapClauseKind type, llvm::ArrayRef<clang::Expr *> items);
};

/// The variable or data member that an item of a clause is, or is a part of; or null. In a
/// data-sharing clause outside templates, Clang puts a reference of its own in place of a member.
const clang::ValueDecl *variableOf(const clang::Expr *item);

/// The innermost directive that is being parsed in the current function, or null.
Directive *currentDirective();

/// Whether the directive, which may be null, is a target construct or inside one.
bool isInTarget(const Directive *directive);

/// Whether `test` holds for `code` or anything in it, the bodies of directives included.
bool contains(const clang::Stmt *code, llvm::function_ref<bool(const clang::Stmt &)> test);

/// Whether the program's own code may run in this call, and not only a system library's.
bool callsProgram(const clang::Stmt &statement);

// The mends' steps, in the order in which Directive.cpp calls them. Before the clauses:
void standInForBindings(Directive &directive, clang::Scope &scope);
// Around the making of a reduction clause:
clang::OMPClause *withItemsShared(llvm::ArrayRef<clang::Expr *> items,
                                  llvm::function_ref<clang::OMPClause *()> makeClause);
// Before the body. The last returns whether it has opened the body's captured region itself.
void hideCopiedDeclarations(const Directive &directive);
void mapLastValues(Directive &directive);
bool openLoopInTeams(Directive &directive, clang::Scope *scope);
// After the body:
void restoreDeclarations(const Directive &directive);
void copyBoundsOfSections(Directive &directive, const clang::Stmt *body);
void keepChunksInOrder(Directive &directive);
void refuseUntrackedAssignments(const Directive &directive);
// In place of Clang's making of the statement, unless it returns an unset result:
clang::StmtResult makeTeamsLoop(Directive &directive, clang::Stmt *body, clang::SourceLocation end);
// On the finished statement:
void refuseSegmentVariables(const clang::OMPExecutableDirective &made);
void mapNamedCaptures(const Directive &directive, clang::OMPExecutableDirective &made);
void shareCopiesOfTarget(Directive &directive, clang::OMPExecutableDirective &made);
void passCopiesOfTeam(clang::OMPExecutableDirective &made);
void trackInnerAssignments(const Directive &directive, clang::OMPExecutableDirective &made);
void captureForInnerLambdas(Directive &directive, const clang::Stmt *made);
clang::Stmt *declareStandIns(Directive &directive, clang::Stmt *made);

/// Has Clang make the statement, as a directive of this kind and with all its clauses.
clang::StmtResult makeAs(clang::OpenMPDirectiveKind kind, const Directive &directive,
                         clang::Stmt *body, clang::SourceLocation end);

} // namespace opencuda::mend
