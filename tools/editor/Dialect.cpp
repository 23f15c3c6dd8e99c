#include "tools/editor/Dialect.h"

#include "driver/plan/PassLines.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "driver/toolkit/LocalGpus.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Regex.h>

namespace opencuda::editor {
namespace {

using llvm::StringRef;

struct Kind {
  const char *language;
  const char *pathPattern;
};

constexpr Kind kinds[] = {
    {"cuda", R"(.*\.cuh?)"}, {"c", R"(.*\.c)"}, {"c++", R"(.*\.(cpp|cc|cxx))"}};

/// Front-end flags that change how a file is read. Clang's driver takes these as they are,
constexpr const char *flagsWithValue = "^-(D|U|include)$";
constexpr const char *flagsWithFolder = "^-(I|isystem|iquote|idirafter)$";
constexpr const char *plainFlags = "^-(D.|W.|std=|fopenmp$|fopenmp-version=)";
/// and these only behind -Xclang.
constexpr const char *frontEndFlags =
    "^-(target-sdk-version=|fcuda-allow-variadic-functions$|fgpu-rdc$)";

/// A standard for C++ is an error for C, and the other way round.
bool suits(StringRef flag, StringRef language) {
  return !flag.starts_with("-std=") || flag.contains("++") == (language != "c");
}

llvm::Expected<Dialect> findDialect(const Kind &kind, llvm::ArrayRef<std::string> flags) {
  std::vector<std::string> words;
  llvm::copy_if(flags, std::back_inserter(words),
                [&](StringRef flag) { return suits(flag, kind.language); });
  llvm::append_values(words, "-c", "-x", kind.language, "/dev/null");
  auto invocation = parseWords(words);
  if (!invocation)
    return invocation.takeError();
  if (invocation->sources.size() != 1)
    return usageError("only compiler flags may follow --, and '" +
                      invocation->sources.front().path + "' is a file");
  auto toolkit = invocation->noToolkit
                     ? ourToolkit("")
                     : findToolkit(invocation->toolkitRoot, invocation->assembler);
  auto archs =
      toolkit ? invocation->archs.resolve(toolkit->version, localGpus) : toolkit.takeError();
  if (!archs)
    return archs.takeError();

  BuildContext context{*invocation, Installation::ofThisProgram(), *toolkit, *archs, ""};
  const Source &source = invocation->sources.front();
  PassLines lines(context, source, {.path = source.path});
  const image::Model model =
      source.language == Language::Cuda ? image::Model::Cuda : image::Model::OpenMP;
  auto host = lines.host("-E", "-");
  auto device = host ? lines.device(model, "-E") : host.takeError();
  if (!device)
    return device.takeError();
  return Dialect{kind.language, kind.pathPattern, *host,
                 PassLines::forArch(*device, archs->begin()->first)};
}

} // namespace

std::vector<std::string> Dialect::flags() const {
  std::vector<std::string> flags{"-x" + language};
  if (language == "cuda")
    llvm::append_values(flags, "--cuda-host-only", "-nocudainc", "-nocudalib",
                        "--cuda-path=/dev/null", "--cuda-gpu-arch=sm_75");
  const auto is = [](const char *pattern, StringRef word) {
    return llvm::Regex(pattern).match(word);
  };
  for (llvm::ArrayRef<std::string> words = host.words; words.size() > 1;) {
    const std::string &word = words.consume_front();
    // Clang's driver defines it too, for the stand-in architecture.
    if (word.starts_with("-D__CUDA_ARCH_LIST__"))
      flags.emplace_back("-U__CUDA_ARCH_LIST__");
    if (is(flagsWithFolder, word))
      flags.push_back(word + absolutePath("", words.consume_front()));
    else if (is(flagsWithValue, word))
      flags.push_back(word + words.consume_front());
    else if (is(plainFlags, word))
      flags.push_back(word);
    else if (is(frontEndFlags, word))
      llvm::append_values(flags, "-Xclang", word);
  }
  // A clangd from another package has no omp.h of its own.
  flags.push_back("-idirafter" + joinPath(host.valuesOf("-resource-dir").front(), "include"));
  return flags;
}

std::vector<std::string> Dialect::includeFolders() const {
  std::vector<std::string> folders;
  for (const char *flag : {"-iquote", "-I", "-isystem", "-internal-isystem",
                           "-internal-externc-isystem", "-idirafter"})
    for (const std::string &folder : host.valuesOf(flag))
      if (llvm::sys::fs::is_directory(folder) &&
          !llvm::is_contained(folders, absolutePath("", folder)))
        folders.push_back(absolutePath("", folder));
  return folders;
}

llvm::Expected<std::vector<Dialect>> findDialects(llvm::ArrayRef<std::string> flags) {
  std::vector<Dialect> dialects;
  for (const Kind &kind : kinds)
    if (llvm::Error error = findDialect(kind, flags).moveInto(dialects.emplace_back()))
      return error;
  return dialects;
}

} // namespace opencuda::editor
