// Where Rust and C differ. Each function runs on the device and on the host, which must agree.
#include <cstdint>
#include <cstdio>

#define BOTH __host__ __device__
#define SIDE 3
enum Colour { Red, Green = 5, Blue };
constexpr int N = 4;

struct Mixed {
  char tag;
  double weight;
  short counts[3];
  bool flag;
};
struct alignas(16) Wide {
  int type;
};
union Bits {
  float real;
  unsigned word;
  unsigned char bytes[4];
};
struct Counter {
  mutable int reads;
  int value;
  BOTH int get() const { return ++reads + value; }
};

BOTH unsigned hash(unsigned x) {
  unsigned h = 2166136261u;
  for (int i = 0; i < 4; i++) {
    h ^= (x >> (8 * i)) & 0xFF;
    h *= 16777619u;
  }
  return -h + (x - 7u) / 3 + (h << 3 < x) + 017;
}

BOTH int narrow(int x) {
  unsigned char byte = x * 37;
  signed char small = -x;
  short half = 30000;
  bool flag = x & 2;
  byte += 200;
  byte <<= 3;
  small /= 2u;
  half *= 1.01f;
  flag |= x > 5;
  flag += 1;
  char letter = 'a' + x % 26;
  long long big = (long long)x << 40;
  return byte + small + half + flag + (letter == 'c') + int(big >> 38) + (-1 < unsigned(x)) +
         // NOLINTNEXTLINE(bugprone-incorrect-roundings): the case under test
         int(-2.7f * x) + int(.5 + 1.e1 * flag);
}

BOTH int loops(int x) {
  int sum = 0, i = 100;
  for (int i = 0, j = 9; i < j; ++i, --j) {
    if (i == x % 4)
      continue;
    int j2 = j;
    {
      int i = j2 * 2;
      sum += i;
    }
  }
  int k = 0;
  do {
    if (++k % 2)
      continue;
    sum += k;
  } while (k < x);
  do {
    if (x == 3)
      break;
    sum++;
  } while (0);
  for (int down = N; down >= 0; down--)
    sum = sum * 3 % 1001 + abs(down - 2);
  for (int bound = 0, limit = 8; bound < limit; bound++)
    limit -= bound;
  // NOLINTNEXTLINE(misc-redundant-expression): the case under test
  for (int s = 0; s < x - 100; s += x - x)
    sum = 0;
  while (k-- > 0)
    sum += k;
  for (;;)
    if (++i > 103)
      return sum + i;
}

BOTH int cases(int x) {
  int sum = 0;
  for (int round = 0; round < 3; round += 1) {
    switch ((x + round) % 8) {
      int late;
    case Red:
      sum += 1; // falls through
    case 1:
    case 2: {
      sum += 10;
      break;
    }
    default:
      late = 7;
      sum += late;
    case Green:
      if (x > 6)
        break;
      sum += 100;
      continue;
    case Blue:
      return -sum;
    }
    sum *= 2;
  }
  // NOLINTNEXTLINE(bugprone-switch-missing-default-case): the case under test
  switch (char('a' + x % 3)) {
  case 'a':
    return sum;
  case 'b':
    return sum + 1;
  }
  return 0;
}

BOTH int next(int &state) { return state++; }

BOTH int effects(int x) {
  int a[8] = {1, 2}, i = 0, j, fn, state = 2;
  a[i++] = x;
  a[++i] += 3;
  j = fn = i * 2;
  a[next(state)]++;
  a[next(state)] *= 2.5;
  int *in = a, *end = &a[8];
  *in++ += 5;
  int total = x > 2 && (j += 2) > 5 ? i++ : --i;
  while (in != end)
    total = total * 3 + *in++;
  const int *view = x % 2 ? a : nullptr;
  x > 4 ? j++ : fn--;
  return total + j + fn + (view ? view[1] : -1) + int(end - a) + end[-7] + (i = 4, i + state);
}

BOTH void addTwice(int *to, const int *from) {
  *to += *from;
  *to += *from;
}

BOTH int records(int x, Mixed mixed, Wide wide) {
  Bits bits;
  bits.real = x;
  const Counter counter = {0, x};
  counter.get();
  int grid[SIDE][SIDE + 1] = {{1}, {2, x}};
  int same = x;
  addTwice(&same, &same);
  Mixed copy = mixed;
  copy.counts[1] += x;
  float3 point = make_float3(1, x, 2);
  point.z += point.y;
  return bits.bytes[3] + counter.get() + grid[1][1] + (&grid[0][0])[SIDE + 1] + same + copy.tag +
         int(copy.weight) + copy.counts[1] + mixed.counts[1] + copy.flag + wide.type + int(point.z);
}

constexpr int Kinds = 6, Inputs = 12;

BOTH void all(int x, int *out, Mixed mixed, Wide wide) {
  const int results[Kinds] = {int(hash(x)), narrow(x),  loops(x),
                              cases(x),     effects(x), records(x, mixed, wide)};
  for (int kind = 0; kind < Kinds; ++kind)
    out[x * Kinds + kind] = results[kind];
}

__global__ void match(int *out, char, Mixed mixed, Wide wide) {
  all(threadIdx.x, out, mixed, wide);
}

int main() {
  const Mixed mixed = {-3, 9.5, {1, 2, 3}, true};
  const Wide wide = {11};
  int *got, wanted[Inputs * Kinds], wrong = 0;
  cudaMallocManaged(&got, sizeof wanted);
  match<<<1, Inputs>>>(got, 0, mixed, wide);
  cudaDeviceSynchronize();
  for (int x = 0; x < Inputs; ++x)
    all(x, wanted, mixed, wide);
  for (int i = 0; i < Inputs * Kinds; ++i)
    if (got[i] != wanted[i]) {
      std::printf("function %d of %d: %d, not %d\n", i % Kinds, i / Kinds, got[i], wanted[i]);
      ++wrong;
    }
  std::printf("%d wrong\n", wrong);
  return wrong != 0;
}
