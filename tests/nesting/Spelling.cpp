#include "tests/nesting/Spelling.h"

#include "tests/nesting/Text.h"

#include <regex>

namespace opencuda::nesting {

std::string Spelling::identifier(const char *prefix) const {
  bool isGlobal = variable_.home >= Home::Global && variable_.home <= Home::DeclareTargetLink;
  return concat(prefix, variable_.slot, isGlobal ? concat("_", region_.number) : "");
}

std::string Spelling::name() const {
  return variable_.home == Home::Field && !isPassed() ? identifier() + ".field" : identifier();
}

std::string Spelling::type(bool isDependent) const {
  return concat(
      variable_.isConstant ? "const " : "",
      isDependent && region_.isTemplate ? concat("T", variable_.slot) : variable_.type->name, " ");
}

/// Every function has a parameter `one`, whose value the compiler cannot know.
std::string Spelling::bounds(int firstDimension) const {
  std::string text;
  for (int dimension = firstDimension; dimension < variable_.rank; ++dimension)
    text += concat("[", dimension ? variable_.columns : variable_.rows,
                   variable_.hasVariableLength ? " * one]" : "]");
  return text;
}

std::string Spelling::declarator(const std::string &name, bool asPointer) const {
  std::string inner = asPointer ? "*" + name : name;
  std::string suffix = bounds(asPointer);
  return suffix.empty() || inner[0] > '*' ? inner + suffix : concat("(", inner, ")", suffix);
}

std::string Spelling::initialiser() const {
  if (!variable_.hasInitialiser())
    return "";
  std::vector<std::string> rows;
  for (int row = 0; row < variable_.rows; ++row) {
    std::vector<std::string> values(variable_.columns);
    for (int column = 0; column < variable_.columns; ++column)
      values[column] = concat(variable_.type->name, "_OF(",
                              assignedValue(variable_, row * variable_.columns + column, 0), ")");
    rows.push_back(variable_.rank == 2 ? concat("{", commaList(values), "}") : values[0]);
  }
  return variable_.rank ? concat(" = {", commaList(rows), "}") : " = " + rows[0];
}

Declaration Spelling::declaration() const {
  std::string own = identifier(), storage = identifier("storage"), pointer = identifier("pointer");
  auto array = [&](const std::string &name, bool isDependent) {
    return concat(type(isDependent), declarator(name, false), initialiser(), ";\n");
  };
  auto plain = [&](const std::string &name, bool isDependent) {
    return variable_.isPointer ? concat(type(isDependent), declarator(name, true), ";\n")
                               : array(name, isDependent);
  };
  auto point = [&](const std::string &name, bool isDependent) {
    return variable_.isPointer ? concat(array(storage, isDependent), name, " = ", storage, ";\n")
                               : "";
  };
  std::string reference = type(true) + declarator("&" + own, variable_.isPointer);

  switch (variable_.home) {
  case Home::Local:
  case Home::Region:
    return {.local = plain(own, true) + point(own, true)};
  case Home::Static:
    return {.local = concat("static ", plain(own, true), point(own, true))};
  case Home::Global:
    return {.global = (variable_.salt % 2 ? "static " : "") + plain(own, false),
            .local = point(own, true)};
  case Home::DeclareTarget:
    return {.global = concat("#pragma omp declare target\n", variable_.salt % 2 ? "static " : "",
                             plain(own, false), "#pragma omp end declare target\n")};
  case Home::DeclareTargetLink:
    return {.global = concat(plain(own, false), "#pragma omp declare target link(", own, ")\n")};
  case Home::Parameter:
    return {.inCaller = variable_.rank || variable_.isConstant
                            ? array(storage, false)
                            : concat(type(false), storage, " = ", make("0"), ";\n"),
            .parameter = type(true) + (region_.language == Language::C
                                           ? declarator(own, false)
                                           : declarator(own, variable_.isPointer)),
            .argument = storage};
  case Home::Reference:
    return {.local = concat(plain(pointer, true), point(pointer, true), reference, " = ", pointer,
                            ";\n")};
  case Home::ReferenceParameter:
    return {.inCaller = plain(pointer, false) + point(pointer, false),
            .parameter = reference,
            .argument = pointer};
  case Home::Member:
    return {.member = concat("char ", identifier("before"), ";\n", plain(own, true)),
            .local = point(own, true)};
  case Home::Field:
    return {.local = concat("struct {\nchar before;\n", plain("field", true), "char after;\n} ",
                            own, " = {0};\n", point(name(), true))};
  }
}

std::string Spelling::orphanParameter() const {
  return type(true) + (isPointer() ? declarator(name(), true) : declarator("&" + name(), false));
}

std::string Spelling::orphanArgument() const {
  return region_.language == Language::C && variable_.rank == 0 ? "&" + name() : name();
}

std::string Spelling::section(Motion motion) const {
  const Variable &v = variable_;
  if (v.spelling == Variable::Name && !isPointer() && motion != Motion::Strided)
    return name();
  const char *scale = v.spelling == Variable::VariableSection ? " * one" : "";
  if (motion == Motion::Strided && v.rank == 1)
    return concat(name(), "[", v.firstRow, " : ", (v.usedRows + 1) / 2, scale, " : 2", scale, "]");
  std::string rows = concat(name(), "[", v.firstRow, scale, " : ", v.usedRows, scale, "]");
  return v.rank == 2 ? concat(rows, "[0 : ", v.columns - (motion == Motion::Strided), "]") : rows;
}

std::string Spelling::sharingClause() const {
  std::string item = identifier() + ")";
  switch (variable_.sharing[level_]) {
  case Sharing::Implicit:
    return "";
  case Sharing::Shared:
    return " shared(" + item;
  case Sharing::Private:
    return " private(" + item;
  case Sharing::Firstprivate:
    return " firstprivate(" + item;
  case Sharing::Lastprivate:
    return " lastprivate(" + item;
  case Sharing::FirstAndLastprivate:
    return concat(" firstprivate(", item, " lastprivate(", item);
  case Sharing::Conditional:
    return " lastprivate(conditional : " + item;
  case Sharing::Linear:
    return concat(" linear(", identifier(), " : ", linearStep, ")");
  case Sharing::Reduction:
    return concat(" reduction(", region_.scans(variable_) ? "inscan, " : "", reductionItem(), ")");
  }
}

std::string Spelling::reductionItem() const {
  return concat(variable_.type->isScalar() ? variable_.reducer->name : "merge", " : ", section());
}

std::string Spelling::wrapped(const std::string &statement) const {
  if (variable_.wrapper == Variable::Nothing)
    return statement;
  if (variable_.wrapper == Variable::InnerLambda)
    return concat("[&] {\n", statement, "}();\n");
  if (variable_.use == Use::Reduce && !variable_.isAtomic)
    return concat("#pragma omp taskgroup task_reduction(", reductionItem(),
                  ")\n#pragma omp task in_reduction(", reductionItem(), ")\n", statement);
  bool isCopied = variable_.use == Use::Read && variable_.usedRows == variable_.rows &&
                  !variable_.hasVariableLength;
  return concat("#pragma omp task shared(seen) ", isCopied ? "firstprivate(" : "shared(", name(),
                ")\n{\n", statement, "}\n#pragma omp taskwait\n");
}

std::string Spelling::element() const {
  if (variable_.rank == 2)
    return concat(name(), "[e / ", variable_.columns, "][e % ", variable_.columns, "]");
  return variable_.rank || isPointer() ? name() + "[e]" : name();
}

/// The host goes over all elements, and the region over those of its section.
std::string Spelling::forElements(const std::string &statement) const {
  static const std::regex counter(R"(\be\b)");
  if (variable_.rank == 0)
    return concat("{\n", std::regex_replace(statement, counter, "0"), "}\n");
  bool all = level_ == host;
  return concat("for (int e = ", all ? 0 : variable_.firstUsed(), "; e < ",
                all ? variable_.size() : variable_.endOfUsed(), "; ++e) {\n", statement, "}\n");
}

std::string Spelling::make(const std::string &number) const {
  return concat("make", variable_.type->name, "(", number, ")");
}

std::string Spelling::value() const {
  return concat("valueOf", variable_.type->name, "(", element(), ")");
}

std::string Spelling::assign(const std::string &step) const {
  return forElements(
      concat(element(), " = ",
             make(concat("10 + (", variable_.salt, " + 3 * e + 5 * (", step, ")) % 53")), ";\n"));
}

std::string Spelling::observe(const std::string &iteration) const {
  return forElements(
      concat("seen[", variable_.slot + 1, "][", iteration, "] += ", value(), " * (e + 1);\n"));
}

std::string Spelling::reduce(const std::string &term, Memory memory) const {
  std::string target = element(), operand = make(term), reducer = variable_.reducer->name;
  // GCC has no atomics of complex type.
  if (variable_.isAtomic && variable_.type->family == Family::Complex && memory == Memory::Shared)
    return concat("for (int part = 0; part < 2; ++part) {\n#pragma omp atomic\n((",
                  variable_.type->element, " *)&", target, ")[part] += (part + 1) * (", term,
                  ");\n}\n");
  if (variable_.isAtomic)
    return concat("#pragma omp atomic\n", target, " += ", operand, ";\n");
  if (!variable_.type->isScalar())
    return concat(target, " = add", variable_.type->name, "(", target, ", ", operand, ");\n");
  if (reducer == "max" || reducer == "min")
    return concat("if (", target, reducer == "max" ? " < " : " > ", operand, ")\n  ", target, " = ",
                  operand, ";\n");
  return concat(target, " = ", target, " ", reducer == "-" ? "+" : reducer, " ", operand, ";\n");
}

std::string Spelling::use(const std::string &iteration, Memory memory) const {
  auto isChosen = [&](const char *element) {
    return concat("(", iteration, " + ", variable_.salt, " + 7 * ", element, ") % ",
                  region_.iterationsInside(variable_.owner), " == 0");
  };
  switch (variable_.use) {
  case Use::Read:
    return observe(iteration);
  case Use::Update:
    return forElements(concat("if (", isChosen("e"), ")\n  ", element(), " = ",
                              make(value() + " + e + 1"), ";\n"));
  case Use::Reduce:
    return forElements(concat("int term = ", isChosen("e"), " ? ", variable_.reducer->rare, " : ",
                              variable_.reducer->common, ";\n", reduce("term", memory)));
  case Use::Assign:
    return assign(iteration + " + 3");
  case Use::AssignSometimes:
    return concat("if (", isChosen("0"), " || ", isChosen("1"), ")\n", assign(iteration + " + 3"));
  case Use::Advance:
    return concat(observe(iteration), name(), " += ", linearStep, ";\n");
  }
}

std::string Spelling::check(const char *when, const std::vector<int> &expected) const {
  std::vector<std::string> values;
  values.reserve(expected.size());
  for (int number : expected)
    values.push_back(concat(number));
  return forElements(concat("static const int expected[] = {", commaList(values), "};\nexpect(\"v",
                            variable_.slot, " ", when, "\", e, ", value(), ", expected[e]);\n"));
}

} // namespace opencuda::nesting
