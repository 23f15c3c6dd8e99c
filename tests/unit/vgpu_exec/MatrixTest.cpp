// Matrix instructions against a product on the host.
#include "tests/unit/vgpu_exec/Harness.h"

#include <random>

namespace opencuda::vgpu::test {
namespace {

/// "{%r10, %r11}"
std::string registers(const std::string &stem, int first, int count) {
  std::string list;
  for (int i = first; i < first + count; ++i)
    list += (list.empty() ? "{" : ", ") + stem + std::to_string(i);
  return list + "}";
}

/// `body` finds A in rows at %data, B in columns at +4096 and C in rows at +8192, and replaces C.
template <typename In, typename Out>
void expectProduct(int m, int n, int k, const std::string &body) {
  const Pages data;
  In *a = data.as<In>();
  In *b = reinterpret_cast<In *>(data.address + 4096);
  Out *c = reinterpret_cast<Out *>(data.address + 8192);
  std::mt19937 random(7);
  const auto small = [&] { return int(random() % 15) - 7; };
  std::generate_n(a, m * k, small);
  std::generate_n(b, n * k, small);
  std::generate_n(c, m * n, small);
  std::vector<double> expected(c, c + m * n);
  for (int row = 0; row < m; ++row)
    for (int column = 0; column < n; ++column)
      for (int i = 0; i < k; ++i)
        expected[row * n + column] += double(a[row * k + i]) * double(b[column * k + i]);

  const LaunchResult result = Loaded(kernelWith(body + "ret;")).run(threads(32), data.address);
  ASSERT_FALSE(result.fault) << result.fault->message;
  EXPECT_EQ(std::vector<double>(c, c + m * n), expected) << body;
}

struct Operands {
  std::string type;
  int a, b;
  std::string sumType;
  int sums;
};

template <typename In, typename Out>
void expectWmma(int m, int n, int k, const Operands &operands) {
  const std::string shape =
      ".m" + std::to_string(m) + "n" + std::to_string(n) + "k" + std::to_string(k);
  const std::string stem = operands.type == ".f64" ? "%x" : "%r";
  const std::string a = registers(stem, 10, operands.a);
  const std::string b = registers(stem, 20, operands.b);
  const std::string c = registers(stem, 30, operands.sums);
  const std::string &sum = operands.sumType;
  const std::string types =
      sum + (operands.type == ".f16" ? "" : operands.type + operands.type) + sum;
  expectProduct<In, Out>(m, n, k,
                         "wmma.load.a.sync.aligned.row" + shape + operands.type + a + ", [%data];" +
                             "wmma.load.b.sync.aligned.col" + shape + operands.type + b +
                             ", [%data+4096], " + std::to_string(k) + ";" +
                             "wmma.load.c.sync.aligned.row" + shape + sum + c + ", [%data+8192];" +
                             "wmma.mma.sync.aligned.row.col" + shape + types + c + "," + a + "," +
                             b + "," + c + ";" + "wmma.store.d.sync.aligned.row" + shape + sum +
                             " [%data+8192], " + c + ";");
}

TEST(Matrix, Wmma) {
  expectWmma<_Float16, float>(16, 16, 16, {".f16", 8, 8, ".f32", 8});
  expectWmma<_Float16, _Float16>(8, 32, 16, {".f16", 8, 8, ".f16", 4});
  expectWmma<std::int8_t, int>(32, 8, 16, {".s8", 4, 1, ".s32", 8});
  expectWmma<float, float>(16, 16, 8, {".tf32", 4, 4, ".f32", 8});
  expectWmma<double, double>(8, 8, 4, {".f64", 1, 1, ".f64", 2});
}

TEST(Matrix, MmaTakesWhatLdmatrixLoads) {
  expectProduct<_Float16, float>(16, 8, 16, R"(
    rem.u32 %r1, %t, 16; div.u32 %r2, %t, 16; mad.wide.u32 %x1, %r1, 32, %data; mad.wide.u32 %x1, %r2, 16, %x1;
    ldmatrix.sync.aligned.m8n8.x4.b16 {%r10, %r11, %r12, %r13}, [%x1];
    rem.u32 %r1, %t, 8; div.u32 %r2, %t, 8; mad.wide.u32 %x1, %r1, 32, %data; mad.wide.u32 %x1, %r2, 16, %x1;
    ldmatrix.sync.aligned.m8n8.x2.b16 {%r20, %r21}, [%x1+4096];
    mad.wide.u32 %x2, %t, 8, %data; ld.v2.f32 {%r30, %r31}, [%x2+8192]; ld.v2.f32 {%r32, %r33}, [%x2+8448];
    mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%r30, %r31, %r32, %r33},
        {%r10, %r11, %r12, %r13}, {%r20, %r21}, {%r30, %r31, %r32, %r33};
    st.v2.f32 [%x2+8192], {%r30, %r31}; st.v2.f32 [%x2+8448], {%r32, %r33};)");
}

TEST(Matrix, ThreeWaysToTranspose) {
  // Each element holds its own index in an 8 by 8 matrix.
  const std::string start = ".shared .align 16 .b8 s[128]; mad.lo.u32 %r1, %t, 0x20002, 0x10000;"
                            "mov.u32 %r2, s; mad.lo.u32 %r2, %t, 16, %r2;";
  for (const std::string body : {"movmatrix.sync.aligned.m8n8.trans.b16 %out, %r1;",
                                 "stmatrix.sync.aligned.m8n8.x1.shared.b16 [%r2], {%r1};"
                                 "ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%out}, [%r2];",
                                 "stmatrix.sync.aligned.m8n8.x1.trans.shared.b16 [%r2], {%r1};"
                                 "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%out}, [%r2];"})
    expectOutputs(kernelWith(start + body), threads(32),
                  [](Word t) { return (t % 4 * 16 + t / 4) * 0x10001 + 0x80000; });
}

} // namespace
} // namespace opencuda::vgpu::test
