// C = alpha * A * B + beta * C, in tiles, for any element type and tile size.
#include <cmath>
#include <cstdio>
#include <cuda_runtime.h>
#include <vector>

template <typename T, int TILE>
__global__ void __launch_bounds__(TILE *TILE)
    gemmKernel(int M, int N, int K, T alpha, const T *__restrict__ A, const T *__restrict__ B,
               T beta, T *__restrict__ C) {
  __shared__ T As[TILE][TILE];
  __shared__ T Bs[TILE][TILE];

  const int tx = threadIdx.x, ty = threadIdx.y;
  const int row = blockIdx.y * TILE + ty;
  const int col = blockIdx.x * TILE + tx;

  T acc = T(0);
  for (int base = 0; base < K; base += TILE) {
    // Tiles that hang over the edge are padded with zeros.
    As[ty][tx] = (row < M && base + tx < K) ? A[row * K + base + tx] : T(0);
    Bs[ty][tx] = (col < N && base + ty < K) ? B[(base + ty) * N + col] : T(0);
    __syncthreads();

#pragma unroll
    for (int k = 0; k < TILE; ++k)
      acc += As[ty][k] * Bs[k][tx];
    __syncthreads();
  }

  if (row < M && col < N)
    C[row * N + col] = alpha * acc + beta * C[row * N + col];
}

template <typename T> T *toDevice(const std::vector<T> &host) {
  T *device = nullptr;
  cudaMalloc(&device, host.size() * sizeof(T));
  cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}

template <typename T, int TILE> bool test(const char *name, int M, int N, int K) {
  std::vector<T> A(M * K), B(K * N), C(M * N, T(1));
  for (size_t i = 0; i < A.size(); ++i)
    A[i] = static_cast<T>(i % 7) - 3;
  for (size_t i = 0; i < B.size(); ++i)
    B[i] = static_cast<T>(i % 5) / 2;

  T *dA = toDevice(A), *dB = toDevice(B), *dC = toDevice(C);
  dim3 grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);
  gemmKernel<T, TILE><<<grid, dim3(TILE, TILE)>>>(M, N, K, T(2), dA, dB, T(3), dC);
  cudaMemcpy(C.data(), dC, C.size() * sizeof(T), cudaMemcpyDeviceToHost);
  for (T *p : {dA, dB, dC})
    cudaFree(p);

  bool ok = true;
  for (int i = 0; i < M; ++i) {
    for (int j = 0; j < N; ++j) {
      T dot = 0;
      for (int k = 0; k < K; ++k)
        dot += A[i * K + k] * B[k * N + j];
      ok &= std::fabs(double(C[i * N + j] - (2 * dot + 3))) < 1e-4;
    }
  }
  printf("%-6s C[1] = %6.1f %s\n", name, double(C[1]), ok ? "ok" : "WRONG");
  return ok;
}

int main() {
  bool ok = test<float, 16>("float", 40, 33, 50);
  ok &= test<double, 8>("double", 17, 24, 9);
  ok &= test<int, 8>("int", 16, 16, 20);
  return !ok;
}
