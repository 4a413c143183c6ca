/* SPDX-License-Identifier: MIT */
/*
 * Which features are built; Kconfig describes them. Each macro ends up 0 or 1.
 *
 * Kconfig defines CONFIG_UNSPOOL and the options that are on, so with CONFIG_UNSPOOL the rest
 * are off. Without it the rest are on, and -DCONFIG_UNSPOOL_SCAN=0 removes one.
 */
#ifndef UNSPOOL_BASE_CONFIG_H
#define UNSPOOL_BASE_CONFIG_H

#include "arch-defaults.h"

#ifdef CONFIG_UNSPOOL
#define UNSPOOL_DEFAULT 0
#else
#define UNSPOOL_DEFAULT 1
#endif

#ifndef CONFIG_UNSPOOL_DWARF
#define CONFIG_UNSPOOL_DWARF UNSPOOL_DEFAULT
#endif
#ifndef CONFIG_UNSPOOL_DEBUG_FRAME
#define CONFIG_UNSPOOL_DEBUG_FRAME UNSPOOL_DEFAULT
#endif
#ifndef CONFIG_UNSPOOL_INDEX
#define CONFIG_UNSPOOL_INDEX UNSPOOL_DEFAULT
#endif
#ifndef CONFIG_UNSPOOL_EHABI
#define CONFIG_UNSPOOL_EHABI UNSPOOL_DEFAULT
#endif
#if !__has_include("../source/packed/packed.c")
#define CONFIG_UNSPOOL_PACKED 0
#endif
#ifndef CONFIG_UNSPOOL_PACKED
#define CONFIG_UNSPOOL_PACKED UNSPOOL_DEFAULT
#endif
#ifndef CONFIG_UNSPOOL_EXPRESSIONS
#define CONFIG_UNSPOOL_EXPRESSIONS UNSPOOL_DEFAULT
#endif
#ifndef CONFIG_UNSPOOL_FRAME_POINTERS
#define CONFIG_UNSPOOL_FRAME_POINTERS UNSPOOL_DEFAULT
#endif
#ifndef CONFIG_UNSPOOL_CODE_CHECKS
#define CONFIG_UNSPOOL_CODE_CHECKS UNSPOOL_DEFAULT
#endif
#ifndef CONFIG_UNSPOOL_SCAN
#define CONFIG_UNSPOOL_SCAN UNSPOOL_DEFAULT
#endif
#ifndef CONFIG_UNSPOOL_ENTRIES
#define CONFIG_UNSPOOL_ENTRIES UNSPOOL_DEFAULT
#endif
#ifndef CONFIG_UNSPOOL_STUBS
#define CONFIG_UNSPOOL_STUBS UNSPOOL_DEFAULT
#endif
#ifndef CONFIG_UNSPOOL_HOOKS
#define CONFIG_UNSPOOL_HOOKS UNSPOOL_DEFAULT
#endif
#ifndef CONFIG_UNSPOOL_FILTERS
#define CONFIG_UNSPOOL_FILTERS UNSPOOL_DEFAULT
#endif
#ifndef CONFIG_UNSPOOL_FAST
#define CONFIG_UNSPOOL_FAST (UNSPOOL_DEFAULT && UNSPOOL_ARCH_FAST)
#endif
#if !__has_include("../report/names.c")
#define CONFIG_UNSPOOL_NAMES 0
#endif
#ifndef CONFIG_UNSPOOL_NAMES
#define CONFIG_UNSPOOL_NAMES UNSPOOL_DEFAULT
#endif
#ifndef CONFIG_UNSPOOL_FOLDING
#define CONFIG_UNSPOOL_FOLDING UNSPOOL_DEFAULT
#endif
#ifndef CONFIG_UNSPOOL_ADVICE
#define CONFIG_UNSPOOL_ADVICE UNSPOOL_DEFAULT
#endif
#if !__has_include("../report/record/record.c")
#define CONFIG_UNSPOOL_RECORD 0
#endif
#ifndef CONFIG_UNSPOOL_RECORD
#define CONFIG_UNSPOOL_RECORD UNSPOOL_DEFAULT
#endif
#if !__has_include("../report/markup.c")
#define CONFIG_UNSPOOL_MARKUP 0
#endif
#ifndef CONFIG_UNSPOOL_MARKUP
#define CONFIG_UNSPOOL_MARKUP UNSPOOL_DEFAULT
#endif

#define HAS_EHABI (CONFIG_UNSPOOL_EHABI && UNSPOOL_ARCH_EHABI)

/* Rules can do more than find registers at offsets from the CFA. */
#define HAS_RICH_RULES                                                                  \
	(CONFIG_UNSPOOL_DWARF || CONFIG_UNSPOOL_PACKED || CONFIG_UNSPOOL_CODE_CHECKS || \
	 CONFIG_UNSPOOL_STUBS || CONFIG_UNSPOOL_SCAN)

/* Code without a rule has more than one way on. */
#define HAS_FALLBACKS (CONFIG_UNSPOOL_FRAME_POINTERS || CONFIG_UNSPOOL_CODE_CHECKS)

/* The gate admits module text. */
#define READS_CODE                                                                           \
	(CONFIG_UNSPOOL_EXPRESSIONS || CONFIG_UNSPOOL_CODE_CHECKS || CONFIG_UNSPOOL_STUBS || \
	 CONFIG_UNSPOOL_SCAN)

#endif
