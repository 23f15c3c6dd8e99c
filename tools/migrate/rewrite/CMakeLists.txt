opencuda_library(migrate_rewrite SOURCES Lines.cpp Pattern.cpp Rewriter.cpp USES llvm)
