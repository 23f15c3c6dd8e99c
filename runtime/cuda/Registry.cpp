#include "runtime/cuda/Registry.h"

#include "runtime/cuda/Module.h"

#include <array>
#include <atomic>
#include <memory>
#include <shared_mutex>

namespace opencuda::cudart {
namespace {

using loader::driver;

struct Symbol {
  Module *module = nullptr;
  const char *name = nullptr;
};

/// A template's host address is registered by every file that instantiates it. The earliest one
/// answers, and the next takes over when that one is unloaded.
using Symbols = std::multimap<std::pair<SymbolKind, const void *>, Symbol>;

struct Registration {
  std::unique_ptr<Module> module;
  std::vector<Symbols::iterator> symbols;
};

struct LibraryKernel {
  CUlibrary library = nullptr;
  std::string name;
};

struct Registry {
  /// Never held while an image loads, which may take seconds.
  std::shared_mutex mutex;
  std::map<const Module *, Registration> modules;
  Symbols symbols;
  std::map<const void *, LibraryKernel> libraryKernels;
  /// An entry may outlive its module; it is replaced when the driver reuses the handle.
  std::map<CUfunction, const void *> hostAddresses;
};

/// Never destroyed, because exit handlers use it.
Registry &registry() {
  static Registry &instance = *new Registry;
  return instance;
}

Symbol findSymbol(SymbolKind kind, const void *hostAddress) {
  std::shared_lock lock(registry().mutex);
  auto [first, last] = registry().symbols.equal_range({kind, hostAddress});
  return first == last ? Symbol() : first->second;
}

/// Programs name a managed variable by the address of its data, not of a host stand-in.
Symbol findManagedSymbol(const void *address) {
  std::shared_lock lock(registry().mutex);
  for (auto &[key, registration] : registry().modules)
    if (const char *name = registration.module->managedVariableAt(address))
      return {registration.module.get(), name};
  return {};
}

/// Rises whenever a module is unloaded, which empties every thread's cache of kernels.
constinit std::atomic<unsigned> unloads = 0;

struct CachedKernel {
  const void *hostAddress = nullptr;
  Context context;
  unsigned unloads = 0;
  Kernel kernel;
};

CachedKernel &cacheSlot(const Context &context, const void *hostAddress) {
  constexpr unsigned indexBits = 6;
  constexpr std::uint64_t goldenRatio = 0x9e3779b97f4a7c15;
  constinit thread_local std::array<CachedKernel, 1 << indexBits> cache;
  std::uint64_t key = reinterpret_cast<std::uintptr_t>(hostAddress) + context.device->ordinal();
  return cache[key * goldenRatio >> (64 - indexBits)];
}

const char *libraryKernelName(const void *handle) {
  std::shared_lock lock(registry().mutex);
  auto found = registry().libraryKernels.find(handle);
  return found == registry().libraryKernels.end() ? nullptr : found->second.name.c_str();
}

Status loadFunction(const Context &context, const void *hostAddress, Kernel &kernel) {
  Symbol symbol = findSymbol(SymbolKind::Kernel, hostAddress);
  kernel.name = symbol.module ? symbol.name : libraryKernelName(hostAddress);
  if (!kernel.name)
    return cudaErrorInvalidDeviceFunction;
  if (!symbol.module)
    return driver().cuKernelGetFunction(&kernel.function,
                                        static_cast<CUkernel>(const_cast<void *>(hostAddress)));
  CUmodule module = nullptr;
  TRY(symbol.module->load(context, module));
  return Status(driver().cuModuleGetFunction(&kernel.function, module, symbol.name))
      .replacing(cudaErrorSymbolNotFound, cudaErrorInvalidDeviceFunction);
}

Status loadKernel(const Context &context, const void *hostAddress, Kernel &kernel) {
  TRY(loadFunction(context, hostAddress, kernel));
  std::scoped_lock lock(registry().mutex);
  registry().hostAddresses[kernel.function] = hostAddress;
  return cudaSuccess;
}

} // namespace

Module &addModule(const void *fatbin) {
  auto owner = std::make_unique<Module>(fatbin);
  Module &module = *owner;
  std::scoped_lock lock(registry().mutex);
  registry().modules[&module].module = std::move(owner);
  return module;
}

void addSymbol(Module &module, SymbolKind kind, const void *hostAddress, const char *name) {
  std::scoped_lock lock(registry().mutex);
  auto entry = registry().symbols.insert({{kind, hostAddress}, {&module, name}});
  registry().modules[&module].symbols.push_back(entry);
}

void removeModule(Module &module) {
  std::unique_lock lock(registry().mutex);
  auto removed = registry().modules.extract(&module);
  for (Symbols::iterator entry : removed.mapped().symbols)
    registry().symbols.erase(entry);
  ++unloads;
  // Unloading may wait for the device, so `removed` must go without the lock.
  lock.unlock();
}

void addLibraryKernel(CUlibrary library, CUkernel kernel, const char *name) {
  std::scoped_lock lock(registry().mutex);
  registry().libraryKernels.try_emplace(kernel, library, name);
}

void removeLibraryKernels(CUlibrary library) {
  std::scoped_lock lock(registry().mutex);
  std::erase_if(registry().libraryKernels,
                [&](const auto &entry) { return entry.second.library == library; });
  ++unloads;
}

bool isLibraryKernel(const void *handle) { return libraryKernelName(handle); }

const char *kernelName(const void *hostAddress) {
  const char *name = findSymbol(SymbolKind::Kernel, hostAddress).name;
  return name ? name : libraryKernelName(hostAddress);
}

Status findKernel(const Context &context, const void *hostAddress, Kernel &kernel) {
  CachedKernel &slot = cacheSlot(context, hostAddress);
  unsigned unloadsNow = unloads;
  if (slot.hostAddress != hostAddress || slot.context != context || slot.unloads != unloadsNow) {
    TRY(loadKernel(context, hostAddress, kernel));
    slot = {hostAddress, context, unloadsNow, kernel};
  }
  kernel = slot.kernel;
  return cudaSuccess;
}

const void *hostAddressOf(CUfunction function) {
  std::shared_lock lock(registry().mutex);
  auto found = registry().hostAddresses.find(function);
  return found == registry().hostAddresses.end() ? nullptr : found->second;
}

Status findVariable(const Context &context, const void *hostAddress, Variable &variable) {
  Symbol symbol = findSymbol(SymbolKind::Variable, hostAddress);
  if (!symbol.module)
    symbol = findManagedSymbol(hostAddress);
  if (!symbol.module)
    return cudaErrorInvalidSymbol;
  CUmodule module = nullptr;
  TRY(symbol.module->load(context, module));
  CUdeviceptr address = 0;
  TRY(Status(driver().cuModuleGetGlobal(&address, &variable.size, module, symbol.name))
          .replacing(cudaErrorSymbolNotFound, cudaErrorInvalidSymbol));
  variable.address = reinterpret_cast<char *>(address);
  return cudaSuccess;
}

Status unloadModules(const Context &context) {
  std::shared_lock lock(registry().mutex);
  ++unloads;
  for (auto &[key, registration] : registry().modules)
    TRY(registration.module->unload(context));
  return cudaSuccess;
}

} // namespace opencuda::cudart
