#include "tools/migrate/opencl/kernels/Kernels.h"

#include "tools/migrate/opencl/kernels/Functions.h"
#include "tools/migrate/opencl/kernels/Layout.h"
#include "tools/migrate/opencl/kernels/Results.h"
#include "tools/migrate/opencl/kernels/Statements.h"
#include "tools/migrate/opencl/warps/Lowering.h"

namespace opencuda::migrate::opencl {
namespace {

using device::Expression;
using Functions = std::vector<const device::Function *>;

/// The least that a device may allow.
constexpr size_t ConstantParameters = 8;

constexpr llvm::StringRef HelperFile = "intrinsics.cl";

constexpr llvm::StringRef Assert = R"(
// The first assert that fails leaves its message for the host. The work-item itself goes on.
void cuda_assert_fail(__global int *failed, __constant char *message) {
  if (atomic_xchg(failed, 1))
    return;
  __global char *text = (__global char *)(failed + 1);
  for (int i = 0; i < 1019 && message[i]; ++i)
    text[i] = message[i];
}

#define cuda_quote(text) #text
#define cuda_assert_text(line, text) "kernels.cl:" cuda_quote(line) ": Assertion `" text "` failed."
#define assert(condition) \
  ((condition) ? (void)0 : cuda_assert_fail(failedAssert, cuda_assert_text(__LINE__, #condition)))
)";

Functions kernelsOf(const std::deque<device::Function> &functions) {
  Functions kernels;
  for (const device::Function &function : functions)
    if (function.isKernel)
      kernels.push_back(&function);
  std::ranges::sort(kernels, {}, sourceOrder);
  return kernels;
}

/// Constant memory is the better place, unless a kernel would take too many such parameters or mix
/// their addresses with others.
Storage chooseStorage(const CudaProgram &program, const Functions &kernels) {
  const Storage preferred(program, true);
  Inference inference(preferred);
  for (const device::Function *kernel : kernels) {
    inference.addKernel(*kernel);
    const size_t count = llvm::count_if(preferred.needsOf(*kernel).variables, [&](auto *variable) {
      return preferred.spaceOf(*variable) == AddressSpace::Constant;
    });
    if (count > ConstantParameters || inference.hasConflictWithConstant())
      return {program, false};
  }
  return preferred;
}

bool isReachable(const CudaProgram &program, const device::Function &kernel) {
  return llvm::none_of(program.functions, [&](const Function &written) {
    return !written.isReachable && written.side == Function::Side::Kernel &&
           llvm::any_of(written.declarations, [&](const Function::Declaration &declaration) {
             return declaration.span.contains(kernel.place);
           });
  });
}

/// That of the first kernel's source.
unsigned indentWidthOf(const CudaProgram &program, const Functions &kernels) {
  for (const device::Function *kernel : kernels)
    for (const device::Statement &statement : kernel->body) {
      if (statement.place.empty())
        continue;
      const llvm::StringRef indent =
          program.text({statement.place.file, 0, statement.place.begin}).rsplit('\n').second;
      if (indent == "  " || indent == "    ")
        return indent.size();
    }
  return 4;
}

class FilePrinter {
public:
  FilePrinter(const CudaProgram &program, const Lowered &lowered)
      : kernels_(kernelsOf(lowered.functions)), storage_(chooseStorage(program, kernels_)),
        inference_(storage_),
        file_{.program = program, .storage = storage_, .inference = inference_} {
    for (const auto *variables : {&program.device.locals, &lowered.locals})
      for (const device::Variable &variable : *variables)
        file_.names.addInner(variable.name);
    for (const device::Record &record : program.device.records)
      for (const device::Record::Field &field : record.fields)
        file_.names.addInner(field.name);
    for (const device::Variable &variable : program.device.globals)
      if (!storage_.isTable(variable))
        file_.names.addInner(variable.name);
    notes_.insert(lowered.notes.begin(), lowered.notes.end());
    preamble_ = lowered.preamble;
  }

  Kernels print() {
    std::vector<Instance> roots;
    for (const device::Function *kernel : kernels_)
      roots.push_back(inference_.addKernel(*kernel));
    for (const Instance &root : roots)
      collect(root, isReachable(file_.program, *root.function));
    nameFunctions();

    std::string code = printTables();
    std::vector<Instance> inSourceOrder = instances_;
    std::ranges::sort(inSourceOrder, {}, [](const Instance &each) {
      return std::pair(sourceOrder(each.function), each.signature);
    });
    for (const Instance &instance : inSourceOrder)
      printAfterCallees(instance, code);

    Kernels result = assemble(code);
    for (const Instance &root : roots)
      describe(root, result);
    return result;
  }

private:
  struct Entry {
    std::vector<Instance> callees;
    /// A kernel that the program may launch leads to it.
    bool isReachable = false;
    std::optional<PrintedFunction> printed;
    /// The first TODO in it or in what it calls.
    std::optional<Note> obstacle;
  };

  void collect(const Instance &instance, bool isReachable) {
    const auto [found, isNew] = entries_.try_emplace(instance);
    Entry &entry = found->second;
    if (!isNew && (entry.isReachable || !isReachable))
      return;
    entry.isReachable = isReachable;
    if (isNew) {
      instances_.push_back(instance);
      forEachExpression(instance.function->body, [&](const Expression &each) {
        if (Instance callee = inference_.calleeOf(instance, each); callee.function)
          entry.callees.push_back(std::move(callee));
        if (each.variable && storage_.isTable(*each.variable))
          tables_.insert(each.variable);
      });
    }
    for (const Instance &callee : entry.callees)
      collect(callee, isReachable);
  }

  /// The copies of a function are named after the spaces that tell them apart.
  void nameFunctions() {
    for (const Instance &instance : instances_) {
      std::vector<Instance> others = instances_;
      std::erase_if(others, [&](const Instance &other) {
        return other.function != instance.function || other == instance;
      });
      std::string suffix;
      for (size_t index = 0; !others.empty(); ++index) {
        const AddressSpace own = instance.signature[index];
        if (std::erase_if(others, [&](auto &other) { return other.signature[index] != own; }))
          suffix += "_" + nameOf(own).str();
      }
      const std::string &name = instance.function->name;
      file_.functions[instance] =
          suffix.empty() ? file_.names.claim(name) : file_.names.claimEverywhere(name + suffix);
    }
  }

  std::string printTables() {
    auto tables = tables_.takeVector();
    std::ranges::sort(tables, {}, sourceOrder);
    std::string text;
    for (const device::Variable *table : tables) {
      file_.tables[table] = file_.names.claim(table->name);
      FunctionScope scope(file_, {});
      const std::string code = StatementPrinter(scope, 0).declare(*table, &*table->initialiser);
      text += "\n" + withComments(table->comments, scope.takeComments(table->place) + code + ";\n");
      notes_.insert(scope.notes().begin(), scope.notes().end());
    }
    return text;
  }

  void printAfterCallees(const Instance &instance, std::string &code) {
    Entry &entry = entries_.at(instance);
    if (entry.printed)
      return;
    for (const Instance &callee : entry.callees) {
      printAfterCallees(callee, code);
      if (!entry.obstacle)
        entry.obstacle = entries_.at(callee).obstacle;
    }
    entry.printed = printFunction(file_, instance);
    for (Note note : entry.printed->notes) {
      if (note.kind == Note::Kind::Todo && !entry.obstacle)
        entry.obstacle = note;
      if (!entry.isReachable)
        note.kind = Note::Kind::Warning;
      notes_.insert(std::move(note));
    }
    // The instances of a template share its comments.
    const bool isFirst = commented_.insert(instance.function->place).second;
    const std::string text = withComments(
        isFirst ? instance.function->comments : device::Comments(), entry.printed->text);
    code += entry.obstacle ? "\n#ifdef OPENCUDA_TODO // Left out: " + entry.obstacle->subject +
                                 "\n" + llvm::StringRef(text).ltrim().str() + "#endif\n"
                           : "\n" + text;
  }

  Kernels assemble(const std::string &code) {
    Kernels result{.notes = {notes_.begin(), notes_.end()}};
    std::string helpers = preamble_ + file_.intrinsics.helpers();
    if (llvm::any_of(kernels_, [&](auto *kernel) { return storage_.needsOf(*kernel).asserts; }))
      helpers += Assert;
    std::string text = file_.declarations.definitions() + code;
    if (!helpers.empty()) {
      result.headers.push_back({.path = HelperFile.str(),
                                .text = "// What CUDA has built in and OpenCL C has not.\n\n" +
                                        llvm::StringRef(helpers).ltrim().str()});
      text = "#include \"" + HelperFile.str() + "\"\n\n" + text;
    }
    if (llvm::StringRef(helpers + text).contains("double"))
      text = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n\n" + text;
    result.text =
        layOut("// The kernels of " + file_.program.name + ", in OpenCL C 1.2.\n\n" + text,
               indentWidthOf(file_.program, kernels_));
    return result;
  }

  void describe(const Instance &root, Kernels &result) const {
    const Entry &entry = entries_.at(root);
    const CudaProgram &program = file_.program;
    // The host knows the module's function, of which this is the lowered form.
    Kernel kernel{.function = &*std::ranges::find(program.device.functions, root.function->name,
                                                  &device::Function::name),
                  .name = file_.functions.at(root),
                  .hidden = entry.printed->hidden};
    if (entry.obstacle)
      kernel.whyMissing = entry.obstacle->message;
    for (const HiddenParameter &parameter : kernel.hidden)
      if (parameter.variable && !llvm::is_contained(result.variables, parameter.variable))
        result.variables.push_back(parameter.variable);
    result.kernels.push_back(std::move(kernel));
  }

  Functions kernels_;
  Storage storage_;
  Inference inference_;
  FileScope file_;
  std::vector<Instance> instances_;
  std::map<Instance, Entry> entries_;
  llvm::SetVector<const device::Variable *> tables_;
  std::set<Span> commented_;
  std::set<Note> notes_;
  std::string preamble_;
};

} // namespace

Kernels printKernels(const CudaProgram &program) {
  Lowered lowered = lower(program.device);
  returnChoicesByValue(lowered.functions);
  return FilePrinter(program, lowered).print();
}

} // namespace opencuda::migrate::opencl
