// What the ocl_*.cpp files share.
#ifndef OCL_STATE_H
#define OCL_STATE_H

#include "ocl.h"

#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace ocl {

struct Device {
  cl_device_id id;
  DeviceInfo info;
  cl_command_queue defaultQueue;
  /// For copies that must not wait for the program's commands.
  cl_command_queue sideQueue;
  /// How many commands the default queue has had.
  size_t defaultCommands = 0;
  /// By name.
  std::map<std::string, void *> variables = {};
  void *assertFlag = nullptr;
  bool hasFailedAssert = false;
};

struct Queue {
  int device;
  bool isIndependent;
  /// It has commands that the default queue has not waited for.
  bool isAhead = false;
  /// How many of the default queue's commands it has waited for.
  size_t defaultCommands = 0;
};

struct Allocation {
  size_t bytes;
  MemoryKind kind;
  int device;
  bool isSvm;
};

struct State {
  /// Guards all that changes. Nothing waits for the program's commands while it holds this.
  std::recursive_mutex mutex;
  cl_context context = nullptr;
  std::vector<Device> devices;
  bool hasFineGrainedSvm = true;
  /// Without the default queues.
  std::map<cl_command_queue, Queue> queues;
  std::map<const char *, Allocation> allocations;
  /// Counts the changes to `allocations`.
  size_t allocationsVersion = 1;
};

using Lock = std::lock_guard<std::recursive_mutex>;

/// Stops the program if there is no device.
State &state();
int currentIndex();
Device &current();

/// Keeps a failure as the last error.
cl_int noted(cl_int status);
/// Stops the program if `call` failed.
void require(cl_int status, const char *call);

template <class Value> Value queryDevice(cl_device_id device, cl_device_info name) {
  Value value{};
  clGetDeviceInfo(device, name, sizeof(Value), &value, nullptr);
  return value;
}

cl_command_queue makeQueue(cl_context context, cl_device_id device);
/// Null if it is no queue of ours.
Device *deviceOf(cl_command_queue queue);
/// The queue itself, made to wait for those that its next command comes after. Needs the lock.
cl_command_queue ordered(cl_command_queue queue);
/// Whether an assert has failed there. The first call that sees it prints the message.
cl_int assertStatus(Device &device);

/// The allocation that holds this address, or null. Needs the lock.
const std::pair<const char *const, Allocation> *allocationAt(const void *pointer);
/// For the rest of the program's life. It is zero if there is no `initial`.
void *allocateVariable(size_t bytes, MemoryKind kind, const void *initial);

/// Calls `enqueue` with the real queue, and starts its commands.
template <class Enqueue> cl_int submit(cl_command_queue queue, Enqueue enqueue) {
  const Lock lock(state().mutex);
  const Device *device = deviceOf(queue);
  if (!device)
    return noted(CL_INVALID_COMMAND_QUEUE);
  if (device->hasFailedAssert)
    return noted(assertFailed);
  queue = ordered(queue);
  const cl_int status = enqueue(queue);
  return noted(status == CL_SUCCESS ? clFlush(queue) : status);
}

} // namespace ocl

#endif
