#include "runtime/loader/Log.h"

#include "offload/abi/Settings.h"

#include <cxxabi.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <set>

namespace opencuda::loader {
namespace {

bool isNew(std::string_view message) {
  static auto *mutex = new std::mutex;
  static auto *seen = new std::set<std::string>;
  const std::scoped_lock lock(*mutex);
  return seen->emplace(message).second;
}

std::string demangled(const std::string &name) {
  // A short C name such as "f" would be read as a type.
  if (!name.starts_with("_Z"))
    return name;
  const std::unique_ptr<char, decltype(&std::free)> plain(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return plain ? plain.get() : name;
}

std::string shape(const unsigned (&extent)[3]) {
  return std::to_string(extent[0]) + "x" + std::to_string(extent[1]) + "x" +
         std::to_string(extent[2]);
}

} // namespace

void printNote(std::string_view message) {
  std::fputs(std::string("opencuda: ").append(message).append("\n").c_str(), stderr);
}

void printError(std::string_view message) { printNote(std::string("error: ").append(message)); }

void printNoteOnce(std::string_view message) {
  if (isNew(message))
    printNote(message);
}

void printErrorOnce(std::string_view message) {
  if (isNew(message))
    printError(message);
}

void logLaunch(const Device &device, const Launch &launch) {
  if (settings()->log.launch)
    printNote("launch " + demangled(std::string(launch.kernel)) + " on device " +
              std::to_string(device.ordinal()) + ": grid " + shape(launch.grid) + ", block " +
              shape(launch.block) + ", " + std::to_string(launch.sharedBytes) +
              " dynamic shared bytes");
}

} // namespace opencuda::loader
