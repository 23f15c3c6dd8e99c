#include "tools/migrate/analysis/tree/Source.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>

namespace opencuda::migrate {
namespace {

using namespace clang;

template <class Attribute> bool isMarked(const Decl &declaration) {
  return llvm::any_of(declaration.specific_attrs<Attribute>(),
                      [](const Attr *attribute) { return !attribute->isImplicit(); });
}

bool isDeviceVariable(const VarDecl &variable) {
  return variable.hasGlobalStorage() && !variable.isTemplated() &&
         (isMarked<CUDADeviceAttr>(variable) || isMarked<CUDAConstantAttr>(variable) ||
          variable.hasAttr<CUDASharedAttr>());
}

/// A kernel, or a function that a kernel of another source may call.
bool isRoot(const FunctionDecl &function) {
  if (!function.doesThisDeclarationHaveABody() || function.isTemplated())
    return false;
  return function.hasAttr<CUDAGlobalAttr>() ||
         (isMarked<CUDADeviceAttr>(function) &&
          function.getASTContext().GetGVALinkageForFunction(&function) >= GVA_StrongExternal);
}

void addRoots(device::Source &source, const Decl &declaration) {
  if (source.context.getSourceManager().isInSystemHeader(declaration.getLocation()) ||
      declaration.isInvalidDecl())
    return;
  const auto addAll = [&](auto &&declarations) {
    // Lowering may add to the list.
    for (const Decl *each : llvm::to_vector_of<const Decl *>(declarations))
      addRoots(source, *each);
  };
  if (const auto *function = dyn_cast<FunctionDecl>(&declaration)) {
    if (isRoot(*function) && !source.isLibrary(*function))
      source.functionOf(*function);
  } else if (const auto *variable = dyn_cast<VarDecl>(&declaration)) {
    if (isDeviceVariable(*variable) && !source.isLibrary(*variable) &&
        variable->isThisDeclarationADefinition())
      source.globalOf(*variable);
  } else if (const auto *functions = dyn_cast<FunctionTemplateDecl>(&declaration)) {
    addAll(functions->specializations());
  } else if (const auto *classes = dyn_cast<ClassTemplateDecl>(&declaration)) {
    if (classes->isCanonicalDecl())
      addAll(classes->specializations());
  } else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(declaration)) {
    addAll(cast<DeclContext>(declaration).decls());
  }
}

} // namespace

namespace device {

Source::Source(Linker &linker, Sema &sema, TreeBuilder::Locator locate, unsigned number)
    : linker(linker), sema(sema), context(sema.getASTContext()), locate(std::move(locate)),
      comments(context), number_(number), mangler_(context.createMangleContext()) {}

bool Source::isLibrary(const Decl &declaration) const {
  const SourceLocation location = declaration.getLocation();
  return location.isInvalid() ||
         locate(context.getSourceManager().getExpansionLoc(location)).empty();
}

std::string Source::symbolOf(GlobalDecl declaration) {
  const auto &named = *cast<NamedDecl>(declaration.getDecl());
  if (!mangler_->shouldMangleDeclName(&named))
    return named.getNameAsString();
  std::string symbol;
  llvm::raw_string_ostream out(symbol);
  mangler_->mangleName(declaration, out);
  return symbol;
}

std::string Source::keyOf(GlobalDecl declaration) {
  const auto *named = cast<NamedDecl>(declaration.getDecl());
  if (const auto *variable = dyn_cast<VarDecl>(named); variable && variable->isStaticLocal())
    named = dyn_cast<FunctionDecl>(variable->getDeclContext());
  const bool isShared = named && named->isExternallyVisible();
  return symbolOf(declaration) + (isShared ? "" : " " + std::to_string(number_));
}

bool contains(const Stmt *root, llvm::function_ref<bool(const Stmt &)> test) {
  return root && (test(*root) || llvm::any_of(root->children(), [&](const Stmt *child) {
                    return contains(child, test);
                  }));
}

StringRef plainName(const NamedDecl &declaration) {
  return declaration.getIdentifier() ? declaration.getName() : "";
}

std::string libraryName(const NamedDecl &declaration) {
  std::string name = declaration.getNameAsString();
  for (const DeclContext *scope = declaration.getDeclContext(); scope; scope = scope->getParent())
    if (const auto *outer = dyn_cast<NamedDecl>(scope);
        outer && !scope->isInlineNamespace() &&
        !(scope->isNamespace() && plainName(*outer).starts_with("_")))
      name.insert(0, outer->getNameAsString() + "::");
  return name;
}

StringRef outermostNamespace(const Decl &declaration) {
  StringRef name;
  for (const DeclContext *scope = declaration.getDeclContext(); scope; scope = scope->getParent())
    if (const auto *space = dyn_cast<NamespaceDecl>(scope); space && space->getIdentifier())
      name = space->getName();
  return name;
}

} // namespace device

struct TreeBuilder::State {
  device::Linker linker;
  std::optional<device::Source> source = {};
  unsigned sources = 0;
};

TreeBuilder::TreeBuilder(device::Module &module) : state_(new State{device::Linker(module)}) {}
TreeBuilder::~TreeBuilder() = default;

void TreeBuilder::addSource(Sema &sema, const Locator &locate) {
  device::Source &source = state_->source.emplace(state_->linker, sema, locate, ++state_->sources);
  for (const Decl *declaration : source.context.getTranslationUnitDecl()->noload_decls())
    addRoots(source, *declaration);
}

const device::Function *TreeBuilder::kernelOf(const FunctionDecl &instance) {
  device::Source &source = *state_->source;
  if (!instance.hasAttr<CUDAGlobalAttr>() || instance.isTemplated() || source.isLibrary(instance))
    return nullptr;
  return &source.functionOf(instance);
}

const device::Variable *TreeBuilder::variableOf(const VarDecl &instance) {
  device::Source &source = *state_->source;
  if (instance.isLocalVarDecl())
    return source.variables.lookup(&instance);
  return isDeviceVariable(instance) && !source.isLibrary(instance) ? &source.globalOf(instance)
                                                                   : nullptr;
}

void TreeBuilder::finish() {
  state_->source.reset();
  state_->linker.finish();
}

} // namespace opencuda::migrate
