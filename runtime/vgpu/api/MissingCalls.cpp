// Every function of the Driver API exists. These weak definitions fail by name, and the linker
// drops each one for which another file has a real one.
#include "runtime/vgpu/api/Status.h"

namespace opencuda::vgpu::api {

#define ENTRY(name, version, symbol)                                                               \
  [[gnu::weak, gnu::visibility("default")]] CUresult missing_##symbol() asm(#symbol);              \
  CUresult missing_##symbol() { return unsupportedCall(#symbol); }
#define PER_THREAD(name, version, symbol, legacySymbol, type)

namespace {
[[gnu::noinline]] CUresult unsupportedCall(const char *symbol) { return unsupported(symbol); }
} // namespace

#include "EntryPoints.def"

} // namespace opencuda::vgpu::api
