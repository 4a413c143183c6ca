# SPDX-License-Identifier: MIT
include host-tests/support/support.mk

$(eval $(call tidy,support,$(SUPPORT_SOURCES),$$(call test_flags,support) $$(SUPPORT_CFLAGS)))
