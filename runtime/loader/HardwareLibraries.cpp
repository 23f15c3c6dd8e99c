#include "runtime/loader/HardwareLibraries.h"

#include "runtime/loader/Log.h"

#include <link.h>

#include <filesystem>
#include <set>

namespace opencuda::loader {
namespace {

using Names = std::set<std::string>;

constexpr std::pair<std::string_view, const char *> libraries[] = {
    {"libcublas", "cuBLAS"},     {"libcudnn", "cuDNN"},       {"libcufft", "cuFFT"},
    {"libcurand", "cuRAND"},     {"libcusolver", "cuSOLVER"}, {"libcusparse", "cuSPARSE"},
    {"libcutensor", "cuTENSOR"}, {"libnccl", "NCCL"},         {"libnpp", "NPP"},
    {"libnvjpeg", "nvJPEG"}};

Names loadedLibraries() {
  const auto visit = [](dl_phdr_info *loaded, size_t, void *names) {
    const std::string file = std::filesystem::path(loaded->dlpi_name).filename();
    for (const auto &[prefix, name] : libraries)
      if (file.starts_with(prefix))
        static_cast<Names *>(names)->insert(name);
    return 0;
  };
  Names names;
  dl_iterate_phdr(visit, &names);
  return names;
}

} // namespace

void warnOfHardwareLibraries() {
  for (const std::string &name : loadedLibraries())
    printNoteOnce("this program links " + name +
                  ", which needs real hardware: its calls cannot run on the virtual GPU");
}

bool usesHardwareLibrary() { return !loadedLibraries().empty(); }

} // namespace opencuda::loader
