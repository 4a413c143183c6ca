// SPDX-License-Identifier: MIT
/* The library's C code for Cortex-M, as port/unspool.c includes it. */
#include "core.c"

#if FINDS(CALLS___aeabi_unwind_cpp_pr0) || FINDS(CALLS___aeabi_unwind_cpp_pr1) || \
	FINDS(CALLS___aeabi_unwind_cpp_pr2) || HAS_EHABI || HAS_CAPTURE
#include "native/personality.c"
#endif
#include "native/status.c"
#if HAS_PORT
#include "native/cpu.c"
#include "native/fault.c"
#include "native/vectors.c"
#endif
