find_library(OPENCUDA_OMPTARGET_LIBRARY omptarget
  PATHS ${OPENCUDA_LLVM_ROOT}/lib NO_DEFAULT_PATH REQUIRED)
find_library(OPENCUDA_OMP_LIBRARY omp PATHS ${OPENCUDA_LLVM_ROOT}/lib NO_DEFAULT_PATH REQUIRED)

opencuda_runtime_library(opencuda-omp
  SOURCES
    Allocators.cpp Binding.cpp Checking.cpp Construct.cpp DeviceSettings.cpp Diagnosis.cpp
    Directives.cpp Gpu.cpp HelperThreads.cpp ImportRedirect.cpp Interop.cpp Libomptarget.cpp
    MapItem.cpp MapPlan.cpp Mappers.cpp RegisteredCode.cpp Routines.cpp SourceRecord.cpp
    StridedSections.cpp TeamCopies.cpp Tools.cpp Updates.cpp
    EndPointers.cpp ErrorStreams.cpp Firstprivate.cpp HostTeams.cpp MappedRanges.cpp
    MemberSpans.cpp
    facade/Carrier.cpp facade/Devices.cpp facade/Facade.cpp facade/Memory.cpp facade/Modules.cpp
    facade/Streams.cpp facade/Teams.cpp
  USES opencuda-loader targets cuda_headers ${OPENCUDA_OMPTARGET_LIBRARY} ${OPENCUDA_OMP_LIBRARY}
    Threads::Threads ${CMAKE_DL_LIBS})

# libomptarget keeps pointers into this library, and is itself never unloaded.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(opencuda-omp PRIVATE LINKER:-z,nodelete LINKER:--version-script=${exports})
set_target_properties(opencuda-omp PROPERTIES LINK_DEPENDS ${exports})
