// The copies of `groupprivate` variables for teams that run on the host. Team 0 has the variable
// itself, and each other number keeps its copy from one `teams` region to the next.

#include "runtime/openmp/Abi.h"

#include <omp.h>

#include <cstring>
#include <map>
#include <mutex>
#include <new>

namespace opencuda::openmp {
namespace {

/// By the variable and the team's number.
using Copies = std::map<std::pair<void *, int>, void *>;

} // namespace

OPENCUDA_EXPORT void *__opencuda_omp_team_copy(void *variable, size_t bytes, size_t alignment) {
  const int team = omp_get_team_num();
  if (team == 0)
    return variable;
  static std::mutex mutex;
  static auto *copies = new Copies;
  const std::scoped_lock lock(mutex);
  void *&copy = (*copies)[{variable, team}];
  if (!copy)
    copy = std::memset(operator new(bytes, std::align_val_t(alignment)), 0, bytes);
  return copy;
}

} // namespace opencuda::openmp
