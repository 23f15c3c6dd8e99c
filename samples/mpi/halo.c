// Heat spreading over a plate, with one MPI rank for each GPU. A rank keeps a band of rows on its
// device and trades only the band's edges with its neighbours. The program names no device:
// OPENCUDA_BIND gives each rank its own.
//
//   OMPI_CC=opencuda MPICH_CC=opencuda mpicc --offload-arch=sm_80,sm_90,sm_120 halo.c
//   OPENCUDA_BIND=local-rank OPENCUDA_DEVICES=virtual:sm_80,sm_90,sm_90,sm_120 mpirun -n 4 ./a.out
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 101, COLUMNS = 64, STEPS = 30 };

// Rows 0 and rows + 1 of its cells are the halo: a neighbour's edge, or the plate's cold rim.
struct Band {
  int first;
  int rows;
  int above;
  int below;
};

static struct Band bandOf(int rank, int ranks) {
  const int first = ROWS * rank / ranks;
  return (struct Band){first, ROWS * (rank + 1) / ranks - first,
                       rank > 0 ? rank - 1 : MPI_PROC_NULL,
                       rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL};
}

// Sends one row and receives another. They pass through the host, so MPI need not know of GPUs.
static void shiftRow(int *sent, int to, int *received, int from) {
#pragma omp target update from(sent[0 : COLUMNS])
  MPI_Sendrecv(sent, COLUMNS, MPI_INT, to, 0, received, COLUMNS, MPI_INT, from, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
#pragma omp target update to(received[0 : COLUMNS])
}

static void step(const int *before, int *after, int rows) {
#pragma omp target teams distribute parallel for collapse(2)                                       \
    map(present, alloc : before[0 : 1], after[0 : 1])
  for (int row = 1; row <= rows; ++row)
    for (int column = 1; column < COLUMNS - 1; ++column) {
      const int i = row * COLUMNS + column;
      after[i] = (before[i - 1] + before[i + 1] + before[i - COLUMNS] + before[i + COLUMNS]) / 4;
    }
}

// Returns the band's share of a checksum in which every cell's place counts.
static long spread(struct Band band) {
  const int size = (band.rows + 2) * COLUMNS;
  int *cells = calloc(2 * (size_t)size, sizeof(int));
  if (!cells)
    exit(1);
  int *before = cells;
  int *after = cells + size;
  for (int row = 1; row <= band.rows; ++row)
    for (int column = 1; column < COLUMNS - 1; ++column)
      before[row * COLUMNS + column] = (band.first + row) * column * 7919 % 100003;

#pragma omp target data map(tofrom : cells[0 : 2 * size])
  for (int done = 0; done < STEPS; ++done) {
    shiftRow(before + COLUMNS, band.above, before + (band.rows + 1) * COLUMNS, band.below);
    shiftRow(before + band.rows * COLUMNS, band.below, before, band.above);
    step(before, after, band.rows);
    int *const newest = after;
    after = before;
    before = newest;
  }

  long checksum = 0;
  for (int i = COLUMNS; i < size - COLUMNS; ++i)
    checksum += (long)before[i] * (band.first * COLUMNS + i);
  free(cells);
  return checksum;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks > ROWS) {
    fprintf(stderr, "there is work for at most %d ranks\n", ROWS);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  printf("rank %d uses device %d\n", rank, omp_get_default_device());

  const long share = spread(bandOf(rank, ranks));
  long checksum = 0;
  MPI_Reduce(&share, &checksum, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("checksum %ld\n", checksum);
  MPI_Finalize();
}
