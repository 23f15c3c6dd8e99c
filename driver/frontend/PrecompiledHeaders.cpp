#include "driver/frontend/PrecompiledHeaders.h"

#include "driver/frontend/Compiler.h"
#include "driver/frontend/HeaderCache.h"
#include "driver/mend/Mends.h"
#include "driver/support/Files.h"

#include <clang/Basic/MacroBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace opencuda {
namespace {

namespace vfs = llvm::vfs;

class RecordingFiles : public vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override {
    return ProxyFileSystem::status(record(path));
  }
  bool exists(const llvm::Twine &path) override { return ProxyFileSystem::exists(record(path)); }
  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
    return ProxyFileSystem::openFileForRead(record(path));
  }

  Lookups lookups;
  bool unsettled = false;

private:
  std::string record(const llvm::Twine &twine) {
    std::string path = twine.str();
    if (!lookups.contains(path) && !path.starts_with(precompiledFolder)) {
      const Stamp stamp = stampOf(path);
      lookups[path] = stamp.text;
      unsettled |= stamp.unsettled;
    }
    return path;
  }
};

/// A user's header may warn differently in each source, and Clang would record a relative path
/// as an absolute one, which __FILE__ then shows.
class SystemHeadersOnly : public clang::DependencyCollector {
public:
  bool sawDependency(llvm::StringRef path, bool, bool isSystem, bool, bool) override {
    holds &= path.starts_with(precompiledFolder) || (isSystem && path.starts_with("/"));
    return false;
  }

  bool holds = true;
};

/// Empties the lists of declarations that Clang would load and check again at the end of every
/// source. They lead only to diagnostics about system headers, and cost a third of a small build.
class ForgetPendingChecks : public clang::SemaConsumer {
  void InitializeSema(clang::Sema &sema) override { sema_ = &sema; }
  void HandleTranslationUnit(clang::ASTContext &) override {
    sema_->DeclsToCheckForDeferredDiags.clear();
    auto &unused = sema_->UnusedFileScopedDecls;
    unused.erase(unused.begin(nullptr, /*LocalOnly=*/true), unused.end());
  }

  clang::Sema *sema_ = nullptr;
};

class PrecompileAction : public clang::GeneratePCHAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef file) override {
    return mend::inSequence(std::make_unique<ForgetPendingChecks>(),
                            GeneratePCHAction::CreateASTConsumer(compiler, file));
  }

  /// Clang takes the target's macros from the layer below, which may be for any architecture.
  void ExecuteAction() override {
    clang::CompilerInstance &compiler = getCompilerInstance();
    clang::Preprocessor &preprocessor = compiler.getPreprocessor();
    if (compiler.getTarget().getTriple().isNVPTX()) {
      std::string text;
      llvm::raw_string_ostream stream(text);
      clang::MacroBuilder macros(stream);
      macros.append("# 1 \"<built-in>\" 3");
      compiler.getTarget().getTargetDefines(compiler.getLangOpts(), macros);
      preprocessor.setPredefines(text + preprocessor.getPredefines());
    }
    GeneratePCHAction::ExecuteAction();
  }
};

/// The line without what belongs to one source, and so the same for all that can share headers.
ClangLine sharedPart(ClangLine line) {
  for (const char *flag : {"-main-file-name", "-fopenmp-host-ir-file-path", "-include",
                           "-split-dwarf-file", "-split-dwarf-output"})
    line.removeWithValue(flag);
  for (const char *prefix :
       {"-cuid=", "-fdebug-compilation-dir=", "-fcoverage-compilation-dir=", "-fdebug-prefix-map=",
        "-fmessage-length=", "-fcolor-diagnostics", "-object-file-name=", "-coverage-"})
    line.removePrefixed(prefix);
  return line.setAction("-emit-pch").add({"-fpch-instantiate-templates"});
}

/// Clang would define these again on top of a layer, whose headers may have changed them, as glibc
/// does _XOPEN_SOURCE. The compiler's own macros stay, since a layer may be for another target.
void removeUserMacros(ClangLine &line) {
  for (auto word = line.words.begin(); word + 1 < line.words.end();)
    if ((*word == "-D" || *word == "-U") && !word[1].starts_with("__"))
      word = line.words.erase(word, word + 2);
    else
      ++word;
}

/// Clang and its mends are linked into this program, so its file stands for their version.
std::string identifyCompiler() { return stampOf("/proc/self/exe").text + mend::skipList().str(); }

class Layers {
public:
  explicit Layers(const step::Parse &parse)
      : parse_(parse), pass_{.line = parse.line, .files = files_} {
    files_->pushOverlay(memory_);
  }

  /// Whether the layer is now in use.
  bool add(const std::string &includes) { return add(includes, sharedPart(pass_.line)); }

  /// A layer for every architecture. Headers that ask which one it is fail to compile.
  bool addCommon(const std::string &includes) {
    ClangLine line = sharedPart(pass_.line);
    line.removePrefixed("-D__CUDA_ARCH_").set("-target-cpu", "sm_75");
    return add("#undef __CUDA_ARCH__\n#define __CUDA_ARCH__ @\n" + includes +
                   "#undef __CUDA_ARCH__\n",
               line);
  }

  PreparedPass &pass() { return pass_; }

private:
  bool add(const std::string &includes, ClangLine line) {
    const std::string header =
        (precompiledFolder + llvm::utohexstr(llvm::xxh3_64bits(includes)) + ".h").str();
    line.words.back() = header;
    memory_->addFile(header, 0, llvm::MemoryBuffer::getMemBufferCopy(includes));

    // The line names the layer below by its checksum, so the key covers that too.
    const std::string key = identifyCompiler() + quoted(line.words) + includes;
    std::optional<Cache::Entry> entry = cache_ ? findHeaderEntry(*cache_, key) : std::nullopt;
    if (!entry)
      entry = buildUnlessAnotherDoes(key, line);
    if (!entry || precompiledIn(*entry).empty())
      return false;

    const std::string name = (precompiledFolder + entry->checksum() + ".pch").str();
    memory_->addFile(name, 0, llvm::MemoryBuffer::getMemBuffer(precompiledIn(*entry), name));
    pass_.layers.push_back(std::move(*entry));
    // The cache has checked more than Clang would.
    pass_.line.set("-include-pch", name).remove("-fno-validate-pch").add({"-fno-validate-pch"});
    removeUserMacros(pass_.line);
    return true;
  }

  std::optional<Cache::Entry> buildUnlessAnotherDoes(const std::string &key,
                                                     const ClangLine &line) {
    if (!cache_)
      return build(key, line);
    const Cache::Turn turn = cache_->waitForTurn(key);
    std::optional<Cache::Entry> entry = findHeaderEntry(*cache_, key);
    return entry ? std::move(entry) : build(key, line);
  }

  std::optional<Cache::Entry> build(const std::string &key, ClangLine line) {
    const std::string output = parse_.output + ".pch";
    const auto files = llvm::makeIntrusiveRefCnt<RecordingFiles>(files_);
    clang::DiagnosticConsumer counter;
    auto created = createCompiler(line.set("-o", output), files, &counter);
    if (!created) {
      llvm::consumeError(created.takeError());
      return std::nullopt;
    }
    const std::unique_ptr<clang::CompilerInstance> compiler = makeFreeable(*created);
    const auto systemOnly = std::make_shared<SystemHeadersOnly>();
    compiler->addDependencyCollector(systemOnly);
    PrecompileAction action;
    if (!compiler->ExecuteAction(action))
      return std::nullopt;
    const auto contents = llvm::MemoryBuffer::getFile(output);
    if (!contents)
      return std::nullopt;
    // A warning has to be printed by every build, so such headers are read as text.
    const bool usable = counter.getNumWarnings() == 0 && systemOnly->holds;
    auto entry = makeHeaderEntry(key, files->lookups, usable ? (*contents)->getBuffer() : "");
    if (cache_ && !files->unsettled)
      cache_->store(key, entry);
    return entry;
  }

  const step::Parse &parse_;
  std::optional<Cache> cache_ = openHeaderCache(llvm::sys::path::parent_path(parse_.output));
  llvm::IntrusiveRefCntPtr<vfs::InMemoryFileSystem> memory_ = new vfs::InMemoryFileSystem;
  llvm::IntrusiveRefCntPtr<vfs::OverlayFileSystem> files_ =
      new vfs::OverlayFileSystem(vfs::getRealFileSystem());
  PreparedPass pass_;
};

std::string includeLines(llvm::ArrayRef<std::string> headers) {
  std::string text;
  for (const std::string &header : headers)
    text += "#include <" + header + ">\n";
  return text;
}

} // namespace

PreparedPass usePrecompiledHeaders(const step::Parse &parse) {
  const ClangLine &line = parse.line;
  const bool readsOwnForm = line.has("-include-pch") || line.has("-imacros") ||
                            line.has("-fmodules") || line.has("-ivfsoverlay") || line.has("-H");
  if (readsOwnForm || !parse.precompiles)
    return {.line = line, .files = vfs::getRealFileSystem()};

  Layers layers(parse);
  std::vector<std::string> forced = line.valuesOf("-include");
  if (!parse.modelHeader.empty()) {
    if (!parse.commonHeader.empty())
      layers.addCommon(includeLines(parse.commonHeader));
    if (!layers.add(includeLines(parse.modelHeader)))
      return {.line = line, .files = vfs::getRealFileSystem()};
    std::erase(forced, parse.modelHeader);
    layers.pass().line.removeWithValue("-include");
    for (const std::string &header : forced)
      layers.pass().line.add({"-include", header});
  }
  // The user's own -include would come between the layers.
  if (forced.empty() && !parse.leadingHeaders.empty())
    layers.add(includeLines(parse.leadingHeaders));
  return std::move(layers.pass());
}

} // namespace opencuda
