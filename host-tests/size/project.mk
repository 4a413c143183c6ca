# SPDX-License-Identifier: MIT
include host-tests/support/support.mk
include tools/size/size.mk

# $(eval $(call paint,CONFIGURATION))
define paint
test-paint-$1.arch := x86_64
test-paint-$1.compilers := plain
test-paint-$1.cflags := -DFIGURES='"build/size/$1/stack"' -DHAS_STUBS=$(if $(filter %-default,$1),1,0)
test-paint-$1.libs := build/size/$1/libunspool.a
test-paint-$1.needs := build/size/$1/figures
build/tests/plain/test-paint-$1: build/size/$1/libunspool.a
$$(eval $$(call host_suite,paint-$1,host-tests/size/paint.c host-tests/damage/scene.c))
endef

$(eval $(call paint,x86_64-dwarf))
$(eval $(call paint,x86_64-default))
