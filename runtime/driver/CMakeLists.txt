# What -lcuda links. It takes the list of entry points that the virtual GPU is built from.
opencuda_runtime_library(opencuda-driver SOURCES Forwarding.cpp USES opencuda-loader cuda_headers)
target_include_directories(opencuda-driver PRIVATE ${PROJECT_BINARY_DIR}/runtime/vgpu/api)
