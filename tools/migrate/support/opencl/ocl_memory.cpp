// Allocations, copies and fills.
#include "ocl_state.h"

namespace ocl {
namespace {

constexpr const char *needsFineGrain =
    "the host and the kernels share memory in this program, which needs fine-grained shared "
    "virtual memory, and this OpenCL device lacks it";

void *allocateSvm(size_t bytes, bool isFineGrained) {
  cl_svm_mem_flags flags = CL_MEM_READ_WRITE;
  if (isFineGrained) {
    bool hasAtomics = true;
    for (const Device &device : state().devices)
      hasAtomics &= (queryDevice<cl_bitfield>(device.id, CL_DEVICE_SVM_CAPABILITIES) &
                     CL_DEVICE_SVM_ATOMICS) != 0;
    flags |= CL_MEM_SVM_FINE_GRAIN_BUFFER | (hasAtomics ? CL_MEM_SVM_ATOMICS : 0);
  }
  return clSVMAlloc(context(), flags, bytes, 0);
}

MemoryKind kindAt(const void *pointer) {
  const Lock lock(state().mutex);
  const auto *found = allocationAt(pointer);
  return found ? found->second.kind : ordinaryMemory;
}

/// Whether the bytes stay within the allocation that they start in, if any.
bool fits(const void *pointer, size_t bytes) {
  const auto *found = allocationAt(pointer);
  return found ? bytes <= found->second.bytes - (static_cast<const char *>(pointer) - found->first)
               : pointer != nullptr;
}

char *corner(PitchedPointer box, Position at) {
  return static_cast<char *>(box.ptr) + (at.z * box.ysize + at.y) * box.pitch + at.x;
}

/// Calls `each` with the offsets and length of each run of bytes that two rectangles have.
template <class Each>
cl_int submitRows(cl_command_queue queue, const void *to, size_t toPitch, const void *from,
                  size_t fromPitch, size_t width, size_t height, Each each) {
  if (width == 0 || height == 0)
    return CL_SUCCESS;
  if (width > toPitch || width > fromPitch)
    return noted(CL_INVALID_BUFFER_SIZE);
  return submit(queue, [&](cl_command_queue real) {
    if (!fits(to, (height - 1) * toPitch + width) || !fits(from, (height - 1) * fromPitch + width))
      return CL_INVALID_VALUE;
    if (toPitch == width && fromPitch == width)
      return each(real, 0, 0, width * height);
    cl_int status = CL_SUCCESS;
    for (size_t row = 0; row < height && status == CL_SUCCESS; ++row)
      status = each(real, row * toPitch, row * fromPitch, width);
    return status;
  });
}

cl_int finished(cl_int status, cl_command_queue queue = nullptr) {
  return status != CL_SUCCESS ? status : finish(queue);
}

} // namespace

const std::pair<const char *const, Allocation> *allocationAt(const void *pointer) {
  const char *address = static_cast<const char *>(pointer);
  auto found = state().allocations.upper_bound(address);
  if (found == state().allocations.begin())
    return nullptr;
  --found;
  return size_t(address - found->first) < found->second.bytes ? &*found : nullptr;
}

cl_int allocate(void **pointer, size_t bytes, MemoryKind kind) {
  if (!pointer)
    return noted(CL_INVALID_VALUE);
  *pointer = nullptr;
  if (bytes == 0)
    return CL_SUCCESS;
  const Lock lock(state().mutex);
  if (kind == sharedMemory && !state().hasFineGrainedSvm)
    stop(needsFineGrain);
  const bool isSvm = kind == deviceMemory || state().hasFineGrainedSvm;
  *pointer = isSvm ? allocateSvm(bytes, kind != deviceMemory) : malloc(bytes);
  if (!*pointer)
    return noted(CL_MEM_OBJECT_ALLOCATION_FAILURE);
  state().allocations[static_cast<char *>(*pointer)] = {bytes, kind, currentIndex(), isSvm};
  ++state().allocationsVersion;
  return CL_SUCCESS;
}

void *allocateVariable(size_t bytes, MemoryKind kind, const void *initial) {
  const Lock lock(state().mutex);
  void *pointer = nullptr;
  require(allocate(&pointer, bytes, kind), "clSVMAlloc");
  // One that the host shares belongs to no device, and so outlives a reset.
  if (kind == sharedMemory)
    state().allocations.at(static_cast<char *>(pointer)).device = -1;
  cl_command_queue queue = current().sideQueue;
  const char zero = 0;
  if (initial)
    require(clEnqueueSVMMemcpy(queue, CL_FALSE, pointer, initial, bytes, 0, nullptr, nullptr),
            "clEnqueueSVMMemcpy");
  else
    require(clEnqueueSVMMemFill(queue, pointer, &zero, 1, bytes, 0, nullptr, nullptr),
            "clEnqueueSVMMemFill");
  require(clFinish(queue), "clFinish");
  return pointer;
}

cl_int svmFree(void *pointer) {
  if (!pointer)
    return CL_SUCCESS;
  // Any device may be using it.
  const int home = currentIndex();
  for (int index = 0; size_t(index) < state().devices.size(); ++index) {
    selectDevice(index);
    finishAll();
  }
  selectDevice(home);
  const Lock lock(state().mutex);
  const auto found = state().allocations.find(static_cast<char *>(pointer));
  if (found == state().allocations.end())
    return noted(CL_INVALID_VALUE);
  if (found->second.isSvm)
    clSVMFree(context(), pointer);
  else
    free(pointer);
  state().allocations.erase(found);
  ++state().allocationsVersion;
  return assertStatus(current());
}

cl_int memoryInfo(size_t *freeBytes, size_t *totalBytes) {
  const Lock lock(state().mutex);
  *freeBytes = *totalBytes = current().info.totalGlobalMem;
  for (const auto &[pointer, allocation] : state().allocations)
    if (allocation.device == currentIndex() && allocation.kind != hostMemory)
      *freeBytes -= std::min(*freeBytes, allocation.bytes);
  return CL_SUCCESS;
}

void requireVisible(const void *pointer) {
  const Lock lock(state().mutex);
  if (const auto *found = allocationAt(pointer)) {
    if (!found->second.isSvm)
      stop(needsFineGrain);
  } else if (!(queryDevice<cl_bitfield>(current().id, CL_DEVICE_SVM_CAPABILITIES) &
               CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) &&
             !(queryDevice<cl_device_type>(current().id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU)) {
    stop("kernels on this OpenCL device cannot use ordinary memory: take it from svmAllocHost");
  }
}

cl_int pointerInfo(PointerInfo *info, const void *pointer) {
  const Lock lock(state().mutex);
  const auto *found = allocationAt(pointer);
  void *address = const_cast<void *>(pointer);
  *info = {kindAt(pointer), found ? found->second.device : -2,
           found && found->second.isSvm ? address : nullptr,
           kindAt(pointer) == deviceMemory ? nullptr : address};
  return CL_SUCCESS;
}

cl_int enqueueCopyRect(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
                       size_t height, cl_command_queue queue) {
  const cl_int status =
      submitRows(queue, to, toPitch, from, fromPitch, width, height,
                 [&](cl_command_queue real, size_t toOffset, size_t fromOffset, size_t bytes) {
                   char *target = static_cast<char *>(to) + toOffset;
                   const char *source = static_cast<const char *>(from) + fromOffset;
                   return target == source ? CL_SUCCESS
                                           : clEnqueueSVMMemcpy(real, CL_FALSE, target, source,
                                                                bytes, 0, nullptr, nullptr);
                 });
  const bool mustWait = kindAt(to) == ordinaryMemory || kindAt(from) == ordinaryMemory;
  return mustWait ? finished(status, queue) : status;
}

cl_int enqueueFillRect(void *to, size_t pitch, int byte, size_t width, size_t height,
                       cl_command_queue queue) {
  const unsigned char pattern = byte;
  return submitRows(queue, to, pitch, to, pitch, width, height,
                    [&](cl_command_queue real, size_t offset, size_t, size_t bytes) {
                      return clEnqueueSVMMemFill(real, static_cast<char *>(to) + offset, &pattern,
                                                 1, bytes, 0, nullptr, nullptr);
                    });
}

cl_int enqueueCopy(void *to, const void *from, size_t bytes, cl_command_queue queue) {
  return enqueueCopyRect(to, bytes, from, bytes, bytes, 1, queue);
}

cl_int enqueueFill(void *to, int byte, size_t bytes, cl_command_queue queue) {
  return enqueueFillRect(to, bytes, byte, bytes, 1, queue);
}

cl_int enqueueCopyBox(const BoxCopy *box, cl_command_queue queue) {
  Position to = box->dstPos, from = box->srcPos;
  cl_int status = CL_SUCCESS;
  for (size_t slice = 0; slice < box->extent.depth && status == CL_SUCCESS; ++slice) {
    status = enqueueCopyRect(corner(box->dstPtr, to), box->dstPtr.pitch, corner(box->srcPtr, from),
                             box->srcPtr.pitch, box->extent.width, box->extent.height, queue);
    ++to.z;
    ++from.z;
  }
  return status;
}

cl_int enqueueFillBox(PitchedPointer to, int byte, Extent size, cl_command_queue queue) {
  cl_int status = CL_SUCCESS;
  for (size_t slice = 0; slice < size.depth && status == CL_SUCCESS; ++slice)
    status =
        enqueueFillRect(corner(to, {0, 0, slice}), to.pitch, byte, size.width, size.height, queue);
  return status;
}

cl_int svmAllocBox(PitchedPointer *pointer, Extent size) {
  *pointer = {nullptr, 0, size.width, size.height};
  return svmAllocRect(&pointer->ptr, &pointer->pitch, size.width, size.height * size.depth);
}

cl_int copy(void *to, const void *from, size_t bytes) {
  return finished(enqueueCopy(to, from, bytes));
}

cl_int fill(void *to, int byte, size_t bytes) { return finished(enqueueFill(to, byte, bytes)); }

cl_int copyRect(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
                size_t height) {
  return finished(enqueueCopyRect(to, toPitch, from, fromPitch, width, height));
}

cl_int fillRect(void *to, size_t pitch, int byte, size_t width, size_t height) {
  return finished(enqueueFillRect(to, pitch, byte, width, height));
}

cl_int copyBox(const BoxCopy *box) { return finished(enqueueCopyBox(box)); }

cl_int fillBox(PitchedPointer to, int byte, Extent size) {
  return finished(enqueueFillBox(to, byte, size));
}

} // namespace ocl
