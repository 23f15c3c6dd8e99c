# A thin front to CMake. Each target first installs what it needs, and says so.

BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)

export OPENCUDA_BUILD := $(abspath $(BUILD))
build = cmake --build "$(BUILD)" --parallel $(JOBS) --target
ctest = ctest --test-dir "$(BUILD)" --parallel $(JOBS) --output-on-failure --no-tests=error

.PHONY: all configure demo test test-full lint fuzz bench gpu-check install clean
.NOTPARALLEL:

all: configure
	$(build) product

configure:
	@scripts/setup.sh build
	@test -f "$(BUILD)/build.ninja" || cmake -S . -B "$(BUILD)" -G Ninja

demo: all
	@scripts/demo.sh

test: configure
	@scripts/setup.sh test
	$(build) all
	$(ctest) --label-exclude full

# Adds the tests of migration to SYCL and Rust, whose tools take 5 GB.
test-full: test
	@scripts/setup.sh test-full
	$(ctest) --label-regex full

# clang-tidy reads the headers that the build generates.
lint: configure
	@scripts/setup.sh lint
	$(build) all
	scripts/lint.sh

fuzz: all
	$(build) fuzzers
	tests/fuzz/run.sh

bench: all
	@scripts/setup.sh bench
	$(build) runtime-benchmarks kernel-benchmarks
	benchmarks/run.sh

gpu-check: all
	@scripts/setup.sh gpu-check
	$(build) runtime-benchmarks nesting-sample
	tests/gpu-check/pack.sh

install: all
	cmake --install "$(BUILD)" --prefix "$(PREFIX)"

clean:
	rm -rf "$(BUILD)"
