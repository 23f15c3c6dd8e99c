// libomp finds a team's number, and the number of teams, by counting nesting levels, and miscounts
// in an inactive parallel region. So each team's initial thread keeps what it was told at the
// start.

#include "runtime/openmp/Abi.h"

#include <omp.h>

#include <utility>

namespace opencuda::openmp {

// These are libomp's own routines, under their names for Fortran.
extern "C" int libompTeamNumber() __asm__("omp_get_team_num_");
extern "C" int libompTeamCount() __asm__("omp_get_num_teams_");

namespace {

struct Team {
  int number;
  int count;
  /// A target region that runs on the host may start teams inside another team.
  const Team *outer;
};

thread_local const Team *current = nullptr;

} // namespace

OPENCUDA_EXPORT void __opencuda_omp_enter_team() {
  current = new Team{libompTeamNumber(), libompTeamCount(), current};
}

/// For the threads of a parallel region, which pass it to the next function.
OPENCUDA_EXPORT void __opencuda_omp_describe_team(int *description) {
  description[0] = omp_get_team_num();
  description[1] = omp_get_num_teams();
}

OPENCUDA_EXPORT void __opencuda_omp_join_team(const int *description) {
  current = new Team{description[0], description[1], current};
}

OPENCUDA_EXPORT void __opencuda_omp_leave_team() { delete std::exchange(current, current->outer); }

OPENCUDA_EXPORT int omp_get_team_num() { return current ? current->number : libompTeamNumber(); }
OPENCUDA_EXPORT int omp_get_num_teams() { return current ? current->count : libompTeamCount(); }

} // namespace opencuda::openmp
