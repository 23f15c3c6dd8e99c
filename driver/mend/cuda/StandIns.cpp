// Clang: a call of the other side's function is an undefined symbol, or compiles that function's
//   body for the wrong processor. `__builtin_abort` in device code is an undefined symbol too.
// Right: the calls that CallsAcrossSides.cpp lets through must link. Under nvcc one that is
//   reached does anything at all; here it fails like an assertion, with the function's name.
// Test: tests/cli/nvcc/calls-across-sides.sh
#include "driver/mend/cuda/StandIns.h"

#include "driver/mend/Generators.h"
#include "driver/mend/Mend.h"
#include "driver/mend/cuda/ExecutionSpaces.h"
#include "driver/mend/cuda/Hooks.h"

#include <clang/AST/GlobalDecl.h>
#include <clang/Basic/Builtins.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Path.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend standIns;

namespace {

/// What a stand-in prints. The AST may be gone by the time that it is written.
struct Report {
  std::string function;
  std::string file;
  unsigned line = 0;
};

thread_local llvm::DenseMap<const FunctionDecl *, Report> requests;
/// Whether a call needs a stand-in may be known only after its symbol has been declared.
thread_local llvm::SetVector<std::pair<StringRef, const FunctionDecl *>> symbolsOfOtherSide;
thread_local llvm::StringSet<> symbolNames;

bool isOfOtherSide(const FunctionDecl &function) {
  const bool onDevice = function.hasAttr<CUDADeviceAttr>();
  if (function.getLangOpts().CUDAIsDevice)
    return !onDevice && !function.hasAttr<CUDAGlobalAttr>();
  return onDevice && !function.hasAttr<CUDAHostAttr>();
}

void defineStandIn(llvm::Function &function, const Report &report) {
  llvm::Module &module = *function.getParent();
  function.setLinkage(llvm::GlobalValue::InternalLinkage);
  function.setComdat(nullptr);
  function.setSubprogram(nullptr);
  // What was promised of the real function would let the optimiser drop the call.
  function.setAttributes(function.getAttributes().removeFnAttributes(module.getContext()));
  for (llvm::User *user : function.users())
    if (auto *call = dyn_cast<llvm::CallBase>(user); call && call->getCalledOperand() == &function)
      call->setAttributes(call->getAttributes().removeFnAttributes(module.getContext()));

  const bool isDevice = module.getTargetTriple().isNVPTX();
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", &function));
  llvm::SmallVector<llvm::Value *> arguments = {
      builder.CreateGlobalString(isDevice ? "device code calls no __host__ function"
                                          : "host code calls no __device__ function"),
      builder.CreateGlobalString(report.file), builder.getInt32(report.line),
      builder.CreateGlobalString(report.function)};
  if (isDevice)
    arguments.push_back(builder.getInt64(sizeof(char)));
  auto *type = llvm::FunctionType::get(
      builder.getVoidTy(), llvm::map_to_vector(arguments, std::mem_fn(&llvm::Value::getType)),
      /*isVarArg=*/false);
  builder.CreateCall(module.getOrInsertFunction(isDevice ? "__assertfail" : "__assert_fail", type),
                     arguments);
  builder.CreateIntrinsic(llvm::Intrinsic::trap, {});
  builder.CreateUnreachable();
}

bool namesIndexVariable(const Stmt *statement) {
  const auto *name = dyn_cast_or_null<DeclRefExpr>(statement);
  const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  return (variable && variable->hasExternalStorage() && name->isNonOdrUse() != NOUR_Unevaluated &&
          llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"},
                             variable->getName())) ||
         (statement && !isa<LambdaExpr>(statement) &&
          llvm::any_of(statement->children(), namesIndexVariable));
}

/// A __device__ function whose definition does not repeat that may be no host code at all.
bool wouldNotLinkOnHost(const FunctionDecl &function) {
  return !function.getLangOpts().CUDAIsDevice && hasMergedSpace(function) &&
         namesIndexVariable(function.getBody());
}

/// Clang expands a built-in function such as __syncthreads in place, even on the host.
void replaceDeviceIntrinsics(llvm::Module &host) {
  for (llvm::Function &function : host)
    if (const std::string name = function.getName().str(); name.starts_with("llvm.nvvm.")) {
      function.setName("opencuda." + name);
      function.setAttributes({});
      defineStandIn(function, {.function = name, .file = host.getSourceFileName()});
    }
}

void defineStandIns(llvm::Module &module) {
  for (const auto &[symbol, source] : symbolsOfOtherSide)
    if (llvm::Function *function = module.getFunction(symbol);
        function && function->isDeclaration() && requests.contains(source))
      defineStandIn(*function, requests[source]);
  if (!requests.empty() && !module.getTargetTriple().isNVPTX())
    replaceDeviceIntrinsics(module);
}

Consumer startAfresh(CompilerInstance &) {
  requests.clear();
  symbolsOfOtherSide.clear();
  return nullptr;
}

} // namespace

void requestStandIn(const FunctionDecl &function) {
  const PresumedLoc place =
      function.getASTContext().getSourceManager().getPresumedLoc(function.getLocation());
  Report &report = requests[function.getCanonicalDecl()];
  report.function = function.getQualifiedNameAsString();
  if (place.isValid()) {
    report.file = llvm::sys::path::filename(place.getFilename());
    report.line = place.getLine();
  }
}

bool generateStandIn(const FunctionDecl &source, llvm::Function &generated) {
  const FunctionDecl *key = source.getCanonicalDecl();
  if (!standIns.isOn() ||
      !((requests.contains(key) && isOfOtherSide(source)) || wouldNotLinkOnHost(source)))
    return false;
  requestStandIn(source);
  defineStandIn(generated, requests[key]);
  return true;
}

/// Laid out as CGCalleeInfo.
struct Callee {
  const FunctionProtoType *type;
  GlobalDecl declaration;
};

using ListAttributes = void (*)(ModuleGenerator &, StringRef, const void *, Callee,
                                llvm::AttributeList &, unsigned &, bool, bool);
REPLACE_IN_CLANG(listAttributes, ListAttributes(),
                 "_ZN5clang7CodeGen13CodeGenModule22ConstructAttributeListEN4llvm9StringRefERKNS0_"
                 "14CGFunctionInfoENS0_12CGCalleeInfoERNS2_13AttributeListERjbb");

/// Clang calls this for each symbol that it declares.
void listAttributes(ModuleGenerator &generator, StringRef symbol, const void *signature,
                    Callee callee, llvm::AttributeList &attributes, unsigned &convention,
                    bool isOfCall, bool isThunk) {
  if (const auto *function = dyn_cast_or_null<FunctionDecl>(callee.declaration.getDecl());
      function && function->getLangOpts().CUDA && isOfOtherSide(*function)) {
    // The assertions of the C++ library end in this.
    if (function->getBuiltinID() == Builtin::BI__builtin_abort &&
        !function->getLangOpts().OpenMPIsTargetDevice)
      requestStandIn(*function);
    symbolsOfOtherSide.insert(
        {symbolNames.insert(symbol).first->getKey(), function->getCanonicalDecl()});
  }
  listAttributesInClang(generator, symbol, signature, callee, attributes, convention, isOfCall,
                        isThunk);
}

const Mend standIns = {.watch = startAfresh, .finish = defineStandIns};

} // namespace opencuda::mend
