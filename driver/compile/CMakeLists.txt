opencuda_library(compile
  SOURCES Assemble.cpp Compile.cpp Crash.cpp JobSlots.cpp MessageLog.cpp Reproducer.cpp
          Scheduler.cpp Steps.cpp Temporaries.cpp TimeTrace.cpp
  USES diagnostics frontend codegen)
