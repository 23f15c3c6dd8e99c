#include "tools/editor/Builtins.h"

#include "targets/Processor.h"

namespace opencuda::editor {
namespace {

struct Builtin {
  /// T stands for any of the types that it is overloaded for.
  llvm::StringRef signature;
  llvm::StringRef summary;
  /// 0 if every supported GPU has it.
  unsigned firstSm = 0;

  llvm::StringRef name() const {
    const llvm::StringRef head = signature.split('(').first;
    return head.substr(head.rfind(' ') + 1);
  }
};

constexpr Builtin variables[] = {
    {"const uint3 threadIdx", "This thread's place in its block"},
    {"const uint3 blockIdx", "This block's place in the grid"},
    {"const dim3 blockDim", "The size of a block"},
    {"const dim3 gridDim", "The size of the grid, in blocks"},
    {"const int warpSize", "The threads in a warp: 32"},
};

constexpr Builtin qualifiers[] = {
    {"__global__", "A kernel, which the host launches"},
    {"__device__", "A function or variable on the device"},
    {"__host__", "A function on the host; with __device__, on both"},
    {"__shared__", "A variable that the threads of a block share"},
    {"__constant__", "A device variable that kernels only read"},
    {"__managed__", "A variable that the host and the devices share"},
    {"__forceinline__", "Always inline this function"},
    {"__noinline__", "Never inline this function"},
    {"__launch_bounds__(threads, blocks)",
     "The largest block, and the blocks wanted on a multiprocessor"},
    {"__align__(bytes)", "The least alignment of a type or variable"},
};

constexpr Builtin functions[] = {
    {"void __syncthreads()", "Waits for every thread of the block"},
    {"int __syncthreads_count(int test)", "A barrier that counts the true tests"},
    {"int __syncthreads_and(int test)", "A barrier that tells whether all tests are true"},
    {"int __syncthreads_or(int test)", "A barrier that tells whether any test is true"},
    {"void __syncwarp(unsigned mask)", "Waits for the lanes in the mask"},
    {"void __threadfence()", "Orders this thread's writes for the device"},
    {"void __threadfence_block()", "Orders this thread's writes for its block"},
    {"void __threadfence_system()", "Orders this thread's writes for the host and peers too"},
    {"unsigned __activemask()", "The lanes that are executing this call"},
    {"int __all_sync(unsigned mask, int test)", "Whether the test holds in every lane"},
    {"int __any_sync(unsigned mask, int test)", "Whether the test holds in some lane"},
    {"unsigned __ballot_sync(unsigned mask, int test)", "The lanes in which the test holds"},
    {"unsigned __match_any_sync(unsigned mask, T value)", "The lanes that have this value"},
    {"unsigned __match_all_sync(unsigned mask, T value, int *same)",
     "The mask if all its lanes have this value, else 0"},
    {"T __shfl_sync(unsigned mask, T value, int lane)", "That lane's value"},
    {"T __shfl_up_sync(unsigned mask, T value, unsigned distance)", "The value of a lower lane"},
    {"T __shfl_down_sync(unsigned mask, T value, unsigned distance)", "The value of a higher lane"},
    {"T __shfl_xor_sync(unsigned mask, T value, int bits)",
     "The value of the lane whose number differs in those bits"},
    {"T __reduce_add_sync(unsigned mask, T value)", "The sum of the lanes' 32-bit integers", 80},
    {"T __reduce_min_sync(unsigned mask, T value)", "The least of the lanes' 32-bit integers", 80},
    {"T __reduce_max_sync(unsigned mask, T value)", "The greatest of the lanes' 32-bit integers",
     80},
    {"T __reduce_and_sync(unsigned mask, T value)", "The bitwise and of the lanes' 32-bit integers",
     80},
    {"T __reduce_or_sync(unsigned mask, T value)", "The bitwise or of the lanes' 32-bit integers",
     80},
    {"T __reduce_xor_sync(unsigned mask, T value)",
     "The exclusive or of the lanes' 32-bit integers", 80},
    {"T atomicAdd(T *address, T value)", "Adds; returns the old value"},
    {"T atomicSub(T *address, T value)", "Subtracts; returns the old value"},
    {"T atomicExch(T *address, T value)", "Stores; returns the old value"},
    {"T atomicMin(T *address, T value)", "Keeps the lesser; returns the old value"},
    {"T atomicMax(T *address, T value)", "Keeps the greater; returns the old value"},
    {"T atomicAnd(T *address, T value)", "Clears bits; returns the old value"},
    {"T atomicOr(T *address, T value)", "Sets bits; returns the old value"},
    {"T atomicXor(T *address, T value)", "Flips bits; returns the old value"},
    {"unsigned atomicInc(unsigned *address, unsigned limit)",
     "Counts up, and from the limit to 0; returns the old value"},
    {"unsigned atomicDec(unsigned *address, unsigned limit)",
     "Counts down, and from 0 to the limit; returns the old value"},
    {"T atomicCAS(T *address, T expected, T value)",
     "Stores if the old value, which it returns, is the expected one"},
    {"T __ldg(const T *address)", "Loads through the read-only cache"},
    {"int __popc(unsigned bits)", "Counts the set bits"},
    {"int __popcll(unsigned long long bits)", "Counts the set bits"},
    {"int __clz(int bits)", "Counts the leading zeros"},
    {"int __ffs(int bits)", "The place of the lowest set bit, from 1; or 0"},
    {"unsigned __brev(unsigned bits)", "Reverses the bits"},
    {"unsigned __byte_perm(unsigned low, unsigned high, unsigned selector)",
     "Picks four of eight bytes"},
    {"unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift)",
     "The high word of a 64-bit shift to the left"},
    {"unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift)",
     "The low word of a 64-bit shift to the right"},
    {"int __mulhi(int a, int b)", "The high word of the product"},
    {"unsigned __umulhi(unsigned a, unsigned b)", "The high word of the product"},
    {"int __float_as_int(float value)", "The same bits as an integer"},
    {"float __int_as_float(int bits)", "The same bits as a float"},
    {"float __fmaf_rn(float a, float b, float c)", "a * b + c, rounded once"},
    {"float __fdividef(float a, float b)", "A fast, approximate quotient"},
    {"float __saturatef(float x)", "Clamps to the range from 0 to 1"},
    {"float rsqrtf(float x)", "The reciprocal of the square root"},
    {"float __expf(float x)", "A fast, approximate exponential"},
    {"float __logf(float x)", "A fast, approximate natural logarithm"},
    {"float __sinf(float x)", "A fast, approximate sine"},
    {"float __cosf(float x)", "A fast, approximate cosine"},
    {"float __powf(float x, float y)", "A fast, approximate power"},
    {"long long clock64()", "The multiprocessor's cycle counter"},
    {"void __trap()", "Ends the kernel with an error"},
};

constexpr Builtin openmpRoutines[] = {
    {"int omp_is_initial_device()", "Whether this code runs on the host"},
    {"int omp_get_device_num()", "The device that this code runs on"},
    {"int omp_get_num_teams()", "The teams of this region"},
    {"int omp_get_team_num()", "This team's number"},
    {"int omp_get_num_threads()", "The threads of this parallel region"},
    {"int omp_get_thread_num()", "This thread's number in it"},
    {"int omp_get_thread_limit()", "The most threads that a team can have"},
    {"double omp_get_wtime()", "Seconds on the device's clock"},
};

struct Group {
  llvm::StringRef model;
  llvm::StringRef kind;
  llvm::ArrayRef<Builtin> members;
};

constexpr Group groups[] = {{"cuda", "variable", variables},
                            {"cuda", "qualifier", qualifiers},
                            {"cuda", "function", functions},
                            {"openmp", "function", openmpRoutines}};

} // namespace

llvm::json::Array describeBuiltins() {
  llvm::json::Array all;
  for (const Group &group : groups)
    for (const Builtin &builtin : group.members) {
      const targets::Arch first{std::max(builtin.firstSm, targets::processors().front().sm)};
      all.push_back(llvm::json::Object{{"name", builtin.name()},
                                       {"model", group.model},
                                       {"kind", group.kind},
                                       {"signature", builtin.signature},
                                       {"summary", builtin.summary},
                                       {"first_arch", first.name()}});
    }
  return all;
}

} // namespace opencuda::editor
