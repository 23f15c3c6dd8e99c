opencuda_library(migrate_analysis SOURCES Analysis.cpp USES compile units)
