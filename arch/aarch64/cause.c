// SPDX-License-Identifier: MIT
/* An exception's syndrome in words: Arm ARM, "ESR_EL1, Exception Syndrome Register". */
#include "../../core/base/arch.h"
#include "../../core/report/text.h"

#define ESR_CLASS(esr)	((unsigned)((esr) >> 26) & 0x3f)
#define ESR_IMMEDIATE	0xffff
#define ESR_STATUS	0x3f
#define ESR_WRITE	(1U << 6)
#define ESR_FAR_INVALID (1U << 10)

#define CLASS_SVC	  0x15
#define CLASS_SMC	  0x17
#define CLASS_FETCH_ABORT 0x20 /* from a lower level; plus one from the same */
#define CLASS_DATA_ABORT  0x24
#define CLASS_BRK	  0x3c

#define STATUS_LEVEL	  0x03U
#define STATUS_LEVELS_END 0x10

/* The place of an entry in its group of the vector table. */
#define VECTOR_KIND 3
#define VECTOR_IRQ  1
#define VECTOR_FIQ  2

/* A list is a key byte and a name for each entry, then key 0xff and the name for all others. */
static const char *name_by_key(const char *list, unsigned key)
{
	while ((uint8_t)*list != key && (uint8_t)*list != 0xff)
		for (list++; *list++;)
			;
	return list + 1;
}

/* clang-format off */
static const char class_names[] = "\x00" "undefined instruction\0"
				  "\x01" "trapped WFI or WFE\0"
				  "\x07" "trapped floating-point access\0"
				  "\x0d" "branch target fault\0"
				  "\x0e" "illegal execution state\0"
				  "\x15" "supervisor call\0"
				  "\x16" "hypervisor call\0"
				  "\x17" "secure monitor call\0"
				  "\x18" "trapped system register access\0"
				  "\x19" "trapped SVE access\0"
				  "\x1c" "pointer authentication failure\0"
				  "\x20" "instruction abort\0"
				  "\x21" "instruction abort\0"
				  "\x22" "misaligned PC\0"
				  "\x24" "data abort\0"
				  "\x25" "data abort\0"
				  "\x26" "misaligned SP\0"
				  "\x2c" "floating-point exception\0"
				  "\x2f" "SError\0"
				  "\x30" "hardware breakpoint\0"
				  "\x31" "hardware breakpoint\0"
				  "\x32" "single step\0"
				  "\x33" "single step\0"
				  "\x34" "watchpoint\0"
				  "\x35" "watchpoint\0"
				  "\x3c" "breakpoint\0"
				  "\xff" "exception";

static const char status_names[] = "\x00" "address size fault\0"
				   "\x04" "translation fault\0"
				   "\x08" "access flag fault\0"
				   "\x0c" "permission fault\0"
				   "\x10" "external abort\0"
				   "\x11" "tag check fault\0"
				   "\x18" "memory error\0"
				   "\x21" "alignment fault\0"
				   "\x30" "TLB conflict\0"
				   "\xff" "fault";
/* clang-format on */

static void put_abort(const struct unspool_writer *writer, const struct unspool_cause *cause,
		      const char *access)
{
	unsigned status = cause->code & ESR_STATUS;
	bool has_level = status < STATUS_LEVELS_END;

	unspool_put(writer, ", ");
	unspool_put(writer, name_by_key(status_names, has_level ? status & ~STATUS_LEVEL : status));
	if (has_level) {
		put_decimal(writer, " at level ", status & STATUS_LEVEL);
	}
	unspool_put(writer, access);
	if (cause->code & ESR_FAR_INVALID) {
		unspool_put(writer, "an unknown address");
	} else {
		put_address(writer, "0x", cause->address);
	}
}

UNSPOOL_API void unspool_print_cause(const struct unspool_writer *writer,
				     const struct unspool_cause *cause)
{
	unsigned class = ESR_CLASS(cause->code), kind = cause->detail & VECTOR_KIND;

	/* An interrupt leaves the syndrome of some earlier exception. */
	if (kind == VECTOR_IRQ || kind == VECTOR_FIQ) {
		unspool_put(writer, kind == VECTOR_IRQ ? "IRQ" : "FIQ");
		return;
	}
	unspool_put(writer, name_by_key(class_names, class));
	if ((class & ~1U) == CLASS_FETCH_ABORT) {
		put_abort(writer, cause, ", fetch from ");
	} else if ((class & ~1U) == CLASS_DATA_ABORT) {
		put_abort(writer, cause, cause->code & ESR_WRITE ? ", write to " : ", read from ");
	} else if (class == CLASS_BRK || (class >= CLASS_SVC && class <= CLASS_SMC)) {
		put_number(writer, " 0x", cause->code & ESR_IMMEDIATE, 1);
	}
	put_number(writer, " (ESR 0x", cause->code, 8);
	unspool_put(writer, ")");
}

INTERNAL unspool_addr arch_overflow_reach(const struct unspool_cause *cause,
					  const struct unspool_regs *regs)
{
	if (ESR_CLASS(cause->code) != CLASS_DATA_ABORT + 1 || cause->detail & VECTOR_KIND ||
	    cause->code & ESR_FAR_INVALID)
		return 0;
	return reach_if_on_stack(cause->address, regs);
}
