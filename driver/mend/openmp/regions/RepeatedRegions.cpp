// Clang: generates some code twice on the host, such as the constructor of a class with a virtual
//   base, or the body of a `target data` with `if` and `use_device_ptr`. A target region in it then
//   gets two names, and only one kernel. One in an abstract class's constructor gets no kernel.
// Right: each region has one kernel, however often it is generated.
// Test: tests/programs/openmp/virtual_functions
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Kernels.h"

#include <map>

namespace opencuda::mend {

using namespace clang;

extern const Mend repeatedRegions = {};

void outlineOnce(const OMPExecutableDirective &target, StringRef parent, llvm::Function *&function,
                 llvm::Constant *&id, llvm::function_ref<void()> outline) {
  thread_local std::map<std::pair<const Stmt *, std::string>,
                        std::pair<llvm::Function *, llvm::Constant *>>
      outlined;
  const auto [known, isNew] = outlined.try_emplace({&target, parent.str()});
  if (isNew || !repeatedRegions.isOn()) {
    outline();
    known->second = {function, id};
  }
  std::tie(function, id) = known->second;
}

GlobalDecl namesakeOfRegions(GlobalDecl function) {
  // The host names them after the version for complete objects, which an abstract class lacks.
  return isa<CXXConstructorDecl>(function.getDecl()) && repeatedRegions.isOn()
             ? function.getWithCtorType(Ctor_Complete)
             : function;
}

} // namespace opencuda::mend
