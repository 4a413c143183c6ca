/* SPDX-License-Identifier: MIT */
/* A processor emulated by Unicorn, which is the truth that the analysis is held to. */
#ifndef ANALYSIS_MACHINE_H
#define ANALYSIS_MACHINE_H

#include <unicorn/unicorn.h>

#include "subject.h"

/* All that the tests need to know of an architecture. Registers are Unicorn's, unless said. */
struct processor {
	const char *target; /* the name of its struct target */
	int arch, mode;
	int model; /* or -1 for the default */
	bool thumb;
	bool interworks; /* it has both A32 and Thumb */

	/* The general registers in the order of their columns, as runs that Unicorn numbers so too.
	 */
	struct {
		int first;
		unsigned count;
	} general[9];
	int pc;
	unsigned argument; /* the column of the first */
	uint64_t links;	   /* the columns that a call may link in; 0 if it pushes its address */
	bool stack_arguments;
	unsigned red_zone;
	int trap_pc; /* the system register for that, if a trap does not push it */

	/* What turns the FPU on. */
	struct {
		int reg;
		uint64_t value;
	} enable;

	/* As much of Linux's system calls as a static C library needs to start. */
	struct {
		int instruction; /* if Unicorn hooks it by name, and raises no interrupt for it */
		int number, result, arguments[2];
		unsigned brk, futex;
		unsigned set_tls; /* puts its second argument in @tls */
		int tls;
		unsigned set_thread_area; /* i386 reaches the same through a segment */
	} system;
};

struct machine {
	uc_engine *engine;
	const struct target *target;
	const struct processor *processor;
	int numbers[MAX_COLUMNS]; /* Unicorn's, for each column */
	unsigned registers;	  /* general ones, which go by their columns */
	unsigned argument;	  /* the column of the first */
	bool thumb;
};

void machine_open(struct machine *machine, const struct target *target);
void machine_map(struct machine *machine, uint64_t start, uint64_t end);

uint64_t machine_get(const struct machine *machine, unsigned column);
uint32_t machine_status(const struct machine *machine);
void machine_set(struct machine *machine, unsigned column, uint64_t value);
uint64_t machine_load(const struct machine *machine, uint64_t address);

/* Runs at most @count instructions. Returns false if one faults. */
bool machine_run(const struct machine *machine, uint64_t start, uint64_t end, size_t count);

/* Cuts a number down to the size of a register. */
static inline uint64_t machine_word(const struct machine *machine, uint64_t value)
{
	return machine->target->address_size == 4 ? (uint32_t)value : value;
}

/* How stepping begins. */
enum entry {
	BY_CALL,
	BY_TRAP,
	BY_TRAP_WITH_CODE
};

/*
 * Runs a function until it returns or reaches "halt". At every instruction it unwinds by @rows,
 * which should lead back to the caller's PC, SP and preserved registers: it lists any other
 * places in @faults. Returns the number of instructions.
 */
unsigned step_through(const struct subject *subject, GArray *rows, const char *function,
		      enum entry entry, uint64_t argument, GString *faults);

/* Runs a function straight on to where @first unwinds it at a branch or call. Does @second, too? */
bool agree_after_prologue(const struct image *image, const struct symbol *function,
			  const struct unwind_rule *first, const struct unwind_rule *second);

#endif
