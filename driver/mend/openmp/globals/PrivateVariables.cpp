// Clang: does not pair the host's and the device's copy of a `declare target` variable that is
//   static, hidden or in an unnamed namespace. `map(always)` silently misses it, and `target
//   update` is refused. Yet it exports the symbols by which a shared library names its own device
//   code.
// Right: it is one variable with two copies. The device's gets a symbol that the runtime can find,
//   unique to the source if it is local. The host's keeps its linkage.
// Test: tests/programs/openmp/static_variables
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/globals/RetypedVariables.h"
#include "driver/mend/openmp/globals/StaticLocals.h"
#include "driver/mend/openmp/regions/RegionNames.h"

#include <clang/AST/Attr.h>
#include <clang/AST/OpenMPClause.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Frontend/OpenMP/OMPIRBuilder.h>

namespace opencuda::mend {

using namespace clang;
using llvm::GlobalValue;
using llvm::OpenMPIRBuilder;

extern const Mend privateVariables = {};

namespace {

using Table = llvm::OffloadEntriesInfoManager;

std::string deviceNameOf(const GlobalValue &variable) {
  if (!variable.hasLocalLinkage())
    return variable.getName().str();
  // PTX allows few characters in a name.
  std::string name;
  for (const char letter : variable.getName())
    name += llvm::isAlnum(letter) || letter == '_' ? std::string{letter}
                                                   : "$" + llvm::toHex(StringRef(&letter, 1));
  return name + "$" + llvm::utohexstr(sourceNumber());
}

/// The device link keeps a symbol only if it is neither local, hidden nor discardable.
void exportFromDevice(GlobalValue &variable) {
  variable.setName(deviceNameOf(variable));
  if (variable.hasLocalLinkage())
    variable.setLinkage(GlobalValue::ExternalLinkage);
  else if (variable.hasLinkOnceLinkage())
    variable.setLinkage(GlobalValue::WeakODRLinkage);
  else if (variable.hasCommonLinkage())
    variable.setLinkage(GlobalValue::WeakAnyLinkage);
  variable.setVisibility(GlobalValue::ProtectedVisibility);
}

void pairCopies(OpenMPIRBuilder &builder) {
  builder.OffloadInfoManager.actOnDeviceGlobalVarEntriesInfo(
      [&](StringRef name, const Table::OffloadEntryInfoDeviceGlobalVar &row) {
        llvm::GlobalVariable *variable = builder.M.getNamedGlobal(name);
        if (row.getFlags() != Table::OMPTargetGlobalVarEntryTo || !variable ||
            variable->isDeclarationForLinker())
          return;
        if (builder.Config.isTargetDevice())
          exportFromDevice(*variable);
        else if (row.getVarSize() &&
                 (variable->hasLocalLinkage() || variable->hasHiddenVisibility()))
          builder.createOffloadEntry(variable, variable, row.getVarSize(),
                                     Table::OMPTargetGlobalVarEntryTo, variable->getLinkage(),
                                     deviceNameOf(*variable));
      });
}

/// Each shared library has device code of its own, so another's symbol must not stand for these.
void hideHandles(llvm::Module &host) {
  for (llvm::GlobalVariable &variable : host.globals())
    if (const StringRef name = variable.getName();
        !variable.hasLocalLinkage() &&
        (name.ends_with(".region_id") || name.ends_with("_decl_tgt_ref_ptr")))
      variable.setVisibility(GlobalValue::HiddenVisibility);
}

/// A clause files its items under their variables, and Clang's refusal looks only at that index.
/// So a private variable is filed under a twin that is not `declare target`.
SmallVector<ValueDecl *> withTwins(ArrayRef<ValueDecl *> variables) {
  SmallVector<ValueDecl *> index(variables);
  for (ValueDecl *variable : variables)
    if (isa_and_present<VarDecl>(variable) && variable->hasAttr<OMPDeclareTargetDeclAttr>() &&
        (!variable->isExternallyVisible() || variable->getVisibility() == HiddenVisibility) &&
        privateVariables.isOn())
      llvm::replace(index, variable,
                    cast<ValueDecl>(VarDecl::Create(
                        variable->getASTContext(), variable->getDeclContext(),
                        variable->getBeginLoc(), variable->getLocation(), variable->getIdentifier(),
                        variable->getType(), nullptr, SC_Static)));
  return index;
}

} // namespace

REPLACE_IN_CLANG(
    listEntries, &OpenMPIRBuilder::createOffloadEntriesAndInfoMetadata,
    "_ZN4llvm15OpenMPIRBuilder35createOffloadEntriesAndInfoMetadataERSt8functionIFvNS0_"
    "21EmitMetadataErrorKindENS_21TargetRegionEntryInfoEEE");

void listEntries(OpenMPIRBuilder &builder,
                 OpenMPIRBuilder::EmitMetadataErrorReportFunctionTy &report) {
  listStaticLocals(builder);
  followRetypedVariables(builder);
  listEntriesInClang(builder, report);
  if (!privateVariables.isOn() || builder.OffloadInfoManager.empty())
    return;
  pairCopies(builder);
  if (!builder.Config.isTargetDevice())
    hideHandles(builder.M);
}

#define MOTION_CLAUSE_PARAMETERS                                                                   \
  "6CreateERKNS_10ASTContextERKNS_15OMPVarListLocTyEN4llvm8ArrayRefIPNS_4ExprEEENS8_IPNS_"         \
  "9ValueDeclEEENS8_INS7_11SmallVectorINS_"                                                        \
  "27OMPClauseMappableExprCommon17MappableComponentELj8EEEE"                                       \
  "ESB_SA_NS8_INS_24OpenMPMotionModifierKindEEENS8_INS_14SourceLocationEEENS_"                     \
  "22NestedNameSpecifierLocENS_19DeclarationNameInfoE"
REPLACE_IN_CLANG(createTo, &OMPToClause::Create, "_ZN5clang11OMPToClause" MOTION_CLAUSE_PARAMETERS);
REPLACE_IN_CLANG(createFrom, &OMPFromClause::Create,
                 "_ZN5clang13OMPFromClause" MOTION_CLAUSE_PARAMETERS);

OMPToClause *createTo(const ASTContext &context, const OMPVarListLocTy &places,
                      ArrayRef<Expr *> items, ArrayRef<ValueDecl *> variables,
                      OMPToClause::MappableExprComponentListsRef components,
                      ArrayRef<Expr *> mappers, Expr *iterator,
                      ArrayRef<OpenMPMotionModifierKind> modifiers,
                      ArrayRef<SourceLocation> modifierPlaces, NestedNameSpecifierLoc mapperScope,
                      DeclarationNameInfo mapperName) {
  return createToInClang(context, places, items, withTwins(variables), components, mappers,
                         iterator, modifiers, modifierPlaces, mapperScope, mapperName);
}

OMPFromClause *createFrom(const ASTContext &context, const OMPVarListLocTy &places,
                          ArrayRef<Expr *> items, ArrayRef<ValueDecl *> variables,
                          OMPFromClause::MappableExprComponentListsRef components,
                          ArrayRef<Expr *> mappers, Expr *iterator,
                          ArrayRef<OpenMPMotionModifierKind> modifiers,
                          ArrayRef<SourceLocation> modifierPlaces,
                          NestedNameSpecifierLoc mapperScope, DeclarationNameInfo mapperName) {
  return createFromInClang(context, places, items, withTwins(variables), components, mappers,
                           iterator, modifiers, modifierPlaces, mapperScope, mapperName);
}

} // namespace opencuda::mend
