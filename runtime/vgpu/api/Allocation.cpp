#include "runtime/vgpu/api/Allocation.h"

#include "runtime/vgpu/api/Blocks.h"
#include "runtime/vgpu/api/Checking.h"

#include <charconv>

namespace opencuda::vgpu::api {
namespace {

[[clang::no_destroy]] std::map<DeviceAddress, AllocationPointer> allocations;

MemoryKind kindOf(Residence residence) {
  return residence == Residence::Device ? MemoryKind::Device : MemoryKind::HostVisible;
}

AllocationPointer add(const AllocationPointer &allocation) {
  watch(allocation);
  return allocations[allocation->address] = allocation;
}

} // namespace

Allocation::~Allocation() {
  stopWatching(
      *this, [residence = residence, address = address, bytes = bytes, ownsPages = !ofReservation] {
        if (residence == Residence::Registered)
          concealHostMemory(hostView(address), bytes);
        else if (ownsPages)
          returnBlock(kindOf(residence), address, paddedBytes(bytes));
      });
}

Checked<AllocationPointer> allocate(Device &device, Residence residence, std::size_t bytes) {
  const bool onDevice = residence == Residence::Device;
  const std::size_t freeBytes = device.totalBytes() - device.usedBytes;
  if (onDevice && bytes > freeBytes)
    return fail(CUDA_ERROR_OUT_OF_MEMORY, std::to_string(bytes) + " bytes are wanted and " +
                                              std::to_string(freeBytes) + " are free");
  const auto address = takeBlock(kindOf(residence), paddedBytes(bytes));
  if (!address)
    return fail(CUDA_ERROR_OUT_OF_MEMORY,
                "the host cannot map " + std::to_string(bytes) + " bytes");
  device.usedBytes += onDevice ? bytes : 0;
  return add(std::make_shared<Allocation>(residence, *address, bytes, device));
}

Checked<AllocationPointer> allocate(const Context &context, Residence residence,
                                    std::size_t bytes) {
  AllocationPointer allocation = TRY(allocate(context.device, residence, bytes));
  allocation->context = &context;
  return allocation;
}

Checked<AllocationPointer> registerHostMemory(const Context &context, void *begin,
                                              std::size_t bytes) {
  const DeviceAddress address = addressOf(begin);
  AllocationPointer overlap = allocationAt(address);
  if (const auto next = allocations.lower_bound(address);
      !overlap && next != allocations.end() && next->first - address < bytes)
    overlap = next->second;
  if (overlap && overlap->residence == Residence::Registered)
    return fail(CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, "part of the range is registered");
  TRY(require(!overlap && !isDeviceAddress(address), "the driver allocated that memory"));

  exposeHostMemory(begin, bytes);
  const auto allocation =
      std::make_shared<Allocation>(Residence::Registered, address, bytes, context.device);
  allocation->context = &context;
  return add(allocation);
}

AllocationPointer addReservedRange(Device &device, DeviceAddress address, std::size_t bytes) {
  const auto allocation = std::make_shared<Allocation>(Residence::Device, address, bytes, device);
  allocation->ofReservation = true;
  return add(allocation);
}

AllocationPointer allocationAt(DeviceAddress address) {
  const auto next = allocations.upper_bound(address);
  if (next == allocations.begin())
    return nullptr;
  const AllocationPointer &candidate = std::prev(next)->second;
  return candidate->holds(address, 1) ? candidate : nullptr;
}

Checked<AllocationPointer> findRange(DeviceAddress address, std::size_t bytes) {
  AllocationPointer allocation = allocationAt(address);
  if (!allocation)
    return fail(CUDA_ERROR_INVALID_VALUE, addressText(address) + " is in no allocation");
  if (!allocation->holds(address, bytes))
    return fail(CUDA_ERROR_INVALID_VALUE, std::to_string(bytes) + " bytes at " +
                                              addressText(address) + " run past the " +
                                              std::to_string(allocation->bytes) + " allocated at " +
                                              addressText(allocation->address));
  return allocation;
}

Checked<AllocationPointer> findFreeable(DeviceAddress address) {
  AllocationPointer allocation = TRY(findRange(address, 1));
  TRY(require(allocation->address == address, "the pointer is not the start of its allocation"));
  TRY(require(!allocation->onHost(), "the pointer is to host memory"));
  TRY(require(!allocation->ofModule, "the pointer is to a module's variable"));
  TRY(require(!allocation->ofReservation, "the pointer is to memory that cuMemMap mapped"));
  return allocation;
}

void removeAllocation(const Allocation &allocation) {
  // Another thread may have removed it while this one waited for the device.
  const auto found = allocations.find(allocation.address);
  if (found == allocations.end() || found->second.get() != &allocation)
    return;
  if (allocation.residence == Residence::Device && !allocation.ofReservation)
    allocation.device.usedBytes -= allocation.bytes;
  if (allocation.pool)
    allocation.pool->usedBytes -= allocation.bytes;
  allocations.erase(found);
}

void removeAllocations(const Context &context) {
  std::vector<const Allocation *> left;
  for (const auto &[address, allocation] : allocations)
    if (allocation->context == &context)
      left.push_back(allocation.get());
  checkLeaks(context, left);
  for (const Allocation *allocation : left)
    removeAllocation(*allocation);
}

std::string addressText(DeviceAddress address) {
  char digits[2 * sizeof(address)];
  return "0x" + std::string(digits, std::to_chars(digits, std::end(digits), address, 16).ptr);
}

} // namespace opencuda::vgpu::api
