#include "offload/codegen/CallerLines.h"

#include "offload/codegen/Passes.h"
#include "offload/image/LibraryHeaders.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Path.h>

namespace opencuda::codegen {
namespace {

/// Clang moves the part that a path shares with the working folder into the directory.
bool isLibrary(const llvm::DIFile &file) {
  const llvm::StringRef name = file.getFilename();
  return image::isLibraryHeader(
      llvm::sys::path::is_absolute(name) ? name.str() : (file.getDirectory() + "/" + name).str());
}

} // namespace

void attributeToCallers(llvm::Module &module) {
  llvm::DenseMap<const llvm::DIFile *, bool> libraries;
  const auto inLibrary = [&](const llvm::DIFile *file) {
    const auto [entry, isNew] = libraries.try_emplace(file);
    return isNew ? entry->second = file && isLibrary(*file) : entry->second;
  };
  for (llvm::Function &function : tracked(module))
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
      const llvm::DILocation *location = instruction.getDebugLoc();
      while (location && inLibrary(location->getFile()))
        location = location->getInlinedAt();
      if (location)
        instruction.setDebugLoc(location);
    }
}

} // namespace opencuda::codegen
