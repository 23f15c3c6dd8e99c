// Variables that kernels share, and the flag of their asserts.
#include "ocl_state.h"

namespace ocl {
namespace {

/// An int that a failed assert sets, and then its message.
constexpr size_t assertFlagBytes = 1024;

struct Declared {
  std::string name;
  size_t bytes;
  /// The address that stands for it is the storage itself.
  bool isShared;
};

/// By the address that stands for each. Filled before main, and without touching OpenCL.
std::map<const void *, Declared> &declared() {
  static auto *const all = new std::map<const void *, Declared>;
  return *all;
}

const Declared *findDeclared(VariableRef which) {
  for (const void *address : {which.address, which.pointee})
    if (const auto found = declared().find(address); found != declared().end())
      return &found->second;
  return nullptr;
}

/// Of some of its bytes on the current device.
cl_int locate(char *&address, VariableRef which, size_t bytes, size_t offset) {
  const Declared *found = findDeclared(which);
  if (!found)
    return noted(CL_INVALID_MEM_OBJECT);
  if (offset > found->bytes || bytes > found->bytes - offset)
    return noted(CL_INVALID_VALUE);
  address = static_cast<char *>(variable(found->name.c_str())) + offset;
  return CL_SUCCESS;
}

} // namespace

DeviceVariable::DeviceVariable(const char *name, const void *initial, size_t bytes) {
  declared()[initial] = {name, bytes, false};
}

void *addSharedVariable(const char *name, const void *initial, size_t bytes) {
  void *storage = allocateVariable(bytes, sharedMemory, initial);
  declared()[storage] = {name, bytes, true};
  return storage;
}

void *variable(const char *name, size_t bytes, const void *initial) {
  const Lock lock(state().mutex);
  void *&storage = current().variables[name];
  for (auto next = declared().begin(); !storage && next != declared().end(); ++next)
    if (const auto &[address, about] = *next; about.name == name)
      storage = about.isShared ? const_cast<void *>(address)
                               : allocateVariable(about.bytes, deviceMemory, address);
  if (!storage && bytes == 0)
    stop(("a kernel needs the variable " + std::string(name) + ", which is not defined").c_str());
  if (!storage)
    storage = allocateVariable(bytes, deviceMemory, initial);
  return storage;
}

cl_int variableAddress(void **address, VariableRef which) {
  char *found = nullptr;
  const cl_int status = locate(found, which, 0, 0);
  *address = found;
  return status;
}

cl_int variableSize(size_t *bytes, VariableRef which) {
  const Declared *found = findDeclared(which);
  if (!found)
    return noted(CL_INVALID_MEM_OBJECT);
  *bytes = found->bytes;
  return CL_SUCCESS;
}

cl_int enqueueWriteVariable(VariableRef to, const void *from, size_t bytes, size_t offset,
                            cl_command_queue queue) {
  char *address = nullptr;
  const cl_int status = locate(address, to, bytes, offset);
  return status != CL_SUCCESS ? status : enqueueCopy(address, from, bytes, queue);
}

cl_int enqueueReadVariable(void *to, VariableRef from, size_t bytes, size_t offset,
                           cl_command_queue queue) {
  char *address = nullptr;
  const cl_int status = locate(address, from, bytes, offset);
  return status != CL_SUCCESS ? status : enqueueCopy(to, address, bytes, queue);
}

cl_int writeVariable(VariableRef to, const void *from, size_t bytes, size_t offset) {
  const cl_int status = enqueueWriteVariable(to, from, bytes, offset);
  return status != CL_SUCCESS ? status : finish(nullptr);
}

cl_int readVariable(void *to, VariableRef from, size_t bytes, size_t offset) {
  const cl_int status = enqueueReadVariable(to, from, bytes, offset);
  return status != CL_SUCCESS ? status : finish(nullptr);
}

void *assertFlag() {
  const Lock lock(state().mutex);
  if (!current().assertFlag)
    current().assertFlag = allocateVariable(assertFlagBytes, deviceMemory, nullptr);
  return current().assertFlag;
}

cl_int assertStatus(Device &device) {
  const Lock lock(state().mutex);
  if (device.assertFlag && !device.hasFailedAssert) {
    struct {
      cl_int isSet;
      char message[assertFlagBytes - sizeof(cl_int)];
    } flag;
    require(clEnqueueSVMMemcpy(device.sideQueue, CL_TRUE, &flag, device.assertFlag, sizeof flag, 0,
                               nullptr, nullptr),
            "clEnqueueSVMMemcpy");
    device.hasFailedAssert = flag.isSet != 0;
    if (flag.isSet)
      fprintf(stderr, "%.*s\n", int(sizeof flag.message), flag.message);
  }
  return noted(device.hasFailedAssert ? assertFailed : CL_SUCCESS);
}

} // namespace ocl
