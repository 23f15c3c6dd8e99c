// What the host program shares: one OpenCL context, its queues, shared virtual memory (SVM), and
// the kernels of kernels.cl. The ocl_*.cpp files define it. Any thread may call it.
#ifndef OCL_H
#define OCL_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 200
#endif
#include <CL/cl.h>

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <initializer_list>
#include <new>
#include <type_traits>
#include <typeinfo>
#include <utility>

struct uint3;

namespace ocl {

// Errors. A call returns an OpenCL status, and a failure is also kept as the thread's last error.

/// An assert in a kernel failed. Every wait returns this from then on.
constexpr cl_int assertFailed = -2000;
/// For code that tests for them. No call returns these.
constexpr cl_int illegalAddress = -2001, unloading = -2002, alreadyShared = -2003,
                 unknownError = -2004;

/// Returns the last error and clears it.
cl_int takeLastError();
cl_int lastError();
const char *errorName(cl_int status);
const char *errorText(cl_int status);

/// Prints the message and ends the program.
[[noreturn]] void stop(const char *message);

// Devices: those of one platform that have SVM. Each thread has a current one, at first 0.

struct DeviceInfo {
  char name[256];
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerBlockOptin,
      sharedMemPerMultiprocessor;
  int multiProcessorCount, clockRate, l2CacheSize, maxThreadsPerBlock, maxThreadsPerMultiProcessor;
  int maxThreadsDim[3], maxGridSize[3];
  int maxBlockDimX, maxBlockDimY, maxBlockDimZ, maxGridDimX, maxGridDimY, maxGridDimZ;
  int integrated, ECCEnabled, managedMemory, concurrentManagedAccess, canMapHostMemory;
  // OpenCL does not report the rest.
  size_t memPitch = INT_MAX, textureAlignment = 512;
  int major = 8, minor = 0, warpSize = 32, regsPerBlock = 65536, regsPerMultiprocessor = 65536;
  int maxBlocksPerMultiProcessor = 16, unifiedAddressing = 1, concurrentKernels = 1;
  int asyncEngineCount = 1, deviceOverlap = 1;
  int computeMode = 0, cooperativeLaunch = 0, pageableMemoryAccess = 0;
  int kernelExecTimeoutEnabled = 0, memoryClockRate = 0, memoryBusWidth = 0;
  int pciBusID = 0, pciDeviceID = 0, pciDomainID = 0;
};

cl_context context();
/// 1000 times the major version and 10 times the minor, of the current device.
cl_int version(int *number);
cl_int deviceCount(int *count);
cl_int selectDevice(int index);
cl_int currentDevice(int *index);
cl_int deviceInfo(DeviceInfo *info, int index);
/// Frees the current device's memory, and gives its variables their first values again.
cl_int resetDevice();
/// All devices reach all SVM of their context.
cl_int sharesMemory(int *shares, int index, int other);
/// Estimates from the current device's limits.
cl_int suggestGroupSize(int *groups, int *groupSize, size_t localBytes = 0, int limit = 0);
cl_int groupsPerUnit(int *groups, int groupSize, size_t localBytes);

template <class Field> cl_int deviceInfoField(int *value, Field DeviceInfo::*field, int index) {
  DeviceInfo info;
  const cl_int status = deviceInfo(&info, index);
  if (status == CL_SUCCESS)
    *value = static_cast<int>(info.*field);
  return status;
}

// Queues are in order. A null one is the current device's default queue, whose commands wait for
// those of the device's other queues and are waited for by them, independent queues excepted.

enum QueueFlags : unsigned { orderedQueue, independentQueue };

cl_int createQueue(cl_command_queue *queue);
cl_int createQueueWith(cl_command_queue *queue, unsigned flags);
cl_int releaseQueue(cl_command_queue queue);
cl_command_queue threadQueue();
/// Queues have one priority.
cl_int queuePriorities(int *least, int *greatest);
cl_int finish(cl_command_queue queue);
/// All queues of the current device.
cl_int finishAll();
/// CL_SUCCESS once its commands are done, and CL_RUNNING before.
cl_int queueStatus(cl_command_queue queue);

using HostFunction = void(CL_CALLBACK *)(void *data);
using QueueCallback = void(CL_CALLBACK *)(cl_command_queue queue, cl_int status, void *data);

/// Later commands wait until the function has returned. It must not call OpenCL.
cl_int enqueueHostFunction(cl_command_queue queue, HostFunction function, void *data);
cl_int enqueueCallback(cl_command_queue queue, QueueCallback callback, void *data);

/// Holds the cl_event of the marker that was last enqueued for it.
using Event = struct Marker *;

cl_int createEvent(Event *event);
cl_int releaseEvent(Event event);
cl_int enqueueMarker(Event event, cl_command_queue queue = nullptr);
cl_int enqueueBarrier(cl_command_queue queue, Event event);
cl_int wait(Event event);
cl_int eventStatus(Event event);
cl_int elapsedMilliseconds(float *milliseconds, Event start, Event end);

// Memory is SVM, so that a pointer means the same to the host and to a kernel.

enum MemoryKind {
  ordinaryMemory,
  /// Fine-grained where the device has that; otherwise for copies alone.
  hostMemory,
  /// Coarse-grained: the host reaches it by copies.
  deviceMemory,
  /// Fine-grained: the host and kernels both use it.
  sharedMemory,
};

cl_int allocate(void **pointer, size_t bytes, MemoryKind kind);
/// Waits for the device first.
cl_int svmFree(void *pointer);
cl_int memoryInfo(size_t *freeBytes, size_t *totalBytes);
/// Stops the program unless kernels can use this memory of the host's.
void requireVisible(const void *pointer);

template <class Element> cl_int svmAlloc(Element **pointer, size_t bytes) {
  return allocate((void **)pointer, bytes, deviceMemory);
}
template <class Element> cl_int svmAllocShared(Element **pointer, size_t bytes) {
  return allocate((void **)pointer, bytes, sharedMemory);
}
template <class Element> cl_int svmAllocHost(Element **pointer, size_t bytes) {
  return allocate((void **)pointer, bytes, hostMemory);
}
template <class Element> cl_int kernelPointer(Element **pointer, const void *onHost) {
  requireVisible(onHost);
  *pointer = (Element *)onHost;
  return CL_SUCCESS;
}

/// For code that says where memory should be. SVM moves by itself.
struct Location {
  MemoryKind type;
  int id;
};

struct PointerInfo {
  MemoryKind type;
  int device;
  void *devicePointer, *hostPointer;
};

cl_int pointerInfo(PointerInfo *info, const void *pointer);

/// These wait for the result.
cl_int copy(void *to, const void *from, size_t bytes);
cl_int fill(void *to, int byte, size_t bytes);
/// This waits only if one side is ordinary memory, which is then free to use again.
cl_int enqueueCopy(void *to, const void *from, size_t bytes, cl_command_queue queue = nullptr);
cl_int enqueueFill(void *to, int byte, size_t bytes, cl_command_queue queue = nullptr);

/// For code that passes a direction around. A copy needs none.
enum Direction { hostToHost, hostToDevice, deviceToHost, deviceToDevice, anyDirection };

// Rectangles and boxes. Widths and pitches are in bytes.

struct Extent {
  size_t width, height, depth;
};
struct Position {
  size_t x, y, z;
};
struct PitchedPointer {
  void *ptr;
  size_t pitch, xsize, ysize;
};
struct BoxCopy {
  size_t unused;
  Position srcPos;
  PitchedPointer srcPtr;
  Position dstPos;
  PitchedPointer dstPtr;
  Extent extent;
  Direction kind;
};

inline Extent extent(size_t width, size_t height, size_t depth) { return {width, height, depth}; }
inline Position position(size_t x, size_t y, size_t z) { return {x, y, z}; }
inline PitchedPointer pitchedPointer(void *pointer, size_t pitch, size_t width, size_t height) {
  return {pointer, pitch, width, height};
}

template <class Element>
cl_int svmAllocRect(Element **pointer, size_t *pitch, size_t width, size_t height) {
  *pitch = (width + 511) / 512 * 512;
  return svmAlloc(pointer, *pitch * height);
}
cl_int copyRect(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
                size_t height);
cl_int enqueueCopyRect(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
                       size_t height, cl_command_queue queue = nullptr);
cl_int fillRect(void *to, size_t pitch, int byte, size_t width, size_t height);
cl_int enqueueFillRect(void *to, size_t pitch, int byte, size_t width, size_t height,
                       cl_command_queue queue = nullptr);

cl_int svmAllocBox(PitchedPointer *pointer, Extent size);
cl_int copyBox(const BoxCopy *box);
cl_int enqueueCopyBox(const BoxCopy *box, cl_command_queue queue = nullptr);
cl_int fillBox(PitchedPointer to, int byte, Extent size);
cl_int enqueueFillBox(PitchedPointer to, int byte, Extent size, cl_command_queue queue = nullptr);

// Variables that kernels share. Each lies in SVM, and a kernel that uses it takes its address.

/// Gives each device a copy of `initial`, whose address then stands for the variable.
struct DeviceVariable {
  template <class Value>
  DeviceVariable(const char *name, const Value &initial)
      : DeviceVariable(name, (const void *)&initial, sizeof initial) {}
  DeviceVariable(const char *name, const void *initial, size_t bytes);
};

void *addSharedVariable(const char *name, const void *initial, size_t bytes);

/// One that the host uses directly too.
template <class Value> Value &sharedVariable(const char *name, const Value &initial) {
  return *(Value *)addSharedVariable(name, (const void *)&initial, sizeof initial);
}
template <class Value> Value &sharedVariable(const char *name) {
  return *(Value *)addSharedVariable(name, nullptr, sizeof(Value));
}

/// Its address on the current device. With `bytes`, it needs no declaration on the host.
void *variable(const char *name, size_t bytes = 0, const void *initial = nullptr);

/// A variable, or a pointer to one.
struct VariableRef {
  template <class Value> VariableRef(const Value &value) : address((const void *)&value) {
    if constexpr (std::is_pointer_v<Value>)
      pointee = (const void *)value;
  }
  const void *address, *pointee = nullptr;
};

cl_int variableAddress(void **address, VariableRef which);
cl_int variableSize(size_t *bytes, VariableRef which);
cl_int writeVariable(VariableRef to, const void *from, size_t bytes, size_t offset = 0);
cl_int readVariable(void *to, VariableRef from, size_t bytes, size_t offset = 0);
cl_int enqueueWriteVariable(VariableRef to, const void *from, size_t bytes, size_t offset = 0,
                            cl_command_queue queue = nullptr);
cl_int enqueueReadVariable(void *to, VariableRef from, size_t bytes, size_t offset = 0,
                           cl_command_queue queue = nullptr);

// Kernels.

struct Range {
  constexpr Range(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  /// ocl_vectors.h defines these two.
  Range(const uint3 &vector);
  operator uint3() const;

  unsigned x, y, z;
};

/// A kernel's argument that is local memory.
struct Local {
  size_t bytes;
};

/// The global size is `groups` times `groupSize`.
struct Launch {
  Launch(Range groups, Range groupSize, size_t localBytes = 0, cl_command_queue queue = nullptr)
      : groups(groups), groupSize(groupSize), localBytes(localBytes), queue(queue) {}

  Local local() const { return {localBytes}; }

  Range groups, groupSize;
  size_t localBytes;
  cl_command_queue queue;
};

struct Argument {
  enum Kind { byValue, svmPointer, localMemory };

  Argument(Local local) : kind(localMemory), bytes(local.bytes) {}
  template <class Element>
  Argument(Element *pointer) : kind(svmPointer), data((const void *)pointer) {}
  template <class Value>
  Argument(const Value &value) : kind(byValue), data((const void *)&value), bytes(sizeof value) {}

  Kind kind;
  const void *data = nullptr;
  size_t bytes = 0;
};

/// Sets the arguments of that kernel of kernels.cl, and enqueues it. The first call builds them.
cl_int enqueueKernel(const char *name, const Launch &launch,
                     std::initializer_list<Argument> arguments);

/// The argument in which a failed assert leaves its message.
void *assertFlag();

/// For an instance of a template that kernels.cl lacks.
[[noreturn]] void noKernelFor(const char *function);

/// Tells a function which instance of its template it is, from a lambda that it holds.
class Instance {
public:
  template <class Lambda> explicit Instance(Lambda) : mangled_(typeid(Lambda).name()) {}
  /// As in "reduce<float, 256>", where ? stands for any one template argument.
  bool is(const char *name) const;
  /// Whether an argument is the Closure of that number.
  bool takesClosure(int number) const;

private:
  const char *mangled_;
};

/// A lambda whose code is in kernels.cl, under a number that tells it from others.
template <int number, class Lambda> struct Closure : Lambda {};
template <int number, class Lambda> Closure<number, Lambda> closure(Lambda lambda) {
  return {lambda};
}

/// For a kernel that is called through a pointer, whose type has no room for the Launch.
inline thread_local const Launch *currentLaunch = nullptr;
template <class Call> void withLaunch(const Launch &launch, Call call) {
  const Launch *outer = std::exchange(currentLaunch, &launch);
  call();
  currentLaunch = outer;
}

/// For arguments that are given as an array of their addresses.
template <class... Parameters>
cl_int launchFromArray(void (*kernel)(Parameters...), Range groups, Range groupSize,
                       [[maybe_unused]] void **arguments, size_t localBytes = 0,
                       cl_command_queue queue = nullptr) {
  struct InOrder {
    InOrder(void (*kernel)(Parameters...), Parameters... values) { kernel(values...); }
  };
  withLaunch(Launch(groups, groupSize, localBytes, queue),
             [&] { InOrder{kernel, *static_cast<Parameters *>(*arguments++)...}; });
  return lastError();
}

} // namespace ocl

#endif
