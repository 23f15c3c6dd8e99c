opencuda_runtime_library(opencuda-cudart
  SOURCES
    Allocation.cpp Context.cpp Copies.cpp DeviceProperties.cpp Devices.cpp Errors.cpp Fills.cpp
    Kernels.cpp Launch.cpp ManagedMemory.cpp MemoryPools.cpp Module.cpp Peers.cpp
    PerThreadStream.cpp PitchedCopies.cpp Registration.cpp Registry.cpp Streams.cpp
    DriverEntryPoints.cpp GeneralNodes.cpp GraphResources.cpp Interprocess.cpp Libraries.cpp
    Arrays.cpp GraphNodes.cpp Graphs.cpp Textures.cpp cuda12/Properties.cpp cuda12/Versions.cpp
  USES opencuda-loader cuda_headers)

# Its calls to itself must not reach another CUDA runtime in the process, and it outlives a
# dlclose because the driver may still hold its callbacks.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(opencuda-cudart PRIVATE
  LINKER:--version-script=${exports} LINKER:-Bsymbolic LINKER:-z,nodelete)
set_target_properties(opencuda-cudart PROPERTIES LINK_DEPENDS ${exports})

# The driver writes addresses and enumerations into the Runtime API's twin types.
target_compile_options(opencuda-cudart PRIVATE -fno-strict-aliasing)

opencuda_library(opencuda-cuda12 SOURCES cuda12/OldMeanings.cpp USES cuda_headers)
set_target_properties(opencuda-cuda12 PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${OPENCUDA_RUNTIME_DIR})
install(TARGETS opencuda-cuda12 ARCHIVE DESTINATION ${OPENCUDA_RUNTIME_SUBDIR})
