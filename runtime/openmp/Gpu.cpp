#include "runtime/openmp/Gpu.h"

#include "offload/abi/Device.h"
#include "runtime/loader/Log.h"
#include "runtime/loader/Platform.h"
#include "runtime/openmp/Construct.h"

#include <omp.h>

namespace opencuda::openmp {

using loader::driver;

std::span<Gpu *const> Gpu::all() {
  // This may start libomp, which comes back here to tell a tool the host's device number.
  const OffloadPolicy policy = __kmpc_get_target_offload();
  static const auto *gpus = [policy] {
    auto *found = new std::vector<Gpu *>;
    if (policy == OffloadPolicy::Disabled)
      return found;
    const loader::Platform &platform = loader::platform();
    if (platform.status != CUDA_SUCCESS && platform.status != CUDA_ERROR_NO_DEVICE)
      fail(platform.problem);
    if (platform.devices.empty() && policy == OffloadPolicy::Default)
      loader::printNote(platform.problem + "; target regions run on the host");
    for (loader::Device *device : platform.devices)
      found->push_back(new Gpu(*device));
    return found;
  }();
  return *gpus;
}

Gpu *Gpu::numbered(std::int64_t number) {
  const auto count = std::ssize(all());
  if (number == count || number == initialDevice)
    return nullptr;
  if (number < 0 || number > count)
    fail("there is no device " + std::to_string(number) + ": omp_get_num_devices() is " +
             std::to_string(count),
         {{"check the device number, omp_set_default_device and OMP_DEFAULT_DEVICE"}});
  return &at(number);
}

Gpu *Gpu::forConstruct(std::int64_t requested) {
  if (!all().empty())
    return numbered(requested == defaultDevice ? omp_get_default_device() : requested);
  const bool namesHost = requested == 0;
  if (!namesHost && __kmpc_get_target_offload() == OffloadPolicy::Mandatory)
    fail("OMP_TARGET_OFFLOAD=mandatory, but " + loader::platform().problem);
  return requested == omp_invalid_device ? numbered(requested) : nullptr;
}

void Gpu::activate() {
  generation_ = device_.generation();
  const auto context = device_.context();
  if (!context)
    fail(device_.label() + " cannot be used");
  context_ = *context;
  const loader::ContextScope scope(context_);
  for (const auto &[limit, value] : limits_)
    if (const CUresult status = driver().cuCtxSetLimit(limit, value))
      fail("cannot set the " + std::string(limit == CU_LIMIT_STACK_SIZE ? "stack" : "heap") +
               " size of " + device_.label() + " to " + std::to_string(value) +
               " bytes: " + loader::describe(status),
           {{"change LIBOMPTARGET_STACK_SIZE or LIBOMPTARGET_HEAP_SIZE"}});
}

CUcontext Gpu::context() {
  std::call_once(activated_, &Gpu::activate, this);
  if (generation_ != device_.generation())
    fail("cudaDeviceReset has destroyed what OpenMP had on " + device_.label(),
         {{"reset a device only after OpenMP's last use of it"}});
  return context_;
}

CUresult Gpu::checked(std::string_view action, CUresult status) {
  errorStreams_.print();
  if (status == CUDA_SUCCESS || status == CUDA_ERROR_NOT_READY || !Construct::current())
    return status;
  const std::uint32_t *word = failureWord_;
  if (word && device::FailureCode{*word} == device::FailureCode::HeapExhausted)
    failOnExhaustedHeap(device_);
  failOnDevice(device_, action, status);
}

size_t Gpu::heapBytes() {
  size_t bytes = 0;
  require("query the heap", driver().cuCtxGetLimit, &bytes, CU_LIMIT_MALLOC_HEAP_SIZE);
  return bytes;
}

void Gpu::requireHostMemory() {
  const loader::ContextScope scope(context());
  if (loader::allowHostMemory(device_.handle()) != CUDA_SUCCESS)
    fail("this program requires unified_shared_memory, but " + device_.label() +
             " cannot access ordinary host memory",
         {{"that takes HMM (NVIDIA's open kernel modules, r535 and Linux 6.1.24 or later) or a "
           "Grace system",
           "otherwise remove the 'requires' directive and map the data"}});
}

bool Gpu::canReach(const void *host) {
  int reachesAll = 0;
  driver().cuDeviceGetAttribute(&reachesAll, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS,
                                device_.handle());
  if (reachesAll)
    return true;
  const loader::ContextScope scope(context());
  const auto address = reinterpret_cast<CUdeviceptr>(host);
  CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_DEVICE_POINTER;
  CUdeviceptr onDevice = 0;
  void *result = &onDevice;
  return driver().cuPointerGetAttributes(1, &attribute, &result, address) == CUDA_SUCCESS &&
         onDevice == address;
}

void *Gpu::newErrorStream() {
  void *memory = nullptr;
  require("allocate host memory", driver().cuMemAllocHost, &memory, sizeof(device::ErrorStream));
  errorStreams_.add(memory);
  return memory;
}

std::uint32_t *Gpu::failureWord() {
  std::call_once(failureWordMade_, [this] {
    void *memory = nullptr;
    require("allocate host memory", driver().cuMemAllocHost, &memory, sizeof(std::uint32_t));
    failureWord_ = new (memory) std::uint32_t(0);
  });
  return failureWord_;
}

} // namespace opencuda::openmp
