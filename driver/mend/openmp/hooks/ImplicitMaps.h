// Gives a target region the maps that OpenMP implies and Clang leaves out. Only the host's code
// generator sees them, and they do not change the kernel's parameters.
#pragma once

#include "driver/mend/openmp/hooks/Expressions.h"

#include <clang/AST/StmtOpenMP.h>

namespace opencuda::mend {

struct ImplicitMaps {
  const clang::OMPExecutableDirective &directive;
  const clang::CapturedStmt &region = *directive.getCapturedStmt(llvm::omp::OMPD_target);
  const Expressions make{region.getCapturedDecl()->getASTContext(), directive.getBeginLoc()};
  llvm::SmallVector<clang::OMPClause *> added = {};

  /// Maps `address[:1]`, unless a part of it is mapped already.
  void mapObjectAt(clang::Expr *address, clang::OpenMPMapClauseKind type);
  /// Maps `address[index][:0]` as if `address` pointed at pointers. If the pointer and its data are
  /// both on the device, that attaches them. Otherwise the pointer keeps its value.
  void attachPointerAt(clang::Expr *address, int index = 0);
};

/// Attaches the pointer members that `code` reads through `this`, for which `object` stands.
void attachMemberPointers(ImplicitMaps &maps, const clang::Stmt *code, clang::Expr *object);

// The mends' steps, in the order in which ImplicitMaps.cpp calls them.
void mapMembersInInnerClauses(ImplicitMaps &maps);
void mapThisObject(ImplicitMaps &maps);
void mapCapturesOfClosures(ImplicitMaps &maps);

} // namespace opencuda::mend
