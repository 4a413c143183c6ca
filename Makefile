# SPDX-License-Identifier: MIT
# Each folder describes its own builds and tests in a .mk file; this one ties them together.

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:
.DEFAULT_GOAL := lib

include mk/toolchain.mk
include $(sort $(wildcard mk/boards/*.mk))
include mk/library.mk
include mk/lint.mk
include mk/test.mk
include $(wildcard tools/project.mk port/project.mk proof/project.mk qemu-tests/project.mk)
include $(sort $(wildcard host-tests/*/project.mk qemu-tests/*/project.mk))

.PHONY: help clean
clean: ## remove all that was built
	rm -rf build

help: ## list these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 18
	@echo 'BOARD is one of: $(BOARDS)'

-include $(shell find build -name '*.d' -type f 2>/dev/null)
