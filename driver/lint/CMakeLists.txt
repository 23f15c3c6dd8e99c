opencuda_library(lint_rules
  SOURCES checker/Checker.cpp checker/Finding.cpp checker/FindingList.cpp
          model/Flow.cpp model/LowerDeclarations.cpp model/LowerExpressions.cpp
          model/LowerStatements.cpp model/CodeTree.cpp model/Values.cpp
          rules/Aliases.cpp rules/Barriers.cpp rules/DeviceCode.cpp
          rules/LaunchErrors.cpp rules/Launches.cpp
          rules/MappedPointers.cpp rules/Pointers.cpp rules/Reductions.cpp rules/Rules.cpp
          rules/SharedMemory.cpp rules/Transfers.cpp
  USES options)
