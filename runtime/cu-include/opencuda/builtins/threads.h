// A thread's place in its launch, and the barriers and clusters that it belongs to.
#pragma once

// driver/mend/cuda/IndexVariables.cpp turns reads of these into reads of special registers.
extern "C" {
extern const __device__ uint3 threadIdx;
extern const __device__ uint3 blockIdx;
extern const __device__ dim3 blockDim;
extern const __device__ dim3 gridDim;
}
__device__ const int warpSize = 32;

__OPENCUDA_BUILTIN int syncthreads_count(bool vote) { return __syncthreads_count(vote); }
__OPENCUDA_BUILTIN bool syncthreads_and(bool vote) { return __syncthreads_and(vote); }
__OPENCUDA_BUILTIN bool syncthreads_or(bool vote) { return __syncthreads_or(vote); }
__OPENCUDA_BUILTIN void __barrier_sync(unsigned id) { __nvvm_barrier_sync(id); }
__OPENCUDA_BUILTIN void __barrier_sync_count(unsigned id, unsigned count) {
  __nvvm_barrier_sync_cnt(id, count);
}

#if __OPENCUDA_HAS_SM(70)
__OPENCUDA_BUILTIN void __nanosleep(unsigned nanoseconds) {
  __asm__ volatile("nanosleep.u32 %0;" : : "r"(nanoseconds));
}
#endif

#if __OPENCUDA_HAS_SM(90)
#define __OPENCUDA_CLUSTER_SHAPE(name, special)                                                    \
  __OPENCUDA_BUILTIN dim3 name() {                                                                 \
    return dim3(__nvvm_read_ptx_sreg_##special##_x(), __nvvm_read_ptx_sreg_##special##_y(),        \
                __nvvm_read_ptx_sreg_##special##_z());                                             \
  }
__OPENCUDA_CLUSTER_SHAPE(__clusterDim, cluster_nctaid)
__OPENCUDA_CLUSTER_SHAPE(__clusterRelativeBlockIdx, cluster_ctaid)
__OPENCUDA_CLUSTER_SHAPE(__clusterGridDimInClusters, nclusterid)
__OPENCUDA_CLUSTER_SHAPE(__clusterIdx, clusterid)

__OPENCUDA_BUILTIN unsigned __clusterDimIsSpecified() { return __nvvm_is_explicit_cluster(); }
__OPENCUDA_BUILTIN unsigned __clusterRelativeBlockRank() {
  return __nvvm_read_ptx_sreg_cluster_ctarank();
}
__OPENCUDA_BUILTIN unsigned __clusterSizeInBlocks() {
  return __nvvm_read_ptx_sreg_cluster_nctarank();
}
__OPENCUDA_BUILTIN void __cluster_barrier_arrive() { __nvvm_barrier_cluster_arrive(); }
__OPENCUDA_BUILTIN void __cluster_barrier_arrive_relaxed() {
  __nvvm_barrier_cluster_arrive_relaxed();
}
__OPENCUDA_BUILTIN void __cluster_barrier_wait() { __nvvm_barrier_cluster_wait(); }
__OPENCUDA_BUILTIN void __threadfence_cluster() { __nvvm_fence_sc_cluster(); }
#endif
