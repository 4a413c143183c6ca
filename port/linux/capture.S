/* SPDX-License-Identifier: MIT */
/* The kernel has its own way to return, which objtool insists on. */
#include <linux/linkage.h>

#define ret RET

#include "../../arch/x86_64/native/capture.S"
