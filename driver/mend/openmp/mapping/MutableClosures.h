// The step of MutableClosures.cpp.
#pragma once

#include "driver/mend/openmp/hooks/Directive.h"

namespace opencuda::mend {

void mapMutableClosures(const Directive &directive, clang::OMPExecutableDirective &made);

} // namespace opencuda::mend
