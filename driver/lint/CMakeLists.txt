# What a pass of the front end needs, and so lies below it.
opencuda_library(lint_checker
  SOURCES checker/Checker.cpp checker/Finding.cpp checker/FindingList.cpp
          model/Flow.cpp model/LowerDeclarations.cpp model/LowerExpressions.cpp
          model/LowerStatements.cpp model/Program.cpp model/Values.cpp
          rules/Barriers.cpp rules/DeviceCode.cpp rules/LaunchErrors.cpp rules/Launches.cpp
          rules/MappedPointers.cpp rules/Pointers.cpp rules/Reductions.cpp rules/Rules.cpp
          rules/SharedMemory.cpp rules/Transfers.cpp
  USES options)

opencuda_library(lint SOURCES Lint.cpp Passes.cpp Sarif.cpp Units.cpp USES lint_checker nvcc)
