// Lets OPENCUDA_CHECK see each mapped section as an allocation of its own.
#include <cstdlib>

namespace opencuda::openmp {
namespace {

/// libomptarget would round small allocations up and use them again, which hides overruns,
/// unwritten bytes and leaks. It reads the variable when it starts a device.
[[gnu::constructor]] void disablePoolWhenChecked() {
  if (const char *checks = std::getenv("OPENCUDA_CHECK"); checks && *checks)
    setenv("LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD", "0", /*overwrite=*/1);
}

} // namespace
} // namespace opencuda::openmp
