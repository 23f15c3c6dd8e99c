#include "tools/deploy/Machine.h"

#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "driver/support/Installation.h"

#include <dlfcn.h>

namespace opencuda::deploy {

llvm::Expected<loader::Survey> surveyMachine() {
  const std::string path =
      joinPath(Installation::ofThisProgram().runtimeFolder, "libopencuda-loader.so.1");
  void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void *entry = library ? dlsym(library, "opencudaSurvey") : nullptr;
  if (!entry)
    return failure("this installation is damaged: " + llvm::Twine(dlerror()));
  loader::Survey survey;
  reinterpret_cast<decltype(&loader::opencudaSurvey)>(entry)(survey);
  return survey;
}

} // namespace opencuda::deploy
