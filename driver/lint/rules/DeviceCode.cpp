// CG003 and CG008: device code uses what the device, or one architecture, does not have.
#include "driver/lint/rules/Checks.h"

#include <algorithm>

#include <fnmatch.h>

namespace opencuda::lint {
namespace {

using enum Node::Kind;
using llvm::StringRef;
using llvm::Twine;
using targets::Arch;

struct Feature {
  /// A shell pattern, for a function's name followed by its type, or for an instruction.
  const char *pattern;
  unsigned firstSm;
  /// If given, it needs an architecture with a suffix, from `firstSm` to this one.
  unsigned lastSm = 0;

  bool isIn(Arch arch) const {
    return arch.sm >= firstSm &&
           (lastSm == 0 || (arch.sm <= lastSm && arch.suffix != targets::Suffix::None));
  }
};

constexpr Feature clusters{"", 90};

// In both tables the first match counts.
constexpr Feature functions[] = {
    {"__reduce_*_sync *", 80},
    {"nvcuda::wmma::* *__nv_bfloat16*", 80},
    {"nvcuda::wmma::* *precision::tf32*", 80},
    {"nvcuda::wmma::* *, double*", 80},
    {"atomicAdd* float[24] *", 90},
    {"__cluster*", 90},
    {"cooperative_groups::this_cluster *", 90},
    {"cooperative_groups::cluster_group::*", 90},
    {"cudaGridDependencySynchronize *", 90},
    {"cudaTriggerProgrammaticLaunchCompletion *", 90},
    {"cuda::*::cp_async_bulk*", 90},
    {"cuda::device::memcpy_async_tx *", 90},
    {"cuda::device::barrier_arrive_tx *", 90},
};

constexpr Feature instructions[] = {
    {"wgmma.*", 90, 90},
    {"setmaxnreg.*", 90, 121},
    {"tcgen05.*", 100, 110},
    {"clusterlaunchcontrol.*", 100},
    {"cp.async.bulk*", 90},
    {"cp.reduce.async.bulk*", 90},
    {"barrier.cluster.*", 90},
    {"mbarrier.try_wait*", 90},
    {"mbarrier.*expect_tx*", 90},
    {"fence.proxy.async*", 90},
    {"*.shared::cluster*", 90},
    {"elect.sync", 90},
    {"stmatrix.*", 90},
    {"griddepcontrol.*", 90},
    {"multimem.*", 90},
    {"*.e4m3*", 89},
    {"*.e5m2*", 89},
    {"cp.async.*", 80},
    {"mbarrier.*", 80},
    {"redux.sync.*", 80},
    {"createpolicy.*", 80},
    {"mma.*.m16n8k16.*", 80},
    {"mma.*.m16n8k32.*", 80},
    {"mma.sp*", 80},
    {"mma.*.f64*", 80},
    {"*.tf32*", 80},
    {"*.bf16*", 80},
};

const Feature *findFeature(std::span<const Feature> table, const std::string &text) {
  const auto found = std::ranges::find_if(
      table, [&](const Feature &row) { return fnmatch(row.pattern, text.c_str(), 0) == 0; });
  return found == table.end() ? nullptr : &*found;
}

bool reportIfLacking(const Subject &subject, const Node &use, const Feature *feature,
                     const Twine &name) {
  std::string lacking;
  for (const Arch arch : subject.archs)
    if (feature && !feature->isIn(arch))
      lacking += (lacking.empty() ? "" : ", ") + arch.name();
  if (lacking.empty())
    return false;
  const std::string first = Arch{feature->firstSm}.name();
  const std::string needed = feature->lastSm == 0 ? first + " or later"
                             : feature->lastSm == feature->firstSm
                                 ? first + "a"
                                 : "a target such as " + first + "a";
  const std::string guard = feature->lastSm == 0
                                ? "#if __CUDA_ARCH__ >= " + std::to_string(feature->firstSm * 10)
                                : "#ifdef __CUDA_ARCH_SPECIFIC__";
  subject.reporter.report(Rule::MissingFeature, use,
                          "'" + name + "' needs " + needed + ", but is compiled for " + lacking,
                          "put it under " + guard + ", or name other architectures");
  return true;
}

void checkAssembly(const Subject &subject, const Node &assembly) {
  constexpr StringRef separators = " \t\n;{},";
  for (StringRef rest = assembly.text; !(rest = rest.ltrim(separators)).empty();) {
    const StringRef word = rest.take_front(rest.find_first_of(separators));
    const bool isComment = word.starts_with("//");
    rest = isComment ? rest.split('\n').second : rest.drop_front(word.size());
    if (!isComment)
      reportIfLacking(subject, assembly, findFeature(instructions, word.str()), word);
  }
}

/// The user's functions that are compiled for the device.
std::vector<const Function *> deviceFunctions(const CodeTree &program, bool kernelsOnly) {
  std::vector<const Function *> found;
  for (const Function &function : program.functions)
    if (function.isDeviceRoot && !function.isPattern &&
        (!kernelsOnly || function.side == Function::Side::Kernel))
      found.push_back(&function);
  for (size_t next = 0; next < found.size(); ++next)
    for (const Node *node : found[next]->nodes)
      if (const Function *callee = node->callee;
          callee && !node->is(FunctionName) && !callee->isLibrary &&
          callee->side != Function::Side::Host && std::ranges::count(found, callee) == 0)
        found.push_back(callee);
  return found;
}

} // namespace

void reportHostCall(Reporter &reporter, const Node &call, StringRef callee) {
  reporter.report(Rule::HostCall, call, "device code calls the host-only function '" + callee + "'",
                  "declare it __device__ or __host__ __device__, or call it from the host");
}

void checkHostCalls(const Subject &subject) {
  for (const Function *function : deviceFunctions(subject.program, /*kernelsOnly=*/false))
    for (const Node *call : function->nodes)
      if (call->is(Call) && call->callee && call->callee->side == Function::Side::Host &&
          !call->callee->hasDeviceOverload && !call->calleeName().starts_with("operator new"))
        reportHostCall(subject.reporter, *call, call->calleeName());
}

bool reportIfFeature(const Subject &subject, const Node &use, StringRef name) {
  return reportIfLacking(subject, use, findFeature(functions, name.str() + " "), name) ||
         reportIfLacking(subject, use,
                         findFeature(functions, "cooperative_groups::" + name.str() + " "), name);
}

void checkFeatures(const Subject &subject) {
  for (const Function *function : deviceFunctions(subject.program, /*kernelsOnly=*/true)) {
    if (function->hasClusterDimensions)
      reportIfLacking(subject, Node{.location = function->location}, &clusters, "__cluster_dims__");
    for (const Node *node : function->nodes)
      if (node->is(Assembly))
        checkAssembly(subject, *node);
      else if (const Function *callee = node->callee; node->is(Call) && callee && callee->isLibrary)
        reportIfLacking(subject, *node,
                        findFeature(functions, callee->name + " " + callee->signature),
                        callee->name);
  }
}

} // namespace opencuda::lint
