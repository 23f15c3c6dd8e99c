// flags: -lcuda
// PTX that the program links and loads itself, as a library.
#include "mirror.h"

#include <cuda.h>
#include <cudaTypedefs.h>
#include <string.h>

#define HEADER ".version 7.0\n.target sm_75\n.address_size 64\n"

// Each has a variable of its own by the same name.
static char caller[] = HEADER R"(
.extern .func (.param .u32 result) scaled(.param .u32 value);
.visible .global .u32 calls;
.global .u32 factor = 1000;
.visible .entry apply(.param .u64 out) {
  .reg .u32 %value, %own;
  .reg .u64 %address;
  ld.param.u64 %address, [out];
  ld.u32 %value, [%address];
  {
    .param .u32 argument;
    .param .u32 result;
    st.param.u32 [argument], %value;
    call (result), scaled, (argument);
    ld.param.u32 %value, [result];
  }
  ld.global.u32 %own, [factor];
  add.u32 %value, %value, %own;
  st.u32 [%address], %value;
  red.global.add.u32 [calls], 1;
  ret;
})";

static char callee[] = HEADER R"(
.global .u32 factor = 3;
.visible .func (.param .u32 result) scaled(.param .u32 value) {
  .reg .u32 %value, %own;
  ld.param.u32 %value, [value];
  ld.global.u32 %own, [factor];
  mul.lo.u32 %value, %value, %own;
  st.param.u32 [result], %value;
  ret;
})";

static cudaLibrary_t linkAndLoad() {
  CUlinkState link;
  CHECK_CUDA(cuLinkCreate(0, nullptr, nullptr, &link));
  for (char *text : {caller, callee})
    CHECK_CUDA(cuLinkAddData(link, CU_JIT_INPUT_PTX, text, strlen(text) + 1, "input", 0, nullptr,
                             nullptr));
  void *image = nullptr;
  size_t bytes = 0;
  CHECK_CUDA(cuLinkComplete(link, &image, &bytes));
  cudaLibrary_t library;
  CHECK_CUDA(cudaLibraryLoadData(&library, image, nullptr, nullptr, 0, nullptr, nullptr, 0));
  CHECK_CUDA(cuLinkDestroy(link));
  return library;
}

int main() {
  Mirror<unsigned> value(1);
  value[0] = 5;
  unsigned *device = value.upload();
  void *arguments[] = {&device};

  cudaLibrary_t library = linkAndLoad();
  cudaKernel_t kernel;
  CHECK_CUDA(cudaLibraryGetKernel(&kernel, library, "apply"));
  CHECK_CUDA(cudaLaunchKernel(static_cast<const void *>(kernel), 1, 1, arguments, 0, nullptr));

  // The Driver API takes the same handle, here with no need to link it.
  void *found = nullptr;
  CHECK_CUDA(cudaGetDriverEntryPointByVersion("cuLaunchKernel", &found, 12000, cudaEnableDefault));
  CHECK_CUDA(reinterpret_cast<PFN_cuLaunchKernel_v4000>(found)(
      reinterpret_cast<CUfunction>(kernel), 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  value.download();
  CHECK_EQ(value[0], (5 * 3 + 1000) * 3 + 1000);

  size_t bytes = 0;
  unsigned calls = 0;
  CHECK_CUDA(cudaLibraryGetGlobal(&found, &bytes, library, "calls"));
  CHECK_EQ(bytes, sizeof calls);
  CHECK_CUDA(cudaMemcpy(&calls, found, bytes, cudaMemcpyDeviceToHost));
  CHECK_EQ(calls, 2);
  CHECK_EQ(cudaLibraryGetKernel(&kernel, library, "absent"), cudaErrorSymbolNotFound);
  CHECK_CUDA(cudaLibraryUnload(library));
}
