opencuda_library(migrate_tree
  SOURCES Calls.cpp Comments.cpp Constants.cpp Effects.cpp Expressions.cpp Functions.cpp Groups.cpp
          Library.cpp Linker.cpp Statements.cpp TreeBuilder.cpp Types.cpp
  USES frontend)
