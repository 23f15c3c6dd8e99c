opencuda_library(migrate_rewrite SOURCES Pattern.cpp Rewriter.cpp USES llvm)
