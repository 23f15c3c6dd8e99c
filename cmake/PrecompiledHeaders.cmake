# Most of the time of compiling or linting one of our files goes into other projects' headers, so
# each kind of code shares one precompiled set of them.

function(opencuda_header_set name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;USES;OPTIONS")
  file(CONFIGURE OUTPUT ${name}_headers.cpp CONTENT "")
  add_library(${name}_headers OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/${name}_headers.cpp)
  list(TRANSFORM arg_HEADERS REPLACE ".+" "<\\0>")
  target_precompile_headers(${name}_headers PRIVATE ${arg_HEADERS})
  target_link_libraries(${name}_headers PRIVATE ${arg_USES})
  # Without a timestamp the same headers give the same bytes, which ccache needs.
  target_compile_options(${name}_headers PRIVATE ${arg_OPTIONS} "SHELL:-Xclang -fno-pch-timestamp")
endfunction()

set(standard algorithm array atomic chrono functional map memory mutex optional set span string
  unordered_map variant vector)
set(support ${standard} llvm/ADT/StringExtras.h llvm/Support/Error.h llvm/Support/FileSystem.h
  llvm/Support/FormatVariadic.h llvm/Support/JSON.h llvm/Support/MemoryBuffer.h)

opencuda_header_set(standard HEADERS ${standard})
opencuda_header_set(support HEADERS ${support} USES llvm)
opencuda_header_set(ir HEADERS ${support} llvm/IR/IRBuilder.h llvm/IR/Module.h USES llvm)
opencuda_header_set(ast USES llvm
  HEADERS ${support} clang/AST/ASTContext.h clang/AST/Attr.h clang/Frontend/CompilerInstance.h
    clang/Sema/Sema.h)
# A mend works on Clang's private state. One whose signature differs from that of the function that
# it replaces would be a mere overload, and has no prototype.
set(OPENCUDA_MEND_OPTIONS -fno-access-control -Wmissing-prototypes)
opencuda_header_set(mend USES llvm OPTIONS ${OPENCUDA_MEND_OPTIONS}
  HEADERS ${support} clang/AST/StmtOpenMP.h clang/Frontend/CompilerInstance.h clang/Sema/Lookup.h
    clang/Sema/SemaOpenMP.h llvm/IR/IRBuilder.h)
if(OPENCUDA_TESTS)
  find_package(GTest REQUIRED)
  opencuda_header_set(test HEADERS ${standard} gmock/gmock.h USES GTest::gmock OPTIONS -O0)
endif()

# Gives a target the set that suits its folder.
function(opencuda_precompile_for target)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  if(folder MATCHES "^tests/unit")
    set(headers test)
  elseif(folder MATCHES "^driver/mend")
    set(headers mend)
  elseif(folder MATCHES "^driver/(frontend|lint)|^tools/migrate/analysis")
    set(headers ast)
  elseif(folder MATCHES "^(driver|tools)")
    set(headers support)
  elseif(folder MATCHES "^offload/(codegen|embed)|^runtime/vgpu/(jit|check/code)")
    set(headers ir)
  else()
    set(headers standard)
  endif()
  target_precompile_headers(${target} REUSE_FROM ${headers}_headers)
endfunction()
