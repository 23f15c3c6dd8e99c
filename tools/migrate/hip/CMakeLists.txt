opencuda_library(migrate_hip
  SOURCES Calls.cpp Editor.cpp Hip.cpp Includes.cpp Lanes.cpp Libraries.cpp NameLists.cpp Names.cpp
  USES migrate_mappings migrate_rewrite)
