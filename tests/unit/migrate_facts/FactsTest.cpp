#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "tools/migrate/analysis/Analysis.h"
#include "tools/migrate/model/Queries.h"

#include <gmock/gmock.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace opencuda::migrate {
namespace {

using llvm::cantFail;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Side = Function::Side;

class Facts : public testing::Test {
protected:
  std::string root() const { return folder_.path() + "/root"; }

  void write(const std::string &name, llvm::StringRef contents) {
    const std::string path = joinPath(folder_.path(), name);
    ASSERT_FALSE(llvm::sys::fs::create_directories(llvm::sys::path::parent_path(path)));
    cantFail(writeFile(path, contents));
  }

  /// Flags name folders from the one above the root.
  llvm::Error tryFolder(const std::vector<std::string> &flags = {}) {
    return inFolder(folder_.path(), [&] {
      return analyse(cantFail(unitsOfFiles({root()}, flags)), root()).moveInto(program);
    });
  }

  void readFolder(const std::vector<std::string> &flags = {}) { cantFail(tryFolder(flags)); }

  void read(llvm::StringRef source) {
    write("root/main.cu", source);
    readFolder();
  }

  std::string text(Span span) const { return program.text(span).str(); }

  std::vector<std::string> texts(const std::vector<Argument> &arguments) const {
    std::vector<std::string> result(arguments.size());
    std::ranges::transform(arguments, result.begin(), [&](auto &one) { return text(one.span); });
    return result;
  }

  /// Of all uses but attributes, in the order of the text.
  std::vector<std::string> names() const {
    std::vector<std::string> result;
    for (const Use &use : program.uses)
      if (use.kind != Use::Kind::Attribute)
        result.push_back(use.name);
    return result;
  }

  template <typename Thing, typename Field>
  static const Thing &find(const std::vector<Thing> &things, Field field, const std::string &name) {
    const auto found = std::ranges::find(things, name, field);
    if (found == things.end())
      llvm::reportFatalUsageError("the program has no " + llvm::Twine(name));
    return *found;
  }
  const Use &use(const std::string &name) const { return find(program.uses, &Use::name, name); }
  const File &file(const std::string &path) const { return find(program.files, &File::path, path); }
  const Function &function(const std::string &name) const {
    return find(program.functions, &Function::name, name);
  }
  const Variable &variable(const std::string &name) const {
    return find(program.variables, &Variable::name, name);
  }

  CudaProgram program;

private:
  ScratchFolder folder_ = cantFail(ScratchFolder::create());
};

TEST_F(Facts, CallsLieWhereTheyAreWritten) {
  read(R"(
#define COUNT (1 << 10)
#define SAME(x) x
#define CHECK(call) if ((call) != cudaSuccess) return 1
#define CLEAR(p, n) cudaMemset(p, 0, n)
int main() {
  float *data;
  CHECK(cudaMalloc((void **)&data, SAME(COUNT) * 4));
  CLEAR(data, 8);
  CLEAR((char *)data, 16);
})");
  EXPECT_THAT(names(), ElementsAre("cudaSuccess", "cudaMemset", "cudaMalloc"));
  const Call &allocation = *use("cudaMalloc").call;
  EXPECT_THAT(texts(allocation.arguments), ElementsAre("(void **)&data", "SAME(COUNT) * 4"));
  EXPECT_EQ(text(allocation.arguments[0].addressOf), "data");
  EXPECT_EQ(allocation.arguments[0].type, "float **");
  EXPECT_EQ(allocation.arguments[0].writtenType, "void **");
  EXPECT_EQ(allocation.arguments[1].value, 4096);
  EXPECT_TRUE(allocation.isResultUsed);

  const Call &clearing = *use("cudaMemset").call;
  EXPECT_THAT(texts(clearing.arguments), ElementsAre("p", "0", "n"));
  EXPECT_EQ(clearing.arguments[0].type, "");
  EXPECT_EQ(clearing.arguments[1].value, 0);
  EXPECT_EQ(clearing.arguments[2].value, std::nullopt);
  EXPECT_FALSE(clearing.isResultUsed);
}

TEST_F(Facts, AMacroOfCudasIsReportedAsItIsWritten) {
  read(R"(
#include <cuda.h>
#define API(name) cuda##name
#define VECTOR(T) T##4
struct mine4 {};
VECTOR(int) a;
VECTOR(mine) b;
int main() {
  cuMemFree(0);
  API(StreamQuery)(cudaStreamPerThread);
})");
  EXPECT_THAT(names(), ElementsAre("cudaStreamQuery", "int4", "cuMemFree", "cudaStreamPerThread"));
  EXPECT_EQ(text(use("cudaStreamQuery").span), "cuda##name");
  EXPECT_EQ(text(use("cuMemFree").call->span), "cuMemFree(0)");
  ASSERT_EQ(program.notes.size(), 1U);
  EXPECT_EQ(text(program.notes[0].place), "T##4");
}

TEST_F(Facts, ALaunchStandsOnceForAllItsForms) {
  read(R"(
template <class T> __global__ void fill(T *p, T value) { *p = value; }
__global__ void first(int, int) {}
__global__ void second() {}
#define RUN(kernel, ...) kernel<<<1, 32>>>(__VA_ARGS__)
template <class T> void run(T *p) { fill<T><<<dim3(2, 2), 1, sizeof(T)>>>(p, 1); }
int main() {
  RUN(first, 1, 2);
  RUN(second);
  run((char *)nullptr);
  run((int *)nullptr);
})");
  ASSERT_EQ(program.launches.size(), 2U);
  const Launch &inMacro = program.launches[0];
  EXPECT_EQ(text(inMacro.callee), "kernel");
  EXPECT_EQ(inMacro.kernel, std::nullopt);
  EXPECT_EQ(inMacro.instances.size(), 2U);
  ASSERT_THAT(texts(inMacro.arguments), ElementsAre("__VA_ARGS__"));
  EXPECT_TRUE(inMacro.arguments[0].isPack);

  const Launch &inTemplate = program.launches[1];
  EXPECT_EQ(text(inTemplate.callee), "fill<T>");
  EXPECT_EQ(program.functions[*inTemplate.kernel].name, "fill");
  EXPECT_EQ(inTemplate.instances.size(), 2U);
  EXPECT_EQ(inTemplate.arguments[0].type, "T *");
  EXPECT_EQ(inTemplate.sharedBytes.value, std::nullopt);
  EXPECT_TRUE(inTemplate.stream.span.empty());
  EXPECT_EQ(inTemplate.stream.value, 0);
  EXPECT_THAT(texts(use("dim3").call->arguments), ElementsAre("2", "2", ""));
}

TEST_F(Facts, TheCLibraryCountsInDeviceCodeOnly) {
  read(R"(
#include <cassert>
#include <cmath>
#include <cstdio>
__host__ __device__ float root(float x) {
#ifdef __CUDA_ARCH__
  return std::sqrt(x);
#else
  return rsqrtf(x) + expf(x);
#endif
}
__global__ void kernel() { [] { assert(threadIdx.x < 32); }(); }
int main() {
  assert(root(1) > 0);
  [] { printf("%f", sinf(1)); }();
  return max(1, 2);
})");
  EXPECT_THAT(names(),
              ElementsAre("__CUDA_ARCH__", "sqrt", "rsqrtf", "assert", "threadIdx.x", "max"));
  EXPECT_EQ(text(use("sqrt").span), "std::sqrt");
  EXPECT_FALSE(use("rsqrtf").isInDeviceCode);
  EXPECT_FALSE(use("rsqrtf").isSkipped);
  EXPECT_TRUE(program.functions[*use("assert").function].isLambda);
  EXPECT_THAT(texts(use("assert").call->arguments), ElementsAre("threadIdx.x < 32"));
}

TEST_F(Facts, WhatIsNeverCompiledIsFoundByItsSpelling) {
  write("root/windows_only.h", "inline void reset() { cudaDeviceReset(); }");
  read(R"(
#define UNUSED(dim3) cudaFree(dim3)
template <class T> __device__ T neverInstantiated(T x) { return __shfl_sync(~0U, x, 0); }
__global__ void kernel() {}
#if defined(__NVCC__) && defined(MY_OPTION)
#include <cublas_v2.h>
#include "windows_only.h"
void old(int min) { kernel<<<1, min>>>(); }
#endif
)");
  EXPECT_THAT(names(), ElementsAre("cudaFree", "__shfl_sync", "__NVCC__", "cudaDeviceReset"));
  EXPECT_TRUE(use("cudaFree").isSkipped);
  EXPECT_TRUE(use("cudaDeviceReset").isSkipped);
  EXPECT_FALSE(use("__NVCC__").isSkipped);
  EXPECT_FALSE(use("__shfl_sync").isSkipped);
  EXPECT_FALSE(isLive(program, use("__shfl_sync")));
  EXPECT_TRUE(program.includes[0].isCuda && program.includes[0].isSkipped);
  ASSERT_EQ(program.notes.size(), 1U);
  EXPECT_EQ(program.line(program.notes[0].place), 8U);
}

TEST_F(Facts, DeclarationsAreWhole) {
  read(R"(
#define DEVICE __device__ __forceinline__
DEVICE int leaf() { return 1; }
DEVICE int middle() { return leaf(); }
static DEVICE int unused() { return leaf(); }
template <class T> __global__ void __launch_bounds__(64) scale(T *p, int = 2);
template <class T> __global__ void scale(T *p, int) { __shared__ T tile[4][2 + 1]; middle(); }
template __global__ void scale<float4>(float4 *, int);
template <> __global__ void scale<char>(char *p, int) {}
extern "C" __global__ void plain() { extern __shared__ int rest[]; }
__constant__ float weights[2] = {1, 2}, bias;
#define DECLARE(T, name) __device__ T name
DECLARE(long, total);
)");
  EXPECT_EQ(text(definitionOf(function("leaf"))->span), "DEVICE int leaf() { return 1; }");
  EXPECT_TRUE(function("leaf").isReachable);
  EXPECT_FALSE(function("unused").isReachable);
  EXPECT_EQ(withCallees(program, *variable("tile").function).size(), 3U);
  EXPECT_EQ(
      withCallers(program, {*functionAt(program, definitionOf(function("leaf"))->body)}).size(),
      4U);

  const auto &scale = function("scale").declarations;
  ASSERT_EQ(scale.size(), 3U);
  EXPECT_EQ(text(scale[0].span),
            "template <class T> __global__ void __launch_bounds__(64) scale(T *p, int = 2);");
  EXPECT_EQ(text(scale[0].parameters[1]), "int = 2");
  EXPECT_TRUE(scale[0].parameterNames[1].empty());
  EXPECT_EQ(scale[1].templateArguments, "<T>");
  EXPECT_TRUE(scale[2].isInstantiation);
  EXPECT_EQ(usesIn(program, scale[2].parameterList).at(0)->name, "float4");
  const auto special =
      std::ranges::find_if(program.functions, [](auto &one) { return !!one.primary; });
  ASSERT_NE(special, program.functions.end());
  ASSERT_EQ(special->declarations.size(), 1U);
  EXPECT_EQ(text(special->declarations[0].span),
            "template <> __global__ void scale<char>(char *p, int) {}");
  EXPECT_EQ(special->declarations[0].templateArguments, "<char>");
  EXPECT_TRUE(text(function("plain").declarations[0].span).starts_with("extern"));

  EXPECT_EQ(variable("tile").elementType, "T");
  EXPECT_EQ(text(variable("tile").declarations[0].extents), "[4][2 + 1]");
  EXPECT_EQ(variable("rest").space, device::Space::DynamicShared);
  const Variable::Declaration &weights = variable("weights").declarations[0];
  EXPECT_EQ(text(weights.span), "__constant__ float weights[2] = {1, 2}, bias;");
  EXPECT_EQ(text(weights.initialiser), "{1, 2}");
  EXPECT_EQ(variable("total").elementType, "T");
}

TEST_F(Facts, SourcesShareTheirHeadersFacts) {
  write("root/shared.h", R"(
#include <cuda_runtime.h>
#ifdef __CUDACC__
#define BOTH __host__ __device__
#else
#define BOTH
#endif
BOTH static inline int twice(int x) { return 2 * x; }
int start(cudaStream_t stream);
)");
  write("root/a.c", "#include \"shared.h\"\n#include <omp.h>\nint c(void) { return twice(1); }");
  write("root/body.cu", "__global__ void kernel(real *p) { *p = twice(1); }");
  write("root/main.cpp", "#include \"shared.h\"\nint main() { return start(nullptr); }");
  write("root/start.cu", R"(#include "shared.h"
using real = float;
#include "body.cu"
int start(cudaStream_t) { return 0; })");
  readFolder({"-DSIZE=4", "-std=c++17"});
  EXPECT_TRUE(program.hasMain);
  EXPECT_EQ(std::ranges::count(program.functions, "twice", &Function::name), 1);
  EXPECT_EQ(function("twice").side, Side::HostDevice);
  ASSERT_EQ(function("twice").declarations.size(), 1U);
  EXPECT_TRUE(text(function("twice").declarations[0].span).starts_with("BOTH"));
  EXPECT_THAT(names(), ElementsAre("__CUDACC__", "cudaStream_t", "cudaStream_t"));
  EXPECT_EQ(file("body.cu").kind, File::Kind::Header);
  EXPECT_THAT(file("a.c").flags, ElementsAre("-DSIZE=4", "-fopenmp"));
  EXPECT_THAT(file("main.cpp").flags, ElementsAre("-DSIZE=4", "-std=c++17"));
}

TEST_F(Facts, HeadersFromOutsideGetFoldersOfTheirOwn) {
  write("one/include/util.h", "#include \"detail/more.h\"");
  write("one/include/detail/more.h", "");
  write("two/include/other.h", "");
  write("common/book.h", "");
  write("root/main.cpp", "#include <util.h>\n#include <other.h>\n#include \"../common/book.h\"");
  readFolder({"-Ione/include", "-Itwo/include"});
  EXPECT_THAT(program.includeFolders, ElementsAre("external/include", "external/include-2"));
  EXPECT_EQ(file("external/include/detail/more.h").kind, File::Kind::Header);
  std::vector<std::string> newNames(program.includes.size());
  std::ranges::transform(program.includes, newNames.begin(), &Include::newName);
  EXPECT_THAT(newNames, ElementsAre("", "", "external/common/book.h", ""));
}

TEST_F(Facts, AFileCanBeFoundFromOutsideItsCommandsFolder) {
  write("root/main.cpp", "int main() {}");
  const Unit unit{root(), cantFail(parseWords({"-c", "main.cpp"}))};
  program = cantFail(analyse({unit}, root()));
  EXPECT_TRUE(llvm::sys::fs::equivalent(file("main.cpp").origin, root() + "/main.cpp"));
}

TEST_F(Facts, OffsetsCountEveryByte) {
  read("\xef\xbb\xbf#include <cuda_runtime.h>\r\n// caf\xe9\r\n#define STOP \\\r\n"
       "cudaDeviceReset()\r\nint main() { STOP; }\r\n");
  EXPECT_EQ(text(program.includes.at(0).directive), "#include <cuda_runtime.h>");
  EXPECT_TRUE(program.includes[0].isCuda && !program.includes[0].isSkipped);
  EXPECT_THAT(names(), ElementsAre("cudaDeviceReset"));
  EXPECT_EQ(text(use("cudaDeviceReset").span), "cudaDeviceReset");
  EXPECT_THAT(program.notes, IsEmpty());
}

TEST_F(Facts, ASourceThatDoesNotParseGetsTheCompilersMessage) {
  write("root/main.cpp", "int main() { missing(); }");
  testing::internal::CaptureStderr();
  EXPECT_NE(report(tryFolder()), 0);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              HasSubstr("main.cpp:1:14: error: use of undeclared identifier 'missing'"));
}

} // namespace
} // namespace opencuda::migrate
