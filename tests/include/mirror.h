// An array with one copy on the host and one on the current CUDA device, both zero at first.
#pragma once

#include "check.h"

template <typename T> class Mirror {
public:
  explicit Mirror(size_t count) : bytes_(count * sizeof(T)), host_(new T[count]()) {
    CHECK_CUDA(cudaMalloc(&device_, bytes_));
    upload();
  }
  Mirror(const Mirror &) = delete;
  ~Mirror() {
    CHECK_CUDA(cudaFree(device_));
    delete[] host_;
  }

  T &operator[](size_t index) { return host_[index]; }
  T *device() { return device_; }

  T *upload() {
    CHECK_CUDA(cudaMemcpy(device_, host_, bytes_, cudaMemcpyHostToDevice));
    return device_;
  }

  /// Also checks the launches that came before.
  void download() {
    CHECK_CUDA(cudaGetLastError());
    CHECK_CUDA(cudaMemcpy(host_, device_, bytes_, cudaMemcpyDeviceToHost));
  }

private:
  size_t bytes_;
  T *host_;
  T *device_ = nullptr;
};
