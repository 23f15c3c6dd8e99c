#include "runtime/openmp/facade/Facade.h"

#include "runtime/openmp/Construct.h"

#include <array>
#include <cstring>
#include <utility>

namespace opencuda::openmp::facade {
namespace {

// libomptarget insists on finding functions that only its other clients and its debugging aids
// call. Each gets a function of its own, which fails by name.
constexpr size_t mostRefusals = 48;
const char *refusedNames[mostRefusals];

template <size_t Index> CUresult refuse() {
  fail(std::string("libomptarget called ") + refusedNames[Index] +
       ", which OpenCUDA does not pass on to the driver");
}

void *refusalFor(const char *name) {
  static constexpr auto refusals = []<size_t... Index>(std::index_sequence<Index...>) {
    return std::array{&refuse<Index>...};
  }(std::make_index_sequence<mostRefusals>());
  static size_t used = 0;
  if (used == mostRefusals)
    fail(std::string("libomptarget needs too many driver functions, among them ") + name);
  refusedNames[used] = name;
  return reinterpret_cast<void *>(refusals[used++]);
}

} // namespace

void *find(const char *name) {
  // Only a version suffix has an underscore.
  const std::string_view bareName(name, std::strcspn(name, "_"));
  for (const auto group : {deviceFunctions, memoryFunctions, moduleFunctions, streamFunctions})
    for (const Function &function : group())
      if (function.name == bareName)
        return function.address;
  return refusalFor(name);
}

} // namespace opencuda::openmp::facade
