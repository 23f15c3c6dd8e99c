// In place of each kernel, a function of the same name enqueues it. The compiler thus still deduces
// template arguments, picks overloads and converts arguments as it did for the launch.
#include "tools/migrate/opencl/host/Host.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace opencuda::migrate::opencl {
namespace {

using llvm::StringRef;
using Declaration = Function::Declaration;

constexpr size_t lineWidth = 100;

/// As many on a line as fit; later lines line up with the first.
std::string listAfter(const std::string &head, llvm::ArrayRef<std::string> items,
                      StringRef indent) {
  std::string oneLine = head + "{" + llvm::join(items, ", ") + "}";
  if (indent.size() + oneLine.size() + strlen(");") <= lineWidth)
    return oneLine;
  const std::string margin = indent.str() + std::string(head.find('(') + 1, ' ');
  std::string result = StringRef(head).rtrim().str(), line = margin + "{";
  for (const std::string &item : items) {
    if (line.size() + item.size() + strlen("});") > lineWidth && &item != items.begin())
      result += "\n" + StringRef(std::exchange(line, margin + " ")).rtrim().str();
    line += item + (&item == &items.back() ? "" : ", ");
  }
  return result + "\n" + line + "}";
}

class Stub {
public:
  Stub(Host &host, const Function &function, const Declaration &declaration)
      : host_(host), function_(function), declaration_(declaration), launch_(freeName("launch")) {}

  /// It is the first parameter, unless the function must keep its type.
  void addLaunchParameter() {
    const Span list = declaration_.parameterList;
    const std::string parameter = "(ocl::Launch " + launch_;
    if (declaration_.parameters.empty() || list.empty())
      return host_.rewriter.replace(list, parameter + ")");
    const bool endsLine = StringRef("\r\n").contains(host_.text(list)[1]);
    host_.rewriter.replace({list.file, list.begin, list.begin + 1},
                           parameter + (endsLine ? "," : ", "));
  }

  void replaceBody(llvm::ArrayRef<const Kernel *> instances) {
    nameArguments();
    const std::string indent = indentation();
    std::vector<std::string> lines;
    if (host_.keepsKernelTypes)
      lines.push_back(indent + "const ocl::Launch &" + launch_ + " = *ocl::currentLaunch;");
    static const llvm::Regex specialisation("^template *< *>");
    if (instances.size() == 1 &&
        (!function_.isTemplate || specialisation.match(host_.text(declaration_.span))))
      lines.push_back(enqueue(*instances.front(), indent));
    else
      llvm::append_range(lines, choice(instances, indent));
    host_.replace(declaration_.body, "{\n" + llvm::join(lines, "\n") + "\n}");
  }

private:
  std::string freeName(std::string name) const {
    const auto isNamed = [&](Span each) { return host_.text(each) == name; };
    while (llvm::any_of(function_.declarations, [&](const Declaration &each) {
      return llvm::any_of(each.parameterNames, isNamed) || isNamed(each.name);
    }))
      name += '_';
    return name;
  }

  /// One level, as the kernel's body has it.
  std::string indentation() const {
    const StringRef body = host_.text(declaration_.body);
    const auto indentOf = [](StringRef line) {
      return line.take_while([](char letter) { return letter == ' ' || letter == '\t'; });
    };
    const size_t outer = indentOf(body.rsplit('\n').second).size();
    for (const StringRef line : llvm::drop_begin(llvm::split(body, '\n')))
      if (indentOf(line).size() > outer && !line.trim().empty())
        return indentOf(line).substr(outer).str();
    return "  ";
  }

  void nameArguments() {
    for (const auto &[index, parameter] : llvm::enumerate(declaration_.parameters)) {
      const Span written = declaration_.parameterNames[index];
      const StringRef type = host_.text(parameter).split('=').first.rtrim();
      std::string name = host_.text(written).str();
      if (written.empty()) {
        name = "unused" + std::to_string(index);
        host_.rewriter.insertAfter(
            {parameter.file, parameter.begin, parameter.begin + unsigned(type.size())}, " " + name);
      }
      // A reference is a pointer to the kernel.
      const bool isReference = type.substr(type.rfind('>') + 1).contains('&');
      arguments_.push_back((isReference ? "&" : "") + name + (type.contains("...") ? "..." : ""));
    }
  }

  std::string hiddenArgument(const HiddenParameter &hidden) {
    if (hidden.variable)
      return variableArgument(host_, *hidden.variable);
    return hidden.kind == HiddenParameter::Kind::AssertFlag ? "ocl::assertFlag()"
                                                            : launch_ + ".local()";
  }

  std::string enqueue(const Kernel &kernel, StringRef indent) {
    if (!kernel.whyMissing.empty())
      return indent.str() + "ocl::stop(" + quoted(kernel.whyMissing) + ");";
    std::vector<std::string> arguments = arguments_;
    for (const HiddenParameter &hidden : kernel.hidden)
      arguments.push_back(hiddenArgument(hidden));
    const std::string head = "ocl::enqueueKernel(" + quoted(kernel.name) + ", " + launch_ + ", ";
    return indent.str() + listAfter(head, arguments, indent) + ");";
  }

  /// For a template or a macro, which made any number of kernels of this text.
  std::vector<std::string> choice(llvm::ArrayRef<const Kernel *> instances,
                                  const std::string &indent) {
    const std::string instance = freeName("instance");
    const auto tests = testsOfInstances(host_, declaration_, instances, instance);
    if (!tests) {
      const std::string why = "the host cannot tell two instances of " + function_.name + " apart";
      host_.rewriter.todo(declaration_.name, function_.name, why);
      return {indent + "ocl::stop(" + quoted(why) + ");"};
    }
    std::vector<std::string> lines;
    if (tests->needsInstance)
      lines.push_back(indent + "const ocl::Instance " + instance + "([] {});");
    for (const auto &[index, kernel, condition] : llvm::enumerate(instances, tests->conditions)) {
      lines.push_back(
          (llvm::Twine(indent) + (index ? "else if (" : "if (") + condition + ")").str());
      lines.push_back(enqueue(*kernel, indent + indent));
    }
    if (!instances.empty())
      lines.push_back(indent + "else");
    lines.push_back(indent + (instances.empty() ? "" : indent) +
                    "ocl::noKernelFor(__PRETTY_FUNCTION__);");
    return lines;
  }

  Host &host_;
  const Function &function_;
  const Declaration &declaration_;
  /// The name of its ocl::Launch.
  std::string launch_;
  std::vector<std::string> arguments_;
};

/// Of every function that has this text.
std::vector<const Kernel *> instancesOf(const Host &host, Span body) {
  std::vector<const Kernel *> instances;
  for (const Kernel &kernel : host.kernels.kernels)
    if (llvm::any_of(host.program.functions, [&](const Function &function) {
          return llvm::is_contained(function.instances, kernel.function) &&
                 llvm::is_contained(
                     llvm::map_range(function.declarations,
                                     [](const Declaration &each) { return each.body; }),
                     body);
        }))
      instances.push_back(&kernel);
  return instances;
}

void rewriteDefinition(Host &host, const Function &function, const Declaration &definition) {
  const std::vector<const Kernel *> instances = instancesOf(host, definition.body);
  if (instances.empty() && function.isTemplate)
    host.rewriter.warn(definition.name, function.name,
                       function.name + " is not in kernels.cl, since nothing instantiates it");
  else if (instances.empty())
    host.rewriter.todo(definition.name, function.name,
                       function.name + " is not in kernels.cl, since no device's pass compiles it");
  Stub(host, function, definition).replaceBody(instances);
  const Span whole = host.withMovedComments(definition.span);
  if (whole != definition.span)
    host.replace({whole.file, whole.begin, definition.span.begin}, "");
}

} // namespace

void rewriteKernels(Host &host) {
  for (const Function &function : host.program.functions) {
    if (function.side != Function::Side::Kernel)
      continue;
    for (const Declaration &declaration : function.declarations) {
      if (!host.keepsKernelTypes)
        Stub(host, function, declaration).addLaunchParameter();
      if (!declaration.body.empty() && !host.isGone(declaration.body))
        rewriteDefinition(host, function, declaration);
    }
  }
}

} // namespace opencuda::migrate::opencl
