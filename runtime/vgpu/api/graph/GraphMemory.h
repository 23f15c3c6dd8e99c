// The memory of allocation nodes. Its address and its bytes are set aside when the node is made;
// launches and frees only say whether the program has it.
#pragma once

#include "runtime/vgpu/api/Allocation.h"
#include "runtime/vgpu/api/graph/Operation.h"

namespace opencuda::vgpu::api {

struct GraphMemory {
  GraphMemory(AllocationPointer allocation, CUgraph owner)
      : allocation(std::move(allocation)), owner(owner) {}
  GraphMemory(const GraphMemory &) = delete;
  ~GraphMemory();

  const AllocationPointer allocation;
  const CUgraph owner;
  /// The graphs that have a node to free it.
  std::set<CUgraph> freedBy;
  /// Points to this object from a launch until the memory is freed, so that it outlives its graph.
  std::shared_ptr<GraphMemory> whileAllocated;
};

/// For an allocation or a free node of `graph`. Gives an allocation's address back in `given`.
Checked<Operation> memoryOperation(CUgraph graph, CUgraphNodeParams &given);

/// Frees the memory at `address` if an allocation node made it, and says whether one did.
Checked<bool> freeGraphMemory(DeviceAddress address);

} // namespace opencuda::vgpu::api
