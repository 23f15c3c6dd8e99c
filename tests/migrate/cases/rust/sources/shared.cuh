// Each source that includes this has a copy of its own.
#pragma once

static __constant__ int offset;

static __global__ void add(int *value, int amount) { *value += amount; }

template <int Amount> static __global__ void addFixed(int *value) { *value += Amount; }

template <class T> __global__ void negate(T *value) { *value = -*value; }

void fromTheOther(int *value);
