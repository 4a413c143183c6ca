# SPDX-License-Identifier: MIT
# Builds the test kernel and the demo for each board, and boots them. boards/NAME/board.mk sets:
#
#   NAME.qemu         the emulator and its machine, with the console on standard output
#   NAME.dirs         folders under boards/, if not just NAME. Their .c and .S files are built and
#                     they are searched for headers and linker scripts. Their scenarios/ join in.
#   NAME.test_cflags, .test_ldflags (in the linker's own form), .libs
#   NAME.images       what "make test" boots; NAME.long_images is for "make test-long"
#   NAME.demo         the image whose flags the demo takes; its table is always packed
#   NAME.min_sure     the percentage of stops that must give a whole, sure trace, if not 100
#   NAME.true_cfi     set if no stop may be excused for false CFI
#
# An image's name is words joined by hyphens, such as clang-Os-lto-packed: a compiler, an
# optimisation level, any others, then a kind of table. A word adds NAME.WORD.cflags, .ldflags,
# .libs and .qemu, or with .library_cflags gets a library of its own. NAME.WORD.min_sure overrides the
# board's, and NAME.IMAGE.min_sure both. The tables are: direct, asis (packed), packed (repaired)
# and mapped (packed with --fast).
# Rules of a board's own go in boards/NAME/tests.mk.

include $(sort $(wildcard qemu-tests/boards/*/board.mk))
QEMU_BOARDS := $(foreach b,$(BOARDS),$(if $($b.qemu),$b))

qemu_words = $(subst -, ,$1)
qemu_compiler = $(firstword $(call qemu_words,$1))
qemu_table = $(lastword $(call qemu_words,$1))
qemu_has = $(filter $1,$(call qemu_words,$2))
qemu_dirs = $(addprefix qemu-tests/boards/,$(or $($1.dirs),$1))
qemu_files = $(wildcard $(foreach d,$(call qemu_dirs,$1),$(addprefix $d/,$2)))

# $(call qemu_option,BOARD,IMAGE,NAME): what the image's words give for NAME.
qemu_option = $(foreach w,$(call qemu_words,$2),$($1.$w.$3))

# Images that differ only in their table share objects. Most share a library for each compiler.
qemu_objects = build/$1/$(2:%-$(call qemu_table,$2)=%)
qemu_library = build/$1/$(call qemu_compiler,$2)$(subst $() ,,$(foreach w,$(call qemu_words,$2), \
	$(if $($1.$w.library_cflags),-$w)))

qemu_includes = -Iqemu-tests/include $(addprefix -I,$(call qemu_dirs,$1)) $(call includes,$($1.arch))
qemu_cflags = -std=gnu11 -g -ffreestanding -fno-stack-protector -ffunction-sections \
	-fdata-sections $(call qemu_includes,$1) $($1.cflags) $($1.test_cflags) $(WARNINGS) \
	$(addprefix -,$(call qemu_has,O%,$2)) $(call qemu_option,$1,$2,cflags)

# Calls to memcpy appear after LTO has chosen what to keep, so the runtime stays out of it.
qemu_lto = $(if $(call qemu_has,lto,$1),$(if $(filter qemu-tests/runtime/%,$2),,-flto))

# The kinds of table. runtime/packed/ hides the direct ones, so that nothing falls back on them.
qemu_pack.asis := --as-is
qemu_pack.packed :=
qemu_pack.mapped := --fast
qemu_is_packed = $(call qemu_has,asis packed mapped,$1)
QEMU_TABLE_SIZE := 40960

qemu_ldflags = $(call qemu_option,$1,$2,ldflags) \
	$(if $(call qemu_is_packed,$2),-Lqemu-tests/runtime/packed) \
	$(addprefix -L,$(call qemu_dirs,$1) qemu-tests/kernel port/ld) \
	-T$(firstword $(call qemu_files,$1,link.ld)) --gc-sections --build-id=sha1 -z noexecstack \
	$($1.test_ldflags)
qemu_link.clang = ld.lld$(LLVM) $(qemu_ldflags)
qemu_link.gcc = $($1.gcc) $(qemu_cflags) $(call qemu_lto,$2) -nostdlib \
	$(addprefix -Xlinker ,$(qemu_ldflags))

define qemu_library_rules
ifndef $3.defined
$3.defined := 1
$(call library,$3,$1,$($1.$(call qemu_compiler,$2)), \
	$(or $($1.optimise),-O2) $(call qemu_option,$1,$2,library_cflags))
endif
endef

define qemu_object_rules
ifndef $3.defined
$3.defined := 1
$3/%.o: %
	@mkdir -p $$(@D)
	$(Q)$($1.$(call qemu_compiler,$2)) $$(call qemu_cflags,$1,$2) $$(call qemu_lto,$2,$$<) \
		$$(QEMU_CFLAGS) -DUNSPOOL_TABLE_SIZE=$$(QEMU_TABLE_SIZE) -MMD -MP -c $$< -o $$@
$3/%.asm.o: %.asm
	@mkdir -p $$(@D)
	$(Q)nasm -f $(or $($1.nasm_format),elf64) $$< -o $$@
endif
endef

qemu_inputs = $(patsubst %,$(call qemu_objects,$1,$2)/objects/%.o,$(call qemu_files,$1,*.S *.c) \
	$(wildcard qemu-tests/runtime/*.c) $3 $(if $(call qemu_is_packed,$2),port/table/reserve.S)) \
	$(call qemu_library,$1,$2)/libunspool.a

# $(eval $(call qemu_program,BOARD,IMAGE,NAME,SOURCES)) makes build/BOARD/IMAGE/NAME.elf from
# SOURCES, which define kernel_main and unspool_port, and the board's own files.
define qemu_program
$(call qemu_library_rules,$1,$2,$(call qemu_library,$1,$2))
$(call qemu_object_rules,$1,$2,$(call qemu_objects,$1,$2)/objects)
build/$1/$2/$3.elf: $(call qemu_inputs,$1,$2,$4) $(call qemu_files,$1,*.ld */*.ld) \
		$(wildcard port/ld/*.ld) $(if $(call qemu_is_packed,$2),$(TOOL))
	@mkdir -p $$(@D)
	$(Q)$$(call qemu_link.$(call qemu_compiler,$2),$1,$2) $$(filter %.o %.a,$$^) \
		$$($1.libs) $$(call qemu_option,$1,$2,libs) -o $$@
	$(if $(call qemu_is_packed,$2),$(Q)$(TOOL) pack --embed $(qemu_pack.$(call qemu_table,$2)) $$@)
endef

qemu_kernel = $(wildcard $(addprefix qemu-tests/,kernel/*.c scenarios/*.c workload/*.c)) \
	$(call qemu_files,$1,scenarios/*.c scenarios/*.S scenarios/*.asm)

# $(call qemu_check,BOARD,IMAGE[,SCENARIO]): the command that boots an image and judges its log.
qemu_check = NM=llvm-nm$(LLVM) qemu-tests/check -t $(call qemu_table,$2) $(if $3,-s $3) \
	$(if $($1.true_cfi),-x) \
	-m $(lastword 100 $($1.min_sure) $(call qemu_option,$1,$2,min_sure) $($1.$2.min_sure)) \
	build/$1/$2/kernel.elf $($1.qemu) $(call qemu_option,$1,$2,qemu)

# "make test-BOARD-IMAGE" runs one image, and with SCENARIO=NAME one scenario.
define qemu_image
$(call qemu_program,$1,$2,kernel,$(call qemu_kernel,$1))
.PHONY: test-$1-$2
test-$1-$2: build/$1/$2/kernel.elf
	$(Q)$$(call qemu_check,$1,$2,$$(SCENARIO))
endef

qemu_demo = $($1.demo:%-$(call qemu_table,$($1.demo))=%-packed)

define qemu_board
$(foreach i,$(sort $($1.images) $($1.long_images)),
$(call qemu_image,$1,$i))
$(call qemu_program,$1,$(call qemu_demo,$1),demo,qemu-tests/demo/demo.c)
build/$1/demo.elf: build/$1/$(call qemu_demo,$1)/demo.elf
	$(Q)cp $$< $$@

.PHONY: test-$1 test-long-$1 test-$1-demo
test-$1: $(addprefix test-$1-,$($1.images) demo)
test-long-$1: $(addprefix test-$1-,$($1.long_images))
test-$1-demo: build/$1/demo.elf
	$(Q)qemu-tests/demo/check $$< $($1.qemu)
QEMU_TESTS += $(if $($1.images),test-$1)
LONG_TESTS += test-long-$1

$(call tidy,qemu-$1,$(call qemu_files,$1,*.c scenarios/*.c) \
	$(if $(filter pc microbit,$1),$(wildcard $(patsubst %,qemu-tests/%/*.c, \
		kernel scenarios workload runtime demo))), \
	$(wordlist 2,99,$($1.clang)) $(filter-out -W%,$(call qemu_cflags,$1,clang-O2)))
endef

$(foreach b,$(QEMU_BOARDS),$(eval $(call qemu_board,$b)))
TEST_PACKAGES += binutils

demo_board = $(or $(BOARD),pc)

.PHONY: run
run: ## boot a kernel that crashes and prints its trace, on pc or BOARD
	$(if $($(demo_board).qemu),,$(error choose a BOARD from: $(QEMU_BOARDS)))
	@$(NEED) $(sort $($(demo_board).packages) $(TOOL_PACKAGES))
	@$(MAKE) -j$(JOBS) build/$(demo_board)/demo.elf
	$(Q)qemu-tests/run build/$(demo_board)/demo.elf $($(demo_board).qemu)

include $(sort $(wildcard qemu-tests/boards/*/tests.mk))
