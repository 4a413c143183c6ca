// SPDX-License-Identifier: MIT
/* The library's C code for i386, as port/unspool.c includes it. */
#include "core.c"

#include "native/trap.c"
#include "../x86/native/trap.c"
#if HAS_PORT
#include "../x86/native/panic.c"
#include "native/double-fault.c"
#endif
