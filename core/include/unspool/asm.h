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

/*
 * Once in each assembly file. A linker gives an image a protection, such as IBT, BTI or a stack that
 * is not executable, only if every object claims it, so this claims what the compiler's flags ask
 * for. The file's functions must then have their landing pads.
 */
#define UNSPOOL_OBJECT_NOTES UNSPOOL_PROPERTY_NOTE; UNSPOOL_STACK_NOTE

/* One NT_GNU_PROPERTY_TYPE_0, with one 32-bit property that is padded to a pointer's size. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it is assembly */
#define UNSPOOL_PROPERTY(type, bits) \
	.pushsection .note.gnu.property, "a", %note; .balign __SIZEOF_POINTER__; \
	.long 4, 8 + __SIZEOF_POINTER__, 5; .asciz "GNU"; .long type, 4, bits; \
	.balign __SIZEOF_POINTER__; .popsection
/* NOLINTEND(bugprone-macro-parentheses) */

#ifdef __ARM_FEATURE_BTI_DEFAULT
#define UNSPOOL_HAS_BTI 1
#else
#define UNSPOOL_HAS_BTI 0
#endif
#ifdef __ARM_FEATURE_PAC_DEFAULT
#define UNSPOOL_HAS_PAC 1
#else
#define UNSPOOL_HAS_PAC 0
#endif
#ifdef __ARM_FEATURE_GCS_DEFAULT
#define UNSPOOL_HAS_GCS 1
#else
#define UNSPOOL_HAS_GCS 0
#endif

#if defined(__CET__)
#define UNSPOOL_PROPERTY_NOTE UNSPOOL_PROPERTY(0xc0000002, __CET__ & 3)
#elif defined(__aarch64__) && (UNSPOOL_HAS_BTI || UNSPOOL_HAS_PAC || UNSPOOL_HAS_GCS)
#define UNSPOOL_PROPERTY_NOTE \
	UNSPOOL_PROPERTY(0xc0000000, UNSPOOL_HAS_BTI + 2 * UNSPOOL_HAS_PAC + 4 * UNSPOOL_HAS_GCS)
#elif defined(__arm__) && (UNSPOOL_HAS_BTI || UNSPOOL_HAS_PAC)
/* Tag_BTI_use and Tag_PACRET_use, since 32-bit Arm has attributes in place of the note. */
#define UNSPOOL_PROPERTY_NOTE .eabi_attribute 74, UNSPOOL_HAS_BTI; .eabi_attribute 76, UNSPOOL_HAS_PAC
#else
#define UNSPOOL_PROPERTY_NOTE
#endif

/* Compilers for bare metal emit none, and a linker warns if only some objects have one. */
#if defined(__linux__) || defined(__x86_64__) || defined(__i386__)
#define UNSPOOL_STACK_NOTE .pushsection .note.GNU-stack, "", %progbits; .popsection
#else
#define UNSPOOL_STACK_NOTE
#endif
/* clang-format on */

#endif
