// SPDX-License-Identifier: MIT
/* The library's C code for AArch64, as port/unspool.c includes it. */
#include "core.c"

#include "native/trap.c"
#include "../../port/hypervisor/aarch64/paging.c"
#if HAS_PORT
#include "native/panic.c"
#endif
