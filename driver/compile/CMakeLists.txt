opencuda_library(compile
  SOURCES Assemble.cpp Compile.cpp JobSlots.cpp MessageLog.cpp Scheduler.cpp Steps.cpp
  USES diagnostics frontend codegen)
