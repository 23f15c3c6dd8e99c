// OpenCL: the device code is printed into kernels.cl, and the user's files become its host program.
#include "tools/migrate/opencl/OpenCl.h"

#include "tools/migrate/opencl/host/Host.h"
#include "tools/migrate/opencl/host/Names.h"
#include "tools/migrate/opencl/warps/Intrinsics.h"

namespace opencuda::migrate::opencl {
namespace {

Translation translate(const CudaProgram &program) {
  const Kernels kernels = printKernels(program);
  Host host(program, kernels);
  removeDeviceBranches(host);
  removeDeviceFunctions(host);
  rewriteKernels(host);
  rewriteLaunches(host);
  rewriteVariables(host);
  removeDeviceLeftovers(host);
  disableUnreachable(host);
  rewriteUses(host);
  rewriteIncludes(host);

  Translation result = host.rewriter.finish("cpp", "h");
  result.files.push_back({.path = "kernels.cl", .text = kernels.text});
  llvm::append_range(result.files, kernels.headers);
  llvm::append_range(result.notes, kernels.notes);
  llvm::append_range(result.notes, host.reportOnly);
  return result;
}

std::vector<std::pair<std::string, std::string>> listMappings() {
  auto all = listHostNames();
  llvm::append_range(all, listIntrinsics());
  return all;
}

} // namespace

const Target target = {
    .name = "opencl", .title = "OpenCL", .translate = translate, .listMappings = listMappings};

} // namespace opencuda::migrate::opencl
