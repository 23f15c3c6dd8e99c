#include "runtime/openmp/ErrorStreams.h"

#include <atomic>
#include <cstdio>
#include <string>
#include <utility>

namespace opencuda::openmp {
namespace {

using device::ErrorStream;

std::string takeText(ErrorStream &stream) {
  std::string text;
  std::uint32_t position = stream.printed;
  const auto word = [&]() -> std::uint32_t & {
    return stream.words[position % ErrorStream::capacity];
  };
  while (const std::uint32_t bytes = std::atomic_ref(word()).load(std::memory_order_acquire)) {
    const size_t end = text.size() + bytes;
    word() = 0;
    for (++position; text.size() < end; ++position) {
      const std::uint32_t characters = std::exchange(word(), 0);
      text.append(reinterpret_cast<const char *>(&characters), sizeof characters);
    }
    text.resize(end);
    std::atomic_ref(stream.printed).store(position, std::memory_order_release);
  }
  if (std::atomic_ref(stream.hasLostText).exchange(0))
    text += "opencuda: warning: a target region wrote over 1 MiB to stderr, and the rest is lost\n";
  return text;
}

} // namespace

void ErrorStreams::add(void *memory) {
  const std::scoped_lock lock(mutex_);
  streams_.push_back(new (memory) ErrorStream());
}

void ErrorStreams::print() {
  const std::scoped_lock lock(mutex_);
  for (ErrorStream *stream : streams_) {
    const std::string text = takeText(*stream);
    std::fwrite(text.data(), 1, text.size(), stderr);
  }
}

} // namespace opencuda::openmp
