# rustc must have the nvptx64 target or rust-src, and llvm-tools. The target needs unstable features.
export RUSTC_BOOTSTRAP := 1
TARGET := nvptx64-nvidia-cuda
DATA := $(or $(XDG_DATA_HOME),$(HOME)/.local/share)/opencuda
ifndef RUSTC
RUSTC := $(shell for rustc in rustc "$(DATA)/rust/bin/rustc"; do \
  lib=$$("$$rustc" --print sysroot 2>/dev/null)/lib/rustlib && ls "$$lib"/*/bin/llc >/dev/null 2>&1 && \
  { test -d "$$lib/$(TARGET)" || test -d "$$lib/src/rust/library/core"; } && echo "$$rustc" && break; done)
endif
RUST_LIB := $(if $(RUSTC),$(shell "$(RUSTC)" --print sysroot)/lib/rustlib)
LLVM := $(if $(RUSTC),$(shell dirname "$$("$(RUSTC)" --print target-libdir)")/bin)
RUST := "$(RUSTC)" --edition 2024 --target $(TARGET) -C target-cpu=sm_75 -C codegen-units=1 -O

# CUDA's math functions, as bitcode: the toolkit's, or else OpenCUDA's.
ifndef LIBDEVICE
LIBDEVICE := $(shell bin() { dirname "$$(realpath "$$(command -v "$$1")")"; } 2>/dev/null; \
  for file in "$$CUDA_HOME"/nvvm/libdevice/libdevice.10.bc \
    "$$(bin nvcc)"/../nvvm/libdevice/libdevice.10.bc /usr/local/cuda/nvvm/libdevice/libdevice.10.bc \
    "$(DATA)"/cuda/nvvm/libdevice/libdevice.10.bc \
    "$$(bin $(OPENCUDA))"/../lib*/opencuda/own-toolkit/math.bc; \
  do test -f "$$file" && echo "$$file" && break; done)
endif

# The host code is plain C++ that calls the CUDA runtime. nvcc builds it too: make HOSTCXX=nvcc.
HOSTCXX ?= $(if $(shell command -v $(OPENCUDA)),$(OPENCUDA) -fno-openmp,nvcc)
CXXFLAGS ?= -O2 -fwrapv

tools:
	@test -n "$(RUSTC)" || { echo "No rustc has both llvm-tools and rust-src or the $(TARGET) target: run 'rustup component add llvm-tools rust-src', or give RUSTC=... to make." >&2; exit 1; }
	@test -n "$(LIBDEVICE)" || { echo "CUDA's libdevice.10.bc was not found: set CUDA_HOME, or give LIBDEVICE=... to make." >&2; exit 1; }
	@command -v $(firstword $(HOSTCXX)) >/dev/null || { echo "Neither opencuda nor nvcc was found: give HOSTCXX=... to make." >&2; exit 1; }

# A toolchain that lacks the target gets its `core` built once, for all programs.
ifeq ($(shell test -d "$(RUST_LIB)/$(TARGET)" || echo missing),missing)
CACHE := $(or $(XDG_CACHE_HOME),$(if $(HOME),$(HOME)/.cache),$(BUILD))/opencuda-rust
SYSROOT := $(CACHE)/$(if $(RUSTC),$(shell "$(RUSTC)" -vV | cksum | cut -d' ' -f1))
CORE := "$(SYSROOT)/lib/rustlib/$(TARGET)/lib"
RUST += --sysroot "$(SYSROOT)"

.PHONY: core
$(BUILD)/kernels.bc: | core
core: tools
	@mkdir -p $(CORE) && { flock 9 && test -f "$(SYSROOT)/complete" || { \
	  echo "Building Rust's core for $(TARGET), once, in $(SYSROOT)" >&2 && \
	  $(RUST) --crate-type rlib --crate-name core --cap-lints allow -Z force-unstable-if-unmarked \
	    "$(RUST_LIB)/src/rust/library/core/src/lib.rs" --out-dir $(CORE) && \
	  echo '#![feature(compiler_builtins)] #![compiler_builtins] #![no_std]' | \
	    $(RUST) --crate-type rlib --crate-name compiler_builtins --cap-lints allow - --out-dir $(CORE) && \
	  touch "$(SYSROOT)/complete"; }; } 9>"$(SYSROOT)/lock"
endif

# rustc does not know that barriers and warp operations must not be duplicated or moved, so it
# leaves the optimising to `opt`, which first marks every function as convergent.
$(BUILD)/kernels.bc: kernels.rs $(wildcard opencuda/*.rs) | tools
	@mkdir -p $(@D)
	$(RUST) $(RUSTFLAGS) --crate-type staticlib -C lto -C no-prepopulate-passes \
	  -Z mir-enable-passes=-JumpThreading --emit llvm-bc,link $< --out-dir $(@D)

# Multiplications and additions are fused, as CUDA compilers do; FMAD=off keeps them apart.
FMAD ?= fast
$(BUILD)/kernels.ptx: $(BUILD)/kernels.bc
	"$(LLVM)/opt" -passes=globaldce,forceattrs -force-attribute=convergent $< -o $@.bc
	"$(LLVM)/llvm-link" --only-needed --internalize --suppress-warnings $@.bc "$(LIBDEVICE)" -o $@.bc
	"$(LLVM)/opt" -O3 -mcpu=sm_75 $@.bc -o $@.bc
	"$(LLVM)/llc" -O3 -mcpu=sm_75 -mattr=+ptx70 -fp-contract=$(FMAD) $@.bc -o $@.plain
	awk -f opencuda/attributes.awk $@.plain >$@

.PHONY: ptx
ptx: $(BUILD)/kernels.ptx
all: ptx

$(BUILD)/%.o: % | tools
	@mkdir -p $(@D)
	$(HOSTCXX) $(CPPFLAGS) $(CXXFLAGS) $(SOURCE_FLAGS) -MMD -c $< -o $@

EMBEDDED := $(BUILD)/opencuda/rust_kernels.cpp.o
$(EMBEDDED): $(BUILD)/kernels.ptx $(wildcard opencuda/rust_*)
$(EMBEDDED): SOURCE_FLAGS := -DKERNELS_PTX='"$(BUILD)/kernels.ptx"'
all: $(EMBEDDED)
override PRODUCTS := libkernels.a $(addprefix kernels.,bc ptx ptx.bc ptx.plain) \
  $(addprefix opencuda/rust_kernels.cpp.,o d)

$(BUILD)/$(PROGRAM): $(OBJECTS) $(EMBEDDED)
	$(HOSTCXX) $(LDFLAGS) $^ $(LDLIBS) $$("$(LLVM)/llvm-nm" -u $^ | grep -q ' cu[A-Z]' && echo -lcuda) -o $@
