// Lets C++ host code use the kernels and device variables of kernels.rs. Each has a stand-in on the
// host whose address is registered with the CUDA runtime, so every call that takes a kernel or a
// symbol, such as cudaMemcpyToSymbol or cudaFuncSetAttribute, reaches the PTX that rustc made.
#pragma once

// Defined wherever a CUDA compiler defined __CUDACC__.
#define OPENCUDA_RUST 1

#include "cuda_host.h"

#include <typeinfo>

namespace rust {

/// The <<<...>>> of the kernel that this thread calls next.
void launch(dim3 grid, dim3 block, size_t sharedBytes = 0, cudaStream_t stream = nullptr);

namespace detail {

const void *addKernel(const void *standIn, const char *name);
bool addVariable(const volatile void *standIn, size_t bytes, const char *name);
void *findManaged(const char *name, size_t bytes);
/// The Rust name of the function that the type is local to.
const char *instanceName(const std::type_info &local);
void start(const void *kernel, void **arguments);

template <typename... Parameters> auto pointerTaking(Parameters...) -> void (*)(Parameters...);

template <typename Site> struct Kernel {
  static const void *const registered;

  template <typename... Arguments> static void run(const Arguments &...arguments) {
    void *addresses[] = {(void *)&arguments..., nullptr};
    // A static constructor may launch before `registered` is set.
    start(registered ? registered : Site::registerRustKernel(), addresses);
  }
};

template <typename Site> const void *const Kernel<Site>::registered = Site::registerRustKernel();

} // namespace detail

/// Initialises a reference to a managed variable.
struct managed {
  explicit managed(const char *name) : name(name) {}
  template <typename T> operator T &() const {
    return *static_cast<T *>(detail::findManaged(name, sizeof(T)));
  }
  const char *name;
};

/// The body of a function that runs in Rust. A lambda names its captures here, to keep them.
template <typename... Values> [[noreturn]] void deviceOnly(const Values &...) { abort(); }

template <typename Tag, typename Lambda> struct Tagged : Lambda {
  explicit Tagged(const Lambda &lambda) : Lambda(lambda) {}
};

/// Gives a lambda a name that rust_instances.def can know it by.
template <typename Tag, typename Lambda> Tagged<Tag, Lambda> tagged(const Lambda &lambda) {
  return Tagged<Tag, Lambda>(lambda);
}

} // namespace rust

/// The body of a kernel's stand-in: its name in Rust, the function itself, and its parameters.
#define RUST_KERNEL(name, function, ...)                                                           \
  using RustPointer = decltype(::rust::detail::pointerTaking(__VA_ARGS__));                        \
  struct RustSite {                                                                                \
    static const void *registerRustKernel() {                                                      \
      return ::rust::detail::addKernel((const void *)static_cast<RustPointer>(function), name);    \
    }                                                                                              \
  };                                                                                               \
  ::rust::detail::Kernel<RustSite>::run(__VA_ARGS__)

/// The same in a template, whose instances are listed in rust_instances.def.
#define RUST_INSTANCE(function, ...)                                                               \
  RUST_KERNEL(::rust::detail::instanceName(typeid(RustSite)), function, __VA_ARGS__)

#define RUST_JOIN(a, b) a##b
#define RUST_UNIQUE(a, b) RUST_JOIN(a, b)

/// Follows a device variable's stand-in, with its name in Rust.
#define RUST_VARIABLE(name, variable)                                                              \
  static const bool RUST_UNIQUE(rustVariable, __COUNTER__) __attribute__((unused)) =               \
      ::rust::detail::addVariable(&(variable), sizeof(variable), name)
