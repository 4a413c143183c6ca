// SPDX-License-Identifier: MIT
/* The fault status registers in words. */
#include <unspool/trap.h>

#include "../../core/base/arch.h"
#include "../../core/report/text.h"
#include "exception.h"

/* Each list is a run of strings: a name for each number or bit in turn, empty for no name. */
/* clang-format off */
static const char exception_names[] = "NMI\0" "HardFault"
#if MAY_HAVE_FAULT_STATUS
	"\0" "MemManage\0" "BusFault\0" "UsageFault"
#endif
#if MAY_HAVE_FAULT_STATUS && MAY_BE_SECURE
	"\0" "SecureFault"
#endif
	;

static const char cfsr_names[] =
	"execution forbidden\0" "access forbidden\0" "\0" "MPU fault on unstacking\0"
	"MPU fault on stacking\0" "MPU fault on FP save\0" "\0" "\0"
	"bus error on fetch\0" "bus error\0" "imprecise bus error\0" "bus error on unstacking\0"
	"bus error on stacking\0" "bus error on FP save\0" "\0" "\0"
	"undefined instruction\0" "not in Thumb state\0" "bad EXC_RETURN\0" "coprocessor off\0"
#if MAY_BE_ARMV8M
	"stack limit"
#endif
	"\0" "\0" "\0" "\0"
	"unaligned access\0" "division by zero";
#define CFSR_NAMES 26

static const char extra_names[] = "breakpoint\0" "vector unreadable"
#if MAY_BE_SECURE
	"\0" "\0" "\0" "\0" "\0" "\0" "\0"
	"bad secure entry\0" "bad frame signature\0" "bad secure return\0" "secure memory\0"
	"bad branch to non-secure\0" "secure FP save\0" "\0" "lazy FP state"
#endif
	;
#define EXTRA_NAMES (MAY_BE_SECURE ? 16 : 2)
/* clang-format on */

/* Puts the name of each bit, in a list of @count. */
static APART void put_cause_bits(const struct unspool_writer *writer, unspool_addr bits,
				 const char *name, unsigned count)
{
	for (; count--; name = nth_string(name, 1), bits >>= 1) {
		if ((bits & 1) && *name) {
			unspool_put(writer, ", ");
			unspool_put(writer, name);
		}
	}
}

static bool has_address(const struct unspool_cause *cause)
{
	return (cause->detail & (CFSR_MMARVALID | CFSR_BFARVALID)) ||
	       (MAY_BE_SECURE && cause->extra & SFSR_SFARVALID << UNSPOOL_SFSR_SHIFT);
}

UNSPOOL_API void unspool_print_cause(const struct unspool_writer *writer,
				     const struct unspool_cause *cause)
{
	unspool_addr number = cause->code;

	if (number >= EXCEPTION_FIRST_INTERRUPT)
		put_decimal(writer, "interrupt ", number - EXCEPTION_FIRST_INTERRUPT);
	else if (number < EXCEPTION_NMI || number > LAST_NAMED_EXCEPTION)
		put_decimal(writer, "exception ", number);
	else
		unspool_put(writer, nth_string(exception_names, (unsigned)number - EXCEPTION_NMI));
	if (!MAY_HAVE_FAULT_STATUS)
		return;
	put_cause_bits(writer, cause->detail, cfsr_names, CFSR_NAMES);
	/* HFSR's highest bit takes the place of its lowest, which is reserved. */
	put_cause_bits(writer, cause->extra >> 31 | (cause->extra & ~1U), extra_names, EXTRA_NAMES);
	if (has_address(cause))
		put_address(writer, " at 0x", cause->address);
}

INTERNAL unspool_addr arch_overflow_reach(const struct unspool_cause *cause,
					  const struct unspool_regs *regs)
{
	enum {
		MAX_STEP = 256 /* of SP, in one prologue */
	};

	if (cause->detail & (CFSR_MSTKERR | CFSR_STKERR | (MAY_BE_ARMV8M ? CFSR_STKOF : 0)))
		return OVERFLOW_MAX_BYTES;
	/* With no status to ask, a process stack that nobody declared looks much the same. */
	if (MAY_LACK_FAULT_STATUS && !cause->detail && regs->value[COLUMN_PC] == UNSPOOL_PC_UNKNOWN)
		return has_column(regs, COLUMN_PSP) ? OVERFLOW_MAX_BYTES : MAX_STEP;
	if (MAY_HAVE_FAULT_STATUS && cause->detail & (CFSR_MMARVALID | CFSR_BFARVALID))
		return reach_if_on_stack(cause->address, regs);
	return 0;
}
