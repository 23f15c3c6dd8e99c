#include "runtime/vgpu/check/HostCall.h"

#include "offload/image/LibraryHeaders.h"
#include "runtime/vgpu/check/Report.h"

#include <llvm/DebugInfo/Symbolize/Symbolize.h>

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <mutex>
#include <unordered_map>

namespace opencuda::vgpu::check {
namespace {

constexpr int deepestStack = 64;

struct Caller {
  /// Empty in a runtime library.
  std::string offset;
  /// Empty unless it is the user's.
  std::string line;
  bool isOpenMP = false;
};

std::string userLine(const char *file, std::uint64_t offset) {
  [[clang::no_destroy]] static llvm::symbolize::LLVMSymbolizer symbolizer(
      {.PrintFunctions = llvm::DINameKind::None, .UseSymbolTable = false});
  auto frames =
      llvm::expectedToOptional(symbolizer.symbolizeInlinedCode(std::string(file), {offset}));
  for (unsigned i = 0; frames && i < frames->getNumberOfFrames(); ++i)
    if (const llvm::DILineInfo &frame = frames->getFrame(i);
        frame.Line != 0 && !image::isLibraryHeader(frame.FileName))
      return frame.FileName + ":" + std::to_string(frame.Line);
  return "";
}

Caller describe(void *returnAddress) {
  Dl_info info;
  link_map *library = nullptr;
  if (!dladdr1(returnAddress, &info, reinterpret_cast<void **>(&library), RTLD_DL_LINKMAP))
    return {};
  const std::string_view path = info.dli_fname;
  const std::string name(path.substr(path.rfind('/') + 1));
  for (const char *runtime : {"libopencuda-", "libomp", "libLLVM", "libc.so"})
    if (name.starts_with(runtime))
      return {.isOpenMP = name.starts_with("libopencuda-omp")};
  const std::uint64_t offset = reinterpret_cast<std::uint64_t>(returnAddress) - library->l_addr - 1;
  return {name + "+" + hexadecimal(offset),
          userLine(*library->l_name ? library->l_name : "/proc/self/exe", offset)};
}

} // namespace

HostCall hostCall() {
  [[clang::no_destroy]] static std::mutex mutex;
  [[clang::no_destroy]] static std::unordered_map<void *, Caller> known;
  void *stack[deepestStack];
  const int depth = backtrace(stack, deepestStack);

  const std::lock_guard lock(mutex);
  HostCall call;
  for (void *address : llvm::ArrayRef(stack, depth)) {
    const auto [entry, isNew] = known.try_emplace(address);
    const Caller &caller = isNew ? entry->second = describe(address) : entry->second;
    call.throughOpenMP |= caller.isOpenMP;
    if (!caller.line.empty())
      return {caller.line, call.throughOpenMP};
    if (call.place.empty())
      call.place = caller.offset;
  }
  if (call.place.empty())
    call.place = "the runtime";
  return call;
}

} // namespace opencuda::vgpu::check
