#include "tools/migrate/rust/StandIns.h"

#include "tools/migrate/model/Queries.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace opencuda::migrate::rust {
namespace {

using llvm::StringRef;
using Declaration = Function::Declaration;

constexpr StringRef tableHead =
    "// The Rust kernel for each instance of a template. The words on the left all occur in the\n"
    "// mangled name of the instance's stand-in.\n";

/// One body, which may be a specialisation's.
struct Kernel {
  const Function *function;
  const Declaration *definition;
  llvm::SetVector<const device::Function *> instances;
};

class StandIns {
public:
  StandIns(const CudaProgram &program, const Names &names, std::vector<Span> &gone,
           Rewriter &rewriter)
      : program_(program), names_(names), gone_(gone), rewriter_(rewriter) {}

  std::string add() {
    // A macro may define several kernels with one body.
    std::map<Span, Kernel> kernels;
    for (const Function &function : program_.functions)
      for (const Declaration &each : function.declarations)
        if (function.side == Function::Side::Kernel && !each.body.empty())
          kernels.try_emplace(each.body, Kernel{&function, &each, {}})
              .first->second.instances.insert_range(function.instances);
    llvm::append_range(gone_, llvm::make_first_range(kernels));
    for (const Function &function : program_.functions)
      if (function.isLambda && definitionOf(function))
        lambda(function, *definitionOf(function));
    for (const Kernel &each : llvm::make_second_range(kernels))
      kernel(each);
    std::string table;
    for (const auto &[words, instance] : rows_)
      table += "{\"" + words + "\", \"" + names_.exported(instance) + "\"},\n";
    return table.empty() ? table : tableHead.str() + table;
  }

private:
  /// Its captures are the kernel's argument, so the new body names them, in their order.
  void lambda(const Function &function, const Declaration &definition) {
    if (llvm::any_of(gone_, [&](Span each) { return each.contains(definition.span); }))
      return;
    std::set<std::string> captures;
    for (const device::Record &record : program_.device.records) {
      if (record.place.file != definition.span.file || record.place.begin != definition.span.begin)
        continue;
      closures_[&record] = definition.span;
      std::vector<std::string> fields;
      fields.reserve(record.fields.size());
      for (const device::Record::Field &field : record.fields)
        fields.push_back(field.name == "outer" ? "this" : field.name);
      captures.insert(llvm::join(fields, ", "));
    }
    if (function.side != Function::Side::Device)
      return;
    if (captures.size() > 1)
      rewriter_.todo(definition.span, "lambda",
                     "this lambda's captures differ among its instances");
    gone_.push_back(definition.body);
    rewriter_.replace(definition.body,
                      "{ rust::deviceOnly(" + (captures.empty() ? "" : *captures.begin()) + "); }");
  }

  /// As the body can name the function that it is in.
  std::string ownName(const Function &function, const Declaration &definition,
                      llvm::ArrayRef<std::string> parameters) const {
    static const llvm::Regex lastName(R"((([A-Za-z0-9_]+ *## *)*[A-Za-z0-9_]+)[[:space:]\]*$)");
    std::string name = program_.text(definition.name).split('<').first.str();
    if (llvm::SmallVector<StringRef> parts;
        !definition.span.contains(definition.name) &&
        lastName.match(program_.text({definition.span.file, definition.span.begin,
                                      definition.parameterList.begin}),
                       &parts))
      name = parts[1];
    if (llvm::is_contained(parameters, name))
      name = "::" + llvm::Regex(R"(\(anonymous[a-z ]*\)::)").sub("", function.name);
    return definition.templateArguments.empty() ? name
                                                : "(" + name + definition.templateArguments + ")";
  }

  std::vector<std::string> parameterNames(const Declaration &definition) {
    std::vector<std::string> names;
    for (const auto &[whole, name] : llvm::zip(definition.parameters, definition.parameterNames)) {
      names.push_back(name.empty() ? "unused" + std::to_string(names.size())
                                   : program_.text(name).str());
      const StringRef text = program_.text(whole);
      if (name.empty() && !whole.empty()) {
        const unsigned length = text.take_front(text.find_first_of("=[")).rtrim().size();
        rewriter_.insertAfter({whole.file, whole.begin, whole.begin + length}, " " + names.back());
      }
      if (text.split(names.back()).first.rtrim().ends_with("..."))
        names.back() += "...";
    }
    return names;
  }

  void kernel(const Kernel &kernel) {
    const Function &function = *kernel.function;
    const Declaration &definition = *kernel.definition;
    auto instances = kernel.instances;
    instances.remove_if([&](const device::Function *each) { return names_.isCopy(*each); });
    std::vector<std::string> arguments = parameterNames(definition);
    arguments.insert(arguments.begin(), ownName(function, definition, arguments));
    // A library's users may ask for instances that are not there.
    const bool isOne = instances.size() == 1 && (program_.hasMain || !function.isTemplate);
    if (isOne)
      arguments.insert(arguments.begin(), "\"" + names_.exported(instances[0]) + "\"");
    else
      for (const device::Function *instance : instances)
        addRow(*instance, definition);
    rewriter_.replace(definition.body, llvm::Twine("{\n  RUST_") +
                                           (isOne ? "KERNEL(" : "INSTANCE(") +
                                           llvm::join(arguments, ", ") + ");\n}");
  }

  void findClosures(const device::Type &type, std::set<Span> &found) const {
    if (closures_.contains(type.record))
      found.insert(closures_.at(type.record));
    else if (type.record)
      for (const device::Record::Field &field : type.record->fields)
        findClosures(field.type, found);
  }

  /// CUDA and C++ mangle a lambda differently, so each that is needed here gets a tag.
  void addRow(const device::Function &instance, const Declaration &definition) {
    std::set<Span> lambdas;
    for (const device::Variable *parameter : instance.parameters)
      findClosures(parameter->type, lambdas);
    const StringRef mangled = instance.mangledName, name = program_.text(definition.name);
    std::string words = std::to_string(name.size()) + name.str();
    if (lambdas.empty())
      words = (mangled.starts_with("_Z") ? mangled.drop_front().str()
                                         : "Z" + std::to_string(mangled.size()) + mangled.str()) +
              "E8RustSite";
    for (const Span lambda : lambdas) {
      const size_t number = tags_.emplace(lambda, tags_.size() + 1).first->second;
      const std::string tag = "Lambda" + std::to_string(number);
      rewriter_.replace(lambda, "rust::tagged<struct " + tag + ">($0)", lambda);
      words += " " + std::to_string(tag.size()) + tag;
    }
    if (rows_.emplace(words, &instance).first->second != &instance)
      refuse(rewriter_, definition.name, definition.body, name);
  }

  const CudaProgram &program_;
  const Names &names_;
  std::vector<Span> &gone_;
  Rewriter &rewriter_;
  std::map<const device::Record *, Span> closures_;
  std::map<Span, size_t> tags_;
  std::map<std::string, const device::Function *> rows_;
};

} // namespace

void refuse(Rewriter &rewriter, Span place, Span declaration, StringRef name) {
  rewriter.todo(place, name, "the host cannot tell the instances of " + name + " apart");
  rewriter.insertAfter(declaration, "\nstatic_assert(false, \"see the TODO above\");");
}

std::string addStandIns(const CudaProgram &program, const Names &names, std::vector<Span> &gone,
                        Rewriter &rewriter) {
  return StandIns(program, names, gone, rewriter).add();
}

} // namespace opencuda::migrate::rust
