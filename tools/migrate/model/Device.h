// Device code as a small C-like tree, for targets whose kernels are not C++. Templates are
// instantiated; references are pointers; methods, operators, constructors and lambdas are plain
// functions; every conversion is a node; overloads have names of their own.
#pragma once

#include "tools/migrate/model/Place.h"

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

namespace opencuda::migrate::device {

struct Function;
struct Record;
struct Variable;

/// A value: copy it freely.
struct Type {
  /// An enumeration is an Integer. Half is __half.
  enum class Kind { Void, Bool, Integer, Half, Float, Pointer, Array, Vector, Record };

  Kind kind = Kind::Void;
  /// Of an Integer or a Float.
  unsigned bits = 0;
  bool isSigned = false;
  bool isConst = false;
  bool isVolatile = false;
  /// Of an Array (0 if it is open) or a Vector. A Vector is float3, uchar4, dim3 and their kin,
  /// with CUDA's layout: three elements have no padding.
  uint64_t length = 0;
  /// Of an Array, if a Constant gave it: "TILE", or "TILE + 1".
  std::string lengthSpelling;
  /// One, for a Pointer, an Array or a Vector.
  std::vector<Type> inner;
  const Record *record = nullptr;
  /// "size_t" or a typedef of the user's, for a printer that cares. It never changes the meaning.
  std::string alias;

  const Type &element() const { return inner.front(); }
};

/// Comments keep their // or /* */.
struct Comments {
  std::vector<std::string> before;
  /// On the same line.
  std::string after;
  bool followsBlankLine = false;
};

struct Expression {
  enum class Kind {
    /// `text` as it is written, less its suffix; `integer` or `real` is the value. Also true,
    /// false, and a null pointer.
    Literal,
    /// `text` holds the bytes.
    String,
    /// `text` names one of Module::constants; `integer` or `real` is the value.
    Constant,
    Variable,
    /// `text` is "threadIdx.x" and so on, or "warpSize".
    Builtin,
    /// `text` is -, +, ! or ~.
    Unary,
    /// `text` is C's operator, with && and || and the comma. Both sides have one type but for
    /// shifts, the comma and pointer arithmetic. Conditions and comparisons are Bool.
    Binary,
    /// `text` is =, += and so on. The right side of a compound one has the type that it is
    /// computed in, but for shifts and pointers.
    Assign,
    /// `text` is ++ or --.
    Prefix,
    Postfix,
    Conditional,
    /// To `type`, from any scalar or pointer, or from an array to a pointer.
    Cast,
    /// `text` is the field of a Record, or x, y, z or w. `p->f` is a Member of a Dereference.
    Member,
    /// Of an Array or a Pointer.
    Index,
    Dereference,
    /// Always of a place: a temporary is given a variable.
    AddressOf,
    /// Of `function`.
    Call,
    /// A call of what CUDA provides; `text` is its name: "sqrtf", "atomicAdd", "__syncthreads",
    /// "__shfl_down_sync", "printf", "assert". Default arguments are there. Cooperative groups and
    /// std:: functions become these; make_float4 and its kin become an Aggregate.
    Intrinsic,
    /// A Record, Vector or Array from its operands in order; those left out are zero.
    Aggregate,
    /// `text` says what it was. Its printer leaves a TODO and code that cannot pass for right.
    Unsupported,
  };

  Kind kind = Kind::Literal;
  Type type;
  std::string text;
  std::vector<Expression> operands;
  int64_t integer = 0;
  double real = 0;
  const Variable *variable = nullptr;
  const Function *function = nullptr;
  /// A Cast that the source does not spell.
  bool isImplicit = false;
  bool isParenthesised = false;
  Span place;
};

struct Statement {
  enum class Kind {
    /// Of `body`, in a scope of its own. With no `body` it only carries comments.
    Block,
    /// Of `variable`, shared ones too; `value` is its initialiser.
    Declare,
    Evaluate,
    /// `value` chooses `body` or `otherwise`.
    If,
    /// `start`; while `value`, if set: `body`, then `step`.
    For,
    While,
    DoWhile,
    /// On `value`; `body` holds Case statements and what follows them, flat.
    Switch,
    /// A label; the default one has no `value`.
    Case,
    Break,
    Continue,
    Return,
  };

  Kind kind = Kind::Block;
  std::optional<Expression> value;
  std::optional<Expression> step;
  std::vector<Statement> start, body, otherwise;
  const Variable *variable = nullptr;
  /// Of a loop with #pragma unroll; 0 if that gives no count.
  std::optional<unsigned> unroll;
  Comments comments;
  Span place;
};

enum class Space { Private, Shared, DynamicShared, Global, Constant, Managed };

struct Variable {
  /// Unique in the Module if it is a global; otherwise it hides no name that its scope uses.
  std::string name;
  Type type;
  Space space = Space::Private;
  /// 0 unless the source asks for more than the type's.
  unsigned alignment = 0;
  /// Assigned after its declaration, or its address is taken.
  bool isChanged = false;
  bool isRestrict = false;
  /// Of a global, made of constants.
  std::optional<Expression> initialiser;
  Comments comments;
  Span place;
};

struct Record {
  struct Field {
    std::string name;
    Type type;
    uint64_t offset = 0;
    Comments comments;
  };

  std::string name;
  bool isUnion = false;
  /// A base class is a field.
  std::vector<Field> fields;
  uint64_t size = 0;
  uint64_t alignment = 0;
  Comments comments;
  Span place;
};

struct Function {
  /// Unique in the Module: "reduce", "reduce_float_256", "Vec3_dot".
  std::string name;
  /// As C++ names it from outside any namespace: "blas::reduce<float, 256>".
  std::string cxxName;
  /// Of a kernel: its host stub's type and mangled name tell its instances apart.
  std::string cxxType, mangledName;
  bool isKernel = false;
  Type result;
  /// A method's first is `self`.
  std::vector<const Variable *> parameters;
  std::vector<Statement> body;
  /// From __launch_bounds__, or 0.
  unsigned maxThreads = 0;
  Comments comments;
  Span place;
};

/// A macro, enumerator or constexpr variable that device code uses as a number.
struct Constant {
  std::string name;
  /// A Literal.
  Expression value;
  Comments comments;
  Span place;
};

/// The device code of all sources, as one. A record comes after those that it holds; functions are
/// in no order, and `place` gives the source's. Elements never move.
struct Module {
  Module() = default;
  Module(Module &&) noexcept = default;
  Module &operator=(Module &&) noexcept = default;

  std::deque<Constant> constants;
  std::deque<Record> records;
  /// Those outside functions.
  std::deque<Variable> globals;
  /// Parameters and variables of all functions.
  std::deque<Variable> locals;
  /// Every kernel, and what the kernels call.
  std::deque<Function> functions;
};

} // namespace opencuda::migrate::device
