/* SPDX-License-Identifier: MIT */
/* Walking a stack: frame by frame with a cursor, or into an array. */
#ifndef UNSPOOL_WALK_H
#define UNSPOOL_WALK_H

#include <unspool/cache.h>
#include <unspool/space.h>
#include <unspool/stop.h>

/* What found a frame. Crash records store these numbers, so new ones go last. */
enum unspool_source {
	UNSPOOL_SOURCE_START, /* the registers that the walk began with */
	UNSPOOL_SOURCE_EH_FRAME,
	UNSPOOL_SOURCE_DEBUG_FRAME,
	UNSPOOL_SOURCE_EXIDX,
	UNSPOOL_SOURCE_PACKED,
	UNSPOOL_SOURCE_FRAME_POINTER,
	UNSPOOL_SOURCE_STUB,	 /* a declared stub's layout or hook */
	UNSPOOL_SOURCE_HARDWARE, /* a frame that the processor pushed */
	UNSPOOL_SOURCE_CODE,	 /* the instructions at an interrupted PC */
	UNSPOOL_SOURCE_LINK,	 /* the link register, or the word at SP */
	UNSPOOL_SOURCE_SCAN,
	UNSPOOL_SOURCE_INSERTED, /* the insert_frame hook */
};

struct unspool_frame {
	unspool_addr pc; /* a return address, unless interrupted */
	unspool_addr sp;
	unspool_addr call_site;		     /* inside the call or the interrupted instruction */
	unspool_addr module_pc;		     /* @pc without the module's bias, as in its ELF file */
	const struct unspool_module *module; /* NULL if the PC is outside all code */
	const char *stack;		     /* the name of the stack, or NULL */
	const char *label;		     /* what an interpreter calls its frame, or NULL */
	uint32_t number;		     /* from 0, not counting frames that options hide */
	uint8_t source;			     /* enum unspool_source */
	bool interrupted;
	bool sure; /* every step so far used an exact rule and passed its checks */
};

/* The same for the cursor, the array and the printed form. Zeroed, they ask for every frame. */
struct unspool_options {
	struct unspool_cache *cache;
	const struct unspool_regs *regs; /* start here, whatever other registers are given */
	uint32_t max_frames;
	uint32_t skip; /* hide this many frames, after those in @skip_modules */
	const struct unspool_module *const *skip_modules; /* hide the leading frames in these */
	size_t skip_module_count;
	const struct unspool_module *const *stop_modules; /* end before a frame in these */
	size_t stop_module_count;
	struct unspool_range exclude; /* hide every frame whose call site is here */
	bool call_sites;	      /* give call sites in place of return addresses */
	bool scan;		      /* when all else fails, search the stack for callers */
	bool no_names;		      /* print bare addresses */
	uint16_t max_lines;	      /* printed frames, after folding; 0 = 128 */
};

/* Owned by the caller, and private. A copy carries on from the same frame. */
struct unspool_cursor {
	/* Bytes come first, where short instructions reach them. */
	uint8_t why, source, switches;
	bool has_top; /* @stack is a declared stack, not just readable memory */
	bool shown;   /* the caller has seen this frame */
	bool overflowed;
	uint16_t inserted;
	struct unspool_regs regs;
	const struct unspool_space *space;
	const struct unspool_module *module;
	unspool_addr where;
	struct unspool_stack stack; /* empty while SP is outside all declared memory */
	const struct unspool_options *options;
	uint32_t number, skipped;
	unspool_mask scratch; /* registers that only a rule which names them may still use */
};

/* @space and @options must outlive the walk. @options may be NULL. */
UNSPOOL_API void unspool_start(struct unspool_cursor *cursor, const struct unspool_space *space,
			       const struct unspool_regs *regs,
			       const struct unspool_options *options);

/* Yields the starting frame, then each caller. After false, see unspool_why(). */
UNSPOOL_API bool unspool_next(struct unspool_cursor *cursor, struct unspool_frame *frame);
UNSPOOL_API struct unspool_end unspool_why(const struct unspool_cursor *cursor);

/* A register in the frame just yielded. @value is set only if it is known. */
UNSPOOL_API enum unspool_reg_state unspool_reg(const struct unspool_cursor *cursor,
					       unsigned dwarf_number, unspool_addr *value);

/* Where that register was saved. False if it is not in memory. */
UNSPOOL_API bool unspool_reg_address(const struct unspool_cursor *cursor, unsigned dwarf_number,
				     unspool_addr *address);

/* unspool_backtrace(), beginning with the PC in @regs. */
UNSPOOL_API size_t unspool_backtrace_from(const struct unspool_space *space,
					  const struct unspool_regs *regs, unspool_addr *pcs,
					  size_t max, const struct unspool_options *options,
					  struct unspool_end *end);

#if !defined(UNSPOOL_FOREIGN) && !defined(UNSPOOL_LIBRARY)
/*
 * Stores up to @max sure return addresses, beginning with the one into the caller, and returns
 * their number. @options and @end may be NULL.
 */
UNSPOOL_INLINE size_t unspool_backtrace(const struct unspool_space *space, unspool_addr *pcs,
					size_t max, const struct unspool_options *options,
					struct unspool_end *end)
{
	struct unspool_regs regs;
	size_t count;

	unspool_capture(&regs);
	count = unspool_backtrace_from(space, &regs, pcs, max, options, end);
	UNSPOOL_KEEP_FRAME();
	return count;
}
#endif

#endif
