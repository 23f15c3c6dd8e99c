# Google Benchmark programs built by our own driver, for real and virtual GPUs alike.
find_library(OPENCUDA_BENCHMARK_LIBRARY benchmark REQUIRED)
set(OPENCUDA_BENCHMARK_ARCHS all-major CACHE STRING "What the runtime benchmarks are built for")

file(GLOB headers *.h)

function(runtime_benchmark program)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE sources)
  add_custom_command(OUTPUT ${program}
    COMMAND opencuda --offload-arch=${OPENCUDA_BENCHMARK_ARCHS} -O3 -Wall -Werror
      ${sources} ${OPENCUDA_BENCHMARK_LIBRARY} -o ${program}
    DEPENDS ${sources} ${headers} opencuda opencuda-cudart opencuda-omp opencuda-vgpu
    VERBATIM)
endfunction()

runtime_benchmark(calls Calls.cu)
runtime_benchmark(triad Triad.cu TriadOpenMP.cpp)

add_custom_target(runtime-benchmarks DEPENDS calls triad)
