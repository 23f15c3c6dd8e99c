# The host program needs a C++17 compiler and OpenCL's headers and loader. kernels.cl is embedded in
# it, and is built for the device when it runs.
CXXFLAGS ?= -O2 -fwrapv
CFLAGS ?= -O2
override LDLIBS += -lOpenCL -pthread
ENVIRONMENT = POCL_CACHE_DIR="$${POCL_CACHE_DIR:-$(abspath $(BUILD))/pocl}"
OLD_STANDARDS = $(foreach year,98 03 0x 11 1y 14,-std=c++$(year) -std=gnu++$(year))
override PRODUCTS := ocl.o kernel_source.cpp
HELPER = $(wildcard opencuda/ocl_*.cpp)

$(BUILD)/$(PROGRAM): $(OBJECTS) $(BUILD)/ocl.o
	$(CXX) $(LDFLAGS) $^ -o $@ $(LDLIBS)

all: $(BUILD)/ocl.o

$(BUILD)/%.c.o: %.c | tools
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(SOURCE_FLAGS) -MMD -MP -c $< -o $@

$(filter-out %.c.o,$(OBJECTS)): $(BUILD)/%.o: % | tools
	@mkdir -p $(@D)
	$(CXX) -std=gnu++17 $(CPPFLAGS) $(CXXFLAGS) $(filter-out $(OLD_STANDARDS),$(SOURCE_FLAGS)) \
	  -MMD -MP -c $< -o $@

# The helper and the kernels' text are one unit, which compiles fastest.
$(BUILD)/ocl.o: $(BUILD)/kernel_source.cpp $(HELPER) $(wildcard opencuda/ocl*.h)
	$(CXX) -std=gnu++17 $(CPPFLAGS) $(CXXFLAGS) -O0 $(addprefix -include ,$(HELPER)) -c $< -o $@

# Each #include "name" gives way to that file.
SPLICE = function splice(file,  line, number, part) { \
	  print "\#line 1 \"" file "\""; \
	  while ((getline line < file) > 0) { \
	    number++; \
	    if (line !~ /^\#include "/) { print line; continue } \
	    split(line, part, "\""); splice(part[2]); \
	    print "\#line " number + 1 " \"" file "\"" } \
	  close(file) } \
	BEGIN { splice("kernels.cl") }

$(BUILD)/kernel_source.cpp: $(wildcard *.cl) | tools
	@mkdir -p $(@D)
	@{ echo 'const unsigned char ocl::kernelSource[] = {'; \
	  awk '$(SPLICE)' | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'; echo '0};'; } >$@

tools:
	@command -v $(firstword $(CXX)) >/dev/null || { echo "no C++ compiler: install g++, or set CXX" >&2; exit 1; }
	@echo | $(CXX) $(CPPFLAGS) -DCL_TARGET_OPENCL_VERSION=200 -include CL/cl.h -M -x c - >/dev/null 2>&1 || \
	  { echo "OpenCL's headers are missing: install ocl-icd-opencl-dev, or your vendor's SDK" >&2; exit 1; }

device:
	@[ -n "$$OCL_ICD_FILENAMES$$OCL_ICD_VENDORS" ] || ls /etc/OpenCL/vendors/*.icd >/dev/null 2>&1 || \
	  { echo "no OpenCL driver is installed: install your GPU's, or pocl-opencl-icd for the CPU" >&2; exit 1; }
