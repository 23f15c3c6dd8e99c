// Clang's types for the code inside a construct, which mends wrap to add code of their own.
#pragma once

#include "driver/mend/Generators.h"

namespace opencuda::mend {

/// Clang's PrePostActionTy, which generates what comes before and after a region's code.
struct RegionBrackets {
  virtual void enter(FunctionGenerator &) = 0;
  virtual void exit(FunctionGenerator &) = 0;
  virtual ~RegionBrackets() = default;
};

/// Clang's RegionCodeGenTy. It has room for one pair of brackets, which a kernel's start and end
/// take.
struct RegionBody {
  const void *closure;
  void (*generate)(const void *closure, FunctionGenerator &, RegionBrackets &);
  RegionBrackets *brackets;
};

} // namespace opencuda::mend
