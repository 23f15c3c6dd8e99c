opencuda_library(diagnostics SOURCES Capture.cpp Diagnostic.cpp USES support)
