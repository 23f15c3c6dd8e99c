// Runs small pieces of PTX.
#pragma once

#include "runtime/vgpu/exec/Launch.h"
#include "runtime/vgpu/exec/TieredCode.h"

#include <gmock/gmock.h>

namespace opencuda::vgpu::test {

using Word = std::uint32_t;
using Bits = std::uint64_t;

/// Host-visible and zeroed.
class Pages {
public:
  explicit Pages(std::size_t bytes = 1 << 20, MemoryKind kind = MemoryKind::HostVisible)
      : address(*mapPages(kind, bytes)) {}
  Pages(const Pages &) = delete;
  ~Pages() { unmapPages(address); }

  template <typename T = Word> T *as() const { return reinterpret_cast<T *>(hostView(address)); }

  const DeviceAddress address;
};

/// Modules that are loaded while one exists use that engine.
class UsingEngine {
public:
  explicit UsingEngine(const char *engine);
  ~UsingEngine();

private:
  std::string before_;
};

/// A module, whose text leaves out the header.
class Loaded {
public:
  explicit Loaded(const std::string &text);

  /// Its kernel `k`.
  const Kernel &kernel() const { return *module->findKernel("k"); }
  LaunchResult run(Launch config, Bits argument) const;
  TieredCode &codeFor(const Launch &config) const;

  std::vector<std::unique_ptr<Pages>> memory;
  std::unique_ptr<Module> module;
  std::optional<Fault> fault;
};

/// A kernel `k` around `body`, which finds its one argument in %data, %tid.x in %t, its index in
/// the grid in %i, and the address of word %i of the data in %mine. It has registers %p<9>, %h<9>,
/// %r<99> and %x<99> of 1, 16, 32 and 64 bits. What it leaves in %out, at first 0, is stored at
/// %mine.
std::string kernelWith(const std::string &body, const std::string &declarations = "");

inline Launch threads(unsigned perBlock, unsigned blocks = 1) {
  return {.grid = {blocks, 1, 1}, .block = {perBlock, 1, 1}};
}

/// Each thread's %out, which must be the same from quick and from optimised code.
std::vector<Word> outputsOf(const std::string &kernel, const Launch &config = {});
void expectOutputs(const std::string &kernel, const Launch &config,
                   const std::function<Word(Word thread)> &expected);
LaunchResult resultOf(const std::string &kernel, const Launch &config = {});
void expectFault(const LaunchResult &result, FaultKind kind, const std::string &text);

/// PTX that reads a, b and c and writes d, with the host's answer. Those registers have 32 bits;
/// A to D have 64, ha to hd have 16, and p and q are predicates.
struct Case {
  std::string ptx;
  std::function<Bits(Bits a, Bits b, Bits c)> reference;
};

/// A Case's reference.
#define IS(expression)                                                                             \
  []([[maybe_unused]] Bits a, [[maybe_unused]] Bits b, [[maybe_unused]] Bits c) -> Bits {          \
    return expression;                                                                             \
  }

/// Tries each pair of `values` as a and b, in both tiers. Results pass through `canonical` first.
void expectCase(const Case &tested, const std::vector<Bits> &values,
                Bits (*canonical)(Bits) = nullptr);

} // namespace opencuda::vgpu::test
