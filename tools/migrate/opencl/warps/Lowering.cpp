#include "tools/migrate/opencl/warps/Lowering.h"

#include "tools/migrate/model/DeviceBuild.h"
#include "tools/migrate/opencl/warps/Collectives.h"
#include "tools/migrate/opencl/warps/Halves.h"
#include "tools/migrate/opencl/warps/Locals.h"
#include "tools/migrate/opencl/warps/Lockstep.h"
#include "tools/migrate/opencl/warps/Pocl.h"
#include "tools/migrate/opencl/warps/Predication.h"

#include <map>

namespace opencuda::migrate::opencl {
namespace {

using namespace device;

constexpr unsigned LargestBlock = 1024;

/// Functions and private variables that the passes may change.
Lowered copyFunctions(const Module &module) {
  Lowered lowered;
  std::map<const Function *, const Function *> functions;
  for (const Function &function : module.functions)
    functions[&function] = &lowered.functions.emplace_back(function);
  for (Function &function : lowered.functions) {
    std::map<const Variable *, const Variable *> variables;
    forEachStatement(function.body, [&](Statement &each) {
      if (const Variable *original = each.variable; original && original->space == Space::Private)
        each.variable = variables[original] = &lowered.locals.emplace_back(*original);
    });
    forEachExpression(function.body, [&](Expression &each) {
      if (each.function)
        each.function = functions.at(each.function);
      if (const auto copy = variables.find(each.variable); copy != variables.end())
        each.variable = copy->second;
    });
  }
  return lowered;
}

bool exchangesValues(const Expression &expression) {
  const Collective *collective = findCollective(expression);
  return collective && !collective->resultName.empty();
}

/// Lanes hand on variables that only others have set, which an OpenCL compiler may take for
/// undefined behaviour and so for code that never runs.
void initialiseScalars(Function &function) {
  std::set<const Variable *> passed;
  forEachExpression(function.body, [&](const Expression &call) {
    if (call.function || exchangesValues(call))
      forEachExpression(call, [&](const Expression &each) { passed.insert(each.variable); });
  });
  forEachStatement(function.body, [&](Statement &each) {
    if (each.kind == Statement::Kind::Declare && !each.value && passed.contains(each.variable) &&
        each.variable->space == Space::Private && isScalar(each.variable->type))
      each.value = makeZero(each.variable->type);
  });
}

/// Only a kernel may declare local memory, so its callees take a pointer to it.
void passLanes(const Module &module, Lowered &lowered) {
  const FunctionsWith users(lowered.functions, exchangesValues);
  const Type slot = unsignedType(64);
  for (Function &function : lowered.functions) {
    if (!users.contains(function))
      continue;
    initialiseScalars(function);
    Variable &lanes = Locals(module, function, lowered.locals).add("lanes", pointerTo(slot));
    lanes.isChanged = false;
    if (function.isKernel) {
      lanes.type = arrayOf(slot, function.maxThreads ? function.maxThreads : LargestBlock);
      lanes.space = Space::Shared;
      function.body.insert(function.body.begin(), makeDeclare(lanes))->comments.after =
          "// for shuffles and votes";
    } else {
      function.parameters.push_back(&lanes);
    }
    forEachExpression(function.body, [&](Expression &call) {
      if (!users.matches(call))
        return;
      if (call.text == "__activemask")
        call = makeBallot(makeBool(true));
      call.operands.push_back(makeCast(makeVariable(lanes), pointerTo(slot)));
    });
  }
}

void lowerTrap(Expression &call, std::vector<Note> &notes) {
  if (call.kind != Expression::Kind::Intrinsic || call.text != "__trap")
    return;
  notes.push_back({Note::Kind::Warning, call.place, call.text,
                   "__trap is a failed assert, after which the work-item goes on"});
  call = makeAssert(makeBool(false), call.place);
}

} // namespace

Lowered lower(const Module &module) {
  Lowered lowered = copyFunctions(module);
  synchroniseVolatileStores(module, lowered);
  predicateCollectives(module, lowered);
  passLanes(module, lowered);
  lowered.preamble = workAroundPocl(lowered.functions);
  for (Function &function : lowered.functions)
    forEachExpression(function.body, [&](Expression &each) {
      lowerHalf(each);
      lowerTrap(each, lowered.notes);
    });
  return lowered;
}

} // namespace opencuda::migrate::opencl
