#!/usr/bin/env bash
# While a section of a data member is reduced, its use in a nested construct is an error.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >refused.cpp <<'EOF'
struct Histogram {
  int bins[8];
  void reducedTwice(int count) {
#pragma omp target teams distribute reduction(+ : bins[0 : count])
    for (int i = 0; i < 3; ++i)
#pragma omp parallel for reduction(+ : bins[0 : count])
      for (int j = 0; j < 70; ++j)
        bins[2] += 1;
  }
  void reducedOutside(int count) {
#pragma omp target teams reduction(+ : bins[0 : count])
#pragma omp distribute
    for (int i = 0; i < 3; ++i)
      bins[2] += 1;
  }
};
EOF
fails opencuda --offload-arch=sm_90 -c refused.cpp
prints "refused.cpp:8:9: error: a nested construct cannot use the data member 'bins'"
prints "refused.cpp:14:7: error: a nested construct cannot use the data member 'bins'"
