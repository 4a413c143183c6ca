# SPDX-License-Identifier: MIT
# Cores for GDB, and from it.
include tools/project.mk

TEST_PACKAGES += gdb-multiarch jq
gdb_dir := qemu-tests/gdb

# $(call gdb_core_test,BOARD,IMAGE)
define gdb_core_test
$(call qemu_program,$1,$2,gdb,$(gdb_dir)/firmware.c)
.PHONY: test-gdb-$1
test-gdb-$1: build/$1/$2/gdb.elf $(TOOL)
	$(Q)$(gdb_dir)/check-core $(TOOL) $$< $($1.qemu)
endef

$(eval $(call gdb_core_test,mps2-an386,gcc-O2-packed))
$(eval $(call gdb_core_test,virt-aarch64,gcc-O2-pac-direct))

build/gdb/task-%.elf: $(gdb_dir)/task.S
	@mkdir -p $(@D)
	$(Q)$(mps2-an385.gcc) $(mps2-an385.cflags) -g -DBUILD=$* -nostdlib \
		-Wl,-e,reset,-Ttext=0,-Tbss=0x20000000 $< -o $@

.PHONY: test-gdb test-gdb-gcore
QEMU_TESTS += test-gdb
LONG_TESTS += test-gdb-virt-aarch64
test-gdb: test-gdb-gcore test-gdb-mps2-an386
test-gdb-gcore: build/gdb/task-1.elf build/gdb/task-2.elf $(TOOL)
	$(Q)$(gdb_dir)/check-gcore $(TOOL) $(filter %.elf,$^) qemu-system-arm -M mps2-an385

$(eval $(call tidy,qemu-gdb,$(gdb_dir)/firmware.c, \
	$(wordlist 2,99,$(pc.clang)) $(filter-out -W%,$(call qemu_cflags,pc,clang-O2))))
