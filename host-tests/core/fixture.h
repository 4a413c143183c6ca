/* SPDX-License-Identifier: MIT */
/* The made-up x86_64 machine that each test starts with, and ways to fill it. */
#ifndef CORE_FIXTURE_H
#define CORE_FIXTURE_H

#include "support/target.h"

extern struct target t;

/* Function @n, and a return address in the middle of it. */
#define FN_SIZE 0x100
#define FN(n)	(TARGET_CODE + FN_SIZE * (unspool_addr)(n))
#define IN(n)	(FN(n) + FN_SIZE / 2)

/* .eh_frame begins with one function, whose return address is undefined. */
#define ROOT	200
#define IN_ROOT IN(ROOT)

#define SP	    (TARGET_STACK + 0x800UL) /* where a walk starts */
#define OTHER_STACK (TARGET_RAM + 0x10000UL) /* memory that is not declared at first */
#define NOWHERE	    0x30000000UL	     /* no memory at all */

#define AT_ENTRY "def_cfa rsp 8; offset rip 1"

#define RAX UNSPOOL_REG_RAX
#define RBX UNSPOOL_REG_RBX
#define RBP UNSPOOL_REG_RBP
#define RSP UNSPOOL_REG_RSP
#define R12 UNSPOOL_REG_R12
#define RIP UNSPOOL_REG_RIP

#define poke(...) target_poke(&t, __VA_ARGS__)
#define emit(...) cfi_emit(&t.eh_frame, __VA_ARGS__)

/* Starts again, for a test with several cases. */
void reset(void);

/* Adds a CIE, with the rules of a function's first instruction. */
#define cie(table, ...) (cfi_cie(table, __VA_ARGS__), cfi_emit(table, AT_ENTRY))

/* Adds function @n to .eh_frame, with the latest CIE. */
void function(unsigned n, const char *program);

/* The same for a trap stub: SP points to the interrupted PC, CS, flags and SP. */
void trap_function(unsigned n);
#define KERNEL_CS 0x10
#define USER_CS	  0x33

/* Functions 0 to @count - 1, each called by the next and the last by the root, 16 bytes apart. */
void chain(unsigned count);

/* Points the module's header at a search table in this encoding. */
void add_header(const char *encoding);
void add_index(void);

/* A second module: it takes functions @first up to @end from the first, and shares its tables. */
struct unspool_module *split_module(unsigned first, unsigned end);

size_t walk_from_call(unspool_addr pc);
size_t walk_from_trap(unspool_addr pc);

/* The CFA's distance from SP for an interrupted @pc, found by walking a stack full of returns. */
long frame_size_at(unspool_addr pc);
#define NO_FRAME (-1)

/* What unspool_print() gives for the tables that the module has now. */
const char *printed(void);
extern const struct unspool_writer writer;
const char *written(void); /* since the last call */

#define assert_end(reason, address)                                                           \
	do {                                                                                  \
		assert_string_equal(unspool_stop_name(t.end.why), unspool_stop_name(reason)); \
		assert_int_equal(t.end.where, address);                                       \
	} while (0)

#define assert_state(frame, reg, state) assert_int_equal(state_of(frame, reg), state)
#define assert_reg(frame, reg, value)                          \
	do {                                                   \
		assert_state(frame, reg, UNSPOOL_REG_KNOWN);   \
		assert_int_equal(value_of(frame, reg), value); \
	} while (0)

enum unspool_reg_state state_of(size_t frame, unsigned reg);
unspool_addr value_of(size_t frame, unsigned reg);
unspool_addr saved_at(size_t frame, unsigned reg); /* 0 if it is not in memory */

#endif
