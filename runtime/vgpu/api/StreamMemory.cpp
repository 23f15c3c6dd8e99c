// Stream memory operations: a stream writes a word, or waits until a word has some value.
#include "runtime/vgpu/api/Allocation.h"
#include "runtime/vgpu/api/Stream.h"
#include "runtime/vgpu/check/Regions.h"

namespace opencuda::vgpu::api {
namespace {

using Work = std::function<void()>;

/// Kernels and the host write the word with plain stores, so nothing can announce a change.
constexpr auto pollInterval = std::chrono::microseconds(50);

template <typename Word> bool isReached(Word seen, Word value, unsigned condition) {
  switch (condition) {
  case CU_STREAM_WAIT_VALUE_GEQ:
    // The comparison is cyclic, so a counter may wrap around.
    return static_cast<std::make_signed_t<Word>>(seen - value) >= 0;
  case CU_STREAM_WAIT_VALUE_EQ:
    return seen == value;
  case CU_STREAM_WAIT_VALUE_AND:
    return (seen & value) != 0;
  default:
    return ~(seen | value) != 0;
  }
}

template <typename Word> Checked<AllocationPointer> findWord(CUdeviceptr address) {
  TRY(require(address % sizeof(Word) == 0, "the address is not aligned to the value's size"));
  return findRange(address, sizeof(Word));
}

template <typename Word> std::atomic_ref<Word> wordAt(CUdeviceptr address) {
  return std::atomic_ref(*reinterpret_cast<Word *>(hostView(address)));
}

template <typename Word>
Checked<Work> waitWork(const ContextPointer &context, CUdeviceptr address, Word value,
                       unsigned flags) {
  if (flags & CU_STREAM_WAIT_VALUE_FLUSH)
    return unsupported("flushing remote writes");
  TRY(requireFlags(flags, CU_STREAM_WAIT_VALUE_NOR));
  AllocationPointer allocation = TRY(findWord<Word>(address));
  return Work([=, kept = std::move(allocation)] {
    while (!isReached(wordAt<Word>(address).load(), value, flags) && !context->fault)
      std::this_thread::sleep_for(pollInterval);
  });
}

template <typename Word> Checked<Work> writeWork(CUdeviceptr address, Word value, unsigned flags) {
  TRY(requireFlags(flags, CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER));
  AllocationPointer allocation = TRY(findWord<Word>(address));
  return Work([=, kept = std::move(allocation)] {
    check::noteWritten(address, sizeof value);
    wordAt<Word>(address).store(value);
  });
}

Checked<Work> workFor(const ContextPointer &context, const CUstreamBatchMemOpParams &given) {
  const auto &wait = given.waitValue;
  const auto &write = given.writeValue;
  switch (given.operation) {
  case CU_STREAM_MEM_OP_WAIT_VALUE_32:
    return waitWork(context, wait.address, wait.value, wait.flags);
  case CU_STREAM_MEM_OP_WAIT_VALUE_64:
    return waitWork(context, wait.address, wait.value64, wait.flags);
  case CU_STREAM_MEM_OP_WRITE_VALUE_32:
    return writeWork(write.address, write.value, write.flags);
  case CU_STREAM_MEM_OP_WRITE_VALUE_64:
    return writeWork(write.address, write.value64, write.flags);
  case CU_STREAM_MEM_OP_BARRIER:
    return Work([] { std::atomic_thread_fence(std::memory_order_seq_cst); });
  case CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES:
    return unsupported("flushing remote writes");
  default:
    return fail(CUDA_ERROR_INVALID_VALUE, "there is no such memory operation");
  }
}

CUresult submitOne(CUstream stream, CUstreamBatchMemOpParams operation) {
  return cuStreamBatchMemOp(stream, 1, &operation, 0);
}

} // namespace

extern "C" {

CUresult cuStreamBatchMemOp(CUstream handle, unsigned count, CUstreamBatchMemOpParams *operations,
                            unsigned flags) {
  ENTER();
  const StreamPointer stream = TRY(findStreamInContext(handle, StreamUse::Capturable));
  if (stream->capture)
    return unsupported("capturing stream memory operations");
  TRY(require(operations && count < 256, "the operations are null, or more than 255"));
  TRY(requireFlags(flags, 0));
  std::vector<Work> steps;
  for (const CUstreamBatchMemOpParams &operation : std::span(operations, count))
    steps.push_back(TRY(workFor(stream->context, operation)));
  enqueue(*stream, [steps = std::move(steps)] {
    for (const Work &step : steps)
      step();
  });
  return CUDA_SUCCESS;
}

#define SINGLE(function, Word, kind, member, field)                                                \
  CUresult function(CUstream stream, CUdeviceptr address, Word value, unsigned flags) {            \
    return submitOne(stream, {.member = {.operation = CU_STREAM_MEM_OP_##kind,                     \
                                         .address = address,                                       \
                                         .field = value,                                           \
                                         .flags = flags}});                                        \
  }
SINGLE(cuStreamWaitValue32, cuuint32_t, WAIT_VALUE_32, waitValue, value)
SINGLE(cuStreamWaitValue64, cuuint64_t, WAIT_VALUE_64, waitValue, value64)
SINGLE(cuStreamWriteValue32, cuuint32_t, WRITE_VALUE_32, writeValue, value)
SINGLE(cuStreamWriteValue64, cuuint64_t, WRITE_VALUE_64, writeValue, value64)
}

} // namespace opencuda::vgpu::api
