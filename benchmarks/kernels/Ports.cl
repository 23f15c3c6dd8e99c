// Kernels.cu in OpenCL, with the same algorithms. PoCL has no sub-groups, so local memory stands in
// for shuffles.

#define X ((int)get_global_id(0))
#define Y ((int)get_global_id(1))
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define IN(type) global const type *restrict
#define OUT(type) global type *restrict

void addAtomically(volatile global float *total, float value) {
  int seen;
  do
    seen = as_int(*total);
  while (atomic_cmpxchg((volatile global int *)total, seen, as_int(as_float(seen) + value)) != seen);
}

// The launch covers the array, and PoCL vectorises this where it would not a grid-stride loop.
kernel void saxpy(OUT(float) y, IN(float) x, float a, int n) {
  size_t i = get_global_id(0);
  y[i] = a * x[i] + y[i];
}

kernel void triad4(OUT(float4) a, IN(float4) b, IN(float4) c, float scalar, int n) {
  size_t i = get_global_id(0);
  a[i] = b[i] + scalar * c[i];
}

kernel void stencil(OUT(float) out, IN(float) in, int n) {
  long x = get_global_id(0), y = get_global_id(1), i = y * n + x;
  if (x > 0 && x < n - 1 && y > 0 && y < n - 1)
    out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

kernel void gemmTiled(OUT(float) c, IN(float) a, IN(float) b, int n) {
  local float tileA[16][16], tileB[16][16];
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    tileA[get_local_id(1)][get_local_id(0)] = a[get_global_id(1) * n + start + get_local_id(0)];
    tileB[get_local_id(1)][get_local_id(0)] = b[(start + get_local_id(1)) * n + get_global_id(0)];
    BARRIER;
#pragma unroll
    for (int k = 0; k < 16; ++k)
      sum += tileA[get_local_id(1)][k] * tileB[k][get_local_id(0)];
    BARRIER;
  }
  c[Y * n + X] = sum;
}

kernel void gemmRegisters(OUT(float) c, IN(float) a, IN(float) b, int n) {
  local float tileA[8][128], tileB[8][128];
  int x = get_local_id(0), y = get_local_id(1), thread = y * 16 + x;
  int rowA = thread / 2, columnA = thread % 2 * 4, rowB = thread / 32, columnB = thread % 32 * 4;
  a += get_group_id(1) * 128 * n;
  b += get_group_id(0) * 128;
  float sums[8][8] = {{0}};
  for (int start = 0; start < n; start += 8) {
    float4 part = vload4(0, &a[rowA * n + start + columnA]);
    tileA[columnA][rowA] = part.x;
    tileA[columnA + 1][rowA] = part.y;
    tileA[columnA + 2][rowA] = part.z;
    tileA[columnA + 3][rowA] = part.w;
    vstore4(vload4(0, &b[(start + rowB) * n + columnB]), 0, &tileB[rowB][columnB]);
    BARRIER;
#pragma unroll
    for (int k = 0; k < 8; ++k)
#pragma unroll
      for (int i = 0; i < 8; ++i)
#pragma unroll
        for (int j = 0; j < 8; ++j)
          sums[i][j] += tileA[k][y * 8 + i] * tileB[k][x * 8 + j];
    BARRIER;
  }
  for (int i = 0; i < 8; ++i)
    for (int j = 0; j < 8; ++j)
      c[(Y * 8 + i) * n + X * 8 + j] = sums[i][j];
}

kernel void reduce(global float *total, IN(float) in, int n) {
  local float sums[256];
  size_t own = get_local_id(0);
  float sum = 0;
  for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
    sum += in[i];
  sums[own] = sum;
  BARRIER;
  for (int distance = get_local_size(0) / 2; distance > 0; distance /= 2) {
    if (own < distance)
      sums[own] += sums[own + distance];
    BARRIER;
  }
  if (own == 0)
    addAtomically(total, sums[0]);
}

kernel void scan(OUT(int) out, IN(int) in) {
  local int sums[2][256];
  int from = 0;
  sums[0][get_local_id(0)] = in[get_global_id(0)];
  BARRIER;
#pragma unroll
  for (int distance = 1; distance < 256; distance *= 2, from ^= 1) {
    size_t own = get_local_id(0);
    sums[from ^ 1][own] = sums[from][own] + (own >= distance ? sums[from][own - distance] : 0);
    BARRIER;
  }
  out[get_global_id(0)] = sums[0][get_local_id(0)];
}

kernel void histogram(global int *bins, IN(uchar) in, int n) {
  local int ofGroup[256];
  ofGroup[get_local_id(0)] = 0;
  BARRIER;
  for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
    atomic_inc(&ofGroup[in[i]]);
  BARRIER;
  atomic_add(&bins[get_local_id(0)], ofGroup[get_local_id(0)]);
}

kernel void spmv(OUT(float) y, IN(int) starts, IN(int) columns, IN(float) values, IN(float) x,
                 int n) {
  float sum = 0;
  for (int i = starts[X]; i < starts[X + 1]; ++i)
    sum += values[i] * x[columns[i]];
  y[X] = sum;
}

float4 pullOf(float4 other, float4 own) {
  float4 d = other - own;
  float inverse = rsqrt(d.x * d.x + d.y * d.y + d.z * d.z + 0.01f);
  return d * (other.w * inverse * inverse * inverse);
}

kernel void nbody(OUT(float4) accelerations, IN(float4) bodies, int n) {
  local float4 others[128];
  float4 own = bodies[X], sum = 0;
  for (int start = 0; start < n; start += 128) {
    others[get_local_id(0)] = bodies[start + get_local_id(0)];
    BARRIER;
    for (int j = 0; j < 128; ++j)
      sum += pullOf(others[j], own);
    BARRIER;
  }
  accelerations[X] = (float4)(sum.xyz, 0);
}

// A group of 32 to each row.
kernel void softmax(OUT(float) out, IN(float) in, int width) {
  local float maxima[32], sums[32];
  int lane = get_local_id(0);
  in += get_group_id(0) * width;
  out += get_group_id(0) * width;
  float maximum = -INFINITY, sum = 0;
  for (int i = lane; i < width; i += 32)
    maximum = fmax(maximum, in[i]);
  maxima[lane] = maximum;
  BARRIER;
  for (int distance = 16; distance > 0; distance /= 2) {
    if (lane < distance)
      maxima[lane] = fmax(maxima[lane], maxima[lane + distance]);
    BARRIER;
  }
  for (int i = lane; i < width; i += 32)
    sum += out[i] = exp(in[i] - maxima[0]);
  sums[lane] = sum;
  BARRIER;
  for (int distance = 16; distance > 0; distance /= 2) {
    if (lane < distance)
      sums[lane] += sums[lane + distance];
    BARRIER;
  }
  float scale = 1 / sums[0];
  for (int i = lane; i < width; i += 32)
    out[i] *= scale;
}

kernel void transpose(OUT(float) out, IN(float) in, int n) {
  local float tile[32][33];
  size_t left = get_group_id(0) * 32, top = get_group_id(1) * 32;
#pragma unroll
  for (int i = 0; i < 32; i += 8)
    tile[get_local_id(1) + i][get_local_id(0)] =
        in[(top + get_local_id(1) + i) * n + left + get_local_id(0)];
  BARRIER;
#pragma unroll
  for (int i = 0; i < 32; i += 8)
    out[(left + get_local_id(1) + i) * n + top + get_local_id(0)] =
        tile[get_local_id(0)][get_local_id(1) + i];
}

// A point in the unit circle, scaled by 2^14: its first coordinate and its distance squared.
int2 drawPoint(uint *state) {
  int u, v, square;
  do {
    u = (int)(*state = *state * 1664525 + 1013904223) >> 17;
    v = (int)(*state = *state * 1664525 + 1013904223) >> 17;
    square = u * u + v * v;
  } while (square >= 1 << 28 || square == 0);
  return (int2)(u, square);
}

kernel void monteCarlo(OUT(float) payoffs, int paths) {
  uint state = X * 2654435761U + 1;
  float sum = 0;
  for (int path = 0; path < paths; ++path) {
    int2 point = drawPoint(&state);
    float s = point.y * 0x1p-28f;
    sum += fmax(exp(0.03f + 0.2f * point.x * 0x1p-14f * sqrt(-2 * log(s) / s)) - 1, 0);
  }
  payoffs[X] = sum / paths;
}

// The compiler contracts each of these products as Kernels.cu does, and sooner than it calls fma.
kernel void mandelbrot(OUT(int) counts, int n) {
  float step = 2.5f / n, real = X * step - 2, imaginary = Y * step - 1.25f, x = 0, y = 0;
  int count = 0;
  while (count < 256 && x * x + y * y <= 4) {
    float next = x * x + (-y * y + real);
    y = (x + x) * y + imaginary;
    x = next;
    ++count;
  }
  counts[Y * n + X] = count;
}

kernel void search(OUT(int) places, IN(int) keys, IN(int) sorted, int n) {
  int key = keys[X], low = 0, high = n, place = -1;
  while (low < high) {
    int middle = (low + high) / 2, value = sorted[middle];
    if (value == key) {
      place = middle;
      break;
    }
    if (value < key)
      low = middle + 1;
    else
      high = middle;
  }
  places[X] = place;
}
