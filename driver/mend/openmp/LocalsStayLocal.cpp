// Clang: moves each local variable that other threads might use to memory from the device runtime,
//   and gets that wrong for references and for pointers to arrays of variable length.
// Right: they stay on the stack. The device link sees the whole program, and places them itself.
// Test: tests/programs/openmp/captures.cpp
#include "driver/mend/Mend.h"

namespace clang {
class Decl;
}

namespace opencuda::mend {

extern const Mend localsStayLocal = {};

/// Clang does not install the headers of its code generator.
struct OpenMPGenerator;
struct FunctionGenerator;
using FindEscapes = void (*)(OpenMPGenerator &, FunctionGenerator &, const clang::Decl *);

REPLACE_IN_CLANG(findEscapes, FindEscapes(),
                 "_ZN5clang7CodeGen18CGOpenMPRuntimeGPU18emitFunctionPrologERNS0_"
                 "15CodeGenFunctionEPKNS_4DeclE");

void findEscapes(OpenMPGenerator &generator, FunctionGenerator &function,
                 const clang::Decl *declaration) {
  if (!localsStayLocal.isOn())
    findEscapesInClang(generator, function, declaration);
}

} // namespace opencuda::mend
