#include "tools/migrate/analysis/tree/Linker.h"

#include <llvm/Support/FormatVariadic.h>

#include <bit>

namespace opencuda::migrate::device {
namespace {

using Kind = Expression::Kind;

std::string numbered(const std::string &name, llvm::StringSet<> &taken) {
  for (unsigned number = 2;; ++number)
    if (std::string next = name + "_" + std::to_string(number); taken.insert(next).second)
      return next;
}

/// The tree hands out its variables as const, but they are the linker's own.
Variable &owned(const Variable &variable) { return const_cast<Variable &>(variable); }

/// A call that was lowered before its function passes by pointer what the function has since
/// chosen to take by value, or not at all.
void fitArguments(Expression &call) {
  const auto &parameters = call.function->parameters;
  std::optional<Expression> object;
  if (call.operands.size() > parameters.size()) {
    object = std::move(call.operands.front());
    call.operands.erase(call.operands.begin());
  }
  for (auto [argument, parameter] : llvm::zip(call.operands, parameters))
    if (isPointer(argument.type) && isSameType(argument.type.element(), parameter->type))
      argument = makeDereference(std::move(argument));
  if (object && hasSideEffects(*object))
    call = makeBinary(",", std::move(*object), std::move(call));
}

/// The same for the copies that two sources have of a header's static function, if they do the
/// same.
std::string fingerprintOf(const Function &function) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << function.cxxName << function.place.file << ' ' << function.place.begin;
  const auto addType = [&](const Type &type) {
    for (const Type *part = &type; part; part = part->inner.empty() ? nullptr : &part->element())
      out << ' ' << int(part->kind) << part->isSigned << part->bits << ' ' << part->length
          << part->record;
  };
  addType(function.result);
  for (const Variable *parameter : function.parameters)
    addType(parameter->type);
  forEachStatement(function.body, [&](const Statement &each) { out << ';' << int(each.kind); });
  forEachExpression(function.body, [&](const Expression &each) {
    out << ',' << int(each.kind) << each.text << each.function;
    addType(each.type);
    if (each.variable && each.variable->space == Space::Private)
      out << each.variable->name;
    else
      out << each.variable;
  });
  return text;
}

void markChanged(const Function &function) {
  forEachExpression(function.body, [](const Expression &each) {
    const Expression *place = exposedBy(each);
    if (const Variable *variable = place ? variableAt(*place) : nullptr)
      owned(*variable).isChanged = true;
  });
}

/// Renames each variable of a function that would hide another name.
class LocalNames {
public:
  LocalNames(const Linker &linker, const Function &function) : linker_(linker) {
    const Module &module = linker.module;
    for (const Constant &constant : module.constants)
      outer_.insert(constant.name);
    for (const Record &record : module.records)
      outer_.insert(record.name);
    llvm::DenseSet<const Variable *> locals(llvm::from_range, function.parameters);
    forEachStatement(function.body, [&](const Statement &each) { locals.insert(each.variable); });
    forEachExpression(function.body, [&](const Expression &each) {
      if (each.function)
        outer_.insert(each.function->name);
      else if (each.variable && !locals.contains(each.variable))
        outer_.insert(each.variable->name);
    });
    all_ = outer_;
    for (const Variable *local : locals)
      if (local && !linker.temporaries.contains(local))
        all_.insert(local->name);
  }

  void rename(const Function &function) {
    for (const Variable *parameter : function.parameters)
      declare(*parameter);
    walk(function.body);
  }

private:
  void declare(const Variable &variable) {
    const llvm::StringSet<> &taken = linker_.temporaries.contains(&variable) ? all_ : outer_;
    if (taken.contains(variable.name) || llvm::is_contained(visible_, variable.name))
      owned(variable).name = numbered(variable.name, all_);
    visible_.push_back(variable.name);
  }

  void walk(const Statements &list) {
    for (const Statement &statement : list) {
      if (statement.variable)
        declare(*statement.variable);
      const size_t outside = visible_.size();
      walk(statement.start);
      walk(statement.body);
      visible_.resize(outside);
      walk(statement.otherwise);
      visible_.resize(outside);
    }
  }

  const Linker &linker_;
  llvm::StringSet<> outer_, all_;
  std::vector<std::string> visible_;
};

} // namespace

Expression makeUnsupported(std::string what, Type type, Span place) {
  return {
      .kind = Kind::Unsupported, .type = std::move(type), .text = std::move(what), .place = place};
}

Expression makeZero(const Type &type) {
  switch (type.kind) {
  case Type::Kind::Void:
    return makeNothing();
  case Type::Kind::Bool:
    return makeBool(false);
  case Type::Kind::Half:
    return makeCast(makeZero(floatType()), type);
  case Type::Kind::Float:
    return {.type = unqualified(type), .text = "0.0"};
  case Type::Kind::Integer:
  case Type::Kind::Pointer:
    return makeInteger(0, unqualified(type));
  default:
    return {.kind = Kind::Aggregate, .type = unqualified(type)};
  }
}

bool isZero(const Expression &value) {
  if (value.kind == Kind::Aggregate || value.kind == Kind::Cast)
    return llvm::all_of(value.operands, isZero);
  return value.kind == Kind::Literal && value.integer == 0 && value.real == 0 &&
         !value.text.starts_with('-');
}

Expression makeNothing() { return makeCast(makeInteger(0), voidType(), /*isImplicit=*/false); }

bool isNothing(const Expression &expression) {
  return expression.kind == Kind::Cast && expression.type.kind == Type::Kind::Void &&
         expression.operands[0].kind == Kind::Literal;
}

Statement makeCountingLoop(const Variable &counter, uint64_t count) {
  Statement loop = makeStatement(Statement::Kind::For,
                                 makeBinary("<", makeVariable(counter), makeInteger(count)));
  loop.start.push_back(makeDeclare(counter, makeInteger(0)));
  loop.step = makeExpression(Kind::Prefix, counter.type, "++", makeVariable(counter));
  return loop;
}

llvm::StringRef unknownPartOf(const Type &type) {
  if (!type.inner.empty())
    return unknownPartOf(type.element());
  return type.kind == Type::Kind::Void ? llvm::StringRef(type.alias) : "";
}

Linker::Callable &Linker::callable(llvm::StringRef key, bool isKernel) {
  Callable &entry = callables_[key];
  if (!entry.function) {
    entry.function = &(isKernel ? module.functions : waiting_).emplace_back();
    entry.function->isKernel = isKernel;
    origins_[entry.function] = &entry;
  }
  return entry;
}

const Function &Linker::helper(const std::string &name, Type result,
                               llvm::ArrayRef<std::pair<const char *, Type>> parameters,
                               llvm::function_ref<Statements(Expressions)> body) {
  Callable &entry = callable("helper " + name, /*isKernel=*/false);
  Function &function = *entry.function;
  if (std::exchange(entry.isDefined, true))
    return function;
  entry.names = {name};
  function.cxxName = name;
  function.result = std::move(result);
  Expressions arguments;
  for (const auto &[parameter, type] : parameters) {
    function.parameters.push_back(&addLocal(parameter, type));
    arguments.push_back(makeVariable(*function.parameters.back()));
  }
  function.body = body(std::move(arguments));
  settle(function, {});
  return function;
}

Expression Linker::constant(Constant wanted) {
  const Expression &value = wanted.value;
  const Constant *&known = constants_[llvm::formatv(
      "{0} {1} {2} {3} {4} {5}", wanted.name, int(value.type.kind), value.type.bits,
      value.type.isSigned, value.integer, std::bit_cast<uint64_t>(value.real))];
  if (!known) {
    wanted.name = claimName(wanted.name);
    known = &module.constants.emplace_back(std::move(wanted));
  }
  Expression use = known->value;
  use.kind = Kind::Constant;
  use.text = known->name;
  return use;
}

Variable &Linker::addLocal(std::string name, Type type, Span place) {
  return module.locals.emplace_back(
      Variable{.name = std::move(name), .type = std::move(type), .place = place});
}

std::string Linker::claimName(llvm::ArrayRef<std::string> candidates) {
  for (const std::string &name : candidates)
    if (names_.insert(name).second)
      return name;
  return numbered(candidates.front(), names_);
}

void Linker::adoptReachable() {
  llvm::SetVector<const Function *> reachable;
  for (const Function &kernel : module.functions)
    reachable.insert_range(reachableFrom(kernel));

  llvm::DenseMap<const Function *, const Function *> adopted;
  const auto redirectCalls = [&](Function &function) {
    forEachExpression(function.body, [&](Expression &each) {
      if (const Function *target = adopted.lookup(each.function))
        each.function = target;
    });
  };
  llvm::StringMap<const Function *> copies;
  for (const Function *each : reachable) {
    const Callable *origin = origins_[each];
    Function &function = *origin->function;
    if (!origin->isDefined)
      function.body = {makeEvaluate(
          makeUnsupported(function.cxxName + " (which no source defines)", {}, function.place))};
    forEachExpression(function.body, [](Expression &call) {
      if (call.function)
        fitArguments(call);
    });
    if (function.isKernel)
      continue;
    redirectCalls(function);
    const Function *&copy = copies[fingerprintOf(function)];
    if (!copy) {
      copy = &module.functions.emplace_back(function);
      origins_[copy] = origin;
    }
    adopted[each] = copy;
  }
  for (Function &function : module.functions)
    redirectCalls(function);
}

/// Overloads all take a longer name, so that none looks like the only one.
void Linker::nameFunctions() {
  llvm::StringMap<unsigned> wishes;
  for (const Function &function : module.functions) {
    const llvm::StringSet<> names(llvm::from_range, origins_[&function]->names);
    for (const llvm::StringRef name : names.keys())
      ++wishes[name];
  }
  for (Function &function : module.functions) {
    const std::vector<std::string> &names = origins_[&function]->names;
    const auto own = llvm::find_if(names, [&](const auto &name) { return wishes[name] == 1; });
    function.name = claimName(own == names.end() ? names.front() : *own);
  }
}

void Linker::dropUnusedConstants() {
  llvm::StringSet<> used;
  const auto noteLengths = [&](const Type &type) {
    for (const Type *part = &type; !part->inner.empty(); part = &part->element()) {
      llvm::SmallVector<llvm::StringRef> words;
      llvm::SplitString(part->lengthSpelling, words, " ()");
      used.insert_range(words);
    }
  };
  const auto noteUse = [&](const Expression &each) {
    noteLengths(each.type);
    if (each.kind == Kind::Constant)
      used.insert(each.text);
  };
  for (const Function &function : module.functions)
    forEachExpression(function.body, noteUse);
  for (const Variable &variable : llvm::concat<Variable>(module.globals, module.locals)) {
    noteLengths(variable.type);
    if (variable.initialiser)
      forEachExpression(*variable.initialiser, noteUse);
  }
  for (const Record &record : module.records)
    for (const Record::Field &field : record.fields)
      noteLengths(field.type);
  constants_.clear();
  std::erase_if(module.constants, [&](const Constant &each) { return !used.contains(each.name); });
}

void Linker::finish() {
  adoptReachable();
  dropUnusedConstants();
  nameFunctions();
  for (const Function &function : module.functions) {
    markChanged(function);
    LocalNames(*this, function).rename(function);
  }
}

} // namespace opencuda::migrate::device
