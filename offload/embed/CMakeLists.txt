opencuda_library(embed
  SOURCES CudaRegistration.cpp DeviceUnit.cpp HostModule.cpp ManagedVariables.cpp
          OpenMPRegistration.cpp
  USES image llvm)

add_library(opencuda-link STATIC LinkGuard.c NvidiaRuntimeNotice.c)
set_target_properties(opencuda-link PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${OPENCUDA_RUNTIME_DIR})
install(TARGETS opencuda-link ARCHIVE DESTINATION ${OPENCUDA_RUNTIME_SUBDIR})
