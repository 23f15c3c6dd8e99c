// Finding one fact of a program from another.
#pragma once

#include "tools/migrate/model/Queries.h"

namespace opencuda::migrate::sycl {

/// Its definition, if the program has one.
const Variable::Declaration &declarationOf(const Variable &variable);

/// The functions whose text holds a span, the outermost first.
std::vector<FunctionId> functionsAround(const CudaProgram &program, Span span);

/// A function's forms in the device code.
std::vector<const device::Function *> instancesOf(const CudaProgram &program, FunctionId function);

/// `wanted`, or that with a number, such that the function's text does not mention it.
std::string unusedName(const CudaProgram &program, FunctionId function, const std::string &wanted);

/// Shared memory, static or dynamic.
bool isLocalMemory(const Variable &variable);

/// Whether each reference to it has a subscript for every dimension, and none takes an address.
bool isOnlySubscripted(const CudaProgram &program, const Variable &variable);

/// Whether only device code names it, and nothing can change it.
bool isReadOnlyTable(const CudaProgram &program, const Variable &variable);

/// As code does that counts on the lanes of a warp keeping step.
bool writesVolatile(const device::Function &function);

/// 0 for "threadIdx.x", and 2 for "dim3::z" or for a whole "threadIdx".
unsigned axisOf(llvm::StringRef name);

/// Of a type's canonical name.
bool isIntegerName(llvm::StringRef type);

} // namespace opencuda::migrate::sycl
