// SPDX-License-Identifier: MIT
/*
 * A trap's cause in words: Armv7-A and Armv7-R Architecture Reference Manual, B3.13 and B5.6. The
 * codes of an MMU and those of an MPU do not clash.
 */
#include "../../core/base/arch.h"
#include "../../core/report/text.h"

#define FSR_LONG_FORMAT 0x200
#define FSR_WRITE	0x800

enum fault {
	FAULT_OTHER,
	FAULT_BACKGROUND,
	FAULT_ALIGNMENT,
	FAULT_ACCESS_FLAG,
	FAULT_TRANSLATION,
	FAULT_DOMAIN,
	FAULT_PERMISSION,
	FAULT_EXTERNAL,
	FAULT_PARITY,
	/* These leave no address. */
	FAULT_DEBUG,
	FAULT_LATE_EXTERNAL,
	FAULT_LATE_PARITY,
};

/* NOLINTBEGIN(bugprone-string-literal-with-embedded-nul) */
static const char vector_names[] = "reset\0undefined instruction\0supervisor call\0prefetch abort\0"
				   "data abort\0hypervisor trap\0IRQ\0FIQ";
static const char fault_names[] =
	"\0background fault\0alignment fault\0access flag fault\0translation fault\0domain fault\0"
	"permission fault\0external abort\0parity error\0breakpoint\0asynchronous external abort\0"
	"asynchronous parity error";
/* NOLINTEND(bugprone-string-literal-with-embedded-nul) */

static enum fault fault_of(unspool_addr fsr)
{
	/* clang-format off */
	static const uint8_t short_format[32] = {
		[0x00] = FAULT_BACKGROUND, [0x01] = FAULT_ALIGNMENT, [0x02] = FAULT_DEBUG,
		[0x03] = FAULT_ACCESS_FLAG, [0x06] = FAULT_ACCESS_FLAG,
		[0x05] = FAULT_TRANSLATION, [0x07] = FAULT_TRANSLATION,
		[0x09] = FAULT_DOMAIN, [0x0b] = FAULT_DOMAIN,
		[0x0d] = FAULT_PERMISSION, [0x0f] = FAULT_PERMISSION,
		[0x08] = FAULT_EXTERNAL, [0x0c] = FAULT_EXTERNAL, [0x0e] = FAULT_EXTERNAL,
		[0x19] = FAULT_PARITY, [0x1c] = FAULT_PARITY, [0x1e] = FAULT_PARITY,
		[0x16] = FAULT_LATE_EXTERNAL, [0x18] = FAULT_LATE_PARITY,
	};
	/* By the status without its level, but for the four below. */
	static const uint8_t long_format[16] = {
		[1] = FAULT_TRANSLATION, FAULT_ACCESS_FLAG, FAULT_PERMISSION,
		FAULT_EXTERNAL, FAULT_EXTERNAL, FAULT_PARITY, FAULT_PARITY,
	};
	/* clang-format on */

	if (!(fsr & FSR_LONG_FORMAT))
		return (enum fault)short_format[(fsr >> 6 & 0x10) | (fsr & 0xf)];
	switch (fsr & 0x3f) {
	case 0x11:
		return FAULT_LATE_EXTERNAL;
	case 0x19:
		return FAULT_LATE_PARITY;
	case 0x21:
		return FAULT_ALIGNMENT;
	case 0x22:
		return FAULT_DEBUG;
	default:
		return (enum fault)long_format[fsr >> 2 & 0xf];
	}
}

UNSPOOL_API void unspool_print_cause(const struct unspool_writer *writer,
				     const struct unspool_cause *cause)
{
	bool is_data = cause->code == UNSPOOL_VECTOR_DATA_ABORT;
	enum fault fault = fault_of(cause->detail);

	if (cause->code > UNSPOOL_VECTOR_FIQ)
		put_decimal(writer, "exception ", cause->code);
	else
		unspool_put(writer, nth_string(vector_names, (unsigned)cause->code));
	if (!is_data && cause->code != UNSPOOL_VECTOR_PREFETCH_ABORT)
		return;
	if (!fault) {
		put_number(writer, ", status 0x", cause->detail, 1);
		return;
	}
	unspool_put(writer, ", ");
	unspool_put(writer, nth_string(fault_names, fault));
	if (fault < FAULT_DEBUG)
		put_address(writer,
			    !is_data			? ", fetch from 0x"
			    : cause->detail & FSR_WRITE ? ", write to 0x"
							: ", read from 0x",
			    cause->address);
}

INTERNAL unspool_addr arch_overflow_reach(const struct unspool_cause *cause,
					  const struct unspool_regs *regs)
{
	return cause->code == UNSPOOL_VECTOR_DATA_ABORT && fault_of(cause->detail) < FAULT_DEBUG
		       ? reach_if_on_stack(cause->address, regs)
		       : 0;
}
