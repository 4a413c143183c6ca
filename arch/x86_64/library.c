// SPDX-License-Identifier: MIT
/* The library's C code for x86_64, as port/unspool.c includes it. */
#include "core.c"

#include "native/trap.c"
#include "../x86/native/trap.c"
#include "../../port/hypervisor/x86_64/paging.c"
#if HAS_PORT
#include "../x86/native/panic.c"
#endif
