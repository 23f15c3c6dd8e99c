// Finds the launches, and checks their dimensions: CG002.
#include "driver/lint/rules/Launches.h"

#include "driver/lint/rules/Checks.h"
#include "targets/Processor.h"

#include <algorithm>
#include <array>

namespace opencuda::lint {
namespace {

using enum Node::Kind;
using llvm::Twine;
using Dimensions = std::array<std::optional<int64_t>, 3>;

constexpr llvm::StringRef launchFunctions[] = {"cudaLaunchKernel", "cudaLaunchCooperativeKernel"};
constexpr const char *axes[] = {"x", "y", "z"};
constexpr targets::Limits limits;

/// dim3's fields, from any dim3 that the program constructs.
Steps fieldsOfDim3(const CodeTree &program) {
  for (const Node &node : program.nodes)
    if (node.is(Aggregate) && node.text == "dim3")
      return {node[0].variable, node[1].variable, node[2].variable};
  return {};
}

Dimensions dimensionsOf(const Node &node, const Frame &frame, const Steps &fields) {
  // In a template that is not instantiated, a number has not become a dim3 yet.
  if (node.shape == Shape::Integer)
    return {integerOf(node, &frame), 1, 1};
  Dimensions sizes;
  for (size_t axis = 0; axis < fields.size(); ++axis)
    if (const auto size = integerOf(node, &frame, {fields[axis]}))
      sizes[axis] = static_cast<uint32_t>(*size);
  return sizes;
}

struct Fault {
  std::string message;
  std::string hint;
};

std::optional<Fault> checkAxes(const char *what, const Dimensions &sizes,
                               const unsigned (&most)[3]) {
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    const std::string subject =
        (Twine("the ") + what + "'s " + axes[axis] + " dimension is ").str();
    if (sizes[axis] == 0)
      return Fault{subject + "zero",
                   "the launch fails and runs nothing; to round up, write (n + block - 1) / block"};
    if (sizes[axis] > most[axis])
      return Fault{subject + std::to_string(*sizes[axis]) + ", above the limit of " +
                       std::to_string(most[axis]),
                   "the launch fails and runs nothing; move the excess to another dimension"};
  }
  return std::nullopt;
}

std::optional<Fault> checkThreads(const Dimensions &block, const Function *kernel) {
  uint64_t threads = 1;
  for (const std::optional<int64_t> size : block)
    if (__builtin_mul_overflow(threads, size.value_or(1), &threads))
      return std::nullopt;
  const bool isExact = std::ranges::count(block, std::optional<int64_t>()) == 0;
  const std::string subject = (Twine("the block has ") + (isExact ? "" : "at least ") +
                               Twine(threads) + " threads, above the ")
                                  .str();
  if (threads > limits.threadsPerBlock)
    return Fault{subject + "limit of " + std::to_string(limits.threadsPerBlock),
                 "the launch fails and runs nothing; use smaller blocks, and more of them"};
  if (kernel && kernel->launchBound > 0 && static_cast<int64_t>(threads) > kernel->launchBound)
    return Fault{subject + "__launch_bounds__(" + std::to_string(*kernel->launchBound) + ") of '" +
                     kernel->name + "'",
                 "the launch fails and runs nothing; use smaller blocks, or raise the bound"};
  return std::nullopt;
}

} // namespace

std::vector<KernelLaunch> launchesIn(const CodeTree &program) {
  std::vector<KernelLaunch> launches;
  const auto add = [&](const Node &node, size_t kernel, size_t sharedBytes) {
    for (const Frame &frame : framesOf(node))
      launches.push_back(
          {&node, frame,
           node.is(Launch) && node.callee ? node.callee : functionOf(node[kernel], &frame),
           &node[kernel + 1], &node[kernel + 2], &node[sharedBytes]});
  };
  for (const Node *launch : program.nodesOf(Launch))
    add(*launch, launch->children.size() - 4, launch->children.size() - 1);
  for (const Node *call : program.nodesOf(Call))
    if (std::ranges::count(launchFunctions, call->calleeName()) > 0 && call->argument(4))
      add(*call, 0, 4);
  return launches;
}

std::string inCall(const Reporter &reporter, const Frame &frame, const Node &node) {
  return frame.call ? ", in the call at " + reporter.placeOf(*frame.call, node) : "";
}

void checkLaunchDimensions(const Subject &subject) {
  const Steps fields = fieldsOfDim3(subject.program);
  for (const KernelLaunch &launch : launchesIn(subject.program)) {
    const Dimensions block = dimensionsOf(*launch.block, launch.frame, fields);
    const Dimensions grid = dimensionsOf(*launch.grid, launch.frame, fields);
    for (const std::optional<Fault> &fault :
         {checkThreads(block, launch.kernel), checkAxes("block", block, limits.blockDim),
          checkAxes("grid", grid, limits.gridDim)})
      if (fault)
        subject.reporter.report(
            Rule::LaunchDimensions, *launch.node,
            fault->message + inCall(subject.reporter, launch.frame, *launch.node), fault->hint);
  }
}

} // namespace opencuda::lint
