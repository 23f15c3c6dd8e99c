add_subdirectory(tree)
opencuda_library(migrate_analysis
  SOURCES Analysis.cpp Calls.cpp Declarations.cpp FileTable.cpp Findings.cpp Mentions.cpp
          Names.cpp Passes.cpp Places.cpp Spellings.cpp Tokens.cpp Walker.cpp
  USES compile migrate_tree sources)
