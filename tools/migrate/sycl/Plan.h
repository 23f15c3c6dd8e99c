// What CUDA gives every device function and SYCL does not: the work-item, local memory and global
// variables. The plan says which function needs which, and how it gets there.
#pragma once

#include "tools/migrate/sycl/Queries.h"

#include <map>
#include <set>

namespace opencuda::migrate::sycl {

struct Needs {
  bool item = false;
  /// Of 32 work-items.
  bool subGroups = false;
  bool dynamicMemory = false;
  std::set<VariableId> variables;

  bool operator==(const Needs &) const = default;
};

struct FunctionPlan {
  /// Itself, or the device function that this lambda is written in.
  FunctionId owner = 0;
  /// Whether every call of it can be given more arguments.
  bool takesArguments = false;
  Needs needs;
  unsigned dimensions = 1;
  /// Whether its item is a flat_item.
  bool isFlat = false;
  /// What it calls each variable that it needs, and the declaration that it receives it by.
  std::map<VariableId, std::string> names, types;
  /// The globals that it leads to and that come by an extension.
  std::set<VariableId> published;
};

enum class Storage {
  /// The kernel provides it, and hands it to the functions that need it.
  Passed,
  /// A const global, which SYCL lets kernels read.
  Constant,
  /// An extension of DPC++ gets it to a function that it cannot be handed to.
  Extension,
  Impossible,
};

struct Plan {
  const FunctionPlan &of(FunctionId function) const { return functions[functions[function].owner]; }
  /// "sycl::nd_item<2>"
  std::string itemType(FunctionId function) const;

  std::vector<FunctionPlan> functions;
  std::vector<Storage> storage;
  /// If not, all of it comes from an extension, since a launch gives one piece of memory.
  bool passesDynamicMemory = true;
  /// Names that device code does not use yet.
  std::string item, launch, handler, dynamicMemory;
  /// For what is declared outside any function.
  unsigned dimensions = 1;
};

Plan makePlan(const CudaProgram &program);

} // namespace opencuda::migrate::sycl
