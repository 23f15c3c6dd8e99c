#include "tests/mock/Mock.h"

#include <elf.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <span>

struct CUmod_st {
  CUcontext context;
  /// A cubin's symbols, with their initial bytes. PTX is taken to have every kernel.
  std::map<std::string, std::string> symbols;
  bool isPtx = false;
};

using namespace mock;

namespace {

void readSymbols(const char *cubin, CUmod_st &module) {
  const auto &header = *reinterpret_cast<const Elf64_Ehdr *>(cubin);
  const std::span sections(reinterpret_cast<const Elf64_Shdr *>(cubin + header.e_shoff),
                           header.e_shnum);
  for (const Elf64_Shdr &table : sections) {
    if (table.sh_type != SHT_SYMTAB)
      continue;
    for (const Elf64_Sym &symbol :
         std::span(reinterpret_cast<const Elf64_Sym *>(cubin + table.sh_offset),
                   table.sh_size / sizeof(Elf64_Sym))) {
      std::string bytes(symbol.st_size, '\0');
      if (symbol.st_shndx < sections.size() && sections[symbol.st_shndx].sh_type == SHT_PROGBITS)
        bytes.assign(cubin + sections[symbol.st_shndx].sh_offset + symbol.st_value, symbol.st_size);
      module.symbols[cubin + sections[table.sh_link].sh_offset + symbol.st_name] = bytes;
    }
  }
}

CUresult loadCubin(const char *cubin, CUmod_st &module) {
  const auto &header = *reinterpret_cast<const Elf64_Ehdr *>(cubin);
  const int sm = (header.e_flags >> (header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0)) & 0xff;
  record("cubin sm_" + std::to_string(sm) + " on device " + std::to_string(module.context->device));
  demand(sm / 10 == module.context->sm / 10 && sm <= module.context->sm, "the cubin fits the GPU");
  readSymbols(cubin, module);
  return CUDA_SUCCESS;
}

int numberAfter(const char *ptx, const char *directive) {
  const char *at = std::strstr(ptx, directive);
  demand(at, "the image is a bare cubin or PTX");
  return static_cast<int>(std::strtol(at + std::strlen(directive), nullptr, 10));
}

CUresult loadPtx(const char *ptx, CUmod_st &module, std::map<CUjit_option, void *> options) {
  const int sm = numberAfter(ptx, ".target sm_");
  record("PTX sm_" + std::to_string(sm) + " on device " + std::to_string(module.context->device));
  demand(sm <= module.context->sm, "the PTX fits the GPU");
  // PTX 8 came with CUDA 12, and PTX 9 with CUDA 13.
  demand(numberAfter(ptx, ".version ") + 4 <= setting("MOCK_VERSION", 13000) / 1000,
         "the driver knows the PTX version");
  module.isPtx = true;
  const char *log = std::getenv("MOCK_JIT_LOG");
  if (!log)
    return CUDA_SUCCESS;
  std::snprintf(static_cast<char *>(options[CU_JIT_ERROR_LOG_BUFFER]),
                reinterpret_cast<size_t>(options[CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES]), "%s", log);
  return CUDA_ERROR_INVALID_PTX;
}

} // namespace

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned optionCount,
                            CUjit_option *optionNames, void **optionValues) {
  std::map<CUjit_option, void *> options;
  for (unsigned i = 0; i < optionCount; ++i)
    options[optionNames[i]] = optionValues[i];
  *module = new CUmod_st{.context = currentContext()};
  const auto *bytes = static_cast<const char *>(image);
  return std::strncmp(bytes, ELFMAG, SELFMAG) == 0 ? loadCubin(bytes, **module)
                                                   : loadPtx(bytes, **module, options);
}

CUresult cuModuleUnload(CUmodule module) {
  demand(module->context == currentContext(), "a module is unloaded in its own context");
  record("unload on device " + std::to_string(module->context->device));
  delete module;
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  if (!module->isPtx && !module->symbols.contains(name))
    return CUDA_ERROR_NOT_FOUND;
  *function = new CUfunc_st{module->context};
  return CUDA_SUCCESS;
}

CUresult cuModuleGetGlobal(CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name) {
  const auto found = module->symbols.find(name);
  if (found == module->symbols.end())
    return CUDA_ERROR_NOT_FOUND;
  if (address)
    *address = reinterpret_cast<CUdeviceptr>(found->second.data());
  if (bytes)
    *bytes = found->second.size();
  return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction) {
  *value = attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0;
  return CUDA_SUCCESS;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, CUfunction function,
                                                              int threads, size_t, unsigned) {
  demand(function->context == currentContext(), "a kernel is asked about in its own context");
  *blocks = 2048 / threads;
  return CUDA_SUCCESS;
}

CUresult cuFuncGetParamInfo(CUfunction, size_t, size_t *, size_t *) {
  demand(setting("MOCK_VERSION", 13000) >= 12040, "cuFuncGetParamInfo came with r550");
  return CUDA_ERROR_NOT_SUPPORTED;
}
