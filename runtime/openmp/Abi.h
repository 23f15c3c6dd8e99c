// The records that Clang 22, our link step and libomptarget pass each other, and the entry points
// of libomp that we call. LLVM installs no header for most of them; tests/unit/loader pins those
// for which it does.
#pragma once

#include <cstddef>
#include <cstdint>

#define OPENCUDA_EXPORT extern "C" __attribute__((visibility("default")))

namespace opencuda::openmp {

/// ident_t
struct Location {
  std::int32_t reserved[4];
  /// ";file;function;line;column;;"
  const char *text;
};

/// __tgt_offload_entry: a kernel, a `declare target` variable or a `requires` directive.
struct Entry {
  static constexpr std::uint16_t openmpKind = 1;
  static constexpr std::uint32_t requiresFlag = 0x10;
  static constexpr std::uint64_t unifiedSharedMemory = 0x08;

  std::uint64_t reserved;
  std::uint16_t version;
  std::uint16_t kind;
  std::uint32_t flags;
  void *address;
  const char *name;
  std::uint64_t size;
  std::uint64_t data;
  void *auxiliary;

  bool isKernel() const { return kind == openmpKind && address && size == 0; }
  bool requiresHostMemory() const {
    return kind == openmpKind && flags == requiresFlag && (data & unifiedSharedMemory);
  }
};

/// What the link step makes for each executable and shared library.
struct OpenMPModule {
  static constexpr std::uint32_t currentVersion = 1;

  std::uint32_t version;
  std::uint32_t reserved;
  const void *fatbin;
  Entry *entriesBegin;
  Entry *entriesEnd;
};

/// __tgt_device_image
struct DeviceImage {
  void *begin;
  void *end;
  Entry *entriesBegin;
  Entry *entriesEnd;
};

/// __tgt_bin_desc
struct Descriptor {
  std::int32_t imageCount;
  DeviceImage *images;
  Entry *entriesBegin;
  Entry *entriesEnd;
};

/// The list items of a construct's map and motion clauses, implicit ones included.
struct MapList {
  static constexpr std::int64_t toFlag = 0x1;
  static constexpr std::int64_t fromFlag = 0x2;
  static constexpr std::int64_t alwaysFlag = 0x4;
  static constexpr std::int64_t deleteFlag = 0x8;
  /// The item's base is the address of a pointer, which is attached to the item.
  static constexpr std::int64_t pointeeFlag = 0x10;
  static constexpr std::int64_t parameterFlag = 0x20;
  /// The item's base is replaced by its device address, for use_device_ptr and use_device_addr.
  static constexpr std::int64_t returnFlag = 0x40;
  static constexpr std::int64_t privateFlag = 0x80;
  static constexpr std::int64_t literalFlag = 0x100;
  static constexpr std::int64_t implicitFlag = 0x200;
  static constexpr std::int64_t closeFlag = 0x400;
  static constexpr std::int64_t presentFlag = 0x1000;
  static constexpr std::int64_t holdFlag = 0x2000;
  /// The item maps nothing, and only points a pointer at its address.
  static constexpr std::int64_t attachFlag = 0x4000;
  /// The item's `begins` then points at Dimensions.
  static constexpr std::int64_t stridedFlag = 0x100000000000;
  /// The position, counted from 1, of the item that holds this one and is counted in its place.
  static constexpr int memberShift = 48;
  static constexpr std::int64_t memberBits = -1LL << memberShift;

  std::uint32_t count = 0;
  void **bases = nullptr;
  void **begins = nullptr;
  std::int64_t *sizes = nullptr;
  std::int64_t *types = nullptr;
  /// Each is ";expression;file;line;column;;".
  const char **names = nullptr;
  void **mappers = nullptr;
};

/// One dimension of a section that is not contiguous.
struct Dimension {
  std::uint64_t lowerBound;
  std::uint64_t count;
  std::uint64_t strideBytes;
};

/// __tgt_kernel_arguments
struct KernelArguments {
  static constexpr std::uint64_t noWaitFlag = 1;

  std::uint32_t version;
  std::uint32_t count;
  void **bases;
  void **begins;
  std::int64_t *sizes;
  std::int64_t *types;
  const char **names;
  void **mappers;
  std::uint64_t tripCount;
  std::uint64_t flags;
  std::uint32_t teams[3];
  std::uint32_t threads[3];
  std::uint32_t dynamicSharedBytes;

  MapList maps() const { return {count, bases, begins, sizes, types, names, mappers}; }
  void setMaps(const MapList &list) {
    count = list.count;
    bases = list.bases;
    begins = list.begins;
    sizes = list.sizes;
    types = list.types;
    names = list.names;
    mappers = list.mappers;
  }
};

/// ConfigurationEnvironmentTy, with which a kernel's environment starts.
struct KernelConfiguration {
  static constexpr std::uint8_t spmdMode = 2;

  std::uint8_t usesStateMachine;
  std::uint8_t mayNest;
  std::uint8_t mode;
  std::int32_t threadBounds[2];
  std::int32_t teamBounds[2];
  std::int32_t reductionBytes;
  std::int32_t reductionSlots;
};

/// The size of the KernelEnvironmentTy that Clang emits for each kernel.
inline constexpr std::size_t kernelEnvironmentBytes = 48;

/// The device number of a construct that has no device clause.
inline constexpr std::int64_t defaultDevice = -1;
/// omp_initial_device, wherever it cannot be taken for that.
inline constexpr std::int64_t initialDevice = -1;

/// OMP_TARGET_OFFLOAD, as libomp has read it.
enum class OffloadPolicy : int { Disabled, Default, Mandatory };

extern "C" {
OffloadPolicy __kmpc_get_target_offload();
void __kmpc_omp_wait_deps(const Location *, std::int32_t thread, std::int32_t count,
                          void *dependences, std::int32_t noAliasCount, void *noAliasDependences);
std::int32_t __kmpc_global_thread_num(const Location *);
std::int32_t __kmpc_omp_taskwait(const Location *, std::int32_t thread);
void __tgt_register_lib(Descriptor *);
}

} // namespace opencuda::openmp
