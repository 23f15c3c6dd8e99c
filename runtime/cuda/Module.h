// The device code of one object file, in each context that uses it.
#pragma once

#include "runtime/cuda/Context.h"
#include "runtime/loader/FatBinary.h"

#include <optional>

namespace opencuda::cudart {

class Module {
public:
  explicit Module(const void *fatbin) : binary_(fatbin) {}

  /// Host code reaches a `__managed__` variable through `*hostPointer`, which load() sets.
  void addManagedVariable(void **hostPointer, const char *name);
  /// The name of the managed variable that lives at `address`, or null.
  const char *managedVariableAt(const void *address);

  /// The first call for a context, which must be current, loads the image for its device.
  Status load(const Context &context, CUmodule &module);
  /// For a current context that the program created; the loader looks after primary ones.
  Status unload(const Context &context);

private:
  struct ManagedVariable {
    void **hostPointer;
    const char *name;
  };

  Status loadImage(const Context &context, CUmodule &module);
  Status bindManagedVariables(const Context &context, CUmodule module);

  loader::FatBinary binary_;
  std::mutex mutex_;
  /// By Context::instance. Their contexts may be gone, so the destructor leaves them alone.
  std::map<unsigned long long, CUmodule> inProgramContexts_;
  std::vector<ManagedVariable> managed_;
  std::optional<Context> managedHome_;
};

} // namespace opencuda::cudart
