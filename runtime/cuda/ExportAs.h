#pragma once

#include "runtime/cuda/Status.h"

// A template cannot have a C name, but an indirect function can resolve to one. That takes the
// parameters from NVIDIA's declaration instead of repeating them.
#define EXPORT_AS(exported, model, implementation)                                                 \
  extern "C" decltype(&(model)) resolve_##exported() { return implementation; }                    \
  OPENCUDA_CUDART_API decltype(model)(exported) __attribute__((ifunc("resolve_" #exported)));
