#include "tools/migrate/analysis/Passes.h"

#include "driver/compile/Compile.h"
#include "driver/frontend/Frontend.h"
#include "driver/frontend/PrecompiledHeaders.h"
#include "driver/plan/Planner.h"

#include <llvm/Support/Regex.h>

namespace opencuda::migrate {
namespace {

using llvm::StringRef;

constexpr unsigned defaultSm = 80;

constexpr StringRef searchFlags[] = {"-iquote", "-I", "-idirafter"};

/// Those that change what a program means, and that any compiler takes.
std::vector<std::string> portableFlags(llvm::ArrayRef<std::string> flags) {
  const llvm::Regex kept(
      "^(-[DU].|-std=|-pthread$|-f(wrapv|no-strict-aliasing|(un)?signed-char)$|"
      "-m(arch=|sse|avx|fma|f16c|bmi|popcnt)|-Wno-(c\\+\\+11-narrowing|register))");
  const llvm::Regex nvccMacro("^-D__(NVCC|CUDACC|CUDA_API_VER)_");
  std::vector<std::string> result;
  for (size_t index = 0; index < flags.size(); ++index) {
    std::string flag = flags[index];
    if ((flag == "-D" || flag == "-U") && index + 1 < flags.size())
      flag += flags[++index];
    if (kept.match(flag) && !nvccMacro.match(flag))
      result.push_back(std::move(flag));
  }
  return result;
}

File::Kind kindOf(Language language) {
  return language == Language::Cuda ? File::Kind::CudaSource
         : language == Language::C  ? File::Kind::CSource
                                    : File::Kind::CxxSource;
}

SourcePasses choosePasses(const Plan &plan) {
  SourcePasses passes;
  for (const Job &job : plan.jobs)
    for (const Step &step : job.steps)
      if (const auto *parse = std::get_if<step::Parse>(&step)) {
        if (!job.arch)
          passes.host = *parse;
        else if (!parse->line.has("-fopenmp-is-target-device"))
          passes.device = *parse;
      }
  passes.host.line.removePrefixed("--offload-targets=");
  return passes;
}

FileTable::Settings settingsOf(const Invocation &invocation, const Source &source,
                               const ClangLine &line) {
  FileTable::Settings settings{.kind = kindOf(source.language),
                               .flags = portableFlags(invocation.clangFlags),
                               .allowsOpenMP = invocation.usesOpenMP(source)};
  for (const StringRef flag : searchFlags)
    llvm::append_range(settings.folders, line.valuesOf(flag));
  const ClangLine own{invocation.clangFlags};
  settings.systemFolders = own.valuesOf("-isystem");
  settings.forcedHeaders = own.valuesOf("-include");
  return settings;
}

} // namespace

llvm::Expected<SourcePasses> planPasses(Invocation invocation, size_t index, FileTable &files,
                                        const std::string &scratch) {
  invocation.product = Product::Diagnostics;
  invocation.lint = false;
  const Source &source = invocation.sources[index];
  // One list of flags serves all of a folder's sources.
  std::erase_if(invocation.clangFlags, [&](StringRef flag) {
    return flag.starts_with("-std=") && flag.contains("++") == (source.language == Language::C);
  });
  auto file = files.add(source.path);
  if (!file)
    return file.takeError();
  auto toolkit = compile::chooseToolkit(invocation);
  auto archs =
      toolkit ? invocation.archs.resolve(toolkit->version, [] { return std::vector{defaultSm}; })
              : toolkit.takeError();
  if (!archs)
    return archs.takeError();
  BuildContext context{invocation, Installation::ofThisProgram(), std::move(*toolkit),
                       std::move(*archs), scratch};

  SourceText text{.path = source.path, .text = files.program().files[*file].text};
  text.leadingHeaders = findLeadingHeaders(text.text);
  Plan plan;
  if (auto planned = planSource(context, plan, index, text); !planned)
    return planned.takeError();
  SourcePasses passes = choosePasses(plan);
  passes.file = *file;
  if (passes.device || files.program().cudaArch == 0)
    files.program().cudaArch = context.archs.rbegin()->first.sm * 10;
  files.program().cudaVersion = context.toolkit.version;

  for (const std::string &folder : context.toolkit.includeFolders)
    files.addToolkitFolder(folder);
  if (context.toolkit.isOurs)
    files.addToolkitFolder(context.toolkit.root);
  files.addToolkitFolder(context.installation.runtimeFolder + "/cu-include");
  files.makeSource(*file, settingsOf(invocation, source, passes.host.line));
  return passes;
}

} // namespace opencuda::migrate
