// CUDA's names and headers in the host code.
#include "tools/migrate/mappings/Mappings.h"
#include "tools/migrate/model/Queries.h"
#include "tools/migrate/opencl/host/Host.h"
#include "tools/migrate/opencl/host/Names.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::migrate::opencl {
namespace {

using llvm::StringRef;

StringRef textBefore(const Host &host, Span span) {
  return host.fileText(span).take_front(span.begin).rtrim();
}

/// The arguments in the parentheses that follow the name, by their spelling alone.
std::vector<Span> spelledArguments(const Host &host, const Use &use) {
  const StringRef all = host.fileText(use.span);
  const size_t open = all.find_first_not_of(" \t\r\n\\", use.span.end);
  if (use.span.empty() || !all.substr(open).starts_with("("))
    return {};
  return host.listAt(use.span.file, open);
}

/// Those that are written. The analysis knows best, unless a macro supplies some of them.
std::vector<Span> argumentsOf(const Host &host, const Use &use) {
  if (!use.call)
    return spelledArguments(host, use);
  std::vector<Span> spans;
  for (const Argument &argument : use.call->arguments)
    spans.push_back(argument.span);
  while (!spans.empty() && spans.back().empty())
    spans.pop_back();
  const auto isApart = [&](Span left, Span right) {
    return left.empty() || left.file != right.file || left.end > right.begin ||
           !host.text({left.file, left.end, right.begin}).ltrim().starts_with(",");
  };
  if (std::ranges::adjacent_find(spans, isApart) == spans.end() && spans.size() > 1)
    return spans;
  return spelledArguments(host, use);
}

/// From the name to the closing parenthesis, if there is one.
Span wholeOf(const Host &host, const Use &use) {
  if (use.call && use.call->span.contains(use.span))
    return use.call->span;
  const std::vector<Span> arguments = spelledArguments(host, use);
  return {use.span.file, use.span.begin,
          arguments.empty() ? use.span.end : arguments.back().end + 1};
}

void removeHint(Host &host, const Use &use) {
  const bool takesArguments = use.kind == Use::Kind::Function || use.call ||
                              use.name == "__launch_bounds__" || use.name == "__maxnreg__";
  Span whole = takesArguments ? wholeOf(host, use) : use.span;
  if (use.kind != Use::Kind::Function)
    return host.remove(whole);
  const StringRef before = textBefore(host, whole);
  const bool isStatement = host.fileText(whole).substr(whole.end).starts_with(";") &&
                           !before.empty() && StringRef(";{}").contains(before.back());
  if (isStatement) {
    ++whole.end;
    return host.remove(whole);
  }
  const bool isResultUsed = !use.call || use.call->isResultUsed;
  host.replace(whole, (isResultUsed ? "CL_SUCCESS" : "(void)0") + (" /* was " + use.name + " */"));
}

/// With the comma before it. A comment there is about the argument before, and stays.
void dropArgument(Host &host, Span previous, Span argument) {
  const StringRef gap = host.text({argument.file, previous.end, argument.begin});
  if (!gap.contains('/'))
    return host.replace({argument.file, previous.end, argument.end}, "");
  const unsigned comma = previous.end + gap.find(',');
  host.replace({argument.file, comma, comma + 1}, "");
  host.replace(argument, "");
}

void dropArguments(Host &host, const Use &use, StringRef dropped) {
  const std::vector<Span> arguments = argumentsOf(host, use);
  const bool isVariadic = use.call && llvm::any_of(use.call->arguments, [](const Argument &each) {
                            return each.isPack;
                          });
  if ((arguments.empty() || isVariadic) && !use.isSkipped)
    return host.rewriter.todo(use.span, use.name,
                              use.name + " takes an argument that its counterpart does not, and "
                                         "the arguments are not written here");
  for (const char digit : dropped)
    if (const size_t index = digit - '0'; index < arguments.size())
      dropArgument(host, arguments[index - 1], arguments[index]);
}

/// The counterparts are templates, which take the argument with its own type.
void dropCast(Host &host, const Use &use, StringRef counterpart) {
  if (!use.call || use.call->arguments.empty())
    return;
  const Argument &first = use.call->arguments.front();
  const StringRef type = first.type;
  const bool isKernel = use.name == "cudaLaunchKernel";
  const bool isAllocated =
      (counterpart.starts_with("ocl::svmAlloc") || counterpart == "ocl::kernelPointer") &&
      type.ends_with("**");
  if (isKernel && type.ends_with("void *"))
    host.rewriter.todo(use.span, use.name,
                       "cudaLaunchKernel is given a pointer that has lost the kernel's type");
  else if ((isKernel || isAllocated) && first.core != first.span && !first.core.empty() &&
           first.span.contains(first.core))
    host.rewriter.replace(first.span, "$0", {first.core});
}

/// C's `struct cudaDeviceProp` and `enum cudaError` lose their keyword.
Span withTag(const Host &host, const Use &use) {
  const StringRef before = textBefore(host, use.span);
  const StringRef word = before.substr(before.find_last_of(" \t\n(,<;{") + 1);
  if (use.kind != Use::Kind::Type || use.span.empty() || (word != "enum" && word != "struct"))
    return use.span;
  return {use.span.file, unsigned(before.size() - word.size()), use.span.end};
}

/// Only after a class key can `alignas` stand wherever __align__ does.
void rewriteAlignment(Host &host, const Use &use, StringRef keyword) {
  const StringRef before = textBefore(host, use.span);
  if (before.ends_with("struct") || before.ends_with("class") || before.ends_with("union"))
    return host.rewriter.replace(use.span, keyword);
  host.rewriter.replace(use.span, "__attribute__((aligned");
  host.rewriter.insertAfter(wholeOf(host, use), "))");
}

void rewriteUse(Host &host, const Use &use, const HostName &row) {
  if (!row.header.empty() && !use.isSkipped)
    host.headers.insert(row.header);
  if (!row.caveat.empty() && isLive(host.program, use))
    host.rewriter.warn(use.span, use.name, use.name + " " + row.caveat);
  if (row.to == hint)
    return removeHint(host, use);
  if (use.name == "__align__")
    return rewriteAlignment(host, use, row.to);
  if (use.isAmbiguous && !row.to.empty())
    return host.rewriter.todo(use.span, use.name,
                              use.name + " is CUDA's in only some uses of this code");
  if (!row.to.empty())
    host.rewriter.replace(withTag(host, use), row.to);
  if (!row.dropped.empty())
    dropArguments(host, use, row.dropped);
  dropCast(host, use, row.to);
}

/// `#ifdef CURAND_H_` is right to fail from now on.
bool asksForLibrary(const Host &host, const Use &use) {
  return use.kind == Use::Kind::Macro && !familyOf(use.name).empty() &&
         host.text(host.linesOf(use.span)).ltrim(" \t#").starts_with("if") &&
         (textBefore(host, use.span).ends_with("def") ||
          textBefore(host, use.span).rtrim("( ").ends_with("defined"));
}

std::string includeLines(const Host &host, const File &file) {
  std::string lines = "#include \"ocl.h\"";
  for (const StringRef header : host.headers)
    if (header != mathHeader || file.kind == File::Kind::CudaSource)
      lines += ("\n#include \"" + header + "\"").str();
  const auto isUsed = [&](StringRef macro) {
    return llvm::any_of(host.program.uses, [&](const Use &use) {
      const auto row = findHostName(use.name);
      return row && row->to == macro && !host.isGone(use.span);
    });
  };
  if (isUsed(sourceMacro) && file.kind == File::Kind::CudaSource)
    lines += ("\n#define " + sourceMacro + " 1").str();
  if (isUsed(versionMacro))
    lines += ("\n#define " + versionMacro + " " + llvm::Twine(host.program.cudaVersion)).str();
  return lines;
}

} // namespace

void rewriteUses(Host &host) {
  // A call comes before its arguments, some of which it may drop.
  for (const Use &use : host.program.uses) {
    if (host.isGone(use.span))
      continue;
    const bool isInC = host.program.files[use.span.file].kind == File::Kind::CSource;
    const bool isOfDeviceOnly = use.isInDeviceCode && !use.isInHostCode;
    if (isInC && !use.span.empty() && !use.isSkipped)
      host.rewriter.todo(use.span, use.name,
                         use.name + " is in a C source, and its counterpart needs C++");
    else if (use.span.empty() && isOfDeviceOnly)
      continue;
    else if (const auto row = findHostName(use))
      rewriteUse(host, use, *row);
    else if (!use.isSkipped && !isOfDeviceOnly && !asksForLibrary(host, use))
      host.rewriter.todo(use.span, use.name, noCounterpart(use.name, "OpenCL"));
  }
}

void rewriteIncludes(Host &host) {
  std::set<FileId> served;
  for (const auto &[id, file] : llvm::enumerate(host.program.files))
    if (file.kind == File::Kind::CudaSource) {
      host.rewriter.addPreamble(id, includeLines(host, file));
      served.insert(id);
    }
  for (const Include &include : host.program.includes) {
    const Span line = include.directive;
    if (!include.isCuda || include.isSkipped || host.isGone(line))
      continue;
    if (served.insert(line.file).second)
      host.replace(line, includeLines(host, host.program.files[line.file]));
    else
      host.remove(line);
  }
}

} // namespace opencuda::migrate::opencl
