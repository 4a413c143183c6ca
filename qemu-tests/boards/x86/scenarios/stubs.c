// SPDX-License-Identifier: MIT
/* Entry code that does not come from entry.S: NASM's, the compiler's and inline assembly. */
#include <unspool/cfi.h>

#include "kernel.h"

#ifndef PC_NO_CFI
#define USED __attribute__((__used__))

/* Its frame is found by the frame pointer, so a trace goes on only if the trap's was recovered. */
static TRACED void raise_spare_vector(void)
{
	TRUTH;

	opaque((uintptr_t)__builtin_alloca(opaque(16)));
	__asm__ __volatile__("int %0" : : "i"(VECTOR_SPARE) : "memory");
}

static void declare(const struct unspool_stub *stub)
{
	kernel_port.space.stubs = stub;
	kernel_port.space.stub_count = 1;
	pc_set_gate(VECTOR_SPARE, stub->range.start);
}

extern const char nasm_stub[], nasm_stub_end[], nasm_odd_stub[], nasm_odd_stub_end[];

struct nasm_frame {
	uintptr_t saved[NASM_SAVED_WORDS];
	struct unspool_hardware_frame hardware;
};

void nasm_handler(const struct nasm_frame *frame);
void nasm_odd_handler(void);

USED TRACED void nasm_handler(const struct nasm_frame *frame)
{
	TRUTH_TRAP(frame->hardware.IP);

	crash_by_store();
}

SCENARIO(nasm_stub_by_layout)
{
	TRUTH;
	static const struct unspool_slot slots[] = {
		UNSPOOL_HARDWARE_SLOTS(offsetof(struct nasm_frame, hardware)),
	};
	static const struct unspool_layout layout = { .slots = slots,
						      .slot_count =
							      sizeof(slots) / sizeof(slots[0]),
						      .size = PC_LAYOUT_SIZE(struct nasm_frame),
						      .interrupted = true };
	static const struct unspool_stub stub = {
		.range = UNSPOOL_RANGE(nasm_stub, nasm_stub_end),
		.layout = &layout,
	};

	declare(&stub);
	raise_spare_vector();
}

/* Only a table that "unspool pack" has repaired leads through it. */
SCENARIO_BY_NAME(nasm_stub_undeclared)
{
	TRUTH;

	pc_set_gate(VECTOR_SPARE, (uintptr_t)nasm_stub);
	raise_spare_vector();
}

USED struct odd_context {
	uintptr_t ip, sp, bp;
} odd_context;

USED TRACED void nasm_odd_handler(void)
{
	TRUTH_TRAP(odd_context.ip);

	crash_by_store();
}

static bool unwind_odd_stub(void *context, const struct unspool_cursor *cursor,
			    struct unspool_regs *caller)
{
	(void)context, (void)cursor;
	unspool_regs_set_pc(caller, odd_context.ip, true);
	unspool_regs_set(caller, UNSPOOL_REG_SP, odd_context.sp);
	unspool_regs_set(caller, UNSPOOL_REG_FP, odd_context.bp);
	return true;
}

SCENARIO(nasm_stub_by_hook)
{
	TRUTH;
	static const struct unspool_stub stub = {
		.range = UNSPOOL_RANGE(nasm_odd_stub, nasm_odd_stub_end),
		.unwind = unwind_odd_stub,
	};

	declare(&stub);
	raise_spare_vector();
}

/* Saving every register is what these handlers are for. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wexcessive-regsave"
#endif
#define HANDLER static __attribute__((__interrupt__)) void

HANDLER starts_from_the_frame(struct unspool_hardware_frame *frame, uintptr_t error_code)
{
	struct unspool_cause cause;
	struct unspool_regs regs;

	unspool_cause_from_trap(&cause, UNSPOOL_VECTOR_PAGE_FAULT, error_code);
	unspool_regs_from_handler(&regs, frame);
	unspool_panic_at(NULL, &regs, &cause);
}

static TRACED void store_under_alloca(void)
{
	TRUTH;

	opaque((uintptr_t)__builtin_alloca(opaque(16)));
	*(volatile int *)opaque(BOARD_BAD_ADDRESS) = 1;
}

SCENARIO(compiled_handler_starts_from_the_hardware_frame)
{
	TRUTH;

	expect_text(BOARD_CAUSE_STORE);
	pc_set_gate(UNSPOOL_VECTOR_PAGE_FAULT, (uintptr_t)starts_from_the_frame);
	store_under_alloca();
}

static TRACED void warn_or_crash(struct unspool_hardware_frame *frame, unspool_addr error_code)
{
	TRUTH_TRAP(frame->IP);

	if (error_code)
		crash_by_trap();
	unspool_warn("spurious interrupt");
	expect_trace(current_truth[0], NULL);
}

HANDLER with_error_code(struct unspool_hardware_frame *frame, uintptr_t error_code)
{
	unspool_call_from_handler(frame, error_code, warn_or_crash);
}

HANDLER without_error_code(struct unspool_hardware_frame *frame)
{
	unspool_call_from_handler(frame, 0, warn_or_crash);
}

SCENARIO(through_compiled_handler_with_error_code)
{
	TRUTH;

	pc_set_gate(UNSPOOL_VECTOR_PAGE_FAULT, (uintptr_t)with_error_code);
	store_under_alloca();
}

SCENARIO(through_compiled_handler_without_error_code)
{
	TRUTH;

	pc_set_gate(VECTOR_SPARE, (uintptr_t)without_error_code);
	raise_spare_vector();
}

/* Checks every general register on the far side of a stub that C defines. */
void inline_handler(struct unspool_trap_frame *frame);
void inline_stub(void);
void trap_with_numbered_registers(void);

/* clang-format off */
#define NUMBERED(dwarf_number) (0x1000 + (dwarf_number))
#define SET(NAME, name)	       mov $(NUMBERED(UNSPOOL_REG_##NAME)), %name

__asm__(".text;" UNSPOOL_ASM(
	UNSPOOL_TRAP_STUB(inline_stub, VECTOR_SPARE, inline_handler);

	UNSPOOL_FUNCTION(trap_with_numbered_registers);
	UNSPOOL_SAVE_SWITCH_FRAME;
	PC_EACH_REGISTER(SET);
	int $(VECTOR_SPARE);
	UNSPOOL_RESTORE_SWITCH_FRAME;
	ret;
	UNSPOOL_END(trap_with_numbered_registers)));
/* clang-format on */

static TRACED void check_numbers(const struct unspool_regs *regs, uintptr_t sp)
{
	struct unspool_self self;
	struct unspool_cursor cursor;
	struct unspool_frame frame;

	unspool_start(&cursor, unspool_self(&self), regs, NULL);
	while (unspool_next(&cursor, &frame) && !frame.interrupted)
		continue;
	for (unsigned n = 0; n < UNSPOOL_GENERAL_REGS; n++) {
		unspool_addr value = 0;

		CHECK(unspool_reg(&cursor, n, &value) == UNSPOOL_REG_KNOWN);
		CHECK(value == (n == UNSPOOL_REG_SP ? sp : NUMBERED(n)));
	}
}

USED void inline_handler(struct unspool_trap_frame *frame)
{
	struct unspool_regs regs;

	unspool_capture(&regs);
	check_numbers(&regs, TRAP_SP(frame));
	unspool_regs_from_trap(&regs, frame);
	check_numbers(&regs, TRAP_SP(frame));
	say("checked\n");
}

SCENARIO(every_register_crosses_a_trap)
{
	TRUTH;

	expect_text("checked");
	pc_set_gate(VECTOR_SPARE, (uintptr_t)inline_stub);
	trap_with_numbered_registers();
}
#endif
