// What CUDA allows in device code and SYCL does not.
#include "tools/migrate/model/DeviceQueries.h"
#include "tools/migrate/sycl/Context.h"
#include "tools/migrate/sycl/Divergence.h"

namespace opencuda::migrate::sycl {
namespace {

using device::Expression;

void checkBarriers(Context &context, const device::Function &function,
                   const Divergence &divergence) {
  std::vector<const Expression *> missed;
  device::forEachExpression(function.body, [&](const Expression &each) {
    if (!leadsToBarrier(each))
      return;
    const auto [branch, exit] = divergence.absences().at(&each);
    if (branch != Varies::Never || (exit != Varies::Never && function.isKernel))
      missed.push_back(&each);
  });
  if (missed.empty() || (function.isKernel && deferReturns(context, function, divergence)))
    return;
  for (const Expression *barrier : missed)
    if (function.isKernel && divergence.absences().at(barrier).exit != Varies::Never)
      return context.refuseAndBreak(
          barrier->place, "return before a barrier",
          "some threads may have returned before this barrier, and in SYCL all "
          "must come to it");
  // In CUDA too all come to it as a rule, and the analysis only fails to see that.
  for (const Expression *barrier : missed)
    if (isBarrier(*barrier))
      context.rewriter.warn(barrier->place, barrier->text,
                            "the threads of a block may take different ways to this barrier, and "
                            "SYCL's results are undefined unless all come to it");
}

void checkCalls(Context &context, const device::Function &function) {
  static constexpr StringRef forbidden[] = {"a call through a function pointer", "a virtual call",
                                            "a function with C's variable arguments"};
  device::forEachExpression(function.body, [&](const Expression &each) {
    if (each.function && llvm::is_contained(device::reachableFrom(*each.function), &function))
      context.refuse(each.place, "recursion", "a SYCL kernel cannot call a recursive function");
    if (each.kind == Expression::Kind::Unsupported && llvm::is_contained(forbidden, each.text))
      context.refuse(each.place, each.text, "SYCL does not allow " + each.text + " in a kernel");
  });
}

/// The analysis lists only the variables that are marked as the device's.
void checkStaticLocals(Context &context) {
  const CudaProgram &program = context.program;
  for (const device::Variable &global : program.device.globals) {
    const bool isListed = llvm::any_of(program.variables, [&](const Variable &variable) {
      return llvm::is_contained(variable.instances, &global);
    });
    if (!isListed && !innermostElement(global.type).isConst && functionAt(program, global.place))
      context.refuse(global.place, global.name,
                     "a SYCL kernel cannot have a static variable that is not const");
  }
}

void checkLockstep(Context &context, const device::Function &function) {
  const auto synchronises = [](const Expression &each) {
    return each.text == "__syncwarp" || StringRef(each.text).starts_with("__threadfence");
  };
  if (writesVolatile(function) && !device::anyExpression(function.body, synchronises))
    context.rewriter.warn(function.place, "volatile",
                          "if this function counts on volatile memory and on a warp's lanes "
                          "keeping step, it needs a barrier of the sub-group between its steps: "
                          "SYCL does not promise that they do");
}

void checkAbsence(Context &context, const Expression &call, Divergence::Absence absence) {

  if (isWarpOperation(call) && std::max(absence.branch, absence.exit) == Varies::ByLane)
    context.rewriter.warn(call.place, call.text,
                          "only some lanes may come to this " + call.text +
                              ", which SYCL leaves undefined and Intel's CPU runtime runs for "
                              "those that do");
}

} // namespace

void checkControlFlow(Context &context) {
  checkStaticLocals(context);
  const Divergence divergence(context.program.device);
  for (const device::Function &function : context.program.device.functions) {
    checkBarriers(context, function, divergence);
    checkCalls(context, function);
    checkLockstep(context, function);
    device::forEachExpression(function.body, [&](const Expression &each) {
      if (each.kind == Expression::Kind::Intrinsic)
        checkAbsence(context, each, divergence.absences().at(&each));
    });
  }
}

} // namespace opencuda::migrate::sycl
