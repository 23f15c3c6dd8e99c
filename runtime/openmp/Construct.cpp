#include "runtime/openmp/Construct.h"

#include "runtime/loader/Log.h"
#include "runtime/openmp/SourceRecord.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <mutex>

namespace opencuda::openmp {
namespace {

thread_local Construct *innermost = nullptr;

/// Before the mapped parameters comes the one for the launch environment.
constexpr size_t hiddenParameters = 1;

} // namespace

std::string itemName(const MapList &maps, size_t item) {
  const std::string_view name = SourceRecord(maps.names ? maps.names[item] : nullptr).first;
  // The rest is the start of a path that has a semicolon.
  return std::string(name.substr(0, name.find(';')));
}

Construct::Construct(const char *kind, const Location *location, MapList maps)
    : kind_(kind), location_(location), maps_(maps), outer_(innermost) {
  innermost = this;
}

Construct::Construct(const Location *location, const KernelArguments &arguments)
    : Construct("target region", location, arguments.maps()) {
  kernelArguments_ = &arguments;
}

Construct::~Construct() { innermost = outer_; }

Construct *Construct::current() { return innermost; }

std::string Construct::label() const {
  const SourceRecord record(location_ ? location_->text : nullptr);
  const std::string file(record.first);
  return file.empty() ? kind_ : kind_ + (" at " + file) + ":" + std::string(record.line);
}

std::string Construct::nameOf(std::uintptr_t address) const {
  for (size_t item = 0; item < maps_.count; ++item)
    if (reinterpret_cast<std::uintptr_t>(maps_.begins[item]) == address &&
        !itemName(maps_, item).empty())
      return "'" + itemName(maps_, item) + "'";
  char text[32];
  std::snprintf(text, sizeof(text), "the data at %#zx", address);
  return text;
}

std::vector<void *> Construct::keepParameters(const void *buffer) {
  const auto mapped = std::count_if(maps_.types, maps_.types + maps_.count, [](std::int64_t type) {
    return type & MapList::parameterFlag;
  });
  const auto *values = static_cast<void *const *>(buffer);
  parameters_.assign(values, values + hiddenParameters + mapped);
  std::vector<void *> addresses;
  addresses.reserve(parameters_.size());
  for (void *&value : parameters_)
    addresses.push_back(static_cast<void *>(&value));
  return addresses;
}

std::vector<std::string> Construct::unmappedPointers() const {
  std::vector<std::string> names;
  size_t parameter = hiddenParameters;
  for (size_t item = 0; item < maps_.count && parameter < parameters_.size(); ++item) {
    const std::int64_t type = maps_.types[item];
    if (!(type & MapList::parameterFlag))
      continue;
    const void *passed = parameters_[parameter++];
    const bool isPointer = maps_.sizes[item] == 0 && maps_.begins[item] &&
                           !(type & (MapList::literalFlag | MapList::privateFlag));
    if (isPointer && (!passed || passed == maps_.begins[item]) && !itemName(maps_, item).empty())
      names.push_back(itemName(maps_, item));
  }
  return names;
}

void fail(std::string problem, std::span<const std::string> advice) {
  // A device fault reaches every thread that uses the device; the first one speaks.
  static std::mutex speaker;
  speaker.lock();
  if (innermost)
    problem += "\n  in the " + innermost->label();
  for (const std::string &line : advice)
    problem += "\n  " + line;
  std::fflush(nullptr);
  loader::printError(problem);
  // Exit handlers could wait for ever on the locks that libomptarget holds above us.
  std::_Exit(1);
}

} // namespace opencuda::openmp
