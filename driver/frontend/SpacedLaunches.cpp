#include "driver/frontend/SpacedLaunches.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace opencuda {
namespace {

namespace vfs = llvm::vfs;
using llvm::ErrorOr;
using llvm::MemoryBuffer;
using llvm::StringRef;

std::string closedUp(StringRef text) {
  const llvm::Regex launch("(<< ?<)[^;\"{}]*(>> ?>)[[:space:]]*\\(");
  std::string result = text.str();
  llvm::SmallVector<StringRef> found;
  for (StringRef rest = text; launch.match(rest, &found);
       rest = text.substr(found[0].end() - text.begin())) {
    // As in: friend Stream &operator<< <List<T>>>(Stream &, const List<T> &);
    if (text.take_front(found[0].begin() - text.begin()).rtrim().ends_with("operator"))
      continue;
    for (const auto &[written, bracket] : {std::pair{found[1], "<<< "}, {found[2], ">>> "}})
      result.replace(written.begin() - text.begin(), written.size(), bracket, written.size());
  }
  return result;
}

class ClosedUpFile : public vfs::File {
public:
  explicit ClosedUpFile(std::unique_ptr<vfs::File> file) : file_(std::move(file)) {}

  ErrorOr<vfs::Status> status() override { return file_->status(); }
  ErrorOr<std::string> getName() override { return file_->getName(); }
  std::error_code close() override { return file_->close(); }

  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const llvm::Twine &name, int64_t size,
                                                   bool isTerminated, bool isVolatile) override {
    auto buffer = file_->getBuffer(name, size, isTerminated, isVolatile);
    const StringRef text = buffer ? (*buffer)->getBuffer() : "";
    if (text.contains("<< <") || text.contains(">> >"))
      return MemoryBuffer::getMemBufferCopy(closedUp(text), name);
    return buffer;
  }

private:
  std::unique_ptr<vfs::File> file_;
};

class ClosedUpFiles : public vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
    auto file = ProxyFileSystem::openFileForRead(path);
    if (file && llvm::is_contained({".cu", ".cuh"}, llvm::sys::path::extension(path.str())))
      return std::make_unique<ClosedUpFile>(std::move(*file));
    return file;
  }
};

} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem>
closeUpLaunches(llvm::IntrusiveRefCntPtr<vfs::FileSystem> files) {
  return llvm::makeIntrusiveRefCnt<ClosedUpFiles>(std::move(files));
}

} // namespace opencuda
