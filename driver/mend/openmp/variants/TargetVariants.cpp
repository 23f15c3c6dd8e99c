// Clang: matches the `target_device` selector against whatever the running pass compiles for. In
//   host code it also lets the device pass choose a variant of its own, which then lacks the kernel
//   that the host's variant launches.
// Right: `target_device` describes the GPU in both passes, and both take the host's `target`.
// Test: tests/programs/openmp/chosen_variants.c
#include "driver/mend/Mend.h"
#include "driver/mend/ReportError.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/variants/DynamicConditions.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Parse/Parser.h>
#include <clang/Sema/Sema.h>
#include <llvm/Frontend/OpenMP/OMPContext.h>

namespace opencuda::mend {

using namespace clang;
using namespace llvm::omp;

namespace {

using enum TraitProperty;

thread_local bool isOffloading = false;
/// Of the last directive or `device_num` selector, which is when it is needed.
thread_local Sema *activeSema = nullptr;
/// For each clause of the metadirective that is being read, whether it holds a target construct.
thread_local llvm::SmallVector<bool> offloadingClauses;
/// Where the last `device_num` selector stands.
thread_local SourceLocation deviceNumber;

Consumer noteOffloading(CompilerInstance &compiler) {
  const LangOptions &language = compiler.getLangOpts();
  isOffloading = language.OpenMPIsTargetDevice || !language.OMPTargetTriples.empty();
  return nullptr;
}

bool describesTargetDevice(unsigned trait) {
  return getOpenMPContextTraitSetForProperty(static_cast<TraitProperty>(trait)) ==
         TraitSet::target_device;
}

void describeGpu(OMPContext &context) {
  if (!isOffloading)
    return;
  for (unsigned trait = 0; trait < context.ActiveTraits.size(); ++trait)
    if (describesTargetDevice(trait))
      context.ActiveTraits.reset(trait);
  for (const TraitProperty trait :
       {target_device_kind_any, target_device_kind_nohost, target_device_kind_gpu,
        target_device_arch_nvptx, target_device_arch_nvptx64, target_device_device_num_number})
    context.addTrait(trait);
}

/// A number may turn out to be the host's, and the choice is made before the program runs.
void refuseNumberedDevice(const VariantMatchInfo &match) {
  if (!match.RequiredTraits.test(llvm::to_underlying(target_device_device_num_number)))
    return;
  for (const unsigned trait : match.RequiredTraits.set_bits())
    if (describesTargetDevice(trait) &&
        !llvm::is_contained({target_device_device_num_number, target_device_kind_any},
                            static_cast<TraitProperty>(trait))) {
      DiagnosticsEngine &diagnostics = activeSema->getDiagnostics();
      reportError(diagnostics, deviceNumber,
                  "'device_num' is not supported together with 'kind', 'arch' or 'isa'; "
                  "compare the number with omp_get_initial_device() in an 'if'");
      return;
    }
}

void prepareFor(const VariantMatchInfo &match, const OMPContext &context) {
  if (llvm::none_of(match.RequiredTraits.set_bits(), describesTargetDevice))
    return;
  refuseNumberedDevice(match);
  describeGpu(const_cast<OMPContext &>(context));
}

llvm::SmallVector<bool> peekAtClauses(Preprocessor &source) {
  const auto isWord = [](const Token &token, StringRef word) {
    return token.is(tok::identifier) && token.getIdentifierInfo()->getName() == word;
  };
  llvm::SmallVector<bool> clauses;
  if (!isWord(source.LookAhead(0), "metadirective"))
    return clauses;
  for (unsigned next = 1, depth = 0;; ++next) {
    const Token &token = source.LookAhead(next);
    if (token.isOneOf(tok::annot_pragma_openmp_end, tok::eof))
      return clauses;
    if (token.isOneOf(tok::l_paren, tok::l_brace) && depth++ == 0)
      clauses.push_back(false);
    else if (token.isOneOf(tok::r_paren, tok::r_brace) && depth > 0)
      --depth;
    else if (depth == 1 && isWord(token, "target"))
      clauses.back() = true;
  }
}

bool isInHostCode() {
  for (const Directive *around = currentDirective(); around; around = around->parent)
    if (isOpenMPTargetExecutionDirective(around->kind))
      return false;
  Sema &sema = *activeSema;
  const FunctionDecl *function = sema.getCurFunctionDecl();
  return function && !sema.OpenMP().isInOpenMPDeclareTargetContext() &&
         !OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(function);
}

/// What the host pass knows at a place that the device pass has reached.
struct HostContext : OMPContext {
  HostContext(const TargetInfo &host, const OMPContext &device)
      : OMPContext(/*IsDeviceCompilation=*/false, host.getTriple(), llvm::Triple(),
                   /*DeviceNum=*/-1),
        host(host) {
    describeGpu(*this);
    for (const TraitProperty construct : device.ConstructTraits)
      addTrait(construct);
  }
  bool matchesISATrait(StringRef feature) const override { return host.hasFeature(feature); }

  const TargetInfo &host;
};

/// The parser's function is private, and so is the type of its second parameter.
using ParseDirective = StmtResult (*)(Parser &, int, bool);

} // namespace

extern const Mend targetVariants = {.watch = noteOffloading};

REPLACE_IN_CLANG(
    parseDirective, ParseDirective(),
    "_ZN5clang6Parser43ParseOpenMPDeclarativeOrExecutableDirectiveENS0_17ParsedStmtContextEb");
REPLACE_IN_CLANG(readDeviceNumber, &SemaOpenMP::ActOnOpenMPDeviceNum,
                 "_ZN5clang10SemaOpenMP20ActOnOpenMPDeviceNumEPNS_4ExprE");
REPLACE_IN_CLANG(
    isApplicable, &isVariantApplicableInContext,
    "_ZN4llvm3omp28isVariantApplicableInContextERKNS0_16VariantMatchInfoERKNS0_10OMPContextEb");
REPLACE_IN_CLANG(chooseVariant, &getBestVariantMatchForContext,
                 "_ZN4llvm3omp29getBestVariantMatchForContextERKNS_15SmallVectorImplINS0_"
                 "16VariantMatchInfoEEERKNS0_10OMPContextE");

StmtResult parseDirective(Parser &parser, int place, bool isVariant) {
  if (const StmtResult choice = parseAsChoice(parser); !choice.isUnset())
    return choice;
  activeSema = &parser.getActions();
  if (targetVariants.isOn() && parser.getLangOpts().OpenMPIsTargetDevice)
    offloadingClauses = peekAtClauses(parser.getPreprocessor());
  return parseDirectiveInClang(parser, place, isVariant);
}

void readDeviceNumber(SemaOpenMP &sema, Expr *number) {
  readDeviceNumberInClang(sema, number);
  activeSema = &sema.SemaRef;
  deviceNumber = number->getExprLoc();
  // With a number, Clang would forget all other traits for the rest of the file.
  if (targetVariants.isOn())
    sema.setOpenMPDeviceNum(-1);
}

bool isApplicable(const VariantMatchInfo &match, const OMPContext &context, bool isPartial) {
  if (targetVariants.isOn())
    prepareFor(match, context);
  return isApplicableInClang(match, context, isPartial);
}

int chooseVariant(const llvm::SmallVectorImpl<VariantMatchInfo> &matches,
                  const OMPContext &context) {
  if (!targetVariants.isOn())
    return chooseVariantInClang(matches, context);
  for (const VariantMatchInfo &match : matches)
    prepareFor(match, context);
  if (const auto clauses = std::exchange(offloadingClauses, {});
      llvm::is_contained(clauses, true) && clauses.size() == matches.size() && isInHostCode())
    if (const int ofHost = chooseVariantInClang(
            matches, HostContext(*activeSema->Context.getAuxTargetInfo(), context));
        ofHost >= 0 && clauses[ofHost])
      return ofHost;
  return chooseVariantInClang(matches, context);
}

} // namespace opencuda::mend
