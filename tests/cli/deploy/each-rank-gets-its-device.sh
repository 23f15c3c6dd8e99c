#!/usr/bin/env bash
# OPENCUDA_BIND=local-rank in both models, with the variables that each launcher documents.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

opencuda --offload-arch=sm_80,sm_90,sm_120 -Wall -Werror -fopenmp "$ROOT/tests/cli/deploy/bound.cu"
unset SLURM_LOCALID
export OPENCUDA_DEVICES=virtual:sm_80,sm_90,sm_120 OPENCUDA_BIND=local-rank

# defaults_to CUDA_DEVICE OPENMP_DEVICE VARIABLE=VALUE...
defaults_to() {
  succeeds env "${@:3}" ./a.out
  prints {asked,main,thread}": CUDA $1, OpenMP $2" "chosen: CUDA 0, OpenMP 0"
}

defaults_to 2 2 SLURM_LOCALID=2 OPENCUDA_LOG=select
prints_once "local rank 2 (SLURM_LOCALID) defaults to device 2 (Virtual NVIDIA GeForce RTX 5090"
# mpirun inside a Slurm job.
defaults_to 1 1 SLURM_LOCALID=0 OMPI_COMM_WORLD_LOCAL_RANK=1
omits "opencuda:"
# More ranks than devices.
defaults_to 1 1 SLURM_LOCALID=0 MPI_LOCALRANKID=4
# Slurm has given the task one GPU of its own.
defaults_to 0 0 SLURM_LOCALID=2 CUDA_VISIBLE_DEVICES=2
defaults_to 2 1 SLURM_LOCALID=2 OMP_DEFAULT_DEVICE=1
defaults_to 0 0 SLURM_LOCALID=2 OPENCUDA_BIND=
defaults_to 0 0
prints_once "neither MPI nor Slurm has given this process a rank"

fails env SLURM_LOCALID=first ./a.out
prints "SLURM_LOCALID=first: OPENCUDA_BIND=local-rank needs a rank here"
