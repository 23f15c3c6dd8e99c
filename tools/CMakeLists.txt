foreach(part command sources binary inspect deploy editor run lint migrate)
  add_subdirectory(${part})
endforeach()

add_executable(opencuda main.cpp)
target_link_libraries(opencuda PRIVATE compile deploy editor inspect lint migrate nvcc run)
# A plugin of Clang's (-fplugin) finds Clang's functions in this program.
set_target_properties(opencuda PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
  ENABLE_EXPORTS ON)
install(TARGETS opencuda)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
foreach(name opencuda++ opencuda-nvcc cudaguard)
  file(CREATE_LINK opencuda ${PROJECT_BINARY_DIR}/bin/${name} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/bin/${name} TYPE BIN)
endforeach()
