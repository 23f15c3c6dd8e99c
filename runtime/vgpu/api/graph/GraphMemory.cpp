#include "runtime/vgpu/api/graph/GraphMemory.h"

#include "runtime/vgpu/api/Checking.h"

namespace opencuda::vgpu::api {
namespace {

[[clang::no_destroy]] std::map<DeviceAddress, std::weak_ptr<GraphMemory>> byAddress;

std::shared_ptr<GraphMemory> memoryAt(DeviceAddress address) {
  const auto found = byAddress.find(address);
  return found == byAddress.end() ? nullptr : found->second.lock();
}

Checked<Operation> allocateFor(CUgraph graph, CUgraphNodeParams &given) {
  CUDA_MEM_ALLOC_NODE_PARAMS_v2 &wanted = given.alloc;
  const CUmemPoolProps &pool = wanted.poolProps;
  TRY(require(wanted.bytesize && pool.allocType == CU_MEM_ALLOCATION_TYPE_PINNED &&
                  pool.location.type == CU_MEM_LOCATION_TYPE_DEVICE && !pool.handleTypes,
              "an allocation node needs some pinned device memory that cannot be exported"));
  TRY(require(wanted.accessDescs || !wanted.accessDescCount, "the list of peers is null"));
  Device *device = TRY(findDevice(pool.location.id));
  const auto memory = std::make_shared<GraphMemory>(
      TRY(allocate(*device, Residence::Device, wanted.bytesize)), graph);
  awaitGraphLaunch(*memory->allocation);
  wanted.dptr = memory->allocation->address;
  byAddress[wanted.dptr] = memory;

  const auto peers = std::make_shared<std::vector<CUmemAccessDesc>>(
      wanted.accessDescs, wanted.accessDescs + wanted.accessDescCount);
  Operation operation = {.given = given, .storage = peers, .memory = memory};
  operation.given.alloc.accessDescs = peers->data();
  return operation;
}

} // namespace

GraphMemory::~GraphMemory() {
  byAddress.erase(allocation->address);
  removeAllocation(*allocation);
}

Checked<Operation> memoryOperation(CUgraph graph, CUgraphNodeParams &given) {
  if (given.type == CU_GRAPH_NODE_TYPE_MEM_ALLOC)
    return allocateFor(graph, given);
  const auto memory = memoryAt(given.free.dptr);
  TRY(require(memory != nullptr, "a graph can free only what an allocation node gave"));
  std::set<CUgraph> &freedBy = memory->freedBy;
  TRY(require(graph == memory->owner ? freedBy.empty()
                                     : !freedBy.contains(graph) && !freedBy.contains(memory->owner),
              "another node frees that memory"));
  freedBy.insert(graph);
  return Operation{.given = given, .memory = memory};
}

Checked<bool> freeGraphMemory(DeviceAddress address) {
  const auto memory = memoryAt(address);
  if (!memory)
    return false;
  TRY(require(memory->whileAllocated != nullptr, "no launch has left that memory allocated"));
  memory->whileAllocated = nullptr;
  return true;
}

/// A node's memory is its own for as long as it exists, so none is ever cached.
extern "C" CUresult cuDeviceGraphMemTrim(CUdevice device) {
  ENTER();
  return statusOf(findDevice(device));
}

} // namespace opencuda::vgpu::api
