# SPDX-License-Identifier: MIT
# Builds the test kernel and the demo for each board, and boots them. boards/NAME/board.mk sets:
#
#   NAME.qemu         the emulator and its machine, with the console on standard output
#   NAME.dirs         folders under boards/, if not just NAME. Their .c and .S files are built and
#                     they are searched for headers and linker scripts. Their scenarios/ join in.
#   NAME.test_cflags, .test_ldflags (in the linker's own form), .libs
#   NAME.images       what "make test" boots; NAME.long_images is for "make test-long"
#   NAME.demo         the image whose flags the demo takes
#   NAME.min_sure     the percentage of stops that must give a whole, sure trace, if not 100
#
# An image's name is words joined by hyphens, such as clang-Os-lto-packed: a compiler, an
# optimisation level, any others, then a kind of table. A word adds NAME.WORD.cflags, .ldflags and
# .library_cflags, and the last with a NAME.WORD.min_sure sets that. NAME.IMAGE.min_sure beats all.

include $(sort $(wildcard qemu-tests/boards/*/board.mk))
QEMU_BOARDS := $(foreach b,$(BOARDS),$(if $($b.qemu),$b))
