#include "runtime/loader/ModuleLoading.h"

#include "offload/abi/Settings.h"
#include "offload/image/Fatbin.h"
#include "runtime/loader/DriverLibrary.h"
#include "runtime/loader/Log.h"
#include "runtime/loader/Platform.h"

namespace opencuda::loader {
namespace {

using image::Image;

CUresult statusFor(image::NoImage::Cause cause) {
  switch (cause) {
  case image::NoImage::Cause::DriverTooOld:
    return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
  case image::NoImage::Cause::JitDisabled:
    return CUDA_ERROR_JIT_COMPILATION_DISABLED;
  case image::NoImage::Cause::Architecture:
    break;
  }
  return CUDA_ERROR_NO_BINARY_FOR_GPU;
}

Result<image::Choice, LoadFailure> choose(std::span<const Image> images, const Device &device) {
  const auto choice = image::selectImage(images, device.identity(), settings()->jit);
  if (!choice)
    return LoadFailure{statusFor(choice.error().cause), choice.error().message};
  const Image &chosen = *choice->image;
  if (!platform().isVirtual || chosen.kind == image::Kind::Ptx || findSourcePtx(images, chosen))
    return *choice;

  // nvcc's fat binaries often hold PTX for some of their cubins only.
  const image::JitPolicy ptxOnly{.forced = true, .disabled = settings()->jit.disabled};
  if (const auto ptx = image::selectImage(images, device.identity(), ptxOnly))
    return image::Choice{ptx->image, "the virtual GPU needs PTX, and " + chosen.label() +
                                         " comes without its own"};
  return LoadFailure{CUDA_ERROR_NO_BINARY_FOR_GPU,
                     device.label() + " cannot run " + chosen.label() +
                         ": the virtual GPU executes PTX, and this program holds none for it"
                         "\n  rebuild without --no-ptx, or run on a real GPU"};
}

Result<Payload> unpack(std::span<const Image> images, const Image &chosen) {
  auto code = chosen.contents();
  if (!code)
    return code.error();
  Payload payload{.label = chosen.label(), .code = std::move(*code)};
  if (platform().isVirtual && chosen.kind == image::Kind::Cubin) {
    auto source = findSourcePtx(images, chosen)->contents();
    if (!source)
      return source.error();
    payload.sourcePtx = std::move(*source);
  }
  return payload;
}

CUresult loadWithLog(CUmodule *module, const std::string &code, std::span<char> log) {
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log.data(), reinterpret_cast<void *>(log.size() - 1)};
  return driver().cuModuleLoadDataEx(module, code.c_str(), std::size(options), options, values);
}

std::string indented(std::string_view lines) {
  std::string text;
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    text.append("\n  ").append(line);
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
  }
  return text;
}

} // namespace

Result<std::vector<Image>> imagesAt(const void *fatbinHeader) {
  return image::readFatbin(fatbinHeader ? image::fatbinAt(fatbinHeader) : "");
}

Result<Payload, LoadFailure> selectPayload(const void *fatbinHeader, const Device &device) {
  const auto images = imagesAt(fatbinHeader);
  if (!images)
    return LoadFailure{CUDA_ERROR_INVALID_IMAGE, images.error().message};
  const auto choice = choose(*images, device);
  if (!choice)
    return choice.error();
  if (settings()->log.select)
    printNoteOnce(device.label() + " uses " + choice->image->label() + ": " + choice->reason);
  auto payload = unpack(*images, *choice->image);
  if (!payload)
    return LoadFailure{CUDA_ERROR_INVALID_IMAGE, payload.error().message};
  return std::move(*payload);
}

Result<CUmodule, LoadFailure> loadPayload(const Payload &payload, const Device &device) {
  CUmodule module = nullptr;
  std::vector<char> log(8192);
  const CUresult status = payload.sourcePtx
                              ? loadVirtualCubin(&module, payload.code, *payload.sourcePtx)
                              : loadWithLog(&module, payload.code, log);
  if (status == CUDA_SUCCESS)
    return module;
  const std::string message =
      "cannot load " + payload.label + " on " + device.label() + ": " + describe(status);
  // The virtual GPU's description already has what its log says.
  return LoadFailure{status, platform().isVirtual ? message : message + indented(log.data())};
}

} // namespace opencuda::loader
