#include "runtime/openmp/ImportRedirect.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <span>

namespace opencuda::openmp {
namespace {

/// The dynamic linker has already turned the entries that are addresses into absolute ones.
ElfW(Xword) dynamicValue(const link_map &library, ElfW(Sxword) tag) {
  for (const ElfW(Dyn) *entry = library.l_ld; entry->d_tag != DT_NULL; ++entry)
    if (entry->d_tag == tag)
      return entry->d_un.d_val;
  return 0;
}

/// A library linked with `-z now` has its slots write-protected.
bool store(ElfW(Addr) slot, void *value) {
  const ElfW(Addr) pageBytes = sysconf(_SC_PAGESIZE);
  if (mprotect(reinterpret_cast<void *>(slot / pageBytes * pageBytes), pageBytes,
               PROT_READ | PROT_WRITE) != 0)
    return false;
  *reinterpret_cast<void **>(slot) = value;
  return true;
}

} // namespace

void *libraryOf(const void *address) {
  Dl_info library;
  dladdr(address, &library);
  return dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

bool redirectImport(void *handle, std::string_view symbol, void *replacement) {
  const link_map *loaded = nullptr;
  dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void *>(&loaded));
  const link_map &library = *loaded;
  const auto *symbols = reinterpret_cast<const ElfW(Sym) *>(dynamicValue(library, DT_SYMTAB));
  const auto *names = reinterpret_cast<const char *>(dynamicValue(library, DT_STRTAB));
  const std::span calls(reinterpret_cast<const ElfW(Rela) *>(dynamicValue(library, DT_JMPREL)),
                        dynamicValue(library, DT_PLTRELSZ) / sizeof(ElfW(Rela)));
  for (const ElfW(Rela) &call : calls)
    if (names + symbols[ELF64_R_SYM(call.r_info)].st_name == symbol)
      return store(library.l_addr + call.r_offset, replacement);
  return false;
}

} // namespace opencuda::openmp
