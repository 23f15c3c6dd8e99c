// Probes from the declarations in the toolkit's headers.
#include "tests/census/functions/Census.h"

#include <clang-c/Index.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <map>

namespace census {
namespace {

using llvm::formatv;
using llvm::Regex;

/// Read as plain C++, in which CUDA's qualifiers become annotations.
constexpr const char *start = R"(
#define __CUDACC__
#define __NVCC__
#define __NV_NO_HOST_COMPILER_CHECK 1
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <crt/host_defines.h>
#undef __location__
#define __location__(name) __attribute__((annotate(#name)))
#include <cuda_runtime.h>
)";

/// The headers that programs include themselves, each with the start of its files' names.
constexpr std::pair<StringRef, StringRef> optionalHeaders[] = {
    {"cuda_fp16.h", "cuda_fp16"},
    {"cuda_bf16.h", "cuda_bf16"},
    {"cuda_fp8.h", "cuda_fp8"},
    {"cuda_fp6.h", "cuda_fp6"},
    {"cuda_fp4.h", "cuda_fp4"},
    {"mma.h", "crt/mma"},
    {"cuda_pipeline.h", "cuda_pipeline"},
    {"cuda_awbarrier.h", "cuda_awbarrier"},
    {"cooperative_groups.h", "cooperative_groups"},
    {"cooperative_groups/memcpy_async.h", "cooperative_groups"},
    {"cooperative_groups/reduce.h", "cooperative_groups"},
    {"cooperative_groups/scan.h", "cooperative_groups"},
    {"crt/device_fp128_functions.h", "crt/device_fp128"}};

/// What an argument must be, by "function(parameter)". `{0}` is the edge value.
constexpr std::pair<StringRef, const char *> domains[] = {
    {"(_sync|__syncwarp)\\(mask", "0xffffffffu"},
    {"\\(width", "(2 << (unsigned){0} % 5)"},
    {"barrier_sync.*\\(id", "1"},
    {"barrier_sync.*\\(cnt", "256"},
    {"\\(dim\\)", "2"},
    {"^[jy]nf?\\(n\\)", "(int)((unsigned){0} % 6)"},
    {"__fns\\(base", "{0} % 32"},
    {"__fns\\(offset", "{0} % 32"},
    {"__prof_trigger", "1"},
    {"^nanf?\\(", "\"\""},
    {"\\(ldm", "128"},
    {"\\(satf", "threadIdx.x / 32 % 2"},
    {"matrix_sync\\(p\\)", "({1} *)c.matrix"}};

std::string take(CXString text) {
  std::string copy = clang_getCString(text) ? clang_getCString(text) : "";
  clang_disposeString(text);
  return copy;
}

std::string nameOf(CXCursor cursor) { return take(clang_getCursorSpelling(cursor)); }

std::string spell(CXType type) {
  return take(clang_getTypeSpelling(clang_getUnqualifiedType(clang_getCanonicalType(type))));
}

std::vector<CXCursor> childrenOf(CXCursor parent) {
  std::vector<CXCursor> children;
  clang_visitChildren(
      parent,
      [](CXCursor child, CXCursor, CXClientData list) {
        static_cast<std::vector<CXCursor> *>(list)->push_back(child);
        return CXChildVisit_Continue;
      },
      &children);
  return children;
}

std::string fileOf(CXCursor cursor) {
  CXFile file = nullptr;
  clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, nullptr, nullptr, nullptr);
  return take(clang_getFileName(file));
}

bool isMarked(CXCursor cursor, StringRef side) {
  return llvm::any_of(childrenOf(cursor), [&](CXCursor child) {
    return child.kind == CXCursor_AnnotateAttr && nameOf(child) == side;
  });
}

struct Parameter {
  enum Passing { ByValue, ByPointer, ByReference };

  std::string name;
  /// What a pointer or a reference is to.
  std::string type;
  Passing passing = ByValue;
  unsigned enumerators = 0;
};

Parameter parameterOf(CXCursor cursor) {
  CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
  Parameter::Passing passing = Parameter::ByValue;
  if (const CXType target = clang_getPointeeType(type); target.kind != CXType_Invalid) {
    if (type.kind == CXType_Pointer)
      passing = Parameter::ByPointer;
    else if (!clang_isConstQualifiedType(target))
      passing = Parameter::ByReference;
    type = target;
  }
  const size_t enumerators =
      type.kind != CXType_Enum
          ? 0
          : llvm::count_if(childrenOf(clang_getTypeDeclaration(type)),
                           [](CXCursor child) { return child.kind == CXCursor_EnumConstantDecl; });
  return {nameOf(cursor), type.kind == CXType_Void ? "char" : spell(type), passing,
          static_cast<unsigned>(enumerators)};
}

struct Function {
  /// With its namespaces.
  std::string name;
  /// How a call starts. For a method, the object is the first parameter.
  std::string callee;
  std::vector<Parameter> parameters;
  bool isMethod = false;
  bool seesStores = true;
  std::string result;
};

std::string argumentFor(const Function &function, size_t index) {
  const Parameter &parameter = function.parameters[index];
  const std::string value = formatv("a{0}", index);
  static const std::vector<Regex> patterns = [] {
    std::vector<Regex> all;
    for (const auto &[pattern, argument] : domains)
      all.emplace_back(pattern);
    return all;
  }();
  for (const auto [pattern, domain] : llvm::zip(patterns, domains))
    if (pattern.match(function.name + "(" + parameter.name + ")"))
      return formatv(false, domain.second, value, parameter.type);
  if (parameter.enumerators)
    return formatv("({0})((unsigned){1} % {2})", parameter.type, value, parameter.enumerators);
  return parameter.passing == Parameter::ByPointer ? formatv("p{0}", index).str() : value;
}

Probe probeOf(const Function &function) {
  Probe probe;
  std::vector<std::string> arguments;
  std::vector<std::string> types;
  std::string changed;
  for (const auto [index, parameter] : llvm::enumerate(function.parameters)) {
    const std::string argument = argumentFor(function, index);
    probe.inputs.push_back(parameter.enumerators ? "int" : parameter.type);
    types.push_back(parameter.type + (parameter.passing == Parameter::ByPointer ? " *" : ""));
    if (argument.starts_with('p')) {
      probe.statements += formatv("auto *p{0} = c.cell({0}, a{0}); ", index);
      changed += formatv(" c.out(*p{0});", index);
    } else if (parameter.passing == Parameter::ByReference) {
      changed += formatv(" c.out(a{0});", index);
    } else if (argument.ends_with("matrix") && StringRef(function.name).contains("store")) {
      changed += " __syncwarp(); c.out(c.matrix[threadIdx.x % 32]); c.out(c.matrix[64 + "
                 "threadIdx.x % 32]); __syncwarp();";
    }
    if (index > 0 || !function.isMethod)
      arguments.push_back(argument);
  }
  const std::string call = function.callee + "(" + llvm::join(arguments, ", ") + ")";
  const std::string use = function.result == "void" ? call + ";" : "c.out(" + call + ");";
  probe.statements += use;
  // An access must see a store before it, and must take place though its result is unused.
  if (!arguments.empty() && arguments[0] == "p0" && function.seesStores) {
    probe.statements +=
        formatv(" c.out(*p0); *p0 = a{0}; {1} {2};", probe.inputs.size(), use, call);
    probe.inputs.push_back(probe.inputs[0]);
  }
  probe.statements += changed;
  probe.title = function.name + "(" + llvm::join(types, ", ") + ")";
  static const Regex unsteady("^(__trap|__brkpt|clock|__pm[0-9]|__cvta|__cluster_map)");
  probe.runs = !unsteady.match(function.name);
  return probe;
}

class Surveyor {
public:
  Surveyor(StringRef folder, unsigned sm) : folder_(folder), sm_(sm) {}

  void read(const std::string &source, void (Surveyor::*visit)(CXCursor, const std::string &)) {
    const std::string libraries = folder_ + "/cccl";
    const char *flags[] = {"-std=c++17", "-ferror-limit=0", "-w", "-I", folder_.c_str(),
                           "-I",         libraries.c_str()};
    CXUnsavedFile file{"census.cpp", source.c_str(), source.size()};
    CXIndex index = clang_createIndex(0, 0);
    CXTranslationUnit unit = clang_parseTranslationUnit(
        index, file.Filename, flags, std::size(flags), &file, 1,
        CXTranslationUnit_SkipFunctionBodies | CXTranslationUnit_KeepGoing);
    walk(clang_getTranslationUnitCursor(unit), "", visit);
    clang_disposeTranslationUnit(unit);
    clang_disposeIndex(index);
  }

  void addFunctions(CXCursor cursor, const std::string &scope) {
    const bool isClass = cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl ||
                         cursor.kind == CXCursor_ClassTemplate;
    if (!isClass)
      return addFunction(cursor, scope, "");
    for (const CXCursor member : childrenOf(cursor))
      if (clang_getCXXAccessSpecifier(member) == CX_CXXPublic)
        addFunction(member, scope + nameOf(cursor) + "::", scope + nameOf(cursor));
  }

  /// Notes the names of the C and C++ libraries that host code gets unasked.
  void addLibraryName(CXCursor cursor, const std::string &scope) {
    const std::string file = fileOf(cursor);
    const std::string name = nameOf(cursor);
    static const Regex plain("^[a-z][a-z0-9_]*$");
    const bool isNamed = llvm::is_contained({CXCursor_FunctionDecl, CXCursor_FunctionTemplate,
                                             CXCursor_TypedefDecl, CXCursor_ClassTemplate},
                                            cursor.kind);
    if (isNamed && !file.starts_with(folder_) && (scope.empty() || scope == "std::") &&
        plain.match(name))
      libraryNames_[llvm::sys::path::filename(file).str()].insert(scope + name);
  }

  Survey finish() {
    for (const auto &[file, names] : libraryNames_) {
      Probe probe{.title = "the names of " + file, .onHost = true};
      for (const std::string &name : names)
        probe.statements += "{ using ::" + name + "; } ";
      survey_.probes.push_back(probe);
    }
    return std::move(survey_);
  }

private:
  void walk(CXCursor parent, const std::string &scope,
            void (Surveyor::*visit)(CXCursor, const std::string &)) {
    for (const CXCursor child : childrenOf(parent))
      if (child.kind == CXCursor_LinkageSpec || clang_Cursor_isInlineNamespace(child))
        walk(child, scope, visit);
      else if (child.kind == CXCursor_Namespace)
        walk(child, scope + nameOf(child) + "::", visit);
      else
        (this->*visit)(child, scope);
  }

  void addFunction(CXCursor cursor, const std::string &scope, const std::string &owner) {
    const std::string path = fileOf(cursor);
    StringRef file = path;
    const bool isDeclared = cursor.kind == CXCursor_FunctionDecl ||
                            cursor.kind == CXCursor_FunctionTemplate ||
                            (!owner.empty() && clang_Cursor_getNumArguments(cursor) >= 0);
    if (!isDeclared || !file.consume_front(folder_ + "/") || !isMarked(cursor, "device"))
      return;
    Function function{.name = scope + nameOf(cursor)};
    // The device's Runtime API is for launches from kernels, and libcu++ is a library like another.
    static const Regex internal(
        "internal|detail|_impl$|_simpl_|Atomic|^(__)?cuda[A-Z]|^std::__|^__gnu|^__assert|::_|"
        "^operator (new|delete)|^__nv_(memcpy|associate|aligned)|~");
    if (internal.match(function.name) || file.starts_with("cccl") ||
        file.contains("device_runtime"))
      return;
    const auto *header = llvm::find_if(
        optionalHeaders, [&](const auto &row) { return file.starts_with(row.second); });
    const std::string headers = header == std::end(optionalHeaders) ? "" : header->first.str();
    static const Regex needsSetting("^(cooperative|cuda_pipeline|cuda_awbarrier)");
    static const Regex managesMemory("^(mem(cpy|set)|malloc|free|printf)$");
    if (cursor.kind == CXCursor_FunctionTemplate || needsSetting.match(file) ||
        managesMemory.match(function.name) || StringRef(owner).contains("wmma")) {
      survey_.leftOver.insert(function.name);
      return;
    }

    function.callee = cursor.kind == CXCursor_Constructor ? owner : function.name;
    function.result =
        cursor.kind == CXCursor_Constructor ? owner : spell(clang_getCursorResultType(cursor));
    if (!owner.empty() && cursor.kind != CXCursor_Constructor) {
      function.isMethod = true;
      function.callee = "a0." + nameOf(cursor);
      function.parameters.push_back({"this", owner, Parameter::ByReference});
    }
    for (int index = 0; index < clang_Cursor_getNumArguments(cursor); ++index)
      function.parameters.push_back(parameterOf(clang_Cursor_getArgument(cursor, index)));
    // A result that is volatile cannot be copied, and the object shows it anyway.
    if (StringRef(function.result).contains("volatile"))
      function.result = "void";
    if (llvm::any_of(function.parameters, [](auto &each) { return each.type == "long double"; }) ||
        (cursor.kind == CXCursor_Constructor && function.parameters.empty()))
      return;
    // From sm_100 on, nvcc reuses what the loads of cuda_fp16.h and cuda_bf16.h gave before.
    function.seesStores = sm_ < 100 || headers.empty() || !function.name.starts_with("__ld");
    const bool onHost = headers.empty() && isMarked(cursor, "host");
    add(function, headers, onHost);
    if (file == "crt/math_functions.h" && scope.empty())
      addOverloads(function, onHost);
  }

  /// A function of doubles may have overloads in the C++ library, and promotes other arguments.
  void addOverloads(const Function &original, bool onHost) {
    const auto isDouble = [](const Parameter &each) { return each.type == "double"; };
    const auto doubles = llvm::count_if(original.parameters, isDouble);
    constexpr std::pair<const char *, const char *> mixtures[] = {{"float", "float"},
                                                                  {"int", "int"},
                                                                  {"float", "int"},
                                                                  {"float", "double"},
                                                                  {"double", "int"}};
    for (const auto [first, rest] :
         llvm::ArrayRef(mixtures).take_front(doubles > 1 ? 5 : 2 * doubles)) {
      Function function = original;
      const char *type = first;
      for (Parameter &parameter : llvm::make_filter_range(function.parameters, isDouble))
        parameter.type = std::exchange(type, rest);
      add(function, "", onHost);
      function.name = function.callee = "std::" + function.name;
      if (first == StringRef("float") && rest != StringRef("double"))
        add(function, "", onHost);
    }
  }

  void add(const Function &function, const std::string &headers, bool onHost) {
    Probe probe = probeOf(function);
    probe.headers = headers;
    if (!titles_.insert(probe.title).second)
      return;
    survey_.probes.push_back(probe);
    probe.onHost = true;
    if (onHost)
      survey_.probes.push_back(probe);
  }

  std::string folder_;
  unsigned sm_;
  Survey survey_;
  std::set<std::string> titles_;
  std::map<std::string, std::set<std::string>> libraryNames_;
};

} // namespace

Survey surveyHeaders(StringRef folder, unsigned sm) {
  std::string source = formatv("#define __CUDA_ARCH__ {0}0\n{1}", sm, start);
  for (const auto &[header, files] : optionalHeaders)
    source += formatv("#if __has_include(<{0}>)\n#include <{0}>\n#endif\n", header);
  Surveyor surveyor(folder, sm);
  surveyor.read(source, &Surveyor::addFunctions);
  surveyor.read(start, &Surveyor::addLibraryName);
  return surveyor.finish();
}

} // namespace census
