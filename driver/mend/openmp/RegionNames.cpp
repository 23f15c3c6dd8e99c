// Clang: names a target region after its file's disk and inode, so a copied tree builds
//   differently.
// Right: the same source gives the same bytes. Code generation gets numbers from the contents.
// Test: tests/cli/compile/same-bytes.sh
#include "driver/mend/Mend.h"

#include <clang/Frontend/CompilerInstance.h>
#include <llvm/Support/xxhash.h>

namespace opencuda::mend {
namespace {

namespace vfs = llvm::vfs;

class ContentIds : public vfs::ProxyFileSystem {
public:
  ContentIds(llvm::IntrusiveRefCntPtr<FileSystem> files, uint32_t sourceId)
      : ProxyFileSystem(std::move(files)), sourceId_(sourceId) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override {
    auto real = ProxyFileSystem::status(path);
    if (!real || !real->isRegularFile())
      return real;
    const auto [id, isNew] = ids_.try_emplace(path.str());
    if (isNew)
      if (const auto contents = getBufferForFile(path))
        id->second = llvm::xxh3_64bits((*contents)->getBuffer());
    return vfs::Status(real->getName(), {sourceId_, id->second}, real->getLastModificationTime(),
                       real->getUser(), real->getGroup(), real->getSize(), real->getType(),
                       real->getPermissions());
  }

private:
  uint32_t sourceId_;
  llvm::StringMap<uint32_t> ids_;
};

/// The file manager, which exists already, keeps the true inodes by which it tells files apart.
void useContentIds(const Pass &pass) {
  pass.compiler.setVirtualFileSystem(llvm::makeIntrusiveRefCnt<ContentIds>(
      pass.compiler.getVirtualFileSystemPtr(), pass.sourceId));
}

} // namespace

extern const Mend regionNames = {.prepare = useContentIds};

} // namespace opencuda::mend
