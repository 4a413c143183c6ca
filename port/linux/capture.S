/* SPDX-License-Identifier: MIT */
/* The kernel has its own way to return, which objtool insists on. */
#include <linux/linkage.h>

#ifdef CONFIG_RETHUNK
#define ret RET
#elif defined(CONFIG_SLS)
#define ret ret; int3
#endif

#include "../../arch/x86_64/native/capture.S"
