// Makes a context current for a while, without disturbing the one that the thread had.
#pragma once

#include "runtime/loader/Driver.h"

namespace opencuda::loader {

class ContextScope {
public:
  explicit ContextScope(CUcontext context) : status_(driver().cuCtxPushCurrent(context)) {}
  ~ContextScope() {
    CUcontext popped = nullptr;
    if (status_ == CUDA_SUCCESS)
      driver().cuCtxPopCurrent(&popped);
  }
  ContextScope(const ContextScope &) = delete;
  ContextScope &operator=(const ContextScope &) = delete;

  CUresult status() const { return status_; }

private:
  CUresult status_;
};

} // namespace opencuda::loader
