// CG005 and CG007: a pointer to one side's memory stands where the other's belongs.
#include "driver/lint/rules/Checks.h"
#include "driver/lint/rules/Launches.h"

#include <algorithm>

namespace opencuda::lint {
namespace {

using enum Node::Kind;
using llvm::StringRef;
using llvm::Twine;

/// In place of an argument: a symbol or a CUDA array.
constexpr size_t onDevice = -1;

struct Copy {
  StringRef name;
  size_t destination, source, direction;
};

constexpr Copy copies[] = {
    {"cudaMemcpy", 0, 1, 3},
    {"cudaMemcpy2D", 0, 2, 6},
    {"cudaMemcpyToSymbol", onDevice, 1, 4},
    {"cudaMemcpyFromSymbol", 0, onDevice, 4},
    {"cudaMemcpyToArray", onDevice, 3, 5},
    {"cudaMemcpyFromArray", 0, onDevice, 5},
    {"cudaMemcpy2DToArray", onDevice, 3, 7},
    {"cudaMemcpy2DFromArray", 0, onDevice, 7},
};

/// By value: the source is on the device in 2 and 3, and the destination in 1 and 3.
constexpr const char *directions[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                      "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};

std::string quotedName(const Node &pointer) {
  const std::string name = nameOf(pathOf(pointer.is(AddressOf) ? pointer[0] : pointer));
  return name.empty() ? "" : " '" + name + "'";
}

std::string whence(const Subject &subject, const Origin &origin, const Node &from) {
  const std::string text = "from " + origin.describe();
  return origin.source->is(Call) ? text + " at " + subject.reporter.placeOf(*origin.source, from)
                                 : text;
}

struct End {
  bool isDevice;
  /// How that contradicts the direction; empty if it does not.
  std::string conflict;
};

End examine(const Subject &subject, const Node &call, const Frame &frame, size_t argument,
            const char *role, bool saidToBeDevice) {
  if (argument == onDevice)
    return {true, saidToBeDevice ? "" : std::string("the ") + role + " is always on the device"};
  const Origin origin = originOf(call[argument], &frame);
  const bool isDevice = origin.memory == Memory::Device;
  const bool isHost = origin.memory == Memory::Host || origin.memory == Memory::Pinned;
  if (saidToBeDevice ? !isHost : !isDevice)
    return {saidToBeDevice, ""};
  return {isDevice, (Twine("the ") + role + quotedName(call[argument]) + " is " +
                     (isDevice ? "device" : "host") + " memory, " + whence(subject, origin, call))
                        .str()};
}

void checkCopy(const Subject &subject, const Node &call, const Copy &copy, const Frame &frame) {
  const int64_t said = integerOf(call[copy.direction], &frame).value_or(-1);
  if (said < 0 || said >= std::ssize(directions))
    return;
  const End to = examine(subject, call, frame, copy.destination, "destination", said & 1);
  const End from = examine(subject, call, frame, copy.source, "source", said & 2);
  if (to.conflict.empty() && from.conflict.empty())
    return;
  const bool bothConflict = !to.conflict.empty() && !from.conflict.empty();
  subject.reporter.report(
      Rule::CopyDirection, call,
      Twine("the direction is ") + directions[said] + ", but " + to.conflict +
          (bothConflict ? ", and " : "") + from.conflict + inCall(subject.reporter, frame, call),
      Twine("these pointers need ") + directions[2 * from.isDevice + to.isDevice] +
          "; the destination is the first argument");
}

/// A kernel can use host memory that has been registered.
bool mayBeRegistered(const CodeTree &program, const Origin &origin) {
  for (const Node *call : program.nodesOf(Call))
    if (call->calleeName() == "cudaHostRegister" && call->argument(0))
      for (const Origin &registered : originsOf((*call)[0], nullptr))
        if (registered.memory <= Memory::Outside || registered.isSameAs(origin))
          return true;
  return false;
}

/// The ways from an argument to each pointer in it that the kernel may use.
std::vector<Steps> pointersIn(const KernelLaunch &launch, size_t index) {
  const Function *kernel = launch.kernel;
  const Shape shape = (*launch.node)[index].shape;
  if (!kernel || !kernel->body || index >= kernel->parameters.size())
    return std::vector<Steps>(isAddress(shape) ? 1 : 0);
  std::vector<Steps> pointers;
  for (const Node *use : kernel->parameters[index]->uses) {
    Steps steps;
    for (; use->parent && use->parent->is(Member); use = use->parent)
      steps.push_back(use->parent->variable);
    if (use->shape == Shape::Pointer && std::ranges::count(pointers, steps) == 0)
      pointers.push_back(std::move(steps));
  }
  return pointers;
}

void checkArgument(const Subject &subject, const KernelLaunch &launch, size_t index) {
  const Node &argument = (*launch.node)[index];
  for (const Steps &steps : pointersIn(launch, index)) {
    const Origin origin = originOf(argument, &launch.frame, steps);
    const bool isSymbol = origin.memory == Memory::Symbol;
    if (!isSymbol && (origin.memory != Memory::Host || mayBeRegistered(subject.program, origin)))
      continue;
    subject.reporter.report(
        Rule::HostPointer, argument,
        (steps.empty() ? "" : "the field '" + steps.back()->name + "' of ") + "kernel argument " +
            Twine(index + 1) + quotedName(argument) + " points to host memory, " +
            whence(subject, origin, argument) + inCall(subject.reporter, launch.frame, argument),
        isSymbol ? "host code gets a __device__ variable's true address from cudaGetSymbolAddress"
                 : "pass a copy in memory from cudaMalloc, or allocate it with cudaMallocManaged",
        launch.node);
  }
}

} // namespace

void checkCopyDirections(const Subject &subject) {
  for (const Node *call : subject.program.nodesOf(Call)) {
    StringRef name = call->calleeName();
    name.consume_back("Async");
    const Copy *copy = std::ranges::find(copies, name, &Copy::name);
    if (copy != std::end(copies) && call->argument(copy->direction))
      for (const Frame &frame : framesOf(*call))
        checkCopy(subject, *call, *copy, frame);
  }
}

void checkKernelPointers(const Subject &subject) {
  for (const KernelLaunch &launch : launchesIn(subject.program))
    for (size_t index = 0; launch.node->is(Launch) && launch.node->argument(index); ++index)
      checkArgument(subject, launch, index);
}

} // namespace opencuda::lint
