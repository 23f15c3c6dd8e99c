// The C++ that OpenCL C and Rust lack. The host runs the same functions for the right answers.
#include <algorithm>
#include <cassert>
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <functional>
#include <limits>
#include <utility>

#define BOTH __host__ __device__
#define SIDE 4 // of a grid
#define AREA (SIDE * SIDE)
#define SQUARE(x) ((x) * (x))

constexpr int rounds = 3;
constexpr int primes[] = {2, 3, 5, 7, 0x0b};
enum Colour { Red = 1, Green, Blue = 8 };
enum class Mode : unsigned char { Add, Scale };

// A point in the plane.
struct Point {
  int x = 1; // east
  int y = 2; // north
  static constexpr int dimensions = 2;

  Point() = default;
  BOTH Point(int east, int north) : x(east), y(north) {}
  BOTH explicit Point(int both) : Point(both, both + 1) { x *= 2; }
  BOTH Point &operator+=(const Point &other) {
    x += other.x;
    y += other.x;
    return *this;
  }
  BOTH Point operator-() const { return {-x, -y}; }
  BOTH int &operator[](int axis) { return axis ? y : x; }
  BOTH explicit operator int() const { return x * 100 + y; }
  BOTH static Point unit() { return {1, 0}; }
};
BOTH Point operator+(Point a, const Point &b) { return a += b; }
BOTH Point operator*(const Point &a, int by) { return {a.x * by, a.y * by}; }
BOTH Point operator*(int by, const Point &a) { return a * by; }

BOTH int objects(int n) {
  Point a, b(n), row[3];
  a += a;
  (a += b) += Point::unit();
  row[1][1] = n;
  const Point &kept = 2 * (a + -b * 3);
  return int(kept) + int(row[1]) + Point::dimensions + (n > 2 ? int(Point(n) += a) : 0);
}

struct Tagged {};
struct Named : Tagged {
  int id = 7;
  BOTH int twice() const { return 2 * id; }
};
struct Place : Named, Point {
  int counts[6] = {1, 2};
  BOTH Place(int n) : Point(n, n) { counts[5] = twice(); }
};
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): the case under test
template <class Derived> struct Shape {
  BOTH int doubled() const { return 2 * static_cast<const Derived *>(this)->area(); }
};
struct Box : Shape<Box> {
  int side;
  BOTH int area() const { return SQUARE(side); }
};

BOTH int bases(int n) {
  Place place(n);
  const Point *point = &place;
  const Point sliced = place;
  const Box box{{}, n};
  return place.twice() + point->y + sliced.x + place.counts[5] + place.counts[3] + box.doubled();
}

struct Range {
  int low = 1, high = low + 10;
};
union Bits {
  float real;
  unsigned integer;
};
struct Counted {
  int copies = 0;
  Counted() = default;
  BOTH Counted(const Counted &other) : copies(other.copies + 1) {}
  BOTH Counted &operator=(const Counted &other) {
    copies = other.copies + 10;
    return *this;
  }
};
struct Cursor {
  int &position;
  mutable int moves = 0;
  BOTH int next() const { return position += ++moves; }
};

BOTH int aggregates(int n) {
  const Range range{n};
  const auto [low, high] = range;
  Bits bits{1.5f};
  bits.integer += n;
  const Counted first;
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the case under test
  Counted second = first, third;
  third = second;
  const char word[] = "ab'";
  int grid[SIDE][SIDE + 1] = {{1}, {2, 3}};
  const Cursor cursor{grid[1][1]};
  cursor.next();
  cursor.next();
  return low * high + int(bits.integer >> 20) + third.copies + word[2] + grid[1][1] + grid[3][4] +
         int(sizeof grid) + AREA;
}

// NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the case under test
template <class T> BOTH const T &larger(const T &a, const T &b) { return a < b ? b : a; }
BOTH void addTwice(int &sum, const int &term) {
  sum += term;
  sum += term;
}
BOTH int minus(const int &a, int b = 5) { return a - b; }
BOTH int bump(int &count) { return ++count; }

BOTH int references(int n) {
  int a = n, b = 2, total = 0;
  addTwice(a, a);
  (a < b ? a : b) = 9;
  int &alias = b;
  alias += larger(n + 1, 4);
  for (int i = 0; i < larger(n, 2) && larger(i, 1) < 9; ++i)
    total += minus(i);
  total += minus(a, bump(a));
  addTwice(total, ++b);
  return total * 31 + a * 7 + b;
}

BOTH int order(int n) {
  int count = 0, slots[SIDE] = {};
  slots[count] = bump(count) + n;
  count += bump(count);
  const int pair[] = {bump(count), bump(count)};
  const Point point{bump(count), count};
  const int shifted = bump(count) << (count & 3);
  return slots[1] + 3 * pair[0] + 5 * pair[1] + int(point) + shifted;
}

template <int N> BOTH int factorial() {
  if constexpr (N <= 1)
    return 1;
  else
    return N * factorial<N - 1>();
}
template <class T> BOTH int kindOf(T) { return 1; }
template <> BOTH int kindOf<float>(float) { return 2; }
template <class... Terms> BOTH int sum(Terms... terms) { return (terms + ... + 0); }
template <class T, int Capacity> struct Stack {
  T items[Capacity];
  int size = 0;
  BOTH void push(const T &item) {
    if (Capacity > 1 && size < Capacity)
      items[size++] = item;
  }
  BOTH T *begin() { return items; }
  BOTH T *end() { return items + size; }
};
namespace metric {
BOTH int scale(int n) { return 10 * n; }
} // namespace metric
namespace imperial {
BOTH int scale(int n) { return 12 * n; }
BOTH int scale(float n) { return int(36 * n); }
} // namespace imperial
template <int (*Function)(int)> BOTH int twice(int n) { return Function(Function(n)); }

BOTH int templates(int n) {
  Stack<short, 2> stack;
  for (const int prime : primes)
    stack.push(short(prime * n));
  int scale = factorial<5>() + kindOf(n) + kindOf(1.0f) + sum(n, 'a', 2u);
  for (short &item : stack)
    scale += item;
  return scale + twice<metric::scale>(n) + imperial::scale(n) + imperial::scale(0.5f);
}

template <class Action> BOTH void repeat(int times, Action &&action) {
  while (const int left = times--)
    action(left);
}
struct Account {
  int balance;
  BOTH int pay(int n) {
    repeat(rounds, [&](int round) { balance -= n * round; });
    return balance;
  }
};

BOTH int lambdas(int n) {
  constexpr int offset = 4;
  int total = 0, table[2] = {n, 1};
  auto counter = [n, step = 2]() mutable { return n += step; };
  const auto either = [table](auto i) { return table[int(i)] + offset; };
  repeat(2, [&](int i) { total += [&] { return i * counter(); }(); });
  table[0] = 0;
  return total + either(0) + either(1.0) + Account{100}.pay(n) + n;
}

BOTH int statements(int n, Mode mode = Mode::Scale) {
  int total = 0;
#pragma unroll 2
  for (int i = 0, j = 9; i < j; ++i, --j) {
    switch (i + n) {
    case Red:
      total += 1; // and on
      [[fallthrough]];
    case Green:
    case SIDE:
      total += 10;
      break;
    case Blue: {
      const int total = 3;
      n += total;
      continue;
    }
    default:
      total *= 2;
    }
  }
  if (const int odd = total % 2; odd || mode == Mode::Add)
    total += odd;
  else if (mode == Mode::Scale)
    total *= 3;
  assert(total >= 0);
  return total + n;
}

BOTH int library(int n) {
  const float x = float(n) + 0.25f;
  float4 v = make_float4(x, 1, 2, 3);
  const dim3 extent(n, 2);
  const uint3 plain = extent;
  v.w = std::max(v.x, -FLT_MAX) + std::min(x, std::numeric_limits<float>::infinity());
  const double real = std::sqrt(x * x) + std::pow(x, 2) + std::abs(-x) + std::floor(M_PI) + v.w;
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): the case under test
  return int(real * 4 + 0.5) + std::min(n, 2) + std::abs(-n) + int(plain.y + plain.z) +
         std::numeric_limits<short>::max() + std::plus<int>()(n, 1) + std::isnan(x);
}

constexpr int threads = 6, topics = 9;

BOTH void answer(int n, int *out) {
  const int all[topics] = {objects(n),   bases(n),   aggregates(n), references(n), order(n),
                           templates(n), lambdas(n), statements(n), library(n)};
  for (const int each : all)
    *out++ = each;
}

__global__ void answerAll(int *out) { answer(int(threadIdx.x), out + threadIdx.x * topics); }

int main() {
  int *got = nullptr;
  cudaMallocManaged(&got, threads * topics * sizeof(int));
  answerAll<<<1, threads>>>(got);
  int wrong = cudaDeviceSynchronize() != cudaSuccess;
  for (int n = 0; n < threads; ++n) {
    int expected[topics];
    answer(n, expected);
    for (int topic = 0; topic < topics; ++topic)
      if (got[n * topics + topic] != expected[topic]) {
        printf("topic %d of %d: %d, not %d\n", topic, n, got[n * topics + topic], expected[topic]);
        ++wrong;
      }
  }
  printf("%d wrong\n", wrong);
  return wrong != 0;
}
