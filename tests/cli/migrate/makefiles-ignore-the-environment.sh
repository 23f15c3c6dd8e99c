#!/usr/bin/env bash
# No inherited variable decides what a migrated program's Makefile deletes or runs.
# shellcheck source=tests/cli/migrate/sources.bash
source "$(dirname "$0")/sources.bash"

write_program job.cu
printf '#!/bin/sh\ntouch "%s/ran"\n' "$PWD" >decoy
chmod +x decoy
mkdir mine
echo precious | tee mine/data >mine/job

for target in hip opencl sycl rust; do
  succeeds opencuda migrate -i job.cu -o out -t $target
  # Every name that the Makefile has, but for make's own and the usual ones.
  mapfile -t names < <(grep -oE '\b[A-Z][A-Z_]+\b' out/$target/Makefile | sort -u |
    grep -vxE 'CC|CXX|(C|CPP|CXX|LD)FLAGS|LDLIBS|HOME|PATH|ROCM_PATH|XDG_.*')
  for value in "$PWD/decoy" "$PWD/mine"; do
    for overriding in "" --environment-overrides; do
      succeeds env "${names[@]/%/=$value}" make $overriding -s -C out/$target clean
      succeeds env "${names[@]/%/=$value}" make $overriding --dry-run -C out/$target run
      omits "$value"
    done
  done
  MAKEFLAGS=BUILD=$PWD/mine succeeds make -s -C out/$target clean
  [[ -e mine/data && -e mine/job && -e decoy && ! -e ran ]] || fail "$target obeyed the environment"
done

succeeds env {MAKE,MAKE_COMMAND,.SHELLFLAGS}="$PWD/decoy" make --dry-run -C out/hip check-amd
omits decoy

succeeds env {.EXTRA_PREREQS,.DEFAULT_GOAL}=clean make -e --dry-run -C out/hip
omits "rm -"

# A folder that the command line names loses only what was built there.
succeeds make -s -C out/hip run BUILD="$PWD/mine" LAUNCHER="$PWD/decoy"
[[ -e ran ]] || fail "LAUNCHER was not used"
succeeds make -s -C out/hip clean BUILD="$PWD/mine"
[[ $(ls -A mine) == data ]] || fail "after make clean: $(ls mine)"
fails make -s -C out/hip clean BUILD="mine two"
prints "BUILD must name one folder"

succeeds make -s -C out/hip
cp -a out/hip built
succeeds make -s -C out/hip clean
VPATH=$PWD/built succeeds make --dry-run -C out/hip
prints "-c job.hip"
[[ ! -e out/hip/build ]] || fail "the default folder was not removed"
