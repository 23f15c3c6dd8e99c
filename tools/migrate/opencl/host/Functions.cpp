// What leaves the host files: code that only a device runs, and code that nothing runs.
#include "tools/migrate/mappings/Mappings.h"
#include "tools/migrate/opencl/host/Host.h"
#include "tools/migrate/opencl/host/Names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace opencuda::migrate::opencl {
namespace {

using llvm::StringRef;
using Side = Function::Side;
using Functions = std::set<FunctionId>;

bool isUntranslatable(const Host &host, const Use &use) {
  return !use.isSkipped && !host.isGone(use.span) && !findHostName(use);
}

/// Calls `visit` with the caller and the callee of each call that is left.
template <class Visit> void forEachCall(const Host &host, Visit visit) {
  for (const auto &[id, function] : llvm::enumerate(host.program.functions))
    for (const Function::CallSite &site : function.calls)
      if (!host.isGone(site.call.span))
        visit(FunctionId(id), site.callee);
}

Functions reachedByHost(const Host &host) {
  Functions reached;
  for (const auto &[id, function] : llvm::enumerate(host.program.functions))
    if (function.side == Side::Host)
      reached.insert(id);
  for (size_t before = 0; std::exchange(before, reached.size()) != reached.size();)
    forEachCall(host, [&](FunctionId caller, FunctionId callee) {
      if (reached.contains(caller) && host.program.functions[callee].side == Side::HostDevice)
        reached.insert(callee);
    });
  return reached;
}

/// With those that are marked for both sides, but that the host neither calls nor could compile.
Functions deviceOnly(const Host &host) {
  const Functions reached = reachedByHost(host);
  Functions result;
  const auto add = [&](FunctionId id) {
    if (host.program.functions[id].side != Side::Kernel && !reached.contains(id))
      result.insert(id);
  };
  for (const auto &[id, function] : llvm::enumerate(host.program.functions))
    if (function.side == Side::Device)
      add(id);
  for (const Use &use : host.program.uses)
    if (use.function && isUntranslatable(host, use))
      add(*use.function);
  for (size_t before = 0; std::exchange(before, result.size()) != result.size();)
    forEachCall(host, [&](FunctionId caller, FunctionId callee) {
      if (result.contains(callee))
        add(caller);
    });
  return result;
}

/// The captures become explicit, so that every compiler lays them out as the kernel expects.
std::string captureList(const Host &host, Span lambda, llvm::ArrayRef<Span> written,
                        const device::Record &closure) {
  std::vector<std::string> captures;
  for (const Span capture : written)
    if (const StringRef text = host.text(capture).trim(); !text.empty() && text != "=")
      captures.push_back(text.str());
  for (const auto &field :
       llvm::drop_begin(closure.fields, std::min(captures.size(), closure.fields.size())))
    captures.push_back(host.text(lambda).contains(field.name) ? field.name : "this");
  return llvm::join(captures, ", ");
}

void rewriteLambda(Host &host, const Function &lambda, bool isDeviceOnly) {
  const Function::Declaration &declaration = lambda.declarations.front();
  const Span whole = declaration.span;
  const unsigned number = host.closures.size() + 1;
  const device::Record *closure = nullptr;
  for (const device::Record &record : host.program.device.records)
    if (record.place.file == whole.file && record.place.begin >= whole.begin &&
        record.place.begin < declaration.body.begin)
      host.closures[closure = &record] = number;
  const std::vector<Span> captures = host.listAt(whole.file, whole.begin);
  if (captures.empty())
    return;
  const Span list{whole.file, whole.begin, captures.back().end + 1};
  if (isDeviceOnly)
    host.replace({whole.file, list.end, whole.end}, " { /* in kernels.cl */ }");
  if (!closure)
    return;
  if (host.text(captures.front()).trim() == "&")
    host.rewriter.todo(list, "lambda", "a kernel takes a lambda that captures by reference");
  host.rewriter.replace(list, "ocl::closure<" + llvm::Twine(number) + ">([" +
                                  captureList(host, whole, captures, *closure) + "]");
  host.rewriter.insertAfter(whole, ")");
}

bool isTemplateArgument(const Host &host, const Function &function) {
  return function.isAddressTaken && llvm::any_of(host.kernels.kernels, [&](const Kernel &kernel) {
           return StringRef(kernel.function->cxxName).split('<').second.contains(function.name);
         });
}

/// The tree may write out a constructor, a destructor or a conversion where it is called.
bool mayBeWrittenOut(StringRef qualified) {
  const auto [scope, name] = qualified.rsplit("::");
  return qualified.contains("operator ") || name.starts_with("~") ||
         (!name.empty() && name == scope.substr(scope.rfind(':') + 1));
}

void removeFunction(Host &host, const Function &function) {
  for (const Function::Declaration &declaration : function.declarations) {
    const bool isDefinition = !declaration.body.empty();
    const bool isPrinted = llvm::any_of(host.program.device.functions, [&](const auto &each) {
      return declaration.span.contains(each.place) || declaration.name == each.place;
    });
    if (isDefinition && !isPrinted && !mayBeWrittenOut(function.name) &&
        !host.isGone(declaration.span))
      host.reportOnly.push_back({Note::Kind::Warning, declaration.name, function.name,
                                 function.name + " is left out, since no kernel calls it"});
    if (!isTemplateArgument(host, function))
      host.moveToKernels(declaration.span);
    else if (isDefinition)
      host.replace(declaration.body, "{ ocl::stop(\"only kernels.cl has this function\"); }");
  }
}

bool isInDeviceFunction(const Host &host, const Function &lambda) {
  return llvm::any_of(host.program.functions, [&](const Function &outer) {
    return &outer != &lambda && outer.side != Side::Host &&
           llvm::any_of(outer.declarations, [&](const Function::Declaration &each) {
             return each.body.contains(lambda.declarations.front().span);
           });
  });
}

/// Returns whether the function itself is gone, so that its callers cannot stay either.
bool disable(Host &host, const Function &function, Span cause, const std::string &why) {
  const bool isInBody = llvm::any_of(function.declarations, [&](const auto &declaration) {
    return !declaration.body.empty() &&
           (!declaration.span.contains(cause) || declaration.body.contains(cause));
  });
  for (const Function::Declaration &declaration : function.declarations) {
    if (!isInBody)
      host.remove(declaration.span);
    else if (!declaration.body.empty() && !host.isGone(declaration.body))
      host.replace(declaration.body, "{ ocl::stop(" + quoted(why) + "); }");
  }
  host.reportOnly.push_back({Note::Kind::Warning, cause, function.name,
                             function.name + " is left out, since nothing calls it and " + why});
  return !isInBody;
}

} // namespace

void removeDeviceFunctions(Host &host) {
  const Functions leaving = deviceOnly(host);
  for (const auto &[id, function] : llvm::enumerate(host.program.functions)) {
    if (function.isLambda && !function.declarations.empty()) {
      if (!isInDeviceFunction(host, function))
        rewriteLambda(host, function, leaving.contains(id));
    } else if (leaving.contains(id)) {
      removeFunction(host, function);
    }
  }
}

void removeDeviceLeftovers(Host &host) {
  static const llvm::Regex macro("^[ \t]*#[ \t]*define[ \t]+([[:alnum:]_]+)");
  for (const Use &use : host.program.uses) {
    if (use.span.empty() || !isUntranslatable(host, use))
      continue;
    const Span lines = host.linesOf(use.span);
    llvm::SmallVector<StringRef> found;
    if (!use.statement.empty() &&
        (use.kind == Use::Kind::Namespace || StringRef(use.name).starts_with("cooperative_groups")))
      host.remove(use.statement);
    else if (!use.isInHostCode && macro.match(host.text(lines), &found) &&
             !host.mentions(found[1], lines))
      host.moveToKernels(lines);
  }
}

void disableUnreachable(Host &host) {
  const auto &functions = host.program.functions;
  const auto isIdle = [&](FunctionId id) {
    return !functions[id].isReachable && functions[id].side != Side::Kernel &&
           !functions[id].isLambda;
  };
  std::map<FunctionId, std::string> removed;
  for (const Use &use : host.program.uses) {
    if (!use.function || !isIdle(*use.function) || !isUntranslatable(host, use))
      continue;
    const std::string why = noCounterpart(use.name, "OpenCL");
    if (disable(host, functions[*use.function], use.span, why))
      removed[*use.function] = why;
  }
  for (const auto &[id, function] : llvm::enumerate(functions))
    for (const Function::CallSite &site : function.calls)
      if (removed.contains(site.callee) && isIdle(id) && !removed.contains(id) &&
          !host.isGone(site.call.span))
        disable(host, function, site.call.span, removed.at(site.callee));
}

} // namespace opencuda::migrate::opencl
