// The same results by algorithms made for a CPU: no barriers or local memory, a stretch of
// neighbouring elements to each work-item, and vector types. This continues Ports.cl.

float sumOf(float8 v) { return v.s0 + v.s1 + v.s2 + v.s3 + v.s4 + v.s5 + v.s6 + v.s7; }

kernel void saxpyVector(OUT(float8) y, IN(float8) x, float a, int n) { y[X] = a * x[X] + y[X]; }

kernel void triad4Vector(OUT(float8) a, IN(float8) b, IN(float8) c, float scalar, int n) {
  a[X] = b[X] + scalar * c[X];
}

kernel void stencilRow(OUT(float) out, IN(float) in, int n) {
  if (X > 0 && X < n - 1)
    for (long i = X * n + 1; i < X * n + n - 1; ++i)
      out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

// Four rows of sixteen columns.
kernel void gemmVector(OUT(float16) c, IN(float) a, IN(float16) b, int n) {
  float16 sums[4] = {0, 0, 0, 0};
  for (int k = 0; k < n; ++k)
#pragma unroll
    for (int i = 0; i < 4; ++i)
      sums[i] += a[(Y * 4 + i) * n + k] * b[k * (n / 16) + X];
#pragma unroll
  for (int i = 0; i < 4; ++i)
    c[(Y * 4 + i) * (n / 16) + X] = sums[i];
}

kernel void reduceStretch(global float *total, IN(float16) in, int n) {
  int length = n / 16 / get_global_size(0);
  float16 sum = 0;
  for (int i = X * length; i < (X + 1) * length; ++i)
    sum += in[i];
  addAtomically(total, sumOf(sum.lo + sum.hi));
}

kernel void scanRun(OUT(int) out, IN(int) in) {
  int sum = 0;
  for (int i = X * 256; i < (X + 1) * 256; ++i)
    out[i] = sum += in[i];
}

kernel void histogramStretch(global int *bins, IN(uchar) in, int n) {
  int own[256] = {0}, length = n / get_global_size(0);
  for (int i = X * length; i < (X + 1) * length; ++i)
    ++own[in[i]];
  for (int i = 0; i < 256; ++i)
    atomic_add(&bins[i], own[i]);
}

// Eight bodies at once.
kernel void nbodyVector(OUT(float) accelerations, IN(float4) bodies, int n) {
  float own[3][8], sums[3][8];
  for (int i = 0; i < 8; ++i) {
    float4 body = bodies[X * 8 + i];
    own[0][i] = body.x, own[1][i] = body.y, own[2][i] = body.z;
  }
  float8 ownX = vload8(0, own[0]), ownY = vload8(0, own[1]), ownZ = vload8(0, own[2]);
  float8 x = 0, y = 0, z = 0;
  for (int j = 0; j < n; ++j) {
    float4 other = bodies[j];
    float8 dx = other.x - ownX, dy = other.y - ownY, dz = other.z - ownZ;
    float8 inverse = rsqrt(dx * dx + dy * dy + dz * dz + 0.01f);
    float8 pull = other.w * inverse * inverse * inverse;
    x += dx * pull, y += dy * pull, z += dz * pull;
  }
  vstore8(x, 0, sums[0]), vstore8(y, 0, sums[1]), vstore8(z, 0, sums[2]);
  for (int i = 0; i < 8; ++i)
    vstore4((float4)(sums[0][i], sums[1][i], sums[2][i], 0), X * 8 + i, accelerations);
}

kernel void softmaxRow(OUT(float8) out, IN(float8) in, int width) {
  int first = X * (width / 8), end = first + width / 8;
  float8 maxima = -INFINITY, sums = 0;
  for (int i = first; i < end; ++i)
    maxima = fmax(maxima, in[i]);
  float4 four = fmax(maxima.lo, maxima.hi);
  float maximum = fmax(fmax(four.x, four.y), fmax(four.z, four.w));
  for (int i = first; i < end; ++i)
    sums += out[i] = exp(in[i] - maximum);
  float scale = 1 / sumOf(sums);
  for (int i = first; i < end; ++i)
    out[i] *= scale;
}

// The work-group is the tile.
kernel void transposeDirect(OUT(float) out, IN(float) in, int n) {
  out[get_global_id(1) * n + get_global_id(0)] = in[get_global_id(0) * n + get_global_id(1)];
}

// Eight paths at once, after their points are drawn.
kernel void monteCarloVector(OUT(float) payoffs, int paths) {
  uint state = X * 2654435761U + 1;
  float8 sums = 0;
  for (int path = 0; path < paths; path += 8) {
    float u[8], squares[8];
    for (int i = 0; i < 8; ++i) {
      int2 point = drawPoint(&state);
      u[i] = point.x * 0x1p-14f, squares[i] = point.y * 0x1p-28f;
    }
    float8 s = vload8(0, squares);
    sums += fmax(exp(0.03f + 0.2f * vload8(0, u) * sqrt(-2 * log(s) / s)) - 1, 0);
  }
  payoffs[X] = sumOf(sums) / paths;
}

kernel void mandelbrotVector(OUT(int8) counts, int n) {
  float step = 2.5f / n;
  float8 real = (X * 8 + (float8)(0, 1, 2, 3, 4, 5, 6, 7)) * step - 2, imaginary = Y * step - 1.25f;
  float8 x = 0, y = 0;
  int8 count = 0, inside = -1;
  for (int i = 0; i < 256; ++i) {
    inside &= x * x + y * y <= 4;
    long4 wide = as_long4(inside);
    if (!(wide.x | wide.y | wide.z | wide.w))
      break;
    float8 next = x * x + (-y * y + real);
    y = (x + x) * y + imaginary;
    x = next;
    count -= inside;
  }
  counts[Y * (n / 8) + X] = count;
}

// A fixed number of steps, with no branch to mispredict.
kernel void searchBranchless(OUT(int) places, IN(int) keys, IN(int) sorted, int n) {
  int key = keys[X], low = 0;
  for (int step = n / 2; step > 0; step /= 2)
    low += step & -(sorted[low + step] <= key);
  places[X] = sorted[low] == key ? low : -1;
}
