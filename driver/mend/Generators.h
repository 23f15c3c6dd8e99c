// Clang does not install the headers of its code generator. These stand for its types in the
// signatures of the functions that mends replace or call.
#pragma once

namespace opencuda::mend {

struct ModuleGenerator;   ///< CodeGenModule
struct FunctionGenerator; ///< CodeGenFunction
struct OpenMPGenerator;   ///< CGOpenMPRuntime
struct RegionBody;        ///< RegionCodeGenTy

} // namespace opencuda::mend
