#include "offload/codegen/Link.h"

#include "offload/codegen/CyclicVariables.h"
#include "offload/codegen/Denormals.h"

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

/// The linker refuses modules that differ in these, though nothing on the GPU depends on them.
constexpr llvm::StringRef hostModuleFlags[] = {"wchar_size", "override-stack-alignment"};

llvm::Error join(llvm::Module &module, std::unique_ptr<llvm::Module> other,
                 llvm::Linker::Flags flags) {
  if (llvm::Error error = other->materializeMetadata())
    return error;
  for (const llvm::StringRef name : hostModuleFlags)
    if (llvm::Metadata *value = module.getModuleFlag(name); value && other->getModuleFlag(name))
      other->setModuleFlag(llvm::Module::Error, name, value);
  // The linker gives its reason to the context's diagnostic handler.
  if (llvm::Linker::linkModules(module, std::move(other), flags))
    return llvm::createStringError("cannot link the device code");
  return llvm::Error::success();
}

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
  std::vector<std::unique_ptr<llvm::Module>> units;
  for (const std::string &path : paths) {
    llvm::SMDiagnostic problem;
    std::unique_ptr<llvm::Module> unit = llvm::parseIRFile(path, problem, context);
    if (!unit)
      return cannotRead(path, problem);
    // The path is a temporary one; messages and output must not depend on it.
    unit->setModuleIdentifier(unit->getSourceFileName());
    units.push_back(std::move(unit));
  }
  if (units.empty())
    return llvm::createStringError("no device code to compile");
  keepDenormalModesApart(units);
  std::unique_ptr<llvm::Module> program = std::move(units.front());
  for (std::unique_ptr<llvm::Module> &unit : llvm::drop_begin(units))
    if (llvm::Error error = join(*program, std::move(unit), llvm::Linker::None))
      return error;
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
  return join(module, std::move(library), llvm::Linker::LinkOnlyNeeded);
}

void internalize(llvm::Module &module, image::Model model) {
  // PTX has no comdats, and one would keep all its members alive for the sake of one.
  for (llvm::GlobalObject &object : module.global_objects())
    object.setComdat(nullptr);
  llvm::internalizeModule(
      module, [model](const llvm::GlobalValue &value) { return hostCanName(value, model); });
}

} // namespace opencuda::codegen
