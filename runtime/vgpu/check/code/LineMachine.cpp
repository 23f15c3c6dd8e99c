#include "runtime/vgpu/check/code/LineMachine.h"

#include "runtime/vgpu/check/code/Translators.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Module.h>

namespace opencuda::vgpu::check {
namespace {

struct Index {
  const char *name;
  bool ofBlock;
  std::size_t offset;
};

constexpr Index indices[] = {{"threadIdx", false, offsetof(jit::ThreadState, tid)},
                             {"blockIdx", true, offsetof(jit::BlockState, ctaid)},
                             {"blockDim", true, offsetof(jit::BlockState, ntid)},
                             {"gridDim", true, offsetof(jit::BlockState, nctaid)}};

llvm::DIType *indexType(llvm::DIBuilder &info, llvm::DIFile *file) {
  llvm::DIType *word = info.createBasicType("unsigned int", 32, llvm::dwarf::DW_ATE_unsigned);
  llvm::SmallVector<llvm::Metadata *> members;
  for (const char *axis : {"x", "y", "z"})
    members.push_back(info.createMemberType(file, axis, file, 0, 32, 32, 32 * members.size(),
                                            llvm::DINode::FlagZero, word));
  return info.createStructType(file, "uint3", file, 0, 96, 32, llvm::DINode::FlagZero, nullptr,
                               info.getOrCreateArray(members));
}

/// Without the parameters.
std::string plainName(const std::string &symbol) {
  llvm::ItaniumPartialDemangler demangler;
  const std::unique_ptr<char, decltype(&std::free)> name(
      demangler.partialDemangle(symbol.c_str()) ? nullptr
                                                : demangler.getFunctionName(nullptr, nullptr),
      std::free);
  return name ? name.get() : symbol;
}

class DebuggingTranslator final : public jit::Translator {
public:
  std::optional<Failure> translate(jit::KernelBuilder &kernel, const ptx::Function &source,
                                   llvm::Function &target) override {
    return LineMachine(kernel, source, target).translate();
  }
};

} // namespace

std::shared_ptr<jit::Translator> debuggingTranslator() {
  return std::make_shared<DebuggingTranslator>();
}

llvm::DIFile *LineMachine::fileOf(unsigned index) {
  const auto &files = kernel_.program.module().files;
  return llvm::DIFile::get(ir_.getContext(), files.contains(index) ? files.at(index) : "", "");
}

void LineMachine::enter() {
  const auto first = std::ranges::find_if(
      source_.body, [](const ptx::Instruction &instruction) { return instruction.source.line; });
  if (!kernel_.services.debuggable || first == source_.body.end())
    return;
  llvm::Module &module = *target_.getParent();
  if (!module.getModuleFlag("Debug Info Version"))
    module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  target_.addFnAttr("frame-pointer", "all");

  llvm::DIBuilder info(module);
  llvm::DIFile *file = fileOf(first->source.file);
  const unsigned line = first->source.line;
  const std::string name = plainName(std::string(source_.name));
  info.createCompileUnit(llvm::dwarf::DW_LANG_C_plus_plus_14, file, "OpenCUDA", false, "", 0);
  subprogram_ = info.createFunction(file, name, "", file, line,
                                    info.createSubroutineType(info.getOrCreateTypeArray({})), line,
                                    llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition);
  target_.setSubprogram(subprogram_);

  llvm::DIType *type = indexType(info, file);
  auto *start = llvm::DILocation::get(ir_.getContext(), line, 0, subprogram_);
  for (const auto &[variable, ofBlock, offset] : indices) {
    llvm::AllocaInst *slot = frameSlot(12, 4);
    for (const std::size_t axis : {0, 4, 8})
      ir_.CreateStore(ofBlock ? blockField(offset + axis) : threadField(offset + axis),
                      offsetBy(slot, axis));
    info.insertDeclare(slot, info.createAutoVariable(subprogram_, variable, file, line, type),
                       info.createExpression(), start, ir_.GetInsertBlock());
  }
  info.finalize();
  ir_.SetCurrentDebugLocation(start);
}

void LineMachine::emit(const ptx::Instruction &instruction) {
  if (subprogram_) {
    llvm::LLVMContext &context = ir_.getContext();
    llvm::DIFile *file = fileOf(instruction.source.file);
    llvm::DIScope *scope = subprogram_;
    if (file != subprogram_->getFile())
      scope = llvm::DILexicalBlockFile::get(context, subprogram_, file, 0);
    ir_.SetCurrentDebugLocation(llvm::DILocation::get(context, instruction.source.line, 0, scope));
  }
  ThreadMachine::emit(instruction);
}

} // namespace opencuda::vgpu::check
