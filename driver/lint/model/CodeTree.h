// The user's code as the rules see it: a small tree made from Clang's. Templates are instantiated,
// constants folded, and conversions that keep a value dropped. A reference that can be written
// through is a pointer, and so is a method's object.
#pragma once

#include <clang/Basic/SourceLocation.h>

#include <deque>
#include <optional>
#include <string>
#include <vector>

namespace opencuda::lint {

struct Function;
struct Node;

/// All that the rules need of a type. An enumeration is a Flag, as a bool is.
enum class Shape { Other, Flag, Integer, Real, Pointer, Array, Record };

inline bool isScalar(Shape shape) { return shape >= Shape::Flag && shape <= Shape::Real; }
inline bool isAddress(Shape shape) { return shape == Shape::Pointer || shape == Shape::Array; }

struct Variable {
  /// All the methods of a class share one This.
  enum class Storage { Local, Parameter, Static, Field, This };
  enum class Space { Host, Device, Managed, Shared, DynamicShared, DeclareTarget, PerThread };

  std::string name;
  Shape shape = Shape::Other;
  Storage storage = Storage::Local;
  Space space = Space::Host;
  bool isReference = false;
  bool pointsToConstant = false;
  /// Of a Shared variable.
  uint64_t bytes = 0;
  /// Of a Parameter.
  const Function *owner = nullptr;
  unsigned index = 0;
  /// Its Declare and Ref nodes.
  std::vector<const Node *> uses;
};

/// An OpenMP clause. The counters of a directive's loops are in one named "counter".
struct Clause {
  llvm::StringRef name;
  /// Of a map clause: "to", "from", "tofrom", "alloc", "release" or "delete".
  llvm::StringRef mapType;
  bool always = false;
  bool present = false;
  bool implicit = false;
  /// An array section is an Index with no subscript.
  std::vector<const Node *> items;
};

struct Node {
  /// With the children of each, which stand in the order that they run.
  enum class Kind {
    Other,
    Block,        ///< statements
    If,           ///< condition, branches; ?: too
    Loop,         ///< condition, body, step
    Switch,       ///< condition, a Block for each case
    Return,       ///< value, if any
    Break,        ///<
    Continue,     ///<
    Stop,         ///< a throw, or a call that never returns
    Directive,    ///< body, if any; `text` is its name, as "target teams"
    Assembly,     ///< operands; `text` is the code
    Declare,      ///< initial value, if any, of `variable`
    Constant,     ///< an integer or a null pointer, in `value`
    Unset,        ///< what a trivial constructor leaves
    String,       ///<
    Ref,          ///< names `variable`
    FunctionName, ///< names `callee`
    Lambda,       ///< defines `callee`
    Member,       ///< object; the field is `variable`
    Index,        ///< pointer or array, subscript
    Deref,        ///< pointer
    AddressOf,    ///< object
    Contents,     ///< a standard container, to whose elements it points
    Operator,     ///< operands; `text` is its spelling
    Assign,       ///< target, value; `text` is "=", "+=" or "++", which has no value
    Aggregate,    ///< a Part for each field or element; `text` is "dim3" for one of those
    Part,         ///< value of the field `variable`, or of an element
    Call,         ///< an argument for each parameter of `callee`, which may be unknown
    Launch,       ///< the same, then kernel, grid, block and dynamic shared size
  };

  /// When a child runs, given that its parent does.
  enum class Role { Always, Condition, WhenTrue, WhenFalse, Sometimes };

  Kind kind = Kind::Other;
  Role role = Role::Always;
  Shape shape = Shape::Other;
  llvm::StringRef text;
  int64_t value = 0;
  const Variable *variable = nullptr;
  const Function *callee = nullptr;
  std::vector<const Node *> children;
  std::vector<Clause> clauses;

  const Node *parent = nullptr;
  /// Null in the initial value of a global.
  const Function *function = nullptr;
  /// Rises in the order that nodes finish running, loops aside.
  unsigned order = 0;
  clang::SourceLocation location;
  clang::SourceRange range;

  bool is(Kind wanted) const { return kind == wanted; }
  const Node &operator[](size_t index) const { return *children[index]; }
  /// Empty unless it calls a known function.
  llvm::StringRef calleeName() const;
  /// Null if there is none.
  const Node *argument(size_t index) const;
  /// Whether `other` is this node or below it.
  bool contains(const Node &other) const;
  /// Whether this is a directive with `word` in its name.
  bool isDirective(llvm::StringRef word) const;
  /// A directive whose body runs on the device.
  bool isTargetRegion() const;
};

struct Function {
  enum class Side { Host, Device, Both, Kernel };

  /// Qualified, but without template arguments and private namespaces.
  std::string name;
  /// Its type, for a library's device function.
  std::string signature;
  clang::SourceLocation location;
  Side side = Side::Host;
  /// It is in a system header.
  bool isLibrary = false;
  /// A template that this file never instantiates.
  bool isPattern = false;
  /// Compiled for the device whether or not anything calls it.
  bool isDeviceRoot = false;
  /// The device pass would find another function of this name.
  bool hasDeviceOverload = false;
  bool isVirtual = false;
  bool hasGoto = false;
  bool hasClusterDimensions = false;
  std::optional<int64_t> launchBound;

  std::vector<const Variable *> parameters;
  /// Null if it is defined elsewhere, or in one of the large standard libraries.
  const Node *body = nullptr;
  /// All of the body, by Node::order.
  std::vector<const Node *> nodes;
  std::vector<const Node *> calls;

  /// Whether a rule may look into it to learn what a call does.
  bool isOpen() const { return body && !isLibrary && !isVirtual; }
};

struct CodeTree {
  std::deque<Function> functions;
  std::deque<Variable> variables;
  std::deque<Node> nodes;
  bool hasUnifiedMemory = false;
  bool hasMappers = false;

  /// Those in the user's functions.
  std::vector<const Node *> nodesOf(Node::Kind kind) const;
};

/// `roots` and all that they call, or define as lambdas.
std::vector<const Function *> reachedFrom(std::vector<const Function *> roots);

/// The first node at or below `root` that passes the test, or null.
template <typename Test> const Node *findIn(const Node &root, const Test &test) {
  if (test(root))
    return &root;
  for (const Node *child : root.children)
    if (const Node *found = findIn(*child, test))
      return found;
  return nullptr;
}

} // namespace opencuda::lint
