#include "offload/codegen/Undefined.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Support/Regex.h>

namespace opencuda::codegen {
namespace {

using namespace llvm;

/// PTX's system calls, which the GPU's driver defines.
constexpr StringLiteral systemCalls[] = {"vprintf", "malloc", "free", "__assertfail",
                                         "__cuda_syscall_aligned_malloc"};

std::string readableName(const GlobalValue &value) {
  static const Regex region("^__omp_offloading_[0-9a-f]+_[0-9a-f]+_(.*)_l([0-9]+)");
  if (SmallVector<StringRef> parts; region.match(value.getName(), &parts))
    return formatv("the target region on line {0} in '{1}'", parts[2], demangle(parts[1]));
  return "'" + demangle(value.getName().split("$ompvariant").first) + "'";
}

std::string firstUser(const Value &value) {
  for (const User *user : value.users()) {
    if (const auto *instruction = dyn_cast<Instruction>(user))
      return placeOf(*instruction);
    if (const auto *global = dyn_cast<GlobalValue>(user))
      return readableName(*global);
    if (std::string name = firstUser(*user); !name.empty())
      return name;
  }
  return "";
}

bool isLibraryFunction(StringRef name) {
  LibFunc unused;
  return TargetLibraryInfoImpl(Triple("x86_64-linux-gnu")).getLibFunc(name, unused);
}

StringRef advice(StringRef name, image::Model model) {
  if (isLibraryFunction(name) || name == "__errno_location" || name == "stdin")
    return "this part of the library exists only on the host";
  if (name.starts_with("__kmpc_") || name.starts_with("__tgt_") || name.starts_with("omp"))
    return "this OpenMP construct or routine is not available inside a target region";
  if (name == "__mulxc3" || name == "__divxc3")
    return "a complex long double cannot be multiplied or divided in device code";
  if (name.starts_with("__nv_"))
    return "the device math library does not have it";
  if (model == image::Model::OpenMP)
    return "define it between '#pragma omp declare target' and '#pragma omp end declare target', "
           "and link the file that does";
  if (name.starts_with("cuda") || name.starts_with("__cuda"))
    return "the CUDA runtime cannot be called from device code: dynamic parallelism is not "
           "supported";
  return "define it as __device__ in this file, or compile every file with -fgpu-rdc to link "
         "device code across files";
}

} // namespace

bool isUndefined(const GlobalValue &value) {
  value.removeDeadConstantUsers();
  return value.isDeclaration() && !value.use_empty() && !value.getName().starts_with("llvm.") &&
         value.getAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED &&
         !is_contained(systemCalls, value.getName());
}

void keepInlineDefinitions(Module &module) {
  for (Function &function : module)
    if (function.hasAvailableExternallyLinkage()) {
      if (is_contained(systemCalls, function.getName()))
        function.deleteBody();
      else
        function.setLinkage(GlobalValue::LinkOnceODRLinkage);
    }
}

std::string placeOf(const Instruction &instruction) {
  const auto withLine = [](const std::string &name, const DILocation &place) -> std::string {
    return formatv("{0} ({1}:{2})", name, place.getFilename(), place.getLine());
  };
  std::string outermost = readableName(*instruction.getFunction());
  const DILocation *place = instruction.getDebugLoc();
  // The one jump that serves all of a function's computed gotos has no line of its own.
  for (const BasicBlock *source : predecessors(instruction.getParent()))
    place = place ? place : source->getTerminator()->getDebugLoc().get();
  if (!place)
    return outermost;
  std::string text;
  for (; place->getInlinedAt(); place = place->getInlinedAt())
    // Clang's own functions for the parts of a region would tell the user nothing.
    if (const StringRef name = place->getScope()->getSubprogram()->getName();
        !name.empty() && !name.starts_with("__omp_"))
      text += withLine("'" + name.str() + "'", *place) + ", called by ";
    else
      break;
  return text + withLine(outermost, *place);
}

void defineTraps(Module &module) {
  const Regex fatal("^(__cxa_(pure|deleted)_virtual$|_ZSt[0-9]+(__throw_|__glibcxx_assert_fail))");
  for (Function &function : module)
    if (function.isDeclaration() && fatal.match(function.getName())) {
      IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", &function));
      builder.CreateIntrinsic(Intrinsic::trap, {});
      builder.CreateUnreachable();
    }
}

UndefinedSymbols::UndefinedSymbols(const Module &unoptimized) {
  for (const GlobalValue &value : unoptimized.global_values())
    if (isUndefined(value))
      users_[value.getName().str()] = firstUser(value);
}

Error UndefinedSymbols::check(const Module &optimized, image::Model model) const {
  std::vector<std::string> messages;
  for (const GlobalValue &value : optimized.global_values()) {
    if (!isUndefined(value))
      continue;
    auto noted = users_.find(value.getName().str());
    messages.push_back(formatv("undefined device {0} {1}\n  used by {2}\n  {3}",
                               isa<Function>(value) ? "function" : "variable", readableName(value),
                               noted == users_.end() ? firstUser(value) : noted->second,
                               advice(value.getName(), model)));
  }
  return messages.empty() ? Error::success() : createStringError(join(messages, "\n"));
}

} // namespace opencuda::codegen
