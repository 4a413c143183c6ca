/* SPDX-License-Identifier: MIT */
/*
 * In a tailored library every public function is static, so that the compiler can drop or inline
 * it. This gives a global symbol back to each that the program calls.
 */
#include "probe.h"

#define EXPORT_0(name)
#define EXPORT_1(name)                                          \
	static __typeof__(name) name __attribute__((__used__)); \
	__asm__(".globl " #name);
#define EXPORT_IF(called, name) EXPORT_##called(name)
#define EXPORT_AS(called, name) EXPORT_IF(called, name)
#define EXPORT(name)		EXPORT_AS(UNSPOOL_CALLS_##name, name)

C_FUNCTIONS(EXPORT)
