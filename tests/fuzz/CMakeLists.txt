add_custom_target(fuzzers)

# opencuda_fuzzer(NAME SOURCE LIBRARY...): built only by `make fuzz`, with its own instrumented
# copy of each library named.
function(opencuda_fuzzer name source)
  set(flags -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -gline-tables-only -O1)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${source})
  target_compile_options(fuzz_${name} PRIVATE ${flags})
  target_link_options(fuzz_${name} PRIVATE ${flags})
  foreach(library IN LISTS ARGN)
    if(NOT TARGET instrumented_${library})
      get_target_property(sources ${library} SOURCES)
      get_target_property(folder ${library} SOURCE_DIR)
      list(TRANSFORM sources PREPEND ${folder}/)
      add_library(instrumented_${library} OBJECT EXCLUDE_FROM_ALL ${sources})
      target_compile_options(instrumented_${library} PRIVATE ${flags})
      target_link_libraries(instrumented_${library} PUBLIC ${library})
      # clang-tidy would read each file once for every command that builds it.
      set_target_properties(instrumented_${library} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
    target_link_libraries(fuzz_${name} PRIVATE instrumented_${library})
  endforeach()
  add_dependencies(fuzzers fuzz_${name})
endfunction()

opencuda_fuzzer(arch_list ArchList.cpp arch_list)
opencuda_fuzzer(cubin Cubin.cpp image)
opencuda_fuzzer(fatbin Fatbin.cpp image)
opencuda_fuzzer(ptx Ptx.cpp vgpu_ptx)
