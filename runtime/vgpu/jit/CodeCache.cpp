#include "runtime/vgpu/jit/CodeCache.h"

#include "base/cache/Cache.h"

#include <llvm-c/Core.h>

// The linker puts them around the constants and the code of this library.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[], _etext[];

namespace opencuda::vgpu::jit {
namespace {

constexpr Cache::Kind kernels = {.subfolder = "kernels-1", .sizeBound = 1ULL << 30};

/// Unlike a version number, it changes with every change to the engine.
std::string identifyBuild() {
  unsigned version[3];
  LLVMGetVersion(&version[0], &version[1], &version[2]);
  return digestOf({__ehdr_start, std::size_t(_etext - __ehdr_start)}) +
         digestOf({reinterpret_cast<const char *>(version), sizeof version});
}

std::string keyInThisBuild(const std::string &key) {
  [[clang::no_destroy]] static const std::string build = identifyBuild();
  return build + digestOf(key);
}

} // namespace

std::optional<std::string> findCachedCode(const std::string &key) {
  const std::optional<Cache> cache = Cache::open(kernels);
  const auto entry = cache ? cache->find(keyInThisBuild(key)) : std::nullopt;
  return entry ? std::optional(entry->contents().str()) : std::nullopt;
}

void cacheCode(const std::string &key, const std::string &code) {
  if (const std::optional<Cache> cache = Cache::open(kernels)) {
    const std::string fullKey = keyInThisBuild(key);
    cache->store(fullKey, Cache::Entry::make(fullKey, code));
  }
}

} // namespace opencuda::vgpu::jit
