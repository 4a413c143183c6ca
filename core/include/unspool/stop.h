/* SPDX-License-Identifier: MIT */
/* Why a walk ended. Crash records store these numbers, so new ones go last. */
#ifndef UNSPOOL_STOP_H
#define UNSPOOL_STOP_H

#include <unspool/api.h>

enum unspool_stop {
	UNSPOOL_STOP_NONE, /* it has not ended */

	/* Nothing is wrong. */
	UNSPOOL_STOP_COMPLETE,	 /* the outermost frame was reached */
	UNSPOOL_STOP_MAX_FRAMES, /* more frames follow than were asked for */
	UNSPOOL_STOP_AT_MODULE,	 /* the next frame is in one of stop_modules */
	UNSPOOL_STOP_USER_MODE,	 /* the next frame is less privileged */
	UNSPOOL_STOP_SECURE,	 /* the next frame is on a secure stack */
	UNSPOOL_STOP_UNSURE,	 /* the next frame is a guess, which an array cannot mark */

	/* No rule covers the PC, and no fallback worked. */
	UNSPOOL_STOP_NO_TABLES,	  /* the module has no unwind data at all */
	UNSPOOL_STOP_NO_RULE,	  /* it has none for this PC */
	UNSPOOL_STOP_CANT_UNWIND, /* .ARM.exidx refuses this function */
	UNSPOOL_STOP_UNKNOWN_CIE, /* a version or augmentation from the future */
	UNSPOOL_STOP_NO_MODULE,	  /* the address is outside all code */

	/* The stack or the registers are damaged. */
	UNSPOOL_STOP_ZERO_RETURN,	/* a return address of zero, below the top of the stack */
	UNSPOOL_STOP_BAD_READ,		/* the address is undeclared, unaligned or unreadable */
	UNSPOOL_STOP_BAD_STACK,		/* SP is outside all stacks */
	UNSPOOL_STOP_BAD_FRAME_POINTER, /* it points to no frame record */
	UNSPOOL_STOP_BAD_TRAP_FRAME,	/* the hardware or a stub's hook left no usable frame */
	UNSPOOL_STOP_NO_PROGRESS,	/* SP did not rise */
	UNSPOOL_STOP_STACK_SWITCHES,	/* more than 16 of them */
	UNSPOOL_STOP_LOST_REGISTER,	/* the rule needs a register that is not known */
	UNSPOOL_STOP_NO_RETURN_ADDRESS, /* the function never saved it */

	/* The tables are damaged. */
	UNSPOOL_STOP_BAD_TABLE,
	UNSPOOL_STOP_TABLE_LIMIT, /* one step would decode too many bytes */
	UNSPOOL_STOP_BAD_EXPRESSION,
	UNSPOOL_STOP_EXPRESSION_STEPS, /* more than 1,000 operations */
	UNSPOOL_STOP_EXPRESSION_DEPTH, /* more than 16 values */

	/* The set-up is wrong. */
	UNSPOOL_STOP_NO_REGISTERS,    /* the start has no PC or no SP */
	UNSPOOL_STOP_TABLE_UNPATCHED, /* space was reserved for a packed table, but not filled */
	UNSPOOL_STOP_TABLE_MISMATCH,  /* the packed table was made from another image */
	UNSPOOL_STOP_TABLE_VERSION,   /* or for another format or architecture */
	UNSPOOL_STOP_CONFIGURED_OUT,  /* the step needs a feature that this build left out */
	UNSPOOL_STOP_TABLE_UNALIGNED, /* its address is not a multiple of 4 */

	/* The stack is damaged. */
	UNSPOOL_STOP_NOT_A_RETURN, /* the return address follows no call */

	UNSPOOL_STOP_COUNT
};

struct unspool_end {
	unspool_addr where; /* the address involved: a PC, a stack slot or a stack pointer */
	uint8_t why;	    /* enum unspool_stop */
};

/* A few words that name the reason. */
UNSPOOL_API const char *unspool_stop_name(unsigned why);

/* What to change, if the reason is a mistake in the set-up. Otherwise NULL. */
UNSPOOL_API const char *unspool_stop_advice(unsigned why);

#endif
