#include "tests/unit/cuda/Runtime.h"

#include <gmock/gmock.h>

#include <fstream>
#include <future>
#include <sstream>

namespace {

class Graphs : public Runtime {
protected:
  void SetUp() override {
    Runtime::SetUp();
    value = zeroed();
    EXPECT_OK(cudaGraphCreate(&graph, 0));
    EXPECT_OK(cudaStreamCreate(&stream));
    EXPECT_OK(cudaStreamCreate(&side));
    EXPECT_OK(cudaEventCreate(&event));
  }

  cudaGraphNode_t addEmpty(std::vector<cudaGraphNode_t> after = {}) {
    cudaGraphNode_t node = nullptr;
    EXPECT_OK(cudaGraphAddEmptyNode(&node, graph, after.data(), after.size()));
    return node;
  }

  void begin(cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
    EXPECT_OK(cudaStreamBeginCapture(stream, mode));
  }
  cudaError_t end() { return cudaStreamEndCapture(stream, &graph); }
  cudaError_t fill(cudaStream_t in) { return cudaMemsetAsync(value, 1, 1, in); }
  cudaError_t instantiate(unsigned flags = 0) { return cudaGraphInstantiate(&exec, graph, flags); }

  void fork() {
    EXPECT_OK(cudaEventRecord(event, stream));
    EXPECT_OK(cudaStreamWaitEvent(side, event));
  }

  int *value = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t exec = nullptr;
  cudaStream_t stream = nullptr, side = nullptr;
  cudaEvent_t event = nullptr;
};

TEST_F(Graphs, ListTheirEdgesAndLoseThemWithANode) {
  cudaGraphNode_t first = addEmpty(), second = addEmpty({first}), from[4], to[4];
  cudaGraphNode_t third = addEmpty({first, second});
  EXPECT_EQ(cudaGraphAddDependencies(graph, &first, &second, nullptr, 1), cudaErrorInvalidValue);
  ASSERT_OK(cudaGraphDestroyNode(second));
  size_t count = 4;
  ASSERT_OK(cudaGraphGetEdges(graph, from, to, nullptr, &count));
  EXPECT_EQ(std::tuple(count, from[0], to[0], to[1]), std::tuple(1, first, third, nullptr));
}

TEST_F(Graphs, WithACycleAreNotInstantiated) {
  cudaGraphNode_t first = addEmpty(), second = addEmpty({first});
  addEmpty({second});
  ASSERT_OK(cudaGraphAddDependencies(graph, &second, &first, nullptr, 1));
  cudaGraphInstantiateParams params = {};
  EXPECT_EQ(cudaGraphInstantiateWithParams(&exec, graph, &params), cudaErrorInvalidValue);
  EXPECT_EQ(params.result_out, cudaGraphInstantiateInvalidStructure);
}

TEST_F(Graphs, AnUpdateSaysWhatDiffers) {
  addEmpty();
  ASSERT_OK(instantiate());
  addEmpty();
  cudaGraphExecUpdateResultInfo info;
  EXPECT_EQ(cudaGraphExecUpdate(exec, graph, &info), cudaErrorGraphExecUpdateFailure);
  EXPECT_EQ(info.result, cudaGraphExecUpdateErrorTopologyChanged);
  begin();
  ASSERT_OK(fill(stream));
  ASSERT_OK(end());
  EXPECT_EQ(cudaGraphExecUpdate(exec, graph, &info), cudaErrorGraphExecUpdateFailure);
  EXPECT_EQ(info.result, cudaGraphExecUpdateErrorNodeTypeChanged);
}

TEST_F(Graphs, ACapturedCopyReadsItsSourceAtEachLaunch) {
  int source = 1;
  begin();
  ASSERT_OK(cudaMemcpyAsync(value, &source, sizeof source, cudaMemcpyHostToDevice, stream));
  ASSERT_OK(end());
  ASSERT_OK(instantiate());
  source = 2;
  ASSERT_OK(cudaGraphLaunch(exec, stream));
  EXPECT_EQ(fetch(value), 2);

  cudaGraphNode_t node = nullptr;
  size_t count = 1;
  cudaMemcpy3DParms copy;
  ASSERT_OK(cudaGraphGetNodes(graph, &node, &count));
  ASSERT_OK(cudaGraphMemcpyNodeGetParams(node, &copy));
  EXPECT_EQ(std::tuple(copy.srcPtr.ptr, copy.extent.width, copy.kind),
            std::tuple(&source, sizeof source, cudaMemcpyHostToDevice));
}

TEST_F(Graphs, AnExternalRecordHappensAtLaunch) {
  int *pinned = nullptr;
  ASSERT_OK(cudaMallocHost(reinterpret_cast<void **>(&pinned), sizeof(int)));
  *pinned = 0;
  begin();
  ASSERT_OK(cudaMemsetAsync(pinned, 7, 1, stream));
  ASSERT_OK(cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal));
  ASSERT_OK(end());
  ASSERT_OK(instantiate());
  ASSERT_OK(cudaGraphLaunch(exec, stream));
  ASSERT_OK(cudaEventSynchronize(event));
  EXPECT_EQ(*pinned, 7);
}

TEST_F(Graphs, MemoryMustBeFreedBetweenLaunches) {
  void *memory = nullptr;
  begin();
  ASSERT_OK(cudaMallocAsync(&memory, 4, stream));
  ASSERT_OK(end());
  ASSERT_OK(instantiate());
  EXPECT_EQ(cudaFree(memory), cudaErrorInvalidValue);
  EXPECT_OK(cudaGraphLaunch(exec, stream));
  EXPECT_EQ(cudaGraphLaunch(exec, stream), cudaErrorInvalidValue);
  EXPECT_OK(cudaFreeAsync(memory, stream));
  EXPECT_OK(cudaGraphLaunch(exec, stream));
  ASSERT_OK(cudaGraphExecDestroy(exec));
  ASSERT_OK(instantiate(cudaGraphInstantiateFlagAutoFreeOnLaunch));
  EXPECT_OK(cudaGraphLaunch(exec, stream));
  EXPECT_OK(cudaFree(memory));
}

TEST_F(Graphs, AWaitInvalidatesACaptureUntilItEnds) {
  begin();
  EXPECT_EQ(cudaStreamSynchronize(stream), cudaErrorStreamCaptureUnsupported);
  cudaStreamCaptureStatus status;
  ASSERT_OK(cudaStreamIsCapturing(stream, &status));
  EXPECT_EQ(status, cudaStreamCaptureStatusInvalidated);
  EXPECT_EQ(fill(stream), cudaErrorStreamCaptureInvalidated);
  EXPECT_EQ(end(), cudaErrorStreamCaptureInvalidated);
  EXPECT_EQ(graph, nullptr);
  EXPECT_OK(fill(stream));
}

TEST_F(Graphs, TheLegacyStreamIsUnusableDuringCapture) {
  EXPECT_EQ(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal),
            cudaErrorStreamCaptureUnsupported);
  begin();
  EXPECT_EQ(fill(nullptr), cudaErrorStreamCaptureImplicit);
}

TEST_F(Graphs, TheModeSaysWhoMayAllocate) {
  void *memory = nullptr;
  begin(cudaStreamCaptureModeRelaxed);
  EXPECT_OK(cudaMalloc(&memory, 4));
  ASSERT_OK(end());
  begin(cudaStreamCaptureModeThreadLocal);
  onNewThread([&] { EXPECT_OK(cudaMalloc(&memory, 4)); });
  ASSERT_OK(end());
  begin();
  onNewThread([&] { EXPECT_EQ(cudaMalloc(&memory, 4), cudaErrorStreamCaptureUnsupported); });
}

TEST_F(Graphs, ACaptureEndsJoinedWhereItBegan) {
  EXPECT_EQ(end(), cudaErrorIllegalState);
  begin();
  fork();
  ASSERT_OK(fill(side));
  EXPECT_EQ(end(), cudaErrorStreamCaptureUnjoined);
  begin();
  onNewThread([&] { EXPECT_EQ(end(), cudaErrorStreamCaptureWrongThread); });
  begin();
  fork();
  EXPECT_EQ(cudaStreamEndCapture(side, &graph), cudaErrorStreamCaptureUnmatched);
}

TEST_F(Graphs, EventsDoNotLeadOutOfACapture) {
  ASSERT_OK(cudaEventRecord(event, side));
  begin();
  EXPECT_EQ(cudaStreamWaitEvent(stream, event), cudaErrorStreamCaptureIsolation);
  end();
  begin();
  ASSERT_OK(cudaEventRecord(event, stream));
  ASSERT_OK(cudaStreamBeginCapture(side, cudaStreamCaptureModeGlobal));
  EXPECT_EQ(cudaStreamWaitEvent(side, event), cudaErrorStreamCaptureMerge);
  EXPECT_EQ(cudaEventQuery(event), cudaErrorCapturedEvent);
}

TEST_F(Graphs, AUserObjectLivesUntilItsLastInstantiationIsGone) {
  auto *destroyed = new std::promise<void>;
  const std::future<void> gone = destroyed->get_future();
  const auto destroy = [](void *promise) {
    std::unique_ptr<std::promise<void>>(static_cast<std::promise<void> *>(promise))->set_value();
  };
  cudaUserObject_t object = nullptr;
  ASSERT_OK(cudaUserObjectCreate(&object, destroyed, destroy, 1, cudaUserObjectNoDestructorSync));
  EXPECT_OK(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  EXPECT_EQ(cudaUserObjectRelease(object), cudaErrorInvalidValue);
  EXPECT_OK(instantiate());
  EXPECT_OK(cudaGraphDestroy(graph));
  EXPECT_OK(cudaUserObjectRetain(object));
  EXPECT_OK(cudaUserObjectRelease(object));
  EXPECT_OK(cudaGraphExecDestroy(exec));
  gone.wait();
  EXPECT_EQ(cudaUserObjectRetain(object), cudaErrorInvalidValue);
}

TEST_F(Graphs, TheGeneralCallsChangeANodeBeforeAndAfterInstantiation) {
  cudaGraphNodeParams given = {.type = cudaGraphNodeTypeMemset, .memset = {value, 0, 1, 4, 1, 1}};
  cudaGraphNode_t node = nullptr;
  ASSERT_OK(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &given));
  for (const bool instantiated : {false, true}) {
    ++given.memset.value;
    EXPECT_OK(instantiated ? cudaGraphExecNodeSetParams(exec, node, &given)
                           : cudaGraphNodeSetParams(node, &given));
    if (!instantiated)
      ASSERT_OK(instantiate());
    EXPECT_OK(cudaGraphLaunch(exec, stream));
    EXPECT_EQ(fetch(value), int(given.memset.value));
  }
}

TEST_F(Graphs, ADrawingHasTheNodesAndTheEdge) {
  addEmpty({addEmpty()});
  const std::string path = testing::TempDir() + "graph" + std::to_string(getpid()) + ".dot";
  ASSERT_OK(cudaGraphDebugDotPrint(graph, path.c_str(), 0));
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  std::remove(path.c_str());
  EXPECT_THAT(text.str(), testing::MatchesRegex("digraph .*EMPTY.*EMPTY.* -> .*"));
  EXPECT_EQ(cudaGraphDebugDotPrint(graph, "/", 0), cudaErrorOperatingSystem);
}

} // namespace
