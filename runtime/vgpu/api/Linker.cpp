// The run-time linker. Where hardware's gives a cubin, this one gives PTX that the virtual GPU
// loads.
#include "runtime/vgpu/api/Module.h"
#include "runtime/vgpu/ptx/Parse.h"

namespace opencuda::vgpu::api {
namespace {

struct Link {
  ContextPointer context;
  /// The caller keeps the values alive until the link is destroyed.
  std::vector<CUjit_option> optionNames;
  void **optionValues = nullptr;
  std::string text;

  CUresult log(CUresult status) const { return JitOptions{optionNames, optionValues}.log(status); }
};

[[clang::no_destroy]] Handles<CUlinkState, Link> links("link");

CUresult add(Link &link, CUjitInputType type, std::string_view bytes) {
  TRY(require(type < CU_JIT_NUM_INPUT_TYPES, "there is no such type of input"));
  if (type != CU_JIT_INPUT_PTX && type != CU_JIT_INPUT_FATBINARY)
    return unsupported("linking cubins, objects, archives or NVVM at run time");
  const Device &device = link.context->device;
  const std::string text = type == CU_JIT_INPUT_PTX ? std::string(bytes.substr(0, bytes.find('\0')))
                                                    : TRY(ptxFor(device, bytes));
  TRY(requireCompilable(device, text));
  if (const auto parsed = ptx::parse(text); !parsed)
    return fail(CUDA_ERROR_INVALID_PTX, parsed.error().message);
  link.text = link.text.empty() ? text : ptx::link(link.text, text);
  return CUDA_SUCCESS;
}

/// Loading finds what the inputs get wrong together, such as two definitions of one name.
CUresult complete(const Link &link) {
  TRY(require(!link.text.empty(), "the link has no input"));
  removeModule(*TRY(loadModule(link.context, link.text)));
  return CUDA_SUCCESS;
}

} // namespace

extern "C" {

CUresult cuLinkCreate(unsigned count, CUjit_option *names, void **values, CUlinkState *handle) {
  ENTER();
  const ContextPointer context = TRY(currentContext());
  TRY(requireOutput(handle));
  TRY(readJitOptions(count, names, values));
  return give(handle, links.add(std::make_shared<Link>(Link{.context = context,
                                                            .optionNames = {names, names + count},
                                                            .optionValues = values})));
}

CUresult cuLinkAddData(CUlinkState handle, CUjitInputType type, void *data, size_t bytes,
                       const char *, unsigned count, CUjit_option *names, void **values) {
  ENTER();
  const auto link = TRY(links.find(handle));
  TRY(readJitOptions(count, names, values));
  TRY(require(data && bytes, "the input is empty"));
  const CUresult status = add(*link, type, {static_cast<const char *>(data), bytes});
  return status ? link->log(status) : CUDA_SUCCESS;
}

CUresult cuLinkAddFile(CUlinkState handle, CUjitInputType type, const char *path, unsigned count,
                       CUjit_option *names, void **values) {
  std::string bytes = TRY(readImageFile(path));
  return cuLinkAddData(handle, type, bytes.data(), bytes.size(), path, count, names, values);
}

CUresult cuLinkComplete(CUlinkState handle, void **image, size_t *bytes) {
  ENTER();
  const auto link = TRY(links.find(handle));
  TRY(link->log(complete(*link)));
  giveIfWanted(bytes, link->text.size() + 1);
  return give(image, link->text.data());
}

CUresult cuLinkDestroy(CUlinkState handle) {
  ENTER();
  TRY(links.find(handle));
  links.remove(handle);
  return CUDA_SUCCESS;
}
}

} // namespace opencuda::vgpu::api
