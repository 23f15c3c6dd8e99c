# What other projects' build systems read. Every path in these files is relative to the file.
include(CMakePackageConfigHelpers)

set(package lib/cmake/OpenCUDA)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/${package}/OpenCUDAConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
configure_file(OpenCUDAConfig.cmake ${PROJECT_BINARY_DIR}/${package}/ COPYONLY)
configure_file(replace-compiler.sh ${PROJECT_BINARY_DIR}/${package}/ COPYONLY)
configure_file(opencuda.pc.in ${PROJECT_BINARY_DIR}/lib/pkgconfig/opencuda.pc @ONLY)

install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cmake ${PROJECT_BINARY_DIR}/lib/pkgconfig
  DESTINATION lib USE_SOURCE_PERMISSIONS)

# What `opencuda bundle` puts in a bundle's bin folder.
add_executable(bundle-launcher Launcher.c)
set_target_properties(bundle-launcher PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${OPENCUDA_RUNTIME_DIR})
add_dependencies(opencuda bundle-launcher)
install(TARGETS bundle-launcher DESTINATION ${OPENCUDA_RUNTIME_SUBDIR})
