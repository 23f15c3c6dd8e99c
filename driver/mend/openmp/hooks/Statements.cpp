// Follows the code generator through the directives that have no parallel region of their own.
#include "driver/mend/openmp/hooks/Statements.h"

#include "driver/mend/Mend.h"

namespace opencuda::mend {

using Generate = void (*)(FunctionGenerator &, const clang::OMPExecutableDirective &);

/// The numbers are the lengths of the two names in the mangled symbol.
#define FOLLOW(Kind, functionLength, classLength)                                                  \
  REPLACE_IN_CLANG(generate##Kind, Generate(),                                                     \
                   "_ZN5clang7CodeGen15CodeGenFunction" #functionLength "EmitOMP" #Kind            \
                   "DirectiveERKNS_" #classLength "OMP" #Kind "DirectiveE");                       \
  void generate##Kind(FunctionGenerator &function,                                                 \
                      const clang::OMPExecutableDirective &directive) {                            \
    declareLastMembers(function, directive);                                                       \
    withPrivateGlobals(directive, [&] { generate##Kind##InClang(function, directive); });          \
  }

FOLLOW(Distribute, 26, 22)
FOLLOW(For, 19, 15)
FOLLOW(Sections, 24, 20)
FOLLOW(Single, 22, 18)
FOLLOW(Task, 20, 16)
FOLLOW(TaskLoop, 24, 20)
FOLLOW(TaskLoopSimd, 28, 24)
FOLLOW(MaskedTaskLoop, 30, 26)
FOLLOW(MaskedTaskLoopSimd, 34, 30)
FOLLOW(MasterTaskLoop, 30, 26)
FOLLOW(MasterTaskLoopSimd, 34, 30)

} // namespace opencuda::mend
