# A thin front to the presets in CMakePresets.json. See docs/building.md.
.PHONY: program install demo test sanitize fuzz bench lint format package deps clean
.NOTPARALLEL:

# With relative paths, ccache serves other checkouts, and the test that builds a fetched copy.
export CCACHE_BASEDIR ?= $(CURDIR)
PREFIX ?= /usr/local

program:
	@cmake --preset program || { scripts/install-deps --check; exit 1; }
	cmake --build build --target weft_program

install: program
	cmake --install build --prefix "$(patsubst ~/%,$(HOME)/%,$(PREFIX))"

deps:
	@scripts/install-deps

# With no desktop session, the layer that NODEVICE_SELECT switches off prints false errors.
demo: deps
	cmake --preset program
	cmake --build build --target weft_program weft_demo
	NODEVICE_SELECT=1 build/bin/weft-demo build/demo.png
	@echo "The picture is in $(CURDIR)/build/demo.png"

test:
	@scripts/install-deps test
	cmake --preset default
	cmake --build build
	ctest --test-dir build -j2 --output-on-failure --no-tests=error

sanitize:
	@scripts/install-deps test
	cmake --preset sanitize
	cmake --build build-sanitize
	LSAN_OPTIONS='suppressions="$(CURDIR)/tests/leaks.supp":print_suppressions=0' \
	  ctest --test-dir build-sanitize -j2 --output-on-failure --no-tests=error

# Ten minutes for each parser, or as in: make fuzz FUZZ="60 gltf"
fuzz:
	@scripts/install-deps test fuzz
	cmake --preset fuzz
	cmake --build build-fuzz --target weft_fuzzers
	scripts/fuzz $(FUZZ)

# Options go in BENCH, as in: make bench BENCH="--seed 3 --size 640x360"
bench:
	@scripts/install-deps test bench
	cmake --preset default
	cmake --build build --target weft_program path_trace
	scripts/bench build/bin/weft $(BENCH)

lint:
	@scripts/install-deps test lint
	scripts/lint

format:
	@scripts/install-deps lint
	scripts/lint --format

# An installed wgpu-native has no notices beside it, so they come from a fetched one.
package:
	@scripts/install-deps package
	@test -d .deps/wgpu-native || scripts/fetch-wgpu-native .deps/wgpu-native
	cmake --preset program
	cmake --build build --target weft_package

clean:
	rm -rf build build-sanitize build-fuzz
