// Hints about managed memory. It never moves here, so they are checked and remembered.
#include "runtime/vgpu/api/Allocation.h"
#include "runtime/vgpu/api/Stream.h"

#include <algorithm>

namespace opencuda::vgpu::api {
namespace {

using Pages = std::span<PageAdvice>;

Checked<AllocationPointer> findManaged(CUdeviceptr pointer, std::size_t bytes) {
  AllocationPointer allocation = TRY(findRange(pointer, bytes));
  TRY(require(allocation->residence == Residence::Managed, "the memory is not managed"));
  return allocation;
}

Checked<Pages> findPages(CUdeviceptr pointer, std::size_t bytes) {
  TRY(require(bytes, "the range is empty"));
  const AllocationPointer allocation = TRY(findManaged(pointer, bytes));
  const auto pageOf = [&](DeviceAddress address) {
    return address / pageBytes - allocation->address / pageBytes;
  };
  allocation->advice.resize(pageOf(allocation->address + allocation->bytes - 1) + 1);
  return Pages(allocation->advice).first(pageOf(pointer + bytes - 1) + 1).subspan(pageOf(pointer));
}

CUmemLocation locationOf(CUdevice device) {
  return {device == CU_DEVICE_CPU ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE,
          device};
}

Checked<std::int8_t> processorAt(CUmemLocation location) {
  if (location.type == CU_MEM_LOCATION_TYPE_DEVICE)
    return static_cast<std::int8_t>(TRY(findDevice(location.id))->ordinal);
  TRY(require(location.type >= CU_MEM_LOCATION_TYPE_HOST &&
                  location.type <= CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT,
              "there is no such kind of location"));
  return static_cast<std::int8_t>(CU_DEVICE_CPU);
}

void apply(PageAdvice &page, CUmem_advise advice, std::int8_t processor) {
  switch (advice) {
  case CU_MEM_ADVISE_SET_READ_MOSTLY:
  case CU_MEM_ADVISE_UNSET_READ_MOSTLY:
    page.readMostly = advice == CU_MEM_ADVISE_SET_READ_MOSTLY;
    break;
  case CU_MEM_ADVISE_SET_PREFERRED_LOCATION:
  case CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION:
    page.preferred = processor;
    break;
  case CU_MEM_ADVISE_SET_ACCESSED_BY:
  case CU_MEM_ADVISE_UNSET_ACCESSED_BY:
    page.accessedBy[processor + 1] = advice == CU_MEM_ADVISE_SET_ACCESSED_BY;
    break;
  }
}

/// The processor that all pages name, or CU_DEVICE_INVALID.
int agreed(Pages pages, std::int8_t PageAdvice::*field) {
  const std::int8_t first = pages.front().*field;
  return std::ranges::count(pages, first, field) == std::ssize(pages) ? first : CU_DEVICE_INVALID;
}

int locationType(int processor) {
  return processor == CU_DEVICE_INVALID ? CU_MEM_LOCATION_TYPE_INVALID : locationOf(processor).type;
}

void listAccessors(Pages pages, std::span<int> list) {
  auto common = pages.front().accessedBy;
  for (const PageAdvice &page : pages)
    common &= page.accessedBy;
  std::ranges::fill(list, CU_DEVICE_INVALID);
  for (size_t bit = 0, filled = 0; bit < common.size() && filled < list.size(); ++bit)
    if (common[bit])
      list[filled++] = static_cast<int>(bit) - 1;
}

CUresult giveScalar(int *value, Pages pages, CUmem_range_attribute attribute) {
  switch (attribute) {
  case CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY:
    return give(value, std::ranges::all_of(pages, &PageAdvice::readMostly));
  case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION:
  case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID:
    return give(value, agreed(pages, &PageAdvice::preferred));
  case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE:
    return give(value, locationType(agreed(pages, &PageAdvice::preferred)));
  case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION:
  case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID:
    return give(value, agreed(pages, &PageAdvice::lastPrefetch));
  case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE:
    return give(value, locationType(agreed(pages, &PageAdvice::lastPrefetch)));
  default:
    return fail(CUDA_ERROR_INVALID_VALUE, "ranges have no such attribute");
  }
}

} // namespace

extern "C" {

CUresult cuMemAdvise_v2(CUdeviceptr pointer, size_t bytes, CUmem_advise advice,
                        CUmemLocation location) {
  ENTER();
  TRY(require(advice >= CU_MEM_ADVISE_SET_READ_MOSTLY && advice <= CU_MEM_ADVISE_UNSET_ACCESSED_BY,
              "there is no such advice"));
  std::int8_t processor = CU_DEVICE_INVALID;
  if (advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION || advice >= CU_MEM_ADVISE_SET_ACCESSED_BY)
    processor = TRY(processorAt(location));
  const Pages pages = TRY(findPages(pointer, bytes));
  for (PageAdvice &page : pages)
    apply(page, advice, processor);
  return CUDA_SUCCESS;
}

CUresult cuMemPrefetchAsync_v2(CUdeviceptr pointer, size_t bytes, CUmemLocation location,
                               unsigned flags, CUstream stream) {
  ENTER();
  TRY(findStream(stream));
  TRY(requireFlags(flags, 0));
  const std::int8_t processor = TRY(processorAt(location));
  const Pages pages = TRY(findPages(pointer, bytes));
  for (PageAdvice &page : pages)
    page.lastPrefetch = processor;
  return CUDA_SUCCESS;
}

// cuda.h gives these names to the second versions.
#undef cuMemAdvise
#undef cuMemPrefetchAsync

[[gnu::visibility("default")]] CUresult cuMemAdvise(CUdeviceptr pointer, size_t bytes,
                                                    CUmem_advise advice, CUdevice device) {
  return cuMemAdvise_v2(pointer, bytes, advice, locationOf(device));
}

[[gnu::visibility("default")]] CUresult cuMemPrefetchAsync(CUdeviceptr pointer, size_t bytes,
                                                           CUdevice device, CUstream stream) {
  return cuMemPrefetchAsync_v2(pointer, bytes, locationOf(device), 0, stream);
}

CUresult cuMemRangeGetAttribute(void *data, size_t dataBytes, CUmem_range_attribute attribute,
                                CUdeviceptr pointer, size_t bytes) {
  ENTER();
  const Pages pages = TRY(findPages(pointer, bytes));
  const bool isList = attribute == CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY;
  TRY(requireOutput(data));
  TRY(require(isList ? dataBytes && dataBytes % sizeof(int) == 0 : dataBytes == sizeof(int),
              "the result has the wrong size"));
  if (!isList)
    return giveScalar(static_cast<int *>(data), pages, attribute);
  listAccessors(pages, {static_cast<int *>(data), dataBytes / sizeof(int)});
  return CUDA_SUCCESS;
}

CUresult cuMemRangeGetAttributes(void **data, size_t *dataBytes, CUmem_range_attribute *attributes,
                                 size_t count, CUdeviceptr pointer, size_t bytes) {
  TRY(require(count && data && dataBytes && attributes, "no attribute is asked for"));
  for (size_t index = 0; index < count; ++index)
    TRY(cuMemRangeGetAttribute(data[index], dataBytes[index], attributes[index], pointer, bytes));
  return CUDA_SUCCESS;
}

CUresult cuStreamAttachMemAsync(CUstream handle, CUdeviceptr pointer, size_t bytes,
                                unsigned flags) {
  ENTER();
  const StreamPointer stream = TRY(findStream(handle));
  const AllocationPointer allocation = TRY(findManaged(pointer, bytes));
  TRY(require(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST ||
                  (flags == CU_MEM_ATTACH_SINGLE && stream != stream->context->legacyStream),
              "memory attaches globally, to the host, or to a stream other than the legacy one"));
  return require(allocation->ofModule ||
                     (pointer == allocation->address && (!bytes || bytes == allocation->bytes)),
                 "only a whole allocation can be attached");
}
}

} // namespace opencuda::vgpu::api
