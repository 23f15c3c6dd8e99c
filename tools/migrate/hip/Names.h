// What HIP calls the things that CUDA declares.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <map>
#include <string>

namespace opencuda::migrate::hip {

/// Names that share a beginning. Each of the words ends both names, or is CUDA_END=HIP_END.
struct NameGroup {
  llvm::StringRef cudaStart, hipStart, words;
  /// Completes a warning that starts with CUDA's name.
  llvm::StringRef caveat = {};
};

constexpr llvm::StringRef needsRocm6 = "needs ROCm 6; HIP 5.2 has no such thing";
constexpr llvm::StringRef mayRoundToNearest = "may round to the nearest value with AMD's headers";

/// The fields that hip_compat::DeviceProp adds to HIP 5.2's device properties.
constexpr llvm::StringRef suppliedProperties =
    "asyncEngineCount unifiedAddressing regsPerMultiprocessor sharedMemPerBlockOptin "
    "maxBlocksPerMultiProcessor reservedSharedMemPerBlock persistingL2CacheMaxSize "
    "streamPrioritiesSupported computePreemptionSupported globalL1CacheSupported "
    "localL1CacheSupported surfaceAlignment memoryPoolsSupported";

/// Those that the header for running HIP on CUDA defines back.
llvm::ArrayRef<NameGroup> runtimeNames();
/// Those that need no definition there, or have one by hand: device code, the Driver API, second
/// names and fallbacks.
llvm::ArrayRef<NameGroup> otherNames();

struct Library {
  /// As familyOf calls it.
  llvm::StringRef family;
  llvm::ArrayRef<NameGroup> names;
  /// NAME of -lNAME, for AMD and for NVIDIA.
  llvm::StringRef amdFile, nvidiaFile;
  /// For a warning at its #include.
  llvm::StringRef caveat;
};

llvm::ArrayRef<Library> libraries();
const Library *libraryOf(llvm::StringRef nameOrHeader);

struct Counterpart {
  std::string name;
  llvm::StringRef caveat;
};

/// By CUDA's name, with the libraries'. A field is "Type::field", and its counterpart "field".
const std::map<std::string, Counterpart, std::less<>> &counterparts();
const Counterpart *findCounterpart(llvm::StringRef cuda);

/// float4 and its kin.
bool isVectorType(llvm::StringRef name);

/// A #define for each of HIP's names, which gives CUDA's.
std::string definitionsOnCuda(llvm::ArrayRef<NameGroup> groups);

} // namespace opencuda::migrate::hip
