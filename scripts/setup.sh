#!/usr/bin/env bash
# Installs what one kind of work needs, if it is missing. Packages come from Debian 12 and
# conda-forge; on any other system this only names them.
set -euo pipefail

llvm=/usr/lib/llvm-22
# The driver, the build and the Makefiles of `opencuda migrate` look here.
own_tools=${XDG_DATA_HOME:-$HOME/.local/share}/opencuda
own_toolkit=$own_tools/cuda

missing=()

# need PACKAGE EVIDENCE: the evidence is a file that the package brings, or a command.
need() {
  [[ $2 == /* && -e $2 ]] || command -v "$2" >/dev/null || missing+=("$1")
}

need_opencl() {
  need ocl-icd-opencl-dev /usr/lib/x86_64-linux-gnu/libOpenCL.so
  need pocl-opencl-icd /etc/OpenCL/vendors/pocl.icd
}

stop() {
  printf 'setup: %s\n' "$@" >&2
  exit 1
}

install_debian_packages() {
  ((${#missing[@]})) || return 0
  if ! grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; then
    stop "this is not Debian 12, so nothing is installed for you." \
      "Install what Debian calls: ${missing[*]}"
  fi
  local as_root=()
  if ((EUID != 0)); then
    command -v sudo >/dev/null || stop "as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  echo "setup: installing from Debian: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# install_from_conda_forge FOLDER PACKAGE...: fails if the machine has no conda client.
install_from_conda_forge() {
  local client verb=create folder=$1
  shift
  client=$(command -v micromamba mamba conda | head -n 1) || true
  [[ -n $client ]] || return 1
  [[ ! -d $folder/conda-meta ]] || verb=install
  echo "setup: installing from conda-forge into $folder: $*"
  "$client" "$verb" --quiet --yes --prefix "$folder" --override-channels \
    --channel conda-forge "$@" || stop "$client could not install them."
}

install_cuda_packages() { install_from_conda_forge "$own_toolkit" cuda-version=13.0 "$@"; }

# require_tools NAME EVIDENCE PACKAGE...: the evidence is a path within the folder.
require_tools() {
  [[ -e $own_tools/$1/$2 ]] || install_from_conda_forge "$own_tools/$1" "${@:3}" ||
    stop "this needs ${*:3} from conda-forge." "Put micromamba or conda on the PATH."
}

has_toolkit() {
  local root ptxas
  ptxas=$(realpath "$(command -v ptxas || echo /)")
  for root in "${CUDA_HOME:-}" "${CUDA_PATH:-}" "${ptxas%/bin/*}" /usr/local/cuda /opt/cuda \
    "$own_toolkit"; do
    [[ -n $root && -x $root/bin/ptxas && -d $root/nvvm/libdevice ]] && return 0
  done
  return 1
}

provide_toolkit() {
  has_toolkit || install_cuda_packages cuda-nvcc-tools cuda-nvvm-impl cuda-nvvm-tools \
    cuda-cudart-dev cuda-driver-dev cuda-cccl cuda-crt-dev_linux-64 cuda-profiler-api \
    libcurand-dev
}

require_toolkit() {
  provide_toolkit ||
    stop "this needs NVIDIA's CUDA toolkit (version 13), and Debian 12's is too old." \
      "Install it and set CUDA_HOME, or put micromamba or conda on the PATH." \
      "Then run 'make clean', and this again."
}

require_nvidia_tools() {
  PATH=$PATH:$own_toolkit/bin
  { command -v nvcc && command -v cuobjdump && command -v nvdisasm; } >/dev/null ||
    install_cuda_packages cuda-nvcc-tools cuda-cuobjdump cuda-nvdisasm ||
    stop "this needs NVIDIA's nvcc, cuobjdump and nvdisasm." \
      "Put them, or micromamba or conda, on the PATH and run this again."
}

case ${1:-} in
build)
  need cmake cmake
  need ninja-build ninja
  need g++ g++
  need clang-22 $llvm/bin/clang
  need lld-22 $llvm/bin/ld.lld
  need llvm-22-dev $llvm/include/llvm/IR/Module.h
  need libclang-22-dev $llvm/lib/libclangSema.a
  need libclang-rt-22-dev $llvm/lib/clang/22/lib/linux/libclang_rt.asan-x86_64.a
  need libomp-22-dev $llvm/lib/libomp.so
  need liboffload-22-dev $llvm/lib/libomptarget.so
  need libclc-22 /usr/lib/clc/nvptx64--.bc
  need libzstd-dev /usr/include/zstd.h
  need liblz4-dev /usr/include/lz4.h
  need libzip-dev /usr/include/zip.h
  need libgtest-dev /usr/include/gtest/gtest.h
  need libgmock-dev /usr/include/gmock/gmock.h
  need libbenchmark-dev /usr/include/benchmark/benchmark.h
  install_debian_packages
  provide_toolkit ||
    echo "setup: no CUDA toolkit, and no conda client to fetch one. Going on without:" \
      "programs will hold PTX only (docs/no-toolkit.md)."
  ;;
test)
  require_toolkit
  need ccache ccache
  need gdb gdb
  need clangd-22 clangd-22
  need jq jq
  need libamdhip64-dev /usr/include/hip/hip_runtime.h
  need libmpich-dev /usr/include/x86_64-linux-gnu/mpich/mpi.h
  need libopenmpi-dev /usr/lib/x86_64-linux-gnu/openmpi/include/mpi.h
  need meson meson
  need mpich mpirun.mpich
  need openmpi-bin mpirun.openmpi
  need_opencl
  need pkgconf pkg-config
  need sccache sccache
  need strace strace
  need zip zip
  need xz-utils xz
  need zsh zsh
  install_debian_packages
  require_nvidia_tools
  ;;
test-full)
  require_tools sycl bin/icpx dpcpp_impl_linux-64=2025.3.2 intel-opencl-rt=2025.3.2 llvm-openmp
  require_tools rust lib/rustlib/src/rust/library/core rust=1.95.0 rust-src=1.95.0
  ;;
lint)
  require_toolkit
  need git git
  need libmpich-dev /usr/include/x86_64-linux-gnu/mpich/mpi.h
  need clang-format-22 clang-format-22
  need clang-tidy-22 clang-tidy-22
  need shellcheck shellcheck
  need opencl-c-headers /usr/include/CL/cl.h
  install_debian_packages
  ;;
bench)
  require_toolkit
  need time /usr/bin/time
  need jq jq
  need_opencl
  install_debian_packages
  require_nvidia_tools
  ;;
gpu-check)
  require_toolkit
  need xz-utils xz
  install_debian_packages
  require_nvidia_tools
  ;;
*)
  stop "usage: $0 build|test|test-full|lint|bench|gpu-check"
  ;;
esac
