// What makes a translation a folder that builds by itself.
#pragma once

#include "tools/migrate/model/Target.h"

#include <llvm/Support/Error.h>

namespace opencuda::migrate {

/// With an underscore for each character that make or a shell would act on.
std::string safeForMake(llvm::StringRef path);

/// Does the same to the program's paths, but for the names that an #include line spells.
void makePathsSafe(CudaProgram &program);

/// Adds the target's support files and the Makefile.
llvm::Error addBuildFiles(Translation &translation, const CudaProgram &program,
                          const Target &target, llvm::ArrayRef<std::string> linkFlags);

/// For a folder of several programs.
OutputFile makefileOfFolders(llvm::ArrayRef<std::string> folders);

} // namespace opencuda::migrate
