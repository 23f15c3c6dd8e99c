// A small generic layer in the style of Thrust: a buffer class, a view, and kernels that take
// function objects.
#include <cstddef>
#include <cstdio>

namespace gpu {

template <typename T> struct Span {
  T *data;
  int size;
  __device__ T &operator[](int i) const { return data[i]; }
};

template <typename T> class Buffer {
public:
  explicit Buffer(int size) : size_(size) { cudaMalloc(&data_, bytes()); }
  ~Buffer() { cudaFree(data_); }
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;

  Span<T> span() { return {data_, size_}; }
  void upload(const T *from) { cudaMemcpy(data_, from, bytes(), cudaMemcpyHostToDevice); }
  void download(T *to) const { cudaMemcpy(to, data_, bytes(), cudaMemcpyDeviceToHost); }

private:
  std::size_t bytes() const { return size_ * sizeof(T); }
  T *data_ = nullptr;
  int size_;
};

template <typename In, typename Out, typename Op>
__global__ void transformKernel(Span<In> in, Span<Out> out, Op op) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < in.size)
    out[i] = op(in[i]);
}

template <typename In, typename Out, typename Op>
void transform(Buffer<In> &in, Buffer<Out> &out, Op op) {
  transformKernel<<<(in.span().size + 63) / 64, 64>>>(in.span(), out.span(), op);
}

} // namespace gpu

class Complex {
public:
  __host__ __device__ Complex(float re = 0, float im = 0) : re_(re), im_(im) {}
  __host__ __device__ float norm() const { return re_ * re_ + im_ * im_; }
  __host__ __device__ Complex operator*(const Complex &o) const {
    return Complex(re_ * o.re_ - im_ * o.im_, re_ * o.im_ + im_ * o.re_);
  }
  __host__ __device__ Complex &operator+=(const Complex &o) {
    re_ += o.re_;
    im_ += o.im_;
    return *this;
  }

private:
  float re_, im_;
};

// Evaluates a polynomial by Horner's rule.
struct Polynomial {
  float coefficients[3];
  __host__ __device__ Complex operator()(Complex z) const {
    Complex sum;
    for (float c : coefficients) {
      sum = sum * z;
      sum += c;
    }
    return sum;
  }
};

struct Norm {
  __device__ float operator()(const Complex &z) const { return z.norm(); }
};

int main() {
  const int n = 150;
  Complex points[n];
  for (int i = 0; i < n; ++i)
    points[i] = Complex(i % 9 - 4, i % 4 * 0.5f);

  const Polynomial polynomial{{2, -1, 0.5f}};
  gpu::Buffer<Complex> values(n);
  gpu::Buffer<float> norms(n);
  values.upload(points);
  gpu::transform(values, values, polynomial);
  gpu::transform(values, norms, Norm());

  float result[n];
  norms.download(result);
  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += result[i] != polynomial(points[i]).norm(); // small dyadic numbers are exact
  std::printf("|p(z)|^2 = %g, %g, %g ...; %d wrong\n", result[0], result[1], result[2], wrong);
  return wrong != 0;
}
