// Clang: does not know __maxnreg__, __block_size__ and their kin, and drops __cluster_dims__.
// Right: each reaches the PTX. __opencuda_language.h spells them as annotations, whose arguments
//   Clang evaluates for each instance of a template.
// Test: tests/cli/census/language.sh
#include "driver/mend/Mend.h"
#include "driver/mend/ReportError.h"
#include "driver/mend/cuda/Hooks.h"
#include "offload/codegen/Directives.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/TargetInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend functionQualifiers;

namespace {

constexpr StringRef annotationPrefix = "opencuda:";

using Numbers = llvm::SmallVector<int64_t, 6>;

/// Three dimensions, of which those that are left out are 1.
std::string shapeOf(Numbers numbers) {
  numbers.resize(3, 1);
  return llvm::formatv("{0},{1},{2}", numbers[0], numbers[1], numbers[2]);
}

void setClusterShape(llvm::Function &kernel, const Numbers &numbers) {
  // With zeros, LLVM leaves the shape to the launch.
  kernel.addFnAttr("nvvm.cluster_dim", numbers.empty() ? "0,0,0" : shapeOf(numbers));
}

void setBlockShape(llvm::Function &kernel, const Numbers &numbers) {
  kernel.addFnAttr("nvvm.blocksareclusters");
  kernel.addFnAttr("nvvm.reqntid", shapeOf(numbers));
  if (numbers.size() > 3 || !kernel.hasFnAttribute("nvvm.cluster_dim"))
    kernel.addFnAttr("nvvm.cluster_dim", shapeOf(Numbers(llvm::drop_begin(numbers, 3))));
}

void limitRegisters(llvm::Function &kernel, const Numbers &numbers) {
  kernel.addFnAttr("nvvm.maxnreg", std::to_string(numbers.front()));
}

void hintInlining(llvm::Function &function, const Numbers &) {
  function.addFnAttr(llvm::Attribute::InlineHint);
}

template <codegen::Directive directive>
void addDirective(llvm::Function &function, const Numbers &numbers) {
  codegen::addDirective(function, directive, numbers.front());
}

struct Qualifier {
  StringRef name;
  void (*apply)(llvm::Function &, const Numbers &);
  /// The counts of arguments that it takes.
  std::initializer_list<size_t> counts;
  bool needsKernel = false;
  unsigned firstArch = 0;
};

using enum codegen::Directive;

const Qualifier qualifiers[] = {
    {"__block_size__", setBlockShape, {3, 6}, true, 90},
    {"__cluster_dims__", setClusterShape, {0, 1, 2, 3}, true, 90},
    {"__inline_hint__", hintInlining, {0}},
    {"__local_maxnreg__", addDirective<LocalRegisters>, {1}},
    {"__maxnreg__", limitRegisters, {1}, true},
    {"preserve_n_control", addDirective<PreservedControl>, {1}, false, 80},
    {"preserve_n_data", addDirective<PreservedData>, {1}, false, 80},
};

/// 90 for sm_90a.
unsigned archOf(const ASTContext &context) {
  unsigned number = 0;
  StringRef(context.getTargetInfo().getTargetOpts().CPU)
      .drop_front(strlen("sm_"))
      .consumeInteger(10, number);
  return number;
}

/// Empty if the qualifier can be applied.
std::string problemWith(const Qualifier &qualifier, const Numbers &numbers,
                        const FunctionDecl &function) {
  if (qualifier.needsKernel && !function.hasAttr<CUDAGlobalAttr>())
    return "applies only to a __global__ function";
  if (archOf(function.getASTContext()) < qualifier.firstArch)
    return llvm::formatv("needs sm_{0} or later", qualifier.firstArch);
  if (!llvm::is_contained(qualifier.counts, numbers.size()))
    return "has the wrong number of arguments";
  if (llvm::any_of(numbers, [](int64_t number) { return number <= 0 || number > INT32_MAX; }))
    return "takes only positive integers";
  if (qualifier.apply == limitRegisters && function.hasAttr<CUDALaunchBoundsAttr>())
    return "cannot be combined with '__launch_bounds__'";
  return "";
}

void apply(const Qualifier &qualifier, const AnnotateAttr &annotation, const FunctionDecl &source,
           llvm::Function &generated) {
  const ASTContext &context = source.getASTContext();
  Numbers numbers;
  for (const Expr *argument : annotation.args())
    numbers.push_back(
        argument->getIntegerConstantExpr(context).value_or(llvm::APSInt::get(0)).getExtValue());
  if (const std::string problem = problemWith(qualifier, numbers, source); !problem.empty())
    reportError(context.getDiagnostics(), annotation.getLocation(), "'%0' %1")
        << qualifier.name << problem;
  else
    qualifier.apply(generated, numbers);
}

/// Clang lists each annotated function, which would keep it from being dropped.
void removeAnnotations(llvm::Module &module) {
  llvm::GlobalVariable *list = module.getNamedGlobal("llvm.global.annotations");
  if (!list)
    return;
  llvm::SmallVector<llvm::Constant *> others;
  for (llvm::Value *entry : list->getInitializer()->operand_values())
    if (StringRef text;
        !llvm::getConstantStringInfo(cast<llvm::User>(entry)->getOperand(1), text) ||
        !text.starts_with(annotationPrefix))
      others.push_back(cast<llvm::Constant>(entry));
  if (others.empty())
    list->eraseFromParent();
  else
    list->replaceInitializer(llvm::ConstantArray::get(
        llvm::ArrayType::get(others.front()->getType(), others.size()), others));
}

} // namespace

bool isNeedlessWarning(const Sema &sema, unsigned id) {
  // The host pass has no architecture for the third of __launch_bounds__.
  return id == diag::warn_deduction_guide_target_attr_deprecated ||
         (id == diag::warn_cuda_maxclusterrank_sm_90 && !sema.getLangOpts().CUDAIsDevice);
}

void applyFunctionQualifiers(const FunctionDecl &source, llvm::Function &generated) {
  if (!source.getLangOpts().CUDAIsDevice || !functionQualifiers.isOn())
    return;
  for (const AnnotateAttr *annotation : source.getMostRecentDecl()->specific_attrs<AnnotateAttr>())
    if (StringRef name = annotation->getAnnotation(); name.consume_front(annotationPrefix))
      for (const Qualifier &qualifier : qualifiers)
        if (qualifier.name == name)
          apply(qualifier, *annotation, source, generated);
}

const Mend functionQualifiers = {.finish = removeAnnotations};

} // namespace opencuda::mend
