#include "tools/migrate/rust/Host.h"

#include "tools/migrate/mappings/Mappings.h"
#include "tools/migrate/model/Queries.h"
#include "tools/migrate/rust/StandIns.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::migrate::rust {
namespace {

using llvm::StringRef;
using Side = Function::Side;

constexpr StringRef deviceAttributes[] = {"__global__",        "__device__",       "__host__",
                                          "__constant__",      "__managed__",      "__noinline__",
                                          "__launch_bounds__", "__grid_constant__"};
constexpr StringRef compilerMacros[] = {"__CUDACC__", "__NVCC__", "__CUDA__"};
/// What they launch are CUDA kernels of their own.
constexpr StringRef templateLibraries[] = {"Thrust", "CUB"};
constexpr StringRef binaryLibraries[] = {"cuBLAS", "cuFFT", "cuRAND", "cuSPARSE", "cuSOLVER",
                                         "cuDNN",  "NCCL",  "NPP",    "NVRTC"};
constexpr StringRef imageLoaders[] = {"cuModuleLoad", "cuLibraryLoad", "cudaLibraryLoad"};
constexpr StringRef deviceFamilies[] = {"cooperative groups", "the tensor cores' API", "CUB"};

bool runsCudaKernels(const Use &use, StringRef family) {
  if (use.kind != Use::Kind::Function)
    return use.kind != Use::Kind::Namespace && llvm::is_contained(templateLibraries, family);
  return llvm::is_contained(templateLibraries, family) ||
         llvm::is_contained(binaryLibraries, family) ||
         llvm::any_of(imageLoaders, [&](StringRef each) { return use.name.starts_with(each); });
}

class HostRewriter {
public:
  HostRewriter(const CudaProgram &program, const Names &names)
      : program_(program), names_(names), rewriter_(program) {}

  Translation run() {
    removeDeviceFunctions();
    const std::string instances = addStandIns(program_, names_, gone_, rewriter_);
    variables();
    for (const Launch &each : program_.launches)
      if (!isGone(each.span))
        launch(each);
    for (const Use &each : program_.uses)
      if (!isGone(each.span))
        use(each);
    for (const Include &each : program_.includes)
      if (each.isCuda && llvm::is_contained(deviceFamilies, familyOf(program_.text(each.name))))
        rewriter_.remove(each.directive);
    for (const auto &[id, file] : llvm::enumerate(program_.files))
      if (file.kind == File::Kind::CudaSource)
        rewriter_.addPreamble(id, "#include \"rust_kernels.h\"");
    Translation translation = rewriter_.finish(".cpp", ".h");
    if (!instances.empty())
      translation.files.push_back({.path = "opencuda/rust_instances.def", .text = instances});
    return translation;
  }

private:
  bool isGone(Span span) const {
    return llvm::any_of(gone_, [&](Span each) { return !span.empty() && each.contains(span); });
  }

  /// With the comments that kernels.rs has taken over, and one of the blank lines around it.
  void removeDeclaration(Span span) {
    const StringRef text = program_.files[span.file].text;
    StringRef before = text.take_front(span.begin), after = text.substr(span.end);
    if (StringRef bare = before.rtrim(); bare.consume_back("extern \"C\""))
      before = bare;
    while (!span.empty() && before.rtrim(" \t").ends_with("\n")) {
      const StringRef above = before.rtrim(" \t").drop_back().rtrim(" \t\r");
      const size_t start = above.ends_with("*/") ? above.rfind("/*") : above.rfind('\n') + 1;
      const StringRef comment = above.substr(start).ltrim();
      if (!(comment.starts_with("//") || comment.starts_with("/*")) ||
          !above.drop_back(comment.size()).rtrim(" \t").ends_with("\n"))
        break;
      before = above.drop_back(comment.size());
    }
    if (after.ltrim(" \t").starts_with("//"))
      after = after.substr(after.find_first_of("\r\n"));
    const auto startsLine = [](StringRef rest) { return rest.ltrim(" \t\r").starts_with("\n"); };
    const StringRef lead = before.rtrim(" \t");
    if ((lead.ends_with("\n\n") || lead.ends_with("\n\r\n")) && startsLine(after) &&
        startsLine(after.split('\n').second))
      after = after.split('\n').second;
    gone_.push_back(span);
    rewriter_.remove(span.empty() ? span
                                  : Span{span.file, unsigned(before.size()),
                                         unsigned(text.size() - after.size())});
  }

  /// A __host__ __device__ function may use what only the device has, if the host never calls it.
  bool needsDevice(const Function &function, const std::set<FunctionId> &removed) const {
    const Function::Declaration *definition = definitionOf(function);
    if (function.side != Side::HostDevice || !definition ||
        program_.text(definition->body).contains("__CUDA_ARCH__"))
      return function.side == Side::Device;
    return llvm::any_of(function.calls,
                        [&](const auto &site) {
                          return removed.contains(site.callee) &&
                                 definition->body.contains(site.call.span);
                        }) ||
           llvm::any_of(usesIn(program_, definition->body), [](const Use *use) {
             return !use->isSkipped && use->kind == Use::Kind::Builtin;
           });
  }

  void removeDeviceFunctions() {
    std::set<FunctionId> removed;
    for (size_t known = -1; std::exchange(known, removed.size()) != removed.size();)
      for (const auto &[id, function] : llvm::enumerate(program_.functions))
        if (!function.isLambda && needsDevice(function, removed))
          removed.insert(id);
    for (const FunctionId id : removed)
      for (const Function::Declaration &declaration : program_.functions[id].declarations)
        if (!isGone(declaration.span))
          removeFunction(program_.functions[id], declaration);
  }

  void removeFunction(const Function &function, const Function::Declaration &declaration) {
    warnIfLost(function, declaration);
    if (!function.isAddressTaken)
      return removeDeclaration(declaration.span);
    // The host may name it as a kernel's template argument.
    if (!declaration.body.empty()) {
      gone_.push_back(declaration.body);
      rewriter_.replace(declaration.body, "{ rust::deviceOnly(); }");
    }
  }

  void warnIfLost(const Function &function, const Function::Declaration &declaration) {
    const bool isTranslated = llvm::any_of(program_.device.functions, [&](const auto &each) {
      return declaration.span.contains(each.place) || each.place.contains(declaration.name);
    });
    // Constructors, destructors and conversions may be written out where they are used.
    const auto [owner, name] = StringRef(function.name).rsplit("::");
    const bool isSpecial =
        name.starts_with("~") || StringRef(function.name).contains("operator ") ||
        (!name.empty() && owner.split('<').first.ends_with(name.split('<').first));
    if (!declaration.body.empty() && !isTranslated && !isSpecial)
      rewriter_.warn(declaration.name, function.name,
                     "no kernel calls " + function.name + ", so kernels.rs leaves it out");
  }

  void variables() {
    // One statement may declare several.
    std::map<Span, bool> isKept;
    for (const Variable &variable : program_.variables) {
      const bool isUsed = variable.space != device::Space::Shared &&
                          variable.space != device::Space::DynamicShared &&
                          (!program_.hasMain || llvm::any_of(variable.references, [&](auto &each) {
                            return !isGone(each.span);
                          }));
      for (const Variable::Declaration &declaration : variable.declarations)
        if (!isGone(declaration.span)) {
          isKept[declaration.span] |= isUsed;
          if (isUsed)
            bind(variable, declaration);
        }
    }
    for (const auto &[statement, kept] : isKept)
      if (!kept)
        removeDeclaration(statement);
  }

  /// Each source has a copy of a header's variable. Null unless kernels use one at most.
  const device::Variable *instanceOf(const Variable &variable,
                                     const Variable::Declaration &declaration) {
    const Span place = declaration.name, statement = declaration.span;
    std::vector<const device::Variable *> used = variable.instances;
    std::erase_if(used, [&](const device::Variable *instance) {
      return llvm::none_of(program_.device.functions, [&](const device::Function &function) {
        return anyExpression(function.body, [&](auto &each) { return each.variable == instance; });
      });
    });
    const bool isTemplate = program_.text(statement).starts_with("template");
    if (used.size() > 1 || isTemplate) {
      refuse(rewriter_, place, statement, variable.name);
      return nullptr;
    }
    if (variable.instances.size() > 1)
      rewriter_.warn(place, variable.name,
                     "each source had its own " + variable.name +
                         ", and now the host reaches the one that kernels use from all");
    return used.empty() ? variable.instances[0] : used[0];
  }

  void bind(const Variable &variable, const Variable::Declaration &declaration) {
    const device::Variable *instance =
        variable.instances.empty() ? nullptr : instanceOf(variable, declaration);
    if (!instance)
      return;
    const std::string name = "\"" + names_.exported(instance) + "\"";
    if (variable.space != device::Space::Managed) {
      if (declaration.isDefinition)
        rewriter_.insertAfter(declaration.span, "\nRUST_VARIABLE(" + name + ", " +
                                                    program_.text(declaration.name) + ");");
      return;
    }
    Span declarator = declaration.name;
    declarator.end =
        std::max({declarator.end, declaration.extents.end, declaration.initialiser.end});
    std::string extents = program_.text(declaration.extents).str();
    if (extents.starts_with("[]"))
      extents.insert(1, std::to_string(instance->type.length));
    const std::string reference = "&" + program_.text(declaration.name).str();
    rewriter_.replace(declarator,
                      (extents.empty() ? reference : "(" + reference + ")" + extents) +
                          (declaration.isDefinition ? " = rust::managed(" + name + ")" : ""));
  }

  /// `kernel<<<grid, block>>>(...)` becomes `rust::launch(grid, block), kernel(...)`.
  void launch(const Launch &launch) {
    const StringRef text = program_.text(launch.span);
    const size_t open = text.find("<<<");
    size_t close = open;
    for (int depth = 0; close < text.size(); ++close) {
      if (StringRef rest = text.substr(close);
          depth == 0 && rest.consume_front(">>>") && rest.ltrim(" \t\r\n\\").starts_with("("))
        break;
      depth += (text[close] == '(') - (text[close] == ')');
    }
    if (close >= text.size())
      return rewriter_.todo(launch.span, "launch",
                            "macros put this launch together, so it cannot be rewritten in place");
    const auto part = [&](StringRef piece) {
      const unsigned begin = launch.span.begin + (piece.data() - text.data());
      return Span{launch.span.file, begin, unsigned(begin + piece.size())};
    };
    const StringRef before =
        StringRef(program_.files[launch.span.file].text).take_front(launch.span.begin).rtrim();
    rewriter_.replace(
        launch.span, before.ends_with(":") ? "(rust::launch($0), $1$2)" : "rust::launch($0), $1$2",
        {part(text.slice(open + 3, close).trim(" ")), part(text.take_front(open).rtrim(" ")),
         part(text.substr(close + 3).ltrim(" "))});
  }

  void use(const Use &use) {
    if (use.kind == Use::Kind::Macro && llvm::is_contained(compilerMacros, use.name))
      return rewriter_.replace(use.span, "OPENCUDA_RUST");
    if (use.kind == Use::Kind::Attribute && !use.isSkipped && !use.span.empty() &&
        llvm::is_contained(deviceAttributes, use.name))
      return rewriter_.remove(use.call ? use.call->span : use.span);
    // cuda_host.h has no overloads that take the symbol of a graph's copy by reference.
    if (use.call && use.name.starts_with("cudaGraph") && use.name.ends_with("Symbol"))
      for (const Argument &argument : use.call->arguments)
        if (argument.variable && argument.addressOf.empty() && argument.span == argument.core)
          rewriter_.insertBefore(argument.span, "&");
    if (use.statement.empty() && !(use.isInHostCode && isLive(program_, use)))
      return;
    const StringRef family = familyOf(use.name);
    if (!use.statement.empty() && llvm::is_contained(deviceFamilies, family))
      rewriter_.remove(use.statement);
    else if (runsCudaKernels(use, family))
      rewriter_.todo(use.span, use.name, noCounterpart(use.name, "Rust"));
  }

  const CudaProgram &program_;
  const Names &names_;
  Rewriter rewriter_;
  /// The device code that is removed or replaced.
  std::vector<Span> gone_;
};

} // namespace

Translation rewriteHost(const CudaProgram &program, const Names &names) {
  return HostRewriter(program, names).run();
}

} // namespace opencuda::migrate::rust
