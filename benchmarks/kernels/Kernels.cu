// Kernels of different kinds, written as for a GPU. The first parameter of each is its result, and
// Workloads.cpp has their data, launch shapes and expected values.

#define KERNEL extern "C" __global__

namespace {

constexpr unsigned wholeWarp = ~0U;

__device__ int threadX() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int threadY() { return blockIdx.y * blockDim.y + threadIdx.y; }

__device__ float warpSum(float value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_xor_sync(wholeWarp, value, distance);
  return value;
}

__device__ float warpMaximum(float value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value = fmaxf(value, __shfl_xor_sync(wholeWarp, value, distance));
  return value;
}

__device__ int warpScan(int value) {
  for (int distance = 1; distance < 32; distance *= 2) {
    const int before = __shfl_up_sync(wholeWarp, value, distance);
    if (threadIdx.x % 32 >= distance)
      value += before;
  }
  return value;
}

} // namespace

KERNEL void saxpy(float *y, const float *x, float a, int n) {
  for (int i = threadX(); i < n; i += gridDim.x * blockDim.x)
    y[i] = a * x[i] + y[i];
}

KERNEL void triad4(float4 *__restrict__ a, const float4 *__restrict__ b,
                   const float4 *__restrict__ c, float scalar, int n) {
  const int i = threadX();
  if (i >= n)
    return;
  const float4 left = b[i], right = c[i];
  a[i] = make_float4(left.x + scalar * right.x, left.y + scalar * right.y,
                     left.z + scalar * right.z, left.w + scalar * right.w);
}

KERNEL void stencil(float *out, const float *in, int n) {
  const int x = threadX(), y = threadY(), i = y * n + x;
  if (x > 0 && x < n - 1 && y > 0 && y < n - 1)
    out[i] = 0.2F * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

KERNEL void gemmTiled(float *c, const float *a, const float *b, int n) {
  constexpr int tile = 16;
  __shared__ float tileA[tile][tile], tileB[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y, column = threadX(), row = threadY();
  float sum = 0;
  for (int start = 0; start < n; start += tile) {
    tileA[y][x] = a[row * n + start + x];
    tileB[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k)
      sum += tileA[y][k] * tileB[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

/// 256 threads make a 128 by 128 tile, each 8 by 8 of it.
KERNEL void gemmRegisters(float *c, const float *a, const float *b, int n) {
  constexpr int tile = 128, depth = 8, own = 8;
  __shared__ __align__(16) float tileA[depth][tile];
  __shared__ __align__(16) float tileB[depth][tile];
  const int thread = threadIdx.x;
  const int row = thread / 16 * own, column = thread % 16 * own;
  const int rowA = thread / 2, columnA = thread % 2 * 4;
  const int rowB = thread / 32, columnB = thread % 32 * 4;
  a += blockIdx.y * tile * n;
  b += blockIdx.x * tile;
  c += blockIdx.y * tile * n + blockIdx.x * tile;

  float sums[own][own] = {};
  for (int start = 0; start < n; start += depth) {
    const float4 part = *reinterpret_cast<const float4 *>(&a[rowA * n + start + columnA]);
    tileA[columnA][rowA] = part.x;
    tileA[columnA + 1][rowA] = part.y;
    tileA[columnA + 2][rowA] = part.z;
    tileA[columnA + 3][rowA] = part.w;
    *reinterpret_cast<float4 *>(&tileB[rowB][columnB]) =
        *reinterpret_cast<const float4 *>(&b[(start + rowB) * n + columnB]);
    __syncthreads();
    for (int k = 0; k < depth; ++k) {
      float left[own], right[own];
      for (int i = 0; i < own; ++i) {
        left[i] = tileA[k][row + i];
        right[i] = tileB[k][column + i];
      }
      for (int i = 0; i < own; ++i)
        for (int j = 0; j < own; ++j)
          sums[i][j] += left[i] * right[j];
    }
    __syncthreads();
  }
  for (int i = 0; i < own; ++i)
    for (int j = 0; j < own; j += 4)
      *reinterpret_cast<float4 *>(&c[(row + i) * n + column + j]) =
          make_float4(sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]);
}

KERNEL void reduce(float *total, const float *in, int n) {
  __shared__ float ofWarp[32];
  const int stride = gridDim.x * blockDim.x;
  float sum = 0;
  for (int i = threadX(); i < n; i += stride)
    sum += in[i];
  sum = warpSum(sum);
  if (threadIdx.x % 32 == 0)
    ofWarp[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x >= 32)
    return;
  sum = warpSum(threadIdx.x < blockDim.x / 32 ? ofWarp[threadIdx.x] : 0);
  if (threadIdx.x == 0)
    atomicAdd(total, sum);
}

/// Inclusive sums within each run of 256 values.
KERNEL void scan(int *out, const int *in) {
  __shared__ int ofWarp[8];
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const int sum = warpScan(in[threadX()]);
  if (lane == 31)
    ofWarp[warp] = sum;
  __syncthreads();
  if (warp == 0) {
    const int upToWarp = warpScan(lane < 8 ? ofWarp[lane] : 0);
    if (lane < 8)
      ofWarp[lane] = upToWarp;
  }
  __syncthreads();
  out[threadX()] = sum + (warp > 0 ? ofWarp[warp - 1] : 0);
}

/// 256 bins, and as many threads in a block.
KERNEL void histogram(int *bins, const unsigned char *in, int n) {
  __shared__ int ofBlock[256];
  const int stride = gridDim.x * blockDim.x;
  ofBlock[threadIdx.x] = 0;
  __syncthreads();
  for (int i = threadX(); i < n; i += stride)
    atomicAdd(&ofBlock[in[i]], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], ofBlock[threadIdx.x]);
}

/// Compressed rows of uneven length, a thread to each.
KERNEL void spmv(float *y, const int *starts, const int *columns, const float *values,
                 const float *x, int n) {
  const int row = threadX();
  if (row >= n)
    return;
  float sum = 0;
  for (int i = starts[row]; i < starts[row + 1]; ++i)
    sum += values[i] * x[columns[i]];
  y[row] = sum;
}

KERNEL void nbody(float4 *accelerations, const float4 *bodies, int n) {
  constexpr int tile = 128;
  __shared__ float4 others[tile];
  const float4 own = bodies[threadX()];
  float x = 0, y = 0, z = 0;
  for (int start = 0; start < n; start += tile) {
    others[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < tile; ++j) {
      const float4 other = others[j];
      const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
      const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01F);
      const float pull = other.w * inverse * inverse * inverse;
      x += dx * pull;
      y += dy * pull;
      z += dz * pull;
    }
    __syncthreads();
  }
  accelerations[threadX()] = make_float4(x, y, z, 0);
}

/// A warp to each row.
KERNEL void softmax(float *out, const float *in, int width) {
  const int row = threadX() / 32, lane = threadIdx.x % 32;
  in += row * width;
  out += row * width;
  float maximum = -INFINITY, sum = 0;
  for (int i = lane; i < width; i += 32)
    maximum = fmaxf(maximum, in[i]);
  maximum = warpMaximum(maximum);
  for (int i = lane; i < width; i += 32) {
    out[i] = expf(in[i] - maximum);
    sum += out[i];
  }
  const float scale = 1 / warpSum(sum);
  for (int i = lane; i < width; i += 32)
    out[i] *= scale;
}

/// 32 by 8 threads move a 32 by 32 tile.
KERNEL void transpose(float *out, const float *in, int n) {
  __shared__ float tile[32][33];
  const int left = blockIdx.x * 32, top = blockIdx.y * 32, x = threadIdx.x, y = threadIdx.y;
  for (int i = 0; i < 32; i += 8)
    tile[y + i][x] = in[(top + y + i) * n + left + x];
  __syncthreads();
  for (int i = 0; i < 32; i += 8)
    out[(left + y + i) * n + top + x] = tile[x][y + i];
}

/// The mean payoff of a call option. Normal numbers come by the polar method, whose retries
/// diverge.
KERNEL void monteCarlo(float *payoffs, int paths) {
  unsigned state = threadX() * 2654435761U + 1;
  float sum = 0;
  for (int path = 0; path < paths; ++path) {
    int u, v, square;
    do {
      state = state * 1664525 + 1013904223;
      u = int(state) >> 17;
      state = state * 1664525 + 1013904223;
      v = int(state) >> 17;
      square = u * u + v * v;
    } while (square >= 1 << 28 || square == 0);
    const float s = square * 0x1p-28F;
    const float normal = u * 0x1p-14F * sqrtf(-2 * logf(s) / s);
    sum += fmaxf(expf(0.03F + 0.2F * normal) - 1, 0);
  }
  payoffs[threadX()] = sum / paths;
}

/// Every rounding is spelled out, so that the counts are exact.
KERNEL void mandelbrot(int *counts, int n) {
  const float step = 2.5F / n;
  const float real = fmaf(threadX(), step, -2), imaginary = fmaf(threadY(), step, -1.25F);
  float x = 0, y = 0;
  int count = 0;
  while (count < 256 && fmaf(x, x, y * y) <= 4) {
    const float next = fmaf(x, x, fmaf(-y, y, real));
    y = fmaf(x + x, y, imaginary);
    x = next;
    ++count;
  }
  counts[threadY() * n + threadX()] = count;
}

/// Binary search that stops at a match: the place of each key, or -1.
KERNEL void search(int *places, const int *keys, const int *sorted, int n) {
  const int key = keys[threadX()];
  int low = 0, high = n, place = -1;
  while (low < high) {
    const int middle = (low + high) / 2, value = sorted[middle];
    if (value == key) {
      place = middle;
      break;
    }
    if (value < key)
      low = middle + 1;
    else
      high = middle;
  }
  places[threadX()] = place;
}
