#!/usr/bin/env bash
# What only NVIDIA's toolkit has is a compile error that names it.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

refuses() {
  echo "$2" >k.cu
  fails opencuda --no-toolkit -arch 90 -c k.cu
  prints "$1"
}

refuses "'cooperative_groups.h' file not found" '#include <cooperative_groups.h>'
refuses cudaGraphicsMapResources 'auto *function = cudaGraphicsMapResources;'
