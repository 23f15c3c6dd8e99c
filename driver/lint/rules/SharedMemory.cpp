// CG004 and CG009: a kernel gets too little shared memory, or asks for too much.
#include "driver/lint/rules/Checks.h"
#include "driver/lint/rules/Launches.h"
#include "targets/Processor.h"

#include <algorithm>
#include <set>

namespace opencuda::lint {
namespace {

using enum Node::Kind;
using llvm::Twine;
using Space = Variable::Space;

/// cudaFuncAttributeMaxDynamicSharedMemorySize
constexpr int64_t dynamicSizeAttribute = 8;
constexpr unsigned bytesWithoutOptIn = targets::Limits().sharedBytesPerBlock;

std::vector<const Node *> usesOf(const Function &kernel, Space space) {
  std::vector<const Node *> uses;
  for (const Function *function : reachedFrom({&kernel}))
    for (const Node *node : function->nodes)
      if (node->is(Ref) && node->variable->space == space)
        uses.push_back(node);
  return uses;
}

uint64_t staticBytes(const Function *kernel) {
  std::set<const Variable *> counted;
  uint64_t bytes = 0;
  if (kernel)
    for (const Node *use : usesOf(*kernel, Space::Shared))
      if (counted.insert(use->variable).second)
        bytes += use->variable->bytes;
  return bytes;
}

unsigned optInBytes(targets::Arch gpu) {
  return targets::findProcessor(gpu.sm)->limits.optInSharedBytesPerBlock();
}

/// Only code for one exact GPU, such as sm_90a, may declare all that the GPU has.
unsigned mostStaticBytes(targets::Arch gpu) {
  return gpu.suffix == targets::Suffix::Specific ? optInBytes(gpu) : bytesWithoutOptIn;
}

/// "sm_75 has 65536, sm_86 has 101376", or nothing if every GPU has room.
std::string lackingRoom(const Subject &subject, uint64_t bytes, unsigned (*most)(targets::Arch)) {
  std::string text;
  for (const targets::Arch gpu : subject.gpus)
    if (bytes > most(gpu))
      text += (text.empty() ? "" : ", ") + gpu.name() + " allows " + std::to_string(most(gpu));
  return text;
}

/// Such a function presumably chooses by the answer.
bool asksWhatTheGpuHas(const Function &function) {
  return std::ranges::any_of(function.nodes, [](const Node *node) {
    const llvm::StringRef field = node->is(Member) ? llvm::StringRef(node->variable->name) : "";
    return node->calleeName() == "cudaDeviceGetAttribute" || field.starts_with("sharedMemPer") ||
           field == "major";
  });
}

std::vector<const Node *> optInsOf(const CodeTree &program) {
  std::vector<const Node *> calls = program.nodesOf(Call);
  std::erase_if(calls, [](const Node *call) {
    return call->calleeName() != "cudaFuncSetAttribute" || !call->argument(2) ||
           integerOf((*call)[1], nullptr).value_or(dynamicSizeAttribute) != dynamicSizeAttribute;
  });
  return calls;
}

void checkRoom(const Subject &subject, const Node &node, const Frame &frame, uint64_t bytes) {
  const std::string lacking = lackingRoom(subject, bytes, optInBytes);
  if (!lacking.empty() && !asksWhatTheGpuHas(*node.function) &&
      !(frame.call && frame.call->function && asksWhatTheGpuHas(*frame.call->function)))
    subject.reporter.report(Rule::SharedMemoryLimit, node,
                            "a block needs " + Twine(bytes) + " bytes of shared memory" +
                                inCall(subject.reporter, frame, node) + ", but " + lacking,
                            "use less, or choose the size by the GPU's sharedMemPerBlockOptin");
}

} // namespace

void checkSharedSizes(const Subject &subject) {
  for (const KernelLaunch &launch : launchesIn(subject.program)) {
    if (!launch.kernel || integerOf(*launch.sharedBytes, &launch.frame) != 0)
      continue;
    // An argument may turn the use off.
    const Frame run{launch.kernel, launch.node->is(Launch) ? launch.node : nullptr, &launch.frame};
    for (const Node *use : usesOf(*launch.kernel, Space::DynamicShared))
      if (mayRun(*use, run))
        subject.reporter.report(
            Rule::MissingSharedSize, *launch.node,
            "'" + launch.kernel->name + "' uses the extern __shared__ array '" +
                use->variable->name + "' at " + subject.reporter.placeOf(*use, *launch.node) +
                ", but its launch gives no shared memory size" +
                inCall(subject.reporter, launch.frame, *launch.node),
            "give the size in bytes as the third value: <<<grid, block, bytes>>>");
  }
}

void checkStaticSharedMemory(const Subject &subject) {
  for (const Function &kernel : subject.program.functions) {
    if (kernel.side != Function::Side::Kernel || kernel.isLibrary)
      continue;
    const uint64_t bytes = staticBytes(&kernel);
    if (const std::string lacking = lackingRoom(subject, bytes, mostStaticBytes); !lacking.empty())
      subject.reporter.report(
          Rule::SharedMemoryLimit, Node{.location = kernel.location},
          "'" + kernel.name + "' declares " + Twine(bytes) + " bytes of shared memory, but " +
              lacking,
          "use less, or use extern __shared__ and raise its limit with cudaFuncSetAttribute");
  }
}

void checkDynamicSharedMemory(const Subject &subject) {
  const std::vector<const Node *> optIns = optInsOf(subject.program);
  for (const Node *call : optIns)
    for (const Frame &frame : framesOf(*call))
      if (const auto bytes = integerOf((*call)[2], &frame); bytes > 0)
        checkRoom(subject, *call, frame, *bytes + staticBytes(functionOf((*call)[0], &frame)));

  for (const KernelLaunch &launch : launchesIn(subject.program)) {
    const int64_t dynamic = integerOf(*launch.sharedBytes, &launch.frame).value_or(0);
    if (dynamic <= 0)
      continue;
    const uint64_t bytes = dynamic + staticBytes(launch.kernel);
    checkRoom(subject, *launch.node, launch.frame, bytes);
    const bool hasOptedIn = std::ranges::any_of(optIns, [&](const Node *call) {
      const Function *kernel = functionOf((*call)[0], nullptr);
      return (!kernel || !launch.kernel || kernel == launch.kernel || launch.kernel->isPattern) &&
             integerOf((*call)[2], nullptr).value_or(dynamic) >= dynamic;
    });
    if (bytes > bytesWithoutOptIn && !hasOptedIn)
      subject.reporter.report(
          Rule::SharedMemoryLimit, *launch.node,
          "a block needs " + Twine(bytes) + " bytes of shared memory" +
              inCall(subject.reporter, launch.frame, *launch.node) + ", but gets only " +
              Twine(bytesWithoutOptIn) + " unless it asks for that much",
          "first call cudaFuncSetAttribute with cudaFuncAttributeMaxDynamicSharedMemorySize");
  }
}

} // namespace opencuda::lint
