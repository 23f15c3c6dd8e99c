# The parts that need no driver, apart so that unit tests can reach them.
opencuda_library(loader_policy SOURCES VirtualDevices.cpp USES settings)

opencuda_runtime_library(opencuda-loader
  SOURCES Device.cpp Driver.cpp FatBinary.cpp HardwareLibraries.cpp Log.cpp ModuleLoading.cpp
    Platform.cpp Survey.cpp
  USES loader_policy cuda_headers Threads::Threads ${CMAKE_DL_LIBS})
# Its state must outlive every library that was opened and closed on top of it.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(opencuda-loader PRIVATE LINKER:-z,nodelete LINKER:--version-script=${exports})
set_target_properties(opencuda-loader PROPERTIES LINK_DEPENDS ${exports})
