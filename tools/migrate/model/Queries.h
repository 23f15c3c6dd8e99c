// Questions about a CudaProgram that several targets ask.
#pragma once

#include "tools/migrate/model/CudaProgram.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace opencuda::migrate {

/// Null if no source defines it.
inline const Function::Declaration *definitionOf(const Function &function) {
  for (const Function::Declaration &declaration : function.declarations)
    if (!declaration.body.empty())
      return &declaration;
  return nullptr;
}

/// The innermost function whose declaration holds the span.
inline std::optional<FunctionId> functionAt(const CudaProgram &program, Span span) {
  std::optional<FunctionId> found;
  Span innermost;
  for (FunctionId id = 0; id < program.functions.size(); ++id)
    for (const Function::Declaration &declaration : program.functions[id].declarations)
      if (declaration.span.contains(span) && (!found || innermost.contains(declaration.span))) {
        found = id;
        innermost = declaration.span;
      }
  return found;
}

/// In the order of the text.
inline std::vector<const Use *> usesIn(const CudaProgram &program, Span span) {
  std::vector<const Use *> uses;
  for (auto use = llvm::partition_point(
           program.uses, [&](const Use &use) { return use.span < Span{span.file, span.begin, 0}; });
       use != program.uses.end() && use->span.file == span.file && use->span.begin < span.end;
       ++use)
    if (span.contains(use->span))
      uses.push_back(&*use);
  return uses;
}

/// `start`, and all that it calls directly or through others.
inline std::set<FunctionId> withCallees(const CudaProgram &program, FunctionId start) {
  std::set<FunctionId> found{start};
  for (std::vector<FunctionId> pending{start}; !pending.empty();) {
    const FunctionId next = pending.back();
    pending.pop_back();
    for (const Function::CallSite &site : program.functions[next].calls)
      if (found.insert(site.callee).second)
        pending.push_back(site.callee);
  }
  return found;
}

/// `functions`, and all that call one of them directly or through others.
inline std::set<FunctionId> withCallers(const CudaProgram &program,
                                        std::set<FunctionId> functions) {
  const auto callsOne = [&](const Function::CallSite &site) {
    return functions.contains(site.callee);
  };
  for (size_t known = 0; std::exchange(known, functions.size()) != functions.size();)
    for (FunctionId id = 0; id < program.functions.size(); ++id)
      if (llvm::any_of(program.functions[id].calls, callsOne))
        functions.insert(id);
  return functions;
}

/// Whether the program can get to it. What cannot should not stop the output from building.
inline bool isLive(const CudaProgram &program, const Use &use) {
  return !use.isSkipped && (!use.function || program.functions[*use.function].isReachable);
}

} // namespace opencuda::migrate
