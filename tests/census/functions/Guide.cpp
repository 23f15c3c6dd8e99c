// Probes written from the CUDA programming guide.
#include "tests/census/functions/Census.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace census {
namespace {

using llvm::formatv;
using Probes = std::vector<Probe>;

/// The title, the types of the inputs with commas between, and the statements.
struct Row {
  StringRef title, inputs, statements;
};

/// The last three are for host code too, and the very last only for that: in kernels nvcc refuses
/// fpclassify, or with relaxed constexpr gives 0.
constexpr Row builtins[] = {
    {"threadIdx", "",
     "auto t = threadIdx; const uint3 &b = blockIdx; t.y += 2; c.out(t); c.out(b);"},
    {"blockDim", "", "uint3 d = blockDim; c.out(d); c.out(gridDim); c.out(warpSize);"},
    {"memcpy", "long long", "int v[2] = {}; memcpy(v, &a0, a0 & 7); c.out(v[0]); c.out(v[1]);"},
    {"memset", "int", "long v = 0; memset(&v, a0, a0 & 7); c.out(v);"},
    {"malloc", "int", "volatile int *p = (int *)malloc(4); *p = a0; c.out(+*p); free((void *)p);"},
    {"__nv_aligned_device_malloc", "",
     "void *volatile p = __nv_aligned_device_malloc(8, 256); c.out((size_t)p % 256); free(p);"},
    {"new", "int", "int *p = new int[2]{1, a0}; c.out(p[1]); delete[] p;"},
    {"alloca", "int", "volatile int *p = (int *)alloca(4 + (a0 & 12)); *p = a0; c.out(+*p);"},
    {"printf", "int", "if (a0 == 12345) printf(\"%d\", a0);"},
    {"__builtin_assume", "int",
     "int *p = c.cell(0, a0); __builtin_assume(__isGlobal(p)); if (!p) __builtin_unreachable(); "
     "c.out(__builtin_expect(*(int *)__builtin_assume_aligned(p, 16), 0));"},
    {"__cvta_generic_to_shared", "int",
     "__shared__ int s[256]; int *p = s + threadIdx.x; *p = a0; c.out(__isShared(p)); "
     "c.out(*(int *)__cvta_shared_to_generic(__cvta_generic_to_shared(p)));"},
    {"__cvta_generic_to_global", "int",
     "c.out(*(int *)__cvta_global_to_generic(__cvta_generic_to_global(c.cell(0, a0))));"},
    {"__cvta_generic_to_local", "int",
     "c.out(__isLocal(&a0)); c.out(*(int "
     "*)__cvta_local_to_generic(__cvta_generic_to_local(&a0)));"},
    {"atomics on shared memory", "int",
     "__shared__ int s[256]; int *p = s + threadIdx.x; *p = 3; atomicAdd_block(p, a0); "
     "c.out(atomicCAS(p, 3, 4)); c.out(atomicMax(p, 2)); c.out(*p);"},
    {"cudaGridDependencySynchronize", "",
     "cudaGridDependencySynchronize(); cudaTriggerProgrammaticLaunchCompletion();"},
    {"isfinite", "float,double",
     "c.out(isfinite(a0)); c.out(isinf(a1)); c.out(std::isnan(a0)); c.out(isnan(a1)); "
     "c.out(signbit(a0)); "
     "c.out(std::signbit(a1)); c.out(std::isinf(a0)); c.out(abs(a0)); c.out(std::abs(a1));"},
    {"abs", "long,short",
     "c.out(abs(a0 | 1)); c.out(std::abs((long long)a0 | 1)); c.out(abs(a1));"},
    {"fpclassify", "float,double",
     "c.out(fpclassify(a0)); c.out(isnormal(a1)); c.out(isgreater(a0, a1)); "
     "c.out(isunordered(a1, a0)); c.out(std::islessequal(a0, 1));"},
};

constexpr StringRef groupHeaders = "cooperative_groups.h cooperative_groups/memcpy_async.h "
                                   "cooperative_groups/reduce.h cooperative_groups/scan.h";
constexpr StringRef groupStart =
    "using namespace cooperative_groups; auto b = this_thread_block(); ";

constexpr Row groups[] = {
    {"thread_block", "",
     "b.sync(); sync(b); b.barrier_wait(b.barrier_arrive()); c.out(b.thread_rank()); "
     "c.out(b.size()); "
     "c.out(b.num_threads()); c.out(b.group_index()); c.out(b.thread_index()); "
     "c.out(b.group_dim()); c.out(b.dim_threads()); c.out(thread_rank(b)); c.out(group_size(b));"},
    {"thread_group", "",
     "thread_group g = tiled_partition(b, 4); g.sync(); c.out(g.thread_rank()); c.out(g.size()); "
     "c.out(g.get_type()); c.out(this_thread().num_threads());"},
    {"grid_group", "",
     "auto g = this_grid(); c.out(g.is_valid()); c.out(g.thread_rank()); c.out(g.block_rank()); "
     "c.out(g.num_blocks()); c.out(g.dim_blocks()); c.out(g.block_index()); if (g.is_valid()) "
     "g.sync();"},
    {"cluster_group", "",
     "auto g = this_cluster(); c.out(g.thread_rank()); c.out(g.block_rank()); "
     "c.out(g.dim_blocks()); "
     "auto all = this_grid(); c.out(all.cluster_rank()); c.out(all.cluster_index()); "
     "c.out(all.num_clusters()); c.out(all.dim_clusters());"},
    {"cluster_group::sync", "",
     "__shared__ int s; auto g = this_cluster(); g.sync(); "
     "c.out(g.query_shared_rank(g.map_shared_rank(&s, 0)));"},
    {"memcpy_async", "int",
     "__shared__ int4 s[256]; b.sync(); memcpy_async(b, s, (const int4 *)c.inputs, 0); "
     "memcpy_async(this_thread(), s + threadIdx.x, c.cell(0, make_int4(a0, 1, 2, 3)), 16); "
     "wait_prior<1>(b); wait(b); c.out(s[255 - threadIdx.x]);"},
    {"block tile", "int",
     "__shared__ block_tile_memory<256> m; auto t = tiled_partition<64>(this_thread_block(m)); "
     "c.out(reduce(t, a0, bit_xor<int>())); c.out(t.shfl(a0, 40)); c.out(t.any(a0 == 3));"},
};

/// Each is tried on every kind of group `g`.
constexpr Row collectives[] = {
    {"shfl", "double,unsigned",
     "c.out(g.shfl(a0, a1 % g.size())); c.out(g.shfl_up(a0, 1)); c.out(g.shfl_down(a1, 2));"},
    {"vote", "int",
     "g.sync(); c.out(g.any(a0 > 7)); c.out(g.all(a0 != 7)); c.out(g.ballot(a0 & 1)); int same; "
     "c.out(g.match_any(a0 & 3)); c.out(g.match_all(a0 & 1, same)); c.out(same); "
     "c.out(g.meta_group_rank()); c.out(g.meta_group_size());"},
    {"reduce", "unsigned,long long",
     "c.out(reduce(g, a0, plus<unsigned>())); c.out(reduce(g, (int)a0, less<int>())); "
     "c.out(reduce(g, a1, greater<long long>())); c.out(reduce(g, a0, bit_and<unsigned>())); "
     "c.out(reduce(g, a0, bit_or<unsigned>()));"},
    {"scan", "unsigned", "c.out(inclusive_scan(g, a0)); c.out(exclusive_scan(g, a0));"},
    {"invoke_one", "",
     "invoke_one(g, [] {}); c.out(invoke_one_broadcast(g, [&] { return g.size(); }));"},
};

constexpr StringRef groupKinds[] = {
    "tiled_partition<32>(b)", "tiled_partition<4>(b)",
    "labeled_partition(coalesced_threads(), threadIdx.x % 3)",
    "binary_partition(tiled_partition<32>(b), threadIdx.x % 5 == 0)"};

constexpr Row pipelines[] = {
    {"__pipeline_memcpy_async", "int4",
     "__shared__ int4 s[256]; int4 *to = s + threadIdx.x, *from = c.cell(0, a0); "
     "__pipeline_memcpy_async(to, from, 16); __pipeline_commit(); __pipeline_wait_prior(0); "
     "c.out(*to); "
     "__pipeline_memcpy_async(to, from, 8, 4); __pipeline_commit(); __pipeline_wait_prior(0); "
     "c.out(*to);"},
    {"pipeline", "int",
     "__shared__ int s[256]; nvcuda::experimental::pipeline p; "
     "memcpy_async(s[threadIdx.x], *c.cell(0, a0), p); p.commit(); p.wait_prior<0>(); "
     "p.commit_and_wait(); c.out(s[threadIdx.x]);"},
    {"__mbarrier_arrive", "",
     "__shared__ __mbarrier_t m; if (!threadIdx.x) __mbarrier_init(&m, 256); __syncthreads(); "
     "__pipeline_arrive_on(&m); auto t = __mbarrier_arrive(&m); while (!__mbarrier_test_wait(&m, "
     "t)); "
     "c.out(__mbarrier_test_wait_parity(&m, false)); __syncthreads(); "
     "__mbarrier_arrive_and_drop(&m); "
     "__syncthreads(); if (!threadIdx.x) __mbarrier_inval(&m); c.out(__mbarrier_maximum_count());"},
    {"__mbarrier_try_wait", "",
     "__shared__ __mbarrier_t m; if (!threadIdx.x) __mbarrier_init(&m, 256); __syncthreads(); "
     "auto t = __mbarrier_arrive(&m); while (!__mbarrier_try_wait(&m, t, 100)); "
     "c.out(__mbarrier_try_wait_parity(&m, false, 100)); __syncthreads();"},
    {"awbarrier", "",
     "using namespace nvcuda::experimental; __shared__ awbarrier m; if (!threadIdx.x) init(&m, "
     "256); "
     "__syncthreads(); m.arrive_and_wait(); m.wait(m.arrive()); c.out(m.timed_wait_parity(true, "
     "10)); "
     "m.wait_parity(true); __syncthreads(); m.arrive_and_drop(); __syncthreads(); "
     "if (!threadIdx.x) inval(&m); c.out(awbarrier::max());"},
};

constexpr Row matrices[] = {
    {"fill_fragment", "float",
     "nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> f; "
     "nvcuda::wmma::fill_fragment(f, a0); c.out(f.x[f.num_elements - 1]);"}};

Probe probeOf(const Row &row, StringRef headers, const std::string &start = "") {
  Probe probe{.title = row.title.str(), .headers = headers.str()};
  if (!row.inputs.empty())
    for (const StringRef type : llvm::split(row.inputs, ','))
      probe.inputs.push_back(type.str());
  probe.statements = start + row.statements.str();
  return probe;
}

void addAtomic(Probes &probes, const std::string &call, StringRef type, bool hasResult) {
  probes.push_back(
      {.title = formatv("{0} on {1}", call, type),
       .inputs = {type.str(), type.str(), type.str()},
       .statements = formatv("auto *p = c.cell(0, a0); if (threadIdx.x % 2) a1 = a0; {0}({1}); "
                             "c.out(*p); c.out(a1); c.out(a2);",
                             hasResult ? "c.out" : "", call)});
}

void addAtomics(Probes &probes) {
  struct Form {
    const char *call;
    bool hasResult;
    /// Digits that stand for the orders that it can have.
    StringRef orders;
    StringRef types;
  };
  constexpr StringRef integers = "int,unsigned,long long,unsigned long long";
  constexpr StringRef numbers = "int,unsigned,unsigned long long,float,double";
  std::vector<Form> forms = {
      {"load(p, &a2", false, "0125", "char,short,float,double,Wide"},
      {"load_n(p", true, "0125", "char,short,int,long long,__int128"},
      {"store(p, &a2", false, "035", "char,short,float,double,Wide"},
      {"store_n(p, a2", false, "035", "char,short,int,long long,__int128"},
      {"exchange(p, &a2, &a1", false, "012345", "float,double,Wide"},
      {"exchange_n(p, a2", true, "012345", "int,long long,__int128"},
      {"compare_exchange(p, &a1, &a2, true, {0}", true, "0125", "short,float,double,Wide"},
      {"compare_exchange_n(p, &a1, a2, false, {0}", true, "0125", "short,int,long long,__int128"},
      {"fetch_add(p, a2", true, "012345", numbers},
      {"fetch_sub(p, a2", true, "012345", numbers},
      {"fetch_and(p, a2", true, "012345", integers},
      {"fetch_or(p, a2", true, "012345", integers},
      {"fetch_xor(p, a2", true, "012345", integers},
      {"fetch_min(p, a2", true, "012345", integers},
      {"fetch_max(p, a2", true, "012345", integers},
      {"add(p, a2", false, "03", numbers},
      {"sub(p, a2", false, "25", numbers},
      {"and(p, a2", false, "04", "int"},
      {"or(p, a2", false, "13", "unsigned"},
      {"xor(p, a2", false, "25", "long long"},
      {"min(p, a2", false, "04", "int"},
      {"max(p, a2", false, "13", "unsigned"}};
  // The orders and scopes take turns, as all their combinations would be thousands.
  unsigned turn = 0;
  for (const Form &form : forms)
    for (const StringRef type : llvm::split(form.types, ',')) {
      const char order = form.orders[++turn % form.orders.size()];
      const std::string start = formatv(false, form.call, order);
      addAtomic(probes, formatv("__nv_atomic_{0}, {1}, {2})", start, order, turn / 2 % 5), type,
                form.hasResult);
    }
  for (const StringRef order : {"RELAXED", "CONSUME", "ACQUIRE", "RELEASE", "ACQ_REL", "SEQ_CST"}) {
    addAtomic(probes, formatv("__nv_atomic_fetch_add(p, a2, __NV_ATOMIC_{0})", order), "int", true);
    for (const StringRef scope : {"THREAD", "BLOCK", "CLUSTER", "DEVICE", "SYSTEM"}) {
      const std::string call =
          formatv("__nv_atomic_thread_fence(__NV_ATOMIC_{0}, __NV_THREAD_SCOPE_{1})", order, scope);
      probes.push_back({.title = call, .statements = call + ";"});
    }
  }
  for (const StringRef scope : {"", "_block", "_system"}) {
    addAtomic(probes, formatv("atomicCAS{0}(p, a1, a2)", scope), "Wide", true);
    addAtomic(probes, formatv("atomicExch{0}(p, a2)", scope), "Wide", true);
  }
}

/// In the order of the census's images.
struct Geometry {
  StringRef name, place, slope;
  bool isSparse;
  StringRef surfacePlace;
};

constexpr Geometry geometries[] = {
    {"1D", "a0.x", "a1.x", false, ""},
    {"2D", "a0.x, a0.y", "make_float2(a1.x, a1.y)", true, ", 1"},
    {"3D", "a0.x, a0.y, a0.z", "a1", true, ", 1, 2"},
    {"1DLayered", "a0.x, a2 % 3", "a1.x", false, ", 2"},
    {"2DLayered", "a0.x, a0.y, a2 % 3", "make_float2(a1.x, a1.y)", true, ", 1, 2"},
    {"Cubemap", "a0.x, a0.y, a0.z", "a1", false, ", 1, 4"},
    {"CubemapLayered", "a0.x, a0.y, a0.z, a2 % 2", "a1", false, ", 1, 8"}};

void addImages(Probes &probes) {
  std::vector<std::string> texels = {"char",           "signed char", "unsigned char", "short",
                                     "unsigned short", "int",         "unsigned",      "float"};
  for (const char *stem : {"char", "uchar", "short", "ushort", "int", "uint", "float"})
    for (const char *count : {"1", "2", "4"})
      texels.push_back(std::string(stem) + count);
  // The types take turns.
  unsigned turn = 0;
  const auto addFetch = [&](const std::string &name, size_t image, const std::string &arguments) {
    const std::string &type = texels[++turn % texels.size()];
    probes.push_back(
        {.title = formatv("{0}<{1}>({2})", name, type, arguments),
         .inputs = {"float4", "float4", "unsigned"},
         .statements = formatv("bool r = false; c.out({0}<{1}>(c.images[{2}], {3})); float4 v; "
                               "{0}(&v, c.images[{2}], {3}); c.out(v); c.out(r);",
                               name, type, image, arguments)});
  };
  constexpr StringRef residency[] = {"", ", &r"};
  for (const auto [index, geometry] : llvm::enumerate(geometries))
    for (const StringRef sparse : llvm::ArrayRef(residency).take_front(1 + geometry.isSparse)) {
      const std::string name = "tex" + geometry.name.str();
      addFetch(name, index, formatv("{0}{1}", geometry.place, sparse));
      addFetch(name + "Lod", index, formatv("{0}, a0.w{1}", geometry.place, sparse));
      std::string across = geometry.slope.str();
      llvm::replace(across, '1', '0');
      addFetch(name + "Grad", index,
               formatv("{0}, {1}, {2}{3}", geometry.place, geometry.slope, across, sparse));
    }
  addFetch("tex1Dfetch", 2 * std::size(geometries), "a2 % 64");
  for (const char *rest : {"", ", 1", ", 2", ", 3", ", &r", ", &r, 2"})
    addFetch("tex2Dgather", 1, std::string("a0.x, a0.y") + rest);

  texels.insert(texels.end(), {"long long", "unsigned long long", "longlong1", "ulonglong1",
                               "longlong2", "ulonglong2"});
  constexpr StringRef modes[] = {"", ", cudaBoundaryModeClamp", ", cudaBoundaryModeZero"};
  for (const auto [number, type] : llvm::enumerate(texels)) {
    const size_t index = number % std::size(geometries);
    const std::string place =
        formatv("c.images[{0}], threadIdx.x * 16{1}{2}", std::size(geometries) + index,
                geometries[index].surfacePlace, modes[number % 3]);
    probes.push_back(
        {.title = formatv("surf{0}read<{1}>({2})", geometries[index].name, type, place),
         .inputs = {type},
         .statements = formatv("c.out(surf{0}read<{1}>({2})); surf{0}write(a0, {2}); "
                               "c.out(surf{0}read<{1}>({2})); surf{0}read(&a0, {2}); c.out(a0);",
                               geometries[index].name, type, place)});
  }
}

} // namespace

Probes probesFromGuide() {
  Probes probes;
  for (const Row &row : llvm::ArrayRef(builtins).drop_back())
    probes.push_back(probeOf(row, ""));
  for (const Row &row : llvm::ArrayRef(builtins).take_back(3))
    probes.emplace_back(probeOf(row, "")).onHost = true;
  addAtomics(probes);
  addImages(probes);
  for (const Row &row : groups)
    probes.push_back(probeOf(row, groupHeaders, groupStart.str()));
  for (const Row &row : collectives)
    for (const StringRef kind : groupKinds) {
      probes.push_back(probeOf(row, groupHeaders, formatv("{0}auto g = {1}; ", groupStart, kind)));
      probes.back().title += formatv(" in {0}", kind);
    }
  for (const Row &row : pipelines)
    probes.push_back(probeOf(row, "cuda_awbarrier.h cuda_pipeline.h"));
  for (const Row &row : matrices)
    probes.push_back(probeOf(row, "mma.h"));
  return probes;
}

} // namespace census
