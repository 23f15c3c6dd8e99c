// Linked with --cudart=nvidia. That runtime knows nothing of the virtual GPU, and would only report
// an insufficient driver, or use a real GPU that the user meant to avoid.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// The link step asks for this, which brings the file in.
__attribute__((visibility("hidden"))) const char __opencuda_nvidia_runtime_notice = 0;

static int explained;

static void explain(void) {
  explained = 1;
  fputs("opencuda: this program links NVIDIA's CUDA runtime (--cudart=nvidia), which needs real "
        "hardware: its calls cannot run on the virtual GPU\n",
        stderr);
}

__attribute__((constructor)) static void explainIfVirtual(void) {
  const char *devices = getenv("OPENCUDA_DEVICES");
  if (devices && strncmp(devices, "virtual", strlen("virtual")) == 0)
    explain();
}

/// At exit, so that starting the program does not load the driver.
__attribute__((destructor)) static void explainIfThereIsNoDriver(void) {
  if (!explained && !dlopen("libcuda.so.1", RTLD_LAZY))
    explain();
}
