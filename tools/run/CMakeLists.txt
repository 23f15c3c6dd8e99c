opencuda_library(run SOURCES Build.cpp Child.cpp EachArch.cpp Run.cpp Sanitizer.cpp
  USES binary sources)
