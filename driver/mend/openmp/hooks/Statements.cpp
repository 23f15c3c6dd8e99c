// Follows the code generator through the directives whose body is not a parallel region.
#include "driver/mend/openmp/hooks/Statements.h"

#include "driver/mend/Mend.h"

namespace opencuda::mend {

using Generate = void (*)(FunctionGenerator &, const clang::OMPExecutableDirective &);

static void follow(FunctionGenerator &function, const clang::OMPExecutableDirective &directive,
                   Generate generate) {
  declareCapturedMembers(function, directive);
  // Each step runs inside the next.
  const auto plain = [&] { generate(function, directive); };
  const auto marked = [&] { withLoopMarked(function, directive, plain); };
  const auto broadcast = [&] { withVariableBroadcasts(function, directive, marked); };
  const auto withCopies = [&] { withVariableTaskItems(directive, broadcast); };
  const auto aligned = [&] { withTrueAlignments(directive, withCopies); };
  withPrivateGlobals(&function, directive, aligned);
}

/// The numbers are the lengths of the two names in the mangled symbol.
#define FOLLOW(Kind, functionLength, classLength)                                                  \
  REPLACE_IN_CLANG(generate##Kind, Generate(),                                                     \
                   "_ZN5clang7CodeGen15CodeGenFunction" #functionLength "EmitOMP" #Kind            \
                   "DirectiveERKNS_" #classLength "OMP" #Kind "DirectiveE");                       \
  void generate##Kind(FunctionGenerator &function,                                                 \
                      const clang::OMPExecutableDirective &directive) {                            \
    follow(function, directive, generate##Kind##InClang);                                          \
  }

FOLLOW(Distribute, 26, 22)
FOLLOW(DistributeSimd, 30, 26)
FOLLOW(For, 19, 15)
FOLLOW(ForSimd, 23, 19)
FOLLOW(GenericLoop, 27, 23)
FOLLOW(Scope, 21, 17)
FOLLOW(Simd, 20, 16)
FOLLOW(Sections, 24, 20)
FOLLOW(Single, 22, 18)
FOLLOW(Task, 20, 16)
FOLLOW(TaskLoop, 24, 20)
FOLLOW(TaskLoopSimd, 28, 24)
FOLLOW(MaskedTaskLoop, 30, 26)
FOLLOW(MaskedTaskLoopSimd, 34, 30)
FOLLOW(MasterTaskLoop, 30, 26)
FOLLOW(MasterTaskLoopSimd, 34, 30)
FOLLOW(ParallelMaskedTaskLoop, 38, 34)
FOLLOW(ParallelMaskedTaskLoopSimd, 42, 38)
FOLLOW(ParallelMasterTaskLoop, 38, 34)
FOLLOW(ParallelMasterTaskLoopSimd, 42, 38)

} // namespace opencuda::mend
