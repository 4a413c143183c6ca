/* SPDX-License-Identifier: MIT */
/*
 * What a walk may look at: code, tables and stacks. Nothing else is ever read. In each struct a
 * zeroed field is the safe default, so write designated initialisers.
 */
#ifndef UNSPOOL_SPACE_H
#define UNSPOOL_SPACE_H

#include <unspool/regs.h>
#include <unspool/stop.h>

struct unspool_cursor;
struct unspool_frame;

/* Target addresses from @start up to, but not including, @end. */
struct unspool_range {
	unspool_addr start, end;
};

/* clang-format off */
#define UNSPOOL_RANGE(start, end)  { (unspool_addr)(start), (unspool_addr)(end) }
#define UNSPOOL_STACK(array, name) { UNSPOOL_RANGE(array, (char *)(array) + sizeof(array)), name }
/* clang-format on */

struct unspool_stack {
	struct unspool_range range;
	const char *name;
};

/* @count stacks of one size, each @stride bytes above the one before. */
struct unspool_stack_array {
	struct unspool_stack first;
	unspool_addr stride;
	size_t count;
};

/* A table in the walker's own memory. */
struct unspool_bytes {
	const void *start, *end;
	unspool_addr shift; /* its run-time address on the target minus @start; 0 = in place */
};

/* A kernel, a loaded module, code in RAM or a JIT region. Modules do not overlap. */
struct unspool_module {
	const char *name;
	struct unspool_range text; /* run-time addresses; a packed table knows its own */
	unspool_addr bias;	   /* run-time minus link-time address */
	struct unspool_bytes eh_frame, eh_frame_hdr, debug_frame, exidx, extab;
	struct unspool_bytes packed;   /* it starts at a multiple of 4 */
	struct unspool_bytes build_id; /* the ID itself, without the header of its note */
	bool frame_pointers;	       /* every function that moves SP keeps a frame record */
	bool red_zone;		       /* interrupts leave the bytes just below SP alone */
	bool execute_only;	       /* reading the text would fault */
	unspool_addr data_base;	       /* what DW_EH_PE_datarel counts from in .eh_frame */
	struct unspool_bytes index;    /* set by unspool_index() */
};

/* One saved register, in bytes from the start of its frame. */
struct unspool_slot {
	uint16_t dwarf_number;
	int16_t offset;
};

/* A trap frame or a task-switch frame. It has a slot for UNSPOOL_REG_PC. */
struct unspool_layout {
	const struct unspool_slot *slots;
	size_t slot_count;
	uint16_t size;	  /* with no slot for SP, SP was this far above the start */
	bool interrupted; /* a trap frame: the saved PC is not a return address */
};

/* Entry code that has no CFI, or false CFI, and where it keeps its frame while it calls. */
struct unspool_stub {
	struct unspool_range range;
	const struct unspool_layout *layout;
	uint16_t base;	/* the register that points to the frame; 0 = SP */
	int16_t offset; /* from there to the start of the frame */

	/* In place of a layout: sets the cleared @caller from unspool_reg() and unspool_read(). */
	bool (*unwind)(void *context, const struct unspool_cursor *cursor,
		       struct unspool_regs *caller);
};

/* The hooks run inside a crash, on any CPU at once. They take no lock and must not fault. */
struct unspool_space {
	const struct unspool_module *modules;
	size_t module_count;
	const struct unspool_stack *stacks;
	size_t stack_count;
	const struct unspool_range *readable; /* other safe memory, such as all of SRAM */
	size_t readable_count;
	uint32_t generation; /* change it whenever a module, entry, sentinel or stub changes */

	void *context; /* passed to each hook */
	/* For code that is not in @modules. The module must outlive the walk. */
	const struct unspool_module *(*find_module)(void *context, unspool_addr address);
	/* For stacks that are not in @stacks or @stack_arrays. */
	bool (*find_stack)(void *context, unspool_addr address, struct unspool_stack *stack);
	/* Replaces direct loads. It is asked only for declared memory, and may fail. */
	bool (*read)(void *context, unspool_addr address, void *to, size_t size);
	/*
	 * Lets an interpreter put frames of its own before a native one. @frame arrives as a copy
	 * of that: set its label and return true for each @n from 0 that exists.
	 */
	bool (*insert_frame)(void *context, const struct unspool_cursor *cursor, unsigned n,
			     struct unspool_frame *frame);

	const struct unspool_stack_array *stack_arrays;
	size_t stack_array_count;
	const struct unspool_range *entries; /* functions that nothing calls: last in a trace */
	size_t entry_count;
	const unspool_addr *sentinels; /* false return addresses that a new task is given */
	size_t sentinel_count;
	const struct unspool_stub *stubs;
	size_t stub_count;

	unspool_addr signature_mask; /* pointer-authentication bits; 0 = the architecture's guess */
	unsigned vector_length;	     /* AArch64's VG or RISC-V's vlenb; 0 = ask this processor */
	bool user_mode;		     /* it describes user memory too, so walks go on into it */

	/* The panic path sets these in its own copy of the space. */
	void (*feed_watchdog)(void);
	struct unspool_range panic_stack; /* its stale frames are neither searched nor recorded */
};

/* The module whose code holds @address, or NULL. */
UNSPOOL_API const struct unspool_module *unspool_find_module(const struct unspool_space *space,
							     unspool_addr address);

/* The declared stack that holds @address. */
UNSPOOL_API bool unspool_find_stack(const struct unspool_space *space, unspool_addr address,
				    struct unspool_stack *stack);

/* Copies target memory, if all of it lies in one stack, one readable range or one module. */
UNSPOOL_API bool unspool_read(const struct unspool_space *space, unspool_addr address, void *to,
			      size_t size);

/* Sets @regs from the frame at @address. False if part of it cannot be read. */
UNSPOOL_API bool unspool_regs_load(struct unspool_regs *regs, const struct unspool_space *space,
				   const struct unspool_layout *layout, unspool_addr address);

/*
 * Sorts an index of the module's FDEs into @storage, to be searched in place of a scan. Returns
 * the number of words needed; if that is more than @words, the module is left as it was.
 */
UNSPOOL_API size_t unspool_index(struct unspool_module *module, uint32_t *storage, size_t words);

/*
 * Reads all of the module's DWARF tables. Returns UNSPOOL_STOP_COMPLETE if each section begins
 * with a CIE, each record parses and a search finds each function; else the first fault.
 */
UNSPOOL_API struct unspool_end unspool_verify(const struct unspool_space *space,
					      const struct unspool_module *module);

#endif
