// SPDX-License-Identifier: MIT
/* The library's C code for RISC-V, as port/unspool.c includes it. */
#include "core.c"

#include "native/trap.c"
#if HAS_PORT
#include "native/panic.c"
#endif
