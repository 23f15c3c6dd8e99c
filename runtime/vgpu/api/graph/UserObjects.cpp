// User objects: resources of the program's that live as long as some graph or launch needs them.
#include "runtime/vgpu/api/graph/Graph.h"

#include <climits>

namespace opencuda::vgpu::api {

struct UserObject {
  UserObject(CUhostFn destroy, void *resource, std::uint64_t references)
      : destroy(destroy), resource(resource), references(references) {}
  UserObject(const UserObject &) = delete;

  /// As on hardware, the function runs on another thread, and nothing waits for it.
  ~UserObject() {
    std::thread([destroy = destroy, resource = resource] {
      thisThread().inHostFunction = true;
      destroy(resource);
    }).detach();
  }

  const CUhostFn destroy;
  void *const resource;
  /// The program's own. Graphs count theirs.
  std::uint64_t references;
  /// Points to this object while the program has a reference.
  std::shared_ptr<UserObject> whileReferenced;
};

namespace {

[[clang::no_destroy]] std::map<CUuserObject, std::weak_ptr<UserObject>> objects;

CUresult requireCount(unsigned count) {
  return require(count > 0 && count <= INT_MAX, "the count must be from 1 to INT_MAX");
}

Checked<std::shared_ptr<UserObject>> findObject(CUuserObject handle, unsigned count) {
  TRY(requireCount(count));
  const auto found = objects.find(handle);
  std::shared_ptr<UserObject> object = found == objects.end() ? nullptr : found->second.lock();
  TRY(require(object != nullptr, "the user object does not exist, or no longer does"));
  return object;
}

CUresult release(UserObject &object, unsigned count) {
  TRY(require(count <= object.references, "the caller has fewer references than that"));
  object.references -= count;
  if (!object.references)
    object.whileReferenced = nullptr;
  return CUDA_SUCCESS;
}

} // namespace

extern "C" {

CUresult cuUserObjectCreate(CUuserObject *handle, void *resource, CUhostFn destroy, unsigned count,
                            unsigned flags) {
  ENTER();
  TRY(require(handle && destroy, "the result or the destructor is null"));
  TRY(requireCount(count));
  TRY(require(flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC,
              "the flags must be CU_USER_OBJECT_NO_DESTRUCTOR_SYNC"));
  std::erase_if(objects, [](const auto &entry) { return entry.second.expired(); });
  const auto object = std::make_shared<UserObject>(destroy, resource, count);
  *handle = newHandle<CUuserObject>();
  objects[*handle] = object->whileReferenced = object;
  return CUDA_SUCCESS;
}

CUresult cuUserObjectRetain(CUuserObject handle, unsigned count) {
  ENTER();
  const auto object = TRY(findObject(handle, count));
  object->references += count;
  object->whileReferenced = object;
  return CUDA_SUCCESS;
}

CUresult cuUserObjectRelease(CUuserObject handle, unsigned count) {
  ENTER();
  const auto object = TRY(findObject(handle, count));
  return release(*object, count);
}

CUresult cuGraphRetainUserObject(CUgraph graphHandle, CUuserObject handle, unsigned count,
                                 unsigned flags) {
  ENTER();
  const GraphPointer graph = TRY(findGraph(graphHandle));
  const auto object = TRY(findObject(handle, count));
  TRY(requireFlags(flags, CU_GRAPH_USER_OBJECT_MOVE));
  if (flags)
    TRY(release(*object, count));
  graph->userObjects[object] += count;
  return CUDA_SUCCESS;
}

CUresult cuGraphReleaseUserObject(CUgraph graphHandle, CUuserObject handle, unsigned count) {
  ENTER();
  const GraphPointer graph = TRY(findGraph(graphHandle));
  const auto held = graph->userObjects.find(TRY(findObject(handle, count)));
  TRY(require(held != graph->userObjects.end() && count <= held->second,
              "the graph has fewer references than that"));
  held->second -= count;
  if (!held->second)
    graph->userObjects.erase(held);
  return CUDA_SUCCESS;
}
}

} // namespace opencuda::vgpu::api
