// SPDX-License-Identifier: MIT
/* The fault status registers in words. */
#include <unspool/trap.h>

#include "../../core/base/base.h"
#include "exception.h"

/* Each list is a run of strings: a name for each number or bit in turn, empty for no name. */
/* clang-format off */
static const char exception_names[] =
	"NMI\0" "HardFault\0" "MemManage\0" "BusFault\0" "UsageFault\0" "SecureFault";

static const char cfsr_names[] =
	"execution forbidden\0" "access forbidden\0" "\0" "MPU fault on unstacking\0"
	"MPU fault on stacking\0" "MPU fault on FP save\0" "\0" "\0"
	"bus error on fetch\0" "bus error\0" "imprecise bus error\0" "bus error on unstacking\0"
	"bus error on stacking\0" "bus error on FP save\0" "\0" "\0"
	"undefined instruction\0" "not in Thumb state\0" "bad EXC_RETURN\0" "coprocessor off\0"
	"stack overflow\0" "\0" "\0" "\0"
	"unaligned access\0" "division by zero";

static const char extra_names[] =
	"\0" "vector unreadable\0" "\0" "\0" "\0" "\0" "\0" "\0"
#if defined(__ARM_FEATURE_CMSE) || defined(UNSPOOL_FOREIGN)
	"bad secure entry\0" "bad frame signature\0" "bad secure return\0" "secure memory\0"
	"bad branch to non-secure\0" "secure FP save\0" "\0" "lazy FP state"
#endif
	;
/* clang-format on */

#define HFSR_DEBUGEVT (1U << 31)

#if defined(__ARM_ARCH_ISA_THUMB) && !defined(UNSPOOL_FOREIGN)
#define MAY_HAVE_FAULT_STATUS (__ARM_ARCH_ISA_THUMB >= 2)
#else
#define MAY_HAVE_FAULT_STATUS 1
#endif

static const char *next_cause_name(const char *name)
{
	while (*name++)
		;
	return name;
}

static void put_cause_bits(const struct unspool_writer *writer, unspool_addr bits, const char *name,
			   const char *end)
{
	for (; name < end; name = next_cause_name(name), bits >>= 1) {
		if ((bits & 1) && *name) {
			unspool_put(writer, ", ");
			unspool_put(writer, name);
		}
	}
}

static void put_exception_name(const struct unspool_writer *writer, unspool_addr number)
{
	const char *name = exception_names;

	if (number < EXCEPTION_NMI || number > EXCEPTION_SECURE_FAULT) {
		unspool_put(writer, "exception ");
		unspool_put_decimal(writer, number);
		return;
	}
	while (number-- > EXCEPTION_NMI)
		name = next_cause_name(name);
	unspool_put(writer, name);
}

UNSPOOL_API void unspool_print_cause(const struct unspool_writer *writer,
				     const struct unspool_cause *cause)
{
	put_exception_name(writer, cause->code);
	if (!MAY_HAVE_FAULT_STATUS)
		return;
	put_cause_bits(writer, cause->detail, cfsr_names, cfsr_names + sizeof(cfsr_names));
	put_cause_bits(writer, cause->extra, extra_names, extra_names + sizeof(extra_names));
	if (cause->extra & HFSR_DEBUGEVT)
		unspool_put(writer, ", breakpoint");
	if ((cause->detail & (CFSR_MMARVALID | CFSR_BFARVALID)) ||
	    (cause->extra & SFSR_SFARVALID << UNSPOOL_SFSR_SHIFT)) {
		unspool_put(writer, " at 0x");
		unspool_put_hex(writer, cause->address, 8);
	}
}
