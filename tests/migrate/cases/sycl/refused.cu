// What SYCL does not allow. Each must get a TODO.
__device__ int nextTicket() {
  static int tickets;
  return atomicAdd(&tickets, 1);
}

__device__ int depth(const int *next, int i) { return i < 0 ? 0 : 1 + depth(next, next[i]); }

__device__ int fromNeighbour(int value) {
  __shared__ int values[32];
  values[threadIdx.x] = value;
  __syncthreads();
  return values[threadIdx.x ^ 1];
}

__global__ void refused(int *out, int n) {
  if (threadIdx.x >= n)
    return;
  asm volatile("membar.gl;");
  out[threadIdx.x] = fromNeighbour(depth(out, nextTicket()) + clock());
}

int main() { refused<<<1, 32>>>(nullptr, 0); }
