#!/usr/bin/env bash
# CG005: a copy's direction against where its pointers came from.
# shellcheck source=tests/cli/lint/cases.bash
source "$(dirname "$0")/cases.bash"

finds CG005 copies.cu <<'EOF'
#include <vector>
#define CHECK(call) do { if ((call) != cudaSuccess) abort(); } while (0)
#define UPLOAD(to, from) cudaMemcpy(to, from, 4, cudaMemcpyHostToDevice)
__constant__ float table[4];
float *unknown();
template <class T> T *allocate() { T *p; CHECK(cudaMalloc(&p, 4)); return p; }
void allocateInto(float *&p) { cudaMalloc(&p, 4); }
template <class T> void download(T *to, const T *from) { cudaMemcpy(to, from, 4, cudaMemcpyDeviceToHost); }
template <class T> void misused(T *to, const T *from) { cudaMemcpy(to, from, 4, cudaMemcpyDeviceToHost); } // found
void either(float *p, float *d, bool onDevice) { if (onDevice) cudaMemcpy(p, d, 4, cudaMemcpyDeviceToDevice); }
struct Matrix { float *data; };
struct Buffer {
  float *device, host[4];
  Buffer() : device(allocate<float>()) {}
  void push() { cudaMemcpy(device, host, 4, cudaMemcpyDeviceToHost); } // found
};

void copies(bool flag) {
  float *h = (float *)malloc(4), *d = nullptr, *pinned, *managed, *made, stack[4], one;
  CHECK(cudaMalloc((void **)&d, 4));
  cudaMallocHost(&pinned, 4);
  cudaMallocManaged(&managed, 4);
  allocateInto(made);
  std::vector<float> v(4);
  cudaMemcpy(d, h, 4, cudaMemcpyHostToDevice);
  cudaMemcpy(d, h, 4, cudaMemcpyDeviceToHost); // found
  cudaMemcpy(d, h, 4, cudaMemcpyDefault);
  cudaMemcpy(stack, d + 1, 4, cudaMemcpyHostToDevice); // found
  cudaMemcpy(&one, &d[1], 4, cudaMemcpyDeviceToDevice); // found
  cudaMemcpy(&v[0], d, 4, cudaMemcpyDeviceToHost);
  cudaMemcpy(d, v.data(), 4, cudaMemcpyDeviceToDevice); // found
  cudaMemcpyAsync(pinned, unknown(), 4, cudaMemcpyHostToDevice); // found
  cudaMemcpy(managed, unknown(), 4, cudaMemcpyDeviceToHost);
  cudaMemcpy(made, unknown(), 4, cudaMemcpyDeviceToHost); // found
  cudaMemcpy2D(h, 4, allocate<float>(), 4, 4, 1, cudaMemcpyHostToHost); // found
  cudaMemcpyToSymbol(table, h, 4);
  cudaMemcpyToSymbol(table, d, 4); // found
  UPLOAD(d, new float);
  UPLOAD(h, d); // found
  download(h, d);
  misused(h, d);
  misused(d, h);
  either(h, d, flag);

  Matrix onHost{h}, onDevice;
  cudaMalloc(&onDevice.data, 4);
  UPLOAD(onDevice.data, onHost.data);
  UPLOAD(onHost.data, onDevice.data); // found
  Matrix each[2];
  for (int i = 0; i < 2; ++i) cudaMalloc(&each[i].data, 4);
  UPLOAD(h, each[1].data); // found
  float *reused = h;
  UPLOAD(d, reused);
  cudaMalloc(&reused, 4);
  UPLOAD(reused, h);
  UPLOAD(flag ? h : d, h);
}
EOF
prints "the destination 'd' is device memory, from cudaMalloc at line 20" \
  "hint: these pointers need cudaMemcpyHostToDevice"
