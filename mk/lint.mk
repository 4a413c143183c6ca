# SPDX-License-Identifier: MIT
# clang-format and shellcheck take every file. clang-tidy needs each file's flags, so a folder
# registers its own with $(eval $(call tidy,NAME,FILES,FLAGS)), which also makes tidy-NAME.

project_files = $(shell find . -name build -prune -o -name .git -prune -o -type f $1 -print)
C_FILES = $(call project_files,\( -name '*.[ch]' -o -name '*.cc' \))
SCRIPTS = $(shell grep -lE '^\#!.*\b(ba)?sh$$' $(call project_files,\( -perm -u+x -o -name '*.sh' \)))

TIDY :=
define tidy
TIDY += tidy-$1
.PHONY: tidy-$1
tidy-$1: $(addprefix tidy-$1/,$2)
$(addprefix tidy-$1/,$2): tidy-$1/%:
	$(Q)clang-tidy$(LLVM) --quiet $$* -- -fno-caret-diagnostics $3
endef

.PHONY: lint lint-all lint-format lint-scripts format
lint: test-packages ## run clang-format, clang-tidy and shellcheck
	@$(NEED) clang-format$(LLVM) clang-tidy$(LLVM) shellcheck
	@$(MAKE) -j$(JOBS) --keep-going --output-sync=target lint-all

.SECONDEXPANSION:
lint-all: lint-format lint-scripts $$(TIDY)

lint-format:
	$(Q)clang-format$(LLVM) --dry-run -Werror $(C_FILES)

lint-scripts:
	$(Q)shellcheck -x $(SCRIPTS)

format: ## reformat the C files
	$(Q)clang-format$(LLVM) -i $(C_FILES)

# The core is checked file by file for one architecture, and as a whole for every board.
$(eval $(call tidy,core,$(filter-out core/source/ehabi/%, \
	$(wildcard core/*/*.c core/*/*/*.c)),-std=gnu11 $(call includes,x86_64) -ffreestanding))
$(foreach b,$(BOARDS),$(eval $(call tidy,lib-$b,$(filter %.c,$(call library_sources,$b)), \
	-std=gnu11 $(wordlist 2,99,$($b.clang)) $($b.cflags) $(call includes,$($b.arch)) -ffreestanding)))
