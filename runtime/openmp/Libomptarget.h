// libomptarget maps data and shapes launches, but must not choose devices or images. So it never
// sees a driver or a real image: it is given the facade (facade/Facade.h), and carriers.
#pragma once

#include "runtime/openmp/Abi.h"

namespace opencuda::openmp {

/// The first call puts libomptarget on the facade.
void registerWithLibomptarget(Descriptor &descriptor);

void *findInLibomptarget(const char *name);

/// libomptarget's own definition of an entry point that we define too.
#define IN_LIBOMPTARGET(name)                                                                      \
  [] {                                                                                             \
    static const auto original =                                                                   \
        reinterpret_cast<decltype(&(name))>(opencuda::openmp::findInLibomptarget(#name));          \
    return original;                                                                               \
  }()

} // namespace opencuda::openmp
