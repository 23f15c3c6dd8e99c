// What the mends of __host__ and __device__ share.
#pragma once

#include <clang/Sema/SemaCUDA.h>

namespace opencuda::mend {

/// As its declaration spells it. Clang also treats constexpr functions as __host__ __device__.
inline clang::CUDAFunctionTarget writtenSpaceOf(const clang::FunctionDecl &function) {
  const auto isWritten = [](const clang::Attr *attribute) {
    return attribute && !attribute->isImplicit();
  };
  using enum clang::CUDAFunctionTarget;
  if (function.hasAttr<clang::CUDAGlobalAttr>())
    return Global;
  if (!isWritten(function.getAttr<clang::CUDADeviceAttr>()))
    return Host;
  return isWritten(function.getAttr<clang::CUDAHostAttr>()) ? HostDevice : Device;
}

/// Whether its declarations differed in their spaces, so that RedeclaredSpace.cpp chose one. The
/// attributes that it adds stand at the function's name.
inline bool hasMergedSpace(const clang::FunctionDecl &function) {
  const clang::FunctionDecl &first = *function.getFirstDecl();
  const auto *device = first.getAttr<clang::CUDADeviceAttr>();
  return device && device->getLocation().isValid() && device->getLocation() == first.getLocation();
}

/// Makes a function __host__ __device__, though it may already be defined for one side.
void widenToBothSides(clang::Sema &sema, clang::FunctionDecl &function);

/// The functions and the patterns of templates that have this one's name and scope, itself too.
inline llvm::SmallVector<clang::FunctionDecl *> overloadsOf(const clang::FunctionDecl &function) {
  llvm::SmallVector<clang::FunctionDecl *> overloads;
  for (clang::NamedDecl *found :
       function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName()))
    if (clang::FunctionDecl *overload = found->getUnderlyingDecl()->getAsFunction())
      overloads.push_back(overload);
  return overloads;
}

} // namespace opencuda::mend
