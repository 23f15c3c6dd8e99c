# DPC++, from the PATH or from where OpenCUDA's setup puts it. Any other: make SYCLCXX=...
USER_HOME := $(or $(HOME),$(shell getent passwd "$$(id -u)" | cut -d: -f6))
SYCL_HOME ?= $(or $(XDG_DATA_HOME),$(USER_HOME)/.local/share)/opencuda/sycl
SYCLCXX ?= $(or $(shell command -v icpx),$(SYCL_HOME)/bin/icpx)
SYCL_ROOT = $(abspath $(dir $(shell command -v $(SYCLCXX)))..)
# Unless told otherwise, icpx reorders arithmetic and limits ranges to an int.
SYCLFLAGS ?= -fsycl -fp-model=precise -fno-sycl-id-queries-fit-in-int
# icpx makes more of an overflow or a pun than the compilers that CUDA programs grow up with.
# So it does of shuffling a variable that only the source lane has set.
CXXFLAGS ?= -O2 -fwrapv -fno-strict-aliasing -Xclang -no-enable-noundef-analysis
CFLAGS ?= -O2
# SYCL needs C++17.
OLD_STANDARDS = $(foreach year,98 03 0x 11 1y 14,-std=c++$(year) -std=gnu++$(year))

# For sources with OpenMP.
OPENMP_LIBRARY = -Wl,--as-needed $(wildcard $(SYCL_ROOT)/lib/libiomp5.so)

$(BUILD)/$(PROGRAM): $(OBJECTS)
	$(SYCLCXX) $(SYCLFLAGS) $(LDFLAGS) $^ -o $@ -Wl,-rpath,$(SYCL_ROOT)/lib $(LDLIBS) \
	  $(OPENMP_LIBRARY)

$(BUILD)/%.c.o: %.c | tools
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(SOURCE_FLAGS) -MMD -c $< -o $@

$(BUILD)/%.o: % | tools
	@mkdir -p $(@D)
	$(SYCLCXX) $(SYCLFLAGS) $(CPPFLAGS) $(CXXFLAGS) $(filter-out $(OLD_STANDARDS),$(SOURCE_FLAGS)) \
	  -MMD -c $< -o $@

.PHONY: tools device
tools:
	@command -v $(SYCLCXX) >/dev/null || \
	  { echo "no SYCL compiler: put DPC++'s icpx on the PATH, or give SYCLCXX=... to make" >&2; exit 1; }

device:
	@! test -x $(SYCL_ROOT)/bin/sycl-ls || $(SYCL_ROOT)/bin/sycl-ls 2>/dev/null | grep -q '^\[' || \
	  { echo "no SYCL device: install a driver, or Intel's OpenCL runtime for CPUs" >&2; exit 1; }
