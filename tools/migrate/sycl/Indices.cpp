// threadIdx and its kin. They are unsigned, and SYCL's are size_t: an index keeps a cast unless the
// device tree shows that the wider type changes nothing.
#include "tools/migrate/model/DeviceQueries.h"
#include "tools/migrate/sycl/Context.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::migrate::sycl {
namespace {

using device::Expression;
using device::Statement;
using Kind = Expression::Kind;

/// What matters of an expression, from the least to the most.
enum class Demand {
  LowBits,
  /// Its value, which is no valid one if it wrapped.
  Offset,
  Value,
  Type,
};

struct Query {
  StringRef builtin, method;
};

constexpr Query queries[] = {{"threadIdx", "get_local_id"},
                             {"blockIdx", "get_group"},
                             {"blockDim", "get_local_range"},
                             {"gridDim", "get_group_range"}};

bool isOneOf(StringRef symbol, std::initializer_list<StringRef> symbols) {
  return llvm::is_contained(symbols, symbol);
}

bool isNarrow(const device::Type &type) {
  return type.kind == device::Type::Kind::Integer && type.bits <= 32;
}

bool isIndex(const Expression &expression) {
  return expression.kind == Kind::Builtin && expression.text != "warpSize";
}

bool isSmallNumber(const Expression &expression) {
  if (expression.kind == Kind::Cast)
    return isSmallNumber(expression.operands[0]);
  return (expression.kind == Kind::Literal || expression.kind == Kind::Constant) &&
         expression.integer >= 0 && expression.integer < 65536;
}

/// Whether a sum of products is the same in 64 bits. An int's sign carries over into an offset,
/// but an unsigned that has wrapped below zero does not.
bool survivesWidening(const Expression &expression, Demand demand) {
  if (expression.kind == Kind::Builtin || isSmallNumber(expression))
    return true;
  if (expression.kind == Kind::Cast)
    return demand == Demand::Offset && expression.operands[0].type.isSigned;
  if (expression.kind != Kind::Binary)
    return false;
  if (isOneOf(expression.text, {"/", "%", ">>", "&"}))
    return true;
  if (isOneOf(expression.text, {"^", "|"}))
    demand = Demand::Value;
  return (isOneOf(expression.text, {"+", "*", "^", "|"}) ||
          (expression.text == "-" && demand == Demand::Offset)) &&
         llvm::all_of(expression.operands,
                      [&](const Expression &each) { return survivesWidening(each, demand); });
}

class Indices {
public:
  explicit Indices(Context &context) : context_(context), program_(context.program) {}

  void run() {
    for (const device::Function &function : program_.device.functions)
      device::forEachStatement(function.body, [&](const Statement &each) { visit(each); });
    for (const Use &use : program_.uses)
      if (use.kind == Use::Kind::Builtin)
        translate(use);
  }

private:
  void visit(const Statement &statement) {
    if (statement.step)
      visit(*statement.step, Demand::LowBits);
    if (!statement.value)
      return;
    Demand demand = statement.kind == Statement::Kind::Evaluate ? Demand::LowBits : Demand::Type;
    if (statement.kind == Statement::Kind::Declare && !statement.value->place.empty()) {
      const StringRef before = textBefore(program_, statement.value->place);
      if (before.ends_with("=") && !mentions(before.substr(before.find_last_of(";{}") + 1), "auto"))
        demand = Demand::LowBits;
    }
    visit(*statement.value, demand);
  }

  void visit(const Expression &expression, Demand demand) {
    if (const StringRef method = idiomOf(expression); !method.empty())
      idioms_[expression.place] = method;
    if (isIndex(expression) || idioms_.contains(expression.place))
      needsCast_[expression.place] |= demand == Demand::Type && isNarrow(expression.type);
    for (const auto &[index, operand] : llvm::enumerate(expression.operands)) {
      // An implicit conversion may choose another overload, or another type for an operator.
      const bool isDecided =
          operand.kind == Kind::Cast && operand.isImplicit &&
          (expression.kind == Kind::Intrinsic || expression.kind == Kind::Conditional ||
           (expression.kind == Kind::Binary && operand.type.isSigned && operand.type.bits == 64));
      if (isDecided)
        visit(operand.operands[0], Demand::Type);
      else
        visit(operand, demandOn(expression, index, demand));
    }
  }

  static Demand demandOn(const Expression &parent, size_t index, Demand demand) {
    switch (parent.kind) {
    case Kind::Cast:
      return isNarrow(parent.type) ? Demand::LowBits : Demand::Value;
    case Kind::Index:
      return Demand::Offset;
    case Kind::Assign:
      return isPointer(parent.type)                      ? Demand::Offset
             : isOneOf(parent.text, {"/=", "%=", ">>="}) ? Demand::Type
                                                         : Demand::LowBits;
    case Kind::Binary:
      return demandOnOperand(parent, index, demand);
    default:
      return Demand::Type;
    }
  }

  static Demand demandOnOperand(const Expression &binary, size_t index, Demand demand) {
    const StringRef symbol = binary.text;
    if (isPointer(binary.type) || isOneOf(symbol, {"<", "<=", ">", ">="}))
      return Demand::Offset;
    if (isOneOf(symbol, {"==", "!="}) || (index == 1 && isOneOf(symbol, {"<<", ">>"})))
      return Demand::Value;
    if (demand == Demand::Type)
      return demand;
    if (isOneOf(symbol, {"/", "%", ">>"}))
      return index == 0 || survivesWidening(binary.operands[0], Demand::Value) ||
                     binary.operands[0].kind == Kind::Variable
                 ? Demand::Value
                 : Demand::Type;
    if (demand == Demand::LowBits)
      return demand;
    return !survivesWidening(binary, demand) ? Demand::Type
           : symbol == "&"                   ? Demand::Value
                                             : demand;
  }

  /// "*(blockDim,blockIdx)": operands in order of their spelling, and only if all have one axis.
  static std::string shapeOf(const Expression &expression, std::set<char> &axes) {
    if (isIndex(expression)) {
      axes.insert(expression.text.back());
      return StringRef(expression.text).split('.').first.str();
    }
    if (expression.kind != Kind::Binary || !isOneOf(expression.text, {"+", "*"}))
      return "?";
    const std::string left = shapeOf(expression.operands[0], axes),
                      right = shapeOf(expression.operands[1], axes);
    return expression.text + "(" + std::min(left, right) + "," + std::max(left, right) + ")";
  }

  StringRef idiomOf(const Expression &expression) const {
    std::set<char> axes;
    const std::string shape = shapeOf(expression, axes);
    const StringRef method = shape == "+(*(blockDim,blockIdx),threadIdx)" ? "get_global_id"
                             : shape == "*(blockDim,gridDim)"             ? "get_global_range"
                                                                          : "";
    if (method.empty() || axes.size() != 1)
      return {};
    // Macros may have put it together.
    const size_t count = StringRef(shape).count(',') + 1;
    std::set<Span> builtins;
    for (const Use *use : usesIn(program_, expression.place))
      builtins.insert(use->span);
    return builtins.size() == count && wordsOf(program_.text(expression.place)).size() == count
               ? method
               : "";
  }

  std::string call(const Use &use, StringRef method, unsigned axis) const {
    return (context_.plan.item + "." + method + "(" +
            llvm::Twine(context_.plan.of(*use.function).dimensions - 1 - axis) + ")")
        .str();
  }

  void translate(const Use &use) {
    if (use.isSkipped || !use.function)
      return context_.rewriter.warn(use.span, use.name,
                                    use.name + " is left as it is, in code that is not compiled");
    const auto [builtin, axis] = StringRef(use.name).split('.');
    const Query &query =
        *llvm::find_if(queries, [&](const Query &each) { return each.builtin == builtin; });
    if (axis.empty())
      return context_.rewriter.replace(use.span, "make_uint3(" + call(use, query.method, 0) + ", " +
                                                     call(use, query.method, 1) + ", " +
                                                     call(use, query.method, 2) + ")");
    const auto idiom =
        llvm::find_if(idioms_, [&](const auto &each) { return each.first.contains(use.span); });
    const auto [place, method] = idiom == idioms_.end() ? std::pair(use.span, query.method)
                                                        : std::pair<Span, StringRef>(*idiom);
    const std::string text = call(use, method, axisOf(use.name));
    const bool isWide = needsCast_.contains(place) && !needsCast_.at(place);
    context_.rewriter.replace(place, isWide ? text : "unsigned(" + text + ")");
  }

  Context &context_;
  const CudaProgram &program_;
  std::map<Span, bool> needsCast_;
  /// Expressions that one of nd_item's methods gives.
  std::map<Span, StringRef> idioms_;
};

} // namespace

void translateIndices(Context &context) { Indices(context).run(); }

} // namespace opencuda::migrate::sycl
