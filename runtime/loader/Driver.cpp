#include "runtime/loader/Driver.h"

#include "runtime/loader/DriverLibrary.h"
#include "runtime/loader/Log.h"
#include "runtime/loader/VirtualDriver.h"

#include <dlfcn.h>
#include <unistd.h>

#include <filesystem>
#include <initializer_list>

namespace opencuda::loader {
namespace {

Driver table;
void *openedLibrary;
decltype(&opencudaVgpuLoadCubin) vgpuLoadCubin;
decltype(&opencudaVgpuLastError) vgpuLastError;
CUresult (*vgpuAllowHostMemory)();

CUresult reportMissing(const char *symbol) {
  printErrorOnce(vgpuLastError
                     ? std::string("the virtual GPU does not support ") + symbol
                     : std::string("this NVIDIA driver has no ") + symbol + "; update the driver");
  return CUDA_ERROR_NOT_SUPPORTED;
}

/// Takes the first of `symbols` that the library has, or else `standIn`.
template <typename Function>
void bind(Function &slot, void *library, std::initializer_list<const char *> symbols,
          std::type_identity_t<Function> standIn) {
  slot = standIn;
  for (const char *symbol : symbols) {
    if (void *address = dlsym(library, symbol)) {
      slot = reinterpret_cast<Function>(address);
      return;
    }
  }
}

void bindTable(void *library) {
  openedLibrary = library;
// Spells a name after cuda.h's macros have given it its version.
#define SPELLED(name) #name
#define STAND_IN(symbol) [](auto...) { return reportMissing(symbol); }
#define FUNCTION(name) bind(table.name, library, {SPELLED(name)}, STAND_IN(#name));
#define RENAMED(name, older) bind(table.name, library, {SPELLED(name), #older}, STAND_IN(#name));
#define VERSIONED(member, symbol, type) bind(table.member, library, {#symbol}, STAND_IN(#symbol));
#include "runtime/loader/DriverFunctions.def"
}

std::filesystem::path virtualDriverPath() {
  Dl_info self;
  dladdr(&table, &self);
  return std::filesystem::path(self.dli_fname).replace_filename("libopencuda-vgpu.so.1");
}

} // namespace

const Driver &driver() { return table; }

void *driverSymbol(const std::string &name) {
  return openedLibrary ? dlsym(openedLibrary, name.c_str()) : nullptr;
}

std::string describe(CUresult status) {
  // First, because any other call ends its validity.
  const std::string detail = vgpuLastError ? vgpuLastError() : "";
  const char *name = nullptr;
  const char *meaning = nullptr;
  if (!table.cuGetErrorName || table.cuGetErrorName(status, &name) != CUDA_SUCCESS ||
      table.cuGetErrorString(status, &meaning) != CUDA_SUCCESS)
    return "CUDA error " + std::to_string(status);
  return std::string(name) + " (" + (detail.empty() ? meaning : detail) + ")";
}

CUresult allowHostMemory(CUdevice device) {
  if (vgpuAllowHostMemory)
    return vgpuAllowHostMemory();
  int able = 0;
  if (const CUresult status =
          table.cuDeviceGetAttribute(&able, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, device))
    return status;
  return able ? CUDA_SUCCESS : CUDA_ERROR_NOT_SUPPORTED;
}

std::optional<OpenFailure> openNvidiaDriver() {
  void *library = dlopen(nvidiaLibraryName, RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    // The message starts with the bare name only if the search found nothing; otherwise it starts
    // with the path of a broken file, or the name of a missing dependency.
    const std::string message = dlerror();
    return OpenFailure{message.starts_with(std::string(nvidiaLibraryName) + ":"), message};
  }
  // That one passes its calls back to this loader.
  if (dlsym(library, "opencudaDriverStandIn"))
    return OpenFailure{.absent = true};
  bindTable(library);
  return std::nullopt;
}

bool hasVirtualDriver() { return access(virtualDriverPath().c_str(), F_OK) == 0; }

std::optional<Failure> openVirtualDriver(std::span<const unsigned> sms) {
  void *library = dlopen(virtualDriverPath().c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (!library)
    return Failure{dlerror()};
  decltype(&opencudaVgpuConfigure) configure = nullptr;
  bind(configure, library, {"opencudaVgpuConfigure"}, STAND_IN("opencudaVgpuConfigure"));
  bind(vgpuLoadCubin, library, {"opencudaVgpuLoadCubin"}, STAND_IN("opencudaVgpuLoadCubin"));
  bind(vgpuAllowHostMemory, library, {"opencudaVgpuAllowHostMemory"},
       STAND_IN("opencudaVgpuAllowHostMemory"));
  bind(vgpuLastError, library, {"opencudaVgpuLastError"}, [] { return ""; });
  bindTable(library);
  if (const CUresult status = configure(sms.data(), sms.size()))
    return Failure{describe(status)};
  return std::nullopt;
}

CUresult loadVirtualCubin(CUmodule *module, const std::string &cubin, const std::string &ptx) {
  return vgpuLoadCubin(module, cubin.data(), cubin.size(), ptx.c_str());
}

} // namespace opencuda::loader
