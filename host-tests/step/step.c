// SPDX-License-Identifier: MIT
/*
 * Single-steps through real libraries with EFLAGS.TF. The truth at each instruction is a shadow
 * stack, kept by watching calls and SP. Ours must match it wherever libgcc's unwinder does.
 */
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <ucontext.h>
#include <unwind.h>

#include <unspool/posix.h>

#include "support/test.h"
#include "packed.h"
#include "workload.h"

#define EFLAGS_TF   0x100
#define MAX_DEPTH   64
#define MAX_MODULES 32
#define SAVED_COUNT 6

static const struct {
	int dwarf, context;
} callee_saved[SAVED_COUNT] = {
	{ UNSPOOL_REG_RBX, REG_RBX }, { UNSPOOL_REG_RBP, REG_RBP }, { UNSPOOL_REG_R12, REG_R12 },
	{ UNSPOOL_REG_R13, REG_R13 }, { UNSPOOL_REG_R14, REG_R14 }, { UNSPOOL_REG_R15, REG_R15 },
};

/* A caller, as it was when it made its call. */
struct caller {
	unspool_addr pc, sp, saved[SAVED_COUNT];
};

static struct caller shadow[MAX_DEPTH];
static size_t depth;
static unspool_addr pc; /* of the instruction about to run */

static struct unspool_process process;
static const struct unspool_space *space;

static struct tally {
	size_t steps, addresses, libgcc_wrong, libgcc_faults, both_wrong, only_we_wrong;
	unspool_addr example;
	uint8_t seen[1 << 22]; /* by the low bits of the address, so the count errs low */
} tally;

static bool is_call(const uint8_t *code)
{
	while ((*code & 0xf0) == 0x40 || *code == 0x66 || *code == 0x67 || *code == 0xf2 ||
	       *code == 0x3e)
		code++; /* REX, sizes, bnd and notrack */
	return code[0] == 0xe8 || (code[0] == 0xff && (code[1] >> 3 & 7) == 2);
}

static void update_shadow(const greg_t *regs)
{
	unspool_addr sp = regs[REG_RSP];

	while (depth && shadow[depth - 1].sp <= sp)
		depth--;
	if (pc && is_call((const uint8_t *)pc)) {
		if (depth == MAX_DEPTH)
			abort();
		shadow[depth].pc = *(const unspool_addr *)sp;
		shadow[depth].sp = sp + 8;
		for (size_t i = 0; i < SAVED_COUNT; i++)
			shadow[depth].saved[i] = regs[callee_saved[i].context];
		depth++;
	}
	pc = regs[REG_RIP];
}

static bool is_caller(const struct unspool_cursor *cursor, const struct unspool_frame *frame,
		      const struct caller *caller)
{
	for (size_t i = 0; i < SAVED_COUNT; i++) {
		unspool_addr value;

		if (unspool_reg(cursor, callee_saved[i].dwarf, &value) != UNSPOOL_REG_KNOWN ||
		    value != caller->saved[i])
			return false;
	}
	return frame->pc == caller->pc && frame->sp == caller->sp;
}

static bool cursor_is_right(const struct unspool_regs *regs)
{
	struct unspool_cursor cursor;
	struct unspool_frame frame;

	unspool_start(&cursor, space, regs, NULL);
	do {
		if (!unspool_next(&cursor, &frame))
			return false;
	} while (!frame.interrupted);
	if (frame.pc != pc)
		return false;
	for (size_t level = depth; level--;)
		if (!unspool_next(&cursor, &frame) || !is_caller(&cursor, &frame, &shadow[level]))
			return false;
	while (unspool_next(&cursor, &frame))
		;
	return frame.sure && unspool_why(&cursor).why == UNSPOOL_STOP_COMPLETE;
}

/* From inside the handler, so through the signal frame. */
static bool array_is_right(void)
{
	static struct unspool_cache cache;
	struct unspool_options options = { .cache = tally.steps % 16 ? &cache : NULL };
	unspool_addr pcs[2 * MAX_DEPTH];
	size_t count = unspool_backtrace(space, pcs, ARRAY_SIZE(pcs), &options, NULL), at = 0;

	while (at < count && pcs[at] != pc)
		at++;
	if (at + depth >= count)
		return false;
	for (size_t level = 0; level < depth; level++)
		if (pcs[at + depth - level] != shadow[level].pc)
			return false;
	return true;
}

static bool we_are_right(const ucontext_t *context)
{
	struct unspool_regs regs;

	if (tally.steps % 8) {
		unspool_regs_from_ucontext(&regs, context);
		return cursor_is_right(&regs);
	}
	unspool_capture(&regs);
	return cursor_is_right(&regs) && array_is_right();
}

static const struct unspool_module *find_bare_module(void *context, unspool_addr address)
{
	static struct unspool_module bare[MAX_MODULES];
	const struct unspool_module *module = unspool_find_module(space, address);

	(void)context;
	if (!module)
		return NULL;
	bare[module - space->modules].text = module->text;
	return &bare[module - space->modules];
}

/* With no tables most steps are guesses. One that is called sure must still be true. */
static bool is_honest_without_tables(const ucontext_t *context)
{
	struct unspool_space bare = *space;
	struct unspool_cursor cursor;
	struct unspool_frame frame;
	struct unspool_regs regs;
	size_t level = depth;

	bare.module_count = 0;
	bare.find_module = find_bare_module;
	unspool_regs_from_ucontext(&regs, context);
	unspool_start(&cursor, &bare, &regs, NULL);
	unspool_next(&cursor, &frame);
	while (level-- && unspool_next(&cursor, &frame) && frame.sure)
		if (!is_caller(&cursor, &frame, &shadow[level]))
			return false;
	return true;
}

struct peer_walk {
	bool past_handler;
	size_t left;
};

static _Unwind_Reason_Code check_peer_frame(struct _Unwind_Context *context, void *argument)
{
	struct peer_walk *walk = argument;
	const struct caller *caller = &shadow[walk->left - 1];
	int interrupted;
	unspool_addr frame_pc = _Unwind_GetIPInfo(context, &interrupted);

	if (!walk->past_handler) {
		walk->past_handler = interrupted;
		return _URC_NO_REASON;
	}
	if (frame_pc != caller->pc || _Unwind_GetCFA(context) != caller->sp)
		return _URC_END_OF_STACK;
	for (size_t i = 0; i < SAVED_COUNT; i++)
		if (_Unwind_GetGR(context, callee_saved[i].dwarf) != caller->saved[i])
			return _URC_END_OF_STACK;
	return --walk->left ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static sigjmp_buf *peer_escape;

static void on_fault(int number)
{
	if (peer_escape)
		siglongjmp(*peer_escape, 1);
	signal(number, SIG_DFL);
}

/* Where a library's CFI is false, libgcc may fault. */
static bool libgcc_is_right(void)
{
	static struct peer_walk walk;
	static sigjmp_buf escape;

	walk = (struct peer_walk){ .left = depth };
	peer_escape = &escape;
	if (!sigsetjmp(escape, false))
		_Unwind_Backtrace(check_peer_frame, &walk);
	else
		tally.libgcc_faults++;
	peer_escape = NULL;
	return !walk.left;
}

static void judge(const ucontext_t *context)
{
	bool ours = we_are_right(context) && is_honest_without_tables(context),
	     theirs = libgcc_is_right();
	uint8_t *seen = &tally.seen[pc % sizeof(tally.seen)];

	tally.steps++;
	tally.addresses += !*seen;
	*seen = true;
	tally.libgcc_wrong += !theirs;
	tally.both_wrong += !ours && !theirs;
	if (!ours && (theirs || !tally.example))
		tally.example = pc;
	tally.only_we_wrong += !ours && theirs;
}

/* Steps from a breakpoint until the first call after it has returned. */
static void on_trap(int signal, siginfo_t *info, void *argument)
{
	ucontext_t *context = argument;
	greg_t *regs = context->uc_mcontext.gregs;
	int saved_errno = errno;

	(void)signal, (void)info;
	update_shadow(regs);
	regs[REG_EFL] |= EFLAGS_TF;
	if (depth)
		judge(context);
	else if (tally.steps)
		regs[REG_EFL] &= ~EFLAGS_TF;
	errno = saved_errno;
}

static void step_through(bool (*workload)(void), size_t least_addresses)
{
	Dl_info place;
	bool right;

	sigaction(SIGSEGV, &(struct sigaction){ .sa_handler = on_fault, .sa_flags = SA_NODEFER },
		  NULL);
	memset(&tally, 0, sizeof(tally));
	pc = 0;
	__asm__ volatile("int3" : : : "memory");
	right = workload();
	assert_true(right);

	print_message(
		"%zu steps at %zu addresses: libgcc is wrong at %zu (%zu faults), we at %zu\n",
		tally.steps, tally.addresses, tally.libgcc_wrong, tally.libgcc_faults,
		tally.both_wrong + tally.only_we_wrong);
	if (tally.example && dladdr((void *)tally.example, &place))
		print_message("one of them is %s+%#lx\n", place.dli_fname,
			      tally.example - (uintptr_t)place.dli_fbase);
	assert_int_equal(tally.only_we_wrong, 0);
	assert_true(tally.addresses >= least_addresses);
	assert_true(tally.libgcc_wrong <= tally.steps / 20); /* or the shadow stack is at fault */
}

TEST(every_instruction_of_libc_is_unwound)
{
	step_through(use_libc, 5000);
}

TEST(every_instruction_of_libm_is_unwound)
{
	step_through(use_libm, 3000);
}

TEST(every_instruction_of_zlib_is_unwound)
{
	step_through(use_zlib, 2000);
}

TEST(a_function_that_ends_in_a_call_is_unwound)
{
	step_through(end_in_a_call, 4);
}

int main(int argc, char **argv)
{
	struct sigaction action = { .sa_sigaction = on_trap, .sa_flags = SA_SIGINFO };

	space = unspool_process_scan(&process);
	if (!space || space->module_count > MAX_MODULES || sigaction(SIGTRAP, &action, NULL))
		return 1;
	if (getenv("PACK"))
		space = packed_space(space, getenv("PACK"));
	return run_all_tests(argc, argv, NULL);
}
