# What other projects' build systems read. Every path in these files is relative to the file.
include(CMakePackageConfigHelpers)

set(package lib/cmake/OpenCUDA)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/${package}/OpenCUDAConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
configure_file(OpenCUDAConfig.cmake ${PROJECT_BINARY_DIR}/${package}/ COPYONLY)
configure_file(replace-compiler.sh ${PROJECT_BINARY_DIR}/${package}/ COPYONLY)
foreach(name opencuda opencuda-openmp)
  configure_file(${name}.pc.in ${PROJECT_BINARY_DIR}/lib/pkgconfig/${name}.pc @ONLY)
endforeach()

install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cmake ${PROJECT_BINARY_DIR}/lib/pkgconfig
  DESTINATION lib USE_SOURCE_PERMISSIONS)

# What `opencuda bundle` puts in a bundle's bin folder.
add_executable(bundle-launcher Launcher.c)
set_target_properties(bundle-launcher PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${OPENCUDA_RUNTIME_DIR})
add_dependencies(opencuda bundle-launcher)
install(TARGETS bundle-launcher DESTINATION ${OPENCUDA_RUNTIME_SUBDIR})

# Where each shell looks under a prefix.
set(bash_completion ${PROJECT_BINARY_DIR}/share/bash-completion/completions)
set(zsh_completion ${PROJECT_BINARY_DIR}/share/zsh/site-functions)
file(MAKE_DIRECTORY ${bash_completion} ${zsh_completion})
add_custom_command(OUTPUT ${bash_completion}/opencuda ${zsh_completion}/_opencuda
  COMMAND opencuda completion bash > ${bash_completion}/opencuda
  COMMAND opencuda completion zsh > ${zsh_completion}/_opencuda
  DEPENDS opencuda)
add_custom_target(completion ALL DEPENDS ${bash_completion}/opencuda ${zsh_completion}/_opencuda)
install(FILES ${bash_completion}/opencuda DESTINATION share/bash-completion/completions)
install(FILES ${zsh_completion}/_opencuda DESTINATION share/zsh/site-functions)
