# Short names for what CMake does.
BUILD ?= build
PREFIX ?= /usr/local
PYTHON ?= python3
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
# What `make wheel` builds: a folder, or a URL that pip takes.
SOURCE ?= .
MAKEFLAGS += --no-print-directory

# $(call build,CMAKE OPTIONS)
build = cmake -S . -B $(BUILD) --log-level=WARNING -DCMAKE_INSTALL_PREFIX=$(PREFIX) \
	-DPHONG_TESTS=OFF -DPHONG_BENCH=OFF -DPHONG_PYTHON=OFF $(1) $(CMAKE_OPTIONS) && \
	cmake --build $(BUILD) -j $(JOBS)

# $(call environment,FOLDER,REQUIREMENTS)
environment = PYTHON=$(PYTHON) scripts/make-environment $(BUILD)/$(1) $(2)
with_python = -DPHONG_PYTHON=ON -DPython_EXECUTABLE=$(abspath $(BUILD))/$(1)/bin/python

.PHONY: all demo test bench wheel install clean
.NOTPARALLEL:

all:
	@$(call build)

demo:
	@scripts/install-packages build
	@$(call build)
	$(BUILD)/phong render @knot -o $(BUILD)/demo.png
	@echo "The picture is $(abspath $(BUILD)/demo.png)"

test:
	@scripts/install-packages build test opengl python
	@$(call environment,venv,tests/python/requirements.txt)
	@$(call build,-DPHONG_TESTS=ON $(call with_python,venv))
	cd $(BUILD) && ctest --output-on-failure -j $(JOBS)

bench:
	@scripts/install-packages build opengl python bench
	@$(call environment,bench/venv,bench/batch/requirements.txt --no-deps)
	@$(call build,-DPHONG_BENCH=ON $(call with_python,bench/venv))
	bench/run $(BUILD)

# auditwheel copies in the libraries that a plain wheel would take from this machine.
wheel: tools = $(abspath $(BUILD))/wheel/venv/bin
wheel:
	@scripts/install-packages build python
	@$(call environment,wheel/venv,python/requirements-wheel.txt)
	$(RM) -r $(BUILD)/wheel/plain $(BUILD)/dist
	$(tools)/pip wheel --quiet --no-deps --wheel-dir $(BUILD)/wheel/plain $(SOURCE)
	PATH="$(tools):$$PATH" auditwheel repair --wheel-dir $(BUILD)/dist $(BUILD)/wheel/plain/*.whl
	PATH="$(tools):$$PATH" python/finish-wheel $(BUILD)/dist/*.whl
	@echo "The wheel is" $(BUILD)/dist/*.whl

# Files that sudo left to root would stop the next build or test.
install: all
	cmake --install $(BUILD)
	@chown -hR --reference=$(BUILD) $(BUILD) 2>/dev/null || true

clean:
	$(RM) -r $(BUILD)
