// Runs kernels on the virtual GPU, and host code in this process.
#include "tests/census/functions/Census.h"

#include <cuda.h>
#include <llvm/Support/DynamicLibrary.h>
#include <llvm/Support/FormatVariadic.h>

#include <cstring>

namespace census {
namespace {

using Word = std::uint64_t;

/// As in harness.h.
struct Launch {
  Word *inputs, *outputs, *cells, *matrices, *images;
};

void check(CUresult result) {
  if (result != CUDA_SUCCESS)
    llvm::reportFatalUsageError(llvm::Twine("the Driver API failed with ") + llvm::Twine(result));
}

struct Shape {
  size_t height, depth;
  unsigned flags;
};

/// In the order of the guide's geometries. A row has one texel for each thread.
constexpr Shape shapes[] = {{0, 0, 0},
                            {4, 0, 0},
                            {4, 4, 0},
                            {0, 3, CUDA_ARRAY3D_LAYERED},
                            {4, 3, CUDA_ARRAY3D_LAYERED},
                            {threads, 6, CUDA_ARRAY3D_CUBEMAP},
                            {threads, 12, CUDA_ARRAY3D_CUBEMAP | CUDA_ARRAY3D_LAYERED}};

class Device {
public:
  Device(const std::string &ptx, unsigned rounds) {
    check(cuInit(0));
    CUcontext context = nullptr;
    check(cuDevicePrimaryCtxRetain(&context, 0));
    check(cuCtxSetCurrent(context));
    check(cuModuleLoadData(&module_, ptx.c_str()));
    launch = {allocate(size_t{threads} * inputWords),
              allocate(size_t{rounds} * threads * outputWords),
              allocate(size_t{rounds} * threads * cellWords),
              allocate(size_t{threads} / 32 * matrixWords), allocate(2 * std::size(shapes) + 1)};
  }
  Device(const Device &) = delete;
  Device &operator=(const Device &) = delete;
  ~Device() {
    cuDevicePrimaryCtxReset(0);
    cuDevicePrimaryCtxRelease(0);
  }

  /// Surfaces may have been written to, so each probe that needs an image starts with fresh texels.
  void prepareImage(size_t image) {
    CUDA_TEXTURE_DESC sampling{.flags = CU_TRSF_READ_AS_INTEGER, .maxMipmapLevelClamp = 2};
    CUDA_RESOURCE_DESC resource{.resType = CU_RESOURCE_TYPE_LINEAR};
    auto *handle = reinterpret_cast<CUtexObject *>(&launch.images[image]);
    if (image == 2 * std::size(shapes)) {
      resource.res.linear = {reinterpret_cast<CUdeviceptr>(launch.matrices),
                             CU_AD_FORMAT_UNSIGNED_INT32, 4, 1024};
      return check(cuTexObjectCreate(handle, &resource, &sampling, nullptr));
    }
    const auto [height, depth, flags] = shapes[image % std::size(shapes)];
    const CUDA_ARRAY3D_DESCRIPTOR shape{
        threads, height, depth, CU_AD_FORMAT_UNSIGNED_INT32, 4, flags | CUDA_ARRAY3D_SURFACE_LDST};
    CUmipmappedArray &levels = arrays_[image];
    if (!levels)
      check(cuMipmappedArrayCreate(&levels, &shape, 3));
    for (const unsigned level : {2, 1, 0}) {
      check(cuMipmappedArrayGetLevel(&resource.res.array.hArray, levels, level));
      fill(resource.res.array.hArray, level);
    }
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
    if (image >= std::size(shapes))
      return check(cuSurfObjectCreate(handle, &resource));
    resource.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
    resource.res.mipmap.hMipmappedArray = levels;
    sampling.flags |= CU_TRSF_NORMALIZED_COORDINATES;
    check(cuTexObjectCreate(handle, &resource, &sampling, nullptr));
  }

  CUresult execute(const std::string &name) {
    CUfunction kernel = nullptr;
    check(cuModuleGetFunction(&kernel, module_, name.c_str()));
    void *parameter = &launch;
    const CUresult result =
        cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, nullptr, &parameter, nullptr);
    return result == CUDA_SUCCESS ? cuCtxSynchronize() : result;
  }

  Launch launch{};

private:
  static Word *allocate(size_t words) {
    Word *memory = nullptr;
    check(cuMemAllocManaged(reinterpret_cast<CUdeviceptr *>(&memory), words * sizeof(Word),
                            CU_MEM_ATTACH_GLOBAL));
    return memory;
  }

  static void fill(CUarray array, unsigned level) {
    CUDA_ARRAY3D_DESCRIPTOR shape;
    check(cuArray3DGetDescriptor(&shape, array));
    const size_t height = std::max<size_t>(shape.Height, 1);
    const size_t depth = std::max<size_t>(shape.Depth, 1);
    const Words texels = moderateNumbers(2 * shape.Width * height * depth + level);
    const CUDA_MEMCPY3D copy{.srcMemoryType = CU_MEMORYTYPE_HOST,
                             .srcHost = &texels[level],
                             .srcPitch = 16 * shape.Width,
                             .srcHeight = height,
                             .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                             .dstArray = array,
                             .WidthInBytes = 16 * shape.Width,
                             .Height = height,
                             .Depth = depth};
    check(cuMemcpy3D(&copy));
  }

  CUmodule module_ = nullptr;
  CUmipmappedArray arrays_[2 * std::size(shapes)] = {};
};

void prepare(const Launch &launch, const Probe &probe, unsigned rounds) {
  static const Words matrices = moderateNumbers(size_t{threads} / 32 * matrixWords);
  std::ranges::copy(inputsOf(probe), launch.inputs);
  std::ranges::copy(matrices, launch.matrices);
  std::memset(launch.outputs, 0, sizeof(Word) * rounds * threads * outputWords);
  std::memset(launch.cells, 0, sizeof(Word) * rounds * threads * cellWords);
}

void collect(const Launch &launch, unsigned rounds, Outcome &outcome) {
  outcome.state = Outcome::Ran;
  // With constants, one thread's results will do.
  for (size_t row = 0; row < size_t{rounds} * threads; row += row < threads ? 1 : threads) {
    const Word *start = launch.outputs + row * outputWords;
    const Word *end = start;
    while (end < start + outputWords && *end)
      end += 1 + ((*end >> 8) + 7) / 8;
    outcome.rows.emplace_back(start, end);
  }
}

void runOnHost(const std::string &path, llvm::ArrayRef<Probe> probes,
               std::vector<Outcome> &outcomes) {
  auto library = llvm::sys::DynamicLibrary::getPermanentLibrary(path.c_str());
  Words inputs(size_t{threads} * inputWords);
  Words outputs(size_t{threads} * outputWords);
  Words cells(size_t{threads} * cellWords);
  Words matrices(size_t{threads} / 32 * matrixWords);
  const Launch launch{inputs.data(), outputs.data(), cells.data(), matrices.data(), nullptr};
  for (const auto [index, probe, outcome] : llvm::enumerate(probes, outcomes)) {
    if (outcome.state != Outcome::Built || !probe.runs)
      continue;
    auto *function = reinterpret_cast<void (*)(Launch, unsigned)>(
        library.getAddressOfSymbol(llvm::formatv("probe{0}", index).str().c_str()));
    if (!function)
      llvm::reportFatalUsageError(llvm::Twine("cannot load ") + path);
    prepare(launch, probe, 1);
    for (unsigned thread = 0; thread < threads; ++thread)
      function(launch, thread);
    collect(launch, 1, outcome);
  }
}

} // namespace

void run(const Setup &setup, const std::string &code, llvm::ArrayRef<Probe> probes,
         std::vector<Outcome> &outcomes) {
  if (probes.front().onHost)
    return runOnHost(code, probes, outcomes);
  const unsigned rounds = 1 + setup.constants;
  std::optional<Device> device;
  for (const auto [index, probe, outcome] : llvm::enumerate(probes, outcomes)) {
    if (outcome.state != Outcome::Built || !probe.runs)
      continue;
    if (!device)
      device.emplace(code, rounds);
    prepare(device->launch, probe, rounds);
    if (size_t image = 0;
        !StringRef(probe.statements).split("c.images[").second.consumeInteger(10, image))
      device->prepareImage(image);
    const CUresult result = device->execute(llvm::formatv("probe{0}", index));
    if (result == CUDA_SUCCESS) {
      collect(device->launch, rounds, outcome);
      continue;
    }
    const char *name = "";
    cuGetErrorName(result, &name);
    outcome.reason = name;
    // A fault lasts as long as its context.
    if (cuCtxSynchronize() != CUDA_SUCCESS)
      device.reset();
  }
}

} // namespace census
