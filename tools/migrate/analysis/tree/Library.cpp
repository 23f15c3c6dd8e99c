// Calls of CUDA's and the standard library's functions, and the operations of __half.
#include "tools/migrate/analysis/tree/Body.h"

namespace opencuda::migrate::device {
namespace {

using namespace clang;
using Kind = Expression::Kind;
using Row = std::pair<StringRef, StringRef>;

constexpr Row functorSymbols[] = {
    {"plus", "+"},   {"minus", "-"},   {"multiplies", "*"}, {"divides", "/"}, {"bit_and", "&"},
    {"bit_or", "|"}, {"bit_xor", "^"}, {"less", "<"},       {"greater", ">"}, {"equal_to", "=="},
};

/// Each has a twin for __half2, whose name ends in 2.
constexpr Row halfSymbols[] = {
    {"__hadd", "+"}, {"__hsub", "-"}, {"__hmul", "*"},  {"__hdiv", "/"},
    {"__hneg", "-"}, {"__heq", "=="}, {"__hlt", "<"},   {"__hle", "<="},
    {"__hgt", ">"},  {"__hge", ">="}, {"__hneu", "!="},
};

/// Those that convert as a cast does, part by part.
constexpr StringRef halfCasts[] = {
    "__float2half",      "__float2half_rn",   "__double2half",   "__half2float",
    "__int2half_rn",     "__uint2half_rn",    "__short2half_rn", "__ushort2half_rn",
    "__floats2half2_rn", "__float2half2_rn",  "__halves2half2",  "__half2half2",
    "__half22float2",    "__float22half2_rn", "make_half2",
};

constexpr Row halfParts[] = {
    {"__low2float", "x"}, {"__high2float", "y"}, {"__low2half", "x"}, {"__high2half", "y"}};

/// C's names for what std::numeric_limits gives.
constexpr Row limitNames[] = {
    {"int max", "INT_MAX"},
    {"int min", "INT_MIN"},
    {"int lowest", "INT_MIN"},
    {"uint max", "UINT_MAX"},
    {"long max", "LONG_MAX"},
    {"long min", "LONG_MIN"},
    {"ulong max", "ULONG_MAX"},
    {"float max", "FLT_MAX"},
    {"float min", "FLT_MIN"},
    {"float epsilon", "FLT_EPSILON"},
    {"double max", "DBL_MAX"},
    {"double min", "DBL_MIN"},
    {"double epsilon", "DBL_EPSILON"},
};

/// They give their first argument.
constexpr StringRef identities[] = {"move", "forward", "as_const", "__builtin_expect",
                                    "__builtin_assume_aligned"};

StringRef lookUp(ArrayRef<Row> rows, StringRef name) {
  const Row *row = llvm::find_if(rows, [&](const Row &each) { return each.first == name; });
  return row == rows.end() ? "" : row->second;
}

bool isHalf(const Type &type) {
  return (type.kind == Type::Kind::Vector ? type.element() : type).kind == Type::Kind::Half;
}

Statements returning(Expression result) {
  return {makeStatement(Statement::Kind::Return, std::move(result))};
}

Expression makeAggregate(const Type &type, Expressions parts) {
  return {.kind = Kind::Aggregate, .type = unqualified(type), .operands = std::move(parts)};
}

/// std::min and std::max give their first argument if either is a NaN, unlike CUDA's.
Expression extreme(Linker &linker, const std::string &name, Expression a, Expression b) {
  const Type type = unqualified(a.type);
  if (type.kind == Type::Kind::Integer && type.bits >= 32)
    return makeIntrinsic(name, type, {std::move(a), std::move(b)});
  const Function &function = linker.helper(
      name + "_" + wordForType(type), type, {{"a", type}, {"b", type}}, [&](Expressions of) {
        return returning(
            makeConditional(makeBinary(name == "min" ? "<" : ">", of[1], of[0]), of[1], of[0]));
      });
  return makeCall(function, {std::move(a), std::move(b)});
}

const Function &swapFunction(Linker &linker, const Type &type) {
  return linker.helper(
      "swap_" + wordForType(type), voidType(), {{"a", pointerTo(type)}, {"b", pointerTo(type)}},
      [&](Expressions of) {
        const Variable &first = linker.addLocal("first", type);
        return Statements{makeDeclare(first, makeDereference(of[0])),
                          makeEvaluate(makeAssign(makeDereference(of[0]), makeDereference(of[1]))),
                          makeEvaluate(makeAssign(makeDereference(of[1]), makeVariable(first)))};
      });
}

/// A Vector whose parts `part` computes from those of the arguments; a scalar serves each part.
Expression partByPart(Linker &linker, const std::string &name, const Type &type,
                      Expressions arguments, llvm::function_ref<Expression(Expressions)> part) {
  const auto compute = [&](const Expressions &from) {
    Expressions parts;
    for (const char field : StringRef("xyzw").take_front(type.length)) {
      Expressions operands;
      for (const Expression &each : from)
        operands.push_back(isScalar(each.type) ? each : makeMember(each, {field}));
      parts.push_back(makeCast(part(std::move(operands)), type.element()));
    }
    return makeAggregate(type, std::move(parts));
  };
  if (arguments.size() == 1 && (arguments[0].variable || arguments[0].kind == Kind::Literal))
    return compute(arguments);
  constexpr const char *names[] = {"a", "b", "c"};
  std::vector<std::pair<const char *, Type>> parameters;
  for (const auto &[parameter, argument] : llvm::zip(names, arguments))
    parameters.emplace_back(parameter, unqualified(argument.type));
  return makeCall(linker.helper(name, type, parameters,
                                [&](const Expressions &of) { return returning(compute(of)); }),
                  std::move(arguments));
}

/// As a cast or a constructor would: a Vector from its parts, from one for all, or from another.
Expression convert(Linker &linker, const Type &type, Expressions from) {
  if (isScalar(type) || (from.size() == 1 && isSameType(from[0].type, type)))
    return makeCast(std::move(from[0]), type, /*isImplicit=*/false);
  if (from.size() == type.length) {
    for (Expression &part : from)
      part = makeCast(std::move(part), type.element());
    return makeAggregate(type, std::move(from));
  }
  const std::string name = wordForType(from[0].type) + "_to_" + wordForType(type);
  return partByPart(linker, name, type, std::move(from), [](Expressions of) { return of[0]; });
}

Expression operate(StringRef symbol, Expressions operands) {
  if (operands.size() == 2)
    return makeBinary(symbol.str(), std::move(operands[0]), std::move(operands[1]));
  const Type type = unqualified(operands[0].type);
  return makeExpression(Kind::Unary, type, symbol.str(), std::move(operands[0]));
}

/// A double holds the product exactly.
Expression fusedInDouble(Expressions operands) {
  for (Expression &operand : operands)
    operand = makeCast(std::move(operand), floatType(64), /*isImplicit=*/false);
  return makeCast(makeIntrinsic("fma", floatType(64), std::move(operands)), halfType(), false);
}

Expression operateOnHalves(Linker &linker, StringRef symbol, const Type &result,
                           Expressions operands) {
  if (result.kind != Type::Kind::Vector)
    return operate(symbol, std::move(operands));
  const Row *row =
      llvm::find_if(halfSymbols, [&](const Row &each) { return each.second == symbol; });
  const StringRef word =
      operands.size() == 1 ? "neg" : row->first.drop_front(StringRef("__h").size());
  return partByPart(linker, "half2_" + word.str(), result, std::move(operands),
                    [&](Expressions of) { return operate(symbol, std::move(of)); });
}

/// The C function for floats of a family such as sqrt's; null if the name is of none.
const FunctionDecl *floatVersion(ASTContext &context, StringRef name) {
  if (name.starts_with("is") || name.starts_with("_"))
    return nullptr;
  for (const NamedDecl *found :
       context.getTranslationUnitDecl()->lookup(&context.Idents.get(name.str() + "f")))
    if (const auto *function = dyn_cast<FunctionDecl>(found))
      return function;
  return nullptr;
}

} // namespace

std::optional<Expression> applyFunctor(Source &source, const CXXRecordDecl &functor,
                                       Expression left, Expression right) {
  const StringRef symbol = lookUp(functorSymbols, plainName(functor));
  if (symbol.empty() || !source.isLibrary(functor) || !isArithmetic(left.type) ||
      !isSameType(left.type, right.type))
    return std::nullopt;
  if (isComparison(symbol) && outermostNamespace(functor) == "cooperative_groups")
    return extreme(source.linker, symbol == "<" ? "min" : "max", std::move(left), std::move(right));
  const Type promoted = left.type.bits < 32 && !isHalf(left.type) ? integerType() : left.type;
  return makeBinary(symbol.str(), makeCast(std::move(left), promoted),
                    makeCast(std::move(right), promoted));
}

Expressions Body::valuesOf(ArrayRef<const Expr *> arguments) {
  Expressions values;
  for (const Expr *argument : arguments)
    values.push_back(value(*argument));
  return values;
}

/// The C library's macro is `condition ? void(0) : __assert_fail(...)`.
std::optional<Expression> Body::assertion(const ConditionalOperator &choice) {
  const auto *failure = dyn_cast<CallExpr>(choice.getFalseExpr()->IgnoreParens());
  if (!failure || !failure->getDirectCallee() ||
      plainName(*failure->getDirectCallee()) != "__assert_fail")
    return std::nullopt;
  Expressions operands = valuesOf({failure->getArgs(), failure->getNumArgs()});
  operands.insert(operands.begin(), value(*choice.getCond()));
  operands[0].isImplicit = true;
  return makeIntrinsic("assert", voidType(), std::move(operands));
}

Expression Body::libraryConstruction(const CallSite &site, const Type &type) {
  if (site.arguments.empty())
    return makeZero(type);
  Expressions arguments = valuesOf(site.arguments);
  if (type.record || llvm::any_of(arguments, [](const Expression &each) {
        return !isArithmetic(each.type) && each.type.kind != Type::Kind::Vector;
      }))
    return unsupported(libraryName(site.callee), site.whole);
  return convert(linker_, type, std::move(arguments));
}

Expression Body::libraryMethod(const CallSite &site) {
  const CXXRecordDecl &record = *cast<CXXMethodDecl>(site.callee).getParent();
  const Type result = unqualified(source_.typeOf(site.whole.getType()));
  const Type owner = source_.typeOf(source_.context.getCanonicalTagType(&record));
  if (isa<CXXConversionDecl>(site.callee) &&
      (isSameType(owner, result) || (owner.kind == Type::Kind::Half && isArithmetic(result))))
    return makeCast(objectOf(site, Want::Value), result, /*isImplicit=*/false);
  if (isHalf(owner) && site.callee.getOverloadedOperator() == OO_Equal) {
    Expression given = value(*site.arguments[0]);
    if (isArithmetic(given.type) || isSameType(given.type, owner))
      return makeAssign(objectOf(site, Want::Place), makeCast(std::move(given), owner));
  }
  if (std::optional<Expression> number = source_.folded(site.whole)) {
    const StringRef name =
        lookUp(limitNames, wordForType(result) + " " + plainName(site.callee).str());
    const bool isLimit = plainName(record) == "numeric_limits" && !name.empty();
    return isLimit ? linker_.constant({.name = name.str(), .value = std::move(*number)})
                   : std::move(*number);
  }
  if (site.callee.getOverloadedOperator() == OO_Call && site.arguments.size() == 2) {
    Expression left = value(*site.arguments[0]);
    if (auto applied = applyFunctor(source_, record, std::move(left), value(*site.arguments[1])))
      return makeCast(std::move(*applied), result);
  }
  return unsupported(libraryName(site.callee), site.whole);
}

std::optional<Expression> Body::standardCall(const CallSite &site) {
  const StringRef name = plainName(site.callee);
  const Type result = unqualified(source_.typeOf(site.whole.getType()));
  const bool isStandard = !outermostNamespace(site.callee).empty();
  if (llvm::is_contained(identities, name) && (site.arguments.size() == 1 || !isStandard))
    return site.whole.isGLValue() ? place(*site.arguments[0]) : value(*site.arguments[0]);
  if (name == "__builtin_assume" || name == "__builtin_unreachable")
    return makeNothing();
  if (!isStandard)
    return std::nullopt;
  if (name == "addressof")
    return address(*site.arguments[0]);
  if ((name == "min" || name == "max") && site.arguments.size() == 2 && isArithmetic(result) &&
      site.arguments[0]->getType()->isScalarType()) {
    Expressions sides = valuesOf(site.arguments);
    return extreme(linker_, name.str(), makeCast(std::move(sides[0]), result),
                   makeCast(std::move(sides[1]), result));
  }
  if (name == "clamp" && site.arguments.size() == 3 && isArithmetic(result)) {
    Expressions of = valuesOf(site.arguments);
    return extreme(linker_, "min", extreme(linker_, "max", of[0], of[1]), of[2]);
  }
  if (name == "swap" && site.arguments.size() == 2) {
    const QualType swapped = site.arguments[0]->getType();
    const Type type = source_.typeOf(swapped);
    if (swapped.isTriviallyCopyableType(source_.context) && !isArray(type) &&
        unknownPartOf(type).empty())
      return makeCall(swapFunction(linker_, type),
                      {address(*site.arguments[0]), address(*site.arguments[1])});
  }
  return std::nullopt;
}

std::optional<Expression> Body::halfCall(const CallSite &site) {
  const Type result = unqualified(source_.typeOf(site.whole.getType()));
  StringRef name = plainName(site.callee);
  if (llvm::is_contained(halfCasts, name))
    return convert(linker_, result, valuesOf(site.arguments));
  if (site.arguments.empty() || !isHalf(source_.typeOf(site.arguments[0]->getType())))
    return std::nullopt;
  if (const StringRef part = lookUp(halfParts, name); !part.empty())
    return makeCast(makeMember(value(*site.arguments[0]), part.str()), result, false);
  if (name == "__hfma")
    return fusedInDouble(valuesOf(site.arguments));
  if (name == "__hfma2")
    return partByPart(linker_, "half2_fma", result, valuesOf(site.arguments), fusedInDouble);
  name.consume_back("2");
  if (const StringRef symbol = lookUp(halfSymbols, name == "__h2div" ? "__hdiv" : name);
      !symbol.empty())
    return operateOnHalves(linker_, symbol, result, valuesOf(site.arguments));

  const auto *operation = dyn_cast<CXXOperatorCallExpr>(&site.whole);
  if (!operation)
    return std::nullopt;
  const StringRef symbol = getOperatorSpelling(operation->getOperator());
  const bool isPair = !isScalar(source_.typeOf(site.arguments[0]->getType()));
  if (symbol == "+" && site.arguments.size() == 1)
    return value(*site.arguments[0]);
  if (operation->isAssignmentOp() && !isPair)
    return assignment(*site.arguments[0], *site.arguments[1], symbol.str());
  if (operation->isAssignmentOp()) {
    const Expression given = value(*site.arguments[1]), target = place(*site.arguments[0]);
    if (hasSideEffects(target))
      return std::nullopt;
    return makeAssign(target,
                      operateOnHalves(linker_, symbol.drop_back(), result, {target, given}));
  }
  const bool isStep = symbol == "++" || symbol == "--";
  if (isPair && (isStep || isComparison(symbol)))
    return std::nullopt;
  if (isStep)
    return makeExpression(site.arguments.size() == 1 ? Kind::Prefix : Kind::Postfix, result,
                          symbol.str(), place(*site.arguments[0]));
  return operateOnHalves(linker_, symbol, result, valuesOf(site.arguments));
}

Expression Body::intrinsic(const CallSite &site) {
  std::string name = plainName(site.callee).str();
  const Type result = unqualified(source_.typeOf(site.whole.getType()));
  if (StringRef bare = name; bare.consume_front("__builtin_") &&
                             source_.context.BuiltinInfo.isLibFunction(site.callee.getBuiltinID()))
    name = bare.str();
  const FunctionDecl *pattern = floatVersion(source_.context, name == "abs" ? "fabs" : name);
  const bool isOfC =
      pattern ||
      llvm::is_contained<ArrayRef<StringRef>>({"isnan", "isinf", "isfinite", "signbit"}, name) ||
      site.callee.isExternC();
  if (name.empty() || (!outermostNamespace(site.callee).empty() && !isOfC) ||
      site.whole.isGLValue())
    return unsupported(libraryName(site.callee), site.whole);

  Expressions arguments;
  for (const auto &[index, argument] : llvm::enumerate(site.arguments)) {
    if (!unknownPartOf(source_.typeOf(argument->getType())).empty())
      return unsupported(libraryName(site.callee), site.whole);
    const bool isChanged = argument->isLValue() && !argument->getType().isConstQualified();
    arguments.push_back(isChanged ? address(*argument) : value(*argument));
  }
  if (name.starts_with("make_") && result.kind == Type::Kind::Vector &&
      arguments.size() == result.length)
    return makeAggregate(result, std::move(arguments));
  if ((name == "min" || name == "max") && isArithmetic(result))
    for (Expression &argument : arguments)
      argument = makeCast(std::move(argument), result);
  if (name == "abs" && result.kind == Type::Kind::Integer)
    return makeIntrinsic(result.bits == 64 ? "llabs" : name, result, std::move(arguments));

  // An overload such as sqrt(float) or pow(float, int) becomes the C function that it stands for.
  if (pattern && !arguments.empty() && pattern->getNumParams() == arguments.size()) {
    const Type &real = result.kind == Type::Kind::Float ? result : arguments[0].type;
    const Type operands = floatType(real.kind == Type::Kind::Float ? real.bits : 64);
    for (const auto &[argument, parameter] : llvm::zip(arguments, pattern->parameters()))
      if (parameter->getType()->isFloatingType())
        argument = makeCast(std::move(argument), operands);
    name = pattern->getName().drop_back(operands.bits == 64 ? 1 : 0);
  }
  return makeIntrinsic(std::move(name), result, std::move(arguments));
}

Expression Body::libraryCall(const CallSite &site) {
  const StringRef space = outermostNamespace(site.callee);
  if (space == "cooperative_groups" && site.callee.getOverloadedOperator() != OO_Call)
    return groupCall(site);
  if (isa<CXXMethodDecl>(site.callee))
    return libraryMethod(site);
  if (space.empty() || space == "std" || space == "cuda")
    if (std::optional<Expression> known = standardCall(site))
      return std::move(*known);
  if (space.empty())
    if (std::optional<Expression> known = halfCall(site))
      return std::move(*known);
  if (!space.empty() || plainName(site.callee).starts_with("__builtin_"))
    if (std::optional<Expression> number = source_.folded(site.whole))
      return std::move(*number);
  return intrinsic(site);
}

} // namespace opencuda::migrate::device
