// What graphs keep alive: the program's user objects, and memory for their allocation nodes.
#include "runtime/cuda/Entry.h"

using namespace opencuda;
using namespace opencuda::cudart;

cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *resource, cudaHostFn_t destroy,
                                 unsigned count, unsigned flags) {
  return callDriver(&Driver::cuUserObjectCreate, object, resource, destroy, count, flags);
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
  return callDriver(&Driver::cuUserObjectRetain, object, count);
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
  return callDriver(&Driver::cuUserObjectRelease, object, count);
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count,
                                      unsigned flags) {
  return callDriver(&Driver::cuGraphRetainUserObject, graph, object, count, flags);
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
  return callDriver(&Driver::cuGraphReleaseUserObject, graph, object, count);
}

cudaError_t cudaDeviceGraphMemTrim(int ordinal) {
  return onDevice(ordinal, [](const loader::Device &device) {
    return driver().cuDeviceGraphMemTrim(device.handle());
  });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int ordinal, cudaGraphMemAttributeType attribute,
                                           void *value) {
  return onDevice(ordinal, [&](const loader::Device &device) {
    return driver().cuDeviceGetGraphMemAttribute(device.handle(), CUgraphMem_attribute(attribute),
                                                 value);
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int ordinal, cudaGraphMemAttributeType attribute,
                                           void *value) {
  return onDevice(ordinal, [&](const loader::Device &device) {
    return driver().cuDeviceSetGraphMemAttribute(device.handle(), CUgraphMem_attribute(attribute),
                                                 value);
  });
}
