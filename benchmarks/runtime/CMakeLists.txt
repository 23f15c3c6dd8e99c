find_library(OPENCUDA_BENCHMARK_LIBRARY benchmark REQUIRED)

gpu_benchmark(calls BY ${by_opencuda} FROM Calls.cu FLAGS ${OPENCUDA_BENCHMARK_LIBRARY})
gpu_benchmark(calls-nvidia BY ${by_nvcc} FROM Calls.cu FLAGS -lbenchmark)
gpu_benchmark(stream.o BY ${by_nvcc} FROM Stream.cu FLAGS -c)
gpu_benchmark(stream BY ${by_opencuda} FROM StreamOpenMP.cpp ${gpu_folder}/stream.o)
configure_file(run.sh ${gpu_folder} COPYONLY)

add_custom_target(runtime-benchmarks
  DEPENDS ${gpu_folder}/calls ${gpu_folder}/calls-nvidia ${gpu_folder}/stream)
add_dependencies(runtime-benchmarks beside-nvcc opencuda-cudart opencuda-omp opencuda-vgpu)
