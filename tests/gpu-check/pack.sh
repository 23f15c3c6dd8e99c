#!/usr/bin/env bash
# Packs the test programs, samples and benchmarks, built, with every library that they load, for a
# machine that has only NVIDIA's driver.
#
#   pack.sh                      everything, as gpu-check.tar.xz in the build folder
#   pack.sh FOLDER PROGRAM...    only these programs, into FOLDER, with no archive
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
export OPENCUDA_BUILD=${OPENCUDA_BUILD:-$root/build}
# shellcheck source=tests/program-variants.sh
source "$root/tests/program-variants.sh"

size_limit=60000000
# A cubin for each family, and PTX for whatever comes later.
archs=sm_80,sm_90,sm_100,sm_120

# build_variants PROGRAM
build_variants() {
  local name flags number=0
  name=$(basename "$(dirname "$1")")-$(basename "$1")
  while read -ra flags; do
    number=$((number + 1))
    build_program "$1" "$folder/tests/${name%.*}.$number" --offload-arch=$archs -s "${flags[@]}"
  done < <(program_variants "$1")
}

build_programs() {
  local program pids=()
  mkdir -p "$folder/tests"
  for program in "$@"; do
    echo "gpu-check: building ${program#"$root"/}"
    if ((${#pids[@]} >= $(nproc))); then
      wait "${pids[0]}"
      pids=("${pids[@]:1}")
    fi
    build_variants "$program" &
    pids+=($!)
  done
  for program in "${pids[@]}"; do wait "$program"; done
}

# Ours go in lib. Others' go in system, and the C library apart, for machines whose own is older.
copy_libraries() {
  local library place
  mkdir -p "$folder"/{lib,system/libc}
  cp "$OPENCUDA_BUILD"/lib/opencuda/*.so.1 "$folder/lib"
  find "$folder" -type f -executable ! -name '*.sh' -exec ldd {} + |
    sed -n 's|.*[[:space:]]\(/.*\) (0x.*|\1|p' | sort -u |
    while read -r library; do
      case ${library##*/} in
      libopencuda-*) continue ;;
      libc.so* | libm.so* | ld-linux*) place=system/libc ;;
      *) place=system ;;
      esac
      cp -Lp "$library" "$folder/$place"
    done
  # libomptarget opens it under this name too, and must not find a second copy on the machine.
  ln -sf libomp.so.5 "$folder/system/libomp.so"
  # NVIDIA's driver loads these, and they must match the C library.
  for library in libdl.so.2 libpthread.so.0 librt.so.1; do
    cp -Lp "$(g++ -print-file-name=$library)" "$folder/system/libc"
  done
  getconf GNU_LIBC_VERSION >"$folder/system/libc/version"
}

# LLVM takes minutes to compress and seldom changes, so that part is kept. Two xz streams joined
# are one xz file, and a tar file without its closing blocks continues into the next.
write_archive() {
  local archive=$OPENCUDA_BUILD/gpu-check.tar.xz system size
  local tar=(tar -C "$OPENCUDA_BUILD" -b 1 --sort=name --owner=0 --group=0 --mtime=@1700000000 -c)
  system=$OPENCUDA_BUILD/gpu-check-system-$("${tar[@]}" gpu-check/system | sha256sum | cut -c-16).xz
  if [[ ! -f $system ]]; then
    echo "gpu-check: compressing LLVM's libraries"
    rm -f "$OPENCUDA_BUILD"/gpu-check-system-*
    "${tar[@]}" gpu-check/system | head -c -1024 | xz --x86 --lzma2=preset=9 >"$system.part"
    mv "$system.part" "$system"
  fi
  "${tar[@]}" --exclude=gpu-check/system gpu-check | xz -9 | cat "$system" - >"$archive.part"
  size=$(stat -c %s "$archive.part")
  if ((size > size_limit)); then
    echo "gpu-check: the archive would have $size bytes, over its limit of $size_limit" >&2
    exit 1
  fi
  mv "$archive.part" "$archive"
  echo "gpu-check: wrote $archive ($size bytes). On a machine with a GPU:"
  echo "  tar xf gpu-check.tar.xz && gpu-check/run"
}

if (($#)); then
  folder=$1
  build_programs "${@:2}"
else
  folder=$OPENCUDA_BUILD/gpu-check
  rm -rf "$folder"
  build_programs "$root"/tests/programs/*/* "$root"/samples/*.c* \
    "$OPENCUDA_BUILD/tests/nesting"/{nestings.c,nestings-cxx.cpp}
  cp -r "$OPENCUDA_BUILD/benchmarks/gpu" "$folder/benchmarks"
  rm "$folder"/benchmarks/*.o
fi
copy_libraries
cp "$root/tests/gpu-check/run" "$folder"
git -C "$root" describe --always --dirty >"$folder/commit" 2>/dev/null || echo unknown >"$folder/commit"
(($#)) || write_archive
