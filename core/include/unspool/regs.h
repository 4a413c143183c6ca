/* SPDX-License-Identifier: MIT */
/* The registers that a walk starts from. Registers go by their DWARF numbers: see arch.h. */
#ifndef UNSPOOL_REGS_H
#define UNSPOOL_REGS_H

#include <unspool/api.h>

#if UNSPOOL_COLUMNS > 32
typedef uint64_t unspool_mask;
#else
typedef uint32_t unspool_mask;
#endif

/* Zeroed, it knows nothing. A walk needs the PC and SP, and uses whatever else is set. */
struct unspool_regs {
	unspool_mask held;	      /* private: the columns that have a how and a value */
	uint8_t how[UNSPOOL_COLUMNS]; /* private */
	bool interrupted; /* the PC is the next instruction to run, not a return address */
	bool unsure;	  /* the values may be stale or false, so no frame is sure */
	unspool_addr value[UNSPOOL_COLUMNS]; /* private */
};

enum unspool_reg_state {
	UNSPOOL_REG_LOST,      /* a call destroyed it, or it was never given */
	UNSPOOL_REG_KNOWN,     /* the value is true if the frame is sure */
	UNSPOOL_REG_UNDEFINED, /* the tables say that it has no value here */
	UNSPOOL_REG_FAILED,    /* its rule could not be followed */
};

/* The same as zeroing, without the call to memset that "= { 0 }" can become. */
UNSPOOL_API void unspool_regs_clear(struct unspool_regs *regs);

/* A register that no walk needs, such as a vector register, is ignored. */
UNSPOOL_API void unspool_regs_set(struct unspool_regs *regs, unsigned dwarf_number,
				  unspool_addr value);
UNSPOOL_API void unspool_regs_set_pc(struct unspool_regs *regs, unspool_addr pc, bool interrupted);

/*
 * Says that these are the registers of code whose stack has overflowed. A walk then looks for the
 * frames above any damage, and marks them as guesses.
 */
UNSPOOL_API void unspool_regs_set_overflowed(struct unspool_regs *regs);

/* False if the register has not been set. */
UNSPOOL_API bool unspool_regs_get(const struct unspool_regs *regs, unsigned dwarf_number,
				  unspool_addr *value);

/* Spells a register as the psABI does, or as "r<number>" if it has no name. Returns @name. */
#define UNSPOOL_REG_NAME_SIZE 16
UNSPOOL_API const char *unspool_reg_name(unsigned dwarf_number, char name[UNSPOOL_REG_NAME_SIZE]);

#ifndef UNSPOOL_FOREIGN
UNSPOOL_EXTERN UNSPOOL_ASM_ABI void unspool_capture_caller(struct unspool_regs *regs);

/* The registers of the calling function, valid until it returns. It has a symbol too. */
UNSPOOL_INLINE void unspool_capture(struct unspool_regs *regs)
{
	unspool_capture_caller(regs);
	UNSPOOL_KEEP_FRAME();
}
#endif

#endif
