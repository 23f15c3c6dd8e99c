// A kernel becomes a host function that submits its body, and a launch becomes a call of that. So
// C++ still converts the arguments, deduces templates, and finds a kernel in another source.
#include "tools/migrate/model/DeviceQueries.h"
#include "tools/migrate/sycl/Context.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace opencuda::migrate::sycl {
namespace {

using device::Expression;
using Side = Function::Side;

constexpr StringRef launchType = "const opencuda::launch &";

/// Whether a kernel may write to a parameter, which a lambda's capture does not allow.
bool mayChange(const device::Function &kernel, const device::Variable &parameter) {
  int changes = 0;
  const auto takesAddress = [&](const Expression &expression) {
    return expression.kind == Expression::Kind::AddressOf &&
           device::variableAt(expression.operands[0]) == &parameter;
  };
  device::forEachExpression(kernel.body, [&](const Expression &each) {
    const bool decays = each.kind == Expression::Kind::Cast && isArray(each.operands[0].type);
    changes += takesAddress(each) ||
               ((isWrite(each) || decays) && device::variableAt(each.operands[0]) == &parameter);
    if (each.kind != Expression::Kind::Call)
      return;
    for (const auto &[argument, receiver] : llvm::zip(each.operands, each.function->parameters))
      changes -= takesAddress(argument) && receiver->type.element().isConst;
  });
  return changes > 0;
}

class Kernel {
public:
  Kernel(Context &context, FunctionId id)
      : context_(context), program_(context.program), plan_(context.plan), id_(id),
        function_(program_.functions[id]), definition_(*definitionOf(function_)),
        step_(indentationOf(program_.files[definition_.span.file])),
        dimensions_("<" + std::to_string(plan_.of(id).dimensions) + ">") {}

  void translate() {
    memory_ = provideMemory(context_, id_);
    prologue_ = context_.prologues[id_];
    pinCaptures();
    copyChangedParameters();
    if (plan_.of(id_).isFlat && plan_.of(id_).needs.item) {
      memory_.captures.push_back(name("shape") + " = " + plan_.launch + ".local_range" +
                                 dimensions_ + "()");
      prologue_.insert(prologue_.begin(), plan_.itemType(id_) + " " + plan_.item + "(" +
                                              name("flat") + ", " + name("shape") + ");");
    }

    std::string text = "$0";
    const auto addLines = [&](unsigned depth, llvm::ArrayRef<std::string> lines) {
      for (const std::string &line : lines)
        text += "\n" + steps(depth) + escaped(line);
    };
    addLines(1, memory_.beforeSubmit);
    addLines(1, plan_.launch + ".submit([&](sycl::handler &" + plan_.handler + tag() + ") {");
    addLines(2, memory_.accessors);
    addLines(2, parallelFor());
    addLines(3, prologue_);
    const Span inside = insideOfBody();
    const StringRef firstLine = program_.text(inside).split('\n').first.trim(" \t\r\\");
    const bool startsOnItsLine = !firstLine.empty() && !firstLine.starts_with("//");
    text += indented(steps(2), (startsOnItsLine ? "\n" + step_ : "") + "$1");
    addLines(2, std::string("});"));
    addLines(1, std::string("});"));
    const Span whole{inside.file, definition_.span.begin, definition_.body.end};
    context_.rewriter.replace(whole, text + "\n}",
                              {{whole.file, whole.begin, definition_.body.begin + 1}, inside});
  }

private:
  std::string name(const std::string &wanted) const { return unusedName(program_, id_, wanted); }

  std::string steps(unsigned count) const {
    return llvm::join(std::vector<std::string>(count, step_), "");
  }

  Span insideOfBody() const {
    const StringRef body = program_.text(definition_.body);
    const StringRef code = body.drop_front().drop_back().rtrim(" \t\r\n\\").ltrim(" \t");
    const unsigned begin = definition_.body.begin + (code.data() - body.data());
    return {definition_.body.file, begin, unsigned(begin + code.size())};
  }

  /// The host's and the device's compilers must see a lambda capture the same, in one order.
  void pinCaptures() {
    const auto uses = usesIn(program_, definition_.body);
    if (llvm::none_of(uses, [](const Use *use) { return use->name == "__CUDA_ARCH__"; }))
      return;
    std::vector<std::string> names = memory_.accessorNames;
    for (const Span span : definition_.parameterNames)
      if (!span.empty() && !textBefore(program_, span).ends_with("..."))
        names.push_back(program_.text(span).str());
    if (!names.empty())
      prologue_.insert(prologue_.begin(),
                       "(void)" + llvm::join(names, ", (void)") + "; // Captured on both sides.");
  }

  void copyChangedParameters() {
    for (const Span span : definition_.parameterNames) {
      const auto isChangedIn = [&](const device::Function *instance) {
        return llvm::any_of(instance->parameters, [&](const device::Variable *parameter) {
          return parameter->place.contains(span) && mayChange(*instance, *parameter);
        });
      };
      if (span.empty() || llvm::none_of(function_.instances, isChangedIn))
        continue;
      const std::string own = program_.text(span).str(), given = name(own + "_arg");
      memory_.captures.push_back(llvm::formatv("{0} = {1}", given, own));
      prologue_.push_back(llvm::formatv("auto {0} = {1};", own, given));
    }
  }

  /// DPC++ tells kernels apart by their lambdas' types, and those of static functions in two
  /// sources may be spelt the same.
  std::string tag() const {
    const bool hasNamesake = llvm::any_of(program_.functions, [&](const Function &other) {
      return other.side == Side::Kernel && other.name == function_.name && other.isLocalToSource &&
             definitionOf(other) && definitionOf(other)->span.file != definition_.span.file;
    });
    return hasNamesake
               ? ", opencuda::source_tag<" + std::to_string(definition_.span.file) + "> = {}"
               : "";
  }

  std::vector<std::string> parallelFor() {
    const FunctionPlan &own = plan_.of(id_);
    std::string head =
        plan_.launch + (own.isFlat ? ".flat_nd_range" : ".nd_range") + dimensions_ + "(),";
    if (own.needs.dynamicMemory && !plan_.passesDynamicMemory) {
      context_.headers[definition_.span.file].insert("sycl_extensions.h");
      head += " opencuda::scratch_size(" + plan_.launch + "),";
    }
    memory_.captures.insert(memory_.captures.begin(), "=");
    const std::string item = !own.needs.item ? "" : " " + (own.isFlat ? name("flat") : plan_.item);
    const std::string lambda =
        "[" + llvm::join(memory_.captures, ", ") + "](sycl::nd_item" + dimensions_ + item + ")" +
        (own.needs.subGroups ? " [[sycl::reqd_sub_group_size(32)]] {" : " {");
    const std::string call = plan_.handler + ".parallel_for(";
    constexpr size_t longestLine = 100;
    if (2 * step_.size() + call.size() + head.size() + lambda.size() < longestLine)
      return {call + head + " " + lambda};
    const std::string margin(call.size(), ' ');
    if (2 * step_.size() + margin.size() + lambda.size() < longestLine)
      return {call + head, margin + lambda};
    std::vector<std::string> lines{call + head, margin};
    llvm::SmallVector<StringRef> pieces;
    StringRef(lambda).split(pieces, ", ");
    for (const StringRef piece : pieces) {
      if (piece != pieces.front() &&
          2 * step_.size() + lines.back().size() + piece.size() >= longestLine)
        lines.push_back(margin);
      lines.back() +=
          (piece == pieces.front() ? "" : " ") + piece.str() + (piece == pieces.back() ? "" : ",");
    }
    return lines;
  }

  Context &context_;
  const CudaProgram &program_;
  const Plan &plan_;
  FunctionId id_;
  const Function &function_;
  const Function::Declaration &definition_;
  std::string step_, dimensions_;
  KernelMemory memory_;
  std::vector<std::string> prologue_;
};

/// A pointer to a kernel has the launch among its parameters too. It is found by its name, or by
/// that of its type.
void translatePointerType(Context &context, const Launch &launch) {
  const CudaProgram &program = context.program;
  const StringRef callee = program.text(launch.callee).split('[').first.rtrim(')');
  const std::string name = callee.substr(callee.find_last_of(".>:*(") + 1).str();
  std::string names = llvm::Regex::escape(name);
  for (const File &file : program.files)
    for (const auto words = wordsOf(file.text);
         const auto &[type, word] : llvm::zip(words, llvm::drop_begin(words, !words.empty())))
      if (word == name && StringRef(type.end(), word.begin() - type.end()).trim().empty())
        names += "|" + type.str();
  llvm::SmallVector<StringRef> match;
  const llvm::Regex declarator("(void *\\( *\\* *(const +)?(" + names + ") *(\\[[^]]*\\])? *\\)|(" +
                               names + ") *= *void *\\( *\\* *\\)) *\\(");
  for (const auto &[id, file] : llvm::enumerate(program.files))
    for (StringRef rest = file.text; declarator.match(rest, &match);
         rest = rest.substr(match[0].end() - rest.data())) {
      const unsigned open = match[0].end() - 1 - file.text.data();
      if (const std::optional<size_t> close = partnerOf(file.text, open))
        prependToList(context, {FileId(id), open, unsigned(*close + 1)}, launchType);
    }
}

void translateLaunch(Context &context, const Launch &launch) {
  const CudaProgram &program = context.program;
  if (launch.caller && program.functions[*launch.caller].side != Side::Host &&
      program.functions[*launch.caller].side != Side::HostDevice)
    return context.refuse(launch.span, "dynamic parallelism",
                          "a kernel cannot launch another in SYCL");
  const StringRef text = program.text(launch.span);
  const std::optional<size_t> open =
      text.ends_with(")") ? partnerOf(text, text.size() - 1) : std::nullopt;
  const size_t start = text.find("<<<");
  const StringRef head = text.take_front(open.value_or(0)).rtrim(" \t\r\n\\");
  if (start == StringRef::npos || !head.ends_with(">>>"))
    return context.refuse(launch.span, "launch",
                          "a macro puts this launch together, so it cannot be rewritten in place");
  const auto at = [&](size_t begin, size_t end) {
    return Span{launch.span.file, unsigned(launch.span.begin + begin),
                unsigned(launch.span.begin + end)};
  };
  const StringRef shape = head.drop_back(3).substr(start + 3).trim(' ');
  const size_t shapeStart = shape.data() - text.data();
  const StringRef arguments = text.slice(*open + 1, text.size() - 1);
  const StringRef separator = arguments.trim().empty()            ? ""
                              : arguments.trim() == "__VA_ARGS__" ? " __VA_OPT__(, ) "
                              : llvm::isSpace(arguments.front())  ? ","
                                                                  : ", ";
  const size_t nameEnd = text.take_front(start).rtrim(' ').size();
  context.rewriter.replace(at(nameEnd, *open + 1), "(opencuda::launch($0)" + separator,
                           at(shapeStart, shapeStart + shape.size()));
  if (!launch.kernel && launch.kernels.empty())
    translatePointerType(context, launch);
}

} // namespace

void translateKernels(Context &context) {
  for (const Launch &launch : context.program.launches)
    translateLaunch(context, launch);
  for (const auto &[id, function] : llvm::enumerate(context.program.functions)) {
    if (function.side != Side::Kernel)
      continue;
    for (const Function::Declaration &declaration : function.declarations)
      prependToList(context, declaration.parameterList,
                    (launchType + (declaration.isInstantiation ? "" : context.plan.launch)).str());
    if (definitionOf(function))
      Kernel(context, id).translate();
  }
}

} // namespace opencuda::migrate::sycl
