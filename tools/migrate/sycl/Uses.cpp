// Each mention of CUDA, but for the indices of a thread.
#include "tools/migrate/sycl/Context.h"
#include "tools/migrate/sycl/Tables.h"

#include <llvm/Support/Regex.h>

namespace opencuda::migrate::sycl {
namespace {

using Kind = Use::Kind;

void translateAlignment(Context &context, const Use &use) {
  const StringRef before = textBefore(context.program, use.span);
  if (before.ends_with("struct") || before.ends_with("class") || before.ends_with("union"))
    return context.rewriter.replace(use.span, "alignas");
  context.rewriter.replace(use.span, "__attribute__((aligned");
  context.rewriter.insertAfter(use.call->span, "))");
}

bool translateName(Context &context, const Use &use) {
  const Mapping *row = findName(use.name);
  if (!row || (use.kind == Kind::Function && use.isInDeviceCode && !use.isInHostCode))
    return false;
  static const llvm::Regex isTested(R"((ifn?def|defined *\(?)$)");
  const StringRef before = textBefore(context.program, use.span);
  const StringRef line = before.substr(before.rfind('\n') + 1);
  if (use.name == "__CUDA_ARCH__" && isTested.match(line))
    context.rewriter.replace(use.span, "__SYCL_DEVICE_ONLY__");
  else if (row->to.empty() && (isTested.match(line) || line.ends_with("define")))
    return true;
  else if (row->to.empty())
    context.rewriter.remove(use.call && !use.call->span.empty() ? use.call->span : use.span);
  else
    context.rewriter.replace(use.span, row->to);
  context.addCaveat(use, *row);
  return true;
}

bool translateProperty(Context &context, const Use &use) {
  const Mapping *attribute = findRow(deviceAttributes(), use.name);
  if (attribute)
    context.rewriter.replace(use.span, "&opencuda::device_properties::" + attribute->to);
  else if (scopeOf(use.name) != "cudaDeviceProp")
    return false;
  const Mapping *row = findRow(properties(), attribute ? attribute->to : unqualified(use.name));
  if (row)
    context.addCaveat(use, *row);
  return row;
}

/// The support header has these as they are.
bool keepsName(const Use &use) {
  StringRef name = use.kind == Kind::Field ? scopeOf(use.name) : StringRef(use.name);
  name.consume_front("make_");
  return isVectorName(name) || (use.kind == Kind::Field && name == "dim3");
}

/// Of a library's header, which the output rightly finds to be missing.
bool isIncludeGuard(const Use &use) {
  return use.kind == Kind::Macro && !findName(use.name) &&
         StringRef(use.name).rtrim('_').ends_with("_H");
}

bool translate(Context &context, const Use &use) {
  if (use.kind == Kind::Builtin || keepsName(use) || isIncludeGuard(use))
    return true;
  if (StringRef(use.name).starts_with("cooperative_groups"))
    return translateGroups(context, use);
  if (use.name == "__align__" && use.call) {
    translateAlignment(context, use);
    return true;
  }
  // `using std::sqrt;`
  if (!use.statement.empty() && context.program.text(use.span).starts_with("std::"))
    return true;
  return translateName(context, use) || translateProperty(context, use) ||
         translateMath(context, use) || translateCall(context, use);
}

/// Whether the group that a call is about is a block, in every instance of a template.
bool isAboutBlock(const CudaProgram &program, const Use &use) {
  return llvm::all_of(usesIn(program, use.span), [](const Use *each) {
    return each->call && each->call->object.empty() && !each->call->arguments.empty()
               ? StringRef(each->call->arguments[0].writtenType).ends_with("thread_block")
               : scopeOf(each->name).ends_with("thread_block");
  });
}

} // namespace

bool translateGroups(Context &context, const Use &use) {
  if (!use.statement.empty() && use.kind == Kind::Namespace)
    context.rewriter.remove(use.statement);
  if (use.kind == Kind::Namespace)
    return true;
  std::string key = groupKeyOf(use.name);
  const bool isGrid = StringRef(use.name).contains("grid_group") ||
                      (use.call && llvm::any_of(use.call->arguments, [](const Argument &argument) {
                         return StringRef(argument.writtenType).ends_with("grid_group");
                       }));
  if (StringRef(key).ltrim('.') == "sync" && isGrid)
    return false;
  if (StringRef(key).ltrim('.') == "sync" && isAboutBlock(context.program, use))
    key = "block.sync";
  const Mapping *row = findRow(groups(), key);
  if (!row)
    return false;
  if (row->to.contains("opencuda::"))
    context.headers[use.span.file].insert("sycl_groups.h");
  // A tile's size is a constant, which needs no object.
  const bool isStatic = use.call && use.call->object.empty() && key.front() == '.';
  if (!use.statement.empty())
    context.rewriter.remove(use.statement);
  else if (!row->to.empty() && !isStatic)
    applyRows(context, use, groups(), key);
  return true;
}

void translateUses(Context &context) {
  for (const Use &use : context.program.uses)
    if (!translate(context, use))
      context.refuse(use);
}

} // namespace opencuda::migrate::sycl
