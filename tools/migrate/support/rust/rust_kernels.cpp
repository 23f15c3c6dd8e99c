// Embeds kernels.ptx, and registers it through the entry points that CUDA compilers use.
#include "rust_kernels.h"

#include <string>
#include <vector>

#ifndef KERNELS_PTX
#define KERNELS_PTX "build/kernels.ptx"
#endif

extern "C" {
void **__cudaRegisterFatBinary(void *wrapper);
void __cudaRegisterFatBinaryEnd(void **module);
void __cudaRegisterFunction(void **module, const char *standIn, char *, const char *name, int,
                            uint3 *, uint3 *, dim3 *, dim3 *, int *);
void __cudaRegisterVar(void **module, char *standIn, char *, const char *name, int isExtern,
                       size_t bytes, int isConstant, int isGlobal);
extern const char rustFatBinary[];
}

// A fat binary with one entry. The PTX's version and target are those that the Makefile asks for.
asm(R"(
  .pushsection .nv_fatbin, "a"
  .balign 8
rustFatBinary:
  .long 0xba55ed50
  .short 1, 16      /* version, size of this header */
  .quad 3f - 1f
1:.short 1, 0x101   /* PTX, version of the entry */
  .long 2f - 1b
  .quad 3f - 2f
  .long 0, 64       /* not compressed, offset of the options */
  .short 0, 7       /* PTX 7.0 */
  .long 75, 0, 0    /* sm_75, no name */
  .quad 0x11, 0, 0  /* 64-bit Linux */
  .long 72, 0, 0, 0 /* no options */
2:.incbin ")" KERNELS_PTX R"("
  .byte 0
  .balign 8
3:.popsection
)");

namespace rust {
namespace {

void **module() {
  static struct {
    int magic, version;
    const void *fatBinary, *unused;
  } wrapper = {0x466243b1, 1, rustFatBinary, nullptr};
  static void **const handle = __cudaRegisterFatBinary(&wrapper);
  return handle;
}

// This file is linked last, so the others have registered all that they have.
const bool isComplete = (__cudaRegisterFatBinaryEnd(module()), true);

struct Configuration {
  dim3 grid, block;
  size_t sharedBytes;
  cudaStream_t stream;
};

/// A stack, since a kernel's arguments may launch kernels themselves.
thread_local std::vector<Configuration> pending;

struct Instance {
  const char *words, *name;
};

constexpr Instance instances[] = {
#if __has_include("rust_instances.def")
#include "rust_instances.def"
#endif
    {"", nullptr}};

bool hasWords(const char *text, const char *words) {
  for (size_t length = 0; *words; words += length + (words[length] == ' ')) {
    length = strcspn(words, " ");
    if (!strstr(text, std::string(words, length).c_str()))
      return false;
  }
  return true;
}

} // namespace

void launch(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
  pending.push_back({grid, block, sharedBytes, stream});
}

void detail::start(const void *kernel, void **arguments) {
  if (pending.empty()) {
    fputs("a kernel was called without rust::launch\n", stderr);
    abort();
  }
  const Configuration next = pending.back();
  pending.pop_back();
  cudaLaunchKernel(kernel, next.grid, next.block, arguments, next.sharedBytes, next.stream);
}

const void *detail::addKernel(const void *standIn, const char *name) {
  __cudaRegisterFunction(module(), static_cast<const char *>(standIn), const_cast<char *>(name),
                         name, -1, nullptr, nullptr, nullptr, nullptr, nullptr);
  return standIn;
}

bool detail::addVariable(const volatile void *standIn, size_t bytes, const char *name) {
  __cudaRegisterVar(module(), static_cast<char *>(const_cast<void *>(standIn)),
                    const_cast<char *>(name), name, 0, bytes, 0, 0);
  return true;
}

void *detail::findManaged(const char *name, size_t bytes) {
  void *address = nullptr;
  addVariable(name, bytes, name);
  if (const cudaError_t error = cudaGetSymbolAddress(&address, static_cast<const void *>(name))) {
    fprintf(stderr, "cannot load managed variable %s: %s\n", name, cudaGetErrorString(error));
    exit(EXIT_FAILURE);
  }
  addVariable(address, bytes, name);
  return address;
}

const char *detail::instanceName(const std::type_info &local) {
  const Instance *best = nullptr;
  for (const Instance &instance : instances)
    if (hasWords(local.name(), instance.words) &&
        (!best || strlen(instance.words) > strlen(best->words)))
      best = &instance;
  if (best && best->name)
    return best->name;
  fprintf(stderr, "kernels.rs has no instance for %s: add it to rust_instances.def\n",
          local.name());
  abort();
}

} // namespace rust
