# SPDX-License-Identifier: MIT
# QEMU's dumps of kernels that use paging. Each case is the board, then where the kernel is linked,
# how far from there it runs, the top of its stack, the bits in an address, and any more flags.
include tools/project.mk

TEST_PACKAGES += jq

dump_dir := qemu-tests/dump
dump_high := 0xffffffff80000000

dump.x86-slid := pc $(dump_high) 0x1600000 0xffffc90000008000 48 -DDECOY=1
dump.i386-slid := pc32 0xc0000000 0x1600000 0xe0008000 32 -fpie
dump.i386-pae := pc32 0xc0000000 0 0xe0008000 39 -fpie -DENTRY_TYPE=uint64_t
dump.aarch64-high := virt-aarch64 0xffff800008000000 0 0xffff800040008000 48
dump.aarch64-slid-signed := virt-aarch64 0xffffffc008000000 0x1234560000 0xffffff8000008000 39 \
	-mbranch-protection=pac-ret
dump.aarch64-high-stack := virt-aarch64 0x40200000 0 0xffff000000008000 48
dump.rv64-own-address := virt-riscv64 0x80000000 0 0x3fffffc000 39 -Wl,--build-id=none
dump.rv64-slid-nameless := virt-riscv64 $(dump_high) 0x1600000 0xffff8f8000008000 48 \
	-Wl,--build-id=none
dump.rv32-high := virt-riscv32 0xc0000000 0 0xe0008000 32
dump.rv64-ambiguous := virt-riscv64 $(dump_high) 0 0xffffffc800008000 39 -DDECOY=1
QUICK_DUMPS := x86-slid aarch64-slid-signed rv64-slid-nameless rv64-ambiguous
LONG_DUMPS := aarch64-high aarch64-high-stack rv64-own-address rv32-high i386-slid i386-pae
DUMPS := $(QUICK_DUMPS) $(LONG_DUMPS)

dump_loaded.x86_64 := 0x100000
dump_loaded.i386 := 0x100000
dump_loaded.aarch64 := 0x40200000
dump_loaded.riscv := 0x80000000
dump_qemu.pc := qemu-system-x86_64 -nodefaults -bios qboot.rom -cpu max
dump_qemu.pc32 := qemu-system-i386 -nodefaults -bios qboot.rom -cpu max
dump_qemu.virt-aarch64 := qemu-system-aarch64 -M virt -cpu max,pauth-impdef=on
dump_qemu.virt-riscv64 := qemu-system-riscv64 -M virt -bios none
dump_qemu.virt-riscv32 := qemu-system-riscv32 -M virt -bios none

dump_board = $(firstword $(dump.$1))
dump_arch = $($(dump_board).arch)
dump_loaded = $(dump_loaded.$(dump_arch))
dump_macros = -I$(dump_dir)/$(dump_arch) -DLOADED=$(dump_loaded) \
	$(join -DLINKED= -DSLIDE= -DSTACK= -DADDRESS_BITS=,$(wordlist 2,5,$(dump.$1)))

build/dump/%.elf: $(wildcard $(dump_dir)/*.* $(dump_dir)/*/*)
	@mkdir -p $(@D)
	$(Q)$($(call dump_board,$*).gcc) $($(call dump_board,$*).cflags) -O1 -g $(WARNINGS) \
		-ffreestanding -fno-stack-protector -nostdlib -static $(call dump_macros,$*) \
		-Wl,--build-id,--no-relax,-z,noexecstack,--no-warn-rwx-segments \
		-Wl,--defsym=linked=$(word 2,$(dump.$*)),--defsym=loaded=$(call dump_loaded,$*) \
		-T$(dump_dir)/link.ld $(wordlist 6,9,$(dump.$*)) \
		$(dump_dir)/$(call dump_arch,$*)/start.S $(dump_dir)/kernel.c -o $@

QEMU_TESTS += test-dump
LONG_TESTS += test-long-dump
.PHONY: test-dump test-long-dump $(DUMPS:%=test-dump-%)
test-dump: $(QUICK_DUMPS:%=test-dump-%)
test-long-dump: $(LONG_DUMPS:%=test-dump-%)
$(DUMPS:%=test-dump-%): test-dump-%: build/dump/%.elf $(TOOL)
	$(Q)$(dump_dir)/check $(TOOL) $< $(word 3,$(dump.$*)) $(lastword $(subst -, ,$*)) \
		$(dump_qemu.$(call dump_board,$*))

$(eval $(call tidy,qemu-dump,$(dump_dir)/kernel.c,-std=gnu11 -ffreestanding \
	$(call dump_macros,aarch64-high)))
