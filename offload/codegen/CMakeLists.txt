opencuda_library(codegen
  SOURCES Backend.cpp Codegen.cpp Link.cpp Math.cpp Printf.cpp Undefined.cpp
  USES image llvm)
