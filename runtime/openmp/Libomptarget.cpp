#include "runtime/openmp/Libomptarget.h"

#include "runtime/openmp/Construct.h"
#include "runtime/openmp/Diagnosis.h"
#include "runtime/openmp/ImportRedirect.h"
#include "runtime/openmp/Tools.h"
#include "runtime/openmp/facade/Facade.h"

#include <dlfcn.h>

#include <cstdio>

namespace opencuda::openmp {
namespace {

// libomptarget reaches a driver through two members of llvm::sys::DynamicLibrary, a class that
// holds one pointer.
struct DynamicLibrary {
  const void *handle;
};
constexpr const char *openSymbol = "_ZN4llvm3sys14DynamicLibrary19getPermanentLibraryEPKcPNSt7__"
                                   "cxx1112basic_stringIcSt11char_traitsIcESaIcEEE";
constexpr const char *lookUpSymbol = "_ZN4llvm3sys14DynamicLibrary18getAddressOfSymbolEPKc";
constexpr char facadeHandle = 0;
constexpr char toolsHandle = 0;

DynamicLibrary openLibrary(const char *name, std::string *error) {
  if (std::string_view(name) == "libcuda.so")
    return {&facadeHandle};
  if (std::string_view(name) == "libomp.so")
    return {&toolsHandle};
  return reinterpret_cast<decltype(&openLibrary)>(findInLibomptarget(openSymbol))(name, error);
}

void *lookUp(DynamicLibrary *library, const char *name) {
  if (library->handle == &facadeHandle)
    return facade::find(name);
  if (library->handle == &toolsHandle)
    return findToolConnector(name);
  return reinterpret_cast<decltype(&lookUp)>(findInLibomptarget(lookUpSymbol))(library, name);
}

int printMessage(std::FILE *stream, const char *format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  failOnMappingMistake(format, arguments);
  const int written = std::vfprintf(stream, format, arguments);
  va_end(arguments);
  return written;
}

[[noreturn]] void giveUp() {
  fail("offloading failed, for the reason that libomptarget gives above");
}

void *libraryHandle() {
  static void *const handle = libraryOf(reinterpret_cast<void *>(&__tgt_register_lib));
  return handle;
}

void redirectImports() {
  const std::pair<const char *, void *> redirects[] = {
      {openSymbol, reinterpret_cast<void *>(&openLibrary)},
      {lookUpSymbol, reinterpret_cast<void *>(&lookUp)},
      {"fprintf", reinterpret_cast<void *>(&printMessage)},
      {"abort", reinterpret_cast<void *>(&giveUp)},
  };
  for (const auto &[symbol, replacement] : redirects)
    if (!redirectImport(libraryHandle(), symbol, replacement))
      fail(std::string("libomptarget is not that of Debian's LLVM 22: it does not import ") +
           symbol);
}

} // namespace

void registerWithLibomptarget(Descriptor &descriptor) {
  static std::once_flag redirected;
  std::call_once(redirected, redirectImports);
  __tgt_register_lib(&descriptor);
}

void *findInLibomptarget(const char *name) {
  void *address = dlsym(libraryHandle(), name);
  if (!address)
    fail(std::string("libomptarget has no ") + name);
  return address;
}

} // namespace opencuda::openmp
