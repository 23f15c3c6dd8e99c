#include "offload/codegen/Link.h"

#include "offload/codegen/CyclicVariables.h"

#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/IPO/Internalize.h>

namespace opencuda::codegen {
namespace {

llvm::Error cannotRead(const std::string &path, const llvm::SMDiagnostic &problem) {
  return llvm::createStringError("cannot read device code from '" + path +
                                 "': " + problem.getMessage());
}

/// The linker gives its reason to the context's diagnostic handler.
llvm::Error cannotLink() { return llvm::createStringError("cannot link the device code"); }

bool hostCanName(const llvm::GlobalValue &value, image::Model model) {
  if (const auto *function = llvm::dyn_cast<llvm::Function>(&value))
    return function->getCallingConv() == llvm::CallingConv::PTX_Kernel;
  if (!llvm::isa<llvm::GlobalVariable>(value))
    return false;
  unsigned space = value.getAddressSpace();
  if (space == llvm::NVPTXAS::ADDRESS_SPACE_SHARED)
    return false;
  if (model == image::Model::Cuda)
    return space != llvm::NVPTXAS::ADDRESS_SPACE_GENERIC;
  return !value.hasHiddenVisibility() && !value.hasLinkOnceLinkage() && !value.hasCommonLinkage();
}

} // namespace

ModuleOrError linkInputs(const std::vector<std::string> &paths, llvm::LLVMContext &context) {
  std::unique_ptr<llvm::Module> program;
  for (const std::string &path : paths) {
    llvm::SMDiagnostic problem;
    std::unique_ptr<llvm::Module> unit = llvm::parseIRFile(path, problem, context);
    if (!unit)
      return cannotRead(path, problem);
    // The path is a temporary one; messages and output must not depend on it.
    unit->setModuleIdentifier(unit->getSourceFileName());
    if (!program)
      program = std::move(unit);
    else if (llvm::Linker::linkModules(*program, std::move(unit)))
      return cannotLink();
  }
  if (!program)
    return llvm::createStringError("no device code to compile");
  // A cycle may span units. Only OpenMP's device code has constructors.
  if (program->getModuleFlag("openmp-device"))
    breakInitializerCycles(*program);
  return program;
}

ModuleOrError openLibrary(const std::string &path, llvm::LLVMContext &context) {
  llvm::SMDiagnostic problem;
  std::unique_ptr<llvm::Module> library = llvm::getLazyIRFileModule(path, problem, context);
  if (!library)
    return cannotRead(path, problem);
  return library;
}

llvm::Error linkNeeded(llvm::Module &module, std::unique_ptr<llvm::Module> library) {
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  if (llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded))
    return cannotLink();
  return llvm::Error::success();
}

void internalize(llvm::Module &module, image::Model model) {
  // PTX has no comdats, and one would keep all its members alive for the sake of one.
  for (llvm::GlobalObject &object : module.global_objects())
    object.setComdat(nullptr);
  llvm::internalizeModule(
      module, [model](const llvm::GlobalValue &value) { return hostCanName(value, model); });
}

} // namespace opencuda::codegen
