opencuda_library(lint SOURCES Lint.cpp Passes.cpp Sarif.cpp USES lint_rules sources)
