/* SPDX-License-Identifier: MIT */
/* What each architecture's <unspool/cfi.h> has in common. Assembly may include this file. */
#ifndef UNSPOOL_ASM_H
#define UNSPOOL_ASM_H

/* For C: __asm__(UNSPOOL_ASM(UNSPOOL_CFI_OUTERMOST)); */
#define UNSPOOL_ASM(...)  UNSPOOL_TEXT(__VA_ARGS__) "\n"
#define UNSPOOL_TEXT(...) #__VA_ARGS__

/* clang-format off */
/* A global function with a size and an FDE. NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define UNSPOOL_FUNCTION(name) .globl name; .type name, STT_FUNC; name: .cfi_startproc
#define UNSPOOL_END(name)      .cfi_endproc; .size name, . - name
/* clang-format on */

#endif
