// cuGetProcAddress, and the _ptds and _ptsz variants of the functions that take a stream.

// Makes the headers declare the older versions too.
#define __CUDA_API_VERSION_INTERNAL
#include "runtime/vgpu/api/Driver.h"

#include <cudaTypedefs.h>

namespace opencuda::vgpu::api {
namespace {

template <typename Pointer, auto Legacy> struct PerThread;

template <typename... Arguments, auto Legacy> struct PerThread<CUresult (*)(Arguments...), Legacy> {
  static CUresult call(Arguments... arguments) {
    thisThread().perThreadDefaultStream = true;
    const CUresult status = reinterpret_cast<CUresult (*)(Arguments...)>(Legacy)(arguments...);
    thisThread().perThreadDefaultStream = false;
    return status;
  }
};

} // namespace

// Each symbol is declared by its assembler name, as cuda.h leaves a few out. A template cannot be
// given one, so a per-thread symbol is an indirect function.
#define ENTRY(name, version, symbol) void entry_##symbol() asm(#symbol);
#define PER_THREAD(name, version, symbol, legacySymbol, type)                                      \
  extern "C" void *resolve_##symbol() {                                                            \
    return reinterpret_cast<void *>(&PerThread<type, entry_##legacySymbol>::call);                 \
  }                                                                                                \
  [[gnu::ifunc("resolve_" #symbol), gnu::visibility("default")]] void entry_##symbol() asm(#symbol);
#include "EntryPoints.def"
#undef ENTRY
#undef PER_THREAD

namespace {

struct EntryPoint {
  std::string_view name;
  int version;
  bool perThread;
  void (*address)();
};

/// The versions of one name are in rising order, each before its per-thread variant.
constexpr EntryPoint entryPoints[] = {
#define ENTRY(name, version, symbol) {#name, version, false, entry_##symbol},
#define PER_THREAD(name, version, symbol, legacySymbol, type)                                      \
  {#name, version, true, entry_##symbol},
#include "EntryPoints.def"
#undef ENTRY
#undef PER_THREAD
};

CUresult findEntryPoint(const char *name, void **address, int version, cuuint64_t flags,
                        CUdriverProcAddressQueryResult *result) {
  TRY(require(name && version <= driverVersion, "the name is null, or the version is too new"));
  TRY(require(flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, "an unknown flag is set"));
  TRY(give(address, nullptr));
  const bool perThread = flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
  bool known = false;
  for (const EntryPoint &entry : entryPoints) {
    if (entry.name != name || (entry.perThread && !perThread))
      continue;
    known = true;
    if (entry.version <= version)
      *address = reinterpret_cast<void *>(entry.address);
  }
  giveIfWanted(result, *address ? CU_GET_PROC_ADDRESS_SUCCESS
                       : known  ? CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT
                                : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
  return CUDA_SUCCESS;
}

} // namespace

extern "C" {

CUresult cuGetProcAddress_v2(const char *name, void **address, int version, cuuint64_t flags,
                             CUdriverProcAddressQueryResult *result) {
  return findEntryPoint(name, address, version, flags, result);
}

CUresult cuGetProcAddress(const char *name, void **address, int version, cuuint64_t flags) {
  TRY(findEntryPoint(name, address, version, flags, nullptr));
  return *address ? CUDA_SUCCESS : fail(CUDA_ERROR_NOT_FOUND, "there is no such function");
}
}

} // namespace opencuda::vgpu::api
