// In place of each kernel, a function of the same name enqueues it. The compiler thus still deduces
// template arguments, picks overloads and converts arguments as it did for the launch.
#include "driver/migrate/opencl/host/Host.h"
#include "driver/migrate/opencl/host/Names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

namespace opencuda::migrate::opencl {
namespace {

using llvm::StringRef;
using Declaration = Function::Declaration;

/// With the types' names that the host program has.
std::string renamedTypes(StringRef text) {
  std::string result;
  while (!text.empty()) {
    const StringRef word =
        text.take_front(std::max<size_t>(text.take_while(isWordLetter).size(), 1));
    const auto row = word.starts_with("half") ? std::nullopt : findHostName(word);
    result += row && !row->to.empty() && !StringRef(result).ends_with(":") ? row->to : word;
    text = text.substr(word.size());
  }
  return result;
}

/// For ocl::Instance::is. Compilers do not agree on the names of lambdas, so those become `?`.
std::string instanceName(const device::Function &kernel) {
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(kernel.mangledName.c_str()))
    return kernel.cxxName;
  const std::unique_ptr<char, decltype(&free)> name(demangler.getFunctionName(nullptr, nullptr),
                                                    free);
  const auto [qualified, list] = StringRef(name.get()).split('<');
  std::vector<std::string> arguments(1);
  int depth = 0;
  for (const char letter : list.drop_back(!list.empty())) {
    depth += StringRef("<(").contains(letter) - StringRef(">)").contains(letter);
    if (letter == ',' && depth == 0)
      arguments.emplace_back();
    else
      arguments.back() += letter;
  }
  for (std::string &argument : arguments) {
    const StringRef text = StringRef(argument).trim();
    argument = text.contains("'lambda") || text.contains("$_") ? "?" : renamedTypes(text);
  }
  StringRef base = qualified.substr(qualified.rfind(':') + 1);
  base.consume_front("__device_stub__");
  return (base + "<" + llvm::join(arguments, ", ") + ">").str();
}

void addClosures(const Host &host, const device::Type &type, std::set<unsigned> &numbers) {
  if (!type.record)
    return;
  if (const auto found = host.closures.find(type.record); found != host.closures.end())
    numbers.insert(found->second);
  for (const device::Record::Field &field : type.record->fields)
    addClosures(host, field.type, numbers);
}

class Stub {
public:
  Stub(Host &host, const Function &function, const Declaration &declaration)
      : host_(host), function_(function), declaration_(declaration), launch_(freeName("launch")),
        instance_(freeName("instance")) {}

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
      lines.push_back("const ocl::Launch &" + launch_ + " = *ocl::currentLaunch;");
    if (!function_.isTemplate && instances.size() == 1)
      lines.push_back(enqueue(*instances.front()));
    else
      llvm::append_range(lines, choice(instances, indent));
    host_.replace(declaration_.body, "{\n" + indent + llvm::join(lines, "\n" + indent) + "\n}");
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

  std::string enqueue(const Kernel &kernel) {
    if (!kernel.whyMissing.empty())
      return "ocl::stop(" + quoted(kernel.whyMissing) + ");";
    std::vector<std::string> arguments = arguments_;
    for (const HiddenParameter &hidden : kernel.hidden)
      arguments.push_back(hiddenArgument(hidden));
    return "ocl::enqueueKernel(" + quoted(kernel.name) + ", " + launch_ + ", {" +
           llvm::join(arguments, ", ") + "});";
  }

  std::string condition(const device::Function &kernel) const {
    const StringRef name = kernel.cxxName;
    if (!function_.isTemplate)
      return "strcmp(__func__, " + quoted(name.substr(name.rfind(':') + 1)) + ") == 0";
    std::set<unsigned> closures;
    for (const device::Variable *parameter : kernel.parameters)
      addClosures(host_, parameter->type, closures);
    std::string result = instance_ + ".is(" + quoted(instanceName(kernel)) + ")";
    for (const unsigned number : closures)
      result += " && " + instance_ + ".takesClosure(" + std::to_string(number) + ")";
    return result;
  }

  /// For a template or a macro, which made any number of kernels of this text.
  std::vector<std::string> choice(llvm::ArrayRef<const Kernel *> instances,
                                  const std::string &indent) {
    std::vector<std::string> lines{"const ocl::Instance " + instance_ + "([] {});"};
    std::set<std::string> conditions;
    for (const Kernel *kernel : instances) {
      const std::string test = condition(*kernel->function);
      if (!conditions.insert(test).second) {
        const std::string why =
            "the host cannot tell two instances of " + function_.name + " apart";
        host_.rewriter.todo(declaration_.name, function_.name, why);
        return {"ocl::stop(" + quoted(why) + ");"};
      }
      lines.push_back((conditions.size() > 1 ? "else if (" : "if (") + test + ")");
      lines.push_back(indent + enqueue(*kernel));
    }
    if (!instances.empty())
      lines.emplace_back("else");
    lines.push_back((instances.empty() ? "" : indent) + instance_ + ".missing();");
    return lines;
  }

  Host &host_;
  const Function &function_;
  const Declaration &declaration_;
  /// The names of its own variables.
  std::string launch_, instance_;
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
