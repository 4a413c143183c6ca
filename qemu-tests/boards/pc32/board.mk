# SPDX-License-Identifier: MIT
# Words: pic (with its thunks), regparm (arguments in registers) and nocfi (as for pc).
pc32.qemu = qemu-system-i386 $(wordlist 2,99,$(pc.qemu))
pc32.dirs := pc32 x86
pc32.nasm_format := elf32
pc32.test_cflags := -fomit-frame-pointer
pc32.test_ldflags := --eh-frame-hdr -z norelro -z max-page-size=4096
pc32.gcc.ldflags := --no-warn-rwx-segments

pc32.images := gcc-O2-pic-packed
pc32.long_images := gcc-O0-direct clang-O0-packed gcc-Os-lto-packed clang-Os-lto-direct \
	$(foreach c,$(COMPILERS),$c-O2-direct $c-O2-pic-direct $c-O2-regparm-packed \
		$c-O2-nocfi-direct) clang-O2-pic-packed
pc32.true_cfi := y
pc32.demo := gcc-O2-pic-packed

pc32.pic.library_cflags := -fpie
pc32.pic.cflags := -fpie
pc32.regparm.library_cflags := -mregparm=3
pc32.regparm.cflags := -mregparm=3
$(foreach v,library_cflags cflags ldflags min_sure,$(eval pc32.nocfi.$v = $$(pc.nocfi.$v)))
