// Clang: names a target region after its file's disk and inode, so a copied tree builds
//   differently, and two objects from one file have regions with the same names.
// Right: the same source gives the same bytes, and different sources give different names. Code
//   generation gets numbers from the contents of the source and of its own headers.
// Test: tests/cli/compile/same-bytes.sh
#include "driver/mend/openmp/regions/RegionNames.h"

#include "driver/mend/Mend.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/xxhash.h>

namespace opencuda::mend {
namespace {

using namespace clang;
namespace vfs = llvm::vfs;

/// Where the host pass leaves its number for the device passes, which may read other headers.
constexpr const char *numberRecord = "opencuda.source";

struct {
  uint32_t value = 0;
  /// Once it is in a name, it cannot change.
  bool isUsed = false;
} number;

uint32_t combine(uint64_t first, uint64_t second) {
  const uint64_t both[] = {first, second};
  return llvm::xxh3_64bits({reinterpret_cast<const uint8_t *>(both), sizeof(both)});
}

/// Mixes in the text of each header, and which parts of it count. System headers are left out,
/// since they may be precompiled.
class HeaderWatcher : public PPCallbacks {
public:
  explicit HeaderWatcher(const SourceManager &sources) : sources_(sources) {}

  void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind kind,
                        FileID, SourceLocation) override {
    if (reason == LexedFileChangeReason::EnterFile && !SrcMgr::isSystem(kind) &&
        sources_.getFileEntryRefForID(file))
      mixIn(llvm::xxh3_64bits(sources_.getBufferData(file)));
  }

  void SourceRangeSkipped(SourceRange range, SourceLocation) override {
    if (!sources_.isInSystemHeader(range.getBegin()))
      mixIn(sources_.getFileOffset(range.getBegin()));
  }

private:
  static void mixIn(uint64_t value) {
    if (!number.isUsed)
      number.value = combine(number.value, value);
  }

  const SourceManager &sources_;
};

class ContentIds : public vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override {
    auto real = ProxyFileSystem::status(path);
    if (!real || !real->isRegularFile())
      return real;
    // The pointer to a static `link` variable is named after this half alone, and its header may
    // be in many sources.
    const auto [id, isNew] = ids_.try_emplace(path.str());
    if (isNew)
      if (const auto contents = getBufferForFile(path))
        id->second = combine(sourceNumber(), llvm::xxh3_64bits((*contents)->getBuffer()));
    return vfs::Status(real->getName(), {sourceNumber(), id->second},
                       real->getLastModificationTime(), real->getUser(), real->getGroup(),
                       real->getSize(), real->getType(), real->getPermissions());
  }

private:
  llvm::StringMap<uint32_t> ids_;
};

void adoptHostNumber(llvm::StringRef hostBitcode) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic problem;
  const auto host = llvm::getLazyIRFileModule(hostBitcode, problem, context);
  if (const llvm::NamedMDNode *record = host ? host->getNamedMetadata(numberRecord) : nullptr)
    number.value = llvm::mdconst::extract<llvm::ConstantInt>(record->getOperand(0)->getOperand(0))
                       ->getZExtValue();
}

/// The file manager, which exists already, keeps the true inodes by which it tells files apart.
void useContentIds(const Pass &pass) {
  number = {.value = pass.sourceId};
  if (const std::string &host = pass.compiler.getLangOpts().OMPHostIRFile; !host.empty())
    adoptHostNumber(host);
  pass.compiler.setVirtualFileSystem(
      llvm::makeIntrusiveRefCnt<ContentIds>(pass.compiler.getVirtualFileSystemPtr()));
}

Consumer watchHeaders(const Pass &pass, Consumer generator) {
  const LangOptions &language = pass.compiler.getLangOpts();
  if (language.OpenMP && !language.OpenMPIsTargetDevice)
    pass.compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<HeaderWatcher>(pass.compiler.getSourceManager()));
  return generator;
}

void recordNumber(llvm::Module &module) {
  if (!module.getNamedMetadata("omp_offload.info") || module.getTargetTriple().isNVPTX())
    return;
  llvm::LLVMContext &context = module.getContext();
  llvm::Constant *value = llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), number.value);
  module.getOrInsertNamedMetadata(numberRecord)
      ->addOperand(llvm::MDNode::get(context, llvm::ConstantAsMetadata::get(value)));
}

} // namespace

uint32_t sourceNumber() {
  number.isUsed = true;
  return number.value;
}

extern const Mend regionNames = {
    .prepare = useContentIds, .wrapGenerator = watchHeaders, .finish = recordNumber};

} // namespace opencuda::mend
