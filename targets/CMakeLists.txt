# Each sm_* folder is one family; adding a folder is all that a new GPU generation needs.
file(GLOB families CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} sm_*)
list(SORT families COMPARE NATURAL)
list(TRANSFORM families REPLACE "(.+)" "#include \"targets/\\1/Family.h\"\n" OUTPUT_VARIABLE includes)
list(TRANSFORM families APPEND "::launchTuning" OUTPUT_VARIABLE tunings)
list(TRANSFORM families APPEND "::members")
string(JOIN "" includes ${includes})
string(JOIN ", " families ${families})
string(JOIN ", " tunings ${tunings})
file(CONFIGURE OUTPUT Families.h @ONLY CONTENT
  "@includes@#define OPENCUDA_FAMILIES @families@\n#define OPENCUDA_LAUNCH_TUNINGS @tunings@\n")

opencuda_library(targets
  SOURCES Arch.cpp LaunchShape.cpp Occupancy.cpp Processor.cpp Products.cpp Version.cpp)
target_include_directories(targets PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
