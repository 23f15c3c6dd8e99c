// Clang: gives a static local its value when it generates the function around it. The device pass
//   does not generate a host function, so a region or a lambda in one reads zeros. Nor is a static
//   local that is `declare target` paired with the host's copy.
// Right: it starts with its value, and is paired like any other. One whose value only the host can
//   compute is undefined on the device, which the link reports.
// Test: tests/programs/openmp/static_locals.cpp
#include "driver/mend/openmp/globals/StaticLocals.h"

#include "driver/mend/Generators.h"
#include "driver/mend/Mend.h"
#include "driver/mend/ReportError.h"
#include "driver/mend/openmp/types/VirtualTables.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/Frontend/OpenMP/OMPIRBuilder.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/xxhash.h>

namespace opencuda::mend {

using namespace clang;
using Linkage = llvm::GlobalValue::LinkageTypes;

struct alignas(std::max_align_t) FunctionGeneratorStorage {
  /// Several times what Clang's class takes.
  std::byte bytes[1 << 16];
};
void construct(FunctionGeneratorStorage &, ModuleGenerator &,
               bool) asm("_ZN5clang7CodeGen15CodeGenFunctionC1ERNS0_13CodeGenModuleEb");
void destroy(FunctionGeneratorStorage &) asm("_ZN5clang7CodeGen15CodeGenFunctionD1Ev");
void define(FunctionGeneratorStorage &, const VarDecl &, Linkage) asm(
    "_ZN5clang7CodeGen15CodeGenFunction17EmitStaticVarDeclERKNS_7VarDeclEN4llvm"
    "11GlobalValue12LinkageTypesE");
Linkage linkageOf(ModuleGenerator &, const VarDecl *) asm(
    "_ZN5clang7CodeGen13CodeGenModule27getLLVMLinkageVarDefinitionEPKNS_7VarDeclE");

using FindStatic = llvm::Constant *(*)(ModuleGenerator &, const VarDecl &, Linkage);
using FinishModule = void (*)(ModuleGenerator &);
REPLACE_IN_CLANG(findStatic, FindStatic(),
                 "_ZN5clang7CodeGen13CodeGenModule24getOrCreateStaticVarDeclERKNS_7VarDeclEN4llvm"
                 "11GlobalValue12LinkageTypesE");
REPLACE_IN_CLANG(finishModule, FinishModule(), "_ZN5clang7CodeGen13CodeGenModule7ReleaseEv");

namespace {

using Table = llvm::OffloadEntriesInfoManager;

/// How the mangled name of a function's variable starts.
constexpr llvm::StringLiteral localPrefix = "_ZZ";

/// Of the pass that is running. Clang replaces a variable when it learns its initialiser.
struct {
  bool isDevice = false;
  std::string hostBitcode;
  llvm::MapVector<const VarDecl *, llvm::WeakTrackingVH> paired;
  llvm::DenseSet<const VarDecl *> met;
  std::vector<llvm::WeakTrackingVH> computed;
} locals;

/// The same in both passes, and different for each place in a source and its headers.
uint64_t identify(SourceLocation place, const SourceManager &sources) {
  const auto [file, offset] = sources.getDecomposedLoc(place);
  return llvm::xxh3_64bits(sources.getBufferData(file)) + offset;
}

class Collector : public ASTConsumer, ASTMutationListener {
public:
  ASTMutationListener *GetASTMutationListener() override { return this; }

  void DeclarationMarkedOpenMPDeclareTarget(const Decl *declaration, const Attr *mark) override {
    auto *variable = dyn_cast<VarDecl>(const_cast<Decl *>(declaration));
    if (!variable || !variable->isStaticLocal() || variable->isTemplated())
      return;
    ASTContext &context = variable->getASTContext();
    const SourceManager &sources = context.getSourceManager();
    const SourceLocation place = sources.getFileLoc(variable->getLocation());
    if (sources.isInSystemHeader(place))
      return;
    // C does not mangle them, and those of one name get suffixes that differ between the passes.
    if (!context.getLangOpts().CPlusPlus && !variable->hasAttr<AsmLabelAttr>())
      variable->addAttr(AsmLabelAttr::CreateImplicit(
          context,
          (localPrefix + variable->getName() + "_" + llvm::Twine(identify(place, sources))).str()));
    const auto *directive = cast<OMPDeclareTargetDeclAttr>(mark);
    DiagnosticsEngine &diagnostics = context.getDiagnostics();
    if (directive->getMapType() == OMPDeclareTargetDeclAttr::MT_Link)
      reportError(diagnostics, mark->getLocation(),
                  "'link' is not supported for a static local; move %0 to file scope")
          << variable;
    else if (directive->getDevType() == OMPDeclareTargetDeclAttr::DT_Any)
      locals.paired.try_emplace(variable);
  }

  /// The locals of a template's instance inherit their marks, of which no listener is told.
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (const Decl *declaration : group)
      if (const auto *function = dyn_cast<FunctionDecl>(declaration);
          function && function->isTemplateInstantiation())
        collectInherited(*function);
    return true;
  }

private:
  void collectInherited(const DeclContext &scope) {
    for (const Decl *declaration : scope.decls())
      if (const auto *inner = dyn_cast<DeclContext>(declaration))
        collectInherited(*inner);
      else if (const auto *mark = declaration->getAttr<OMPDeclareTargetDeclAttr>())
        DeclarationMarkedOpenMPDeclareTarget(declaration, mark);
  }
};

void reset(const Pass &pass) {
  locals = {.isDevice = pass.compiler.getLangOpts().OpenMPIsTargetDevice != 0,
            .hostBitcode = pass.compiler.getLangOpts().OMPHostIRFile};
}

Consumer collect(const Pass &pass, Consumer generator) {
  if (!pass.compiler.getLangOpts().OpenMP)
    return generator;
  return inSequence(std::make_unique<Collector>(), std::move(generator));
}

/// Code that computes a static local's value tests a guard first.
void undefineUncomputed(llvm::Module &module) {
  for (llvm::Value *address : std::exchange(locals.computed, {}))
    if (auto *variable = cast<llvm::GlobalVariable>(address->stripPointerCasts());
        !module.getNamedGlobal(
            ("_ZGV" + variable->getName().drop_front(std::strlen("_Z"))).str())) {
      variable->setInitializer(nullptr);
      variable->setComdat(nullptr);
      variable->setLinkage(llvm::GlobalValue::ExternalLinkage);
    }
}

/// An #if may hide a local from the device pass, yet the runtime looks for all that the host lists.
void addHostOnlyLocals(llvm::OpenMPIRBuilder &builder) {
  std::unique_ptr<llvm::Module> host;
  builder.OffloadInfoManager.actOnDeviceGlobalVarEntriesInfo(
      [&](StringRef name, const Table::OffloadEntryInfoDeviceGlobalVar &row) {
        if (row.getAddress() || !name.starts_with(localPrefix) || builder.M.getNamedValue(name))
          return;
        llvm::SMDiagnostic problem;
        if (!host)
          host = llvm::getLazyIRFileModule(locals.hostBitcode, problem, builder.M.getContext());
        const llvm::GlobalVariable *original = host ? host->getNamedGlobal(name) : nullptr;
        if (!original)
          return;
        const uint64_t size = host->getDataLayout().getTypeAllocSize(original->getValueType());
        llvm::Type *bytes = llvm::ArrayType::get(builder.Builder.getInt8Ty(), size);
        builder.OffloadInfoManager.registerDeviceGlobalVarEntryInfo(
            name,
            new llvm::GlobalVariable(builder.M, bytes, false, original->getLinkage(),
                                     llvm::Constant::getNullValue(bytes), name),
            static_cast<int64_t>(size), Table::OMPTargetGlobalVarEntryTo, original->getLinkage());
      });
}

/// A constant is the same on both sides, and each side runs its own initialisation.
bool needsPairing(const VarDecl &variable) {
  ASTContext &context = variable.getASTContext();
  return !context.getDiagnostics().hasErrorOccurred() && !variable.getTLSKind() &&
         !variable.getType().isConstant(context) &&
         (!variable.hasInit() || variable.hasConstantInitialization());
}

} // namespace

extern const Mend staticLocals = {
    .prepare = reset, .wrapGenerator = collect, .finish = undefineUncomputed};

/// Clang calls this for a use that the variable's own function may not have come before.
llvm::Constant *findStatic(ModuleGenerator &module, const VarDecl &variable, Linkage linkage) {
  if (locals.isDevice && variable.hasInit() && locals.met.insert(&variable).second) {
    if (variable.hasConstantInitialization()) {
      const auto function = std::make_unique<FunctionGeneratorStorage>();
      construct(*function, module, /*suppressNewContext=*/true);
      define(*function, variable, linkage);
      destroy(*function);
    } else {
      locals.computed.emplace_back(findStaticInClang(module, variable, linkage));
    }
  }
  return findStaticInClang(module, variable, linkage);
}

void finishModule(ModuleGenerator &module) {
  for (auto &[variable, address] : locals.paired)
    if (needsPairing(*variable))
      address = findStatic(module, *variable, linkageOf(module, variable));
  defineVirtualTables(module);
  finishModuleInClang(module);
}

void listStaticLocals(llvm::OpenMPIRBuilder &builder) {
  for (const auto &[local, address] : locals.paired) {
    if (!address)
      continue;
    auto *variable = cast<llvm::GlobalVariable>(address->stripPointerCasts());
    const ASTContext &context = local->getASTContext();
    builder.OffloadInfoManager.registerDeviceGlobalVarEntryInfo(
        variable->getName(), variable, context.getTypeSizeInChars(local->getType()).getQuantity(),
        Table::OMPTargetGlobalVarEntryTo, variable->getLinkage());
  }
  if (locals.isDevice)
    addHostOnlyLocals(builder);
}

} // namespace opencuda::mend
