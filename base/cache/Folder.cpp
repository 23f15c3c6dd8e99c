#include "base/cache/Folder.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include <unistd.h>

namespace opencuda::cache {

std::optional<std::string> privateFolder(std::string_view parent, std::string_view name) {
  namespace fs = llvm::sys::fs;
  llvm::SmallString<128> folder;
  llvm::sys::path::append(folder, parent, name);
  fs::file_status status;
  if (fs::create_directories(folder, true, fs::owner_all) || fs::status(folder, status) ||
      status.getUser() != geteuid() ||
      (status.permissions() & (fs::group_write | fs::others_write)))
    return std::nullopt;
  return std::string(folder);
}

std::optional<std::string> userFolder(std::string_view name) {
  llvm::SmallString<128> parent(llvm::sys::Process::GetEnv("OPENCUDA_CACHE").value_or(""));
  if (parent.empty() && llvm::sys::path::cache_directory(parent))
    llvm::sys::path::append(parent, "opencuda");
  if (parent.empty() || parent == "off")
    return std::nullopt;
  return privateFolder(parent.str(), name);
}

} // namespace opencuda::cache
