// Clang: takes each variable-length array for a type of its own in C++, so `int (&r)[n]` cannot be
//   bound to `int a[n]`.
// Right: it can, as with GCC and as C compares such types.
// Test: tests/programs/openmp/host_member_sections.cpp
#include "driver/mend/Mend.h"

#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend arrayReferences = {};

namespace {

bool differOnlyInVariableLengths(const ASTContext &context, QualType one, QualType other) {
  const ArrayType *first = context.getAsArrayType(one), *second = context.getAsArrayType(other);
  if (!first || !second || !one->isVariablyModifiedType())
    return context.hasSameType(one, other);
  return isa<VariableArrayType>(first) && isa<VariableArrayType>(second) &&
         differOnlyInVariableLengths(context, first->getElementType(), second->getElementType());
}

} // namespace

REPLACE_IN_CLANG(compareForBinding, &Sema::CompareReferenceRelationship,
                 "_ZN5clang4Sema28CompareReferenceRelationshipENS_14SourceLocationENS_8QualTypeES2_"
                 "PNS0_25ReferenceConversionsScope20ReferenceConversionsE");

Sema::ReferenceCompareResult compareForBinding(Sema &sema, SourceLocation location,
                                               QualType referred, QualType object,
                                               Sema::ReferenceConversions *conversions) {
  const bool isAlike = referred->isVariableArrayType() && sema.getLangOpts().OpenMP &&
                       differOnlyInVariableLengths(sema.Context, referred, object) &&
                       arrayReferences.isOn();
  return compareForBindingInClang(sema, location, referred, isAlike ? referred : object,
                                  conversions);
}

} // namespace opencuda::mend
