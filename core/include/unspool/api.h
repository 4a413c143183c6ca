/* SPDX-License-Identifier: MIT */
/* Linkage of the public functions, and the type of a target address. */
#ifndef UNSPOOL_API_H
#define UNSPOOL_API_H

#include <unspool/types.h>
#include <unspool/arch.h>

#define UNSPOOL_VERSION "0.1.0"

/*
 * UNSPOOL_FOREIGN builds the core for a target other than the machine that runs it. Everything
 * is then static, so that one program can hold a core for each architecture, and target memory
 * is reached through the read hook alone.
 */
#ifdef UNSPOOL_FOREIGN
#if UNSPOOL_ADDR_SIZE == 8
typedef uint64_t unspool_addr;
#else
typedef uint32_t unspool_addr;
#endif
#else
typedef uintptr_t unspool_addr;
#endif

#ifdef __cplusplus
#define UNSPOOL_EXTERN extern "C"
#else
#define UNSPOOL_EXTERN extern
#endif

/* A library that is tailored to one image exports only the functions that the image calls. */
#if defined(UNSPOOL_FOREIGN) || defined(UNSPOOL_TAILORED)
#define UNSPOOL_API static __attribute__((__unused__))
#else
#define UNSPOOL_API UNSPOOL_EXTERN
#endif

/* For a function in assembly, where the compiler's flags can change how arguments are passed. */
#ifndef UNSPOOL_ASM_ABI
#define UNSPOOL_ASM_ABI
#endif

#define UNSPOOL_INLINE static __inline__ __attribute__((__always_inline__, __unused__))

/* Follows a call that looks at its caller's frame, which a tail call would remove. */
#define UNSPOOL_KEEP_FRAME() __asm__ __volatile__("" ::: "memory")

#endif
