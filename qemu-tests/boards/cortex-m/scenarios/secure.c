// SPDX-License-Identifier: MIT
/* TrustZone: secure code calls non-secure code, which faults. */
#include "cpu.h"
#include "kernel.h"

#if defined(__ARM_FEATURE_CMSE) && __ARM_FEATURE_CMSE == 3 /* compiled with -mcmse */
#define SAU_CTRL REGISTER(0xe000edd0)
#define SAU_RBAR REGISTER(0xe000eddc)
#define SAU_RLAR REGISTER(0xe000ede0)

/* The third SRAM of mps2-an505, and the controller that decides which world it is in. */
#define WORLD_START 0x28200000
#define SECURE_RAM  0x38000000
#define NSACR_FPU   0xc00
#define NSACR	    REGISTER(0xe000ed8c)
#define CPACR_NS    REGISTER(0xe002ed88)
#define WORLD_SIZE  0x400
#define MPC_BLK_IDX REGISTER(0x58009018)
#define MPC_BLK_LUT REGISTER(0x5800901c)

static const uint16_t world_code[] = {
	0xb510,		/* push {r4, lr} */
	0x6800,		/* ldr r0, [r0] */
	0xbd10,		/* pop {r4, pc} */
	0xde00,		/* udf */
	0xeeb0,		/* vmov s0, s0 */
	0x0a40, 0xde00, /* udf */
};

static const struct unspool_module world = {
	.name = "world",
	.text = { WORLD_START, WORLD_START + sizeof(world_code) },
};
static const struct unspool_range world_stack = { WORLD_START + 0x100, WORLD_START + WORLD_SIZE };

static void build_world(void)
{
	MPC_BLK_IDX = 0;
	MPC_BLK_LUT = 1;
	SAU_RBAR = WORLD_START;
	SAU_RLAR = (WORLD_START + WORLD_SIZE - 32) | 1;
	SAU_CTRL = 1;
	BARRIER();
	for (size_t i = 0; i < sizeof(world_code) / sizeof(world_code[0]); i++)
		((volatile uint16_t *)WORLD_START)[i] = world_code[i];

	kernel_port.space.modules = &world;
	kernel_port.space.module_count = 1;
	kernel_port.space.readable = &world_stack;
	kernel_port.space.readable_count = 1;
	kernel_port.halt = kernel_next;
}

static void call_world(uintptr_t offset)
{
	say("@loose\n");
	expect_no_text("#1");
	__asm__ __volatile__("mov r0, %0\n\tblxns %1"
			     :
			     : "r"(SECURE_RAM), "r"(WORLD_START + offset)
			     : "r0", "memory");
}

static void read_secure_memory(void)
{
	expect_text("SecureFault, secure memory");
	expect_text("#0    28200002");
	expect_text("sp 282003f8");
	expect_text(unspool_stop_name(UNSPOOL_STOP_SECURE));
	call_world(0);
}

SCENARIO(non_secure_fault_on_its_main_stack)
{
	build_world();
	__asm__ __volatile__("msr msp_ns, %0" : : "r"(world_stack.end));
	read_secure_memory();
}

SCENARIO(non_secure_fault_on_its_process_stack)
{
	build_world();
	__asm__ __volatile__("msr psp_ns, %0\n\tmsr control_ns, %1"
			     :
			     : "r"(world_stack.end), "r"(2));
	read_secure_memory();
}

SCENARIO(non_secure_cause_is_in_its_own_bank)
{
	build_world();
	__asm__ __volatile__("msr msp_ns, %0" : : "r"(world_stack.end));
	expect_text("HardFault, undefined instruction");
	expect_text("#0    28200006");
	call_world(6);
}

SCENARIO(non_secure_frame_never_holds_s16_to_s31)
{
	build_world();
	NSACR = NSACR_FPU;
	CPACR_NS = CPACR;
	FPCCR |= FPCCR_TS;
	__asm__ __volatile__("msr msp_ns, %0" : : "r"(world_stack.end));
	expect_text("#0    2820000c");
	expect_text("sp 28200400");
	call_world(8);
}

SCENARIO(non_secure_stack_pointer_in_secure_memory)
{
	build_world();
	__asm__ __volatile__("msr msp_ns, %0" : : "r"(board_stacks[0].range.end));
	expect_text("? ffffffff");
	call_world(6);
}
#endif
