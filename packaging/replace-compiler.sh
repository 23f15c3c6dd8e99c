#!/bin/sh
# A launcher for CMake, which gives it the project's own compiler and then that one's arguments:
#   replace-compiler.sh OPENCUDA COMPILER ARGUMENT...
opencuda=$1
shift 2
exec "$opencuda" "$@"
