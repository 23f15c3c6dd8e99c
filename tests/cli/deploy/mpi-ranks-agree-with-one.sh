#!/usr/bin/env bash
# The halo sample, built through each MPI's mpicc and run over shared memory on this machine.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

export OMPI_CC=opencuda MPICH_CC=opencuda OPENCUDA_BIND=local-rank OPENCUDA_LOG=select
export OPENCUDA_DEVICES=virtual:sm_80,sm_90,sm_90,sm_120
openmpi=(mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none --mca plm isolated
  --mca oob_tcp_if_include lo --mca pml ob1 --mca btl "self,vader"
  --mca btl_vader_single_copy_mechanism none)
mpich=(mpirun.mpich -launcher fork -hosts 127.0.0.1 -iface lo -genv UCX_TLS "self,posix")

# check_mpi NAME LAUNCHER...
check_mpi() {
  "mpicc.$1" --offload-arch=sm_80,sm_90,sm_120 -Wall -Werror "$ROOT/samples/mpi/halo.c" -o halo
  # The host's arithmetic is the reference.
  succeeds env OMP_TARGET_OFFLOAD=disabled timeout 200 "${@:2}" -n 1 ./halo
  local checksum
  checksum=$(grep '^checksum [1-9]' <<<"$OUTPUT")
  succeeds timeout 200 "${@:2}" -n 1 ./halo
  prints "$checksum" "uses cubin sm_80"
  succeeds timeout 200 "${@:2}" -n 4 ./halo
  prints "$checksum"
  for rank in 0 1 2 3; do
    prints "rank $rank uses device $rank"
  done
  prints_once "uses cubin sm_80"
  prints_once "uses cubin sm_120"
}

check_mpi openmpi "${openmpi[@]}"
check_mpi mpich "${mpich[@]}"
