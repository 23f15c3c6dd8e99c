#include "tools/migrate/opencl/kernels/Scope.h"

#include "tools/migrate/model/DeviceQueries.h"

namespace opencuda::migrate::opencl {

using device::Expression;
using device::Statement;

FunctionScope::FunctionScope(FileScope &file, Instance instance)
    : file(file), instance(std::move(instance)),
      needs(this->instance.function ? file.storage.needsOf(*this->instance.function) : Needs()) {
  if (this->instance.function)
    nameVariables();
}

void FunctionScope::nameVariables() {
  const device::Function &function = *instance.function;
  for (const Statement &statement : function.body)
    outermost_.insert(statement.variable);
  std::vector<const device::Variable *> own = function.parameters;
  forEachStatement(function.body, [&](const Statement &statement) {
    if (statement.variable && staysInPlace(*statement.variable))
      own.push_back(statement.variable);
  });

  // A variable may be called `step` or `min` unless the function needs OpenCL's.
  llvm::StringSet<> called;
  forEachExpression(function.body, [&](const Expression &each) {
    if (each.kind == Expression::Kind::Intrinsic)
      if (const std::optional<IntrinsicSpelling> spelling = spell(each))
        called.insert_range(identifiersIn(spelling->pattern));
  });
  taken_ = called;
  for (const device::Variable *variable : own)
    taken_.insert(variable->name);

  for (const device::Variable *variable : own) {
    const std::string &name = variable->name;
    names_[variable] = name.empty()                                ? newName("unused")
                       : isReserved(name) || called.contains(name) ? newName(name + "_")
                                                                   : name;
  }
  for (const device::Variable *variable : needs.variables)
    if (!names_.contains(variable))
      names_[variable] = newName(variable->name);
}

const std::string &FunctionScope::nameOf(const device::Variable &variable) const {
  if (const auto table = file.tables.find(&variable); table != file.tables.end())
    return table->second;
  const auto found = names_.find(&variable);
  return found == names_.end() ? variable.name : found->second;
}

std::string FunctionScope::newName(llvm::StringRef wanted) {
  std::string name = freeName(
      wanted, [&](llvm::StringRef each) { return taken_.contains(each) || file.names.has(each); });
  taken_.insert(name);
  return name;
}

bool FunctionScope::isHandedIn(const device::Variable &variable) const {
  return needs.variables.contains(&variable) &&
         !(instance.function->isKernel && variable.space == device::Space::Shared);
}

bool FunctionScope::staysInPlace(const device::Variable &variable) const {
  return variable.space == device::Space::Private ||
         (variable.space == device::Space::Shared && instance.function->isKernel &&
          outermost_.contains(&variable));
}

std::optional<IntrinsicSpelling> FunctionScope::spell(const Expression &intrinsic) {
  llvm::SmallVector<llvm::StringRef> spaces;
  for (const Expression &operand : intrinsic.operands) {
    const Spaces all = spacesOf(operand);
    spaces.push_back(opencl::nameOf(all.empty() ? AddressSpace::Private : all.front()));
  }
  return file.intrinsics.spell(intrinsic, spaces);
}

void FunctionScope::add(Note note) {
  if (llvm::none_of(llvm::drop_begin(notes_, commented_),
                    [&](const Note &each) { return each.message == note.message; }))
    notes_.push_back(std::move(note));
}

std::string FunctionScope::takeComments(Span place) {
  std::string text;
  for (; commented_ < notes_.size(); ++commented_) {
    Note &note = notes_[commented_];
    if (note.place.empty())
      note.place = place.empty() && instance.function ? instance.function->place : place;
    text += "// " + commentOf(note) + "\n";
  }
  return text;
}

} // namespace opencuda::migrate::opencl
