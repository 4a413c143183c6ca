# SPDX-License-Identifier: MIT
# Links an image by the manual's recipe. project.mk gives CC, CFLAGS, LINK and UNSPOOL.
include port/unspool.mk

.PHONY: image
image: $(UNSPOOL_DEPS)
	@$(call unspool_link,$(LINK))
