#include "runtime/vgpu/jit/CodeCache.h"

#include "base/cache/Folder.h"

#include <llvm-c/Core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>

#include <unistd.h>

// The linker puts them around the constants and the code of this library.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[], _etext[];

namespace opencuda::vgpu::jit {
namespace {

namespace fs = llvm::sys::fs;

// An entry is a digest of its name and its contents, and then the contents.
constexpr const char *subfolder = "kernels-1";
constexpr std::size_t digestSize = 2 * sizeof(llvm::XXH128_hash_t);
constexpr const char *pruningPolicy = "prune_interval=10s:prune_after=720h:cache_size_bytes=1g";

std::string digestOf(llvm::StringRef bytes) {
  const auto hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return llvm::toHex(std::bit_cast<std::array<std::uint8_t, sizeof hash>>(hash), true);
}

/// Unlike a version number, it changes with every change to the engine.
std::string identifyBuild() {
  unsigned version[3];
  LLVMGetVersion(&version[0], &version[1], &version[2]);
  return digestOf({__ehdr_start, std::size_t(_etext - __ehdr_start)}) +
         digestOf({reinterpret_cast<const char *>(version), sizeof version});
}

/// Pruning touches only files with this prefix.
std::string nameOf(std::string_view key) {
  [[clang::no_destroy]] static const std::string build = identifyBuild();
  return "/llvmcache-" + digestOf(build + digestOf(key));
}

} // namespace

std::optional<CodeCache> CodeCache::open() {
  const std::optional<std::string> folder = cache::userFolder(subfolder);
  return folder ? std::optional(CodeCache(*folder)) : std::nullopt;
}

std::optional<std::string> CodeCache::find(std::string_view key) const {
  const std::string name = nameOf(key);
  // Read and not mapped, as another process may cut it short.
  const auto file = llvm::MemoryBuffer::getFileAsStream(folder_ + name);
  if (!file)
    return std::nullopt;
  std::string contents((*file)->getBuffer().substr(digestSize));
  if (!(*file)->getBuffer().starts_with(digestOf(name + contents)))
    return std::nullopt;
  return contents;
}

// LLVM's own atomic write would install signal handlers in the user's program.
void CodeCache::store(std::string_view key, std::string_view contents) const {
  llvm::pruneCache(folder_, llvm::cantFail(llvm::parseCachePruningPolicy(pruningPolicy)));
  const std::string name = nameOf(key);
  int descriptor = -1;
  llvm::SmallString<128> draft;
  if (fs::createUniqueFile(folder_ + name + "-%%%%%%%%", descriptor, draft, fs::OF_None,
                           fs::owner_read | fs::owner_write))
    return;
  llvm::raw_fd_ostream stream(descriptor, true);
  stream << digestOf(name + std::string(contents)) << contents;
  stream.close();
  if (stream.has_error() || fs::rename(draft, folder_ + name))
    unlink(draft.c_str());
  stream.clear_error();
}

} // namespace opencuda::vgpu::jit
