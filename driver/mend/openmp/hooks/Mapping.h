// What the mends of map, to, from and the device address clauses share.
#pragma once

#include "driver/mend/Generators.h"

#include <clang/AST/StmtOpenMP.h>

namespace opencuda::mend {

/// Outside templates, these have one element for each item of the clause.
struct MapItems {
  llvm::SmallVector<clang::Expr *> items;
  llvm::SmallVector<clang::ValueDecl *> variables;
  llvm::SmallVector<clang::OMPClauseMappableExprCommon::MappableExprComponentList> lists;
  llvm::SmallVector<clang::Expr *> mappers;
};

template <typename Clause> bool hasMappers(const Clause &clause) {
  return llvm::any_of(clause.mapperlists(), std::identity());
}

/// The clause that is being parsed or instantiated, or OMPC_unknown.
clang::OpenMPClauseKind currentClause();

/// Whether the section is a subscript, or has the constant length 1.
bool takesOne(const clang::ASTContext &context, const clang::ArraySectionExpr &section);

/// A clause that Sema does not check or hear of.
clang::OMPClause *
makeMapClause(const clang::ASTContext &context, const MapItems &map,
              clang::OpenMPMapClauseKind type,
              clang::OpenMPMapModifierKind modifier = clang::OMPC_MAP_MODIFIER_unknown);

/// There may be more of them than the directive was made with.
void setClauses(const clang::ASTContext &context, const clang::OMPExecutableDirective &directive,
                llvm::ArrayRef<clang::OMPClause *> clauses);

void removeClauses(const clang::OMPExecutableDirective &directive, clang::OpenMPClauseKind kind);

/// The generator keeps items of different variables in order, and does not look into an item that
/// is all of its variable. So an item of ours gets a variable of its own, which is never emitted.
clang::ValueDecl *variableOfItsOwn(clang::ASTContext &context, clang::SourceLocation location);

/// A clause for the code generator, which maps whatever storage `item` designates.
clang::OMPClause *
mapOfExpression(clang::ASTContext &context, clang::Expr *item, clang::Expr *mapper,
                clang::OpenMPMapClauseKind type,
                clang::OpenMPMapModifierKind modifier = clang::OMPC_MAP_MODIFIER_unknown);

/// The same update for the code generator, without its iterator modifiers.
clang::OMPTargetUpdateDirective *
withShapesSpelledOut(const clang::OMPTargetUpdateDirective &update);

/// The iterator modifier of a `to` or `from` clause, or null.
clang::Expr *iteratorsOf(const clang::OMPClause *clause);

// The mends' steps, in the order in which Mapping.cpp calls them. As a map clause is made:
void refuseIterators(const clang::ASTContext &context, const clang::Expr *iterators);
void groupByVariable(MapItems &clause);
void completeMappers(llvm::ArrayRef<clang::Expr *> items,
                     llvm::MutableArrayRef<clang::Expr *> mappers, clang::OpenMPClauseKind clause);
void dropInnerSections(const clang::ASTContext &context, MapItems &clause);
void takeWholeRows(const clang::ASTContext &context, MapItems &clause);
void stepPastReferences(const clang::ASTContext &context, MapItems &clause);
// As Sema starts to check an item of a map, to or from clause, and at the end of any clause:
void refuseOperators(const clang::Expr &item);
void isolateUpdatedItem();
void endIsolation();
// As Sema decides whether to capture a variable:
bool wouldOnlyLambdaCapture(const clang::ValueDecl *declaration);
bool mustCaptureReference(const clang::ValueDecl *variable);
bool mustCaptureInTask(const clang::ValueDecl *declaration);
clang::VarDecl *copyOfReducedMember(const clang::ValueDecl *member);
// Before the host's code for a target region is generated:
void mapBasePointers(const clang::OMPExecutableDirective &target);
void mapInReductions(const clang::OMPExecutableDirective &directive);
void separateMappedItems(const clang::OMPExecutableDirective &directive);
void passDeviceAddresses(FunctionGenerator &function,
                         const clang::OMPExecutableDirective &directive);
void addImplicitMaps(const clang::OMPExecutableDirective &directive);

} // namespace opencuda::mend
