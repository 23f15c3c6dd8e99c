#include "driver/plan/NvccMacros.h"

#include <llvm/ADT/STLExtras.h>

namespace opencuda {

void hideClangsCudaMacros(ClangLine &line, bool generatesRegions) {
  if (!llvm::is_contained(line.valuesOf("-D"), "__NVCC__"))
    return;
  // The prelude still gets __CUDA__, from __opencuda_macros.h.
  std::vector<std::string> flags{"-U", "__CUDA__", "-U", "__CLANG_RDC__"};
  if (!generatesRegions)
    flags.insert(flags.end(), {"-U", "__NVPTX__", "-U", "__PTX__"});
  // They go first, since some projects define __CUDA__ for their own use.
  line.words.insert(llvm::find(line.words, "-D"), flags.begin(), flags.end());
}

} // namespace opencuda
