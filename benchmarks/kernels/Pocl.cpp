#include "benchmarks/kernels/Pocl.h"

#include <cstdlib>
#include <fstream>
#include <memory>
#include <sstream>

namespace opencuda::benchmarks {
namespace {

using std::size_t;

template <size_t PerItem> Extent line(size_t n) { return {n / PerItem}; }
template <size_t X, size_t Y> Extent square(size_t n) { return {n / X, n / Y}; }

struct Form {
  std::string_view workload;
  /// A port has its workload's name.
  const char *kernel;
  Extent (*items)(size_t size);
  std::vector<Extent> groups;
};

const Form forms[] = {
    {"saxpy", "saxpy", line<1>, {{256}, {4096}}},
    {"saxpy", "saxpyVector", line<8>, {{512}}},
    {"triad4", "triad4", line<1>, {{256}, {4096}}},
    {"triad4", "triad4Vector", line<2>, {{512}}},
    {"stencil", "stencil", square<1, 1>, {{32, 8}, {1024, 1}}},
    {"stencil", "stencilRow", line<1>, {{16}}},
    {"gemmTiled", "gemmTiled", square<1, 1>, {{16, 16}}},
    {"gemmTiled", "gemmVector", square<16, 4>, {{1, 16}, {4, 4}}},
    {"gemmRegisters", "gemmRegisters", square<8, 8>, {{16, 16}}},
    {"gemmRegisters", "gemmVector", square<16, 4>, {{1, 16}, {4, 4}}},
    {"reduce", "reduce", line<16>, {{64}, {256}}},
    {"reduce", "reduceStretch", line<16384>, {{1}}},
    {"scan", "scan", line<1>, {{256}}},
    {"scan", "scanRun", line<256>, {{1}, {64}}},
    {"histogram", "histogram", line<64>, {{256}}},
    {"histogram", "histogramStretch", line<65536>, {{1}}},
    {"spmv", "spmv", line<1>, {{8}, {256}, {2048}}},
    {"nbody", "nbody", line<1>, {{128}}},
    {"nbody", "nbodyVector", line<8>, {{1}, {16}}},
    {"softmax", "softmax", [](size_t rows) { return Extent{rows * 32}; }, {{32}}},
    {"softmax", "softmaxRow", line<1>, {{1}, {16}}},
    {"transpose", "transpose", square<1, 4>, {{32, 8}}},
    {"transpose", "transposeDirect", square<1, 1>, {{8, 8}, {16, 16}, {8, 64}}},
    {"monteCarlo", "monteCarlo", line<1>, {{8}, {128}}},
    {"monteCarlo", "monteCarloVector", line<1>, {{16}}},
    {"mandelbrot", "mandelbrot", square<1, 1>, {{32, 8}, {256, 1}}},
    {"mandelbrot", "mandelbrotVector", square<8, 1>, {{32, 1}}},
    {"search", "search", line<1>, {{8}, {256}}},
    {"search", "searchBranchless", line<1>, {{8}, {256}}},
};

void check(cl_int status, const std::string &doing) {
  if (status != CL_SUCCESS)
    fail(doing + ": OpenCL error " + std::to_string(status));
}

/// Calls a function whose last parameter receives its status.
template <typename Function, typename... Arguments>
auto create(const char *what, Function function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  auto object = function(arguments..., &status);
  check(status, std::string("making ") + what);
  return object;
}

template <typename Function, typename... Arguments>
std::string textOf(Function query, Arguments... arguments) {
  char text[8192] = "";
  query(arguments..., sizeof text, text, nullptr);
  return text;
}

cl_device_id findDevice() {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  clGetPlatformIDs(std::size(platforms), platforms, &count);
  for (cl_platform_id platform : std::span(platforms, count))
    if (cl_device_id device = nullptr;
        textOf(clGetPlatformInfo, platform, CL_PLATFORM_NAME) == "Portable Computing Language" &&
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr) == CL_SUCCESS)
      return device;
  fail("PoCL is not installed (Debian: pocl-opencl-icd)");
}

std::string readFile(const std::string &path) {
  std::stringstream text;
  if (!(text << std::ifstream(path).rdbuf()))
    fail("cannot read " + path);
  return text.str();
}

/// Null for an argument that is not an array.
using Buffers = std::vector<std::shared_ptr<_cl_mem>>;

Buffers upload(cl_context context, const Workload &workload) {
  Buffers buffers;
  for (const Argument &argument : workload.arguments) {
    buffers.emplace_back();
    if (argument.isArray)
      buffers.back().reset(create("a buffer", clCreateBuffer, context, CL_MEM_COPY_HOST_PTR,
                                  argument.bytes.size(),
                                  const_cast<std::byte *>(argument.bytes.data())),
                           clReleaseMemObject);
  }
  return buffers;
}

void setArguments(cl_kernel kernel, const Workload &workload, const Buffers &buffers) {
  for (size_t i = 0; i < buffers.size(); ++i) {
    cl_mem buffer = buffers[i].get();
    const Bytes &bytes = workload.arguments[i].bytes;
    check(buffer ? clSetKernelArg(kernel, i, sizeof(cl_mem), &buffer)
                 : clSetKernelArg(kernel, i, bytes.size(), bytes.data()),
          "setting an argument");
  }
}

Contender contenderFor(cl_command_queue queue, cl_program program, const Form &form, Extent group,
                       const Workload &workload, const Buffers &buffers) {
  const std::string name =
      form.kernel + (" " + std::to_string(group.x)) + "x" + std::to_string(group.y);
  const std::shared_ptr<_cl_kernel> kernel(
      create(form.kernel, clCreateKernel, program, form.kernel), clReleaseKernel);
  setArguments(kernel.get(), workload, buffers);
  auto repeat = [=, items = form.items(workload.size)](int launches) {
    const size_t global[] = {items.x, items.y}, local[] = {group.x, group.y};
    for (int i = 0; i < launches; ++i)
      check(clEnqueueNDRangeKernel(queue, kernel.get(), 2, nullptr, global, local, 0, nullptr,
                                   nullptr),
            name);
    check(clFinish(queue), name);
  };
  auto compute = [=, &workload] {
    Bytes result = workload.arguments[0].bytes;
    auto transfer = [&](auto enqueue) {
      check(enqueue(queue, buffers[0].get(), CL_TRUE, 0, result.size(), result.data(), 0, nullptr,
                    nullptr),
            "copying");
    };
    transfer(clEnqueueWriteBuffer);
    repeat(1);
    transfer(clEnqueueReadBuffer);
    return result;
  };
  return {name, compute, repeat};
}

} // namespace

Pocl::Pocl(const std::string &folder, int threads) {
  // PoCL counts the machine's cores, and the virtual GPU those that this process may use.
  setenv("POCL_MAX_PTHREAD_COUNT", std::to_string(threads).c_str(), 1);
  device_ = findDevice();
  context_ = create("a context", clCreateContext, nullptr, 1, &device_, nullptr, nullptr);
  queue_ = create("a queue", clCreateCommandQueue, context_, device_, 0);
  const std::string source = readFile(folder + "/Ports.cl") + readFile(folder + "/Rewrites.cl");
  const char *text = source.c_str();
  program_ = create("the program", clCreateProgramWithSource, context_, 1, &text, nullptr);
  if (clBuildProgram(program_, 1, &device_, "-w", nullptr, nullptr) != CL_SUCCESS)
    fail(textOf(clGetProgramBuildInfo, program_, device_, CL_PROGRAM_BUILD_LOG));
}

std::string Pocl::version() const { return textOf(clGetDeviceInfo, device_, CL_DRIVER_VERSION); }

PoclContenders Pocl::contenders(std::string_view name, const Workload &workload) const {
  const Buffers buffers = upload(context_, workload);
  PoclContenders all;
  for (const Form &form : forms)
    if (form.workload == name)
      for (Extent group : form.groups)
        (form.kernel == name ? all.ports : all.rewrites)
            .push_back(contenderFor(queue_, program_, form, group, workload, buffers));
  return all;
}

} // namespace opencuda::benchmarks
