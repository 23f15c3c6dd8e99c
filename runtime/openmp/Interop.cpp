// The interop construct, with CUDA as the foreign runtime. libomptarget's version would hand out
// the facade's handles. Every action is complete when it returns, which `nowait` allows.

#include "runtime/openmp/Construct.h"
#include "runtime/openmp/Gpu.h"

#include <omp.h>

#include <algorithm>
#include <memory>
#include <utility>

namespace opencuda::openmp {
namespace {

using loader::driver;

struct Interop {
  Gpu &gpu;
  /// Made for `init(target)` too: Clang passes that alone when a clause names both types.
  CUstream stream = nullptr;
};

/// From the OpenMP Additional Definitions.
constexpr omp_intptr_t nvidiaVendor = 11;

struct Property {
  omp_interop_property_t id;
  const char *name;
  /// The code that tells a caller which routine to ask instead.
  omp_interop_rc_t type;
  const char *typeName;
  omp_intptr_t (*value)(const Interop &);
};

template <typename T> omp_intptr_t asInteger(T *pointer) {
  return reinterpret_cast<omp_intptr_t>(pointer);
}

constexpr Property properties[] = {
    {omp_ipr_fr_id, "fr_id", omp_irc_type_int, "omp_interop_fr_t",
     [](const Interop &) -> omp_intptr_t { return omp_ifr_cuda; }},
    {omp_ipr_fr_name, "fr_name", omp_irc_type_str, "const char *",
     [](const Interop &) { return asInteger("cuda"); }},
    {omp_ipr_vendor, "vendor", omp_irc_type_int, "int",
     [](const Interop &) { return nvidiaVendor; }},
    {omp_ipr_vendor_name, "vendor_name", omp_irc_type_str, "const char *",
     [](const Interop &) { return asInteger("nvidia"); }},
    {omp_ipr_device_num, "device_num", omp_irc_type_int, "int",
     [](const Interop &object) -> omp_intptr_t { return object.gpu.device().ordinal(); }},
    {omp_ipr_platform, "platform", omp_irc_no_value, nullptr, nullptr},
    {omp_ipr_device, "device", omp_irc_type_int, "int",
     [](const Interop &object) -> omp_intptr_t { return object.gpu.device().ordinal(); }},
    {omp_ipr_device_context, "device_context", omp_irc_type_ptr, "CUcontext",
     [](const Interop &object) { return asInteger(object.gpu.context()); }},
    {omp_ipr_targetsync, "targetsync", omp_irc_type_ptr, "cudaStream_t",
     [](const Interop &object) { return asInteger(object.stream); }},
};

constexpr std::pair<omp_interop_rc_t, const char *> codeDescriptions[] = {
    {omp_irc_no_value, "the property has no value"},
    {omp_irc_success, "success"},
    {omp_irc_empty, "the object is omp_interop_none"},
    {omp_irc_out_of_range, "there is no such property"},
    {omp_irc_type_int, "the property is an integer; use omp_get_interop_int"},
    {omp_irc_type_ptr, "the property is a pointer; use omp_get_interop_ptr"},
    {omp_irc_type_str, "the property is a string; use omp_get_interop_str"},
    {omp_irc_other, "another error"},
};

const Property *findProperty(omp_interop_property_t id) {
  const auto *found = std::ranges::find(properties, id, &Property::id);
  return found == std::end(properties) ? nullptr : found;
}

omp_intptr_t read(omp_interop_t object, omp_interop_property_t id, omp_interop_rc_t type,
                  int *code) {
  const Property *property = findProperty(id);
  omp_interop_rc_t outcome = omp_irc_success;
  if (!object)
    outcome = omp_irc_empty;
  else if (!property)
    outcome = omp_irc_out_of_range;
  else if (property->type != type)
    outcome = property->type;
  if (code)
    *code = outcome;
  return outcome == omp_irc_success ? property->value(*static_cast<Interop *>(object)) : 0;
}

void awaitTasks(const Location *location, std::int32_t thread, std::int32_t count, void *list) {
  if (count > 0)
    __kmpc_omp_wait_deps(location, thread, count, list, 0, nullptr);
}

} // namespace

OPENCUDA_EXPORT void __tgt_interop_init(const Location *location, std::int32_t thread,
                                        Interop **object, std::int32_t /*type*/,
                                        std::int32_t device, std::int32_t dependenceCount,
                                        void *dependences, std::int32_t /*nowait*/) {
  awaitTasks(location, thread, dependenceCount, dependences);
  const Construct construct("interop directive", location);
  Gpu *gpu = Gpu::forConstruct(device);
  *object = gpu ? new Interop{*gpu} : nullptr;
  if (gpu)
    gpu->require("create a stream", driver().cuStreamCreate, &(*object)->stream, CU_STREAM_DEFAULT);
}

OPENCUDA_EXPORT void __tgt_interop_use(const Location *location, std::int32_t thread,
                                       Interop **object, std::int32_t /*device*/,
                                       std::int32_t dependenceCount, void *dependences,
                                       std::int32_t /*nowait*/) {
  awaitTasks(location, thread, dependenceCount, dependences);
  const Construct construct("interop directive", location);
  if (*object)
    (*object)->gpu.require("wait for a stream", driver().cuStreamSynchronize, (*object)->stream);
}

OPENCUDA_EXPORT void __tgt_interop_destroy(const Location *location, std::int32_t thread,
                                           Interop **object, std::int32_t device,
                                           std::int32_t dependenceCount, void *dependences,
                                           std::int32_t nowait) {
  __tgt_interop_use(location, thread, object, device, dependenceCount, dependences, nowait);
  const Construct construct("interop directive", location);
  if (const std::unique_ptr<Interop> owned{std::exchange(*object, nullptr)})
    owned->gpu.require("destroy a stream", driver().cuStreamDestroy, owned->stream);
}

OPENCUDA_EXPORT int omp_get_num_interop_properties(omp_interop_t) { return 0; }

OPENCUDA_EXPORT omp_intptr_t omp_get_interop_int(omp_interop_t object, omp_interop_property_t id,
                                                 int *code) {
  return read(object, id, omp_irc_type_int, code);
}

OPENCUDA_EXPORT void *omp_get_interop_ptr(omp_interop_t object, omp_interop_property_t id,
                                          int *code) {
  return reinterpret_cast<void *>(read(object, id, omp_irc_type_ptr, code));
}

OPENCUDA_EXPORT const char *omp_get_interop_str(omp_interop_t object, omp_interop_property_t id,
                                                int *code) {
  return reinterpret_cast<const char *>(read(object, id, omp_irc_type_str, code));
}

OPENCUDA_EXPORT const char *omp_get_interop_name(omp_interop_t, omp_interop_property_t id) {
  return findProperty(id) ? findProperty(id)->name : nullptr;
}

OPENCUDA_EXPORT const char *omp_get_interop_type_desc(omp_interop_t object,
                                                      omp_interop_property_t id) {
  return object && findProperty(id) ? findProperty(id)->typeName : nullptr;
}

OPENCUDA_EXPORT const char *omp_get_interop_rc_desc(omp_interop_t, omp_interop_rc_t code) {
  for (const auto &[known, description] : codeDescriptions)
    if (known == code)
      return description;
  return nullptr;
}

} // namespace opencuda::openmp
