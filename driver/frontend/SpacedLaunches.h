// Visual Studio's formatter writes a launch as `kernel << <grid, block >> > (x)`, which nvcc
// accepts.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

namespace opencuda {

/// Shows .cu and .cuh files with those brackets closed up. Every other byte keeps its place.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
closeUpLaunches(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files);

} // namespace opencuda
