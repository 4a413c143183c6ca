/* SPDX-License-Identifier: MIT */
/* An image as the analysis sees it: its functions, where its code lies, and what is constant. */
#ifndef TOOLS_ANALYSIS_PROGRAM_H
#define TOOLS_ANALYSIS_PROGRAM_H

#include "../rows/cfi.h"
#include "../target/isa.h"

/* Why a function is believed to begin as a callee does, from the weakest reason up. */
enum proof {
	PROOF_NONE,
	PROOF_DECLARED, /* its own CFI says so, or it has the prologue of a callee
			 */
	PROOF_RETURNS,	/* it returns with SP and the return address as a caller left them */
	PROOF_CALLED,
};

/* What a caller needs to know. */
enum manner {
	MANNER_ORDINARY, /* it keeps to the ABI, or never returns */
	MANNER_FRAGMENT, /* straight code that works on its caller's frame or registers */
	MANNER_TRAP,	 /* it ends by returning from a trap */
	MANNER_STRANGE,	 /* it makes no sense from this address: nothing is claimed */
};

/* A place where a function may begin. */
struct function {
	uint64_t start;
	bool known;    /* by a function symbol, an FDE or a call; else it is only a label */
	bool typed;    /* by a function symbol */
	bool cold;     /* named as the cold part of another */
	bool rethrows; /* it is _Unwind_Resume */
	bool throws;   /* it is one of those that overwrite their own frames to enter a handler */
	bool starts;   /* the image does, at this entry point or reset vector */
	bool begun, done;
	uint8_t link; /* the register that it is called with */

	enum proof proof;
	enum manner manner;
	bool may_return, returns, moves_sp;
	bool is_root;	/* it sets up a stack, never returns, and is no trap handler */
	uint64_t keeps; /* registers that every return leaves as they were */
	uint64_t drops; /* preserved ones that its rules cannot recover */

	int64_t pops; /* bytes of arguments that it takes off the stack, if @pops_known */
	bool pops_known;

	GPtrArray *tail_callees;
	GArray *claims; /* struct claim */
};

/* Instructions that lie together, with no data or edge of a function among them. */
struct region {
	uint64_t start, end;
	const uint8_t *bytes;	    /* NULL if the address is not in code */
	const struct range *extent; /* the function around it, if its size is known */
};

struct program {
	const struct image *image;
	const struct image_cfi *cfi;
	const struct isa *isa;
	unsigned word, sp, fp;
	unsigned link;	    /* REG_ZERO if a call pushes its return address */
	uint64_t preserved; /* general registers that a callee saves if it uses them */

	GHashTable *functions; /* by start */
	GPtrArray *in_order;   /* the same: by address, then as calls reveal them */
	GArray *extents;       /* struct range: FDEs and sized symbols, merged where they overlap */
	GHashTable *imports;   /* enum import, by the address of the GOT's slot */

	struct insn *decoded; /* a cache, since each instruction is run several times */

	unsigned depth; /* of functions that wait for the analysis of a callee */
	int64_t budget; /* instructions that may still be followed */
};

enum import {
	IMPORT_NONE,
	IMPORT_RETURNS,
	IMPORT_NORETURN
};

void program_init(struct program *program, const struct image *image, const struct image_cfi *cfi);
void program_clear(struct program *program);

struct function *program_find(const struct program *program, uint64_t address);
struct function *program_add(struct program *program, uint64_t address);

/* Leaves @region alone if it already holds @address. */
void program_region(const struct program *program, uint64_t address, struct region *region);
void program_decode(const struct program *program, struct region *region, uint64_t address,
		    bool predicated, struct insn *insn);

/* The first address from @address that is not padding or, if asked, data; at most @limit. */
uint64_t program_skip(const struct program *program, uint64_t address, uint64_t limit, bool data);

/* Reads memory that cannot change. A negative @size extends the sign. */
bool program_read(const struct program *program, uint64_t address, int size, int64_t *value);

/* Does decoding straight on from @start come to @address? Data among the code is passed over. */
bool program_aligns(const struct program *program, uint64_t start, uint64_t address);

/* The DWARF rule at @address, or NULL. */
const struct unwind_rule *program_rule(const struct program *program, uint64_t address);

/* imports.c */
GHashTable *imports_load(const struct image *image);

static inline uint64_t program_address(const struct program *program, int64_t value)
{
	return program->word == 4 ? (uint32_t)value : (uint64_t)value;
}

static inline uint64_t code_address(const struct program *program, int64_t value)
{
	return program_address(program, value) & ~(uint64_t)program->isa->thumb;
}

static inline bool is_a32(const struct program *program, uint64_t address)
{
	return program->isa->variants && isa_at(program->image, address)->variant == VARIANT_A32;
}

/* The low bit of a pointer to the code at @address. */
static inline uint64_t mode_bit(const struct program *program, uint64_t address)
{
	return program->isa->thumb && !is_a32(program, address);
}

static inline uint64_t all_registers(const struct program *program)
{
	return BIT(program->isa->registers) - 1;
}

/* Visits each register of @mask through the variable @reg, which it declares. */
#define for_each_column(reg, mask)                                                          \
	for (uint64_t left_ = (mask), reg; left_ && ((reg) = __builtin_ctzll(left_), true); \
	     left_ &= left_ - 1)

#endif
