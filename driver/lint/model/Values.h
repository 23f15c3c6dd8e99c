// Follows a value back through variables, fields, arguments and results to where it was made.
// An answer holds on every path; where paths disagree there is none.
#pragma once

#include "driver/lint/model/Flow.h"

namespace opencuda::lint {

/// One run of a function, which gives its parameters their values.
struct Frame {
  const Function *function = nullptr;
  /// Null for a caller that is not known.
  const Node *call = nullptr;
  const Frame *outer = nullptr;
};

/// The runs that can reach `node`: any at all, and then one for each call in this file.
std::vector<Frame> framesOf(const Node &node);

/// False if a condition around the node is known to keep it from running.
bool mayRun(const Node &node, const Frame &frame);

/// `steps` lead to a part of the node's value. With no frame, all callers must agree.
std::optional<int64_t> integerOf(const Node &node, const Frame *frame, const Steps &steps = {});

/// The function that a name or a function pointer stands for, or null.
const Function *functionOf(const Node &node, const Frame *frame);

enum class Memory {
  Unknown,
  /// It comes from a caller in another file.
  Outside,
  Host,
  Pinned,
  Device,
  /// Either side can use it.
  Managed,
  /// The host's stand-in for a __device__ or __constant__ variable.
  Symbol,
};

struct Origin {
  Memory memory = Memory::Unknown;
  /// The allocating call, or a Ref to the variable that is the memory.
  const Node *source = nullptr;

  bool isSameAs(const Origin &other) const;
  /// "cudaMalloc", "the variable 'table'"
  std::string describe() const;
};

/// Every memory that a pointer may point into.
std::vector<Origin> originsOf(const Node &pointer, const Frame *frame, const Steps &steps = {});

/// The first of those, if all are of one kind.
Origin originOf(const Node &pointer, const Frame *frame, const Steps &steps = {});

} // namespace opencuda::lint
