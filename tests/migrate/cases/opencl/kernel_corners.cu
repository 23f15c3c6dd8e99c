// What C++ kernels may do and OpenCL C must say in another way. Exits with 0 if all is right.
#include <cassert>
#include <cstddef>
#include <cstdio>
#include <initializer_list>

#define TILE 4
constexpr int step = 3;
using real = float;

// Address spaces.

template <class T> struct View {
  T *data;
  int size;
  __device__ T &operator[](int i) const { return data[i]; }
};

struct Link {
  Link *next;
  int value;
};

__constant__ int primes[TILE] = {2, 3, 5, 7};
__constant__ int weights[2][2];
__device__ int launches;
__device__ int *spare;
__shared__ int tally;

__device__ int sum(const int *values, int count) {
  int total = 0;
  for (const int *each = values, *end = values + count; each != end; ++each)
    total += *each;
  return total;
}

__device__ int *last(View<int> view) { return &view[view.size - 1]; }

__device__ void exchange(int *&left, int *&right) {
  int *held = left;
  left = right;
  right = held;
}

__device__ bool isSame(const int *one, const int *other) { return one == other; }

template <class T> __device__ const T &larger(const T &a, const T &b) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the case under test
  return a > b ? a : b;
}

__device__ int stash(int value) {
  __shared__ int slots[2][TILE + 1]; // lives in the kernel
  slots[1][TILE] = value;
  tally += value;
  return slots[1][TILE];
}

__global__ void spaces(long long *out, int *in, Link *list, int **rows) {
  __shared__ int local[TILE];
  __shared__ int *chosen;
  int own[TILE] = {1, 1, 1};
  for (int i = 0, j = TILE - 1; i < TILE; ++i, --j)
    local[i] = in[j] * 2;
  *out++ = sum(in, TILE);
  *out++ = sum(local, TILE);
  *out++ = sum(own, TILE);
  *out++ = sum(primes, TILE);
  *out++ = sum(weights[1], 2);
  *out++ = *last({in, TILE}) * 100 + *last({local, TILE});
  int *front = local, *back = local + 2;
  exchange(front, back);
  chosen = front;
  *out++ = *chosen + isSame(in, local) * 10 + isSame(front, local + 2) * 100;
  *out++ = larger(in[0], local[0]);
  tally = 1;
  const int stashed = stash(8);
  *out++ = stashed + tally;
  int total = 0;
  auto add = [&](int value) { total += value * local[3]; };
  for (Link *link = list; link; link = link->next)
    add(link->value);
  *out++ = total;
  *out++ = rows[1][1] + spare[0] + ++launches;
}

__global__ void carve(long long *out) {
  extern __shared__ char bytes[];
  extern __shared__ int words[];
  auto *wide = reinterpret_cast<double *>((reinterpret_cast<size_t>(bytes + 5) + 7) & ~size_t(7));
  words[0] = 0x0201;
  *wide = 2.5;
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): the case under test
  *out++ = bytes[1];
  *out++ = static_cast<int>(*wide * 2);
  if (out) {
    __shared__ float4 wrapped;
    wrapped = make_float4(1, 2, 3, 4);
    atomicAdd(&wrapped.z, 4.0f);
    *out++ = static_cast<int>(wrapped.z);
  }
}

// Layout.

struct alignas(16) Options {
  bool global;
  float3 shift;
  alignas(8) char tag;
  alignas(4) char kernel;
  size_t count;
  const int *table;
};

struct Body {
  char kind;
  float4 place;
  longlong2 ids;
};

union Bits {
  float number;
  unsigned word;
};

struct Twice {
  __device__ int operator()(int value) const { return 2 * value; }
};

__global__ void layout(long long *out, Twice twice, bool constant, Options options, Body body,
                       const float3 *points, size_t count, uchar3 colour, bool flip) {
  flip = !flip;
  *out++ = twice(constant + flip);
  *out++ = options.global + options.tag + options.kernel + options.count + options.table[1];
  *out++ = static_cast<int>(options.shift.z + points[count - 1].y);
  *out++ = colour.z;
  *out++ = static_cast<int>(body.place.w) + body.ids.y;
  const Options made = {false, {}, 1, 2, 3, nullptr};
  *out++ = made.kernel * 10 + made.count;
  const Bits bits = {1.0f};
  *out++ = bits.word;
}

// Names and arithmetic.

__device__ real dot(float2 a, float2 b) { return a.x * b.x + a.y * b.y; }

__global__ void kernel(long long *out, int half, unsigned minusOne) {
  if (blockIdx.x * blockDim.x + threadIdx.x != 0)
    return;
  const real length = dot(make_float2(3, 4), {3, 4});
  const real sqrt = sqrtf(length);
  *out++ = static_cast<int>(fmaxf(sqrt, step));
  *out++ = threadIdx.x - 1;
  *out++ = static_cast<int>(threadIdx.x) - 1;
  *out++ = (threadIdx.x - blockDim.x) / 2;
  *out++ = (blockDim.x * 0x80000001u) >> 1;
  *out++ = -half / static_cast<long long>(blockDim.x) + (-1LL * half < blockDim.x);
  *out++ = primes[blockDim.x + minusOne];
  *out++ = (minusOne >> (32 - threadIdx.x % 32)) + 1;
  *out++ = length ? 0b101 + 1'000 : -(-half);
  *out++ = (1u << (half + 26)) - 1;
  int quotient = -half;
  quotient /= blockDim.x;
  *out++ = quotient;
  // NOLINTNEXTLINE(bugprone-switch-missing-default-case): the case under test
  switch (half) {
  case 6:
    const char letter = 'a';
    *out++ = letter;
  }
  assert(half > 0);
  printf("%lld %llu %zu %*d %5.2f %.12f %c%% %s?\?!\n", -(1LL << 40), 1ULL << 63, sizeof(Options),
         TILE, threadIdx.x + 1, sqrt, 1.0 / half, 'x', "text");
}

namespace {

long long *results;
int failures;

void expect(const char *name, std::initializer_list<long long> values) {
  failures += cudaDeviceSynchronize() != cudaSuccess;
  const long long *result = results;
  for (const long long value : values) {
    if (*result != value) {
      printf("%s[%td] is %lld, not %lld\n", name, result - results, *result, value);
      ++failures;
    }
    ++result;
  }
}

template <class T> T *managed(std::initializer_list<T> values) {
  T *copy = nullptr;
  cudaMallocManaged(&copy, values.size() * sizeof(T));
  T *next = copy;
  for (const T &value : values)
    *next++ = value;
  return copy;
}

} // namespace

int main() {
  cudaMallocManaged(&results, 16 * sizeof(long long));
  int *in = managed({1, 2, 3, 4});
  Link *list = managed<Link>({{nullptr, 5}, {nullptr, 6}});
  list->next = list + 1;
  int **rows = managed({in, in + 2});
  const int given[2][2] = {{1, 2}, {30, 40}};
  cudaMemcpyToSymbol(weights, given, sizeof given);
  cudaMemcpyToSymbol(spare, static_cast<const void *>(&in), sizeof in);
  spaces<<<1, 1>>>(results, in, list, rows);
  expect("spaces", {10, 20, 3, 17, 70, 402, 104, 8, 17, 22, 6});

  carve<<<1, 1, 16>>>(results);
  expect("carve", {2, 5, 7});

  const Options options = {true, {0, 0, 7}, 10, 20, 300, in};

  const Body body = {1, {0, 0, 0, 9}, {0, 1LL << 40}};
  const float3 *points = managed<float3>({{1, 2, 3}, {4, 5, 6}});
  layout<<<1, 1>>>(results, Twice(), true, options, body, points, 2, make_uchar3(1, 2, 3), false);
  expect("layout", {4, 333, 12, 3, (1LL << 40) + 9, 23, 0x3f800000});

  kernel<<<2, 2>>>(results, 6, ~0u);
  expect("kernel", {5, 0xffffffff, -1, 0x7fffffff, 1, -2, 3, 1, 1005, 0xffffffff, 0x7ffffffd, 'a'});
  return failures;
}
