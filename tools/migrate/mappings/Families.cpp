#include "tools/migrate/mappings/Mappings.h"

#include <llvm/ADT/Twine.h>
#include <llvm/Support/Regex.h>

namespace opencuda::migrate {
namespace {

using llvm::StringRef;

/// The first row counts whose pattern a name starts with.
constexpr std::pair<StringRef, StringRef> families[] = {
    {"cublas|CUBLAS", "cuBLAS"},
    {"cufft|CUFFT", "cuFFT"},
    {"curand|CURAND", "cuRAND"},
    {"cusparse|CUSPARSE", "cuSPARSE"},
    {"cusolver|CUSOLVER", "cuSOLVER"},
    {"cudnn|CUDNN", "cuDNN"},
    {"nccl", "NCCL"},
    {"npp|Npp|NPP", "NPP"},
    {"nvrtc|NVRTC", "NVRTC"},
    {"nvtx|nvToolsExt", "NVTX"},
    {"nvml|NVML", "NVML"},
    {"thrust(::|/|$)", "Thrust"},
    {"cub(::|/|$)", "CUB"},
    {"nvcuda|mma\\.h", "the tensor cores' API"},
    {"cuda(::|/|$)", "libcu++"},
    {"cooperative_groups", "cooperative groups"},
    {"cudaGraphics|cudaGL|cuda_gl_interop", "graphics interoperation"},
    {"cudaGraph|cudaStream(Begin|End|Is)Capture|cuda[A-Za-z]+NodeParams", "the graph API"},
    {"tex(1D|2D|3D|Cubemap)|surf(1D|2D|3D|Cubemap)|cuda.*(Texture|Surface|Array|Channel|Resource)|"
     "cuda(AddressMode|FilterMode|ReadMode|BoundaryMode)",
     "the texture and surface API"},
    {"cudaIpc", "the interprocess API"},
    {"cuda\\.h|cu[A-Z]|CU[a-z_]", "the Driver API"},
};

} // namespace

StringRef familyOf(StringRef nameOrHeader) {
  for (const auto &[pattern, family] : families)
    if (llvm::Regex(("^(" + pattern + ")").str()).match(nameOrHeader.trim("<>\"")))
      return family;
  return {};
}

std::string noCounterpart(StringRef nameOrHeader, StringRef targetTitle) {
  const StringRef family = familyOf(nameOrHeader);
  return (nameOrHeader + (family.empty() ? "" : " is part of " + family.str() + ", and") +
          " has no translation to " + targetTitle)
      .str();
}

} // namespace opencuda::migrate
