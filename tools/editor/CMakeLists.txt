opencuda_library(editor
  SOURCES Builtins.cpp Clangd.cpp Completion.cpp Diagnostics.cpp Dialect.cpp Editor.cpp
  USES diagnostics plan sources)
