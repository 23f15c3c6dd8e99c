opencuda_library(vgpu_ptx
  SOURCES Ast.cpp Declarations.cpp Lexer.cpp Operands.cpp Parser.cpp Statements.cpp Type.cpp
  USES targets)
