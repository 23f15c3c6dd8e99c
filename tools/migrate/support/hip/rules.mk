# With an AMD GPU, hipcc builds the program. Without one, opencuda or nvcc builds it as CUDA, through
# the headers in opencuda/on-cuda. To choose: make PLATFORM=amd, PLATFORM=opencuda or PLATFORM=nvcc.
#   make check-amd    checks the sources against AMD's headers, with Clang alone
include opencuda/program.mk

HIPCC ?= $(firstword $(wildcard $(or $(ROCM_PATH),/opt/rocm)/bin/hipcc) hipcc)
NVCC ?= $(firstword $(wildcard /usr/local/cuda/bin/nvcc) nvcc)
CLANG ?= $(firstword $(foreach name,clang++-22 amdclang++,$(shell command -v $(name))) clang++)
# CUDA programs often count on an overflow that wraps.
CXXFLAGS ?= -O2 -fwrapv

found = $(shell command -v $(1) >/dev/null && echo yes)
ifndef PLATFORM
PLATFORM := $(if $(and $(wildcard /dev/kfd),$(call found,$(HIPCC))),amd,$(if $(call found,$(OPENCUDA)),opencuda,nvcc))
endif

# AMD's headers warn of each error code that is ignored, which CUDA's do not.
AMD_FLAGS := -D__HIP_PLATFORM_AMD__ -Wno-unused-value -Wno-unused-result
ifeq ($(PLATFORM),amd)
COMPILER = $(HIPCC)
# Or Clang takes it for unreachable to shuffle a variable that only the source lane has set.
PLATFORM_FLAGS = $(AMD_FLAGS) -Xclang -no-enable-noundef-analysis
DEVICE_FLAGS = $(if $(LINKS_DEVICE_CODE),-fgpu-rdc)
LINK_FLAGS = $(if $(LINKS_DEVICE_CODE),-fgpu-rdc --hip-link) $(AMD_LIBRARIES)
AS_HIP = -x hip
# hipcc would take these for HIP too.
AS_CXX = -x c++
AS_C = -x c
else
PLATFORM_FLAGS = -Iopencuda/on-cuda
AS_HIP = -x cu
CUDA_ARCH ?= $(if $(wildcard /dev/nvidiactl),native,$(READ_FOR_ARCH))
ifeq ($(PLATFORM),nvcc)
COMPILER = $(NVCC) -arch=$(CUDA_ARCH) --forward-unknown-to-host-compiler
DEVICE_FLAGS = --extended-lambda --expt-relaxed-constexpr $(if $(LINKS_DEVICE_CODE),-rdc=true)
else
COMPILER = $(OPENCUDA) --offload-arch=$(CUDA_ARCH)
DEVICE_FLAGS = $(if $(LINKS_DEVICE_CODE),-fgpu-rdc)
endif
LINK_FLAGS = $(NVIDIA_LIBRARIES)
endif

language = $(if $(filter %.hip,$(1)),$(AS_HIP) $(DEVICE_FLAGS),$(if $(filter %.c,$(1)),$(AS_C),$(AS_CXX)))

# The pass for the device reads the host's code too.
AMD_CHECK_FLAGS ?= --offload-arch=gfx906 -D__AMDGCN_WAVEFRONT_SIZE=64 --offload-device-only
checked_as = $(if $(filter %.hip,$(1)),-x hip -nogpulib $(AMD_CHECK_FLAGS),$(if $(filter %.c,$(1)),-x c))

ifdef CHECKS_ONLY
.PHONY: $(OBJECTS)
$(OBJECTS): $(BUILD)/%.o: %
	$(CLANG) -fsyntax-only $(AMD_FLAGS) $(CPPFLAGS) $(SOURCE_FLAGS) $(call checked_as,$<) $<
else
$(OBJECTS): $(BUILD)/%.o: % | tools
	@mkdir -p $(@D)
	$(COMPILER) $(PLATFORM_FLAGS) $(CPPFLAGS) $(CXXFLAGS) $(SOURCE_FLAGS) -MMD -MF $(@:.o=.d) $(call language,$<) -c $< -o $@
endif

$(BUILD)/$(PROGRAM): $(OBJECTS)
	$(COMPILER) $(CXXFLAGS) $(LDFLAGS) $^ -o $@ $(LINK_FLAGS) $(LDLIBS)

tools:
	@command -v $(firstword $(COMPILER)) >/dev/null || { echo "HIP needs hipcc, opencuda or nvcc, and $(firstword $(COMPILER)) is not here." >&2; exit 1; }

# Through the objects' names, which carry each source's flags.
.PHONY: check-amd
check-amd:
	@$(MAKE) --no-print-directory CHECKS_ONLY=yes $(OBJECTS)
