// Clang: refuses `declare mapper` for a type that depends on a template parameter.
// Right: the type is checked in each instance.
// Test: tests/programs/openmp/host_mappers.cpp
#include "driver/mend/Mend.h"

#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend mappersInTemplates = {};

REPLACE_IN_CLANG(checkMapperType, &SemaOpenMP::ActOnOpenMPDeclareMapperType,
                 "_ZN5clang10SemaOpenMP28ActOnOpenMPDeclareMapperTypeENS_14SourceLocationENS_"
                 "12ActionResultINS_9OpaquePtrINS_8QualTypeEEELb0EEE");

QualType checkMapperType(SemaOpenMP &sema, SourceLocation location, TypeResult written) {
  const QualType type = Sema::GetTypeFromParser(written.get());
  return type->isDependentType() && mappersInTemplates.isOn()
             ? type
             : checkMapperTypeInClang(sema, location, written);
}

} // namespace opencuda::mend
