# Short names for what CMake does.
BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory

# $(call build,CMAKE OPTIONS)
build = cmake -S . -B $(BUILD) --log-level=WARNING -DCMAKE_INSTALL_PREFIX=$(PREFIX) \
	-DPHONG_TESTS=OFF -DPHONG_BENCH=OFF $(1) $(CMAKE_OPTIONS) && cmake --build $(BUILD) -j $(JOBS)

.PHONY: all demo test bench install clean
.NOTPARALLEL:

all:
	@$(call build)

demo:
	@scripts/install-packages build
	@$(call build)
	$(BUILD)/phong render @knot -o $(BUILD)/demo.png
	@echo "The picture is $(abspath $(BUILD)/demo.png)"

test:
	@scripts/install-packages build test opengl
	@$(call build,-DPHONG_TESTS=ON)
	cd $(BUILD) && ctest --output-on-failure -j $(JOBS)

bench:
	@scripts/install-packages build opengl bench
	@$(call build,-DPHONG_BENCH=ON)
	bench/run $(BUILD)

install: all
	cmake --install $(BUILD)

clean:
	$(RM) -r $(BUILD)
