#include "tools/migrate/hip/Editor.h"

#include "tools/migrate/mappings/Mappings.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace opencuda::migrate::hip {
namespace {

using llvm::StringRef;

constexpr StringRef runtimeHeader = "hip/hip_runtime.h";

/// The first row counts whose pattern matches all of a header's name. With no `to` it is kept.
constexpr Mapping headers[] = {
    {"cuda(_runtime|_runtime_api|_profiler_api)?\\.h|(builtin|driver|vector|texture|surface|"
     "library|"
     "device)_types\\.h|(device|vector|math|driver|common|device_atomic)_functions\\.h|"
     "device_launch_parameters\\.h|channel_descriptor\\.h|host_defines\\.h|sm_[0-9]+_.*\\.h",
     runtimeHeader},
    {"cuda_fp16\\.h", "hip/hip_fp16.h"},
    {"cuda_bf16\\.h", "hip/hip_bf16.h", needsRocm6},
    {"cuComplex\\.h", "hip/hip_complex.h"},
    {"math_constants\\.h", "math.h"},
    {"cooperative_groups(/reduce|/scan)?\\.h", "hip/hip_cooperative_groups.h"},
    {"cublas_v2\\.h", "hipblas/hipblas.h"},
    {"cufft\\.h", "hipfft/hipfft.h"},
    {"curand\\.h", "hiprand/hiprand.h"},
    {"curand_kernel\\.h", "hiprand/hiprand_kernel.h"},
    {"cusparse(_v2)?\\.h", "hipsparse/hipsparse.h"},
    {"cub/.*", "hipcub/hipcub.hpp"},
    {"thrust/.*", ""},
};

StringRef nameOf(const CudaProgram &program, const Include &include) {
  return program.text(include.name).trim("<>\"");
}

const Mapping *findHeader(StringRef name) {
  const Mapping *row = llvm::find_if(headers, [&](const Mapping &each) {
    return llvm::Regex(("^(" + each.cuda + ")$").str()).match(name);
  });
  return row == std::end(headers) || name.starts_with("thrust/system/cuda") ? nullptr : row;
}

bool hasConditional(StringRef text) {
  static const llvm::Regex directive("^[ \t]*#[ \t]*(if|el|endif)", llvm::Regex::Newline);
  return directive.match(text);
}

/// CUDA's compiler reads its runtime's header before a source, and HIP's does not. This is where a
/// source includes it itself, if that is early enough.
const Include *findEarlyRuntime(const CudaProgram &program, FileId file) {
  const Include *first = nullptr;
  for (const Include &include : program.includes)
    if (include.directive.file == file && (include.file || include.isCuda) &&
        (!first || include.directive < first->directive))
      first = &include;
  const Mapping *row = first && first->isCuda ? findHeader(nameOf(program, *first)) : nullptr;
  if (!row || row->to != runtimeHeader)
    return nullptr;
  const Span before{file, 0, first->directive.begin};
  const bool isLate = llvm::any_of(
      program.uses, [&](const Use &use) { return !use.span.empty() && before.contains(use.span); });
  return isLate || hasConditional(program.text(before)) ? nullptr : first;
}

void translateIncludesOf(Editor &editor, FileId file) {
  const CudaProgram &program = editor.program;
  std::vector<const Include *> includes;
  for (const Include &include : program.includes)
    if (include.directive.file == file && include.isCuda)
      includes.push_back(&include);
  llvm::sort(includes, [](auto *left, auto *right) { return left->directive < right->directive; });

  const bool isCudaSource = program.files[file].kind == File::Kind::CudaSource;
  const Include *earlyRuntime = isCudaSource ? findEarlyRuntime(program, file) : nullptr;
  if (isCudaSource && !earlyRuntime)
    editor.rewriter.addPreamble(file, "#include <" + runtimeHeader + ">");
  for (const StringRef header : editor.supportHeaders[file]) {
    if (earlyRuntime)
      editor.rewriter.insertAfter(earlyRuntime->directive, "\n#include \"" + header + "\"");
    else
      editor.rewriter.addPreamble(file, "#include \"" + header + "\"");
  }

  // Several of CUDA's headers are one of HIP's.
  std::map<StringRef, unsigned> includedAt;
  std::set<const Library *> warnedOf;
  for (const Include *include : includes) {
    const StringRef name = nameOf(program, *include);
    const Mapping *row = findHeader(name);
    if (!row) {
      if (!include->isSkipped)
        editor.rewriter.todo(include->name, name, noCounterpart(name, "HIP"));
      continue;
    }
    const Library *library = libraryOf(name);
    if (!include->isSkipped && library && warnedOf.insert(library).second)
      editor.rewriter.warn(include->name, library->family, library->family + " " + library->caveat);
    if (!include->isSkipped && !row->caveat.empty())
      editor.rewriter.warn(include->name, name, name + " " + row->caveat);
    if (row->to.empty())
      continue;
    const auto [earlier, isFirst] = includedAt.emplace(row->to, include->directive.end);
    const bool isRepeated =
        isCudaSource && row->to == runtimeHeader
            ? include != earlyRuntime
            : !isFirst &&
                  !hasConditional(program.text({file, earlier->second, include->directive.begin}));
    if (isRepeated)
      editor.rewriter.remove(include->directive);
    else
      editor.rewriter.replace(include->name, "<" + row->to + ">");
  }
}

} // namespace

void translateIncludes(Editor &editor) {
  for (FileId file = 0; file < editor.program.files.size(); ++file)
    translateIncludesOf(editor, file);
}

} // namespace opencuda::migrate::hip
