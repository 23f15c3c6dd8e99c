// What the analysis found in a CUDA program, free of Clang's types. These facts describe the text
// as it is written, for rewriting it; Device.h has the device code as it is compiled.
#pragma once

#include "tools/migrate/model/Device.h"

#include <llvm/ADT/StringRef.h>

namespace opencuda::migrate {

/// Indexes into CudaProgram::functions and CudaProgram::variables.
using FunctionId = unsigned;
using VariableId = unsigned;

/// A source, or a header of the user's that a source includes.
struct File {
  /// Relative to the output folder, with the input's extension.
  std::string path;
  /// Where it was read, for messages.
  std::string origin;
  std::string text;
  enum class Kind { CudaSource, CxxSource, CSource, Header } kind = Kind::Header;
  /// Of a source: its -D, -U and -std= flags, and -fopenmp, -pthread and their like.
  std::vector<std::string> flags;
};

struct Include {
  /// The whole directive, and its file name with the quotes or brackets.
  Span directive, name;
  /// Set if it is one of the user's files.
  std::optional<FileId> file;
  /// A header of the CUDA toolkit or of one of its libraries.
  bool isCuda = false;
  /// In a branch of an #if that no pass took.
  bool isSkipped = false;
  /// Set if the name as written would not find `file` in the output: the one that does, unquoted.
  std::string newName;
};

/// An expression that is handed to a call or a launch.
struct Argument {
  /// Empty for a default argument.
  Span span;
  /// Without its outer casts and parentheses: `&p` of `(void **)&p`.
  Span core;
  /// If the core is `&x`, the x.
  Span addressOf;
  /// The core's type, as C++ would spell it there; in a template it may name the parameters. Empty
  /// if no one spelling fits all instantiations and expansions.
  std::string type;
  /// With its own casts and before implicit ones, canonical and unqualified. Empty if it varies.
  std::string writtenType;
  /// If it is the same integer or enumerator in every instantiation. A null pointer is 0.
  std::optional<int64_t> value;
  /// If the core names one, or takes its address.
  std::optional<VariableId> variable;
  std::optional<FunctionId> function;
  /// It stands for any number of arguments: `args...`, __VA_ARGS__, or a macro that holds commas.
  bool isPack = false;

  bool operator==(const Argument &) const = default;
};

struct Call {
  /// From the callee's name, or its object, to the closing parenthesis. In `dim3 grid(4, 2)` it
  /// starts at the variable's name.
  Span span;
  /// Of a method.
  Span object;
  std::vector<Argument> arguments;
  /// False if it is a statement of its own, or cast to void.
  bool isResultUsed = true;
  /// Canonical. Empty if it varies.
  std::string resultType;

  bool operator==(const Call &) const = default;
};

/// A mention of something that CUDA declares, in host or device code. Math, printf and assert count
/// in device code only. Operators are no mentions.
struct Use {
  enum class Kind {
    Function,
    Type,
    /// An enumerator, or a variable such as warpSize.
    Constant,
    /// threadIdx, blockIdx, blockDim or gridDim.
    Builtin,
    /// Of a CUDA type: its name is as in "cudaDeviceProp::major" or "float4::x".
    Field,
    /// __global__, __shared__, __launch_bounds__, __align__ and their kin; with `call` if it has
    /// arguments.
    Attribute,
    /// Expanded, or tested by #if: __CUDA_ARCH__, CUDART_VERSION, cudaStreamNonBlocking.
    Macro,
    Namespace,
    InlinePtx,
  };

  Kind kind = Kind::Function;
  /// Qualified, without inline namespaces and template arguments: "cudaMalloc", "thrust::sort",
  /// "cooperative_groups::thread_block::sync". A builtin has its axis: "threadIdx.x". What C has
  /// too has no `std::`, though it may be written with it.
  std::string name;
  /// The name with any qualifier; a builtin with its axis; the whole of an asm statement.
  Span span;
  /// Of a call, or of a type's constructor or initialiser list: `dim3 grid(4, 2)`.
  std::optional<Call> call;
  /// The function whose declaration holds it. In a macro's body: one that the macro is used in.
  std::optional<FunctionId> function;
  /// All that the macro is used in; elsewhere just `function`.
  std::vector<FunctionId> functions;
  /// In a kernel or a __device__ function, or a lambda of one.
  bool isInDeviceCode = false;
  /// Both hold in a __host__ __device__ function, and in a macro that both sides use.
  bool isInHostCode = false;
  /// Known by its spelling alone, in a branch that no pass took or a macro that is never used.
  bool isSkipped = false;
  /// In another instantiation or expansion, the same text names something that is not CUDA's.
  bool isAmbiguous = false;
  /// The `using` or the namespace alias that holds it, with the semicolon.
  Span statement;

  bool operator==(const Use &) const = default;
};

struct Launch {
  /// From the kernel's name to the closing parenthesis of the arguments.
  Span span;
  /// The kernel's name, with any template arguments.
  Span callee;
  /// Unset if it is launched through a pointer, or if `kernels` has more than one template
  /// and its specialisations.
  std::optional<FunctionId> kernel;
  /// Several, if a macro's parameter names it or a template chooses among overloads.
  std::vector<FunctionId> kernels;
  /// What it may launch: several, if the launch lies in a template or a macro.
  std::vector<const device::Function *> instances;
  Argument grid, block, sharedBytes, stream;
  std::vector<Argument> arguments;
  std::optional<FunctionId> caller;
};

/// A function, function template or lambda of the user's, as it is written.
struct Function {
  struct Declaration {
    /// With any template head, and the body or the semicolon.
    Span span;
    Span name;
    /// With the parentheses.
    Span parameterList;
    /// With any default argument.
    std::vector<Span> parameters;
    /// One for each parameter; empty if it has no name.
    std::vector<Span> parameterNames;
    /// "<T, N, Ts...>" of a template's own parameters; as written, of a specialisation or an
    /// explicit instantiation.
    std::string templateArguments;
    /// With the braces; empty unless this is the definition.
    Span body;
    /// `template __global__ void scale<int>(int *);`
    bool isInstantiation = false;
  };
  struct CallSite {
    FunctionId callee = 0;
    /// Its span is empty if the call is implicit or an operator's.
    Call call;
  };

  /// Qualified.
  std::string name;
  enum class Side { Host, Device, HostDevice, Kernel } side = Side::Host;
  bool isTemplate = false;
  /// Of an explicit specialisation: its template, whose signature it must keep.
  std::optional<FunctionId> primary;
  /// Its declaration starts at the `[`, and has no name. Unless it says otherwise, it has the side
  /// of the function around it.
  bool isLambda = false;
  /// Named other than in a call or a launch.
  bool isAddressTaken = false;
  /// Static, inline, a template or in an unnamed namespace: no other source calls this copy.
  bool isLocalToSource = false;
  /// Whether main, a global's initialiser or a function that other sources could call leads to it.
  bool isReachable = true;
  std::vector<Declaration> declarations;
  /// Calls of the user's own functions, in any instantiation. A launch is none.
  std::vector<CallSite> calls;
  /// Of a kernel: its forms in the device code.
  std::vector<const device::Function *> instances;
};

/// A __device__, __constant__, __managed__ or __shared__ variable, as it is written.
struct Variable {
  struct Declaration {
    /// The whole statement, which may declare other variables too.
    Span span;
    Span name;
    /// What follows the name: "[TILE][TILE + 1]".
    Span extents;
    Span initialiser;
    bool isDefinition = true;
  };
  struct Reference {
    Span span;
    std::optional<FunctionId> function;
  };

  std::string name;
  device::Space space = device::Space::Global;
  /// As C++ would spell it there, without the extents.
  std::string elementType;
  /// Set if it is declared inside one.
  std::optional<FunctionId> function;
  std::vector<Declaration> declarations;
  std::vector<Reference> references;
  /// Its forms in the device code; several in a template.
  std::vector<const device::Variable *> instances;
};

/// Each fact stands once, however many sources, passes, instantiations and expansions show it.
struct CudaProgram {
  /// What its executable is called.
  std::string name;
  bool hasMain = false;
  /// The values of __CUDA_ARCH__ and CUDART_VERSION that the sources were read with.
  unsigned cudaArch = 0, cudaVersion = 0;
  std::vector<File> files;
  /// Relative to the output folder.
  std::vector<std::string> includeFolders;
  std::vector<Include> includes;
  /// In the order of their spans, as are the launches.
  std::vector<Use> uses;
  std::vector<Launch> launches;
  std::vector<Function> functions;
  std::vector<Variable> variables;
  device::Module device;
  /// What no target can translate.
  std::vector<Note> notes;

  llvm::StringRef text(Span span) const {
    return llvm::StringRef(files[span.file].text).slice(span.begin, span.end);
  }
  /// From 1.
  unsigned line(Span span) const {
    return llvm::StringRef(files[span.file].text).take_front(span.begin).count('\n') + 1;
  }
};

} // namespace opencuda::migrate
