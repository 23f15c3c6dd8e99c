opencuda_library(inspect
  SOURCES Code.cpp Comparison.cpp Diff.cpp ElfEditor.cpp Extract.cpp Filter.cpp Fleet.cpp Gpus.cpp
          HtmlReport.cpp Inspect.cpp JsonReport.cpp Prune.cpp Pruning.cpp Requirement.cpp
          Summary.cpp Survey.cpp TextReport.cpp
  USES binary command)
