// What UpdateLengths.cpp and UpdateShapes.cpp need of ShapedSections.cpp.
#pragma once

#include "driver/mend/openmp/hooks/Expressions.h"

namespace opencuda::mend {

/// The base of a section or subscript. In `to` or `from`, a shaped pointer becomes an array.
clang::Expr *shapeAsArray(clang::ASTContext &context, clang::Expr *base);

/// Whether the item is a section or an element of a shaped pointer.
bool isPartOfShape(const clang::Expr *item);

/// The same array or element, as an ordinary expression for the code generator.
clang::Expr *withShapeAsCast(const Expressions &make, clang::Expr *part);

} // namespace opencuda::mend
