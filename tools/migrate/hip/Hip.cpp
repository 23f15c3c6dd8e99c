// HIP is CUDA's language under other names, so the user's text is edited in place and launches stay
// as they are. Warps keep 32 lanes, two to a wavefront of 64.
#include "tools/migrate/hip/Hip.h"

#include "tools/migrate/hip/Editor.h"
#include "tools/migrate/mappings/Mappings.h"
#include "tools/migrate/model/Queries.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace opencuda::migrate::hip {
namespace {

using llvm::StringRef;

constexpr StringRef meaninglessNames[] = {"__grid_constant__", "CUDART_CB", "CUDA_CB", "CUDARTAPI",
                                          "CUDAAPI"};

/// The types whose fields are listed. Those of the others are the same in HIP.
bool hasListedFields(StringRef type) {
  const auto next = counterparts().lower_bound((type + "::").str());
  return next != counterparts().end() && StringRef(next->first).starts_with((type + "::").str());
}

/// What HIP has under the same name without being listed.
bool isKept(const Use &use) {
  static const llvm::Regex members("^(std::|(dim3|__half2?|__nv_bfloat162?)::)");
  if (use.kind == Use::Kind::Field)
    return familyOf(use.name) != "the Driver API" &&
           !hasListedFields(StringRef(use.name).rsplit("::").first);
  if (familyOf(use.name) == "Thrust")
    return !StringRef(use.name).contains("cuda");
  return use.kind == Use::Kind::Builtin || members.match(use.name);
}

bool needsSuppliedProperties(const CudaProgram &program) {
  return llvm::any_of(program.uses, [](const Use &use) {
    StringRef name = use.name;
    return name.consume_front("cudaDeviceProp::") &&
           llvm::is_contained(llvm::split(suppliedProperties, ' '), name);
  });
}

std::set<const Library *> librariesOf(const CudaProgram &program) {
  std::set<const Library *> used;
  for (const Include &include : program.includes)
    if (include.isCuda && !include.isSkipped)
      used.insert(libraryOf(program.text(include.name)));
  used.erase(nullptr);
  return used;
}

class UseTranslator {
public:
  explicit UseTranslator(Editor &editor)
      : editor_(editor), program_(editor.program), libraries_(librariesOf(program_)),
        suppliesProperties_(needsSuppliedProperties(program_)) {}

  void translate(const Use &use) {
    const StringRef name = use.name;
    // Clang reads part of cuRAND unasked, which turns on code that waits for its include guard.
    if ((use.kind == Use::Kind::Macro || !isLive(program_, use)) && libraryOf(name) &&
        !libraries_.contains(libraryOf(name)))
      return;
    if (use.kind == Use::Kind::InlinePtx)
      return flagPtx(use);
    if (use.kind == Use::Kind::Function && use.isInDeviceCode && name.starts_with("cuda") &&
        !name.starts_with("cuda::") && !use.isInHostCode)
      return editor_.giveUp(use, name + " is called from the device, which HIP does not allow");
    if (translateSpecialName(use) || (use.call && translateCall(editor_, use)))
      return;
    if (const Counterpart *counterpart = findCounterpart(name))
      rename(use, *counterpart);
    else if (!isKept(use))
      editor_.giveUp(use, noCounterpart(name, "HIP"));
  }

private:
  void flagPtx(const Use &use) {
    if (llvm::none_of(program_.notes,
                      [&](const Note &note) { return use.span.contains(note.place); }))
      editor_.giveUp(use, "inline PTX has no translation to HIP");
  }

  /// Whether the preprocessor only asks if it is defined.
  bool isTested(Span macro) const {
    const StringRef before = program_.text({macro.file, 0, macro.begin}).rtrim(" \t(");
    return before.ends_with("defined") || before.ends_with("ifdef") || before.ends_with("ifndef");
  }

  bool translateSpecialName(const Use &use) {
    const StringRef name = use.name, written = program_.text(use.span);
    if (name == "__CUDA_ARCH__" && !isTested(use.span)) {
      editor_.replace(use.span, "MIGRATED_CUDA_ARCH");
      editor_.warn(use, "has no meaning in HIP, so it keeps the value that it was read with");
    } else if (llvm::is_contained(meaninglessNames, name)) {
      editor_.rewriter.remove(use.span);
    } else if (suppliesProperties_ && name == "cudaDeviceProp") {
      editor_.replace(use.span, "hip_compat::DeviceProp");
    } else if (suppliesProperties_ && name == "cudaGetDeviceProperties") {
      editor_.replace(use.span, "hip_compat::getDeviceProperties");
    } else if (familyOf(name) == "CUB") {
      if (written == "cub" || written.starts_with("cub::"))
        editor_.replace({use.span.file, use.span.begin, use.span.begin + 3}, "hipcub");
    } else {
      return false;
    }
    return true;
  }

  void rename(const Use &use, const Counterpart &counterpart) {
    const StringRef cuda = use.kind == Use::Kind::Field ? StringRef(use.name).rsplit("::").second
                                                        : StringRef(use.name);
    if (counterpart.name != cuda && use.isAmbiguous)
      editor_.giveUp(use, "this text names " + use.name + " in only some of its uses");
    else if (counterpart.name != cuda)
      editor_.replace(use.span, counterpart.name);
    if (!counterpart.caveat.empty() && isLive(program_, use) &&
        warnedOf_.emplace(use.span.file, use.name).second)
      editor_.warn(use, counterpart.caveat);
  }

  Editor &editor_;
  const CudaProgram &program_;
  const std::set<const Library *> libraries_;
  const bool suppliesProperties_;
  /// A name's caveat stands once in each file.
  std::set<std::pair<FileId, StringRef>> warnedOf_;
};

void flagLaunchesFromDevice(Editor &editor) {
  for (const Launch &launch : editor.program.launches)
    if (launch.caller && editor.program.functions[*launch.caller].side != Function::Side::Host)
      editor.rewriter.todo(launch.span, "dynamic parallelism",
                           "HIP cannot launch a kernel from the device");
}

/// HIP's vectors have these operators as methods, which the user's own would be ambiguous with.
void preferOwnOperators(Editor &editor) {
  static const llvm::Regex compound("operator([-+*/%^|&]|<<|>>)=$"), unary("operator[-~]$");
  const CudaProgram &program = editor.program;
  for (const Function &function : program.functions) {
    const size_t operands = compound.match(function.name) ? 2 : unary.match(function.name) ? 1 : 0;
    for (const Function::Declaration &declaration : function.declarations) {
      const auto isFirstOperand = [&](const Use &use) {
        return declaration.parameters.front().contains(use.span) && isVectorType(use.name);
      };
      if (operands && declaration.parameters.size() == operands &&
          llvm::any_of(program.uses, isFirstOperand))
        editor.replace(declaration.name, "HIP_COMPAT_PREFERRED $0", {declaration.name});
    }
  }
}

/// Whether device code may use what another source defines.
bool linksDeviceCode(const CudaProgram &program) {
  const auto isElsewhere = [](const auto &declaration, const auto &declarations) {
    return declaration.name.file != declarations.front().name.file;
  };
  return llvm::any_of(program.functions,
                      [&](const Function &function) {
                        return function.side != Function::Side::Host &&
                               function.side != Function::Side::Kernel &&
                               !function.isLocalToSource &&
                               llvm::any_of(function.declarations, [&](const auto &each) {
                                 return isElsewhere(each, function.declarations);
                               });
                      }) ||
         llvm::any_of(program.variables, [&](const Variable &variable) {
           return llvm::any_of(variable.declarations, [&](const auto &each) {
             return isElsewhere(each, variable.declarations);
           });
         });
}

/// What rules.mk needs to know of the program.
OutputFile buildSettings(const CudaProgram &program) {
  std::set<std::string> amd, nvidia;
  for (const Library *library : librariesOf(program)) {
    if (library->amdFile.empty())
      continue;
    amd.insert((" -l" + library->amdFile).str());
    nvidia.insert((" -l" + library->nvidiaFile).str());
  }
  if (llvm::any_of(program.uses, [](const Use &use) {
        return use.kind == Use::Kind::Function && !use.isSkipped &&
               familyOf(use.name) == "the Driver API";
      }))
    nvidia.insert(" -lcuda");
  return {.path = "opencuda/program.mk",
          .text = "# What this program needs on each platform.\nAMD_LIBRARIES :=" +
                  llvm::join(amd, "") + "\nNVIDIA_LIBRARIES :=" + llvm::join(nvidia, "") +
                  "\nLINKS_DEVICE_CODE :=" + (linksDeviceCode(program) ? " yes" : "") +
                  "\nREAD_FOR_ARCH := sm_" + std::to_string(program.cudaArch / 10) + "\n"};
}

constexpr const char *versionsHeader =
    R"(// What the CUDA sources were read with, which keeps their tests on the same branches.
#pragma once

#include <hip/hip_runtime.h>

#define MIGRATED_CUDA_VERSION {0}
#ifdef __HIP_DEVICE_COMPILE__
#define MIGRATED_CUDA_ARCH {1}
#endif
)";

OutputFile namesOnCuda(const CudaProgram &program) {
  std::string text = "// CUDA's name for each of HIP's.\n#pragma once\n\n";
  text += definitionsOnCuda(runtimeNames());
  const std::set<const Library *> used = librariesOf(program);
  for (const Library &library : libraries())
    if (used.contains(&library))
      text += definitionsOnCuda(library.names);
  return {.path = "opencuda/on-cuda/hip/names.h", .text = std::move(text)};
}

Translation translate(const CudaProgram &program) {
  Editor editor(program);
  UseTranslator uses(editor);
  for (const Use &use : program.uses)
    uses.translate(use);
  flagLaunchesFromDevice(editor);
  preferOwnOperators(editor);
  warnOfLaneCounts(editor);
  translateIncludes(editor);

  Translation translation = editor.rewriter.finish(".hip", ".hpp");
  translation.files.push_back(buildSettings(program));
  translation.files.push_back(namesOnCuda(program));
  translation.files.push_back(
      {.path = "opencuda/cuda_versions.h",
       .text = llvm::formatv(versionsHeader, program.cudaVersion, program.cudaArch)});
  return translation;
}

std::vector<std::pair<std::string, std::string>> listMappings() {
  std::vector<std::pair<std::string, std::string>> rows;
  for (const auto &[cuda, counterpart] : counterparts())
    rows.emplace_back(cuda,
                      counterpart.name + (counterpart.caveat == needsRocm6 ? " (ROCm 6)" : ""));
  return rows;
}

} // namespace

const Target target = {
    .name = "hip", .title = "HIP", .translate = translate, .listMappings = listMappings};

} // namespace opencuda::migrate::hip
