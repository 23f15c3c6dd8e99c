file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
opencuda_library(mend SOURCES ${sources} USES clang codegen support)
target_compile_options(mend PRIVATE ${OPENCUDA_MEND_OPTIONS})

# Whatever links the mends needs the linker's --wrap for each function that they replace.
set(wraps ${CMAKE_CURRENT_BINARY_DIR}/wraps.rsp)
add_custom_command(TARGET mend POST_BUILD BYPRODUCTS ${wraps} VERBATIM
  COMMAND ${OPENCUDA_LLVM_ROOT}/bin/llvm-nm --defined-only --just-symbol-name $<TARGET_FILE:mend>
    | sed -n "s/^__wrap_/--wrap=/p" > ${wraps})
target_link_options(mend INTERFACE -Wl,@${wraps})
