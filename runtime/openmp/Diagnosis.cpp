#include "runtime/openmp/Diagnosis.h"

#include "runtime/openmp/Construct.h"

#include <algorithm>

namespace opencuda::openmp {
namespace {

constexpr const char *moreStack = "deep recursion needs more stack for each thread: set "
                                  "LIBOMPTARGET_STACK_SIZE, in bytes";
constexpr const char *moreHeap = "it also holds local variables that threads share: make those "
                                 "smaller, or set LIBOMPTARGET_HEAP_SIZE, in bytes";
constexpr const char *checkMaps =
    "check that all the region reads and writes is mapped, pointers inside structures too, "
    "and that its indices stay inside the mapped sections";
constexpr const char *declareClass =
    "a virtual call on an object that the host made needs its class to be 'declare target', in "
    "the same executable or shared library as the region";
constexpr const char *declareIndirect =
    "a function that is called through a host pointer needs 'declare target indirect', and must "
    "be in the same executable or shared library as the region";
constexpr const char *smallerTeams =
    "ask for fewer threads (thread_limit, num_threads) or less memory for each team";

struct Remedy {
  CUresult status;
  /// The kernel itself went wrong, whichever later call brought the news.
  bool isFault;
  const char *advice[3];
};

constexpr Remedy remedies[] = {
    {CUDA_ERROR_ILLEGAL_ADDRESS, true, {checkMaps, declareClass, moreStack}},
    {CUDA_ERROR_INVALID_ADDRESS_SPACE, true, {checkMaps}},
    {CUDA_ERROR_MISALIGNED_ADDRESS, true, {"look for a pointer cast to a more aligned type"}},
    {CUDA_ERROR_HARDWARE_STACK_ERROR, true, {moreStack}},
    {CUDA_ERROR_INVALID_PC, true, {declareIndirect, declareClass}},
    {CUDA_ERROR_ASSERT, true, {}},
    {CUDA_ERROR_ILLEGAL_INSTRUCTION, true, {}},
    {CUDA_ERROR_LAUNCH_FAILED, true, {}},
    {CUDA_ERROR_LAUNCH_TIMEOUT,
     true,
     {"look for a deadlock; on a GPU that drives a display, split the region up"}},
    {CUDA_ERROR_DEINITIALIZED,
     false,
     {"the driver shuts down before objects that are older than its first use: call "
      "omp_get_num_devices() in the object's constructor"}},
    {CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, false, {smallerTeams}},
    {CUDA_ERROR_OUT_OF_MEMORY,
     false,
     {"check the lengths of the mapped sections, or map the data a part at a time"}},
};

std::vector<std::string> adviceFor(const Remedy &remedy) {
  std::vector<std::string> advice;
  if (remedy.status == CUDA_ERROR_ILLEGAL_ADDRESS && Construct::current())
    for (const std::string &name : Construct::current()->unmappedPointers())
      advice.push_back(std::string("'")
                           .append(name)
                           .append("' points to memory that is not mapped: add map(")
                           .append(name)
                           .append("[0:LENGTH])"));
  if (advice.empty())
    for (const char *line : remedy.advice)
      if (line)
        advice.emplace_back(line);
  return advice;
}

/// libomptarget prints each as "0x%0*lx (%ld bytes)".
struct Section {
  std::uintptr_t address;
  std::int64_t bytes;
};

Section takeSection(std::va_list arguments) {
  [[maybe_unused]] const int digits = va_arg(arguments, int);
  return {va_arg(arguments, std::uintptr_t), va_arg(arguments, std::int64_t)};
}

std::string named(Section section) {
  return Construct::current()->nameOf(section.address) + " (" + std::to_string(section.bytes) +
         " bytes)";
}

} // namespace

void failOnDevice(const loader::Device &device, std::string_view action, CUresult status) {
  const auto *remedy = std::ranges::find(remedies, status, &Remedy::status);
  const bool known = remedy != std::end(remedies);
  const std::string what =
      known && remedy->isFault ? "a kernel failed" : "cannot " + std::string(action);
  fail(what + " on " + device.label() + ": " + loader::describe(status),
       known ? adviceFor(*remedy) : std::vector<std::string>());
}

void failOnExhaustedHeap(const loader::Device &device) {
  fail("the heap of " + device.label() + " is exhausted", {{moreHeap}});
}

void failOnMappingMistake(std::string_view format, std::va_list arguments) {
  if (!Construct::current())
    return;
  if (format.starts_with("omptarget message: device mapping required by 'present'"))
    fail(named(takeSection(arguments)) + " must be present on the device, and is not",
         {{"map all of it first, with 'target enter data' or an enclosing 'target data'"}});
  if (format.starts_with("omptarget message: explicit extension not allowed")) {
    const Section wanted = takeSection(arguments);
    const Section mapped = takeSection(arguments);
    fail(named(wanted) + " overlaps " + std::to_string(mapped.bytes) +
             " bytes that are already mapped, and reaches outside them",
         {{"a mapped section cannot grow: map the whole of it the first time, or unmap it first"}});
  }
}

} // namespace opencuda::openmp
