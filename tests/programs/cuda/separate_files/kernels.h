#pragma once

/// Instantiated in both files; the linker keeps one host stub.
template <typename T> __global__ void add(T *data, T amount) { data[threadIdx.x] += amount; }

__global__ void triple(int *data);
void launchFromOtherFile(int *data, int count);
