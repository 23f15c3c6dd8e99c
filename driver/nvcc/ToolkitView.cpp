#include "driver/nvcc/ToolkitView.h"

#include "driver/nvcc/Nvcc.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "driver/support/Process.h"
#include "offload/abi/ChangedNames.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/InterfaceStub/ELFObjHandler.h>
#include <llvm/InterfaceStub/IFSStub.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/xxhash.h>

namespace opencuda::nvcc {
namespace {

namespace fs = llvm::sys::fs;
using llvm::Error;
using llvm::formatv;
using llvm::StringRef;

constexpr StringRef replacedFiles[] = {"libcuda.so", "libcudart.so", "libcudart_static.a",
                                       "libcudadevrt.a", "nvcc"};

std::string viewFolder(const Toolkit &toolkit, const Installation &installation) {
  using llvm::sys::Process;
  std::string state = Process::GetEnv("XDG_STATE_HOME").value_or("");
  if (state.empty())
    state = Process::GetEnv("HOME").value_or("") + "/.local/state";
  const uint64_t key = llvm::xxh3_64bits(toolkit.root + "\n" + installation.runtimeFolder);
  return state + "/opencuda/toolkits-1/" + llvm::utohexstr(key, /*LowerCase=*/true);
}

/// The first link of a name stays, as the first folder of a search path wins.
Error link(const llvm::Twine &target, const std::string &path) {
  const std::error_code error = fs::create_link(target, path);
  return !error || error == std::errc::file_exists
             ? Error::success()
             : failure("cannot write '" + path + "': " + error.message());
}

Error linkFiles(const std::string &from, const std::string &to) {
  std::error_code error;
  for (fs::directory_iterator file(from, error), end; !error && file != end; file.increment(error))
    if (const StringRef name = llvm::sys::path::filename(file->path());
        !llvm::is_contained(replacedFiles, name))
      if (Error failed = link(file->path(), joinPath(to, name)))
        return failed;
  return error ? llvm::createFileError(from, error) : Error::success();
}

llvm::Expected<std::unique_ptr<llvm::ifs::IFSStub>> readInterface(const std::string &library) {
  auto bytes = readFile(library);
  if (!bytes)
    return bytes.takeError();
  auto stub = llvm::ifs::readELFFile({*bytes, library});
  if (stub)
    std::erase_if((*stub)->Symbols, std::mem_fn(&llvm::ifs::IFSSymbol::Undefined));
  return stub;
}

/// A library for linking only, whose soname is the true library's full path. A program then finds
/// that library with no rpath, which we could not add to another linker's command line.
Error writeStub(const std::string &library, const std::string &path) {
  auto stub = readInterface(library);
  if (!stub)
    return stub.takeError();
  (*stub)->SoName = library;
  (*stub)->NeededLibs.clear();
  return llvm::ifs::writeBinaryStub(path, **stub, /*WriteIfChanged=*/true);
}

/// A new date would make every build that uses the file link again.
Error writeOnce(const std::string &path, StringRef text) {
  return fs::exists(path) ? Error::success() : writeFile(path, text);
}

/// A function that NVIDIA's runtime lacks. A reference to it keeps ours among a program's
/// libraries.
constexpr StringRef onlyOurs = "__cudaChooseDevice12";

/// The library is a linker script, since only an assignment there overrides what an archive earlier
/// on the line has defined.
Error addForwarding(const std::string &view, const std::string &runtime, const std::string &stub,
                    bool isCuda12, const Installation &installation) {
  auto exports = readInterface(runtime);
  if (!exports)
    return exports.takeError();
  const std::string header = joinPath(view, forwardingHeader);
  const std::string library = view + "/lib64/lib" + forwardingLibrary;
  std::string script = formatv("INPUT(\"{0}.o\" \"{1}\")\n", library, stub);
  std::vector<StringRef> names;
  for (const llvm::ifs::IFSSymbol &symbol : (*exports)->Symbols)
    if (symbol.Name != onlyOurs && !(isCuda12 && cudart::changedInCuda13(symbol.Name))) {
      names.emplace_back(symbol.Name);
      script += formatv("{0} = __opencuda_forward_{0};\n", symbol.Name);
    }
  const std::string text =
      formatv("#define __OPENCUDA_RUNTIME \"{0}\"\n#define __OPENCUDA_FORWARDED \"{1}\"\n"
              "#include <__opencuda_forward.h>\n",
              runtime, llvm::join(names, ","));
  if (expectedToOptional(readFile(header)) == text && fs::exists(library + ".a"))
    return Error::success();
  if (Error error = writeFile(header, text))
    return error;
  if (Error error = outputOf({installation.clang(), "-c", "-O2", "-fPIC", "-isystem",
                              installation.runtimeFolder + "/cu-include",
                              ("-D__OPENCUDA_NEEDED=" + onlyOurs).str(), "-x", "c++", header, "-o",
                              library + ".o"})
                        .takeError())
    return error;
  return writeFile(library + ".a", script);
}

/// The toolkit's programs, with ours as nvcc.
Error addPrograms(const std::string &view, const Toolkit &toolkit) {
  const std::string folder = joinPath(view, "bin");
  // An earlier version linked the toolkit's whole folder.
  std::error_code error = fs::is_symlink_file(folder) ? fs::remove(folder) : std::error_code();
  if (!error)
    error = fs::create_directory(folder);
  if (error)
    return failure("cannot write '" + folder + "': " + error.message());
  for (const char *name : {"nvcc", hostLinkName})
    if (Error failed = link(Installation::program(), joinPath(folder, name)))
      return failed;
  const std::string theirs = joinPath(toolkit.root, "bin");
  return fs::is_directory(theirs) ? linkFiles(theirs, folder) : Error::success();
}

Error addRuntime(const std::string &view, const Toolkit &toolkit,
                 const Installation &installation) {
  const std::string libraries = joinPath(view, "lib64");
  const auto ours = [&](StringRef name) { return joinPath(installation.runtimeFolder, name); };
  if (Error error = writeStub(ours("libopencuda-driver.so.1"), joinPath(libraries, "libcuda.so")))
    return error;
  // CUDA 12's headers need an archive too, so there both forms of the library are scripts.
  const bool isCuda12 = toolkit.version < 13000;
  const std::string stub = joinPath(libraries, isCuda12 ? "libcudart-stub.so" : "libcudart.so");
  if (Error error = writeStub(ours("libopencuda-cudart.so.1"), stub))
    return error;
  if (Error error =
          addForwarding(view, ours("libopencuda-cudart.so.1"), stub, isCuda12, installation))
    return error;
  std::string script = "INPUT(AS_NEEDED(\"" + stub + "\"))\n";
  if (isCuda12) {
    script.insert(0,
                  "EXTERN(__opencuda_cuda12)\nINPUT(\"" + ours("libopencuda-cuda12.a") + "\")\n");
    if (Error error = writeOnce(joinPath(libraries, "libcudart.so"), script))
      return error;
  }
  if (Error error = writeOnce(joinPath(libraries, "libcudart_static.a"), script))
    return error;
  return writeOnce(joinPath(libraries, "libcudadevrt.a"), "!<arch>\n");
}

} // namespace

llvm::Expected<std::string> makeToolkitView(const Toolkit &toolkit,
                                            const Installation &installation) {
  const std::string view = viewFolder(toolkit, installation);
  const std::string libraries = joinPath(view, "lib64");
  for (const std::string &folder : {libraries, joinPath(view, "nvvm/libdevice")})
    if (const std::error_code error = fs::create_directories(folder))
      return failure("cannot write '" + folder + "': " + error.message() +
                     "\n  name a folder for it in XDG_STATE_HOME");
  if (Error error = link(toolkit.includeFolders.front(), joinPath(view, "include")))
    return error;
  if (Error error = link(toolkit.root, joinPath(view, mirroredToolkitLink)))
    return error;
  if (Error error = addPrograms(view, toolkit))
    return error;
  for (const std::string &folder : toolkit.libraryFolders)
    if (Error error = linkFiles(folder, libraries))
      return error;
  if (Error error = addRuntime(view, toolkit, installation))
    return error;
  return view;
}

Error refreshToolkitView(const Toolkit &toolkit, const Installation &installation) {
  const std::string view = viewFolder(toolkit, installation);
  return fs::can_write(joinPath(view, "lib64")) ? addRuntime(view, toolkit, installation)
                                                : Error::success();
}

} // namespace opencuda::nvcc
