#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>

namespace opencuda::mend {

/// A call of `void symbol()`, which throws nothing.
inline clang::Stmt *callRuntime(clang::ASTContext &context, llvm::StringRef symbol,
                                clang::SourceLocation location) {
  using namespace clang;
  const QualType type = context.getFunctionType(context.VoidTy, {}, {});
  auto *function =
      FunctionDecl::Create(context, context.getTranslationUnitDecl(), location, location,
                           &context.Idents.get(symbol), type, nullptr, SC_Extern);
  function->addAttr(AsmLabelAttr::CreateImplicit(context, symbol));
  function->addAttr(NoThrowAttr::CreateImplicit(context));
  Expr *callee = new (context) DeclRefExpr(context, function, false, type, VK_LValue, location);
  callee = ImplicitCastExpr::Create(context, context.getPointerType(type),
                                    CK_FunctionToPointerDecay, callee, nullptr, VK_PRValue, {});
  return CallExpr::Create(context, callee, {}, context.VoidTy, VK_PRValue, location, {});
}

} // namespace opencuda::mend
