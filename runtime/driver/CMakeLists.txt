# What -lcuda links. It takes the list of entry points that the virtual GPU is built from.
opencuda_runtime_library(opencuda-driver SOURCES Forwarding.cpp USES opencuda-loader cuda_headers)
target_include_directories(opencuda-driver PRIVATE ${PROJECT_BINARY_DIR}/runtime/vgpu/api)

# In a folder of its own, since it hides NVIDIA's driver from any program that has it on its path.
add_library(opencuda-driver-stand-in SHARED StandIn.cpp)
target_link_libraries(opencuda-driver-stand-in PRIVATE opencuda-driver)
target_link_options(opencuda-driver-stand-in PRIVATE LINKER:--no-as-needed)
set_target_properties(opencuda-driver-stand-in PROPERTIES OUTPUT_NAME cuda SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${OPENCUDA_RUNTIME_DIR}/virtual-driver INSTALL_RPATH $ORIGIN/..)
install(TARGETS opencuda-driver-stand-in
  LIBRARY DESTINATION ${OPENCUDA_RUNTIME_SUBDIR}/virtual-driver)
