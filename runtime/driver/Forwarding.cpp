// The whole Driver API, for programs that call it themselves. Each function jumps to its namesake
// in the driver that the loader chose, so they share devices and contexts with the runtimes.
#include "runtime/loader/Driver.h"
#include "runtime/loader/Log.h"
#include "runtime/loader/Platform.h"

#include <atomic>
#include <cstdint>

namespace {

using namespace opencuda;

// The x86-64 registers that any of the functions takes arguments in. A tail call leaves the
// further ones where they are on the stack.
using Word = std::uintptr_t;
#define REGISTERS Word a, Word b, Word c, Word d, Word e, Word f, double x, double y
using Function = CUresult (*)(REGISTERS);

CUresult withoutDevices(Word, Word, Word, Word, Word, Word, double, double) {
  return loader::initialize() == loader::errorInsufficientDriver ? CUDA_ERROR_NO_DEVICE
                                                                 : loader::initialize();
}

CUresult unsupported(Word, Word, Word, Word, Word, Word, double, double) {
  return CUDA_ERROR_NOT_SUPPORTED;
}

[[gnu::noinline]] Function lookUp(std::atomic<Function> &slot, std::string_view symbol) {
  const bool hasDevices = loader::platform().status == CUDA_SUCCESS;
  auto found = reinterpret_cast<Function>(loader::driverSymbol(std::string(symbol)));
  // A driver that did not start can still name errors and tell its version.
  if (!hasDevices && (!found || symbol == "cuInit")) {
    found = withoutDevices;
  } else if (!found) {
    loader::printErrorOnce("this NVIDIA driver has no " + std::string(symbol) + "; update it");
    found = unsupported;
  }
  return slot = found;
}

} // namespace

// cuda.h declares most of these names with other types, or renames them.
#define FORWARD(function, symbol)                                                                  \
  [[gnu::visibility("default")]] CUresult function(REGISTERS) asm(symbol);                         \
  CUresult function(REGISTERS) {                                                                   \
    static constinit std::atomic<Function> slot = nullptr;                                         \
    const Function known = slot;                                                                   \
    const Function target = known ? known : lookUp(slot, symbol);                                  \
    [[clang::musttail]] return target(a, b, c, d, e, f, x, y);                                     \
  }
#define ENTRY(name, version, symbol) FORWARD(forward_##symbol, #symbol)
#define PER_THREAD(name, version, symbol, legacySymbol, type) FORWARD(forward_##symbol, #symbol)
#include "EntryPoints.def"
